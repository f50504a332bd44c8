/* A host shortcut for the usual sample, whose coordinates are varyings just as they were interpolated.
 *
 * One sample is a long chain of steps that each wait for the last, and ends in loads that may miss the host's
 * caches. When a request's coordinates turn out to be rows of the run's inputs, the next groups will most
 * likely ask for theirs too. So these are sampled together, a step at a time, and the host overlaps them.
 * A result is used, and billed, only if its group then asks with the very same coordinates. */
#ifndef TBDR_TEXTURE_LOOKAHEAD_H
#define TBDR_TEXTURE_LOOKAHEAD_H

#include "texture/plan.h"

enum { LOOKAHEAD_GROUPS = 16, LOOKAHEAD_OPERANDS = 4 };

typedef struct slot_lookahead {
    sample_plan plans[LOOKAHEAD_GROUPS];
    float results[LOOKAHEAD_GROUPS][4][TBDR_LANES];
    i32x8 level;
    const float *rows[LOOKAHEAD_OPERANDS]; /* u, v, layer and reference; null for those not in use */
    uint32_t kind;                         /* of request */
    uint32_t first_group;
    uint32_t group_count;            /* 0 between runs */
    uint8_t asked[LOOKAHEAD_GROUPS]; /* the lanes whose lines are still to be logged */
} slot_lookahead;

typedef struct lookahead {
    slot_lookahead slots[TBDR_MAX_TEXTURE_SLOTS];
    uint32_t filled_slots;   /* in this run */
    uint32_t hopeless_slots; /* not to be tried again in this run */
} lookahead;

HOT_INLINE uint32_t kind_of_request(const tbdr_texture_request *request) {
    return (uint32_t)request->op | request->dimensions << 8 | (uint32_t)request->biased << 16 |
           (uint32_t)request->compare << 24;
}

HOT_INLINE bool rows_match(const slot_lookahead *slot, const tbdr_texture_request *request) {
    if (kind_of_request(request) != slot->kind) return false;
    i32x8 same = i32x8_equal(slot->level, i32x8_load(request->level));
    UNROLLED for (uint32_t n = 0; n < LOOKAHEAD_OPERANDS; n++) if (n < 2 || slot->rows[n]) same &=
        i32x8_equal(i32x8_load(&slot->rows[n][(size_t)request->group * TBDR_LANES]),
                    i32x8_load(n < 3 ? request->coordinates[n] : request->reference));
    return all_lanes(same);
}

/* Serves a request whose result is waiting. */
HOT_INLINE bool lookahead_serve(lookahead *ahead, texture_unit *unit, tbdr_texture_request *request) {
    slot_lookahead *const slot = &ahead->slots[request->slot];
    const uint32_t n = request->group - slot->first_group;
    if (n >= slot->group_count || !rows_match(slot, request)) return false;
    UNROLLED for (uint32_t c = 0; c < 4; c++)
        i32x8_store(request->result[c], i32x8_load(slot->results[n][c]));
    count_sample(unit, slot->plans[n].point.minified, request->active);
    slot->asked[n] |= (uint8_t)request->active;
    return true;
}

/* For a request that lookahead_serve() has turned down: tries to sample from its group on, and serves it. */
bool look_ahead(lookahead *ahead, texture_unit *unit, const texture_binding *binding,
                const tbdr_shader_context *context, tbdr_texture_request *request);

/* Must come before the log's run ends. */
void lookahead_end_run(lookahead *ahead, request_log *log,
                       const texture_binding bindings[TBDR_MAX_TEXTURE_SLOTS]);

#endif
