/* --budget, as `render` and `run` take it. */
#ifndef TBDR_CLI_BUDGET_H
#define TBDR_CLI_BUDGET_H

#include "cli/command.h"

/* Gives -1 if there is none. */
bool read_budget(const invocation *call, int64_t *budget_bytes, problem *error);

/* The frame that moved most. */
typedef struct budget_claim {
    uint64_t bytes;
    uint32_t frame;
    const warning_list *warnings;
    const char *scene;
} budget_claim;

/* Prints what there is to spare, or fails. */
bool check_budget(const invocation *call, int64_t budget_bytes, budget_claim worst, problem *error);

#endif
