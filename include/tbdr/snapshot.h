/* For tools that put a device back as it was, such as the player of captures. Nothing here is billed, or seen
 * by an observer. <tbdr/tbdr.h> does not include this header. */
#ifndef TBDR_SNAPSHOT_H
#define TBDR_SNAPSHOT_H

#include "resource.h"

/* One pointer of the program's own, which the device keeps and never follows [null]. */
TBDR_API void tbdr_set_user_data(tbdr_device *device, void *data);
TBDR_API void *tbdr_get_user_data(const tbdr_device *device);

/* A buffer's own bytes, which can be used as borrowed ones can. Null for a bad handle. */
TBDR_API void *tbdr_buffer_bytes(tbdr_device *device, tbdr_buffer buffer);

/* Addresses decide which lines meet in the L2. This asks for those of the next buffer or texture, and of its
 * stencil plane. Where one is 0, or the resource does not fit there, the device chooses as usual. */
TBDR_API void tbdr_prefer_addresses(tbdr_device *device, uint64_t address, uint64_t stencil_address);

/* Says which texture is the frame's picture, as tbdr_present() does, but counts no scan-out. */
TBDR_API tbdr_error tbdr_show_texture(tbdr_device *device, tbdr_texture texture);

/* The texture that a view shows, which is the one that the counters name. Any other handle is returned as it
 * is. */
TBDR_API tbdr_texture tbdr_get_viewed_texture(const tbdr_device *device, tbdr_texture view);

typedef struct tbdr_bytes {
    const void *data;
    uint64_t size_bytes;
} tbdr_bytes;

/* All that a device knows of one layer of one level. Each plane of a texture has images of its own: see
 * tbdr_get_stencil_plane(). */
typedef struct tbdr_image_state {
    tbdr_format format;
    uint32_t samples;
    tbdr_bytes texels; /* rows packed tightly, one sample after another; if there are none, all are zero */
    bool discarded;
    bool uncompressed_upload; /* as in tbdr_resource_stats */
    bool gave_up_blocks;      /* a dispatch has had it for storage */

    /* For transaction elimination: the shape of the tiles, or 0, and 8 bytes for each. */
    uint32_t signature_shape;
    tbdr_bytes signatures;

    /* What compression or a fast clear has made of it. Only a device with the same layout can use these. */
    uint32_t header_layout;
    tbdr_bytes headers;
    /* The caller sets this if a render pass wrote the texels. Another device then compresses them anew. */
    bool drawn;
} tbdr_image_state;

/* Describes an image of a texture that is neither a view nor a texel buffer, even inside a pass. The texels
 * are left out unless `with_texels` is set, or there are signatures, which stand for them. What the state
 * points to is valid until the next call that changes the device, or this one. */
TBDR_API tbdr_error tbdr_save_image(tbdr_device *device, tbdr_texture plane, uint32_t level, uint32_t layer,
                                    bool with_texels, tbdr_image_state *state);

/* The reverse, outside a pass. Texels of another uncompressed format are converted, and if the number of
 * samples differs, all become copies of the first. The state is not trusted. */
TBDR_API tbdr_error tbdr_restore_image(tbdr_device *device, tbdr_texture plane, uint32_t level,
                                       uint32_t layer, const tbdr_image_state *state);

/* The lines in an L2 that persists. On any other device the shape is 0, and there are none. */
typedef struct tbdr_l2_state {
    uint64_t shape;
    tbdr_bytes lines;
} tbdr_l2_state;

/* Both are for outside a pass. The lines are valid for as long as a saved image is. An L2 of another shape is
 * left as it is. The state is not trusted. */
TBDR_API tbdr_error tbdr_save_l2(tbdr_device *device, tbdr_l2_state *state);
TBDR_API tbdr_error tbdr_restore_l2(tbdr_device *device, const tbdr_l2_state *state);

#endif
