/* A scene in one file, shaders and all: a striped ring that turns. Open it with `tbdr view ring.c`. */
#include <tbdr/kit.h>
#include <tbdr/shader.h>

typedef struct ring_uniforms {
    tbdr_matrix clip_from_model;
    tbdr_matrix world_from_model;
    float stripes;
} ring_uniforms;
TBDR_UNIFORMS(ring, ring_uniforms, 0);

TBDR_STATIC_VERTEX_SHADER(ring_vertex) {
    vout_position(vtransform_point(vuniform(ring, clip_from_model.columns), vattribute(vvec3, 0)));
    vout_varying(0, vtransform(vmat3(vuniform(ring, world_from_model.columns)), vattribute(vvec3, 1)));
    vout_varying(1, vattribute(vvec2, 2).x);
}

TBDR_STATIC_FRAGMENT_SHADER(ring_fragment) {
    const vfloat light = vmax(vdot(vnormalize(vvarying(vvec3, 0)), vvec3(0.3f, 0.8f, 0.5f)), 0.05f);
    vvec3 color = vvec3(0.9f, 0.9f, 0.8f);
    VIF (vlt(vfract(vmul(vvarying(vfloat, 1), vuniform(ring, stripes))), 0.5f)) {
        const vfloat gloss = vpow(light, 40.0f);
        vset(color, vfma(vvec3(0.1f, 0.7f, 0.7f), gloss, vvec3(0.9f, 0.1f, 0.05f)));
    }
    vout_color(0, vvec4(vmul(color, light), 1.0f));
}

typedef struct ring_state {
    tbdr_texture color;
    tbdr_texture depth;
    tbdr_geometry torus;
    tbdr_pipeline pipeline;
} ring_state;

static void setup(const tbdr_scene_context *context) {
    ring_state *state = context->state;
    state->color = tbdr_create_attachment(context, "color", TBDR_FORMAT_RGBA8UNORM_SRGB, 0);
    state->depth = tbdr_create_attachment(context, "depth", TBDR_FORMAT_DEPTH32FLOAT, 0);
    tbdr_mesh mesh = {0};
    tbdr_add_torus(&mesh, tbdr_matrix_identity(), 0xffffff, 64, 0.35f);
    state->torus = tbdr_upload_mesh(context, "torus", &mesh);
    tbdr_render_pipeline_desc desc = {
        .vertex = &ring_vertex,
        .fragment = &ring_fragment,
        .attributes = TBDR_MESH_ATTRIBUTES,
        .varyings = {{.components = 3}, {.components = 1}},
        .cull = TBDR_CULL_BACK,
        .depth = {.compare = TBDR_COMPARE_LESS, .write = true},
    };
    tbdr_create_render_pipeline(context->device, &state->pipeline, &desc);
}

static void draw(const tbdr_scene_context *context) {
    const ring_state *state = context->state;
    tbdr_device *device = context->device;
    tbdr_camera_view camera = tbdr_aim_camera(context, &(tbdr_camera){.eye = {0, 2.2f, 3}});
    tbdr_matrix turn = tbdr_matrix_rotation((tbdr_float3){1, 2, 0}, context->seconds);
    ring_uniforms uniforms = {tbdr_matrix_multiply(camera.view_projection, turn), turn,
                              (float)tbdr_parameter_value(context, "stripes")};
    tbdr_render_pass_desc pass = {
        .label = "main",
        .colors[0] = {.texture = state->color, .clear = {0.02f, 0.1f, 0.2f, 1}},
        .depth = {.texture = state->depth, .store = TBDR_STORE_DISCARD},
    };
    tbdr_begin_render_pass(device, &pass);
    tbdr_set_pipeline(device, state->pipeline);
    tbdr_set_uniforms(device, 0, &uniforms, sizeof uniforms);
    tbdr_draw_geometry(device, state->torus, 1);
    tbdr_end_render_pass(device);
    tbdr_present(device, state->color);
}

static const tbdr_parameter parameters[] = {
    {.name = "stripes", .description = "red stripes around the ring", .initial = 4, .min = 1, .max = 1000},
    {0},
};

const tbdr_scene scene = {
    .name = "ring",
    .description = "a striped ring that turns",
    .parameters = parameters,
    .state_bytes = sizeof(ring_state),
    .setup = setup,
    .draw = draw,
};
