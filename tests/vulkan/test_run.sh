# `tbdr run` on Debian's own programs, under Xvfb. Every wait is for a condition, so a slow machine only waits
# longer.
. "$TBDR_SOURCE_DIR/tests/vulkan/run_support.sh"
need vulkaninfo vkcube

cube=(vkcube --width 96 --height 64)
picture_bytes=$((96 * 64 * 4))

# ---- Programs that run cleanly ----

expect 0 "no bill" "$TBDR" run -- vulkaninfo
grep -q 'deviceName *= tbdr' out || fail "vulkaninfo's own output is missing"

expect 0 "" "$TBDR" run -o cube.png --json cube.json --csv cube.csv -- "${cube[@]}" --validate --c 5
! grep -i 'validation\|VUID' out err || fail "the validation layers complained"
grep -q '^vkcube, 96x64, frame 4 ' out || fail "the bill is not of the last frame"
grep -qi 'swapchain.* CLEAR, STORE' out || fail "the bill lacks Vulkan's ops"
grep -q 'mapped memory' out || fail "the bill does not say what it cannot count"
# vkcube clears and stores its colour, and clears and discards its depth.
holds cube.json ".dram.streams.attachment == {read_bytes: 0, write_bytes: $picture_bytes} and .api == \"Vulkan\""
holds cube.json '.advice[] | select(.id == "could-be-transient") | .message | test("TRANSIENT_ATTACHMENT_BIT")'
file cube.png | grep -q '96 x 64' || fail "no picture of the window's size"
[ "$(cut -d, -f1 cube.csv | xargs)" = "frame 0 1 2 3 4" ] || fail "the CSV lacks one row a frame"
holds cube.json ".dram.read_bytes + .dram.write_bytes == $(tail -1 cube.csv | cut -d, -f4)"

# ---- Which frame ----

expect 0 "" "$TBDR" run --stop-after 5 -o stopped.png --threads 1 --poison -- "${cube[@]}"
cmp cube.png stopped.png || fail "--stop-after 5 did not give frame 4"
expect 0 "" "$TBDR" run --frame 4 -o chosen.png --json - --fps 30 -- "${cube[@]}" --c 9
cmp cube.png chosen.png || fail "--frame 4 did not give frame 4"
holds out '.frame == 4 and .fps == 30'
expect 0 "" "$TBDR" run --frame 1 -o early.png -- "${cube[@]}" --c 3
! cmp -s cube.png early.png || fail "the cube did not turn"
expect 1 "ended after frame 2" "$TBDR" run --frame 3 -- "${cube[@]}" --c 3
expect 2 "count from 0" "$TBDR" run --frame 3 --stop-after 3 -- "${cube[@]}"

# ---- The device and the budget ----

expect 0 "" "$TBDR" run --device mali --tile 32 --hw l2_bytes=1MiB --stop-after 5 --json - -o mali.png -- "${cube[@]}"
holds out '.device == "mali" and .passes[0].tile_width == 32'
cmp cube.png mali.png || fail "another device drew another picture"
expect 0 "" "$TBDR" run --arch imr --stop-after 2 --json - -- "${cube[@]}"
holds out '.arch == "imr" and .dram.streams.parameter.write_bytes == 0'

worst=$(tail -n +3 cube.csv | cut -d, -f4 | sort -n | tail -1)
expect 0 "" "$TBDR" run --budget "$worst" --stop-after 5 -- "${cube[@]}"
expect 1 "over budget: frame [1-4] " "$TBDR" run --budget $((worst - 1)) --stop-after 5 -- "${cube[@]}"

# ---- Launchers ----

expect 0 "" "$TBDR" run --json - -- bash -c "exec 3>&- 4>&- 5>&-; ${cube[*]} --c 2; ${cube[*]} --c 3"
holds out '.frame == 4'
expect 0 "" "$TBDR" run --json - -- bash -c "${cube[*]} --c 3 & ${cube[*]} --c 3; wait"
holds out '.frame == 5'
expect 0 "" "$TBDR" run --json - -- bash -c "${cube[*]} --c 3 &"
holds out '.frame == 2'
expect 0 "" "$TBDR" run --stop-after 2 -- bash -c "${cube[*]}; echo \$\$ >launcher.pid; exec sleep 600"
! kill -0 "$(cat launcher.pid)" 2>/dev/null || fail "--stop-after left the launcher running"
# The shell starts this reader as a child of the process that then becomes tbdr.
mkfifo bill
bash -c 'cat bill & exec "$@" >bill' - "$TBDR" run --stop-after 2 -- "${cube[@]}" | cat >copied || true
grep -q '^Total' copied || fail "--stop-after ended a process that the program had not started"

# ---- Failures ----

expect 1 "failed with status 3" "$TBDR" run -- bash -c "${cube[*]} --c 2; exit 3"
grep -q ', frame 1 ' out || fail "a failed program left no bill"
expect 1 "cannot run \"no-such-program\"" "$TBDR" run -- no-such-program
expect 1 "made no Vulkan device.*--opengl" "$TBDR" run -- true
expect 1 "gave the device no work" "$TBDR" run --budget 1GB -- vulkaninfo
expect 2 "needs --view" "$TBDR" run --theme light -- true
expect 2 "could be for tbdr or for \"vkcube\"" "$TBDR" run vkcube --frame 1
mkdir alone && cp "$TBDR" alone/
expect 1 "has no Vulkan driver" alone/tbdr run -- true

# end_by SIGNAL WHOM STATUS: once rows show that frames have been drawn, the signal goes to tbdr or the program.
end_by() {
    rm -f last.*
    mkfifo rows
    set -m # or a job in the background would ignore SIGINT
    "$TBDR" run --csv rows -o last.png --json last.json --capture last.tbdr -- \
        bash -c "echo \$\$ >program.pid; exec ${cube[*]}" >out 2>err &
    local tbdr=$! status=0
    set +m
    {
        read -r && read -r
        if [ "$2" = tbdr ]; then kill "-$1" $tbdr; else kill "-$1" "$(cat program.pid)"; fi
        cat >rows.csv
    } <rows
    rm rows
    wait $tbdr || status=$?
    [ $status = "$3" ] || fail "SIG$1 to the $2 gave status $status"
    grep -q '^Total' out && [ -s last.png ] || fail "SIG$1 to the $2 left no bill or no picture"
    holds last.json ".frame == $(tail -1 rows.csv | cut -d, -f1) and .dram.streams.attachment.write_bytes == $picture_bytes"
    "$TBDR" render last.tbdr -o again.png >/dev/null && cmp last.png again.png || fail "SIG$1 to the $2 left no capture of it"
    ! kill -0 "$(cat program.pid)" 2>/dev/null || fail "SIG$1 to the $2 left the program running"
}
end_by KILL program 1
grep -q "ended by signal 9" err || fail "the crash was not named"
end_by INT tbdr 130

# ---- Without `tbdr run` ----

VK_ICD_FILENAMES=$TBDR_BUILD_DIR/tbdr_icd.json expect 0 "" "${cube[@]}" --c 2
! grep 'tbdr:' out err || fail "the driver spoke unasked"

[ -z "$(ls -A "$TMPDIR")" ] || fail "files were left in TMPDIR"
