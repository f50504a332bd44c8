#include "tile/sheet.h"

#include "tile/coverage.h"

void sheet_begin_tile(tile_worker *worker) {
    const pass_attachment *const depth = &worker->tile.pass->attachments[DEPTH_SLOT];
    worker->sheet = (sheet_state){0};
    /* Loaded depths could be anything, even negative. */
    worker->sheet.bounded = depth->surface.texture && worker->render->first && depth->loaded_bits == 0;
    if (worker->sheet.bounded)
        worker->sheet.lowest_depth = worker->sheet.highest_depth =
            tile_plane(&worker->tile, DEPTH_SLOT, 0, 0)[0];
}

static bool passes(const draw_state *state, int32_t depth, int32_t stored) {
    return (int32_t)((uint32_t)depth - (uint32_t)stored + (uint32_t)state->depth_test.offset) <
           state->depth_test.limit;
}

/* One look at the depths costs far less than testing them. */
static void tighten_bounds(tile_worker *worker) {
    const int32_t *const depths = worker->tile.planes[DEPTH_SLOT];
    i32x8 lowest = i32x8_load(depths), highest = lowest;
    UNROLLED for (size_t i = 0; i < (size_t)worker->tile.pixels * worker->tile.samples; i += TBDR_LANES) {
        lowest = i32x8_min(lowest, i32x8_load(&depths[i]));
        highest = i32x8_max(highest, i32x8_load(&depths[i]));
    }
    worker->sheet.lowest_depth = min_across_lanes(lowest);
    worker->sheet.highest_depth = ~min_across_lanes(~highest);
    worker->sheet.stale = false;
}

sheet_verdict judge_sheet(tile_worker *worker, uint32_t lane) {
    sheet_state *const sheet = &worker->sheet;
    const draw_state *const state = worker->draw->state;
    const uint32_t triangle = worker->setup.first_triangle + lane;
    if (state->uses_depth) {
        const depth_unit unit = depth_unit_of(worker, state);
        const float *const extremes = worker->setup.depth_extremes[lane];
        const i32x8 keys = depth_key(&unit, f32x8_load(extremes));
        const int32_t lowest = keys[0], highest = keys[1];
        if (state->tests_depth) {
            if (!sheet->bounded || state->depth_direction == 0 || !(extremes[0] <= extremes[1]))
                return SHEET_UNDECIDED;
            if (sheet->stale) tighten_bounds(worker);
            const bool near_passes = passes(state, lowest, sheet->highest_depth),
                       far_passes = passes(state, highest, sheet->lowest_depth);
            if (near_passes != far_passes) return SHEET_UNDECIDED;
            if (!near_passes) return SHEET_FAILS;
        }
        if (state->pipeline->desc.depth.write) {
            sheet->bounded = extremes[0] <= extremes[1];
            sheet->stale = false;
            sheet->lowest_depth = lowest;
            sheet->highest_depth = highest;
            sheet->depth_triangle = triangle;
            sheet->depth_state = state;
        }
    }
    if (worker->path == PATH_DEFERRED) sheet->owner_triangle = triangle;
    return SHEET_PASSES;
}

void write_depth_sheet(tile_worker *worker) {
    const tile_memory *const tile = &worker->tile;
    const depth_plane triangle = plane_of_triangle(&worker->triangles.items[worker->sheet.depth_triangle]);
    const depth_unit unit = depth_unit_of(worker, worker->sheet.depth_state);
    for (uint32_t sample = 0; sample < tile->samples; sample++) {
        int32_t *const plane = tile_plane(tile, DEPTH_SLOT, 0, sample);
        const f32x8 to_sample = tile->samples == 1
                                    ? f32x8_splat(0)
                                    : depth_to_sample(triangle.slopes[0], triangle.slopes[1], sample);
        for (size_t place = 0, end = tile->pixels; place < end; place += TBDR_LANES)
            i32x8_store(&plane[place],
                        depth_key(&unit, depth_in_block(worker, &triangle, place) + to_sample));
    }
    worker->sheet.depth_triangle = 0;
}

void write_owner_sheet(tile_worker *worker) {
    fill_words(worker->tile.owners, (size_t)worker->tile.pixels * worker->tile.samples,
               worker->sheet.owner_triangle);
    worker->sheet.owner_triangle = 0;
    worker->sheet.owners_written = true;
}
