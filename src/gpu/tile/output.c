#include "tile/output.h"

#include "tile/blend.h"
#include "tile/shortcuts.h"

/* What the attachment holds under a group, as colours. */
static f32x8x4 read_destination(const tile_memory *tile, uint32_t slot, uint32_t sample,
                                const quad_coverage quads[2]) {
    i32x8x4 words = {0};
    for (uint32_t word = 0; word < format_words(&format_layouts[tile->formats[slot]]); word++)
        words.v[word] = load_group(tile_plane(tile, slot, word, sample), quads);
    f32x8x4 color;
    texels_decode(tile->formats[slot], &words, &color);
    return color;
}

/* Lane after lane, so that where both quads lie at one place the later wins. */
static void write_sample(const tile_memory *tile, uint32_t slot, uint32_t sample,
                         const quad_coverage quads[2], const f32x8x4 *color, const uint32_t written_bits[4]) {
    i32x8x4 words;
    texels_encode(tile->formats[slot], color, &words);
    for (uint32_t lane = 0; lane < TBDR_LANES; lane++) {
        const quad_coverage quad = quads[lane / QUAD_LANES];
        const uint32_t pixel = lane % QUAD_LANES;
        if (!(quad.samples >> (QUAD_LANES * sample + pixel) & 1)) continue;
        for (uint32_t word = 0; word < format_words(&format_layouts[tile->formats[slot]]); word++) {
            int32_t *const stored = &tile_plane(tile, slot, word, sample)[quad.quad * QUAD_LANES + pixel];
            const int32_t bits = (int32_t)written_bits[word];
            *stored = (*stored & ~bits) | (words.v[word][lane] & bits);
        }
    }
}

/* Four of the shader's output rows, as they go into a draw's write of an attachment. */
static f32x8x4 read_source(const format_layout *format, const color_write *write, tbdr_lane_row *rows,
                           size_t group) {
    f32x8x4 source;
    for (uint32_t c = 0; c < 4; c++) {
        source.v[c] = f32x8_load(&rows[c][group * TBDR_LANES]);
        if (write->blends) source.v[c] = clamp_for_blending(format, c, source.v[c]);
    }
    return source;
}

/* The shader may have run once for each pixel, but each sample blends with its own destination. */
static void write_group(const tile_memory *tile, const draw_state *state, uint32_t slot,
                        const quad_coverage quads[2], tbdr_lane_row *outputs, size_t group) {
    const color_write *const write = &state->colors[slot];
    const format_layout *const format = &format_layouts[tile->formats[slot]];
    const f32x8x4 source = read_source(format, write, &outputs[write->first_row], group);
    const f32x8x4 second = state->blends_two_colors
                               ? read_source(format, write, &outputs[TBDR_ROW_SECOND_COLOR], group)
                               : source;
    for (uint32_t sample = 0; sample < tile->samples; sample++) {
        f32x8x4 color = source;
        if (write->blends) {
            const blend_inputs inputs = {source, read_destination(tile, slot, sample, quads), write->constant,
                                         format_is_snorm(format), &second};
            color = blend_colors(&state->pipeline->desc.colors[slot].blend, &inputs);
        }
        write_sample(tile, slot, sample, quads, &color, write->word_bits);
    }
}

void write_colors(const tile_memory *tile, const quad_run *run, uint32_t first_group, uint32_t end_group,
                  tbdr_lane_row *outputs) {
    if (SHORTCUT(tile->fast, fast_write_colors(tile->fast, run, first_group, end_group, outputs))) return;
    const draw_state *const state = run->draw->state;
    FOR_EACH_BIT (slot, state->color_slots)
        for (size_t group = first_group; group < end_group; group++)
            write_group(tile, state, (uint32_t)slot, &run->quads[2 * group], outputs, group);
}
