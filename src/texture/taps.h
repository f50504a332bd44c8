/* Where a sample falls in one mip level. */
#ifndef TBDR_TEXTURE_TAPS_H
#define TBDR_TEXTURE_TAPS_H

#include "texture/sampler.h"

enum { FRACTION_BITS = 8, FRACTION_ONE = 1 << FRACTION_BITS };

/* A sample's place. */
typedef struct sample_point {
    f32x8 position[2]; /* u and v, brought into 0 to 1 by the address modes */
    i32x8 layer;
    i32x8 nearest;     /* the lanes that take one texel */
    i32x8 level;       /* in 256ths, from the first bound level */
    uint32_t minified; /* the lanes that need mips, and have none */
} sample_point;

/* The switches that steer a sample. They travel by value, so that a loop can be compiled for the usual ones.
 */
typedef struct sample_mode {
    bool derived; /* the level comes from derivatives */
    bool biased;
    bool layered;
    bool any_nearest;
    bool linear_mips;
    bool counts_minified;
    uint8_t address[2];
    int32_t last_level;
} sample_mode;

/* Each lane's image: a texture_level, moved on to the lane's layer. */
typedef struct lane_images {
    i32x8 size[2];
    i32x8 first_texel;
    i32x8 pitch_texels;
    i32x8 first_line;
    i32x8 lines_per_row;
    i32x8 layer_texels;
    i32x8 layer_lines;
} lane_images;

/* The two columns, or the two rows, that a filter reads. */
typedef struct tap_pair {
    i32x8 at[2];    /* the same twice where the fraction is 0; from -1 to the size, until wrapped */
    i32x8 fraction; /* the second one's weight */
} tap_pair;

HOT_INLINE lane_images images_of_fields(i32x8x4 host, i32x8x4 model) {
    return (lane_images){
        {host.v[0], host.v[1]}, host.v[2], host.v[3], model.v[0], model.v[1], model.v[2], model.v[3]};
}

HOT_INLINE i32x8x4 splat_records(const void *first_quad, const void *second_quad) {
    const i32x8 words = i32x8_load_quads(first_quad, second_quad);
    return (i32x8x4){{I32X8_QUAD_SPLAT(words, 0), I32X8_QUAD_SPLAT(words, 1), I32X8_QUAD_SPLAT(words, 2),
                      I32X8_QUAD_SPLAT(words, 3)}};
}

/* For levels that are the same throughout each quad. */
HOT_INLINE lane_images images_by_quad(const texture_level *first, const texture_level *second) {
    return images_of_fields(splat_records(&first->width, &second->width),
                            splat_records(&first->first_line, &second->first_line));
}

HOT_INLINE lane_images images_by_lane(const texture_level *levels, i32x8 level) {
    const uint8_t *records[TBDR_LANES];
    UNROLLED for (uint32_t lane = 0; lane < TBDR_LANES; lane++) records[lane] =
        (const uint8_t *)&levels[level[lane]];
    return images_of_fields(load_records(records, 0),
                            load_records(records, offsetof(texture_level, first_line)));
}

HOT_INLINE void images_move_to_layer(lane_images *images, i32x8 layer) {
    images->first_texel = i32x8_add(images->first_texel, i32x8_mul(layer, images->layer_texels));
    images->first_line += layer * images->layer_lines;
}

/* NaN and infinity land on the first texel or an edge. */
HOT_INLINE f32x8 apply_address_mode(f32x8 u, uint32_t mode) {
    if (mode == TBDR_ADDRESS_REPEAT) return f32x8_max(u - f32x8_floor(u), f32x8_splat(0));
    if (mode == TBDR_ADDRESS_MIRROR_REPEAT) u = f32x8_abs(u - 2.0f * f32x8_round(u * 0.5f));
    return f32x8_clamp(u, 0, 1);
}

/* A side has at most 2^14 texels, so a position in 256ths fits a float's 24 bits. */
HOT_INLINE tap_pair find_taps(const sample_point *point, sample_mode mode, const lane_images *images,
                              uint32_t axis) {
    const f32x8 scaled = point->position[axis] * f32x8_from_int(images->size[axis] << FRACTION_BITS);
    i32x8 fixed = f32x8_round_to_int(scaled) - FRACTION_ONE / 2;
    if (mode.any_nearest) {
        const i32x8 texel =
            i32x8_min(f32x8_round_to_int(f32x8_floor(scaled)) >> FRACTION_BITS, images->size[axis] - 1);
        fixed = i32x8_select(point->nearest, texel << FRACTION_BITS, fixed);
    }
    return (tap_pair){{fixed >> FRACTION_BITS, (fixed + (FRACTION_ONE - 1)) >> FRACTION_BITS},
                      fixed & (FRACTION_ONE - 1)};
}

/* A mirrored edge repeats its texel, just as a clamped one does. */
HOT_INLINE void wrap_taps(tap_pair *taps, i32x8 size, uint32_t mode) {
    const i32x8 last = size - 1;
    if (mode == TBDR_ADDRESS_REPEAT) {
        taps->at[0] += size & (taps->at[0] >> 31);
        taps->at[1] &= ~i32x8_less(last, taps->at[1]);
    } else {
        taps->at[0] = i32x8_max(taps->at[0], i32x8_splat(0));
        taps->at[1] = i32x8_min(taps->at[1], last);
    }
}

HOT_INLINE i32x8 texel_index(const lane_images *images, i32x8 x, i32x8 y) {
    return i32x8_add(images->first_texel, y * images->pitch_texels + x);
}

HOT_INLINE i32x8 texel_line(const texture *t, const lane_images *images, i32x8 x, i32x8 y) {
    return images->first_line + (y >> t->line_shift_y) * images->lines_per_row + (x >> t->line_shift_x);
}

#endif
