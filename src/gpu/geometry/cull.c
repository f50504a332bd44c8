#include "geometry/cull.h"

#include "geometry/clip.h"
#include "geometry/shortcuts.h"

/* The number of a triangle's tiles is how many list entries it will take in the parameter buffer. */
static tiles_met count_tiles(const chunk_setting *setting, const screen_point corners[3]) {
    tiles_met met;
    if (SHORTCUT(setting->fast, fast_count_tiles(setting, corners, &met))) return met;
    return only_counted(
        count_tiles_of(setting->pass->grid, setting->pass->samples, corners, setting->draw->state->bounds));
}

bool keep_triangle(const culling *work, uint32_t primitive, const uint32_t vertices[3], int64_t area,
                   bool faces_back) {
    const uint32_t clockwise[3] = {vertices[0], vertices[area > 0 ? 1 : 2], vertices[area > 0 ? 2 : 1]};
    screen_point corners[3];
    for (uint32_t n = 0; n < 3; n++) corners[n] = point_of(work->screen, clockwise[n]);
    assert(doubled_area(corners) > 0 && work->survivors->count < MAX_SURVIVORS);
    const tiles_met met = count_tiles(&work->setting, corners);
    if (count_tiles_met(met) == 0) return false;
    work->survivors->triangles[work->survivors->count++] =
        (survivor){{(uint16_t)clockwise[0], (uint16_t)clockwise[1], (uint16_t)clockwise[2]},
                   (uint16_t)(2 * primitive + faces_back),
                   met};
    return true;
}

tbdr_counter cull_triangle(const culling *work, uint32_t primitive) {
    const tbdr_render_pipeline_desc *const desc = &pipeline_of(&work->setting)->desc;
    uint32_t vertices[3];
    screen_point corners[3];
    int32_t in_any = 0, in_all = BEYOND_VIEW; /* outcodes */
    for (uint32_t n = 0; n < 3; n++) {
        vertices[n] = work->primitives->corners[primitive][n];
        corners[n] = point_of(work->screen, vertices[n]);
        in_any |= outcode_of(work->screen->all[vertices[n]]);
        in_all &= outcode_of(work->screen->all[vertices[n]]);
    }
    const distance_verdict verdict = judge_distances(work, primitive);
    if (in_all != 0 || (in_any & NOT_FINITE) || verdict == DISTANCES_DROP)
        return TBDR_COUNTER_TRIANGLES_CULLED_OUTSIDE;
    if (desc->polygon_mode != TBDR_POLYGON_FILL) return outline_triangle(work, primitive);
    if ((in_any & NEEDS_CLIPPING) || verdict == DISTANCES_CUT) {
        core_count(work->setting.core, TBDR_COUNTER_TRIANGLES_CLIPPED, 1);
        return clip_triangle(work, primitive);
    }
    const int64_t area = doubled_area(corners);
    if (area == 0) return TBDR_COUNTER_TRIANGLES_CULLED_EMPTY;
    const bool faces_back = area_faces_back(desc, area);
    if (is_culled(desc, faces_back)) return TBDR_COUNTER_TRIANGLES_CULLED_FACING;
    return keep_triangle(work, primitive, vertices, area, faces_back) ? TBDR_COUNTER_TRIANGLES_BINNED
                                                                      : TBDR_COUNTER_TRIANGLES_CULLED_EMPTY;
}

void cull_primitives(const culling *work) {
    shader_core *const core = work->setting.core;
    const uint32_t corners = topology_corners(pipeline_of(&work->setting)->desc.topology),
                   total = work->primitives->count;
    work->survivors->count = 0;
    core_count(core, TBDR_COUNTER_VERTICES_REFERENCED, (uint64_t)corners * total);
    if (corners == 3) {
        core_count(core, TBDR_COUNTER_TRIANGLES_SUBMITTED, total);
        const bool fills = pipeline_of(&work->setting)->desc.polygon_mode == TBDR_POLYGON_FILL;
        if (fills && SHORTCUT(work->setting.fast, fast_cull_triangles(work))) return;
        for (uint32_t i = 0; i < total; i++) core_count(core, cull_triangle(work, i), 1);
        return;
    }
    const bool points = corners == 1;
    core_count(core, points ? TBDR_COUNTER_POINTS_SUBMITTED : TBDR_COUNTER_LINES_SUBMITTED, total);
    for (uint32_t i = 0; i < total; i++)
        core_count(core, points ? TBDR_COUNTER_POINTS_BINNED : TBDR_COUNTER_LINES_BINNED,
                   expand_line_or_point(work, i, points));
}
