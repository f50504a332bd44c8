/* From a render pass's descriptor to its attachments, views and area, and the rules that they must keep. */
#include "api/commands.h"
#include "api/copy_parts.h"
#include "tile/tile_memory.h"

/* Only a pass that names its render area may have images of several sizes. */
static bool has_area(const render_pass *pass) { return pass->area.width != 0; }

/* Finds the images that an attachment names, and lists it in the pass's counters. */
static tbdr_error add_attachment(tbdr_device *device, tbdr_attachment_stats stats, surface *found) {
    recorder *const r = &device->recorder;
    const subject who = pass_subject(device);
    texture_region region;
    RETURN_IF_ERROR(require_region(
        device, who, &(tbdr_region){.texture = stats.texture, .level = stats.level, .layer = stats.layer},
        TBDR_USAGE_ATTACHMENT, &region));
    *found = region.surface;
    const texture *const t = found->texture;
    char *const label = r->attachment_labels[r->attachment_count];
    copy_label(label, stats.label, t->desc.label);
    if (stats.layer + r->pass.views > texture_layers(t, stats.level))
        return refuse(device, who, TBDR_ERROR_OUT_OF_RANGE,
                      "the pass draws to layers %u to %u of attachment \"%s\", which has %u; make it an "
                      "array with more",
                      stats.layer, stats.layer + r->pass.views - 1, label, texture_layers(t, stats.level));
    if (max_u32(stats.load, stats.stencil_load) > TBDR_LOAD_DONT_CARE ||
        max_u32(stats.store, stats.stencil_store) > TBDR_STORE_DISCARD)
        return refuse(
            device, who, TBDR_ERROR_BAD_ENUM,
            "a load or store op of attachment \"%s\" is none of the listed values; use the TBDR_ names",
            label);
    /* The counters name the texture that a view shows. */
    const surface shown = shown_surface(*found);
    stats.texture.id = shown.texture->memory.id;
    stats.level = shown.level;
    stats.layer = shown.layer;
    for (uint32_t i = 0; i < r->attachment_count; i++) {
        const tbdr_attachment_stats *const other = &r->attachments[i];
        if (other->texture.id == stats.texture.id && other->level == stats.level &&
            other->layer < stats.layer + r->pass.views && stats.layer < other->layer + r->pass.views)
            return refuse(device, who, TBDR_ERROR_HAZARD,
                          "attachments \"%s\" and \"%s\" are the same image; give each its own", other->label,
                          label);
    }
    stats.label = label;
    stats.partial = has_area(&r->pass) && !area_covers(&r->pass, *found);
    stats.partial |= count_bits(r->pass.drawn_views) != r->pass.views;
    r->pass.partial |= stats.partial;
    stats.format = t->desc.format;
    stats.samples = t->desc.samples;
    stats.transient = t->desc.usage & TBDR_USAGE_TRANSIENT;
    r->attachments[r->attachment_count++] = stats;
    return TBDR_OK;
}

static tbdr_attachment_stats *newest_attachment(tbdr_device *device) {
    return &device->recorder.attachments[device->recorder.attachment_count - 1];
}

/* Narrows the pass to what the newest image has too. */
static tbdr_error check_holds_area(tbdr_device *device, surface image) {
    render_pass *const pass = &device->recorder.pass;
    const pixel_rect area = pass->area, rect = surface_rect(image);
    if ((uint64_t)area.x + area.width > rect.width || (uint64_t)area.y + area.height > rect.height)
        return refuse(device, pass_subject(device), TBDR_ERROR_OUT_OF_RANGE,
                      "the render area is %ux%u at %u,%u, which reaches outside attachment \"%s\" of %ux%u; "
                      "make it smaller",
                      area.width, area.height, area.x, area.y, newest_attachment(device)->label, rect.width,
                      rect.height);
    pass->width = min_u32(pass->width, rect.width);
    pass->height = min_u32(pass->height, rect.height);
    return TBDR_OK;
}

static bool has_wrong_size(const render_pass *pass, pixel_rect rect) {
    return !has_area(pass) && (rect.width != pass->width || rect.height != pass->height);
}

/* The rules that colour, depth and stencil share. */
static tbdr_error check_attachment(tbdr_device *device, uint32_t slot) {
    render_pass *const pass = &device->recorder.pass;
    const pass_attachment *const attachment = &pass->attachments[slot];
    const tbdr_attachment_stats *const stats = newest_attachment(device);
    const tbdr_format_info *const format = &attachment->surface.texture->format->info;
    const pixel_rect rect = surface_rect(attachment->surface);
    const subject who = pass_subject(device);
    if ((format->depth || format->stencil) != (slot >= DEPTH_SLOT))
        return refuse(device, who, TBDR_ERROR_FORMAT,
                      "attachment \"%s\" is %s, which holds no %s; choose a format that does", stats->label,
                      format->name, slot < DEPTH_SLOT ? "colour" : "depth or stencil");
    if (stats->transient && attachment->stored_bits != 0)
        return refuse(device, who, TBDR_ERROR_TRANSIENT,
                      "attachment \"%s\" is transient, so it cannot be stored; discard it%s, or create it "
                      "without TBDR_USAGE_TRANSIENT",
                      stats->label,
                      slot == STENCIL_SLOT ? " with `stencil_store`"
                      : format->stencil    ? " and its stencil"
                                           : "");
    if (stats->transient && attachment->loaded_bits != 0)
        return refuse(device, who, TBDR_ERROR_TRANSIENT,
                      "attachment \"%s\" is transient, so it cannot be loaded; clear it, or create it "
                      "without TBDR_USAGE_TRANSIENT",
                      stats->label);
    if (pass->slots == 0) {
        pass->width = rect.width;
        pass->height = rect.height;
        pass->samples = stats->samples;
    }
    if (has_wrong_size(pass, rect) || stats->samples != pass->samples)
        return refuse(
            device, who, TBDR_ERROR_ATTACHMENT_MISMATCH,
            "attachment \"%s\" is %ux%u with %u samples, but \"%s\" is %ux%u with %u; make them agree",
            stats->label, rect.width, rect.height, stats->samples, device->recorder.attachments[0].label,
            pass->width, pass->height, pass->samples);
    pass->slots |= 1u << slot;
    return check_holds_area(device, attachment->surface);
}

static uint32_t bits_if(bool condition, uint32_t bits) { return condition ? bits : 0; }

void texel_of_clear(tbdr_format format, const float color[4], const uint32_t integers[4], uint32_t texel[4]) {
    if (!clears_by_bits(integers)) {
        texel_of_color(format, color, texel);
        return;
    }
    f32x8x4 written; /* as a shader would write them */
    i32x8x4 words = {0};
    for (uint32_t c = 0; c < 4; c++) written.v[c] = (f32x8)i32x8_splat((int32_t)integers[c]);
    texels_encode(format, &written, &words);
    for (uint32_t word = 0; word < 4; word++) texel[word] = (uint32_t)words.v[word][0];
}

static tbdr_error add_color(tbdr_device *device, uint32_t slot, const tbdr_color_attachment *desc) {
    pass_attachment *const attachment = &device->recorder.pass.attachments[slot];
    RETURN_IF_ERROR(add_attachment(device,
                                   (tbdr_attachment_stats){.label = desc->label,
                                                           .role = TBDR_ROLE_COLOR,
                                                           .slot = slot,
                                                           .texture = desc->texture,
                                                           .level = desc->level,
                                                           .layer = desc->layer,
                                                           .load = desc->load,
                                                           .store = desc->store},
                                   &attachment->surface));
    attachment->loaded_bits = bits_if(desc->load == TBDR_LOAD_LOAD, UINT32_MAX);
    attachment->stored_bits = bits_if(desc->store == TBDR_STORE_STORE, UINT32_MAX);
    RETURN_IF_ERROR(check_attachment(device, slot));
    if (!is_finite_color(desc->clear))
        return refuse(device, pass_subject(device), TBDR_ERROR_BAD_VALUE,
                      "the clear colour of attachment \"%s\" is not finite; give it four numbers",
                      newest_attachment(device)->label);
    attachment->asks_clear = desc->load == TBDR_LOAD_CLEAR;
    if (desc->load == TBDR_LOAD_DONT_CARE && device->desc.poison)
        texture_discarded_texel(attachment->surface.texture, attachment->clear);
    else
        texel_of_clear(attachment->surface.texture->desc.format, desc->clear, desc->clear_integers,
                       attachment->clear);
    return TBDR_OK;
}

/* One image of the depth attachment: it holds depth, stencil, or both in one word. */
static tbdr_error add_plane(tbdr_device *device, uint32_t slot, const tbdr_depth_attachment *desc) {
    pass_attachment *const attachment = &device->recorder.pass.attachments[slot];
    const tbdr_attachment_role role = slot == DEPTH_SLOT ? TBDR_ROLE_DEPTH : TBDR_ROLE_STENCIL;
    RETURN_IF_ERROR(add_attachment(device,
                                   (tbdr_attachment_stats){.label = desc->label,
                                                           .role = role,
                                                           .slot = slot,
                                                           .texture = desc->texture,
                                                           .level = desc->level,
                                                           .layer = desc->layer,
                                                           .load = desc->load,
                                                           .store = desc->store,
                                                           .stencil_load = desc->stencil_load,
                                                           .stencil_store = desc->stencil_store,
                                                           .read_only = desc->read_only},
                                   &attachment->surface));
    const texture *const t = attachment->surface.texture;
    tbdr_attachment_stats *const stats = newest_attachment(device);
    if (desc->read_only) {
        stats->load = stats->stencil_load = TBDR_LOAD_LOAD;
        stats->store = stats->stencil_store = TBDR_STORE_DISCARD;
    }
    if (!t->format->info.stencil) {
        stats->stencil_load = stats->load;
        stats->stencil_store = stats->store;
    }
    attachment->read_only = desc->read_only;
    attachment->depth_resolve = desc->resolve_mode;
    attachment->loaded_bits = bits_if(stats->load == TBDR_LOAD_LOAD, DEPTH24_BITS) |
                              bits_if(stats->stencil_load == TBDR_LOAD_LOAD, ~(uint32_t)DEPTH24_BITS);
    attachment->stored_bits = bits_if(stats->store == TBDR_STORE_STORE, DEPTH24_BITS) |
                              bits_if(stats->stencil_store == TBDR_STORE_STORE, ~(uint32_t)DEPTH24_BITS);
    RETURN_IF_ERROR(check_attachment(device, slot));
    if (!(desc->clear >= 0 && desc->clear <= 1))
        return refuse(device, pass_subject(device), TBDR_ERROR_BAD_VALUE,
                      "attachment \"%s\" is cleared to %g; use a depth from 0 to 1", stats->label,
                      (double)desc->clear);
    const float depth = desc->clear_to_zero ? 0 : desc->clear == 0 ? 1 : desc->clear;
    texel_of_color(t->desc.format, (float[4]){depth, desc->stencil_clear}, attachment->clear);
    attachment->asks_clear = stats->load == TBDR_LOAD_CLEAR || stats->stencil_load == TBDR_LOAD_CLEAR;
    if (!device->desc.poison) return TBDR_OK;
    uint32_t discarded[4];
    texture_discarded_texel(t, discarded);
    const uint32_t careless_bits =
        bits_if(stats->load == TBDR_LOAD_DONT_CARE, DEPTH24_BITS) |
        bits_if(stats->stencil_load == TBDR_LOAD_DONT_CARE, ~(uint32_t)DEPTH24_BITS);
    attachment->clear[0] = (attachment->clear[0] & ~careless_bits) | (discarded[0] & careless_bits);
    return TBDR_OK;
}

static tbdr_error add_depth_and_stencil(tbdr_device *device, tbdr_depth_attachment desc) {
    texture *t;
    RETURN_IF_ERROR(require_texture(device, pass_subject(device), desc.texture, TBDR_USAGE_ATTACHMENT, &t));
    char label[TBDR_MAX_LABEL_BYTES];
    if (t->desc.format != TBDR_FORMAT_STENCIL8) {
        RETURN_IF_ERROR(add_plane(device, DEPTH_SLOT, &desc));
        if (!t->stencil || desc.skips_stencil) return TBDR_OK;
        name_stencil_plane(label, newest_attachment(device)->label);
        desc.label = label;
        desc.texture.id = t->stencil->memory.id;
    }
    desc.load = desc.stencil_load;
    desc.store = desc.stencil_store;
    return add_plane(device, STENCIL_SLOT, &desc);
}

static tbdr_error add_resolve(tbdr_device *device, uint32_t slot, const tbdr_resolve_target *desc) {
    const render_pass *const pass = &device->recorder.pass;
    pass_attachment *const attachment = &device->recorder.pass.attachments[slot];
    RETURN_IF_ERROR(add_attachment(device,
                                   (tbdr_attachment_stats){.label = desc->label,
                                                           .role = TBDR_ROLE_RESOLVE,
                                                           .slot = slot,
                                                           .texture = desc->texture,
                                                           .level = desc->level,
                                                           .layer = desc->layer},
                                   &attachment->resolve));
    const texture *const from = attachment->surface.texture, *const to = attachment->resolve.texture;
    const char *const label = newest_attachment(device)->label;
    const pixel_rect rect = surface_rect(attachment->resolve);
    const subject who = pass_subject(device);
    if (!from || from->desc.samples == 1 || to->desc.samples != 1)
        return refuse(device, who, TBDR_ERROR_RESOLVE,
                      "resolve target \"%s\" must have 1 sample, and the attachment that it resolves 2 or 4; "
                      "change the samples, or drop the resolve",
                      label);
    const tbdr_format given = format_of_planes(to), needed = format_of_planes(from);
    if (given != needed || has_wrong_size(pass, rect))
        return refuse(
            device, who, TBDR_ERROR_RESOLVE,
            "resolve target \"%s\" is %s at %ux%u, but its samples are %s at %ux%u; make them agree", label,
            format_layouts[given].info.name, rect.width, rect.height, format_layouts[needed].info.name,
            pass->width, pass->height);
    if (to->format->info.integer)
        return refuse(device, who, TBDR_ERROR_FORMAT,
                      "resolve target \"%s\" is %s, which cannot be averaged; load the samples in a shader",
                      label, to->format->info.name);
    if (to->desc.usage & TBDR_USAGE_TRANSIENT)
        return refuse(device, who, TBDR_ERROR_TRANSIENT,
                      "resolve target \"%s\" is transient, so nothing could be stored in it; create it "
                      "without TBDR_USAGE_TRANSIENT",
                      label);
    return check_holds_area(device, attachment->resolve);
}

static tbdr_error add_depth_resolve(tbdr_device *device, const tbdr_depth_attachment *desc) {
    const render_pass *const pass = &device->recorder.pass;
    const uint32_t slot = pass->slots >> DEPTH_SLOT & 1 ? DEPTH_SLOT : STENCIL_SLOT;
    RETURN_IF_ERROR(add_resolve(device, slot, &desc->resolve));
    if ((uint32_t)desc->resolve_mode > TBDR_DEPTH_RESOLVE_MAX)
        return refuse(device, pass_subject(device), TBDR_ERROR_BAD_ENUM,
                      "the mode of resolve target \"%s\" is none of the listed values; use the TBDR_ names",
                      newest_attachment(device)->label);
    const texture *const stencil = pass->attachments[slot].resolve.texture->stencil;
    if (!stencil || desc->skips_stencil_resolve || desc->skips_stencil) return TBDR_OK;
    char label[TBDR_MAX_LABEL_BYTES];
    name_stencil_plane(label, newest_attachment(device)->label);
    return add_resolve(
        device, STENCIL_SLOT,
        &(tbdr_resolve_target){{stencil->memory.id}, desc->resolve.level, desc->resolve.layer, label});
}

static tbdr_error describe_views_and_area(tbdr_device *device, const tbdr_render_pass_desc *desc) {
    render_pass *const pass = &device->recorder.pass;
    const subject who = pass_subject(device);
    if (desc->views > TBDR_MAX_VIEWS)
        return refuse(device, who, TBDR_ERROR_LIMIT, "it has %u views; use at most %d", desc->views,
                      TBDR_MAX_VIEWS);
    pass->views = max_u32(desc->views, 1);
    if (desc->skipped_views >> (pass->views - 1) != 0)
        return refuse(
            device, who, TBDR_ERROR_OUT_OF_RANGE,
            "it skips views 0x%x of %u; skip only views before the last, and lower `views` to skip more",
            desc->skipped_views, pass->views);
    pass->drawn_views = (uint32_t)low_bits(pass->views) & ~desc->skipped_views;
    const pixel_rect area = pass->area =
        (pixel_rect){desc->area.x, desc->area.y, desc->area.width, desc->area.height};
    if ((area.width == 0 || area.height == 0) && !rects_are_equal(area, (pixel_rect){0}))
        return refuse(
            device, who, TBDR_ERROR_BAD_VALUE,
            "the render area is %ux%u at %u,%u, which holds no pixel; give it a size, or leave it all zero",
            area.width, area.height, area.x, area.y);
    return TBDR_OK;
}

tbdr_error describe_pass(tbdr_device *device, const tbdr_render_pass_desc *desc) {
    render_pass *const pass = &device->recorder.pass;
    const subject who = pass_subject(device);
    RETURN_IF_ERROR(describe_views_and_area(device, desc));
    pass->arch = device->desc.profile.arch;
    pass->chunk_bytes =
        pass->arch == TBDR_ARCH_IMR ? UINT64_MAX : device->desc.profile.parameter_buffer_bytes / 4;
    for (uint32_t slot = 0; slot < TBDR_MAX_COLOR_ATTACHMENTS; slot++)
        if (desc->colors[slot].texture.id) RETURN_IF_ERROR(add_color(device, slot, &desc->colors[slot]));
    if (desc->depth.texture.id) RETURN_IF_ERROR(add_depth_and_stencil(device, desc->depth));
    if (pass->slots == 0)
        return refuse(device, who, TBDR_ERROR_NO_ATTACHMENT,
                      "it has no attachment; give it a colour or depth texture");
    for (uint32_t slot = 0; slot < TBDR_MAX_COLOR_ATTACHMENTS; slot++)
        if (desc->colors[slot].resolve.texture.id)
            RETURN_IF_ERROR(add_resolve(device, slot, &desc->colors[slot].resolve));
    if (desc->depth.resolve.texture.id) RETURN_IF_ERROR(add_depth_resolve(device, &desc->depth));
    if (!has_area(pass)) pass->area = (pixel_rect){0, 0, pass->width, pass->height};
    if (!pass_choose_grid(pass, &device->desc.profile))
        return refuse(device, who, TBDR_ERROR_TILE_MEMORY,
                      "its colours take %u bytes a pixel, more than even a tile of %dx%d has room for; use "
                      "fewer or smaller attachments, or a larger tile",
                      pass->color_bytes, MIN_TILE_WIDTH, MIN_TILE_HEIGHT);
    pass->tiling = choose_tiling(pass, &device->desc.profile);
    return TBDR_OK;
}
