/* The frame that docs/memory-model.md works by hand. Try: tbdr render examples/by_hand.c */
#include <tbdr/kit.h>
#include <tbdr/shader.h>

enum { SIDE = 32 };

typedef struct square_uniforms {
    tbdr_matrix clip_from_object; /* the first 64 bytes */
    float tint[4];
} square_uniforms;
TBDR_UNIFORMS(square, square_uniforms, 0);

TBDR_STATIC_VERTEX_SHADER(square_vertex) {
    vout_position(vtransform_point(vuniform(square, clip_from_object), vattribute(vvec3, 0)));
    vout_varying(0, vattribute(vvec2, 1));
}

TBDR_STATIC_FRAGMENT_SHADER(square_fragment) {
    const vfloat brightness = vload(vfloat, 0, vint(vfrag_coord(vfloat)));
    vout_color(0, vmul(vmul(vtexture(0, vvarying(vvec2, 0)), vuniform(square, tint)), brightness));
}

typedef struct square_state {
    tbdr_texture color, depth, resolved, pattern;
    tbdr_buffer vertices, indices, columns;
    tbdr_pipeline pipeline;
} square_state;

static void create_textures(tbdr_device *device, square_state *state) {
    tbdr_create_texture(device, &state->color, &(tbdr_texture_desc){"color", SIDE, SIDE, .samples = 4});
    tbdr_create_texture(
        device, &state->depth,
        &(tbdr_texture_desc){"depth", SIDE, SIDE, .format = TBDR_FORMAT_DEPTH32FLOAT, .samples = 4});
    tbdr_create_texture(device, &state->resolved, &(tbdr_texture_desc){"resolved", SIDE, SIDE, .samples = 1});
    uint32_t checks[SIDE * SIDE];
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        checks[i] = (i / 8 + i / SIDE / 8) % 2 ? 0xffffffff : 0xff606060;
    tbdr_create_texture(device, &state->pattern,
                        &(tbdr_texture_desc){"pattern", SIDE, SIDE, .levels = 2, .data = checks});
}

static void setup(const tbdr_scene_context *context) {
    static const float vertices[4][5] = {
        {-1, 1, 0, 0, 0}, {-1, -1, 0, 0, 1}, {1, 1, 0, 1, 0}, {1, -1, 0, 1, 1}};
    static const uint16_t indices[6] = {0, 1, 2, 2, 1, 3};
    float columns[SIDE];
    for (int x = 0; x < SIDE; x++) columns[x] = (float)x / 24;
    tbdr_device *device = context->device;
    square_state *state = context->state;
    create_textures(device, state);
    tbdr_create_buffer(device, &state->vertices,
                       &(tbdr_buffer_desc){"vertices", sizeof vertices, .data = vertices});
    tbdr_create_buffer(device, &state->indices,
                       &(tbdr_buffer_desc){"indices", sizeof indices, .data = indices});
    tbdr_create_buffer(device, &state->columns,
                       &(tbdr_buffer_desc){"columns", sizeof columns, .data = columns});
    tbdr_create_render_pipeline(device, &state->pipeline,
                                &(tbdr_render_pipeline_desc){
                                    .label = "square",
                                    .vertex = &square_vertex,
                                    .fragment = &square_fragment,
                                    .attributes = {{.format = TBDR_VERTEX_FLOAT32X3},
                                                   {.format = TBDR_VERTEX_FLOAT32X2, .offset_bytes = 12}},
                                    .varyings[0].components = 2,
                                    .depth = {.compare = TBDR_COMPARE_LESS, .write = true},
                                });
}

static void draw(const tbdr_scene_context *context) {
    tbdr_device *device = context->device;
    const square_state *state = context->state;
    const square_uniforms uniforms = {tbdr_matrix_scaling((tbdr_float3){0.5f, 0.5f, 1}), {1, 0.7f, 0.2f, 1}};
    tbdr_generate_mips(device, "mips", state->pattern);
    tbdr_begin_render_pass(
        device, &(tbdr_render_pass_desc){
                    .label = "main",
                    .colors[0] = {.texture = state->color,
                                  .load = TBDR_LOAD_LOAD,
                                  .resolve.texture = state->resolved},
                    .depth = {.texture = state->depth, .load = TBDR_LOAD_CLEAR, .store = TBDR_STORE_DISCARD},
                });
    tbdr_set_pipeline(device, state->pipeline);
    tbdr_set_uniforms(device, 0, &uniforms, sizeof uniforms);
    tbdr_set_texture(device, 0, state->pattern, (tbdr_sampler){0});
    tbdr_set_storage_buffer(device, 0, state->columns, 0);
    tbdr_set_vertex_buffer(device, 0, state->vertices, 0);
    tbdr_set_index_buffer(device, state->indices, TBDR_INDEX_UINT16, 0);
    tbdr_draw_indexed(device, 6, 1, 0, 0, 0);
    tbdr_end_render_pass(device);
    tbdr_present(device, state->resolved);
}

const tbdr_scene scene = {.name = "by_hand",
                          .description = "one textured square, small enough to bill by hand",
                          .state_bytes = sizeof(square_state),
                          .setup = setup,
                          .draw = draw,
                          .width = SIDE,
                          .height = SIDE};
