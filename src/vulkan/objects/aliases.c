/* Images with VK_IMAGE_CREATE_ALIAS_BIT that are alike, and lie at one place in memory, have the same texels.
 * Such *twins* share one texture of the core, which lasts as long as any of them. */
#include "vulkan/objects/image.h"

void list_alias(VkDevice device, VkImage image) {
    lock_device(device);
    image->next_alias = image->memory->first_alias;
    image->memory->first_alias = image;
    image->is_alias = true;
    unlock_device(device);
}

static bool are_twins(VkImage first, VkImage second) {
    const tbdr_texture_desc *const a = &first->desc, *const b = &second->desc;
    return first->memory_offset == second->memory_offset && a->width == b->width && a->height == b->height &&
           a->format == b->format && a->kind == b->kind && a->layers == b->layers && a->levels == b->levels &&
           a->samples == b->samples && a->usage == b->usage;
}

tbdr_texture texture_of_twins(VkImage image) {
    for (VkImage other = image->memory->first_alias; other; other = other->next_alias)
        if (other->core.id && are_twins(image, other)) return other->core;
    return (tbdr_texture){0};
}

void release_texture(VkDevice device, VkImage image) {
    if (image->is_alias) {
        VkImage *link = &image->memory->first_alias;
        while (*link != image) link = &(*link)->next_alias;
        *link = image->next_alias;
        image->is_alias = false;
        for (VkImage heir = image->memory->first_alias; heir && image->core.id; heir = heir->next_alias) {
            if (!are_twins(image, heir)) continue;
            heir->core = image->core;
            image->core.id = 0;
        }
    }
    tbdr_destroy_texture(device->core, image->core);
    image->core.id = 0;
}

void forget_aliases(VkDevice device, VkDeviceMemory memory) {
    lock_device(device);
    while (memory->first_alias) release_texture(device, memory->first_alias);
    unlock_device(device);
}
