/* Binding storage textures, for compute and fragment shaders, and making them ready. */
#include <tbdr/spirv.h>

#include "api/commands.h"

static tbdr_error set_storage_texture(tbdr_device *device, uint32_t slot, tbdr_texture handle,
                                      uint32_t level) {
    RETURN_IF_ERROR(require_open_pass(device, IN_RENDER_PASS | IN_COMPUTE_PASS, "tbdr_set_storage_texture"));
    if (slot >= TBDR_MAX_STORAGE_TEXTURE_SLOTS)
        return refuse(device, pass_subject(device), TBDR_ERROR_LIMIT,
                      "tbdr_set_storage_texture was given slot %u; use one below %d", slot,
                      TBDR_MAX_STORAGE_TEXTURE_SLOTS);
    texture_region region = {0};
    if (handle.id != 0)
        RETURN_IF_ERROR(require_region(device, pass_subject(device),
                                       &(tbdr_region){.texture = handle, .level = level}, TBDR_USAGE_STORAGE,
                                       &region));
    device->recorder.resources.images[slot] = region.surface;
    device->recorder.bindings_snapshot.resources = NULL;
    return TBDR_OK;
}

tbdr_error tbdr_set_storage_texture(tbdr_device *device, uint32_t slot, tbdr_texture texture,
                                    uint32_t level) {
    return command_result(device, set_storage_texture(device, slot, texture, level));
}

static image_range all_layers(surface image) { return (image_range){image, 1, image.texture->desc.layers}; }

tbdr_error prepare_storage_texture(tbdr_device *device, surface image) {
    RETURN_IF_ERROR(note_texture_read(device, all_layers(image), TBDR_READER_STORAGE));
    if (!texture_allocate_texels(image.texture, device->heap))
        return refuse_memory(device, pass_subject(device));
    for (; image.layer < texture_layers(image.texture, image.level); image.layer++)
        surface_prepare_to_write(image, false);
    return TBDR_OK;
}

/* ---- In a render pass ---- */

/* An attachment's texels are in tile memory, and a sampler may keep old ones. A texel buffer has no copy. */
static tbdr_error check_other_roles(tbdr_device *device, surface image, bool written) {
    const recorder *const r = &device->recorder;
    const char *role = attachment_drawn_in(device, all_layers(image)) ? "an attachment" : NULL;
    for (size_t i = 0; written && image.texture->desc.kind != TBDR_TEXTURE_BUFFER && i < r->sampled.count;
         i++)
        if (image_ranges_meet(all_layers(image), bound_images(&r->sampled.items[i]))) role = "sampled";
    if (!role) return TBDR_OK;
    return refuse(device, pass_subject(device), TBDR_ERROR_HAZARD,
                  "texture \"%s\" is a fragment shader's storage image, so it cannot be %s in the same pass; "
                  "split the pass",
                  image.texture->desc.label, role);
}

typedef tbdr_error image_action(tbdr_device *device, surface image, bool written);

static tbdr_error for_each_image(tbdr_device *device, image_action *action) {
    const recorder *const r = &device->recorder;
    for (size_t n = 0; n < r->draws.count; n++) {
        const draw *const d = &r->draws.items[n];
        if (!d->state->borrows_unit) continue;
        const tbdr_shader_info *const info = program_info(&d->state->pipeline->fragment);
        for (const tbdr_shader_binding *b = info->bindings; b < info->bindings + info->binding_count; b++) {
            for (uint32_t i = 0; b->kind == TBDR_BINDING_STORAGE_TEXTURE && i < b->count; i++) {
                const surface image = d->bindings.resources->images[b->slot + i];
                if (image.texture) RETURN_IF_ERROR(action(device, image, b->written));
            }
        }
    }
    return TBDR_OK;
}

static tbdr_error make_plain(tbdr_device *device, surface image, bool written) {
    (void)written;
    return give_up_blocks(device, image.texture);
}

static tbdr_error prepare(tbdr_device *device, surface image, bool written) {
    (void)written;
    return prepare_storage_texture(device, image);
}

tbdr_error prepare_images_of_draws(tbdr_device *device) {
    RETURN_IF_ERROR(for_each_image(device, check_other_roles));
    RETURN_IF_ERROR(for_each_image(device, make_plain));
    return for_each_image(device, prepare);
}
