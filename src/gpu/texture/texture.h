/* A texture has two layouts.
 *
 * In the *modelled* DRAM, a line holds a block of pixels as near to square as can be (4x4 of 4 bytes in 64),
 * with each pixel's samples together. Lines run row by row through a layer, then by layer, then by level. The
 * slices of a 3D texture lie as layers do. A line of a 1D texture or a texel buffer is a piece of its one
 * row. Compression by blocks has a layout of its own, in superblocks.h.
 *
 * On the *host*, each sample of each layer is a plain image. That layout decides no count.
 *
 * A *view* is a `texture` too, whose levels lead into those of the texture that it shows: see view.h. */
#ifndef TBDR_TEXTURE_TEXTURE_H
#define TBDR_TEXTURE_TEXTURE_H

#include <tbdr/detail/run.h>

#include "memory/ledger.h"
#include "texture/format.h"

enum {
    MAX_TEXTURE_LEVELS = 15,
    LEVEL_TABLE_LENGTH = 16,
    SIGNATURE_BYTES = 8,
    HEADER_BYTES = 1,
    CUBE_FACES = 6,
    MAX_FILTERING_COPIES = 10 /* the compressed formats of 16 bytes are the most that can show one texture */
};

typedef struct texture_level {
    uint32_t width;
    uint32_t height;
    uint32_t first_texel; /* on the host, in texels */
    uint32_t pitch_texels;
    uint32_t first_line; /* in the model */
    uint32_t lines_per_row;
    uint32_t layer_texels; /* all its samples */
    uint32_t layer_lines;
} texture_level;

/* For fast/: some fields of every level again, where eight lanes can each look up their own. */
typedef struct level_table {
    uint32_t first_texel[LEVEL_TABLE_LENGTH];
    uint32_t pitch_texels[LEVEL_TABLE_LENGTH];
    uint32_t first_line[LEVEL_TABLE_LENGTH];
    uint32_t layer_texels[LEVEL_TABLE_LENGTH];
} level_table;

/* The state of one layer of one level. */
typedef struct texture_image {
    bool discarded;      /* nothing has been written since a discard */
    bool needs_fill;     /* the host still holds what was discarded */
    uint16_t decoded;    /* bit n: the texture's filtering copy n is up to date */
    uint32_t tile_shape; /* of the tiles that `signatures` describes; 0 if they are stale */
    ARRAY_OF(uint64_t) signatures;
} texture_image;

/* A shortcut's copy of the texels, for one of the formats that they are sampled as: see fast/decoded.h. */
typedef struct filtering_copy {
    const format_layout *format;
    void *texels;
} filtering_copy;

/* What a view changes in a sample, after filtering. */
typedef struct channel_map {
    bool changes;         /* if not, the rest is unset */
    bool stencil_integer; /* green is stencil, and becomes an integer */
    uint8_t sources[4];   /* the tbdr_swizzle of each channel, but never SAME */
} channel_map;

typedef struct texture {
    memory_resource memory;
    uint32_t account;       /* in the ledger */
    tbdr_texture_desc desc; /* with every default filled in */
    const format_layout *format;
    uint32_t line_shift;   /* log2 of a line's bytes */
    uint32_t line_shift_x; /* log2 of the texels across a line, and down it */
    uint32_t line_shift_y;
    tbdr_block_shape block; /* in the model: a compressed block, or a pixel with all its samples */
    uint32_t line_width;    /* in texels */
    uint32_t line_height;
    bool odd_lines; /* of blocks such as 6x6: the two shifts above do not apply. Never an attachment */
    uint32_t lines_a_pixel; /* 1; or 2, where a line is a sector and a pixel's samples take 64 bytes */
    uint32_t header_shift;  /* log2 of the sectors that share a header byte */
    uint32_t line_count;
    uint64_t texel_count;
    uint64_t signature_address;
    uint64_t footprint_bytes;
    bool compressible; /* what render passes write to it is compressed, a line at a time */
    bool suits_blocks; /* or by blocks, once it has `subblocks` */
    bool usage_is_stated;
    bool poisoned; /* discarded colour reads as magenta */
    texture_level levels[MAX_TEXTURE_LEVELS];
    level_table by_level;
    uint8_t *texels;       /* null until something is stored: a transient attachment rarely needs them */
    uint16_t *decoded;     /* null, or the filtering copy for this format */
    uint8_t *decompressed; /* likewise */
    uint32_t copy_number;  /* of that copy */
    channel_map channel_map;
    /* Of depth32float-stencil8, this texture is the depth32float plane, and that one the stencil8. */
    struct texture *stencil;

    /* The texture that owns the texels, which is this one unless it is a view; and where in it this
     * begins. */
    struct texture *shown;
    uint32_t shown_level;
    uint32_t shown_layer;
    bool is_view;

    /* A view has none of these, and no range or headers in its `memory`. */
    texture_image *images;            /* by level, then layer */
    struct subblock_place *subblocks; /* null unless it is laid out in superblocks */
    filtering_copy copies[MAX_FILTERING_COPIES];
    uint8_t *frozen_texels; /* null until a dispatch samples what it may write */
} texture;

/* One layer of one level. */
typedef struct surface {
    texture *texture;
    uint32_t level;
    uint32_t layer;
} surface;

typedef struct pixel_rect {
    uint32_t x;
    uint32_t y;
    uint32_t width;
    uint32_t height;
} pixel_rect;

/* Works out the sizes from `desc`. Leaves `memory.range.size_bytes` at what texture_place() needs. */
void texture_lay_out(texture *texture, const tbdr_profile *profile);

/* Puts the texture at a simulated address, and allocates all that it needs but its texels. */
bool texture_place(texture *texture, const tbdr_allocator *heap, const tbdr_profile *profile,
                   uint64_t address);

/* Fills in `by_level` from `levels`. */
void texture_tabulate_levels(texture *texture);

/* The same as texture_place() for a texel buffer, whose texels, addresses and account are a buffer's. */
bool texture_place_in_buffer(texture *texture, const tbdr_allocator *heap, const tbdr_buffer_view *view);

/* Gives each line a header byte, before the texture is first fast-cleared or written compressed. */
bool texture_add_headers(texture *texture, const tbdr_allocator *heap);

/* Changes every stored signature, so that no tile's will match. */
void texture_spoil_signatures(texture *texture);

/* What this many texels take on the host. */
uint64_t texture_host_bytes(const texture *texture, uint64_t texels);

/* A view's `texels` are null until this is called for it. */
bool texture_allocate_texels(texture *texture, const tbdr_allocator *heap);
void texture_release(texture *texture, const tbdr_allocator *heap);

HOT_INLINE bool texture_is_cube(const texture *t) {
    return t->desc.kind == TBDR_TEXTURE_CUBE || t->desc.kind == TBDR_TEXTURE_CUBE_ARRAY;
}
HOT_INLINE bool texture_is_3d(const texture *t) { return t->desc.kind == TBDR_TEXTURE_3D; }

/* How many layers, or slices, a level has. */
HOT_INLINE uint32_t texture_layers(const texture *t, uint32_t level) {
    return texture_is_3d(t) ? max_u32(t->desc.layers >> level, 1) : t->desc.layers;
}

/* A level's width, height and layers, as a shader asks for them. */
HOT_INLINE void texture_extent(const texture *t, uint32_t level, int32_t size[3]) {
    size[0] = (int32_t)t->levels[level].width;
    size[1] = (int32_t)t->levels[level].height;
    size[2] = (int32_t)texture_layers(t, level);
}

HOT_INLINE const texture_level *surface_level(surface s) { return &s.texture->levels[s.level]; }

/* The same image, as a level and layer of the texture that owns it. */
HOT_INLINE surface shown_surface(surface s) {
    return (surface){s.texture->shown, s.level + s.texture->shown_level, s.layer + s.texture->shown_layer};
}

HOT_INLINE texture_image *surface_image(surface s) {
    s = shown_surface(s);
    return &s.texture->images[s.level * s.texture->desc.layers + s.layer];
}
HOT_INLINE pixel_rect surface_rect(surface s) {
    return (pixel_rect){0, 0, surface_level(s)->width, surface_level(s)->height};
}

/* The bytes of one pixel with all its samples, or of one compressed block. */
HOT_INLINE uint32_t texture_pixel_bytes(const texture *t) {
    return t->format->info.block_bytes * t->desc.samples;
}

HOT_INLINE size_t surface_texel_index(surface s, uint32_t sample, uint32_t x, uint32_t y) {
    const texture_level *const level = surface_level(s);
    return level->first_texel + (size_t)s.layer * level->layer_texels +
           ((size_t)sample * level->height + y) * level->pitch_texels + x;
}

/* The host's bytes of a texel, or of the compressed block that begins there. */
HOT_INLINE uint8_t *surface_texel(surface s, uint32_t sample, uint32_t x, uint32_t y) {
    const tbdr_format_info *const info = &s.texture->format->info;
    if (info->block_size == 1)
        return s.texture->texels + surface_texel_index(s, sample, x, y) * info->block_bytes;
    return s.texture->texels + (surface_texel_index(s, 0, 0, y) / 16 + x / 4) * info->block_bytes;
}

HOT_INLINE uint32_t surface_line(surface s, uint32_t x, uint32_t y) {
    const texture *const t = s.texture;
    const texture_level *const level = surface_level(s);
    const uint32_t first = level->first_line + s.layer * level->layer_lines;
    if (UNLIKELY(t->odd_lines)) return first + y / t->line_height * level->lines_per_row + x / t->line_width;
    return first + (y >> t->line_shift_y) * level->lines_per_row + (x >> t->line_shift_x) * t->lines_a_pixel;
}

HOT_INLINE uint64_t surface_header_address(const texture *t, uint32_t line) {
    return t->shown->memory.header_address + ((line - t->shown->levels[0].first_line) >> t->header_shift);
}

/* Where a pixel, or its compressed block, lies within its line. */
HOT_INLINE uint32_t texture_offset_in_line(const texture *t, uint32_t x, uint32_t y) {
    if (UNLIKELY(t->block.width > 1)) {
        const uint32_t column = x % t->line_width / t->block.width,
                       row = y % t->line_height / t->block.height;
        return (row * (t->line_width / t->block.width) + column) * t->block.bytes;
    }
    const uint32_t column = x & (t->line_width - 1), row = y & (t->line_height - 1);
    return ((row << t->line_shift_x) + column) * t->block.bytes;
}

/* The bytes of the blocks that a rectangle meets. */
uint64_t texture_rect_bytes(const texture *t, pixel_rect rect);

HOT_INLINE uint64_t surface_address(surface s, uint32_t x, uint32_t y) {
    return ((uint64_t)surface_line(s, x, y) << s.texture->line_shift) +
           texture_offset_in_line(s.texture, x, y);
}

/* The smallest tile has a quarter of the pixels of the fullest line, so there is room for four signatures a
 * line. */
enum { SIGNATURES_A_LINE = 4 };

HOT_INLINE uint64_t surface_signature_address(surface s, uint32_t tile) {
    const uint64_t lines_before = surface_line(s, 0, 0) - s.texture->shown->levels[0].first_line;
    return s.texture->signature_address + (SIGNATURES_A_LINE * lines_before + tile) * SIGNATURE_BYTES;
}

/* The bytes of this layer and the `layers` - 1 after it. */
address_range surface_range(surface s, uint32_t layers);

/* Sets a flag, and moves no bytes. */
void surface_discard(surface s);

/* For the uncompressed targets of a pass that failed: zero, even on a device that poisons. */
void surface_zero(surface s);

/* Makes the host's texels what a reader must see. They must be allocated. */
void surface_prepare_to_read(surface s);

/* Call before writing. Unless `whole`, the texels that are not written keep their values. */
void surface_prepare_to_write(surface s, bool whole);

/* Sets how many bytes DRAM need not supply, for every line that meets the rectangle. Superblocks can only
 * be made raw, with 0. */
void surface_set_saved_bytes(surface s, pixel_rect rect, uint32_t saved_bytes);

/* Fills a range, which is a multiple of the pattern, with that. */
void repeat_bytes(uint8_t *bytes, size_t size_bytes, const void *pattern, size_t pattern_bytes);

/* What a discarded texel reads as. */
void texture_discarded_texel(const texture *texture, uint32_t words[4]);

#endif
