/* Which samples of a block a triangle covers, and how deep it is there. */
#ifndef TBDR_TILE_COVERAGE_H
#define TBDR_TILE_COVERAGE_H

#include "tile/depth_stencil.h"

/* &plane[place]. Written so, GCC makes one offset for all the worker's tables, and not one for each. */
HOT_INLINE const void *block_at(const void *plane, size_t place) {
    return (const uint8_t *)plane + place * sizeof(int32_t);
}

/* How far each edge function has moved from the tile's first pixel to each pixel of a block. */
typedef struct block_edges {
    i32x8 moved[3];
} block_edges;

/* `lane` names a triangle of the worker's set-up. */
HOT_INLINE block_edges edges_in_block(const tile_worker *worker, size_t lane, size_t block) {
    const i32x8 x = i32x8_load(&worker->pixel_x[block * TBDR_LANES]),
                y = i32x8_load(&worker->pixel_y[block * TBDR_LANES]);
    block_edges edges;
    UNROLLED for (uint32_t n = 0; n < 3; n++) edges.moved[n] =
        x * worker->setup.steps_x[n][lane] + y * worker->setup.steps_y[n][lane];
    return edges;
}

HOT_INLINE i32x8 uncovered_lanes(const tile_worker *worker, const block_edges *edges, size_t lane,
                                 uint32_t sample) {
    const int32_t(*const first)[TBDR_LANES] = worker->setup.edges[sample];
    return ((edges->moved[0] + first[0][lane]) | (edges->moved[1] + first[1][lane]) |
            (edges->moved[2] + first[2][lane])) >>
           31;
}

/* A triangle's depth, in every lane: the fields of its tile_triangle. */
typedef struct depth_plane {
    f32x8 depth;
    f32x8 slopes[2];
    f32x8 offsets[2];
} depth_plane;

HOT_INLINE depth_plane plane_of_triangle(const tile_triangle *triangle) {
    return (depth_plane){f32x8_splat(triangle->depth),
                         {f32x8_splat(triangle->depth_slopes[0]), f32x8_splat(triangle->depth_slopes[1])},
                         {f32x8_splat(triangle->offset_x), f32x8_splat(triangle->offset_y)}};
}

HOT_INLINE depth_plane plane_of_lane(const tile_worker *worker, size_t lane) {
    const float(*const fields)[TBDR_LANES] = worker->setup.depth_plane;
    return (depth_plane){f32x8_splat(fields[0][lane]),
                         {f32x8_splat(fields[1][lane]), f32x8_splat(fields[2][lane])},
                         {f32x8_splat(fields[3][lane]), f32x8_splat(fields[4][lane])}};
}

/* Of the block at this place in a plane. */
HOT_INLINE f32x8 depth_in_block(const tile_worker *worker, const depth_plane *plane, size_t place) {
    return depth_at(plane->depth, plane->slopes[0], plane->slopes[1],
                    f32x8_load(block_at(worker->subpixel_x, place)) + plane->offsets[0],
                    f32x8_load(block_at(worker->subpixel_y, place)) + plane->offsets[1]);
}

#endif
