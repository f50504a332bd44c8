/* The depth and stencil tests, on one quad against tile memory. */
#ifndef TBDR_TILE_DEPTH_STENCIL_H
#define TBDR_TILE_DEPTH_STENCIL_H

#include "base/floats.h"
#include "tile/tile_memory.h"

/* Clamps a depth to the viewport's range, and rounds it to the attachment's format, whose `scale` is the
 * tile's `depth_scale`. Depths are kept and compared as integers: the format's own, or the bits of a float,
 * which sort as the float does. */
HOT_INLINE int32_t round_depth(const dynamic_state *viewport, float scale, float depth) {
    depth = clamp_float(depth, viewport->lowest_depth, viewport->highest_depth);
    return scale == 0 ? bits_of_float(depth) : round_to_int(depth * scale);
}

typedef struct quad_depths {
    int32_t of[QUAD_SAMPLES]; /* by the sample's bit in a sample_mask */
} quad_depths;

/* What one triangle brings to one quad of the tile. */
typedef struct incoming_quad {
    uint32_t triangle;
    uint32_t quad;
    bool faces_back;
    sample_mask covered;
    quad_depths depths;
} incoming_quad;

/* Each covered sample is in just one of these. */
typedef struct test_results {
    sample_mask failed_stencil;
    sample_mask failed_depth;
    sample_mask passed;
} test_results;

/* Says what becomes of the covered samples, and changes nothing. */
test_results test_depth_stencil(const draw_state *state, const tile_memory *tile,
                                const incoming_quad *incoming);

typedef struct samples_written {
    sample_mask depth;
    sample_mask stencil;
} samples_written;

/* Writes the depths that passed, and applies the stencil ops. */
samples_written write_depth_stencil(const draw_state *state, const tile_memory *tile,
                                    const incoming_quad *incoming, test_results results);

#endif
