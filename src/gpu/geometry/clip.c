/* Clipping is rare, so it is done in doubles, one primitive at a time. An edge is always cut from its inner
 * end, so two triangles that share it get the same new corner and no crack opens. */
#include "geometry/clip.h"

#include <float.h>

#include "base/floats.h"

/* Near, far and the guard band's four sides, and then any of the shader's own. Each adds at most a corner. */
enum {
    DEPTH_PLANES = 2,
    VIEW_PLANES = 6,
    MOST_CORNERS = MAX_CLIPPED_CORNERS + TBDR_MAX_DISTANCES,
    POLYGON_ROOM = 2 * MOST_CORNERS
};
_Static_assert(CLIPPED_CHUNK_PRIMITIVES *MOST_CORNERS <= MAX_DERIVED_VERTICES &&
                   CLIPPED_CHUNK_PRIMITIVES * (MOST_CORNERS - 2) <= MAX_SURVIVORS,
               "a chunk with clip distances has room for what they make");
_Static_assert(3 * 4 <= MOST_CORNERS, "and so has one whose triangles each become three rectangles");

typedef struct clip_planes {
    uint32_t first; /* depth clamp leaves out near and far; the sides alone keep w above 0 */
    uint32_t count;
    float distances[TBDR_MAX_DISTANCES][3]; /* from each of the shader's, at the primitive's vertices */
} clip_planes;

/* One that is not a number counts as far outside. */
static float distance_at(const culling *work, uint32_t row, uint32_t primitive, uint32_t corner) {
    return clamp_float(*shaded_output(work->shaded, row, work->primitives->corners[primitive][corner]),
                       -FLT_MAX, FLT_MAX);
}

static uint32_t corners_outside(const culling *work, uint32_t row, uint32_t primitive) {
    uint32_t outside = 0;
    for (uint32_t corner = 0; corner < 3; corner++) outside += distance_at(work, row, primitive, corner) < 0;
    return outside;
}

distance_verdict judge_distances(const culling *work, uint32_t primitive) {
    const uint32_t flags = work->setting.draw->state->position_flags;
    distance_verdict verdict = DISTANCES_KEEP;
    for (uint32_t n = 0; has_distances(work) && n < TBDR_MAX_DISTANCES; n++) {
        const uint32_t culled = flags & TBDR_WRITES_CULL_DISTANCES
                                    ? corners_outside(work, TBDR_ROW_CULL_DISTANCES + n, primitive)
                                    : 0;
        const uint32_t clipped = flags & TBDR_WRITES_CLIP_DISTANCES
                                     ? corners_outside(work, TBDR_ROW_CLIP_DISTANCES + n, primitive)
                                     : 0;
        if (culled == 3 || clipped == 3) return DISTANCES_DROP;
        if (clipped != 0) verdict = DISTANCES_CUT;
    }
    return verdict;
}

static void load_planes(const culling *work, uint32_t primitive, clip_planes *planes) {
    planes->first = pipeline_of(&work->setting)->desc.depth.clamp ? DEPTH_PLANES : 0;
    planes->count = VIEW_PLANES;
    if (!(work->setting.draw->state->position_flags & TBDR_WRITES_CLIP_DISTANCES)) return;
    for (uint32_t n = 0; n < TBDR_MAX_DISTANCES; n++, planes->count++)
        for (uint32_t corner = 0; corner < 3; corner++)
            planes->distances[n][corner] = distance_at(work, TBDR_ROW_CLIP_DISTANCES + n, primitive, corner);
}

typedef struct clip_vertex {
    double position[4]; /* x and y are in subpixels, times w */
    double weights[3];  /* of the primitive's vertices */
    int32_t original;   /* the vertex that it is, or -1 */
} clip_vertex;

static clip_vertex load_corner(const culling *work, uint32_t primitive, uint32_t corner) {
    const draw_state *const state = work->setting.draw->state;
    clip_vertex v = {.original = work->primitives->corners[primitive][corner]};
    for (uint32_t c = 0; c < 4; c++)
        v.position[c] = *shaded_output(work->shaded, TBDR_ROW_POSITION + c, (uint32_t)v.original);
    for (uint32_t axis = 0; axis < 2; axis++)
        v.position[axis] =
            v.position[axis] * state->screen_scale[axis] + v.position[3] * state->screen_offset[axis];
    v.weights[corner] = 1;
    return v;
}

/* At least 0 on the plane's inside. */
static double plane_distance(const clip_planes *planes, const clip_vertex *v, uint32_t plane) {
    if (plane >= VIEW_PLANES) {
        const float *const at = planes->distances[plane - VIEW_PLANES];
        return v->weights[0] * at[0] + v->weights[1] * at[1] + v->weights[2] * at[2];
    }
    const double *const p = v->position;
    if (plane < DEPTH_PLANES) return plane == 0 ? p[2] : p[3] - p[2];
    const double along = p[plane / 2 - 1];
    return (double)GUARD_BAND_PIXELS * (double)SUBPIXELS * p[3] + (plane % 2 ? -along : along);
}

static clip_vertex cut_edge(const clip_planes *planes, const clip_vertex *inner, const clip_vertex *outer,
                            uint32_t plane) {
    const double inside = plane_distance(planes, inner, plane),
                 outside = plane_distance(planes, outer, plane);
    const double inner_share = -outside / (inside - outside), outer_share = inside / (inside - outside);
    clip_vertex v = {.original = -1};
    for (uint32_t c = 0; c < 4; c++)
        v.position[c] = inner->position[c] * inner_share + outer->position[c] * outer_share;
    for (uint32_t n = 0; n < 3; n++)
        v.weights[n] = inner->weights[n] * inner_share + outer->weights[n] * outer_share;
    return v;
}

static uint32_t clip_polygon(const clip_planes *planes, clip_vertex polygon[POLYGON_ROOM], uint32_t corners,
                             uint32_t plane) {
    clip_vertex kept[POLYGON_ROOM];
    uint32_t count = 0;
    for (uint32_t i = 0; i < corners; i++) {
        const clip_vertex *const here = &polygon[i], *const next = &polygon[i + 1 == corners ? 0 : i + 1];
        const bool here_inside = plane_distance(planes, here, plane) >= 0,
                   next_inside = plane_distance(planes, next, plane) >= 0;
        if (here_inside) kept[count++] = *here;
        if (here_inside != next_inside)
            kept[count++] =
                here_inside ? cut_edge(planes, here, next, plane) : cut_edge(planes, next, here, plane);
    }
    /* Only a sliver that rounding has made concave can gain more corners than there are planes. */
    if (count > 3 + planes->count) return 0;
    memcpy(polygon, kept, count * sizeof *kept);
    return count;
}

static int32_t snap(double subpixels) {
    const double limit = (double)GUARD_BAND_PIXELS * (double)SUBPIXELS;
    return (int32_t)nearbyint(subpixels < -limit ? -limit : subpixels > limit ? limit : subpixels);
}

/* False for a corner at the eye itself, where all the planes meet. An uncut corner keeps the very position
 * that unclipped neighbours use. */
static bool project_corner(const culling *work, const clip_vertex *v, screen_vertex *screen) {
    const double w = v->position[3];
    if (!(w >= 0x1p-100)) return false;
    if (v->original >= 0) {
        *screen = without_outcode(work->screen->all[v->original]);
        return true;
    }
    const dynamic_state *const dynamic = &work->setting.draw->state->dynamic;
    const double depth = dynamic->min_depth + v->position[2] / w * (dynamic->max_depth - dynamic->min_depth);
    *screen = (screen_vertex){snap(v->position[0] / w), snap(v->position[1] / w),
                              clamp_float((float)depth, -LARGEST_DEPTH, LARGEST_DEPTH), (float)(1 / w)};
    return true;
}

static uint32_t add_vertex(const culling *work, uint32_t primitive, const clip_vertex *v,
                           screen_vertex screen) {
    derived_vertex *const derived = &work->screen->derived[work->screen->derived_count];
    for (uint32_t n = 0; n < 3; n++) {
        derived->sources[n] = work->primitives->corners[primitive][n];
        derived->weights[n] = (float)v->weights[n];
    }
    const uint32_t vertex = work->screen->shaded_count + work->screen->derived_count++;
    work->screen->all[vertex] = with_outcode(screen, 0);
    return vertex;
}

static int64_t fan_area(const culling *work, uint32_t first, uint32_t n) {
    return doubled_area((screen_point[3]){point_of(work->screen, first), point_of(work->screen, first + n),
                                          point_of(work->screen, first + n + 1)});
}

/* A line or a point has no facing of its own. It faces as the triangle that it outlines, or else the front.
 */
typedef enum facing { FACES_BY_AREA, FACES_FRONT, FACES_BACK } facing;

/* Keeps the convex polygon of the newest vertices as a fan. Snapping can turn a sliver of it over, and that
 * would cover samples twice, so the polygon's whole area decides which way is up. */
static tbdr_counter keep_polygon(const culling *work, uint32_t primitive, uint32_t corners, facing faces) {
    const bool has_facing = faces == FACES_BY_AREA;
    const tbdr_render_pipeline_desc *const desc = &work->setting.draw->state->pipeline->desc;
    const uint32_t first = work->screen->shaded_count + work->screen->derived_count - corners;
    int64_t whole_area = 0;
    for (uint32_t n = 1; n + 1 < corners; n++) whole_area += fan_area(work, first, n);
    const bool faces_back = has_facing ? area_faces_back(desc, whole_area) : faces == FACES_BACK;
    if (whole_area == 0) return TBDR_COUNTER_TRIANGLES_CULLED_EMPTY;
    if (has_facing && is_culled(desc, faces_back)) return TBDR_COUNTER_TRIANGLES_CULLED_FACING;
    bool binned = false;
    for (uint32_t n = 1; n + 1 < corners; n++) {
        const int64_t area = fan_area(work, first, n);
        /* Both halves of a line begin at a corner of their short side, or its planes would lose precision. */
        const uint32_t fan[3] = {first, first + n, first + n + 1}, rotated[3] = {first + 2, first, first + 1};
        if (area != 0 && (area > 0) == (whole_area > 0))
            binned |= keep_triangle(work, primitive, has_facing || n == 2 ? fan : rotated, area, faces_back);
    }
    return binned ? TBDR_COUNTER_TRIANGLES_BINNED : TBDR_COUNTER_TRIANGLES_CULLED_EMPTY;
}

tbdr_counter clip_triangle(const culling *work, uint32_t primitive) {
    clip_vertex polygon[POLYGON_ROOM];
    uint32_t corners = 3, projected = 0;
    for (uint32_t n = 0; n < 3; n++) polygon[n] = load_corner(work, primitive, n);
    clip_planes planes;
    load_planes(work, primitive, &planes);
    for (uint32_t plane = planes.first; plane < planes.count; plane++)
        corners = clip_polygon(&planes, polygon, corners, plane);
    if (corners < 3) return TBDR_COUNTER_TRIANGLES_CULLED_OUTSIDE;
    for (uint32_t n = 0; n < corners; n++) {
        screen_vertex screen;
        if (!project_corner(work, &polygon[n], &screen)) continue;
        add_vertex(work, primitive, &polygon[n], screen);
        projected++;
    }
    return keep_polygon(work, primitive, projected, FACES_BY_AREA);
}

/* ---- Lines and points ---- */

static bool clip_line(const clip_planes *planes, clip_vertex ends[2]) {
    for (uint32_t plane = planes->first; plane < planes->count; plane++) {
        const bool first_inside = plane_distance(planes, &ends[0], plane) >= 0,
                   second_inside = plane_distance(planes, &ends[1], plane) >= 0;
        if (!first_inside && !second_inside) return false;
        if (first_inside != second_inside)
            ends[first_inside] = cut_edge(planes, &ends[second_inside], &ends[first_inside], plane);
    }
    return true;
}

/* From a line to its sides. At one sample that is half its width along its minor axis, which lights that many
 * pixels for each step along the major axis. With more samples the line is a true rectangle. */
static screen_point line_half_width(const culling *work, const screen_vertex ends[2]) {
    const double dx = ends[1].x_subpixels - ends[0].x_subpixels,
                 dy = ends[1].y_subpixels - ends[0].y_subpixels;
    const double width = fmax(pipeline_of(&work->setting)->desc.line_width, 1);
    if (work->setting.pass->samples == 1 || (dx == 0 && dy == 0)) {
        const int32_t half = snap(width) * (SUBPIXELS / 2);
        return fabs(dx) >= fabs(dy) ? (screen_point){0, half} : (screen_point){half, 0};
    }
    const double scale = 0.5 * width * (double)SUBPIXELS / sqrt(dx * dx + dy * dy);
    return (screen_point){snap(-dy * scale), snap(dx * scale)};
}

/* In subpixels. */
static int32_t half_point_size(const culling *work, uint32_t vertex) {
    if (!(work->setting.draw->state->position_flags & TBDR_WRITES_POINT_SIZE)) return SUBPIXELS / 2;
    const float size =
        clamp_float(*shaded_output(work->shaded, TBDR_ROW_POINT_SIZE, vertex), 1, TBDR_MAX_POINT_SIZE);
    return round_to_int(size * 0.5f * (float)SUBPIXELS);
}
_Static_assert((GUARD_BAND_PIXELS + TBDR_MAX_POINT_SIZE / 2) * SUBPIXELS < 1 << (31 - OUTCODE_BITS),
               "a projected vertex can hold any point's corner");

/* The line between two of the primitive's corners, or the point at one if they are the same. */
static bool expand_corners(const culling *work, uint32_t primitive, uint32_t from, uint32_t to,
                           facing faces) {
    const bool is_point = from == to;
    clip_vertex ends[2] = {load_corner(work, primitive, from), load_corner(work, primitive, to)};
    const int32_t first = outcode_of(work->screen->all[ends[0].original]),
                  second = outcode_of(work->screen->all[ends[1].original]);
    if ((first & second & BEYOND_VIEW) || ((first | second) & NOT_FINITE)) return false;
    const distance_verdict verdict = judge_distances(work, primitive);
    if (verdict == DISTANCES_DROP) return false;
    if (((first | second) & NEEDS_CLIPPING) || verdict == DISTANCES_CUT) {
        clip_planes planes;
        load_planes(work, primitive, &planes);
        if (!clip_line(&planes, ends)) return false;
    }
    screen_vertex screen[2];
    if (!project_corner(work, &ends[0], &screen[0]) || !project_corner(work, &ends[1], &screen[1]))
        return false;
    /* A point is a level line that is as long as it is wide. */
    const int32_t reach = is_point ? half_point_size(work, (uint32_t)ends[0].original) : 0;
    screen[0].x_subpixels -= reach;
    screen[1].x_subpixels += reach;
    const screen_point side = is_point ? (screen_point){0, reach} : line_half_width(work, screen);
    for (uint32_t n = 0; n < 4; n++) {
        const uint32_t end = n == 1 || n == 2;
        screen_vertex corner = screen[end];
        corner.x_subpixels += n < 2 ? -side.x : side.x;
        corner.y_subpixels += n < 2 ? -side.y : side.y;
        add_vertex(work, primitive, &ends[end], corner);
    }
    return keep_polygon(work, primitive, 4, faces) == TBDR_COUNTER_TRIANGLES_BINNED;
}

bool expand_line_or_point(const culling *work, uint32_t primitive, bool is_point) {
    return expand_corners(work, primitive, 0, is_point ? 0 : 1, FACES_FRONT);
}

/* The determinant of the corners' x, y and w has the sign of the visible part's area, even where a corner
 * lies behind the eye. */
static int64_t sign_of_area(const culling *work, uint32_t primitive) {
    double determinant = 0;
    for (uint32_t n = 0; n < 3; n++) {
        const clip_vertex a = load_corner(work, primitive, n), b = load_corner(work, primitive, (n + 1) % 3),
                          c = load_corner(work, primitive, (n + 2) % 3);
        determinant += a.position[3] * (b.position[0] * c.position[1] - c.position[0] * b.position[1]);
    }
    return (determinant > 0) - (determinant < 0);
}

tbdr_counter outline_triangle(const culling *work, uint32_t primitive) {
    const tbdr_render_pipeline_desc *const desc = &pipeline_of(&work->setting)->desc;
    const int64_t sign = sign_of_area(work, primitive);
    const bool faces_back = sign == 0 || area_faces_back(desc, sign);
    if (is_culled(desc, faces_back)) return TBDR_COUNTER_TRIANGLES_CULLED_FACING;
    bool binned = false;
    for (uint32_t n = 0; n < 3; n++)
        binned |=
            expand_corners(work, primitive, n, desc->polygon_mode == TBDR_POLYGON_LINE ? (n + 1) % 3 : n,
                           faces_back ? FACES_BACK : FACES_FRONT);
    return binned ? TBDR_COUNTER_TRIANGLES_BINNED : TBDR_COUNTER_TRIANGLES_CULLED_EMPTY;
}
