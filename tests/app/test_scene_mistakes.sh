# What a beginner is told about the usual mistakes, each made in a copy of the example scene.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
ulimit -c 0

# says EDIT TEXT: the ring, changed by that sed script, gets this text on standard error.
says() {
    sed "$1" "$TBDR_SOURCE_DIR/examples/ring.c" >mine.c
    { "$TBDR" render mine.c --size 32x18 >/dev/null && status=0 || status=$?; } 2>said.txt
    grep -qF "$2" said.txt || fail "$1 gave status $status and: $(cat said.txt)"
}

says 's/vmul(color, light)/color * light/' 'hint: lane values have no operators'
says 's/vset(color, \(.*\));/color = \1;/' 'hint: change a lane value with vset'
says 's/VIF (/if (/' 'use VIF'
says 's/vfloat light = .*/vfloat light = 1.0f;/' 'such as vfloat(1)'
says 's/sizeof uniforms/sizeof \&uniforms/' 'no triangle of the frame reaches the screen: they are outside'
[ $status = 0 ] || fail "an empty picture is no error"
says 's/tbdr_present(.*/__builtin_abort();/' 'crashed while running a scene in C'
[ $status -gt 128 ] || fail "the crash ended with status $status"
