/* Copies and fills of buffers, and copies between a buffer and a texture. */
#include <inttypes.h>

#include "api/copy_parts.h"

/* ---- Buffers ---- */

static tbdr_error require_bytes(tbdr_device *device, subject who, tbdr_buffer handle, uint64_t offset_bytes,
                                uint64_t size_bytes, buffer **found) {
    RETURN_IF_ERROR(require_buffer(device, who, handle, TBDR_USAGE_COPY, found));
    return require_range(device, who, *found, offset_bytes, size_bytes);
}

tbdr_error tbdr_copy_buffer(tbdr_device *device, const char *label, tbdr_buffer from_handle,
                            uint64_t from_offset_bytes, tbdr_buffer to_handle, uint64_t to_offset_bytes,
                            uint64_t size_bytes) {
    subject who;
    buffer *from, *to;
    RETURN_IF_ERROR(require_copy_allowed(device, __func__, label, "copy", &who));
    RETURN_IF_ERROR(require_bytes(device, who, from_handle, from_offset_bytes, size_bytes, &from));
    RETURN_IF_ERROR(require_bytes(device, who, to_handle, to_offset_bytes, size_bytes, &to));
    /* Two buffers may borrow the same bytes, so it is the host's addresses that tell. */
    const uint8_t *const source = from->bytes + from_offset_bytes;
    uint8_t *const target = to->bytes + to_offset_bytes;
    if ((uintptr_t)source < (uintptr_t)target + size_bytes &&
        (uintptr_t)target < (uintptr_t)source + size_bytes)
        return refuse(device, who, TBDR_ERROR_HAZARD,
                      "it would both read and write some bytes of buffer \"%s\"; go through another buffer",
                      from->desc.label);

    tbdr_pass_stats *pass;
    RETURN_IF_ERROR(begin_copy(device, who, &pass));
    if (!device->desc.dry_run && size_bytes != 0) {
        memcpy(target, source, (size_t)size_bytes);
        bill_bytes(device, from, from_offset_bytes, size_bytes, false);
        bill_bytes(device, to, to_offset_bytes, size_bytes, true);
    }
    return end_copy(device, who, pass);
}

tbdr_error tbdr_fill_buffer(tbdr_device *device, const char *label, tbdr_buffer handle, uint64_t offset_bytes,
                            uint64_t size_bytes, const void *pattern, uint32_t pattern_bytes) {
    subject who;
    buffer *b;
    RETURN_IF_ERROR(require_copy_allowed(device, __func__, label, "fill", &who));
    if (!pattern) return refuse_null(device, __func__);
    RETURN_IF_ERROR(require_bytes(device, who, handle, offset_bytes, size_bytes, &b));
    if (pattern_bytes == 0 || size_bytes % pattern_bytes != 0)
        return refuse(device, who, TBDR_ERROR_BAD_VALUE,
                      "a pattern of %u bytes does not fill %" PRIu64
                      " of buffer \"%s\"; make the range a multiple of the pattern",
                      pattern_bytes, size_bytes, b->desc.label);

    tbdr_pass_stats *pass;
    RETURN_IF_ERROR(begin_copy(device, who, &pass));
    if (!device->desc.dry_run && size_bytes != 0) {
        repeat_bytes(b->bytes + offset_bytes, (size_t)size_bytes, pattern, pattern_bytes);
        bill_bytes(device, b, offset_bytes, size_bytes, true);
    }
    return end_copy(device, who, pass);
}

/* ---- Between a buffer and a texture ---- */

/* A region's texels, and the rows of a buffer that stand for them. */
typedef struct texel_rows {
    part_list list;
    buffer *buffer;
    uint64_t offset_bytes;
    uint32_t rows;
    uint32_t texel_bytes; /* these three are the buffer's */
    size_t row_bytes;
    size_t pitch_bytes;
} texel_rows;

/* Two planes take a word each. So do 24 bits of depth. */
static uint32_t bytes_in_buffer(const part_list *list) {
    return list->count == 2                 ? 2 * WORD_BYTES
           : list->parts[0].size_bytes == 3 ? WORD_BYTES
                                            : list->parts[0].size_bytes;
}

static tbdr_error require_rows(tbdr_device *device, subject who, const tbdr_buffer_texels *texels,
                               const tbdr_region *named, texel_rows *found) {
    texture_region region;
    RETURN_IF_ERROR(require_region(device, who, named, TBDR_USAGE_COPY, &region));
    const texture *const t = region.surface.texture;
    RETURN_IF_ERROR(require_one_sample(device, who, t));
    RETURN_IF_ERROR(require_parts(device, who, &region, texels->aspect, &found->list));
    found->offset_bytes = texels->offset_bytes;
    found->rows = region.rows;
    found->texel_bytes = bytes_in_buffer(&found->list);
    found->row_bytes = region.row_bytes / t->format->info.block_bytes * found->texel_bytes;
    found->pitch_bytes = texels->row_pitch_bytes ? texels->row_pitch_bytes : found->row_bytes;
    if (found->pitch_bytes < found->row_bytes)
        return refuse(device, who, TBDR_ERROR_BAD_VALUE,
                      "a row of the region of texture \"%s\" takes %" PRIu64
                      " bytes, but the pitch is %u; give it at least that many, or 0",
                      t->desc.label, (uint64_t)found->row_bytes, texels->row_pitch_bytes);
    return require_bytes(device, who, texels->buffer, texels->offset_bytes,
                         (uint64_t)(region.rows - 1) * found->pitch_bytes + found->row_bytes, &found->buffer);
}

static strided_bytes buffer_row(const texel_rows *copy, uint32_t part, uint32_t row) {
    return (strided_bytes){copy->buffer->bytes + copy->offset_bytes + row * copy->pitch_bytes +
                               (size_t)part * WORD_BYTES,
                           copy->texel_bytes};
}

/* The gaps between rows are not moved. Rows without gaps are one transfer. */
static void bill_rows(tbdr_device *device, const texel_rows *copy, bool write) {
    const uint32_t together = copy->pitch_bytes == copy->row_bytes ? copy->rows : 1;
    for (uint32_t row = 0; row < copy->rows; row += together)
        bill_bytes(device, copy->buffer, copy->offset_bytes + (uint64_t)row * copy->pitch_bytes,
                   (uint64_t)together * copy->row_bytes, write);
}

static void move_rows_to_texture(tbdr_device *device, const texel_rows *copy) {
    bill_rows(device, copy, false);
    for (uint32_t i = 0; i < copy->list.count; i++) {
        const texel_part *const part = &copy->list.parts[i];
        begin_writing_part(device, part);
        for (uint32_t row = 0; row < copy->rows; row++)
            copy_part_row(part, part_row(part, 0, row), buffer_row(copy, i, row));
        end_writing_part(device, part);
        note_upload(part->region.surface.texture);
    }
}

static void move_rows_to_buffer(tbdr_device *device, const texel_rows *copy) {
    const bool padded = copy->texel_bytes != copy->list.parts[0].size_bytes;
    for (uint32_t row = 0; padded && row < copy->rows; row++)
        memset(buffer_row(copy, 0, row).first, 0, copy->row_bytes);
    for (uint32_t i = 0; i < copy->list.count; i++) {
        const texel_part *const part = &copy->list.parts[i];
        read_part(device, part);
        for (uint32_t row = 0; row < copy->rows; row++)
            copy_part_row(part, buffer_row(copy, i, row), part_row(part, 0, row));
    }
    bill_rows(device, copy, true);
}

static tbdr_error copy_rows(tbdr_device *device, const char *function, const char *label,
                            const tbdr_buffer_texels *texels, const tbdr_region *region, bool to_buffer) {
    subject who;
    texel_rows copy;
    RETURN_IF_ERROR(require_copy_allowed(device, function, label, "copy", &who));
    if (!texels || !region) return refuse_null(device, function);
    RETURN_IF_ERROR(require_rows(device, who, texels, region, &copy));
    if (to_buffer) RETURN_IF_ERROR(note_parts_read(device, &copy.list, 1));
    tbdr_pass_stats *pass;
    RETURN_IF_ERROR(begin_copy(device, who, &pass));
    if (!device->desc.dry_run) (to_buffer ? move_rows_to_buffer : move_rows_to_texture)(device, &copy);
    return end_copy(device, who, pass);
}

tbdr_error tbdr_copy_buffer_to_texture(tbdr_device *device, const char *label, const tbdr_buffer_texels *from,
                                       const tbdr_region *to) {
    return copy_rows(device, __func__, label, from, to, false);
}
tbdr_error tbdr_copy_texture_to_buffer(tbdr_device *device, const char *label, const tbdr_region *from,
                                       const tbdr_buffer_texels *to) {
    return copy_rows(device, __func__, label, to, from, true);
}
