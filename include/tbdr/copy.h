/* Copies, blits and fills: work of the GPU that runs no shader, and is billed in the `copy` stream.
 *
 * Each call is a pass of its own in the counters, named by its `label`, which may be null. Between
 * tbdr_begin_copy_pass() and tbdr_end_copy_pass() the calls share one pass, and still run as they are made.
 * The two ends of a copy may lie in one resource, but may not overlap. */
#ifndef TBDR_COPY_H
#define TBDR_COPY_H

#include "pass.h"

/* Opens and closes a pass that takes only the calls of this header. */
TBDR_API tbdr_error tbdr_begin_copy_pass(tbdr_device *device, const char *label);
TBDR_API tbdr_error tbdr_end_copy_pass(tbdr_device *device);

/* ---- Buffers ---- */

TBDR_API tbdr_error tbdr_copy_buffer(tbdr_device *device, const char *label, tbdr_buffer from,
                                     uint64_t from_offset_bytes, tbdr_buffer to, uint64_t to_offset_bytes,
                                     uint64_t size_bytes);

/* Writes `pattern` again and again over a range, whose size is a multiple of the pattern's. */
TBDR_API tbdr_error tbdr_fill_buffer(tbdr_device *device, const char *label, tbdr_buffer buffer,
                                     uint64_t offset_bytes, uint64_t size_bytes, const void *pattern,
                                     uint32_t pattern_bytes);

/* ---- Between a buffer and a texture of one sample ---- */

typedef struct tbdr_buffer_texels {
    tbdr_buffer buffer;
    uint64_t offset_bytes;
    uint32_t row_pitch_bytes; /* from one row of texels, or of compressed blocks, to the next [no gap] */
    /* One aspect alone lies in the buffer as stencil8, or as the depth format without stencil. */
    tbdr_aspect aspect;
} tbdr_buffer_texels;

TBDR_API tbdr_error tbdr_copy_buffer_to_texture(tbdr_device *device, const char *label,
                                                const tbdr_buffer_texels *from, const tbdr_region *to);
TBDR_API tbdr_error tbdr_copy_texture_to_buffer(tbdr_device *device, const char *label,
                                                const tbdr_region *from, const tbdr_buffer_texels *to);

/* ---- Textures ---- */

/* Copies a region's bits to the corner that `to` names. The sample counts must be equal, and so must the
 * bytes of a texel or compressed block: one of those becomes one of the other format's. Depth and stencil are
 * copied only to their own format. */
TBDR_API tbdr_error tbdr_copy_texture(tbdr_device *device, const char *label, const tbdr_region *from,
                                      const tbdr_region *to);

/* The same for some tbdr_aspect bits alone. */
TBDR_API tbdr_error tbdr_copy_texture_aspects(tbdr_device *device, const char *label, const tbdr_region *from,
                                              const tbdr_region *to, uint32_t aspects);

/* Reads a region's colour samples from DRAM, and writes their averages at the corner that `to` names. An
 * attachment's `resolve` gives the same texels from tile memory, and reads nothing. */
TBDR_API tbdr_error tbdr_resolve_texture(tbdr_device *device, const char *label, const tbdr_region *from,
                                         const tbdr_region *to);

/* Sets every sample of a region, in these tbdr_aspect bits. */
TBDR_API tbdr_error tbdr_fill_texture(tbdr_device *device, const char *label, const tbdr_region *region,
                                      uint32_t aspects, const tbdr_clear_value *value);

/* Two opposite corners of a box of texels: x, y, and a layer or slice. It is mirrored along an axis on which
 * `end` comes before `start`. */
typedef struct tbdr_blit_box {
    tbdr_texture texture;
    uint32_t level;
    uint32_t start[3];
    uint32_t end[3];
} tbdr_blit_box;

typedef struct tbdr_blit_desc {
    const char *label;
    tbdr_blit_box from;
    tbdr_blit_box to;
    tbdr_filter filter; /* nearest for integers, depth and stencil */
    uint32_t aspects;   /* tbdr_aspect bits */
} tbdr_blit_desc;

/* A *blit* stretches one box over another, and converts its format. Each has one sample, and the second is
 * not compressed. Integers go only to integers of the same sign, and depth and stencil to their own
 * format. */
TBDR_API tbdr_error tbdr_blit_texture(tbdr_device *device, const tbdr_blit_desc *desc);

/* Fills each mip level from the next larger one, averaging in linear light. */
TBDR_API tbdr_error tbdr_generate_mips(tbdr_device *device, const char *label, tbdr_texture texture);

#endif
