/* Buffers, textures and samplers, and the ways in which the host fills and reads them. */
#ifndef TBDR_RESOURCE_H
#define TBDR_RESOURCE_H

#include "device.h"
#include "format.h"

/* A handle names an object of the device. Id 0 is "none". Using the handle of a destroyed object is an error,
 * never a crash. */
typedef struct tbdr_buffer {
    uint64_t id;
} tbdr_buffer;
typedef struct tbdr_texture {
    uint64_t id;
} tbdr_texture;
typedef struct tbdr_sampler {
    uint64_t id;
} tbdr_sampler;

/* What a resource may be used for. Zero allows everything that its format and shape allow. */
typedef enum tbdr_usage {
    TBDR_USAGE_VERTEX = 1 << 0,
    TBDR_USAGE_INDEX = 1 << 1,
    TBDR_USAGE_UNIFORM = 1 << 2,
    TBDR_USAGE_STORAGE = 1 << 3,
    TBDR_USAGE_SAMPLED = 1 << 4,
    TBDR_USAGE_ATTACHMENT = 1 << 5,
    TBDR_USAGE_COPY = 1 << 6,     /* either end of a copy on the GPU, or of mip generation */
    TBDR_USAGE_TRANSIENT = 1 << 7 /* an attachment that lives in tile memory alone */
} tbdr_usage;

typedef struct tbdr_buffer_desc {
    const char *label;
    uint64_t size_bytes;
    const void *data; /* uploaded at once; without it the buffer is zero */
    uint32_t usage;   /* tbdr_usage bits */
    /* The buffer *borrows* these bytes, and has none of its own. They lie at a multiple of 64, outlive it,
     * and are followed by TBDR_BORROWED_PADDING bytes that can be read. Their owner may read and write them
     * between passes, which the device cannot see and so does not count. */
    void *borrowed;
} tbdr_buffer_desc;

enum { TBDR_BORROWED_PADDING = 64 };

typedef enum tbdr_texture_kind {
    TBDR_TEXTURE_2D,
    TBDR_TEXTURE_ARRAY,
    TBDR_TEXTURE_CUBE,
    TBDR_TEXTURE_CUBE_ARRAY, /* six layers for each cube */
    TBDR_TEXTURE_3D,    /* its layers are slices: filters blend them, and each mip level has half as many */
    TBDR_TEXTURE_1D,    /* one row in each layer; it cannot be an attachment */
    TBDR_TEXTURE_BUFFER /* a *texel buffer*: one row of texels that are a buffer's own bytes */
} tbdr_texture_kind;

/* Give this as a texture's `levels` to get every mip level, down to 1x1. */
#define TBDR_ALL_LEVELS 0xffffffffu

/* The blocks of a compressed format: {6, 6, 16} for ASTC 6x6. */
typedef struct tbdr_block_shape {
    uint32_t width; /* each 4 to 12 texels */
    uint32_t height;
    uint32_t bytes; /* 8 or 16 */
} tbdr_block_shape;

typedef struct tbdr_texture_desc {
    const char *label;
    uint32_t width;
    uint32_t height; /* [1, for a 1D texture or a texel buffer] */
    tbdr_format format;
    tbdr_texture_kind kind;
    uint32_t layers;  /* [1; a cube has 6: +x, -x, +y, -y, +z, -z] */
    uint32_t levels;  /* [1] */
    uint32_t samples; /* 1, 2 or 4 [1] */
    uint32_t usage;   /* tbdr_usage bits */
    const void *data; /* level 0 of every layer, rows packed tightly, top row first */
    /* Where a texel buffer begins: at a multiple of TBDR_TEXEL_BUFFER_ALIGNMENT. Shaders load its texels, or
     * use it as a storage texture, and the buffer is billed. All else is done to the buffer itself. */
    tbdr_buffer buffer;
    uint64_t buffer_offset_bytes;
    /* Lays the texture out in DRAM, and bills it, as if it were compressed into such blocks. Its texels keep
     * their format and values. It can then be sampled and copied, but not drawn to [its own format]. */
    tbdr_block_shape billed_as;
} tbdr_texture_desc;

/* The parts of a texel. Zero means all that its format has. */
typedef enum tbdr_aspect {
    TBDR_ASPECT_COLOR = 1 << 0,
    TBDR_ASPECT_DEPTH = 1 << 1,
    TBDR_ASPECT_STENCIL = 1 << 2
} tbdr_aspect;

/* Where one channel of a sample comes from. */
typedef enum tbdr_swizzle {
    TBDR_SWIZZLE_SAME,
    TBDR_SWIZZLE_ZERO,
    TBDR_SWIZZLE_ONE,
    TBDR_SWIZZLE_RED,
    TBDR_SWIZZLE_GREEN,
    TBDR_SWIZZLE_BLUE,
    TBDR_SWIZZLE_ALPHA
} tbdr_swizzle;

/* A *texture view* shows some of another texture's levels and layers, as another kind or format. It has no
 * texels of its own, and its traffic is billed to that texture. */
typedef struct tbdr_view_desc {
    tbdr_texture texture;
    /* Layers can be seen as 2D, an array or cubes. Any other texture is seen as its own kind. */
    tbdr_texture_kind kind;
    uint32_t first_level;
    uint32_t levels; /* [all from the first] */
    uint32_t first_layer;
    uint32_t layers;    /* [as many as the kind takes, or else all from the first] */
    bool reinterprets;  /* the texels' bits are read and written as `format` */
    tbdr_format format; /* a colour format with blocks of the same size and bytes as the texture's */
    /* Of a format with depth and stencil, the one that samples give in red: stencil comes as an integer. */
    tbdr_aspect aspect;
    tbdr_swizzle swizzle[4]; /* for sampling alone */
} tbdr_view_desc;

/* A rectangle of one level and layer. A zero width or height reaches to the level's edge. */
typedef struct tbdr_region {
    tbdr_texture texture;
    uint32_t level;
    uint32_t layer;
    uint32_t x;
    uint32_t y;
    uint32_t width;
    uint32_t height;
} tbdr_region;

typedef enum tbdr_filter { TBDR_FILTER_NEAREST, TBDR_FILTER_LINEAR } tbdr_filter;

typedef enum tbdr_address_mode {
    TBDR_ADDRESS_CLAMP_TO_EDGE,
    TBDR_ADDRESS_REPEAT,
    TBDR_ADDRESS_MIRROR_REPEAT,
    TBDR_ADDRESS_CLAMP_TO_BORDER,     /* a texel beyond the edge is the border's colour, and is not fetched */
    TBDR_ADDRESS_MIRROR_CLAMP_TO_EDGE /* mirrored once, about 0 */
} tbdr_address_mode;

/* A channel that the texture's format lacks reads as it does in any texel: 0, or 1 for alpha. */
typedef enum tbdr_border {
    TBDR_BORDER_TRANSPARENT_BLACK,
    TBDR_BORDER_OPAQUE_BLACK,
    TBDR_BORDER_OPAQUE_WHITE
} tbdr_border;

/* How a new value must compare with the stored one. NONE is no test, which always passes. */
typedef enum tbdr_compare {
    TBDR_COMPARE_NONE,
    TBDR_COMPARE_NEVER,
    TBDR_COMPARE_LESS,
    TBDR_COMPARE_EQUAL,
    TBDR_COMPARE_LESS_EQUAL,
    TBDR_COMPARE_GREATER,
    TBDR_COMPARE_NOT_EQUAL,
    TBDR_COMPARE_GREATER_EQUAL,
    TBDR_COMPARE_ALWAYS
} tbdr_compare;

typedef struct tbdr_sampler_desc {
    const char *label;
    tbdr_filter mag_filter;
    tbdr_filter min_filter;
    tbdr_filter mip_filter;
    tbdr_address_mode address_u;
    tbdr_address_mode address_v;
    tbdr_compare compare; /* makes it a comparison sampler, for depth textures */
    bool base_level_only; /* ignore the texture's mips */
    tbdr_address_mode address_w;
    tbdr_border border;
    /* The bias is added to every sample's mip level, which is then kept between the other two. */
    float lod_bias; /* within TBDR_MAX_LOD_BIAS of 0 */
    float min_lod;
    float max_lod; /* zero means no limit; for a limit of 0, set `max_lod_is_zero` */
    bool max_lod_is_zero;
    /* Where a pixel covers a long, thin part of a 2D texture or an array, a linear `min_filter` averages up
     * to this many samples along it, from a finer level. At most TBDR_MAX_ANISOTROPY [1]. */
    uint32_t max_anisotropy;
    /* Coordinates count texels, and do not run from 0 to 1. Such a sampler reads level 0 alone, and clamps to
     * the edge or the border. A cube's directions are not affected. */
    bool unnormalized;
} tbdr_sampler_desc;

/* Each writes the new handle to its second argument, or id 0 on failure. New resources hold zeros. */
TBDR_API tbdr_error tbdr_create_buffer(tbdr_device *device, tbdr_buffer *buffer,
                                       const tbdr_buffer_desc *desc);
TBDR_API tbdr_error tbdr_create_texture(tbdr_device *device, tbdr_texture *texture,
                                        const tbdr_texture_desc *desc);
TBDR_API tbdr_error tbdr_create_sampler(tbdr_device *device, tbdr_sampler *sampler,
                                        const tbdr_sampler_desc *desc);

/* A view is a texture like any other to samplers, attachments and storage slots, and is destroyed as one.
 * Once the texture that it shows is destroyed, it can only be destroyed too. */
TBDR_API tbdr_error tbdr_create_view(tbdr_device *device, tbdr_texture *view, const tbdr_view_desc *desc);

/* Each destroys one object, outside a pass. Id 0 is allowed. */
TBDR_API tbdr_error tbdr_destroy_buffer(tbdr_device *device, tbdr_buffer buffer);
TBDR_API tbdr_error tbdr_destroy_texture(tbdr_device *device, tbdr_texture texture);
TBDR_API tbdr_error tbdr_destroy_sampler(tbdr_device *device, tbdr_sampler sampler);

/* Each gives an object's descriptor with the defaults filled in and no data, or null for a bad handle. */
TBDR_API const tbdr_buffer_desc *tbdr_get_buffer_desc(const tbdr_device *device, tbdr_buffer buffer);
TBDR_API const tbdr_texture_desc *tbdr_get_texture_desc(const tbdr_device *device, tbdr_texture texture);

/* A depth32float-stencil8 texture is two images in DRAM, its *planes*: 4 bytes of depth, and 1 of stencil.
 * Its own handle samples the depth. This gives the other plane, as a stencil8 texture that is destroyed with
 * it and has its label with this suffix; or id 0 for any other format. Uploads, read-backs and copies of the
 * whole texture move both planes; on the host a texel is then 8 bytes, of which the last 3 are unused. */
TBDR_API tbdr_texture tbdr_get_stencil_plane(const tbdr_device *device, tbdr_texture texture);
#define TBDR_STENCIL_SUFFIX "_stencil"

/* ---- Host traffic: counted apart from the GPU's total. All of it happens outside passes. ---- */

/* Uploads bytes to a buffer. */
TBDR_API tbdr_error tbdr_write_buffer(tbdr_device *device, tbdr_buffer buffer, uint64_t offset_bytes,
                                      const void *data, uint64_t size_bytes);

/* Reads bytes back from a buffer. */
TBDR_API tbdr_error tbdr_read_buffer(tbdr_device *device, tbdr_buffer buffer, uint64_t offset_bytes,
                                     void *data, uint64_t size_bytes);

/* Uploads a region of a single-sampled texture. Rows of texels, or of compressed blocks, are packed tightly,
 * and `size_bytes` must be at least their total. */
TBDR_API tbdr_error tbdr_write_texture(tbdr_device *device, const tbdr_region *region, const void *data,
                                       uint64_t size_bytes);

/* Reads a region back, in the same layout. A multisampled texture gives one whole image for each sample. */
TBDR_API tbdr_error tbdr_read_texture(tbdr_device *device, const tbdr_region *region, void *data,
                                      uint64_t size_bytes);

/* Says which texture is the frame's picture. It also counts the scan-out: the display reads level 0 of each
 * of the texture's layers once. */
TBDR_API tbdr_error tbdr_present(tbdr_device *device, tbdr_texture texture);

#endif
