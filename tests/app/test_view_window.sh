# The real window, under Xvfb, driven by xdotool. Every wait is for a condition, so a slow machine only waits
# longer. The viewer takes events in order, so a saved frame reflects every click before it.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need Xvfb xdotool jq
unset WAYLAND_DISPLAY SDL_VIDEODRIVER
if (env -u DISPLAY "$TBDR" view 2>&1 || true) | grep 'this build has no window' >/dev/null; then
    echo "skipped: built without SDL" && exit 77
fi

server='' viewer=''
trap 'kill $viewer $server 2>/dev/null || true; wait; rm -rf "$work"' EXIT

# wait_until COMMAND...: for up to three minutes, and only while the viewer lives.
wait_until() {
    local deadline=$((SECONDS + 180))
    until "$@" >/dev/null 2>&1; do
        [ -z "$viewer" ] || kill -0 "$viewer" 2>/dev/null || fail "the viewer ended: $(cat said.txt)"
        [ $SECONDS -lt $deadline ] || fail "timed out waiting for: $* ($(cat said.txt))"
        sleep 0.05
    done
}

find_window() { window=$(xdotool search --onlyvisible --name "^tbdr: $1\$"); }

# click HINT N: clicks the Nth control, from 0, whose hint in controls.json begins so.
click() {
    local place
    place=$(jq -er --arg hint "$1" "[.controls[] | select(.hint | startswith(\$hint))][$2] | values | .x, .y" controls.json) ||
        fail "the window has no control $2 with the hint: $1"
    xdotool mousemove --window "$window" $place click 1
}
press() { xdotool key "$@"; }

# start TITLE ARGUMENTS...
start() {
    "$TBDR" view "${@:2}" --window 1280x720 --fps 10 >said.txt 2>&1 &
    viewer=$!
    wait_until find_window "$1"
    wait_until xdotool windowfocus --sync "$window"
}

stop() {
    press q
    wait "$viewer" || fail "the viewer exited with status $?: $(cat said.txt)"
    viewer=''
}

# expect NAME FILTER: waits for a save, and checks its report.
expect() {
    wait_until test -s "$1.sh"
    jq -e "$2" "$1.json" >/dev/null || fail "$1.json does not have $2: $(jq -c '.passes[0].attachments' "$1.json")"
}

# The saved command, run elsewhere, must give the same two files.
expect_reproducible() {
    mkdir -p again
    (cd again && tbdr() { "$TBDR" "$@"; } && . "../$1.sh" >/dev/null)
    cmp "$1.png" "again/$1.png" && cmp "$1.json" "again/$1.json" || fail "$(cat "$1.sh") gives another frame"
}

touch said.txt
Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp -noreset 3>display.txt 2>>said.txt &
server=$!
wait_until test -s display.txt
DISPLAY=":$(cat display.txt)"
export DISPLAY

# ---- Ops, by click and by key. ----
bytes=$((96 * 54 * 4))
quietly "$TBDR" view loadstore --size 96x54 --window 1280x720 --frames 1 --controls controls.json
start loadstore loadstore --size 96x54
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
start mine.c mine.c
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
