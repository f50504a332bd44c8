/* On-chip tile memory.
 *
 * It is a set of *planes*, each holding one 32-bit word of one sample of one attachment for every pixel. So
 * an attachment is kept in its own format, and blending rounds as hardware does. Within a plane the pixels go
 * quad by quad, row by row; two neighbouring quads, 4x2 pixels, are a *block* and fill one vector.
 *
 * Depth is kept as an integer that sorts as the depth does: the format's own, or the bits of a float. */
#ifndef TBDR_TILE_TILE_MEMORY_H
#define TBDR_TILE_TILE_MEMORY_H

#include "state/render_pass.h"

enum { MAX_TILE_PIXELS = MAX_TILE_SIZE * MAX_TILE_SIZE, MAX_TILE_QUADS = MAX_TILE_PIXELS / QUAD_LANES };
enum { STENCIL_SHIFT = 24, DEPTH24_BITS = (1 << STENCIL_SHIFT) - 1 };

/* Some samples of one quad: bit 4 x sample + pixel. */
typedef uint32_t sample_mask;
enum { FIRST_PIXEL_SAMPLES = 0x1111 };

HOT_INLINE uint32_t pixels_of_samples(sample_mask samples) {
    return (samples | samples >> 4 | samples >> 8 | samples >> 12) & 15;
}

typedef struct tile_memory {
    const render_pass *pass;
    uint32_t pixels; /* of a plane */
    uint32_t samples;
    sample_mask all_samples;
    uint32_t quad_row_shift; /* log2 of the quads in a row */
    tbdr_format formats[ATTACHMENT_SLOTS];
    int32_t *planes[ATTACHMENT_SLOTS]; /* by word, then by sample; depth's second word is the stencil */
    int32_t *owners;                   /* by sample: see visibility.c */
    bool shortcuts;
    int32_t *spare; /* four planes, for a texel on its way out */

    /* The tile that it holds now */
    uint32_t index;
    uint32_t view;
    pixel_rect rect; /* inside the attachments */
} tile_memory;

/* How many words of storage tile_memory_init() needs. */
size_t tile_memory_words(const render_pass *pass);
void tile_memory_init(tile_memory *tile, const render_pass *pass, int32_t *storage);
void tile_memory_move_to(tile_memory *tile, uint32_t index);

HOT_INLINE int32_t *tile_plane(const tile_memory *tile, uint32_t slot, uint32_t word, uint32_t sample) {
    return tile->planes[slot] + (size_t)(word * tile->samples + sample) * tile->pixels;
}
HOT_INLINE int32_t *owner_plane(const tile_memory *tile, uint32_t sample) {
    return tile->owners + (size_t)sample * tile->pixels;
}
HOT_INLINE uint32_t tile_quads(const tile_memory *tile) { return tile->pixels / QUAD_LANES; }
HOT_INLINE uint32_t quad_x(const tile_memory *tile, uint32_t quad) {
    return 2 * (quad & (uint32_t)low_bits(tile->quad_row_shift));
}
HOT_INLINE uint32_t quad_y(const tile_memory *tile, uint32_t quad) {
    return 2 * (quad >> tile->quad_row_shift);
}
HOT_INLINE uint32_t pixel_place(const tile_memory *tile, uint32_t x, uint32_t y) {
    return (((y / 2) << tile->quad_row_shift) + x / 2) * QUAD_LANES + y % 2 * 2 + x % 2;
}

/* The smallest tile has 32 pixels, so `count` is a multiple of that. */
HOT_INLINE void fill_words(int32_t *words, size_t count, uint32_t value) {
    for (size_t i = 0; i < count; i += (size_t)4 * TBDR_LANES)
        UNROLLED for (size_t n = 0; n < 4; n++)
            i32x8_store(&words[i + n * TBDR_LANES], i32x8_splat((int32_t)value));
}

/* The samples of a quad that lie inside the attachments. */
sample_mask samples_inside(const tile_memory *tile, uint32_t quad);

/* Gives every sample the same texel. */
void tile_fill(tile_memory *tile, uint32_t slot, const uint32_t words[4]);

/* Copies the tile's pixels from an image in DRAM, and returns the bytes that it moved. Of a depth-stencil
 * word, bits outside `loaded_bits` get the attachment's clear value. */
uint64_t tile_copy_in(tile_memory *tile, uint32_t slot, surface from, uint32_t loaded_bits);

/* One sample of an attachment as texels in the format of its image: a plane for each word. */
typedef struct texel_planes {
    int32_t *first;
    size_t stride_words;
} texel_planes;

/* Of a depth-stencil word, bits outside `stored_bits` become zero. May use the spare planes. */
texel_planes tile_texels(const tile_memory *tile, uint32_t slot, uint32_t sample, uint32_t stored_bits);

/* The average of each pixel's samples, in linear light. Uses the spare planes. */
texel_planes tile_resolve(const tile_memory *tile, uint32_t slot);

/* Copies texels to an image in DRAM, and returns the bytes that it moved. */
uint64_t tile_copy_out(const tile_memory *tile, texel_planes texels, surface to, uint32_t sample);

#endif
