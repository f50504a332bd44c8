/* Small questions about a frame's counters, which advice, the pass graph and the reports share. */
#ifndef TBDR_ANALYSIS_DATAFLOW_H
#define TBDR_ANALYSIS_DATAFLOW_H

#include <tbdr/counters.h>

static inline uint64_t traffic_bytes(tbdr_traffic traffic) {
    return traffic.read_bytes + traffic.write_bytes;
}

static inline uint64_t traffic_one_way(tbdr_traffic traffic, bool write) {
    return write ? traffic.write_bytes : traffic.read_bytes;
}

/* Whether a stream's reads are those with which a tile begins. */
static inline bool stream_fills_tiles(tbdr_stream stream) {
    return stream == TBDR_STREAM_ATTACHMENT || stream == TBDR_STREAM_SPILL || stream == TBDR_STREAM_METADATA;
}

/* Adds one transfer to its stream and to the total. */
void dram_add_bytes(tbdr_dram *dram, tbdr_stream stream, bool write, uint64_t size_bytes);
void dram_add_all(tbdr_dram *dram, const tbdr_dram *more);

/* Whether it is a colour attachment, or the resolve target of one. */
static inline bool holds_color(const tbdr_attachment_stats *attachment) {
    const tbdr_format_info *format = tbdr_get_format_info(attachment->format);
    return !format->depth && !format->stencil;
}

/* These take stencil ops, read-only depth and resolve targets into account. */
bool attachment_loads(const tbdr_attachment_stats *attachment);
bool attachment_stores(const tbdr_attachment_stats *attachment);
bool attachment_discards(const tbdr_attachment_stats *attachment); /* all of it */

/* One load op for all of it: a load if any of it is loaded, and else its colour's or depth's. */
tbdr_load_op overall_load_op(const tbdr_attachment_stats *attachment);

/* As the command line and the reports spell it. */
static inline const char *load_op_name(tbdr_load_op op) {
    return op == TBDR_LOAD_LOAD ? "load" : op == TBDR_LOAD_CLEAR ? "clear" : "dont-care";
}

/* The pixels of a render pass's area, in all the views that it draws. */
uint64_t pass_pixel_count(const tbdr_pass_stats *pass);

/* Whether a pixel is one of those. Views lie side by side. */
bool pass_has_pixel(const tbdr_pass_stats *pass, uint32_t x, uint32_t y);

/* Whether it has stencil whose load op or store op is not its depth's. */
bool stencil_ops_differ(const tbdr_attachment_stats *attachment);

/* What the command line calls an attachment whose label will not do: "#color0", "#depth", "#stencil",
 * "#resolve0", "#resolve-depth" or "#resolve-stencil". */
typedef struct slot_name {
    char text[24];
} slot_name;

slot_name name_of_slot(tbdr_attachment_role role, uint32_t slot);

/* The pass's attachment on the same texture, level and layer, or null. */
const tbdr_attachment_stats *find_same_attachment(const tbdr_pass_stats *pass,
                                                  const tbdr_attachment_stats *attachment);

/* The attachment whose samples a resolve target gets; any other attachment is its own source. */
const tbdr_attachment_stats *resolve_source(const tbdr_pass_stats *pass,
                                            const tbdr_attachment_stats *attachment);

/* The resolve target of an attachment, or null. */
const tbdr_attachment_stats *resolve_target(const tbdr_pass_stats *pass,
                                            const tbdr_attachment_stats *attachment);

/* Each is null if the pass has none. Stencil that shares a word with depth is part of the first. */
const tbdr_attachment_stats *depth_attachment(const tbdr_pass_stats *pass);
const tbdr_attachment_stats *stencil_attachment(const tbdr_pass_stats *pass);

/* Where depth and stencil are two planes of one texture, each has its own ops, but they come and go together.
 * This gives one the other, as attachments or as resolve targets. Otherwise null. */
const tbdr_attachment_stats *other_plane(const tbdr_pass_stats *pass,
                                         const tbdr_attachment_stats *attachment);

/* Null if the pass did not use the resource. */
const tbdr_resource_stats *find_resource(const tbdr_pass_stats *pass, uint64_t id);

/* The same, for the sum of a frame's passes. */
const tbdr_resource_stats *find_frame_resource(const tbdr_frame_stats *frame, uint64_t id);

/* Whether a shader or a copy of the pass read the resource. */
bool pass_fetches(const tbdr_pass_stats *pass, uint64_t id);

/* Under l2_persist a pass is also billed for other resources' lines that it evicts. That is no use of
 * them. */
static inline bool resource_is_used(const tbdr_resource_stats *resource) {
    return resource->streams_read || resource->streams_written;
}

/* Every pass has the parameter buffer to itself, so writing that changes nothing for another. */
static inline bool resource_is_changed(const tbdr_resource_stats *resource) {
    return resource->streams_written && resource->id != TBDR_RESOURCE_PARAMETERS;
}

static inline bool resource_is_fetched(const tbdr_resource_stats *resource) {
    return resource->streams_read &
           (1u << TBDR_STREAM_TEXTURE | 1u << TBDR_STREAM_STORAGE | 1u << TBDR_STREAM_COPY);
}

static inline bool is_read_by_host(const tbdr_texture_read *read) {
    return read->reader == TBDR_READER_HOST || read->reader == TBDR_READER_DISPLAY;
}

#endif
