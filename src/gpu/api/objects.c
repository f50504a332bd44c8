/* The table of a device's objects, and the handles that name them. */
#include "api/device.h"

static const char *const kind_names[] = {"buffer", "texture", "sampler", "pipeline"};

subject subject_of(object_kind kind, const char *label) {
    return (subject){kind_names[kind], label && *label ? label : kind_names[kind]};
}

static uint32_t slot_of(uint64_t id) { return (uint32_t)id; }

tbdr_error object_create(tbdr_device *device, object_kind kind, const char *label, object **created) {
    object_table *const table = &device->objects;
    const size_t slot = table->free_slots.count ? table->free_slots.items[table->free_slots.count - 1]
                                                : (size_t)max_u64(table->slots.count, FIRST_OBJECT_SLOT);
    const bool has_room = ARRAY_RESERVE(device->heap, table->slots, slot + 1) &&
                          ARRAY_RESERVE(device->heap, table->free_slots, slot + 1) &&
                          memory_reserve_slots(&device->memory, slot + 1);
    object *const new_object = has_room ? heap_allocate(device->heap, sizeof *new_object) : NULL;
    if (!new_object) return refuse_memory(device, subject_of(kind, label));
    new_object->id = (uint64_t)(table->serial % UINT32_MAX + 1) << 32 | slot;
    new_object->kind = kind;
    copy_label(new_object->label, label, kind_names[kind]);
    *created = new_object;
    return TBDR_OK;
}

static memory_resource *memory_of(object *object) {
    return object->kind == OBJECT_BUFFER    ? &object->buffer.memory
           : object->kind == OBJECT_TEXTURE ? &object->texture.memory
                                            : NULL;
}

void object_publish(tbdr_device *device, object *object) {
    object_table *const table = &device->objects;
    const uint32_t slot = slot_of(object->id);
    if (table->free_slots.count)
        table->free_slots.count--;
    else
        table->slots.count = slot + 1;
    table->serial = (uint32_t)(object->id >> 32);
    table->slots.items[slot] = object;
    memory_resource *const memory = memory_of(object);
    device->memory.ledger.resources.items[slot] = memory;
    if (!memory) return;
    memory->id = object->id;
    memory->label = object->label;
    device->memory.footprint_bytes += memory->footprint_bytes;
    frame_note_footprint(device);
}

void object_free(tbdr_device *device, object *object) {
    if (!object) return;
    const memory_resource *const memory = memory_of(object);
    if (memory && memory->range.address) address_space_give_back(&device->memory.addresses, memory->range);
    if (object->kind == OBJECT_BUFFER && !object->buffer.desc.borrowed)
        heap_release(device->heap, object->buffer.bytes);
    if (object->kind == OBJECT_TEXTURE) texture_release(&object->texture, device->heap);
    heap_release(device->heap, object);
}

object *object_find(const tbdr_device *device, object_kind kind, uint64_t id) {
    if (!device || slot_of(id) >= device->objects.slots.count) return NULL;
    object *const found = device->objects.slots.items[slot_of(id)];
    return found && found->id == id && found->kind == kind ? found : NULL;
}

tbdr_error object_require(tbdr_device *device, subject who, object_kind kind, uint64_t id, object **found) {
    *found = object_find(device, kind, id);
    if (*found) return TBDR_OK;
    if (id == 0)
        note_refusal(device, who, TBDR_ERROR_BAD_HANDLE,
                     "the %s handle is zero; create the %s first, and check that this worked",
                     kind_names[kind], kind_names[kind]);
    else
        note_refusal(device, who, TBDR_ERROR_BAD_HANDLE,
                     "the handle names no %s of this device; it may have been destroyed, so use a live one",
                     kind_names[kind]);
    return TBDR_ERROR_BAD_HANDLE;
}

static tbdr_error require_usage(tbdr_device *device, subject who, const object *object, uint32_t has,
                                uint32_t usage) {
    static const char *const names[] = {"VERTEX",  "INDEX",      "UNIFORM", "STORAGE",
                                        "SAMPLED", "ATTACHMENT", "COPY"};
    if ((usage & ~has) == 0) return TBDR_OK;
    if (has & TBDR_USAGE_TRANSIENT)
        return refuse(device, who, TBDR_ERROR_TRANSIENT,
                      "texture \"%s\" is transient, so it can only be an attachment; create it without "
                      "TBDR_USAGE_TRANSIENT",
                      object->label);
    return refuse(
        device, who, TBDR_ERROR_USAGE,
        "%s \"%s\" lacks TBDR_USAGE_%s; create it with that usage, in a format and shape that allow it",
        kind_names[object->kind], object->label, names[lowest_bit(usage & ~has)]);
}

tbdr_error require_buffer(tbdr_device *device, subject who, tbdr_buffer handle, uint32_t usage,
                          buffer **found) {
    object *object;
    RETURN_IF_ERROR(object_require(device, who, OBJECT_BUFFER, handle.id, &object));
    *found = &object->buffer;
    return require_usage(device, who, object, object->buffer.desc.usage, usage);
}

bool shows_nothing(const tbdr_device *device, const object *object) {
    return object->shown_id != 0 && !object_find(device, OBJECT_TEXTURE, object->shown_id);
}

tbdr_error require_texture(tbdr_device *device, subject who, tbdr_texture handle, uint32_t usage,
                           texture **found) {
    object *object;
    RETURN_IF_ERROR(object_require(device, who, OBJECT_TEXTURE, handle.id, &object));
    *found = &object->texture;
    if (shows_nothing(device, object))
        return refuse(
            device, who, TBDR_ERROR_BAD_HANDLE,
            "texture \"%s\" has been destroyed, so this view shows nothing; make one of a live texture",
            object->label);
    return require_usage(device, who, object, object->texture.desc.usage, usage);
}

void object_destroy(tbdr_device *device, object *object) {
    const memory_resource *const memory = memory_of(object);
    if (memory) {
        if (device->memory.l2_persists && !object->shown_id)
            memory_sweep(&device->memory, L2_DROP, memory->range);
        device->memory.footprint_bytes -= memory->footprint_bytes;
        frame_note_footprint(device);
    }
    device->objects.slots.items[slot_of(object->id)] = NULL;
    device->objects.free_slots.items[device->objects.free_slots.count++] = slot_of(object->id);
    object_free(device, object);
}

static tbdr_error destroy(tbdr_device *device, object_kind kind, uint64_t id, const char *function) {
    RETURN_IF_ERROR(require_no_pass(device, function));
    if (id == 0) return TBDR_OK;
    object *object;
    RETURN_IF_ERROR(object_require(device, function_subject(function), kind, id, &object));
    if (object->is_stencil_plane)
        return refuse(device, subject_of(kind, object->label), TBDR_ERROR_BAD_HANDLE,
                      "it is the stencil plane of another texture; destroy that one");
    if (kind == OBJECT_TEXTURE && object->texture.stencil)
        object_destroy(device, object_find(device, kind, object->texture.stencil->memory.id));
    object_destroy(device, object);
    return TBDR_OK;
}

tbdr_error tbdr_destroy_buffer(tbdr_device *device, tbdr_buffer buffer) {
    return destroy(device, OBJECT_BUFFER, buffer.id, __func__);
}
tbdr_error tbdr_destroy_texture(tbdr_device *device, tbdr_texture texture) {
    return destroy(device, OBJECT_TEXTURE, texture.id, __func__);
}
tbdr_error tbdr_destroy_sampler(tbdr_device *device, tbdr_sampler sampler) {
    return destroy(device, OBJECT_SAMPLER, sampler.id, __func__);
}
tbdr_error tbdr_destroy_pipeline(tbdr_device *device, tbdr_pipeline pipeline) {
    return destroy(device, OBJECT_PIPELINE, pipeline.id, __func__);
}
