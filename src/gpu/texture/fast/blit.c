/* The blits that programs make every frame, or for every texture: a change of format with none of size, and
 * the halving of an 8-bit image. Their source texels lie in a row, so they need no taps. */
#include "texture/shortcuts.h"

typedef struct blit_row {
    const uint8_t *from[2]; /* the upper and the lower */
    uint8_t *to;
    uint32_t width;
} blit_row;

static bool only_swaps_red_and_blue(const texture *a, const texture *b) {
    return a->desc.format != b->desc.format && format_is_rgba8(a->format) && format_is_rgba8(b->format) &&
           a->format->info.srgb == b->format->info.srgb;
}

static void convert_row(const blit *work, const blit_row *row) {
    const texture *const from = work->from.texture, *const to = work->to.texture;
    const uint32_t from_bytes = from->format->info.block_bytes, to_bytes = to->format->info.block_bytes;
    const bool swaps = only_swaps_red_and_blue(from, to);
    if (blit_moves_bits(work)) {
        memcpy(row->to, row->from[0], (size_t)row->width * to_bytes);
        return;
    }
    uint32_t x = 0;
    for (; swaps && x + TBDR_LANES <= row->width; x += TBDR_LANES) {
        const u32x8 texels = (u32x8)i32x8_load(row->from[0] + 4 * (size_t)x);
        i32x8_store(row->to + 4 * (size_t)x,
                    (i32x8)((texels & 0xff00ff00u) | (texels >> 16 & 0xffu) | (texels & 0xffu) << 16));
    }
    for (; x < row->width; x += TBDR_LANES) {
        const uint32_t count = min_u32(row->width - x, TBDR_LANES);
        i32x8x4 words;
        f32x8x4 color;
        texels_load(row->from[0] + (size_t)x * from_bytes, from_bytes, count, &words);
        texels_decode(from->desc.format, &words, &color);
        texels_encode(to->desc.format, &color, &words);
        texels_store(row->to + (size_t)x * to_bytes, to_bytes, count, &words);
    }
}

/* What blit_mix() gives for a half, of values that are finite. */
HOT_INLINE f32x8x4 halfway(f32x8x4 a, f32x8x4 b) {
    UNROLLED for (uint32_t c = 0; c < 4; c++) a.v[c] = f32x8_fma(b.v[c] - a.v[c], f32x8_splat(0.5f), a.v[c]);
    return a;
}

HOT_INLINE f32x8x4 halve_sixteen(const format_layout *format, const uint8_t *texels) {
    const i32x8 first = i32x8_load_quads(texels, texels + 32),
                second = i32x8_load_quads(texels + 16, texels + 48);
    const i32x8x4 left = {{I32X8_QUAD_SHUFFLE(first, second, 0, 2, 4, 6)}},
                  right = {{I32X8_QUAD_SHUFFLE(first, second, 1, 3, 5, 7)}};
    return halfway(texels_decode_inline(format, &left), texels_decode_inline(format, &right));
}

/* Red and blue are treated alike, so their order does not matter. The width is a multiple of 8. */
HOT_INLINE void halve_row(const format_layout *format, const blit_row *row) {
    for (size_t x = 0; x < row->width; x += TBDR_LANES) {
        const f32x8x4 color =
            halfway(halve_sixteen(format, row->from[0] + 8 * x), halve_sixteen(format, row->from[1] + 8 * x));
        i32x8_store(row->to + 4 * x, texels_encode_inline(format, &color).v[0]);
    }
}

static bool halves(blit_axis axis) { return axis.linear && axis.from_size == 2 * axis.to_size; }

bool fast_blit_rows(const blit *work, uint32_t layer, uint32_t first_y, uint32_t end_y) {
    const format_layout *const format = work->from.texture->format;
    const blit_axis across = work->axes[0], down = work->axes[1];
    const bool converts = across.from_size == across.to_size && !down.linear && !format_is_compressed(format);
    const bool halving = halves(across) && halves(down) && across.to_size % TBDR_LANES == 0 &&
                         work->from.texture->desc.format == work->to.texture->desc.format &&
                         format_is_rgba8(format);
    if (!(converts || halving) || work->axes[2].linear || work->kept_bits != 0) return false;
    const surface from = {work->from.texture, work->from.level,
                          (uint32_t)blit_taps_at(work->axes[2], layer).at[0]},
                  to = {work->to.texture, work->to.level, layer};
    for (uint32_t y = first_y; y < end_y; y++) {
        const blit_taps rows = blit_taps_at(down, y);
        const blit_row row = {{surface_texel(from, 0, (uint32_t)across.from_start, (uint32_t)rows.at[0]),
                               surface_texel(from, 0, (uint32_t)across.from_start, (uint32_t)rows.at[1])},
                              surface_texel(to, 0, (uint32_t)across.to_first, y),
                              (uint32_t)across.to_size};
        if (converts)
            convert_row(work, &row);
        else if (format->info.srgb)
            halve_row(&format_layouts[TBDR_FORMAT_RGBA8UNORM_SRGB], &row);
        else
            halve_row(&format_layouts[TBDR_FORMAT_RGBA8UNORM], &row);
    }
    return true;
}
