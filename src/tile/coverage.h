/* Which samples of a block a triangle covers, and how deep it is there. */
#ifndef TBDR_TILE_COVERAGE_H
#define TBDR_TILE_COVERAGE_H

#include "tile/depth_stencil.h"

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

/* The same with one multiply an edge, for a triangle with short steps. */
HOT_INLINE block_edges short_edges_in_block(const tile_worker *worker, size_t lane, size_t block) {
    const i32x8 pixels = i32x8_load(&worker->pixel_pairs[block * TBDR_LANES]);
    block_edges edges;
    UNROLLED for (uint32_t n = 0; n < 3; n++) edges.moved[n] =
        i32x8_dot_pairs(pixels, i32x8_splat(worker->setup.step_pairs[n][lane]));
    return edges;
}

HOT_INLINE i32x8 uncovered_lanes(const tile_worker *worker, const block_edges *edges, size_t lane,
                                 uint32_t sample) {
    const int32_t(*const first)[TBDR_LANES] = worker->setup.edges[sample];
    return ((edges->moved[0] + first[0][lane]) | (edges->moved[1] + first[1][lane]) |
            (edges->moved[2] + first[2][lane])) >>
           31;
}

/* Each gives depth_at() for a block: of a triangle in the set-up, and of any. */
HOT_INLINE f32x8 depth_of_lane(const tile_worker *worker, size_t lane, size_t block) {
    const float(*const plane)[TBDR_LANES] = worker->setup.depth_plane;
    return depth_at(f32x8_splat(plane[0][lane]), f32x8_splat(plane[1][lane]), f32x8_splat(plane[2][lane]),
                    f32x8_load(&worker->subpixel_x[block * TBDR_LANES]) + plane[3][lane],
                    f32x8_load(&worker->subpixel_y[block * TBDR_LANES]) + plane[4][lane]);
}

HOT_INLINE f32x8 depth_in_block(const tile_worker *worker, const tile_triangle *triangle, size_t block) {
    return depth_at(f32x8_splat(triangle->depth), f32x8_splat(triangle->depth_slopes[0]),
                    f32x8_splat(triangle->depth_slopes[1]),
                    f32x8_load(&worker->subpixel_x[block * TBDR_LANES]) + triangle->offset_x,
                    f32x8_load(&worker->subpixel_y[block * TBDR_LANES]) + triangle->offset_y);
}

#endif
