#include "state/pipeline.h"

#include "base/bits.h"

static void add_varyings(varying_layout *layout, const tbdr_varying varyings[TBDR_MAX_VARYINGS], bool flat) {
    for (uint32_t location = 0; location < TBDR_MAX_VARYINGS; location++) {
        const tbdr_varying varying = varyings[location];
        for (uint32_t c = 0; varying.flat == flat && c < varying.components; c++) {
            layout->half[layout->count] = varying.half;
            layout->row_set = tbdr_with_rows(layout->row_set, 4 * location + c, 1);
            layout->rows[layout->count++] = (uint8_t)(4 * location + c);
            layout->parameter_bytes += varying.half ? 2 : 4;
        }
    }
}

static varying_layout lay_out_varyings(const tbdr_varying varyings[TBDR_MAX_VARYINGS]) {
    varying_layout layout = {0};
    add_varyings(&layout, varyings, false);
    layout.smooth_count = layout.count;
    add_varyings(&layout, varyings, true);
    layout.host_floats = (uint32_t)round_up(layout.count, 4);
    return layout;
}

static void lay_out_attributes(render_pipeline *pipeline) {
    uint32_t ends[TBDR_MAX_VERTEX_BUFFERS] = {0};
    for (uint32_t location = 0; location < TBDR_MAX_ATTRIBUTES; location++) {
        const tbdr_attribute attribute = pipeline->desc.attributes[location];
        if (attribute.format == TBDR_VERTEX_NONE) continue;
        const vertex_format_layout *const format = vertex_format_layout_of(attribute.format);
        pipeline->attributes |= 1u << location;
        pipeline->position_attributes |= (uint32_t)(attribute.position || location == 0) << location;
        pipeline->vertex_buffers |= 1u << attribute.buffer;
        ends[attribute.buffer] = max_u32(
            ends[attribute.buffer], attribute.offset_bytes + format->components * format->component_bytes);
    }
    for (uint32_t slot = 0; slot < TBDR_MAX_VERTEX_BUFFERS; slot++) {
        uint32_t *const stride_bytes = &pipeline->desc.buffers[slot].stride_bytes;
        *stride_bytes = *stride_bytes == 0                  ? ends[slot]
                        : *stride_bytes == TBDR_STRIDE_ZERO ? 0
                                                            : *stride_bytes;
    }
}

static void complete_stencil_masks(uint32_t *front, uint32_t *back) {
    *front = *front == 0 ? UINT8_MAX : *front & UINT8_MAX;
    *back = *back == 0 ? *front : *back & UINT8_MAX;
}

static void complete_blend(tbdr_blend_component *blend) {
    if (blend->src == TBDR_FACTOR_DEFAULT) blend->src = TBDR_FACTOR_ONE;
    if (blend->dst == TBDR_FACTOR_DEFAULT) blend->dst = TBDR_FACTOR_ZERO;
}

static bool face_writes(const tbdr_stencil_face *face) {
    return face->fail || face->depth_fail || face->pass;
}
static bool face_tests(const tbdr_stencil_face *face) {
    return face->compare != TBDR_COMPARE_NONE && face->compare != TBDR_COMPARE_ALWAYS;
}

void render_pipeline_init(render_pipeline *pipeline, const tbdr_render_pipeline_desc *desc) {
    *pipeline = (render_pipeline){.desc = *desc,
                                  .vertex = program_of(desc->vertex),
                                  .position = program_of(desc->position),
                                  .fragment = program_of(desc->fragment)};
    if (desc->fragment) pipeline->varyings = lay_out_varyings(desc->varyings);
    lay_out_attributes(pipeline);
    for (uint32_t slot = 0; slot < TBDR_MAX_COLOR_ATTACHMENTS; slot++) {
        tbdr_color_target *const target = &pipeline->desc.colors[slot];
        complete_blend(&target->blend.color);
        complete_blend(&target->blend.alpha);
        if (target->write_mask == 0) target->write_mask = TBDR_WRITE_ALL;
    }
    tbdr_stencil_state *const stencil = &pipeline->desc.stencil;
    complete_stencil_masks(&stencil->read_mask, &stencil->back_read_mask);
    complete_stencil_masks(&stencil->write_mask, &stencil->back_write_mask);
    pipeline->writes_stencil = (stencil->write_mask != 0 && face_writes(&stencil->front)) ||
                               (stencil->back_write_mask != 0 && face_writes(&stencil->back));
    pipeline->uses_stencil =
        pipeline->writes_stencil || face_tests(&stencil->front) || face_tests(&stencil->back);
}
