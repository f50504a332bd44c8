#include "tile/depth_stencil.h"

HOT_INLINE i32x8 apply_stencil_op(tbdr_stencil_op op, i32x8 value, i32x8 reference) {
    switch (op) {
    case TBDR_STENCIL_ZERO: return i32x8_splat(0);
    case TBDR_STENCIL_REPLACE: return reference;
    case TBDR_STENCIL_INVERT: return value ^ UINT8_MAX;
    case TBDR_STENCIL_INCREMENT_CLAMP: return i32x8_min(value + 1, i32x8_splat(UINT8_MAX));
    case TBDR_STENCIL_DECREMENT_CLAMP: return i32x8_max(value - 1, i32x8_splat(0));
    case TBDR_STENCIL_INCREMENT_WRAP: return (value + 1) & UINT8_MAX;
    case TBDR_STENCIL_DECREMENT_WRAP: return (value - 1) & UINT8_MAX;
    default: return value;
    }
}

HOT_INLINE i32x8 load_pair(const int32_t *plane, const quad_pair *pair) {
    return i32x8_load_quads(&plane[(size_t)pair->quads[0] * QUAD_LANES],
                            &plane[(size_t)pair->quads[1] * QUAD_LANES]);
}

/* The first quad last, in case the second is an empty one at the same place. */
HOT_INLINE void store_pair(int32_t *plane, const quad_pair *pair, i32x8 values) {
    i32x4_store(&plane[(size_t)pair->quads[1] * QUAD_LANES], i32x8_high(values));
    i32x4_store(&plane[(size_t)pair->quads[0] * QUAD_LANES], i32x8_low(values));
}

typedef struct sample_test {
    i32x8 covered;
    i32x8 depth_passes;
    i32x8 stencil_passes;
    i32x8 changed;
} sample_test;

static void test_stencil(tile_worker *worker, const draw_state *state, const quad_pair *pair, uint32_t sample,
                         bool writes, sample_test *test) {
    const tbdr_stencil_state *const desc = &state->pipeline->desc.stencil;
    int32_t *const plane = tile_plane(&worker->tile, DEPTH_SLOT, 1, sample);
    const i32x8 stored = load_pair(plane, pair), reference = i32x8_splat(state->dynamic.stencil_reference);
    const uint32_t back_lanes = (entry_faces_back(entry_of(worker, pair->triangles[0])) ? 0x0fu : 0) |
                                (entry_faces_back(entry_of(worker, pair->triangles[1])) ? 0xf0u : 0);
    i32x8 updated = stored;
    for (uint32_t back = back_lanes == ALL_LANES; back <= (back_lanes != 0); back++) {
        const tbdr_stencil_face *const face = back ? &desc->back : &desc->front;
        const i32x8 lanes = i32x8_mask_of(back ? back_lanes : ~back_lanes);
        const i32x8 passes = test_passes(
            reference & (int32_t)desc->read_mask, stored & (int32_t)desc->read_mask,
            i32x8_splat(state->stencil_tests[back].offset), i32x8_splat(state->stencil_tests[back].limit));
        const i32x8 if_passed =
            i32x8_select(test->depth_passes, apply_stencil_op(face->pass, stored, reference),
                         apply_stencil_op(face->depth_fail, stored, reference));
        updated = i32x8_select(
            lanes, i32x8_select(passes, if_passed, apply_stencil_op(face->fail, stored, reference)), updated);
        test->stencil_passes = i32x8_select(lanes, passes, test->stencil_passes);
    }
    const i32x8 flips = (stored ^ updated) & test->covered & (int32_t)desc->write_mask;
    test->changed = -flips >> 31;
    if (writes) store_pair(plane, pair, stored ^ flips);
}

void test_quad_pair(tile_worker *worker, const draw_state *state, const quad_pair *pair, bool writes,
                    pair_results *results) {
    const depth_unit unit = depth_unit_of(worker, state);
    sample_mask changed[2] = {0};
    memset(results, 0, offsetof(pair_results, stored_depth));
    for (uint32_t sample = 0; sample < worker->tile.samples; sample++) {
        int32_t *const plane = tile_plane(&worker->tile, DEPTH_SLOT, 0, sample);
        const i32x8 key = depth_key(&unit, pair->depth[sample]),
                    stored = state->uses_depth ? load_pair(plane, pair) : key;
        sample_test test = {lanes_of_sample(pair->covered[0], pair->covered[1], sample),
                            test_passes(key, stored, unit.offset, unit.limit), i32x8_splat(-1),
                            i32x8_splat(0)};
        if (state->pipeline->uses_stencil) test_stencil(worker, state, pair, sample, writes, &test);
        const i32x8 passed = test.covered & test.stencil_passes & test.depth_passes;
        if (writes && state->pipeline->desc.depth.write)
            store_pair(plane, pair, i32x8_select(passed, key, stored));
        add_sample_lanes(results->failed_stencil, test.covered & ~test.stencil_passes, sample);
        add_sample_lanes(results->passed, passed, sample);
        add_sample_lanes(changed, test.changed | (passed & unit.writes), sample);
        if (OBSERVES(worker->core, quad))
            f32x8_store(results->stored_depth[sample], depth_of_key(unit.scale, stored));
    }
    const bool reads = state->tests_depth || state->pipeline->uses_stencil ||
                       format_layouts[worker->tile.formats[DEPTH_SLOT]].info.stencil;
    for (uint32_t half = 0; half < 2; half++) {
        results->failed_depth[half] =
            pair->covered[half] & ~results->failed_stencil[half] & ~results->passed[half];
        if (worker->access.slots >> DEPTH_SLOT & (state->uses_depth || state->pipeline->uses_stencil))
            note_access(worker, DEPTH_SLOT, pair->quads[half], reads ? pair->covered[half] : 0,
                        writes ? changed[half] : 0);
    }
}
