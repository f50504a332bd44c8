#include "api/copy_parts.h"

enum { DEPTH24_BYTES = 3 };

static uint32_t aspects_of(const texture *t) {
    const tbdr_format_info *const info = &format_layouts[format_of_planes(t)].info;
    if (!info->depth && !info->stencil) return TBDR_ASPECT_COLOR;
    return (info->depth ? TBDR_ASPECT_DEPTH : 0u) | (info->stencil ? TBDR_ASPECT_STENCIL : 0u);
}

tbdr_error check_aspects(tbdr_device *device, subject who, const texture *t, uint32_t aspects) {
    if ((aspects & ~aspects_of(t)) == 0) return TBDR_OK;
    return refuse(device, who, TBDR_ERROR_FORMAT,
                  "texture \"%s\" is %s, which lacks an aspect that was asked for; name only those that it "
                  "has, or none for all",
                  t->desc.label, format_layouts[format_of_planes(t)].info.name);
}

static texel_part part_of_plane(const texture_region *plane, uint32_t aspects) {
    const texture *const t = plane->surface.texture;
    const bool packed = t->desc.format == TBDR_FORMAT_DEPTH24PLUS_STENCIL8;
    if (packed && aspects == TBDR_ASPECT_STENCIL) return (texel_part){*plane, DEPTH24_BYTES, 1, true};
    if (packed && aspects == TBDR_ASPECT_DEPTH) return (texel_part){*plane, 0, DEPTH24_BYTES, true};
    if (t->desc.format == TBDR_FORMAT_DEPTH24PLUS) return (texel_part){*plane, 0, DEPTH24_BYTES, false};
    return (texel_part){*plane, 0, t->format->info.block_bytes, false};
}

tbdr_error require_parts(tbdr_device *device, subject who, const texture_region *region, uint32_t aspects,
                         part_list *found) {
    texture_region planes[2];
    const uint32_t count = list_planes(region, planes);
    found->count = 0;
    RETURN_IF_ERROR(check_aspects(device, who, region->surface.texture, aspects));
    for (uint32_t i = 0; i < count; i++)
        if (count == 1 || aspects != (i == 0 ? TBDR_ASPECT_STENCIL : TBDR_ASPECT_DEPTH))
            found->parts[found->count++] = part_of_plane(&planes[i], aspects);
    return texture_allocate_texels(region->surface.texture, device->heap) ? TBDR_OK
                                                                          : refuse_memory(device, who);
}

tbdr_error require_one_sample(tbdr_device *device, subject who, const texture *t) {
    if (t->desc.samples == 1) return TBDR_OK;
    return refuse(device, who, TBDR_ERROR_TEXTURE_SHAPE,
                  "texture \"%s\" is multisampled, and this takes one sample; use a texture that it is "
                  "resolved into",
                  t->desc.label);
}

tbdr_error require_apart(tbdr_device *device, subject who, const texture_region *from, uint32_t from_layers,
                         const texture_region *to, uint32_t to_layers) {
    const pixel_rect a = from->rect, b = to->rect;
    if (a.x >= b.x + b.width || b.x >= a.x + a.width || a.y >= b.y + b.height || b.y >= a.y + a.height ||
        !image_ranges_meet((image_range){from->surface, 1, from_layers},
                           (image_range){to->surface, 1, to_layers}))
        return TBDR_OK;
    return refuse(device, who, TBDR_ERROR_HAZARD,
                  "it would both read and write some texels of texture \"%s\"; go through another",
                  to->surface.texture->desc.label);
}

tbdr_error note_parts_read(tbdr_device *device, const part_list *list, uint32_t layers) {
    for (uint32_t i = 0; i < list->count; i++)
        RETURN_IF_ERROR(note_texture_read(device, (image_range){list->parts[i].region.surface, 1, layers},
                                          TBDR_READER_COPY));
    return TBDR_OK;
}

void read_part(tbdr_device *device, const texel_part *part) {
    surface_prepare_to_read(part->region.surface);
    bill_region(device, &part->region, SURFACE_READ);
}

/* DRAM moves whole words, so the aspect that is kept must be read to be written again. */
void begin_writing_part(tbdr_device *device, const texel_part *part) {
    if (part->keeps_other_aspect) read_part(device, part);
    surface_prepare_to_write(part->region.surface, region_is_whole(&part->region));
}

void end_writing_part(tbdr_device *device, const texel_part *part) {
    bill_region(device, &part->region, SURFACE_WRITE);
}

strided_bytes part_row(const texel_part *part, uint32_t sample, uint32_t row) {
    return (strided_bytes){region_row(&part->region, sample, row) + part->first_byte,
                           part->region.surface.texture->format->info.block_bytes};
}

void copy_part_row(const texel_part *part, strided_bytes to, strided_bytes from) {
    const size_t count = part->region.row_bytes / part->region.surface.texture->format->info.block_bytes;
    if (to.stride_bytes == part->size_bytes && from.stride_bytes == part->size_bytes)
        memcpy(to.first, from.first, count * part->size_bytes);
    else
        for (size_t x = 0; x < count; x++)
            memcpy(to.first + x * to.stride_bytes, from.first + x * from.stride_bytes, part->size_bytes);
}
