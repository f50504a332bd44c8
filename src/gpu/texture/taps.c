#include "texture/taps.h"

#include "base/floats.h"
#include "texture/cube.h"

/* One axis of a sample. */
typedef struct axis_sample {
    float coordinate;
    int32_t offset;
    int32_t size;
    tbdr_address_mode mode;
    tap_pattern pattern;
    bool in_texels; /* the coordinate does not run from 0 to 1 */
} axis_sample;

/* Moves a coordinate by whole repeats to lie near the origin, where a float is precise. Where the image is
 * mirrored, a filter is mirrored with it; a gather is not, since the order of its taps shows. */
static axis_sample fold(axis_sample axis) {
    float u = axis.coordinate;
    if (axis.mode == TBDR_ADDRESS_REPEAT) u = max_float(u - floorf(u), 0);
    if (axis.mode == TBDR_ADDRESS_MIRROR_REPEAT) u -= 2 * nearbyintf(u * 0.5f);
    if (address_mirrors(axis.mode) && axis.pattern != TAPS_GATHER) {
        if (u < 0) axis.offset = -axis.offset;
        u = max_float(fabsf(u), 0);
    }
    axis.coordinate = u;
    return axis;
}

/* The two columns, rows or slices on either side of a position. */
typedef struct neighbours {
    int32_t at[2];
    int32_t fraction;
} neighbours;

/* They may lie outside the image. A side has at most 2^14 texels, so a position in 256ths fits a float's 24
 * bits. With `stays_inside`, a coordinate of exactly 1 still lies in the last texel. */
static neighbours neighbours_of(axis_sample axis, bool stays_inside) {
    const int32_t scale = (axis.in_texels ? 1 : axis.size) * FRACTION_ONE;
    const float scaled = clamp_float(axis.coordinate * (float)scale, -FARTHEST_POSITION, FARTHEST_POSITION);
    if (axis.pattern == TAPS_NEAREST) {
        const int32_t holder = (int32_t)floorf(scaled) >> FRACTION_BITS;
        const int32_t texel = (stays_inside ? min_i32(holder, axis.size - 1) : holder) + axis.offset;
        return (neighbours){{texel, texel}, 0};
    }
    const int32_t position = round_to_int(scaled) - FRACTION_ONE / 2; /* from the first texel's centre */
    const int32_t first = (position >> FRACTION_BITS) + axis.offset, fraction = position & (FRACTION_ONE - 1);
    return (neighbours){{first, first + (fraction != 0 || axis.pattern == TAPS_GATHER)}, fraction};
}

static int32_t modulo(int32_t a, int32_t period) { return (a % period + period) % period; }

/* The texel that stands for one outside the image; -1 for the border. */
static int32_t wrap(int32_t texel, int32_t size, tbdr_address_mode mode) {
    switch (mode) {
    case TBDR_ADDRESS_REPEAT: return modulo(texel, size);
    case TBDR_ADDRESS_MIRROR_REPEAT: return min_i32(modulo(texel, 2 * size), modulo(-1 - texel, 2 * size));
    case TBDR_ADDRESS_CLAMP_TO_BORDER: return texel >= 0 && texel < size ? texel : -1;
    case TBDR_ADDRESS_MIRROR_CLAMP_TO_EDGE: return min_i32(max_i32(texel, -1 - texel), size - 1);
    default: return min_i32(max_i32(texel, 0), size - 1);
    }
}

/* Where an edge makes the two the same texel, it takes all the weight. */
static neighbours wrapped_neighbours(axis_sample axis) {
    const bool repeats = axis.mode == TBDR_ADDRESS_REPEAT;
    neighbours pair = neighbours_of(fold(axis), repeats);
    for (uint32_t n = 0; n < 2; n++) pair.at[n] = wrap(pair.at[n], axis.size, axis.mode);
    if (pair.at[0] == pair.at[1] && !repeats) pair.fraction = 0;
    return pair;
}

/* A cube has no address modes. Its taps may lie one texel off the face, and are then on the next. */
static sample_taps taps_on_cube(surface image, texture_point point, tap_pattern pattern) {
    const int32_t side = (int32_t)surface_level(image)->width, face = (int32_t)(image.layer % CUBE_FACES);
    const uint32_t first_face = image.layer - (uint32_t)face;
    const float coordinates[2] = {point.u, point.v};
    neighbours pairs[2];
    for (uint32_t axis = 0; axis < 2; axis++)
        pairs[axis] = neighbours_of((axis_sample){.coordinate = clamp_float(coordinates[axis], 0, 1),
                                                  .size = side,
                                                  .pattern = pattern},
                                    true);
    sample_taps taps = {.fraction = {pairs[0].fraction, pairs[1].fraction}};
    for (uint32_t n = 0; n < 4; n++) {
        const cube_texel texel = cube_wrap((cube_texel){pairs[0].at[n % 2], pairs[1].at[n / 2], face}, side);
        assert(texel.x >= 0 && texel.x < side && texel.y >= 0 && texel.y < side);
        image.layer = first_face + (uint32_t)texel.face;
        taps.at[0][n / 2][n % 2] = (tap){image, (uint32_t)texel.x, (uint32_t)texel.y, false};
    }
    return taps;
}

sample_taps taps_around_place(const texture_binding *binding, uint32_t level, sample_place place,
                              tap_pattern pattern) {
    surface image = {binding->texture, binding->first_level + level, place.layer};
    if (texture_is_cube(image.texture)) return taps_on_cube(image, place.point, pattern);
    const float coordinates[3] = {place.point.u, place.point.v, place.point.w};
    const uint32_t sizes[3] = {surface_level(image)->width, surface_level(image)->height,
                               texture_layers(image.texture, image.level)};
    neighbours pairs[3] = {[2].at = {(int32_t)place.layer}};
    for (uint32_t axis = 0; axis < (texture_is_3d(image.texture) ? 3u : 2u); axis++)
        pairs[axis] = wrapped_neighbours((axis_sample){coordinates[axis], place.offset[axis],
                                                       (int32_t)sizes[axis], binding->sampler.address[axis],
                                                       pattern, binding->sampler.unnormalized});
    sample_taps taps = {.fraction = {pairs[0].fraction, pairs[1].fraction, pairs[2].fraction}};
    for (uint32_t n = 0; n < 4 * slice_count(&taps); n++) {
        const int32_t x = pairs[0].at[n % 2], y = pairs[1].at[n / 2 % 2], z = pairs[2].at[n / 4];
        image.layer = (uint32_t)z;
        taps.at[n / 4][n / 2 % 2][n % 2] = (tap){image, (uint32_t)x, (uint32_t)y, x < 0 || y < 0 || z < 0};
    }
    return taps;
}
