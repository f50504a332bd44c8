#include "pass/immediate_lines.h"

#include "pass/shortcuts.h"
#include "texture/compression.h"
#include "texture/surface_traffic.h"
#include "tile/load_store.h"
#include "tile/resolve.h"

enum { MOST_LINES = 2 * IMR_BLOCK_SIZE * IMR_BLOCK_SIZE }; /* a pixel may take two sectors */

typedef struct line_use {
    uint64_t written_bytes; /* a mask: see log_byte_mask() */
    bool read;
} line_use;

/* A cache line holds a small rectangle of an image's pixels. These are the lines of one attachment within a
 * block, numbered row by row. */
typedef struct block_lines {
    surface image;
    uint32_t slot;
    uint32_t row_shift; /* log2 of the lines in a row */
    uint64_t used[MOST_LINES / 64];
    line_use lines[MOST_LINES];
} block_lines;

/* ---- From samples to lines ---- */

static line_use *line_at(block_lines *lines, uint32_t x, uint32_t y, uint32_t offset_bytes) {
    const texture *const t = lines->image.texture;
    const uint32_t n = (y >> t->line_shift_y << lines->row_shift) +
                       (x >> t->line_shift_x) * t->lines_a_pixel + (offset_bytes >> t->line_shift);
    if (!(lines->used[n / 64] >> n % 64 & 1)) lines->lines[n] = (line_use){0};
    lines->used[n / 64] |= (uint64_t)1 << n % 64;
    return &lines->lines[n];
}

static void add_quad(block_lines *lines, const tile_memory *block, const request_log *log, uint32_t quad,
                     sample_mask read, sample_mask written) {
    const texture *const t = lines->image.texture;
    const uint32_t left = quad_x(block, quad), top = quad_y(block, quad);
    uint64_t written_bytes = 0;
    if (SHORTCUT(block->fast, fast_quad_in_one_line(block, t, log, quad, written, &written_bytes))) {
        line_use *const line = line_at(lines, left, top, 0);
        line->read |= read != 0;
        line->written_bytes |= written_bytes;
        return;
    }
    const uint32_t sample_bytes = t->format->info.block_bytes;
    FOR_EACH_BIT (bit, read | written) {
        const uint32_t x = left + (uint32_t)bit % 2, y = top + (uint32_t)bit / 2 % 2,
                       sample = (uint32_t)bit / QUAD_LANES;
        const uint32_t offset_bytes = texture_offset_in_line(t, x, y) + sample * sample_bytes;
        line_use *const line = line_at(lines, x, y, offset_bytes);
        line->read |= read >> bit & 1;
        if (written >> bit & 1)
            line->written_bytes |=
                log_byte_mask(log, offset_bytes & (uint32_t)low_bits(t->line_shift), sample_bytes);
    }
}

/* ---- From lines to requests ---- */

/* How many bytes compression takes off the line whose first pixel is at (left, top). A line that the render
 * area cuts stays raw. */
static uint32_t saving_of_line(const tile_memory *block, surface image, texel_planes texels, uint32_t left,
                               uint32_t top) {
    const texture *const t = image.texture;
    if (UNLIKELY(block->pass->partial)) {
        const pixel_rect pixels = {block->rect.x + left, block->rect.y + top, t->line_width, t->line_height};
        if (!rects_are_equal(overlap_of_rects(pixels, block->inside),
                             overlap_of_rects(pixels, surface_rect(image))))
            return 0;
    }
    int32_t line[MAX_LINE_BYTES / 4];
    size_t words = 0;
    for (uint32_t y = top; y < top + (1u << t->line_shift_y); y++)
        for (uint32_t x = left; x < left + (1u << t->line_shift_x); x++)
            for (uint32_t word = 0; word < format_words(t->format); word++)
                line[words++] = texels.first[word * texels.stride_words + pixel_place(block, x, y)];
    return line_saving(t, (const uint8_t *)line);
}

/* A compressed line can only be written whole, so to change a part of one means reading it first. */
static void request_lines(const tile_memory *block, const block_lines *lines, bool writes, request_log *log) {
    const texture *const t = lines->image.texture;
    const memory_port port = {t->account, TBDR_STREAM_ATTACHMENT};
    const bool compressed = t->compressible;
    const texel_planes texels =
        compressed && writes ? tile_texels(block, lines->slot, 0, UINT32_MAX) : (texel_planes){0};
    for (uint32_t word = 0; word < COUNT_OF(lines->used); word++) {
        FOR_EACH_BIT (bit, lines->used[word]) {
            const uint32_t n = 64 * word + (uint32_t)bit;
            const uint32_t column = n & (uint32_t)low_bits(lines->row_shift),
                           left = column << t->line_shift_x, top = n >> lines->row_shift << t->line_shift_y;
            const uint32_t line = surface_line(lines->image, block->rect.x, block->rect.y + top) + column;
            const line_use use = lines->lines[n];
            if (!writes && (use.read || (compressed && use.written_bytes != UINT64_MAX)))
                log_read_line(log, port, line);
            if (writes && use.written_bytes != 0)
                log_write_line(log, port, line, use.written_bytes,
                               compressed ? saving_of_line(block, lines->image, texels, left, top) : 0);
        }
    }
}

void request_accessed_lines(const tile_memory *block, sample_accesses *accesses, request_log *log) {
    FOR_EACH_BIT (slot, block->pass->slots) {
        if (accesses->quads[slot] == 0) continue;
        block_lines lines;
        lines.image = surface_of_view(block->pass->attachments[slot].surface, block->view);
        lines.slot = (uint32_t)slot;
        lines.row_shift = highest_bit((uint64_t)IMR_BLOCK_SIZE * lines.image.texture->lines_a_pixel) -
                          lines.image.texture->line_shift_x;
        memset(lines.used, 0, sizeof lines.used);
        FOR_EACH_BIT (quad, accesses->quads[slot]) {
            add_quad(&lines, block, log, (uint32_t)quad, accesses->read[slot][quad],
                     accesses->written[slot][quad]);
            accesses->read[slot][quad] = accesses->written[slot][quad] = 0;
        }
        accesses->quads[slot] = 0;
        request_lines(block, &lines, false, log); /* all the reads */
        request_lines(block, &lines, true, log);  /* and then all the writes */
    }
}

/* With no tile memory, a resolve has to fetch every sample. */
void request_resolves(const tile_memory *block, sample_accesses *accesses, request_log *log) {
    const render_pass *const pass = block->pass;
    FOR_EACH_BIT (slot, pass->slots) {
        for (uint32_t quad = 0; pass->attachments[slot].resolve.texture && quad < tile_quads(block); quad++) {
            accesses->read[slot][quad] = (uint16_t)samples_inside(block, quad);
            accesses->quads[slot] |= (uint64_t)1 << quad;
        }
    }
    request_accessed_lines(block, accesses, log);
    FOR_EACH_BIT (slot, pass->slots) {
        const surface resolved = surface_of_view(pass->attachments[slot].resolve, block->view);
        if (resolved.texture)
            log_tile_move(log, block, resolved, TBDR_STREAM_RESOLVE, SURFACE_WRITE_COMPRESSED,
                          tile_copy_out(block, resolve_samples(block, (uint32_t)slot), resolved, 0), false);
    }
}
