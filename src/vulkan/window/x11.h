/* A window of the X server, reached through xcb whether the program uses that or Xlib. The libraries are
 * loaded when a window is first met, so the driver also runs where they are not installed. */
#ifndef TBDR_VULKAN_X11_H
#define TBDR_VULKAN_X11_H

#include "vulkan/device/common.h"

/* A headless surface has no window. */
bool has_window(VkSurfaceKHR surface);

/* False if the window is gone, or has fewer than 8 bits a channel. */
bool measure_window(VkSurfaceKHR surface, VkExtent2D *size);

/* Shows BGRA pixels from the window's top left corner. Returns VK_SUBOPTIMAL_KHR if it has another size by
 * now. */
VkResult show_in_window(VkSurfaceKHR surface, const uint8_t *pixels, VkExtent2D size);

#endif
