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

#endif
