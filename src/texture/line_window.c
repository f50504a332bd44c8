#include "texture/line_window.h"

static void hand_over_quad(const line_window *window, uint32_t lane, uint64_t touched, request_log *log,
                           memory_port port) {
    const int32_t corner =
        window->first_line[lane] + window->row[lane] * window->lines_per_row[lane] + window->column[lane];
    while (touched != 0) {
        const uint32_t bit = lowest_bit(touched), row = bit / 8;
        const uint64_t in_row = touched & (uint64_t)0xff << 8 * row;
        log_read_lines(log, port, (uint32_t)(corner + (int32_t)row * window->lines_per_row[lane]) + bit % 8,
                       (uint32_t)(in_row >> bit));
        touched ^= in_row;
    }
}

void window_close(line_window *window, request_log *log, memory_port port) {
    const u32x8 top = (u32x8)or_across_quad(window->touched[0]),
                bottom = (u32x8)or_across_quad(window->touched[1]);
    const uint64_t first = top[0] | (uint64_t)bottom[0] << 32, second = top[4] | (uint64_t)bottom[4] << 32;
    const bool shared = (window->first_line[0] == window->first_line[4]) &
                        (window->column[0] == window->column[4]) & (window->row[0] == window->row[4]);
    hand_over_quad(window, 0, shared ? first | second : first, log, port);
    hand_over_quad(window, 4, shared ? 0 : second, log, port);
    window->first_line = window->touched[0] = window->touched[1] = i32x8_splat(0);
}

void log_footprint(request_log *log, memory_port port, const footprint_lines *lines, uint32_t active) {
    for (uint32_t tap = 0; tap < 4; tap++)
        log_read_lanes(
            log, port,
            lines->first_line + lines->row[tap / 2] * lines->lines_per_row + lines->column[tap % 2], active);
}

void window_move_and_touch(line_window *window, request_log *log, memory_port port,
                           const footprint_lines *lines, uint32_t active) {
    enum { CENTRE = 3 };
    window_close(window, log, port);
    window->first_line = I32X8_QUAD_SPLAT(lines->first_line, 0);
    window->lines_per_row = I32X8_QUAD_SPLAT(lines->lines_per_row, 0);
    window->column = I32X8_QUAD_SPLAT(lines->column[0], 0) - CENTRE;
    window->row = I32X8_QUAD_SPLAT(lines->row[0], 0) - CENTRE;
    if (!window_touch(window, lines, active)) log_footprint(log, port, lines, active);
}
