/* Weighing a sample's taps: the second half of the texture unit. Tap n is column n % 2 of row n / 2. */
#ifndef TBDR_TEXTURE_FILTER_H
#define TBDR_TEXTURE_FILTER_H

#include "texture/decoded.h"
#include "texture/taps.h"

/* ---- 8-bit formats: in fixed point, from the filtering copy ----
 *
 * The weights of a sample's 4 or 8 taps add up to exactly WEIGHT_ONE, so a plain colour stays exact. Texels
 * and weights both fit an int16_t, and their sum of products stays under 2^29. */

enum { WEIGHT_ONE = 1 << 14 };

/* v[n] holds the R, G, B and A sums of each quad's lane n. */
typedef i32x8x4 color_sums;

HOT_INLINE i32x8 share_of(i32x8 weight, i32x8 fraction) {
    return i32x8_dot_pairs(weight, fraction) >> FRACTION_BITS;
}

HOT_INLINE i32x4 load_two_texels(const uint8_t *texels, uint32_t left, uint32_t right, bool adjacent) {
    if (adjacent) return i32x4_load(texels + (size_t)left * DECODED_TEXEL_BYTES);
    typedef int64_t i64x2 __attribute__((vector_size(16)));
    int64_t first, second;
    memcpy(&first, texels + (size_t)left * DECODED_TEXEL_BYTES, sizeof first);
    memcpy(&second, texels + (size_t)right * DECODED_TEXEL_BYTES, sizeof second);
    return (i32x4)(i64x2){first, second};
}

/* With `adjacent`, each right tap follows its left one in memory, and one load brings both. */
HOT_INLINE void add_fixed_taps(color_sums *sums, const texture *t, const i32x8 index[4], i32x8 fraction_x,
                               i32x8 fraction_y, i32x8 weight, bool adjacent) {
    const i32x8 bottom = share_of(weight, fraction_y), top = weight - bottom;
    const i32x8 right = share_of(top, fraction_x) | share_of(bottom, fraction_x) << 16;
    const i32x8 left = (top | bottom << 16) - right;
    const uint8_t *const texels = (const uint8_t *)t->decoded;
    uint32_t at[4][TBDR_LANES];
    UNROLLED for (uint32_t tap = 0; tap < 4; tap++) i32x8_store(at[tap], index[adjacent ? tap & 2 : tap]);
    keep_in_memory(at);
#define ADD_LANE(n) \
    do { \
        const i32x8 upper = i32x8_join(load_two_texels(texels, at[0][n], at[1][n], adjacent), \
                                       load_two_texels(texels, at[0][(n) + 4], at[1][(n) + 4], adjacent)); \
        const i32x8 lower = i32x8_join(load_two_texels(texels, at[2][n], at[3][n], adjacent), \
                                       load_two_texels(texels, at[2][(n) + 4], at[3][(n) + 4], adjacent)); \
        sums->v[n] += i32x8_dot_pairs(i32x8_zip16_low(upper, lower), I32X8_QUAD_SPLAT(left, n)) + \
                      i32x8_dot_pairs(i32x8_zip16_high(upper, lower), I32X8_QUAD_SPLAT(right, n)); \
    } while (0)
    ADD_LANE(0);
    ADD_LANE(1);
    ADD_LANE(2);
    ADD_LANE(3);
#undef ADD_LANE
}

HOT_INLINE void store_color_sums(float result[4][TBDR_LANES], const color_sums *sums) {
    const i32x8x4 channels = transpose_quads(sums->v[0], sums->v[1], sums->v[2], sums->v[3]);
    UNROLLED for (uint32_t c = 0; c < 4; c++)
        f32x8_store(result[c], f32x8_from_int(channels.v[c]) * (1 / ((float)DECODED_ONE * WEIGHT_ONE)));
}

/* ---- Wider formats, and comparisons: in floats ---- */

/* Exactly `a` at a fraction of 0, even if it is infinite. */
HOT_INLINE f32x8 mix_by_fraction(f32x8 a, f32x8 b, i32x8 fraction) {
    const f32x8 mixed = f32x8_fma(b - a, f32x8_from_int(fraction) * (1.0f / FRACTION_ONE), a);
    return f32x8_select(i32x8_equal(fraction, i32x8_splat(0)), a, mixed);
}

HOT_INLINE f32x8 mix_taps(f32x8 a, f32x8 b, f32x8 c, f32x8 d, i32x8 fraction_x, i32x8 fraction_y) {
    return mix_by_fraction(mix_by_fraction(a, b, fraction_x), mix_by_fraction(c, d, fraction_x), fraction_y);
}

/* 1 where the reference compares with the depth as asked, else 0. */
HOT_INLINE f32x8 compare_depth(uint32_t compare, f32x8 reference, f32x8 depth) {
    /* Counted from NEVER, the values of tbdr_compare are bits: less, equal and greater. */
    const int32_t accepts = (int32_t)compare - TBDR_COMPARE_NEVER;
    const i32x8 passes = (f32x8_less(reference, depth) & -(accepts & 1)) |
                         (f32x8_equal(reference, depth) & -(accepts >> 1 & 1)) |
                         (f32x8_less(depth, reference) & -(accepts >> 2 & 1));
    return (f32x8)(passes & (i32x8)f32x8_splat(1));
}

#endif
