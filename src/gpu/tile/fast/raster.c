/* The rasteriser and the early test, for draws without stencil, from the spans of spans.h.
 *
 * Small triangles make short loops whose ends the host cannot predict. So the pairs of all eight triangles
 * are first listed, and one loop without branches then visits them. */
#include "tile/fast/depth_gradient.h"
#include "tile/fast/full_cover.h"
#include "tile/fast/spans.h"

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
    depth_gradient gradient;
    i32x8 number;
    size_t lane;
} raster_triangle;

/* Tests one pair, and for a queued draw gives each quad's passing samples. */
HOT_INLINE void test_pair(const fast_tile *fast, const raster_targets *targets,
                          const raster_triangle *triangle, size_t first_place, raster_mode mode,
                          const i32x8 covered[MAX_SAMPLES], raster_counts *counts, sample_mask quads[2]) {
    const f32x8 centre = depth_in_pair(fast, &triangle->gradient, first_place);
    i32x8 any_covered = {0}, any_passed = {0};
    UNROLLED for (uint32_t sample = 0; sample < mode.samples; sample++) {
        const size_t place = sample * targets->plane_words + first_place;
        i32x8 passed = covered[sample];
        any_covered |= passed;
        if (mode.uses_depth) {
            const i32x8 key = depth_key(
                &targets->unit,
                mode.samples == 1 ? centre : centre + fast->setup.sample_depths[sample][triangle->lane]);
            const i32x8 stored = i32x8_load(&targets->depth[place]);
            passed &= depth_passes(&targets->unit, key, stored);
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

HOT_INLINE void visit_pair(fast_tile *fast, const raster_targets *targets, const raster_triangle *triangle,
                           size_t place, const int32_t *spans, raster_mode mode, raster_counts *counts) {
    i32x8 covered[MAX_SAMPLES];
    sample_mask covered_quads[2] = {0}, passed_quads[2] = {0};
    UNROLLED for (uint32_t sample = 0; sample < mode.samples; sample++) {
        covered[sample] = mode.covers
                              ? i32x8_splat(-1)
                              : lanes_in_spans(spans[sample * sizeof *fast->spans.words / sizeof *spans],
                                               i32x8_load(pair_at(fast->span_probes, place)));
        if (mode.waits) add_sample_lanes(covered_quads, covered[sample], sample);
    }
    UNROLLED for (size_t half = 0; half < 2; half++) if (mode.waits)
        wait_for_earlier_fragments(fast->queue, place / QUAD_LANES + half, covered_quads[half]);
    test_pair(fast, targets, triangle, place, mode, covered, counts, passed_quads);
    UNROLLED for (uint32_t half = 0; half < 2; half++) if (passed_quads[half])
        queue_quad(fast->queue, fast->setup.first_triangle + (uint32_t)triangle->lane,
                   (uint32_t)place / QUAD_LANES + half, passed_quads[half],
                   mode.waits ? covered_quads[half] : passed_quads[half]);
}

HOT_INLINE raster_triangle triangle_of(const fast_tile *fast, size_t lane) {
    return (raster_triangle){gradient_of_lane(fast, lane), i32x8_splat(fast->setup.numbers[lane]), lane};
}

HOT_INLINE void visit_triangles(fast_tile *fast, const raster_targets *targets, size_t first_lane,
                                raster_mode mode, raster_counts *counts) {
    const tile_spans *const spans = &fast->spans;
    if (mode.covers) {
        const raster_triangle triangle = triangle_of(fast, first_lane);
        for (size_t place = 0; place < targets->plane_words; place += TBDR_LANES)
            visit_pair(fast, targets, &triangle, place, NULL, mode, counts);
        return;
    }
    for (const pair_visit *visit = spans->visits, *end = visit + spans->visit_count; visit < end; visit++) {
        const raster_triangle triangle = triangle_of(fast, visit->word % TBDR_LANES);
        visit_pair(fast, targets, &triangle, visit->place, (const int32_t *)spans->words + visit->word, mode,
                   counts);
    }
}

/* Either there is one triangle, which covers the tile; or none covers it. */
HOT_INLINE void rasterize_in_mode(fast_tile *fast, uint32_t first_lane, raster_mode mode) {
    const tile_memory *const tile = &fast->tile;
    const draw_state *const state = fast->draw->state;
    raster_targets targets = {
        depth_unit_of(fast, state), tile->planes[DEPTH_SLOT],
        state->pipeline->desc.depth.write && !state->tests_late ? tile->planes[DEPTH_SLOT] : tile->spare,
        tile->owners, tile->pixels};
    raster_counts counts = {0};
    /* Each branch is a copy of the loop that knows the answer. */
    if (mode.uses_depth && mode.path != PATH_QUEUED && targets.unit.rounds) {
        targets.unit.rounds = true;
        visit_triangles(fast, &targets, first_lane, mode, &counts);
    } else {
        visit_triangles(fast, &targets, first_lane, mode, &counts);
    }
    core_count(fast->core, TBDR_COUNTER_FRAGMENTS_RASTERIZED, sum_across_lanes(-counts.covered));
    if (!state->tests_late)
        core_count(fast->core, TBDR_COUNTER_FRAGMENTS_PASSED, sum_across_lanes(-counts.passed));
}

#define RASTERIZER(name, samples, path, uses_depth, waits) \
    static void name(fast_tile *fast, uint32_t first_lane) { \
        if (fast->setup.covers_tile >> first_lane & 1) \
            rasterize_in_mode(fast, first_lane, (raster_mode){samples, path, uses_depth, waits, true}); \
        else \
            rasterize_in_mode(fast, first_lane, (raster_mode){samples, path, uses_depth, waits, false}); \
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
RASTERIZERS(2x, 2)
RASTERIZERS(4x, 4)

OUT_OF_LINE static void test_samples(fast_tile *fast, uint32_t first_lane, uint32_t end_lane) {
    /* By samples, then whether depth is used, then by path, and last for a draw that waits. */
    static void (*const rasterizers[3][2][4])(fast_tile *, uint32_t) = {
        {{NULL, deferred_untested_1x, queued_untested_1x, waiting_untested_1x},
         {depth_only_1x, deferred_1x, queued_1x, waiting_1x}},
        {{NULL, deferred_untested_2x, queued_untested_2x, waiting_untested_2x},
         {depth_only_2x, deferred_2x, queued_2x, waiting_2x}},
        {{NULL, deferred_untested_4x, queued_untested_4x, waiting_untested_4x},
         {depth_only_4x, deferred_4x, queued_4x, waiting_4x}},
    };
    const draw_state *const state = fast->draw->state;
    const bool waits = fast->path == PATH_QUEUED && fast->queue->must_wait;
    const bool uses_depth = state->uses_depth && !(waits && state->shades_hidden);
    settle_full_cover(fast);
    if (!(fast->setup.covers_tile >> first_lane & 1)) list_visits(fast, first_lane, end_lane);
    rasterizers[fast->tile.samples / 2][uses_depth][fast->path + waits](fast, first_lane);
}

/* Runs that start empty and take whole quads of one triangle are shaded as solid. */
OUT_OF_LINE static void queue_whole_tile(fast_tile *fast, uint32_t triangle) {
    const uint32_t quads = tile_quads(&fast->tile);
    uint32_t triangles[RUN_QUADS];
    if (fast->queue->count == 0 && quads >= RUN_QUADS)
        for (uint32_t first = 0; first < quads; first += RUN_QUADS) {
            const quad_run run = solid_run(fast, fast->draw, triangle, first, triangles);
            shade_in_order(fast->queue, &run);
        }
    else
        for (uint32_t quad = 0; quad < quads; quad++)
            queue_quad(fast->queue, triangle, quad, fast->tile.all_samples, fast->tile.all_samples);
}

HOT_INLINE void cover_tile(fast_tile *fast, uint32_t lane) {
    const cover_verdict verdict = fast->queue->must_wait ? COVER_UNDECIDED : judge_full_cover(fast, lane);
    if (verdict == COVER_UNDECIDED) {
        test_samples(fast, lane, lane + 1);
        return;
    }
    core_count(fast->core, TBDR_COUNTER_FRAGMENTS_RASTERIZED, fast->tile.pixels);
    if (verdict == COVER_FAILS) return;
    core_count(fast->core, TBDR_COUNTER_FRAGMENTS_PASSED, fast->tile.pixels);
    if (fast->path == PATH_QUEUED) queue_whole_tile(fast, fast->setup.first_triangle + lane);
}

OUT_OF_LINE static void rasterize_lanes(fast_tile *fast, uint32_t first_lane, uint32_t end_lane) {
    for (uint32_t lane = first_lane; lane < end_lane; lane++) {
        const uint32_t next_covering = lowest_bit((fast->setup.covers_tile | 1u << end_lane) >> lane << lane);
        if (next_covering != lane) test_samples(fast, lane, next_covering);
        lane = next_covering;
        if (lane != end_lane) cover_tile(fast, lane);
    }
}

/* Whether every sample that the draw covers just takes the reference as its stencil, as in a clear. */
static bool fills_stencil(const draw_state *state) {
    const tbdr_stencil_state *const stencil = &state->pipeline->desc.stencil;
    return !state->tests_depth && !state->tests_late && !state->reads_tile &&
           stencil->front.pass == TBDR_STENCIL_REPLACE && stencil->back.pass == TBDR_STENCIL_REPLACE &&
           stencil->front.compare == TBDR_COMPARE_NONE && stencil->back.compare == TBDR_COMPARE_NONE &&
           (stencil->write_mask & stencil->back_write_mask) == UINT8_MAX &&
           state->dynamic.stencil_references[0] == state->dynamic.stencil_references[1];
}

/* Draws a lone triangle of such a draw, if it covers the tile. */
OUT_OF_LINE static bool cover_with_stencil(fast_tile *fast, uint32_t first, uint32_t end) {
    const draw_state *const state = fast->draw->state;
    const uint32_t lane = first - fast->setup.first_triangle;
    if (end != first + 1 || !(fast->setup.covers_tile >> lane & 1) || !fills_stencil(state)) return false;
    fill_words(stencil_plane(&fast->tile, 0), (size_t)fast->tile.pixels * fast->tile.samples,
               state->dynamic.stencil_references[0]);
    cover_tile(fast, lane);
    return true;
}

bool fast_rasterize(fast_tile *fast, const tile_draw *drawing, uint32_t first, uint32_t end) {
    const draw_state *const state = drawing->draw->state;
    fast->draw = drawing->draw;
    fast->path = drawing->path;
    fast->queue = drawing->queue;
    /* A draw that does nothing at all is not worth a copy of the loop. One that trims would spoil solid runs.
     */
    const bool needs_samples =
        fast->shows_samples || state->trims_late || state->masks_samples || state->counts_samples;
    if (needs_samples || state->pipeline->uses_stencil ||
        (!state->uses_depth && drawing->path == PATH_DEPTH_ONLY)) {
        if (!needs_samples && cover_with_stencil(fast, first, end)) return true;
        settle_full_cover(fast);
        return false;
    }
    const uint32_t first_lane = first - fast->setup.first_triangle,
                   end_lane = end - fast->setup.first_triangle;
    assert(end_lane <= fast->setup.count);
    if (end_lane == first_lane + 1 && (fast->setup.covers_tile >> first_lane & 1))
        cover_tile(fast, first_lane);
    else
        rasterize_lanes(fast, first_lane, end_lane);
    return true;
}
