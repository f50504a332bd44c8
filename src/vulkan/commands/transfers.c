/* Copies, blits, resolves and clears outside a render pass. Each command is one copy pass, with its own
 * name. */
#include "vulkan/commands/executor.h"
#include "vulkan/device/frames.h"

typedef struct transfer transfer;
typedef void region_function(executor *e, const transfer *t, const void *region);

struct transfer {
    const char *name;
    region_function *run_region;
    VkBuffer from_buffer;
    VkBuffer to_buffer;
    VkImage from_image;
    VkImage to_image;
    VkFilter filter;
    VkClearValue value;
    const void *pattern; /* that fills a buffer */
    const uint8_t *regions;
    uint32_t region_count;
    uint32_t region_bytes;
};

static void run_transfer(executor *e, const void *arguments) {
    const transfer *const t = arguments;
    if (t->to_image) t->to_image->written = true;
    tbdr_begin_copy_pass(e->core, t->name);
    for (uint32_t i = 0; i < t->region_count; i++)
        t->run_region(e, t, t->regions + (size_t)i * t->region_bytes);
    tbdr_end_copy_pass(e->core);
}

/* The regions of VK_KHR_copy_commands2 are the first version's, each after a header. */
enum { NO_HEADER = 0, HEADER = sizeof(VkBaseInStructure) };

static void record_transfer(VkCommandBuffer commands, transfer t, uint32_t count, const void *regions,
                            size_t region_bytes, size_t header_bytes) {
    t.region_count = count;
    t.region_bytes = (uint32_t)region_bytes;
    t.regions = keep(commands, regions, count * region_bytes);
    if (!t.regions) return;
    t.regions += header_bytes;
    record(commands, run_transfer, &t, sizeof t);
}

/* ---- Buffers ---- */

static void copy_buffer(executor *e, const transfer *t, const void *region) {
    const VkBufferCopy *const r = region;
    const tbdr_buffer from = core_buffer(e->device, t->from_buffer);
    tbdr_copy_buffer(e->core, NULL, from, r->srcOffset, core_buffer(e->device, t->to_buffer), r->dstOffset,
                     r->size);
}

static transfer buffer_copy(VkBuffer from, VkBuffer to) {
    return (transfer){"vkCmdCopyBuffer", copy_buffer, .from_buffer = from, .to_buffer = to};
}

void vkCmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                     const VkBufferCopy *regions) {
    record_transfer(commands, buffer_copy(from, to), count, regions, sizeof *regions, NO_HEADER);
}

void vkCmdCopyBuffer2(VkCommandBuffer commands, const VkCopyBufferInfo2 *info) {
    record_transfer(commands, buffer_copy(info->srcBuffer, info->dstBuffer), info->regionCount,
                    info->pRegions, sizeof *info->pRegions, HEADER);
}

typedef struct fill_region {
    VkDeviceSize offset;
    VkDeviceSize size;
    uint32_t pattern_bytes;
} fill_region;

static void fill_buffer(executor *e, const transfer *t, const void *region) {
    const fill_region *const r = region;
    tbdr_fill_buffer(e->core, NULL, core_buffer(e->device, t->to_buffer), r->offset, r->size, t->pattern,
                     r->pattern_bytes);
}

static void record_fill(VkCommandBuffer commands, const char *name, VkBuffer buffer, fill_region region,
                        const void *pattern) {
    const transfer t = {name, fill_buffer, .to_buffer = buffer,
                        .pattern = keep(commands, pattern, region.pattern_bytes)};
    record_transfer(commands, t, 1, &region, sizeof region, NO_HEADER);
}

void vkCmdFillBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                     uint32_t word) {
    const VkDeviceSize words = range_of(buffer, offset, size) / sizeof word;
    record_fill(commands, __func__, buffer, (fill_region){offset, words * sizeof word, sizeof word}, &word);
}

void vkCmdUpdateBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                       const void *data) {
    record_fill(commands, __func__, buffer, (fill_region){offset, size, (uint32_t)size}, data);
}

/* ---- Between buffers and images ---- */

/* To the core, a 3D image's slices are layers. Of the two ways to say which, one is always idle. */
static uint32_t count_slices(const VkImageSubresourceLayers *layers, VkExtent3D extent) {
    return max_u32(layers->layerCount, extent.depth);
}

static tbdr_region region_of(executor *e, VkImage image, const VkImageSubresourceLayers *layers,
                             VkOffset3D offset, VkExtent3D extent, uint32_t slice) {
    return (tbdr_region){.texture = core_image(e->device, image),
                         .level = layers->mipLevel,
                         .layer = layers->baseArrayLayer + (uint32_t)offset.z + slice,
                         .x = (uint32_t)offset.x,
                         .y = (uint32_t)offset.y,
                         .width = extent.width,
                         .height = extent.height};
}

static void copy_between_buffer_and_image(executor *e, const transfer *t, const void *region) {
    const VkBufferImageCopy *const r = region;
    VkImage image = t->to_image ? t->to_image : t->from_image;
    const tbdr_format_info *const format = tbdr_get_format_info(image->desc.format);
    const tbdr_aspect aspect = (tbdr_aspect)r->imageSubresource.aspectMask;
    const uint32_t block_bytes = aspect == TBDR_ASPECT_STENCIL ? 1
                                 : aspect == TBDR_ASPECT_DEPTH ? min_u32(format->block_bytes, sizeof(float))
                                                               : format->block_bytes;
    const uint32_t rows = divide_up(max_u32(r->bufferImageHeight, r->imageExtent.height), format->block_size);
    tbdr_buffer_texels texels = {
        .buffer = core_buffer(e->device, t->to_image ? t->from_buffer : t->to_buffer),
        .offset_bytes = r->bufferOffset,
        .row_pitch_bytes =
            divide_up(max_u32(r->bufferRowLength, r->imageExtent.width), format->block_size) * block_bytes,
        .aspect = aspect};
    for (uint32_t slice = 0; slice < count_slices(&r->imageSubresource, r->imageExtent); slice++) {
        const tbdr_region rect =
            region_of(e, image, &r->imageSubresource, r->imageOffset, r->imageExtent, slice);
        if (t->to_image) {
            tbdr_copy_buffer_to_texture(e->core, NULL, &texels, &rect);
        } else {
            tbdr_copy_texture_to_buffer(e->core, NULL, &rect, &texels);
            if (slice == 0) frame_note_read_back(e->device, rect);
        }
        texels.offset_bytes += (uint64_t)rows * texels.row_pitch_bytes;
    }
}

static transfer upload(VkBuffer from, VkImage to) {
    return (transfer){"vkCmdCopyBufferToImage", copy_between_buffer_and_image, .from_buffer = from,
                      .to_image = to};
}

static transfer download(VkImage from, VkBuffer to) {
    return (transfer){"vkCmdCopyImageToBuffer", copy_between_buffer_and_image, .from_image = from,
                      .to_buffer = to};
}

void vkCmdCopyBufferToImage(VkCommandBuffer commands, VkBuffer from, VkImage to, VkImageLayout layout,
                            uint32_t count, const VkBufferImageCopy *regions) {
    record_transfer(commands, upload(from, to), count, regions, sizeof *regions, NO_HEADER);
}

void vkCmdCopyBufferToImage2(VkCommandBuffer commands, const VkCopyBufferToImageInfo2 *info) {
    record_transfer(commands, upload(info->srcBuffer, info->dstImage), info->regionCount, info->pRegions,
                    sizeof *info->pRegions, HEADER);
}

void vkCmdCopyImageToBuffer(VkCommandBuffer commands, VkImage from, VkImageLayout layout, VkBuffer to,
                            uint32_t count, const VkBufferImageCopy *regions) {
    record_transfer(commands, download(from, to), count, regions, sizeof *regions, NO_HEADER);
}

void vkCmdCopyImageToBuffer2(VkCommandBuffer commands, const VkCopyImageToBufferInfo2 *info) {
    record_transfer(commands, download(info->srcImage, info->dstBuffer), info->regionCount, info->pRegions,
                    sizeof *info->pRegions, HEADER);
}

/* ---- Between images ---- */

static void note_if_read_back(executor *e, const transfer *t, tbdr_region source) {
    if (t->to_image->linear && !t->from_image->linear) frame_note_read_back(e->device, source);
}

/* A resolve's regions have the fields of a copy's. */
static void copy_or_resolve_image(executor *e, const transfer *t, const void *region) {
    VkImageCopy r;
    memcpy(&r, region, sizeof r);
    for (uint32_t slice = 0; slice < count_slices(&r.srcSubresource, r.extent); slice++) {
        const tbdr_region from = region_of(e, t->from_image, &r.srcSubresource, r.srcOffset, r.extent, slice);
        const tbdr_region to = region_of(e, t->to_image, &r.dstSubresource, r.dstOffset, r.extent, slice);
        if (t->from_image->desc.samples > t->to_image->desc.samples) {
            tbdr_resolve_texture(e->core, NULL, &from, &to);
        } else {
            tbdr_copy_texture_aspects(e->core, NULL, &from, &to, r.srcSubresource.aspectMask);
            note_if_read_back(e, t, from);
        }
    }
}

static transfer image_copy(const char *name, VkImage from, VkImage to) {
    return (transfer){name, copy_or_resolve_image, .from_image = from, .to_image = to};
}

void vkCmdCopyImage(VkCommandBuffer commands, VkImage from, VkImageLayout from_layout, VkImage to,
                    VkImageLayout to_layout, uint32_t count, const VkImageCopy *regions) {
    record_transfer(commands, image_copy(__func__, from, to), count, regions, sizeof *regions, NO_HEADER);
}

void vkCmdCopyImage2(VkCommandBuffer commands, const VkCopyImageInfo2 *info) {
    record_transfer(commands, image_copy("vkCmdCopyImage", info->srcImage, info->dstImage), info->regionCount,
                    info->pRegions, sizeof *info->pRegions, HEADER);
}

void vkCmdResolveImage(VkCommandBuffer commands, VkImage from, VkImageLayout from_layout, VkImage to,
                       VkImageLayout to_layout, uint32_t count, const VkImageResolve *regions) {
    record_transfer(commands, image_copy(__func__, from, to), count, regions, sizeof *regions, NO_HEADER);
}

void vkCmdResolveImage2(VkCommandBuffer commands, const VkResolveImageInfo2 *info) {
    record_transfer(commands, image_copy("vkCmdResolveImage", info->srcImage, info->dstImage),
                    info->regionCount, info->pRegions, sizeof *info->pRegions, HEADER);
}

static tbdr_blit_box box_of(executor *e, VkImage image, const VkImageSubresourceLayers *layers,
                            const VkOffset3D corners[2], uint32_t layer) {
    const uint32_t z = layers->baseArrayLayer + layer;
    return (tbdr_blit_box){core_image(e->device, image),
                           layers->mipLevel,
                           {(uint32_t)corners[0].x, (uint32_t)corners[0].y, (uint32_t)corners[0].z + z},
                           {(uint32_t)corners[1].x, (uint32_t)corners[1].y, (uint32_t)corners[1].z + z}};
}

static void blit_image(executor *e, const transfer *t, const void *region) {
    const VkImageBlit *const r = region;
    for (uint32_t layer = 0; layer < r->srcSubresource.layerCount; layer++) {
        tbdr_blit_desc desc = {.filter = (tbdr_filter)t->filter, .aspects = r->srcSubresource.aspectMask};
        desc.from = box_of(e, t->from_image, &r->srcSubresource, r->srcOffsets, layer);
        desc.to = box_of(e, t->to_image, &r->dstSubresource, r->dstOffsets, layer);
        tbdr_blit_texture(e->core, &desc);
        note_if_read_back(e, t, (tbdr_region){.texture = desc.to.texture});
    }
}

static transfer blit(VkImage from, VkImage to, VkFilter filter) {
    return (transfer){"vkCmdBlitImage", blit_image, .from_image = from, .to_image = to, .filter = filter};
}

void vkCmdBlitImage(VkCommandBuffer commands, VkImage from, VkImageLayout from_layout, VkImage to,
                    VkImageLayout to_layout, uint32_t count, const VkImageBlit *regions, VkFilter filter) {
    record_transfer(commands, blit(from, to, filter), count, regions, sizeof *regions, NO_HEADER);
}

void vkCmdBlitImage2(VkCommandBuffer commands, const VkBlitImageInfo2 *info) {
    record_transfer(commands, blit(info->srcImage, info->dstImage, info->filter), info->regionCount,
                    info->pRegions, sizeof *info->pRegions, HEADER);
}

/* ---- Clears ---- */

static void clear_image(executor *e, const transfer *t, const void *region) {
    const VkImageSubresourceRange *const r = region;
    const tbdr_texture_desc *const desc = &t->to_image->desc;
    const tbdr_clear_value value = clear_value_of(&t->value, desc->format);
    tbdr_region image = {.texture = core_image(e->device, t->to_image)};
    /* A count of VK_REMAINING_MIP_LEVELS or VK_REMAINING_ARRAY_LAYERS is larger than any. */
    for (image.level = r->baseMipLevel;
         image.level < desc->levels && image.level - r->baseMipLevel < r->levelCount; image.level++) {
        const uint64_t end = desc->kind == TBDR_TEXTURE_3D
                                 ? max_u32(desc->layers >> image.level, 1)
                                 : min_u64(desc->layers, (uint64_t)r->baseArrayLayer + r->layerCount);
        for (image.layer = r->baseArrayLayer; image.layer < end; image.layer++)
            tbdr_fill_texture(e->core, NULL, &image, r->aspectMask, &value);
    }
}

void vkCmdClearColorImage(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                          const VkClearColorValue *color, uint32_t count,
                          const VkImageSubresourceRange *ranges) {
    record_transfer(commands, (transfer){__func__, clear_image, .to_image = image, .value.color = *color},
                    count, ranges, sizeof *ranges, NO_HEADER);
}

void vkCmdClearDepthStencilImage(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                                 const VkClearDepthStencilValue *value, uint32_t count,
                                 const VkImageSubresourceRange *ranges) {
    record_transfer(commands,
                    (transfer){__func__, clear_image, .to_image = image, .value.depthStencil = *value}, count,
                    ranges, sizeof *ranges, NO_HEADER);
}
