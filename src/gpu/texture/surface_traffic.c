#include "texture/surface_traffic.h"

#include "texture/block_traffic.h"
#include "texture/compression.h"
#include "texture/superblocks.h"

uint32_t line_saving(const texture *t, const uint8_t *line) {
    uint8_t packed[MAX_LINE_BYTES];
    const uint32_t line_bytes = 1u << t->line_shift;
    return t->compressible ? line_bytes - compress_line(line, line_bytes, texture_pixel_bytes(t), packed) : 0;
}

/* The part of one line that a move covers. */
typedef struct line_part {
    surface surface;
    memory_port port;
    pixel_rect rect;
    uint32_t line;
    bool whole;
} line_part;

static uint32_t saving_of(const line_part *part) {
    const texture *const t = part->surface.texture;
    if (!part->whole || !t->compressible) return 0;
    uint8_t line[MAX_LINE_BYTES];
    const size_t row_bytes = (size_t)part->rect.width * texture_pixel_bytes(t);
    for (uint32_t row = 0; row < part->rect.height; row++)
        memcpy(line + row * row_bytes, surface_texel(part->surface, 0, part->rect.x, part->rect.y + row),
               row_bytes);
    return line_saving(t, line);
}

static uint32_t row_bytes_of(const line_part *part) {
    const texture *const t = part->surface.texture;
    return divide_up(part->rect.width, t->format->info.block_size) * texture_pixel_bytes(t);
}

/* The padding beyond the texture's edge counts as written, so that a line there can fill. */
static uint64_t byte_mask_of(const request_log *log, line_part part) {
    const texture *const t = part.surface.texture;
    const texture_level *const level = surface_level(part.surface);
    if (part.rect.x + part.rect.width == level->width)
        part.rect.width = (uint32_t)round_up(level->width, 1u << t->line_shift_x) - part.rect.x;
    if (part.rect.y + part.rect.height == level->height)
        part.rect.height = (uint32_t)round_up(level->height, 1u << t->line_shift_y) - part.rect.y;
    uint64_t mask = 0;
    for (uint32_t row = 0; row < part.rect.height; row += t->format->info.block_size)
        mask |= log_byte_mask(log, texture_offset_in_line(t, part.rect.x, part.rect.y + row),
                              row_bytes_of(&part));
    return mask;
}

static void move_through_l2(request_log *log, const line_part *part, surface_move move) {
    if (move == SURFACE_READ)
        log_read_line(log, part->port, part->line);
    else
        log_write_line(log, part->port, part->line, part->whole ? UINT64_MAX : byte_mask_of(log, *part),
                       move == SURFACE_WRITE_COMPRESSED ? saving_of(part) : 0);
}

static void move_directly(request_log *log, const line_part *part, surface_move move) {
    const texture *const t = part->surface.texture;
    const bool write = move != SURFACE_READ;
    uint32_t saved_bytes = 0;
    if (t->memory.saved_bytes) {
        uint8_t *const header = &t->memory.saved_bytes[part->line - t->levels[0].first_line];
        if (write) *header = (uint8_t)(move == SURFACE_WRITE_COMPRESSED ? saving_of(part) : 0);
        saved_bytes = *header;
    }
    if (part->whole || saved_bytes != 0) {
        log_direct(log, part->port, (uint64_t)part->line << t->line_shift,
                   (1u << t->line_shift) - saved_bytes, write);
        return;
    }
    for (uint32_t row = 0; row < part->rect.height; row += t->format->info.block_size)
        log_direct(log, part->port, surface_address(part->surface, part->rect.x, part->rect.y + row),
                   row_bytes_of(part), write);
}

static void move_headers(request_log *log, const texture *t, uint32_t first_line, uint32_t lines,
                         bool write) {
    const uint64_t address = surface_header_address(t, first_line);
    log_direct(log, (memory_port){t->account, TBDR_STREAM_METADATA}, address,
               surface_header_address(t, first_line + lines - 1) - address + HEADER_BYTES, write);
}

static void move_row_of_lines(request_log *log, line_part part, pixel_rect rect, surface_move move) {
    const texture *const t = part.surface.texture;
    const uint32_t line_width = 1u << t->line_shift_x, end_x = rect.x + rect.width;
    const uint32_t first_line = surface_line(part.surface, rect.x, part.rect.y);
    part.line = first_line;
    for (part.rect.x = rect.x; part.rect.x < end_x; part.rect.x += part.rect.width) {
        part.rect.width = min_u32((part.rect.x | (line_width - 1)) + 1, end_x) - part.rect.x;
        part.whole = part.rect.width == line_width && part.rect.height == 1u << t->line_shift_y;
        for (const uint32_t end = part.line + t->lines_a_pixel; part.line < end; part.line++)
            (log->direct_via_l2 ? move_through_l2 : move_directly)(log, &part, move);
    }
    if (t->memory.saved_bytes && !log->direct_via_l2)
        move_headers(log, t, first_line, part.line - first_line, move != SURFACE_READ);
}

/* A texture that is billed as another format moves each block that the rectangle meets. */
static void move_billed_blocks(request_log *log, surface s, pixel_rect rect, memory_port port,
                               surface_move move) {
    const tbdr_block_shape block = s.texture->block;
    for (uint32_t y = rect.y - rect.y % block.height; y < rect.y + rect.height; y += block.height) {
        for (uint32_t x = rect.x - rect.x % block.width; x < rect.x + rect.width; x += block.width) {
            if (!log->direct_via_l2)
                log_direct(log, port, surface_address(s, x, y), block.bytes, move != SURFACE_READ);
            else if (move == SURFACE_READ)
                log_read_line(log, port, surface_line(s, x, y));
            else
                log_write_line(log, port, surface_line(s, x, y),
                               log_byte_mask(log, texture_offset_in_line(s.texture, x, y), block.bytes), 0);
        }
    }
    if (log->direct_via_l2) log_end_window(log);
}

void log_surface_move(request_log *log, surface s, pixel_rect rect, tbdr_stream stream, surface_move move,
                      uint64_t moved_bytes) {
    s = shown_surface(s);
    const memory_port port = {s.texture->account, stream};
    if (s.texture->subblocks) {
        log_block_move(log, s, rect, stream, move != SURFACE_READ);
        return;
    }
    /* Where no cache, compressor or observer cares about lines, the rectangle is one transfer. */
    if (!log->traced && !log->direct_via_l2 && !s.texture->memory.saved_bytes) {
        log_direct(log, port, surface_address(s, rect.x, rect.y), moved_bytes, move != SURFACE_READ);
        return;
    }
    if (s.texture->desc.billed_as.bytes) {
        move_billed_blocks(log, s, rect, port, move);
        return;
    }
    const uint32_t line_height = 1u << s.texture->line_shift_y, end_y = rect.y + rect.height;
    line_part part = {.surface = s, .port = port};
    for (part.rect.y = rect.y; part.rect.y < end_y; part.rect.y += part.rect.height) {
        part.rect.height = min_u32((part.rect.y | (line_height - 1)) + 1, end_y) - part.rect.y;
        move_row_of_lines(log, part, rect, move);
    }
    if (log->direct_via_l2) log_end_window(log);
}

/* The part of a line, whose corner is at x,y, that lies inside the image. */
static line_part line_at(surface s, memory_port port, uint32_t x, uint32_t y) {
    const uint32_t width = 1u << s.texture->line_shift_x, height = 1u << s.texture->line_shift_y;
    const pixel_rect rect = {x, y, min_u32(width, surface_level(s)->width - x),
                             min_u32(height, surface_level(s)->height - y)};
    return (line_part){s, port, rect, surface_line(s, x, y), rect.width == width && rect.height == height};
}

uint64_t surface_store_bytes(surface s, pixel_rect rect) {
    s = shown_surface(s);
    const texture *const t = s.texture;
    if (t->subblocks) return block_store_bytes(s, rect);
    uint64_t size_bytes = (uint64_t)rect.width * rect.height * texture_pixel_bytes(t);
    for (uint32_t y = rect.y; t->compressible && y < rect.y + rect.height; y += 1u << t->line_shift_y) {
        size_bytes += surface_header_address(t, surface_line(s, rect.x + rect.width - 1, y)) -
                      surface_header_address(t, surface_line(s, rect.x, y)) + HEADER_BYTES;
        for (uint32_t x = rect.x; x < rect.x + rect.width; x += 1u << t->line_shift_x) {
            const line_part part = line_at(s, (memory_port){0}, x, y);
            size_bytes -= saving_of(&part);
        }
    }
    return size_bytes;
}

void surface_compress(surface s) {
    const texture *const t = s.texture;
    const pixel_rect all = surface_rect(s);
    if (t->subblocks) {
        FOR_EACH_SUPERBLOCK (x, y, all) {
            const superblock block = superblock_at(s, x, y);
            superblock_pack(&block, subblocks_in_rect(&block, all), block.places);
        }
        return;
    }
    surface_set_saved_bytes(s, all, 0);
    for (uint32_t y = 0; t->compressible && y < all.height; y += 1u << t->line_shift_y)
        for (uint32_t x = 0; x < all.width; x += 1u << t->line_shift_x) {
            const line_part part = line_at(s, (memory_port){0}, x, y);
            t->memory.saved_bytes[part.line - t->levels[0].first_line] = (uint8_t)saving_of(&part);
        }
}

bool surface_needs_fill(surface s) {
    const texture *const t = s.texture->shown;
    return t->memory.saved_bytes &&
           memchr(&t->memory.saved_bytes[surface_line(s, 0, 0) - t->levels[0].first_line], 1 << t->line_shift,
                  surface_level(s)->layer_lines);
}

void log_surface_headers(request_log *log, surface s, bool write) {
    move_headers(log, s.texture, surface_line(s, 0, 0), surface_level(s)->layer_lines, write);
}

void log_surface_fill(request_log *log, surface s) {
    s = shown_surface(s);
    const texture *const t = s.texture;
    log_surface_headers(log, s, false);
    for (uint32_t y = 0; y < surface_level(s)->height; y += 1u << t->line_shift_y)
        for (uint32_t x = 0; x < surface_level(s)->width; x += 1u << t->line_shift_x) {
            line_part part = line_at(s, (memory_port){t->account, TBDR_STREAM_ATTACHMENT}, x, y);
            for (const uint32_t end = part.line + t->lines_a_pixel; part.line < end; part.line++)
                if (t->memory.saved_bytes[part.line - t->levels[0].first_line] == 1u << t->line_shift)
                    move_directly(log, &part, SURFACE_WRITE_COMPRESSED);
        }
    log_surface_headers(log, s, true);
}
