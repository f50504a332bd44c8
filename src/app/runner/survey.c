/* Notes the textures and passes that a scene asks for. A bad handle is passed over here, because the device
 * refuses its pass with a better message. */
#include "runner/survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tbdr/snapshot.h>

#include "analysis/dataflow.h"
#include "support/growth.h"

texture_key texture_key_of(const tbdr_texture_desc *desc) {
    texture_key key = {.width = desc->width, .height = desc->height};
    snprintf(key.label, sizeof key.label, "%s", desc->label);
    return key;
}

bool texture_keys_equal(const texture_key *a, const texture_key *b) {
    return a->width == b->width && a->height == b->height && strcmp(a->label, b->label) == 0;
}

/* Notes keep only so much of a label, so the rest must not count. */
static uint64_t mix_exact_label(uint64_t hash, const char *label) {
    for (size_t i = 0; label[i] && i < TBDR_MAX_LABEL_BYTES - 1; i++)
        hash = key_mix(hash, (unsigned char)label[i]);
    return key_mix(hash, 0);
}

uint64_t texture_key_hash(const texture_key *key) {
    return mix_exact_label(key_mix(0, (uint64_t)key->width << 32 | key->height), key->label);
}

uint64_t attachment_hash(const char *pass, const char *label) {
    return mix_exact_label(mix_exact_label(0, pass), label);
}

static uint32_t find_texture(survey *notes, const tbdr_texture_desc *desc) {
    if (!desc) return SURVEY_NONE;
    const texture_key key = texture_key_of(desc);
    const uint32_t known = key_table_get(&notes->texture_indices, texture_key_hash(&key));
    if (known != KEY_ABSENT) return known;
    if (!GROW(notes->textures, notes->texture_capacity, notes->texture_count + 1) ||
        !key_table_put(&notes->texture_indices, texture_key_hash(&key), notes->texture_count)) {
        notes->out_of_memory = true;
        return SURVEY_NONE;
    }
    notes->textures[notes->texture_count] = (surveyed_texture){
        .key = key,
        .format = desc->format,
        .samples = desc->samples ? desc->samples : 1,
        .transient = (desc->usage & TBDR_USAGE_TRANSIENT) != 0,
        .single_image = desc->levels <= 1 && desc->kind <= TBDR_TEXTURE_ARRAY,
    };
    return notes->texture_count++;
}

void survey_note_texture(survey *notes, const tbdr_texture_desc *desc) {
    const uint32_t index = desc->data ? find_texture(notes, desc) : SURVEY_NONE;
    if (index != SURVEY_NONE) notes->textures[index].uploaded = notes->textures[index].filled = true;
}

typedef struct pass_notes {
    survey *notes;
    const tbdr_device *device;
    const char *label;
    uint32_t first_use;
    bool in_setup;
} pass_notes;

static void note_use(const pass_notes *pass, const char *label, tbdr_texture texture, tbdr_texture partner,
                     surveyed_use use) {
    survey *notes = pass->notes;
    texture = tbdr_get_viewed_texture(pass->device, texture);
    partner = tbdr_get_viewed_texture(pass->device, partner);
    use.texture = find_texture(notes, tbdr_get_texture_desc(pass->device, texture));
    use.partner = find_texture(notes, tbdr_get_texture_desc(pass->device, partner));
    if (use.texture == SURVEY_NONE) return;
    surveyed_texture *target = &notes->textures[use.texture];
    target->filled |= pass->in_setup || use.role == TBDR_ROLE_RESOLVE;
    target->made_on_gpu = true;
    if (pass->in_setup) return;

    target->resolved |= use.partner != SURVEY_NONE;
    if (!GROW(notes->uses, notes->use_capacity, notes->use_count + 1)) {
        notes->out_of_memory = true;
        return;
    }
    use.pass_place = notes->pass_count;
    use.frame = notes->frame_count;
    use.first_of_pass = pass->first_use;
    use.texture_id = texture.id;
    use.stencil_id = tbdr_get_stencil_plane(pass->device, texture).id;
    snprintf(use.pass, sizeof use.pass, "%s", pass->label);
    snprintf(use.label, sizeof use.label, "%s", label);
    notes->uses[notes->use_count++] = use;
}

void survey_note_pass(survey *notes, const tbdr_device *device, const tbdr_render_pass_desc *pass,
                      bool in_setup) {
    const pass_notes context = {notes, device, pass->label, notes->use_count, in_setup};
    notes->pass_count += !in_setup;
    const tbdr_color_attachment *const colors_end = pass->colors + TBDR_MAX_COLOR_ATTACHMENTS;
    for (const tbdr_color_attachment *color = pass->colors; color < colors_end; color++)
        note_use(&context, color->label, color->texture, color->resolve.texture,
                 (surveyed_use){.role = TBDR_ROLE_COLOR,
                                .slot = (uint32_t)(color - pass->colors),
                                .load = color->load,
                                .store = color->store});
    const tbdr_depth_attachment *depth = &pass->depth;
    note_use(&context, depth->label, depth->texture, depth->resolve.texture,
             (surveyed_use){.role = TBDR_ROLE_DEPTH,
                            .slot = TBDR_SLOT_DEPTH,
                            .load = depth->load,
                            .store = depth->store,
                            .read_only = depth->read_only});
    for (const tbdr_color_attachment *color = pass->colors; color < colors_end; color++)
        note_use(&context, color->resolve.label, color->resolve.texture, color->texture,
                 (surveyed_use){.role = TBDR_ROLE_RESOLVE, .slot = (uint32_t)(color - pass->colors)});
    note_use(&context, depth->resolve.label, depth->resolve.texture, depth->texture,
             (surveyed_use){.role = TBDR_ROLE_RESOLVE, .slot = TBDR_SLOT_DEPTH});
}

static void note_other_uses(surveyed_texture *texture, uint64_t id, const tbdr_frame_stats *stats,
                            const key_table *shown) {
    const uint32_t not_as_attachment =
        1u << TBDR_STREAM_TEXTURE | 1u << TBDR_STREAM_STORAGE | 1u << TBDR_STREAM_COPY;
    const tbdr_resource_stats *resource = find_frame_resource(stats, id);
    texture->read |= resource && (resource->streams_read & not_as_attachment);
    texture->filled |= resource && (resource->streams_written & not_as_attachment);
    texture->shown |= key_table_get(shown, id) != KEY_ABSENT;
}

void survey_note_frame(survey *notes, const tbdr_frame_stats *stats) {
    notes->frame_count++;
    notes->pass_count = 0;
    key_table shown = {0};
    for (uint32_t i = 0; i < stats->host_read_count; i++)
        if (!key_table_put(&shown, stats->host_reads[i], i)) notes->out_of_memory = true;
    for (uint32_t u = 0; u < notes->use_count; u++) {
        const surveyed_use *use = &notes->uses[u];
        note_other_uses(&notes->textures[use->texture], use->texture_id, stats, &shown);
        if (use->stencil_id) note_other_uses(&notes->textures[use->texture], use->stencil_id, stats, &shown);
    }
    key_table_free(&shown);
}

/* The set-up's copies make mips, which a compressed texture would bring with it. */
void survey_note_products(survey *notes, const tbdr_device *device, bool in_setup) {
    const tbdr_frame_stats *stats = tbdr_get_frame_stats(device);
    for (uint32_t i = 0; i < stats->resource_count; i++) {
        const tbdr_resource_stats *resource = &stats->resources[i];
        const bool storage = (resource->streams_read | resource->streams_written) & 1u << TBDR_STREAM_STORAGE;
        if (!storage && (in_setup || !resource->streams_written)) continue;
        const uint32_t index =
            find_texture(notes, tbdr_get_texture_desc(device, (tbdr_texture){resource->id}));
        if (index != SURVEY_NONE) notes->textures[index].made_on_gpu = true;
    }
}

void survey_free(survey *notes) {
    free(notes->textures);
    free(notes->uses);
    key_table_free(&notes->texture_indices);
    *notes = (survey){0};
}
