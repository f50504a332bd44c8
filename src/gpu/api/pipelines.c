/* Validating and creating render pipelines. */
#include <math.h>

#include "api/shaders.h"

static tbdr_error check_shaders(tbdr_device *device, subject who, const tbdr_render_pipeline_desc *desc) {
    RETURN_IF_ERROR(check_shader(device, who, "vertex", desc->vertex, TBDR_STAGE_VERTEX));
    if (desc->position)
        RETURN_IF_ERROR(check_shader(device, who, "position", desc->position, TBDR_STAGE_VERTEX));
    if (desc->fragment || desc->alpha_to_coverage)
        RETURN_IF_ERROR(check_shader(device, who, "fragment", desc->fragment, TBDR_STAGE_FRAGMENT));
    return TBDR_OK;
}

static tbdr_error refuse_enum(tbdr_device *device, subject who, const char *what) {
    return refuse(device, who, TBDR_ERROR_BAD_ENUM, "%s is none of the listed values; use the TBDR_ names",
                  what);
}

static tbdr_error check_attribute(tbdr_device *device, subject who, const tbdr_render_pipeline_desc *desc,
                                  uint32_t location) {
    const tbdr_attribute attribute = desc->attributes[location];
    if (attribute.format == TBDR_VERTEX_NONE) return TBDR_OK;
    if ((uint32_t)attribute.format >= TBDR_VERTEX_FORMAT_COUNT)
        return refuse_enum(device, who, "an attribute's format");
    if (attribute.buffer >= TBDR_MAX_VERTEX_BUFFERS)
        return refuse(device, who, TBDR_ERROR_LIMIT,
                      "attribute %u names vertex buffer %u; use a slot below %d", location, attribute.buffer,
                      TBDR_MAX_VERTEX_BUFFERS);
    const uint32_t given_stride = desc->buffers[attribute.buffer].stride_bytes;
    const uint32_t stride_bytes = given_stride == TBDR_STRIDE_ZERO ? 0 : given_stride;
    if (stride_bytes > TBDR_MAX_VERTEX_STRIDE || attribute.offset_bytes >= TBDR_MAX_VERTEX_STRIDE)
        return refuse(device, who, TBDR_ERROR_LIMIT,
                      "the vertices of attribute %u are over %d bytes long; split them among buffers",
                      location, TBDR_MAX_VERTEX_STRIDE);
    const uint32_t alignment = vertex_format_alignment(attribute.format);
    if (attribute.offset_bytes % alignment != 0 || stride_bytes % alignment != 0)
        return refuse(device, who, TBDR_ERROR_ALIGNMENT,
                      "attribute %u has offset %u and stride %u; make both multiples of %u", location,
                      attribute.offset_bytes, stride_bytes, alignment);
    return TBDR_OK;
}

static tbdr_error check_blend(tbdr_device *device, subject who, const tbdr_blend_component *blend,
                              uint32_t slot, uint32_t output) {
    if (max_u32(blend->src, blend->dst) > TBDR_FACTOR_ONE_MINUS_CONSTANT_ALPHA ||
        (uint32_t)blend->op > TBDR_BLEND_MAX)
        return refuse_enum(device, who, "a blend factor or operation");
    if (output != 0 && needs_second_color(blend))
        return refuse(
            device, who, TBDR_ERROR_BAD_VALUE,
            "colour %u blends with the shader's second colour, which only colour 0 can; use other factors",
            output);
    const bool has_factors = (blend->src != TBDR_FACTOR_DEFAULT && blend->src != TBDR_FACTOR_ONE) ||
                             (blend->dst != TBDR_FACTOR_DEFAULT && blend->dst != TBDR_FACTOR_ONE);
    if (blend->op >= TBDR_BLEND_MIN && has_factors)
        return refuse(device, who, TBDR_ERROR_BAD_VALUE,
                      "colour %u blends by MIN or MAX, which take no factors; leave both at TBDR_FACTOR_ONE",
                      slot);
    return TBDR_OK;
}

static tbdr_error check_target(tbdr_device *device, subject who, const tbdr_render_pipeline_desc *desc,
                               uint32_t slot) {
    const tbdr_color_target *const target = &desc->colors[slot];
    const uint32_t output = output_for_slot(desc, slot);
    if (output >= TBDR_MAX_COLOR_ATTACHMENTS)
        return refuse(device, who, TBDR_ERROR_LIMIT,
                      "colour %u is rerouted to the shader's output %u; use one below %d", slot, output,
                      TBDR_MAX_COLOR_ATTACHMENTS);
    if (target->write_mask > TBDR_WRITE_NONE) return refuse_enum(device, who, "a write mask");
    RETURN_IF_ERROR(check_blend(device, who, &target->blend.color, slot, output));
    return check_blend(device, who, &target->blend.alpha, slot, output);
}

static bool is_valid_face(const tbdr_stencil_face *face) {
    return (uint32_t)face->compare <= TBDR_COMPARE_ALWAYS &&
           (uint32_t)(face->fail | face->depth_fail | face->pass) <= TBDR_STENCIL_DECREMENT_WRAP;
}

static tbdr_error check_fixed_state(tbdr_device *device, subject who, const tbdr_render_pipeline_desc *desc) {
    const tbdr_depth_state *const depth = &desc->depth;
    if ((uint32_t)desc->topology > TBDR_TRIANGLE_FAN || (uint32_t)desc->cull > TBDR_CULL_BACK ||
        (uint32_t)desc->front_face > TBDR_FRONT_CW || (uint32_t)desc->polygon_mode > TBDR_POLYGON_POINT)
        return refuse_enum(device, who, "its topology, cull mode, front face or polygon mode");
    if (desc->line_width != 0 && !(desc->line_width >= 1 && desc->line_width <= (float)TBDR_MAX_LINE_WIDTH))
        return refuse(device, who, TBDR_ERROR_BAD_VALUE, "its lines are %g pixels wide; use 1 to %d",
                      (double)desc->line_width, TBDR_MAX_LINE_WIDTH);
    if ((uint32_t)depth->compare > TBDR_COMPARE_ALWAYS || !is_valid_face(&desc->stencil.front) ||
        !is_valid_face(&desc->stencil.back))
        return refuse_enum(device, who, "a depth or stencil comparison or operation");
    if (!isfinite(depth->bias_slope_scale) || !isfinite(depth->bias_clamp))
        return refuse(device, who, TBDR_ERROR_BAD_VALUE, "its depth bias is not finite; give it numbers");
    if (topology_corners(desc->topology) != 3 &&
        (depth->bias != 0 || depth->bias_slope_scale != 0 || depth->bias_clamp != 0))
        return refuse(device, who, TBDR_ERROR_BAD_VALUE,
                      "lines and points take no depth bias; set it to zero");
    for (uint32_t location = 0; location < TBDR_MAX_VARYINGS; location++)
        if (desc->varyings[location].components > 4)
            return refuse(device, who, TBDR_ERROR_LIMIT,
                          "varying %u has %u components; split it into varyings of at most 4", location,
                          desc->varyings[location].components);
    return TBDR_OK;
}

tbdr_error tbdr_create_render_pipeline(tbdr_device *device, tbdr_pipeline *handle,
                                       const tbdr_render_pipeline_desc *desc) {
    if (handle) handle->id = 0;
    if (!device || !handle || !desc) return refuse_null(device, __func__);
    const subject who = subject_of(OBJECT_PIPELINE, desc->label);
    RETURN_IF_ERROR(check_shaders(device, who, desc));
    RETURN_IF_ERROR(check_fixed_state(device, who, desc));
    for (uint32_t location = 0; location < TBDR_MAX_ATTRIBUTES; location++)
        RETURN_IF_ERROR(check_attribute(device, who, desc, location));
    for (uint32_t slot = 0; slot < TBDR_MAX_COLOR_ATTACHMENTS; slot++)
        RETURN_IF_ERROR(check_target(device, who, desc, slot));
    tbdr_render_pipeline_desc linked = *desc;
    RETURN_IF_ERROR(link_render_shaders(device, who, &linked));

    object *object;
    RETURN_IF_ERROR(object_create(device, OBJECT_PIPELINE, desc->label, &object));
    object->pipeline.kind = TBDR_PASS_RENDER;
    render_pipeline_init(&object->pipeline.render, &linked);
    object->pipeline.render.desc.label = object->label;
    adopt_position_part(&object->pipeline.render);
    return publish_pipeline(device, who, object, handle);
}
