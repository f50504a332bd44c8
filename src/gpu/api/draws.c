/* Recording a render pass's state and draws. */
#include <inttypes.h>
#include <math.h>

#include "api/commands.h"
#include "shader/spirv/shader.h"

/* Each public function is one of these, returned through command_result(). */

static tbdr_error set_vertex_buffer(tbdr_device *device, uint32_t slot, tbdr_buffer handle,
                                    uint64_t offset_bytes) {
    RETURN_IF_ERROR(require_open_pass(device, IN_RENDER_PASS, "tbdr_set_vertex_buffer"));
    if (slot >= TBDR_MAX_VERTEX_BUFFERS)
        return refuse(device, pass_subject(device), TBDR_ERROR_LIMIT,
                      "there is no vertex buffer slot %u; use one below %d", slot, TBDR_MAX_VERTEX_BUFFERS);
    device->recorder.inputs_snapshot = NULL;
    return require_view(device, handle, TBDR_USAGE_VERTEX, offset_bytes, 1,
                        &device->recorder.inputs.vertices[slot]);
}

static tbdr_error set_index_buffer(tbdr_device *device, tbdr_buffer handle, tbdr_index_format format,
                                   uint64_t offset_bytes) {
    RETURN_IF_ERROR(require_open_pass(device, IN_RENDER_PASS, "tbdr_set_index_buffer"));
    if ((uint32_t)format > TBDR_INDEX_UINT16)
        return refuse(device, pass_subject(device), TBDR_ERROR_BAD_ENUM,
                      "the index format is unknown; use TBDR_INDEX_UINT32 or TBDR_INDEX_UINT16");
    const uint32_t index_bytes = format == TBDR_INDEX_UINT16 ? 2 : 4;
    RETURN_IF_ERROR(require_view(device, handle, TBDR_USAGE_INDEX, offset_bytes, index_bytes,
                                 &device->recorder.inputs.indices));
    device->recorder.inputs.index_bytes = index_bytes;
    device->recorder.inputs_snapshot = NULL;
    return TBDR_OK;
}

dynamic_state *change_state(tbdr_device *device) {
    device->recorder.state_snapshot = NULL;
    return &device->recorder.dynamic;
}

/* WebGPU's bounds. NaN fails every comparison. */
static bool fits_viewport(float origin, float size) {
    return size >= 0 && size <= (float)TBDR_MAX_TEXTURE_SIZE && origin >= -2 * TBDR_MAX_TEXTURE_SIZE &&
           origin + size <= 2 * TBDR_MAX_TEXTURE_SIZE - 1;
}

static tbdr_error set_viewport(tbdr_device *device, const float origin[2], const float size[2],
                               float min_depth, float max_depth) {
    RETURN_IF_ERROR(require_open_pass(device, IN_RENDER_PASS, "tbdr_set_viewport"));
    const float top = size[1] < 0 ? origin[1] + size[1] : origin[1];
    if (!fits_viewport(origin[0], size[0]) || !fits_viewport(top, fabsf(size[1])))
        return refuse(device, pass_subject(device), TBDR_ERROR_BAD_VALUE,
                      "the viewport is %gx%g at %g,%g; keep it within %d pixels of the origin, and give it a "
                      "size from 0 to %d, which only the height may negate",
                      (double)size[0], (double)size[1], (double)origin[0], (double)origin[1],
                      2 * TBDR_MAX_TEXTURE_SIZE - 1, TBDR_MAX_TEXTURE_SIZE);
    if (!(min_depth >= 0 && min_depth <= 1 && max_depth >= 0 && max_depth <= 1))
        return refuse(device, pass_subject(device), TBDR_ERROR_BAD_VALUE,
                      "the viewport's depth runs from %g to %g; keep it within 0 to 1", (double)min_depth,
                      (double)max_depth);
    dynamic_state *const state = change_state(device);
    memcpy(state->viewport_origin, origin, sizeof state->viewport_origin);
    memcpy(state->viewport_size, size, sizeof state->viewport_size);
    set_depth_range(state, min_depth, max_depth);
    return TBDR_OK;
}

static tbdr_error set_scissor(tbdr_device *device, pixel_rect rect) {
    RETURN_IF_ERROR(require_open_pass(device, IN_RENDER_PASS, "tbdr_set_scissor"));
    const render_pass *const pass = &device->recorder.pass;
    if ((uint64_t)rect.x + rect.width > pass->width || (uint64_t)rect.y + rect.height > pass->height)
        return refuse(
            device, pass_subject(device), TBDR_ERROR_OUT_OF_RANGE,
            "the scissor is %ux%u at %u,%u, which reaches outside the attachments' %ux%u; make it smaller",
            rect.width, rect.height, rect.x, rect.y, pass->width, pass->height);
    change_state(device)->scissor = overlap_of_rects(rect, pass->area);
    return TBDR_OK;
}

static tbdr_error set_blend_constant(tbdr_device *device, const float rgba[4]) {
    RETURN_IF_ERROR(require_open_pass(device, IN_RENDER_PASS, "tbdr_set_blend_constant"));
    if (!rgba) return refuse_null(device, "tbdr_set_blend_constant");
    if (!is_finite_color(rgba))
        return refuse(device, pass_subject(device), TBDR_ERROR_BAD_VALUE,
                      "the blend constant is not finite; give it four numbers");
    memcpy(change_state(device)->blend_constant, rgba, 4 * sizeof *rgba);
    return TBDR_OK;
}

static tbdr_error set_stencil_references(tbdr_device *device, const char *function, uint8_t front,
                                         uint8_t back) {
    RETURN_IF_ERROR(require_open_pass(device, IN_RENDER_PASS, function));
    dynamic_state *const state = change_state(device);
    state->stencil_references[0] = front;
    state->stencil_references[1] = back;
    return TBDR_OK;
}

/* ---- Draws ---- */

static tbdr_error check_fit(tbdr_device *device, const draw_state *state) {
    const render_pass *const pass = &device->recorder.pass;
    const render_pipeline *const pipeline = state->pipeline;
    const tbdr_render_pipeline_desc *const desc = &pipeline->desc;
    const texture *const depth = pass->attachments[DEPTH_SLOT].surface.texture;
    /* As in Vulkan, a SPIR-V shader may give a depth that has nowhere to go. */
    const bool sets_depth = (pipeline->fragment.flags & TBDR_WRITES_DEPTH) && !spirv_info(desc->fragment);
    if (!depth && (state->uses_depth || sets_depth))
        return refuse(device, pass_subject(device), TBDR_ERROR_NO_ATTACHMENT,
                      "pipeline \"%s\" uses depth, but the pass has no depth attachment; add one, or turn "
                      "the pipeline's depth off",
                      desc->label);
    const pass_attachment *const with_stencil = &pass->attachments[pass_stencil_slot(pass)];
    const texture *const stencil = with_stencil->surface.texture;
    if (pipeline->uses_stencil && !(stencil && stencil->format->info.stencil))
        return refuse(device, pass_subject(device), TBDR_ERROR_NO_ATTACHMENT,
                      "pipeline \"%s\" uses stencil, but the pass has none; give it a depth attachment in a "
                      "format with stencil",
                      desc->label);
    if (with_stencil->read_only && (desc->depth.write || pipeline->writes_stencil))
        return refuse(device, pass_subject(device), TBDR_ERROR_READ_ONLY,
                      "pipeline \"%s\" writes depth or stencil, but attachment \"%s\" is read-only; turn one "
                      "of the two off",
                      desc->label,
                      depth     ? depth->desc.label
                      : stencil ? stencil->desc.label
                                : "");
    FOR_EACH_BIT (slot, state->color_slots) {
        const texture *const target = pass->attachments[slot].surface.texture;
        if (state->colors[slot].blends && target->format->info.integer)
            return refuse(device, pass_subject(device), TBDR_ERROR_FORMAT,
                          "pipeline \"%s\" blends into \"%s\", but %s cannot be blended; turn blending off "
                          "for that attachment",
                          desc->label, target->desc.label, target->format->info.name);
        if (format_shares_exponent(target->format) && !state->colors[slot].every_channel)
            return refuse(device, pass_subject(device), TBDR_ERROR_FORMAT,
                          "pipeline \"%s\" writes only some channels of \"%s\", but those of %s share an "
                          "exponent; give that attachment a write mask with all three or none",
                          desc->label, target->desc.label, target->format->info.name);
    }
    return TBDR_OK;
}

static tbdr_error snapshot_state(tbdr_device *device) {
    recorder *const r = &device->recorder;
    if (!r->pipeline)
        return refuse(device, pass_subject(device), TBDR_ERROR_NO_PIPELINE,
                      "a draw has no pipeline; call tbdr_set_pipeline first");
    if (r->state_snapshot) return TBDR_OK;
    draw_state *const state = recorder_keep(device, NULL, sizeof *state);
    if (!state) return refuse_memory(device, pass_subject(device));
    const float_environment environment = float_environment_enter();
    draw_state_init(state, &r->pass, &r->pipeline->render, &r->dynamic);
    float_environment_leave(&environment);
    RETURN_IF_ERROR(check_fit(device, state));
    r->state_snapshot = state;
    return TBDR_OK;
}

/* The pipeline has checked its own offsets and strides, which leaves the place where the buffer is bound. */
static tbdr_error check_vertex_buffer(tbdr_device *device, const render_pipeline *pipeline, uint32_t slot) {
    const buffer_view *const view = &device->recorder.inputs.vertices[slot];
    if (!view->bytes)
        return refuse(device, pass_subject(device), TBDR_ERROR_MISSING_BINDING,
                      "pipeline \"%s\" fetches from vertex buffer slot %u, which is empty; call "
                      "tbdr_set_vertex_buffer",
                      pipeline->desc.label, slot);
    if (view->address % sizeof(uint32_t) == 0) return TBDR_OK; /* which suits every format */
    FOR_EACH_BIT (location, pipeline->attributes) {
        const tbdr_attribute *const attribute = &pipeline->desc.attributes[location];
        const uint32_t alignment = vertex_format_alignment(attribute->format);
        if (attribute->buffer == slot && view->address % alignment != 0)
            return refuse(
                device, pass_subject(device), TBDR_ERROR_ALIGNMENT,
                "the offset of vertex buffer slot %u does not suit attribute %u of pipeline \"%s\"; "
                "bind the buffer at a multiple of %u",
                slot, (uint32_t)location, pipeline->desc.label, alignment);
    }
    return TBDR_OK;
}

static tbdr_error check_inputs(tbdr_device *device, const draw *new_draw, uint32_t element_count) {
    const recorder *const r = &device->recorder;
    const render_pipeline *const pipeline = &r->pipeline->render;
    FOR_EACH_BIT (slot, pipeline->vertex_buffers)
        RETURN_IF_ERROR(check_vertex_buffer(device, pipeline, (uint32_t)slot));
    if (!new_draw->indexed) return TBDR_OK;
    if (!r->inputs.indices.bytes)
        return refuse(device, pass_subject(device), TBDR_ERROR_MISSING_BINDING,
                      "an indexed draw has no index buffer; call tbdr_set_index_buffer");
    const uint64_t end = (uint64_t)new_draw->first_element + element_count;
    if (end * r->inputs.index_bytes > r->inputs.indices.size_bytes)
        return refuse(device, pass_subject(device), TBDR_ERROR_OUT_OF_RANGE,
                      "a draw reads up to index %" PRIu64 ", but the index buffer holds %u; draw fewer", end,
                      r->inputs.indices.size_bytes / r->inputs.index_bytes);
    return TBDR_OK;
}

static uint32_t primitives_of(tbdr_topology topology, uint32_t element_count) {
    const uint32_t corners = topology_corners(topology);
    if (element_count < corners) return 0;
    return topology_is_strip(topology) ? element_count - corners + 1 : element_count / corners;
}

tbdr_error record_draw(tbdr_device *device, const char *function, draw new_draw, uint32_t element_count) {
    RETURN_IF_ERROR(require_open_pass(device, IN_RENDER_PASS, function));
    RETURN_IF_ERROR(snapshot_state(device));
    RETURN_IF_ERROR(check_inputs(device, &new_draw, element_count));
    recorder *const r = &device->recorder;
    new_draw.primitive_count = primitives_of(r->pipeline->render.desc.topology, element_count);
    if ((uint64_t)new_draw.primitive_count * new_draw.instance_count > UINT32_MAX)
        return refuse(device, pass_subject(device), TBDR_ERROR_LIMIT,
                      "%u instances of %u primitives are more than 2^32 - 1 in one draw; check the counts",
                      new_draw.instance_count, new_draw.primitive_count);
    new_draw.number = r->draw_calls++;
    if (new_draw.primitive_count == 0 || new_draw.instance_count == 0) return TBDR_OK;

    RETURN_IF_ERROR(snapshot_bindings(device));
    if (!r->inputs_snapshot) r->inputs_snapshot = recorder_keep(device, &r->inputs, sizeof r->inputs);
    if (!r->inputs_snapshot || !ARRAY_RESERVE(device->heap, r->draws, r->draws.count + 1))
        return refuse_memory(device, pass_subject(device));
    new_draw.state = r->state_snapshot;
    new_draw.inputs = r->inputs_snapshot;
    new_draw.bindings = r->bindings_snapshot;
    r->draws.items[r->draws.count++] = new_draw;
    return TBDR_OK;
}

tbdr_error tbdr_set_vertex_buffer(tbdr_device *device, uint32_t slot, tbdr_buffer buffer,
                                  uint64_t offset_bytes) {
    return command_result(device, set_vertex_buffer(device, slot, buffer, offset_bytes));
}
tbdr_error tbdr_set_index_buffer(tbdr_device *device, tbdr_buffer buffer, tbdr_index_format format,
                                 uint64_t offset_bytes) {
    return command_result(device, set_index_buffer(device, buffer, format, offset_bytes));
}
tbdr_error tbdr_set_viewport(tbdr_device *device, float x, float y, float width, float height,
                             float min_depth, float max_depth) {
    return command_result(
        device, set_viewport(device, (float[2]){x, y}, (float[2]){width, height}, min_depth, max_depth));
}
tbdr_error tbdr_set_scissor(tbdr_device *device, uint32_t x, uint32_t y, uint32_t width, uint32_t height) {
    return command_result(device, set_scissor(device, (pixel_rect){x, y, width, height}));
}
tbdr_error tbdr_set_blend_constant(tbdr_device *device, const float rgba[4]) {
    return command_result(device, set_blend_constant(device, rgba));
}
tbdr_error tbdr_set_stencil_reference(tbdr_device *device, uint8_t reference) {
    return command_result(device, set_stencil_references(device, __func__, reference, reference));
}
tbdr_error tbdr_set_stencil_references(tbdr_device *device, uint8_t front, uint8_t back) {
    return command_result(device, set_stencil_references(device, __func__, front, back));
}

tbdr_error tbdr_draw(tbdr_device *device, uint32_t vertex_count, uint32_t instance_count,
                     uint32_t first_vertex, uint32_t first_instance) {
    const draw new_draw = {
        .first_element = first_vertex, .first_instance = first_instance, .instance_count = instance_count};
    return command_result(device, record_draw(device, __func__, new_draw, vertex_count));
}

tbdr_error tbdr_draw_indexed(tbdr_device *device, uint32_t index_count, uint32_t instance_count,
                             uint32_t first_index, int32_t base_vertex, uint32_t first_instance) {
    const draw new_draw = {.indexed = true,
                           .first_element = first_index,
                           .base_vertex = (uint32_t)base_vertex,
                           .first_instance = first_instance,
                           .instance_count = instance_count};
    return command_result(device, record_draw(device, __func__, new_draw, index_count));
}
