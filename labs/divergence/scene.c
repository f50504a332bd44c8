/* Divergence. This shader branches where it should not, and does not branch where it should. */
#include "lab.h"

/* How many steps z takes to escape. A lane that has escaped goes on, but keeps its values. */
VFUNCTION vfloat count_steps(vlanes lanes, vvec2 z, vvec2 c) {
    vfloat steps = vfloat(0);
    for (int i = 0; i < MAX_STEPS; i++) {
        const vbool trapped = is_trapped(lanes, z);
        vset(z, vselect(trapped, julia_step(lanes, z, c), z));
        vset(steps, vselect(trapped, vadd(steps, 1.0f), steps));
    }
    return steps;
}

TBDR_STATIC_FRAGMENT_SHADER(weave_fragment) {
    const vvec2 start = vvarying(vvec2, 0);
    VIF (in_odd_column(lanes)) {
        const vfloat steps = count_steps(lanes, start, vuniform(weave, odd.constant));
        vout_color(0, glow(lanes, steps, vuniform(weave, odd.tint)));
    } else {
        const vfloat steps = count_steps(lanes, start, vuniform(weave, even.constant));
        vout_color(0, glow(lanes, steps, vuniform(weave, even.tint)));
    }
}

static void setup(const tbdr_scene_context *context) {
    *(inputs *)context->state = create_inputs(context, &weave_fragment);
}

static void draw(const tbdr_scene_context *context) { draw_weave(context, context->state); }

const tbdr_scene scene = {.state_bytes = sizeof(inputs), .setup = setup, .draw = draw};
