/* One modelled shader core for each host thread: what vertex, fragment and compute work all need to run a
 * shader, log its memory requests and count what it did. */
#ifndef TBDR_SHADER_CORE_H
#define TBDR_SHADER_CORE_H

#include <stdatomic.h>

#include "base/thread_pool.h"
#include "shader/bindings.h"
#include "shader/program.h"

/* What one SPIR-V shader has done. */
typedef struct shader_tally {
    _Alignas(HEAP_ALIGNMENT) uint64_t groups;
    uint64_t scalar_instructions;
    uint64_t used_slots;
    uint64_t issued[TBDR_WIDTH_COUNT];
} shader_tally;

typedef struct work_counts {
    shader_tally tally;        /* of the SPIR-V shader that ran last */
    shader_tally *tally_owner; /* what it will be added to; or null */
    uint64_t counters[TBDR_COUNTER_COUNT];
    tbdr_lane_stats lanes[TBDR_STAGE_COUNT];
} work_counts;

typedef struct work_fault {
    tbdr_shader_fault fault; /* its message is null if there is none */
    const shader_program *program;
    const char *pipeline;
    uint32_t work_item;
} work_fault;

struct shader_core {
    tbdr_run run; /* first, so that a service can find its core */
    texture_unit textures;
    request_log log;
    binding_table bindings;
    const char *pipeline;            /* its label */
    work_fault fault;                /* this core's first */
    atomic_uint *first_faulty_item;  /* of all cores: later work need not run */
    const tbdr_observer *observer;   /* null while no one listens */
    struct scheduler *scheduler;     /* of C shaders' groups */
    struct interpreter *interpreter; /* of SPIR-V shaders; null until the device has one */
    struct compute_unit *unit;       /* serves the stores and atomics of the shader that is running */
    uint32_t base_vertex;            /* of the draw whose vertices it shades: gl_BaseVertex */
    uint32_t base_instance;
    uint32_t draw_index;
    uint32_t work_item;  /* the number, within the running wave, that orders faults */
    uint64_t work_limit; /* the most instructions that it may issue in a pass; or 0 */
    uint32_t number;
    bool shortcuts;
    const struct ledger *ledger;    /* which knows the resources' names */
    const tbdr_observer *set_aside; /* the real observer, while `observer` is `quiet_observer`; or null */
    tbdr_observer quiet_observer;
    work_counts counts;
    _Alignas(HEAP_ALIGNMENT) tbdr_lane_row inputs[TBDR_INPUT_ROWS];
    tbdr_lane_row outputs[TBDR_OUTPUT_ROWS];
};

HOT_INLINE shader_core *core_of(tbdr_run *run) { return (shader_core *)(void *)run; }

HOT_INLINE void core_count(shader_core *core, tbdr_counter counter, uint64_t amount) {
    core->counts.counters[counter] += amount;
}

#define OBSERVES(core, callback) (UNLIKELY((core)->observer != NULL) && (core)->observer->callback)

/* ---- One core ---- */

/* Returns false if an earlier item has faulted, so that this one is not needed. */
bool core_begin_work(shader_core *core, uint32_t work_item);

void core_bind(shader_core *core, const char *pipeline, binding_table bindings);

/* Runs groups `first` to `end` - 1 of the core's run, and counts them. After a fault it runs nothing. */
void core_run(shader_core *core, const shader_program *program, uint32_t first, uint32_t end);

/* For a run none of whose groups the observer follows: it hears nothing of the shader until the run ends. */
void core_keep_quiet(shader_core *core);

/* Ends a run: logs the uniforms that its shader read, and ends the L1's window. */
void core_end_run(shader_core *core);

/* ---- The device's cores ---- */

typedef struct core_array {
    shader_core *cores;
    uint32_t count;
    thread_pool *threads;
    thread_pool *pool; /* the threads, or null while an observer needs everything in order */
    atomic_uint first_faulty_item;
    struct shader_library *spirv_shaders; /* those that they can run; null until there is one */
} core_array;

/* False without memory, after which cores_destroy() is still needed. */
bool cores_init(core_array *array, const tbdr_device_desc *desc, const struct ledger *ledger);
void cores_destroy(core_array *array, const tbdr_allocator *heap);

/* Zeroes the counts and forgets any failure. `observer` may be null. */
void cores_begin_pass(core_array *array, const tbdr_observer *observer);

/* After a wave of work: whether memory ran out, or else whether a shader faulted. Gives the fault of the
 * lowest work item. */
tbdr_error cores_check(core_array *array, work_fault *fault);

/* Adds the counts of all cores to the pass's. */
void cores_end_pass(core_array *array, tbdr_pass_stats *pass);

#endif
