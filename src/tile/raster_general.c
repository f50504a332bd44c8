/* The rasteriser, for any state. It visits each block of a triangle's box, finds the covered samples, tests
 * them unless that must wait for the shader, and sends what is left down the draw's path.
 *
 * raster.c is its shortcut for the usual draws. */
#include "tile/coverage.h"
#include "tile/sheet.h"

static i32x8 lanes_in_scissor(const tile_worker *worker, size_t block) {
    const pixel_bounds *const bounds = &worker->draw->state->bounds;
    const i32x8 x = i32x8_load(&worker->pixel_x[block * TBDR_LANES]) + (int32_t)worker->tile.rect.x;
    const i32x8 y = i32x8_load(&worker->pixel_y[block * TBDR_LANES]) + (int32_t)worker->tile.rect.y;
    return ~((x - bounds->min[0]) | (bounds->max[0] - x) | (y - bounds->min[1]) | (bounds->max[1] - y)) >> 31;
}

static void cover_block(const tile_worker *worker, uint32_t lane, uint32_t block, quad_pair *pair) {
    const uint32_t triangle = worker->setup.first_triangle + lane;
    const block_edges edges = edges_in_block(worker, lane, block);
    const i32x8 in_scissor = lanes_in_scissor(worker, block);
    const depth_plane plane = plane_of_lane(worker, lane);
    const f32x8 depth = depth_in_block(worker, &plane, (size_t)block * TBDR_LANES);
    for (uint32_t half = 0; half < 2; half++) {
        pair->quads[half] = 2 * block + half;
        pair->triangles[half] = triangle;
        pair->covered[half] = 0;
    }
    for (uint32_t sample = 0; sample < worker->tile.samples; sample++) {
        add_sample_lanes(pair->covered, ~uncovered_lanes(worker, &edges, lane, sample) & in_scissor, sample);
        pair->depth[sample] =
            worker->tile.samples == 1 ? depth : depth + worker->setup.sample_depths[sample][lane];
    }
}

static uint32_t pixel_count(const sample_mask quads[2]) {
    return count_bits(pixels_of_samples(quads[0]) | pixels_of_samples(quads[1]) << 4);
}

static void note_owner(tile_worker *worker, const quad_pair *pair, const sample_mask passed[2]) {
    for (uint32_t sample = 0; sample < worker->tile.samples; sample++) {
        int32_t *const owners = &owner_plane(&worker->tile, sample)[(size_t)pair->quads[0] * QUAD_LANES];
        i32x8_store(owners, i32x8_select(lanes_of_sample(passed[0], passed[1], sample),
                                         i32x8_splat((int32_t)pair->triangles[0]), i32x8_load(owners)));
    }
}

/* A sample that is sure to fail need not be shaded, unless failing has an effect or the shader sets the
 * depth. */
static bool can_reject_early(const draw_state *state) {
    const tbdr_stencil_state *const stencil = &state->pipeline->desc.stencil;
    return !(state->fragment->flags & TBDR_WRITES_DEPTH) &&
           !(stencil->front.fail | stencil->front.depth_fail | stencil->back.fail | stencil->back.depth_fail);
}

static void queue_for_late_test(tile_worker *worker, const quad_pair *pair) {
    const draw_state *const state = worker->draw->state;
    pair_results results;
    memcpy(results.passed, pair->covered, sizeof results.passed);
    if (can_reject_early(state)) test_quad_pair(worker, state, pair, false, &results);
    for (uint32_t half = 0; half < 2; half++) {
        if (results.passed[half])
            queue_quad(worker, pair->triangles[half], pair->quads[half], results.passed[half],
                       pair->covered[half]);
        else if (pair->covered[half] && OBSERVES(worker->core, quad))
            tell_quad(worker, pair, &results, half, 0);
    }
}

static void test_early(tile_worker *worker, const quad_pair *pair) {
    pair_results results;
    test_quad_pair(worker, worker->draw->state, pair, true, &results);
    count(worker, TBDR_COUNTER_FRAGMENTS_PASSED, pixel_count(results.passed));
    if (worker->path == PATH_DEFERRED) note_owner(worker, pair, results.passed);
    for (uint32_t half = 0; half < 2; half++) {
        if (pair->covered[half] && OBSERVES(worker->core, quad)) tell_quad(worker, pair, &results, half, 0);
        if (results.passed[half] && worker->path == PATH_QUEUED)
            queue_quad(worker, pair->triangles[half], pair->quads[half], results.passed[half],
                       pair->covered[half]);
    }
}

static void rasterize_block(tile_worker *worker, uint32_t lane, uint32_t block) {
    const draw_state *const state = worker->draw->state;
    quad_pair pair;
    cover_block(worker, lane, block, &pair);
    if ((pair.covered[0] | pair.covered[1]) == 0) return;
    count(worker, TBDR_COUNTER_FRAGMENTS_RASTERIZED, pixel_count(pair.covered));
    if (must_wait(state)) wait_for_earlier_fragments(worker, pair.quads[0], pair.covered);
    if (state->tests_late)
        queue_for_late_test(worker, &pair);
    else
        test_early(worker, &pair);
}

void rasterize_in_general(tile_worker *worker, uint32_t first_lane, uint32_t end_lane) {
    const triangle_setup *const setup = &worker->setup;
    settle_sheets(worker);
    for (uint32_t lane = first_lane; lane < end_lane; lane++) {
        if (OBSERVES(worker->core, tile_triangle)) {
            const tbdr_triangle_event event = describe_tile_triangle(worker, setup->first_triangle + lane);
            worker->core->observer->tile_triangle(worker->core->observer->user, &event);
        }
        for (int32_t y = setup->box_min[1][lane] & ~1; y <= setup->box_max[1][lane]; y += 2)
            for (int32_t x = setup->box_min[0][lane] & ~3; x <= setup->box_max[0][lane]; x += 4)
                rasterize_block(worker, lane,
                                pixel_place(&worker->tile, (uint32_t)x, (uint32_t)y) / TBDR_LANES);
    }
}
