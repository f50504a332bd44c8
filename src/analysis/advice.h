/* Advice: what a frame wastes, why, and how to mend it. It comes from the counters alone, so it is cheap. */
#ifndef TBDR_ANALYSIS_ADVICE_H
#define TBDR_ANALYSIS_ADVICE_H

#include <tbdr/counters.h>

/* X(id, name) */
#define ADVICE_KINDS(X) \
    X(UNUSED_STORE, "unused-store") \
    X(OVERDRAWN_LOAD, "overdrawn-load") \
    X(LOAD_AFTER_DISCARD, "load-after-discard") \
    X(COULD_BE_TRANSIENT, "could-be-transient") \
    X(UNTOUCHED_ATTACHMENT, "untouched-attachment") \
    X(STORED_MULTISAMPLES, "stored-multisamples") \
    X(MERGEABLE_PASSES, "mergeable-passes") \
    X(DEFEATED_HSR, "defeated-hsr") \
    X(MISSING_MIPS, "missing-mips") \
    X(POOR_VERTEX_REUSE, "poor-vertex-reuse") \
    X(PARTIAL_RENDER, "partial-render") \
    X(SHRUNKEN_TILES, "shrunken-tiles") \
    X(HEAVY_DIVERGENCE, "heavy-divergence") \
    X(SCATTERED_ACCESS, "scattered-access") \
    X(BANK_CONFLICTS, "bank-conflicts")

typedef enum advice_kind {
#define ADVICE_ROW(id, name) ADVICE_##id,
    ADVICE_KINDS(ADVICE_ROW)
#undef ADVICE_ROW
        ADVICE_KIND_COUNT
} advice_kind;

const char *advice_name(advice_kind kind);

enum { ADVICE_SENTENCE_BYTES = 1024 };

typedef struct advice {
    advice_kind kind;
    uint32_t pass_index;
    char pass[TBDR_MAX_LABEL_BYTES];
    char attachment[TBDR_MAX_LABEL_BYTES]; /* empty if it concerns the whole pass */
    char cause[ADVICE_SENTENCE_BYTES];     /* each a whole sentence */
    char mend[ADVICE_SENTENCE_BYTES];
    uint64_t saves_bytes; /* of direct streams, a frame; 0 where the counters cannot say */
} advice;

typedef struct advice_list {
    advice *items; /* the largest saving first */
    uint32_t count;
    bool rests_on_next; /* some rule asked about the next frame, so the real one might change it */
} advice_list;

/* `next` is the frame after `frame`, which says whether a store is read later. Null stands for a frame like
 * this one. `profile` is complete. False without memory. */
bool advise(advice_list *list, const tbdr_frame_stats *frame, const tbdr_frame_stats *next,
            const tbdr_profile *profile);

void advice_list_free(advice_list *list);

#endif
