/* What an L2 holds, in one form for all three ways of keeping it, so that a snapshot can save it and put it
 * back. A line's *rank* is its place in its set, from the most recently used. */
#ifndef TBDR_MEMORY_HELD_LINES_H
#define TBDR_MEMORY_HELD_LINES_H

#include "memory/memory.h"

enum { MOST_SECTORS = 4 };

/* A line without sectors is one sector. Captures store this struct as it is. */
typedef struct held_line {
    uint64_t byte_masks[MOST_SECTORS];
    uint8_t saved_bytes[MOST_SECTORS];
    uint32_t number; /* 0 in an empty way */
    uint32_t dirty;  /* bit n: sector n */
    uint32_t stream; /* that pays for the write-back */
} held_line;

_Static_assert(sizeof(held_line) == 48, "no padding, on any host");

held_line memory_get_line(const memory_system *memory, uint32_t set, uint32_t rank);

/* For a set that has been emptied, rank after rank. `owner` is the slot of the resource that the line is of.
 */
void memory_put_line(memory_system *memory, uint32_t set, uint32_t rank, const held_line *line,
                     uint32_t owner);

held_line sectored_l2_get_line(const sectored_l2 *l2, uint32_t set, uint32_t rank);
void sectored_l2_put_line(sectored_l2 *l2, uint32_t set, uint32_t rank, const held_line *line,
                          uint32_t owner);

#endif
