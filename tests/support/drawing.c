/* Builds drawings, and draws them through the public API. */
#include "drawing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "drawing_shaders.h"

drawing *drawing_new(uint32_t width, uint32_t height) {
    drawing *plan = test_allocate(1, sizeof *plan);
    plan->width = width;
    plan->height = height;
    plan->samples = plan->views = plan->color_count = 1;
    plan->color_formats[0] = TBDR_FORMAT_RGBA32FLOAT;
    plan->depth_format = TBDR_FORMAT_DEPTH32FLOAT;
    plan->depth_clear = 1;
    return plan;
}

void drawing_free(drawing *plan) {
    for (uint32_t i = 0; i < plan->draw_count; i++) {
        free(plan->draws[i].vertices);
        free(plan->draws[i].indices);
    }
    free(plan->texels);
    free(plan);
}

drawing_draw *drawing_add_draw(drawing *plan, uint32_t vertex_count) {
    assert_true(plan->draw_count < DRAWING_MAX_DRAWS);
    drawing_draw *draw = &plan->draws[plan->draw_count++];
    draw->vertices = test_allocate(vertex_count, sizeof *draw->vertices);
    draw->vertex_count = vertex_count;
    return draw;
}

drawing_draw *drawing_add_fill(drawing *plan, const float color[4], float depth) {
    static const float corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    drawing_draw *draw = drawing_add_draw(plan, 6);
    for (int i = 0; i < 6; i++) {
        float u = corners[i][0], v = corners[i][1];
        draw->vertices[i] = (drawing_vertex){.position = {2 * u - 1, 1 - 2 * v, depth, 1}, .uv = {u, v}};
        memcpy(draw->vertices[i].color, color, 4 * sizeof(float));
    }
    return draw;
}

void drawing_place(const drawing *plan, drawing_vertex *vertex, double x, double y, double depth, double w) {
    vertex->position[0] = (float)((2 * x / plan->width - 1) * w);
    vertex->position[1] = (float)((1 - 2 * y / plan->height) * w);
    vertex->position[2] = (float)(depth * w);
    vertex->position[3] = (float)w;
}

size_t drawing_layer_bytes(const tbdr_texture_desc *desc, uint32_t level) {
    const tbdr_format_info *format = tbdr_get_format_info(desc->format);
    size_t columns = (test_level_size(desc->width, level) + format->block_size - 1) / format->block_size;
    size_t rows = (test_level_size(desc->height, level) + format->block_size - 1) / format->block_size;
    return columns * rows * format->block_bytes;
}

size_t drawing_add_texture(drawing *plan, const tbdr_texture_desc *desc) {
    size_t size_bytes = 0;
    for (uint32_t level = 0; level < desc->levels; level++)
        size_bytes += desc->layers * drawing_layer_bytes(desc, level);
    plan->texture = *desc;
    plan->texture.label = "texture";
    plan->texels = test_allocate(size_bytes, 1);
    return size_bytes;
}

void drawing_rectangles(const drawing *plan, const drawing_draw *draw, float viewport[6],
                        uint32_t scissor[4]) {
    const float whole_viewport[6] = {0, 0, (float)plan->width, (float)plan->height, 0, 1};
    const uint32_t whole_scissor[4] = {0, 0, plan->width, plan->height};
    memcpy(viewport, draw->viewport[2] != 0 ? draw->viewport : whole_viewport, sizeof whole_viewport);
    memcpy(scissor, draw->scissor[2] ? draw->scissor : whole_scissor, sizeof whole_scissor);
}

tbdr_format drawing_image_format(const drawing *plan, int image) {
    return image == DRAWING_DEPTH ? plan->depth_format
                                  : plan->color_formats[image == DRAWING_RESOLVED ? 0 : image];
}

/* ---- Uploading ---- */

static tbdr_texture create_attachment(tbdr_device *device, const drawing *plan, tbdr_texture_desc desc) {
    desc.width = plan->width;
    desc.height = plan->height;
    desc.kind = plan->views > 1 ? TBDR_TEXTURE_ARRAY : TBDR_TEXTURE_2D;
    desc.layers = plan->views;
    tbdr_texture texture;
    tbdr_create_texture(device, &texture, &desc);
    return texture;
}

static void create_attachments(drawing_objects *objects) {
    const drawing *plan = objects->plan;
    for (uint32_t i = 0; i < plan->color_count; i++) {
        tbdr_texture_desc color = {
            .label = drawing_image_name((int)i), .format = plan->color_formats[i], .samples = plan->samples};
        objects->colors[i] = create_attachment(objects->device, plan, color);
    }
    tbdr_texture_desc resolved = {.label = "resolved", .format = plan->color_formats[0]};
    if (plan->samples > 1 && plan->color_count)
        objects->resolved = create_attachment(objects->device, plan, resolved);
    tbdr_texture_desc depth = {.label = "depth", .format = plan->depth_format, .samples = plan->samples};
    if (plan->transient_depth) depth.usage = TBDR_USAGE_ATTACHMENT | TBDR_USAGE_TRANSIENT;
    if (plan->has_depth) objects->depth = create_attachment(objects->device, plan, depth);
}

static tbdr_texture upload_texture(tbdr_device *device, const drawing *plan) {
    tbdr_region region = {0};
    tbdr_create_texture(device, &region.texture, &plan->texture);
    const uint8_t *texels = plan->texels;
    for (region.level = 0; region.level < plan->texture.levels; region.level++) {
        size_t size_bytes = drawing_layer_bytes(&plan->texture, region.level);
        for (region.layer = 0; region.layer < plan->texture.layers; region.layer++, texels += size_bytes)
            tbdr_write_texture(device, &region, texels, size_bytes);
    }
    return region.texture;
}

static tbdr_buffer upload(tbdr_device *device, const char *label, const void *data, size_t size_bytes) {
    tbdr_buffer buffer;
    tbdr_create_buffer(device, &buffer,
                       &(tbdr_buffer_desc){.label = label, .size_bytes = size_bytes, .data = data});
    return buffer;
}

static tbdr_buffer upload_indices(tbdr_device *device, const drawing_draw *draw) {
    size_t size_bytes;
    void *indices = drawing_pack_indices(draw, &size_bytes);
    tbdr_buffer buffer = upload(device, "indices", indices, size_bytes);
    free(indices);
    return buffer;
}

void *drawing_pack_indices(const drawing_draw *draw, size_t *size_bytes) {
    bool narrow = draw->index_format == TBDR_INDEX_UINT16;
    *size_bytes = ((size_t)draw->index_count * (narrow ? 2 : 4) + 3) / 4 * 4;
    void *packed = test_allocate(*size_bytes, 1);
    for (uint32_t i = 0; i < draw->index_count; i++) {
        uint32_t index = draw->indices[i] == DRAWING_RESTART ? UINT32_MAX : draw->indices[i];
        if (narrow) ((uint16_t *)packed)[i] = (uint16_t)index;
        if (!narrow) ((uint32_t *)packed)[i] = index;
    }
    return packed;
}

static tbdr_pipeline create_pipeline(tbdr_device *device, const drawing_draw *draw) {
    tbdr_render_pipeline_desc desc = draw->state;
    desc.label = "drawing";
    desc.vertex = drawing_vertex_shader();
    desc.position = draw->split_position ? drawing_position_shader() : NULL;
    desc.fragment = drawing_fragment_shader(draw->shading);
    desc.buffers[0].stride_bytes = sizeof(drawing_vertex);
    desc.buffers[1].per_instance = true;
    desc.attributes[0] = (tbdr_attribute){TBDR_VERTEX_FLOAT32X4, offsetof(drawing_vertex, position), 0, true};
    desc.attributes[1] = (tbdr_attribute){TBDR_VERTEX_FLOAT32X4, offsetof(drawing_vertex, color), 0, false};
    desc.attributes[2] = (tbdr_attribute){TBDR_VERTEX_FLOAT32X4, offsetof(drawing_vertex, uv), 0, false};
    desc.attributes[3] = (tbdr_attribute){TBDR_VERTEX_FLOAT32X2, 0, 1, true};
    if (draw->packed_format)
        desc.attributes[1] =
            (tbdr_attribute){draw->packed_format, offsetof(drawing_vertex, packed), 0, false};
    desc.varyings[0].components = desc.varyings[1].components = 4;
    tbdr_pipeline pipeline;
    tbdr_create_render_pipeline(device, &pipeline, &desc);
    return pipeline;
}

drawing_objects drawing_upload(tbdr_device *device, const drawing *plan) {
    drawing_objects objects = {.plan = plan, .device = device};
    create_attachments(&objects);
    if (plan->texture.width) objects.texture = upload_texture(device, plan);
    for (uint32_t i = 0; i < plan->draw_count; i++) {
        const drawing_draw *draw = &plan->draws[i];
        objects.draws[i].pipeline = create_pipeline(device, draw);
        tbdr_create_sampler(device, &objects.draws[i].sampler, &draw->sampler);
        objects.draws[i].vertices =
            upload(device, "vertices", draw->vertices, draw->vertex_count * sizeof *draw->vertices);
        objects.draws[i].instances =
            upload(device, "instances", draw->instance_shift, sizeof draw->instance_shift);
        if (draw->indices) objects.draws[i].indices = upload_indices(device, draw);
    }
    return objects;
}

/* ---- Drawing ---- */

static void begin_pass(const drawing_objects *objects, tbdr_load_op load) {
    const drawing *plan = objects->plan;
    tbdr_render_pass_desc pass = {.label = load == TBDR_LOAD_CLEAR ? "main" : "more", .views = plan->views};
    for (uint32_t i = 0; i < plan->color_count; i++) {
        pass.colors[i] = (tbdr_color_attachment){.texture = objects->colors[i], .load = load};
        memcpy(pass.colors[i].clear, plan->clear, sizeof plan->clear);
    }
    pass.colors[0].resolve.texture = objects->resolved;
    tbdr_load_op depth_load = plan->transient_depth ? TBDR_LOAD_CLEAR : load;
    tbdr_store_op depth_store = plan->transient_depth ? TBDR_STORE_DISCARD : TBDR_STORE_STORE;
    pass.depth = (tbdr_depth_attachment){.texture = objects->depth,
                                         .load = depth_load,
                                         .store = depth_store,
                                         .clear = plan->depth_clear,
                                         .clear_to_zero = plan->depth_clear == 0,
                                         .read_only = plan->read_only_depth && load == TBDR_LOAD_LOAD,
                                         .stencil_load = depth_load,
                                         .stencil_store = depth_store,
                                         .stencil_clear = plan->stencil_clear};
    tbdr_begin_render_pass(objects->device, &pass);
}

static void record_draw(const drawing_objects *objects, uint32_t index) {
    tbdr_device *device = objects->device;
    const drawing *plan = objects->plan;
    const drawing_draw *draw = &plan->draws[index];
    drawing_uniforms uniforms = {{plan->view_shift[0], plan->view_shift[1]}, draw->level};
    tbdr_set_pipeline(device, objects->draws[index].pipeline);
    tbdr_set_uniforms(device, 0, &uniforms, sizeof uniforms);
    tbdr_set_texture(device, 0, objects->texture, objects->draws[index].sampler);
    tbdr_set_vertex_buffer(device, 0, objects->draws[index].vertices, 0);
    tbdr_set_vertex_buffer(device, 1, objects->draws[index].instances, 0);
    tbdr_set_blend_constant(device, draw->blend_constant);
    tbdr_set_stencil_reference(device, draw->stencil_reference);
    float view[6];
    uint32_t scissor[4];
    drawing_rectangles(plan, draw, view, scissor);
    tbdr_set_viewport(device, view[0], view[1], view[2], view[3], view[4], view[5]);
    tbdr_set_scissor(device, scissor[0], scissor[1], scissor[2], scissor[3]);
    uint32_t instances = 1 + draw->extra_instances;
    if (draw->indices) {
        tbdr_set_index_buffer(device, objects->draws[index].indices, draw->index_format, 0);
        tbdr_draw_indexed(device, draw->index_count - draw->first, instances, draw->first, draw->base_vertex,
                          0);
    } else {
        tbdr_draw(device, draw->vertex_count - draw->first, instances, draw->first, 0);
    }
}

void drawing_run(const drawing_objects *objects) {
    tbdr_begin_frame(objects->device);
    begin_pass(objects, TBDR_LOAD_CLEAR);
    for (uint32_t i = 0; i < objects->plan->draw_count; i++) {
        if (objects->plan->draws[i].begins_pass) {
            tbdr_end_render_pass(objects->device);
            begin_pass(objects, TBDR_LOAD_LOAD);
        }
        record_draw(objects, i);
    }
    tbdr_end_render_pass(objects->device);
}

/* ---- Results ---- */

drawing_result drawing_read(const drawing_objects *objects) {
    assert_device_ok(objects->device);
    tbdr_texture textures[DRAWING_IMAGES];
    memcpy(textures, objects->colors, sizeof objects->colors);
    textures[DRAWING_DEPTH] = objects->plan->transient_depth ? (tbdr_texture){0} : objects->depth;
    textures[DRAWING_RESOLVED] = objects->resolved;
    drawing_result result = {.stats = test_copy_stats(objects->device)};
    for (uint32_t view = 0; view < objects->plan->views; view++)
        for (int i = 0; i < DRAWING_IMAGES; i++)
            if (textures[i].id)
                result.images[view][i] = test_read_image(objects->device, textures[i], 0, view);
    return result;
}

void drawing_free_result(drawing_result *result) {
    for (int view = 0; view < TBDR_MAX_VIEWS; view++)
        for (int i = 0; i < DRAWING_IMAGES; i++) test_free_image(&result->images[view][i]);
    free(result->stats);
    result->stats = NULL;
}

drawing_result drawing_render(const drawing *plan, const tbdr_device_desc *desc) {
    tbdr_device *device = test_device(desc);
    drawing_objects objects = drawing_upload(device, plan);
    drawing_run(&objects);
    drawing_result result = drawing_read(&objects);
    tbdr_destroy_device(device);
    return result;
}

const char *drawing_image_name(int image) {
    static const char *const names[DRAWING_IMAGES] = {"color",   "color 1", "color 2", "color 3", "color 4",
                                                      "color 5", "color 6", "color 7", "depth",   "resolved"};
    return names[image];
}

void assert_same_pictures(const drawing_result *actual, const drawing_result *expected, const char *what) {
    for (int view = 0; view < TBDR_MAX_VIEWS; view++) {
        for (int i = 0; i < DRAWING_IMAGES; i++) {
            char where[256];
            snprintf(where, sizeof where, "%s, %s of view %d", what, drawing_image_name(i), view);
            assert_images_match(&actual->images[view][i], &expected->images[view][i], 0, where);
        }
    }
}
