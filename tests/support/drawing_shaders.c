#include "drawing_shaders.h"

#include <tbdr/shader.h>

TBDR_UNIFORMS(draw, drawing_uniforms, 0);

VFUNCTION vvec4 shifted_position(vlanes lanes) {
    const vvec4 position = vattribute(vvec4, 0);
    const vvec2 view_shift = vuniform(draw, view_shift);
    const vvec2 shift = vadd(vattribute(vvec2, 3), vvec2(vview_index() ? view_shift.y : view_shift.x, 0.0f));
    return vvec4(vfma(shift, position.w, position.xy), position.z, position.w);
}

TBDR_STATIC_VERTEX_SHADER(position_only) { vout_position(shifted_position(lanes)); }

TBDR_STATIC_VERTEX_SHADER(whole_vertex) {
    vout_position(shifted_position(lanes));
    vout_varying(0, vattribute(vvec4, 1));
    vout_varying(1, vattribute(vvec4, 2));
}

VFUNCTION void write_all(vlanes lanes, vvec4 color) {
    for (uint32_t attachment = 0; attachment < TBDR_MAX_COLOR_ATTACHMENTS; attachment++) {
        vout_color(attachment, color);
        vset(color, vvec4(color.y, color.z, color.w, color.x));
    }
}

TBDR_STATIC_FRAGMENT_SHADER(plain) { write_all(lanes, vvarying(vvec4, 0)); }

TBDR_STATIC_FRAGMENT_SHADER(discarding, TBDR_DISCARDS) {
    const vvec2 uv = vvarying(vvec2, 1);
    vdiscard_if(vlt(uv.x, uv.y));
    write_all(lanes, vvarying(vvec4, 0));
}

TBDR_STATIC_FRAGMENT_SHADER(depth_writing, TBDR_WRITES_DEPTH) {
    vout_depth(vvarying(vvec3, 1).z);
    write_all(lanes, vvarying(vvec4, 0));
}

TBDR_STATIC_FRAGMENT_SHADER(tile_reading, TBDR_READS_TILE) {
    const vvec4 mixed = vmix(vtile_color(vvec4, 0), vvarying(vvec4, 0), 0.5f);
    write_all(lanes, vvec4(mixed.xy, vtile_depth(), mixed.w));
}

TBDR_STATIC_FRAGMENT_SHADER(built_ins) {
    const vfloat facing = vselect(vfront_facing(), vfloat(1.0f), vfloat(0.5f));
    write_all(lanes, vmul(vfrag_coord(vvec4), vvec4(1 / 128.0f, 1 / 128.0f, 1.0f, facing)));
}

TBDR_STATIC_FRAGMENT_SHADER(derivatives) {
    const vvec2 uv = vvarying(vvec2, 1);
    write_all(lanes, vfma(vvec4(vdfdx(uv), vdfdy(uv)), 4.0f, 0.5f));
}

TBDR_STATIC_FRAGMENT_SHADER(integer) { vout_color(0, vuint(vmul(vvarying(vfloat, 0), 16.0f))); }

TBDR_STATIC_FRAGMENT_SHADER(sampling) { write_all(lanes, vtexture(0, vvarying(vvec3, 1))); }

TBDR_STATIC_FRAGMENT_SHADER(sampling_a_level) {
    write_all(lanes, vtexture_lod(0, vvarying(vvec3, 1), vuniform(draw, level)));
}

TBDR_STATIC_FRAGMENT_SHADER(loading) {
    const vvec3 place = vfloor(vvarying(vvec3, 1));
    write_all(lanes, vtexel_fetch_layer(0, vint(place.x), vint(place.y), vint(place.z),
                                        vint((int32_t)vuniform(draw, level))));
}

TBDR_STATIC_FRAGMENT_SHADER(comparing) {
    const vvec3 place = vvarying(vvec3, 1);
    write_all(lanes, vvec4(vtexture_compare(0, place.xy, place.z)));
}

const tbdr_shader *drawing_vertex_shader(void) { return &whole_vertex; }
const tbdr_shader *drawing_position_shader(void) { return &position_only; }

const tbdr_shader *drawing_fragment_shader(drawing_shading shading) {
    static const tbdr_shader *const shaders[SHADING_COUNT] = {[SHADING_COLOR] = &plain,
                                                              [SHADING_DISCARD] = &discarding,
                                                              [SHADING_DEPTH] = &depth_writing,
                                                              [SHADING_TILE] = &tile_reading,
                                                              [SHADING_BUILT_INS] = &built_ins,
                                                              [SHADING_DERIVATIVES] = &derivatives,
                                                              [SHADING_INTEGER] = &integer,
                                                              [SHADING_SAMPLE] = &sampling,
                                                              [SHADING_LEVEL] = &sampling_a_level,
                                                              [SHADING_LOAD] = &loading,
                                                              [SHADING_COMPARE] = &comparing};
    return shaders[shading];
}
