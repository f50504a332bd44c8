/* A recorded render pass, as plain data that the threads only read: its attachments, its tiles and
 * its draws. */
#ifndef TBDR_STATE_RENDER_PASS_H
#define TBDR_STATE_RENDER_PASS_H

#include "state/tiling.h"
#include "texture/texture.h"

/* Attachments are numbered by colour slot; depth comes after them. Stencil that is an image of its own has
 * the last slot. Stencil that shares a word with depth belongs to depth's attachment. */
enum {
    DEPTH_SLOT = TBDR_SLOT_DEPTH,
    STENCIL_SLOT = TBDR_SLOT_STENCIL,
    ATTACHMENT_SLOTS,
    COLOR_SLOT_BITS = (1 << DEPTH_SLOT) - 1
};

/* Positions on the screen are whole numbers of *subpixels*. */
enum { SUBPIXEL_BITS = 8, SUBPIXELS = 1 << SUBPIXEL_BITS, MAX_SAMPLES = 4 };
enum { MAX_TILE_SIZE = 32, MIN_TILE_WIDTH = 8, MIN_TILE_HEIGHT = 4, IMR_BLOCK_SIZE = 16 };

typedef struct pass_attachment {
    surface surface;   /* of the first view */
    surface resolve;   /* its texture is null where there is none */
    uint32_t clear[4]; /* one texel, which also serves a load op that does not care */
    bool asks_clear;   /* some load op of it is TBDR_LOAD_CLEAR */
    /* The load and store ops, as the bits of a texel that they move: all or none, except where depth and
     * stencil share a word. What is not loaded is cleared, and what is not stored is discarded. */
    uint32_t loaded_bits;
    uint32_t stored_bits;
    uint32_t wiped_bits; /* those that tbdr_clear_rect() sets in the whole area before any other draw */
    bool read_only;
    tbdr_depth_resolve depth_resolve;
} pass_attachment;

/* Tiles are numbered row by row, then by view. */
typedef struct tile_grid {
    uint32_t shift_x; /* log2 of a tile's width in pixels */
    uint32_t shift_y;
    uint32_t columns;
    uint32_t rows;
} tile_grid;

/* Pixels from `min` to `max`, both included. */
typedef struct pixel_bounds {
    int32_t min[2];
    int32_t max[2];
} pixel_bounds;

/* Where the GPU reads the arguments of one indirect command. */
typedef struct indirect_records {
    tbdr_buffer_view first;
    uint32_t count;
    uint32_t stride_bytes;
    const struct indirect_records *earlier;
} indirect_records;

typedef struct render_pass {
    pass_attachment attachments[ATTACHMENT_SLOTS];
    uint32_t slots; /* bit n: attachment n is there */
    uint32_t width; /* that every attachment has */
    uint32_t height;
    pixel_rect area; /* the render area: nothing outside it changes */
    uint32_t samples;
    uint32_t views;
    uint32_t drawn_views; /* bit n: view n is not skipped */
    bool partial;         /* some of its images lies outside the area, or in a skipped view */
    tbdr_arch arch;
    uint64_t chunk_bytes; /* the most of the parameter buffer that one chunk's vertices should take */
    tile_grid grid;
    tile_grid signature_grid; /* of the rectangles that have a signature each; no columns if none have */
    uint32_t color_bytes;     /* that one pixel needs in tile memory, over all its samples */
    uint32_t slots_in_dram;   /* the colour attachments that even the smallest tile has no room for */
    tiling tiling;
    const struct draw *draws;
    size_t draw_count;
    size_t clear_count; /* the draws that tbdr_clear_rect() made */
    /* Two lists, from the last command back */
    const indirect_records *newest_records;
    struct occlusion_query *newest_query;
} render_pass;

HOT_INLINE uint32_t pass_tile_count(const render_pass *pass) {
    return pass->grid.columns * pass->grid.rows * pass->views;
}
HOT_INLINE surface surface_of_view(surface first, uint32_t view) {
    return (surface){first.texture, first.level, first.layer + view};
}

HOT_INLINE bool rects_are_equal(pixel_rect a, pixel_rect b) {
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

/* The pixels that lie in both. If none do, it has no width or no height. */
HOT_INLINE pixel_rect overlap_of_rects(pixel_rect a, pixel_rect b) {
    const uint32_t x = max_u32(a.x, b.x), y = max_u32(a.y, b.y);
    return (pixel_rect){x, y, max_u32(min_u32(a.x + a.width, b.x + b.width), x) - x,
                        max_u32(min_u32(a.y + a.height, b.y + b.height), y) - y};
}

HOT_INLINE bool area_meets(const render_pass *pass, pixel_rect rect) {
    const pixel_rect overlap = overlap_of_rects(pass->area, rect);
    return overlap.width != 0 && overlap.height != 0;
}

HOT_INLINE bool area_covers(const render_pass *pass, surface image) {
    return rects_are_equal(pass->area, surface_rect(image));
}

/* A tile's whole square, which may reach beyond the attachments. */
HOT_INLINE pixel_rect rect_of_tile(tile_grid grid, uint32_t tile) {
    return (pixel_rect){tile % grid.columns << grid.shift_x, tile / grid.columns % grid.rows << grid.shift_y,
                        1u << grid.shift_x, 1u << grid.shift_y};
}

/* A tile outside the render area, or in a skipped view, has an empty list, and costs nothing. */
HOT_INLINE bool pass_skips_tile(const render_pass *pass, uint32_t tile) {
    if (LIKELY(!pass->partial)) return false;
    const uint32_t view = tile / pass->grid.columns / pass->grid.rows;
    return !(pass->drawn_views >> view & 1) || !area_meets(pass, rect_of_tile(pass->grid, tile));
}

/* The attachment that holds the pass's stencil, if it has any. */
HOT_INLINE uint32_t pass_stencil_slot(const render_pass *pass) {
    return pass->slots >> STENCIL_SLOT & 1 ? STENCIL_SLOT : DEPTH_SLOT;
}

HOT_INLINE bool is_sample_count(uint32_t samples) { return samples == 1 || samples == 2 || samples == 4; }

/* Where a pixel's samples lie, by how many it has: Vulkan's standard places, in subpixels from its centre. */
static const int32_t sample_offsets[MAX_SAMPLES + 1][MAX_SAMPLES][2] = {
    [1] = {{0, 0}},
    [2] = {{64, 64}, {-64, -64}},
    [4] = {{-32, -96}, {96, -32}, {-96, 32}, {32, 96}},
};
_Static_assert(SUBPIXELS == 256, "the offsets are whole eighths of a pixel");

/* The largest of those offsets along either axis: none, a quarter of a pixel, or three eighths. */
HOT_INLINE int32_t sample_reach(uint32_t samples) { return samples == 1 ? 0 : samples == 2 ? 64 : 96; }

/* Halves the profile's tile, height first, until the colour attachments fit its memory. False if they do not
 * fit the smallest tile, and the profile cannot keep the rest in DRAM. It is in tile_size.c. */
bool pass_choose_grid(render_pass *pass, const tbdr_profile *profile);

#endif
