/* A host shortcut: the groups of a run take turns, much as a GPU's do.
 *
 * A group that asks for a sample is suspended, and another starts on a stack of its own. When all have had a
 * turn, a *server* hands their samples to the texture unit in batches. A group may also step aside after a
 * slow trip round a loop, so that the host can work on several chains of arithmetic at once. Groups share
 * nothing that they write, and the reads of a run have no order, so no result or count depends on the turns.
 *
 * The shader passes the turn itself: see tbdr_turn in shader_abi.h. The sanitizers are not told, since a
 * shader may be built without them. They still check every access, but a report may show a mixed-up call
 * stack. */
#ifndef TBDR_TILE_TURNS_H
#define TBDR_TILE_TURNS_H

#include "state/shader_core.h"
#include "texture/batch.h"
#include "tile/loop_timing.h"

enum { MOST_CALLS = BATCH_GROUPS };

typedef struct turns turns;

/* A stack on which the shader is called. */
typedef struct shader_call {
    tbdr_turn turn; /* first, so that a new stack is given its call */
    turns *turns;
    void *stack;
    size_t stack_bytes;
    uint32_t bit; /* in `running` */
} shader_call;

struct turns {
    shader_call server;
    shader_call calls[MOST_CALLS]; /* the first is on the thread's own stack */
    tbdr_texture_request *requests[MOST_CALLS];
    uint32_t request_kinds[MOST_CALLS];
    shader_core *core;
    const tbdr_shader *shader;
    uint32_t running;       /* the calls that have not returned */
    uint32_t linked;        /* those in the ring */
    bool has_started_calls; /* in this run */
    loop_timings timings;
    uintptr_t stack_before_shader;
};

/* False without memory, after which turns_destroy() is still needed. */
bool turns_init(turns *self, shader_core *core);
void turns_destroy(turns *self);

/* As core_run() for a whole run. */
void run_in_turns(turns *self, const tbdr_shader *shader, uint32_t groups);

#endif
