/* An allocator for a device that counts what it gives out, and can refuse one request. */
#ifndef TESTS_SUPPORT_COUNTING_HEAP_H
#define TESTS_SUPPORT_COUNTING_HEAP_H

#include <stdatomic.h>
#include <tbdr/device.h>

/* Zero is an empty heap that refuses nothing. */
typedef struct counting_heap {
    atomic_size_t requests;
    atomic_size_t live_bytes;
    atomic_size_t peak_bytes;
    size_t refused_request; /* counting from 1 */

} counting_heap;

tbdr_allocator counting_allocator(counting_heap *heap);

#endif
