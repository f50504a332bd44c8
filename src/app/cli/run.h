/* What the parts of `tbdr run` share: run.c is the command, run_capture.c saves a frame, and run_view.c is
 * the window. */
#ifndef TBDR_CLI_RUN_H
#define TBDR_CLI_RUN_H

#include "cli/view_options.h"
#include "runner/program_tally.h"

typedef struct run_job {
    const invocation *call;
    scene_options options;
    hardware device;
    int64_t budget_bytes;
    window_settings window; /* for --view */
    program_tally tally;
} run_job;

/* As tally_advance(), and it prints the driver's warnings. */
bool follow_program(run_job *job, uint32_t milliseconds, problem *error);

/* For the frame that tally_keeper() has. `next` is as for advise(). */
bool save_program_capture(const run_job *job, const program_frame *frame, const tbdr_frame_stats *next,
                          const char *path, problem *error);

/* Shows the program until it ends or the window is closed. */
bool view_program(run_job *job, problem *error);

#endif
