#include "texture/texture.h"

#include <assert.h>

#include "texture/superblocks.h"

/* Long rows are padded to 16 texels, so that the usual tile's row is one line of the host's cache. Rows a
 * power of two apart would fight over a few of its sets. Shorter ones of such a length get room for the
 * border of the filtering copy. */
static uint32_t host_pitch(uint32_t width) {
    const uint32_t padded = width > 256 ? (uint32_t)round_up(width, 16) : width;
    return padded % 128 == 0 ? padded + 16 : is_power_of_two(padded) ? padded + 4 : padded;
}

static void shape_lines(texture *t, const tbdr_profile *profile) {
    const uint32_t line_bytes = 1u << request_line_shift(profile);
    const uint32_t side = t->format->info.block_size;
    t->block =
        t->desc.billed_as.bytes ? t->desc.billed_as : (tbdr_block_shape){side, side, texture_pixel_bytes(t)};
    const uint32_t blocks_shift = highest_bit(divide_up(line_bytes, t->block.bytes));
    const bool one_row = t->desc.kind == TBDR_TEXTURE_1D || t->desc.kind == TBDR_TEXTURE_BUFFER;
    const uint32_t rows_shift = one_row ? 0 : blocks_shift / 2;
    t->line_width = t->block.width << (blocks_shift - rows_shift);
    t->line_height = t->block.height << rows_shift;
    t->odd_lines = !is_power_of_two(t->line_width) || !is_power_of_two(t->line_height);
    t->line_shift = highest_bit(line_bytes);
    t->lines_a_pixel = divide_up(t->block.bytes, line_bytes);
    t->header_shift = highest_bit(profile->line_bytes / line_bytes);
    t->line_shift_x = highest_bit(t->line_width);
    t->line_shift_y = highest_bit(t->line_height);
}

uint64_t texture_rect_bytes(const texture *t, pixel_rect rect) {
    const uint32_t columns = divide_up(rect.x + rect.width, t->block.width) - rect.x / t->block.width;
    const uint32_t rows = divide_up(rect.y + rect.height, t->block.height) - rect.y / t->block.height;
    return (uint64_t)columns * rows * t->block.bytes;
}

static bool is_stored_attachment(const texture *t) {
    return (t->desc.usage & TBDR_USAGE_ATTACHMENT) && !(t->desc.usage & TBDR_USAGE_TRANSIENT);
}

/* Smaller pixels would make lines that two tiles share. */
static bool is_compressible(const texture *t, const tbdr_profile *profile) {
    const bool by_lines =
        profile->arch == TBDR_ARCH_IMR
            ? profile->compression != TBDR_COMPRESSION_OFF && (t->desc.usage & TBDR_USAGE_ATTACHMENT)
            : profile->compression == TBDR_COMPRESSION_LINES && is_stored_attachment(t);
    return by_lines && t->desc.samples == 1 && t->format->info.block_bytes >= 4;
}

void texture_lay_out(texture *t, const tbdr_profile *profile) {
    t->format = &format_layouts[t->desc.format];
    shape_lines(t, profile);
    const uint32_t block_size = t->format->info.block_size;
    uint64_t lines = 0, texels = 0;
    for (uint32_t i = 0; i < t->desc.levels; i++) {
        texture_level *const level = &t->levels[i];
        level->width = max_u32(t->desc.width >> i, 1);
        level->height = max_u32(t->desc.height >> i, 1);
        level->first_texel = (uint32_t)texels;
        level->pitch_texels = host_pitch((uint32_t)round_up(level->width, block_size));
        /* With one more row, so that a filter can always read the one below. */
        level->layer_texels = level->pitch_texels *
                              ((uint32_t)round_up(level->height, block_size) * t->desc.samples + block_size);
        level->first_line = (uint32_t)lines;
        level->lines_per_row = divide_up(level->width, t->line_width) * t->lines_a_pixel;
        level->layer_lines = level->lines_per_row * divide_up(level->height, t->line_height);
        texels += (uint64_t)level->layer_texels * texture_layers(t, i);
        lines += (uint64_t)level->layer_lines * texture_layers(t, i);
    }
    t->texel_count = texels;
    t->line_count = (uint32_t)lines;
    t->compressible = is_compressible(t, profile);
    const bool clears_fast = profile->arch == TBDR_ARCH_IMR && (t->desc.usage & TBDR_USAGE_ATTACHMENT);
    const uint64_t headers =
        t->compressible || clears_fast ? divide_up(t->line_count, 1u << t->header_shift) : 0;
    t->suits_blocks = texture_suits_blocks(t, profile);
    t->footprint_bytes = t->suits_blocks ? superblock_layout_bytes(t) : (lines << t->line_shift) + headers;
    const bool signed_tiles = profile->transaction_elimination && is_stored_attachment(t);
    t->memory.range.size_bytes = round_up(t->footprint_bytes, profile->line_bytes) +
                                 (signed_tiles ? lines * SIGNATURES_A_LINE * SIGNATURE_BYTES : 0);
}

void texture_tabulate_levels(texture *t) {
    for (uint32_t i = 0; i < t->desc.levels; i++) {
        const texture_level *const level = &t->levels[i];
        t->by_level.first_texel[i] = level->first_texel;
        t->by_level.pitch_texels[i] = level->pitch_texels;
        t->by_level.first_line[i] = level->first_line;
        t->by_level.layer_texels[i] = level->layer_texels;
    }
}

bool texture_place(texture *t, const tbdr_allocator *heap, const tbdr_profile *profile, uint64_t address) {
    t->shown = t;
    t->memory.range.address = address;
    t->signature_address = address + round_up(t->footprint_bytes, profile->line_bytes);
    for (uint32_t i = 0; i < t->desc.levels; i++)
        t->levels[i].first_line += (uint32_t)(address >> t->line_shift);
    texture_tabulate_levels(t);
    t->images = heap_allocate(heap, (size_t)t->desc.levels * t->desc.layers * sizeof *t->images);
    return t->images != NULL;
}

bool texture_place_in_buffer(texture *t, const tbdr_allocator *heap, const tbdr_buffer_view *view) {
    assert(view->address % (1u << t->line_shift) == 0);
    t->shown = t;
    t->account = view->resource;
    t->texels = view->bytes;
    t->memory.range = (address_range){0};
    t->levels[0].pitch_texels = 0;
    t->levels[0].layer_texels = t->desc.width;
    t->by_level.first_line[0] = t->levels[0].first_line = (uint32_t)(view->address >> t->line_shift);
    t->images = heap_allocate(heap, sizeof *t->images);
    return t->images != NULL;
}

bool texture_add_headers(texture *t, const tbdr_allocator *heap) {
    t = t->shown;
    if (!t->memory.saved_bytes) t->memory.saved_bytes = heap_allocate(heap, t->line_count);
    t->memory.header_address = t->memory.range.address + ((uint64_t)t->line_count << t->line_shift);
    return t->memory.saved_bytes != NULL;
}

void texture_spoil_signatures(texture *t) {
    if (t->is_view) return;
    for (texture_image *image = t->images; image < &t->images[(size_t)t->desc.levels * t->desc.layers];
         image++)
        for (size_t i = 0; i < image->signatures.capacity; i++) image->signatures.items[i]++;
}

uint64_t texture_host_bytes(const texture *t, uint64_t texels) {
    const tbdr_format_info *const info = &t->format->info;
    return texels / info->block_size / info->block_size * info->block_bytes;
}

bool texture_allocate_texels(texture *t, const tbdr_allocator *heap) {
    if (!t->shown->texels) t->shown->texels = heap_allocate(heap, texture_host_bytes(t, t->texel_count));
    t->texels = t->shown->texels;
    return t->texels && (!t->stencil || texture_allocate_texels(t->stencil, heap));
}

void texture_release(texture *t, const tbdr_allocator *heap) {
    if (t->is_view) return;
    for (uint32_t i = 0; t->images && i < t->desc.levels * t->desc.layers; i++)
        heap_release(heap, t->images[i].signatures.items);
    heap_release(heap, t->images);
    heap_release(heap, t->memory.saved_bytes);
    heap_release(heap, t->subblocks);
    if (t->desc.kind != TBDR_TEXTURE_BUFFER) heap_release(heap, t->texels);
    for (uint32_t i = 0; i < MAX_FILTERING_COPIES; i++) heap_release(heap, t->copies[i].texels);
    heap_release(heap, t->frozen_texels);
}

address_range surface_range(surface s, uint32_t layers) {
    s = shown_surface(s);
    if (s.texture->subblocks) return superblock_range(s, layers);
    return (address_range){surface_address(s, 0, 0),
                           (uint64_t)surface_level(s)->layer_lines * layers << s.texture->line_shift};
}

void surface_discard(surface s) {
    texture_image *const image = surface_image(s);
    image->discarded = image->needs_fill = true;
    image->decoded = 0;
    image->tile_shape = 0;
}

void surface_zero(surface s) {
    s = shown_surface(s);
    surface_prepare_to_write(s, true);
    surface_set_saved_bytes(s, surface_rect(s), 0);
    if (s.texture->texels)
        memset(surface_texel(s, 0, 0, 0), 0,
               (size_t)surface_level(s)->layer_texels * s.texture->format->info.block_bytes);
}

void texture_discarded_texel(const texture *t, uint32_t words[4]) {
    static const float magenta[4] = {1, 0, 1, 1};
    memset(words, 0, 4 * sizeof *words);
    if (t->poisoned && !t->format->info.depth) texel_of_color(t->shown->desc.format, magenta, words);
}

void repeat_bytes(uint8_t *bytes, size_t size_bytes, const void *pattern, size_t pattern_bytes) {
    memmove(bytes, pattern, pattern_bytes);
    for (size_t done = pattern_bytes; done < size_bytes; done *= 2)
        memcpy(bytes + done, bytes, (size_t)min_u64(done, size_bytes - done));
}

void surface_prepare_to_read(surface s) {
    s = shown_surface(s);
    texture_image *const image = surface_image(s);
    if (!image->needs_fill) return;
    image->needs_fill = false;
    uint32_t words[4];
    texture_discarded_texel(s.texture, words);
    const size_t texel_bytes = s.texture->format->info.block_bytes;
    repeat_bytes(surface_texel(s, 0, 0, 0), surface_level(s)->layer_texels * texel_bytes, words, texel_bytes);
}

void surface_prepare_to_write(surface s, bool whole) {
    if (!whole) surface_prepare_to_read(s);
    texture_image *const image = surface_image(s);
    image->discarded = image->needs_fill = false;
    image->decoded = 0;
    image->tile_shape = 0;
}

void surface_set_saved_bytes(surface s, pixel_rect rect, uint32_t saved_bytes) {
    s = shown_surface(s);
    const texture *const t = s.texture;
    if (t->subblocks) superblocks_make_raw(s, rect);
    if (!t->memory.saved_bytes) return;
    const uint32_t line_height = 1u << t->line_shift_y;
    for (uint32_t y = rect.y & ~(line_height - 1); y < rect.y + rect.height; y += line_height) {
        const uint32_t first = surface_line(s, rect.x, y), last = surface_line(s, rect.x + rect.width - 1, y);
        memset(&t->memory.saved_bytes[first - t->levels[0].first_line], (int)saved_bytes,
               last - first + t->lines_a_pixel);
    }
}
