#!/usr/bin/env bash
# The bills of the frames in support/frames.c, against sums worked by hand. The picture is 64x48, so an RGBA8
# attachment is 12288 bytes, a D16 one 6144, and RGBA8 with four samples 49152.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"

# expect FRAME LINES...: each line is "pass attachment bytes-read bytes-written", for every attachment in order.
expect() {
    quietly "$TBDR" run --json "$1.json" -- "$TBDR_BUILD_DIR/tests/vulkan_draw_frame" "$1"
    diff <(printf '%s\n' "${@:2}") <(jq -r '.passes[] | .label as $pass | (.attachments // [])[] |
        "\($pass) \(.label) \(.read_bytes) \(.write_bytes)"' "$1.json") || fail "$1: wrong attachment bytes"
}

holds() { jq -e "$2" "$1.json" >/dev/null || fail "$1: $2"; }

expect clear-and-discard "main screen 0 12288" "main z 0 0"
holds clear-and-discard '.passes[1].attachments[1].transient'
expect load-and-store "main screen 12288 12288" "main z 0 6144"
expect dont-care "main screen 0 12288"
expect query-alone "main no-attachment 0 0" "main screen 0 12288"
holds query-alone 'all(.advice[]; .id != "untouched-attachment")'
expect lazy-but-stored "main screen 0 12288" "main z 0 6144"
holds lazy-but-stored 'any(.warnings[]; test("\"z\" is lazily allocated"))'
expect render-area "main screen 0 $((32 * 16 * 4))"
expect suspended "main screen 0 12288"
expect store-none "main screen 0 12288" "main z 0 12288" "main screen 12288 12288" "main z 12288 0" \
    "main screen 12288 12288" "main z 12288 0" "main screen 12288 12288" "main z 0 0"

expect merged "main albedo 0 0" "main screen 0 12288" "main z 0 0"
holds merged '.dram.streams.texture.read_bytes == 0'
holds merged '[.passes[1].shaders[].name] | sort == ["lighting.frag", "lighting.vert", "pipeline.frag", "pipeline.vert"]'
expect split "main albedo 0 12288" "main z 0 6144" "main/subpass1 screen 0 12288"
holds split '.dram.streams.texture.read_bytes == 12288 + 6144 and any(.warnings[]; test("BY_REGION"))'

expect resolve-on-tile "main samples 0 0" "main screen 0 12288"
holds resolve-on-tile '.dram.streams.resolve.write_bytes == 12288'
expect resolve-apart "main samples 0 49152"
holds resolve-apart '.passes[2] | .label == "vkCmdResolveImage" and .dram.read_bytes == 49152 and .dram.write_bytes == 12288'
expect resolve-in-shader "main samples 0 49152" "main/subpass1 screen 0 12288"
holds resolve-in-shader 'any(.warnings[]; test("another number of samples"))'

quietly "$TBDR" run --json windows.json -- "$TBDR_BUILD_DIR/tests/vulkan_test_swapchain" 'two_windows*'
holds windows '.frame == 2 and .dram.streams.attachment.write_bytes == 2 * 12288'
