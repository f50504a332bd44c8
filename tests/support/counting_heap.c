#include "counting_heap.h"

#include <stdlib.h>

/* Precedes each block, and keeps it aligned as calloc would. */
typedef union block_header {
    size_t size_bytes;
    max_align_t alignment;
} block_header;

static void *allocate_zeroed(void *user, size_t size_bytes) {
    counting_heap *heap = user;
    if (atomic_fetch_add(&heap->requests, 1) + 1 == heap->refused_request) return NULL;
    if (size_bytes > SIZE_MAX / 2) return NULL;
    block_header *header = calloc(1, sizeof *header + size_bytes);
    if (!header) return NULL;
    header->size_bytes = size_bytes;
    size_t live = atomic_fetch_add(&heap->live_bytes, size_bytes) + size_bytes;
    size_t peak = atomic_load(&heap->peak_bytes);
    while (live > peak && !atomic_compare_exchange_weak(&heap->peak_bytes, &peak, live)) continue;
    return header + 1;
}

static void release(void *user, void *memory) {
    if (!memory) return;
    block_header *header = (block_header *)memory - 1;
    atomic_fetch_sub(&((counting_heap *)user)->live_bytes, header->size_bytes);
    free(header);
}

tbdr_allocator counting_allocator(counting_heap *heap) {
    return (tbdr_allocator){heap, allocate_zeroed, release};
}
