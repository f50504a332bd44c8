/* Running one dispatch: a shader over a grid of workgroups. */
#ifndef TBDR_COMPUTE_DISPATCH_H
#define TBDR_COMPUTE_DISPATCH_H

#include "compute/races.h"
#include "memory/memory.h"
#include "shader/core.h"

typedef struct compute_pipeline {
    tbdr_compute_pipeline_desc desc; /* with every default filled in */
    shader_program program;
} compute_pipeline;

/* A recorded dispatch, as plain data that workers only read. */
typedef struct dispatch {
    const compute_pipeline *pipeline;
    binding_table bindings;
    uint32_t workgroups[3];
    uint32_t first_workgroup[3];
    buffer_view record; /* of an indirect dispatch, which has `workgroups` only once it runs; else empty */
} dispatch;

/* A *target* is something that a dispatch may write: the storage buffer slots, then the storage textures. */
enum {
    FIRST_IMAGE_TARGET = TBDR_MAX_STORAGE_SLOTS,
    TARGETS = FIRST_IMAGE_TARGET + TBDR_MAX_STORAGE_TEXTURE_SLOTS
};

/* Host memory that dispatches keep from one to the next. It starts as all zeros. */
typedef struct compute_state {
    ARRAY_OF(struct compute_unit) units; /* one for each shader core; plain code uses the first alone */
    struct speculation *speculation;     /* a shortcut's */
    race_watches races;
    bool reversed; /* the last workgroup runs first */
} compute_state;

void compute_state_destroy(compute_state *state, const tbdr_allocator *heap);

/* The parts of the device that a dispatch runs on. */
typedef struct compute_machine {
    const tbdr_device_desc *desc;
    compute_state *state;
    core_array *cores;
    memory_system *memory;
} compute_machine;

typedef struct dispatch_outcome {
    tbdr_error error;
    work_fault fault;
    uint32_t faulty_workgroup[3];
    bool used_atomics;        /* that workgroup did, so an endless loop in it may be a wait */
    uint32_t written_targets; /* bit n: target n */
    race_list races;          /* their file names are the shader's */
} dispatch_outcome;

/* The cores must have begun a pass, and the bound textures be ready to sample or write. */
dispatch_outcome dispatch_run(const compute_machine *machine, const dispatch *work);

#endif
