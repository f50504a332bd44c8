/* What the physical device says of itself: its limits, its memory and its one queue. */
#include "vulkan/device/common.h"

enum { ALL_SAMPLE_COUNTS = VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_2_BIT | VK_SAMPLE_COUNT_4_BIT };

/* A pipeline takes slots only for the descriptors that its shaders use, so its layout may hold many more. */
enum { MAX_SET_DESCRIPTORS = 1024, MAX_PUSH_DESCRIPTORS = 32 };

static const VkPhysicalDeviceLimits limits = {
    .maxImageDimension1D = TBDR_MAX_TEXTURE_SIZE,
    .maxImageDimension2D = TBDR_MAX_TEXTURE_SIZE,
    .maxImageDimension3D = TBDR_MAX_TEXTURE_LAYERS,
    .maxImageDimensionCube = TBDR_MAX_TEXTURE_SIZE,
    .maxImageArrayLayers = TBDR_MAX_TEXTURE_LAYERS,
    .maxTexelBufferElements = TBDR_MAX_BUFFER_TEXELS,
    .maxUniformBufferRange = TBDR_MAX_UNIFORM_BYTES,
    .maxStorageBufferRange = MAX_ALLOCATION_BYTES,
    .maxPushConstantsSize = MAX_PUSH_CONSTANT_BYTES,
    .maxMemoryAllocationCount = 1 << 20,
    .maxSamplerAllocationCount = 1 << 20,
    .bufferImageGranularity = 1,

    .maxBoundDescriptorSets = MAX_SETS,
    .maxPerStageDescriptorSamplers = TBDR_MAX_SAMPLER_SLOTS,
    .maxPerStageDescriptorUniformBuffers = TBDR_MAX_UNIFORM_SLOTS,
    .maxPerStageDescriptorStorageBuffers = TBDR_MAX_STORAGE_SLOTS,
    .maxPerStageDescriptorSampledImages = TBDR_MAX_TEXTURE_SLOTS,
    .maxPerStageDescriptorStorageImages = TBDR_MAX_STORAGE_TEXTURE_SLOTS,
    .maxPerStageDescriptorInputAttachments = TBDR_MAX_COLOR_ATTACHMENTS,
    .maxPerStageResources = 128,
    .maxDescriptorSetSamplers = MAX_SET_DESCRIPTORS,
    .maxDescriptorSetUniformBuffers = MAX_SET_DESCRIPTORS,
    .maxDescriptorSetUniformBuffersDynamic = MAX_DYNAMIC_BUFFERS / 2,
    .maxDescriptorSetStorageBuffers = MAX_SET_DESCRIPTORS,
    .maxDescriptorSetStorageBuffersDynamic = MAX_DYNAMIC_BUFFERS / 2,
    .maxDescriptorSetSampledImages = MAX_SET_DESCRIPTORS,
    .maxDescriptorSetStorageImages = MAX_SET_DESCRIPTORS,
    .maxDescriptorSetInputAttachments = TBDR_MAX_COLOR_ATTACHMENTS,

    .maxVertexInputAttributes = TBDR_MAX_ATTRIBUTES,
    .maxVertexInputBindings = TBDR_MAX_VERTEX_BUFFERS,
    .maxVertexInputAttributeOffset = TBDR_MAX_VERTEX_STRIDE - 1,
    .maxVertexInputBindingStride = TBDR_MAX_VERTEX_STRIDE,
    .maxVertexOutputComponents = 4 * TBDR_MAX_VARYINGS,
    .maxFragmentInputComponents = 4 * TBDR_MAX_VARYINGS,
    .maxFragmentOutputAttachments = TBDR_MAX_COLOR_ATTACHMENTS,
    .maxFragmentDualSrcAttachments = 1,
    .maxFragmentCombinedOutputResources =
        TBDR_MAX_COLOR_ATTACHMENTS + TBDR_MAX_STORAGE_SLOTS + TBDR_MAX_STORAGE_TEXTURE_SLOTS,
    .maxComputeSharedMemorySize = 32 << 10,
    .maxComputeWorkGroupCount = {TBDR_MAX_WORKGROUPS, TBDR_MAX_WORKGROUPS, TBDR_MAX_WORKGROUPS},
    .maxComputeWorkGroupInvocations = TBDR_MAX_WORKGROUP_INVOCATIONS,
    .maxComputeWorkGroupSize = {TBDR_MAX_WORKGROUP_INVOCATIONS, TBDR_MAX_WORKGROUP_INVOCATIONS, 64},

    .subPixelPrecisionBits = 8,
    .subTexelPrecisionBits = 8,
    .mipmapPrecisionBits = 8,
    .maxDrawIndexedIndexValue = UINT32_MAX,
    .maxDrawIndirectCount = 1 << 20,
    .maxSamplerLodBias = TBDR_MAX_LOD_BIAS,
    .maxSamplerAnisotropy = TBDR_MAX_ANISOTROPY,
    .maxViewports = 1,
    .maxViewportDimensions = {TBDR_MAX_TEXTURE_SIZE, TBDR_MAX_TEXTURE_SIZE},
    .viewportBoundsRange = {-2 * TBDR_MAX_TEXTURE_SIZE, 2 * TBDR_MAX_TEXTURE_SIZE - 1},
    .viewportSubPixelBits = 8,
    .minMemoryMapAlignment = MEMORY_ALIGNMENT,
    .minTexelBufferOffsetAlignment = TBDR_TEXEL_BUFFER_ALIGNMENT,
    .minUniformBufferOffsetAlignment = 64,
    .minStorageBufferOffsetAlignment = 16,
    .minTexelOffset = TBDR_MIN_TEXEL_OFFSET,
    .maxTexelOffset = TBDR_MAX_TEXEL_OFFSET,
    .minTexelGatherOffset = TBDR_MIN_TEXEL_OFFSET,
    .maxTexelGatherOffset = TBDR_MAX_TEXEL_OFFSET,
    .minInterpolationOffset = -0.5f,
    .maxInterpolationOffset = 0.4375f,
    .subPixelInterpolationOffsetBits = 4,

    .maxFramebufferWidth = TBDR_MAX_TEXTURE_SIZE,
    .maxFramebufferHeight = TBDR_MAX_TEXTURE_SIZE,
    .maxFramebufferLayers = TBDR_MAX_TEXTURE_LAYERS,
    .framebufferColorSampleCounts = ALL_SAMPLE_COUNTS,
    .framebufferDepthSampleCounts = ALL_SAMPLE_COUNTS,
    .framebufferStencilSampleCounts = ALL_SAMPLE_COUNTS,
    .framebufferNoAttachmentsSampleCounts = ALL_SAMPLE_COUNTS,
    .maxColorAttachments = TBDR_MAX_COLOR_ATTACHMENTS,
    .sampledImageColorSampleCounts = ALL_SAMPLE_COUNTS,
    .sampledImageIntegerSampleCounts = VK_SAMPLE_COUNT_1_BIT,
    .sampledImageDepthSampleCounts = ALL_SAMPLE_COUNTS,
    .sampledImageStencilSampleCounts = ALL_SAMPLE_COUNTS,
    .storageImageSampleCounts = VK_SAMPLE_COUNT_1_BIT,
    .maxSampleMaskWords = 1,
    .timestampPeriod = 1,
    .maxClipDistances = TBDR_MAX_DISTANCES,
    .maxCullDistances = TBDR_MAX_DISTANCES,
    .maxCombinedClipAndCullDistances = TBDR_MAX_DISTANCES,
    .discreteQueuePriorities = 2,
    .pointSizeRange = {1, TBDR_MAX_POINT_SIZE},
    .pointSizeGranularity = 1.0f / 128,
    .lineWidthRange = {1, TBDR_MAX_LINE_WIDTH},
    .lineWidthGranularity = 1.0f / 128,
    .standardSampleLocations = VK_TRUE,
    .optimalBufferCopyOffsetAlignment = 1,
    .optimalBufferCopyRowPitchAlignment = 1,
    .nonCoherentAtomSize = MEMORY_ALIGNMENT,
};

/* It is no CPU device: Zink and others pass those over. */
void vkGetPhysicalDeviceProperties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties *properties) {
    *properties = (VkPhysicalDeviceProperties){.apiVersion = API_VERSION,
                                               .driverVersion = TBDR_MODEL_VERSION,
                                               .deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                                               .deviceName = "tbdr " TBDR_VERSION,
                                               .pipelineCacheUUID = "tbdr",
                                               .limits = limits};
}

/* If the chain has that struct, sets all its fields. */
#define FILL(chain, name, type, ...) \
    do { \
        type *const found = find_in_chain(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name); /* NOLINT */ \
        if (found) *found = (type){found->sType, found->pNext, __VA_ARGS__}; \
    } while (0)

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2 *properties) {
    void *const chain = properties->pNext;
    vkGetPhysicalDeviceProperties(gpu, &properties->properties);
    FILL(chain, ID_PROPERTIES, VkPhysicalDeviceIDProperties, .deviceUUID = "tbdr",
         .driverUUID = "tbdr " TBDR_VERSION);
    FILL(chain, MAINTENANCE_3_PROPERTIES, VkPhysicalDeviceMaintenance3Properties,
         .maxPerSetDescriptors = MAX_SET_DESCRIPTORS, .maxMemoryAllocationSize = MAX_ALLOCATION_BYTES);
    FILL(chain, MULTIVIEW_PROPERTIES, VkPhysicalDeviceMultiviewProperties,
         .maxMultiviewViewCount = TBDR_MAX_VIEWS, .maxMultiviewInstanceIndex = UINT32_MAX);
    FILL(chain, POINT_CLIPPING_PROPERTIES, VkPhysicalDevicePointClippingProperties,
         .pointClippingBehavior = VK_POINT_CLIPPING_BEHAVIOR_USER_CLIP_PLANES_ONLY);
    FILL(chain, PROTECTED_MEMORY_PROPERTIES, VkPhysicalDeviceProtectedMemoryProperties,
         .protectedNoFault = VK_FALSE);
    FILL(chain, PUSH_DESCRIPTOR_PROPERTIES_KHR, VkPhysicalDevicePushDescriptorPropertiesKHR,
         .maxPushDescriptors = MAX_PUSH_DESCRIPTORS);
    FILL(chain, SUBGROUP_PROPERTIES, VkPhysicalDeviceSubgroupProperties, .subgroupSize = TBDR_LANES,
         .supportedStages = VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT,
         .supportedOperations = 2 * VK_SUBGROUP_FEATURE_QUAD_BIT - 1);
    FILL(chain, DEPTH_STENCIL_RESOLVE_PROPERTIES, VkPhysicalDeviceDepthStencilResolveProperties,
         .supportedDepthResolveModes =
             VK_RESOLVE_MODE_SAMPLE_ZERO_BIT | VK_RESOLVE_MODE_MIN_BIT | VK_RESOLVE_MODE_MAX_BIT,
         .supportedStencilResolveModes = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT);
    FILL(chain, FLOAT_CONTROLS_PROPERTIES, VkPhysicalDeviceFloatControlsProperties,
         .denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE,
         .roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE);
    FILL(chain, TIMELINE_SEMAPHORE_PROPERTIES, VkPhysicalDeviceTimelineSemaphoreProperties,
         .maxTimelineSemaphoreValueDifference = UINT64_MAX);
}

/* ---- Memory ---- */

void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties *memory) {
    *memory = (VkPhysicalDeviceMemoryProperties){
        .memoryTypeCount = MEMORY_TYPE_COUNT,
        .memoryTypes[MEMORY_TYPE_SHARED].propertyFlags =
            VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
            VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
        .memoryTypes[MEMORY_TYPE_LAZY].propertyFlags =
            VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT,
        .memoryHeapCount = 1,
        .memoryHeaps[0] = {HEAP_BYTES, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}};
}

void vkGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties2 *memory) {
    vkGetPhysicalDeviceMemoryProperties(gpu, &memory->memoryProperties);
}

/* ---- The queue ---- */

/* It has no timestamps: the model has no clock, and the host's would say nothing of a GPU. */
static const VkQueueFamilyProperties queue_family = {
    .queueFlags = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT,
    .queueCount = 1,
    .minImageTransferGranularity = {1, 1, 1}};

void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice gpu, uint32_t *count,
                                              VkQueueFamilyProperties *families) {
    list_items(count, families, &queue_family, 1, sizeof queue_family);
}

void vkGetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice gpu, uint32_t *count,
                                               VkQueueFamilyProperties2 *families) {
    vkGetPhysicalDeviceQueueFamilyProperties(gpu, count, families ? &families->queueFamilyProperties : NULL);
}
