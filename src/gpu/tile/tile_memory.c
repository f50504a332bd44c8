#include "tile/tile_memory.h"

#include "tile/shortcuts.h"

enum { SPARE_PLANES = 4 };

static uint32_t slot_words(const render_pass *pass, uint32_t slot) {
    if (slot >= DEPTH_SLOT) return 1;
    return pass->slots >> slot & 1 ? format_words(pass->attachments[slot].surface.texture->format) : 0;
}

size_t tile_memory_words(const render_pass *pass) {
    size_t planes = pass->samples + SPARE_PLANES;
    for (uint32_t slot = 0; slot < ATTACHMENT_SLOTS; slot++)
        planes += (size_t)slot_words(pass, slot) * pass->samples;
    return planes << (pass->grid.shift_x + pass->grid.shift_y);
}

void tile_memory_init(tile_memory *tile, const render_pass *pass, int32_t *storage, struct fast_tile *fast) {
    *tile = (tile_memory){.pass = pass,
                          .pixels = 1u << (pass->grid.shift_x + pass->grid.shift_y),
                          .samples = pass->samples,
                          .all_samples = (sample_mask)low_bits(QUAD_LANES * pass->samples),
                          .quad_row_shift = pass->grid.shift_x - 1,
                          .fast = fast};
    const size_t sample_words = (size_t)tile->pixels * tile->samples;
    tile->owners = storage;
    memset(tile->owners, 0, sample_words * sizeof *storage);
    storage += sample_words;
    tile->formats[DEPTH_SLOT] = TBDR_FORMAT_DEPTH32FLOAT;
    for (uint32_t slot = 0; slot < ATTACHMENT_SLOTS; slot++) {
        if (pass->slots >> slot & 1)
            tile->formats[slot] = pass->attachments[slot].surface.texture->desc.format;
        tile->planes[slot] = storage;
        storage += slot_words(pass, slot) * sample_words;
    }
    tile->spare = storage;
    const format_layout *const depth = &format_layouts[tile->formats[DEPTH_SLOT]];
    if (depth->channels[0].kind == CHANNEL_UNORM)
        tile->depth_scale = (float)low_bits(depth->channels[0].bits);
    tile->packs_stencil = depth->info.stencil;
}

void tile_memory_move_to(tile_memory *tile, uint32_t index) {
    const render_pass *const pass = tile->pass;
    const pixel_rect whole = rect_of_tile(pass->grid, index), inside = overlap_of_rects(whole, pass->area);
    assert(index < pass_tile_count(pass) && !pass_skips_tile(pass, index));
    tile->index = index;
    tile->view = index / pass->grid.columns / pass->grid.rows;
    tile->inside = inside;
    tile->rect =
        (pixel_rect){whole.x, whole.y, inside.x + inside.width - whole.x, inside.y + inside.height - whole.y};
}

/* `x` and `y` are counted within the tile. */
static bool is_in_area(const tile_memory *tile, uint32_t x, uint32_t y) {
    return tile->rect.x + x - tile->inside.x < tile->inside.width &&
           tile->rect.y + y - tile->inside.y < tile->inside.height;
}

sample_mask samples_inside(const tile_memory *tile, uint32_t quad) {
    const uint32_t x = quad_x(tile, quad), y = quad_y(tile, quad);
    uint32_t pixels = 0;
    for (uint32_t pixel = 0; pixel < QUAD_LANES; pixel++)
        if (is_in_area(tile, x + pixel % 2, y + pixel / 2)) pixels |= 1u << pixel;
    return samples_of_pixels(pixels) & tile->all_samples;
}

static bool is_packed(const tile_memory *tile, uint32_t slot) {
    return slot == DEPTH_SLOT && tile->packs_stencil;
}

/* A texel as the words of its planes, of which it returns the number. The planes of stencil follow those of
 * depth, as a second word's would. */
static uint32_t split_texel(const tile_memory *tile, uint32_t slot, const uint32_t texel[4],
                            uint32_t words[4]) {
    memcpy(words, texel, 4 * sizeof *words);
    if (!is_packed(tile, slot)) return format_words(&format_layouts[tile->formats[slot]]);
    words[0] = texel[0] & DEPTH24_BITS;
    words[1] = texel[0] >> STENCIL_SHIFT;
    return 2;
}

void tile_fill(tile_memory *tile, uint32_t slot, const uint32_t texel[4]) {
    uint32_t words[4];
    for (uint32_t word = 0, count = split_texel(tile, slot, texel, words); word < count; word++)
        fill_words(tile_plane(tile, slot, word, 0), (size_t)tile->pixels * tile->samples, words[word]);
}

void tile_fill_overhang(tile_memory *tile, uint32_t slot, const uint32_t texel[4]) {
    if (tile->inside.width * tile->inside.height == tile->pixels) return;
    uint32_t words[4];
    const uint32_t count = split_texel(tile, slot, texel, words);
    const tile_grid grid = tile->pass->grid;
    const uint32_t left = tile->inside.x - tile->rect.x;
    for (uint32_t word = 0; word < count; word++) {
        for (uint32_t sample = 0; sample < tile->samples; sample++) {
            int32_t *const plane = tile_plane(tile, slot, word, sample);
            for (uint32_t y = 0; y < 1u << grid.shift_y; y++) {
                for (uint32_t x = 0; x < left; x++) plane[pixel_place(tile, x, y)] = (int32_t)words[word];
                for (uint32_t x = is_in_area(tile, left, y) ? tile->rect.width : left; x < 1u << grid.shift_x;
                     x++)
                    plane[pixel_place(tile, x, y)] = (int32_t)words[word];
            }
        }
    }
}

/* ---- To and from DRAM ---- */

/* Copies one sample of the tile's pixels `out` to an image, or else in from it. Returns the bytes that it
 * moved. */
static uint64_t copy_texels(const tile_memory *tile, texel_planes texels, surface image, uint32_t sample,
                            bool out) {
    uint64_t moved_bytes = 0;
    assert(image.texture->texels && sample < image.texture->desc.samples);
    const uint32_t left = tile->inside.x - tile->rect.x, top = tile->inside.y - tile->rect.y;
    if (SHORTCUT(tile->fast && left + top == 0,
                 fast_copy_texels(tile, texels, image, sample, out, &moved_bytes)))
        return moved_bytes;
    const uint32_t texel_bytes = image.texture->format->info.block_bytes,
                   word_bytes = min_u32(texel_bytes, 4);
    for (uint32_t y = top; y < tile->rect.height; y++) {
        for (uint32_t x = left; x < tile->rect.width; x++) {
            uint8_t *const in_dram = surface_texel(image, sample, tile->rect.x + x, tile->rect.y + y);
            for (size_t word = 0; 4 * word < texel_bytes; word++) {
                int32_t *const on_chip = &texels.first[word * texels.stride_words + pixel_place(tile, x, y)];
                if (out) {
                    memcpy(in_dram + 4 * word, on_chip, word_bytes);
                } else {
                    *on_chip = 0;
                    memcpy(on_chip, in_dram + 4 * word, word_bytes);
                }
                moved_bytes += word_bytes;
            }
        }
    }
    return moved_bytes;
}

static texel_planes planes_of_sample(const tile_memory *tile, uint32_t slot, uint32_t sample) {
    return (texel_planes){tile_plane(tile, slot, 0, sample), (size_t)tile->pixels * tile->samples};
}

uint64_t tile_copy_in(tile_memory *tile, uint32_t slot, surface from, uint32_t loaded_bits) {
    uint64_t moved_bytes = 0;
    for (uint32_t sample = 0; sample < tile->samples; sample++)
        moved_bytes += copy_texels(tile, planes_of_sample(tile, slot, sample), from, sample, false);
    /* The high byte of a 24-bit depth's word is stencil, or else is unused and may hold anything. */
    if (slot != DEPTH_SLOT || tile->depth_scale != (float)DEPTH24_BITS) return moved_bytes;
    int32_t *const depth = depth_plane(tile, 0);
    int32_t *const stencil = stencil_plane(tile, 0);
    const int32_t cleared = (int32_t)(tile->pass->attachments[slot].clear[0] & ~loaded_bits);
    for (uint32_t i = 0; i < tile->pixels * tile->samples; i += TBDR_LANES) {
        const i32x8 words = (i32x8_load(&depth[i]) & (int32_t)loaded_bits) | cleared;
        i32x8_store(&depth[i], words & DEPTH24_BITS);
        if (tile->packs_stencil) i32x8_store(&stencil[i], i32x8_shift_right_unsigned(words, STENCIL_SHIFT));
    }
    return moved_bytes;
}

uint64_t tile_copy_out(const tile_memory *tile, texel_planes texels, surface to, uint32_t sample) {
    return copy_texels(tile, texels, to, sample, true);
}

texel_planes tile_texels(const tile_memory *tile, uint32_t slot, uint32_t sample, uint32_t stored_bits) {
    if (!is_packed(tile, slot)) return planes_of_sample(tile, slot, sample);
    const int32_t *const depth = depth_plane(tile, sample);
    const int32_t *const stencil = stencil_plane(tile, sample);
    for (uint32_t i = 0; i < tile->pixels; i += TBDR_LANES)
        i32x8_store(&tile->spare[i],
                    (i32x8_load(&depth[i]) | i32x8_shift_left_by(i32x8_load(&stencil[i]), STENCIL_SHIFT)) &
                        (int32_t)stored_bits);
    return (texel_planes){tile->spare, tile->pixels};
}
