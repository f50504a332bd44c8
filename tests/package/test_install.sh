# `cmake --install` gives a complete tree that still works once it has been moved.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need jq pkg-config c++ nm

quietly cmake --install "$TBDR_BUILD_DIR" --prefix "$work/first"
prefix=$work/moved
mv first "$prefix"
pkgconfig_dir=$(dirname "$(find "$prefix" -name tbdr.pc)")
lib=$(dirname "$pkgconfig_dir")

[ -f "$prefix/share/tbdr/labs/loadstore/scene.c" ] || fail "the labs are missing"
[ -z "$(find "$prefix" -name solution)" ] || fail "a model solution was installed"
if grep -rq 'Reduce, then scan. A group' "$prefix"; then fail "a model solution is inside an installed file"; fi
for command in list view render bench compare diff trace report explain lab; do
    grep -q "^.SS tbdr $command" "$prefix/share/man/man1/tbdr.1" || fail "the man page lacks $command"
done

if [ "$(uname)" = Linux ]; then
    for library in libtbdr.so libtbdr_app.so; do
        nm -D --defined-only "$lib/$library" | awk '{ print $3 }' >"$library.symbols"
        if grep -v '^tbdr_' "$library.symbols"; then fail "$library exports those names"; fi
    done
    # Every function that the headers declare is in one of the two.
    cat "$prefix"/include/tbdr/*.h | sed -nE 's/^TBDR_API [^(]*[ *](tbdr_[a-z0-9_]+)\(.*/\1/p' | sort -u >declared
    [ "$(wc -l <declared)" -gt 50 ] || fail "found too few declarations"
    if sort -u ./*.symbols | comm -13 - declared | grep .; then fail "those are declared, but not exported"; fi
fi

build_examples "$prefix" ring
expect_ring examples/ring render
mv ring.png from-library.png
expect_ring "$prefix/bin/tbdr" render "$prefix/share/tbdr/examples/ring.c"
cmp ring.png from-library.png || fail "a linked scene and a loaded one differ"

# The tutorial's first program, cut from the page itself.
export PKG_CONFIG_PATH=$pkgconfig_dir
awk '/^```c$/ && !done { inside = 1; next } inside && /^```$/ { inside = 0; done = 1 } inside' \
    "$TBDR_SOURCE_DIR/docs/tutorial.md" >triangle.c
cmp triangle.c "$prefix/share/tbdr/examples/triangle.c" || fail "the tutorial differs from examples/triangle.c"
[ "$(wc -l <triangle.c)" -le 60 ] || fail "the first program is over 60 lines"
quietly "$CC" -O2 -Wall -Wextra -Werror triangle.c -o triangle $(pkg-config --cflags --libs tbdr-app) -Wl,-rpath,"$lib"
said=$(./triangle)
[ "$said" = "attachments: 0 bytes read, $((640 * 480 * 4)) written" ] || fail "the first program said: $said"
grep -qF "$said" "$TBDR_SOURCE_DIR/docs/tutorial.md" || fail "the tutorial shows other output"
[ -s triangle.png ] || fail "the first program saved no picture"

quietly c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror "$TBDR_SOURCE_DIR/tests/package/device.cpp" -o device \
    $(pkg-config --cflags --libs tbdr) -Wl,-rpath,"$lib"
./device || fail "the device API does not work from C++"
