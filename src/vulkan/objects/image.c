#include "vulkan/objects/image.h"

#include "vulkan/device/formats.h"

/* ---- Images ---- */

enum { DRAWN_TO = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT };

/* The core cannot draw to a 1D texture, but lets a shader take a flat one with one row for that. */
static tbdr_texture_kind kind_of_image(const VkImageCreateInfo *info) {
    if (info->imageType == VK_IMAGE_TYPE_3D) return TBDR_TEXTURE_3D;
    if (info->imageType == VK_IMAGE_TYPE_1D &&
        !(info->usage & (DRAWN_TO | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT)))
        return TBDR_TEXTURE_1D;
    if ((info->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) && info->arrayLayers == 6)
        return TBDR_TEXTURE_CUBE;
    return info->arrayLayers == 1 ? TBDR_TEXTURE_2D : TBDR_TEXTURE_ARRAY;
}

/* To the core, an input attachment that is not on chip is a texture. So is a storage image outside a
 * dispatch. */
static uint32_t usage_of_image(VkImageUsageFlags usage) {
    return TBDR_USAGE_COPY | TBDR_USAGE_SAMPLED | (usage & DRAWN_TO ? TBDR_USAGE_ATTACHMENT : 0) |
           (usage & VK_IMAGE_USAGE_STORAGE_BIT ? TBDR_USAGE_STORAGE : 0);
}

uint64_t image_layer_bytes(VkImage image) {
    const tbdr_format_info *const format = tbdr_get_format_info(image->desc.format);
    return (uint64_t)divide_up(image->desc.width, format->block_size) *
           divide_up(image->desc.height, format->block_size) * format->block_bytes * image->desc.samples;
}

/* Only a linear image uses its memory. The others ask for about what they take, so that a program's own sums
 * are right: each level is at most half of the one before, and in an image at most a quarter. */
static uint64_t image_bytes(VkImage image) {
    const uint64_t base = image_layer_bytes(image) * image->desc.layers;
    const uint64_t mips = image->desc.levels == 1 ? 0 : image->desc.height == 1 ? base : base / 3;
    return round_up(base + mips, MEMORY_ALIGNMENT);
}

VkResult vkCreateImage(VkDevice device, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                       VkImage *created) {
    const tbdr_format_info *const format = require_format(device, "an image", info->format);
    if (!format) return VK_ERROR_FORMAT_NOT_SUPPORTED;
    VkImage image = *created = malloc(sizeof *image);
    if (!image) return VK_ERROR_OUT_OF_HOST_MEMORY;
    *image =
        (struct VkImage_T){.desc = {.width = info->extent.width,
                                    .height = info->extent.height,
                                    .format = texture_format_of(info->format),
                                    .kind = kind_of_image(info),
                                    .layers = info->arrayLayers * info->extent.depth,
                                    .levels = info->mipLevels,
                                    .samples = info->samples,
                                    .usage = usage_of_image(info->usage)},
                           .role = format->depth || format->stencil ? ROLE_DEPTH
                                   : info->usage & DRAWN_TO         ? ROLE_COLOR
                                                                    : ROLE_IMAGE,
                           .may_be_lazy = (info->usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) &&
                                          (info->usage & DRAWN_TO) && info->tiling == VK_IMAGE_TILING_OPTIMAL,
                           .may_alias = info->flags & VK_IMAGE_CREATE_ALIAS_BIT,
                           .linear = info->tiling == VK_IMAGE_TILING_LINEAR};
    return VK_SUCCESS;
}

void vkDestroyImage(VkDevice device, VkImage image, const VkAllocationCallbacks *allocator) {
    if (!image) return;
    if (image->linear) forget_linear_images(device, NULL, image);
    lock_device(device);
    release_texture(device, image);
    unlock_device(device);
    free(image->last_agreed);
    free(image);
}

void vkGetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *requirements) {
    *requirements =
        (VkMemoryRequirements){image_bytes(image), MEMORY_ALIGNMENT,
                               1u << MEMORY_TYPE_SHARED | (uint32_t)image->may_be_lazy << MEMORY_TYPE_LAZY};
}

void vkGetImageMemoryRequirements2(VkDevice device, const VkImageMemoryRequirementsInfo2 *info,
                                   VkMemoryRequirements2 *requirements) {
    vkGetImageMemoryRequirements(device, info->image, &requirements->memoryRequirements);
    decline_dedicated_memory(requirements);
}

/* A linear image has one level and one layer. */
void vkGetImageSubresourceLayout(VkDevice device, VkImage image, const VkImageSubresource *subresource,
                                 VkSubresourceLayout *layout) {
    const uint64_t size_bytes = image_layer_bytes(image);
    *layout = (VkSubresourceLayout){0, size_bytes, size_bytes / image->desc.height, size_bytes, size_bytes};
}

VkResult vkBindImageMemory(VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
    image->memory = memory;
    image->memory_offset = offset;
    image->on_chip = !memory->bytes && !image->may_alias;
    if (image->may_alias) list_alias(device, image);
    if (!image->linear) return VK_SUCCESS;
    image->mapped = memory->bytes + offset;
    return watch_linear_image(device, image);
}

tbdr_texture core_image(VkDevice device, VkImage image) {
    if (image->stands_for) return core_image(device, image->stands_for);
    if (!image->core.id && image->is_alias) image->core = texture_of_twins(image);
    if (image->core.id) return image->core;
    tbdr_texture_desc desc = image->desc;
    desc.label = label_of(device, &image->name, image->role);
    if (image->on_chip) desc.usage = TBDR_USAGE_TRANSIENT;
    tbdr_create_texture(device->core, &image->core, &desc);
    return image->core;
}

/* Nothing of it has ever been stored, so a new texture loses nothing. */
void commit_image(VkDevice device, VkImage image) {
    if (!image->on_chip) return;
    remark(device,
           "image \"%s\" is lazily allocated, but it is loaded or stored, so it takes memory after all",
           label_of(device, &image->name, image->role));
    tbdr_destroy_texture(device->core, image->core);
    image->core.id = 0;
    image->on_chip = false;
    image->memory->committed = true;
}

/* ---- Views ---- */

static uint32_t count_of(uint32_t count, uint32_t first, uint32_t all) {
    return count == VK_REMAINING_MIP_LEVELS ? all - first : count;
}

VkResult vkCreateImageView(VkDevice device, const VkImageViewCreateInfo *info,
                           const VkAllocationCallbacks *allocator, VkImageView *created) {
    static const tbdr_texture_kind kinds[] = {[VK_IMAGE_VIEW_TYPE_1D] = TBDR_TEXTURE_1D,
                                              [VK_IMAGE_VIEW_TYPE_1D_ARRAY] = TBDR_TEXTURE_1D,
                                              [VK_IMAGE_VIEW_TYPE_2D] = TBDR_TEXTURE_2D,
                                              [VK_IMAGE_VIEW_TYPE_2D_ARRAY] = TBDR_TEXTURE_ARRAY,
                                              [VK_IMAGE_VIEW_TYPE_CUBE] = TBDR_TEXTURE_CUBE,
                                              [VK_IMAGE_VIEW_TYPE_CUBE_ARRAY] = TBDR_TEXTURE_CUBE_ARRAY,
                                              [VK_IMAGE_VIEW_TYPE_3D] = TBDR_TEXTURE_3D};
    VkImageView view = *created = calloc(1, sizeof *view);
    if (!view) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const tbdr_texture_desc *const whole = &info->image->desc;
    const VkImageSubresourceRange *const range = &info->subresourceRange;
    tbdr_view_desc *const desc = &view->desc;
    view->image = info->image;
    *desc = (tbdr_view_desc){.kind = kinds[info->viewType],
                             .first_level = range->baseMipLevel,
                             .levels = count_of(range->levelCount, range->baseMipLevel, whole->levels),
                             .first_layer = range->baseArrayLayer,
                             .layers = count_of(range->layerCount, range->baseArrayLayer, whole->layers),
                             .format = texture_format_of(info->format)};
    desc->reinterprets = desc->format != whole->format;
    if (desc->kind == TBDR_TEXTURE_1D && whole->kind != TBDR_TEXTURE_1D) desc->kind = whole->kind;
    if (whole->kind == TBDR_TEXTURE_3D) {
        view->first_slice = desc->first_layer;
        desc->kind = TBDR_TEXTURE_3D;
        desc->first_layer = desc->layers = 0;
    }
    const tbdr_format_info *const format = tbdr_get_format_info(whole->format);
    if (format->depth && format->stencil && is_power_of_two(range->aspectMask))
        desc->aspect = (tbdr_aspect)range->aspectMask;

    /* The core's swizzles are in Vulkan's order. */
    const VkComponentSwizzle swizzle[4] = {info->components.r, info->components.g, info->components.b,
                                           info->components.a};
    bool swizzles = false;
    for (uint32_t c = 0; c < 4; c++) {
        if (swizzle[c] != VK_COMPONENT_SWIZZLE_R + c) desc->swizzle[c] = (tbdr_swizzle)swizzle[c];
        swizzles |= desc->swizzle[c] != TBDR_SWIZZLE_SAME;
    }
    view->shows_all = !swizzles && !desc->reinterprets && !desc->aspect && desc->kind == whole->kind &&
                      desc->levels == whole->levels && (desc->layers == 0 || desc->layers == whole->layers);
    return VK_SUCCESS;
}

void vkDestroyImageView(VkDevice device, VkImageView view, const VkAllocationCallbacks *allocator) {
    if (!view) return;
    lock_device(device);
    tbdr_destroy_texture(device->core, view->core);
    unlock_device(device);
    free(view);
}

tbdr_texture core_view(VkDevice device, VkImageView view) {
    const tbdr_texture texture = core_image(device, view->image);
    if (view->shows_all) return texture;
    if (view->core.id && view->desc.texture.id == texture.id) return view->core;
    /* Only an attachment's image is ever replaced, and begin_merged_pass() comes here before its pass
     * opens. */
    if (view->core.id) tbdr_destroy_texture(device->core, view->core);
    view->desc.texture = texture;
    tbdr_create_view(device->core, &view->core, &view->desc);
    return view->core;
}

tbdr_region core_attachment(VkDevice device, VkImageView view) {
    if (view->desc.reinterprets)
        return (tbdr_region){.texture = core_view(device, view), .layer = view->first_slice};
    return (tbdr_region){.texture = core_image(device, view->image),
                         .level = view->desc.first_level,
                         .layer = view->desc.first_layer + view->first_slice};
}

/* ---- Samplers ---- */

static tbdr_address_mode address_mode_of(VkSamplerAddressMode mode) {
    static const tbdr_address_mode modes[] = {
        [VK_SAMPLER_ADDRESS_MODE_REPEAT] = TBDR_ADDRESS_REPEAT,
        [VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT] = TBDR_ADDRESS_MIRROR_REPEAT,
        [VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE] = TBDR_ADDRESS_CLAMP_TO_EDGE,
        [VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER] = TBDR_ADDRESS_CLAMP_TO_BORDER,
        [VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE] = TBDR_ADDRESS_MIRROR_CLAMP_TO_EDGE};
    return modes[mode];
}

VkResult vkCreateSampler(VkDevice device, const VkSamplerCreateInfo *info,
                         const VkAllocationCallbacks *allocator, VkSampler *created) {
    tbdr_sampler_desc desc = {
        .mag_filter = (tbdr_filter)info->magFilter,
        .min_filter = (tbdr_filter)info->minFilter,
        .mip_filter = (tbdr_filter)info->mipmapMode,
        .address_u = address_mode_of(info->addressModeU),
        .address_v = address_mode_of(info->addressModeV),
        /* An unnormalized sampler has no third axis, whose mode may then be any. */
        .address_w =
            info->unnormalizedCoordinates ? TBDR_ADDRESS_CLAMP_TO_EDGE : address_mode_of(info->addressModeW),
        .unnormalized = info->unnormalizedCoordinates,
        /* Vulkan lists each of the three borders twice: for floats, and for integers. */
        .border =
            (tbdr_border)(info->borderColor <= VK_BORDER_COLOR_INT_OPAQUE_WHITE ? info->borderColor / 2 : 0),
        .lod_bias = info->mipLodBias,
        .min_lod = info->minLod,
        .max_lod = info->maxLod,
        .max_lod_is_zero = info->maxLod == 0,
        .max_anisotropy = info->anisotropyEnable ? (uint32_t)info->maxAnisotropy : 1};
    VkSampler sampler = calloc(1, sizeof *sampler);
    if (!sampler) return VK_ERROR_OUT_OF_HOST_MEMORY;
    lock_device(device);
    tbdr_create_sampler(device->core, &sampler->plain, &desc);
    desc.compare = compare_of(VK_TRUE, info->compareEnable ? info->compareOp : VK_COMPARE_OP_NEVER);
    tbdr_create_sampler(device->core, &sampler->comparing, &desc);
    const bool failed = take_core_error(device);
    unlock_device(device);
    if (failed) vkDestroySampler(device, sampler, allocator);
    *created = failed ? NULL : sampler;
    return failed ? VK_ERROR_UNKNOWN : VK_SUCCESS;
}

void vkDestroySampler(VkDevice device, VkSampler sampler, const VkAllocationCallbacks *allocator) {
    if (!sampler) return;
    lock_device(device);
    tbdr_destroy_sampler(device->core, sampler->plain);
    tbdr_destroy_sampler(device->core, sampler->comparing);
    unlock_device(device);
    free(sampler);
}
