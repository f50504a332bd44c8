/* Runs the advice rules over a frame's passes, and sorts what they say. */
#include "analysis/adviser.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/growth.h"

const char *advice_name(advice_kind kind) {
#define ADVICE_NAME(id, name) name,
    static const char *const names[ADVICE_KIND_COUNT] = {ADVICE_KINDS(ADVICE_NAME)};
#undef ADVICE_NAME
    return names[kind];
}

advice *give_advice(adviser *review, advice_kind kind, const tbdr_attachment_stats *attachment,
                    uint64_t saves_bytes) {
    advice_list *list = review->list;
    advice *item = &review->spare;
    if (GROW(list->items, review->capacity, list->count + 1))
        item = &list->items[list->count++];
    else
        review->failed = true;

    *item = (advice){.kind = kind, .pass_index = review->pass_index, .saves_bytes = saves_bytes};
    snprintf(item->pass, sizeof item->pass, "%s", review->pass->label);
    if (attachment) snprintf(item->attachment, sizeof item->attachment, "%s", attachment->label);
    return item;
}

void say(char sentence[ADVICE_SENTENCE_BYTES], const char *format, ...) {
    size_t length = strlen(sentence);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence + length, ADVICE_SENTENCE_BYTES - length, format, arguments);
    va_end(arguments);
}

const tbdr_frame_stats *next_frame(const adviser *review) {
    review->list->rests_on_next = true;
    return review->next;
}

next_use use_after(const adviser *review, uint32_t pass_index, const tbdr_attachment_stats *attachment) {
    uint32_t views = review->frame->passes[pass_index].views;
    next_use use = find_next_use(review->frame, pass_index + 1, attachment, views);
    return use.fate == STORED_UNREAD ? find_next_use(next_frame(review), 0, attachment, views) : use;
}

/* Through a cache, an op's bytes are not what dropping it saves: evicted lines are written either way. */
static void withhold_savings(advice_list *list) {
    for (advice *item = list->items; item < list->items + list->count; item++) {
        if (item->saves_bytes)
            say(item->mend,
                " Attachments go through a cache here, so measure the saving with `tbdr compare`.");
        item->saves_bytes = 0;
    }
}

/* Ties are broken by every other field, so that the order does not depend on the C library's qsort. */
static int compare_advice(const void *first, const void *second) {
    const advice *a = first;
    const advice *b = second;
    if (a->saves_bytes != b->saves_bytes) return a->saves_bytes > b->saves_bytes ? -1 : 1;
    if (a->pass_index != b->pass_index) return a->pass_index < b->pass_index ? -1 : 1;
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    int order = strcmp(a->cause, b->cause);
    return order ? order : strcmp(a->mend, b->mend);
}

bool advise(advice_list *list, const tbdr_frame_stats *frame, const tbdr_frame_stats *next,
            const tbdr_profile *profile) {
    *list = (advice_list){0};
    adviser review = {.frame = frame, .next = next ? next : frame, .profile = profile, .list = list};
    for (; review.pass_index < frame->pass_count; review.pass_index++) {
        review.pass = &frame->passes[review.pass_index];
        review_attachments(&review);
        review_work(&review);
    }
    if (review.failed) {
        advice_list_free(list);
        return false;
    }
    if (list->count && (profile->arch == TBDR_ARCH_IMR || profile->l2_persist)) withhold_savings(list);
    if (list->count) qsort(list->items, list->count, sizeof *list->items, compare_advice);
    return true;
}

void advice_list_free(advice_list *list) {
    free(list->items);
    *list = (advice_list){0};
}
