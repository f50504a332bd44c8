/* The rasteriser's shortcut, for draws without stencil. It gives the same samples and counts as
 * raster_general.c, from the spans of spans.h.
 *
 * Small triangles make short loops whose ends the host cannot predict. So the blocks of all eight triangles
 * are first listed, and one loop without branches then visits them. */
#include "tile/coverage.h"
#include "tile/sheet.h"
#include "tile/spans.h"

/* The arguments that a copy of the loop is compiled for. */
typedef struct raster_mode {
    uint32_t samples;
    fragment_path path;
    bool uses_depth;
    bool waits;  /* a queued draw that tests late or reads the tile */
    bool covers; /* the triangle covers the tile, and has no spans */
} raster_mode;

/* Counts by lane, as negative numbers: masks are -1. */
typedef struct raster_counts {
    i32x8 covered;
    i32x8 passed;
} raster_counts;

typedef struct raster_targets {
    depth_unit unit;
    int32_t *depth;
    int32_t *written_depth; /* the same, or planes that nothing reads */
    int32_t *owners;
    size_t plane_words;
} raster_targets;

/* One triangle of the set-up. */
typedef struct raster_triangle {
    depth_plane plane;
    i32x8 number;
    size_t lane;
} raster_triangle;

/* Tests one block, and for a queued draw gives each quad's passing samples. */
HOT_INLINE void test_block(const tile_worker *worker, const raster_targets *targets,
                           const raster_triangle *triangle, size_t first_place, raster_mode mode,
                           const i32x8 covered[MAX_SAMPLES], raster_counts *counts, sample_mask quads[2]) {
    const f32x8 centre = depth_in_block(worker, &triangle->plane, first_place);
    i32x8 any_covered = {0}, any_passed = {0};
    UNROLLED for (uint32_t sample = 0; sample < mode.samples; sample++) {
        const size_t place = sample * targets->plane_words + first_place;
        i32x8 passed = covered[sample];
        any_covered |= passed;
        if (mode.uses_depth) {
            const i32x8 key = depth_key(
                &targets->unit,
                mode.samples == 1 ? centre : centre + worker->setup.sample_depths[sample][triangle->lane]);
            const i32x8 stored = i32x8_load(&targets->depth[place]);
            passed &= test_passes(key, stored, targets->unit.offset, targets->unit.limit);
            i32x8_store(&targets->written_depth[place], i32x8_select(passed, key, stored));
        }
        any_passed |= passed;
        if (mode.path == PATH_DEFERRED)
            i32x8_store(&targets->owners[place],
                        i32x8_select(passed, triangle->number, i32x8_load(&targets->owners[place])));
        if (mode.path == PATH_QUEUED) add_sample_lanes(quads, passed, sample);
    }
    counts->covered += any_covered;
    counts->passed += any_passed;
}

HOT_INLINE void visit_block(tile_worker *worker, const raster_targets *targets,
                            const raster_triangle *triangle, size_t place, const int32_t *spans,
                            raster_mode mode, raster_counts *counts) {
    i32x8 covered[MAX_SAMPLES];
    sample_mask covered_quads[2] = {0}, passed_quads[2] = {0};
    UNROLLED for (uint32_t sample = 0; sample < mode.samples; sample++) {
        covered[sample] = mode.covers
                              ? i32x8_splat(-1)
                              : lanes_in_spans(spans[sample * sizeof *worker->spans.words / sizeof *spans],
                                               i32x8_load(block_at(worker->span_probes, place)));
        if (mode.waits) add_sample_lanes(covered_quads, covered[sample], sample);
    }
    if (mode.waits) wait_for_earlier_fragments(worker, place / QUAD_LANES, covered_quads);
    test_block(worker, targets, triangle, place, mode, covered, counts, passed_quads);
    UNROLLED for (uint32_t half = 0; half < 2; half++) if (passed_quads[half]) queue_quad(
        worker, worker->setup.first_triangle + (uint32_t)triangle->lane, (uint32_t)place / QUAD_LANES + half,
        passed_quads[half], mode.waits ? covered_quads[half] : passed_quads[half]);
}

HOT_INLINE raster_triangle triangle_of(const tile_worker *worker, size_t lane) {
    return (raster_triangle){plane_of_lane(worker, lane), i32x8_splat(worker->setup.numbers[lane]), lane};
}

HOT_INLINE void visit_triangles(tile_worker *worker, const raster_targets *targets, size_t first_lane,
                                raster_mode mode, raster_counts *counts) {
    const tile_spans *const spans = &worker->spans;
    if (mode.covers) {
        const raster_triangle triangle = triangle_of(worker, first_lane);
        for (size_t place = 0; place < targets->plane_words; place += TBDR_LANES)
            visit_block(worker, targets, &triangle, place, NULL, mode, counts);
        return;
    }
    for (const block_visit *visit = spans->visits, *end = visit + spans->visit_count; visit < end; visit++) {
        const raster_triangle triangle = triangle_of(worker, visit->word % TBDR_LANES);
        visit_block(worker, targets, &triangle, visit->place, (const int32_t *)spans->words + visit->word,
                    mode, counts);
    }
}

/* Either there is one triangle, which covers the tile; or none covers it. */
HOT_INLINE void rasterize_in_mode(tile_worker *worker, uint32_t first_lane, raster_mode mode) {
    const tile_memory *const tile = &worker->tile;
    const draw_state *const state = worker->draw->state;
    raster_targets targets = {
        depth_unit_of(worker, state), tile->planes[DEPTH_SLOT],
        state->pipeline->desc.depth.write && !state->tests_late ? tile->planes[DEPTH_SLOT] : tile->spare,
        tile->owners, tile->pixels};
    raster_counts counts = {0};
    /* Each branch is a copy of the loop that knows the answer. */
    if (mode.uses_depth && mode.path != PATH_QUEUED && targets.unit.rounds) {
        targets.unit.rounds = true;
        visit_triangles(worker, &targets, first_lane, mode, &counts);
    } else {
        visit_triangles(worker, &targets, first_lane, mode, &counts);
    }
    count(worker, TBDR_COUNTER_FRAGMENTS_RASTERIZED, sum_across_lanes(-counts.covered));
    if (!state->tests_late) count(worker, TBDR_COUNTER_FRAGMENTS_PASSED, sum_across_lanes(-counts.passed));
}

#define RASTERIZER(name, samples, path, uses_depth, waits) \
    static void name(tile_worker *worker, uint32_t first_lane) { \
        if (worker->setup.covers_tile >> first_lane & 1) \
            rasterize_in_mode(worker, first_lane, (raster_mode){samples, path, uses_depth, waits, true}); \
        else \
            rasterize_in_mode(worker, first_lane, (raster_mode){samples, path, uses_depth, waits, false}); \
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
    static void (*const rasterizers[2][2][4])(tile_worker *, uint32_t) = {
        {{NULL, deferred_untested_1x, queued_untested_1x, waiting_untested_1x},
         {depth_only_1x, deferred_1x, queued_1x, waiting_1x}},
        {{NULL, deferred_untested_4x, queued_untested_4x, waiting_untested_4x},
         {depth_only_4x, deferred_4x, queued_4x, waiting_4x}},
    };
    const draw_state *const state = worker->draw->state;
    const bool waits = worker->path == PATH_QUEUED && must_wait(state);
    const bool uses_depth = state->uses_depth && !(waits && (state->fragment->flags & TBDR_WRITES_DEPTH));
    if (!uses_depth && worker->path == PATH_DEPTH_ONLY) {
        rasterize_in_general(worker, first_lane, end_lane);
        return;
    }
    settle_sheets(worker);
    if (!(worker->setup.covers_tile >> first_lane & 1)) list_visits(worker, first_lane, end_lane);
    rasterizers[worker->tile.samples > 1][uses_depth][worker->path + waits](worker, first_lane);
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
