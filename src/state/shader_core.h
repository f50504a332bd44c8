/* One modelled shader core for each host thread: what vertex, fragment and compute work all need to run a
 * shader, serve its memory requests and count what it did. */
#ifndef TBDR_STATE_SHADER_CORE_H
#define TBDR_STATE_SHADER_CORE_H

#include <stdatomic.h>

#include "state/bindings.h"

typedef struct work_counts {
    uint64_t counters[TBDR_COUNTER_COUNT];
    tbdr_lane_stats lanes[TBDR_STAGE_COUNT];
} work_counts;

typedef struct work_fault {
    tbdr_shader_fault fault; /* its message is null if there is none */
    const tbdr_shader *shader;
    const char *pipeline;
    uint32_t work_item;
} work_fault;

typedef struct shader_core {
    tbdr_shader_context context; /* first, so that a service can find its core */
    texture_unit textures;
    request_log log;
    work_counts counts;
    shader_bindings bindings;
    const char *pipeline;           /* its label */
    uint32_t work_item;             /* the number, within the running wave, that orders faults */
    work_fault fault;               /* this core's first */
    atomic_uint *first_faulty_item; /* of all cores: later work need not run */
    const tbdr_observer *observer;  /* null while no one listens */
    bool shortcuts;
    _Alignas(HEAP_ALIGNMENT) tbdr_lane_row inputs[TBDR_INPUT_ROWS];
    tbdr_lane_row outputs[TBDR_OUTPUT_ROWS];
} shader_core;

/* The device's cores, and what they share. */
typedef struct core_array {
    shader_core *cores;
    uint32_t count;
    thread_pool *threads;
    thread_pool *pool; /* the threads, or null while an observer needs everything in order */
    atomic_uint first_faulty_item;
} core_array;

#define OBSERVES(core, callback) (UNLIKELY((core)->observer != NULL) && (core)->observer->callback)

bool cores_init(core_array *array, const tbdr_device_desc *desc);
void cores_destroy(core_array *array, const tbdr_allocator *heap);

/* Zeroes the counts and forgets any failure. `observer` may be null. */
void cores_begin_pass(core_array *array, const tbdr_observer *observer);

/* After a wave of work: TBDR_ERROR_SHADER_FAULT, with the lowest work item's fault; or else whether memory
 * ran out. */
tbdr_error cores_check(core_array *array, work_fault *fault);

/* Adds the counts of all cores to the pass's. */
void cores_end_pass(core_array *array, tbdr_pass_stats *pass);

/* Returns false if an earlier item has faulted, so that this one is not needed. */
bool core_begin_work(shader_core *core, uint32_t work_item);

void core_bind(shader_core *core, const char *pipeline, shader_bindings bindings);

/* Runs groups `first` to `end` - 1 of the context, and counts them. After a fault it runs nothing. */
void core_run(shader_core *core, const tbdr_shader *shader, uint32_t first, uint32_t end);

/* The two ends of core_run(), for a stage that calls the shader itself. The first is false after a fault. */
bool core_begin_groups(shader_core *core, uint32_t first, uint32_t end);
void core_end_groups(shader_core *core, const tbdr_shader *shader, uint32_t count);

/* Ends a run of reads: the uniforms that shaders have read go to the L1, and its misses to the
 * log. */
void core_end_run(shader_core *core);

/* Counts one storage instruction in which each active lane touches `count` words from its index, and logs
 * its lines if it `reads`. Words outside the view cost nothing. */
void core_count_storage(shader_core *core, const buffer_view *view, uint32_t active,
                        const int32_t index[TBDR_LANES], uint32_t count, bool reads);

/* Empty for a slot that does not exist. */
const texture_binding *core_texture_binding(const shader_core *core, uint32_t slot);

/* The services that every stage shares; see shader_abi.h. */
const char *core_texture(tbdr_shader_context *context, tbdr_texture_request *request);
const char *core_texture_size(tbdr_shader_context *context, uint32_t slot, int32_t size[4]);
const char *core_load_storage(tbdr_shader_context *context, uint32_t slot, uint32_t active,
                              const int32_t index[TBDR_LANES], uint32_t count, float result[][TBDR_LANES]);
void core_trace_instruction(tbdr_shader_context *context, const tbdr_instruction_event *instruction);

#endif
