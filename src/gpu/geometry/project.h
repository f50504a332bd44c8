/* Projection: from clip space to subpixels on the screen. */
#ifndef TBDR_GEOMETRY_PROJECT_H
#define TBDR_GEOMETRY_PROJECT_H

#include "geometry/vertex_stage.h"

enum {
    MAX_CLIPPED_CORNERS = 9, /* each of six planes adds at most one */
    MAX_DERIVED_VERTICES = MAX_CLIPPED_CORNERS * CHUNK_PRIMITIVES,
    MAX_VERTICES = CHUNK_VERTICES + MAX_DERIVED_VERTICES
};
_Static_assert(MAX_VERTICES < 1 << ENTRY_VERTEX_BITS, "a list entry can name every vertex");

/* A vertex's *outcode* says which sides of the view it lies beyond. */
enum {
    BEYOND_LEFT = 1,
    BEYOND_RIGHT = 2,
    BEYOND_BOTTOM = 4,
    BEYOND_TOP = 8,
    BEYOND_NEAR = 16,
    BEYOND_FAR = 32,
    BEYOND_VIEW = 63,
    BEYOND_GUARD_BAND = 64,
    NOT_FINITE = 128,
    NEEDS_CLIPPING = BEYOND_NEAR | BEYOND_FAR | BEYOND_GUARD_BAND,
    OUTCODE_BITS = 8
};

/* In subpixels: well inside the planes that clipping cuts at, so that rounding cannot make the
 * two disagree. */
#define GUARD_BAND_SUBPIXELS ((float)(GUARD_BAND_PIXELS * SUBPIXELS))
#define SAFE_SUBPIXELS (GUARD_BAND_SUBPIXELS * 0.9f)

/* Under depth clamp nothing bounds a vertex's depth. Held to this, a triangle's slopes cannot overflow. */
#define LARGEST_DEPTH 0x1p60f

/* A screen_vertex and its outcode in 16 bytes. Use the three functions below. */
typedef struct projected_vertex {
    int32_t x_and_outcode;
    int32_t y_subpixels;
    float depth;
    float inverse_w;
} projected_vertex;

HOT_INLINE projected_vertex with_outcode(screen_vertex v, int32_t outcode) {
    return (projected_vertex){v.x_subpixels * (1 << OUTCODE_BITS) + outcode, v.y_subpixels, v.depth,
                              v.inverse_w};
}
HOT_INLINE screen_vertex without_outcode(projected_vertex v) {
    return (screen_vertex){v.x_and_outcode >> OUTCODE_BITS, v.y_subpixels, v.depth, v.inverse_w};
}
HOT_INLINE int32_t outcode_of(projected_vertex v) { return v.x_and_outcode & ((1 << OUTCODE_BITS) - 1); }

/* A corner that clipping made, or one of a line's or point's rectangle: a blend of its
 * primitive's vertices. */
typedef struct derived_vertex {
    uint16_t sources[3];
    float weights[3];
} derived_vertex;

/* The shaded vertices in the order of their list, and after them the derived ones. */
typedef struct screen_vertices {
    projected_vertex all[MAX_VERTICES + TBDR_LANES];
    derived_vertex derived[MAX_DERIVED_VERTICES];
    uint32_t shaded_count;
    uint32_t derived_count;
} screen_vertices;

HOT_INLINE screen_point point_of(const screen_vertices *screen, uint32_t vertex) {
    const screen_vertex v = without_outcode(screen->all[vertex]);
    return (screen_point){v.x_subpixels, v.y_subpixels};
}

/* Projects `count` positions, and leaves no derived vertices. */
void project_vertices(const chunk_setting *setting, const shaded_vertices *shaded, uint32_t count,
                      screen_vertices *screen);

#endif
