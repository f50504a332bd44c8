/* The lab's inputs: cards that drift over a backdrop. The checker uses its own copy of this file. */
#ifndef LAB_H
#define LAB_H

#include <tbdr/kit.h>
#include <tbdr/shader.h>

enum { CARD_COUNT = 19 }; /* a backdrop, 16 solid cards and 2 of glass */

typedef struct card {
    float corner[2]; /* in clip space, where the screen is 2 by 2 */
    float size[2];
    float color[4]; /* alpha is 1, but for glass */
    float depth;    /* from 0, near, to 1, far; no two cards have the same */
} card;

TBDR_UNIFORMS(this_card, card, 0);

TBDR_STATIC_VERTEX_SHADER(card_vertex) {
    const vint corner = vvertex_index();
    const vvec2 unit = vvec2(vfloat(vand(corner, 1)), vfloat(vshr(corner, 1)));
    vout_position(vvec4(vfma(unit, vuniform(this_card, size), vuniform(this_card, corner)),
                        vuniform(this_card, depth), 1.0f));
    vout_varying(0, unit);
}

TBDR_STATIC_FRAGMENT_SHADER(card_fragment) {
    const vvec2 place = vvarying(vvec2, 0);
    const vfloat ripple = vsin(vmul(vdistance(place, vvec2(0.3f, 0.7f)), 40.0f));
    const vfloat shade = vfma(ripple, 0.06f, vfma(place.y, 0.5f, 0.45f));
    const vvec4 color = vuniform(this_card, color);
    vout_color(0, vvec4(vmul(color.rgb, shade), color.a));
}

/* Fills in this frame's cards, from far to near. */
static void place_cards(const tbdr_scene_context *context, card cards[CARD_COUNT]) {
    tbdr_random random = {context->seed};
    cards[0] = (card){{-1, -1}, {2, 2}, {0.03f, 0.04f, 0.09f, 1}, 0.99f};
    for (int i = 1; i < CARD_COUNT; i++) {
        bool glass = i == 14 || i == 18;
        card *next = &cards[i];
        *next = (card){
            .size = {glass ? 0.4f : 0.8f, 1}, .color = {0.7f, 0.9f, 1, 0.4f}, .depth = 1 - 0.05f * (float)i};
        for (int axis = 0; axis < 2; axis++) {
            float phase = tbdr_random_range(&random, 0, 2 * TBDR_PI);
            float speed = tbdr_random_range(&random, 0.2f, 0.6f);
            float share = 0.5f + 0.5f * tbdr_sinf(phase + speed * context->seconds);
            next->corner[axis] = -1 + (2 - next->size[axis]) * share;
        }
        if (glass) continue;
        for (int channel = 0; channel < 3; channel++)
            next->color[channel] = tbdr_random_range(&random, 0.05f, 1);
        next->color[3] = 1;
    }
}

/* The start of a pipeline that draws cards. Add depth and blending to it. */
static tbdr_render_pipeline_desc card_pipeline(void) {
    return (tbdr_render_pipeline_desc){
        .vertex = &card_vertex,
        .fragment = &card_fragment,
        .varyings = {{.components = 2}},
        .topology = TBDR_TRIANGLE_STRIP,
    };
}

static void draw_card(tbdr_device *device, tbdr_pipeline pipeline, const card *one) {
    tbdr_set_pipeline(device, pipeline);
    tbdr_set_uniforms(device, 0, one, sizeof *one);
    tbdr_draw(device, 4, 1, 0, 0);
}

#endif
