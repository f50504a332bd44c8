/* A shader as the interpreter runs it: a list of *steps*, each of which does one scalar operation for every
 * active group of a run. */
#ifndef TBDR_SHADER_SPIRV_RUN_CODE_H
#define TBDR_SHADER_SPIRV_RUN_CODE_H

#include "shader/spirv/ir.h"

enum { MAX_LOOP_DEPTH = 64, GROUP_BYTES = sizeof(i32x8) };

/* A register of the first three banks is a row, with a value for every lane of the run. One of the last two
 * has one group's worth, all alike, which every group reads. */
typedef enum bank { BANK_ROWS, BANK_INPUTS, BANK_OUTPUTS, BANK_SCALARS, BANK_CONSTANTS, BANK_COUNT } bank;

/* A register: its offset in bytes, with its bank in the low bits. */
typedef uint32_t operand;

static inline bank bank_of(operand o) { return (bank)(o % GROUP_BYTES); }
static inline bool is_row(operand o) { return bank_of(o) < BANK_SCALARS; }
static inline operand register_in(bank b, uint32_t number) {
    return number * (b < BANK_SCALARS ? (uint32_t)sizeof(tbdr_lane_row) : GROUP_BYTES) + b;
}

/* Row 0 and scalar 0 take the results that no one wants. */
enum { UNWANTED_ROW = BANK_ROWS, UNWANTED_SCALAR = BANK_SCALARS };

typedef struct interpreter interpreter;
typedef struct step step;

/* Returns the step to run next, or null when the run has ended. */
typedef const step *step_function(interpreter *m, const step *s);

struct step {
    step_function *run;
    operand result;
    operand operands[3]; /* its first three */
    uint32_t details;    /* an index; plain arithmetic has none */
    uint32_t end;        /* an index, if it ends a stretch */
};

typedef struct step_details {
    operation op;
    ir_details of; /* as the node's, but a binding has become its first slot, and a variable its first row */
    uint32_t extent;     /* the slots of that binding, or the rows of that variable */
    uint32_t first_word; /* of a shared variable, in workgroup memory */
    uint32_t words;
    uint32_t first_operand; /* in `lists` */
    uint32_t operand_count;
    operand results[MAX_RESULTS];
    tbdr_texture_instruction texture;
    uint32_t sampler_extent;
    const char *name;
    uint32_t issued;
    source_place place;
} step_details;

/* Sets a phi, as lanes cross an edge. */
typedef struct edge_copy {
    operand to;
    operand from;
    bool masked;
} edge_copy;

typedef struct edge {
    uint32_t target; /* a step */
    uint32_t first_copy;
    uint32_t copy_count;
    uint16_t loop_depth; /* 0 unless it leads to a loop's header */
    bool backward;
} edge;

/* A *stretch* is the steps from one branch or discard to the next. The masks do not change within it, so its
 * last step counts them all. */
typedef struct stretch_end {
    uint32_t issued; /* for each group */
    uint32_t scalar_instructions;
    uint64_t work; /* a rough measure of the host's, for the limit on loops */
    edge edges[2];
} stretch_end;

typedef struct shader_code {
    const step *steps; /* from 1 */
    const step_details *details;
    const stretch_end *ends;
    const edge_copy *copies;
    const uint32_t *lists;
    const uint32_t *table_words;
    const ir_word_name *word_names;
    const tbdr_shader_source *sources;
    const struct chain *chains; /* a shortcut's */
    i32x8 *constants;
    uint32_t rows;
    uint32_t scalars;
    tbdr_row_set rows_written;
    bool reads_built_ins; /* of a fragment */
} shader_code;

/* ---- The functions of steps ---- */

step_function *function_of(operation op);

/* For an input attachment that is not in tile memory. */
step_function load_input_attachment;

/* Its list holds pairs of an offset in the slot and a scalar register. */
step_function read_uniform_words;

/* The last steps of blocks with no, one and two successors. */
step_function end_lanes, jump, branch;

#endif
