#include "tile/raster.h"

#include "geometry/edges.h"

triangle_outline outline_of(const tile_list *list, const tile_memory *tile, uint32_t triangle) {
    const chunk_output *const chunk = chunk_of(list, triangle);
    const int32_t origin[2] = {(int32_t)tile->rect.x, (int32_t)tile->rect.y};
    const int32_t size[2] = {(int32_t)tile->rect.width, (int32_t)tile->rect.height};
    screen_point corners[3];
    corners_of_entry(chunk, entry_of(list, triangle), corners);
    assert(doubled_area(corners) > 0 && "culling turns every triangle clockwise");

    triangle_outline outline = {.box = pixel_box_of(corners, tile->samples, chunk->state->bounds)};
    FOR_EACH_BIT (sample, chunk->state->pipeline->desc.masked_samples & low_bits(tile->samples))
        outline.masked |= (sample_mask)low_bits(QUAD_LANES) << QUAD_LANES * sample;
    for (uint32_t axis = 0; axis < 2; axis++) {
        outline.box.min[axis] = max_i32(outline.box.min[axis] - origin[axis], 0);
        outline.box.max[axis] = min_i32(outline.box.max[axis] - origin[axis], size[axis] - 1);
    }
    for (uint32_t n = 0; n < 3; n++) {
        const screen_point from = corners[n], to = corners[(n + 1) % 3];
        outline.at_first_pixel[n] = edge_value(from, to, origin[0] * SUBPIXELS + SUBPIXELS / 2,
                                               origin[1] * SUBPIXELS + SUBPIXELS / 2);
        outline.slopes[n][0] = from.y - to.y;
        outline.slopes[n][1] = to.x - from.x;
    }
    return outline;
}

/* `edges` are the three edge functions at some point, and `x` and `y` lead from there to the sample. */
HOT_INLINE bool is_inside(const triangle_outline *outline, const int64_t edges[3], int32_t x, int32_t y) {
    bool inside = true;
    UNROLLED for (uint32_t n = 0; n < 3; n++) {
        inside &= edges[n] + outline->slopes[n][0] * x + outline->slopes[n][1] * y >= 0;
    }
    return inside;
}

/* The pixels of the quad at (x, y) that lie in the box, a bit each. */
HOT_INLINE uint32_t pixels_in_box(const pixel_bounds *box, int32_t x, int32_t y) {
    const uint32_t left = 0x5, right = 0xa, upper = 0x3, lower = 0xc;
    const uint32_t columns = (x >= box->min[0] && x <= box->max[0] ? left : 0) |
                             (x + 1 >= box->min[0] && x + 1 <= box->max[0] ? right : 0);
    const uint32_t rows = (y >= box->min[1] && y <= box->max[1] ? upper : 0) |
                          (y + 1 >= box->min[1] && y + 1 <= box->max[1] ? lower : 0);
    return columns & rows;
}

sample_mask cover_quad(const triangle_outline *outline, const tile_memory *tile, uint32_t quad) {
    const int32_t left = (int32_t)quad_x(tile, quad), top = (int32_t)quad_y(tile, quad);
    int64_t edges[3]; /* at the centre of the quad's first pixel */
    UNROLLED for (uint32_t n = 0; n < 3; n++) {
        edges[n] = outline->at_first_pixel[n] +
                   (outline->slopes[n][0] * left + outline->slopes[n][1] * top) * SUBPIXELS;
    }
    sample_mask covered = 0;
    UNROLLED for (uint32_t pixel = 0; pixel < QUAD_LANES; pixel++) {
        const int32_t x = (int32_t)(pixel % 2 * SUBPIXELS), y = (int32_t)(pixel / 2 * SUBPIXELS);
        if (tile->samples == 1) {
            covered |= (sample_mask)is_inside(outline, edges, x, y) << pixel;
            continue;
        }
        for (uint32_t sample = 0; sample < tile->samples; sample++) {
            const int32_t *const offset = sample_offsets[tile->samples][sample];
            covered |= (sample_mask)is_inside(outline, edges, x + offset[0], y + offset[1])
                       << (QUAD_LANES * sample + pixel);
        }
    }
    return covered & ~outline->masked & samples_of_pixels(pixels_in_box(&outline->box, left, top));
}

void find_depths(const tile_triangle *triangle, const draw_state *state, const tile_memory *tile,
                 uint32_t quad, quad_depths *depths) {
    const float scale = tile->depth_scale;
    UNROLLED for (uint32_t pixel = 0; pixel < QUAD_LANES; pixel++) {
        const pixel_offset centre =
            offset_of_pixel(triangle, quad_x(tile, quad) + pixel % 2, quad_y(tile, quad) + pixel / 2);
        const float depth = linear_value(triangle->depth, triangle->depth_slopes, centre);
        if (tile->samples == 1) {
            depths->of[pixel] = round_depth(&state->dynamic, scale, depth);
            continue;
        }
        for (uint32_t sample = 0; sample < tile->samples; sample++) {
            const int32_t *const offset = sample_offsets[tile->samples][sample];
            const pixel_offset to_sample = {(float)offset[0], (float)offset[1]};
            depths->of[QUAD_LANES * sample + pixel] =
                round_depth(&state->dynamic, scale, depth + linear_change(triangle->depth_slopes, to_sample));
        }
    }
}
