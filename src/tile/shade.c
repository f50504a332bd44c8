/* Shades a run of quads: interpolate, run the fragment shader, test late if the draw must, and write. */
#include "tile/depth_stencil.h"

/* ---- Services ---- */

/* A pixel reads its lowest covered sample. A helper keeps sample 0. */
static void take_lowest_covered(const tile_worker *worker, uint32_t group, uint32_t slot, uint32_t word_count,
                                i32x8x4 *words) {
    const uint32_t *const spots = &worker->run->spots[2 * (size_t)group];
    const sample_mask covered[2] = {covered_samples(worker, 2 * group),
                                    covered_samples(worker, 2 * group + 1)};
    for (uint32_t sample = MAX_SAMPLES; sample-- > 0;)
        for (uint32_t word = 0; word < word_count; word++)
            words->v[word] = i32x8_select(lanes_of_sample(covered[0], covered[1], sample),
                                          load_at_spots(tile_plane(&worker->tile, slot, word, sample), spots),
                                          words->v[word]);
}

static const char *read_tile(tbdr_shader_context *context, uint32_t group, uint32_t slot,
                             float result[4][TBDR_LANES]) {
    tile_worker *const worker = context->stage_context;
    const tile_memory *const tile = &worker->tile;
    if (slot >= ATTACHMENT_SLOTS || !(tile->pass->slots >> slot & 1)) {
        memset(result, 0, 4 * sizeof *result);
        return "the shader reads an attachment that the pass does not have";
    }
    const format_layout *const format = &format_layouts[tile->formats[slot]];
    const uint32_t *const spots = &worker->run->spots[2 * (size_t)group];
    const uint32_t word_count = format->info.stencil ? 2 : format_words(format);
    i32x8x4 words;
    for (uint32_t word = 0; word < word_count; word++)
        words.v[word] = load_at_spots(tile_plane(tile, slot, word, 0), spots);
    if (tile->samples > 1) take_lowest_covered(worker, group, slot, word_count, &words);
    if (format->info.stencil) words.v[0] |= i32x8_shift_left_by(words.v[1], STENCIL_SHIFT);
    f32x8x4 color;
    texels_decode(tile->formats[slot], &words, &color);
    UNROLLED for (uint32_t c = 0; c < 4; c++) f32x8_store(result[c], color.v[c]);

    worker->use.touched |= 1u << slot;
    if (slot == DEPTH_SLOT) worker->use.load_needed |= 1u << slot;
    for (uint32_t half = 0; half < 2 && (worker->access.slots >> slot & 1); half++)
        note_access(worker, slot, spot_quad(spots[half]), samples_inside(tile, spot_quad(spots[half])), 0);
    return NULL;
}

/* ---- Preparing a run ---- */

/* The pixels of each quad that have any sample, a bit each. */
HOT_INLINE i32x8 pixels_of_spots(i32x8 spots) {
    spots |= spots >> 8;
    return (spots | spots >> 4) >> SPOT_SAMPLES_SHIFT & 15;
}

/* Every pixel of a quad runs: those that the triangle does not cover as helpers. Returns the live lanes. */
static uint32_t set_lanes(tbdr_shader_context *context, const quad_run *run, uint32_t groups) {
    if (run->solid) {
        memset(context->live, ALL_LANES, sizeof context->live);
        memset(context->present, ALL_LANES, sizeof context->present);
        return TBDR_RUN_LANES;
    }
    uint32_t live_count = 0;
    for (uint32_t first = 0; first < groups; first += TBDR_LANES) {
        const uint32_t *const spots = &run->spots[2 * (size_t)first];
        const i32x8 even = i32x8_load_quads(spots, spots + 8), odd = i32x8_load_quads(spots + 4, spots + 12);
        const i32x8 second = pixels_of_spots(I32X8_QUAD_SHUFFLE(even, odd, 1, 3, 5, 7));
        const i32x8 live = (pixels_of_spots(I32X8_QUAD_SHUFFLE(even, odd, 0, 2, 4, 6)) | second << 4) &
                           first_lanes(groups - first);
        live_count += count_bits(store_bytes(&context->live[first], live));
        store_bytes(&context->present[first], 15 | (i32x8_less(i32x8_splat(0), second) & ALL_LANES));
    }
    return live_count;
}

static void prepare_context(tile_worker *worker, const quad_run *run) {
    static const tbdr_shader_services services = {.texture = core_texture,
                                                  .texture_size = core_texture_size,
                                                  .load_storage = core_load_storage,
                                                  .read_tile = read_tile,
                                                  .load_built_ins = load_built_ins,
                                                  .trace_instruction = core_trace_instruction};
    const draw_state *const state = run->draw->state;
    shader_core *const core = worker->core;
    tbdr_shader_context *const context = &core->context;
    core_bind(core, state->pipeline->desc.label, run->draw->bindings);
    context->services = &services;
    context->stage_context = worker;
    context->inputs = core->inputs;
    context->outputs = core->outputs;
    context->inputs_provided = state->pipeline->varyings.row_bits | (uint64_t)31 << TBDR_ROW_FRAG_COORD;
    context->outputs_wanted = state->output_rows;
    context->view = worker->tile.view;
    context->has_built_ins = false;
    worker->run = run;
}

/* ---- Running it ---- */

static void write_results(tile_worker *worker, const quad_run *run, uint32_t first, uint32_t end) {
    if (run->draw->state->tests_late) test_late(worker, run, first, end);
    write_colors(worker, run, first, end);
}

static void shade_groups(tile_worker *worker, const quad_run *run, uint32_t groups) {
    if (worker->core->shortcuts && !worker->core->observer)
        run_in_turns(&worker->turns, run->draw->state->fragment, groups);
    else
        core_run(worker->core, run->draw->state->fragment, 0, groups);
    write_results(worker, run, 0, groups);
}

static void shade_observed_group(tile_worker *worker, const quad_run *run, uint32_t group) {
    const tbdr_shader_context *const context = &worker->core->context;
    const tbdr_observer *const observer = worker->core->observer;
    tbdr_triangle_event triangles[2];
    tbdr_group_event event = {.stage = TBDR_STAGE_FRAGMENT,
                              .shader = run->draw->state->fragment->name,
                              .live = context->live[group],
                              .helpers = context->present[group] & ~context->live[group]};
    for (uint32_t lane = 0; lane < TBDR_LANES; lane++) {
        const uint32_t half = lane / QUAD_LANES,
                       place = spot_quad(run->spots[2 * group + half]) * QUAD_LANES + lane % QUAD_LANES;
        event.x[lane] = worker->tile.rect.x + (uint32_t)worker->pixel_x[place];
        event.y[lane] = worker->tile.rect.y + (uint32_t)worker->pixel_y[place];
        event.z[lane] = worker->tile.view;
        if (lane % QUAD_LANES != 0 || !(context->present[group] >> lane & 1)) continue;
        triangles[half] = describe_tile_triangle(worker, run_triangle(run, 2 * group + half));
        event.triangles[half] = &triangles[half];
    }
    if (observer->group) observer->group(observer->user, &event);
    core_run(worker->core, run->draw->state->fragment, group, group + 1);
    write_results(worker, run, group, group + 1);
    if (observer->group_end) observer->group_end(observer->user, &event);
}

uint32_t shade_run(tile_worker *worker, const quad_run *run) {
    const uint32_t groups = (run->count + 1) / 2;
    if (run->count % 2) {
        run->triangles[run->count] = run->triangles[run->count - 1];
        run->spots[run->count] = make_spot(spot_quad(run->spots[run->count - 1]), 0);
    }
    fetch_varyings(worker, run);
    interpolate_varyings(worker, run);
    prepare_context(worker, run);
    const uint32_t shaded = set_lanes(&worker->core->context, run, groups);
    if (OBSERVES(worker->core, group) || OBSERVES(worker->core, group_end))
        for (uint32_t group = 0; group < groups; group++) shade_observed_group(worker, run, group);
    else
        shade_groups(worker, run, groups);
    core_end_run(worker->core);
    count(worker, TBDR_COUNTER_FRAGMENTS_SHADED, shaded);
    return shaded;
}
