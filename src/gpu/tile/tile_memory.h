/* On-chip tile memory: every attachment's samples for the one tile that is being drawn. Reading and writing
 * it costs no DRAM bytes, which is the point of a tiler.
 *
 * It is a set of *planes*, each holding one 32-bit word of one sample of one attachment for every pixel. So
 * an attachment is kept in its own format, and blending rounds as hardware does. Within a plane the pixels go
 * quad by quad, and the quads row by row. Depth and stencil have a plane each. */
#ifndef TBDR_TILE_TILE_MEMORY_H
#define TBDR_TILE_TILE_MEMORY_H

#include "tile/quad.h"

enum { MAX_TILE_PIXELS = MAX_TILE_SIZE * MAX_TILE_SIZE, MAX_TILE_QUADS = MAX_TILE_PIXELS / QUAD_LANES };

/* In DRAM, depth24plus-stencil8 has both in one word. */
enum { STENCIL_SHIFT = 24, DEPTH24_BITS = (1 << STENCIL_SHIFT) - 1 };

typedef struct tile_memory {
    const render_pass *pass;
    uint32_t pixels; /* of a plane */
    uint32_t samples;
    sample_mask all_samples;
    uint32_t quad_row_shift; /* log2 of the quads in a row */
    float depth_scale;       /* the integer that stands for a depth of 1, or 0 for a float format */
    bool packs_stencil;      /* the depth attachment's texels hold stencil too */
    tbdr_format formats[ATTACHMENT_SLOTS];
    int32_t *planes[ATTACHMENT_SLOTS]; /* by word, then by sample */
    int32_t *owners;                   /* a plane for each sample: see visibility.h */
    int32_t *spare;                    /* four planes, for texels on their way out */
    struct fast_tile *fast;            /* null without shortcuts */

    /* The tile that it holds now */
    uint32_t index;
    uint32_t view;
    pixel_rect rect;   /* from its corner; smaller than a tile at the render area's right and bottom edges */
    pixel_rect inside; /* those of its pixels that lie in the render area */
} tile_memory;

/* How many words of storage tile_memory_init() needs. */
size_t tile_memory_words(const render_pass *pass);
void tile_memory_init(tile_memory *tile, const render_pass *pass, int32_t *storage, struct fast_tile *fast);
void tile_memory_move_to(tile_memory *tile, uint32_t index);

/* ---- Finding a sample ---- */

HOT_INLINE int32_t *tile_plane(const tile_memory *tile, uint32_t slot, uint32_t word, uint32_t sample) {
    assert(slot < ATTACHMENT_SLOTS && sample < tile->samples);
    return tile->planes[slot] + (size_t)(word * tile->samples + sample) * tile->pixels;
}

/* Every tile has these two, whichever attachments the pass has. */
HOT_INLINE int32_t *depth_plane(const tile_memory *tile, uint32_t sample) {
    return tile_plane(tile, DEPTH_SLOT, 0, sample);
}
HOT_INLINE int32_t *stencil_plane(const tile_memory *tile, uint32_t sample) {
    return tile_plane(tile, STENCIL_SLOT, 0, sample);
}

HOT_INLINE uint32_t tile_quads(const tile_memory *tile) { return tile->pixels / QUAD_LANES; }

/* Of a quad's first pixel, within the tile. */
HOT_INLINE uint32_t quad_x(const tile_memory *tile, uint32_t quad) {
    return 2 * (quad & (uint32_t)low_bits(tile->quad_row_shift));
}
HOT_INLINE uint32_t quad_y(const tile_memory *tile, uint32_t quad) {
    return 2 * (quad >> tile->quad_row_shift);
}

HOT_INLINE uint32_t quad_at(const tile_memory *tile, uint32_t x, uint32_t y) {
    return ((y / 2) << tile->quad_row_shift) + x / 2;
}

/* A pixel's place in a plane. */
HOT_INLINE uint32_t pixel_place(const tile_memory *tile, uint32_t x, uint32_t y) {
    return quad_at(tile, x, y) * QUAD_LANES + y % 2 * 2 + x % 2;
}

/* From the plane of sample 0, the place of the sample that has this bit in a quad's sample_mask. */
HOT_INLINE size_t sample_place(const tile_memory *tile, uint32_t quad, uint64_t bit) {
    assert(quad < tile_quads(tile) && bit / QUAD_LANES < tile->samples);
    return (size_t)(bit / QUAD_LANES * tile->pixels + (uint64_t)quad * QUAD_LANES + bit % QUAD_LANES);
}

/* A plane's words for the two quads of a group, one in each lane. */
HOT_INLINE i32x8 load_group(const void *plane, const quad_coverage quads[2]) {
    const int32_t *const words = plane;
    return i32x8_load_quads(&words[(size_t)quads[0].quad * QUAD_LANES],
                            &words[(size_t)quads[1].quad * QUAD_LANES]);
}

/* The lanes of a group whose pixels have this sample in their quad's mask. */
HOT_INLINE i32x8 lanes_of_sample(sample_mask first, sample_mask second, uint32_t sample) {
    return i32x8_mask_of((first >> 4 * sample & 15) | (second >> 4 * sample & 15) << 4);
}

/* The samples of a quad that lie in the render area. */
sample_mask samples_inside(const tile_memory *tile, uint32_t quad);

/* ---- Whole attachments ---- */

/* The smallest tile has 32 pixels, so `count` is a multiple of that. */
HOT_INLINE void fill_words(int32_t *words, size_t count, uint32_t value) {
    assert(count % 32 == 0);
    for (size_t i = 0; i < count; i += (size_t)4 * TBDR_LANES)
        UNROLLED for (size_t n = 0; n < 4; n++)
            i32x8_store(&words[i + n * TBDR_LANES], i32x8_splat((int32_t)value));
}

/* Gives every sample the same texel. */
void tile_fill(tile_memory *tile, uint32_t slot, const uint32_t texel[4]);

/* The same for only those pixels of the tile that lie outside the render area. */
void tile_fill_overhang(tile_memory *tile, uint32_t slot, const uint32_t texel[4]);

/* Copies the tile's pixels from an image in DRAM, and returns the bytes that it moved. Of a depth-stencil
 * word, bits outside `loaded_bits` get the attachment's clear value. Pixels outside the render area may get
 * any value. */
uint64_t tile_copy_in(tile_memory *tile, uint32_t slot, surface from, uint32_t loaded_bits);

/* One sample of an attachment as texels in the format of its image: a plane for each word. */
typedef struct texel_planes {
    int32_t *first;
    size_t stride_words;
} texel_planes;

/* Of a depth-stencil word, bits outside `stored_bits` become zero. May use the spare planes. */
texel_planes tile_texels(const tile_memory *tile, uint32_t slot, uint32_t sample, uint32_t stored_bits);

/* Copies texels to an image in DRAM, and returns the bytes that it moved. */
uint64_t tile_copy_out(const tile_memory *tile, texel_planes texels, surface to, uint32_t sample);

#endif
