/* Vulkan's formats as the core's, and what each can be used for. */
#ifndef TBDR_VULKAN_FORMATS_H
#define TBDR_VULKAN_FORMATS_H

#include "vulkan/device/common.h"

/* TBDR_FORMAT_COUNT where the core has none. */
tbdr_format texture_format_of(VkFormat format);

/* TBDR_VERTEX_NONE where the core has none. */
tbdr_vertex_format vertex_format_of(VkFormat format);

/* Null where the core has none. */
static inline const tbdr_format_info *info_of_format(VkFormat format) {
    return tbdr_get_format_info(texture_format_of(format));
}

/* The same, and where it gives null it tells the user. `user` is "an image", say. It takes the device's lock.
 */
const tbdr_format_info *require_format(VkDevice device, const char *user, VkFormat format);

#endif
