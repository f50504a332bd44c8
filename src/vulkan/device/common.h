/* What every file of the Vulkan driver uses. docs/architecture.md has a map of the folders.
 *
 * The driver translates Vulkan's calls into those of <tbdr/tbdr.h>, and calls the device behind that API the
 * *core*. It draws nothing and counts nothing itself. Like any Vulkan driver it trusts a program to keep the
 * specification's rules; the validation layers are what checks them.
 *
 * A handle is a pointer to the struct that Vulkan's header leaves undefined: a VkImage points to our
 * struct VkImage_T. An entry point has Vulkan's name, so the compiler checks it against that header. */
#ifndef TBDR_VULKAN_COMMON_H
#define TBDR_VULKAN_COMMON_H

#include <stdlib.h>
#include <string.h>

#include <vulkan/vk_icd.h>
#include <vulkan/vulkan.h>

#include <tbdr/tbdr.h>

#include "base/bits.h"
#include "base/heap.h"
#include "capture/layer.h"

enum {
    API_VERSION = VK_MAKE_API_VERSION(0, 1, 1, VK_HEADER_VERSION),
    MAX_SETS = 8,
    MAX_DYNAMIC_BUFFERS = 16, /* in one set */
    MAX_PUSH_CONSTANT_BYTES = 256,
    MAX_INPUT_ATTACHMENTS = 16,
    MEMORY_ALIGNMENT = HEAP_ALIGNMENT,
    MAX_ALLOCATION_BYTES = TBDR_MAX_RESOURCE_SIZE / MEMORY_ALIGNMENT * MEMORY_ALIGNMENT
};
#define HEAP_BYTES ((VkDeviceSize)4 << 30)

/* As on a phone, all memory is shared with the host, and some is given out only if it proves to be needed. */
enum { MEMORY_TYPE_SHARED, MEMORY_TYPE_LAZY, MEMORY_TYPE_COUNT };

/* An object's name in the bill, or empty. It comes first in each object that can have one. */
typedef struct debug_name {
    char text[TBDR_MAX_LABEL_BYTES];
    bool given; /* by the program, through VK_EXT_debug_utils */
} debug_name;

/* The struct of that type in a pNext chain, or null. */
static inline void *find_in_chain(const void *chain, VkStructureType type) {
    VkBaseOutStructure *link = (VkBaseOutStructure *)chain;
    while (link && link->sType != type) link = link->pNext;
    return link;
}

/* Vulkan lists things in two calls: with no array to learn their number, then with room for *count. This sets
 * *count to the number that the caller must now write, or that there are. */
static inline VkResult fit_count(uint32_t *count, const void *array, uint32_t available) {
    *count = array ? min_u32(*count, available) : available;
    return *count < available ? VK_INCOMPLETE : VK_SUCCESS;
}

/* The same, and writes them too. */
static inline VkResult list_items(uint32_t *count, void *array, const void *items, uint32_t available,
                                  size_t item_bytes) {
    const VkResult result = fit_count(count, array, available);
    if (array && *count != 0) memcpy(array, items, *count * item_bytes);
    return result;
}

/* The result of an entry point that only allocates. */
static inline VkResult result_of_allocation(const void *allocated) {
    return allocated ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

/* The core's comparisons are Vulkan's, after one that means "no test". */
static inline tbdr_compare compare_of(VkBool32 enabled, VkCompareOp op) {
    return enabled ? (tbdr_compare)(TBDR_COMPARE_NEVER + (uint32_t)op) : TBDR_COMPARE_NONE;
}

_Static_assert((int)VK_IMAGE_ASPECT_COLOR_BIT == (int)TBDR_ASPECT_COLOR &&
                   (int)VK_IMAGE_ASPECT_DEPTH_BIT == (int)TBDR_ASPECT_DEPTH &&
                   (int)VK_IMAGE_ASPECT_STENCIL_BIT == (int)TBDR_ASPECT_STENCIL,
               "an aspect mask goes to the core as it is");

#endif
