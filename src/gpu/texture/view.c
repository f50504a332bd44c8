#include "texture/view.h"

#include "texture/sampler.h"

texture view_from(surface first, const tbdr_texture_desc *desc) {
    texture *const shown = first.texture;
    texture view = *shown;
    view.desc = *desc;
    view.format = &format_layouts[desc->format];
    view.is_view = true;
    view.shown_level = first.level;
    view.shown_layer = first.layer;
    for (uint32_t i = 0; i < desc->levels; i++) {
        texture_level *const level = &view.levels[i];
        *level = shown->levels[first.level + i];
        level->first_texel += first.layer * level->layer_texels;
        level->first_line += first.layer * level->layer_lines;
    }
    texture_tabulate_levels(&view);

    view.memory = (memory_resource){0};
    view.footprint_bytes = 0;
    view.stencil = NULL;
    view.decoded = NULL;
    view.decompressed = NULL;
    view.images = NULL;
    view.subblocks = NULL;
    view.frozen_texels = NULL;
    memset(view.copies, 0, sizeof view.copies);
    return view;
}

/* ---- Swizzles ---- */

void view_map_channels(texture *view, uint32_t aspect, const tbdr_swizzle swizzle[4]) {
    /* A format keeps depth in red and stencil in green. An aspect alone comes in red. */
    const bool stencil = aspect == TBDR_ASPECT_STENCIL,
               alone = stencil || (aspect && view->format->info.stencil);
    const tbdr_swizzle texel[4] = {stencil ? TBDR_SWIZZLE_GREEN : TBDR_SWIZZLE_RED,
                                   alone ? TBDR_SWIZZLE_ZERO : TBDR_SWIZZLE_GREEN, TBDR_SWIZZLE_BLUE,
                                   alone ? TBDR_SWIZZLE_ONE : TBDR_SWIZZLE_ALPHA};
    channel_map *const map = &view->channel_map;
    *map = (channel_map){.stencil_integer = stencil};
    for (uint32_t c = 0; c < 4; c++) {
        const uint32_t own = TBDR_SWIZZLE_RED + c, asked = swizzle[c] == TBDR_SWIZZLE_SAME ? own : swizzle[c];
        map->sources[c] = (uint8_t)(asked >= TBDR_SWIZZLE_RED ? texel[asked - TBDR_SWIZZLE_RED] : asked);
        map->changes |= map->sources[c] != own;
    }
}

tbdr_texture_instruction unswizzled_instruction(const texture *view, tbdr_texture_instruction asked) {
    const uint32_t source = view->channel_map.sources[gathered_channel(asked)];
    if (asked.op == TBDR_TEXTURE_GATHER && source >= TBDR_SWIZZLE_RED)
        asked.component = (uint8_t)(source - TBDR_SWIZZLE_RED);
    return asked;
}

/* `fetched` is what the texels gave for that source, unless it is a constant. */
static f32x8 channel_from(const texture *view, uint32_t source, const float fetched[TBDR_LANES]) {
    const bool stencil = view->channel_map.stencil_integer;
    if (source == TBDR_SWIZZLE_ZERO) return f32x8_splat(0);
    if (source == TBDR_SWIZZLE_ONE)
        return stencil || view->format->info.integer ? (f32x8)i32x8_splat(1) : f32x8_splat(1);
    return stencil ? (f32x8)f32x8_round_to_int(f32x8_load(fetched)) : f32x8_load(fetched);
}

/* A comparison's result stands in red, beside 0, 0 and 1, and the shader gets the first channel alone. */
static uint32_t source_of_comparison(uint32_t source) {
    if (source == TBDR_SWIZZLE_ALPHA) return TBDR_SWIZZLE_ONE;
    return source > TBDR_SWIZZLE_RED ? TBDR_SWIZZLE_ZERO : source;
}

void swizzle_result(const texture *view, tbdr_texture_request *request) {
    const tbdr_texture_instruction instruction = request->instruction;
    const bool gathers = instruction.op == TBDR_TEXTURE_GATHER;
    if (instruction.op == TBDR_TEXTURE_QUERY_LEVEL) return;
    const uint32_t count = instruction.compare && !gathers ? 1 : 4;
    f32x8 channels[4];
    for (uint32_t c = 0; c < count; c++) {
        uint32_t source = view->channel_map.sources[gathers ? gathered_channel(instruction) : c];
        if (instruction.compare) source = source_of_comparison(source);
        const uint32_t row = gathers || source < TBDR_SWIZZLE_RED ? c : source - TBDR_SWIZZLE_RED;
        channels[c] = channel_from(view, source, request->result[row]);
    }
    for (uint32_t c = 0; c < count; c++) f32x8_store(request->result[c], channels[c]);
}

/* ---- Texels that a dispatch both samples and writes ---- */

bool texture_freeze(texture *copy, uint32_t first_level, uint32_t levels, const tbdr_allocator *heap) {
    texture *const shown = copy->shown;
    if (!shown->frozen_texels)
        shown->frozen_texels = heap_allocate(heap, texture_host_bytes(shown, shown->texel_count));
    if (!shown->frozen_texels) return false;
    copy->texels = shown->frozen_texels;
    for (surface s = {copy, first_level, 0}; s.level < first_level + levels; s.level++) {
        const uint64_t texels = (uint64_t)surface_level(s)->layer_texels * texture_layers(copy, s.level);
        memcpy(surface_texel(s, 0, 0, 0), surface_texel(shown_surface(s), 0, 0, 0),
               (size_t)texture_host_bytes(copy, texels));
    }
    return true;
}
