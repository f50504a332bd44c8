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

/* What draws sample in place of an image that their own pass is drawing to. */
typedef struct attachment_copy {
    VkImageView of;
    tbdr_texture texture;
    tbdr_texture view;
} attachment_copy;

typedef struct executor {
    VkDevice device;
    tbdr_device *core;
    const command *running;

    /* The open render pass, if `instance` is not null */
    const pass_instance *instance;
    uint32_t subpass;
    debug_name pass_name;
    tbdr_texture stand_in; /* for the attachments of a pass that has none */
    uint32_t stand_in_samples;
    ARRAY_OF(layer_clear) layer_clears;
    work_state sent; /* what the core has been told, in this subpass */

    /* See feedback.c. */
    bool may_pause;  /* so the core's pass stores every attachment */
    bool is_resumed; /* so it loads them */
    bool copies_are_stale;
    ARRAY_OF(attachment_copy) copies;

    /* The running occlusion query, if the buffer's id is not 0 */
    tbdr_buffer query_buffer;
    uint64_t query_offset_bytes;
} executor;

void run_commands(executor *e, VkCommandBuffer commands);
void lose_for_want_of_memory(executor *e);

command_function run_secondary; /* takes a VkCommandBuffer */
command_function run_draw;      /* its arguments begin with a work_state */

/* ---- passes.c ---- */

static inline const subpass *current_subpass(const executor *e) {
    return &e->instance->pass->subpasses[e->subpass];
}

/* The aspects of the depth attachment that the subpass may test. */
VkImageAspectFlags aspects_to_test(const executor *e);

/* Whether the core is told that the merged pass's depth attachment, which it must have, is read-only. */
bool pass_only_reads_depth(const executor *e);

/* Ends the core's open pass. */
void end_merged_pass(executor *e);

/* Goes on with a merged pass in a new pass of the core, after the last one was ended early. */
void resume_merged_pass(executor *e);

/* A subpass with no attachments has as many samples as its pipelines say. */
void fit_stand_in(executor *e, uint32_t samples);

/* For an attachment or image with this format. */
tbdr_clear_value clear_value_of(const VkClearValue *value, tbdr_format format);

/* ---- feedback.c ---- */

/* Looks ahead through the merged pass that the running command begins. */
bool samples_own_attachments(const executor *e);

/* Before a draw: pauses the pass to copy the attachments that the draw samples, if they have no fresh copy.
 */
void copy_sampled_attachments(executor *e, const work_state *state);

/* The view's texture, or its copy if it has one. */
tbdr_texture texture_to_sample(const executor *e, VkImageView view);

/* Outside the core's pass. */
void drop_attachment_copies(executor *e);

/* ---- bindings.c ---- */

/* Gives the core the descriptors and push constants that differ from those that it was last sent. */
void send_bindings(executor *e, const work_state *state);

/* ---- debug_names.c ---- */

/* The program's name for the work at hand: an object's if it was given one, or else the innermost open label.
 * Empty if there is neither. */
debug_name name_of_work(const executor *e, const debug_name *object);

#endif
