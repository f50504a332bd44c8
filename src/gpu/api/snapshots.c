/* Saving and restoring an image with all that bears on its later traffic: see <tbdr/snapshot.h>. */
#include <tbdr/snapshot.h>

#include "api/device.h"
#include "texture/block_traffic.h"
#include "texture/superblocks.h"

void tbdr_set_user_data(tbdr_device *device, void *data) {
    if (device) device->user_data = data;
}

void *tbdr_get_user_data(const tbdr_device *device) { return device ? device->user_data : NULL; }

void *tbdr_buffer_bytes(tbdr_device *device, tbdr_buffer buffer) {
    const object *const object = object_find(device, OBJECT_BUFFER, buffer.id);
    return object ? object->buffer.bytes : NULL;
}

void tbdr_prefer_addresses(tbdr_device *device, uint64_t address, uint64_t stencil_address) {
    if (!device) return;
    device->preferred_addresses[0] = address;
    device->preferred_addresses[1] = stencil_address;
}

tbdr_error tbdr_show_texture(tbdr_device *device, tbdr_texture handle) {
    RETURN_IF_ERROR(require_no_pass(device, __func__));
    texture *t;
    RETURN_IF_ERROR(require_texture(device, function_subject(__func__), handle, 0, &t));
    device->frame.stats.presented = handle;
    return TBDR_OK;
}

static tbdr_error find_image(tbdr_device *device, const char *function, tbdr_region region, const void *state,
                             texture_region *image) {
    if (!device || !state) return refuse_null(device, function);
    RETURN_IF_ERROR(require_region(device, function_subject(function), &region, 0, image));
    const texture *const t = image->surface.texture;
    if (!t->is_view && t->desc.kind != TBDR_TEXTURE_BUFFER) return TBDR_OK;
    return refuse(device, function_subject(function), TBDR_ERROR_TEXTURE_SHAPE,
                  "texture \"%s\" has no texels of its own; give the texture or buffer that has them",
                  t->desc.label);
}

/* ---- Headers ---- */

/* Equal numbers mean that headers mean the same. */
static uint32_t header_layout_of(const tbdr_device *device, const texture *t) {
    const tbdr_profile *const profile = &device->desc.profile;
    return TBDR_MODEL_VERSION << 8 | (uint32_t)(profile->arch == TBDR_ARCH_IMR) << 6 |
           (uint32_t)texture_suits_blocks(t, profile) << 5 | (uint32_t)t->compressible << 4 | t->line_shift;
}

static uint32_t tiles_in(surface s, uint32_t width, uint32_t height) {
    return divide_up(surface_level(s)->width, width) * divide_up(surface_level(s)->height, height);
}

static size_t subblocks_in(surface s) {
    return (size_t)tiles_in(s, SUPERBLOCK_SIZE, SUPERBLOCK_SIZE) * SUBBLOCKS;
}

static uint8_t *line_headers(surface s) {
    return &s.texture->memory.saved_bytes[surface_line(s, 0, 0) - s.texture->levels[0].first_line];
}

static tbdr_bytes headers_of(surface s) {
    if (s.texture->subblocks)
        return (tbdr_bytes){superblock_at(s, 0, 0).places, subblocks_in(s) * sizeof(subblock_place)};
    if (s.texture->memory.saved_bytes) return (tbdr_bytes){line_headers(s), surface_level(s)->layer_lines};
    return (tbdr_bytes){0};
}

/* A texture gets its headers when it is first drawn to, and pays for them from then on. */
static bool set_has_headers(tbdr_device *device, texture *t, bool wanted) {
    const bool in_blocks = wanted && t->suits_blocks;
    const bool by_lines = wanted && (t->compressible || (device->desc.profile.arch == TBDR_ARCH_IMR &&
                                                         (t->desc.usage & TBDR_USAGE_ATTACHMENT)));
    if (!in_blocks) {
        heap_release(device->heap, t->subblocks);
        t->subblocks = NULL;
    }
    if (!by_lines) {
        heap_release(device->heap, t->memory.saved_bytes);
        t->memory.saved_bytes = NULL;
    }
    if (in_blocks && !t->subblocks) texture_add_superblocks(t, device->heap);
    t->memory.redirect_samples = t->subblocks ? request_blocks_of_lines : NULL;
    return in_blocks ? t->subblocks != NULL : !by_lines || texture_add_headers(t, device->heap);
}

/* Whatever they say, every line and subblock is kept within its own bytes. */
static void copy_headers(surface s, const uint8_t *headers) {
    const texture *const t = s.texture;
    for (uint32_t i = 0; t->memory.saved_bytes && i < surface_level(s)->layer_lines; i++)
        line_headers(s)[i] = (uint8_t)min_u32(headers[i], 1u << t->line_shift);
    if (!t->subblocks) return;
    subblock_place *const places = superblock_at(s, 0, 0).places;
    memcpy(places, headers, subblocks_in(s) * sizeof *places);
    for (subblock_place *place = places; place < places + subblocks_in(s); place++) {
        place->end = (uint16_t)min_u32(place->end, SUBBLOCKS * subblock_raw_bytes(t->format));
        place->start = (uint16_t)min_u32(place->start, place->end);
    }
}

static bool restore_headers(tbdr_device *device, surface s, const tbdr_image_state *state, bool same_texels) {
    texture *const t = s.texture;
    const bool same_layout = same_texels && state->header_layout == header_layout_of(device, t);
    t->suits_blocks = !state->gave_up_blocks && texture_suits_blocks(t, &device->desc.profile);
    if (!set_has_headers(device, t, same_layout ? state->headers.size_bytes != 0 : state->drawn))
        return false;
    const uint64_t size_bytes = headers_of(s).size_bytes;
    if (size_bytes != 0 && same_layout && size_bytes == state->headers.size_bytes)
        copy_headers(s, state->headers.data);
    else if (size_bytes != 0 && state->texels.size_bytes != 0 && !state->discarded)
        surface_compress(s);
    else
        surface_set_saved_bytes(s, surface_rect(s), 0);
    return true;
}

/* ---- Signatures ---- */

static tbdr_bytes signatures_of(surface s) {
    const texture_image *const image = surface_image(s);
    if (image->tile_shape == 0) return (tbdr_bytes){0};
    const uint32_t tiles = tiles_in(s, 1u << (image->tile_shape >> 8 & 15), 1u << (image->tile_shape & 15));
    return (tbdr_bytes){image->signatures.items,
                        min_u64(tiles, image->signatures.capacity) * SIGNATURE_BYTES};
}

static bool restore_signatures(tbdr_device *device, surface s, const tbdr_image_state *state) {
    texture_image *const image = surface_image(s);
    const size_t count = (size_t)min_u64(state->signatures.size_bytes / SIGNATURE_BYTES,
                                         (uint64_t)surface_level(s)->layer_lines * SIGNATURES_A_LINE);
    if (count == 0 || state->discarded) return true;
    if (!ARRAY_RESERVE(device->heap, image->signatures, count)) return false;
    memset(image->signatures.items, 0, image->signatures.capacity * SIGNATURE_BYTES);
    memcpy(image->signatures.items, state->signatures.data, count * SIGNATURE_BYTES);
    image->tile_shape = state->signature_shape;
    return true;
}

/* ---- Texels ---- */

static void convert_row(const texture_region *image, tbdr_format format, const uint8_t *from, uint8_t *to) {
    const texture *const t = image->surface.texture;
    for (size_t x = 0; x < image->rect.width; x++) {
        float rgba[4];
        tbdr_decode_texels(format, from + x * format_layouts[format].info.block_bytes, 1, rgba);
        tbdr_encode_texels(t->desc.format, rgba, 1, to + x * t->format->info.block_bytes);
    }
}

/* Most textures are restored to what they already hold, and then keep the copies that shortcuts have made. */
static void restore_texels(const texture_region *image, const tbdr_image_state *state, size_t row_bytes) {
    const tbdr_texture_desc *const desc = &image->surface.texture->desc;
    bool changed = surface_image(image->surface)->discarded;
    for (uint32_t n = 0; image->surface.texture->texels && n < desc->samples * image->rows; n++) {
        uint8_t *const to = region_row(image, n / image->rows, n % image->rows);
        const size_t offset_bytes = (state->samples == desc->samples ? n : n % image->rows) * row_bytes;
        if (state->texels.size_bytes == 0)
            memset(to, 0, image->row_bytes);
        else if (state->format != desc->format)
            convert_row(image, state->format, (const uint8_t *)state->texels.data + offset_bytes, to);
        else if (memcmp(to, (const uint8_t *)state->texels.data + offset_bytes, row_bytes) != 0)
            memcpy(to, (const uint8_t *)state->texels.data + offset_bytes, row_bytes);
        else
            continue;
        changed = true;
    }
    if (changed) surface_prepare_to_write(image->surface, true);
}

/* ---- Images ---- */

tbdr_error tbdr_save_image(tbdr_device *device, tbdr_texture plane, uint32_t level, uint32_t layer,
                           bool with_texels, tbdr_image_state *state) {
    texture_region image;
    RETURN_IF_ERROR(find_image(device, __func__, (tbdr_region){plane, level, .layer = layer}, state, &image));
    const surface s = image.surface;
    const texture *const t = s.texture;
    *state = (tbdr_image_state){
        .format = t->desc.format,
        .samples = t->desc.samples,
        .discarded = surface_image(s)->discarded,
        .uncompressed_upload = t->memory.uncompressed_upload,
        .gave_up_blocks = !t->suits_blocks && texture_suits_blocks(t, &device->desc.profile),
        .signature_shape = surface_image(s)->tile_shape,
        .signatures = signatures_of(s),
        .header_layout = header_layout_of(device, t),
        .headers = headers_of(s),
    };
    if (!t->texels || state->discarded || !(with_texels || state->signature_shape != 0)) return TBDR_OK;
    const uint32_t rows = image.rows * t->desc.samples;
    const uint64_t size_bytes = (uint64_t)rows * image.row_bytes;
    if (!ARRAY_RESERVE(device->heap, device->saved_texels, size_bytes))
        return refuse_memory(device, subject_of(OBJECT_TEXTURE, t->desc.label));
    for (uint32_t n = 0; n < rows; n++)
        memcpy(&device->saved_texels.items[n * image.row_bytes],
               region_row(&image, n / image.rows, n % image.rows), image.row_bytes);
    state->texels = (tbdr_bytes){device->saved_texels.items, size_bytes};
    return TBDR_OK;
}

/* The bytes in one row of the state's texels, or 0 if they cannot be this image's. */
static size_t row_bytes_in(const tbdr_image_state *state, const texture_region *image) {
    const texture *const t = image->surface.texture;
    if ((uint32_t)state->format >= TBDR_FORMAT_COUNT || !is_sample_count(state->samples)) return 0;
    const format_layout *const format = &format_layouts[state->format];
    if (state->format != t->desc.format && (format_is_compressed(format) || format_is_compressed(t->format)))
        return 0;
    const size_t row_bytes =
        (size_t)divide_up(image->rect.width, format->info.block_size) * format->info.block_bytes;
    const uint64_t given_bytes = state->texels.size_bytes;
    return given_bytes == 0 || given_bytes == (uint64_t)row_bytes * image->rows * state->samples ? row_bytes
                                                                                                 : 0;
}

tbdr_error tbdr_restore_image(tbdr_device *device, tbdr_texture plane, uint32_t level, uint32_t layer,
                              const tbdr_image_state *state) {
    RETURN_IF_ERROR(require_no_pass(device, __func__));
    texture_region image;
    RETURN_IF_ERROR(find_image(device, __func__, (tbdr_region){plane, level, .layer = layer}, state, &image));
    const surface s = image.surface;
    texture *const t = s.texture;
    const subject who = subject_of(OBJECT_TEXTURE, t->desc.label);
    const size_t row_bytes = row_bytes_in(state, &image);
    if (row_bytes == 0)
        return refuse(device, who, TBDR_ERROR_OUT_OF_RANGE,
                      "the saved texels do not fit its level %u; restore them to a texture of the size and "
                      "format that they came from",
                      level);
    if (state->discarded && format_is_compressed(t->format))
        return refuse(device, who, TBDR_ERROR_FORMAT,
                      "it was saved as discarded, which no pass can do to %s; restore it to a texture of the "
                      "format that it came from",
                      t->format->info.name);
    if (state->texels.size_bytes != 0 && !texture_allocate_texels(t, device->heap))
        return refuse_memory(device, who);
    if (state->discarded)
        surface_discard(s);
    else
        restore_texels(&image, state, row_bytes);
    t->memory.uncompressed_upload = state->uncompressed_upload;
    surface_image(s)->tile_shape = 0;
    const bool same_texels = state->format == t->desc.format && state->samples == t->desc.samples;
    const bool has_room = restore_headers(device, s, state, same_texels) &&
                          (!same_texels || restore_signatures(device, s, state));
    return has_room ? TBDR_OK : refuse_memory(device, who);
}
