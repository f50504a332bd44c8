/* Swapchains. A present copies its image to the window before it returns, so the image is free again at
 * once. */
#include "vulkan/commands/queue.h"
#include "vulkan/device/frames.h"
#include "vulkan/objects/image.h"
#include "vulkan/window/x11.h"

typedef struct chain_image {
    VkImage image;
    bool acquired;
} chain_image;

struct VkSwapchainKHR_T {
    VkSurfaceKHR surface;
    VkExtent2D size;
    uint64_t ended_at_last_present; /* see frames.h */
    window_pixels pixels;           /* not opened without a window */
    uint32_t next;                  /* images are handed out in turn, as a display would free them */
    uint32_t count;
    chain_image images[];
};

static VkResult add_image(VkDevice device, VkSwapchainKHR chain, const VkSwapchainCreateInfoKHR *info) {
    const VkImageCreateInfo desc = {.imageType = VK_IMAGE_TYPE_2D,
                                    .format = info->imageFormat,
                                    .extent = {chain->size.width, chain->size.height, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = info->imageUsage};
    VkImage *const image = &chain->images[chain->count].image;
    const VkResult result = vkCreateImage(device, &desc, NULL, image);
    if (result) return result;
    (*image)->name =
        (debug_name){.text = "swapchain"}; /* the same for all, so that every frame's bill reads alike */
    chain->count++;
    return VK_SUCCESS;
}

VkResult vkCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                              const VkAllocationCallbacks *allocator, VkSwapchainKHR *created) {
    VkSwapchainKHR chain = calloc(1, sizeof *chain + info->minImageCount * sizeof(chain_image));
    if (!chain) return VK_ERROR_OUT_OF_HOST_MEMORY;
    chain->surface = info->surface;
    chain->size = info->imageExtent;
    VkResult result = VK_SUCCESS;
    if (has_window(chain->surface)) result = open_window_pixels(&chain->pixels, chain->surface, chain->size);
    while (!result && chain->count < info->minImageCount) result = add_image(device, chain, info);
    if (result) vkDestroySwapchainKHR(device, chain, allocator);
    *created = result ? NULL : chain;
    return result;
}

void vkDestroySwapchainKHR(VkDevice device, VkSwapchainKHR chain, const VkAllocationCallbacks *allocator) {
    if (!chain) return;
    for (uint32_t i = 0; i < chain->count; i++) vkDestroyImage(device, chain->images[i].image, NULL);
    close_window_pixels(&chain->pixels);
    free(chain);
}

VkResult vkGetSwapchainImagesKHR(VkDevice device, VkSwapchainKHR chain, uint32_t *count, VkImage *images) {
    const VkResult result = fit_count(count, images, chain->count);
    for (uint32_t i = 0; images && i < *count; i++) images[i] = chain->images[i].image;
    return result;
}

/* This way of binding can also make an image a second name for one of a swapchain's. */
VkResult vkBindImageMemory2(VkDevice device, uint32_t count, const VkBindImageMemoryInfo *binds) {
    VkResult result = VK_SUCCESS;
    for (const VkBindImageMemoryInfo *bind = binds; bind < binds + count && !result; bind++) {
        const VkBindImageMemorySwapchainInfoKHR *const shown =
            find_in_chain(bind->pNext, VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR);
        if (shown)
            bind->image->stands_for = shown->swapchain->images[shown->imageIndex].image;
        else
            result = vkBindImageMemory(device, bind->image, bind->memory, bind->memoryOffset);
    }
    return result;
}

VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR chain, uint64_t timeout, VkSemaphore semaphore,
                               VkFence fence, uint32_t *index) {
    VkResult result = timeout == 0 ? VK_NOT_READY : VK_TIMEOUT;
    lock_device(device);
    for (uint32_t tried = 0; tried < chain->count && result != VK_SUCCESS; tried++) {
        const uint32_t candidate = chain->next;
        chain->next = (candidate + 1) % chain->count;
        if (chain->images[candidate].acquired) continue;
        chain->images[candidate].acquired = true;
        *index = candidate;
        if (fence) fence->signalled = true;
        pthread_cond_broadcast(&device->progress);
        result = VK_SUCCESS;
    }
    if (device->lost) result = VK_ERROR_DEVICE_LOST;
    unlock_device(device);
    return result;
}

VkResult vkAcquireNextImage2KHR(VkDevice device, const VkAcquireNextImageInfoKHR *info, uint32_t *index) {
    return vkAcquireNextImageKHR(device, info->swapchain, info->timeout, info->semaphore, info->fence, index);
}

static VkResult present(VkDevice device, VkSwapchainKHR chain, uint32_t index) {
    lock_device(device);
    chain->images[index].acquired = false;
    if (!device->lost) {
        const tbdr_texture picture = core_image(device, chain->images[index].image);
        frame_presented(device, picture, &chain->ended_at_last_present);
        if (chain->pixels.bytes)
            tbdr_inspect_texture(device->core, &(tbdr_region){.texture = picture},
                                 chain->pixels.bytes + chain->pixels.offset_bytes,
                                 chain->pixels.picture_bytes);
    }
    const bool lost = lose_device_on_error(device);
    unlock_device(device);
    if (lost) return VK_ERROR_DEVICE_LOST;
    return chain->pixels.bytes ? show_in_window(&chain->pixels) : VK_SUCCESS;
}

VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
    VkResult worst = VK_SUCCESS;
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        const VkResult result = present(queue->device, info->pSwapchains[i], info->pImageIndices[i]);
        if (info->pResults) info->pResults[i] = result;
        if (worst == VK_SUCCESS || (worst > 0 && result < 0)) worst = result;
    }
    return worst;
}
