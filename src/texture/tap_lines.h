/* The lines that a group's taps lie in, on their way to the L1.
 *
 * A trilinear sample has 64 taps a group, but a quad's nearly always lie in a few neighbouring lines. So as a
 * shortcut each quad's are gathered in a map of 4x4 lines, which the L1 hears of a row at a time. */
#ifndef TBDR_TEXTURE_TAP_LINES_H
#define TBDR_TEXTURE_TAP_LINES_H

#include "memory/request_log.h"

typedef struct tap_lines {
    union {
        i32x8 by_tap[4];
        struct { /* each the same in the lanes of a quad */
            int32_t corner[TBDR_LANES];
            int32_t lines_per_row[TBDR_LANES];
            uint32_t touched[TBDR_LANES]; /* bit 4y + x */
        } map;
    };
    bool mapped;
} tap_lines;

/* Takes the columns and rows of lines of a 2x2 footprint, in an image that is the same throughout each quad.
 * Fails if a lane's taps lie too far from those of its quad's first lane. */
HOT_INLINE bool map_tap_lines(tap_lines *lines, i32x8 first_line, i32x8 lines_per_row, const i32x8 columns[2],
                              const i32x8 rows[2], uint32_t active) {
    const i32x8 left = I32X8_QUAD_SPLAT(columns[0], 0) - 1, top = I32X8_QUAD_SPLAT(rows[0], 0) - 1;
    const i32x8 x0 = columns[0] - left, x1 = columns[1] - left, y0 = rows[0] - top, y1 = rows[1] - top;
    if (~i32x8_sign_bits(i32x8_equal((x0 | x1 | y0 | y1) >> 2, i32x8_splat(0))) & active) return false;
    const i32x8 one = LIKELY(active == ALL_LANES) ? i32x8_splat(1) : i32x8_mask_of(active) & 1;
    const i32x8 in_row = i32x8_shift_left(one, x0) | i32x8_shift_left(one, x1);
    i32x8_store(lines->map.touched, or_across_quad(i32x8_shift_left(in_row, i32x8_shift_left_by(y0, 2)) |
                                                   i32x8_shift_left(in_row, i32x8_shift_left_by(y1, 2))));
    i32x8_store(lines->map.corner, first_line + top * lines_per_row + left);
    i32x8_store(lines->map.lines_per_row, lines_per_row);
    return true;
}

HOT_INLINE void log_mapped_quad(request_log *log, memory_port port, const tap_lines *lines, uint32_t lane) {
    uint32_t touched = lines->map.touched[lane];
    if (touched == 0) return;
    const uint32_t lines_per_row = (uint32_t)lines->map.lines_per_row[lane];
    const uint32_t row = lowest_bit(touched) / 4,
                   column = lowest_bit(touched | touched >> 4 | touched >> 8 | touched >> 12);
    uint32_t line = (uint32_t)lines->map.corner[lane] + row * lines_per_row + column;
    touched >>= 4 * row + column;
    /* Whether there is a second row cannot be predicted, so without one the first is named again. */
    log_read_lines(log, port, line, touched & 15);
    do {
        touched >>= 4;
        line += lines_per_row & -(uint32_t)(touched != 0);
        log_read_lines(log, port, line, touched & 15);
    } while (UNLIKELY(touched > 15));
}

/* `active` may leave out whole quads of those that a map was made for. */
HOT_INLINE void log_tap_lines(request_log *log, memory_port port, const tap_lines *lines, uint32_t active) {
    if (UNLIKELY(!lines->mapped)) {
        for (uint32_t tap = 0; tap < 4; tap++) log_read_lanes(log, port, lines->by_tap[tap], active);
        return;
    }
    if (active & 0x0f) log_mapped_quad(log, port, lines, 0);
    if (active & 0xf0) log_mapped_quad(log, port, lines, QUAD_LANES);
}

#endif
