/* Render passes and framebuffers.
 *
 * A tiler runs a render pass's subpasses together, a tile at a time, so that what one writes is still in tile
 * memory when the next reads it. Each such *merged pass* is one pass of the core. Most render passes make
 * one; subpasses.c has the reasons for a split, after which attachments go through DRAM. */
#ifndef TBDR_VULKAN_RENDER_PASS_H
#define TBDR_VULKAN_RENDER_PASS_H

#include "vulkan/device/common.h"

/* An index into a render pass's attachments is this where there is none. */
#define NO_ATTACHMENT VK_ATTACHMENT_UNUSED

typedef struct attachment {
    VkFormat format;
    uint32_t samples;
    bool may_alias;
    VkAttachmentLoadOp load;
    VkAttachmentStoreOp store;
    VkAttachmentLoadOp stencil_load;
    VkAttachmentStoreOp stencil_store;
} attachment;

/* The attachments that are drawn to. Depth has the place after the colours. */
enum { DEPTH_TARGET = TBDR_MAX_COLOR_ATTACHMENTS, TARGET_COUNT };

typedef struct target_set {
    uint32_t drawn[TARGET_COUNT];
    uint32_t resolved[TARGET_COUNT]; /* what each is resolved into */
    VkResolveModeFlagBits depth_resolve_mode;
    uint32_t view_mask;
    bool depth_is_read_only;
} target_set;

typedef struct subpass {
    target_set targets; /* colours by the shader's location */
    uint32_t inputs[MAX_INPUT_ATTACHMENTS];
    /* It depends on the whole picture that this subpass drew, and not only on the same pixel; or
     * NO_SUBPASS. */
    uint32_t samples_result_of;

    /* Set by merge_subpasses() */
    struct merged_pass *merged;
    uint8_t slots[TBDR_MAX_COLOR_ATTACHMENTS]; /* the merged pass's slot for each colour */
} subpass;

#define NO_SUBPASS VK_SUBPASS_EXTERNAL

typedef struct merged_pass {
    target_set targets; /* colours by the core's slot */
    uint32_t first_subpass;
    uint32_t end_subpass;
    const char *why_split; /* from the merged pass before it */
} merged_pass;

struct VkRenderPass_T {
    debug_name name;
    attachment *attachments;
    subpass *subpasses;
    merged_pass *merged; /* with room for one to each subpass */
    uint32_t attachment_count;
    uint32_t subpass_count;
};

struct VkFramebuffer_T {
    debug_name name;
    uint32_t layers;
    VkImageView views[]; /* none if it is imageless */
};

/* One with no attachments. */
subpass empty_subpass(void);

/* Shares out the subpasses among merged passes. Only what makes render passes compatible decides this, so a
 * pipeline fits every render pass that Vulkan lets it draw in. */
void merge_subpasses(VkRenderPass pass);

/* The attachment's place in the set, or TARGET_COUNT. */
uint32_t place_of_target(const uint32_t targets[TARGET_COUNT], uint32_t attachment_index);

/* As a mask. Without multiview there is just view 0. */
static inline uint32_t views_of(const target_set *targets) { return max_u32(targets->view_mask, 1); }

/* The views in which the subpasses from `first` to before `end` use the attachment. */
uint32_t views_that_use(VkRenderPass pass, uint32_t first, uint32_t end, uint32_t attachment_index);

static inline bool is_read_only_layout(VkImageLayout layout, const tbdr_format_info *format) {
    const bool both = layout == VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL ||
                      layout == VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;
    const bool depth = layout == VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL ||
                       layout == VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL;
    return both || (depth && !format->stencil);
}

#endif
