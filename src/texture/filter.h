/* Weighing a sample's taps: the second half of the texture unit. */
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

HOT_INLINE i32x4 load_two_texels(const uint8_t *texels, uint32_t left, uint32_t right, bool adjacent) {
    if (adjacent) return i32x4_load(texels + (size_t)left * DECODED_TEXEL_BYTES);
    typedef int64_t i64x2 __attribute__((vector_size(16)));
    int64_t first, second;
    memcpy(&first, texels + (size_t)left * DECODED_TEXEL_BYTES, sizeof first);
    memcpy(&second, texels + (size_t)right * DECODED_TEXEL_BYTES, sizeof second);
    return (i32x4)(i64x2){first, second};
}

HOT_INLINE void add_fixed_rows(color_sums *sums, const texture *t, const level_taps *taps, i32x8 weight,
                               bool adjacent) {
    /* Each holds the upper row's weight, and above it the lower row's. */
    const i32x8 bottom = i32x8_scale_pairs(weight, taps->fraction[1]),
                rows = (weight - bottom) | bottom << 16;
    const i32x8 right = i32x8_scale_pairs(rows, taps->fraction[0]), left = rows - right;
    const uint8_t *const texels = (const uint8_t *)t->decoded;
    const uint32_t(*const at)[TBDR_LANES] = taps->index;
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

HOT_INLINE color_sums sum_fixed_taps(const texture *t, const sample_plan *plan, bool between_levels,
                                     bool adjacent) {
    const i32x8 coarser = plan->level_fraction * (WEIGHT_ONE / FRACTION_ONE);
    color_sums sums = {0};
    add_fixed_rows(&sums, t, &plan->levels[0], WEIGHT_ONE - coarser, adjacent);
    if (between_levels) add_fixed_rows(&sums, t, &plan->levels[1], coarser, adjacent);
    return sums;
}

/* Takes the sums of each quad's four pixels. */
HOT_INLINE void store_color_sums(float result[4][TBDR_LANES], i32x8 a, i32x8 b, i32x8 c, i32x8 d) {
    const i32x8x4 channels = transpose_quads(a, b, c, d);
    UNROLLED for (uint32_t n = 0; n < 4; n++)
        f32x8_store(result[n], f32x8_from_int(channels.v[n]) * (1 / ((float)DECODED_ONE * WEIGHT_ONE)));
}

void filter_fixed(const texture *texture, const sample_plan *plan, float result[4][TBDR_LANES]);

/* ---- Wider formats, and comparisons: in floats ---- */

void fetch_texels(const texture *texture, const i32x8 *index, f32x8x4 *color);
void filter_float(const texture *texture, const sample_plan *plan, float result[4][TBDR_LANES]);

/* Replaces each plan's reference in `values` with the share of its taps that pass. */
void filter_comparisons(const texture_binding *binding, const sample_plan *plans, size_t count,
                        f32x8 *values);

#endif
