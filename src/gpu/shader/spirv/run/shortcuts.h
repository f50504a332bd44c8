/* The way into shader/spirv/run/fast/. See base/shortcut.h. */
#ifndef TBDR_SHADER_SPIRV_RUN_SHORTCUTS_H
#define TBDR_SHADER_SPIRV_RUN_SHORTCUTS_H

#include "base/shortcut.h"
#include "shader/spirv/run/interpreter.h"

/* As function_of(), for arithmetic on scalars, and for the commonest on rows: a function that knows which
 * operands are rows. */
bool fast_choose_function(operation op, const step *s, step_function **function);

/* As their namesakes in control.c. */
bool fast_list_groups(group_list *list, uint32_t groups);
bool fast_find_true_lanes(const interpreter *m, const uint8_t *row, run_mask *lanes);
bool fast_set_phis(const interpreter *m, const edge *e, const run_mask *lanes, const group_list *groups,
                   const run_mask *settled);

/* What a step does, and when its result is set and last read, by the clock of lower/registers.c. */
typedef struct step_facts {
    operation op; /* OP_NOTHING for a branch */
    uint32_t set_at;
    uint32_t read_until;
} step_facts;

/* Joins the arithmetic of the finished plain code into chains, which keep values in the host's registers. */
void fast_make_chains(translation *t, step *steps, const step_facts *facts, uint32_t count,
                      shader_code *code);

#endif
