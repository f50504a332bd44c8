/* A host shortcut for telling the L1 which lines a texture's taps touch.
 *
 * A trilinear sample has 64 taps a group, nearly all in lines that the group before used too. So instead of
 * looking each up, every lane sets bits in a map of the 8x8 lines around its quad, and the L1 hears of them
 * when a tap falls outside or the run ends. The L1 orders a run's reads itself, so nothing changes. */
#ifndef TBDR_TEXTURE_LINE_WINDOW_H
#define TBDR_TEXTURE_LINE_WINDOW_H

#include "memory/request_log.h"

/* The lines of a 2x2 footprint in each lane: the image's first line, and columns and rows of lines. */
typedef struct footprint_lines {
    i32x8 first_line;
    i32x8 lines_per_row;
    i32x8 column[2];
    i32x8 row[2];
} footprint_lines;

typedef struct line_window {
    i32x8 first_line; /* the same in the lanes of a quad, as are the next three; 0 while closed */
    i32x8 lines_per_row;
    i32x8 column;
    i32x8 row;
    i32x8 touched[2]; /* 4 rows of 8 bits each */
} line_window;

/* Hands the touched lines to the L1 and closes the window. */
void window_close(line_window *window, request_log *log, memory_port port);

/* The general way: each tap by itself. */
void log_footprint(request_log *log, memory_port port, const footprint_lines *lines, uint32_t active);

/* Moves the window to the footprint, or else takes the general way. */
void window_move_and_touch(line_window *window, request_log *log, memory_port port,
                           const footprint_lines *lines, uint32_t active);

/* Fails, and changes nothing, if an active lane's taps lie outside. */
HOT_INLINE bool window_touch(line_window *window, const footprint_lines *lines, uint32_t active) {
    const i32x8 x0 = lines->column[0] - window->column, x1 = lines->column[1] - window->column;
    const i32x8 y0 = lines->row[0] - window->row, y1 = lines->row[1] - window->row;
    const i32x8 outside = ((x0 | x1 | y0 | y1) & ~7) | (lines->first_line ^ window->first_line);
    if (~i32x8_sign_bits(i32x8_equal(outside, i32x8_splat(0))) & active) return false;
    const i32x8 one = LIKELY(active == ALL_LANES) ? i32x8_splat(1) : i32x8_mask_of(active) & 1;
    const i32x8 columns = i32x8_shift_left(one, x0) | i32x8_shift_left(one, x1);
    const i32x8 shift0 = i32x8_shift_left_by(y0, 3), shift1 = i32x8_shift_left_by(y1, 3);
    window->touched[0] |= i32x8_shift_left(columns, shift0) | i32x8_shift_left(columns, shift1);
    window->touched[1] |= i32x8_shift_left(columns, shift0 ^ 32) | i32x8_shift_left(columns, shift1 ^ 32);
    return true;
}

#endif
