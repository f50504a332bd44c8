#include "vulkan/device/instance.h"

#include <stdio.h>

#include "vulkan/device/extensions.h"

VkResult vkEnumerateInstanceVersion(uint32_t *version) {
    *version = API_VERSION;
    return VK_SUCCESS;
}

VkResult vkCreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                          VkInstance *created) {
    const VkResult refusal = check_instance_request(info);
    if (refusal) return refusal;
    VkInstance instance = *created = calloc(1, sizeof *instance);
    if (!instance) return VK_ERROR_OUT_OF_HOST_MEMORY;
    set_loader_magic_value(instance);
    set_loader_magic_value(&instance->gpu);
    instance->gpu.instance = instance;
    if (info->pApplicationInfo && info->pApplicationInfo->pEngineName)
        snprintf(instance->engine, sizeof instance->engine, "%s", info->pApplicationInfo->pEngineName);
    return VK_SUCCESS;
}

void vkDestroyInstance(VkInstance instance, const VkAllocationCallbacks *allocator) { free(instance); }

VkResult vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *count, VkPhysicalDevice *gpus) {
    const VkResult result = fit_count(count, gpus, 1);
    if (gpus && *count) *gpus = &instance->gpu;
    return result;
}

VkResult vkEnumeratePhysicalDeviceGroups(VkInstance instance, uint32_t *count,
                                         VkPhysicalDeviceGroupProperties *groups) {
    const VkResult result = fit_count(count, groups, 1);
    if (groups && *count)
        *groups =
            (VkPhysicalDeviceGroupProperties){groups->sType, groups->pNext, 1, {&instance->gpu}, VK_FALSE};
    return result;
}
