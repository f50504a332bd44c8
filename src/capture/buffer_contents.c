/* The host writes to a buffer's borrowed memory unseen. So the recorder keeps a *shadow* of each buffer,
 * which is what the player's will hold, and compares the two before a call reaches them. A page that differs,
 * or that the frame has not reached before, goes into the body. What the GPU writes goes into the shadow
 * alone, since the player's GPU will write it too.
 *
 * A page is compared only once in an *epoch*: a time in which the host does not write. */
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "capture/contents.h"

enum { PAGE_BYTES = 16384 };

typedef struct buffer_page {
    sent_piece piece;     /* what the shadow holds */
    uint64_t known_frame; /* the last whose player has the page */
    uint64_t checked_epoch;
} buffer_page;

typedef struct live_buffer {
    recorded_object *object; /* null if there is nothing to record */
    const uint8_t *bytes;
    uint64_t size_bytes;
} live_buffer;

static live_buffer find_buffer(capture_recorder *r, tbdr_buffer buffer) {
    const tbdr_buffer_desc *const desc = tbdr_get_buffer_desc(r->device, buffer);
    recorded_object *const object =
        desc && is_recording(r) ? declare(r, (object_key){HANDLE_BUFFER, buffer.id}) : NULL;
    if (!object) return (live_buffer){0};
    if (!object->shadow) object->shadow = calloc(1, (size_t)desc->size_bytes + 1);
    if (!object->pages)
        object->pages = calloc((size_t)desc->size_bytes / PAGE_BYTES + 1, sizeof(buffer_page));
    if (object->shadow && object->pages)
        return (live_buffer){object, tbdr_buffer_bytes(r->device, buffer), desc->size_bytes};
    fail_frame(r, codec_no_memory);
    return (live_buffer){0};
}

static byte_range range_in(const live_buffer *b, uint64_t offset_bytes, uint64_t size_bytes) {
    const uint64_t start = min_u64(offset_bytes, b->size_bytes);
    return (byte_range){start, start + min_u64(size_bytes, b->size_bytes - start)};
}

/* Brings a range of the shadow up to date, and returns whether it was not. */
static bool update_shadow(const live_buffer *b, byte_range range) {
    const size_t size_bytes = (size_t)(range.end - range.start);
    if (memcmp(b->object->shadow + range.start, b->bytes + range.start, size_bytes) == 0) return false;
    memcpy(b->object->shadow + range.start, b->bytes + range.start, size_bytes);
    b->object->pages[range.start / PAGE_BYTES].piece.id = 0;
    return true;
}

/* ---- Before a call ---- */

static void check_page(capture_recorder *r, const live_buffer *b, uint64_t number) {
    buffer_page *const page = &b->object->pages[number];
    if (page->checked_epoch == r->epoch) return;
    page->checked_epoch = r->epoch;
    const byte_range range = range_in(b, number * PAGE_BYTES, PAGE_BYTES);
    if (!update_shadow(b, range) && page->known_frame == r->frame) return;
    page->known_frame = r->frame;
    if (!can_list(r, &page->piece)) {
        buffer_contents contents = {
            {b->object->key.id}, range.start, {b->object->shadow + range.start, range.end - range.start}};
        codec_rewind(&r->contents);
        code_number(&r->contents, COMMAND_BUFFER_CONTENTS, UINT32_MAX);
        code_buffer_contents(&r->contents, &contents);
        page->piece = send_piece(r, &r->contents);
    }
    list_in_body(r, &page->piece);
}

/* Also notes the use, for settle_writes(). */
static void check_range(capture_recorder *r, const live_buffer *b, byte_range range) {
    recorded_object *const object = b->object;
    if (object->used_frame != r->frame) APPEND(r, r->used_buffers, (tbdr_buffer){object->key.id});
    object->used_frame = r->frame;
    object->used_pass = r->passes_begun;
    const bool is_checked = object->checked_epoch == r->epoch && range.start >= object->checked.start &&
                            range.end <= object->checked.end;
    if (is_checked || range.start == range.end) return;
    for (uint64_t page = range.start / PAGE_BYTES; page * PAGE_BYTES < range.end; page++)
        check_page(r, b, page);
    object->checked = range;
    object->checked_epoch = r->epoch;
}

void reads_bytes(capture_recorder *r, tbdr_buffer buffer, uint64_t offset_bytes, uint64_t size_bytes) {
    const live_buffer b = find_buffer(r, buffer);
    if (b.object) check_range(r, &b, range_in(&b, offset_bytes, size_bytes));
}

void changes_bytes(capture_recorder *r, tbdr_buffer buffer, uint64_t offset_bytes, uint64_t size_bytes) {
    const live_buffer b = find_buffer(r, buffer);
    if (!b.object) return;
    const buffer_write write = {buffer, range_in(&b, offset_bytes, size_bytes), r->in_pass};
    check_range(r, &b, write.range);
    APPEND(r, r->writes, write);
}

/* What was there matters only in a page that the range leaves some of. */
void replaces_bytes(capture_recorder *r, tbdr_buffer buffer, uint64_t offset_bytes, uint64_t size_bytes) {
    const live_buffer b = find_buffer(r, buffer);
    if (!b.object) return;
    const byte_range range = range_in(&b, offset_bytes, size_bytes);
    if (range.start == range.end) return;
    check_range(r, &b, (byte_range){range.start, range.start + (range.start % PAGE_BYTES != 0)});
    if (range.end % PAGE_BYTES != 0 && range.end != b.size_bytes)
        check_range(r, &b, (byte_range){range.end - 1, range.end});
    APPEND(r, r->writes, (buffer_write){buffer, range, false});
}

void reads_records(capture_recorder *r, const tbdr_indirect_desc *desc) {
    enum { LONGEST_RECORD_BYTES = 5 * sizeof(uint32_t) };
    reads_bytes(r, desc->buffer, desc->offset_bytes,
                (uint64_t)desc->count * max_u32(desc->stride_bytes, LONGEST_RECORD_BYTES));
}

/* One aspect of depth and stencil takes fewer bytes than a whole texel, so its range is only a bound. */
void copies_rows(capture_recorder *r, const tbdr_buffer_texels *rows, const tbdr_region *region,
                 bool writes) {
    const tbdr_texture_desc *const desc = tbdr_get_texture_desc(r->device, region->texture);
    if (!desc || region->level >= desc->levels) return;
    const tbdr_format_info *const format = tbdr_get_format_info(desc->format);
    const uint32_t width =
        region->width ? region->width : max_u32(desc->width >> region->level, 1) - region->x;
    const uint32_t height =
        region->height ? region->height : max_u32(desc->height >> region->level, 1) - region->y;
    const uint64_t row_bytes = (uint64_t)divide_up(width, format->block_size) * format->block_bytes;
    const uint64_t size_bytes =
        max_u64(rows->row_pitch_bytes, row_bytes) * divide_up(height, format->block_size);
    const bool has_gaps = rows->row_pitch_bytes > row_bytes || format->depth || format->stencil;
    (!writes    ? reads_bytes
     : has_gaps ? changes_bytes
                : replaces_bytes)(r, rows->buffer, rows->offset_bytes, size_bytes);
}

void begins_pass(capture_recorder *r) {
    r->in_pass = true;
    r->passes_begun++;
}

/* ---- After a call ---- */

/* The player's buffers never overlap. To one that borrows the same memory, a write is as good as the host's:
 * it is found and recorded before the next use. That is too late only within one pass. */
static void tell_overlapping(capture_recorder *r, const live_buffer *written, const buffer_write *write) {
    const uintptr_t start = (uintptr_t)(written->bytes + write->range.start),
                    end = (uintptr_t)(written->bytes + write->range.end);
    for (size_t i = 0; i < r->used_buffers.count; i++) {
        const tbdr_buffer other = r->used_buffers.items[i];
        const tbdr_buffer_desc *const desc = tbdr_get_buffer_desc(r->device, other);
        const uintptr_t first = desc ? (uintptr_t)desc->borrowed : 0;
        if (!first || other.id == write->buffer.id || first >= end || first + desc->size_bytes <= start)
            continue;
        r->epoch++;
        if (!write->by_pass ||
            find_recorded(r, (object_key){HANDLE_BUFFER, other.id})->used_pass != r->passes_begun)
            continue;
        begin_command(r, COMMAND_SHARED_WRITE);
        end_command(r);
    }
}

void settle_writes(capture_recorder *r) {
    if (r->in_pass) return;
    for (size_t i = 0; i < r->writes.count; i++) {
        const buffer_write *const write = &r->writes.items[i];
        const live_buffer b = find_buffer(r, write->buffer);
        bool changed = false;
        for (uint64_t start = write->range.start; b.object && start < write->range.end;) {
            const uint64_t end = min_u64(round_up(start + 1, PAGE_BYTES), write->range.end);
            changed |= update_shadow(&b, (byte_range){start, end});
            b.object->pages[start / PAGE_BYTES].known_frame = r->frame;
            start = end;
        }
        /* Where a write replaces a page unseen, the shadow may have held those bytes by chance. */
        if (b.object && (changed || !write->by_pass)) tell_overlapping(r, &b, write);
    }
    r->writes.count = 0;
}
