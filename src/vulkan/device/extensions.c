#include "vulkan/device/extensions.h"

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

VkResult check_device_extensions(const VkDeviceCreateInfo *info) {
    return check_extensions(info->ppEnabledExtensionNames, info->enabledExtensionCount, device_extensions,
                            COUNT_OF(device_extensions));
}
