/* The lab's inputs: two Julia sets, and the pass that runs your shader on every pixel.
 * The checker uses its own copy of this file. */
#ifndef LAB_H
#define LAB_H

#include <tbdr/kit.h>
#include <tbdr/shader.h>

enum { MAX_STEPS = 32 };

typedef struct julia_set {
    float constant[2];
    float tint[3];
} julia_set;

/* Even columns of pixels show the first set, and odd columns the second. */
typedef struct weave_uniforms {
    julia_set even;
    julia_set odd;
} weave_uniforms;
TBDR_UNIFORMS(weave, weave_uniforms, 0);

/* One triangle that covers the screen. Varying 0 is the pixel's point in the complex plane. */
TBDR_STATIC_VERTEX_SHADER(plane_vertex) {
    const vint corner = vvertex_index();
    const vvec2 position = vvec2(vselect(veq(corner, 1), 3.0f, -1.0f), vselect(veq(corner, 2), 3.0f, -1.0f));
    vout_position(vvec4(position, 0.0f, 1.0f));
    vout_varying(0, vmul(position, vvec2(1.92f, 1.08f)));
}

/* Whether the pixel's column is odd [4 instructions]. */
VFUNCTION vbool in_odd_column(vlanes lanes) { return veq(vand(vint(vfrag_coord(vfloat)), 1), 1); }

/* z * z + c, in complex numbers [5]. */
VFUNCTION vvec2 julia_step(vlanes lanes, vvec2 z, vvec2 c) {
    return vvec2(vsub(vfma(z.x, z.x, c.x), vmul(z.y, z.y)), vfma(vadd(z.x, z.x), z.y, c.y));
}

/* Whether z is still within the circle that it never returns to [3]. */
VFUNCTION vbool is_trapped(vlanes lanes, vvec2 z) { return vlt(vdot(z, z), 4.0f); }

/* The colour of a point that stayed trapped for so many steps [5]. */
VFUNCTION vvec4 glow(vlanes lanes, vfloat steps, vvec3 tint) {
    return vvec4(vmul(tint, vmul(vmul(steps, steps), 2.0f / (MAX_STEPS * MAX_STEPS))), 1.0f);
}

typedef struct inputs {
    tbdr_texture color;
    tbdr_pipeline pipeline;
} inputs;

static inputs create_inputs(const tbdr_scene_context *context, const tbdr_shader *fragment) {
    inputs in = {.color = tbdr_create_attachment(context, "color", TBDR_FORMAT_RGBA8UNORM_SRGB, 0)};
    tbdr_render_pipeline_desc desc = {
        .vertex = &plane_vertex, .fragment = fragment, .varyings = {{.components = 2}}};
    tbdr_create_render_pipeline(context->device, &in.pipeline, &desc);
    return in;
}

static void draw_weave(const tbdr_scene_context *context, const inputs *in) {
    tbdr_random random = {context->seed};
    float sway = 0.02f * tbdr_sinf(tbdr_random_range(&random, 0, 2 * TBDR_PI) + context->seconds);
    weave_uniforms uniforms = {
        .even = {{-0.79f + sway, 0.24f}, {1.0f, 0.35f, 0.05f}},
        .odd = {{-0.44f, 0.64f + sway}, {0.05f, 0.5f, 1.0f}},
    };
    tbdr_device *device = context->device;
    tbdr_begin_render_pass(device, &(tbdr_render_pass_desc){.label = "main", .colors[0].texture = in->color});
    tbdr_set_pipeline(device, in->pipeline);
    tbdr_set_uniforms(device, 0, &uniforms, sizeof uniforms);
    tbdr_draw(device, 3, 1, 0, 0);
    tbdr_end_render_pass(device);
    tbdr_present(device, in->color);
}

#endif
