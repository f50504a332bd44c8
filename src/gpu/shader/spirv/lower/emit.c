/* Writes the steps: one for each node that has work to do, and one for each block's branch. */
#include <assert.h>

#include "shader/bindings.h"
#include "shader/spirv/lower/passes.h"
#include "shader/spirv/run/shortcuts.h"

typedef struct emitter {
    shader_ir *ir;
    const register_plan *plan;
    bool traced;
    shader_code *code;
    uint32_t *first_steps; /* by block */
    step_facts *facts;     /* by step */
    stretch_end stretch;   /* the open one */
    bool reading_uniforms; /* the last step is one that more words may join */
    LIST_OF(step) steps;   /* these two are long, so they are made where they are kept, with room for all */
    LIST_OF(step_details) details;
    LIST_OF(stretch_end) ends;
    LIST_OF(edge_copy) copies;
    LIST_OF(uint32_t) lists;
    LIST_OF(uint32_t) constants;
} emitter;

static operand operand_of(emitter *e, ir_value value) {
    operand *const given = &e->plan->registers[value];
    if (is_constant(e->ir, value) && bank_of(*given) != BANK_CONSTANTS)
        *given = register_in(BANK_CONSTANTS, LIST_ADD(e->ir->t, e->constants, constant_bits(e->ir, value)));
    return *given;
}

/* `value` is the step's node, if it has just one. */
static void add_step(emitter *e, step s, operation op, ir_value value) {
    const time_span live = e->plan->live[value];
    e->facts[LIST_ADD(e->ir->t, e->steps, s)] = (step_facts){op, live.first, live.last};
    e->reading_uniforms = false;
}

static uint32_t end_stretch(emitter *e) {
    const uint32_t end = LIST_ADD(e->ir->t, e->ends, e->stretch);
    e->stretch = (stretch_end){0};
    return end;
}

/* ---- What a node costs ---- */

/* A tile read or a varying costs an instruction a component, and a word found by an index costs one. An
 * input attachment outside the tile costs what any texel does. */
static uint32_t cost_of(const shader_ir *ir, ir_value value) {
    const ir_node *const node = node_of(ir, value);
    uint32_t components = 0;
    if (loads_attachment(ir, node)) return operation_table[OP_TEXTURE].cost;
    switch (node->op) {
    case OP_TILE_READ:
    case OP_INTERPOLATE:
        for (uint32_t n = 0; n < 4; n++) components += ir_result(ir, value, n) != 0;
        return components;
    case OP_GET:
    case OP_SET:
    case OP_TABLE: return !is_constant(ir, operands_of(ir, node)[0]);
    case OP_UNIFORM: return !is_constant(ir, operands_of(ir, node)[1]);
    default: return node->fused ? 0 : operation_table[node->op].cost;
    }
}

/* Both forms of the code must give the same figure, so that they fault alike. */
static uint32_t host_work_of(const shader_ir *ir, const ir_node *node) {
    if (!is_emitted(node, false) || node->op == OP_NOTHING) return 0;
    if (node->op == OP_CLEAR) return home_of(ir, node->details.subject)->words;
    if (has_trait(node->op, SERVED)) return has_trait(node->op, WRITES) ? 256 : 64;
    return is_arithmetic(node->op) && !has_trait(node->op, SLOW) ? 1 : 8;
}

/* ---- Nodes ---- */

static const tbdr_shader_binding *binding_of(const shader_ir *ir, uint32_t binding) {
    return &ir->bindings.items[binding].described;
}

static void describe_binding(const ir_binding *binding, step_details *details) {
    details->of.subject = binding->described.slot;
    details->extent = binding->described.count;
    details->first_word = binding->shared_offset_bytes / WORD_BYTES;
    details->words = binding->described.size_bytes / WORD_BYTES;
}

static void describe_texture(const shader_ir *ir, const ir_texture *texture, step_details *details) {
    details->texture = texture->instruction;
    details->texture.sampler = texture->sampler ? (uint8_t)(1 + binding_of(ir, texture->sampler)->slot) : 0;
    details->sampler_extent = binding_of(ir, texture->sampler)->count;
    if (texture->instruction.op == TBDR_TEXTURE_LOAD) details->name = "fetch";
}

static uint32_t add_details(emitter *e, ir_value value, uint32_t issued) {
    const shader_ir *const ir = e->ir;
    const ir_node *const node = node_of(ir, value);
    step_details details = {.op = node->op,
                            .of = node->details,
                            .first_operand = e->lists.count,
                            .operand_count = node->operand_count,
                            .name = operation_table[node->op].name,
                            .issued = issued,
                            .place = node->place};
    for (uint32_t n = 0; n < node->operand_count && !is_arithmetic(node->op); n++)
        LIST_ADD(ir->t, e->lists, operand_of(e, operands_of(ir, node)[n]));
    for (uint32_t n = 0; n < MAX_RESULTS && has_trait(node->op, RESULTS); n++)
        details.results[n] = ir_result(ir, value, n) ? operand_of(e, ir_result(ir, value, n)) : UNWANTED_ROW;
    if (has_trait(node->op, BOUND)) {
        describe_binding(&ir->bindings.items[node->details.subject], &details);
    } else if (node->op == OP_GET || node->op == OP_SET || node->op == OP_CLEAR) {
        details.of.subject = home_of(ir, node->details.subject)->first_row;
        details.extent = home_of(ir, node->details.subject)->words;
    }
    if (node->op == OP_TEXTURE) describe_texture(ir, &ir->textures.items[node->details.mode], &details);
    if (loads_attachment(ir, node)) details.name = "fetch";
    return LIST_ADD(ir->t, e->details, details);
}

/* A shader reads many uniforms in a row, a matrix's for one, and a single step does for them all. */
static void emit_uniform_word(emitter *e, ir_value value) {
    const ir_node *const node = node_of(e->ir, value);
    const uint32_t slot = binding_of(e->ir, node->details.subject)->slot;
    if (!e->reading_uniforms || e->details.items[e->details.count - 1].of.subject != slot) {
        const step_details details = {.op = OP_UNIFORM, .of.subject = slot, .first_operand = e->lists.count};
        add_step(e, (step){.run = read_uniform_words, .details = LIST_ADD(e->ir->t, e->details, details)},
                 OP_UNIFORM, 0);
        e->reading_uniforms = true;
    }
    LIST_ADD(e->ir->t, e->lists, node->details.offset_bytes);
    LIST_ADD(e->ir->t, e->lists, operand_of(e, value));
    e->details.items[e->details.count - 1].operand_count += 2;
}

static void note_rows(const emitter *e, const ir_node *node) {
    if (node->op == OP_OUTPUT)
        e->code->rows_written = tbdr_with_rows(e->code->rows_written, node->details.subject, 1);
    if (node->op == OP_INPUT && e->ir->info->stage == TBDR_STAGE_FRAGMENT)
        e->code->reads_built_ins |= node->details.subject >= TBDR_ROW_FRAG_COORD;
    e->code->reads_built_ins |= loads_attachment(e->ir, node); /* it needs its pixel's place */
}

static step_function *choose_function(const shader_ir *ir, const ir_node *node, const step *s) {
    step_function *function = NULL;
    if (SHORTCUT(ir->t->shortcuts, fast_choose_function(node->op, s, &function))) return function;
    return loads_attachment(ir, node) ? load_input_attachment : function_of(node->op);
}

static void emit_node(emitter *e, ir_value value) {
    const ir_node *const node = node_of(e->ir, value);
    const ir_value *const operands = operands_of(e->ir, node);
    const bool in_lanes = node->varies || has_trait(node->op, WRITES);
    const uint32_t cost = cost_of(e->ir, value);
    *(in_lanes ? &e->stretch.issued : &e->stretch.scalar_instructions) += cost;
    e->stretch.work += host_work_of(e->ir, node);
    note_rows(e, node);
    if (!is_emitted(node, e->traced) || node->op == OP_RESULT || node->op == OP_NOTHING) return;
    if (node->op == OP_UNIFORM && !operands[0] && !operands[1]) {
        emit_uniform_word(e, value);
        return;
    }
    step s = {.result = node->op == OP_OUTPUT ? register_in(BANK_OUTPUTS, node->details.subject)
                        : !has_trait(node->op, NO_VALUE | RESULTS) ? operand_of(e, value)
                        : in_lanes                                 ? UNWANTED_ROW
                                                                   : UNWANTED_SCALAR};
    for (uint32_t n = 0; n < 3; n++) s.operands[n] = operand_of(e, n < node->operand_count ? operands[n] : 0);
    if (node->op == OP_INPUT) s.operands[0] = s.result;
    const bool moves_nothing = (node->op == OP_INPUT || node->op == OP_OUTPUT) && s.operands[0] == s.result;
    if (moves_nothing && !e->traced) return;
    if (e->traced || !is_arithmetic(node->op)) s.details = add_details(e, value, in_lanes ? cost : 0);
    s.run = choose_function(e->ir, node, &s);
    if (node->op == OP_DISCARD) s.end = end_stretch(e);
    add_step(e, s, node->op, value);
}

/* ---- Blocks ---- */

/* Its target is a block, until all the steps are written. */
static edge emit_edge(emitter *e, uint32_t from, uint32_t which) {
    const shader_ir *const ir = e->ir;
    const uint32_t to = block_of(ir, from)->successors[which];
    const ir_block *const target = block_of(ir, to);
    const uint32_t first_copy = e->copies.count;
    FOR_EACH_NODE (phi, ir, target->first_phi) {
        const ir_node *const node = node_of(ir, phi);
        const ir_value source = operands_of(ir, node)[block_of(ir, from)->places_as_predecessor[which]];
        const edge_copy copy = {operand_of(e, phi), operand_of(e, source), node->masked && to <= from};
        if (copy.to != copy.from) LIST_ADD(ir->t, e->copies, copy);
        e->stretch.work++;
    }
    return (edge){to, first_copy, e->copies.count - first_copy,
                  (uint16_t)(target->latch ? target->loop_depth : 0), to <= from};
}

/* A block that only the one before it leads to goes on in the same stretch. */
static bool falls_through(const shader_ir *ir, uint32_t index) {
    const ir_block *const block = block_of(ir, index), *const next = block_of(ir, block->successors[0]);
    return block->successor_count == 1 && block->successors[0] == index + 1 && next->predecessor_count == 1 &&
           !next->first_phi;
}

static void emit_branch(emitter *e, uint32_t index) {
    enum { WORK_OF_A_BRANCH = 8 };
    static step_function *const functions[] = {end_lanes, jump, branch};
    const ir_block *const block = block_of(e->ir, index);
    for (uint32_t n = 0; n < block->successor_count; n++) e->stretch.edges[n] = emit_edge(e, index, n);
    e->stretch.work += WORK_OF_A_BRANCH;
    step s = {.run = functions[block->successor_count], .operands = {operand_of(e, block->condition)}};
    /* A branch can fault only as a loop that does not end, which is blamed on the line of its `for` or
     * `while`. */
    const source_place place = (block->loop ? block_of(e->ir, block->loop) : block)->place;
    s.details = LIST_ADD(e->ir->t, e->details, (step_details){.op = OP_NOTHING, .place = place});
    s.end = end_stretch(e);
    add_step(e, s, OP_NOTHING, 0);
}

static void keep_code(emitter *e) {
    translation *const t = e->ir->t;
    shader_code *const code = e->code;
    for (uint32_t end = 1; end < e->ends.count; end++)
        for (uint32_t n = 0; n < 2; n++)
            e->ends.items[end].edges[n].target = e->first_steps[e->ends.items[end].edges[n].target];
    code->steps = e->steps.items;
    code->details = e->details.items;
    code->ends = LIST_KEEP(t, e->ends);
    code->copies = LIST_KEEP(t, e->copies);
    code->lists = LIST_KEEP(t, e->lists);
    code->table_words = LIST_KEEP(t, e->ir->table_words);
    code->word_names = e->traced ? LIST_KEEP(t, e->ir->word_names) : NULL;
    code->sources = e->ir->info->sources;
    code->constants = KEEP(t, i32x8, e->constants.count);
    for (uint32_t n = 0; code->constants && n < e->constants.count; n++)
        code->constants[n] = i32x8_splat((int32_t)e->constants.items[n]);
    code->rows = e->plan->rows;
    code->scalars = e->plan->scalars;
}

void emit_code(shader_ir *ir, const register_plan *plan, bool traced, shader_code *code) {
    translation *const t = ir->t;
    emitter e = {.ir = ir, .plan = plan, .traced = traced, .code = code};
    e.first_steps = TAKE(t, uint32_t, ir->blocks.count);
    e.facts = TAKE(t, step_facts, plan->most_steps);
    e.steps.items = KEEP(t, step, plan->most_steps);
    e.details.items = KEEP(t, step_details, plan->most_steps);
    e.steps.count = e.details.count = 1;
    e.steps.capacity = e.details.capacity = plan->most_steps;
    if (failed(t) || !(LIST_START(t, e.ends) && LIST_START(t, e.copies) && LIST_START(t, e.lists) &&
                       LIST_START(t, e.constants)))
        return;
    FOR_EACH_REACHED_BLOCK (index, ir) {
        e.first_steps[index] = e.steps.count;
        FOR_EACH_NODE (value, ir, block_of(ir, index)->first) emit_node(&e, value);
        if (!falls_through(ir, index)) emit_branch(&e, index);
    }
    assert(e.steps.capacity == plan->most_steps && e.details.capacity == plan->most_steps);
    keep_code(&e);
    TELL_SHORTCUT(t->shortcuts && !traced && !failed(t),
                  fast_make_chains(t, e.steps.items, e.facts, e.steps.count, code));
}
