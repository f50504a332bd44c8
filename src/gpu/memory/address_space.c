#include "memory/address_space.h"

#include <string.h>

#include "base/bits.h"

static uint64_t padded(uint64_t size_bytes) {
    return round_up(max_u64(size_bytes, 1), RESOURCE_ALIGNMENT_BYTES);
}

static void remove_hole(address_space *space, size_t index) {
    address_range *const holes = space->holes.items;
    memmove(&holes[index], &holes[index + 1], (--space->holes.count - index) * sizeof *holes);
}

static void insert_hole(address_space *space, size_t index, address_range hole) {
    address_range *const holes = space->holes.items;
    if (hole.size_bytes == 0) return;
    memmove(&holes[index + 1], &holes[index], (space->holes.count++ - index) * sizeof *holes);
    holes[index] = hole;
}

static uint64_t end_of(address_range range) { return range.address + range.size_bytes; }

/* False if some of it is taken, or no resource may lie there. */
static bool take_exactly(address_space *space, address_range range) {
    const uint64_t top = FIRST_RESOURCE_ADDRESS + space->used_bytes;
    if (range.address < FIRST_RESOURCE_ADDRESS || range.address % RESOURCE_ALIGNMENT_BYTES != 0 ||
        range.address > PARAMETER_ADDRESS || end_of(range) > PARAMETER_ADDRESS)
        return false;
    if (range.address >= top) {
        insert_hole(space, space->holes.count, (address_range){top, range.address - top});
        space->used_bytes = end_of(range) - FIRST_RESOURCE_ADDRESS;
        return true;
    }
    for (size_t index = 0; index < space->holes.count; index++) {
        const address_range hole = space->holes.items[index];
        if (range.address < hole.address || end_of(range) > end_of(hole)) continue;
        remove_hole(space, index);
        insert_hole(space, index, (address_range){end_of(range), end_of(hole) - end_of(range)});
        insert_hole(space, index, (address_range){hole.address, range.address - hole.address});
        return true;
    }
    return false;
}

tbdr_error address_space_take(address_space *space, const tbdr_allocator *heap, uint64_t size_bytes,
                              uint64_t *address) {
    if (!ARRAY_RESERVE(heap, space->holes, space->live_ranges + 1)) return TBDR_ERROR_OUT_OF_MEMORY;
    size_bytes = padded(size_bytes);
    if (take_exactly(space, (address_range){*address, size_bytes})) {
        space->live_ranges++;
        return TBDR_OK;
    }
    size_t index = 0;
    while (index < space->holes.count && space->holes.items[index].size_bytes < size_bytes) index++;
    if (index < space->holes.count) {
        address_range *const hole = &space->holes.items[index];
        *address = hole->address;
        hole->address += size_bytes;
        hole->size_bytes -= size_bytes;
        if (hole->size_bytes == 0) remove_hole(space, index);
    } else {
        *address = FIRST_RESOURCE_ADDRESS + space->used_bytes;
        if (*address + size_bytes > PARAMETER_ADDRESS) return TBDR_ERROR_MEMORY_LIMIT;
        space->used_bytes += size_bytes;
    }
    space->live_ranges++;
    return TBDR_OK;
}

void address_space_give_back(address_space *space, address_range range) {
    address_range *const holes = space->holes.items;
    range.size_bytes = padded(range.size_bytes);
    space->live_ranges--;
    size_t index = 0;
    while (index < space->holes.count && holes[index].address < range.address) index++;
    if (index < space->holes.count && holes[index].address == range.address + range.size_bytes) {
        range.size_bytes += holes[index].size_bytes;
        remove_hole(space, index);
    }
    if (index > 0 && holes[index - 1].address + holes[index - 1].size_bytes == range.address) {
        index--;
        range = (address_range){holes[index].address, holes[index].size_bytes + range.size_bytes};
        remove_hole(space, index);
    }
    if (range.address + range.size_bytes == FIRST_RESOURCE_ADDRESS + space->used_bytes) {
        space->used_bytes -= range.size_bytes;
        return;
    }
    insert_hole(space, index, range);
}
