/* The rasteriser's shortcut, for draws that need only an early depth test and whose scissor cuts no block.
 * It gives the same samples and counts as raster_general.c.
 *
 * Small triangles make short loops whose ends the host cannot predict. So the blocks of all eight triangles
 * are first listed, and one loop without branches then visits them. */
#include "tile/coverage.h"

enum { VISIT_LANE_SHIFT = 16 };

/* The arguments that a copy of the loop is compiled for. */
typedef struct raster_mode {
    uint32_t samples;
    fragment_path path;
    bool uses_depth;
} raster_mode;

/* Counts by lane, as negative numbers: masks are -1. */
typedef struct raster_counts {
    i32x8 rasterized;
    i32x8 passed;
} raster_counts;

typedef struct raster_targets {
    depth_unit unit;
    int32_t *depth;
    int32_t *owners;
    size_t plane_words;
} raster_targets;

/* Tests one block, and for a queued draw gives each quad's passing samples. */
HOT_INLINE void test_block(const tile_worker *worker, const raster_targets *targets,
                           const tile_triangle *triangle, size_t lane, size_t block, raster_mode mode,
                           bool whole, raster_counts *counts, sample_mask quads[2]) {
    const block_edges edges = whole ? (block_edges){0} : edges_in_block(worker, lane, block);
    const f32x8 centre_depth = depth_in_block(worker, triangle, block);
    const i32x8 owner = i32x8_splat((int32_t)(worker->setup.first_triangle + lane));
    i32x8 any_covered = {0}, any_passed = {0};
    UNROLLED for (uint32_t sample = 0; sample < mode.samples; sample++) {
        const size_t place = sample * targets->plane_words + block * TBDR_LANES;
        i32x8 passed = whole ? i32x8_splat(-1) : covered_lanes(worker, &edges, lane, sample);
        any_covered |= passed;
        if (mode.uses_depth) {
            const i32x8 key = depth_key(
                &targets->unit,
                mode.samples == 1 ? centre_depth : centre_depth + worker->setup.sample_depths[sample][lane]);
            const i32x8 stored = i32x8_load(&targets->depth[place]);
            passed &= test_passes(key, stored, targets->unit.offset, targets->unit.limit);
            i32x8_store(&targets->depth[place], i32x8_select(passed & targets->unit.writes, key, stored));
        }
        any_passed |= passed;
        if (mode.path == PATH_DEFERRED)
            i32x8_store(&targets->owners[place],
                        i32x8_select(passed, owner, i32x8_load(&targets->owners[place])));
        if (mode.path == PATH_QUEUED) add_sample_lanes(quads, passed, sample);
    }
    counts->rasterized += any_covered;
    counts->passed += any_passed;
}

HOT_INLINE void queue_block(tile_worker *worker, size_t lane, size_t block, const sample_mask quads[2]) {
    UNROLLED for (uint32_t half = 0; half < 2; half++) if (quads[half])
        queue_quad(worker, worker->setup.first_triangle + (uint32_t)lane, 2 * (uint32_t)block + half,
                   quads[half], quads[half]);
}

HOT_INLINE void visit_boxes(tile_worker *worker, const raster_targets *targets, uint32_t first_lane,
                            uint32_t end_lane, raster_mode mode, raster_counts *counts) {
    const triangle_setup *const setup = &worker->setup;
    uint32_t visits[TBDR_LANES * MAX_TILE_BLOCKS + TBDR_LANES];
    size_t visit_count = 0;
    for (uint32_t lane = first_lane; lane < end_lane; lane++) {
        const uint32_t *const offsets = worker->box_blocks[setup->box_columns[lane] - 1];
        const int32_t first = setup->first_block[lane] | (int32_t)lane << VISIT_LANE_SHIFT;
        size_t n = 0;
        do i32x8_store(&visits[visit_count + n], i32x8_load(&offsets[n]) + first);
        while ((n += TBDR_LANES) < (size_t)setup->box_blocks[lane]);
        visit_count += (size_t)setup->box_blocks[lane];
    }
    const tile_triangle *const triangles = &worker->triangles.items[setup->first_triangle];
    for (size_t i = 0; i < visit_count; i++) {
        const size_t lane = visits[i] >> VISIT_LANE_SHIFT, block = visits[i] & 0xffff;
        sample_mask quads[2] = {0};
        test_block(worker, targets, &triangles[lane], lane, block, mode, false, counts, quads);
        if (mode.path == PATH_QUEUED) queue_block(worker, lane, block, quads);
    }
}

/* A triangle that covers the tile needs no edge tests. A run of its quads that all pass is shaded as solid.
 */
HOT_INLINE void visit_whole_tile(tile_worker *worker, const raster_targets *targets, uint32_t lane,
                                 raster_mode mode, raster_counts *counts) {
    uint32_t number = worker->setup.first_triangle + lane;
    const tile_triangle triangle = worker->triangles.items[number];
    const size_t blocks = targets->plane_words / TBDR_LANES, run_blocks = min_u64(blocks, TBDR_RUN_GROUPS);
    for (size_t first = 0; first < blocks; first += run_blocks) {
        sample_mask quads[TBDR_RUN_GROUPS][2], in_all = worker->tile.all_samples;
        for (size_t n = 0; n < run_blocks; n++) {
            quads[n][0] = quads[n][1] = 0;
            test_block(worker, targets, &triangle, lane, first + n, mode, true, counts, quads[n]);
            in_all &= quads[n][0] & quads[n][1];
        }
        if (mode.path != PATH_QUEUED) continue;
        if (in_all == worker->tile.all_samples && run_blocks == TBDR_RUN_GROUPS && worker->queue.count == 0)
            shade_queued_run(
                worker, &(quad_run){worker->draw, &number, &worker->whole_spots[2 * first], RUN_QUADS, true});
        else
            for (size_t n = 0; n < run_blocks; n++) queue_block(worker, lane, first + n, quads[n]);
    }
}

HOT_INLINE void rasterize_in_mode(tile_worker *worker, raster_mode mode) {
    const triangle_setup *const setup = &worker->setup;
    const raster_targets targets = {depth_unit_of(worker, worker->draw->state),
                                    worker->tile.planes[DEPTH_SLOT], worker->tile.owners,
                                    worker->tile.pixels};
    raster_counts counts = {0};
    for (uint32_t lane = 0; lane < setup->count; lane++) {
        const uint32_t next_whole = lowest_bit((setup->covers_tile | 1u << setup->count) >> lane << lane);
        if (next_whole != lane) visit_boxes(worker, &targets, lane, next_whole, mode, &counts);
        lane = next_whole;
        if (lane != setup->count) visit_whole_tile(worker, &targets, lane, mode, &counts);
    }
    count(worker, TBDR_COUNTER_FRAGMENTS_RASTERIZED, sum_across_lanes(-counts.rasterized));
    count(worker, TBDR_COUNTER_FRAGMENTS_PASSED, sum_across_lanes(-counts.passed));
}

#define RASTERIZER(name, samples, path, uses_depth) \
    OUT_OF_LINE static void name(tile_worker *worker) { \
        rasterize_in_mode(worker, (raster_mode){samples, path, uses_depth}); \
    }
RASTERIZER(depth_only_1x, 1, PATH_DEPTH_ONLY, true)
RASTERIZER(deferred_1x, 1, PATH_DEFERRED, true)
RASTERIZER(queued_1x, 1, PATH_QUEUED, true)
RASTERIZER(deferred_untested_1x, 1, PATH_DEFERRED, false)
RASTERIZER(queued_untested_1x, 1, PATH_QUEUED, false)
RASTERIZER(depth_only_4x, MAX_SAMPLES, PATH_DEPTH_ONLY, true)
RASTERIZER(deferred_4x, MAX_SAMPLES, PATH_DEFERRED, true)
RASTERIZER(queued_4x, MAX_SAMPLES, PATH_QUEUED, true)
RASTERIZER(deferred_untested_4x, MAX_SAMPLES, PATH_DEFERRED, false)
RASTERIZER(queued_untested_4x, MAX_SAMPLES, PATH_QUEUED, false)

void rasterize_triangles(tile_worker *worker) {
    /* By samples, then whether depth is used, then by path. A draw that does nothing at all is not worth a
     * copy. */
    static void (*const rasterizers[2][2][3])(tile_worker *) = {
        {{rasterize_in_general, deferred_untested_1x, queued_untested_1x},
         {depth_only_1x, deferred_1x, queued_1x}},
        {{rasterize_in_general, deferred_untested_4x, queued_untested_4x},
         {depth_only_4x, deferred_4x, queued_4x}},
    };
    rasterizers[worker->tile.samples > 1][worker->draw->state->uses_depth][worker->path](worker);
}
