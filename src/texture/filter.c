#include "texture/filter.h"

void filter_fixed(const texture *t, const sample_plan *plan, float result[4][TBDR_LANES]) {
    const color_sums sums = sum_fixed_taps(t, plan, plan->between_levels, plan->levels[0].adjacent);
    store_color_sums(result, sums.v[0], sums.v[1], sums.v[2], sums.v[3]);
}

/* Exactly `a` at a fraction of 0, whatever `b` is. */
HOT_INLINE f32x8 mix_by_fraction(f32x8 a, f32x8 b, i32x8 fraction) {
    const f32x8 mixed = f32x8_fma(b - a, f32x8_from_int(fraction) * (1.0f / FRACTION_ONE), a);
    return f32x8_select(i32x8_equal(fraction, i32x8_splat(0)), a, mixed);
}

HOT_INLINE f32x8 mix_taps(f32x8 a, f32x8 b, f32x8 c, f32x8 d, const level_taps *taps) {
    return mix_by_fraction(mix_by_fraction(a, b, taps->fraction[0]), mix_by_fraction(c, d, taps->fraction[0]),
                           taps->fraction[1]);
}

HOT_INLINE i32x8 tap_index(const level_taps *taps, uint32_t tap) {
    if (!taps->adjacent || tap % 2 == 0) return i32x8_load(taps->index[tap]);
    return i32x8_sub(i32x8_load(taps->index[tap - 1]), -taps->fraction[0] >> 31);
}

void fetch_texels(const texture *t, const i32x8 *index, f32x8x4 *color) {
    i32x8x4 words;
    texels_gather(t->texels, t->format->info.block_bytes, index, &words);
    texels_decode(t->desc.format, &words, color);
}

static void filter_level(const texture *t, const level_taps *taps, f32x8x4 *color) {
    const uint32_t count = any_lane(-(taps->fraction[0] | taps->fraction[1])) ? 4 : 1;
    f32x8x4 texels[4];
    for (uint32_t tap = 0; tap < count; tap++) {
        const i32x8 index = tap_index(taps, tap);
        fetch_texels(t, &index, count == 1 ? color : &texels[tap]);
    }
    if (count == 1) return;
    UNROLLED for (uint32_t c = 0; c < 4; c++) color->v[c] =
        mix_taps(texels[0].v[c], texels[1].v[c], texels[2].v[c], texels[3].v[c], taps);
}

void filter_float(const texture *t, const sample_plan *plan, float result[4][TBDR_LANES]) {
    f32x8x4 color, coarser;
    filter_level(t, &plan->levels[0], &color);
    if (plan->between_levels) {
        filter_level(t, &plan->levels[1], &coarser);
        UNROLLED for (uint32_t c = 0; c < 4; c++) color.v[c] =
            mix_by_fraction(color.v[c], coarser.v[c], plan->level_fraction);
    }
    UNROLLED for (uint32_t c = 0; c < 4; c++) f32x8_store(result[c], color.v[c]);
}

/* ---- Comparisons ---- */

/* 1 where the reference compares with the depth as asked, else 0. */
HOT_INLINE f32x8 compare_depth(uint32_t compare, f32x8 reference, f32x8 depth) {
    /* Counted from NEVER, the values of tbdr_compare are bits: less, equal and greater. */
    const int32_t accepts = (int32_t)compare - TBDR_COMPARE_NEVER;
    const i32x8 passes = (f32x8_less(reference, depth) & -(accepts & 1)) |
                         (f32x8_equal(reference, depth) & -(accepts >> 1 & 1)) |
                         (f32x8_less(depth, reference) & -(accepts >> 2 & 1));
    return (f32x8)(passes & (i32x8)f32x8_splat(1));
}

HOT_INLINE f32x8 compare_taps(const texture_binding *binding, const format_layout *format,
                              const level_taps *taps, f32x8 reference) {
    const uint8_t *const texels = binding->texture->texels;
    const uint32_t texel_bytes = format->info.block_bytes;
    if (format->info.normalized) reference = f32x8_clamp(reference, 0, 1);
    f32x8 passed[4];
    UNROLLED for (uint32_t tap = 0; tap < 4; tap += 2) {
        const uint8_t *records[TBDR_LANES];
        UNROLLED for (uint32_t lane = 0; lane < TBDR_LANES; lane++) records[lane] =
            texels + (size_t)taps->index[tap][lane] * texel_bytes;
        const i32x8x4 words = load_records(records, 0);
        const i32x8 right = !taps->adjacent
                                ? gather_words(texels, texel_bytes, i32x8_load(taps->index[tap + 1]))
                            : texel_bytes == 2 ? words.v[0] >> 16
                                               : words.v[1];
        passed[tap] = compare_depth(binding->sampler.compare, reference,
                                    channel_decode(format->channels[0], words.v[0]));
        passed[tap + 1] =
            compare_depth(binding->sampler.compare, reference, channel_decode(format->channels[0], right));
    }
    return mix_taps(passed[0], passed[1], passed[2], passed[3], taps);
}

static void compare_level(const texture_binding *binding, const level_taps *taps, const float *reference,
                          float result[TBDR_LANES]) {
    if (binding->texture->desc.format == TBDR_FORMAT_DEPTH16UNORM)
        f32x8_store(result, compare_taps(binding, &format_layouts[TBDR_FORMAT_DEPTH16UNORM], taps,
                                         f32x8_load(reference)));
    else
        f32x8_store(result, compare_taps(binding, binding->texture->format, taps, f32x8_load(reference)));
}

void filter_comparison(const texture_binding *binding, const sample_plan *plan, const float *reference,
                       float result[TBDR_LANES]) {
    compare_level(binding, &plan->levels[0], reference, result);
    if (!plan->between_levels) return;
    float coarser[TBDR_LANES];
    compare_level(binding, &plan->levels[1], reference, coarser);
    f32x8_store(result, mix_by_fraction(f32x8_load(result), f32x8_load(coarser), plan->level_fraction));
}
