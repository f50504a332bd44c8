/* How each attachment of a pass begins (cleared or loaded, say) and ends (stored or discarded): in one tile,
 * or in immediate mode in the whole pass. Slow motion shows this as a table. */
#ifndef TBDR_VIEWER_HANDLING_H
#define TBDR_VIEWER_HANDLING_H

#include <stddef.h>

#include "viewer/visit_probe.h"

/* X(id, in a table, in a sentence) */
#define HANDLINGS(X) \
    X(NONE, "", "") \
    X(CLEARED, "cleared", "cleared on chip") \
    X(UNDEFINED, "undefined", "left undefined") \
    X(CLEARED_IN_PART, "area written", "cleared by writing the render area to DRAM") \
    X(LOADED, "loaded", "loaded from DRAM") \
    X(LOADED_TO_READ, "loaded, read-only", "loaded from DRAM, read-only") \
    X(RELOADED, "reloaded", "reloaded after a partial render") \
    X(STORED, "stored", "stored to DRAM") \
    X(DROPPED, "dropped", "dropped") \
    X(KEPT, "not written back", "read-only, so not written back") \
    X(SPILLED, "spilled", "spilled to DRAM by a partial render") \
    X(ELIMINATED, "store eliminated", "unchanged, so not stored") \
    X(PARTLY_ELIMINATED, "partly eliminated", "unchanged in part, so stored only in part") \
    X(RESOLVED, "resolved, stored", "resolved and stored to DRAM") \
    X(RESOLVE_ELIMINATED, "resolved, eliminated", "resolved but unchanged, so not stored") \
    X(CLEARED_FAST, "marked as cleared", "marked as cleared in DRAM") \
    X(FETCHED, "fetched as needed", "fetched from DRAM as needed") \
    X(WRITTEN_BACK, "written back", "written back from the cache") \
    X(UNTOUCHED, "nothing written", "stored, with no line to write back") \
    X(EVICTED, "evicted, then dropped", "dropped, but part had already been evicted to DRAM")

typedef enum handling {
#define HANDLING_ID(id, word, phrase) HANDLING_##id,
    HANDLINGS(HANDLING_ID)
#undef HANDLING_ID
        HANDLING_COUNT
} handling;

typedef enum handling_moment { AT_BEGINNING, AT_END } handling_moment;

/* An attachment, or the depth or the stencil of one whose two halves have different ops. */
typedef struct handling_row {
    char name[TBDR_MAX_LABEL_BYTES + sizeof " (stencil)"];
    handling at[2]; /* by handling_moment. A resolve target has no beginning, since it takes no tile memory */
} handling_row;

typedef struct handling_table {
    handling_row rows[TBDR_MAX_PASS_ATTACHMENTS];
    uint32_t count;
} handling_table;

/* `visit` is null under imr. */
handling_table handling_of(const tbdr_pass_stats *pass, const tile_visit *visit);

const char *handling_name(handling which);

/* Writes a sentence such as "albedo and normal are cleared on chip; depth is loaded from DRAM." */
void handling_describe(const handling_table *table, handling_moment moment, char *text, size_t size_bytes);

#endif
