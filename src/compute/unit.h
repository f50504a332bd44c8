/* What a shader core needs to run workgroups, and the services that it gives their shaders. */
#ifndef TBDR_COMPUTE_UNIT_H
#define TBDR_COMPUTE_UNIT_H

#include "base/fiber.h"
#include "compute/journal.h"

enum { WORD_BYTES = 4, MAX_GROUPS = TBDR_MAX_WORKGROUP_INVOCATIONS / TBDR_LANES };
_Static_assert((int)MAX_GROUPS <= (int)TBDR_RUN_GROUPS, "a workgroup is one run");

/* Where the groups of the running workgroup stand. */
typedef struct group_ring {
    uint32_t running;
    uint32_t unfinished; /* bit n: group n */
    uint32_t arrived;    /* how many wait at the barrier */
    uint32_t barriers_passed;
    const char *barrier_file;
    uint32_t barrier_line;
    bool on_fibers;
    uintptr_t stack_before_shader;
} group_ring;

typedef struct compute_unit {
    _Alignas(HEAP_ALIGNMENT) tbdr_workgroup workgroup; /* first, so that a service can find its unit */
    shader_core *core;
    const dispatch *work;
    uint64_t *counters;
    uint32_t invocations;
    uint32_t groups;
    group_ring ring;
    journal journal;
    work_counts counts_before_wave;
    uint64_t instructions_flushed; /* the memory instructions that end_reads() has dealt with */
    buffer_view views[TBDR_MAX_STORAGE_SLOTS];
    bool used_atomics; /* in this workgroup, on storage */

    ARRAY_OF(uint32_t) shared; /* workgroup memory; its count is the pipeline's size in words */
    uint32_t banks;

    fiber fibers[MAX_GROUPS]; /* the first is the thread itself */
    uint32_t fiber_count;
    size_t stack_bytes;
    uint8_t *stacks;
    bool out_of_memory;
} compute_unit;

HOT_INLINE compute_unit *unit_of(const tbdr_shader_context *context) { return context->stage_context; }

/* ---- workgroup.c ---- */

/* Readies the unit and its core for a dispatch. False without memory. */
bool unit_begin_dispatch(compute_unit *unit, shader_core *core, const tbdr_device_desc *desc,
                         const dispatch *work);
void unit_destroy(compute_unit *unit, const tbdr_allocator *heap);

/* Gives the unit at least that many fibers, with stacks at least that large. None of its groups may be
 * suspended. */
bool unit_reserve_fibers(compute_unit *unit, uint32_t count, size_t stack_bytes);

/* Runs the workgroup of that number, counting x first. */
void unit_run_workgroup(compute_unit *unit, uint64_t index);

/* ---- storage.c and images.c: the services of compute_abi.h ---- */

const char *unit_load(tbdr_shader_context *context, uint32_t slot, uint32_t active,
                      const int32_t index[TBDR_LANES], uint32_t count, float result[][TBDR_LANES]);
const char *unit_store(tbdr_shader_context *context, uint32_t slot, uint32_t active,
                       const int32_t index[TBDR_LANES], uint32_t count, const float *words);
const char *unit_atomic(tbdr_shader_context *context, tbdr_atomic_request *request);
const char *unit_load_image(tbdr_shader_context *context, tbdr_image_request *request);
const char *unit_store_image(tbdr_shader_context *context, const tbdr_image_request *request);

/* Carries out the request on an array of words, lane after lane. */
void apply_atomic(tbdr_atomic_request *request, uint8_t *bytes, uint32_t words);

/* ---- shared_memory.c ---- */

void shared_load(compute_unit *unit, uint32_t active, const int32_t index[TBDR_LANES], uint32_t count,
                 float result[][TBDR_LANES]);
void shared_store(compute_unit *unit, uint32_t active, const int32_t index[TBDR_LANES], uint32_t count,
                  const float *words);
void shared_atomic(compute_unit *unit, tbdr_atomic_request *request);

/* ---- coalescer.c ---- */

typedef enum access_kind { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC_READ, ACCESS_ATOMIC } access_kind;

/* The simulated memory that one instruction touches: up to 8 pieces of one size, in any order. */
typedef struct access {
    uint64_t addresses[TBDR_LANES];
    uint32_t count;
    uint32_t piece_bytes;
    uint64_t limit; /* the end of the buffer; pieces are cut short there */
    uint32_t resource;
    access_kind kind;
} access;

/* Counts one instruction, merges it into line requests, and logs those. */
void coalesce(compute_unit *unit, access *pieces);

/* A shortcut for `count` written pieces that lie a step apart. Size and step are powers of two. */
void coalesce_even_writes(compute_unit *unit, uint32_t resource, uint64_t address, uint32_t piece_bytes,
                          uint32_t step_bytes, uint32_t count);

/* Hands the reads so far to the L1, which must happen before a write is logged. */
void end_reads(compute_unit *unit);

/* Whether lane n's index is lane 0's plus n steps. */
HOT_INLINE bool lanes_step_by(const int32_t index[TBDR_LANES], int32_t step) {
    return all_lanes(
        i32x8_equal(i32x8_load(index), i32x8_add(i32x8_splat(index[0]), i32x8_lane_numbers() * step)));
}

#endif
