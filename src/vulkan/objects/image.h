/* Images, their views, and samplers. An image's texels are the core's own, whatever memory it is bound to.
 *
 * The host may also read and write a *linear* image in its memory. The two copies are made to agree around
 * each submission: see linear_images.c. */
#ifndef TBDR_VULKAN_IMAGE_H
#define TBDR_VULKAN_IMAGE_H

#include "vulkan/objects/memory.h"

struct VkImage_T {
    debug_name name;
    tbdr_texture_desc desc;
    role role;
    bool may_be_lazy; /* it has VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT */
    bool on_chip;     /* it is lazily allocated too, and has not yet needed its memory */
    VkDeviceMemory memory;
    VkDeviceSize memory_offset;
    tbdr_texture core;

    bool may_alias; /* see aliases.c */
    bool is_alias;  /* it is in its memory's list of those */
    VkImage next_alias;
    VkImage stands_for; /* a swapchain's image, which it is bound to in place of memory; or null */

    bool linear;
    uint8_t *mapped;
    uint8_t *last_agreed; /* what both copies held when they last agreed */
    bool written;         /* by the GPU, since then */
};

struct VkImageView_T {
    VkImage image;
    tbdr_view_desc desc;  /* its texture is the one that `core` was made from */
    uint32_t first_slice; /* of a 3D image that it shows as layers */
    bool shows_all;       /* so the image's own texture will do */
    tbdr_texture core;
};

/* Vulkan lets a shader take plain samples with a comparison sampler, or compare with a plain one, and only
 * leaves the values open. The core refuses both, so each sampler has a twin. */
struct VkSampler_T {
    tbdr_sampler plain;
    tbdr_sampler comparing;
};

/* ---- With the device's lock held ---- */

/* Each gives the core's texture, which it makes the first time. */
tbdr_texture core_image(VkDevice device, VkImage image);
tbdr_texture core_view(VkDevice device, VkImageView view);

/* A view's first level and layer, to draw to. */
tbdr_region core_attachment(VkDevice device, VkImageView view);

/* Vulkan lets a program load or store a lazily allocated image, which must then get its memory. Call this
 * first, outside a pass. */
void commit_image(VkDevice device, VkImage image);

/* For an alias: the texture that it shares, or id 0 if there is none yet. */
tbdr_texture texture_of_twins(VkImage image);

/* Destroys the image's texture, or leaves it to a twin. */
void release_texture(VkDevice device, VkImage image);

/* Before a submission runs, and after. */
void upload_linear_images(VkDevice device);
void download_linear_images(VkDevice device);

/* ---- Without it ---- */

/* As an image is bound, and as a memory is freed. */
void list_alias(VkDevice device, VkImage image);
void forget_aliases(VkDevice device, VkDeviceMemory memory);

VkResult watch_linear_image(VkDevice device, VkImage image);

/* Stops that for one image, or for all that lie in one memory. The other argument is null. */
void forget_linear_images(VkDevice device, VkDeviceMemory memory, VkImage image);

/* Of one layer of level 0, with no gap between rows. */
uint64_t image_layer_bytes(VkImage image);

#endif
