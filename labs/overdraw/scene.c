/* Overdraw and draw order. This paints from far to near with blending on: right, and wasteful. */
#include "lab.h"

typedef struct work {
    tbdr_texture color;
    tbdr_pipeline blended;
} work;

static void setup(const tbdr_scene_context *context) {
    work *my = context->state;
    my->color = tbdr_create_attachment(context, "color", TBDR_FORMAT_RGBA8UNORM_SRGB, 0);
    tbdr_render_pipeline_desc desc = card_pipeline();
    desc.colors[0].blend = (tbdr_blend)TBDR_BLEND_ALPHA;
    tbdr_create_render_pipeline(context->device, &my->blended, &desc);
}

static void draw(const tbdr_scene_context *context) {
    const work *my = context->state;
    tbdr_device *device = context->device;
    card cards[CARD_COUNT];
    place_cards(context, cards);

    tbdr_render_pass_desc pass = {.label = "main", .colors[0] = {.texture = my->color}};
    tbdr_begin_render_pass(device, &pass);
    for (int i = 0; i < CARD_COUNT; i++) draw_card(device, my->blended, &cards[i]);
    tbdr_end_render_pass(device);
    tbdr_present(device, my->color);
}

const tbdr_scene scene = {.state_bytes = sizeof(work), .setup = setup, .draw = draw};
