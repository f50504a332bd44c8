#!/usr/bin/env bash
# --ops, --format, --samples and --poison, on scenes that know nothing of them. 50x30 is 1500 pixels.
source "$TBDR_SOURCE_DIR/tests/app/support/checks.sh"
size=(--size 50x30)
attachments='[.passes[].attachments[] | [.label, .samples, .load, .store, .read_bytes, .write_bytes]]'

# frame NAME LINE...: writes NAME.ini.
frame() {
    printf '%s\n' "${@:2}" >"$1.ini"
}

frame simple '[pass main]' 'color = color, rgba8unorm-srgb' 'depth = depth, transient' 'draw = stock triangles=1000'
report simple simple.ini "${size[@]}"

# Storing a transient attachment makes it ordinary, and says so.
report stored simple.ini "${size[@]}" --ops main.depth=clear,store
says stored.err "main.depth was transient"
holds stored.json '.passes[0].attachments[1] | .write_bytes == 6000 and .transient == false'
(($(jq .footprint_bytes stored.json) >= $(jq .footprint_bytes simple.json) + 6000)) || fail "no memory for depth"
same simple.png stored.png

# A discarded picture is black, or magenta under --poison: the same as one that is only cleared to those.
for pair in "000000 " "ff00ff --poison"; do
    frame blank '[pass main]' 'color = color' "clear = ${pair% *}"
    report blank blank.ini "${size[@]}"
    report discarded simple.ini "${size[@]}" --ops main.color=clear,discard ${pair#* }
    same blank.png discarded.png
done

# A load shows the frame before, even at frame 0.
report loaded simple.ini "${size[@]}" --fps 1 --ops main.color=load,store
report unwarmed simple.ini "${size[@]}" --fps 1 --ops main.color=load,store --warmup 0
differ loaded.png unwarmed.png

# Another format has another price, at both ends of a resolve.
report wide simple.ini "${size[@]}" --format main.color=VK_FORMAT_R16G16B16A16_SFLOAT
holds wide.json '.passes[0].attachments[0] | .format == "rgba16float" and .write_bytes == 12000'
report swapped simple.ini "${size[@]}" --format main.color=bgra8unorm-srgb
same simple.png swapped.png
report stencil overdraw "${size[@]}" --format main.depth=depth24plus-stencil8
holds stencil.json '.passes[0].attachments[1] | .stencil_store == "discard" and .write_bytes == 0'
report wide msaa "${size[@]}" --set resolve=tile --format main.resolved=rgba16float
holds wide.json '.dram.streams.resolve.write_bytes == 12000 and .passes[0].attachments[0].format == "rgba16float"'

# --samples 4 gives the frame that would have been written for it, and --samples 1 takes it back.
frame four '[pass main]' 'samples = 4' 'color = color, transient, resolve=resolved' 'depth = depth, transient' \
    'draw = stock triangles=1000'
report four four.ini "${size[@]}"
report raised simple.ini "${size[@]}" --samples 4
report lowered four.ini "${size[@]}" --samples 1
same four.png raised.png
same simple.png lowered.png
differ simple.png four.png
holds raised.json "$attachments == $(jq -c "$attachments" four.json)"
holds lowered.json "$attachments == $(jq -c "$attachments" simple.json)"
report raised simple.ini "${size[@]}" --samples 4 --ops main.color=clear,store
holds raised.json '.dram.streams | .attachment.write_bytes == 24000 and .resolve.write_bytes == 6000'
refuses 2 "resolve target" render four.ini "${size[@]}" --ops main.resolved=load,store

# Across passes, a prepass follows the pass that loads its depth, loaded samples are stored first, and the shadow
# map and the post-processing stay as they are.
frame many '[pass shadow]' 'size = 32x32' 'camera = light' 'depth = map, d16' 'draw = stock triangles=1000' \
    '[pass prepass]' 'depth = depth' 'draw = stock triangles=1000' \
    '[pass solid]' 'color = lit' 'depth = depth, load, store' 'inputs = map' 'draw = stock triangles=1000' \
    '[pass glass]' 'color = lit, load, store' 'depth = depth, read-only' 'draw = stock triangles=1000 blend=add' \
    '[pass post]' 'color = screen' 'inputs = lit' 'draw = fullscreen'
report many many.ini "${size[@]}" --samples 4
holds many.json "$attachments | map([.[0], .[1], .[4], .[5]]) == [
    [\"map\", 1, 0, 2048], [\"depth\", 4, 0, 24000],
    [\"lit\", 4, 0, 24000], [\"depth\", 4, 24000, 24000], [\"resolved\", 1, 0, 6000],
    [\"lit\", 4, 24000, 0], [\"depth\", 4, 24000, 0], [\"resolved\", 1, 0, 6000], [\"screen\", 1, 0, 6000]]"

# A resolve that the same frame draws over, unseen, is left out.
frame layers '[pass first]' 'color = lit' 'depth = depth' 'draw = stock triangles=1000' \
    '[pass second]' 'color = lit, load, store' 'depth = depth, load, discard'
report layers layers.ini "${size[@]}" --samples 4
holds layers.json '[.passes[].dram.streams.resolve.write_bytes] == [0, 6000]'
same four.png layers.png

# A G-buffer and its depth keep their samples for the shader that loads them. Depth that is the picture cannot.
report loaded "$TBDR_SOURCE_DIR/assets/frames/deferred-history.ini" "${size[@]}" --samples 4
says loaded.err "keep all their samples"
holds loaded.json '.passes[0].dram.streams | .attachment.write_bytes == 4 * 24000 and .resolve.write_bytes == 0'
frame shown 'present = depth' '[pass main]' 'color = color' 'depth = depth' 'draw = stock triangles=1000'
report shown shown.ini "${size[@]}" --samples 4
says shown.err 'leaves pass "main" as it is'
holds shown.json 'all(.passes[].attachments[]; .samples == 1)'

# Two views are resolved into two layers, which the picture shows side by side.
report stereo stereo --size 64x32 --samples 4
holds stereo.json '.dram.streams.resolve.write_bytes == 2 * 32 * 32 * 4'
(($(od -An -tu1 -j19 -N1 stereo.png) == 64)) || fail "the picture's width"
report odd stereo --size 63x32 --samples 4
(($(od -An -tu1 -j19 -N1 odd.png) == 63)) || fail "the picture's width, when it is odd"
"$TBDR" trace stereo --size 63x32 --pixel 62,5 >odd.txt
says odd.txt 'Pass "main"'
refuses 2 "which is 63x32" trace stereo --size 63x32 --pixel 63,5

# Samples that a later pass resolves: a format reaches that pass's target, and one sample needs no such pass.
report wide msaa "${size[@]}" --set resolve=separate --format main.color=rgba16float
holds wide.json '.dram.streams | .resolve.write_bytes == 12000 and .attachment.read_bytes == 48000'
report single msaa "${size[@]}" --set resolve=separate --samples 1
holds single.json "$attachments | map([.[0], .[1], .[5]]) == [[\"color\", 1, 6000], [\"depth\", 1, 0]]"
report restated four.ini "${size[@]}" --ops main.resolved=dont_care,store
holds restated.json "$attachments == $(jq -c "$attachments" four.json)"

# A persistent L2 writes attachments back during later passes, which list them, so that each still sums.
for scene in many.ini stereo; do
    report kept "$scene" "${size[@]}" --device desktop --hw l2_bytes=4KiB $([[ $scene == stereo ]] && echo --set views=separate)
    holds kept.json 'any(.passes[].attachments[]; .role == "earlier" and .write_bytes > 0) and all(.passes[];
        ([.attachments[].write_bytes] | add // 0) == (.dram.streams | .attachment.write_bytes + .resolve.write_bytes))'
done
refuses 2 "the next such size is 1015808" render simple.ini --hw l2_bytes=1MB

# Samples that do not fit are an error, and not a reason to draw without them.
report fits "$TBDR_SOURCE_DIR/assets/frames/deferred-history.ini" --size 512x512 --hw memory_bytes=16MiB
refuses 1 "--samples 4:" render "$TBDR_SOURCE_DIR/assets/frames/deferred-history.ini" --size 512x512 \
    --hw memory_bytes=16MiB --samples 4

# An attachment may be a view of a smaller level in another format. The overrides reach the texture that it shows.
cat >viewed.c <<'END'
#include <tbdr/app.h>
#include <tbdr/kit.h>
static tbdr_texture chain, small, picture;
static void setup(const tbdr_scene_context *context) {
    tbdr_device *device = context->device;
    tbdr_create_texture(device, &chain, &(tbdr_texture_desc){.label = "chain", .width = 40, .height = 20, .levels = 2});
    tbdr_create_view(device, &small, &(tbdr_view_desc){.texture = chain, .first_level = 1, .reinterprets = true,
                                                       .format = TBDR_FORMAT_RGBA8UNORM_SRGB});
    picture = tbdr_create_attachment(context, "picture", TBDR_FORMAT_BGRA8UNORM_SRGB, 0);
}
static void draw(const tbdr_scene_context *context) {
    tbdr_device *device = context->device;
    tbdr_begin_render_pass(device, &(tbdr_render_pass_desc){.label = "main", .colors[0] = {small, .clear = {0.5f, 0, 0, 1}}});
    tbdr_end_render_pass(device);
    tbdr_blit_texture(device, &(tbdr_blit_desc){.from = {small, 0, {0}, {20, 10, 1}}, .to = {picture, 0, {0}, {50, 30, 1}}});
    tbdr_present(device, picture);
}
const tbdr_scene scene = {.setup = setup, .draw = draw};
END
report viewed viewed.c "${size[@]}"
holds viewed.json '[.passes[].dram | .read_bytes, .write_bytes] == [0, 800, 800, 6000] and .advice == []'
report lost viewed.c "${size[@]}" --ops main.chain=clear,discard
holds lost.json '.advice[0].id == "discarded-read"'
refuses 1 'rgba16float cannot be seen as rgba8unorm-srgb' render viewed.c "${size[@]}" --format main.chain=rgba16float
