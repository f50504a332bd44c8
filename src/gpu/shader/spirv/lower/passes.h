/* From the scalar code that the reader gives to the steps that the interpreter runs. lower.c calls these in
 * order. Each may refuse the module, and none is called after that. */
#ifndef TBDR_SHADER_SPIRV_LOWER_PASSES_H
#define TBDR_SHADER_SPIRV_LOWER_PASSES_H

#include "shader/spirv/ir.h"
#include "shader/spirv/run/code.h"

/* ---- flow.c ---- */

/* Turns labels into blocks, lists each block's predecessors, and calls find_loops(). */
void find_flow(shader_ir *ir);

/* Finds which blocks are reached, their dominators and the loops, and checks that those nest. */
void find_loops(shader_ir *ir);

/* Takes away one of a block's successors, with its operand in each of the successor's phis. */
void remove_edge(shader_ir *ir, uint32_t from, uint32_t which);

/* Whether a path leads here from an earlier block. With none, the block loses its own successors too. */
bool check_reached(shader_ir *ir, uint32_t block);

/* The outermost loop that holds block `inside` but not block `outside`; 0 if there is none. */
uint32_t outermost_loop_left(const shader_ir *ir, uint32_t inside, uint32_t outside);

/* The same among the loops that diverge. */
uint32_t divergent_loop_left(const shader_ir *ir, uint32_t inside, uint32_t outside);

typedef struct value_use {
    ir_value user;   /* a node or a phi; 0 for a branch */
    ir_value *value; /* its operand, which a visitor may change */
    uint32_t block;  /* in which the lanes read it: for a phi, the predecessor */
} value_use;

typedef void use_visitor(void *context, value_use use);
void visit_uses(shader_ir *ir, use_visitor *visit, void *context);

/* ---- One file each ---- */

void promote_variables(shader_ir *ir);
void simplify(shader_ir *ir);
void remove_dead_code(shader_ir *ir);
void find_uniform_values(shader_ir *ir);
void fuse_multiplies(shader_ir *ir);
void close_loops(shader_ir *ir);

/* Copies a vertex shader's code, without its varyings or the work that only they need. */
void drop_varyings(const shader_ir *whole, shader_ir *part);

/* ---- interface.c ---- */

/* Lists the bindings that the code still uses, and gives each its slot. */
void choose_slots(shader_ir *ir, const tbdr_shader_desc *desc);

/* After that, fills in the shader's flags and inputs. */
void describe_interface(shader_ir *ir);

/* ---- registers.c ---- */

typedef struct time_span {
    uint32_t first;
    uint32_t last;
} time_span;

typedef struct register_plan {
    time_span *live;    /* by value: from when it is set to when it is last read */
    operand *registers; /* by value; constants get theirs as they are emitted */
    uint32_t rows;
    uint32_t scalars;
    uint32_t most_steps;
    uint32_t most_live; /* in 32-bit registers */
} register_plan;

/* The code comes in two forms: plain, and *traced* for an observer. Only the second has the notes that tell a
 * debugger of each variable's value, and works out the fused products that a note may name. */
static inline bool is_emitted(const ir_node *node, bool traced) {
    return traced || (node->op != OP_NOTE && !node->fused);
}

register_plan plan_registers(shader_ir *ir, bool traced);

/* ---- emit.c ---- */

void emit_code(shader_ir *ir, const register_plan *plan, bool traced, shader_code *code);

#endif
