/* Keeps a linear image's mapped memory and its texture in agreement. The host's writes cannot be seen as they
 * happen, so each submission looks for a difference from what the two last agreed on. */
#include "vulkan/objects/image.h"

VkResult watch_linear_image(VkDevice device, VkImage image) {
    /* A new texture holds zeros too, so an image that the host never writes is never uploaded. */
    image->last_agreed = calloc(1, (size_t)image_layer_bytes(image));
    lock_device(device);
    const bool has_room = image->last_agreed && ARRAY_RESERVE(&device->heap, device->linear_images,
                                                              device->linear_images.count + 1);
    if (has_room) device->linear_images.items[device->linear_images.count++] = image;
    unlock_device(device);
    return has_room ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

void forget_linear_images(VkDevice device, VkDeviceMemory memory, VkImage image) {
    lock_device(device);
    VkImage *const images = device->linear_images.items;
    size_t kept = 0;
    for (size_t i = 0; i < device->linear_images.count; i++)
        if (images[i] != image && images[i]->memory != memory) images[kept++] = images[i];
    device->linear_images.count = kept;
    unlock_device(device);
}

void upload_linear_images(VkDevice device) {
    for (size_t i = 0; i < device->linear_images.count; i++) {
        VkImage image = device->linear_images.items[i];
        const size_t size_bytes = (size_t)image_layer_bytes(image);
        if (memcmp(image->mapped, image->last_agreed, size_bytes) == 0) continue;
        memcpy(image->last_agreed, image->mapped, size_bytes);
        tbdr_write_texture(device->core, &(tbdr_region){.texture = core_image(device, image)},
                           image->last_agreed, size_bytes);
    }
}

void download_linear_images(VkDevice device) {
    for (size_t i = 0; i < device->linear_images.count; i++) {
        VkImage image = device->linear_images.items[i];
        if (!image->written) continue;
        const size_t size_bytes = (size_t)image_layer_bytes(image);
        tbdr_read_texture(device->core, &(tbdr_region){.texture = image->core}, image->last_agreed,
                          size_bytes);
        memcpy(image->mapped, image->last_agreed, size_bytes);
        image->written = false;
    }
}
