/* A shader as scalar operations in blocks: the *intermediate representation* between SPIR-V and the steps
 * that the interpreter runs.
 *
 * It has no calls, vectors or structs. The blocks stand in the order of the source, so a loop is a range of
 * blocks, from its *header* to its *latch*, and the one edge that leads backward joins those two. Block 0
 * reads the inputs, and the last block writes the outputs. */
#ifndef TBDR_SHADER_SPIRV_IR_H
#define TBDR_SHADER_SPIRV_IR_H

#include <tbdr/detail/run.h>

#include "shader/spirv/operations.h"
#include "shader/spirv/translation.h"

/* The index of the node that gives the value. Node 0 is the constant zero. */
typedef uint32_t ir_value;

/* What an operation needs besides its operands. operations.h says which it reads. */
typedef struct ir_details {
    uint32_t subject;
    uint32_t offset_bytes;
    uint32_t scale_bytes;
    uint32_t mode;
} ir_details;

typedef struct ir_node {
    operation op;
    bool precise : 1; /* it may not be fused */
    bool half : 1;    /* a 16-bit float */
    bool varies : 1;  /* from lane to lane; otherwise it is *uniform*, and worked out once for all */
    bool needed : 1;
    bool fused : 1;  /* a product that its one user now works out; only a debugger still wants it */
    bool masked : 1; /* a loop's phi that lanes read after they have left the loop */
    uint32_t operand_count;
    uint32_t first_operand;
    uint32_t block;
    ir_value next; /* in its block; 0 at the end */
    ir_details details;
    source_place place;
} ir_node;

typedef struct ir_block {
    ir_value first_phi;
    ir_value first;
    ir_value last;
    /* With two successors, lanes go to the first where the condition holds. With none, they end. Until
     * find_flow() has run, successors are labels. */
    uint32_t successor_count;
    uint32_t successors[2];
    ir_value condition;
    source_place place; /* of its branch */

    /* From find_flow() */
    uint32_t *predecessors;
    uint32_t predecessor_count;
    uint32_t places_as_predecessor[2]; /* in each successor's list, and so among its phis' operands */
    uint32_t dominator;                /* the nearest block that every path to this one goes through */
    uint32_t loop;                     /* the header of the innermost loop that it lies in; 0 if none */
    bool reached;

    /* Of a loop's header */
    uint32_t latch;
    uint32_t outer_loop;
    uint32_t loop_depth; /* from 1 */
    bool diverges;       /* its lanes may leave at different times */
} ir_block;

/* The memory of a variable that is indexed as the shader runs, and so cannot become plain values. The copies
 * of an inlined function share it. */
typedef struct ir_home {
    uint32_t words;
    uint32_t first_row;
    bool indexed;
} ir_home;

typedef struct ir_variable {
    uint32_t home;
    uint32_t first_scalar;
    uint32_t first_block; /* where it begins, as zeros */
} ir_variable;

/* One word of a variable. */
typedef struct ir_scalar {
    ir_value value; /* as last read or written, which holds only within that block */
    uint32_t block_plus_one;
    bool written;
    uint8_t row_plus_one; /* of a varying; or 0 */
    source_place place;   /* of its last write in the source */
} ir_scalar;

/* How a debugger names one word of a variable. */
typedef struct ir_word_name {
    const char *variable;
    const char *part;
    tbdr_number_type type;
} ir_word_name;

typedef struct ir_texture {
    tbdr_texture_instruction instruction; /* without its slots */
    uint32_t sampler;                     /* a binding; 0 for the texture's own sampler */
} ir_texture;

/* How many components the instruction gives. */
static inline uint32_t texture_results(tbdr_texture_instruction instruction) {
    if (instruction.op == TBDR_TEXTURE_QUERY_LEVEL) return 2;
    return instruction.compare && instruction.op != TBDR_TEXTURE_GATHER ? 1 : 4;
}

/* Each shared variable is one of these too, with the slot VSHARED. */
typedef struct ir_binding {
    tbdr_shader_binding described;
    uint32_t order; /* in the module */
    bool used;
    uint32_t shared_offset_bytes; /* where that variable lies in workgroup memory */
} ir_binding;

typedef struct shader_ir {
    translation *t;
    tbdr_shader_info *info;
    LIST_OF(ir_node) nodes;
    LIST_OF(ir_value) operands;
    LIST_OF(ir_block) blocks;
    LIST_OF(uint32_t) targets; /* by label: its block, or one of the two states below */
    LIST_OF(ir_variable) variables;
    LIST_OF(ir_home) homes;
    LIST_OF(ir_scalar) scalars;
    LIST_OF(uint32_t) table_words;
    LIST_OF(ir_word_name) word_names;
    LIST_OF(ir_texture) textures;
    LIST_OF(ir_binding) bindings;
    bool invariant;             /* nothing may be fused */
    uint32_t distance_varyings; /* bit n: varying n brings a fragment shader clip or cull distances */

    /* New nodes go to the end of this block, with these flags. */
    uint32_t current;
    bool precise;
    bool half;
} shader_ir;

#define LABEL_UNUSED 0u
#define LABEL_WANTED UINT32_MAX
#define NO_VALUE_YET UINT32_MAX
#define IR_TRUE UINT32_MAX

/* ---- Reading it ---- */

static inline ir_node *node_of(const shader_ir *ir, ir_value value) { return &ir->nodes.items[value]; }
static inline ir_block *block_of(const shader_ir *ir, uint32_t index) { return &ir->blocks.items[index]; }
static inline ir_value *operands_of(const shader_ir *ir, const ir_node *node) {
    return &ir->operands.items[node->first_operand];
}
static inline ir_home *home_of(const shader_ir *ir, uint32_t variable) {
    return &ir->homes.items[ir->variables.items[variable].home];
}
static inline bool is_constant(const shader_ir *ir, ir_value value) {
    return node_of(ir, value)->op == OP_CONSTANT;
}
static inline uint32_t constant_bits(const shader_ir *ir, ir_value value) {
    return node_of(ir, value)->details.subject;
}

/* Whether it reads an input attachment from a texture, and not from the tile. The slots must have been
 * chosen. */
static inline bool loads_attachment(const shader_ir *ir, const ir_node *node) {
    return node->op == OP_TILE_READ &&
           ir->bindings.items[node->details.subject].described.slot >= TBDR_TEXTURE_INPUT_SLOT;
}
static inline bool loop_holds(const shader_ir *ir, uint32_t header, uint32_t block) {
    return header <= block && block <= block_of(ir, header)->latch;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first arguments are being declared */
#define FOR_EACH_NODE(value, ir, first) \
    for (ir_value value = (first); value; value = node_of(ir, value)->next)
#define FOR_EACH_REACHED_BLOCK(index, ir) \
    for (uint32_t index = 0; index < (ir)->blocks.count; index++) \
        if (block_of(ir, index)->reached)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Follows aliases. */
ir_value ir_resolve(const shader_ir *ir, ir_value value);
bool ir_same_value(const shader_ir *ir, ir_value a, ir_value b);

/* ---- Building it. After a refusal these give 0. ---- */

/* False without memory. */
bool ir_start(shader_ir *ir, translation *t, tbdr_shader_info *info, size_t module_bytes);

ir_value ir_constant(shader_ir *ir, uint32_t bits);
ir_value ir_float(shader_ir *ir, float number);

ir_value ir_add(shader_ir *ir, operation op, ir_details details, const ir_value *operands, uint32_t count);
#define IR_ADD(ir, op, details, ...) \
    ir_add(ir, op, details, (const ir_value[]){__VA_ARGS__}, COUNT_OF(((const ir_value[]){__VA_ARGS__})))

/* Follows an operation that has RESULTS. */
void ir_add_results(shader_ir *ir, ir_value producer, uint32_t count, ir_value *results);

/* Result n of an operation; or 0 if that has gone as dead code. */
ir_value ir_result(const shader_ir *ir, ir_value producer, uint32_t n);

/* Its operands start as zeros. */
ir_value ir_add_phi(shader_ir *ir, uint32_t block);

/* Arithmetic, which is folded where it can be. While `half` is set, a float result is rounded to 16 bits. */
ir_value ir_ternary(shader_ir *ir, operation op, ir_value a, ir_value b, ir_value c);
static inline ir_value ir_binary(shader_ir *ir, operation op, ir_value a, ir_value b) {
    return ir_ternary(ir, op, a, b, 0);
}
static inline ir_value ir_unary(shader_ir *ir, operation op, ir_value a) {
    return ir_ternary(ir, op, a, 0, 0);
}

/* A *label* is a number that stands for a block, so that a branch can lead to one that is yet to come.
 * Returns the first of `count` new ones. */
uint32_t ir_new_labels(shader_ir *ir, uint32_t count);
void ir_begin_block(shader_ir *ir, uint32_t label);
void ir_jump(shader_ir *ir, uint32_t label);
void ir_branch(shader_ir *ir, ir_value condition, uint32_t if_true, uint32_t if_false);

uint32_t ir_new_home(shader_ir *ir, uint32_t words);
uint32_t ir_new_variable(shader_ir *ir, uint32_t home, uint32_t first_block);

/* A word of a variable. An `index` of 0 leaves only the offset. */
typedef struct ir_address {
    ir_value index;
    uint32_t scale_bytes;
    uint32_t offset_bytes;
} ir_address;

ir_value ir_get(shader_ir *ir, uint32_t variable, ir_address address);
void ir_set(shader_ir *ir, uint32_t variable, ir_address address, ir_value value);

/* ---- fold.c ---- */

/* Gives a value that equals the arithmetic, or else NO_VALUE_YET, and then may have put a cheaper operation
 * in its place. */
ir_value ir_fold(shader_ir *ir, operation *op, ir_value operands[3]);

#endif
