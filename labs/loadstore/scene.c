/* Load and store ops. This draws the right picture, and moves eight times the bytes that it needs. */
#include "lab.h"

typedef struct work {
    inputs in;
    tbdr_texture color;
    tbdr_texture depth;
} work;

static void setup(const tbdr_scene_context *context) {
    work *my = context->state;
    my->in = create_inputs(context);
    my->color = tbdr_create_attachment(context, "color", TBDR_FORMAT_RGBA8UNORM_SRGB, 0);
    my->depth = tbdr_create_attachment(context, "depth", TBDR_FORMAT_DEPTH32FLOAT, 0);
}

static void draw(const tbdr_scene_context *context) {
    const work *my = context->state;
    tbdr_device *device = context->device;

    tbdr_render_pass_desc wipe = {
        .label = "wipe",
        .colors[0] = {.texture = my->color, .load = TBDR_LOAD_CLEAR, .store = TBDR_STORE_STORE, .clear = SKY},
        .depth = {.texture = my->depth, .load = TBDR_LOAD_CLEAR, .store = TBDR_STORE_STORE},
    };
    tbdr_begin_render_pass(device, &wipe);
    tbdr_end_render_pass(device);

    tbdr_render_pass_desc world = {
        .label = "world",
        .colors[0] = {.texture = my->color, .load = TBDR_LOAD_LOAD, .store = TBDR_STORE_STORE},
        .depth = {.texture = my->depth, .load = TBDR_LOAD_LOAD, .store = TBDR_STORE_STORE},
    };
    tbdr_begin_render_pass(device, &world);
    draw_world(context, &my->in);
    tbdr_end_render_pass(device);

    tbdr_render_pass_desc panel = {
        .label = "panel",
        .colors[0] = {.texture = my->color, .load = TBDR_LOAD_LOAD, .store = TBDR_STORE_STORE},
    };
    tbdr_begin_render_pass(device, &panel);
    draw_panel(context, &my->in);
    tbdr_end_render_pass(device);

    tbdr_present(device, my->color);
}

const tbdr_scene scene = {.state_bytes = sizeof(work), .setup = setup, .draw = draw};
