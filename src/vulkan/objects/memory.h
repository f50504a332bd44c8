/* Memory, buffers and texel buffers. A VkDeviceMemory is one block of the host's memory, and each buffer of
 * the core borrows a slice of it. So mapping costs nothing, and the bill still goes by buffer. */
#ifndef TBDR_VULKAN_MEMORY_H
#define TBDR_VULKAN_MEMORY_H

#include "vulkan/device/device.h"

struct VkDeviceMemory_T {
    uint8_t *bytes; /* null if it is lazily allocated */
    VkDeviceSize size_bytes;
    bool committed;      /* it is lazily allocated, and one of its images has had to leave the chip */
    VkImage first_alias; /* see aliases.c */
};

struct VkBuffer_T {
    debug_name name;
    VkDeviceSize size_bytes;
    role role;
    uint8_t *bytes;
    tbdr_buffer core;
};

struct VkBufferView_T {
    VkBuffer buffer;
    tbdr_texture_desc desc;
    tbdr_texture core;
};

/* Each gives the core's object, which it makes the first time. Hold the device's lock. */
tbdr_buffer core_buffer(VkDevice device, VkBuffer buffer);
tbdr_texture core_texel_buffer(VkDevice device, VkBufferView view);

static inline VkDeviceSize range_of(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size) {
    return size == VK_WHOLE_SIZE ? buffer->size_bytes - offset : size;
}

/* Answers the question of VK_KHR_dedicated_allocation, if it is asked: nothing needs memory of its own. */
void decline_dedicated_memory(VkMemoryRequirements2 *requirements);

#endif
