#include "tile/shade.h"

#include "compute/unit.h"
#include "shader/services.h"
#include "shader/spirv/run/run.h"
#include "tile/events.h"
#include "tile/interpolate.h"
#include "tile/late_test.h"
#include "tile/output.h"
#include "tile/sample_inputs.h"
#include "tile/shortcuts.h"
#include "tile/tile_read.h"

/* ---- Preparing a run ---- */

/* A group is two quads, so an odd run gets one more, with no samples. */
static void complete_last_group(const quad_run *run) {
    run->triangles[run->count] = run->triangles[run->count - 1];
    run->quads[run->count] = (quad_coverage){run->quads[run->count - 1].quad, 0};
    if (run->covered) run->covered[run->count] = 0;
}

/* All four pixels of a quad run the shader. Those with a sample to shade are *live*, and the others are
 * *helpers*, there only for their neighbours' derivatives. Returns the number of live lanes. */
static uint32_t set_lanes(tbdr_run *shader_run, const quad_run *run, size_t groups) {
    uint32_t live = 0;
    for (size_t group = 0; group < groups; group++) {
        const uint32_t first = pixels_of_samples(run->quads[2 * group].samples);
        const uint32_t second = pixels_of_samples(run->quads[2 * group + 1].samples);
        assert(first != 0 && "only a group's second quad may be empty");
        shader_run->live[group] = (uint8_t)(first | second << QUAD_LANES);
        shader_run->present[group] = second != 0 ? 0xff : 0x0f;
        live += count_bits(shader_run->live[group]);
    }
    return live;
}

/* Fills the shader's inputs, and returns the number of live lanes. */
static uint32_t prepare_inputs(const fragment_stage *stage, const quad_run *run, uint32_t groups) {
    uint32_t live = 0;
    if (SHORTCUT(stage->tile->fast, fast_prepare_inputs(stage->tile->fast, run, &live))) return live;
    for (uint32_t i = 0; i < run->count; i++) read_varyings(stage->list, run->triangles[i]);
    interpolate_varyings(stage->list, stage->tile, run, stage->core->inputs);
    return set_lanes(&stage->core->run, run, groups);
}

static const char *serve_tile_read(tbdr_run *shader_run, uint32_t group, uint32_t slot,
                                   float result[4][TBDR_LANES]) {
    const fragment_stage *const stage = shader_run->stage;
    return read_tile(stage->tile, stage->use, stage->run, group, slot, NULL, result);
}

static const char *serve_tile_sample(tbdr_run *shader_run, uint32_t group, uint32_t slot,
                                     const int32_t sample[TBDR_LANES], float result[4][TBDR_LANES]) {
    const fragment_stage *const stage = shader_run->stage;
    return read_tile(stage->tile, stage->use, stage->run, group, slot, sample, result);
}

static const char *serve_interpolation(tbdr_run *shader_run, uint32_t group, tbdr_varying_request *request) {
    return interpolate_on_request(shader_run->stage, group, request);
}

/* Most shaders never ask for these, so they are worked out on demand. */
static void serve_built_ins(tbdr_run *shader_run) {
    fill_built_ins(shader_run->stage);
    shader_run->has_built_ins = true;
}

static void prepare_core(fragment_stage *stage, const quad_run *run) {
    static const tbdr_services services = {COMMON_SERVICES,
                                           .load_storage = serve_storage_load,
                                           .read_tile = serve_tile_read,
                                           .load_built_ins = serve_built_ins,
                                           .read_tile_sample = serve_tile_sample,
                                           .interpolate = serve_interpolation,
                                           STORING_SERVICES};
    const draw_state *const state = run->draw->state;
    shader_core *const core = stage->core;
    core_bind(core, state->pipeline->desc.label, run->draw->bindings);
    core->run.services = &services;
    core->run.stage = stage;
    core->unit = NULL;
    core->run.inputs = core->inputs;
    core->run.outputs = core->outputs;
    core->run.inputs_provided = state->pipeline->varyings.row_set;
    core->run.outputs_wanted = state->output_rows;
    core->run.view = stage->tile->view;
    core->run.has_built_ins = false;
    stage->run = run;
}

/* ---- Shading it ---- */

static void shade_groups(const fragment_stage *stage, const quad_run *run, uint32_t first, uint32_t end) {
    core_run(stage->core, run->draw->state->fragment, first, end);
    if (run->draw->state->tests_late) test_late(stage, run, first, end);
    if (run->draw->state->trims_late) trim_late(stage, run, first, end);
    write_colors(stage->tile, run, first, end, stage->core->outputs);
    note_color_writes(stage->use, run, 2 * first, 2 * end);
}

/* An observer sees each group go all the way into tile memory before the next begins. */
static void shade_observed_group(const fragment_stage *stage, const quad_run *run, uint32_t group) {
    const tbdr_observer *const observer = stage->core->observer;
    tbdr_triangle_event triangles[2];
    const tbdr_group_event event = describe_group(stage, run, group, triangles);
    if (observer->group) observer->group(observer->user, &event);
    shade_groups(stage, run, group, group + 1);
    if (observer->group_end) observer->group_end(observer->user, &event);
}

OUT_OF_LINE static bool is_followed(const fragment_stage *stage, const quad_run *run, uint32_t groups) {
    const tbdr_observer *const observer = stage->core->observer;
    tbdr_triangle_event triangles[2];
    for (uint32_t group = 0; group < groups; group++) {
        const tbdr_group_event event = describe_group(stage, run, group, triangles);
        if (observer->follows(observer->user, &event)) return true;
    }
    return false;
}

/* The groups take turns, as they do for an observer, so that their writes come in one order. */
OUT_OF_LINE static void shade_with_stores(const fragment_stage *stage, const quad_run *run, uint32_t groups) {
    shader_core *const core = stage->core;
    compute_unit unit = {.core = core};
    memcpy(unit.views, core->bindings.resources->storage, sizeof unit.views);
    core->unit = &unit;
    for (uint32_t group = 0; group < groups; group++) {
        if (core->observer)
            shade_observed_group(stage, run, group);
        else
            shade_groups(stage, run, group, group + 1);
    }
    interpreter_end_run(core->interpreter);
    core->unit = NULL;
}

static uint32_t shade_quads(fragment_stage *stage, const quad_run *run) {
    shader_core *const core = stage->core;
    const uint32_t groups = (run->count + 1) / 2;
    assert(run->count >= 1 && run->count <= RUN_QUADS && run->draw->state->fragment);
    if (run->count % 2) complete_last_group(run);
    const uint32_t shaded = prepare_inputs(stage, run, groups);
    prepare_core(stage, run);
    if (run->draw->state->moves_varyings) move_varyings(stage);
    if (OBSERVES(core, follows) && !is_followed(stage, run, groups)) core_keep_quiet(core);
    if (UNLIKELY(run->draw->state->borrows_unit))
        shade_with_stores(stage, run, groups);
    else if (OBSERVES(core, group) || OBSERVES(core, group_end))
        for (uint32_t group = 0; group < groups; group++) shade_observed_group(stage, run, group);
    else
        shade_groups(stage, run, 0, groups);
    core_end_run(core);
    core_count(core, TBDR_COUNTER_FRAGMENTS_SHADED, shaded);
    return shaded;
}

/* ---- Shading each sample ---- */

/* Shades the quads of a run that have the stage's sample, as a run of their own. Adds the samples that it
 * writes to `written`, by quad. */
static uint32_t shade_sample(fragment_stage *stage, const quad_run *whole, sample_mask written[RUN_QUADS]) {
    const draw_state *const state = whole->draw->state;
    const sample_mask wanted = (sample_mask)low_bits(QUAD_LANES) << QUAD_LANES * stage->sample;
    uint32_t triangles[RUN_QUADS], origins[RUN_QUADS] = {0};
    quad_coverage quads[RUN_QUADS];
    uint16_t covered[RUN_QUADS];
    quad_run run = {.draw = whole->draw,
                    .triangles = triangles,
                    .quads = quads,
                    .covered = whole->covered ? covered : NULL};
    for (uint32_t i = 0; i < whole->count; i++) {
        const quad_coverage quad = {whole->quads[i].quad, (uint16_t)(whole->quads[i].samples & wanted)};
        if (quad.samples == 0) continue;
        /* As in queue_quad(). The whole run kept the same rule, so this one needs no more groups than that.
         */
        if (run.count % 2 && quads[run.count - 1].quad == quad.quad && (state->blends || state->tests_late)) {
            complete_last_group(&run);
            origins[run.count++] = i;
        }
        triangles[run.count] = whole->triangles[i];
        quads[run.count] = quad;
        covered[run.count] = whole->covered ? (uint16_t)(whole->covered[i] & wanted) : 0;
        origins[run.count++] = i;
    }
    const uint32_t shaded = run.count == 0 ? 0 : shade_quads(stage, &run);
    for (uint32_t i = 0; i < run.count; i++) written[origins[i]] |= quads[i].samples;
    return shaded;
}

OUT_OF_LINE static uint32_t shade_each_sample(fragment_stage *stage, const quad_run *run) {
    sample_mask written[RUN_QUADS] = {0};
    uint32_t shaded = 0;
    for (; stage->sample < stage->tile->samples; stage->sample++) shaded += shade_sample(stage, run, written);
    stage->sample = 0;
    for (uint32_t i = 0; run->draw->state->tests_late && i < run->count; i++)
        core_count(stage->core, TBDR_COUNTER_FRAGMENTS_PASSED, count_pixels(written[i]));
    return shaded;
}

uint32_t shade_run(fragment_stage *stage, const quad_run *run) {
    return UNLIKELY(run->draw->state->shades_samples) ? shade_each_sample(stage, run)
                                                      : shade_quads(stage, run);
}
