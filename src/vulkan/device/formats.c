#include "vulkan/device/formats.h"

#include "vulkan/device/device.h"

typedef struct format_row {
    bool has_texels;
    tbdr_format texels;
    tbdr_vertex_format vertices;
} format_row;

#define BOTH(name, texels, vertices) [VK_FORMAT_##name] = {true, TBDR_FORMAT_##texels, TBDR_VERTEX_##vertices}
#define TEXELS(name, texels) BOTH(name, texels, NONE)
#define VERTICES(name, vertices) [VK_FORMAT_##name] = {false, TBDR_FORMAT_COUNT, TBDR_VERTEX_##vertices}

static const format_row formats[] = {
    BOTH(R8_UNORM, R8UNORM, UNORM8),
    BOTH(R8_SNORM, R8SNORM, SNORM8),
    BOTH(R8_UINT, R8UINT, UINT8),
    BOTH(R8_SINT, R8SINT, SINT8),
    TEXELS(R8_SRGB, R8UNORM_SRGB),
    BOTH(R8G8_UNORM, RG8UNORM, UNORM8X2),
    BOTH(R8G8_SNORM, RG8SNORM, SNORM8X2),
    BOTH(R8G8_UINT, RG8UINT, UINT8X2),
    BOTH(R8G8_SINT, RG8SINT, SINT8X2),
    TEXELS(R8G8_SRGB, RG8UNORM_SRGB),
    VERTICES(R8G8B8_UNORM, UNORM8X3),
    VERTICES(R8G8B8_SNORM, SNORM8X3),
    VERTICES(R8G8B8_UINT, UINT8X3),
    VERTICES(R8G8B8_SINT, SINT8X3),
    BOTH(R8G8B8A8_UNORM, RGBA8UNORM, UNORM8X4),
    BOTH(R8G8B8A8_SNORM, RGBA8SNORM, SNORM8X4),
    BOTH(R8G8B8A8_UINT, RGBA8UINT, UINT8X4),
    BOTH(R8G8B8A8_SINT, RGBA8SINT, SINT8X4),
    TEXELS(R8G8B8A8_SRGB, RGBA8UNORM_SRGB),
    BOTH(R16_UNORM, R16UNORM, UNORM16),
    BOTH(R16_SNORM, R16SNORM, SNORM16),
    BOTH(R16_UINT, R16UINT, UINT16),
    BOTH(R16_SINT, R16SINT, SINT16),
    BOTH(R16_SFLOAT, R16FLOAT, FLOAT16),
    BOTH(R16G16_UNORM, RG16UNORM, UNORM16X2),
    BOTH(R16G16_SNORM, RG16SNORM, SNORM16X2),
    BOTH(R16G16_UINT, RG16UINT, UINT16X2),
    BOTH(R16G16_SINT, RG16SINT, SINT16X2),
    BOTH(R16G16_SFLOAT, RG16FLOAT, FLOAT16X2),
    VERTICES(R16G16B16_UNORM, UNORM16X3),
    VERTICES(R16G16B16_SNORM, SNORM16X3),
    VERTICES(R16G16B16_UINT, UINT16X3),
    VERTICES(R16G16B16_SINT, SINT16X3),
    VERTICES(R16G16B16_SFLOAT, FLOAT16X3),
    BOTH(R16G16B16A16_UNORM, RGBA16UNORM, UNORM16X4),
    BOTH(R16G16B16A16_SNORM, RGBA16SNORM, SNORM16X4),
    BOTH(R16G16B16A16_UINT, RGBA16UINT, UINT16X4),
    BOTH(R16G16B16A16_SINT, RGBA16SINT, SINT16X4),
    BOTH(R16G16B16A16_SFLOAT, RGBA16FLOAT, FLOAT16X4),
    BOTH(R32_UINT, R32UINT, UINT32),
    BOTH(R32_SINT, R32SINT, SINT32),
    BOTH(R32_SFLOAT, R32FLOAT, FLOAT32),
    BOTH(R32G32_UINT, RG32UINT, UINT32X2),
    BOTH(R32G32_SINT, RG32SINT, SINT32X2),
    BOTH(R32G32_SFLOAT, RG32FLOAT, FLOAT32X2),
    VERTICES(R32G32B32_UINT, UINT32X3),
    VERTICES(R32G32B32_SINT, SINT32X3),
    VERTICES(R32G32B32_SFLOAT, FLOAT32X3),
    BOTH(R32G32B32A32_UINT, RGBA32UINT, UINT32X4),
    BOTH(R32G32B32A32_SINT, RGBA32SINT, SINT32X4),
    BOTH(R32G32B32A32_SFLOAT, RGBA32FLOAT, FLOAT32X4),
    BOTH(B8G8R8A8_UNORM, BGRA8UNORM, UNORM8X4_BGRA),
    TEXELS(B8G8R8A8_SRGB, BGRA8UNORM_SRGB),
    BOTH(A8B8G8R8_UNORM_PACK32, RGBA8UNORM, UNORM8X4),
    BOTH(A8B8G8R8_SNORM_PACK32, RGBA8SNORM, SNORM8X4),
    BOTH(A8B8G8R8_UINT_PACK32, RGBA8UINT, UINT8X4),
    BOTH(A8B8G8R8_SINT_PACK32, RGBA8SINT, SINT8X4),
    TEXELS(A8B8G8R8_SRGB_PACK32, RGBA8UNORM_SRGB),
    BOTH(A2B10G10R10_UNORM_PACK32, RGB10A2UNORM, UNORM10_10_10_2),
    VERTICES(A2B10G10R10_SNORM_PACK32, SNORM10_10_10_2),
    TEXELS(A2B10G10R10_UINT_PACK32, RGB10A2UINT),
    TEXELS(A2R10G10B10_UNORM_PACK32, BGR10A2UNORM),
    TEXELS(B10G11R11_UFLOAT_PACK32, RG11B10FLOAT),
    TEXELS(E5B9G9R9_UFLOAT_PACK32, RGB9E5UFLOAT),
    TEXELS(R5G6B5_UNORM_PACK16, RGB565UNORM),
    TEXELS(B5G6R5_UNORM_PACK16, BGR565UNORM),
    TEXELS(R4G4B4A4_UNORM_PACK16, RGBA4UNORM),
    TEXELS(B4G4R4A4_UNORM_PACK16, BGRA4UNORM),
    TEXELS(R5G5B5A1_UNORM_PACK16, RGB5A1UNORM),
    TEXELS(A1R5G5B5_UNORM_PACK16, A1RGB5UNORM),
    TEXELS(D16_UNORM, DEPTH16UNORM),
    TEXELS(X8_D24_UNORM_PACK32, DEPTH24PLUS),
    TEXELS(D32_SFLOAT, DEPTH32FLOAT),
    TEXELS(S8_UINT, STENCIL8),
    TEXELS(D24_UNORM_S8_UINT, DEPTH24PLUS_STENCIL8),
    TEXELS(D32_SFLOAT_S8_UINT, DEPTH32FLOAT_STENCIL8),
    TEXELS(BC1_RGB_UNORM_BLOCK, BC1_RGB_UNORM),
    TEXELS(BC1_RGB_SRGB_BLOCK, BC1_RGB_UNORM_SRGB),
    TEXELS(BC1_RGBA_UNORM_BLOCK, BC1_RGBA_UNORM),
    TEXELS(BC1_RGBA_SRGB_BLOCK, BC1_RGBA_UNORM_SRGB),
    TEXELS(BC2_UNORM_BLOCK, BC2_RGBA_UNORM),
    TEXELS(BC2_SRGB_BLOCK, BC2_RGBA_UNORM_SRGB),
    TEXELS(BC3_UNORM_BLOCK, BC3_RGBA_UNORM),
    TEXELS(BC3_SRGB_BLOCK, BC3_RGBA_UNORM_SRGB),
    TEXELS(BC7_UNORM_BLOCK, BC7_RGBA_UNORM),
    TEXELS(BC7_SRGB_BLOCK, BC7_RGBA_UNORM_SRGB),
    TEXELS(BC4_UNORM_BLOCK, BC4_R_UNORM),
    TEXELS(BC4_SNORM_BLOCK, BC4_R_SNORM),
    TEXELS(BC5_UNORM_BLOCK, BC5_RG_UNORM),
    TEXELS(BC5_SNORM_BLOCK, BC5_RG_SNORM),
    TEXELS(BC6H_UFLOAT_BLOCK, BC6H_RGB_UFLOAT),
    TEXELS(BC6H_SFLOAT_BLOCK, BC6H_RGB_FLOAT),
};

tbdr_format texture_format_of(VkFormat format) {
    return (size_t)format < COUNT_OF(formats) && formats[format].has_texels ? formats[format].texels
                                                                            : TBDR_FORMAT_COUNT;
}

tbdr_vertex_format vertex_format_of(VkFormat format) {
    return (size_t)format < COUNT_OF(formats) ? formats[format].vertices : TBDR_VERTEX_NONE;
}

const tbdr_format_info *require_format(VkDevice device, const char *user, VkFormat format) {
    if (info_of_format(format)) return info_of_format(format);
    lock_device(device);
    report_error(
        device,
        "%s has VkFormat %d, which the device does not offer; ask vkGetPhysicalDeviceFormatProperties first",
        user, (int)format);
    unlock_device(device);
    return NULL;
}

/* ---- What a format can do ---- */

static bool is_plain_color(const tbdr_format_info *info) {
    return info && !info->depth && !info->stencil && info->block_size == 1;
}

static bool has_atomics(VkFormat format) {
    return format == VK_FORMAT_R32_UINT || format == VK_FORMAT_R32_SINT;
}

static VkFormatFeatureFlags image_features(VkFormat format) {
    const tbdr_format_info *const info = info_of_format(format);
    if (!info) return 0;
    VkFormatFeatureFlags features = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_BLIT_SRC_BIT |
                                    VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT;
    if (!info->integer && format != VK_FORMAT_S8_UINT)
        features |= VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    if (info->depth || info->stencil)
        features |= VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT;
    /* Channels that share an exponent cannot be written one by one, as a write mask may ask. */
    if (!is_plain_color(info) || format == VK_FORMAT_E5B9G9R9_UFLOAT_PACK32) return features;
    features |= VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT;
    if (!info->integer) features |= VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT;
    if (!info->srgb) features |= VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
    if (has_atomics(format)) features |= VK_FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT;
    return features;
}

static VkFormatFeatureFlags buffer_features(VkFormat format) {
    const tbdr_format_info *const info = info_of_format(format);
    VkFormatFeatureFlags features = 0;
    if (vertex_format_of(format) != TBDR_VERTEX_NONE) features |= VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
    if (is_plain_color(info) && !info->srgb)
        features |= VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT | VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT;
    if (has_atomics(format)) features |= VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_ATOMIC_BIT;
    return features;
}

void vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice gpu, VkFormat format,
                                         VkFormatProperties *properties) {
    *properties = (VkFormatProperties){
        .linearTilingFeatures = is_plain_color(info_of_format(format)) ? image_features(format) : 0,
        .optimalTilingFeatures = image_features(format),
        .bufferFeatures = buffer_features(format)};
}

void vkGetPhysicalDeviceFormatProperties2(VkPhysicalDevice gpu, VkFormat format,
                                          VkFormatProperties2 *properties) {
    vkGetPhysicalDeviceFormatProperties(gpu, format, &properties->formatProperties);
}

/* ---- What an image can be ---- */

enum {
    ATTACHMENT_FEATURES =
        VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT,
    SUPPORTED_FLAGS = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |
                      VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT |
                      VK_IMAGE_CREATE_ALIAS_BIT
};

static bool allows_usage(VkFormatFeatureFlags features, VkImageUsageFlags usage) {
    static const struct {
        VkImageUsageFlags usage;
        VkFormatFeatureFlags needs_one_of;
    } rules[] = {
        {VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT},
        {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT, ATTACHMENT_FEATURES},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if ((usage & rules[i].usage) && !(features & rules[i].needs_one_of)) return false;
    return features != 0;
}

VkResult vkGetPhysicalDeviceImageFormatProperties(VkPhysicalDevice gpu, VkFormat format, VkImageType type,
                                                  VkImageTiling tiling, VkImageUsageFlags usage,
                                                  VkImageCreateFlags flags,
                                                  VkImageFormatProperties *properties) {
    const tbdr_format_info *const info = info_of_format(format);
    const bool linear = tiling != VK_IMAGE_TILING_OPTIMAL, flat = type == VK_IMAGE_TYPE_2D;
    const bool cube = flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    VkFormatFeatureFlags features = image_features(format);
    /* An sRGB image can be a storage image through a view in its plain format. */
    if ((flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT) && is_plain_color(info))
        features |= VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;

    *properties = (VkImageFormatProperties){0};
    if (!info || !allows_usage(features, usage) || (flags & ~(VkImageCreateFlags)SUPPORTED_FLAGS) ||
        (linear && (!flat || cube || !is_plain_color(info))) || (!flat && (info->depth || info->stencil)) ||
        (type == VK_IMAGE_TYPE_1D && info->block_size > 1))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    const bool sliced = type == VK_IMAGE_TYPE_3D;
    const bool multisampled = flat && !linear && !cube && (features & ATTACHMENT_FEATURES) &&
                              !(usage & VK_IMAGE_USAGE_STORAGE_BIT) &&
                              !(is_plain_color(info) && info->integer);
    *properties = (VkImageFormatProperties){
        .maxExtent = {TBDR_MAX_TEXTURE_SIZE, type == VK_IMAGE_TYPE_1D ? 1 : TBDR_MAX_TEXTURE_SIZE,
                      sliced ? TBDR_MAX_TEXTURE_LAYERS : 1},
        .maxMipLevels = linear ? 1 : bit_width(TBDR_MAX_TEXTURE_SIZE),
        .maxArrayLayers = linear || sliced ? 1 : TBDR_MAX_TEXTURE_LAYERS,
        .sampleCounts =
            VK_SAMPLE_COUNT_1_BIT | (multisampled ? VK_SAMPLE_COUNT_2_BIT | VK_SAMPLE_COUNT_4_BIT : 0),
        .maxResourceSize = (VkDeviceSize)1 << 31};
    return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice gpu,
                                                   const VkPhysicalDeviceImageFormatInfo2 *info,
                                                   VkImageFormatProperties2 *properties) {
    const VkPhysicalDeviceExternalImageFormatInfo *const external =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
    const bool is_shared = external && external->handleType;
    return vkGetPhysicalDeviceImageFormatProperties(gpu, is_shared ? VK_FORMAT_UNDEFINED : info->format,
                                                    info->type, info->tiling, info->usage, info->flags,
                                                    &properties->imageFormatProperties);
}
