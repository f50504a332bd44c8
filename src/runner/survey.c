/* Taking notes. A bad handle is passed over here: the device refuses its pass with a better message. */
#include "runner/survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool texture_key_matches(const texture_key *key, const tbdr_texture_desc *desc) {
    return key->width == desc->width && key->height == desc->height &&
           strncmp(key->label, desc->label, sizeof key->label - 1) == 0;
}

/* Room for one more. An array's capacity is the power of two at or above its count. */
static void *grow(survey *notes, void *array, uint32_t count, size_t item_bytes) {
    if (count & (count - 1)) return array;
    void *grown = realloc(array, (count ? 2 * (size_t)count : 1) * item_bytes);
    if (!grown) notes->out_of_memory = true;
    return grown;
}

static uint32_t find_texture(survey *notes, const tbdr_texture_desc *desc) {
    if (!desc) return SURVEY_NONE;
    for (uint32_t i = 0; i < notes->texture_count; i++)
        if (texture_key_matches(&notes->textures[i].key, desc)) return i;
    surveyed_texture *textures = grow(notes, notes->textures, notes->texture_count, sizeof *textures);
    if (!textures) return SURVEY_NONE;
    notes->textures = textures;
    surveyed_texture *texture = &textures[notes->texture_count];
    *texture = (surveyed_texture){
        .key = {.width = desc->width, .height = desc->height},
        .format = desc->format,
        .samples = desc->samples ? desc->samples : 1,
        .transient = (desc->usage & TBDR_USAGE_TRANSIENT) != 0,
        .single_image = desc->levels <= 1 && desc->kind != TBDR_TEXTURE_CUBE,
    };
    snprintf(texture->key.label, sizeof texture->key.label, "%s", desc->label);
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
    use.texture = find_texture(notes, tbdr_get_texture_desc(pass->device, texture));
    use.partner = find_texture(notes, tbdr_get_texture_desc(pass->device, partner));
    if (use.texture == SURVEY_NONE) return;
    surveyed_texture *target = &notes->textures[use.texture];
    target->filled |= pass->in_setup || use.role == TBDR_ROLE_RESOLVE;
    if (pass->in_setup) return;

    surveyed_use *uses = grow(notes, notes->uses, notes->use_count, sizeof *uses);
    if (!uses) return;
    notes->uses = uses;
    use.frame = notes->frame_count;
    use.first_of_pass = pass->first_use;
    use.texture_id = texture.id;
    snprintf(use.pass, sizeof use.pass, "%s", pass->label);
    snprintf(use.label, sizeof use.label, "%s", label);
    uses[notes->use_count++] = use;
}

void survey_note_pass(survey *notes, const tbdr_device *device, const tbdr_render_pass_desc *pass,
                      bool in_setup) {
    const pass_notes context = {notes, device, pass->label, notes->use_count, in_setup};
    const tbdr_color_attachment *const colors_end = pass->colors + TBDR_MAX_COLOR_ATTACHMENTS;
    for (const tbdr_color_attachment *color = pass->colors; color < colors_end; color++)
        note_use(&context, color->label, color->texture, color->resolve.texture,
                 (surveyed_use){.role = TBDR_ROLE_COLOR, .load = color->load, .store = color->store});
    const tbdr_depth_attachment *depth = &pass->depth;
    note_use(&context, depth->label, depth->texture, (tbdr_texture){0},
             (surveyed_use){.role = TBDR_ROLE_DEPTH,
                            .load = depth->load,
                            .store = depth->store,
                            .read_only = depth->read_only});
    for (const tbdr_color_attachment *color = pass->colors; color < colors_end; color++)
        note_use(&context, color->resolve.label, color->resolve.texture, color->texture,
                 (surveyed_use){.role = TBDR_ROLE_RESOLVE});
}

void survey_note_frame(survey *notes, const tbdr_frame_stats *stats) {
    const uint32_t not_as_attachment =
        1u << TBDR_STREAM_TEXTURE | 1u << TBDR_STREAM_STORAGE | 1u << TBDR_STREAM_COPY;
    notes->frame_count++;
    for (uint32_t u = 0; u < notes->use_count; u++) {
        const surveyed_use *use = &notes->uses[u];
        surveyed_texture *texture = &notes->textures[use->texture];
        for (uint32_t i = 0; i < stats->resource_count; i++) {
            const tbdr_resource_stats *resource = &stats->resources[i];
            if (resource->id != use->texture_id) continue;
            texture->read |= (resource->streams_read & not_as_attachment) != 0;
            texture->filled |= (resource->streams_written & not_as_attachment) != 0;
        }
        for (uint32_t i = 0; i < stats->host_read_count; i++)
            texture->shown |= stats->host_reads[i] == use->texture_id;
    }
}

void survey_free(survey *notes) {
    free(notes->textures);
    free(notes->uses);
    *notes = (survey){0};
}
