#include "tile/draw.h"

#include "tile/events.h"
#include "tile/raster.h"
#include "tile/setup.h"
#include "tile/shortcuts.h"

/* ---- One quad ---- */

/* The usual case: the *early* test settles depth and stencil before any shading, so a fragment that fails
 * costs no shader work at all. */
static void test_early(const tile_draw *drawing, const incoming_quad *incoming) {
    const fragment_stage *const stage = drawing->stage;
    const draw_state *const state = drawing->draw->state;
    const test_results results = test_depth_stencil(state, stage->tile, incoming);
    if (OBSERVES(stage->core, quad))
        tell_quad(stage, state, incoming, results, 0, drawing->path == PATH_DEFERRED);
    const samples_written written = write_depth_stencil(state, stage->tile, incoming, results);
    note_depth_access(stage->use, state, stage->tile, incoming->quad, incoming->covered, written);
    if (results.passed == 0) return;
    core_count(stage->core, TBDR_COUNTER_FRAGMENTS_PASSED, count_pixels(results.passed));
    stage->use->samples_passed += count_bits(results.passed);
    if (drawing->path == PATH_DEFERRED)
        set_owner(stage->tile, incoming->quad, results.passed, incoming->triangle);
    if (drawing->path == PATH_QUEUED)
        queue_quad(drawing->queue, incoming->triangle, incoming->quad, results.passed, incoming->covered);
}

/* A sample that is sure to fail need not be shaded, unless failing has an effect, or the shader sets the
 * depth or writes to memory. */
static bool can_reject_early(const draw_state *state) {
    const tbdr_stencil_state *const stencil = &state->pipeline->desc.stencil;
    return !state->shades_hidden &&
           !(stencil->front.fail | stencil->front.depth_fail | stencil->back.fail | stencil->back.depth_fail);
}

/* Only the shader can say whether this fragment counts, so nothing is written until late_test.c. */
static void queue_for_late_test(const tile_draw *drawing, const incoming_quad *incoming) {
    const fragment_stage *const stage = drawing->stage;
    const draw_state *const state = drawing->draw->state;
    test_results results = {.passed = incoming->covered};
    if (can_reject_early(state)) {
        results = test_depth_stencil(state, stage->tile, incoming);
        note_depth_access(stage->use, state, stage->tile, incoming->quad, incoming->covered,
                          (samples_written){0});
    }
    if (results.passed != 0)
        queue_quad(drawing->queue, incoming->triangle, incoming->quad, results.passed, incoming->covered);
    else if (OBSERVES(stage->core, quad))
        tell_quad(stage, state, incoming, results, 0, false);
}

static void draw_quad(const tile_draw *drawing, uint32_t triangle, uint32_t quad, sample_mask covered) {
    const fragment_stage *const stage = drawing->stage;
    const draw_state *const state = drawing->draw->state;
    core_count(stage->core, TBDR_COUNTER_FRAGMENTS_RASTERIZED, count_pixels(covered));
    incoming_quad incoming;
    incoming.triangle = triangle;
    incoming.quad = quad;
    incoming.faces_back = entry_faces_back(entry_of(stage->list, triangle));
    incoming.covered = covered;
    find_depths(&stage->list->triangles[triangle], state, stage->tile, quad, &incoming.depths);
    if (state->tests_late)
        queue_for_late_test(drawing, &incoming);
    else
        test_early(drawing, &incoming);
}

/* ---- One triangle ---- */

/* The rasteriser steps through the triangle's box two quads at a time: 4x2 pixels, as many as a group has
 * lanes. */
void rasterize_triangle(const tile_draw *drawing, uint32_t triangle) {
    const tile_memory *const tile = drawing->stage->tile;
    const triangle_outline outline = outline_of(drawing->stage->list, tile, triangle);
    if (OBSERVES(drawing->stage->core, tile_triangle)) tell_triangle(drawing->stage, triangle);
    for (int32_t y = outline.box.min[1] / 2 * 2; y <= outline.box.max[1]; y += 2) {
        for (int32_t x = outline.box.min[0] / 4 * 4; x <= outline.box.max[0]; x += 4) {
            const uint32_t left = quad_at(tile, (uint32_t)x, (uint32_t)y);
            const sample_mask covered[2] = {cover_quad(&outline, tile, left),
                                            cover_quad(&outline, tile, left + 1)};
            for (uint32_t n = 0; n < 2 && drawing->queue->must_wait; n++)
                wait_for_earlier_fragments(drawing->queue, left + n, covered[n]);
            for (uint32_t n = 0; n < 2; n++)
                if (covered[n] != 0) draw_quad(drawing, triangle, left + n, covered[n]);
        }
    }
}

/* ---- One draw ---- */

/* `owned_channels` are those that the tile's owners may write once they are shaded. A draw that writes red
 * alone keeps an owner's green and blue, so it needs that owner although it does not blend. One that
 * writes to memory must let the owners read that first. */
static bool needs_colors_beneath(const draw_state *state, uint32_t owned_channels) {
    const bool keeps_channels = (owned_channels & ~state->channels) != 0;
    return state->reads_tile || state->writes_memory ||
           (state->color_slots != 0 && (state->blends || keeps_channels || state->trims_late));
}

/* A fragment that tests late cannot be deferred, since until its shader has run no one knows whether it hides
 * anything. */
static fragment_path choose_path(const draw_state *state, tbdr_arch arch, bool needs_owners) {
    if (!state->fragment) return PATH_DEPTH_ONLY;
    return arch == TBDR_ARCH_TBDR && !needs_owners && !state->tests_late ? PATH_DEFERRED : PATH_QUEUED;
}

/* How many samples have passed the tests on this core. With one to a pixel, a counter already says. */
static uint64_t samples_passed(const fragment_stage *stage) {
    return stage->tile->samples == 1 ? stage->core->counts.counters[TBDR_COUNTER_FRAGMENTS_PASSED]
                                     : stage->use->samples_passed;
}

void draw_triangles(quad_queue *queue, const draw *draw, uint32_t first, uint32_t end) {
    visibility *const owners = queue->visibility;
    const fragment_stage *const stage = owners->shading;
    const draw_state *const state = draw->state;
    assert(first < end && chunk_of(stage->list, first)->draw == draw &&
           chunk_of(stage->list, end - 1)->draw == draw);

    const bool needs_owners = needs_colors_beneath(state, owners->owned_channels);
    const tile_draw drawing = {draw, choose_path(state, stage->tile->pass->arch, needs_owners), stage, queue};
    if (drawing.path == PATH_DEFERRED) defer_draw(owners, draw, end);
    queue_begin_draw(queue, draw, needs_owners);

    const uint64_t *const rasterized = &stage->core->counts.counters[TBDR_COUNTER_FRAGMENTS_RASTERIZED];
    const uint64_t rasterized_before = *rasterized;
    occlusion_query *const query = state->dynamic.query;
    const uint64_t passed_before = UNLIKELY(query != NULL) ? samples_passed(stage) : 0;
    while (first < end) {
        /* Set-up takes SETUP_TRIANGLES at a time, so it may run ahead into the next draw. */
        const uint32_t already_set_up = (first - 1) % SETUP_TRIANGLES;
        if (already_set_up == 0)
            set_up_triangles(stage->list, stage->tile, first,
                             min_u32(stage->list->count + 1 - first, SETUP_TRIANGLES));
        const uint32_t ready_end = min_u32(first - already_set_up + SETUP_TRIANGLES, end);
        if (!SHORTCUT(stage->tile->fast, fast_rasterize(stage->tile->fast, &drawing, first, ready_end)))
            for (uint32_t triangle = first; triangle < ready_end; triangle++)
                rasterize_triangle(&drawing, triangle);
        first = ready_end;
    }
    if (queue->count != 0) shade_queue(queue);
    if (*rasterized != rasterized_before) note_draw(stage->use, state);
    if (UNLIKELY(query != NULL)) atomic_fetch_add(&query->samples, samples_passed(stage) - passed_before);
}
