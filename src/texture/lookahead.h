/* A host shortcut for the usual sample, whose coordinates are varyings just as they were interpolated.
 *
 * One sample is a long chain of steps that each wait for the last, and ends in loads that may miss the host's
 * caches. When a request's coordinates turn out to be rows of the run's inputs, the next groups will most
 * likely ask for theirs too. So these are sampled together, a step at a time, and the host overlaps them.
 * A result is used, and billed, only if its group then asks with the very same coordinates. */
#ifndef TBDR_TEXTURE_LOOKAHEAD_H
#define TBDR_TEXTURE_LOOKAHEAD_H

#include "texture/plan.h"

enum { LOOKAHEAD_GROUPS = 8, LOOKAHEAD_OPERANDS = 4 };

typedef struct slot_lookahead {
    sample_plan plans[LOOKAHEAD_GROUPS];
    float results[LOOKAHEAD_GROUPS][4][TBDR_LANES];
    i32x8 level;
    const float *rows[LOOKAHEAD_OPERANDS]; /* u, v, layer and reference; null for those not in use */
    uint32_t kind;                         /* of request */
    uint32_t first_group;
    uint32_t group_count;
} slot_lookahead;

typedef struct lookahead {
    slot_lookahead slots[TBDR_MAX_TEXTURE_SLOTS];
    uint32_t filled_slots;   /* in this run */
    uint32_t hopeless_slots; /* not to be tried again in this run */
} lookahead;

/* Serves the request and returns true, or leaves it for texture_unit_serve(). */
bool lookahead_serve(lookahead *ahead, texture_unit *unit, const texture_binding *binding,
                     const tbdr_shader_context *context, tbdr_texture_request *request);

#endif
