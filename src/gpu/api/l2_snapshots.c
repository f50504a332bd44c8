/* Saving and restoring an L2 that persists: see <tbdr/snapshot.h>. Its lines go set by set, each by rank. */
#include <tbdr/snapshot.h>

#include "api/device.h"
#include "base/sort.h"
#include "memory/held_lines.h"

static uint64_t shape_of(const memory_system *memory) {
    const l2_shape shape = memory->l2.shape;
    if (!memory->l2_persists) return 0;
    return (uint64_t)shape.set_count << 16 | shape.ways << 8 | shape.line_shift << 1 |
           (memory->sectored != NULL);
}

tbdr_error tbdr_save_l2(tbdr_device *device, tbdr_l2_state *state) {
    RETURN_IF_ERROR(require_no_pass(device, __func__));
    if (!state) return refuse_null(device, __func__);
    const memory_system *const memory = &device->memory;
    *state = (tbdr_l2_state){.shape = shape_of(memory)};
    size_t size_bytes = 0;
    for (uint32_t set = 0; memory->l2_persists && set < memory->l2.shape.set_count; set++) {
        for (uint32_t rank = 0; rank < memory->l2.shape.ways; rank++) {
            const held_line line = memory_get_line(memory, set, rank);
            if (line.number == 0) break;
            if (!ARRAY_RESERVE(device->heap, device->saved_texels, size_bytes + sizeof line))
                return refuse_memory(device, function_subject(__func__));
            memcpy(&device->saved_texels.items[size_bytes], &line, sizeof line);
            size_bytes += sizeof line;
        }
    }
    state->lines = (tbdr_bytes){device->saved_texels.items, size_bytes};
    return TBDR_OK;
}

/* ---- Whose line it is ---- */

/* The resources by address, each as its first 4 KiB page and its slot. */
typedef struct owner_list {
    uint64_t *keys;
    size_t count;
} owner_list;

static owner_list list_owners(const tbdr_device *device) {
    const size_t slots = (size_t)max_u64(device->objects.slots.count, FIRST_OBJECT_SLOT);
    owner_list owners = {heap_allocate(device->heap, slots * sizeof(uint64_t)), 0};
    for (uint32_t slot = 0; owners.keys && slot < slots; slot++) {
        const object *const object = slot < FIRST_OBJECT_SLOT ? NULL : device->objects.slots.items[slot];
        const bool is_live = slot < FIRST_OBJECT_SLOT || (object && !object->shown_id);
        const memory_resource *const resource = is_live ? device->memory.ledger.resources.items[slot] : NULL;
        if (resource && resource->range.address)
            owners.keys[owners.count++] = resource->range.address / RESOURCE_ALIGNMENT_BYTES << 32 | slot;
    }
    sort_keys(owners.keys, owners.count);
    return owners;
}

/* The last that begins at or before the address, or else the first. */
static uint32_t owner_of(owner_list owners, uint64_t address) {
    size_t low = 0, high = owners.count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(owners.keys[middle] >> 32 <= address / RESOURCE_ALIGNMENT_BYTES ? &low : &high) = middle;
    }
    return (uint32_t)owners.keys[low];
}

/* A line with a header byte must be one of the texture's own, and not of what follows them. */
static address_range writable_range(const tbdr_device *device, uint32_t slot) {
    address_range range = device->memory.ledger.resources.items[slot]->range;
    if (slot < FIRST_OBJECT_SLOT) return (address_range){range.address, UINT32_MAX};
    const object *const object = device->objects.slots.items[slot];
    if (object->kind == OBJECT_TEXTURE && !object->texture.suits_blocks)
        range.size_bytes = (uint64_t)object->texture.line_count << object->texture.line_shift;
    return range;
}

/* ---- Restoring ---- */

/* Whatever it says, a line is left dirty only where its owner could have written. */
static void put_line(tbdr_device *device, owner_list owners, uint32_t set, uint32_t rank, held_line line) {
    const uint32_t line_shift = device->memory.l2.shape.line_shift,
                   sector_shift = request_line_shift(&device->desc.profile);
    const uint64_t address = (uint64_t)line.number << line_shift;
    const uint32_t owner = owner_of(owners, address);
    const address_range range = writable_range(device, owner);
    uint32_t writable = 0;
    for (uint32_t n = 0; n < 1u << (line_shift - sector_shift); n++) {
        writable |= (uint32_t)(address + (n << sector_shift) - range.address < range.size_bytes) << n;
        line.saved_bytes[n] = (uint8_t)min_u32(line.saved_bytes[n], 1u << sector_shift);
    }
    line.dirty &= writable;
    line.stream = min_u32(line.stream, TBDR_STREAM_COUNT - 1);
    memory_put_line(&device->memory, set, rank, &line, owner);
}

static bool can_follow(const uint32_t *numbers, uint32_t count, uint32_t number, l2_shape shape) {
    const line_range all = lines_of_range(EVERY_ADDRESS, shape.line_shift);
    for (uint32_t rank = 0; rank < count; rank++)
        if (numbers[rank] == number) return false;
    return count < shape.ways && number - all.first < all.count;
}

tbdr_error tbdr_restore_l2(tbdr_device *device, const tbdr_l2_state *state) {
    RETURN_IF_ERROR(require_no_pass(device, __func__));
    if (!state) return refuse_null(device, __func__);
    memory_system *const memory = &device->memory;
    if (!memory->l2_persists || state->shape != shape_of(memory)) return TBDR_OK;
    const owner_list owners = list_owners(device);
    if (!owners.keys) return refuse_memory(device, function_subject(__func__));
    memory_sweep(memory, L2_DROP, EVERY_ADDRESS);
    uint32_t set = 0, rank = 0, numbers[L2_MAX_WAYS];
    for (size_t i = 0; i < state->lines.size_bytes / sizeof(held_line); i++) {
        held_line line;
        memcpy(&line, (const uint8_t *)state->lines.data + i * sizeof line, sizeof line);
        const uint32_t own_set = l2_set_of_line(&memory->l2.shape, line.number);
        if (own_set > set) set = own_set, rank = 0;
        if (own_set < set || !can_follow(numbers, rank, line.number, memory->l2.shape)) continue;
        put_line(device, owners, set, rank, line);
        numbers[rank++] = line.number;
    }
    heap_release(device->heap, owners.keys);
    return TBDR_OK;
}
