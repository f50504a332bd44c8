/* A window of the X server, reached through xcb whether the program uses that or Xlib. The libraries are
 * loaded when a window is first met, so the driver also runs where they are not installed. */
#ifndef TBDR_VULKAN_X11_H
#define TBDR_VULKAN_X11_H

#include "vulkan/device/common.h"

/* A headless surface has no window. */
bool has_window(VkSurfaceKHR surface);

/* False if the window is gone, or has fewer than 8 bits a channel. */
bool measure_window(VkSurfaceKHR surface, VkExtent2D *size);

/* BGRA pixels on their way to a window. There is room for two pictures, since the server may still be reading
 * one while the next is written. */
typedef struct window_pixels {
    VkSurfaceKHR surface;
    VkExtent2D size;
    size_t picture_bytes;
    uint8_t *bytes;      /* null until opened */
    size_t offset_bytes; /* of the next picture */
    uint32_t segment;    /* the server's name for the memory; 0 if it is sent the pixels instead */
} window_pixels;

VkResult open_window_pixels(window_pixels *pixels, VkSurfaceKHR surface, VkExtent2D size);
void close_window_pixels(const window_pixels *pixels);

/* Shows the next picture from the window's top left corner. Returns VK_SUBOPTIMAL_KHR if the window has
 * another size by now. */
VkResult show_in_window(window_pixels *pixels);

#endif
