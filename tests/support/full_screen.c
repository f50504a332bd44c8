#include "full_screen.h"

#include <tbdr/shader.h>

TBDR_STATIC_VERTEX_SHADER(covering) {
    const vint index = vvertex_index();
    const vvec2 uv = vvec2(vfloat(vand(index, 2)), vfloat(vand(vshl(index, 1), 2)));
    vout_position(vvec4(vfma(uv, vvec2(2.0f, -2.0f), vvec2(-1.0f, 1.0f)), 0.5f, 1.0f));
    vout_varying(0, uv);
}

TBDR_STATIC_FRAGMENT_SHADER(textured) { vout_color(0, vtexture(0, vvarying(vvec2, 0))); }

const tbdr_shader *full_screen_textured(void) { return &textured; }

tbdr_render_pipeline_desc full_screen_pipeline(const tbdr_shader *fragment) {
    return (tbdr_render_pipeline_desc){
        .label = "full screen", .vertex = &covering, .fragment = fragment, .varyings[0].components = 2};
}

void full_screen_begin(tbdr_device *device, tbdr_pipeline pipeline, tbdr_texture target) {
    tbdr_begin_render_pass(device,
                           &(tbdr_render_pass_desc){.label = "full screen", .colors[0].texture = target});
    tbdr_set_pipeline(device, pipeline);
}

tbdr_error full_screen_end(tbdr_device *device) {
    tbdr_draw(device, 3, 1, 0, 0);
    return tbdr_end_render_pass(device);
}
