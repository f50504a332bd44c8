/* Textures and the roofline. This averages 16 texels for each pixel in each frame, and then takes a trip
 * through DRAM to apply a tone curve. */
#include "lab.h"

TBDR_STATIC_FRAGMENT_SHADER(shrink_fragment) {
    const map_block block = block_at_pixel(lanes);
    vvec3 sum = vvec3(0.0f);
    for (int y = 0; y < ZOOM; y++)
        for (int x = 0; x < ZOOM; x++)
            vadd_to(sum, vtexel_fetch(0, vfma(block.x, ZOOM, x), vfma(block.y, ZOOM, y), 0).rgb);
    vout_color(0, vvec4(vdiv(sum, ZOOM * ZOOM), 1.0f));
}

TBDR_STATIC_FRAGMENT_SHADER(tone_fragment) {
    const vvec2 pixel = vfrag_coord(vvec2);
    vout_color(0, tone_curve(lanes, vtexel_fetch(0, vint(pixel.x), vint(pixel.y), 0).rgb));
}

typedef struct work {
    tbdr_texture map, shrunk, color;
    tbdr_pipeline shrink, tone;
} work;

static void setup(const tbdr_scene_context *context) {
    work *my = context->state;
    my->map = create_map(context, 1);
    my->shrunk = tbdr_create_attachment(context, "shrunk", TBDR_FORMAT_RGBA16FLOAT, 0);
    my->color = tbdr_create_attachment(context, "color", TBDR_FORMAT_RGBA8UNORM, 0);
    my->shrink = create_screen_pipeline(context->device, &shrink_fragment);
    my->tone = create_screen_pipeline(context->device, &tone_fragment);
}

static void draw(const tbdr_scene_context *context) {
    const work *my = context->state;
    run_screen_pass(context, "shrink", my->shrink, my->map, my->shrunk);
    run_screen_pass(context, "tone", my->tone, my->shrunk, my->color);
    tbdr_present(context->device, my->color);
}

const tbdr_scene scene = {.state_bytes = sizeof(work), .setup = setup, .draw = draw};
