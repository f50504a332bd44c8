/* Entry points that Vulkan 1.1 requires for things that the device lacks: sparse and shared memory, YCbCr
 * images, several GPUs in a group, and state whose feature is not offered. Each answers "none",
 * or has nothing to do for the only value that a valid program can pass. */
#include "vulkan/device/common.h"

void vkGetPhysicalDeviceSparseImageFormatProperties(VkPhysicalDevice gpu, VkFormat format, VkImageType type,
                                                    VkSampleCountFlagBits samples, VkImageUsageFlags usage,
                                                    VkImageTiling tiling, uint32_t *count,
                                                    VkSparseImageFormatProperties *properties) {
    *count = 0;
}

void vkGetPhysicalDeviceSparseImageFormatProperties2(VkPhysicalDevice gpu,
                                                     const VkPhysicalDeviceSparseImageFormatInfo2 *info,
                                                     uint32_t *count,
                                                     VkSparseImageFormatProperties2 *properties) {
    *count = 0;
}

void vkGetImageSparseMemoryRequirements(VkDevice device, VkImage image, uint32_t *count,
                                        VkSparseImageMemoryRequirements *requirements) {
    *count = 0;
}

void vkGetImageSparseMemoryRequirements2(VkDevice device, const VkImageSparseMemoryRequirementsInfo2 *info,
                                         uint32_t *count, VkSparseImageMemoryRequirements2 *requirements) {
    *count = 0;
}

VkResult vkQueueBindSparse(VkQueue queue, uint32_t count, const VkBindSparseInfo *binds, VkFence fence) {
    return VK_ERROR_FEATURE_NOT_PRESENT;
}

void vkGetPhysicalDeviceExternalBufferProperties(VkPhysicalDevice gpu,
                                                 const VkPhysicalDeviceExternalBufferInfo *info,
                                                 VkExternalBufferProperties *properties) {
    properties->externalMemoryProperties =
        (VkExternalMemoryProperties){.compatibleHandleTypes = info->handleType};
}

void vkGetPhysicalDeviceExternalFenceProperties(VkPhysicalDevice gpu,
                                                const VkPhysicalDeviceExternalFenceInfo *info,
                                                VkExternalFenceProperties *properties) {
    *properties = (VkExternalFenceProperties){.sType = properties->sType, .pNext = properties->pNext};
}

void vkGetPhysicalDeviceExternalSemaphoreProperties(VkPhysicalDevice gpu,
                                                    const VkPhysicalDeviceExternalSemaphoreInfo *info,
                                                    VkExternalSemaphoreProperties *properties) {
    *properties = (VkExternalSemaphoreProperties){.sType = properties->sType, .pNext = properties->pNext};
}

VkResult vkCreateSamplerYcbcrConversion(VkDevice device, const VkSamplerYcbcrConversionCreateInfo *info,
                                        const VkAllocationCallbacks *allocator,
                                        VkSamplerYcbcrConversion *created) {
    return VK_ERROR_FEATURE_NOT_PRESENT;
}

void vkDestroySamplerYcbcrConversion(VkDevice device, VkSamplerYcbcrConversion conversion,
                                     const VkAllocationCallbacks *allocator) {}

void vkGetDeviceGroupPeerMemoryFeatures(VkDevice device, uint32_t heap, uint32_t local, uint32_t remote,
                                        VkPeerMemoryFeatureFlags *features) {
    *features = VK_PEER_MEMORY_FEATURE_COPY_DST_BIT;
}

void vkCmdSetDeviceMask(VkCommandBuffer commands, uint32_t mask) {}
void vkCmdSetDepthBounds(VkCommandBuffer commands, float min, float max) {}
void vkCmdSetDepthBoundsTestEnable(VkCommandBuffer commands, VkBool32 enable) {}
