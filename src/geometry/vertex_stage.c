/* Fetches attributes, runs the vertex shader, and projects positions to the screen. */
#include "geometry/worker.h"
#include "memory/lane_reads.h"

/* ---- Fetching ---- */

HOT_INLINE f32x8 decode_component(const vertex_format_layout *format, const i32x8x4 *words,
                                  uint32_t component) {
    const uint32_t bits = 8 * format->component_bytes, first_bit = component * bits;
    const i32x8 word = first_bit < 32 ? words->v[0] : words->v[1];
    const i32x8 at_top = i32x8_shift_left_by(word, 32 - bits - first_bit % 32),
                value = i32x8_shift_right_unsigned(at_top, 32 - bits);
    switch (format->kind) {
    case ATTRIBUTE_FLOAT: return f32x8_from_half(value);
    case ATTRIBUTE_UNORM: return f32x8_from_int(value) / (float)low_bits(bits);
    case ATTRIBUTE_SNORM:
        return f32x8_max(f32x8_from_int(at_top >> (32 - bits)) / (float)low_bits(bits - 1), f32x8_splat(-1));
    default: return (f32x8)value;
    }
}

typedef struct attribute_fetch {
    const vertex_format_layout *format;
    const uint8_t *bytes;
    uint64_t address;
    memory_port port;
    uint32_t stride_bytes;
    uint32_t size_bytes;
    uint32_t element_count; /* that lie wholly inside the buffer */
} attribute_fetch;

static attribute_fetch plan_fetch(const draw *draw, const tbdr_attribute *attribute) {
    const buffer_view *const view = &draw->inputs->vertices[attribute->buffer];
    attribute_fetch fetch = {.format = vertex_format_layout_of(attribute->format),
                             .bytes = view->bytes,
                             .address = view->address + attribute->offset_bytes,
                             .port = {view->resource, TBDR_STREAM_VERTEX},
                             .stride_bytes =
                                 draw->state->pipeline->desc.buffers[attribute->buffer].stride_bytes};
    fetch.size_bytes = fetch.format->components * fetch.format->component_bytes;
    if (view->size_bytes >= attribute->offset_bytes + fetch.size_bytes) {
        fetch.element_count =
            (view->size_bytes - attribute->offset_bytes - fetch.size_bytes) / fetch.stride_bytes + 1;
        fetch.bytes += attribute->offset_bytes;
    }
    return fetch;
}

HOT_INLINE void bill_fetch(shader_core *core, const attribute_fetch *fetch, i32x8 offsets, uint32_t active) {
    request_log *const log = &core->log;
    const uint32_t first_line = (uint32_t)(fetch->address >> log->line_shift),
                   skew = (uint32_t)(fetch->address & low_bits(log->line_shift));
    const i32x8 starts = i32x8_add(offsets, i32x8_splat((int32_t)skew));
    /* A shortcut for neighbouring elements no more than a line apart: they touch every line between them. */
    const i32x8 in_a_row =
        i32x8_add(i32x8_splat(starts[0]), i32x8_lane_numbers() * (int32_t)fetch->stride_bytes);
    if ((i32x8_sign_bits(i32x8_equal(starts, in_a_row)) & active) == ALL_LANES && fetch->stride_bytes <= 64 &&
        core->shortcuts) {
        const uint32_t first = (uint32_t)starts[0] >> log->line_shift;
        const uint32_t last =
            ((uint32_t)starts[0] + (TBDR_LANES - 1) * fetch->stride_bytes + fetch->size_bytes - 1) >>
            log->line_shift;
        log_read_lines(log, fetch->port, first_line + first, (2u << (last - first)) - 1);
        return;
    }
    const i32x8 firsts = i32x8_shift_right_unsigned(starts, log->line_shift);
    const i32x8 lasts = i32x8_shift_right_unsigned(
        i32x8_add(starts, i32x8_splat((int32_t)fetch->size_bytes - 1)), log->line_shift);
    log_read_each(log, fetch->port, firsts + (int32_t)first_line,
                  (1 + 2 * (lasts - firsts)) & i32x8_mask_of(active));
}

/* A chunk's vertices lie in short stretches, which the host's own prefetcher is too slow to follow. */
static void prefetch_elements(const attribute_fetch *fetch, const uint32_t *elements, uint32_t count) {
    const uint32_t step = fetch->stride_bytes <= 16 ? 4 : fetch->stride_bytes <= 32 ? 2 : 1;
    for (uint32_t i = 0; i < count; i += step)
        __builtin_prefetch(fetch->bytes +
                           (size_t)min_u32(elements[i], fetch->element_count - 1) * fetch->stride_bytes);
}

static void fetch_attribute(shader_core *core, const attribute_fetch *plan, const uint32_t *elements,
                            uint32_t groups, tbdr_lane_row *rows, bool billed) {
    const attribute_fetch fetch = *plan;
    const vertex_format_layout format = *fetch.format;
    const i32x8 one = format.kind == ATTRIBUTE_INTEGER ? i32x8_splat(1) : (i32x8)f32x8_splat(1);
    for (size_t group = 0; group < groups; group++) {
        const i32x8 element = i32x8_load(&elements[group * TBDR_LANES]);
        const i32x8 inside =
            ~(element >> 31) & i32x8_less(element, i32x8_splat((int32_t)fetch.element_count));
        const i32x8 offsets = (element & inside) * (int32_t)fetch.stride_bytes;
        if (billed) bill_fetch(core, &fetch, offsets, i32x8_sign_bits(inside) & core->context.live[group]);
        const i32x8x4 words = gather_records(fetch.bytes, 1, offsets);
        UNROLLED for (uint32_t c = 0; c < 4; c++) {
            i32x8 value = c == 3 ? one : i32x8_splat(0);
            if (c < format.components)
                value =
                    (format.component_bytes == 4 ? words.v[c] : (i32x8)decode_component(&format, &words, c)) &
                    inside;
            i32x8_store(&rows[c][group * TBDR_LANES], value);
        }
    }
}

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
    const tbdr_render_pipeline_desc *const desc = &worker->draw->state->pipeline->desc;
    shader_core *const core = worker->core;
    tbdr_shader_context *const context = &core->context;
    context->services = &services;
    context->inputs = core->inputs;
    context->outputs_wanted = output_rows;
    context->view = worker->view;
    context->inputs_provided = (uint64_t)3 << TBDR_ROW_VERTEX_INDEX;
    FOR_EACH_BIT (location, attributes) context->inputs_provided |= (uint64_t)15 << 4 * location;

    attribute_fetch fetches[TBDR_MAX_ATTRIBUTES];
    uint32_t prefetched = 0;
    FOR_EACH_BIT (location, attributes) {
        const uint32_t slot = desc->attributes[location].buffer;
        fetches[location] = plan_fetch(worker->draw, &desc->attributes[location]);
        if (!(prefetched >> slot & 1) && !desc->buffers[slot].per_instance &&
            fetches[location].element_count > TBDR_RUN_LANES)
            prefetch_elements(&fetches[location], vertices->indices, vertices->count);
        prefetched |= 1u << slot;
    }

    for (uint32_t first = 0; first < vertices->count; first += TBDR_RUN_LANES) {
        const uint32_t lanes = min_u32(vertices->count - first, TBDR_RUN_LANES),
                       groups = divide_up(lanes, TBDR_LANES);
        set_live_lanes(context, lanes);
        for (uint32_t i = 0; i < lanes; i += TBDR_LANES) {
            i32x8_store(&core->inputs[TBDR_ROW_VERTEX_INDEX][i], i32x8_load(&vertices->indices[first + i]));
            i32x8_store(&core->inputs[TBDR_ROW_INSTANCE_INDEX][i],
                        i32x8_load(&vertices->instances[first + i]));
        }
        FOR_EACH_BIT (location, attributes) {
            const tbdr_attribute *const attribute = &desc->attributes[location];
            const uint32_t *const elements =
                desc->buffers[attribute->buffer].per_instance ? vertices->instances : vertices->indices;
            fetch_attribute(core, &fetches[location], elements + first, groups, &core->inputs[4 * location],
                            billed);
        }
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
