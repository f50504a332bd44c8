/* What the copies of textures share. A copy may take only the depth of a texel, or only its stencil, and the
 * two may lie in one word or in two planes. So each copy works on a list of *parts*. */
#ifndef TBDR_API_COPY_PARTS_H
#define TBDR_API_COPY_PARTS_H

#include "api/device.h"

/* Some bytes of every texel, or compressed block, in a region of one plane. */
typedef struct texel_part {
    texture_region region;
    uint32_t first_byte;
    uint32_t size_bytes;
    bool keeps_other_aspect; /* which shares its word */
} texel_part;

typedef struct part_list {
    texel_part parts[2];
    uint32_t count;
} part_list;

static inline tbdr_format format_of_planes(const texture *t) {
    return t->stencil ? TBDR_FORMAT_DEPTH32FLOAT_STENCIL8 : t->desc.format;
}

/* Refuses tbdr_aspect bits that the texture's format lacks. */
tbdr_error check_aspects(tbdr_device *device, subject who, const texture *t, uint32_t aspects);

/* Lists the parts of a region that hold these aspects, and allocates its texels. */
tbdr_error require_parts(tbdr_device *device, subject who, const texture_region *region, uint32_t aspects,
                         part_list *found);

tbdr_error require_one_sample(tbdr_device *device, subject who, const texture *t);

/* Refuses two ends that share a texel. Each is its region in this many layers. */
tbdr_error require_apart(tbdr_device *device, subject who, const texture_region *from, uint32_t from_layers,
                         const texture_region *to, uint32_t to_layers);

/* Before the copy begins. */
tbdr_error note_parts_read(tbdr_device *device, const part_list *list, uint32_t layers);

/* Makes a part's texels ready to be read, and bills the read. */
void read_part(tbdr_device *device, const texel_part *part);

/* A part's texels are written between these two calls, which bill that. */
void begin_writing_part(tbdr_device *device, const texel_part *part);
void end_writing_part(tbdr_device *device, const texel_part *part);

/* Where a part's bytes, or a buffer's, lie along a row. */
typedef struct strided_bytes {
    uint8_t *first;
    size_t stride_bytes;
} strided_bytes;

strided_bytes part_row(const texel_part *part, uint32_t sample, uint32_t row);

/* Copies one row's worth of the part's bytes. */
void copy_part_row(const texel_part *part, strided_bytes to, strided_bytes from);

#endif
