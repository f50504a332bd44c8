/* G-buffer and MSAA. This is how a desktop renderer would do it: each step hands its result on through DRAM.
 */
#include "lab.h"

TBDR_STATIC_FRAGMENT_SHADER(gbuffer_fragment) {
    vout_color(0, surface_albedo(lanes));
    vout_color(1, surface_normal(lanes));
}

/* Lights each pixel once, from its sample 0. */
TBDR_STATIC_FRAGMENT_SHADER(lighting_fragment) {
    const vvec2 pixel = vfrag_coord(vvec2);
    const vint x = vint(pixel.x), y = vint(pixel.y);
    vout_color(0, light_surface(lanes, vtexel_fetch(0, x, y, 0), vtexel_fetch(1, x, y, 0)));
}

TBDR_STATIC_FRAGMENT_SHADER(hoop_fragment) { vout_color(0, surface_albedo(lanes)); }

typedef struct work {
    inputs in;
    tbdr_texture albedo, normal, depth, color, resolved;
    tbdr_pipeline gbuffer, lighting, hoops;
} work;

static void setup(const tbdr_scene_context *context) {
    work *my = context->state;
    my->in = create_inputs(context);
    my->albedo = create_4x(context, "albedo", TBDR_FORMAT_RGBA8UNORM_SRGB, 0);
    my->normal = create_4x(context, "normal", TBDR_FORMAT_RGB10A2UNORM, 0);
    my->depth = create_4x(context, "depth", TBDR_FORMAT_DEPTH32FLOAT, 0);
    my->color = create_4x(context, "color", TBDR_FORMAT_RGBA8UNORM_SRGB, 0);
    my->resolved = tbdr_create_attachment(context, "resolved", TBDR_FORMAT_RGBA8UNORM_SRGB, 0);

    tbdr_render_pipeline_desc gbuffer = mesh_pipeline(&gbuffer_fragment);
    tbdr_render_pipeline_desc lighting = screen_pipeline(&lighting_fragment);
    tbdr_render_pipeline_desc hoops = mesh_pipeline(&hoop_fragment);
    tbdr_create_render_pipeline(context->device, &my->gbuffer, &gbuffer);
    tbdr_create_render_pipeline(context->device, &my->lighting, &lighting);
    tbdr_create_render_pipeline(context->device, &my->hoops, &hoops);
}

/* An attachment is cleared and stored unless it says otherwise. */
static void draw(const tbdr_scene_context *context) {
    const work *my = context->state;
    tbdr_device *device = context->device;

    tbdr_render_pass_desc gbuffer = {
        .label = "gbuffer",
        .colors = {{.texture = my->albedo}, {.texture = my->normal}},
        .depth = {.texture = my->depth},
    };
    tbdr_begin_render_pass(device, &gbuffer);
    draw_mesh(context, my->gbuffer, my->in.globes);
    tbdr_end_render_pass(device);

    tbdr_render_pass_desc lighting = {
        .label = "lighting",
        .colors[0] = {.texture = my->color},
        .depth = {.texture = my->depth, .load = TBDR_LOAD_LOAD, .store = TBDR_STORE_DISCARD},
    };
    tbdr_begin_render_pass(device, &lighting);
    tbdr_set_texture(device, 0, my->albedo, (tbdr_sampler){0});
    tbdr_set_texture(device, 1, my->normal, (tbdr_sampler){0});
    draw_screen(device, my->lighting);
    draw_mesh(context, my->hoops, my->in.hoops);
    tbdr_end_render_pass(device);

    tbdr_render_pass_desc resolve = {
        .label = "resolve",
        .colors[0] = {.texture = my->color,
                      .load = TBDR_LOAD_LOAD,
                      .store = TBDR_STORE_DISCARD,
                      .resolve.texture = my->resolved},
    };
    tbdr_begin_render_pass(device, &resolve);
    tbdr_end_render_pass(device);

    tbdr_present(device, my->resolved);
}

const tbdr_scene scene = {.state_bytes = sizeof(work), .setup = setup, .draw = draw};
