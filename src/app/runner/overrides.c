/* Applies the user's overrides by editing the descriptors of textures and passes. Pipelines need no editing,
 * because they name no format and no sample count. */
#include "runner/overrides.h"

#include <stdio.h>
#include <string.h>

#include <tbdr/snapshot.h>

static const char unnamed_prefix[] = "unnamed texture ";

static bool is_empty(const char *label) { return !label || !*label; }

/* ---- Textures ---- */

static void edit_texture(void *user, tbdr_texture_desc *desc) {
    override_hooks *hooks = user;
    if (is_empty(desc->label)) {
        snprintf(hooks->texture_label, sizeof hooks->texture_label, "%s%u", unnamed_prefix,
                 ++hooks->unnamed_textures);
        desc->label = hooks->texture_label;
    }
    if (hooks->notes) survey_note_texture(hooks->notes, desc);
    if (hooks->plan && hooks->plan->billed_as) {
        const texture_key key = texture_key_of(desc);
        if (key_table_get(&hooks->plan->made_on_gpu, texture_key_hash(&key)) == KEY_ABSENT)
            bill_texture_as(desc, hooks->plan->billed_as);
    }
    const texture_edit *edit = hooks->plan ? plan_find_texture(hooks->plan, desc) : NULL;
    if (!edit) return;

    if (desc->format == edit->scene_format) desc->format = edit->format;
    if (edit->needs_memory && (desc->usage & TBDR_USAGE_TRANSIENT)) desc->usage = TBDR_USAGE_ATTACHMENT;
    if (edit->samples == SAMPLES_AS_ASKED || edit->samples == SAMPLES_BYPASS) {
        desc->samples = hooks->options->samples;
        desc->usage &= ~(uint32_t)TBDR_USAGE_STORAGE;
    }
    if (edit->samples == SAMPLES_BYPASS) desc->usage = TBDR_USAGE_ATTACHMENT | TBDR_USAGE_TRANSIENT;
}

static uint32_t level_size(uint32_t size, uint32_t level) {
    return level < 32 && size >> level ? size >> level : 1;
}

/* A scene may make new textures every frame, so stand-ins go when their targets have gone. */
static void forget_dead_targets(override_hooks *hooks) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < hooks->sample_texture_count; i++) {
        const sample_texture entry = hooks->sample_textures[i];
        if (tbdr_get_texture_desc(hooks->device, entry.target.texture))
            hooks->sample_textures[kept++] = entry;
        else
            tbdr_destroy_texture(hooks->device, entry.samples);
    }
    hooks->sample_texture_count = kept;
}

/* Id 0 on failure, which the device then refuses. */
static tbdr_texture sample_texture_for(override_hooks *hooks, tbdr_resolve_target target,
                                       const texture_edit *edit, uint32_t views) {
    forget_dead_targets(hooks);
    for (uint32_t i = 0; i < hooks->sample_texture_count; i++) {
        const tbdr_resolve_target *known = &hooks->sample_textures[i].target;
        if (known->texture.id == target.texture.id && known->level == target.level &&
            known->layer == target.layer)
            return hooks->sample_textures[i].samples;
    }
    tbdr_texture samples = {0};
    if (hooks->sample_texture_count == MAX_SAMPLE_TEXTURES) return samples;
    /* The target may be a view, with a size and format of its own. */
    const tbdr_texture_desc *desc = tbdr_get_texture_desc(hooks->device, target.texture);
    char label[TBDR_MAX_LABEL_BYTES];
    snprintf(label, sizeof label, "%.100s (%ux)", edit->key.label, hooks->options->samples);
    tbdr_create_texture(hooks->device, &samples,
                        &(tbdr_texture_desc){
                            .label = label,
                            .width = level_size(desc->width, target.level),
                            .height = level_size(desc->height, target.level),
                            .format = desc->format,
                            .kind = views > 1 ? TBDR_TEXTURE_ARRAY : TBDR_TEXTURE_2D,
                            .layers = views,
                            .samples = hooks->options->samples,
                            .usage = TBDR_USAGE_ATTACHMENT | (edit->needs_memory ? 0 : TBDR_USAGE_TRANSIENT),
                        });
    if (samples.id) hooks->sample_textures[hooks->sample_texture_count++] = (sample_texture){target, samples};
    return samples;
}

/* ---- Passes ---- */

static void name_attachment(const tbdr_device *device, tbdr_texture texture, const char **label,
                            const char *usual) {
    const tbdr_texture_desc *desc = tbdr_get_texture_desc(device, texture);
    if (!is_empty(*label)) return;
    *label = desc && strncmp(desc->label, unnamed_prefix, strlen(unnamed_prefix)) != 0 ? desc->label : usual;
}

static void name_pass(override_hooks *hooks, tbdr_render_pass_desc *pass) {
    static const char *const colors[TBDR_MAX_COLOR_ATTACHMENTS] = {"color",  "color1", "color2", "color3",
                                                                   "color4", "color5", "color6", "color7"};
    if (is_empty(pass->label)) {
        snprintf(hooks->pass_label, sizeof hooks->pass_label, "pass%u", ++hooks->unnamed_passes);
        pass->label = hooks->pass_label;
    }
    for (size_t i = 0; i < TBDR_MAX_COLOR_ATTACHMENTS; i++) {
        tbdr_color_attachment *color = &pass->colors[i];
        if (color->texture.id) name_attachment(hooks->device, color->texture, &color->label, colors[i]);
        if (color->resolve.texture.id)
            name_attachment(hooks->device, color->resolve.texture, &color->resolve.label, "resolved");
    }
    if (pass->depth.texture.id)
        name_attachment(hooks->device, pass->depth.texture, &pass->depth.label, "depth");
    if (pass->depth.resolve.texture.id)
        name_attachment(hooks->device, pass->depth.resolve.texture, &pass->depth.resolve.label,
                        "depth_resolved");
}

/* The samples take the attachment's name and load op. Where the scene stored, they are resolved. */
static void draw_into_samples(override_hooks *hooks, tbdr_render_pass_desc *pass, size_t slot,
                              const texture_edit *edit) {
    tbdr_color_attachment *color = &pass->colors[slot];
    const tbdr_resolve_target target = {color->texture, color->level, color->layer,
                                        hooks->resolve_labels[slot]};
    bool first = true;
    for (size_t i = 0; i < slot; i++) first &= !pass->colors[i].resolve.texture.id;
    name_resolve_target(hooks->resolve_labels[slot], color->label, first);

    uint32_t ends = key_table_get(&hooks->plan->sample_ends, attachment_hash(pass->label, color->label));
    if (ends == KEY_ABSENT) ends = SAMPLES_RESOLVED;
    if ((ends & SAMPLES_RESOLVED) && color->store == TBDR_STORE_STORE) color->resolve = target;
    if (!(ends & SAMPLES_STORED)) color->store = TBDR_STORE_DISCARD;
    color->texture = sample_texture_for(hooks, target, edit, pass->views);
    color->level = 0;
    color->layer = 0;
}

static void draw_into_resolve_target(tbdr_color_attachment *color) {
    color->texture = color->resolve.texture;
    color->level = color->resolve.level;
    color->layer = color->resolve.layer;
    color->store = TBDR_STORE_STORE;
    color->resolve = (tbdr_resolve_target){0};
}

static attachment_override overrides_in(const override_hooks *hooks, const tbdr_render_pass_desc *pass,
                                        const char *label, tbdr_attachment_role role, size_t slot) {
    return overrides_of(hooks->options,
                        (attachment_name){pass->label, hooks->render_passes, label, role, (uint32_t)slot});
}

static const texture_edit *edit_of_attachment(const override_hooks *hooks, tbdr_texture texture) {
    const tbdr_texture viewed = tbdr_get_viewed_texture(hooks->device, texture);
    return plan_find_texture(hooks->plan, tbdr_get_texture_desc(hooks->device, viewed));
}

static void override_color(override_hooks *hooks, tbdr_render_pass_desc *pass, size_t slot) {
    tbdr_color_attachment *color = &pass->colors[slot];
    const texture_edit *edit = edit_of_attachment(hooks, color->texture);
    if (edit && edit->samples == SAMPLES_RESOLVE) draw_into_samples(hooks, pass, slot, edit);
    if (edit && edit->samples == SAMPLES_BYPASS) draw_into_resolve_target(color);
    const attachment_override override = overrides_in(hooks, pass, color->label, TBDR_ROLE_COLOR, slot);
    if (override.has_load) color->load = override.load;
    if (override.has_store) color->store = override.store;
    if (override.omitted) *color = (tbdr_color_attachment){0};
    if (color->resolve.texture.id &&
        overrides_in(hooks, pass, color->resolve.label, TBDR_ROLE_RESOLVE, slot).omitted)
        color->resolve = (tbdr_resolve_target){0};
}

static void test_in_resolve_target(tbdr_depth_attachment *depth) {
    depth->texture = depth->resolve.texture;
    depth->level = depth->resolve.level;
    depth->layer = depth->resolve.layer;
    depth->store = depth->stencil_store = TBDR_STORE_STORE;
    depth->resolve = (tbdr_resolve_target){0};
}

/* What the options say of a depth attachment or its resolve target, and of the stencil in it. */
typedef struct plane_overrides {
    attachment_override depth;
    attachment_override stencil;
} plane_overrides;

/* Stencil that shares depth's word shares its overrides. stencil8 goes by either name. */
static plane_overrides overrides_of_planes(const override_hooks *hooks, const tbdr_render_pass_desc *pass,
                                           const char *label, tbdr_attachment_role role) {
    const tbdr_texture_desc *desc = tbdr_get_texture_desc(hooks->device, pass->depth.texture);
    attachment_name name = {pass->label, hooks->render_passes, label, role, TBDR_SLOT_DEPTH};
    const attachment_override whole = overrides_of(hooks->options, name);
    char stencil_label[TBDR_MAX_LABEL_BYTES];
    if (!desc || !name_stencil(&name, desc->format, stencil_label)) return (plane_overrides){whole, whole};
    const attachment_override stencil = overrides_of(hooks->options, name);
    if (desc->format != TBDR_FORMAT_STENCIL8) return (plane_overrides){whole, stencil};
    const bool named_as_stencil = stencil.has_load || stencil.has_store || stencil.omitted;
    return named_as_stencil ? (plane_overrides){stencil, stencil} : (plane_overrides){whole, whole};
}

static void override_depth(const override_hooks *hooks, tbdr_render_pass_desc *pass) {
    tbdr_depth_attachment *depth = &pass->depth;
    const texture_edit *edit = edit_of_attachment(hooks, depth->texture);
    if (edit && !tbdr_get_format_info(edit->scene_format)->stencil) { /* the scene set no stencil ops */
        depth->stencil_load = depth->load;
        depth->stencil_store = depth->store;
    }
    if (edit && edit->samples == SAMPLES_BYPASS) test_in_resolve_target(depth);
    const plane_overrides given = overrides_of_planes(hooks, pass, depth->label, TBDR_ROLE_DEPTH);
    if (depth->read_only && (given.depth.has_load || given.depth.has_store || given.stencil.has_load ||
                             given.stencil.has_store)) {
        depth->read_only = false;
        depth->load = depth->stencil_load = TBDR_LOAD_LOAD;
    }
    if (given.depth.has_load) depth->load = given.depth.load;
    if (given.depth.has_store) depth->store = given.depth.store;
    if (given.stencil.has_load) depth->stencil_load = given.stencil.load;
    if (given.stencil.has_store) depth->stencil_store = given.stencil.store;
    if (given.depth.omitted) *depth = (tbdr_depth_attachment){0};
    if (!depth->resolve.texture.id) return;
    const plane_overrides resolved =
        overrides_of_planes(hooks, pass, depth->resolve.label, TBDR_ROLE_RESOLVE);
    depth->skips_stencil_resolve |= resolved.stencil.omitted;
    if (resolved.depth.omitted) depth->resolve = (tbdr_resolve_target){0};
}

static void edit_render_pass(void *user, tbdr_render_pass_desc *pass) {
    override_hooks *hooks = user;
    hooks->render_passes++;
    name_pass(hooks, pass);
    if (hooks->notes) survey_note_pass(hooks->notes, hooks->device, pass, hooks->in_setup);
    if (!hooks->plan || hooks->in_setup) return;
    for (size_t slot = 0; slot < TBDR_MAX_COLOR_ATTACHMENTS; slot++)
        if (pass->colors[slot].texture.id) override_color(hooks, pass, slot);
    if (pass->depth.texture.id) override_depth(hooks, pass);
}

void overrides_install(override_hooks *hooks) {
    tbdr_set_hooks(
        hooks->device,
        &(tbdr_hooks){.user = hooks, .edit_texture = edit_texture, .edit_render_pass = edit_render_pass});
}
