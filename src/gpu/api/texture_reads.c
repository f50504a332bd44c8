/* The frame's list of texture reads that byte counts do not show: when the host looked at a texture, and who
 * read contents that had been discarded. */
#include "api/device.h"

static void publish(frame_ledger *frame, size_t count) {
    frame->stats.texture_reads = frame->texture_reads.items;
    frame->stats.texture_read_count = (uint32_t)count;
}

typedef struct image_counts {
    uint32_t all;
    uint32_t discarded;
} image_counts;

/* The coarser levels of a 3D texture lack some of the range's layers. */
static image_counts count_images(image_range range) {
    image_counts counts = {0};
    for (surface s = range.first; s.level < range.first.level + range.levels; s.level++) {
        const uint32_t end = min_u32(range.first.layer + range.layers, texture_layers(s.texture, s.level));
        for (s.layer = range.first.layer; s.layer < end; s.layer++) {
            counts.all++;
            counts.discarded += surface_image(s)->discarded;
        }
    }
    return counts;
}

bool image_ranges_meet(image_range a, image_range b) {
    const surface first_a = shown_surface(a.first), first_b = shown_surface(b.first);
    return first_a.texture == first_b.texture && first_a.level < first_b.level + b.levels &&
           first_b.level < first_a.level + a.levels && first_a.layer < first_b.layer + b.layers &&
           first_b.layer < first_a.layer + a.layers;
}

image_range bound_images(const texture_binding *binding) {
    return (image_range){
        {binding->texture, binding->first_level, 0}, binding->level_count, binding->texture->desc.layers};
}

tbdr_error note_texture_read(tbdr_device *device, image_range range, tbdr_reader reader) {
    frame_ledger *const frame = &device->frame;
    const texture *const t = range.first.texture->shown;
    const bool by_host = reader == TBDR_READER_HOST || reader == TBDR_READER_DISPLAY;
    const image_counts images = count_images(range);
    if (!by_host && images.discarded == 0) return TBDR_OK;
    /* A pass may bind one texture for each of many draws. */
    for (size_t i = frame->stats.texture_read_count; !by_host && i < frame->texture_reads.count; i++)
        if (frame->texture_reads.items[i].texture.id == t->memory.id) return TBDR_OK;

    const char *const label = frame_keep(device, t->desc.label, strlen(t->desc.label) + 1);
    if (!label || !ARRAY_RESERVE(device->heap, frame->texture_reads, frame->texture_reads.count + 1))
        return refuse_memory(device, (subject){"texture", t->desc.label});
    frame->texture_reads.items[frame->texture_reads.count++] =
        (tbdr_texture_read){.texture = {t->memory.id},
                            .label = label,
                            .reader = reader,
                            .passes_before = (uint32_t)frame->passes.count,
                            .images = images.all,
                            .discarded_images = images.discarded};
    publish(frame, by_host ? frame->texture_reads.count : frame->stats.texture_read_count);
    return TBDR_OK;
}

tbdr_error note_sampling(tbdr_device *device, const texture_binding *binding) {
    return note_texture_read(device, bound_images(binding), TBDR_READER_SAMPLER);
}

static bool really_read(const tbdr_pass_stats *pass, const tbdr_texture_read *read) {
    const tbdr_stream stream = read->reader == TBDR_READER_SAMPLER   ? TBDR_STREAM_TEXTURE
                               : read->reader == TBDR_READER_STORAGE ? TBDR_STREAM_STORAGE
                                                                     : TBDR_STREAM_COPY;
    for (uint32_t i = 0; i < pass->resource_count; i++)
        if (pass->resources[i].id == read->texture.id) return pass->resources[i].streams_read >> stream & 1;
    return false;
}

void settle_texture_reads(tbdr_device *device, const tbdr_pass_stats *pass) {
    frame_ledger *const frame = &device->frame;
    size_t kept = frame->stats.texture_read_count;
    for (size_t i = kept; pass && i < frame->texture_reads.count; i++)
        if (really_read(pass, &frame->texture_reads.items[i]))
            frame->texture_reads.items[kept++] = frame->texture_reads.items[i];
    frame->texture_reads.count = kept;
    publish(frame, kept);
}
