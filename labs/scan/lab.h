/* The lab's inputs: one small number for each pixel, and a pass that shows their running sums.
 * The checker uses its own copy of this file. */
#ifndef LAB_H
#define LAB_H

#include <stdlib.h>

#include <tbdr/kit.h>
#include <tbdr/shader.h>

/* Storage slots. TOTALS is yours, for partial sums. */
enum { WORDS, SUMS, TOTALS };

typedef struct scan_uniforms {
    uint32_t count; /* of values: the picture's width times its height */
    uint32_t width;
    uint32_t shift;
} scan_uniforms;
TBDR_UNIFORMS(job, scan_uniforms, 0);

/* This frame's value at an index, from 0 to 3; past the end, 0. It loads one word. */
VFUNCTION vuint load_value(vlanes lanes, vuint index) {
    return vand(vshr(vload(vuint, WORDS, index), vuniform(job, shift)), 3);
}

TBDR_STATIC_VERTEX_SHADER(show_vertex) {
    const vvec2 corner = vvec2(vfloat(vand(vvertex_index(), 1)), vfloat(vshr(vvertex_index(), 1)));
    vout_position(vvec4(vfma(corner, 4.0f, -1.0f), 0.0f, 1.0f));
}

/* Red shows a sum's high bits, green the middle ones and blue the low ones, so any error is seen. */
TBDR_STATIC_FRAGMENT_SHADER(show_fragment) {
    const vvec2 pixel = vfrag_coord(vvec2);
    const vuint sum = vload(vuint, SUMS, vfma(vuint(pixel.y), vuniform(job, width), vuint(pixel.x)));
    const vuint red_green = vor(vand(vshr(sum, 11), 0xff), vshl(vand(vshr(sum, 3), 0xff), 8));
    vout_color(0, vvec4(vunpack_unorm4x8(vor(red_green, vshl(vand(sum, 7), 21))).rgb, 1.0f));
}

typedef struct inputs {
    uint32_t count;
    tbdr_buffer words;
    tbdr_buffer sums; /* fill it: sums[i] = value[0] + ... + value[i] */
    tbdr_texture color;
    tbdr_pipeline show;
} inputs;

static tbdr_buffer create_words(tbdr_device *device, const char *label, uint32_t count,
                                const uint32_t *data) {
    tbdr_buffer buffer;
    tbdr_create_buffer(device, &buffer,
                       &(tbdr_buffer_desc){.label = label, .size_bytes = count * sizeof *data, .data = data});
    return buffer;
}

static inputs create_inputs(const tbdr_scene_context *context) {
    inputs in = {.count = context->width * context->height};
    uint32_t *words = malloc(in.count * sizeof *words);
    if (!words) {
        tbdr_scene_fail(context, "out of memory");
        return in;
    }
    tbdr_random random = {context->seed};
    for (uint32_t i = 0; i < in.count; i++) words[i] = tbdr_random_bits(&random);
    in.words = create_words(context->device, "words", in.count, words);
    free(words);
    in.sums = create_words(context->device, "sums", in.count, NULL);
    in.color = tbdr_create_attachment(context, "color", TBDR_FORMAT_RGBA8UNORM, 0);
    tbdr_render_pipeline_desc show = {.vertex = &show_vertex, .fragment = &show_fragment};
    tbdr_create_render_pipeline(context->device, &in.show, &show);
    return in;
}

/* A pipeline whose workgroups are one group of 8 lanes. Its passes take the label too. */
typedef struct kernel {
    const char *label;
    tbdr_pipeline pipeline;
} kernel;

static kernel create_kernel(tbdr_device *device, const char *label, const tbdr_shader *shader) {
    kernel made = {.label = label};
    tbdr_compute_pipeline_desc desc = {.label = label, .compute = shader, .workgroup_size = {TBDR_LANES}};
    tbdr_create_compute_pipeline(device, &made.pipeline, &desc);
    return made;
}

static void bind_inputs(const tbdr_scene_context *context, const inputs *in) {
    scan_uniforms uniforms = {in->count, context->width, 2 * (context->frame % 16)};
    tbdr_set_uniforms(context->device, 0, &uniforms, sizeof uniforms);
    tbdr_set_storage_buffer(context->device, WORDS, in->words, 0);
    tbdr_set_storage_buffer(context->device, SUMS, in->sums, 0);
}

/* A whole compute pass, with all three slots bound. */
static void run_kernel(const tbdr_scene_context *context, const inputs *in, tbdr_buffer totals, kernel job,
                       uint32_t workgroups) {
    tbdr_begin_compute_pass(context->device, &(tbdr_compute_pass_desc){.label = job.label});
    tbdr_set_pipeline(context->device, job.pipeline);
    bind_inputs(context, in);
    tbdr_set_storage_buffer(context->device, TOTALS, totals, 0);
    tbdr_dispatch(context->device, workgroups, 1, 1);
    tbdr_end_compute_pass(context->device);
}

/* Draws the sums and presents them. */
static void show_sums(const tbdr_scene_context *context, const inputs *in) {
    tbdr_begin_render_pass(context->device,
                           &(tbdr_render_pass_desc){.label = "show", .colors[0].texture = in->color});
    tbdr_set_pipeline(context->device, in->show);
    bind_inputs(context, in);
    tbdr_draw(context->device, 3, 1, 0, 0);
    tbdr_end_render_pass(context->device);
    tbdr_present(context->device, in->color);
}

#endif
