/* Draws that sample an attachment of their own pass. Vulkan allows that for what the pass leaves alone, such
 * as the depth beside a stencil that it writes, and for what it drew before a barrier or an earlier subpass.
 *
 * A sampler reads DRAM, and the attachment is in tile memory. So the pass *pauses*: it stores its
 * attachments, the sampled ones are copied, and it loads them again. The draws then sample the copies. */
#include <stdio.h>

#include "vulkan/commands/passes.h"

static bool shows_attachment(const executor *e, VkImageView view, uint32_t index) {
    if (index == NO_ATTACHMENT || e->instance->views[index]->image != view->image) return false;
    const tbdr_view_desc *const seen = &view->desc, *const drawn = &e->instance->views[index]->desc;
    const uint32_t drawn_layers = bit_width(views_of(&current_subpass(e)->targets));
    return drawn->first_level - seen->first_level < seen->levels &&
           (seen->kind == TBDR_TEXTURE_3D || (seen->first_layer < drawn->first_layer + drawn_layers &&
                                              drawn->first_layer < seen->first_layer + seen->layers));
}

static bool is_being_written(const executor *e, VkImageView view) {
    const target_set *const targets = &current_subpass(e)->merged->targets;
    for (uint32_t place = 0; place < TARGET_COUNT; place++)
        if (shows_attachment(e, view, targets->resolved[place]) ||
            (shows_attachment(e, view, targets->drawn[place]) &&
             !(place == DEPTH_TARGET && pass_only_reads_depth(e))))
            return true;
    return false;
}

/* Lists the draw's textures that the merged pass writes, and returns their number. */
static uint32_t list_written_views(const executor *e, const work_state *state,
                                   VkImageView views[TBDR_MAX_TEXTURE_SLOTS]) {
    VkPipeline pipeline = state->pipeline;
    uint32_t count = 0;
    for (const used_binding *used = pipeline->bindings; used < pipeline->bindings + pipeline->binding_count;
         used++) {
        VkDescriptorSet set = used->kind == TBDR_BINDING_TEXTURE ? state->sets->sets[used->set] : NULL;
        const uint32_t end = set ? min_u32(used->first + used->count, set->layout->descriptor_count) : 0;
        for (uint32_t n = used->first; n < end; n++) {
            VkImageView view = set->descriptors[n].image;
            if (view && is_being_written(e, view)) views[count++] = view;
        }
    }
    return count;
}

static bool any_draw_samples_attachments(const executor *e, const command *next, uint32_t subpasses) {
    VkImageView views[TBDR_MAX_TEXTURE_SLOTS];
    for (; next && next->run != run_end_pass && subpasses != 0; next = next->next) {
        const void *const arguments = next->arguments;
        if (next->run == run_next_subpass) subpasses--;
        if (next->run == run_draw && list_written_views(e, arguments, views) != 0) return true;
        if (next->run == run_secondary &&
            any_draw_samples_attachments(e, (*(const VkCommandBuffer *)arguments)->now.first, 1))
            return true;
    }
    return false;
}

bool samples_own_attachments(const executor *e) {
    return any_draw_samples_attachments(e, e->running->next,
                                        current_subpass(e)->merged->end_subpass - e->subpass);
}

/* ---- Copies ---- */

static const attachment_copy *find_copy(const executor *e, VkImageView view) {
    for (size_t i = 0; i < e->copies.count; i++)
        if (e->copies.items[i].of == view) return &e->copies.items[i];
    return NULL;
}

tbdr_texture texture_to_sample(const executor *e, VkImageView view) {
    const attachment_copy *const copy = find_copy(e, view);
    return copy ? copy->view : core_view(e->device, view);
}

/* It has the shape of the whole image, but only the texels that the view shows. */
static attachment_copy make_copy(executor *e, VkImageView view) {
    const tbdr_texture original = core_image(e->device, view->image);
    remark(e->device,
           "\"%s\" samples image \"%s\" while it draws to it, so its attachments go through DRAM and that "
           "image is copied; read it as an input attachment, or give it a read-only layout",
           e->pass_name.text, view->image->name.text);
    char label[2 * TBDR_MAX_LABEL_BYTES];
    snprintf(label, sizeof label, "%s-copy", view->image->name.text);
    attachment_copy copy = {.of = view};
    tbdr_texture_desc whole = view->image->desc;
    whole.label = label;
    tbdr_create_texture(e->core, &copy.texture, &whole);
    tbdr_view_desc seen = view->desc;
    seen.texture = copy.texture;
    tbdr_create_view(e->core, &copy.view, &seen);

    tbdr_begin_copy_pass(e->core, label);
    for (uint32_t level = seen.first_level; level < seen.first_level + seen.levels; level++) {
        const uint32_t layers =
            seen.kind == TBDR_TEXTURE_3D ? max_u32(whole.layers >> level, 1) : seen.layers;
        for (uint32_t layer = seen.first_layer; layer < seen.first_layer + layers; layer++)
            tbdr_copy_texture(e->core, NULL, &(tbdr_region){original, level, .layer = layer},
                              &(tbdr_region){copy.texture, level, .layer = layer});
    }
    tbdr_end_copy_pass(e->core);
    return copy;
}

void copy_sampled_attachments(executor *e, const work_state *state) {
    VkImageView views[TBDR_MAX_TEXTURE_SLOTS];
    const uint32_t count = list_written_views(e, state, views);
    bool needs_copy = false;
    for (uint32_t i = 0; i < count; i++) needs_copy |= e->copies_are_stale || !find_copy(e, views[i]);
    if (!needs_copy) return;
    tbdr_end_render_pass(e->core);
    if (e->copies_are_stale) drop_attachment_copies(e);
    if (!ARRAY_RESERVE(&e->device->heap, e->copies, e->copies.count + count)) lose_for_want_of_memory(e);
    for (uint32_t i = 0; i < count && !lose_device_on_error(e->device); i++) {
        if (find_copy(e, views[i])) continue;
        const attachment_copy copy = make_copy(e, views[i]);
        e->copies.items[e->copies.count++] = copy;
    }
    resume_merged_pass(e);
}

void drop_attachment_copies(executor *e) {
    for (size_t i = 0; i < e->copies.count; i++) {
        tbdr_destroy_texture(e->core, e->copies.items[i].view);
        tbdr_destroy_texture(e->core, e->copies.items[i].texture);
    }
    heap_release(&e->device->heap, e->copies.items);
    memset(&e->copies, 0, sizeof e->copies);
    e->copies_are_stale = false;
}
