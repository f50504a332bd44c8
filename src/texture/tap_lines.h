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
        struct {
            i32x8 corner; /* the same in the lanes of a quad, and so is the next */
            i32x8 lines_per_row;
            i32x8 touched; /* by lane: bit 4y + x */
        } map;
    };
    bool mapped;
} tap_lines;

HOT_INLINE i32x8 min_across_quad(i32x8 a) {
    a = i32x8_min(a, I32X8_QUAD_SHUFFLE(a, a, 1, 0, 3, 2));
    return i32x8_min(a, I32X8_QUAD_SHUFFLE(a, a, 2, 3, 0, 1));
}

/* Takes the columns and rows of lines of a 2x2 footprint, in an image that is the same throughout each quad.
 * Fails if a quad's taps lie too far apart. */
HOT_INLINE bool map_tap_lines(tap_lines *lines, i32x8 first_line, i32x8 lines_per_row, const i32x8 columns[2],
                              const i32x8 rows[2]) {
    const i32x8 left = min_across_quad(columns[0]), top = min_across_quad(rows[0]);
    const i32x8 x0 = columns[0] - left, x1 = columns[1] - left, y0 = rows[0] - top, y1 = rows[1] - top;
    const i32x8 all = x0 | x1 | y0 | y1;
    if (any_lane(all | (3 - all))) return false;
    const i32x8 in_row = i32x8_shift_left(i32x8_splat(1), x0) | i32x8_shift_left(i32x8_splat(1), x1);
    lines->map.touched = i32x8_shift_left(in_row, y0 << 2) | i32x8_shift_left(in_row, y1 << 2);
    lines->map.corner = first_line + i32x8_dot_pairs(top, lines_per_row) + left;
    lines->map.lines_per_row = lines_per_row;
    return true;
}

/* One level, mapped or not. */
void log_tap_lines(request_log *log, memory_port port, const tap_lines *lines, uint32_t active);

/* Both levels of a sample at once: a quad's lanes take the top two rows of each map. */
HOT_INLINE void log_mapped_levels(request_log *log, memory_port port, const tap_lines *finer,
                                  const tap_lines *coarser, uint32_t finer_lanes, uint32_t coarser_lanes) {
    i32x8 fine = finer->map.touched, coarse = coarser->map.touched;
    if (finer_lanes != ALL_LANES) fine &= i32x8_mask_of(finer_lanes);
    if (coarser_lanes != ALL_LANES) coarse &= i32x8_mask_of(coarser_lanes);
    const i32x8 pairs =
        I32X8_QUAD_SHUFFLE(fine, coarse, 0, 1, 4, 5) | I32X8_QUAD_SHUFFLE(fine, coarse, 2, 3, 6, 7);
    const i32x8 touched = pairs | I32X8_QUAD_SHUFFLE(pairs, pairs, 1, 0, 3, 2);
    const i32x8 corners = I32X8_QUAD_SHUFFLE(finer->map.corner, coarser->map.corner, 0, 1, 6, 7);
    const i32x8 pitches =
        I32X8_QUAD_SHUFFLE(finer->map.lines_per_row, coarser->map.lines_per_row, 0, 1, 6, 7);
    const i32x8 row_shifts = {0, 4, 0, 4, 0, 4, 0, 4}, second_row = {0, -1, 0, -1, 0, -1, 0, -1};
    const i32x8 rest = touched >> row_shifts, rows = corners + (pitches & second_row);
    log_read_each(log, port, i32x8_select(-rest >> 31, rows, corners), rest & 15);
    FOR_EACH_BIT (lane, i32x8_sign_bits(-(rest >> 8 & 15)))
        log_read_lines(log, port, (uint32_t)(rows[lane] + 2 * pitches[lane]), (uint32_t)rest[lane] >> 8 & 15);
}

#endif
