/* Our side: the public API, with shaders in C or in GLSL, on the lesson device, with every counter running.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "support/glsl.h"

typedef struct our_side {
    side base;
    const workload *work;
    tbdr_device *device;
    tbdr_render_pass_desc pass;
    tbdr_texture picture;
    tbdr_pipeline pipeline;
    tbdr_buffer positions, attributes, indices;
    tbdr_sampler sampler;
    tbdr_texture textures[];
} our_side;

static void check(const tbdr_device *device) {
    if (tbdr_first_error(device)) bench_fail("%s", tbdr_error_message(device));
}

static void draw_frame(side *self) {
    const our_side *ours = (const our_side *)self;
    const workload *work = ours->work;
    tbdr_device *device = ours->device;
    tbdr_begin_frame(device);
    tbdr_begin_render_pass(device, &ours->pass);
    tbdr_set_pipeline(device, ours->pipeline);
    tbdr_set_vertex_buffer(device, 0, ours->positions, 0);
    tbdr_set_vertex_buffer(device, 1, ours->attributes, 0);
    tbdr_set_index_buffer(device, ours->indices, TBDR_INDEX_UINT32, 0);
    tbdr_stock_material material = tbdr_stock_default_material(&work->stock);
    for (const workload_draw *draw = work->draws; draw < work->draws + work->draw_count; draw++) {
        memcpy(material.base_color, draw->base_color, sizeof material.base_color);
        tbdr_set_uniforms(device, TBDR_STOCK_UNIFORM_OBJECT, &draw->object, sizeof draw->object);
        tbdr_set_uniforms(device, TBDR_STOCK_UNIFORM_MATERIAL, &material, sizeof material);
        if (work->image_count)
            tbdr_set_texture(device, TBDR_STOCK_SLOT_BASE, ours->textures[draw->image], ours->sampler);
        tbdr_draw_indexed(device, draw->index_count, 1, draw->first_index, 0, 0);
    }
    tbdr_end_render_pass(device);
    tbdr_present(device, ours->picture);
    check(device);
}

static void read_picture(side *self, uint8_t *rgba) {
    const our_side *ours = (const our_side *)self;
    tbdr_read_texture(ours->device, &(tbdr_region){.texture = ours->picture}, rgba,
                      (uint64_t)ours->work->width * ours->work->height * 4);
    check(ours->device);
}

static void destroy(side *self) {
    tbdr_destroy_device(((our_side *)self)->device);
    free(self);
}

static void create_attachments(our_side *ours) {
    const workload *work = ours->work;
    tbdr_color_attachment *color = &ours->pass.colors[0];
    tbdr_texture_desc desc = {.label = "picture",
                              .width = work->width,
                              .height = work->height,
                              .format = TBDR_FORMAT_RGBA8UNORM_SRGB};
    tbdr_create_texture(ours->device, &ours->picture, &desc);
    color->texture = ours->picture;
    memcpy(color->clear, workload_background, sizeof color->clear);

    desc.samples = work->samples;
    desc.usage = TBDR_USAGE_ATTACHMENT | TBDR_USAGE_TRANSIENT;
    if (work->samples > 1) {
        desc.label = "samples";
        tbdr_create_texture(ours->device, &color->texture, &desc);
        color->store = TBDR_STORE_DISCARD;
        color->resolve.texture = ours->picture;
    }
    desc.label = "depth";
    desc.format = TBDR_FORMAT_DEPTH32FLOAT;
    tbdr_create_texture(ours->device, &ours->pass.depth.texture, &desc);
    ours->pass.depth.store = ours->pass.depth.stencil_store = TBDR_STORE_DISCARD;
}

static void upload_textures(our_side *ours) {
    tbdr_create_sampler(ours->device, &ours->sampler, &workload_sampler);
    for (uint32_t i = 0; i < ours->work->image_count; i++) {
        const workload_image *image = &ours->work->images[i];
        tbdr_create_texture(ours->device, &ours->textures[i],
                            &(tbdr_texture_desc){.label = "base map",
                                                 .width = image->width,
                                                 .height = image->height,
                                                 .format = TBDR_FORMAT_RGBA8UNORM_SRGB,
                                                 .levels = TBDR_ALL_LEVELS,
                                                 .data = image->rgba});
        tbdr_generate_mips(ours->device, NULL, ours->textures[i]);
    }
}

static tbdr_buffer upload(tbdr_device *device, const void *data, uint64_t count, uint64_t size_bytes) {
    tbdr_buffer buffer;
    tbdr_create_buffer(device, &buffer, &(tbdr_buffer_desc){.size_bytes = count * size_bytes, .data = data});
    return buffer;
}

static const tbdr_shader *compile(const our_side *ours, const char *name, tbdr_stage stage) {
    char *const body = workload_glsl(ours->work, stage);
    const size_t size_bytes = strlen(body) + 16;
    char *const text = bench_allocate(size_bytes, 1);
    snprintf(text, size_bytes, "#version 450\n%s", body);
    const tbdr_shader *shader;
    test_try_glsl(ours->device, name, text, &shader);
    check(ours->device);
    free(text);
    free(body);
    return shader;
}

side *tbdr_side(const workload *work, uint32_t threads, counting_heap *heap) {
    our_side *ours = bench_allocate(1, sizeof *ours + work->image_count * sizeof *ours->textures);
    ours->base = (side){draw_frame, read_picture, destroy};
    ours->work = work;
    tbdr_device_desc device_desc = {.threads = threads};
    if (heap) device_desc.allocator = counting_allocator(heap);
    tbdr_error error = tbdr_create_device(&ours->device, &device_desc);
    if (error) bench_fail("%s", tbdr_error_rule(error));

    create_attachments(ours);
    upload_textures(ours);
    const tbdr_mesh *mesh = &work->mesh;
    ours->positions = upload(ours->device, work->positions, mesh->vertex_count, sizeof *work->positions);
    ours->attributes = upload(ours->device, work->attributes, mesh->vertex_count, work->stride_bytes);
    ours->indices = upload(ours->device, mesh->indices, mesh->index_count, sizeof *mesh->indices);
    tbdr_render_pipeline_desc pipeline = workload_pipeline(work);
    if (work->in_glsl) {
        pipeline.vertex = compile(ours, "bench.vert", TBDR_STAGE_VERTEX);
        pipeline.fragment = compile(ours, "bench.frag", TBDR_STAGE_FRAGMENT);
        memset(pipeline.varyings, 0, sizeof pipeline.varyings);
    }
    tbdr_create_render_pipeline(ours->device, &ours->pipeline, &pipeline);
    check(ours->device);
    return &ours->base;
}
