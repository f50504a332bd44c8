/* Works out what happens to each attachment when a tile begins and when it ends. The rules restate those of
 * the core, which docs/memory-model.md describes. */
#include "viewer/handling.h"

#include <stdio.h>
#include <string.h>

#include "analysis/dataflow.h"

static const struct {
    const char *name;
    const char *phrase;
} handling_words[] = {
#define HANDLING_WORDS(id, word, phrase) {word, phrase},
    HANDLINGS(HANDLING_WORDS)
#undef HANDLING_WORDS
};

const char *handling_name(handling which) { return handling_words[which].name; }

static handling beginning_of(const tbdr_pass_stats *pass, const tbdr_attachment_stats *attachment,
                             tbdr_load_op load, const tile_visit *visit) {
    if (attachment->role == TBDR_ROLE_RESOLVE) return HANDLING_NONE;
    if (visit && !visit->first) return HANDLING_RELOADED;
    if (load == TBDR_LOAD_DONT_CARE) return HANDLING_UNDEFINED;
    if (!visit && load == TBDR_LOAD_LOAD) return HANDLING_FETCHED;
    if (!visit)
        return attachment->partial && pass->skipped_views == 0 ? HANDLING_CLEARED_IN_PART
                                                               : HANDLING_CLEARED_FAST;
    if (attachment->read_only) return HANDLING_LOADED_TO_READ;
    return load == TBDR_LOAD_CLEAR ? HANDLING_CLEARED : HANDLING_LOADED;
}

static handling end_in_tile(const tbdr_attachment_stats *attachment, tbdr_store_op store, bool last,
                            bool eliminated) {
    if (attachment->role == TBDR_ROLE_RESOLVE)
        return !last ? HANDLING_NONE : eliminated ? HANDLING_RESOLVE_ELIMINATED : HANDLING_RESOLVED;
    if (attachment->read_only) return HANDLING_KEPT;
    if (!last) return HANDLING_SPILLED;
    if (store == TBDR_STORE_DISCARD) return HANDLING_DROPPED;
    return eliminated ? HANDLING_ELIMINATED : HANDLING_STORED;
}

/* Without tile memory, a discard saves only the lines that are still in the cache when the pass ends. */
static handling end_in_cache(const tbdr_attachment_stats *attachment, tbdr_store_op store) {
    if (attachment->role == TBDR_ROLE_RESOLVE) return HANDLING_RESOLVED;
    if (attachment->read_only) return HANDLING_KEPT;
    const bool reached_dram = attachment->dram.write_bytes > 0;
    if (store == TBDR_STORE_DISCARD) return reached_dram ? HANDLING_EVICTED : HANDLING_DROPPED;
    return reached_dram ? HANDLING_WRITTEN_BACK : HANDLING_UNTOUCHED;
}

static void add_row(handling_table *table, const tbdr_pass_stats *pass, uint32_t index,
                    const tile_visit *visit, bool stencil) {
    const tbdr_attachment_stats *attachment = &pass->attachments[index];
    const tbdr_store_op store = stencil ? attachment->stencil_store : attachment->store;
    handling_row *row = &table->rows[table->count++];
    snprintf(row->name, sizeof row->name, "%s%s", attachment->label, stencil ? " (stencil)" : "");
    row->at[AT_BEGINNING] =
        beginning_of(pass, attachment, stencil ? attachment->stencil_load : attachment->load, visit);
    row->at[AT_END] = visit ? end_in_tile(attachment, store, visit->last, visit->eliminated >> index & 1)
                            : end_in_cache(attachment, store);
    if (visit && is_partly_eliminated(visit, index)) row->at[AT_END] = HANDLING_PARTLY_ELIMINATED;
}

handling_table handling_of(const tbdr_pass_stats *pass, const tile_visit *visit) {
    handling_table table = {0};
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        add_row(&table, pass, i, visit, false);
        if (stencil_ops_differ(&pass->attachments[i])) add_row(&table, pass, i, visit, true);
    }
    return table;
}

static void append(char *text, size_t size_bytes, const char *first, const char *second) {
    const size_t used = strlen(text);
    snprintf(text + used, size_bytes - used, "%s%s", first, second);
}

static uint32_t count_handling(const handling_table *table, uint32_t end_row, handling_moment moment,
                               handling which) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < end_row; i++) count += table->rows[i].at[moment] == which;
    return count;
}

static void describe_group(const handling_table *table, handling_moment moment, handling which, char *text,
                           size_t size_bytes) {
    const uint32_t count = count_handling(table, table->count, moment, which);
    const char *separator = *text ? "; " : "";
    for (uint32_t i = 0, named = 0; i < table->count; i++) {
        if (table->rows[i].at[moment] != which) continue;
        append(text, size_bytes, separator, table->rows[i].name);
        separator = ++named + 1 == count ? " and " : ", ";
    }
    append(text, size_bytes, count == 1 ? " is " : " are ", handling_words[which].phrase);
}

/* Attachments with the same handling are named together, where the first of them stands. */
void handling_describe(const handling_table *table, handling_moment moment, char *text, size_t size_bytes) {
    *text = '\0';
    for (uint32_t i = 0; i < table->count; i++) {
        const handling which = table->rows[i].at[moment];
        if (which != HANDLING_NONE && count_handling(table, i, moment, which) == 0)
            describe_group(table, moment, which, text, size_bytes);
    }
    append(text, size_bytes, ".", "");
}
