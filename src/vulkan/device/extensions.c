#include "vulkan/device/extensions.h"

/* ---- Extensions ---- */

#define EXTENSION(name) \
    { VK_##name##_EXTENSION_NAME, VK_##name##_SPEC_VERSION }

static const VkExtensionProperties instance_extensions[] = {
    EXTENSION(KHR_SURFACE),
    EXTENSION(KHR_XCB_SURFACE),
    EXTENSION(KHR_XLIB_SURFACE),
    EXTENSION(EXT_HEADLESS_SURFACE),
    EXTENSION(KHR_GET_SURFACE_CAPABILITIES_2),
    /* Parts of Vulkan 1.1, which programs written for 1.0 ask for by name */
    EXTENSION(KHR_DEVICE_GROUP_CREATION),
    EXTENSION(KHR_EXTERNAL_FENCE_CAPABILITIES),
    EXTENSION(KHR_EXTERNAL_MEMORY_CAPABILITIES),
    EXTENSION(KHR_EXTERNAL_SEMAPHORE_CAPABILITIES),
    EXTENSION(KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2),
};

static const VkExtensionProperties device_extensions[] = {
    EXTENSION(KHR_SWAPCHAIN),
    EXTENSION(KHR_SWAPCHAIN_MUTABLE_FORMAT),
    EXTENSION(KHR_PUSH_DESCRIPTOR),
    /* Parts of Vulkan 1.1 */
    EXTENSION(KHR_BIND_MEMORY_2),
    EXTENSION(KHR_DEDICATED_ALLOCATION),
    EXTENSION(KHR_DESCRIPTOR_UPDATE_TEMPLATE),
    EXTENSION(KHR_GET_MEMORY_REQUIREMENTS_2),
    EXTENSION(KHR_MAINTENANCE_1),
    EXTENSION(KHR_MAINTENANCE_2),
    EXTENSION(KHR_MAINTENANCE_3),
    EXTENSION(KHR_MULTIVIEW),
    EXTENSION(KHR_RELAXED_BLOCK_LAYOUT),
    EXTENSION(KHR_SHADER_DRAW_PARAMETERS),
    EXTENSION(KHR_STORAGE_BUFFER_STORAGE_CLASS),
    /* Parts of Vulkan 1.2 */
    EXTENSION(KHR_CREATE_RENDERPASS_2),
    EXTENSION(KHR_DEPTH_STENCIL_RESOLVE),
    EXTENSION(KHR_IMAGE_FORMAT_LIST),
    EXTENSION(KHR_IMAGELESS_FRAMEBUFFER),
    EXTENSION(KHR_SAMPLER_MIRROR_CLAMP_TO_EDGE),
    EXTENSION(KHR_SHADER_FLOAT16_INT8),
    EXTENSION(KHR_SPIRV_1_4),
    EXTENSION(KHR_SHADER_FLOAT_CONTROLS),
    EXTENSION(KHR_TIMELINE_SEMAPHORE),
    EXTENSION(KHR_UNIFORM_BUFFER_STANDARD_LAYOUT),
    EXTENSION(EXT_HOST_QUERY_RESET),
    EXTENSION(EXT_SCALAR_BLOCK_LAYOUT),
    /* Parts of Vulkan 1.3 */
    EXTENSION(KHR_COPY_COMMANDS_2),
    EXTENSION(KHR_DYNAMIC_RENDERING),
    EXTENSION(KHR_SHADER_NON_SEMANTIC_INFO),
    EXTENSION(KHR_SHADER_TERMINATE_INVOCATION),
    EXTENSION(KHR_SYNCHRONIZATION_2),
    EXTENSION(EXT_EXTENDED_DYNAMIC_STATE),
    EXTENSION(EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION),
};

VkResult vkEnumerateInstanceExtensionProperties(const char *layer, uint32_t *count,
                                                VkExtensionProperties *extensions) {
    if (layer) return VK_ERROR_LAYER_NOT_PRESENT;
    return list_items(count, extensions, instance_extensions, COUNT_OF(instance_extensions),
                      sizeof *extensions);
}

VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice gpu, const char *layer, uint32_t *count,
                                              VkExtensionProperties *extensions) {
    if (layer) return VK_ERROR_LAYER_NOT_PRESENT;
    return list_items(count, extensions, device_extensions, COUNT_OF(device_extensions), sizeof *extensions);
}

static VkResult check_extensions(const char *const *names, uint32_t count,
                                 const VkExtensionProperties *offered, size_t offered_count) {
    for (uint32_t i = 0; i < count; i++) {
        size_t n = 0;
        while (n < offered_count && strcmp(names[i], offered[n].extensionName) != 0) n++;
        if (n == offered_count) return VK_ERROR_EXTENSION_NOT_PRESENT;
    }
    return VK_SUCCESS;
}

VkResult check_instance_request(const VkInstanceCreateInfo *info) {
    return check_extensions(info->ppEnabledExtensionNames, info->enabledExtensionCount, instance_extensions,
                            COUNT_OF(instance_extensions));
}

/* ---- Features ---- */

static const VkPhysicalDeviceFeatures basic_features = {
    .robustBufferAccess = VK_TRUE,
    .fullDrawIndexUint32 = VK_TRUE,
    .imageCubeArray = VK_TRUE,
    .independentBlend = VK_TRUE,
    .sampleRateShading = VK_TRUE,
    .dualSrcBlend = VK_TRUE,
    .multiDrawIndirect = VK_TRUE,
    .drawIndirectFirstInstance = VK_TRUE,
    .depthClamp = VK_TRUE,
    .depthBiasClamp = VK_TRUE,
    .fillModeNonSolid = VK_TRUE,
    .wideLines = VK_TRUE,
    .largePoints = VK_TRUE,
    .samplerAnisotropy = VK_TRUE,
    .textureCompressionBC = VK_TRUE,
    .occlusionQueryPrecise = VK_TRUE,
    .fragmentStoresAndAtomics = VK_TRUE,
    .shaderImageGatherExtended = VK_TRUE,
    .shaderStorageImageExtendedFormats = VK_TRUE,
    .shaderStorageImageReadWithoutFormat = VK_TRUE,
    .shaderStorageImageWriteWithoutFormat = VK_TRUE,
    .shaderUniformBufferArrayDynamicIndexing = VK_TRUE,
    .shaderSampledImageArrayDynamicIndexing = VK_TRUE,
    .shaderStorageBufferArrayDynamicIndexing = VK_TRUE,
    .shaderStorageImageArrayDynamicIndexing = VK_TRUE,
    .shaderClipDistance = VK_TRUE,
    .shaderCullDistance = VK_TRUE,
    .inheritedQueries = VK_TRUE,
};

/* Every other struct of features is a header and then a few flags. */
typedef struct feature_struct {
    VkStructureType type;
    uint32_t count;
    VkBool32 offered[4];
} feature_struct;

#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

static const feature_struct feature_structs[] = {
    {FEATURES(16BIT_STORAGE_FEATURES), 4, {VK_FALSE}},
    {FEATURES(MULTIVIEW_FEATURES), 3, {VK_TRUE}}, /* but not with geometry or tessellation shaders */
    {FEATURES(VARIABLE_POINTERS_FEATURES), 2, {VK_FALSE}},
    {FEATURES(PROTECTED_MEMORY_FEATURES), 1, {VK_FALSE}},
    {FEATURES(SAMPLER_YCBCR_CONVERSION_FEATURES), 1, {VK_FALSE}},
    {FEATURES(SHADER_DRAW_PARAMETERS_FEATURES), 1, {VK_TRUE}},
    {FEATURES(IMAGELESS_FRAMEBUFFER_FEATURES), 1, {VK_TRUE}},
    {FEATURES(SHADER_FLOAT16_INT8_FEATURES), 2, {VK_TRUE}}, /* the floats alone */
    {FEATURES(TIMELINE_SEMAPHORE_FEATURES), 1, {VK_TRUE}},
    {FEATURES(UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES), 1, {VK_TRUE}},
    {FEATURES(HOST_QUERY_RESET_FEATURES), 1, {VK_TRUE}},
    {FEATURES(SCALAR_BLOCK_LAYOUT_FEATURES), 1, {VK_TRUE}},
    {FEATURES(DYNAMIC_RENDERING_FEATURES), 1, {VK_TRUE}},
    {FEATURES(SHADER_TERMINATE_INVOCATION_FEATURES), 1, {VK_TRUE}},
    {FEATURES(SYNCHRONIZATION_2_FEATURES), 1, {VK_TRUE}},
    {FEATURES(EXTENDED_DYNAMIC_STATE_FEATURES_EXT), 1, {VK_TRUE}},
    {FEATURES(SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES), 1, {VK_TRUE}},
};

/* The flags of that struct in a chain, or null. */
static VkBool32 *flags_in_chain(const void *chain, const feature_struct *wanted) {
    VkBaseOutStructure *const header = find_in_chain(chain, wanted->type);
    return header ? (VkBool32 *)(header + 1) : NULL;
}

void vkGetPhysicalDeviceFeatures(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures *features) {
    *features = basic_features;
}

void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures2 *features) {
    features->features = basic_features;
    for (size_t i = 0; i < COUNT_OF(feature_structs); i++) {
        VkBool32 *const flags = flags_in_chain(features->pNext, &feature_structs[i]);
        if (flags) memcpy(flags, feature_structs[i].offered, feature_structs[i].count * sizeof *flags);
    }
}

static bool are_offered(const VkBool32 *asked, const VkBool32 *offered, size_t count) {
    for (size_t i = 0; asked && i < count; i++)
        if (asked[i] && !offered[i]) return false;
    return true;
}

VkResult check_device_request(const VkDeviceCreateInfo *info) {
    const VkPhysicalDeviceFeatures2 *const chained = find_in_chain(info->pNext, FEATURES(FEATURES_2));
    bool offered = are_offered((const VkBool32 *)(chained ? &chained->features : info->pEnabledFeatures),
                               (const VkBool32 *)&basic_features, sizeof basic_features / sizeof(VkBool32));
    for (const feature_struct *f = feature_structs; f < feature_structs + COUNT_OF(feature_structs); f++)
        offered &= are_offered(flags_in_chain(info->pNext, f), f->offered, f->count);
    if (!offered) return VK_ERROR_FEATURE_NOT_PRESENT;
    return check_extensions(info->ppEnabledExtensionNames, info->enabledExtensionCount, device_extensions,
                            COUNT_OF(device_extensions));
}
