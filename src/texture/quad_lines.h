/* Bills the lines that eight quads' taps lie in, in one level.
 *
 * A quad has 16 taps, but they nearly always lie within 3x3 lines. So each quad's are gathered in a small
 * map, which the L1 hears of a row at a time. */
#ifndef TBDR_TEXTURE_QUAD_LINES_H
#define TBDR_TEXTURE_QUAD_LINES_H

#include "texture/taps.h"

enum { MAP_SIDE = 3, MAP_ROW_SHIFT = 3 };

/* One quad in each lane. */
typedef struct quad_places {
    i32x8 fixed[QUAD_LANES][2]; /* each pixel's fixed_position(), in x and y */
    i32x8 active;               /* bit n: pixel n asks */
    i32x8 first_line;
    i32x8 lines_per_row;
    i32x8 last_row; /* of lines, where the texture wraps */
} quad_places;

typedef struct line_map {
    i32x8 corner[2]; /* a column and a row of lines */
    i32x8 touched;   /* bit 8y + x */
    i32x8 too_wide;  /* the lanes whose taps do not fit, and which have touched nothing */
} line_map;

/* Maps `count` pixels from `first` on. */
HOT_INLINE line_map map_lines(const texture *t, const quad_places *quads, uint32_t first, uint32_t count,
                              i32x8 active) {
    const i32x8 shifts[2] = {i32x8_splat((int32_t)(FRACTION_BITS + t->line_shift_x)),
                             i32x8_splat((int32_t)(FRACTION_BITS + t->line_shift_y))};
    line_map map = {0};
    i32x8 origin[2];
    UNROLLED for (uint32_t axis = 0; axis < 2; axis++) {
        i32x8 lowest = quads->fixed[first][axis], highest = lowest;
        UNROLLED for (uint32_t n = first + 1; n < first + count; n++) {
            lowest = i32x8_min(lowest, quads->fixed[n][axis]);
            highest = i32x8_max(highest, quads->fixed[n][axis]);
        }
        map.corner[axis] = lowest >> shifts[axis];
        origin[axis] = i32x8_shift_left(map.corner[axis], shifts[axis]);
        map.too_wide |=
            i32x8_less(map.corner[axis] + (MAP_SIDE - 1), (highest + (FRACTION_ONE - 1)) >> shifts[axis]);
    }
    active &= ~map.too_wide;
    UNROLLED for (uint32_t n = first; n < first + count; n++) {
        i32x8 lines[2][2];
        UNROLLED for (uint32_t axis = 0; axis < 2; axis++) {
            const i32x8 from_corner = i32x8_sub(quads->fixed[n][axis], origin[axis]);
            lines[axis][0] = from_corner >> shifts[axis];
            lines[axis][1] = i32x8_add(from_corner, i32x8_splat(FRACTION_ONE - 1)) >> shifts[axis];
        }
        const i32x8 one = active >> n & 1,
                    in_row = i32x8_shift_left(one, lines[0][0]) | i32x8_shift_left(one, lines[0][1]);
        map.touched |= i32x8_shift_left(in_row, i32x8_shift_left_by(lines[1][0], MAP_ROW_SHIFT)) |
                       i32x8_shift_left(in_row, i32x8_shift_left_by(lines[1][1], MAP_ROW_SHIFT));
    }
    return map;
}

HOT_INLINE i32x8 row_of_map(i32x8 touched, i32x8 row) {
    return touched >> (row << MAP_ROW_SHIFT) & ((1 << MAP_SIDE) - 1);
}

/* Neighbouring quads merge best if a row of lines comes at the same step for all, so even rows go first. */
HOT_INLINE i32x8 row_at_step(const line_map *map, uint32_t step) {
    return step < 2 ? (map->corner[1] & 1) ^ (int32_t)step : i32x8_splat((int32_t)step);
}

/* For a map that lies within its image. */
HOT_INLINE void log_inner_map(request_log *log, memory_port port, const quad_places *quads,
                              const line_map *map) {
    UNROLLED for (uint32_t step = 0; step < MAP_SIDE; step++) {
        const i32x8 row = row_at_step(map, step), lines = row_of_map(map->touched, row);
        if (step == 2 && !any_lane(-lines)) break;
        log_read_each(log, port,
                      quads->first_line + i32x8_dot_pairs(map->corner[1] + row, quads->lines_per_row) +
                          map->corner[0],
                      lines);
    }
}

/* For a repeating image whose sides are powers of two. Its rows are whole pages or lie within one, so each
 * row of the map is cut at the same place: at the end of a page, or of the image. */
HOT_INLINE void log_wrapping_map(request_log *log, memory_port port, const quad_places *quads,
                                 const line_map *map) {
    const i32x8 last_column = quads->lines_per_row - 1, column = map->corner[0] & last_column;
    const i32x8 before_cut = (~column & last_column & (PAGE_LINES - 1)) + 1;
    const i32x8 kept = i32x8_shift_left(i32x8_splat(1), i32x8_min(before_cut, i32x8_splat(MAP_SIDE))) - 1;
    i32x8 starts[MAP_SIDE], beyond[MAP_SIDE];
    log_make_room(log);
    UNROLLED for (uint32_t step = 0; step < MAP_SIDE; step++) {
        const i32x8 row = row_at_step(map, step), lines = row_of_map(map->touched, row);
        starts[step] = quads->first_line +
                       i32x8_dot_pairs((map->corner[1] + row) & quads->last_row, quads->lines_per_row);
        beyond[step] = lines & ~kept;
        const i32x8 first = starts[step] + column, pages = first >> PAGE_SHIFT,
                    in_page = i32x8_shift_left(lines & kept, first & (PAGE_LINES - 1));
        log_read_pages(log, port, pages, step < 2 ? merge_lanes(pages, in_page) : in_page);
    }
    if (!any_lane(-(beyond[0] | beyond[1] | beyond[2]))) return;
    /* In an image one line wide, all that lies beyond is that line again. */
    const i32x8 most = last_column * 2 + 1;
    UNROLLED for (uint32_t step = 0; step < MAP_SIDE; step++) {
        const i32x8 first = starts[step] + ((column + before_cut) & last_column);
        const i32x8 lines = i32x8_min(beyond[step] >> i32x8_min(before_cut, i32x8_splat(MAP_SIDE)), most);
        log_read_pages(log, port, first >> PAGE_SHIFT, i32x8_shift_left(lines, first & (PAGE_LINES - 1)));
    }
}

HOT_INLINE void log_map(request_log *log, memory_port port, const quad_places *quads, const line_map *map,
                        bool wraps) {
    if (wraps)
        log_wrapping_map(log, port, quads, map);
    else
        log_inner_map(log, port, quads, map);
}

HOT_INLINE void log_quad_lines(request_log *log, const texture *t, const quad_places *quads, bool wraps) {
    const line_map map = map_lines(t, quads, 0, QUAD_LANES, quads->active);
    log_map(log, texture_port(t), quads, &map, wraps);
    const i32x8 left_out = map.too_wide & quads->active;
    if (LIKELY(!any_lane(-left_out))) return;
    for (uint32_t pixel = 0; pixel < QUAD_LANES; pixel++) {
        const line_map own = map_lines(t, quads, pixel, 1, left_out);
        log_map(log, texture_port(t), quads, &own, wraps);
    }
}

#endif
