/* The rasteriser's shortcut, for draws without stencil whose scissor cuts no block.
 * It gives the same samples and counts as raster_general.c.
 *
 * Small triangles make short loops whose ends the host cannot predict. So the blocks of all eight triangles
 * are first listed, and one loop without branches then visits them. */
#include "tile/coverage.h"
#include "tile/sheet.h"

enum { VISIT_LANE_SHIFT = 16, MOST_UNSIFTED_BLOCKS = 8 };

/* The arguments that a copy of the loop is compiled for. */
typedef struct raster_mode {
    uint32_t samples;
    fragment_path path;
    bool uses_depth;
    bool waits; /* a queued draw that tests late or reads the tile */
    bool tall;  /* each visit is to a block and the one below it, which share the loads of their triangle */
} raster_mode;

typedef enum edge_kind { NO_EDGES, SHORT_EDGES, ANY_EDGES } edge_kind;

/* Counts by lane, as negative numbers: masks are -1. */
typedef struct raster_counts {
    i32x8 missed;
    i32x8 passed;
} raster_counts;

typedef struct raster_targets {
    depth_unit unit;
    int32_t *depth;
    int32_t *written_depth; /* the same, or planes that nothing reads */
    int32_t *owners;
    size_t plane_words;
    size_t row_blocks;
} raster_targets;

/* What a visit knows of a block before it looks at tile memory. */
typedef struct block_values {
    i32x8 uncovered[MAX_SAMPLES];
    f32x8 centre_depth;
} block_values;

HOT_INLINE block_values values_in_block(const tile_worker *worker, size_t lane, size_t block,
                                        raster_mode mode, edge_kind kind) {
    const block_edges edges =
        kind == SHORT_EDGES ? short_edges_in_block(worker, lane, block) : edges_in_block(worker, lane, block);
    block_values values = {.centre_depth = depth_of_lane(worker, lane, block)};
    UNROLLED for (uint32_t sample = 0; sample < mode.samples; sample++) values.uncovered[sample] =
        kind == NO_EDGES ? i32x8_splat(0) : uncovered_lanes(worker, &edges, lane, sample);
    return values;
}

/* Tests one block, and for a queued draw gives each quad's passing samples. */
HOT_INLINE void test_block(const tile_worker *worker, const raster_targets *targets, size_t lane,
                           size_t block, raster_mode mode, const block_values *values, raster_counts *counts,
                           sample_mask quads[2]) {
    const f32x8 centre_depth = values->centre_depth;
    const i32x8 owner = i32x8_splat(worker->setup.numbers[lane]);
    i32x8 none_covered = i32x8_splat(-1), any_passed = {0};
    UNROLLED for (uint32_t sample = 0; sample < mode.samples; sample++) {
        const size_t place = sample * targets->plane_words + block * TBDR_LANES;
        const i32x8 uncovered = values->uncovered[sample];
        i32x8 passed = ~uncovered;
        none_covered &= uncovered;
        if (mode.uses_depth) {
            const i32x8 key = depth_key(
                &targets->unit,
                mode.samples == 1 ? centre_depth : centre_depth + worker->setup.sample_depths[sample][lane]);
            const i32x8 stored = i32x8_load(&targets->depth[place]);
            passed &= test_passes(key, stored, targets->unit.offset, targets->unit.limit);
            i32x8_store(&targets->written_depth[place], i32x8_select(passed, key, stored));
        }
        any_passed |= passed;
        if (mode.path == PATH_DEFERRED)
            i32x8_store(&targets->owners[place],
                        i32x8_select(passed, owner, i32x8_load(&targets->owners[place])));
        if (mode.path == PATH_QUEUED) add_sample_lanes(quads, passed, sample);
    }
    counts->missed += none_covered;
    counts->passed += any_passed;
}

HOT_INLINE void queue_block(tile_worker *worker, size_t lane, size_t block, const sample_mask quads[2],
                            const sample_mask covered[2]) {
    UNROLLED for (uint32_t half = 0; half < 2; half++) if (quads[half])
        queue_quad(worker, worker->setup.first_triangle + (uint32_t)lane, 2 * (uint32_t)block + half,
                   quads[half], covered[half]);
}

/* Lists the blocks of a triangle's box. Of a larger box, it leaves out those that one edge excludes. */
HOT_INLINE size_t list_blocks(const tile_worker *worker, uint32_t lane, bool tall, uint32_t *visits) {
    const triangle_setup *const setup = &worker->setup;
    const uint32_t *const offsets = worker->box_blocks[tall][setup->box_columns[lane] - 1];
    const int32_t total = setup->boxes[tall].count[lane], tag = (int32_t)lane << VISIT_LANE_SHIFT;
    if (total <= MOST_UNSIFTED_BLOCKS || (setup->covers_tile >> lane & 1)) {
        int32_t first = 0;
        do
            i32x8_store(&visits[first],
                        i32x8_load(&offsets[first]) + (setup->boxes[tall].first_block[lane] | tag));
        while ((first += TBDR_LANES) < total);
        return (size_t)total;
    }
    const uint32_t row_shift = worker->tile.quad_row_shift - 1;
    size_t count = 0;
    for (int32_t first = 0; first < total; first += TBDR_LANES) {
        const i32x8 blocks = i32x8_load(&offsets[first]) + setup->boxes[tall].first_block[lane];
        const i32x8 x = (blocks & (int32_t)low_bits(row_shift)) << 2, y = blocks >> row_shift << 1;
        i32x8 excluded = total - 1 - first - i32x8_lane_numbers();
        UNROLLED for (uint32_t n = 0; n < 3; n++) excluded |=
            i32x8_add(i32x8_add(i32x8_mul(x, i32x8_splat(setup->steps_x[n][lane])),
                                i32x8_mul(y, i32x8_splat(setup->steps_y[n][lane]))),
                      i32x8_splat(setup->best_in_block[n][lane] +
                                  (tall ? 2 * max_i32(setup->steps_y[n][lane], 0) : 0)));
        const uint32_t kept = i32x8_sign_bits(excluded) ^ ALL_LANES;
        i32x8_store(&visits[count], i32x8_permute(blocks | tag, packing_order(kept)));
        count += count_bits(kept);
    }
    return count;
}

HOT_INLINE void visit_blocks(tile_worker *worker, const raster_targets *targets, const uint32_t *visits,
                             size_t count, raster_mode mode, edge_kind kind, raster_counts *counts) {
    for (size_t i = 0; i < count; i++) {
        const size_t lane = visits[i] >> VISIT_LANE_SHIFT, block = visits[i] & 0xffff;
        sample_mask quads[2] = {0}, covered[2] = {0};
        block_values values[2];
        UNROLLED for (size_t row = 0; row <= mode.tall; row++) values[row] =
            values_in_block(worker, lane, block + row * targets->row_blocks, mode, kind);
        if (mode.waits) {
            UNROLLED for (uint32_t sample = 0; sample < mode.samples; sample++)
                add_sample_lanes(covered, ~values[0].uncovered[sample], sample);
            wait_for_earlier_fragments(worker, 2 * block, covered);
        }
        UNROLLED for (size_t row = 0; row <= mode.tall; row++) test_block(
            worker, targets, lane, block + row * targets->row_blocks, mode, &values[row], counts, quads);
        if (mode.path == PATH_QUEUED) queue_block(worker, lane, block, quads, mode.waits ? covered : quads);
    }
}

/* Either there is one triangle, which covers the tile and needs no edge tests; or none covers it. */
HOT_INLINE void rasterize_in_mode(tile_worker *worker, uint32_t first_lane, uint32_t end_lane,
                                  raster_mode mode) {
    const tile_memory *const tile = &worker->tile;
    const draw_state *const state = worker->draw->state;
    const raster_targets targets = {
        depth_unit_of(worker, state),
        tile->planes[DEPTH_SLOT],
        state->pipeline->desc.depth.write && !state->tests_late ? tile->planes[DEPTH_SLOT] : tile->spare,
        tile->owners,
        tile->pixels,
        (size_t)1 << (tile->quad_row_shift - 1)};
    uint32_t visits[TBDR_LANES * MAX_TILE_BLOCKS + TBDR_LANES];
    size_t visit_count = 0;
    for (uint32_t lane = first_lane; lane < end_lane; lane++)
        visit_count += list_blocks(worker, lane, mode.tall, &visits[visit_count]);

    const uint32_t lanes = (1u << end_lane) - (1u << first_lane);
    raster_counts counts = {0};
    if (worker->setup.covers_tile & lanes)
        visit_blocks(worker, &targets, visits, visit_count, mode, NO_EDGES, &counts);
    else if (lanes & ~worker->setup.short_steps)
        visit_blocks(worker, &targets, visits, visit_count, mode, ANY_EDGES, &counts);
    else
        visit_blocks(worker, &targets, visits, visit_count, mode, SHORT_EDGES, &counts);
    count(worker, TBDR_COUNTER_FRAGMENTS_RASTERIZED,
          (visit_count * TBDR_LANES << mode.tall) - sum_across_lanes(-counts.missed));
    if (!state->tests_late) count(worker, TBDR_COUNTER_FRAGMENTS_PASSED, sum_across_lanes(-counts.passed));
}

#define RASTERIZER(name, samples, path, uses_depth, waits) \
    static void name(tile_worker *worker, uint32_t first_lane, uint32_t end_lane) { \
        if ((samples) == 1 && (path) != PATH_QUEUED && worker->setup.favours_pairs) \
            rasterize_in_mode(worker, first_lane, end_lane, \
                              (raster_mode){samples, path, uses_depth, waits, true}); \
        else \
            rasterize_in_mode(worker, first_lane, end_lane, \
                              (raster_mode){samples, path, uses_depth, waits, false}); \
    }
#define RASTERIZERS(suffix, samples) \
    RASTERIZER(depth_only_##suffix, samples, PATH_DEPTH_ONLY, true, false) \
    RASTERIZER(deferred_##suffix, samples, PATH_DEFERRED, true, false) \
    RASTERIZER(queued_##suffix, samples, PATH_QUEUED, true, false) \
    RASTERIZER(waiting_##suffix, samples, PATH_QUEUED, true, true) \
    RASTERIZER(deferred_untested_##suffix, samples, PATH_DEFERRED, false, false) \
    RASTERIZER(queued_untested_##suffix, samples, PATH_QUEUED, false, false) \
    RASTERIZER(waiting_untested_##suffix, samples, PATH_QUEUED, false, true)
RASTERIZERS(1x, 1)
RASTERIZERS(4x, MAX_SAMPLES)

static void test_samples(tile_worker *worker, uint32_t first_lane, uint32_t end_lane) {
    /* By samples, then whether depth is used, then by path, and last for a draw that waits. A draw that does
     * nothing at all is not worth a copy. */
    static void (*const rasterizers[2][2][4])(tile_worker *, uint32_t, uint32_t) = {
        {{rasterize_in_general, deferred_untested_1x, queued_untested_1x, waiting_untested_1x},
         {depth_only_1x, deferred_1x, queued_1x, waiting_1x}},
        {{rasterize_in_general, deferred_untested_4x, queued_untested_4x, waiting_untested_4x},
         {depth_only_4x, deferred_4x, queued_4x, waiting_4x}},
    };
    const draw_state *const state = worker->draw->state;
    const bool waits = worker->path == PATH_QUEUED && must_wait(state);
    const bool uses_depth = state->uses_depth && !(waits && (state->fragment->flags & TBDR_WRITES_DEPTH));
    settle_sheets(worker);
    rasterizers[worker->tile.samples > 1][uses_depth][worker->path + waits](worker, first_lane, end_lane);
}

/* Runs that start empty and take whole quads of one triangle are shaded as solid. */
static void queue_whole_tile(tile_worker *worker, uint32_t triangle) {
    const uint32_t quads = tile_quads(&worker->tile);
    if (worker->queue.count == 0 && quads >= RUN_QUADS)
        for (uint32_t first = 0; first < quads; first += RUN_QUADS)
            shade_queued_run(
                worker, &(quad_run){worker->draw, &triangle, &worker->whole_spots[first], RUN_QUADS, true});
    else
        for (uint32_t quad = 0; quad < quads; quad++)
            queue_quad(worker, triangle, quad, worker->tile.all_samples, worker->tile.all_samples);
}

static void cover_tile(tile_worker *worker, uint32_t lane) {
    const sheet_verdict verdict =
        must_wait(worker->draw->state) ? SHEET_UNDECIDED : judge_sheet(worker, lane);
    if (verdict == SHEET_UNDECIDED) {
        test_samples(worker, lane, lane + 1);
        return;
    }
    count(worker, TBDR_COUNTER_FRAGMENTS_RASTERIZED, worker->tile.pixels);
    if (verdict == SHEET_FAILS) return;
    count(worker, TBDR_COUNTER_FRAGMENTS_PASSED, worker->tile.pixels);
    if (worker->path == PATH_QUEUED) queue_whole_tile(worker, worker->setup.first_triangle + lane);
}

void rasterize_triangles(tile_worker *worker, uint32_t first_lane, uint32_t end_lane) {
    for (uint32_t lane = first_lane; lane < end_lane; lane++) {
        const uint32_t next_covering =
            lowest_bit((worker->setup.covers_tile | 1u << end_lane) >> lane << lane);
        if (next_covering != lane) test_samples(worker, lane, next_covering);
        lane = next_covering;
        if (lane != end_lane) cover_tile(worker, lane);
    }
}
