#include "tile/depth_stencil.h"

HOT_INLINE bool passes(tbdr_compare compare, int32_t incoming, int32_t stored) {
    switch (compare) {
    case TBDR_COMPARE_NEVER: return false;
    case TBDR_COMPARE_LESS: return incoming < stored;
    case TBDR_COMPARE_EQUAL: return incoming == stored;
    case TBDR_COMPARE_LESS_EQUAL: return incoming <= stored;
    case TBDR_COMPARE_GREATER: return incoming > stored;
    case TBDR_COMPARE_NOT_EQUAL: return incoming != stored;
    case TBDR_COMPARE_GREATER_EQUAL: return incoming >= stored;
    default: return true;
    }
}

/* ---- Testing: each returns those of the samples that pass ---- */

static sample_mask test_depth(tbdr_compare compare, const tile_memory *tile, const incoming_quad *incoming,
                              sample_mask samples) {
    const int32_t *const stored = depth_plane(tile, 0);
    sample_mask passed = 0;
    FOR_EACH_BIT (bit, samples)
        passed |= (sample_mask)passes(compare, incoming->depths.of[bit],
                                      stored[sample_place(tile, incoming->quad, bit)])
                  << bit;
    return passed;
}

static const tbdr_stencil_face *stencil_face(const draw_state *state, const incoming_quad *incoming) {
    const tbdr_stencil_state *const stencil = &state->pipeline->desc.stencil;
    return incoming->faces_back ? &stencil->back : &stencil->front;
}

static sample_mask test_stencil(const draw_state *state, const tile_memory *tile,
                                const incoming_quad *incoming) {
    const int32_t *const stored = stencil_plane(tile, 0);
    const tbdr_stencil_state *const stencil = &state->pipeline->desc.stencil;
    const int32_t mask = (int32_t)(incoming->faces_back ? stencil->back_read_mask : stencil->read_mask);
    const tbdr_compare compare = stencil_face(state, incoming)->compare;
    sample_mask passed = 0;
    FOR_EACH_BIT (bit, incoming->covered)
        passed |= (sample_mask)passes(compare, state->dynamic.stencil_references[incoming->faces_back] & mask,
                                      stored[sample_place(tile, incoming->quad, bit)] & mask)
                  << bit;
    return passed;
}

test_results test_depth_stencil(const draw_state *state, const tile_memory *tile,
                                const incoming_quad *incoming) {
    const sample_mask covered = incoming->covered;
    assert((covered & ~tile->all_samples) == 0);
    const sample_mask past_stencil =
        state->pipeline->uses_stencil ? test_stencil(state, tile, incoming) : covered;
    const sample_mask passed =
        state->tests_depth ? test_depth(state->pipeline->desc.depth.compare, tile, incoming, past_stencil)
                           : past_stencil;
    return (test_results){covered & ~past_stencil, past_stencil & ~passed, passed};
}

/* ---- Writing ---- */

static int32_t apply_stencil_op(tbdr_stencil_op op, int32_t value, int32_t reference) {
    switch (op) {
    case TBDR_STENCIL_ZERO: return 0;
    case TBDR_STENCIL_REPLACE: return reference;
    case TBDR_STENCIL_INVERT: return value ^ UINT8_MAX;
    case TBDR_STENCIL_INCREMENT_CLAMP: return min_i32(value + 1, UINT8_MAX);
    case TBDR_STENCIL_DECREMENT_CLAMP: return max_i32(value - 1, 0);
    case TBDR_STENCIL_INCREMENT_WRAP: return (value + 1) & UINT8_MAX;
    case TBDR_STENCIL_DECREMENT_WRAP: return (value - 1) & UINT8_MAX;
    default: return value;
    }
}

/* Returns the samples whose stencil changed. */
static sample_mask write_stencil(const draw_state *state, const tile_memory *tile,
                                 const incoming_quad *incoming, sample_mask samples, tbdr_stencil_op op) {
    int32_t *const plane = stencil_plane(tile, 0);
    const tbdr_stencil_state *const stencil = &state->pipeline->desc.stencil;
    const int32_t mask = (int32_t)(incoming->faces_back ? stencil->back_write_mask : stencil->write_mask);
    sample_mask changed = 0;
    FOR_EACH_BIT (bit, op == TBDR_STENCIL_KEEP ? 0 : samples) {
        int32_t *const stored = &plane[sample_place(tile, incoming->quad, bit)];
        const int32_t value =
            (*stored & ~mask) |
            (apply_stencil_op(op, *stored, state->dynamic.stencil_references[incoming->faces_back]) & mask);
        changed |= (sample_mask)(value != *stored) << bit;
        *stored = value;
    }
    return changed;
}

samples_written write_depth_stencil(const draw_state *state, const tile_memory *tile,
                                    const incoming_quad *incoming, test_results results) {
    samples_written written = {.depth = state->pipeline->desc.depth.write ? results.passed : 0};
    int32_t *const depths = depth_plane(tile, 0);
    FOR_EACH_BIT (bit, written.depth)
        depths[sample_place(tile, incoming->quad, bit)] = incoming->depths.of[bit];
    if (state->pipeline->writes_stencil) {
        const tbdr_stencil_face *const face = stencil_face(state, incoming);
        written.stencil |= write_stencil(state, tile, incoming, results.failed_stencil, face->fail);
        written.stencil |= write_stencil(state, tile, incoming, results.failed_depth, face->depth_fail);
        written.stencil |= write_stencil(state, tile, incoming, results.passed, face->pass);
    }
    assert((written.depth | written.stencil) == 0 ||
           !tile->pass->attachments[pass_stencil_slot(tile->pass)].read_only);
    return written;
}
