# `tbdr run --opengl`: glmark2 through Zink. It checks pixels of its own scenes, at its own size of 800x600.
. "$TBDR_SOURCE_DIR/tests/vulkan/run_support.sh"
need glmark2

expect 0 "" "$TBDR" run --opengl -- glmark2 --validate
grep -q 'GL_RENDERER: *zink.*tbdr' out || fail "glmark2 did not draw through Zink on this driver"
! grep 'Validation: Failure' out || fail "glmark2 found wrong pixels"
[ "$(grep -c 'Validation: Success' out)" -ge 25 ] || fail "glmark2 validated too few scenes"

expect 0 "" "$TBDR" run --opengl --stop-after 3 --json gl.json -- glmark2 -s 200x150 -b build
grep -q "Zink's" out || fail "the bill does not say whose choices it includes"
holds gl.json '.api == "OpenGL" and .width == 200 and .height == 150'
# glmark2 never invalidates its depth buffer, so Zink stores it.
holds gl.json 'any(.advice[]; .id == "unused-store" and (.message | test("glInvalidateFramebuffer")))'
