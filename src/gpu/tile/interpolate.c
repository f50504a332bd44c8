#include "tile/interpolate.h"

#include "tile/shortcuts.h"

/* The barycentric weights of a triangle's second and third vertex. */
typedef struct vertex_weights {
    float second;
    float third;
} vertex_weights;

/* The weights in the scene are not linear on the screen, but they are once divided by w, and so is 1 / w. */
static vertex_weights weights_in_scene(const tile_triangle *triangle, pixel_offset at) {
    const float w = 1 / linear_value(triangle->inverse_w, triangle->inverse_w_slopes, at);
    return (vertex_weights){linear_change(triangle->weight_slopes[0], at) * w,
                            linear_change(triangle->weight_slopes[1], at) * w};
}

/* Set-up divided each weight on the screen by its own vertex's w, which this undoes. */
static vertex_weights weights_on_screen(const tile_list *list, uint32_t number, pixel_offset at) {
    const tile_triangle *const triangle = &list->triangles[number];
    const screen_vertex *const vertices = chunk_of(list, number)->vertices;
    const list_entry entry = entry_of(list, number);
    return (vertex_weights){
        linear_change(triangle->weight_slopes[0], at) / vertices[entry_vertex(entry, 1)].inverse_w,
        linear_change(triangle->weight_slopes[1], at) / vertices[entry_vertex(entry, 2)].inverse_w};
}

/* Scalar n of the varyings is v0 + b1 (v1 - v0) + b2 (v2 - v0), which keeps exact a value that is the same at
 * all three vertices. A flat one is the first vertex's, bit for bit: it may be an integer. */
static void interpolate_scalar(const tile_triangle *triangle, const varying_layout *layout, uint32_t n,
                               vertex_weights b, float *result) {
    const float *const *const v = triangle->varyings;
    if (n < layout->smooth_count)
        *result = fmaf(b.third, v[2][n] - v[0][n], fmaf(b.second, v[1][n] - v[0][n], v[0][n]));
    else
        memcpy(result, &v[0][n], sizeof *result);
}

static pixel_offset place_of_lane(const tile_triangle *triangle, const tile_memory *tile, const quad_run *run,
                                  uint32_t lane, pixel_offset from_centre) {
    const pixel_offset centre =
        offset_of_pixel(triangle, x_of_lane(tile, run, lane), y_of_lane(tile, run, lane));
    return (pixel_offset){centre.x + from_centre.x, centre.y + from_centre.y};
}

void interpolate_varyings(const tile_list *list, const tile_memory *tile, const quad_run *run,
                          tbdr_lane_row *inputs) {
    const varying_layout *const layout = &run->draw->state->pipeline->varyings;
    for (uint32_t lane = 0; lane < run->count * QUAD_LANES; lane++) {
        const tile_triangle *const triangle = &list->triangles[run->triangles[lane / QUAD_LANES]];
        const vertex_weights b =
            weights_in_scene(triangle, place_of_lane(triangle, tile, run, lane, (pixel_offset){0, 0}));
        for (uint32_t n = 0; n < layout->count; n++)
            interpolate_scalar(triangle, layout, n, b, &inputs[layout->rows[n]][lane]);
    }
}

void interpolate_varying_at(const tile_list *list, const tile_memory *tile, const quad_run *run,
                            uint32_t location, uint32_t lane, pixel_offset from_centre, float *result,
                            size_t stride) {
    const render_pipeline *const pipeline = run->draw->state->pipeline;
    const varying_layout *const layout = &pipeline->varyings;
    const uint32_t number = run->triangles[lane / QUAD_LANES];
    const tile_triangle *const triangle = &list->triangles[number];
    const pixel_offset at = place_of_lane(triangle, tile, run, lane, from_centre);
    const vertex_weights b = pipeline->desc.varyings[location].noperspective
                                 ? weights_on_screen(list, number, at)
                                 : weights_in_scene(triangle, at);
    for (uint32_t n = 0; n < layout->count; n++)
        if (layout->rows[n] / 4 == location)
            interpolate_scalar(triangle, layout, n, b, &result[layout->rows[n] % 4 * stride]);
}

void interpolate_built_ins(const tile_list *list, const tile_memory *tile, const quad_run *run,
                           pixel_offset from_centre, tbdr_lane_row *inputs) {
    if (SHORTCUT(tile->fast, fast_interpolate_built_ins(tile->fast, run, inputs))) return;
    const dynamic_state *const viewport = &run->draw->state->dynamic;
    const float in_pixel[2] = {0.5f + from_centre.x / (float)SUBPIXELS,
                               0.5f + from_centre.y / (float)SUBPIXELS};
    for (uint32_t lane = 0; lane < run->count * QUAD_LANES; lane++) {
        const uint32_t number = run->triangles[lane / QUAD_LANES];
        const tile_triangle *const triangle = &list->triangles[number];
        const pixel_offset at = place_of_lane(triangle, tile, run, lane, from_centre);
        const float depth = linear_value(triangle->depth, triangle->depth_slopes, at);
        const int32_t front_facing = entry_faces_back(entry_of(list, number)) ? 0 : -1;
        inputs[TBDR_ROW_FRAG_COORD][lane] = (float)(tile->rect.x + x_of_lane(tile, run, lane)) + in_pixel[0];
        inputs[TBDR_ROW_FRAG_COORD + 1][lane] =
            (float)(tile->rect.y + y_of_lane(tile, run, lane)) + in_pixel[1];
        inputs[TBDR_ROW_FRAG_COORD + 2][lane] =
            clamp_float(depth, viewport->lowest_depth, viewport->highest_depth);
        inputs[TBDR_ROW_FRAG_COORD + 3][lane] =
            linear_value(triangle->inverse_w, triangle->inverse_w_slopes, at);
        memcpy(&inputs[TBDR_ROW_FRONT_FACING][lane], &front_facing, sizeof front_facing);
    }
}
