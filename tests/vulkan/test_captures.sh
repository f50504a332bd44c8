# `tbdr run --capture`: a capture gives the picture and the bill of the run that it came from.
. "$TBDR_SOURCE_DIR/tests/vulkan/run_support.sh"
need vkcube glmark2

turns=$TBDR_BUILD_DIR/tests/vulkan_take_turns
cube=(vkcube --width 96 --height 64)

# Advice is left out, since only a replay can measure it.
same_bill() { diff <(jq 'del(.scene, .frame, .advice)' live.json) <(jq 'del(.scene, .frame, .advice)' again.json); }

# replays DEVICE_OPTIONS RUN_OPTIONS COMMAND...: the run is on two threads, and the replay on one.
replays() {
    rm -f live.* again.*
    expect "${status:-0}" "" "$TBDR" run $1 $2 --threads 2 --capture live.tbdr --json live.json -o live.png -- "${@:3}"
    expect 0 "" "$TBDR" render live.tbdr $1 --threads 1 --json again.json -o again.png
    cmp live.png again.png || fail "$*: the replay has another picture"
    same_bill || fail "$*: the replay has another bill"
}

# The small L2s are full, and write lines of one frame back in the next.
devices=("--device "{lesson,adreno,apple,desktop,mali,mali5} "--device desktop --hw l2_bytes=16KiB"
    "--hw l2_persist=on --hw l2_bytes=16KiB --hw compression=on --hw transaction_elimination=on"
    "--device mali --hw l2_persist=on --hw l2_bytes=32KiB")
for device in "${devices[@]}"; do
    replays "$device" "" "${cube[@]}" --c 6
done
for device in "${devices[@]:3}"; do replays "$device" "" "$turns" 4; done

for frame in lazy-but-stored render-area merged resolve-apart; do
    replays "--device mali" "" "$TBDR_BUILD_DIR/tests/vulkan_draw_frame" $frame
done
commands=$TBDR_BUILD_DIR/tests/vulkan_test_commands
for name in a_query a_dynamic an_upload; do replays "--device apple" "" "$commands" "$name*"; done

# A program that only computes never ends its frame.
expect 0 "" "$TBDR" run --capture sums.tbdr --json live.json -- "$commands" "a_dispatch*"
expect 0 "" "$TBDR" render sums.tbdr --json again.json
same_bill || fail "the replay of dispatches has another bill"

# ---- Which frame ----

replays "" "--frame 2" "$turns" 4
cp live.png second.png
replays "" "--stop-after 3" "$turns" 4
cmp live.png second.png || fail "--stop-after 3 did not capture frame 2"
replays "" "--stop-after 100" "${cube[@]}" --c 2
status=1 replays "" "" "$turns" 3 crash
cmp live.png second.png || fail "a crash in frame 3 did not leave frame 2"
replays "" "" bash -c "${cube[*]} --c 2; $turns 3"
cmp live.png second.png || fail "the second process's last frame was not captured"
replays "" "--frame 0" "$turns" 2

expect 0 "" "$TBDR" run --device mali --capture mali.tbdr -- "${cube[@]}" --c 2
expect 0 "add --device mali" "$TBDR" render mali.tbdr
expect 1 "gave the device no work" "$TBDR" run --capture none.tbdr -- vulkaninfo

# ---- OpenGL ----

for scene in texture:texture-filter=mipmap desktop:effect=blur:windows=1 buffer:update-method=map:columns=20; do
    replays "--device mali" "--opengl --stop-after 4" glmark2 -s 120x90 -b $scene
done
replays "--device desktop" "--opengl --stop-after 4" glmark2 -s 120x90 -b shadow
replays "" "--opengl --stop-after 3" glmark2 -s 120x90 -b build
grep -q "Zink's" out || fail "the replay does not say whose choices it includes"

# The live advice names an option for a capture. It saves what the replay's advice measures, and changes no pixel.
option=$(jq -r '.advice[] | select(.id == "unused-store") | .message' live.json | grep -o -- '--ops [^ ]*')
eval "expect 0 '' \"\$TBDR\" render live.tbdr $option --json mended.json -o mended.png"
cmp live.png mended.png || fail "$option changed the picture"
holds mended.json ".dram.write_bytes == $(jq .dram.write_bytes live.json) - 120 * 90 * 4"
