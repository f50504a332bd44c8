/* A chunk on its way through the geometry stages. */
#ifndef TBDR_GEOMETRY_WORKER_H
#define TBDR_GEOMETRY_WORKER_H

#include "geometry/chunk.h"
#include "geometry/edges.h"

enum {
    CHUNK_VERTICES = 3 * CHUNK_PRIMITIVES,
    CHUNK_RUNS = CHUNK_VERTICES / TBDR_RUN_LANES,
    MAX_CLIPPED_CORNERS = 9, /* each of six planes adds at most one */
    MAX_DERIVED_VERTICES = MAX_CLIPPED_CORNERS * CHUNK_PRIMITIVES,
    MAX_VERTICES = CHUNK_VERTICES + MAX_DERIVED_VERTICES,
    MAX_SURVIVORS = (MAX_CLIPPED_CORNERS - 2) * CHUNK_PRIMITIVES,
    MARKED_INDEX_RANGE = 1 << 15
};
_Static_assert(MAX_VERTICES < 1 << ENTRY_VERTEX_BITS, "a list entry can name every vertex");

/* Which sides of the view a vertex lies beyond. */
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

/* A screen_vertex whose x is shifted up to make room for those bits, so that culling needs one load. */
typedef struct projected_vertex {
    int32_t x_and_outcode;
    int32_t y_subpixels;
    float depth;
    float inverse_w;
} projected_vertex;

/* A corner that clipping made, or one of a line's or point's rectangle: a blend of its primitive's vertices.
 */
typedef struct derived_vertex {
    uint16_t sources[3];
    float weights[3];
} derived_vertex;

typedef struct survivor {
    uint16_t vertices[3]; /* clockwise */
    uint16_t source;      /* twice its primitive's place in the chunk, plus 1 if it faces back */
    tile_cover cover;
} survivor;

/* Vertices for a shader to run on. */
typedef struct vertex_list {
    uint32_t count;
    uint32_t indices[CHUNK_VERTICES + TBDR_LANES];
    uint32_t instances[CHUNK_VERTICES + TBDR_LANES];
} vertex_list;

struct geometry_worker {
    /* The vertex shader's outputs, run by run */
    tbdr_lane_row outputs[CHUNK_RUNS][TBDR_OUTPUT_ROWS];

    shader_core *core;
    const render_pass *pass;
    const draw *draw;
    uint32_t view;

    /* Assembly: the distinct vertices, and each primitive's corners among them */
    vertex_list vertices;
    uint32_t primitive_count;
    uint16_t corners[CHUNK_PRIMITIVES + TBDR_LANES][3];
    triangle_source sources[CHUNK_PRIMITIVES]; /* for an observer */

    /* Projection and culling. Derived vertices follow the shaded ones. */
    projected_vertex projected[MAX_VERTICES + TBDR_LANES];
    derived_vertex derived[MAX_DERIVED_VERTICES];
    uint32_t derived_count;
    survivor survivors[MAX_SURVIVORS + TBDR_LANES];
    uint32_t survivor_count;

    /* Storing: what each vertex is needed for, and where it goes */
    uint8_t uses[MAX_VERTICES + TBDR_LANES];
    uint32_t corners_used[MAX_VERTICES + TBDR_LANES];
    uint32_t places[MAX_VERTICES + TBDR_LANES];
    vertex_list needed;
    uint16_t shaded_places[CHUNK_VERTICES]; /* only where some vertices are derived */
    uint32_t needed_places[CHUNK_VERTICES + TBDR_LANES];

    /* For finding the distinct indices */
    uint32_t elements[CHUNK_VERTICES + TBDR_LANES];
    uint16_t element_vertices[CHUNK_VERTICES + TBDR_LANES];
    uint8_t index_marks[MARKED_INDEX_RANGE];
    uint16_t index_vertices[MARKED_INDEX_RANGE];
    uint64_t sort_keys[2][CHUNK_VERTICES];
};

HOT_INLINE float *shaded_output(geometry_worker *worker, uint32_t row, uint32_t place) {
    return &worker->outputs[place / TBDR_RUN_LANES][row][place % TBDR_RUN_LANES];
}
HOT_INLINE void count(const geometry_worker *worker, tbdr_counter counter, uint64_t amount) {
    worker->core->counts.counters[counter] += amount;
}

/* The stages, in order. */

/* Reads the indices, and lists each distinct vertex of each instance once, in ascending order. */
void assemble_primitives(geometry_worker *worker, const chunk *chunk);

/* Fetches the attributes whose bits are set and runs the shader. Unless `billed`, the fetch was already made
 * for another view. */
void shade_vertices(geometry_worker *worker, const vertex_list *vertices, const tbdr_shader *shader,
                    uint32_t attributes, uint64_t output_rows, bool billed);

void project_vertices(geometry_worker *worker);

/* Culls, clips and bins, and lists the triangles that are left. */
void cull_triangles(geometry_worker *worker);
void expand_lines_and_points(geometry_worker *worker);

/* Writes the survivors and their vertices. False without memory. */
bool store_survivors(geometry_worker *worker, chunk_output *output, arena *arena);

/* For cull_triangles(): one triangle that needs clipping. Returns the counter of its fate. */
tbdr_counter clip_triangle(geometry_worker *worker, uint32_t primitive);

/* Adds a survivor if the triangle meets a tile. `area` is its doubled_area(), and not 0. */
bool bin_triangle(geometry_worker *worker, uint32_t primitive, const uint32_t vertices[3], int64_t area,
                  bool faces_back);

HOT_INLINE screen_point projected_point(const geometry_worker *worker, uint32_t vertex) {
    return (screen_point){worker->projected[vertex].x_and_outcode >> OUTCODE_BITS,
                          worker->projected[vertex].y_subpixels};
}

/* With y down, a triangle that is counter-clockwise as seen has a negative area. */
HOT_INLINE bool area_faces_back(const tbdr_render_pipeline_desc *desc, int64_t area) {
    return (area > 0) == (desc->front_face == TBDR_FRONT_CCW);
}
HOT_INLINE bool is_culled(const tbdr_render_pipeline_desc *desc, bool faces_back) {
    return desc->cull == (faces_back ? TBDR_CULL_BACK : TBDR_CULL_FRONT);
}

#endif
