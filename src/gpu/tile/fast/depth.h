/* Depth at a sample, and the depth test, for a pair of quads at a time. */
#ifndef TBDR_TILE_FAST_DEPTH_H
#define TBDR_TILE_FAST_DEPTH_H

#include "tile/depth_stencil.h"
#include "tile/fast/fast_tile.h"

HOT_INLINE f32x8 depth_to_sample(f32x8 slope_x, f32x8 slope_y, uint32_t samples, uint32_t sample) {
    const int32_t *const offset = sample_offsets[samples][sample];
    return f32x8_fma(slope_x, f32x8_splat((float)offset[0]), slope_y * (float)offset[1]);
}

/* A triangle's depth at pixel centres, from their offsets to its first vertex. */
HOT_INLINE f32x8 depth_at(f32x8 first, f32x8 slope_x, f32x8 slope_y, f32x8 x, f32x8 y) {
    return f32x8_fma(slope_x, x, f32x8_fma(slope_y, y, first));
}

/* Any comparison as one addition and one signed test: it passes where value - stored + offset < limit. That
 * works because the differences that pass are one range modulo 2^32, even for NOT_EQUAL. */
typedef struct integer_test {
    int32_t offset;
    int32_t limit;
} integer_test;

HOT_INLINE integer_test test_of(tbdr_compare compare) {
    static const struct {
        uint32_t first, count;
    } passing[] = {
        [TBDR_COMPARE_NONE] = {0x80000001, 0xffffffff},       [TBDR_COMPARE_NEVER] = {0, 0},
        [TBDR_COMPARE_LESS] = {0x80000001, 0x7fffffff},       [TBDR_COMPARE_EQUAL] = {0, 1},
        [TBDR_COMPARE_LESS_EQUAL] = {0x80000001, 0x80000000}, [TBDR_COMPARE_GREATER] = {1, 0x7fffffff},
        [TBDR_COMPARE_NOT_EQUAL] = {1, 0xffffffff},           [TBDR_COMPARE_GREATER_EQUAL] = {0, 0x80000000},
        [TBDR_COMPARE_ALWAYS] = {0x80000001, 0xffffffff},
    };
    const uint32_t sign = 0x80000000;
    return (integer_test){(int32_t)(sign - passing[compare].first), (int32_t)(sign + passing[compare].count)};
}

/* The depth state of a draw, in vectors. */
typedef struct depth_unit {
    f32x8 min;
    f32x8 max;
    i32x8 offset;
    i32x8 limit;
    float scale;
    bool rounds;
} depth_unit;

HOT_INLINE depth_unit depth_unit_of(const fast_tile *fast, const draw_state *state) {
    const integer_test test = test_of(state->pipeline->desc.depth.compare);
    return (depth_unit){f32x8_splat(state->dynamic.lowest_depth),
                        f32x8_splat(state->dynamic.highest_depth),
                        i32x8_splat(test.offset),
                        i32x8_splat(test.limit),
                        fast->tile.depth_scale,
                        fast->tile.depth_scale != 0};
}

/* As round_depth(). */
HOT_INLINE i32x8 depth_key(const depth_unit *unit, f32x8 depth) {
    depth = f32x8_min(f32x8_max(depth, unit->min), unit->max);
    return UNLIKELY(unit->rounds) ? f32x8_round_to_int(depth * unit->scale) : (i32x8)depth;
}

/* An uploaded float may be negative. As -1 it is below every incoming depth, and the difference cannot
 * overflow. */
HOT_INLINE i32x8 depth_passes(const depth_unit *unit, i32x8 incoming, i32x8 stored) {
    return i32x8_less(i32x8_add(i32x8_sub(incoming, i32x8_max(stored, i32x8_splat(-1))), unit->offset),
                      unit->limit);
}

HOT_INLINE void add_sample_lanes(sample_mask quads[2], i32x8 lanes, uint32_t sample) {
    const uint32_t bits = i32x8_sign_bits(lanes);
    quads[0] |= (bits & 15) << 4 * sample;
    quads[1] |= bits >> 4 << 4 * sample;
}

#endif
