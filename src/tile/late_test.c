/* The depth and stencil tests of fragments that had to be shaded first: those that may discard, set their own
 * depth, or turn alpha into coverage. */
#include "tile/planes.h"

/* The first round(4 x alpha) samples of each pixel. */
static void keep_samples_by_alpha(const float *alpha, sample_mask kept[2]) {
    const i32x8 count = f32x8_round_to_int(f32x8_floor(
        f32x8_fma(f32x8_clamp(f32x8_load(alpha), 0, 1), f32x8_splat(MAX_SAMPLES), f32x8_splat(0.5f))));
    sample_mask covered[2] = {0};
    UNROLLED for (uint32_t sample = 0; sample < MAX_SAMPLES; sample++)
        add_sample_lanes(covered, (int32_t)sample - count, sample);
    kept[0] &= covered[0];
    kept[1] &= covered[1];
}

static void find_depths(const tile_worker *worker, const quad_run *run, size_t group, quad_pair *pair) {
    if (run->draw->state->fragment->flags & TBDR_WRITES_DEPTH) {
        for (uint32_t sample = 0; sample < worker->tile.samples; sample++)
            pair->depth[sample] = f32x8_load(&worker->core->outputs[TBDR_ROW_FRAG_DEPTH][group * TBDR_LANES]);
        return;
    }
    const group_planes planes = planes_of_group(worker, run, group);
    const f32x8 centre = group_depth(&planes);
    pair->depth[0] = centre;
    for (uint32_t sample = 0; worker->tile.samples > 1 && sample < MAX_SAMPLES; sample++)
        pair->depth[sample] = centre + depth_to_sample(F32X8_QUAD_SPLAT(planes.slopes, 2),
                                                       F32X8_QUAD_SPLAT(planes.slopes, 3), sample);
}

/* These samples now hold their final colour, so their owners need never be shaded. */
static void dismiss_owners(tile_worker *worker, uint32_t quad, sample_mask samples) {
    for (uint32_t sample = 0; sample < worker->tile.samples; sample++) {
        int32_t *const owners = &owner_plane(&worker->tile, sample)[(size_t)quad * QUAD_LANES];
        i32x4_store(owners, i32x4_load(owners) & ~i32x8_low(lanes_of_sample(samples, 0, sample)));
    }
}

/* Samples that the early test rejected are tested again, and fail again: an observer learns why. */
static void test_group(tile_worker *worker, const quad_run *run, uint32_t group) {
    const draw_state *const state = run->draw->state;
    const uint32_t live = worker->core->context.live[group];
    uint32_t *const spots = &run->spots[2 * (size_t)group];
    sample_mask kept[2] = {(live & 15) * FIRST_PIXEL_SAMPLES, (live >> 4) * FIRST_PIXEL_SAMPLES},
                discarded[2];
    if (state->pipeline->desc.alpha_to_coverage && worker->tile.samples > 1)
        keep_samples_by_alpha(&worker->core->outputs[3][(size_t)group * TBDR_LANES], kept);
    quad_pair pair;
    for (uint32_t half = 0; half < 2; half++) {
        discarded[half] = spot_samples(spots[half]) & ~kept[half];
        pair.quads[half] = spot_quad(spots[half]);
        pair.triangles[half] = run->triangles[2 * group + half];
        pair.covered[half] = covered_samples(worker, 2 * group + half) & ~discarded[half];
        count(worker, TBDR_COUNTER_FRAGMENTS_DISCARDED,
              count_bits(pixels_of_samples(spot_samples(spots[half])) & ~(live >> 4 * half)));
    }
    find_depths(worker, run, group, &pair);
    pair_results results;
    test_quad_pair(worker, state, &pair, true, &results);
    for (uint32_t half = 0; half < 2; half++) {
        if (OBSERVES(worker->core, quad) && spot_samples(spots[half]))
            tell_quad(worker, &pair, &results, half, discarded[half]);
        spots[half] = make_spot(pair.quads[half], results.passed[half]);
        count(worker, TBDR_COUNTER_FRAGMENTS_PASSED, count_bits(pixels_of_samples(results.passed[half])));
        if (worker->has_owners && state->color_slots != 0)
            dismiss_owners(worker, pair.quads[half], results.passed[half]);
    }
}

void test_late(tile_worker *worker, const quad_run *run, uint32_t first_group, uint32_t end_group) {
    for (uint32_t group = first_group; group < end_group; group++) test_group(worker, run, group);
}
