/* Answers questions about what a frame's passes read and write. An attachment is followed by its mip level
 * and layer, because a pass names those. For a shader's reads, the counters tell only which resource was
 * read. */
#include "analysis/dataflow.h"

#include <stdio.h>

#include "base/bits.h"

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

bool attachment_discards(const tbdr_attachment_stats *attachment) {
    return !attachment->read_only && !attachment_stores(attachment);
}

tbdr_load_op overall_load_op(const tbdr_attachment_stats *attachment) {
    return attachment_loads(attachment) ? TBDR_LOAD_LOAD : attachment->load;
}

uint64_t pass_pixel_count(const tbdr_pass_stats *pass) {
    return (uint64_t)pass->area.width * pass->area.height * (pass->views - count_bits(pass->skipped_views));
}

bool pass_has_pixel(const tbdr_pass_stats *pass, uint32_t x, uint32_t y) {
    const uint32_t view = x / pass->width;
    return view < pass->views && !(pass->skipped_views >> view & 1) &&
           x % pass->width - pass->area.x < pass->area.width && y - pass->area.y < pass->area.height;
}

bool stencil_ops_differ(const tbdr_attachment_stats *attachment) {
    return has_stencil(attachment) &&
           (attachment->load != attachment->stencil_load || attachment->store != attachment->stencil_store);
}

slot_name name_of_slot(tbdr_attachment_role role, uint32_t slot) {
    slot_name name;
    if (role == TBDR_ROLE_COLOR || (role == TBDR_ROLE_RESOLVE && slot < TBDR_SLOT_DEPTH))
        snprintf(name.text, sizeof name.text, "#%s%u", role == TBDR_ROLE_COLOR ? "color" : "resolve", slot);
    else
        snprintf(name.text, sizeof name.text, "#%s%s", role == TBDR_ROLE_RESOLVE ? "resolve-" : "",
                 slot == TBDR_SLOT_STENCIL ? "stencil" : "depth");
    return name;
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

static const tbdr_attachment_stats *find_in_slot(const tbdr_pass_stats *pass, uint32_t slot, bool resolved) {
    for (uint32_t i = 0; i < pass->attachment_count; i++)
        if ((pass->attachments[i].role == TBDR_ROLE_RESOLVE) == resolved && pass->attachments[i].slot == slot)
            return &pass->attachments[i];
    return NULL;
}

const tbdr_attachment_stats *resolve_source(const tbdr_pass_stats *pass,
                                            const tbdr_attachment_stats *attachment) {
    const tbdr_attachment_stats *source = find_in_slot(pass, attachment->slot, false);
    return attachment->role == TBDR_ROLE_RESOLVE && source ? source : attachment;
}

const tbdr_attachment_stats *resolve_target(const tbdr_pass_stats *pass,
                                            const tbdr_attachment_stats *attachment) {
    return attachment->role == TBDR_ROLE_RESOLVE ? NULL : find_in_slot(pass, attachment->slot, true);
}

const tbdr_attachment_stats *depth_attachment(const tbdr_pass_stats *pass) {
    return find_in_slot(pass, TBDR_SLOT_DEPTH, false);
}

const tbdr_attachment_stats *stencil_attachment(const tbdr_pass_stats *pass) {
    return find_in_slot(pass, TBDR_SLOT_STENCIL, false);
}

const tbdr_attachment_stats *other_plane(const tbdr_pass_stats *pass,
                                         const tbdr_attachment_stats *attachment) {
    if (attachment->slot < TBDR_SLOT_DEPTH) return NULL;
    return find_in_slot(pass, attachment->slot == TBDR_SLOT_DEPTH ? TBDR_SLOT_STENCIL : TBDR_SLOT_DEPTH,
                        attachment->role == TBDR_ROLE_RESOLVE);
}

/* Resources are listed in order of creation, and so of id. */
static const tbdr_resource_stats *search_resources(const tbdr_resource_stats *resources, uint32_t count,
                                                   uint64_t id) {
    for (uint32_t low = 0, high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (resources[middle].id == id) return &resources[middle];
        if (resources[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const tbdr_resource_stats *find_resource(const tbdr_pass_stats *pass, uint64_t id) {
    return search_resources(pass->resources, pass->resource_count, id);
}

const tbdr_resource_stats *find_frame_resource(const tbdr_frame_stats *frame, uint64_t id) {
    return search_resources(frame->resources, frame->resource_count, id);
}

bool pass_fetches(const tbdr_pass_stats *pass, uint64_t id) {
    const tbdr_resource_stats *resource = find_resource(pass, id);
    return resource && resource_is_fetched(resource);
}
