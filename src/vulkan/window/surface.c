/* What a surface can show. */
#include "vulkan/window/x11.h"

VkBool32 vkGetPhysicalDeviceXcbPresentationSupportKHR(VkPhysicalDevice gpu, uint32_t family,
                                                      xcb_connection_t *connection, xcb_visualid_t visual) {
    return VK_TRUE;
}

VkBool32 vkGetPhysicalDeviceXlibPresentationSupportKHR(VkPhysicalDevice gpu, uint32_t family,
                                                       Display *display, VisualID visual) {
    return VK_TRUE;
}

VkResult vkGetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice gpu, uint32_t family, VkSurfaceKHR surface,
                                              VkBool32 *supported) {
    VkExtent2D size;
    *supported = has_window(surface)
                     ? measure_window(surface, &size)
                     : ((const VkIcdSurfaceBase *)surface)->platform == VK_ICD_WSI_PLATFORM_HEADLESS;
    return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice gpu, VkSurfaceKHR surface,
                                                   VkSurfaceCapabilitiesKHR *capabilities) {
    *capabilities = (VkSurfaceCapabilitiesKHR){
        .minImageCount = 2,
        .currentExtent = {UINT32_MAX, UINT32_MAX}, /* the program chooses */
        .minImageExtent = {1, 1},
        .maxImageExtent = {TBDR_MAX_TEXTURE_SIZE, TBDR_MAX_TEXTURE_SIZE},
        .maxImageArrayLayers = 1,
        .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .supportedCompositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR | VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR,
        .supportedUsageFlags = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT |
                               VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT};
    if (!has_window(surface)) return VK_SUCCESS;
    if (!measure_window(surface, &capabilities->currentExtent)) return VK_ERROR_SURFACE_LOST_KHR;
    capabilities->minImageExtent = capabilities->maxImageExtent = capabilities->currentExtent;
    return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceSurfaceCapabilities2KHR(VkPhysicalDevice gpu,
                                                    const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                                    VkSurfaceCapabilities2KHR *capabilities) {
    return vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu, info->surface, &capabilities->surfaceCapabilities);
}

/* A window takes the first two, whose bytes are in the X server's order. */
static const VkSurfaceFormatKHR formats[] = {{VK_FORMAT_B8G8R8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
                                             {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
                                             {VK_FORMAT_R8G8B8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
                                             {VK_FORMAT_R8G8B8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR}};

static uint32_t count_formats(VkSurfaceKHR surface) { return has_window(surface) ? 2 : COUNT_OF(formats); }

VkResult vkGetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice gpu, VkSurfaceKHR surface, uint32_t *count,
                                              VkSurfaceFormatKHR *listed) {
    return list_items(count, listed, formats, count_formats(surface), sizeof *formats);
}

VkResult vkGetPhysicalDeviceSurfaceFormats2KHR(VkPhysicalDevice gpu,
                                               const VkPhysicalDeviceSurfaceInfo2KHR *info, uint32_t *count,
                                               VkSurfaceFormat2KHR *listed) {
    const VkResult result = fit_count(count, listed, count_formats(info->surface));
    for (uint32_t i = 0; listed && i < *count; i++) listed[i].surfaceFormat = formats[i];
    return result;
}

/* A picture is shown at once in every mode: nothing waits for the display. */
VkResult vkGetPhysicalDeviceSurfacePresentModesKHR(VkPhysicalDevice gpu, VkSurfaceKHR surface,
                                                   uint32_t *count, VkPresentModeKHR *listed) {
    static const VkPresentModeKHR modes[] = {VK_PRESENT_MODE_IMMEDIATE_KHR, VK_PRESENT_MODE_MAILBOX_KHR,
                                             VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_FIFO_RELAXED_KHR};
    return list_items(count, listed, modes, COUNT_OF(modes), sizeof *modes);
}

/* ---- A group of one GPU ---- */

VkResult vkGetPhysicalDevicePresentRectanglesKHR(VkPhysicalDevice gpu, VkSurfaceKHR surface, uint32_t *count,
                                                 VkRect2D *rects) {
    VkSurfaceCapabilitiesKHR capabilities;
    vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu, surface, &capabilities);
    return list_items(count, rects, &(VkRect2D){.extent = capabilities.maxImageExtent}, 1, sizeof *rects);
}

VkResult vkGetDeviceGroupPresentCapabilitiesKHR(VkDevice device,
                                                VkDeviceGroupPresentCapabilitiesKHR *capabilities) {
    *capabilities = (VkDeviceGroupPresentCapabilitiesKHR){
        capabilities->sType, capabilities->pNext, {1}, VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR};
    return VK_SUCCESS;
}

VkResult vkGetDeviceGroupSurfacePresentModesKHR(VkDevice device, VkSurfaceKHR surface,
                                                VkDeviceGroupPresentModeFlagsKHR *modes) {
    *modes = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
    return VK_SUCCESS;
}
