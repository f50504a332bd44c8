/* Who reads what a pass stored: questions about a frame's counters that advice and the pass graph share. */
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

/* These take stencil ops, read-only depth and resolve targets into account. */
bool attachment_loads(const tbdr_attachment_stats *attachment);
bool attachment_stores(const tbdr_attachment_stats *attachment);

/* The pass's attachment on the same texture, level and layer, or null. */
const tbdr_attachment_stats *find_same_attachment(const tbdr_pass_stats *pass,
                                                  const tbdr_attachment_stats *attachment);

/* The colour attachment that a resolve target averages; any other attachment is its own source. */
const tbdr_attachment_stats *resolve_source(const tbdr_pass_stats *pass,
                                            const tbdr_attachment_stats *attachment);

/* Null if it has none. */
const tbdr_attachment_stats *depth_attachment(const tbdr_pass_stats *pass);

/* Null if the pass did not use the resource. */
const tbdr_resource_stats *find_resource(const tbdr_pass_stats *pass, uint64_t id);

/* Whether a shader or a copy of the pass read the resource. */
bool pass_fetches(const tbdr_pass_stats *pass, uint64_t id);

bool host_reads(const tbdr_frame_stats *frame, uint64_t id);

typedef enum stored_fate {
    STORED_UNREAD, /* still there when the frame ends */
    STORED_LOADED,
    STORED_FETCHED,
    STORED_SHOWN, /* presented or read back */
    STORED_REPLACED
} stored_fate;

typedef struct next_use {
    stored_fate fate;
    const tbdr_pass_stats *pass; /* that loaded, fetched or replaced it */
} next_use;

/* The first thing that happens to an attachment's contents, from pass `first_pass` to the frame's end.
 * Where the counters cannot tell (which level was sampled, when the host read), it counts as read. */
next_use find_next_use(const tbdr_frame_stats *frame, uint32_t first_pass,
                       const tbdr_attachment_stats *attachment, uint32_t views);

#endif
