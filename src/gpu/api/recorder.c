/* Recording what render and compute passes share: the pipeline, and the slots that shaders see. */
#include <inttypes.h>

#include "api/device.h"
#include "texture/view.h"

enum { IN_ANY_PASS = IN_RENDER_PASS | IN_COMPUTE_PASS };

subject pass_subject(const tbdr_device *device) { return (subject){"pass", device->recorder.label}; }

void recorder_reset(tbdr_device *device, tbdr_pass_kind kind, const char *label) {
    recorder *const r = &device->recorder;
    arena_reset(&r->arena);
    copy_label(r->label, label, tbdr_pass_kind_name(kind));
    r->kind = kind;
    r->error = TBDR_OK;
    r->uniform_bytes = r->upload_bytes = 0;
    r->pipeline = NULL;
    r->sampled.count = r->draws.count = 0;
    r->draw_calls = r->attachment_count = 0;
    r->uniforms = (uniform_bindings){0};
    r->resources = (resource_bindings){0};
    r->inputs = (vertex_bindings){0};
    r->pass = (render_pass){0};
    r->bindings_snapshot = (binding_table){0};
    r->inputs_snapshot = NULL;
    r->state_snapshot = NULL;
}

tbdr_error command_result(tbdr_device *device, tbdr_error error) {
    if (device && device->recorder.open && !device->recorder.error) device->recorder.error = error;
    return error;
}

tbdr_error require_open_pass(tbdr_device *device, uint32_t kinds, const char *function) {
    if (!device) return TBDR_ERROR_NULL_ARGUMENT;
    if (LIKELY(device->recorder.open && (kinds >> device->recorder.kind & 1))) return TBDR_OK;
    const char *const kind = kinds == IN_RENDER_PASS    ? "render "
                             : kinds == IN_COMPUTE_PASS ? "compute "
                             : kinds == IN_COPY_PASS    ? "copy "
                             : device->recorder.open    ? "render or compute "
                                                        : "";
    return refuse(device, function_subject(function), TBDR_ERROR_NO_PASS,
                  "no %spass is open; begin one first, and check that this worked", kind);
}

void *recorder_keep(tbdr_device *device, const void *data, size_t size_bytes) {
    void *const copy = arena_take(&device->recorder.arena, size_bytes);
    if (copy && data) memcpy(copy, data, size_bytes);
    return copy;
}

tbdr_error snapshot_bindings(tbdr_device *device) {
    recorder *const r = &device->recorder;
    binding_table *const snapshot = &r->bindings_snapshot;
    if (!snapshot->uniforms) snapshot->uniforms = recorder_keep(device, &r->uniforms, sizeof r->uniforms);
    if (!snapshot->resources) snapshot->resources = recorder_keep(device, &r->resources, sizeof r->resources);
    return snapshot->uniforms && snapshot->resources ? TBDR_OK : refuse_memory(device, pass_subject(device));
}

tbdr_error prepare_bindings(tbdr_device *device) {
    const recorder *const r = &device->recorder;
    for (size_t i = 0; i < r->sampled.count; i++) {
        const texture_binding *const binding = &r->sampled.items[i];
        if (!texture_allocate_for_sampling(binding->texture, device->heap, device->cores.cores[0].shortcuts))
            return refuse_memory(device, pass_subject(device));
        texture_prepare_to_sample(binding, device->cores.threads);
    }
    /* Every pass's inline uniforms start at the same address, so an L2 that persists must forget the last. */
    frame_host_wrote(device, (address_range){UNIFORM_ADDRESS, r->uniform_bytes}, 0);
    return TBDR_OK;
}

static bool is_storage_too(const dispatch *work, const texture_binding *binding) {
    for (uint32_t slot = 0; slot < TBDR_MAX_STORAGE_TEXTURE_SLOTS; slot++) {
        const surface image = work->bindings.resources->images[slot];
        if (image.texture &&
            image_ranges_meet((image_range){image, 1, image.texture->desc.layers}, bound_images(binding)))
            return true;
    }
    return false;
}

/* A texel buffer needs no copy, since a dispatch that may write one runs in order. */
tbdr_error freeze_sampled_images(tbdr_device *device, dispatch *work) {
    for (uint32_t slot = 0; slot < TBDR_MAX_TEXTURE_SLOTS; slot++) {
        const texture_binding *const binding = &work->bindings.resources->textures[slot];
        if (!binding->texture || binding->texture->desc.kind == TBDR_TEXTURE_BUFFER ||
            !is_storage_too(work, binding))
            continue;
        resource_bindings *const own = recorder_keep(device, work->bindings.resources, sizeof *own);
        texture *const frozen = recorder_keep(device, binding->texture, sizeof *frozen);
        if (!own || !frozen ||
            !texture_freeze(frozen, binding->first_level, binding->level_count, device->heap))
            return refuse_memory(device, pass_subject(device));
        own->textures[slot].texture = frozen;
        work->bindings.resources = own;
    }
    return TBDR_OK;
}

void count_uniform_upload(tbdr_device *device) {
    device->frame.stats.host.upload_bytes += device->recorder.upload_bytes;
}

/* ---- Commands ---- */

static tbdr_error require_slot(tbdr_device *device, const char *function, uint32_t slot, uint32_t slots) {
    RETURN_IF_ERROR(require_open_pass(device, IN_ANY_PASS, function));
    if (slot < slots) return TBDR_OK;
    return refuse(device, pass_subject(device), TBDR_ERROR_LIMIT, "%s was given slot %u; use one below %u",
                  function, slot, slots);
}

tbdr_error require_view(tbdr_device *device, tbdr_buffer handle, uint32_t usage, uint64_t offset_bytes,
                        uint32_t alignment, buffer_view *view) {
    buffer *b;
    RETURN_IF_ERROR(require_buffer(device, pass_subject(device), handle, usage, &b));
    RETURN_IF_ERROR(require_range(device, pass_subject(device), b, offset_bytes, 0));
    if (offset_bytes % alignment != 0)
        return refuse(device, pass_subject(device), TBDR_ERROR_ALIGNMENT,
                      "buffer \"%s\" is bound at offset %" PRIu64 "; use a multiple of %u", b->desc.label,
                      offset_bytes, alignment);
    *view = (buffer_view){b->bytes + offset_bytes, b->memory.range.address + offset_bytes,
                          (uint32_t)(b->desc.size_bytes - offset_bytes), b->account};
    return TBDR_OK;
}

static tbdr_error set_pipeline(tbdr_device *device, tbdr_pipeline handle) {
    object *object;
    RETURN_IF_ERROR(require_open_pass(device, IN_ANY_PASS, "tbdr_set_pipeline"));
    RETURN_IF_ERROR(object_require(device, pass_subject(device), OBJECT_PIPELINE, handle.id, &object));
    recorder *const r = &device->recorder;
    if (object->pipeline.kind != r->kind)
        return refuse(device, pass_subject(device), TBDR_ERROR_NO_PIPELINE,
                      "\"%s\" is a %s pipeline; a %s pass needs one of its own kind", object->label,
                      tbdr_pass_kind_name(object->pipeline.kind), tbdr_pass_kind_name(r->kind));
    if (r->pipeline != &object->pipeline) r->state_snapshot = NULL;
    r->pipeline = &object->pipeline;
    return TBDR_OK;
}

static tbdr_error set_uniforms(tbdr_device *device, uint32_t slot, const void *data, size_t size_bytes) {
    RETURN_IF_ERROR(require_slot(device, "tbdr_set_uniforms", slot, TBDR_MAX_UNIFORM_SLOTS));
    if (!data && size_bytes != 0) return refuse_null(device, "tbdr_set_uniforms");
    if (size_bytes > TBDR_MAX_UNIFORM_BYTES)
        return refuse(device, pass_subject(device), TBDR_ERROR_LIMIT,
                      "%" PRIu64 " bytes of uniforms are more than a slot holds, %d; use a storage buffer",
                      (uint64_t)size_bytes, TBDR_MAX_UNIFORM_BYTES);
    recorder *const r = &device->recorder;
    uint8_t *const bytes = recorder_keep(device, data, size_bytes);
    if (!bytes) return refuse_memory(device, pass_subject(device));
    r->uniforms.slots[slot] =
        (buffer_view){bytes, UNIFORM_ADDRESS + r->uniform_bytes, (uint32_t)size_bytes, UNIFORM_SLOT};
    r->bindings_snapshot.uniforms = NULL;
    r->uniform_bytes += round_up(size_bytes, TBDR_UNIFORM_UNIT_BYTES);
    r->upload_bytes += size_bytes;
    return TBDR_OK;
}

static tbdr_error set_uniform_buffer(tbdr_device *device, uint32_t slot, tbdr_buffer handle,
                                     uint64_t offset_bytes) {
    RETURN_IF_ERROR(require_slot(device, "tbdr_set_uniform_buffer", slot, TBDR_MAX_UNIFORM_SLOTS));
    buffer_view *const view = &device->recorder.uniforms.slots[slot];
    RETURN_IF_ERROR(
        require_view(device, handle, TBDR_USAGE_UNIFORM, offset_bytes, TBDR_UNIFORM_UNIT_BYTES, view));
    view->size_bytes = min_u32(view->size_bytes, TBDR_MAX_UNIFORM_BYTES);
    device->recorder.bindings_snapshot.uniforms = NULL;
    return TBDR_OK;
}

/* A null `size_bytes` binds up to the buffer's end. */
static tbdr_error set_storage(tbdr_device *device, const char *function, uint32_t slot, tbdr_buffer handle,
                              uint64_t offset_bytes, const uint64_t *size_bytes) {
    RETURN_IF_ERROR(require_slot(device, function, slot, TBDR_MAX_STORAGE_SLOTS));
    buffer_view view;
    RETURN_IF_ERROR(require_view(device, handle, TBDR_USAGE_STORAGE, offset_bytes, sizeof(uint32_t), &view));
    if (size_bytes) {
        const buffer *const b = &object_find(device, OBJECT_BUFFER, handle.id)->buffer;
        RETURN_IF_ERROR(require_range(device, pass_subject(device), b, offset_bytes, *size_bytes));
        view.size_bytes = (uint32_t)*size_bytes;
    }
    device->recorder.resources.storage[slot] = view;
    device->recorder.bindings_snapshot.resources = NULL;
    return TBDR_OK;
}

const tbdr_attachment_stats *attachment_drawn_in(const tbdr_device *device, image_range images) {
    const recorder *const r = &device->recorder;
    for (uint32_t i = 0; i < r->attachment_count; i++) {
        const tbdr_attachment_stats *const stats = &r->attachments[i];
        const pass_attachment *const attachment = &r->pass.attachments[stats->slot];
        const surface first = stats->role == TBDR_ROLE_RESOLVE ? attachment->resolve : attachment->surface;
        if (!stats->read_only && image_ranges_meet((image_range){first, 1, r->pass.views}, images))
            return stats;
    }
    return NULL;
}

static tbdr_error check_not_written(tbdr_device *device, const texture_binding *binding) {
    const tbdr_attachment_stats *const attachment = attachment_drawn_in(device, bound_images(binding));
    if (!attachment) return TBDR_OK;
    return refuse(device, pass_subject(device), TBDR_ERROR_HAZARD,
                  "texture \"%s\" is attachment \"%s\" of this pass, so it cannot be sampled too; "
                  "read it from tile memory, or sample it in a later pass",
                  binding->texture->desc.label, attachment->label);
}

static tbdr_error find_sampler(tbdr_device *device, tbdr_sampler handle, texture_binding *binding) {
    if (handle.id == 0) return TBDR_OK;
    object *sampler;
    RETURN_IF_ERROR(object_require(device, pass_subject(device), OBJECT_SAMPLER, handle.id, &sampler));
    binding->sampler = sampler->sampler;
    if (binding->sampler.compare == TBDR_COMPARE_NONE || binding->texture->format->info.depth) return TBDR_OK;
    return refuse(device, pass_subject(device), TBDR_ERROR_FORMAT,
                  "sampler \"%s\" compares depths, but texture \"%s\" is %s; use a sampler without `compare`",
                  sampler->label, binding->texture->desc.label, binding->texture->format->info.name);
}

/* A null `level` binds them all. */
static tbdr_error set_texture(tbdr_device *device, const char *function, uint32_t slot, tbdr_texture handle,
                              tbdr_sampler sampler, const uint32_t *level) {
    RETURN_IF_ERROR(require_slot(device, function, slot, TBDR_MAX_TEXTURE_SLOTS));
    recorder *const r = &device->recorder;
    texture_binding binding = {.sampler = default_sampler};
    if (handle.id != 0) {
        texture_region region;
        RETURN_IF_ERROR(require_region(device, pass_subject(device),
                                       &(tbdr_region){.texture = handle, .level = level ? *level : 0},
                                       TBDR_USAGE_SAMPLED, &region));
        binding.texture = sampled_plane(region.surface.texture);
        binding.first_level = (uint8_t)region.surface.level;
        binding.level_count = (uint8_t)(level ? 1 : binding.texture->desc.levels);
        RETURN_IF_ERROR(find_sampler(device, sampler, &binding));
        RETURN_IF_ERROR(check_not_written(device, &binding));
        if (!ARRAY_RESERVE(device->heap, r->sampled, r->sampled.count + 1))
            return refuse_memory(device, pass_subject(device));
        r->sampled.items[r->sampled.count++] = binding;
    }
    r->resources.textures[slot] = binding;
    r->bindings_snapshot.resources = NULL;
    return TBDR_OK;
}

static tbdr_error set_sampler(tbdr_device *device, uint32_t slot, tbdr_sampler handle) {
    RETURN_IF_ERROR(require_slot(device, "tbdr_set_sampler", slot, TBDR_MAX_SAMPLER_SLOTS));
    object *found = NULL;
    if (handle.id != 0)
        RETURN_IF_ERROR(object_require(device, pass_subject(device), OBJECT_SAMPLER, handle.id, &found));
    device->recorder.resources.samplers[slot] = found ? &found->sampler : NULL;
    device->recorder.bindings_snapshot.resources = NULL;
    return TBDR_OK;
}

tbdr_error tbdr_set_pipeline(tbdr_device *device, tbdr_pipeline pipeline) {
    return command_result(device, set_pipeline(device, pipeline));
}
tbdr_error tbdr_set_uniforms(tbdr_device *device, uint32_t slot, const void *data, size_t size_bytes) {
    return command_result(device, set_uniforms(device, slot, data, size_bytes));
}
tbdr_error tbdr_set_uniform_buffer(tbdr_device *device, uint32_t slot, tbdr_buffer buffer,
                                   uint64_t offset_bytes) {
    return command_result(device, set_uniform_buffer(device, slot, buffer, offset_bytes));
}
tbdr_error tbdr_set_storage_buffer(tbdr_device *device, uint32_t slot, tbdr_buffer buffer,
                                   uint64_t offset_bytes) {
    return command_result(device, set_storage(device, __func__, slot, buffer, offset_bytes, NULL));
}
tbdr_error tbdr_set_storage_range(tbdr_device *device, uint32_t slot, tbdr_buffer buffer,
                                  uint64_t offset_bytes, uint64_t size_bytes) {
    return command_result(device, set_storage(device, __func__, slot, buffer, offset_bytes, &size_bytes));
}
tbdr_error tbdr_set_texture(tbdr_device *device, uint32_t slot, tbdr_texture texture, tbdr_sampler sampler) {
    return command_result(device, set_texture(device, __func__, slot, texture, sampler, NULL));
}
tbdr_error tbdr_set_texture_level(tbdr_device *device, uint32_t slot, tbdr_texture texture,
                                  tbdr_sampler sampler, uint32_t level) {
    return command_result(device, set_texture(device, __func__, slot, texture, sampler, &level));
}
tbdr_error tbdr_set_sampler(tbdr_device *device, uint32_t slot, tbdr_sampler sampler) {
    return command_result(device, set_sampler(device, slot, sampler));
}
