# Shared by the tests of the real window, under Xvfb, driven by xdotool. Every wait is for a condition, so a slow
# machine only waits longer. The viewer takes events in order, so a saved frame reflects every click before it.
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

# start TITLE COMMAND ARGUMENTS...
start() {
    "$TBDR" "$2" --window 1280x720 --fps 10 "${@:3}" >said.txt 2>&1 &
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
