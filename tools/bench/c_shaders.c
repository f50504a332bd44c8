/* The workloads' own shaders in C. Each does the operations of its twin in glsl/, in the same order. */
#include <tbdr/shader.h>

#include "bench.h"

TBDR_VERTEX_SHADER(screen_vertex) {
    const vvec3 position = vattribute(vvec3, 0);
    vout_position(vvec4(position, 1.0f));
    vout_varying(0, position.xy);
}

/* Rays march through an endless lattice of balls, each for as many steps as it needs. */
TBDR_FRAGMENT_SHADER(march_fragment) {
    const vvec2 lens = vfma(vvarying(vvec2, 0), vvec2(0.8f, 0.45f), vvec2(0.21f, 0.13f));
    const vvec3 direction = vnormalize(vvec3(lens, 1.0f));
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

/* One lane in 16 takes the first side, so whether any of a group does is hard for the host to guess. */
TBDR_FRAGMENT_SHADER(branches_fragment) {
    const vvec2 place = vfrag_coord(vvec2);
    vuint random = vfma(vuint(place.x), 7919u, vmul(vuint(place.y), 104729u));
    vvec2 sums = vvec2(0.0f);
    VFOR (vint step = vint(0), vlt(step, 16), vadd_to(step, 1)) {
        vset(random, vfma(random, 1664525u, 1013904223u));
        VIF (veq(vshr(random, 28u), 0u)) {
            vadd_to(sums.x, 0.25f);
        } else {
            vset(sums.y, vfma(sums.y, 0.9f, 0.1f));
        }
    }
    vout_color(0, vvec4(sums, 0.0f, 1.0f));
}
