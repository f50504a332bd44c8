/* What a shader core needs to run workgroups, and the services that it gives their shaders. A fragment
 * shader that uses storage textures, or writes to buffers, borrows those services. */
#ifndef TBDR_COMPUTE_UNIT_H
#define TBDR_COMPUTE_UNIT_H

#include "base/lanes.h"
#include "compute/dispatch.h"
#include "shader/coalescer.h"

_Static_assert((int)TBDR_MAX_WORKGROUP_INVOCATIONS <= (int)TBDR_RUN_LANES, "a workgroup is one run");

typedef struct compute_unit {
    _Alignas(HEAP_ALIGNMENT) shader_core *core;
    tbdr_services services;
    const dispatch *work;
    uint32_t invocations;
    uint32_t groups;
    uint32_t written_targets; /* so far in the dispatch: bit n is target n */
    struct journal *journal;  /* null unless a shortcut is running workgroups out of order */
    buffer_view views[TBDR_MAX_STORAGE_SLOTS];
    bool used_atomics; /* in this workgroup, on storage */

    ARRAY_OF(uint32_t) shared; /* workgroup memory; its count is the pipeline's size in words */
    uint32_t banks;
    race_watches *races;
    race_watch *watch; /* null unless this workgroup is checked for races */
} compute_unit;

HOT_INLINE compute_unit *unit_of(const tbdr_run *run) {
    return ((const shader_core *)(const void *)run)->unit;
}

/* ---- workgroup.c ---- */

/* Readies the unit and its core for a dispatch. False without memory. */
bool unit_begin_dispatch(compute_unit *unit, shader_core *core, const compute_machine *machine,
                         const dispatch *work);
void unit_destroy(compute_unit *unit, const tbdr_allocator *heap);

/* Runs the workgroup of that number, counting x first. */
void unit_run_workgroup(compute_unit *unit, uint64_t index);

/* ---- storage.c and images.c: services, as <tbdr/detail/run.h> describes them ---- */

const char *unit_load(tbdr_run *run, uint32_t slot, uint32_t active, const int32_t index[TBDR_LANES],
                      uint32_t count, float result[][TBDR_LANES]);
const char *unit_store(tbdr_run *run, uint32_t slot, uint32_t active, const int32_t index[TBDR_LANES],
                       uint32_t count, const float *words);
const char *unit_store_halves(tbdr_run *run, uint32_t slot, uint32_t active, const int32_t index[TBDR_LANES],
                              const uint32_t values[TBDR_LANES]);
const char *unit_atomic(tbdr_run *run, tbdr_atomic_request *request);
const char *unit_load_image(tbdr_run *run, tbdr_image_request *request);
const char *unit_store_image(tbdr_run *run, const tbdr_image_request *request);
const char *unit_image_atomic(tbdr_run *run, const tbdr_image_request *place, tbdr_atomic_request *request);
const char *unit_image_size(tbdr_run *run, uint32_t slot, int32_t size[3]);

/* The entries of a stage's table for all of those but the first. */
#define STORING_SERVICES \
    .store_storage = unit_store, .store_halves = unit_store_halves, .atomic = unit_atomic, \
    .load_image = unit_load_image, .store_image = unit_store_image, .image_atomic = unit_image_atomic, \
    .image_size = unit_image_size

/* Writes to a storage buffer or texture. */
void unit_write(compute_unit *unit, uint32_t target, uint8_t *to, const void *bytes, size_t size_bytes);

/* Checks and counts an atomic, and zeroes its results. Returns why it cannot be done, or null. */
const char *begin_atomic(compute_unit *unit, tbdr_atomic_request *request, uint32_t active);

/* These carry it out: for one lane on one word, and lane after lane on an array of words. */
void apply_lane_atomic(tbdr_atomic_request *request, uint32_t lane, uint8_t *word);
void apply_atomic(tbdr_atomic_request *request, uint8_t *bytes, uint32_t words);

static inline tbdr_access_kind kind_of_atomic(const tbdr_atomic_request *request) {
    return request->op == VATOMIC_LOAD ? TBDR_ACCESS_ATOMIC_READ : TBDR_ACCESS_ATOMIC;
}

/* ---- shared_memory.c ---- */

void shared_load(compute_unit *unit, uint32_t active, const int32_t index[TBDR_LANES], uint32_t count,
                 float result[][TBDR_LANES]);
void shared_store(compute_unit *unit, uint32_t active, const int32_t index[TBDR_LANES], uint32_t count,
                  const float *words);
void shared_atomic(compute_unit *unit, tbdr_atomic_request *request);

#endif
