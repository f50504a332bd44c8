# The viewer in its real window.
. "$TBDR_SOURCE_DIR/tests/support/window.sh"

# ---- Ops, by click and by key. ----
bytes=$((96 * 54 * 4))
quietly "$TBDR" view loadstore --size 96x54 --window 1280x720 --frames 1 --controls controls.json
start loadstore view loadstore --size 96x54
click 'Each tile is stored' 1
click 'Save the frame' 0
expect loadstore-001 "(.passes[0].attachments[1] | .label == \"depth\" and .store == \"store\") and
    .dram.streams.attachment == {read_bytes: 0, write_bytes: (2 * $bytes)}"
expect_reproducible loadstore-001

press 1 shift+2 a
xdotool mousemove --window "$window" 400 250 mousedown 1 mousemove --window "$window" 470 280 mouseup 1 click 4
press space Right Right Right
wait_until find_window 'loadstore \(paused\)'
press s
expect loadstore-002 ".arch == \"tbr\" and .dram.streams.attachment == {read_bytes: $bytes, write_bytes: $bytes}"
grep -q -- '--orbit' loadstore-002.sh || fail "the drag did not move the camera: $(cat loadstore-002.sh)"
expect_reproducible loadstore-002

xdotool windowsize --sync "$window" 900 600
press m
wait_until find_window 'loadstore \(slow motion\)'
stop

# ---- A scene in C reloads on save, and outlives a version that does not compile. ----
write_scene() {
    cat >next.txt <<END
#include <tbdr/app.h>
static void setup(const tbdr_scene_context *context) {
    tbdr_texture_desc desc = {.label = "color", .width = $1, .height = 16};
    tbdr_create_texture(context->device, context->state, &desc);
}
static void draw(const tbdr_scene_context *context) {
    const tbdr_texture *color = context->state;
    tbdr_begin_render_pass(context->device, &(tbdr_render_pass_desc){.colors[0].texture = *color});
    tbdr_end_render_pass(context->device);
    tbdr_present(context->device, *color);
}
const tbdr_scene scene = {.state_bytes = sizeof(tbdr_texture), .setup = setup, .draw = draw};
END
    mv next.txt mine.c
}
write_scene 16
start mine.c view mine.c
write_scene undeclared_width
wait_until find_window 'mine.c \(error\)'
grep -q 'mine.c:3.*undeclared_width' said.txt || fail "the compiler's message is missing: $(cat said.txt)"
press s
expect mine-001 '.dram.write_bytes == 16 * 16 * 4'
write_scene 320
wait_until grep Reloaded said.txt
press s
expect mine-002 '.dram.write_bytes == 320 * 16 * 4'
stop
