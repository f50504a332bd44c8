/* The lab's inputs: globes to light through a G-buffer, and thin hoops that need MSAA.
 * The checker uses its own copy of this file. */
#ifndef LAB_H
#define LAB_H

#include <tbdr/kit.h>
#include <tbdr/shader.h>

typedef struct inputs {
    tbdr_geometry globes;
    tbdr_geometry hoops;
} inputs;

TBDR_UNIFORMS(camera, tbdr_matrix, 0);

TBDR_STATIC_VERTEX_SHADER(mesh_vertex) {
    vout_position(vtransform_point(vuniform(camera, columns), vattribute(vvec3, 0)));
    vout_varying(0, vattribute(vvec3, 3));
    vout_varying(1, vattribute(vvec3, 1));
}

/* One triangle that covers the screen. */
TBDR_STATIC_VERTEX_SHADER(screen_vertex) {
    const vint corner = vvertex_index();
    vout_position(
        vvec4(vselect(veq(corner, 1), 3.0f, -1.0f), vselect(veq(corner, 2), 3.0f, -1.0f), 0.0f, 1.0f));
}

/* A mesh's colour, and its normal packed into 0 to 1. For the fragment shaders of mesh_pipeline(). */
VFUNCTION vvec4 surface_albedo(vlanes lanes) { return vvec4(vvarying(vvec3, 0), 1.0f); }
VFUNCTION vvec4 surface_normal(vlanes lanes) {
    return vvec4(vfma(vnormalize(vvarying(vvec3, 1)), 0.5f, 0.5f), 1.0f);
}

/* The lit colour of a pixel of the G-buffer. Where nothing was drawn, both are zero and this is the sky. */
VFUNCTION vvec4 light_surface(vlanes lanes, vvec4 albedo, vvec4 packed_normal) {
    const vvec3 normal = vfma(packed_normal.xyz, 2.0f, -1.0f);
    const vfloat sun = vmax(vdot(normal, vvec3(0.5f, 0.7f, 0.5f)), 0.0f);
    const vfloat moon = vmax(vdot(normal, vvec3(-0.9f, 0.1f, 0.4f)), 0.0f);
    const vvec3 light = vfma(vvec3(1.0f, 0.85f, 0.6f), sun, vfma(vvec3(0.1f, 0.2f, 0.6f), moon, 0.03f));
    return vvec4(vmix(vvec3(0.01f, 0.012f, 0.03f), vmul(albedo.rgb, light), albedo.a), 1.0f);
}

static inputs create_inputs(const tbdr_scene_context *context) {
    tbdr_random random = {context->seed};
    tbdr_mesh globes = {0}, hoops = {0};
    for (int i = -1; i <= 1; i++) {
        float size = tbdr_random_range(&random, 0.6f, 0.85f);
        float tilt = tbdr_random_range(&random, -0.6f, 0.6f);
        uint32_t rgb = (tbdr_random_bits(&random) & 0xffffff) | 0x707070;
        tbdr_matrix place =
            tbdr_matrix_place((tbdr_float3){2.3f * (float)i, 0, 0}, (tbdr_float3){size, size, size}, 0);
        tbdr_matrix hoop = tbdr_matrix_multiply(tbdr_matrix_rotation((tbdr_float3){1, 0, 1}, tilt),
                                                tbdr_matrix_scaling((tbdr_float3){1.45f, 1.45f, 1.45f}));
        tbdr_add_sphere(&globes, place, rgb, 32);
        tbdr_add_torus(&hoops, tbdr_matrix_multiply(place, hoop), 0xffe9b0, 40, 0.012f);
    }
    inputs in = {.globes = tbdr_upload_mesh(context, "globes", &globes)};
    in.hoops = tbdr_upload_mesh(context, "hoops", &hoops);
    return in;
}

/* A texture of the picture's size with 4 samples a pixel. `usage` is tbdr_usage bits, or 0 for any use. */
static tbdr_texture create_4x(const tbdr_scene_context *context, const char *label, tbdr_format format,
                              uint32_t usage) {
    tbdr_texture texture;
    tbdr_texture_desc desc = {label, context->width, context->height, format, .samples = 4, .usage = usage};
    tbdr_create_texture(context->device, &texture, &desc);
    return texture;
}

/* Each starts a pipeline: for meshes, with the depth test; and for the whole screen, without. */
static tbdr_render_pipeline_desc mesh_pipeline(const tbdr_shader *fragment) {
    return (tbdr_render_pipeline_desc){
        .vertex = &mesh_vertex,
        .fragment = fragment,
        .attributes = TBDR_MESH_ATTRIBUTES,
        .varyings = {{.components = 3}, {.components = 3}},
        .cull = TBDR_CULL_BACK,
        .depth = {.compare = TBDR_COMPARE_LESS, .write = true},
    };
}
static tbdr_render_pipeline_desc screen_pipeline(const tbdr_shader *fragment) {
    return (tbdr_render_pipeline_desc){.vertex = &screen_vertex, .fragment = fragment};
}

static void draw_mesh(const tbdr_scene_context *context, tbdr_pipeline pipeline, tbdr_geometry mesh) {
    tbdr_camera camera = {.eye = {2 * tbdr_sinf(0.7f * context->seconds), 1.5f, 5.2f}};
    tbdr_matrix clip_from_world = tbdr_aim_camera(context, &camera).view_projection;
    tbdr_set_pipeline(context->device, pipeline);
    tbdr_set_uniforms(context->device, 0, &clip_from_world, sizeof clip_from_world);
    tbdr_draw_geometry(context->device, mesh, 1);
}

static void draw_screen(tbdr_device *device, tbdr_pipeline pipeline) {
    tbdr_set_pipeline(device, pipeline);
    tbdr_draw(device, 3, 1, 0, 0);
}

#endif
