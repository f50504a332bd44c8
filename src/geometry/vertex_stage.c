/* Runs the vertex shader, and projects positions to the screen. */
#include "geometry/fetch.h"

/* ---- Shading ---- */

static void run_observed(geometry_worker *worker, const tbdr_shader *shader, uint32_t groups) {
    shader_core *const core = worker->core;
    for (uint32_t group = 0; group < groups; group++) {
        tbdr_group_event event = {
            .stage = TBDR_STAGE_VERTEX, .shader = shader->name, .live = core->context.live[group]};
        memcpy(event.x, &core->inputs[TBDR_ROW_VERTEX_INDEX][(size_t)group * TBDR_LANES], sizeof event.x);
        memcpy(event.y, &core->inputs[TBDR_ROW_INSTANCE_INDEX][(size_t)group * TBDR_LANES], sizeof event.y);
        i32x8_store(event.z, i32x8_splat((int32_t)worker->view));
        core->observer->group(core->observer->user, &event);
        core_run(core, shader, group, group + 1);
    }
}

static void set_live_lanes(tbdr_shader_context *context, uint32_t lanes) {
    memset(context->live, ALL_LANES, sizeof context->live);
    if (lanes % TBDR_LANES) context->live[lanes / TBDR_LANES] = (uint8_t)low_bits(lanes % TBDR_LANES);
    memcpy(context->present, context->live, sizeof context->live);
}

void shade_vertices(geometry_worker *worker, const vertex_list *vertices, const tbdr_shader *shader,
                    uint32_t attributes, uint64_t output_rows, bool billed) {
    static const tbdr_shader_services services = {.texture = core_texture,
                                                  .texture_size = core_texture_size,
                                                  .load_storage = core_load_storage,
                                                  .trace_instruction = core_trace_instruction};
    shader_core *const core = worker->core;
    tbdr_shader_context *const context = &core->context;
    context->services = &services;
    context->inputs = core->inputs;
    context->outputs_wanted = output_rows;
    context->view = worker->view;
    context->inputs_provided = (uint64_t)3 << TBDR_ROW_VERTEX_INDEX;
    FOR_EACH_BIT (location, attributes) context->inputs_provided |= (uint64_t)15 << 4 * location;

    fetch_plan plan;
    plan_fetches(&plan, worker, attributes, billed);

    for (uint32_t first = 0; first < vertices->count; first += TBDR_RUN_LANES) {
        const uint32_t lanes = min_u32(vertices->count - first, TBDR_RUN_LANES),
                       groups = divide_up(lanes, TBDR_LANES);
        set_live_lanes(context, lanes);
        for (uint32_t i = 0; i < lanes; i += TBDR_LANES) {
            i32x8_store(&core->inputs[TBDR_ROW_VERTEX_INDEX][i], i32x8_load(&vertices->indices[first + i]));
            i32x8_store(&core->inputs[TBDR_ROW_INSTANCE_INDEX][i],
                        i32x8_load(&vertices->instances[first + i]));
        }
        fetch_attributes(worker, &plan, vertices, first, groups);
        context->outputs = worker->outputs[first / TBDR_RUN_LANES];
        if (OBSERVES(core, group))
            run_observed(worker, shader, groups);
        else
            core_run(core, shader, 0, groups);
        core_end_run(core);
    }
}

/* ---- Projecting ---- */

void project_vertices(geometry_worker *worker) {
    const draw_state *const state = worker->draw->state;
    const float guard_band = GUARD_BAND_PIXELS * SUBPIXELS;
    /* Well inside the planes that clipping cuts at, so that rounding cannot make the two disagree. */
    const f32x8 safe = f32x8_splat(guard_band * 0.9f), zero = f32x8_splat(0);
    const f32x8 scale_x = f32x8_splat(state->screen_scale[0]),
                offset_x = f32x8_splat(state->screen_offset[0]);
    const f32x8 scale_y = f32x8_splat(state->screen_scale[1]),
                offset_y = f32x8_splat(state->screen_offset[1]);
    const f32x8 min_depth = f32x8_splat(state->dynamic.min_depth),
                depth_range = state->dynamic.max_depth - min_depth;
    for (uint32_t i = 0, end = worker->vertices.count; i < end; i += TBDR_LANES) {
        const f32x8 x = f32x8_load(shaded_output(worker, TBDR_ROW_POSITION, i)),
                    y = f32x8_load(shaded_output(worker, TBDR_ROW_POSITION + 1, i));
        const f32x8 z = f32x8_load(shaded_output(worker, TBDR_ROW_POSITION + 2, i)),
                    w = f32x8_load(shaded_output(worker, TBDR_ROW_POSITION + 3, i));
        const f32x8 inverse_w = 1.0f / w;
        const f32x8 screen_x = f32x8_fma(x * inverse_w, scale_x, offset_x),
                    screen_y = f32x8_fma(y * inverse_w, scale_y, offset_y);
        const f32x8 depth =
            f32x8_fma(z / w, depth_range, min_depth); /* a division, so that z = w is the far plane exactly */

        const i32x8 in_guard_band = f32x8_less(f32x8_abs(screen_x), safe) &
                                    f32x8_less(f32x8_abs(screen_y), safe) & f32x8_less(zero, w);
        const i32x8 finite =
            f32x8_equal(f32x8_fma(x, zero, f32x8_fma(y, zero, f32x8_fma(z, zero, w * zero))), zero);
        const i32x8 outcode = (f32x8_less(x, -w) & BEYOND_LEFT) | (f32x8_less(w, x) & BEYOND_RIGHT) |
                              (f32x8_less(y, -w) & BEYOND_BOTTOM) | (f32x8_less(w, y) & BEYOND_TOP) |
                              (f32x8_less(z, zero) & BEYOND_NEAR) | (f32x8_less(w, z) & BEYOND_FAR) |
                              (~in_guard_band & BEYOND_GUARD_BAND) | (~finite & NOT_FINITE);
        const i32x8 snapped_x = f32x8_round_to_int(f32x8_clamp(screen_x, -guard_band, guard_band));
        const i32x8 snapped_y = f32x8_round_to_int(f32x8_clamp(screen_y, -guard_band, guard_band));
        store_records(&worker->projected[i], lanes_in_order, sizeof(projected_vertex),
                      i32x8_shift_left_by(snapped_x, OUTCODE_BITS) | outcode, snapped_y, (i32x8)depth,
                      (i32x8)inverse_w);
    }
}
