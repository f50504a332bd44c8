/* The extensions and features that the driver offers. It offers only what works. */
#ifndef TBDR_VULKAN_EXTENSIONS_H
#define TBDR_VULKAN_EXTENSIONS_H

#include "vulkan/device/common.h"

/* Each refuses a request for anything that is not offered. */
VkResult check_instance_request(const VkInstanceCreateInfo *info);
VkResult check_device_extensions(const VkDeviceCreateInfo *info);
VkResult check_device_features(const VkDeviceCreateInfo *info); /* in features.c */

#endif
