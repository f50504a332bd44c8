#include "geometry/project.h"

#include "base/floats.h"
#include "geometry/shortcuts.h"

static int32_t snap_to_subpixel(float position) {
    return round_to_int(clamp_float(position, -GUARD_BAND_SUBPIXELS, GUARD_BAND_SUBPIXELS));
}

static projected_vertex project(const draw_state *state, float x, float y, float z, float w) {
    const dynamic_state *const dynamic = &state->dynamic;
    const float inverse_w = 1 / w;
    const float screen_x = fmaf(x * inverse_w, state->screen_scale[0], state->screen_offset[0]);
    const float screen_y = fmaf(y * inverse_w, state->screen_scale[1], state->screen_offset[1]);
    /* A division, so that z = w is the far plane exactly. */
    const float depth = fmaf(z / w, dynamic->max_depth - dynamic->min_depth, dynamic->min_depth);

    int32_t outcode = 0;
    if (x < -w) outcode |= BEYOND_LEFT;
    if (x > w) outcode |= BEYOND_RIGHT;
    if (y < -w) outcode |= BEYOND_BOTTOM;
    if (y > w) outcode |= BEYOND_TOP;
    if (z < 0) outcode |= BEYOND_NEAR;
    if (z > w) outcode |= BEYOND_FAR;
    if (!(w > 0 && fabsf(screen_x) < SAFE_SUBPIXELS && fabsf(screen_y) < SAFE_SUBPIXELS))
        outcode |= BEYOND_GUARD_BAND;
    if (!(isfinite(x) && isfinite(y) && isfinite(z) && isfinite(w))) outcode |= NOT_FINITE;
    return with_outcode(
        (screen_vertex){snap_to_subpixel(screen_x), snap_to_subpixel(screen_y), depth, inverse_w}, outcode);
}

static void project_each(const chunk_setting *setting, const shaded_vertices *shaded, uint32_t count,
                         projected_vertex *projected) {
    const draw_state *const state = setting->draw->state;
    if (SHORTCUT(setting->fast, fast_project_vertices(state, shaded, count, projected))) return;
    for (uint32_t i = 0; i < count; i++) {
        float position[4];
        for (uint32_t c = 0; c < 4; c++) position[c] = *shaded_output(shaded, TBDR_ROW_POSITION + c, i);
        projected[i] = project(state, position[0], position[1], position[2], position[3]);
    }
}

/* With *depth clamp* the view has no near or far side. The tiles clamp each sample's depth: to clamp a
 * vertex's would tilt its triangles. */
static projected_vertex without_depth_planes(projected_vertex v) {
    v.depth = clamp_float(v.depth, -LARGEST_DEPTH, LARGEST_DEPTH);
    return with_outcode(without_outcode(v), outcode_of(v) & ~(BEYOND_NEAR | BEYOND_FAR));
}

void project_vertices(const chunk_setting *setting, const shaded_vertices *shaded, uint32_t count,
                      screen_vertices *screen) {
    screen->shaded_count = count;
    screen->derived_count = 0;
    project_each(setting, shaded, count, screen->all);
    if (!pipeline_of(setting)->desc.depth.clamp) return;
    for (uint32_t i = 0; i < count; i++) screen->all[i] = without_depth_planes(screen->all[i]);
}
