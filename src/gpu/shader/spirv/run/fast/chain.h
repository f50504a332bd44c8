/* Chains: a sequence of arithmetic steps, run with its running value in the host's registers.
 *
 * A plain step loads its operands and stores its result for every group, and those moves take longer than the
 * arithmetic. A *chain* does the same steps on one *strip* of eight neighbouring groups at a time. Each step
 * becomes a *link*: a function that takes the last link's eight results as arguments, and jumps to the next
 * with its own. The links are ordered so that most results are wanted only by the next one, and so never
 * reach memory.
 *
 * A strip is worked out whole, with any groups that are not active. That is as harmless as for a masked lane:
 * see apply.h. */
#ifndef TBDR_SHADER_SPIRV_RUN_FAST_CHAIN_H
#define TBDR_SHADER_SPIRV_RUN_FAST_CHAIN_H

#include "shader/spirv/run/code.h"

/* Only this calling convention passes eight groups in registers. */
#if defined(TBDR_SIMD_AVX2_H) && !defined(_WIN32)
#define HOST_HAS_CHAINS 1
#else
#define HOST_HAS_CHAINS 0
#endif

/* Without optimisation a link calls the next, so a chain's length is also a depth of the stack. */
enum { STRIP_GROUPS = 8, MAX_CHAIN_STEPS = 128 };

/* One more bank, for values that do not outlive their chain. Each takes only a strip. */
enum { BANK_TEMPORARIES = BANK_COUNT, STRIP_BYTES = STRIP_GROUPS * GROUP_BYTES };

typedef struct chain_link chain_link;

/* Each bank begins at the strip. */
typedef void link_function(const chain_link *link, uint8_t *const *banks, i32x8 g0, i32x8 g1, i32x8 g2,
                           i32x8 g3, i32x8 g4, i32x8 g5, i32x8 g6, i32x8 g7);

struct chain_link {
    link_function *run;
    operand first_load; /* replaces the last link's results; 0 to keep those */
    operand others[2];  /* its operands that are not CARRIED */
    operand store;      /* 0 for none */
};

/* Where a link finds an operand. */
typedef enum operand_source { CARRIED, FROM_ROW, FROM_SCALAR, SOURCE_COUNT } operand_source;

/* The steps stay where they were, for when few groups are active. */
typedef struct chain {
    const chain_link *links;
    step_function *first_step;
    uint32_t step_count;
    uint32_t fewest_groups; /* in each strip, on average, for which the links are quicker */
} chain;

/* Null if there is no function for this mixture. Operands that the operation lacks count as CARRIED. */
link_function *link_function_of(operation op, const operand_source sources[3]);

link_function end_chain;

/* Takes the place of a chain's first step, whose `details` is then the chain's index. */
step_function run_chain;

#endif
