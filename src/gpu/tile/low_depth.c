#include "tile/low_depth.h"

#include "tile/raster.h"
#include "tile/setup.h"

/* ---- Which draws take part ---- */

static int32_t farther_of(tbdr_compare compare) {
    if (compare == TBDR_COMPARE_LESS || compare == TBDR_COMPARE_LESS_EQUAL) return 1;
    return compare == TBDR_COMPARE_GREATER || compare == TBDR_COMPARE_GREATER_EQUAL ? -1 : 0;
}

/* A fragment that a bound rejects must leave no trace in the finished tile. So nothing may count it in the
 * stencil, a query or a buffer, or read it, all depth tests must agree on which way is nearer, and whatever
 * writes a nearer depth must replace all the `channels` that earlier draws wrote. Binning cannot know a depth
 * that a shader sets. */
static bool keeps_the_rules(const draw_state *state, int32_t farther, uint32_t channels) {
    const tbdr_depth_state *const depth = &state->pipeline->desc.depth;
    if (state->pipeline->writes_stencil || state->reads_tile || state->dynamic.query || state->writes_memory)
        return false;
    if (!state->uses_depth) return true;
    if (state->takes_shader_depth) return false;
    if (farther == 0 || farther_of(depth->compare) != farther) return false;
    return !depth->write || (!state->blends && !state->trims_late && (channels & ~state->channels) == 0);
}

/* Whether every sample that it covers is sure to end with its depth, or a nearer one. */
static bool gives_bounds(const draw_state *state) {
    return state->pipeline->desc.depth.write && !state->tests_late && !state->pipeline->uses_stencil;
}

bool plan_low_depths(low_depths *low, const render_pass *pass, const parameter_buffer *parameters) {
    /* Four samples make a square of 2x2, and two lie one above the other. No block reaches out of
     * its tile. */
    const uint32_t shift_x = pass->samples == 4 ? 2 : 3;
    const uint32_t shift_y = min_u32(pass->samples == 1 ? 3 : 2, pass->grid.shift_y);
    const pixel_rect area = pass->area;
    const uint32_t left = area.x >> pass->grid.shift_x << pass->grid.shift_x,
                   top = area.y >> pass->grid.shift_y << pass->grid.shift_y;
    *low = (low_depths){.blocks = {shift_x, shift_y, divide_up(area.x + area.width - left, 1u << shift_x),
                                   divide_up(area.y + area.height - top, 1u << shift_y)},
                        .origin = {left, top}};
    bool any_bounds = false;
    for (uint32_t channels = 0; low->end_chunk < parameters->chunks.count; low->end_chunk++) {
        const draw_state *const state = parameters->chunks.items[low->end_chunk].state;
        if (low->farther == 0) low->farther = farther_of(state->pipeline->desc.depth.compare);
        if (!keeps_the_rules(state, low->farther, channels)) break;
        channels |= state->channels;
        any_bounds |= gives_bounds(state);
    }
    return any_bounds;
}

/* ---- Blocks and their bounds ---- */

static uint16_t no_bound(const low_depths *low) { return low->farther > 0 ? UINT16_MAX : 0; }

/* Of two depths, or of two bounds. */
static bool is_beyond(const low_depths *low, int32_t depth, int32_t other) {
    return low->farther > 0 ? depth > other : depth < other;
}

/* A bound as a depth in the attachment's format. */
static int32_t depth_of_bound(const tile_memory *tile, int32_t bound) {
    static const dynamic_state whole_range = {.highest_depth = 1};
    return round_depth(&whole_range, tile->depth_scale, (float)bound / UINT16_MAX);
}

/* The nearest bound that lies beyond a depth. */
static uint16_t bound_beyond(const low_depths *low, const tile_memory *tile, int32_t depth) {
    const float fraction = tile->depth_scale == 0 ? float_of_bits(depth) : (float)depth / tile->depth_scale;
    int32_t bound = round_to_int(clamp_float(fraction, 0, 1) * UINT16_MAX);
    while (bound != no_bound(low) && !is_beyond(low, depth_of_bound(tile, bound), depth))
        bound += low->farther;
    return (uint16_t)bound;
}

/* Pixels are counted within the tile from here on. */
static pixel_bounds whole_tile(const tile_memory *tile) {
    return (pixel_bounds){{0, 0}, {(int32_t)tile->rect.width - 1, (int32_t)tile->rect.height - 1}};
}

typedef struct block {
    pixel_bounds pixels; /* those inside the attachments */
    uint16_t *bound;
} block;

enum { MAX_TILE_BLOCKS = MAX_TILE_PIXELS / 16 };

/* Lists the blocks that meet a box, and returns their number. */
static uint32_t list_blocks(const low_depths *low, const tile_memory *tile, pixel_bounds box,
                            block blocks[MAX_TILE_BLOCKS]) {
    const tile_grid grid = low->blocks;
    const int32_t width = 1 << grid.shift_x, height = 1 << grid.shift_y;
    const pixel_bounds inside = whole_tile(tile);
    const uint32_t left = tile->rect.x - low->origin[0], top = tile->rect.y - low->origin[1];
    const uint32_t earlier_views = count_bits(tile->pass->drawn_views & (uint32_t)low_bits(tile->view));
    uint32_t count = 0;
    for (int32_t y = box.min[1] & -height; y <= box.max[1]; y += height) {
        const size_t row = earlier_views * grid.rows + ((top + (uint32_t)y) >> grid.shift_y);
        for (int32_t x = box.min[0] & -width; x <= box.max[0]; x += width)
            blocks[count++] = (block){
                {{x, y}, {min_i32(x + width - 1, inside.max[0]), min_i32(y + height - 1, inside.max[1])}},
                &low->bounds[row * grid.columns + ((left + (uint32_t)x) >> grid.shift_x)]};
    }
    return count;
}

void clear_low_depths(const low_depths *low, const tile_memory *tile) {
    block blocks[MAX_TILE_BLOCKS];
    for (uint32_t i = list_blocks(low, tile, whole_tile(tile), blocks); i-- != 0;)
        *blocks[i].bound = no_bound(low);
}

uint32_t count_bounded_blocks(const low_depths *low, const tile_memory *tile) {
    block blocks[MAX_TILE_BLOCKS];
    uint32_t bounded = 0;
    for (uint32_t i = list_blocks(low, tile, whole_tile(tile), blocks); i-- != 0;)
        bounded += *blocks[i].bound != no_bound(low);
    return bounded;
}

/* ---- Binning ---- */

/* A triangle is convex, so it covers a box if it covers the quads at the box's corners. */
static bool covers(const triangle_outline *outline, const tile_memory *tile, pixel_bounds box) {
    for (uint32_t axis = 0; axis < 2; axis++)
        if (outline->box.min[axis] > box.min[axis] || outline->box.max[axis] < box.max[axis]) return false;
    for (uint32_t corner = 0; corner < 4; corner++) {
        const uint32_t quad = quad_at(tile, (uint32_t)(corner % 2 ? box.max : box.min)[0],
                                      (uint32_t)(corner / 2 ? box.max : box.min)[1]);
        if (cover_quad(outline, tile, quad) != samples_inside(tile, quad)) return false;
    }
    return true;
}

/* The greatest depth of a set-up triangle's plane in the quads of a box if `sign` is 1, or the least if it is
 * -1. It comes from the rasteriser's own arithmetic, whose rounding keeps order, so no sample can
 * exceed it. */
static int32_t extreme_depth(const tile_list *list, const tile_memory *tile, uint32_t triangle,
                             pixel_bounds box, int32_t sign) {
    const tile_triangle *const plane = &list->triangles[triangle];
    uint32_t corner[2];
    for (uint32_t axis = 0; axis < 2; axis++)
        corner[axis] = (uint32_t)((plane->depth_slopes[axis] > 0) == (sign > 0) ? box.max : box.min)[axis];
    quad_depths depths;
    find_depths(plane, chunk_of(list, triangle)->state, tile, quad_at(tile, corner[0], corner[1]), &depths);
    int32_t extreme = depths.of[0];
    FOR_EACH_BIT (bit, tile->all_samples)
        extreme = sign > 0 ? max_i32(extreme, depths.of[bit]) : min_i32(extreme, depths.of[bit]);
    return extreme;
}

static pixel_bounds overlap_of(pixel_bounds a, pixel_bounds b) {
    return (pixel_bounds){{max_i32(a.min[0], b.min[0]), max_i32(a.min[1], b.min[1])},
                          {min_i32(a.max[0], b.max[0]), min_i32(a.max[1], b.max[1])}};
}

bool bin_against_low_depths(const low_depths *low, const tile_list *list, const tile_memory *tile,
                            uint32_t triangle) {
    const draw_state *const state = chunk_of(list, triangle)->state;
    if (entry_chunk(entry_of(list, triangle)) >= low->end_chunk || !state->tests_depth) return true;
    const triangle_outline outline = outline_of(list, tile, triangle);
    block blocks[MAX_TILE_BLOCKS];
    const uint32_t count = list_blocks(low, tile, outline.box, blocks);
    set_up_triangles(list, tile, triangle, 1);

    bool hidden = true;
    for (const block *b = blocks; hidden && b < blocks + count; b++)
        hidden = *b->bound != no_bound(low) &&
                 !is_beyond(
                     low, depth_of_bound(tile, *b->bound),
                     extreme_depth(list, tile, triangle, overlap_of(b->pixels, outline.box), -low->farther));
    if (hidden || !gives_bounds(state)) return !hidden;

    const bool covers_tile = covers(&outline, tile, whole_tile(tile));
    for (const block *b = blocks; b < blocks + count; b++) {
        if (!covers_tile && !covers(&outline, tile, b->pixels)) continue;
        const uint16_t bound =
            bound_beyond(low, tile, extreme_depth(list, tile, triangle, b->pixels, low->farther));
        if (is_beyond(low, *b->bound, bound)) *b->bound = bound;
    }
    return true;
}

/* ---- Drawing ---- */

void read_low_depths(const low_depths *low, const tile_memory *tile, request_log *log) {
    block blocks[MAX_TILE_BLOCKS];
    for (uint32_t i = list_blocks(low, tile, whole_tile(tile), blocks); i-- != 0;)
        log_read_range(log, PARAMETER_PORT,
                       low->address + (uint64_t)(blocks[i].bound - low->bounds) * sizeof *low->bounds,
                       sizeof *low->bounds);
}

static void apply_to_block(const low_depths *low, const tile_memory *tile, const block *b) {
    const int32_t bound = depth_of_bound(tile, *b->bound);
    for (uint32_t sample = 0; sample < tile->samples; sample++) {
        int32_t *const plane = depth_plane(tile, sample);
        for (int32_t y = b->pixels.min[1]; y <= b->pixels.max[1]; y++) {
            for (int32_t x = b->pixels.min[0]; x <= b->pixels.max[0]; x++) {
                int32_t *const depth = &plane[pixel_place(tile, (uint32_t)x, (uint32_t)y)];
                *depth = is_beyond(low, *depth, bound) ? bound : *depth;
            }
        }
    }
}

void apply_low_depths(const low_depths *low, const tile_memory *tile) {
    block blocks[MAX_TILE_BLOCKS];
    for (uint32_t i = list_blocks(low, tile, whole_tile(tile), blocks); i-- != 0;)
        if (*blocks[i].bound != no_bound(low)) apply_to_block(low, tile, &blocks[i]);
}
