/* Running a render pass: each of its merged passes is a pass of the core. */
#include "vulkan/commands/passes.h"

#include <math.h>
#include <stdio.h>

/* ---- Clear values ---- */

static bool is_finite(const float color[4]) {
    return isfinite(color[0]) && isfinite(color[1]) && isfinite(color[2]) && isfinite(color[3]);
}

tbdr_clear_value clear_value_of(const VkClearValue *value, tbdr_format format) {
    const tbdr_format_info *const info = tbdr_get_format_info(format);
    tbdr_clear_value clear = {0};
    if (info->depth || info->stencil) {
        clear.depth = fminf(fmaxf(value->depthStencil.depth, 0), 1);
        clear.stencil = (uint8_t)value->depthStencil.stencil;
    } else if (info->integer || !is_finite(value->color.float32)) { /* the core takes those as bits alone */
        memcpy(clear.integers, value->color.uint32, sizeof clear.integers);
    } else {
        memcpy(clear.color, value->color.float32, sizeof clear.color);
    }
    return clear;
}

/* ---- Attachments ---- */

/* One attachment of one merged pass, as the core is to be told. */
typedef struct target {
    tbdr_region image;
    tbdr_resolve_target resolve;
    tbdr_load_op load;
    tbdr_store_op store;
    tbdr_load_op stencil_load;
    tbdr_store_op stencil_store;
    tbdr_clear_value clear;
    bool skips_stencil;
} target;

/* An op applies where the attachment is first or last used. Across a split it is stored, and loaded again. */
static tbdr_load_op load_op_of(VkAttachmentLoadOp op, bool used_before) {
    if (used_before || op == VK_ATTACHMENT_LOAD_OP_LOAD) return TBDR_LOAD_LOAD;
    return op == VK_ATTACHMENT_LOAD_OP_CLEAR ? TBDR_LOAD_CLEAR : TBDR_LOAD_DONT_CARE;
}

/* VK_ATTACHMENT_STORE_OP_NONE keeps only what nothing has written, and any load op but a load writes. */
static tbdr_store_op store_op_of(VkAttachmentLoadOp load, VkAttachmentStoreOp op, bool used_after) {
    const bool keeps = op == VK_ATTACHMENT_STORE_OP_NONE ? load == VK_ATTACHMENT_LOAD_OP_LOAD
                                                         : op == VK_ATTACHMENT_STORE_OP_STORE;
    return used_after || keeps ? TBDR_STORE_STORE : TBDR_STORE_DISCARD;
}

/* Stencil that vkCmdBeginRendering leaves out must keep its values. That takes a load and a store, unless it
 * is a plane of its own, or has never been stored. */
static bool can_ignore_stencil(const pass_instance *instance, uint32_t index) {
    VkImageView view = instance->views[index];
    return (instance->unused_aspects & VK_IMAGE_ASPECT_STENCIL_BIT) &&
           (view->desc.format == TBDR_FORMAT_DEPTH32FLOAT_STENCIL8 || view->image->on_chip);
}

/* With several views, each has its own first use. */
static uint32_t views_used_before(const executor *e, uint32_t index) {
    const merged_pass *const merged = current_subpass(e)->merged;
    return views_of(&merged->targets) & views_that_use(e->instance->pass, 0, merged->first_subpass, index);
}

static target ops_of(const executor *e, uint32_t index) {
    const pass_instance *const instance = e->instance;
    const merged_pass *const merged = current_subpass(e)->merged;
    VkRenderPass pass = instance->pass;
    const attachment *const a = &pass->attachments[index];
    const tbdr_format format = instance->views[index]->desc.format;
    const bool before = e->is_resumed || views_used_before(e, index);
    const bool after = e->may_pause || views_that_use(pass, merged->end_subpass, pass->subpass_count, index);
    target t = {.load = load_op_of(a->load, before),
                .store = store_op_of(a->load, a->store, after),
                .stencil_load = load_op_of(a->stencil_load, before),
                .stencil_store = store_op_of(a->stencil_load, a->stencil_store, after),
                .clear = clear_value_of(&instance->clears[index], format)};
    /* The ops of an aspect that the format lacks are ignored. */
    if (format == TBDR_FORMAT_STENCIL8) {
        t.load = t.stencil_load;
        t.store = t.stencil_store;
    } else if (!tbdr_get_format_info(format)->stencil || can_ignore_stencil(instance, index)) {
        t.skips_stencil = true;
        t.stencil_load = t.load;
        t.stencil_store = t.store;
    }
    return t;
}

static bool is_stored(const target *t) {
    return t->store == TBDR_STORE_STORE || t->stencil_store == TBDR_STORE_STORE;
}

static tbdr_region image_to_draw(executor *e, uint32_t index, uint32_t layer, bool needs_memory) {
    VkImageView view = e->instance->views[index];
    if (needs_memory) commit_image(e->device, view->image);
    view->image->written = true;
    tbdr_region image = core_attachment(e->device, view);
    image.layer += layer;
    return image;
}

static target target_of(executor *e, uint32_t place, uint32_t layer) {
    const merged_pass *const merged = current_subpass(e)->merged;
    const uint32_t drawn = merged->targets.drawn[place], resolved = merged->targets.resolved[place];
    if (drawn == NO_ATTACHMENT) return (target){0};
    target t = ops_of(e, drawn);
    t.image = image_to_draw(e, drawn, layer,
                            is_stored(&t) || t.load == TBDR_LOAD_LOAD || t.stencil_load == TBDR_LOAD_LOAD);
    if (resolved == NO_ATTACHMENT) return t;
    const target result = ops_of(e, resolved);
    if (!is_stored(&result)) return t; /* no one will see it */
    const tbdr_region image = image_to_draw(e, resolved, layer, true);
    t.resolve = (tbdr_resolve_target){.texture = image.texture, .level = image.level, .layer = image.layer};
    return t;
}

static tbdr_color_attachment color_attachment_of(const target *t) {
    tbdr_color_attachment color = {.texture = t->image.texture,
                                   .level = t->image.level,
                                   .layer = t->image.layer,
                                   .load = t->load,
                                   .store = t->store,
                                   .resolve = t->resolve};
    memcpy(color.clear, t->clear.color, sizeof color.clear);
    memcpy(color.clear_integers, t->clear.integers, sizeof color.clear_integers);
    return color;
}

static bool is_only_read(const target *depth, const target_set *targets) {
    return targets->depth_is_read_only && depth->load == TBDR_LOAD_LOAD &&
           depth->stencil_load != TBDR_LOAD_CLEAR;
}

bool pass_only_reads_depth(const executor *e) {
    const target_set *const targets = &current_subpass(e)->merged->targets;
    const target depth = ops_of(e, targets->drawn[DEPTH_TARGET]);
    return is_only_read(&depth, targets);
}

static tbdr_depth_attachment depth_attachment_of(const target *t, const target_set *targets) {
    const VkResolveModeFlagBits mode = targets->depth_resolve_mode;
    return (tbdr_depth_attachment){.texture = t->image.texture,
                                   .level = t->image.level,
                                   .layer = t->image.layer,
                                   .load = t->load,
                                   .store = t->store,
                                   .stencil_load = t->stencil_load,
                                   .stencil_store = t->stencil_store,
                                   .clear = t->clear.depth,
                                   .clear_to_zero = t->clear.depth == 0,
                                   .stencil_clear = t->clear.stencil,
                                   .read_only = is_only_read(t, targets),
                                   .skips_stencil = t->skips_stencil,
                                   .resolve = t->resolve,
                                   .resolve_mode = mode == VK_RESOLVE_MODE_MIN_BIT ? TBDR_DEPTH_RESOLVE_MIN
                                                   : mode == VK_RESOLVE_MODE_MAX_BIT
                                                       ? TBDR_DEPTH_RESOLVE_MAX
                                                       : TBDR_DEPTH_RESOLVE_SAMPLE_ZERO};
}

static VkImageAspectFlags aspects_of_format(tbdr_format format) {
    const tbdr_format_info *const info = tbdr_get_format_info(format);
    if (!info->depth && !info->stencil) return VK_IMAGE_ASPECT_COLOR_BIT;
    return (info->depth ? VK_IMAGE_ASPECT_DEPTH_BIT : 0u) |
           (info->stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : 0u);
}

VkImageAspectFlags aspects_to_test(const executor *e) {
    const uint32_t index = current_subpass(e)->targets.drawn[DEPTH_TARGET];
    if (index == NO_ATTACHMENT) return 0;
    return aspects_of_format(e->instance->views[index]->desc.format) & ~e->instance->unused_aspects;
}

/* ---- Merged passes ---- */

/* An input attachment that is not in the tile is sampled, so it cannot be lazily allocated either. */
static void commit_sampled_inputs(executor *e, const merged_pass *merged) {
    const subpass *const subpasses = e->instance->pass->subpasses;
    for (const subpass *s = subpasses + merged->first_subpass; s < subpasses + merged->end_subpass; s++)
        for (const uint32_t *input = s->inputs; input < s->inputs + MAX_INPUT_ATTACHMENTS; input++)
            if (*input != NO_ATTACHMENT && place_of_target(merged->targets.drawn, *input) == TARGET_COUNT)
                commit_image(e->device, e->instance->views[*input]->image);
}

/* The core needs an attachment, though a pass may run only for a query, or its shaders' stores. */
static tbdr_color_attachment stand_in_attachment(executor *e, const tbdr_render_pass_desc *desc) {
    if (!e->stand_in.id)
        tbdr_create_texture(e->core, &e->stand_in,
                            &(tbdr_texture_desc){.label = "no-attachment",
                                                 .width = desc->area.x + desc->area.width,
                                                 .height = desc->area.y + desc->area.height,
                                                 .kind = TBDR_TEXTURE_ARRAY,
                                                 .layers = desc->views,
                                                 .samples = e->stand_in_samples,
                                                 .format = TBDR_FORMAT_R8UNORM,
                                                 .usage = TBDR_USAGE_TRANSIENT});
    return (tbdr_color_attachment){
        .texture = e->stand_in, .load = TBDR_LOAD_DONT_CARE, .store = TBDR_STORE_DISCARD};
}

static void begin_core_pass(executor *e, uint32_t layer) {
    const merged_pass *const merged = current_subpass(e)->merged;
    const VkRect2D area = e->instance->area;
    const uint32_t view_mask = merged->targets.view_mask, views = bit_width(view_mask);
    char label[2 * TBDR_MAX_LABEL_BYTES];
    snprintf(label, sizeof label, merged->why_split ? "%s/subpass%u" : "%s", e->pass_name.text, e->subpass);
    tbdr_render_pass_desc desc = {
        .label = label,
        .views = views,
        .skipped_views = (uint32_t)low_bits(views) & ~view_mask,
        .area = {(uint32_t)area.offset.x, (uint32_t)area.offset.y, area.extent.width, area.extent.height}};
    bool has_attachment = false;
    for (uint32_t place = 0; place < TARGET_COUNT; place++) {
        const target t = target_of(e, place, layer);
        has_attachment |= t.image.texture.id != 0;
        if (place == DEPTH_TARGET)
            desc.depth = depth_attachment_of(&t, &merged->targets);
        else
            desc.colors[place] = color_attachment_of(&t);
    }
    if (!has_attachment) desc.colors[0] = stand_in_attachment(e, &desc);
    commit_sampled_inputs(e, merged);
    tbdr_begin_render_pass(e->core, &desc);
}

/* A pass of the core has one load op for all its views. So where it must load some, the others are cleared
 * beforehand. */
static void clear_new_views(executor *e, uint32_t index) {
    const attachment *const a = &e->instance->pass->attachments[index];
    const tbdr_format format = e->instance->views[index]->desc.format;
    const uint32_t old_views = views_used_before(e, index);
    const uint32_t cleared =
        (a->load == VK_ATTACHMENT_LOAD_OP_CLEAR ? TBDR_ASPECT_COLOR | TBDR_ASPECT_DEPTH : 0u) |
        (a->stencil_load == VK_ATTACHMENT_LOAD_OP_CLEAR ? TBDR_ASPECT_STENCIL : 0u);
    const uint32_t aspects = cleared & aspects_of_format(format);
    if (old_views == 0 || aspects == 0) return;
    const tbdr_clear_value value = clear_value_of(&e->instance->clears[index], format);
    const VkRect2D area = e->instance->area;
    FOR_EACH_BIT (view, current_subpass(e)->targets.view_mask & ~old_views) {
        const tbdr_region image = image_to_draw(e, index, (uint32_t)view, true);
        tbdr_fill_texture(e->core, e->pass_name.text,
                          &(tbdr_region){image.texture, image.level, image.layer, (uint32_t)area.offset.x,
                                         (uint32_t)area.offset.y, area.extent.width, area.extent.height},
                          aspects, &value);
    }
}

static void begin_first_layer(executor *e) {
    begin_core_pass(e, 0);
    e->sent = (work_state){0};
    if (e->query_buffer.id) tbdr_set_occlusion_query(e->core, e->query_buffer, e->query_offset_bytes);
}

static void drop_stand_in(executor *e) {
    if (e->stand_in.id) tbdr_destroy_texture(e->core, e->stand_in);
    e->stand_in.id = 0;
}

void resume_merged_pass(executor *e) {
    drop_stand_in(e);
    e->is_resumed = true;
    begin_first_layer(e);
}

void fit_stand_in(executor *e, uint32_t samples) {
    if (!e->stand_in.id || samples == max_u32(e->stand_in_samples, 1)) return;
    tbdr_end_render_pass(e->core);
    e->stand_in_samples = samples;
    resume_merged_pass(e);
}

static void begin_merged_pass(executor *e) {
    const char *const why_split = current_subpass(e)->merged->why_split;
    if (why_split)
        remark(e->device,
               "subpass %u of \"%s\" cannot be merged with those before it, so their attachments go through "
               "DRAM: %s",
               e->subpass, e->pass_name.text, why_split);
    const uint32_t *const drawn = current_subpass(e)->merged->targets.drawn;
    for (uint32_t place = 0; place < TARGET_COUNT; place++)
        if (drawn[place] != NO_ATTACHMENT) clear_new_views(e, drawn[place]);
    e->may_pause = samples_own_attachments(e);
    begin_first_layer(e);
}

/* No shader can choose a layer, so a framebuffer's other layers get only their ops and clears. */
static void draw_other_layers(executor *e) {
    const uint32_t layers = current_subpass(e)->targets.view_mask ? 1 : e->instance->layers;
    for (uint32_t layer = 1; layer < layers; layer++) {
        begin_core_pass(e, layer);
        for (size_t i = 0; i < e->layer_clears.count; i++) {
            const layer_clear *const clear = &e->layer_clears.items[i];
            if (layer - clear->first_layer < clear->layers) tbdr_clear_rect(e->core, &clear->desc);
        }
        tbdr_end_render_pass(e->core);
    }
    e->layer_clears.count = 0;
}

void end_merged_pass(executor *e) {
    tbdr_end_render_pass(e->core);
    e->may_pause = e->is_resumed = false;
    if (!lose_device_on_error(e->device)) draw_other_layers(e);
    drop_stand_in(e);
    e->stand_in_samples = 0;
    drop_attachment_copies(e);
    destroy_retired_pipelines(e->device);
}

/* ---- Commands ---- */

void run_begin_pass(executor *e, const void *arguments) {
    const pass_instance *const instance = arguments;
    if (instance->area.extent.width == 0 || instance->area.extent.height == 0) return;
    e->instance = instance;
    e->subpass = 0;
    e->pass_name = name_of_work(e, &instance->pass->name);
    if (!*e->pass_name.text && instance->framebuffer) e->pass_name = instance->framebuffer->name;
    label_of(e->device, &e->pass_name, ROLE_RENDER_PASS);
    begin_merged_pass(e);
}

void run_next_subpass(executor *e, const void *arguments) {
    if (!e->instance) return;
    const bool splits = e->subpass + 1 == current_subpass(e)->merged->end_subpass;
    if (splits) end_merged_pass(e);
    e->subpass++;
    e->copies_are_stale = true;
    e->sent = (work_state){0};
    if (splits) begin_merged_pass(e);
}

void run_end_pass(executor *e, const void *arguments) {
    if (e->instance) end_merged_pass(e);
    e->instance = NULL;
}

void run_clear_attachment(executor *e, const void *arguments) {
    const clear_command *const command = arguments;
    if (!e->instance) return;
    const subpass *const s = current_subpass(e);
    const bool is_color = command->what.aspectMask & VK_IMAGE_ASPECT_COLOR_BIT;
    const uint32_t place = is_color ? command->what.colorAttachment : DEPTH_TARGET;
    const uint32_t aspects = is_color ? TBDR_ASPECT_COLOR : command->what.aspectMask & aspects_to_test(e);
    if (place >= TARGET_COUNT || s->targets.drawn[place] == NO_ATTACHMENT || aspects == 0) return;
    const VkRect2D rect = command->where.rect;
    const layer_clear clear = {
        {.rect = {(uint32_t)rect.offset.x, (uint32_t)rect.offset.y, rect.extent.width, rect.extent.height},
         .aspects = aspects,
         .color_slot = is_color ? s->slots[place] : 0,
         .value = clear_value_of(&command->what.clearValue,
                                 e->instance->views[s->targets.drawn[place]]->desc.format)},
        command->where.baseArrayLayer,
        command->where.layerCount};
    if (clear.first_layer == 0) tbdr_clear_rect(e->core, &clear.desc);
    if (clear.first_layer + clear.layers <= 1) return;
    if (ARRAY_RESERVE(&e->device->heap, e->layer_clears, e->layer_clears.count + 1))
        e->layer_clears.items[e->layer_clears.count++] = clear;
    else
        lose_for_want_of_memory(e);
}
