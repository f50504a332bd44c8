/* The host's side of resources: uploads, read-backs and presenting. */
#include <inttypes.h>

#include "api/device.h"
#include "texture/block_traffic.h"

/* ---- Buffers ---- */

tbdr_error require_range(tbdr_device *device, subject who, const buffer *b, uint64_t offset_bytes,
                         uint64_t size_bytes) {
    if (offset_bytes <= b->desc.size_bytes && size_bytes <= b->desc.size_bytes - offset_bytes) return TBDR_OK;
    return refuse(device, who, TBDR_ERROR_OUT_OF_RANGE,
                  "%" PRIu64 " bytes from offset %" PRIu64 " do not fit in buffer \"%s\" of %" PRIu64
                  "; shorten the range, or make the buffer larger",
                  size_bytes, offset_bytes, b->desc.label, b->desc.size_bytes);
}

static tbdr_error find_bytes(tbdr_device *device, const char *function, tbdr_buffer handle,
                             uint64_t offset_bytes, const void *data, uint64_t size_bytes, buffer **found) {
    const subject who = {function, NULL};
    RETURN_IF_ERROR(require_no_pass(device, function));
    if (!data && size_bytes != 0) return refuse_null(device, function);
    RETURN_IF_ERROR(require_buffer(device, who, handle, 0, found));
    return require_range(device, who, *found, offset_bytes, size_bytes);
}

tbdr_error tbdr_write_buffer(tbdr_device *device, tbdr_buffer handle, uint64_t offset_bytes, const void *data,
                             uint64_t size_bytes) {
    buffer *b;
    RETURN_IF_ERROR(find_bytes(device, __func__, handle, offset_bytes, data, size_bytes, &b));
    if (size_bytes == 0) return TBDR_OK;
    memmove(b->bytes + offset_bytes, data, (size_t)size_bytes);
    frame_host_wrote(device, (address_range){b->memory.range.address + offset_bytes, size_bytes}, size_bytes);
    return TBDR_OK;
}

static tbdr_error read_bytes(tbdr_device *device, const char *function, tbdr_buffer handle,
                             uint64_t offset_bytes, void *data, uint64_t size_bytes, bool counted) {
    buffer *b;
    RETURN_IF_ERROR(find_bytes(device, function, handle, offset_bytes, data, size_bytes, &b));
    if (size_bytes == 0) return TBDR_OK;
    if (counted) {
        RETURN_IF_ERROR(frame_host_reads(
            device, &b->memory, (address_range){b->memory.range.address + offset_bytes, size_bytes}));
        device->frame.stats.host.readback_bytes += size_bytes;
    }
    memmove(data, b->bytes + offset_bytes, (size_t)size_bytes);
    return TBDR_OK;
}

tbdr_error tbdr_read_buffer(tbdr_device *device, tbdr_buffer buffer, uint64_t offset_bytes, void *data,
                            uint64_t size_bytes) {
    return read_bytes(device, __func__, buffer, offset_bytes, data, size_bytes, true);
}
tbdr_error tbdr_inspect_buffer(tbdr_device *device, tbdr_buffer buffer, uint64_t offset_bytes, void *data,
                               uint64_t size_bytes) {
    return read_bytes(device, __func__, buffer, offset_bytes, data, size_bytes, false);
}

/* ---- Regions of textures ---- */

texture_region region_of(surface s, pixel_rect rect) {
    const tbdr_format_info *const info = &s.texture->format->info;
    return (texture_region){s, rect, (size_t)divide_up(rect.width, info->block_size) * info->block_bytes,
                            divide_up(rect.height, info->block_size)};
}

texture_region whole_region(surface s) { return region_of(s, surface_rect(s)); }

bool region_is_whole(const texture_region *region) {
    return region->rect.width == surface_level(region->surface)->width &&
           region->rect.height == surface_level(region->surface)->height;
}

uint8_t *region_row(const texture_region *region, uint32_t sample, uint32_t row) {
    return surface_texel(region->surface, sample, region->rect.x,
                         region->rect.y + row * region->surface.texture->format->info.block_size);
}

uint64_t region_bytes(const texture_region *region) {
    return texture_rect_bytes(region->surface.texture, region->rect);
}

uint32_t list_planes(const texture_region *region, texture_region planes[2]) {
    const surface s = region->surface;
    planes[0] = *region;
    if (!s.texture->stencil) return 1;
    planes[1] = region_of((surface){s.texture->stencil, s.level, s.layer}, region->rect);
    return 2;
}

/* On the host, each of two planes has one word of every texel. */
enum { PLANE_WORD_BYTES = 4, TWO_PLANE_BYTES = 2 * PLANE_WORD_BYTES };

static size_t host_row_bytes(const texture_region *region) {
    return region->surface.texture->stencil ? (size_t)region->rect.width * TWO_PLANE_BYTES
                                            : region->row_bytes;
}

static uint64_t host_bytes(const texture_region *region) {
    return (uint64_t)host_row_bytes(region) * region->rows * region->surface.texture->desc.samples;
}

static void upload_row(const texture_region *plane, uint32_t row, const uint8_t *data, bool interleaved) {
    uint8_t *const texels = region_row(plane, 0, row);
    const size_t texel_bytes = plane->surface.texture->format->info.block_bytes;
    if (!interleaved) memcpy(texels, data, plane->row_bytes);
    for (size_t x = 0; interleaved && x < plane->rect.width; x++)
        memcpy(texels + x * texel_bytes, data + x * TWO_PLANE_BYTES, texel_bytes);
}

static void read_row(const texture_region *plane, uint32_t sample, uint32_t row, uint8_t *data,
                     bool interleaved) {
    const uint8_t *const texels = region_row(plane, sample, row);
    const size_t texel_bytes = plane->surface.texture->format->info.block_bytes;
    if (!interleaved) memcpy(data, texels, plane->row_bytes);
    for (size_t x = 0; interleaved && x < plane->rect.width; x++) {
        memset(data + x * TWO_PLANE_BYTES, 0, PLANE_WORD_BYTES);
        memcpy(data + x * TWO_PLANE_BYTES, texels + x * texel_bytes, texel_bytes);
    }
}

static bool is_aligned(uint32_t start, uint32_t size, uint32_t edge, uint32_t block_size) {
    return start % block_size == 0 && (size % block_size == 0 || start + size == edge);
}

tbdr_error require_region(tbdr_device *device, subject who, const tbdr_region *region, uint32_t usage,
                          texture_region *found) {
    texture *t;
    RETURN_IF_ERROR(require_texture(device, who, region->texture, usage, &t));
    if (t->desc.kind == TBDR_TEXTURE_BUFFER && !object_find(device, OBJECT_BUFFER, t->desc.buffer.id))
        return refuse(
            device, who, TBDR_ERROR_BAD_HANDLE,
            "the buffer of texel buffer \"%s\" has been destroyed; make a new one from a live buffer",
            t->desc.label);
    const uint32_t layers = texture_layers(t, min_u32(region->level, t->desc.levels - 1));
    if (region->level >= t->desc.levels || region->layer >= layers)
        return refuse(
            device, who, TBDR_ERROR_OUT_OF_RANGE,
            "texture \"%s\" has no level %u and layer %u; it has %u levels and %u layers, counted from 0",
            t->desc.label, region->level, region->layer, t->desc.levels, layers);
    const surface s = {t, region->level, region->layer};
    const uint32_t width = surface_level(s)->width, height = surface_level(s)->height,
                   block_size = t->format->info.block_size;
    const pixel_rect rect = {region->x, region->y, region->width ? region->width : width - region->x,
                             region->height ? region->height : height - region->y};
    *found = region_of(s, rect);
    if (rect.x >= width || rect.y >= height || rect.width > width - rect.x || rect.height > height - rect.y)
        return refuse(device, who, TBDR_ERROR_OUT_OF_RANGE,
                      "the region at %u,%u reaches outside the %ux%u of texture \"%s\"; make it smaller",
                      rect.x, rect.y, width, height, t->desc.label);
    if (!is_aligned(rect.x, rect.width, width, block_size) ||
        !is_aligned(rect.y, rect.height, height, block_size))
        return refuse(device, who, TBDR_ERROR_ALIGNMENT,
                      "the region cuts through the compressed blocks of texture \"%s\"; put its edges on "
                      "multiples of %u",
                      t->desc.label, block_size);
    return TBDR_OK;
}

static tbdr_error require_in_memory(tbdr_device *device, subject who, const texture *t) {
    if (!(t->desc.usage & TBDR_USAGE_TRANSIENT)) return TBDR_OK;
    return refuse(
        device, who, TBDR_ERROR_TRANSIENT,
        "texture \"%s\" is transient, so the host cannot reach it; create it without TBDR_USAGE_TRANSIENT",
        t->desc.label);
}

static tbdr_error require_own_texels(tbdr_device *device, subject who, const texture *t) {
    if (t->desc.kind != TBDR_TEXTURE_BUFFER) return TBDR_OK;
    return refuse(
        device, who, TBDR_ERROR_TEXTURE_SHAPE,
        "texture \"%s\" is a texel buffer, which only shaders use; read or write its buffer instead",
        t->desc.label);
}

static tbdr_error find_texels(tbdr_device *device, const char *function, const tbdr_region *region,
                              const void *data, uint64_t size_bytes, texture_region *found) {
    const subject who = {function, NULL};
    RETURN_IF_ERROR(require_no_pass(device, function));
    if (!region || !data) return refuse_null(device, function);
    RETURN_IF_ERROR(require_region(device, who, region, 0, found));
    RETURN_IF_ERROR(require_own_texels(device, who, found->surface.texture));
    if (size_bytes < host_bytes(found))
        return refuse(device, who, TBDR_ERROR_OUT_OF_RANGE,
                      "the region of texture \"%s\" takes %" PRIu64 " bytes, but the data has %" PRIu64
                      "; pass that many",
                      found->surface.texture->desc.label, host_bytes(found), size_bytes);
    return TBDR_OK;
}

void note_upload(texture *t) {
    t->shown->memory.uncompressed_upload =
        format_is_rgba8(t->format) && !t->desc.billed_as.bytes && t->desc.kind != TBDR_TEXTURE_1D;
}

size_t upload_region(tbdr_device *device, const texture_region *region, const uint8_t *data) {
    texture_region planes[2];
    for (size_t i = 0, count = list_planes(region, planes); i < count; i++) {
        const texture_region *const plane = &planes[i];
        surface_prepare_to_write(plane->surface, region_is_whole(plane));
        surface_set_saved_bytes(plane->surface, plane->rect, 0);
        for (uint32_t row = 0; row < plane->rows; row++)
            upload_row(plane, row, data + row * host_row_bytes(region) + i * PLANE_WORD_BYTES, count == 2);
        note_upload(plane->surface.texture);
        frame_host_wrote(device, surface_range(plane->surface, 1), region_bytes(plane));
    }
    return (size_t)host_bytes(region);
}

tbdr_error tbdr_write_texture(tbdr_device *device, const tbdr_region *region, const void *data,
                              uint64_t size_bytes) {
    const subject who = {__func__, NULL};
    texture_region found;
    RETURN_IF_ERROR(find_texels(device, __func__, region, data, size_bytes, &found));
    texture *const t = found.surface.texture;
    RETURN_IF_ERROR(require_in_memory(device, who, t));
    if (t->desc.samples > 1)
        return refuse(device, who, TBDR_ERROR_TEXTURE_SHAPE,
                      "texture \"%s\" is multisampled, so it cannot be uploaded; draw into it",
                      t->desc.label);
    if (!texture_allocate_texels(t, device->heap)) return refuse_memory(device, who);
    upload_region(device, &found, data);
    return TBDR_OK;
}

/* Only DRAM can be read from outside the GPU, so whatever else stands for the texels goes there first. */
static tbdr_error show_to_host(tbdr_device *device, surface first, uint32_t layers, tbdr_reader reader) {
    RETURN_IF_ERROR(note_texture_read(device, (image_range){first, 1, layers}, reader));
    RETURN_IF_ERROR(frame_host_reads(device, &first.texture->shown->memory, surface_range(first, layers)));
    return fill_cleared_lines(device, first, layers);
}

static tbdr_error read_texels(tbdr_device *device, const char *function, const tbdr_region *region,
                              uint8_t *data, uint64_t size_bytes, bool counted) {
    const subject who = {function, NULL};
    texture_region found;
    RETURN_IF_ERROR(find_texels(device, function, region, data, size_bytes, &found));
    texture *const t = found.surface.texture;
    if (counted) RETURN_IF_ERROR(require_in_memory(device, who, t));
    if (!texture_allocate_texels(t, device->heap)) return refuse_memory(device, who);
    texture_region planes[2];
    for (size_t i = 0, count = list_planes(&found, planes); i < count; i++) {
        const texture_region *const plane = &planes[i];
        if (counted) {
            RETURN_IF_ERROR(show_to_host(device, plane->surface, 1, TBDR_READER_HOST));
            device->frame.stats.host.readback_bytes += region_bytes(plane);
        }
        surface_prepare_to_read(plane->surface);
        for (uint32_t row = 0; row < plane->rows * t->desc.samples; row++)
            read_row(plane, row / plane->rows, row % plane->rows,
                     data + row * host_row_bytes(&found) + i * PLANE_WORD_BYTES, count == 2);
    }
    return TBDR_OK;
}

tbdr_error tbdr_read_texture(tbdr_device *device, const tbdr_region *region, void *data,
                             uint64_t size_bytes) {
    return read_texels(device, __func__, region, data, size_bytes, true);
}
tbdr_error tbdr_inspect_texture(tbdr_device *device, const tbdr_region *region, void *data,
                                uint64_t size_bytes) {
    return read_texels(device, __func__, region, data, size_bytes, false);
}

tbdr_error tbdr_present(tbdr_device *device, tbdr_texture handle) {
    const subject who = {__func__, NULL};
    texture *t;
    RETURN_IF_ERROR(require_no_pass(device, __func__));
    RETURN_IF_ERROR(require_texture(device, who, handle, 0, &t));
    RETURN_IF_ERROR(require_in_memory(device, who, t));
    RETURN_IF_ERROR(require_own_texels(device, who, t));
    if (t->is_view)
        return refuse(device, who, TBDR_ERROR_USAGE,
                      "it was given a view of texture \"%s\"; present the texture itself", t->desc.label);
    const texture_region first = whole_region((surface){t, 0, 0});
    RETURN_IF_ERROR(show_to_host(device, first.surface, t->desc.layers, TBDR_READER_DISPLAY));
    for (surface s = first.surface; s.layer < t->desc.layers; s.layer++)
        device->frame.stats.host.scanout_bytes += t->subblocks ? block_image_bytes(s) : region_bytes(&first);
    device->frame.stats.presented = handle;
    return TBDR_OK;
}
