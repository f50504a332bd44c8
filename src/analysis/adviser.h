/* What the advice rules share. A rule looks at one pass, or at one of its attachments, and may give advice.
 */
#ifndef TBDR_ANALYSIS_ADVISER_H
#define TBDR_ANALYSIS_ADVISER_H

#include "analysis/advice.h"
#include "analysis/dataflow.h"

typedef struct adviser {
    const tbdr_frame_stats *frame;
    const tbdr_frame_stats *next;
    const tbdr_profile *profile;
    const tbdr_pass_stats *pass; /* under review */
    uint32_t pass_index;
    advice_list *list;
    uint32_t capacity;
    bool failed;
    advice spare; /* written to once memory has run out, so that rules need no checks */
} adviser;

/* Adds advice about the pass under review, for the rule to fill in. `attachment` may be null. The saving is
 * dropped on devices where attachments go through a cache, because there it would be a guess. */
advice *give_advice(adviser *review, advice_kind kind, const tbdr_attachment_stats *attachment,
                    uint64_t saves_bytes);

/* Appends to an advice's cause or mend, as printf would. */
void say(char sentence[ADVICE_SENTENCE_BYTES], const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Rules reach the next frame through this, which notes that they needed it. */
const tbdr_frame_stats *next_frame(const adviser *review);

/* What becomes of an attachment after a pass, in this frame or else the next. */
next_use use_after(const adviser *review, uint32_t pass_index, const tbdr_attachment_stats *attachment);

static inline bool is_read(next_use use) { return use.fate != STORED_UNREAD && use.fate != STORED_REPLACED; }

void review_attachments(adviser *review); /* advice_attachments.c: bytes that tile memory could have kept */
void review_work(adviser *review);        /* advice_work.c: shading, geometry and access patterns */

#endif
