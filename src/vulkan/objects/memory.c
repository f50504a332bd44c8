#include "vulkan/objects/memory.h"

#include "vulkan/device/formats.h"
#include "vulkan/objects/image.h"

_Static_assert((int)HEAP_SLACK_BYTES >= (int)TBDR_BORROWED_PADDING, "the core reads a little past a buffer");

/* ---- Memory ---- */

/* Takes room in the device's heap, or gives it back. */
static bool change_allocated(VkDevice device, VkDeviceSize taken, VkDeviceSize given_back) {
    lock_device(device);
    const bool fits = taken <= HEAP_BYTES - device->allocated_bytes;
    if (fits) device->allocated_bytes += taken - given_back;
    unlock_device(device);
    return fits;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                          const VkAllocationCallbacks *allocator, VkDeviceMemory *created) {
    VkDeviceMemory memory = calloc(1, sizeof *memory);
    if (!memory) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const bool lazy = info->memoryTypeIndex == MEMORY_TYPE_LAZY;
    if (info->allocationSize <= MAX_ALLOCATION_BYTES && change_allocated(device, info->allocationSize, 0)) {
        memory->size_bytes = info->allocationSize;
        if (!lazy) memory->bytes = heap_allocate(&device->heap, info->allocationSize);
        if (lazy || memory->bytes) {
            *created = memory;
            return VK_SUCCESS;
        }
    }
    vkFreeMemory(device, memory, allocator);
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

void vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *allocator) {
    if (!memory) return;
    forget_linear_images(device, memory, NULL);
    forget_aliases(device, memory);
    change_allocated(device, 0, memory->size_bytes);
    heap_release(&device->heap, memory->bytes);
    free(memory);
}

VkResult vkMapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                     VkMemoryMapFlags flags, void **mapped) {
    *mapped = memory->bytes + offset;
    return VK_SUCCESS;
}

/* Memory is always mapped, and always coherent. */
void vkUnmapMemory(VkDevice device, VkDeviceMemory memory) {}

VkResult vkFlushMappedMemoryRanges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
    return VK_SUCCESS;
}

VkResult vkInvalidateMappedMemoryRanges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
    return VK_SUCCESS;
}

void vkGetDeviceMemoryCommitment(VkDevice device, VkDeviceMemory memory, VkDeviceSize *committed) {
    lock_device(device);
    *committed = memory->committed ? memory->size_bytes : 0;
    unlock_device(device);
}

void decline_dedicated_memory(VkMemoryRequirements2 *requirements) {
    VkMemoryDedicatedRequirements *const dedicated =
        find_in_chain(requirements->pNext, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS);
    if (dedicated) dedicated->prefersDedicatedAllocation = dedicated->requiresDedicatedAllocation = VK_FALSE;
}

/* ---- Buffers ---- */

static role role_of_buffer(VkBufferUsageFlags usage) {
    switch (usage &
            ~(VkBufferUsageFlags)(VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)) {
    case 0: return ROLE_STAGING;
    case VK_BUFFER_USAGE_VERTEX_BUFFER_BIT: return ROLE_VERTICES;
    case VK_BUFFER_USAGE_INDEX_BUFFER_BIT: return ROLE_INDICES;
    case VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT: return ROLE_UNIFORMS;
    case VK_BUFFER_USAGE_STORAGE_BUFFER_BIT: return ROLE_STORAGE;
    default: return ROLE_BUFFER;
    }
}

VkResult vkCreateBuffer(VkDevice device, const VkBufferCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkBuffer *created) {
    if (info->size > MAX_ALLOCATION_BYTES) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkBuffer buffer = *created = malloc(sizeof *buffer);
    if (buffer) *buffer = (struct VkBuffer_T){.size_bytes = info->size, .role = role_of_buffer(info->usage)};
    return result_of_allocation(buffer);
}

void vkDestroyBuffer(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks *allocator) {
    if (!buffer) return;
    lock_device(device);
    tbdr_destroy_buffer(device->core, buffer->core);
    unlock_device(device);
    free(buffer);
}

void vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *requirements) {
    *requirements = (VkMemoryRequirements){round_up(buffer->size_bytes, MEMORY_ALIGNMENT),
                                           TBDR_TEXEL_BUFFER_ALIGNMENT, 1 << MEMORY_TYPE_SHARED};
}

void vkGetBufferMemoryRequirements2(VkDevice device, const VkBufferMemoryRequirementsInfo2 *info,
                                    VkMemoryRequirements2 *requirements) {
    vkGetBufferMemoryRequirements(device, info->buffer, &requirements->memoryRequirements);
    decline_dedicated_memory(requirements);
}

VkResult vkBindBufferMemory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
    buffer->bytes = memory->bytes + offset;
    return VK_SUCCESS;
}

VkResult vkBindBufferMemory2(VkDevice device, uint32_t count, const VkBindBufferMemoryInfo *binds) {
    for (uint32_t i = 0; i < count; i++)
        vkBindBufferMemory(device, binds[i].buffer, binds[i].memory, binds[i].memoryOffset);
    return VK_SUCCESS;
}

tbdr_buffer core_buffer(VkDevice device, VkBuffer buffer) {
    if (!buffer->core.id)
        tbdr_create_buffer(device->core, &buffer->core,
                           &(tbdr_buffer_desc){.label = label_of(device, &buffer->name, buffer->role),
                                               .size_bytes = buffer->size_bytes,
                                               .borrowed = buffer->bytes});
    return buffer->core;
}

/* ---- Texel buffers ---- */

VkResult vkCreateBufferView(VkDevice device, const VkBufferViewCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkBufferView *created) {
    const tbdr_format_info *const format = require_format(device, "a buffer view", info->format);
    if (!format) return VK_ERROR_FORMAT_NOT_SUPPORTED;
    const VkDeviceSize texels = range_of(info->buffer, info->offset, info->range) / format->block_bytes;
    VkBufferView view = *created = malloc(sizeof *view);
    if (view)
        *view = (struct VkBufferView_T){.buffer = info->buffer,
                                        .desc = {.kind = TBDR_TEXTURE_BUFFER,
                                                 .format = texture_format_of(info->format),
                                                 .width = (uint32_t)texels,
                                                 .buffer_offset_bytes = info->offset}};
    return result_of_allocation(view);
}

void vkDestroyBufferView(VkDevice device, VkBufferView view, const VkAllocationCallbacks *allocator) {
    if (!view) return;
    lock_device(device);
    tbdr_destroy_texture(device->core, view->core);
    unlock_device(device);
    free(view);
}

tbdr_texture core_texel_buffer(VkDevice device, VkBufferView view) {
    if (view->core.id) return view->core;
    view->desc.buffer = core_buffer(device, view->buffer);
    view->desc.label = view->buffer->name.text;
    tbdr_create_texture(device->core, &view->core, &view->desc);
    return view->core;
}
