/* The arithmetic-heavy workload: rays march through an endless lattice of balls, each for as many steps as it
 * needs. The two versions below do the same operations in the same order. */
#include <tbdr/shader.h>

#include "bench.h"

TBDR_STATIC_VERTEX_SHADER(march_vertex) {
    const vvec3 position = vattribute(vvec3, 0);
    vout_position(vvec4(position, 1.0f));
    vout_varying(0, vfma(position.xy, vvec2(0.8f, 0.45f), vvec2(0.21f, 0.13f)));
}

TBDR_STATIC_FRAGMENT_SHADER(march_fragment) {
    const vvec3 direction = vnormalize(vvec3(vvarying(vvec2, 0), 1.0f));
    vvec3 from_centre = vvec3(0.0f);
    vfloat travelled = vfloat(0.0f);
    VFOR (vint step = vint(0), vlt(step, 64), vadd_to(step, 1)) {
        vset(from_centre, vsub(vfract(vfma(direction, travelled, vvec3(0.1f, 0.2f, 0.0f))), 0.5f));
        const vfloat gap = vsub(vlength(from_centre), 0.22f);
        vbreak_if(vor(vlt(gap, 0.002f), vgt(travelled, 12.0f)));
        vadd_to(travelled, gap);
    }
    const vfloat fog = vmax(vfma(travelled, -1 / 12.0f, 1.0f), 0.0f);
    vout_color(0, vvec4(vmul(vfma(from_centre, 2.0f, 0.5f), vmul(fog, fog)), 1.0f));
}

void march_shaders(tbdr_render_pipeline_desc *desc) {
    *desc = (tbdr_render_pipeline_desc){.label = "march",
                                        .vertex = &march_vertex,
                                        .fragment = &march_fragment,
                                        .attributes[0].format = TBDR_VERTEX_FLOAT32X3,
                                        .varyings[0].components = 2,
                                        .cull = desc->cull,
                                        .depth = desc->depth};
}

const char march_glsl_vertex[] = "layout(location = 0) in vec3 position;\n"
                                 "out vec2 lens;\n"
                                 "void main() {\n"
                                 "    gl_Position = vec4(position.x, -position.y, position.z, 1);\n"
                                 "    lens = position.xy * vec2(0.8, 0.45) + vec2(0.21, 0.13);\n"
                                 "}\n";

const char march_glsl_fragment[] =
    "in vec2 lens;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    vec3 direction = normalize(vec3(lens, 1)), from_centre = vec3(0);\n"
    "    float travelled = 0;\n"
    "    for (int step = 0; step < 64; step++) {\n"
    "        from_centre = fract(direction * travelled + vec3(0.1, 0.2, 0)) - 0.5;\n"
    "        float gap = length(from_centre) - 0.22;\n"
    "        if (gap < 0.002 || travelled > 12) break;\n"
    "        travelled += gap;\n"
    "    }\n"
    "    float fog = max(travelled * (-1 / 12.0) + 1, 0);\n"
    "    result = vec4((from_centre * 2 + 0.5) * (fog * fog), 1);\n"
    "}\n";
