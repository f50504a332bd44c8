/* Bills a tile's reads of the vertices in the parameter buffer. */
#ifndef TBDR_TILE_PARAMETER_READS_H
#define TBDR_TILE_PARAMETER_READS_H

#include "tile/worker.h"

/* Reads a record of each corner of the first `count` of eight entries. `offsets` says where each entry's
 * chunk has its records. Both arrays must be eight long. */
HOT_INLINE void bill_vertices(tile_worker *worker, const list_entry *entries, const uint32_t *offsets,
                              uint32_t count, uint32_t record_bytes) {
    request_log *const log = &worker->core->log;
    const uint32_t line_shift = log->line_shift;
    for (uint32_t n = 0; count == 1 && n < 3; n++) {
        const uint32_t start = offsets[0] + entry_vertex(entries[0], n) * record_bytes,
                       first = start >> line_shift;
        log_read_lines(log, parameter_port(), (uint32_t)(PARAMETER_ADDRESS >> line_shift) + first,
                       (2u << (((start + record_bytes - 1) >> line_shift) - first)) - 1);
    }
    if (count == 1) return;
    const i32x8 even = i32x8_load_quads(entries, entries + 4),
                odd = i32x8_load_quads(entries + 2, entries + 6);
    const i32x8 low = I32X8_QUAD_SHUFFLE(even, odd, 0, 2, 4, 6),
                high = I32X8_QUAD_SHUFFLE(even, odd, 1, 3, 5, 7);
    const i32x8 corners[3] = {low, low >> ENTRY_VERTEX_BITS,
                              i32x8_shift_right_unsigned(low, 2 * ENTRY_VERTEX_BITS) |
                                  i32x8_shift_left_by(high, 32 - 2 * ENTRY_VERTEX_BITS)};
    const i32x8 on = i32x8_less(i32x8_lane_numbers(), i32x8_splat((int32_t)count)),
                bases = i32x8_load(offsets);
    UNROLLED for (uint32_t n = 0; n < 3; n++) {
        const i32x8 start = i32x8_add(bases, i32x8_dot_pairs(corners[n] & ((1 << ENTRY_VERTEX_BITS) - 1),
                                                             i32x8_splat((int32_t)record_bytes))) &
                            on;
        const i32x8 first = i32x8_shift_right_unsigned(start, line_shift),
                    last = i32x8_shift_right_unsigned(
                        i32x8_add(start, i32x8_splat((int32_t)record_bytes - 1)), line_shift);
        const i32x8 lines = record_bytes == POSITION_BYTES
                                ? i32x8_splat(1)
                                : i32x8_shift_left(i32x8_splat(2), last - first) - 1;
        log_read_each(log, parameter_port(), first + (int32_t)(PARAMETER_ADDRESS >> line_shift), lines & on);
    }
}

#endif
