/* Recording the commands of a render pass. */
#include "vulkan/commands/passes.h"

/* ---- With a VkRenderPass ---- */

void vkCmdBeginRenderPass(VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
                          VkSubpassContents contents) {
    const uint32_t count = info->renderPass->attachment_count;
    const VkRenderPassAttachmentBeginInfo *const imageless =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    const VkImageView *const views =
        imageless && imageless->attachmentCount ? imageless->pAttachments : info->framebuffer->views;
    VkClearValue *const clears = keep(commands, NULL, count * sizeof *clears);
    for (uint32_t i = 0; clears && i < min_u32(count, info->clearValueCount); i++) {
        const attachment *const a = &info->renderPass->attachments[i];
        if (a->load == VK_ATTACHMENT_LOAD_OP_CLEAR || a->stencil_load == VK_ATTACHMENT_LOAD_OP_CLEAR)
            clears[i] = info->pClearValues[i];
    }
    RECORD(commands, run_begin_pass, pass_instance, .pass = info->renderPass,
           .framebuffer = info->framebuffer, .views = keep(commands, views, count * sizeof(VkImageView)),
           .clears = clears, .area = info->renderArea, .layers = info->framebuffer->layers);
}

void vkCmdNextSubpass(VkCommandBuffer commands, VkSubpassContents contents) {
    record(commands, run_next_subpass, NULL, 0);
}

void vkCmdEndRenderPass(VkCommandBuffer commands) { record(commands, run_end_pass, NULL, 0); }

void vkCmdBeginRenderPass2(VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
                           const VkSubpassBeginInfo *begin) {
    vkCmdBeginRenderPass(commands, info, begin->contents);
}

void vkCmdNextSubpass2(VkCommandBuffer commands, const VkSubpassBeginInfo *begin,
                       const VkSubpassEndInfo *end) {
    vkCmdNextSubpass(commands, begin->contents);
}

void vkCmdEndRenderPass2(VkCommandBuffer commands, const VkSubpassEndInfo *end) {
    vkCmdEndRenderPass(commands);
}

void vkCmdClearAttachments(VkCommandBuffer commands, uint32_t count, const VkClearAttachment *attachments,
                           uint32_t rect_count, const VkClearRect *rects) {
    for (uint32_t i = 0; i < count; i++) {
        if (attachments[i].aspectMask != VK_IMAGE_ASPECT_COLOR_BIT) commands->now.unwritten = NULL;
        for (uint32_t n = 0; n < rect_count; n++)
            RECORD(commands, run_clear_attachment, clear_command, attachments[i], rects[n]);
    }
}

/* ---- Dynamic rendering: a render pass of one subpass, made on the spot ---- */

typedef struct instant_pass {
    struct VkRenderPass_T pass;
    subpass subpass;
    merged_pass merged;
    attachment attachments[2 * TARGET_COUNT];
    VkImageView views[2 * TARGET_COUNT];
    VkClearValue clears[2 * TARGET_COUNT];
} instant_pass;

static bool is_given(const VkRenderingAttachmentInfo *info) { return info && info->imageView; }

/* Its ops start as those that keep its contents. */
static uint32_t add_attachment(instant_pass *made, VkImageView view) {
    const uint32_t index = made->pass.attachment_count++;
    made->views[index] = view;
    made->attachments[index] = (attachment){.samples = view->image->desc.samples};
    return index;
}

static uint32_t add_target(instant_pass *made, uint32_t place, const VkRenderingAttachmentInfo *info) {
    target_set *const targets = &made->subpass.targets;
    if (targets->drawn[place] == NO_ATTACHMENT) targets->drawn[place] = add_attachment(made, info->imageView);
    if (info->resolveMode && info->resolveImageView && targets->resolved[place] == NO_ATTACHMENT)
        targets->resolved[place] = add_attachment(made, info->resolveImageView);
    return targets->drawn[place];
}

static void add_color_or_depth(instant_pass *made, uint32_t place, const VkRenderingAttachmentInfo *info) {
    const uint32_t index = add_target(made, place, info);
    made->attachments[index].load = info->loadOp;
    made->attachments[index].store = info->storeOp;
    made->clears[index] = info->clearValue;
}

static void add_stencil(instant_pass *made, const VkRenderingAttachmentInfo *info) {
    const uint32_t index = add_target(made, DEPTH_TARGET, info);
    made->attachments[index].stencil_load = info->loadOp;
    made->attachments[index].stencil_store = info->storeOp;
    made->clears[index].depthStencil.stencil = info->clearValue.depthStencil.stencil;
}

static bool is_only_read(const VkRenderingAttachmentInfo *info) {
    return !is_given(info) ||
           is_read_only_layout(info->imageLayout, tbdr_get_format_info(info->imageView->desc.format));
}

/* Whether it asks for no store, if no command writes to it. */
static bool is_left_as_loaded(const VkRenderingAttachmentInfo *info) {
    return !is_given(info) ||
           (info->loadOp == VK_ATTACHMENT_LOAD_OP_LOAD && info->storeOp == VK_ATTACHMENT_STORE_OP_NONE);
}

void vkCmdBeginRendering(VkCommandBuffer commands, const VkRenderingInfo *info) {
    /* Nothing may come between a suspended pass and its resumption, so the core's pass simply stays open. */
    commands->now.suspends = info->flags & VK_RENDERING_SUSPENDING_BIT;
    instant_pass *const made =
        info->flags & VK_RENDERING_RESUMING_BIT ? NULL : keep(commands, NULL, sizeof *made);
    if (!made) return;
    made->pass = (struct VkRenderPass_T){.attachments = made->attachments,
                                         .subpasses = &made->subpass,
                                         .merged = &made->merged,
                                         .subpass_count = 1};
    made->subpass = empty_subpass();
    for (uint32_t i = 0; i < min_u32(info->colorAttachmentCount, TBDR_MAX_COLOR_ATTACHMENTS); i++)
        if (is_given(&info->pColorAttachments[i])) add_color_or_depth(made, i, &info->pColorAttachments[i]);
    const VkRenderingAttachmentInfo *const depth = info->pDepthAttachment, *const stencil =
                                                                               info->pStencilAttachment;
    if (is_given(depth)) add_color_or_depth(made, DEPTH_TARGET, depth);
    if (is_given(stencil)) add_stencil(made, stencil);
    made->subpass.targets.view_mask = info->viewMask;
    made->subpass.targets.depth_is_read_only = is_only_read(depth) && is_only_read(stencil);
    if (is_given(depth)) made->subpass.targets.depth_resolve_mode = depth->resolveMode;
    merge_subpasses(&made->pass);
    /* With any flag, some of its commands are in other buffers. */
    if (!info->flags && is_left_as_loaded(depth) && is_left_as_loaded(stencil))
        commands->now.unwritten = made;
    RECORD(commands, run_begin_pass, pass_instance, .pass = &made->pass, .views = made->views,
           .clears = made->clears, .area = info->renderArea, .layers = info->layerCount,
           .unused_aspects = (is_given(depth) ? 0u : VK_IMAGE_ASPECT_DEPTH_BIT) |
                             (is_given(stencil) ? 0u : VK_IMAGE_ASPECT_STENCIL_BIT));
}

void vkCmdEndRendering(VkCommandBuffer commands) {
    if (commands->now.unwritten) commands->now.unwritten->merged.targets.depth_is_read_only = true;
    commands->now.unwritten = NULL;
    if (!commands->now.suspends) vkCmdEndRenderPass(commands);
}
