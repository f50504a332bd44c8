/* Runs another program on the Vulkan driver. Linux alone has the driver. */
#ifndef TBDR_NATIVE_PROGRAM_H
#define TBDR_NATIVE_PROGRAM_H

#include "runner/program.h"

extern const program_services linux_programs;

/* ---- program_process.c ---- */

/* Starts the command in an environment that leads it to our driver, and the driver to this link. */
bool program_spawn(pid_t *id, const program_plan *plan, const char *link, problem *error);

typedef struct process_list {
    pid_t *ids; /* from malloc() */
    uint32_t count;
    uint32_t capacity;
} process_list;

/* Adds our children, and all that they have started. False without memory. */
bool list_descendants(process_list *list);

/* Signals those, but for the `spared` and all that they have started. False if there is none, which signal 0
 * finds out harmlessly. */
bool signal_descendants(const process_list *spared, int number);

/* Fails with what that status from waitpid() says, unless it is success. */
bool check_program_status(const char *name, int status, problem *error);

/* Fails with the likely reason. */
bool explain_no_device(const char *name, bool opengl, problem *error);

#endif
