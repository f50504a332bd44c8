/* The L2: set-associative, least recently used, write-back.
 *
 * A read miss or a write-back is one DRAM transfer. A write miss fetches nothing: the line keeps a mask of
 * the bytes that it has, and is fetched only if it is read before the mask fills.
 *
 * The sets form *slices* of 32. All the lines of a page fall in one slice, so threads can replay different
 * slices at once. With `lap` = page / slices, a line goes to
 *     slice  (page + lap) % slices,   and within it to set  (line + lap + lap / slices) % 32.
 * The skew spreads power-of-two strides, such as a texture's rows, over all sets. A cache of fewer than 32
 * sets is one slice, and a line goes to set  line % sets. */
#ifndef TBDR_MEMORY_L2_H
#define TBDR_MEMORY_L2_H

#include "memory/ledger.h"

enum { L2_MAX_WAYS = 16 };

/* A set's tags are kept by *rank*, the line used last first. What a written line remembers stays put, in a
 * way. */
typedef struct l2_set {
    uint64_t ways;    /* of each rank, 4 bits each; any order will do while no line is dirty or partial */
    uint32_t dirty;   /* bit n: way n */
    uint32_t partial; /* written in part and never fetched */
} l2_set;

/* What a dirty line remembers. */
typedef struct l2_written {
    uint64_t byte_mask;
    uint32_t resource;
    uint8_t stream;
    uint8_t saved_bytes;
} l2_written;

typedef struct l2_cache {
    uint32_t *tags; /* line numbers, `tag_stride` to a set; 0 is none */
    l2_set *sets;
    l2_written *written;
    uint32_t set_count;
    uint32_t slices;
    uint32_t ways;
    uint32_t tag_stride;
    uint32_t line_shift;
    bool shortcuts;    /* on, unless the device turns it off */
    bool may_be_dirty; /* false only if no line was dirty or partial when the running replay began */
} l2_cache;

bool l2_init(l2_cache *l2, const tbdr_allocator *heap, const tbdr_profile *profile);
void l2_destroy(l2_cache *l2, const tbdr_allocator *heap);

HOT_INLINE uint32_t l2_lap(const l2_cache *l2, uint32_t page) {
    return is_power_of_two(l2->slices) ? page >> lowest_bit(l2->slices) : page / l2->slices;
}

HOT_INLINE uint32_t l2_slice(const l2_cache *l2, uint32_t page) {
    const uint32_t skewed = page + l2_lap(l2, page);
    return skewed - l2_lap(l2, skewed) * l2->slices;
}

/* Whole lines that nobody is watching can be billed together. */
HOT_INLINE bool needs_each_line(const teller *teller, memory_port port) {
    return teller->ledger->observer || teller->ledger->resources.items[port.resource]->saved_bytes ||
           port.stream == TBDR_STREAM_ATTACHMENT || port.stream == TBDR_STREAM_RESOLVE ||
           port.stream == TBDR_STREAM_SPILL;
}

/* Serves reads and writes in order, and within each its lines from the lowest. */
void l2_serve(l2_cache *l2, teller *teller, const request *const *requests, size_t count);

/* A shortcut for l2_serve(), in l2_clean.c. Serves requests from the front as far as it can, and returns how
 * many that was. */
size_t l2_serve_while_clean(l2_cache *l2, teller *teller, const request *const *requests, size_t count);

typedef enum l2_sweep_kind {
    L2_WRITE_BACK, /* dirty lines go to DRAM and stay, clean */
    L2_EMPTY,      /* they go to DRAM, and no line stays */
    L2_DROP,       /* no line stays, and nothing is written: the contents are dead */
    L2_DROP_CLEAN  /* the host has changed DRAM under these lines */
} l2_sweep_kind;

/* Applies to the lines that lie in a range. The teller may be null where nothing is written. */
void l2_sweep(l2_cache *l2, teller *teller, l2_sweep_kind kind, address_range range);

bool l2_has_dirty_lines(const l2_cache *l2, address_range range);

#endif
