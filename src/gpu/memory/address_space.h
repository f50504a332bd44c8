/* Simulated addresses. They follow from the order in which resources are created and destroyed, never from
 * host pointers, so every machine sees the same cache behaviour. */
#ifndef TBDR_MEMORY_ADDRESS_SPACE_H
#define TBDR_MEMORY_ADDRESS_SPACE_H

#include "base/heap.h"

/* Resources, then the parameter buffer, then inline uniforms. All lie below 2^37, so the number of a 64-byte
 * line fits in 31 bits. Line 0 is never used: it stands for "none". */
#define FIRST_RESOURCE_ADDRESS ((uint64_t)1 << 16)
#define PARAMETER_ADDRESS ((uint64_t)64 << 30)
#define UNIFORM_ADDRESS ((uint64_t)72 << 30)

enum { RESOURCE_ALIGNMENT_BYTES = 4096 };

typedef struct address_range {
    uint64_t address;
    uint64_t size_bytes;
} address_range;

#define EVERY_ADDRESS \
    ((address_range){FIRST_RESOURCE_ADDRESS, ((uint64_t)INT32_MAX << 6) - FIRST_RESOURCE_ADDRESS})

typedef struct address_space {
    ARRAY_OF(address_range) holes; /* by address; there is always room for one a live range */
    uint64_t used_bytes;           /* up to the end of the last live range */
    size_t live_ranges;
} address_space;

/* Takes the range that begins at *address if that is free, and otherwise the lowest hole that fits. */
tbdr_error address_space_take(address_space *space, const tbdr_allocator *heap, uint64_t size_bytes,
                              uint64_t *address);
void address_space_give_back(address_space *space, address_range range);

#endif
