#include "tile/late_test.h"

#include "tile/events.h"
#include "tile/raster.h"
#include "tile/shortcuts.h"
#include "tile/visibility.h"

/* Alpha to coverage keeps the first round(samples x alpha) samples of each pixel. */
static sample_mask samples_kept_by_alpha(const float alpha[QUAD_LANES], uint32_t samples) {
    sample_mask kept = 0;
    for (uint32_t pixel = 0; pixel < QUAD_LANES; pixel++) {
        const uint32_t count = (uint32_t)fmaf(clamp_float(alpha[pixel], 0, 1), (float)samples, 0.5f);
        for (uint32_t sample = 0; sample < count; sample++) kept |= 1u << (QUAD_LANES * sample + pixel);
    }
    return kept;
}

/* Bit n of a pixel's mask is its sample n. */
static sample_mask samples_kept_by_mask(const float masks[QUAD_LANES]) {
    sample_mask kept = 0;
    for (uint32_t pixel = 0; pixel < QUAD_LANES; pixel++)
        FOR_EACH_BIT (sample, (uint32_t)bits_of_float(masks[pixel]) & low_bits(MAX_SAMPLES))
            kept |= 1u << (QUAD_LANES * sample + pixel);
    return kept;
}

/* The samples of a run's quad i that the shader threw away, in any of its three ways. */
static sample_mask find_discarded(const fragment_stage *stage, const quad_run *run, size_t i) {
    const draw_state *const state = run->draw->state;
    shader_core *const core = stage->core;
    /* A discard has cleared its lane's live bit. */
    const uint32_t live_pixels = core->run.live[i / 2] >> (i % 2 * QUAD_LANES) & 15;
    core_count(core, TBDR_COUNTER_FRAGMENTS_DISCARDED,
               count_bits(pixels_of_samples(run->quads[i].samples) & ~live_pixels));
    sample_mask kept = samples_of_pixels(live_pixels);
    if (state->pipeline->desc.alpha_to_coverage && stage->tile->samples > 1)
        kept &= samples_kept_by_alpha(&core->outputs[3][i * QUAD_LANES], stage->tile->samples);
    if (state->fragment->flags & TBDR_WRITES_SAMPLE_MASK)
        kept &= samples_kept_by_mask(&core->outputs[TBDR_ROW_SAMPLE_MASK][i * QUAD_LANES]);
    return run->quads[i].samples & ~kept;
}

static void take_shader_depths(const float written[QUAD_LANES], const draw_state *state,
                               const tile_memory *tile, quad_depths *depths) {
    for (uint32_t bit = 0; bit < QUAD_SAMPLES; bit++)
        depths->of[bit] = round_depth(&state->dynamic, tile->depth_scale, written[bit % QUAD_LANES]);
}

static void test_quad_late(const fragment_stage *stage, const quad_run *run, size_t i) {
    const draw_state *const state = run->draw->state;
    const tile_memory *const tile = stage->tile;
    shader_core *const core = stage->core;
    quad_coverage *const shaded = &run->quads[i];
    const sample_mask discarded = find_discarded(stage, run, i);

    /* Samples that were rejected before shading are tested again, and fail again: an observer learns why. */
    incoming_quad incoming = {.triangle = run->triangles[i],
                              .quad = shaded->quad,
                              .faces_back = entry_faces_back(entry_of(stage->list, run->triangles[i])),
                              .covered = run->covered[i] & ~discarded};
    if (state->takes_shader_depth)
        take_shader_depths(&core->outputs[TBDR_ROW_FRAG_DEPTH][i * QUAD_LANES], state, tile,
                           &incoming.depths);
    else
        find_depths(&stage->list->triangles[incoming.triangle], state, tile, incoming.quad, &incoming.depths);
    const test_results results = test_depth_stencil(state, tile, &incoming);
    assert((results.passed & ~shaded->samples) == 0);
    if (OBSERVES(core, quad)) tell_quad(stage, state, &incoming, results, discarded, false);
    const samples_written written = write_depth_stencil(state, tile, &incoming, results);
    note_depth_access(stage->use, state, tile, incoming.quad, incoming.covered, written);
    /* The counter is of pixels, so where samples are shaded one by one, shade.c counts once all are done. */
    if (!state->shades_samples) core_count(core, TBDR_COUNTER_FRAGMENTS_PASSED, count_pixels(results.passed));
    stage->use->samples_passed += count_bits(results.passed);

    shaded->samples = (uint16_t)results.passed;
    /* These samples are about to get their colour, so whoever still owns them need never be shaded. If the
     * draw needed those owners, shade_in_order() has shaded them already. */
    if (state->color_slots != 0) set_owner(tile, shaded->quad, results.passed, NO_OWNER);
}

void test_late(const fragment_stage *stage, const quad_run *run, uint32_t first_group, uint32_t end_group) {
    if (SHORTCUT(stage->tile->fast, fast_test_late(stage, run, first_group, end_group))) return;
    for (uint32_t i = 2 * first_group; i < 2 * end_group; i++)
        if (run->quads[i].samples != 0) test_quad_late(stage, run, i);
}

void trim_late(const fragment_stage *stage, const quad_run *run, uint32_t first_group, uint32_t end_group) {
    for (uint32_t i = 2 * first_group; i < 2 * end_group; i++)
        run->quads[i].samples &= (uint16_t)~find_discarded(stage, run, i);
}
