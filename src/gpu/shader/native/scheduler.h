/* Lets the groups of a C shader wait, as a GPU's do.
 *
 * A C shader is a function that takes one group from start to end. For a group to wait in the middle, the
 * scheduler calls the shader again on another stack, and that call takes the next group. The calls then take
 * *turns*, in order. When each has had one, the *round* ends, and what they wait for is dealt with:
 *
 *  - At a barrier, every group of the workgroup has now arrived.
 *  - The samples of several groups of a fragment shader are served together, which the host does far faster.
 *    Those groups share nothing that they write, so no result or count depends on it.
 *
 * The first call is on the thread's own stack, so a shader that never waits pays nothing. WebAssembly
 * cannot switch stacks, and its build takes stackless/scheduler.c in place of scheduler.c. */
#ifndef TBDR_SHADER_NATIVE_SCHEDULER_H
#define TBDR_SHADER_NATIVE_SCHEDULER_H

#include <tbdr/detail/shader_abi.h>

#include "shader/core.h"

#define BARRIER_SKIPPED \
    "only part of the workgroup reaches this barrier, and the rest ends without it; move it out of the " \
    "branch or loop that they skip"
#define BARRIERS_DIFFER \
    "other groups of the workgroup are waiting at a different barrier; every group must reach the same " \
    "barriers in the same order"

typedef struct scheduler scheduler;

/* Null without memory. */
scheduler *scheduler_create(shader_core *core, const tbdr_allocator *heap);
void scheduler_destroy(scheduler *self, const tbdr_allocator *heap);

/* Returns when groups `first` to `end` - 1 of the core's run have ended, or one has faulted. */
void scheduler_run(scheduler *self, tbdr_shader_entry *entry, tbdr_stage stage, uint32_t first, uint32_t end);

#endif
