# `tbdr run --view`: vkcube in the viewer's real window, captured by a key and by a change.
. "$TBDR_SOURCE_DIR/tests/support/window.sh"
need vkcube
need_plain_driver
mkdir scratch
export TMPDIR=$work/scratch

captured='vkcube-[0-9]+\.tbdr \(paused\)'
captured_name() { xdotool getwindowname "$window" | grep -o 'vkcube-[0-9]*'; }
colour=$((96 * 64 * 4)) depth=$((96 * 64 * 2))

start 'vkcube \(live\)' run --view --device mali --hw compression=off --hw transaction_elimination=off \
    --capture last.tbdr --json last.json -o last.png -- vkcube --width 96 --height 64
press k
wait_until find_window "$captured"
first=$(captured_name)
press s
expect "$first-001" ".device == \"mali\" and .api == \"Vulkan\" and .dram.streams.attachment.write_bytes == $colour"

# Back to the program, which goes on. Storing its depth is a change, so that captures a later frame.
press k
wait_until find_window 'vkcube \(live\)'
press space Right shift+2
wait_until find_window "$captured"
second=$(captured_name)
[ "${second#vkcube-}" -gt "${first#vkcube-}" ] || fail "the program did not go on after $first: $second"
press s
expect "$second-001" ".dram.streams.attachment.write_bytes == $colour + $depth"
stop

# What is reported at the end is the frame that was being inspected, as the program drew it.
jq -e ".frame == ${second#vkcube-} and .dram.streams.attachment.write_bytes == $colour" last.json >/dev/null ||
    fail "the bill is not of the frame that was captured"
cmp last.png "$second-001.png" || fail "the capture has another picture than the program drew"
cmp last.tbdr "$second-001.tbdr" || fail "--capture saved another frame"
[ -z "$(ls -A "$TMPDIR")" ] || fail "files were left in TMPDIR"

mkdir again && cp "$second-001.tbdr" again/
expect_reproducible "$second-001"
