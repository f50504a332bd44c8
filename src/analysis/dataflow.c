/* Attachments are followed by level and layer, because passes name those. Fetches are known only by
 * resource. */
#include "analysis/dataflow.h"

void dram_add_bytes(tbdr_dram *dram, tbdr_stream stream, bool write, uint64_t size_bytes) {
    *(write ? &dram->total.write_bytes : &dram->total.read_bytes) += size_bytes;
    *(write ? &dram->streams[stream].write_bytes : &dram->streams[stream].read_bytes) += size_bytes;
}

void dram_add_all(tbdr_dram *dram, const tbdr_dram *more) {
    for (int stream = 0; stream < TBDR_STREAM_COUNT; stream++) {
        dram_add_bytes(dram, (tbdr_stream)stream, false, more->streams[stream].read_bytes);
        dram_add_bytes(dram, (tbdr_stream)stream, true, more->streams[stream].write_bytes);
    }
}

static bool has_stencil(const tbdr_attachment_stats *attachment) {
    return tbdr_get_format_info(attachment->format)->stencil;
}

bool attachment_loads(const tbdr_attachment_stats *attachment) {
    if (attachment->role == TBDR_ROLE_RESOLVE) return false;
    return attachment->read_only || attachment->load == TBDR_LOAD_LOAD ||
           (has_stencil(attachment) && attachment->stencil_load == TBDR_LOAD_LOAD);
}

bool attachment_stores(const tbdr_attachment_stats *attachment) {
    if (attachment->role == TBDR_ROLE_RESOLVE) return true;
    if (attachment->read_only) return false;
    return attachment->store == TBDR_STORE_STORE ||
           (has_stencil(attachment) && attachment->stencil_store == TBDR_STORE_STORE);
}

const tbdr_attachment_stats *find_same_attachment(const tbdr_pass_stats *pass,
                                                  const tbdr_attachment_stats *attachment) {
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        const tbdr_attachment_stats *other = &pass->attachments[i];
        if (other->texture.id == attachment->texture.id && other->level == attachment->level &&
            other->layer == attachment->layer)
            return other;
    }
    return NULL;
}

const tbdr_attachment_stats *resolve_source(const tbdr_pass_stats *pass,
                                            const tbdr_attachment_stats *attachment) {
    for (uint32_t i = 0; attachment->role == TBDR_ROLE_RESOLVE && i < pass->attachment_count; i++)
        if (pass->attachments[i].role == TBDR_ROLE_COLOR && pass->attachments[i].slot == attachment->slot)
            return &pass->attachments[i];
    return attachment;
}

const tbdr_attachment_stats *depth_attachment(const tbdr_pass_stats *pass) {
    for (uint32_t i = 0; i < pass->attachment_count; i++)
        if (pass->attachments[i].role == TBDR_ROLE_DEPTH) return &pass->attachments[i];
    return NULL;
}

const tbdr_resource_stats *find_resource(const tbdr_pass_stats *pass, uint64_t id) {
    for (uint32_t i = 0; i < pass->resource_count; i++)
        if (pass->resources[i].id == id) return &pass->resources[i];
    return NULL;
}

bool pass_fetches(const tbdr_pass_stats *pass, uint64_t id) {
    const uint32_t fetching = 1u << TBDR_STREAM_TEXTURE | 1u << TBDR_STREAM_STORAGE | 1u << TBDR_STREAM_COPY;
    const tbdr_resource_stats *resource = find_resource(pass, id);
    return resource && (resource->streams_read & fetching);
}

bool host_reads(const tbdr_frame_stats *frame, uint64_t id) {
    for (uint32_t i = 0; i < frame->host_read_count; i++)
        if (frame->host_reads[i] == id) return true;
    return false;
}

/* What one pass does with `views` layers of an attachment's texture. */
static stored_fate fate_in_pass(const tbdr_pass_stats *pass, const tbdr_attachment_stats *stored,
                                uint32_t views) {
    if (pass_fetches(pass, stored->texture.id)) return STORED_FETCHED;
    stored_fate fate = STORED_UNREAD;
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        const tbdr_attachment_stats *later = &pass->attachments[i];
        if (later->texture.id != stored->texture.id || later->level != stored->level) continue;
        uint32_t stored_end = stored->layer + views;
        uint32_t later_end = later->layer + pass->views;
        if (later->layer >= stored_end || stored->layer >= later_end) continue;
        if (attachment_loads(later)) return STORED_LOADED;
        if (later->layer <= stored->layer && later_end >= stored_end) fate = STORED_REPLACED;
    }
    return fate;
}

next_use find_next_use(const tbdr_frame_stats *frame, uint32_t first_pass,
                       const tbdr_attachment_stats *attachment, uint32_t views) {
    bool shown = host_reads(frame, attachment->texture.id);
    for (uint32_t i = first_pass; i < frame->pass_count; i++) {
        stored_fate fate = fate_in_pass(&frame->passes[i], attachment, views);
        /* Presenting ends a frame, but a read-back may have come before this pass. */
        if (fate == STORED_REPLACED && shown && frame->host.readback_bytes) break;
        if (fate != STORED_UNREAD) return (next_use){fate, &frame->passes[i]};
    }
    return (next_use){shown ? STORED_SHOWN : STORED_UNREAD, NULL};
}
