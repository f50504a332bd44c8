# A scene in C: where it may live, and what its author is told when it is wrong.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need jq
mkdir scratch 'a $dir'
export TMPDIR=$work/scratch

cp "$TBDR_SOURCE_DIR/examples/ring.c" 'a $dir/my ring.c'
expect_ring "$TBDR" render 'a $dir/my ring.c' --set stripes=9

# refuses FILE TEXT
refuses() {
    "$TBDR" render "$1" --size 8x8 2>said.txt && status=0 || status=$?
    [ $status = 1 ] && grep -qF "$2" said.txt || fail "$1 gave status $status and: $(cat said.txt)"
}
printf 'int fine;\nint broken = ;\n' >broken.c
refuses broken.c 'broken.c:2'
echo 'int fine;' >empty.c
refuses empty.c 'const tbdr_scene scene'
echo 'void missing(void); void call(void) { missing(); }' >unlinked.c
refuses unlinked.c 'missing'
refuses absent.c 'absent.c'
CC=no-such-compiler refuses empty.c 'no-such-compiler'

[ -z "$(ls scratch)" ] || fail "scratch files were left behind"
"$TBDR" render --help | grep 'native code' >/dev/null || fail "the help does not warn of native code"
