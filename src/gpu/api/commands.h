/* What the files that record a pass's draws and dispatches share. */
#ifndef TBDR_API_COMMANDS_H
#define TBDR_API_COMMANDS_H

#include "api/device.h"

/* ---- attachments.c ---- */

/* Fills in the recorder's pass and its list of attachments, or refuses the descriptor. */
tbdr_error describe_pass(tbdr_device *device, const tbdr_render_pass_desc *desc);

/* Whether a clear's integers stand in place of its colour. */
static inline bool clears_by_bits(const uint32_t integers[4]) {
    return (integers[0] | integers[1] | integers[2] | integers[3]) != 0;
}

/* The texel that a colour format is cleared to. */
void texel_of_clear(tbdr_format format, const float color[4], const uint32_t integers[4], uint32_t texel[4]);

/* ---- draws.c ---- */

/* The recorder's dynamic state, for a command to change. */
dynamic_state *change_state(tbdr_device *device);

/* Records a draw of this many vertices or indices with the bound state. `new_draw` has only its numbers. */
tbdr_error record_draw(tbdr_device *device, const char *function, draw new_draw, uint32_t element_count);

/* ---- indirect.c: numbers that the GPU itself reads from a buffer, or writes to one ---- */

/* As require_view(), for just `size_bytes` bytes. */
tbdr_error require_record(tbdr_device *device, tbdr_buffer handle, uint32_t usage, uint64_t offset_bytes,
                          uint32_t alignment, uint64_t size_bytes, buffer_view *view);

/* Both are for a pass that has started, and can fail only for want of memory. */
tbdr_error bill_record_reads(tbdr_device *device, const indirect_records *newest, tbdr_stream stream);
tbdr_error write_query_results(tbdr_device *device);

#endif
