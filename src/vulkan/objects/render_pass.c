/* Creating render passes and framebuffers. */
#include "vulkan/objects/render_pass.h"

#include "vulkan/device/formats.h"

static VkRenderPass allocate_render_pass(uint32_t attachment_count, uint32_t subpass_count) {
    VkRenderPass pass = calloc(1, sizeof *pass + subpass_count * (sizeof(subpass) + sizeof(merged_pass)) +
                                      attachment_count * sizeof(attachment));
    if (!pass) return NULL;
    pass->subpasses = (subpass *)(pass + 1);
    pass->merged = (merged_pass *)(pass->subpasses + subpass_count);
    pass->attachments = (attachment *)(pass->merged + subpass_count);
    pass->attachment_count = attachment_count;
    pass->subpass_count = subpass_count;
    for (uint32_t i = 0; i < subpass_count; i++) pass->subpasses[i] = empty_subpass();
    return pass;
}

static void set_depth(VkRenderPass pass, subpass *s, uint32_t attachment_index, VkImageLayout layout) {
    s->targets.drawn[DEPTH_TARGET] = attachment_index;
    if (attachment_index != NO_ATTACHMENT)
        s->targets.depth_is_read_only =
            is_read_only_layout(layout, info_of_format(pass->attachments[attachment_index].format));
}

static void add_dependency(VkRenderPass pass, uint32_t from, uint32_t to, VkAccessFlags2 access,
                           VkDependencyFlags flags) {
    const VkAccessFlags2 in_the_tile =
        VK_ACCESS_2_INPUT_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT |
        VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
        VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    const bool reaches_memory = access & ~in_the_tile;
    if (from >= to || to == NO_SUBPASS || !reaches_memory || (flags & VK_DEPENDENCY_BY_REGION_BIT)) return;
    uint32_t *const latest = &pass->subpasses[to].samples_result_of;
    *latest = *latest == NO_SUBPASS ? from : max_u32(*latest, from);
}

/* Vulkan's two ways to describe a render pass have other types, but the same names for these fields. */
#define READ_RENDER_PASS(pass, info) \
    for (uint32_t i = 0; i < (info)->attachmentCount; i++) { \
        const __typeof__((info)->pAttachments) a = &(info)->pAttachments[i]; \
        (pass)->attachments[i] = \
            (attachment){a->format,        a->samples, a->flags & VK_ATTACHMENT_DESCRIPTION_MAY_ALIAS_BIT, \
                         a->loadOp,        a->storeOp, a->stencilLoadOp, \
                         a->stencilStoreOp}; \
    } \
    for (uint32_t i = 0; i < (info)->subpassCount; i++) { \
        const __typeof__((info)->pSubpasses) given = &(info)->pSubpasses[i]; \
        subpass *const s = &(pass)->subpasses[i]; \
        for (uint32_t n = 0; n < min_u32(given->inputAttachmentCount, MAX_INPUT_ATTACHMENTS); n++) \
            s->inputs[n] = given->pInputAttachments[n].attachment; \
        for (uint32_t n = 0; n < min_u32(given->colorAttachmentCount, TBDR_MAX_COLOR_ATTACHMENTS); n++) { \
            s->targets.drawn[n] = given->pColorAttachments[n].attachment; \
            if (given->pResolveAttachments) \
                s->targets.resolved[n] = given->pResolveAttachments[n].attachment; \
        } \
        if (given->pDepthStencilAttachment) \
            set_depth(pass, s, given->pDepthStencilAttachment->attachment, \
                      given->pDepthStencilAttachment->layout); \
    }

VkResult vkCreateRenderPass(VkDevice device, const VkRenderPassCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkRenderPass *created) {
    VkRenderPass pass = *created = allocate_render_pass(info->attachmentCount, info->subpassCount);
    if (!pass) return VK_ERROR_OUT_OF_HOST_MEMORY;
    READ_RENDER_PASS(pass, info)
    const VkRenderPassMultiviewCreateInfo *const views =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    for (uint32_t i = 0; views && i < views->subpassCount; i++)
        pass->subpasses[i].targets.view_mask = views->pViewMasks[i];
    for (uint32_t i = 0; i < info->dependencyCount; i++) {
        const VkSubpassDependency *const d = &info->pDependencies[i];
        add_dependency(pass, d->srcSubpass, d->dstSubpass, d->dstAccessMask, d->dependencyFlags);
    }
    merge_subpasses(pass);
    return VK_SUCCESS;
}

VkResult vkCreateRenderPass2(VkDevice device, const VkRenderPassCreateInfo2 *info,
                             const VkAllocationCallbacks *allocator, VkRenderPass *created) {
    VkRenderPass pass = *created = allocate_render_pass(info->attachmentCount, info->subpassCount);
    if (!pass) return VK_ERROR_OUT_OF_HOST_MEMORY;
    READ_RENDER_PASS(pass, info)
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        target_set *const targets = &pass->subpasses[i].targets;
        targets->view_mask = info->pSubpasses[i].viewMask;
        const VkSubpassDescriptionDepthStencilResolve *const resolve = find_in_chain(
            info->pSubpasses[i].pNext, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
        if (!resolve || !resolve->pDepthStencilResolveAttachment) continue;
        targets->resolved[DEPTH_TARGET] = resolve->pDepthStencilResolveAttachment->attachment;
        targets->depth_resolve_mode = resolve->depthResolveMode;
    }
    for (uint32_t i = 0; i < info->dependencyCount; i++) {
        const VkSubpassDependency2 *const d = &info->pDependencies[i];
        const VkMemoryBarrier2 *const barrier = find_in_chain(d->pNext, VK_STRUCTURE_TYPE_MEMORY_BARRIER_2);
        add_dependency(pass, d->srcSubpass, d->dstSubpass,
                       barrier ? barrier->dstAccessMask : d->dstAccessMask, d->dependencyFlags);
    }
    merge_subpasses(pass);
    return VK_SUCCESS;
}

void vkDestroyRenderPass(VkDevice device, VkRenderPass pass, const VkAllocationCallbacks *allocator) {
    free(pass);
}

/* A render area that cuts no tile is the cheapest, and no profile has larger tiles than these. */
void vkGetRenderAreaGranularity(VkDevice device, VkRenderPass pass, VkExtent2D *granularity) {
    *granularity = (VkExtent2D){32, 32};
}

VkResult vkCreateFramebuffer(VkDevice device, const VkFramebufferCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkFramebuffer *created) {
    const uint32_t count = info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT ? 0 : info->attachmentCount;
    VkFramebuffer framebuffer = *created = calloc(1, sizeof *framebuffer + count * sizeof(VkImageView));
    if (!framebuffer) return VK_ERROR_OUT_OF_HOST_MEMORY;
    framebuffer->layers = info->layers;
    for (uint32_t i = 0; i < count; i++) framebuffer->views[i] = info->pAttachments[i];
    return VK_SUCCESS;
}

void vkDestroyFramebuffer(VkDevice device, VkFramebuffer framebuffer,
                          const VkAllocationCallbacks *allocator) {
    free(framebuffer);
}
