/* Running recorded commands on the core, with the device's lock held. The core keeps its first error, so no
 * call is checked: run_commands() looks once after each command. */
#ifndef TBDR_VULKAN_EXECUTOR_H
#define TBDR_VULKAN_EXECUTOR_H

#include "vulkan/commands/command_buffer.h"
#include "vulkan/objects/image.h"

/* A render pass with its images: what vkCmdBeginRenderPass or vkCmdBeginRendering begins. */
typedef struct pass_instance {
    VkRenderPass pass;
    VkFramebuffer framebuffer; /* may be null */
    const VkImageView *views;  /* by attachment, as the clear values are */
    const VkClearValue *clears;
    VkRect2D area;
    uint32_t layers;
    VkImageAspectFlags unused_aspects; /* of the depth attachment: vkCmdBeginRendering can leave one out */
} pass_instance;

/* A vkCmdClearAttachments for layers past the first, which are drawn when the first has been. */
typedef struct layer_clear {
    tbdr_clear_desc desc;
    uint32_t first_layer;
    uint32_t layers;
} layer_clear;

typedef struct executor {
    VkDevice device;
    tbdr_device *core;

    /* The open render pass, if `instance` is not null */
    const pass_instance *instance;
    uint32_t subpass;
    debug_name pass_name;
    tbdr_texture stand_in; /* for the attachments of a pass that has none */
    ARRAY_OF(layer_clear) layer_clears;
    work_state sent; /* what the core has been told, in this subpass */

    /* The running occlusion query, if the buffer's id is not 0 */
    tbdr_buffer query_buffer;
    uint64_t query_offset_bytes;
} executor;

void run_commands(executor *e, VkCommandBuffer commands);

/* ---- passes.c ---- */

static inline const subpass *current_subpass(const executor *e) {
    return &e->instance->pass->subpasses[e->subpass];
}

/* The aspects of the depth attachment that the subpass may test. */
VkImageAspectFlags aspects_to_test(const executor *e);

/* Ends the core's open pass. */
void end_merged_pass(executor *e);

/* For an attachment or image with this format. */
tbdr_clear_value clear_value_of(const VkClearValue *value, tbdr_format format);

/* ---- bindings.c ---- */

/* Gives the core the descriptors and push constants that differ from those that it was last sent. */
void send_bindings(executor *e, const work_state *state);

/* ---- debug_names.c ---- */

/* The program's name for the work at hand: an object's if it was given one, or else the innermost open label.
 * Empty if there is neither. */
debug_name name_of_work(const executor *e, const debug_name *object);

#endif
