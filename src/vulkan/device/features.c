/* The features that the device offers, and the refusal of a program that asks for others. */
#include <stddef.h>
#include <stdio.h>

#include "vulkan/device/extensions.h"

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

/* Later versions gather their extensions' features in these. The device has neither version, but a program
 * that takes one for granted can run if it needs no more than this. */
static const VkPhysicalDeviceVulkan11Features gathered_11 = {.multiview = VK_TRUE,
                                                             .shaderDrawParameters = VK_TRUE};
static const VkPhysicalDeviceVulkan12Features gathered_12 = {
    .samplerMirrorClampToEdge = VK_TRUE,
    .shaderFloat16 = VK_TRUE,
    .scalarBlockLayout = VK_TRUE,
    .imagelessFramebuffer = VK_TRUE,
    .uniformBufferStandardLayout = VK_TRUE,
    .hostQueryReset = VK_TRUE,
    .timelineSemaphore = VK_TRUE,
};
static const VkPhysicalDeviceVulkan13Features gathered_13 = {
    .shaderDemoteToHelperInvocation = VK_TRUE,
    .shaderTerminateInvocation = VK_TRUE,
    .synchronization2 = VK_TRUE,
    .dynamicRendering = VK_TRUE,
};

/* A struct of features is a header and then flags. */
typedef struct feature_struct {
    VkStructureType type;
    size_t count;
    const void *offered;
} feature_struct;

#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
#define PLACE_OF(type, flag) ((offsetof(type, flag) - sizeof(VkBaseInStructure)) / sizeof(VkBool32))
#define GATHERED(name, offered, last_flag) \
    { \
        FEATURES(name), PLACE_OF(__typeof__(offered), last_flag) + 1, \
            (const char *)&(offered) + sizeof(VkBaseInStructure) \
    }

static const VkBool32 none[4], only_first[4] = {VK_TRUE};

static const feature_struct feature_structs[] = {
    {FEATURES(FEATURES_2), sizeof basic_features / sizeof(VkBool32), &basic_features},
    GATHERED(VULKAN_1_1_FEATURES, gathered_11, shaderDrawParameters),
    GATHERED(VULKAN_1_2_FEATURES, gathered_12, subgroupBroadcastDynamicId),
    GATHERED(VULKAN_1_3_FEATURES, gathered_13, maintenance4),
    {FEATURES(16BIT_STORAGE_FEATURES), 4, none},
    {FEATURES(MULTIVIEW_FEATURES), 3, only_first}, /* but not with geometry or tessellation shaders */
    {FEATURES(VARIABLE_POINTERS_FEATURES), 2, none},
    {FEATURES(PROTECTED_MEMORY_FEATURES), 1, none},
    {FEATURES(SAMPLER_YCBCR_CONVERSION_FEATURES), 1, none},
    {FEATURES(SHADER_DRAW_PARAMETERS_FEATURES), 1, only_first},
    {FEATURES(IMAGELESS_FRAMEBUFFER_FEATURES), 1, only_first},
    {FEATURES(SHADER_FLOAT16_INT8_FEATURES), 2, only_first}, /* the floats alone */
    {FEATURES(TIMELINE_SEMAPHORE_FEATURES), 1, only_first},
    {FEATURES(UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES), 1, only_first},
    {FEATURES(HOST_QUERY_RESET_FEATURES), 1, only_first},
    {FEATURES(SCALAR_BLOCK_LAYOUT_FEATURES), 1, only_first},
    {FEATURES(DYNAMIC_RENDERING_FEATURES), 1, only_first},
    {FEATURES(SHADER_TERMINATE_INVOCATION_FEATURES), 1, only_first},
    {FEATURES(SYNCHRONIZATION_2_FEATURES), 1, only_first},
    {FEATURES(EXTENDED_DYNAMIC_STATE_FEATURES_EXT), 1, only_first},
    {FEATURES(SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES), 1, only_first},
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
    for (const feature_struct *f = feature_structs; f < feature_structs + COUNT_OF(feature_structs); f++) {
        VkBool32 *const flags = flags_in_chain(features->pNext, f);
        if (flags) memcpy(flags, f->offered, f->count * sizeof *flags);
    }
}

/* ---- Refusing ---- */

#define BASIC(flag) \
    { FEATURES(FEATURES_2), PLACE_OF(VkPhysicalDeviceFeatures2, features.flag), #flag }
#define LATER(minor, flag) \
    { FEATURES(VULKAN_1_##minor##_FEATURES), PLACE_OF(VkPhysicalDeviceVulkan1##minor##Features, flag), #flag }

/* Those that programs most often ask for in vain. */
static const struct {
    VkStructureType type;
    size_t place;
    const char *name;
} feature_names[] = {
    BASIC(geometryShader),
    BASIC(tessellationShader),
    BASIC(logicOp),
    BASIC(depthBounds),
    BASIC(alphaToOne),
    BASIC(multiViewport),
    BASIC(textureCompressionETC2),
    BASIC(textureCompressionASTC_LDR),
    BASIC(pipelineStatisticsQuery),
    BASIC(vertexPipelineStoresAndAtomics),
    BASIC(shaderStorageImageMultisample),
    BASIC(shaderFloat64),
    BASIC(shaderInt64),
    BASIC(shaderInt16),
    BASIC(shaderResourceMinLod),
    BASIC(sparseBinding),
    BASIC(variableMultisampleRate),
    LATER(1, storageBuffer16BitAccess),
    LATER(2, drawIndirectCount),
    LATER(2, descriptorIndexing),
    LATER(2, shaderSampledImageArrayNonUniformIndexing),
    LATER(2, descriptorBindingPartiallyBound),
    LATER(2, runtimeDescriptorArray),
    LATER(2, separateDepthStencilLayouts),
    LATER(2, bufferDeviceAddress),
    LATER(3, maintenance4),
};

/* There is no device yet, and so no line to `tbdr run`. */
static void tell_of_missing_feature(VkStructureType type, size_t place) {
    char name[80];
    snprintf(name, sizeof name, "flag %zu of the struct whose sType is %d", place, (int)type);
    for (size_t i = 0; i < COUNT_OF(feature_names); i++)
        if (feature_names[i].type == type && feature_names[i].place == place)
            snprintf(name, sizeof name, "%s", feature_names[i].name);
    fprintf(stderr, "tbdr: error: vkCreateDevice asks for a feature that the device does not offer: %s\n",
            name);
}

VkResult check_device_features(const VkDeviceCreateInfo *info) {
    VkResult result = VK_SUCCESS;
    for (const feature_struct *f = feature_structs; f < feature_structs + COUNT_OF(feature_structs); f++) {
        const VkBool32 *asked = flags_in_chain(info->pNext, f), *const offered = f->offered;
        if (!asked && f->type == FEATURES(FEATURES_2)) asked = (const VkBool32 *)info->pEnabledFeatures;
        for (size_t place = 0; asked && place < f->count; place++) {
            if (!asked[place] || offered[place]) continue;
            tell_of_missing_feature(f->type, place);
            result = VK_ERROR_FEATURE_NOT_PRESENT;
        }
    }
    return result;
}
