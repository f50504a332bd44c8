/* Another program, running on the Vulkan driver, as `tbdr run` sees it: a stream of events from its devices.
 * The program may be a script, and its devices may be in several processes. native/program.c runs it. */
#ifndef TBDR_RUNNER_PROGRAM_H
#define TBDR_RUNNER_PROGRAM_H

#include "link/link.h"
#include "support/problem.h"

typedef struct running_program running_program;

typedef struct program_plan {
    const char *const *arguments; /* ends with null */
    tbdr_device_desc device;
    bool opengl;           /* through Zink */
    bool output_to_stderr; /* standard output is taken by a file of ours */
} program_plan;

typedef enum program_event_kind {
    PROGRAM_QUIET, /* nothing happened in time */
    PROGRAM_MESSAGE,
    PROGRAM_DEVICE_GONE, /* destroyed, or its process has ended */
    PROGRAM_ENDED        /* and all that it sent has been taken */
} program_event_kind;

typedef struct program_event {
    program_event_kind kind;
    uint64_t device;      /* numbered from 1 as they call */
    link_message message; /* for the caller to free */
} program_event;

typedef struct program_services {
    /* Null on failure. The caller holds interrupts meanwhile; one that arrives ends the program. */
    running_program *(*start)(const program_plan *plan, problem *error);

    /* Waits up to that long for the next event. */
    bool (*next)(running_program *program, uint32_t milliseconds, program_event *event, problem *error);

    /* A device stands still after its hello, and after a frame if it was told to wait, until it gets
     * these. */
    void (*order)(running_program *program, uint64_t device, link_orders orders);

    /* Gives the program a moment to end by itself, and then ends it with all that it has started. Its events
     * go on until it has ended. */
    void (*stop)(running_program *program);

    /* Frees it, ending it first if need be. False if it failed before it was stopped, or made no device. */
    bool (*finish)(running_program *program, problem *error);
} program_services;

#endif
