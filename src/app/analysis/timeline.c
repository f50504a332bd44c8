/* Builds a frame's timeline: one list of every use of a resource by a pass. It is sorted by what was used and
 * how, and then by pass, so the uses of one thing lie together in the order in which they happened. */
#include "analysis/timeline.h"

#include <stdlib.h>

#include "support/growth.h"
#include "support/key_table.h"

typedef struct timed_use {
    use_key key;
    uint32_t pass_index;
} timed_use;

static int compare_keys(use_key a, use_key b) {
    if (a.id != b.id) return a.id < b.id ? -1 : 1;
    if (a.kind != b.kind) return a.kind < b.kind ? -1 : 1;
    if (a.level != b.level) return a.level < b.level ? -1 : 1;
    return (a.layer > b.layer) - (a.layer < b.layer);
}

static int compare_uses(const void *first, const void *second) {
    const timed_use *a = first;
    const timed_use *b = second;
    const int order = compare_keys(a->key, b->key);
    return order ? order : (a->pass_index > b->pass_index) - (a->pass_index < b->pass_index);
}

/* Labels that the command line cannot tell apart get one key: it ignores letter case, and takes a hyphen for
 * an underscore. */
static uint64_t mix_folded_label(uint64_t key, const char *label) {
    for (const unsigned char *c = (const unsigned char *)label; *c; c++)
        key = key_mix(key, *c == '-' ? '_' : *c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    return key;
}

uint64_t name_key(const char *pass, const char *attachment) {
    return mix_folded_label(mix_folded_label(mix_folded_label(0, pass), "."), attachment);
}

/* ---- Building ---- */

static bool add_use(timeline *line, use_key key, uint32_t pass_index) {
    if (!GROW(line->uses, line->use_capacity, line->use_count + 1)) return false;
    line->uses[line->use_count++] = (timed_use){key, pass_index};
    return true;
}

static bool add_use_if(bool happened, timeline *line, uint64_t id, use_kind kind, uint32_t pass_index) {
    return !happened || add_use(line, use_of(id, kind), pass_index);
}

static bool add_attachment(timeline *line, const tbdr_attachment_stats *attachment, uint32_t pass_index) {
    const tbdr_pass_stats *pass = &line->frame->passes[pass_index];
    const uint64_t id = attachment->texture.id;
    for (uint32_t view = 0; view < pass->views; view++)
        if (!add_use(line, use_of_image(attachment, view), pass_index)) return false;
    return add_use(line, use_of(id, USE_ANY), pass_index) &&
           add_use(line, use_of(id, USE_CHANGE), pass_index) &&
           add_use(line, use_of(name_key(pass->label, attachment->label), USE_NAME), pass_index) &&
           add_use_if(attachment->load_after_discard, line, id, USE_GARBAGE, pass_index) &&
           add_use_if(attachment_discards(attachment), line, id, USE_DISCARD, pass_index) &&
           add_use_if(attachment_loads(attachment) || attachment_stores(attachment), line, id, USE_DRAM,
                      pass_index);
}

static bool add_resource(timeline *line, const tbdr_resource_stats *resource, uint32_t pass_index) {
    const uint64_t id = resource->id;
    const bool fetched = resource_is_fetched(resource);
    return add_use_if(resource_is_used(resource), line, id, USE_ANY, pass_index) &&
           add_use_if(resource_is_changed(resource), line, id, USE_CHANGE, pass_index) &&
           add_use_if(fetched, line, id, USE_FETCH, pass_index) &&
           add_use_if(fetched || traffic_bytes(resource->dram.total), line, id, USE_DRAM, pass_index);
}

static bool add_pass(timeline *line, uint32_t pass_index) {
    const tbdr_pass_stats *pass = &line->frame->passes[pass_index];
    for (uint32_t i = 0; i < pass->attachment_count; i++)
        if (!add_attachment(line, &pass->attachments[i], pass_index)) return false;
    for (uint32_t i = 0; i < pass->resource_count; i++)
        if (!add_resource(line, &pass->resources[i], pass_index)) return false;
    return true;
}

bool timeline_build(timeline *line, const tbdr_frame_stats *frame) {
    *line = (timeline){.frame = frame};
    line->render_places = calloc((size_t)frame->pass_count + 1, sizeof *line->render_places);
    if (!line->render_places) return false;
    for (uint32_t i = 0, place = 0; i < frame->pass_count; i++) {
        place += frame->passes[i].kind == TBDR_PASS_RENDER;
        line->render_places[i] = place;
        if (!add_pass(line, i)) return false;
    }
    for (uint32_t i = 0; i < frame->texture_read_count; i++) {
        const tbdr_texture_read *read = &frame->texture_reads[i];
        if (!add_use_if(is_read_by_host(read), line, read->texture.id, USE_HOST, read->passes_before) ||
            !add_use_if(read->discarded_images != 0, line, read->texture.id, USE_GARBAGE,
                        read->passes_before) ||
            !add_use(line, use_of(read->texture.id, USE_DRAM), read->passes_before))
            return false;
    }
    if (line->use_count) qsort(line->uses, line->use_count, sizeof *line->uses, compare_uses);
    return true;
}

void timeline_free(timeline *line) {
    free(line->uses);
    free(line->render_places);
    *line = (timeline){0};
}

/* ---- Searching ---- */

/* How many uses are sorted before this one. */
static uint32_t uses_before(const timeline *line, use_key key, uint32_t pass_index) {
    const timed_use wanted = {key, pass_index};
    uint32_t low = 0;
    for (uint32_t high = line->use_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (compare_uses(&line->uses[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t pass_of_use(const timeline *line, uint32_t place, use_key key) {
    const bool found = place < line->use_count && compare_keys(line->uses[place].key, key) == 0;
    return found ? line->uses[place].pass_index : NO_PASS;
}

uint32_t first_use_from(const timeline *line, use_key key, uint32_t pass_index) {
    return pass_of_use(line, uses_before(line, key, pass_index), key);
}

uint32_t last_use_before(const timeline *line, use_key key, uint32_t pass_index) {
    const uint32_t before = uses_before(line, key, pass_index);
    return before ? pass_of_use(line, before - 1, key) : NO_PASS;
}

uint32_t count_uses(const timeline *line, use_key key) {
    return uses_before(line, key, NO_PASS) - uses_before(line, key, 0);
}

static const tbdr_attachment_stats *attachment_of_image(const tbdr_pass_stats *pass, use_key image) {
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        const tbdr_attachment_stats *attachment = &pass->attachments[i];
        if (attachment->texture.id == image.id && attachment->level == image.level &&
            image.layer - attachment->layer < pass->views)
            return attachment;
    }
    return NULL;
}

/* The first pass that loads or replaces the image. One that leaves a part of it as it was does neither. */
static uint32_t first_attaching(const timeline *line, use_key image, uint32_t first_pass) {
    uint32_t index = first_use_from(line, image, first_pass);
    for (; index != NO_PASS; index = first_use_from(line, image, index + 1)) {
        const tbdr_attachment_stats *attachment = attachment_of_image(&line->frame->passes[index], image);
        if (!attachment->partial || attachment_loads(attachment)) break;
    }
    return index;
}

static next_use next_use_of_image(const timeline *line, uint32_t first_pass, use_key image) {
    const uint32_t attached = first_attaching(line, image, first_pass);
    const uint32_t fetched = first_use_from(line, use_of(image.id, USE_FETCH), first_pass);
    const uint32_t shown = first_use_from(line, use_of(image.id, USE_HOST), first_pass);
    if (shown != NO_PASS && shown <= attached && shown <= fetched) return (next_use){STORED_SHOWN, NULL};
    if (fetched != NO_PASS && fetched <= attached)
        return (next_use){STORED_FETCHED, &line->frame->passes[fetched]};
    if (attached == NO_PASS) return (next_use){STORED_UNREAD, NULL};
    const tbdr_pass_stats *pass = &line->frame->passes[attached];
    return (next_use){attachment_loads(attachment_of_image(pass, image)) ? STORED_LOADED : STORED_REPLACED,
                      pass};
}

/* Each view has a layer of its own. The attachment is read if any layer is, and replaced only if all are. */
next_use find_next_use(const timeline *line, uint32_t first_pass, const tbdr_attachment_stats *attachment,
                       uint32_t views) {
    next_use use = next_use_of_image(line, first_pass, use_of_image(attachment, 0));
    for (uint32_t view = 1; view < views && !is_read(use); view++) {
        const next_use other = next_use_of_image(line, first_pass, use_of_image(attachment, view));
        if (other.fate != STORED_REPLACED) use = other;
    }
    return use;
}
