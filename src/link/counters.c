/* A frame's counters as bytes: each struct, followed by what it points to. One walk over the pointers serves
 * to measure the block, to fill it, and to mend the pointers at the other end. */
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "link/link.h"

typedef struct walk {
    link_bytes block; /* empty while measuring */
    size_t offset;
    bool unpacking;
    bool damaged;
} walk;

/* Gives what the pointer at `field` points to its place in the block. Null if the block is too short. */
static const void *visit(walk *w, const void *field, size_t size_bytes) {
    const void *target = NULL;
    memcpy((void *)&target, field, sizeof target);
    const size_t padded_bytes = (size_t)round_up(size_bytes, sizeof(uint64_t));
    w->damaged |= w->block.data && padded_bytes > w->block.size_bytes - w->offset;
    if (w->damaged) return NULL;
    void *const place = w->block.data ? (char *)w->block.data + w->offset : NULL;
    w->offset += padded_bytes;
    if (w->unpacking)
        memcpy((void *)field, (const void *)&place, sizeof place);
    else if (place && size_bytes != 0)
        memcpy(place, target, size_bytes);
    return w->unpacking ? place : target;
}

#define VISIT_ARRAY(w, items, count) visit(w, (const void *)&(items), (count) * sizeof *(items))

static void visit_text(walk *w, const char *const *field) {
    const size_t length =
        w->unpacking ? strnlen((const char *)w->block.data + w->offset, w->block.size_bytes - w->offset)
                     : strlen(*field);
    visit(w, (const void *)field, length + 1);
}

static void visit_resources(walk *w, const tbdr_resource_stats *const *field, uint32_t count) {
    const tbdr_resource_stats *const resources = VISIT_ARRAY(w, *field, count);
    for (uint32_t i = 0; resources && i < count; i++) visit_text(w, &resources[i].label);
}

static void visit_pass(walk *w, const tbdr_pass_stats *pass) {
    visit_text(w, &pass->label);
    visit_resources(w, &pass->resources, pass->resource_count);
    if (VISIT_ARRAY(w, pass->attachments, pass->attachment_count))
        for (uint32_t i = 0; i < pass->attachment_count; i++) visit_text(w, &pass->attachments[i].label);
    if (VISIT_ARRAY(w, pass->shaders, pass->shader_count))
        for (uint32_t i = 0; i < pass->shader_count; i++) visit_text(w, &pass->shaders[i].name);
    if (VISIT_ARRAY(w, pass->races, pass->race_count))
        for (uint32_t i = 0; i < 2 * pass->race_count; i++)
            visit_text(w, &pass->races[i / 2].racers[i % 2].file);
}

static const tbdr_frame_stats *visit_frame(walk *w, const tbdr_frame_stats *frame) {
    if (!VISIT_ARRAY(w, frame, 1)) return NULL;
    if (VISIT_ARRAY(w, frame->passes, frame->pass_count))
        for (uint32_t i = 0; i < frame->pass_count; i++) visit_pass(w, &frame->passes[i]);
    visit_resources(w, &frame->resources, frame->resource_count);
    VISIT_ARRAY(w, frame->host_reads, frame->host_read_count);
    if (VISIT_ARRAY(w, frame->texture_reads, frame->texture_read_count))
        for (uint32_t i = 0; i < frame->texture_read_count; i++)
            visit_text(w, &frame->texture_reads[i].label);
    return w->damaged ? NULL : frame;
}

link_bytes link_pack_counters(const tbdr_frame_stats *stats) {
    walk w = {0};
    visit_frame(&w, stats);
    w = (walk){.block = {calloc(1, w.offset), w.offset}};
    if (!w.block.data) return (link_bytes){0};
    visit_frame(&w, stats);
    return w.block;
}

tbdr_frame_stats *link_unpack_counters(link_bytes packed) {
    walk w = {.block = packed, .unpacking = true};
    return packed.data && visit_frame(&w, NULL) ? packed.data : NULL;
}
