/* An instance, and its one physical device. */
#ifndef TBDR_VULKAN_INSTANCE_H
#define TBDR_VULKAN_INSTANCE_H

#include "vulkan/device/common.h"

/* The loader keeps its own table at the start of every object that a call can be made on. */
struct VkPhysicalDevice_T {
    VK_LOADER_DATA loader;
    VkInstance instance;
};

struct VkInstance_T {
    VK_LOADER_DATA loader;
    struct VkPhysicalDevice_T gpu;
    char engine[TBDR_MAX_LABEL_BYTES]; /* as the program names it, such as "mesa zink"; or empty */
};

#endif
