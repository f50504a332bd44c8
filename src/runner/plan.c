/* Planning starts with an edit for every surveyed texture, and keeps those that change something. */
#include "runner/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/spelling.h"

static bool targets(const attachment_override *override, const char *pass, const char *label) {
    if (strncmp(override->target, "*.", 2) == 0) return same_name(override->target + 2, label);
    char name[sizeof override->target];
    snprintf(name, sizeof name, "%s.%s", pass, label);
    return same_name(override->target, name);
}

attachment_override overrides_of(const run_options *options, const char *pass, const char *label) {
    attachment_override merged = {.target = ""};
    for (uint32_t i = 0; i < options->override_count; i++) {
        const attachment_override *override = &options->overrides[i];
        if (!targets(override, pass, label)) continue;
        if (override->has_load) merged.load = override->load;
        if (override->has_store) merged.store = override->store;
        if (override->has_format) merged.format = override->format;
        merged.has_load |= override->has_load;
        merged.has_store |= override->has_store;
        merged.has_format |= override->has_format;
    }
    return merged;
}

void name_resolve_target(char name[TBDR_MAX_LABEL_BYTES], const char *label, bool first_of_pass) {
    if (first_of_pass)
        snprintf(name, TBDR_MAX_LABEL_BYTES, "resolved");
    else
        snprintf(name, TBDR_MAX_LABEL_BYTES, "%.100s_resolved", label);
}

typedef struct planner {
    const survey *notes;
    const run_options *options;
    texture_edit *edits;
    surveyed_use *uses; /* the survey's, as --samples leaves them: with resolve targets added or bypassed */
    uint32_t use_count;
    warning_list *warnings;
} planner;

static void list_uses(planner *p) {
    uint32_t resolving_pass = SURVEY_NONE;
    for (uint32_t i = 0; i < p->notes->use_count; i++) {
        const surveyed_use *use = &p->notes->uses[i];
        if (use->role == TBDR_ROLE_RESOLVE && p->edits[use->partner].samples == SAMPLES_BYPASS) continue;
        p->uses[p->use_count++] = *use;
        if (p->edits[use->texture].samples != SAMPLES_RESOLVE || use->role != TBDR_ROLE_COLOR ||
            use->store != TBDR_STORE_STORE)
            continue;
        surveyed_use *added = &p->uses[p->use_count++];
        *added = *use;
        added->role = TBDR_ROLE_RESOLVE;
        name_resolve_target(added->label, use->label, resolving_pass != use->first_of_pass);
        resolving_pass = use->first_of_pass;
    }
}

static bool refuse_target(const planner *p, const attachment_override *override, problem *error) {
    problem_usage(error, "--%s: there is no attachment \"%s\"", override->has_format ? "format" : "ops",
                  override->target);
    if (p->use_count == 0) return problem_append(error, "; this scene has no render pass");
    size_t listed = 0;
    for (const surveyed_use *use = p->uses; use < p->uses + p->use_count && listed < 100; use++) {
        const surveyed_use *first = p->uses;
        while (strcmp(first->pass, use->pass) != 0 || strcmp(first->label, use->label) != 0) first++;
        if (first != use) continue;
        problem_choice(error, listed++, use->pass);
        problem_append(error, ".%s", use->label);
    }
    return false;
}

static bool check_targets(const planner *p, problem *error) {
    for (uint32_t i = 0; i < p->options->override_count; i++) {
        const attachment_override *override = &p->options->overrides[i];
        bool found = false;
        for (uint32_t u = 0; u < p->use_count && !found; u++)
            found = targets(override, p->uses[u].pass, p->uses[u].label);
        if (!found) return refuse_target(p, override, error);
    }
    return true;
}

static bool fits_attachment(tbdr_format format, bool depth) {
    const tbdr_format_info *info = tbdr_get_format_info(format);
    return info->depth == depth && info->block_size == 1;
}

/* A resolve needs one format at both ends, so whatever it links follows, in any pass. */
static void spread_format(const planner *p, uint32_t texture, tbdr_format format) {
    if (p->edits[texture].format == format) return;
    p->edits[texture].format = format;
    for (const surveyed_use *use = p->notes->uses; use < p->notes->uses + p->notes->use_count; use++)
        if (use->texture == texture && use->partner != SURVEY_NONE) spread_format(p, use->partner, format);
}

static bool plan_format(const planner *p, const surveyed_use *use, tbdr_format format, problem *error) {
    const bool depth = use->role == TBDR_ROLE_DEPTH;
    const surveyed_texture *texture = &p->notes->textures[use->texture];
    if (!fits_attachment(format, depth)) {
        problem_usage(error, "--format: %s.%s is a %s attachment, so it cannot be %s", use->pass, use->label,
                      depth ? "depth" : "colour", tbdr_get_format_info(format)->name);
        size_t listed = 0;
        for (tbdr_format other = 0; other < TBDR_FORMAT_COUNT; other++)
            if (fits_attachment(other, depth))
                problem_choice(error, listed++, tbdr_get_format_info(other)->name);
        return false;
    }
    if (texture->uploaded && format != texture->format)
        return problem_usage(error,
                             "--format: the scene uploads texels to %s.%s, so its format cannot change",
                             use->pass, use->label);
    spread_format(p, use->texture, format);
    return true;
}

static bool plan_ops(const planner *p, const surveyed_use *use, const attachment_override *override,
                     problem *error) {
    const bool loads = override->has_load && override->load == TBDR_LOAD_LOAD;
    const bool stores = override->has_store && override->store == TBDR_STORE_STORE;
    if (use->role == TBDR_ROLE_RESOLVE && !loads && (stores || !override->has_store))
        return true; /* those are the ops that it has */
    if (use->role == TBDR_ROLE_RESOLVE)
        return problem_usage(error,
                             "--ops: %s.%s is a resolve target, which is always written and never loaded; "
                             "give the ops of its samples",
                             use->pass, use->label);
    if (use->read_only)
        warnings_add(p->warnings, "%s.%s was read-only; with --ops it is an ordinary attachment", use->pass,
                     use->label);
    texture_edit *edit = &p->edits[use->texture];
    const bool transient = edit->samples == SAMPLES_RESOLVE ||
                           (edit->samples != SAMPLES_BYPASS && p->notes->textures[use->texture].transient);
    if (!transient || !(loads || stores)) return true;
    edit->needs_memory = true;
    warnings_add(p->warnings,
                 "%s.%s was transient; to be %s it is now an ordinary attachment, with memory in DRAM",
                 use->pass, use->label, loads ? "loaded" : "stored");
    return true;
}

static bool loads(const planner *p, const surveyed_use *use) {
    const attachment_override override = overrides_of(p->options, use->pass, use->label);
    return (override.has_load ? override.load : use->load) == TBDR_LOAD_LOAD;
}

/* A pass that loads needs the samples and not their average, so the pass before it must store them. That may
 * be the last pass of the frame before. */
static void plan_stored_samples(const planner *p, override_plan *plan) {
    for (uint32_t i = 0; i < p->use_count; i++) {
        const surveyed_use *use = &p->uses[i];
        texture_edit *edit = &p->edits[use->texture];
        if (edit->samples != SAMPLES_RESOLVE || use->role != TBDR_ROLE_COLOR) continue;
        uint32_t next = (i + 1) % p->use_count;
        while (p->uses[next].texture != use->texture || p->uses[next].role != TBDR_ROLE_COLOR)
            next = (next + 1) % p->use_count;
        if (!loads(p, &p->uses[next])) continue;
        edit->needs_memory = true;
        stored_samples *stored = &plan->stored[plan->stored_count++];
        memcpy(stored->pass, use->pass, sizeof stored->pass);
        memcpy(stored->label, use->label, sizeof stored->label);
        const surveyed_use *loader = &p->uses[next];
        stored->resolved = p->notes->textures[use->texture].read || next <= i ||
                           loader->frame != use->frame || loader->store != TBDR_STORE_STORE ||
                           strcmp(loader->pass, use->pass) == 0;
    }
}

static bool plan_edits(planner *p, override_plan *plan, problem *error) {
    for (uint32_t i = 0; i < p->notes->texture_count; i++) {
        const surveyed_texture *texture = &p->notes->textures[i];
        p->edits[i] =
            (texture_edit){.key = texture->key, .scene_format = texture->format, .format = texture->format};
    }
    if (!plan_samples(p->edits, p->notes, p->options, p->warnings)) return problem_out_of_memory(error);
    list_uses(p);
    if (!check_targets(p, error)) return false;
    for (const surveyed_use *use = p->uses; use < p->uses + p->use_count; use++) {
        const attachment_override override = overrides_of(p->options, use->pass, use->label);
        if (override.has_format && !plan_format(p, use, override.format, error)) return false;
        if ((override.has_load || override.has_store) && !plan_ops(p, use, &override, error)) return false;
    }
    plan_stored_samples(p, plan);
    for (uint32_t i = 0; i < p->notes->texture_count; i++) {
        const texture_edit edit = p->edits[i];
        plan->reads_four_sample_depth |= edit.samples == SAMPLES_FOUR && p->notes->textures[i].read;
        if (edit.format != edit.scene_format || edit.samples != SAMPLES_AS_THEY_ARE || edit.needs_memory)
            plan->textures[plan->texture_count++] = edit;
    }
    return true;
}

bool plan_overrides(override_plan *plan, const survey *notes, const run_options *options,
                    warning_list *warnings, problem *error) {
    *plan = (override_plan){0};
    plan->textures = calloc((size_t)notes->texture_count + 1, sizeof *plan->textures);
    plan->stored = calloc((size_t)notes->use_count + 1, sizeof *plan->stored);
    planner p = {notes, options, plan->textures, .warnings = warnings};
    p.uses = calloc(2 * (size_t)notes->use_count + 1, sizeof *p.uses);
    const bool planned = p.uses && plan->textures && plan->stored && !notes->out_of_memory
                             ? plan_edits(&p, plan, error)
                             : problem_out_of_memory(error);
    free(p.uses);
    if (!planned) plan_free(plan);
    return planned;
}

void plan_free(override_plan *plan) {
    free(plan->textures);
    free(plan->stored);
    *plan = (override_plan){0};
}

bool plans_share_textures(const override_plan *a, const override_plan *b) {
    if (a->texture_count != b->texture_count) return false;
    for (uint32_t i = 0; i < a->texture_count; i++) {
        const texture_edit *x = &a->textures[i];
        const texture_edit *y = &b->textures[i];
        if (strcmp(x->key.label, y->key.label) != 0 || x->key.width != y->key.width ||
            x->key.height != y->key.height || x->format != y->format || x->samples != y->samples ||
            x->needs_memory != y->needs_memory)
            return false;
    }
    return true;
}

const texture_edit *plan_find_texture(const override_plan *plan, const tbdr_texture_desc *desc) {
    for (uint32_t i = 0; desc && i < plan->texture_count; i++)
        if (texture_key_matches(&plan->textures[i].key, desc)) return &plan->textures[i];
    return NULL;
}
