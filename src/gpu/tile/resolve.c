#include "tile/resolve.h"

#include "tile/shortcuts.h"

static void average_eight_pixels(const tile_memory *tile, uint32_t slot, size_t place) {
    const uint32_t words = format_words(&format_layouts[tile->formats[slot]]);
    i32x8x4 samples[MAX_SAMPLES] = {0};
    for (uint32_t word = 0; word < words; word++)
        for (uint32_t sample = 0; sample < tile->samples; sample++)
            samples[sample].v[word] = i32x8_load(&tile_plane(tile, slot, word, sample)[place]);
    const i32x8x4 average = texels_average(tile->formats[slot], samples, tile->samples);
    for (size_t word = 0; word < words; word++)
        i32x8_store(&tile->spare[word * tile->pixels + place], average.v[word]);
}

/* Depths are kept as integers that sort as the depths do: see round_depth(). */
static void choose_eight_depths(const tile_memory *tile, tbdr_depth_resolve choice, size_t place) {
    i32x8 chosen = i32x8_load(&depth_plane(tile, 0)[place]);
    for (uint32_t sample = 1; sample < tile->samples; sample++) {
        const i32x8 depths = i32x8_load(&depth_plane(tile, sample)[place]);
        if (choice == TBDR_DEPTH_RESOLVE_MIN) chosen = i32x8_min(chosen, depths);
        if (choice == TBDR_DEPTH_RESOLVE_MAX) chosen = i32x8_max(chosen, depths);
    }
    if (tile->packs_stencil)
        chosen |= i32x8_shift_left_by(i32x8_load(&stencil_plane(tile, 0)[place]), STENCIL_SHIFT);
    i32x8_store(&tile->spare[place], chosen);
}

texel_planes resolve_samples(const tile_memory *tile, uint32_t slot) {
    assert(tile->samples > 1);
    if (slot == STENCIL_SLOT) return tile_texels(tile, slot, 0, UINT32_MAX);
    if (slot == DEPTH_SLOT)
        for (size_t place = 0; place < tile->pixels; place += TBDR_LANES)
            choose_eight_depths(tile, tile->pass->attachments[slot].depth_resolve, place);
    else if (!SHORTCUT(tile->fast, fast_resolve_samples(tile, slot)))
        for (size_t place = 0; place < tile->pixels; place += TBDR_LANES)
            average_eight_pixels(tile, slot, place);
    return (texel_planes){tile->spare, tile->pixels};
}
