/* The rasteriser: which samples of a quad a triangle covers, and how deep it is there. */
#ifndef TBDR_TILE_RASTER_H
#define TBDR_TILE_RASTER_H

#include "tile/depth_stencil.h"
#include "tile/list.h"

/* A triangle's outline within a tile. Pixels are counted from the tile's corner. */
typedef struct triangle_outline {
    pixel_bounds
        box; /* the pixels that it may cover: in its bounding box, the tile, the viewport and the scissor */
    /* Its three edge functions (see geometry/edges.h) */
    int64_t at_first_pixel[3];
    int64_t slopes[3][2]; /* for each subpixel along x and y */
    sample_mask masked;   /* in every quad, the samples that its pipeline never covers */
} triangle_outline;

triangle_outline outline_of(const tile_list *list, const tile_memory *tile, uint32_t triangle);

sample_mask cover_quad(const triangle_outline *outline, const tile_memory *tile, uint32_t quad);

/* Finds the depth of every sample of the quad, covered or not. */
void find_depths(const tile_triangle *triangle, const draw_state *state, const tile_memory *tile,
                 uint32_t quad, quad_depths *depths);

#endif
