/* A device's life, and its errors. */
#include "api/device.h"

#include <stdarg.h>
#include <stdio.h>

#include <tbdr/work_limit.h>

#include "api/create_device.h"

enum { DEFAULT_LOOP_LIMIT = 1 << 20 };

static tbdr_device_desc complete_desc(const tbdr_device_desc *given) {
    tbdr_device_desc desc = given ? *given : (tbdr_device_desc){0};
    desc.profile = tbdr_complete_profile(desc.profile);
    desc.allocator = heap_or_default(desc.allocator);
    if (!desc.threads) desc.threads = min_u32(platform_core_count(), TBDR_MAX_THREADS);
    if (!desc.loop_limit) desc.loop_limit = DEFAULT_LOOP_LIMIT;
    return desc;
}

tbdr_error device_create(tbdr_device **created, const tbdr_device_desc *given) {
    const tbdr_device_desc desc = complete_desc(given);
    if (given && !given->allocator.allocate_zeroed != !given->allocator.release)
        return TBDR_ERROR_NULL_ARGUMENT;
    if (tbdr_check_profile(&desc.profile)) return TBDR_ERROR_BAD_PROFILE;
    if (desc.threads > TBDR_MAX_THREADS) return TBDR_ERROR_LIMIT;
    tbdr_device *const device = heap_allocate(&desc.allocator, sizeof *device);
    if (!device) return TBDR_ERROR_OUT_OF_MEMORY;
    device->desc = desc;
    device->heap = &device->desc.allocator;
    arena_init(&device->recorder.arena, device->heap);
    arena_init(&device->frame.arena, device->heap);
    renderer_init(&device->renderer, &device->desc, &device->memory, &device->cores);
    if (!memory_init(&device->memory, device->heap, &desc.profile, desc.threads, !desc.general_paths_only) ||
        !cores_init(&device->cores, &device->desc, &device->memory.ledger)) {
        tbdr_destroy_device(device);
        return TBDR_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; desc.profile.compression == TBDR_COMPRESSION_BLOCKS && i < device->cores.count; i++)
        device->cores.cores[i].log.redirecting_ledger = &device->memory.ledger;
    *created = device;
    return TBDR_OK;
}

void tbdr_destroy_device(tbdr_device *device) {
    if (!device) return;
    const tbdr_allocator heap = *device->heap;
    for (size_t slot = 0; slot < device->objects.slots.count; slot++)
        object_free(device, device->objects.slots.items[slot]);
    void *const arrays[] = {device->objects.slots.items,       device->objects.free_slots.items,
                            device->recorder.sampled.items,    device->recorder.draws.items,
                            device->frame.passes.items,        device->frame.resources.items,
                            device->frame.host_reads.items,    device->frame.sort_keys.items,
                            device->recorder.dispatches.items, device->frame.texture_reads.items,
                            device->saved_texels.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) heap_release(&heap, arrays[i]);
    arena_destroy(&device->recorder.arena);
    arena_destroy(&device->frame.arena);
    renderer_destroy(&device->renderer);
    compute_state_destroy(&device->compute, &heap);
    cores_destroy(&device->cores, &heap);
    memory_destroy(&device->memory);
    heap_release(&heap, device);
}

const tbdr_device_desc *tbdr_get_device_desc(const tbdr_device *device) {
    return device ? &device->desc : NULL;
}

tbdr_error tbdr_set_observer(tbdr_device *device, const tbdr_observer *observer) {
    RETURN_IF_ERROR(require_no_pass(device, __func__));
    device->observer = observer ? *observer : (tbdr_observer){0};
    const tbdr_observer *const o = &device->observer;
    /* Hearing only of passes does not slow them. */
    device->observed = o->triangle_binned || o->tile_begin || o->tile_triangle || o->quad || o->tile_end ||
                       o->group || o->group_end || o->instruction || o->sample || o->transfer ||
                       o->assignment || o->loop || o->access;
    return TBDR_OK;
}

tbdr_error tbdr_set_work_limit(tbdr_device *device, uint64_t instructions) {
    RETURN_IF_ERROR(require_no_pass(device, __func__));
    for (uint32_t i = 0; i < device->cores.count; i++) device->cores.cores[i].work_limit = instructions;
    return TBDR_OK;
}

tbdr_error tbdr_set_hooks(tbdr_device *device, const tbdr_hooks *hooks) {
    RETURN_IF_ERROR(require_no_pass(device, __func__));
    device->hooks = hooks ? *hooks : (tbdr_hooks){0};
    return TBDR_OK;
}

tbdr_error tbdr_spoil_signatures(tbdr_device *device) {
    RETURN_IF_ERROR(require_no_pass(device, __func__));
    for (size_t slot = 0; slot < device->objects.slots.count; slot++) {
        object *const found = device->objects.slots.items[slot];
        if (found && found->kind == OBJECT_TEXTURE) texture_spoil_signatures(&found->texture);
    }
    return TBDR_OK;
}

/* ---- Errors ---- */

tbdr_error tbdr_first_error(const tbdr_device *device) {
    return device ? device->first_error : TBDR_ERROR_NULL_ARGUMENT;
}
const char *tbdr_error_message(const tbdr_device *device) {
    return device ? device->message : "the device is null; create one with tbdr_create_device";
}

void tbdr_clear_error(tbdr_device *device) {
    if (!device) return;
    device->first_error = TBDR_OK;
    device->message[0] = '\0';
}

void note_refusal(tbdr_device *device, subject who, tbdr_error error, const char *format, ...) {
    device->frame.stats.out_of_host_memory |= error == TBDR_ERROR_OUT_OF_MEMORY;
    if (device->first_error) return;
    device->first_error = error;
    if (who.label)
        snprintf(device->message, sizeof device->message, "%s \"%.*s\": ", who.kind, TBDR_MAX_LABEL_BYTES,
                 who.label);
    else
        snprintf(device->message, sizeof device->message, "%s: ", who.kind);
    const size_t length = strlen(device->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(device->message + length, sizeof device->message - length, format,
              arguments); /* NOLINT(clang-analyzer-valist.Uninitialized): it is started above */
    va_end(arguments);
}

tbdr_error refuse_fault(tbdr_device *device, subject who, const work_fault *fault) {
    const tbdr_shader_fault *const cause = &fault->fault;
    const char *const stage = tbdr_stage_name(fault->program->stage);
    if (cause->line == 0)
        return refuse(device, who, TBDR_ERROR_SHADER_FAULT, "pipeline \"%s\": %s shader \"%s\": %s",
                      fault->pipeline, stage, fault->program->name, cause->message);
    return refuse(device, who, TBDR_ERROR_SHADER_FAULT, "pipeline \"%s\": %s shader \"%s\" at %s:%u: %s",
                  fault->pipeline, stage, fault->program->name, cause->file ? cause->file : "?", cause->line,
                  cause->message);
}

tbdr_error require_no_pass(tbdr_device *device, const char *function) {
    if (!device) return TBDR_ERROR_NULL_ARGUMENT;
    if (!device->recorder.open) return TBDR_OK;
    return refuse(
        device, pass_subject(device), TBDR_ERROR_PASS_OPEN,
        "%s cannot be called while the pass is open; call it before the pass begins, or after it ends",
        function);
}

void name_stencil_plane(char name[TBDR_MAX_LABEL_BYTES], const char *label) {
    char whole[TBDR_MAX_LABEL_BYTES + sizeof TBDR_STENCIL_SUFFIX];
    snprintf(whole, sizeof whole, "%s" TBDR_STENCIL_SUFFIX, label);
    copy_label(name, whole, "");
}

void copy_label(char copy[TBDR_MAX_LABEL_BYTES], const char *label, const char *otherwise) {
    if (!label || !*label) label = otherwise;
    size_t length = 0;
    while (label[length] && length < TBDR_MAX_LABEL_BYTES - 1) length++;
    while (length > 0 && (label[length] & 0xc0) == 0x80) length--;
    memmove(copy, label, length);
    copy[length] = '\0';
}
