#include "capture/descriptors.h"

enum { ALL_ASPECTS = TBDR_ASPECT_COLOR | TBDR_ASPECT_DEPTH | TBDR_ASPECT_STENCIL };

/* ---- Handles ---- */

static void code_id(codec *c, handle_kind kind, uint64_t *id) {
    any_handle handle = {*id};
    c->code_handle(c, kind, &handle);
    *id = handle.id;
}

void code_tbdr_buffer(codec *c, tbdr_buffer *v) { code_id(c, HANDLE_BUFFER, &v->id); }
void code_tbdr_texture(codec *c, tbdr_texture *v) { code_id(c, HANDLE_TEXTURE, &v->id); }
void code_tbdr_sampler(codec *c, tbdr_sampler *v) { code_id(c, HANDLE_SAMPLER, &v->id); }
void code_tbdr_pipeline(codec *c, tbdr_pipeline *v) { code_id(c, HANDLE_PIPELINE, &v->id); }

static void code_shader(codec *c, const tbdr_shader **v) {
    any_handle handle = {0};
    handle.shader = *v;
    c->code_handle(c, HANDLE_SHADER, &handle);
    *v = handle.shader;
}

/* ---- Resources ---- */

static void code_tbdr_buffer_desc(codec *c, tbdr_buffer_desc *v) {
    code_nullable_text(c, &v->label);
    CODE_UP_TO(c, v->size_bytes, TBDR_MAX_RESOURCE_SIZE);
    code_uint32_t(c, &v->usage);
    /* Left out, since contents come apart: data, borrowed. */
}

void code_placed_buffer(codec *c, placed_buffer *v) {
    code_tbdr_buffer_desc(c, &v->desc);
    code_uint64_t(c, &v->address);
}

static void code_tbdr_block_shape(codec *c, tbdr_block_shape *v) {
    code_uint32_t(c, &v->width);
    code_uint32_t(c, &v->height);
    code_uint32_t(c, &v->bytes);
}

static void code_tbdr_texture_desc(codec *c, tbdr_texture_desc *v) {
    code_nullable_text(c, &v->label);
    CODE_UP_TO(c, v->width, TBDR_MAX_BUFFER_TEXELS);
    CODE_UP_TO(c, v->height, TBDR_MAX_TEXTURE_SIZE);
    CODE_UP_TO(c, v->format, TBDR_FORMAT_COUNT - 1);
    CODE_UP_TO(c, v->kind, TBDR_TEXTURE_BUFFER);
    CODE_UP_TO(c, v->layers, TBDR_MAX_TEXTURE_LAYERS);
    code_uint32_t(c, &v->levels);
    code_uint32_t(c, &v->samples);
    code_uint32_t(c, &v->usage);
    code_tbdr_buffer(c, &v->buffer);
    code_uint64_t(c, &v->buffer_offset_bytes);
    code_tbdr_block_shape(c, &v->billed_as);
    /* Left out, since contents come apart: data. */
}

void code_placed_texture(codec *c, placed_texture *v) {
    code_tbdr_texture_desc(c, &v->desc);
    code_uint64_t(c, &v->address);
    code_uint64_t(c, &v->stencil_address);
}

static void code_tbdr_swizzle(codec *c, tbdr_swizzle *v) { CODE_UP_TO(c, *v, TBDR_SWIZZLE_ALPHA); }

void code_tbdr_view_desc(codec *c, tbdr_view_desc *v) {
    code_tbdr_texture(c, &v->texture);
    CODE_UP_TO(c, v->kind, TBDR_TEXTURE_BUFFER);
    code_uint32_t(c, &v->first_level);
    code_uint32_t(c, &v->levels);
    code_uint32_t(c, &v->first_layer);
    code_uint32_t(c, &v->layers);
    code_bool(c, &v->reinterprets);
    CODE_UP_TO(c, v->format, TBDR_FORMAT_COUNT - 1);
    CODE_UP_TO(c, v->aspect, ALL_ASPECTS);
    CODE_EACH(c, tbdr_swizzle, v->swizzle);
}

void code_tbdr_sampler_desc(codec *c, tbdr_sampler_desc *v) {
    code_nullable_text(c, &v->label);
    CODE_UP_TO(c, v->mag_filter, TBDR_FILTER_LINEAR);
    CODE_UP_TO(c, v->min_filter, TBDR_FILTER_LINEAR);
    CODE_UP_TO(c, v->mip_filter, TBDR_FILTER_LINEAR);
    CODE_UP_TO(c, v->address_u, TBDR_ADDRESS_MIRROR_CLAMP_TO_EDGE);
    CODE_UP_TO(c, v->address_v, TBDR_ADDRESS_MIRROR_CLAMP_TO_EDGE);
    CODE_UP_TO(c, v->address_w, TBDR_ADDRESS_MIRROR_CLAMP_TO_EDGE);
    CODE_UP_TO(c, v->compare, TBDR_COMPARE_ALWAYS);
    code_bool(c, &v->base_level_only);
    CODE_UP_TO(c, v->border, TBDR_BORDER_OPAQUE_WHITE);
    code_float(c, &v->lod_bias);
    code_float(c, &v->min_lod);
    code_float(c, &v->max_lod);
    code_bool(c, &v->max_lod_is_zero);
    code_uint32_t(c, &v->max_anisotropy);
    code_bool(c, &v->unnormalized);
}

void code_tbdr_region(codec *c, tbdr_region *v) {
    code_tbdr_texture(c, &v->texture);
    code_uint32_t(c, &v->level);
    code_uint32_t(c, &v->layer);
    code_uint32_t(c, &v->x);
    code_uint32_t(c, &v->y);
    code_uint32_t(c, &v->width);
    code_uint32_t(c, &v->height);
}

/* ---- Shaders and pipelines ---- */

static void code_chosen_slot(codec *c, chosen_slot *v) {
    CODE_UP_TO(c, v->kind, TBDR_BINDING_INPUT_ATTACHMENT);
    code_uint32_t(c, &v->set);
    code_uint32_t(c, &v->binding);
    code_uint32_t(c, &v->count);
    code_uint32_t(c, &v->slot);
}

static void code_tbdr_specialization(codec *c, tbdr_specialization *v) {
    code_uint32_t(c, &v->id);
    code_uint32_t(c, &v->bits);
}

void code_shader_recipe(codec *c, shader_recipe *v) {
    code_nullable_text(c, &v->label);
    code_nullable_text(c, &v->entry);
    code_uint32_t(c, &v->stages);
    code_tbdr_bytes(c, &v->spirv);
    CODE_UP_TO(c, v->constant_count, CAPTURE_MAX_CONSTANTS);
    for (uint32_t i = 0; i < v->constant_count; i++) code_tbdr_specialization(c, &v->constants[i]);
    CODE_UP_TO(c, v->slot_count, CAPTURE_MAX_BINDINGS);
    for (uint32_t i = 0; i < v->slot_count; i++) code_chosen_slot(c, &v->slots[i]);
}

static void code_tbdr_vertex_buffer_layout(codec *c, tbdr_vertex_buffer_layout *v) {
    code_uint32_t(c, &v->stride_bytes);
    code_bool(c, &v->per_instance);
}

static void code_tbdr_attribute(codec *c, tbdr_attribute *v) {
    CODE_UP_TO(c, v->format, TBDR_VERTEX_FORMAT_COUNT - 1);
    code_uint32_t(c, &v->offset_bytes);
    code_uint32_t(c, &v->buffer);
    code_bool(c, &v->position);
}

static void code_tbdr_varying(codec *c, tbdr_varying *v) {
    code_uint32_t(c, &v->components);
    code_bool(c, &v->flat);
    code_bool(c, &v->half);
    code_bool(c, &v->noperspective);
    code_bool(c, &v->centroid);
    code_bool(c, &v->sample);
}

static void code_tbdr_blend_component(codec *c, tbdr_blend_component *v) {
    CODE_UP_TO(c, v->src, TBDR_FACTOR_ONE_MINUS_CONSTANT_ALPHA);
    CODE_UP_TO(c, v->dst, TBDR_FACTOR_ONE_MINUS_CONSTANT_ALPHA);
    CODE_UP_TO(c, v->op, TBDR_BLEND_MAX);
}

static void code_tbdr_blend(codec *c, tbdr_blend *v) {
    code_tbdr_blend_component(c, &v->color);
    code_tbdr_blend_component(c, &v->alpha);
}

static void code_tbdr_color_target(codec *c, tbdr_color_target *v) {
    code_tbdr_blend(c, &v->blend);
    code_uint32_t(c, &v->write_mask);
    code_bool(c, &v->rerouted);
    code_uint32_t(c, &v->output);
}

static void code_tbdr_stencil_face(codec *c, tbdr_stencil_face *v) {
    CODE_UP_TO(c, v->compare, TBDR_COMPARE_ALWAYS);
    CODE_UP_TO(c, v->fail, TBDR_STENCIL_DECREMENT_WRAP);
    CODE_UP_TO(c, v->depth_fail, TBDR_STENCIL_DECREMENT_WRAP);
    CODE_UP_TO(c, v->pass, TBDR_STENCIL_DECREMENT_WRAP);
}

static void code_tbdr_stencil_state(codec *c, tbdr_stencil_state *v) {
    code_tbdr_stencil_face(c, &v->front);
    code_tbdr_stencil_face(c, &v->back);
    code_uint32_t(c, &v->read_mask);
    code_uint32_t(c, &v->write_mask);
    code_uint32_t(c, &v->back_read_mask);
    code_uint32_t(c, &v->back_write_mask);
}

static void code_tbdr_depth_state(codec *c, tbdr_depth_state *v) {
    CODE_UP_TO(c, v->compare, TBDR_COMPARE_ALWAYS);
    code_bool(c, &v->write);
    code_int32_t(c, &v->bias);
    code_float(c, &v->bias_slope_scale);
    code_float(c, &v->bias_clamp);
    code_bool(c, &v->clamp);
}

void code_tbdr_render_pipeline_desc(codec *c, tbdr_render_pipeline_desc *v) {
    code_nullable_text(c, &v->label);
    code_shader(c, &v->vertex);
    code_shader(c, &v->fragment);
    code_shader(c, &v->position);
    CODE_EACH(c, tbdr_vertex_buffer_layout, v->buffers);
    CODE_EACH(c, tbdr_attribute, v->attributes);
    CODE_EACH(c, tbdr_varying, v->varyings);
    CODE_UP_TO(c, v->topology, TBDR_TRIANGLE_FAN);
    CODE_UP_TO(c, v->cull, TBDR_CULL_BACK);
    CODE_UP_TO(c, v->front_face, TBDR_FRONT_CW);
    code_tbdr_depth_state(c, &v->depth);
    code_tbdr_stencil_state(c, &v->stencil);
    CODE_EACH(c, tbdr_color_target, v->colors);
    code_bool(c, &v->alpha_to_coverage);
    code_bool(c, &v->sample_shading);
    code_uint32_t(c, &v->masked_samples);
    code_bool(c, &v->never_restarts);
    CODE_UP_TO(c, v->polygon_mode, TBDR_POLYGON_POINT);
    code_float(c, &v->line_width);
}

void code_tbdr_compute_pipeline_desc(codec *c, tbdr_compute_pipeline_desc *v) {
    code_nullable_text(c, &v->label);
    code_shader(c, &v->compute);
    CODE_EACH(c, uint32_t, v->workgroup_size);
    code_uint32_t(c, &v->workgroup_memory_bytes);
    code_uint32_t(c, &v->registers);
}

/* ---- Passes ---- */

static void code_tbdr_rect(codec *c, tbdr_rect *v) {
    code_uint32_t(c, &v->x);
    code_uint32_t(c, &v->y);
    code_uint32_t(c, &v->width);
    code_uint32_t(c, &v->height);
}

static void code_tbdr_resolve_target(codec *c, tbdr_resolve_target *v) {
    code_tbdr_texture(c, &v->texture);
    code_uint32_t(c, &v->level);
    code_uint32_t(c, &v->layer);
    code_nullable_text(c, &v->label);
}

/* An attachment that is not there is its handle alone. */
static void code_tbdr_color_attachment(codec *c, tbdr_color_attachment *v) {
    code_tbdr_texture(c, &v->texture);
    if (v->texture.id == 0) return;
    code_uint32_t(c, &v->level);
    code_uint32_t(c, &v->layer);
    code_nullable_text(c, &v->label);
    CODE_UP_TO(c, v->load, TBDR_LOAD_DONT_CARE);
    CODE_UP_TO(c, v->store, TBDR_STORE_DISCARD);
    CODE_EACH(c, float, v->clear);
    CODE_EACH(c, uint32_t, v->clear_integers);
    code_tbdr_resolve_target(c, &v->resolve);
}

static void code_tbdr_depth_attachment(codec *c, tbdr_depth_attachment *v) {
    code_tbdr_texture(c, &v->texture);
    if (v->texture.id == 0) return;
    code_uint32_t(c, &v->level);
    code_uint32_t(c, &v->layer);
    code_nullable_text(c, &v->label);
    CODE_UP_TO(c, v->load, TBDR_LOAD_DONT_CARE);
    CODE_UP_TO(c, v->store, TBDR_STORE_DISCARD);
    code_float(c, &v->clear);
    code_bool(c, &v->clear_to_zero);
    code_bool(c, &v->read_only);
    CODE_UP_TO(c, v->stencil_load, TBDR_LOAD_DONT_CARE);
    CODE_UP_TO(c, v->stencil_store, TBDR_STORE_DISCARD);
    code_uint8_t(c, &v->stencil_clear);
    code_tbdr_resolve_target(c, &v->resolve);
    CODE_UP_TO(c, v->resolve_mode, TBDR_DEPTH_RESOLVE_MAX);
    code_bool(c, &v->skips_stencil_resolve);
    code_bool(c, &v->skips_stencil);
}

void code_tbdr_render_pass_desc(codec *c, tbdr_render_pass_desc *v) {
    code_nullable_text(c, &v->label);
    CODE_EACH(c, tbdr_color_attachment, v->colors);
    code_tbdr_depth_attachment(c, &v->depth);
    CODE_UP_TO(c, v->views, TBDR_MAX_VIEWS);
    code_uint32_t(c, &v->skipped_views);
    code_tbdr_rect(c, &v->area);
}

void code_tbdr_compute_pass_desc(codec *c, tbdr_compute_pass_desc *v) { code_nullable_text(c, &v->label); }

void code_tbdr_index_format(codec *c, tbdr_index_format *v) { CODE_UP_TO(c, *v, TBDR_INDEX_UINT16); }

void code_tbdr_clear_value(codec *c, tbdr_clear_value *v) {
    CODE_EACH(c, float, v->color);
    CODE_EACH(c, uint32_t, v->integers);
    code_float(c, &v->depth);
    code_uint8_t(c, &v->stencil);
}

void code_tbdr_clear_desc(codec *c, tbdr_clear_desc *v) {
    code_tbdr_rect(c, &v->rect);
    code_uint32_t(c, &v->aspects);
    code_uint32_t(c, &v->color_slot);
    code_tbdr_clear_value(c, &v->value);
}

void code_tbdr_indirect_desc(codec *c, tbdr_indirect_desc *v) {
    code_tbdr_buffer(c, &v->buffer);
    code_uint64_t(c, &v->offset_bytes);
    code_uint32_t(c, &v->count);
    code_uint32_t(c, &v->stride_bytes);
    code_bool(c, &v->indexed);
}

/* ---- Copies ---- */

void code_tbdr_buffer_texels(codec *c, tbdr_buffer_texels *v) {
    code_tbdr_buffer(c, &v->buffer);
    code_uint64_t(c, &v->offset_bytes);
    code_uint32_t(c, &v->row_pitch_bytes);
    CODE_UP_TO(c, v->aspect, ALL_ASPECTS);
}

static void code_tbdr_blit_box(codec *c, tbdr_blit_box *v) {
    code_tbdr_texture(c, &v->texture);
    code_uint32_t(c, &v->level);
    CODE_EACH(c, uint32_t, v->start);
    CODE_EACH(c, uint32_t, v->end);
}

void code_tbdr_blit_desc(codec *c, tbdr_blit_desc *v) {
    code_nullable_text(c, &v->label);
    code_tbdr_blit_box(c, &v->from);
    code_tbdr_blit_box(c, &v->to);
    CODE_UP_TO(c, v->filter, TBDR_FILTER_LINEAR);
    code_uint32_t(c, &v->aspects);
}

/* ---- What is no call of the program's ---- */

void code_buffer_contents(codec *c, buffer_contents *v) {
    code_tbdr_buffer(c, &v->buffer);
    CODE_UP_TO(c, v->offset_bytes, TBDR_MAX_RESOURCE_SIZE);
    code_tbdr_bytes(c, &v->bytes);
}

static void code_tbdr_image_state(codec *c, tbdr_image_state *v) {
    CODE_UP_TO(c, v->format, TBDR_FORMAT_COUNT - 1);
    code_uint32_t(c, &v->samples);
    code_tbdr_bytes(c, &v->texels);
    code_bool(c, &v->discarded);
    code_bool(c, &v->uncompressed_upload);
    code_bool(c, &v->gave_up_blocks);
    CODE_UP_TO(c, v->signature_shape, UINT16_MAX);
    code_tbdr_bytes(c, &v->signatures);
    code_uint32_t(c, &v->header_layout);
    code_tbdr_bytes(c, &v->headers);
    code_bool(c, &v->drawn);
}

void code_image_contents(codec *c, image_contents *v) {
    code_tbdr_texture(c, &v->texture);
    code_bool(c, &v->of_stencil_plane);
    code_uint32_t(c, &v->level);
    code_uint32_t(c, &v->layer);
    code_tbdr_image_state(c, &v->state);
}

void code_tbdr_l2_state(codec *c, tbdr_l2_state *v) {
    code_uint64_t(c, &v->shape);
    code_tbdr_bytes(c, &v->lines);
}

static void code_text_list(codec *c, text_list *v) {
    CODE_UP_TO(c, v->count, CAPTURE_MAX_TEXTS);
    for (uint32_t i = 0; i < v->count; i++) code_nullable_text(c, &v->texts[i]);
}

void code_frame_origin(codec *c, frame_origin *v) {
    code_nullable_text(c, &v->program);
    code_nullable_text(c, &v->layer);
    code_nullable_text(c, &v->device);
    code_uint64_t(c, &v->frame);
    code_uint32_t(c, &v->model_version);
    code_text_list(c, &v->warnings);
    code_bool(c, &v->incomplete);
    code_text_list(c, &v->read_next);
}
