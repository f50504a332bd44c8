/* Gives each value a register, and measures how many a lane needs.
 *
 * The interpreter takes blocks in the order in which they stand, so time is a line, and a value is *live*
 * from where it is set to where it is last read. One sweep along that line hands out the registers that are
 * free. */
#include "shader/spirv/lower/passes.h"

typedef struct lifetime {
    time_span live;
    /* The register is held for longer if it is a phi's, since edges write to that while other code runs. */
    time_span held;
    ir_value shares; /* it has the register of this phi, which spares a copy */
    ir_value next_to_start;
    ir_value next_to_end;
    bool placed;
} lifetime;

typedef struct register_pool {
    bank bank;
    uint32_t count;
    LIST_OF(operand) free;
} register_pool;

typedef struct planner {
    shader_ir *ir;
    bool traced;
    lifetime *values; /* a null span means that the node needs no register */
    time_span *blocks;
    uint32_t now;
    register_plan plan;
} planner;

/* ---- Lifetimes ---- */

enum { SCALAR_REST = 256 };

/* A step reads at an even time and writes just after, so its result may take an operand's register. */
static void time_nodes(planner *p, ir_value first) {
    FOR_EACH_NODE (value, p->ir, first) {
        const ir_node *const node = node_of(p->ir, value);
        if (node->op != OP_RESULT && node->op != OP_PHI) p->now += 2;
        if (is_emitted(node, p->traced)) p->values[value].live = (time_span){p->now + 1, p->now + 1};
    }
}

static void time_blocks(planner *p) {
    FOR_EACH_REACHED_BLOCK (index, p->ir) {
        p->blocks[index].first = p->now += 2;
        time_nodes(p, block_of(p->ir, index)->first_phi);
        time_nodes(p, block_of(p->ir, index)->first);
        p->blocks[index].last = p->now += 2;
    }
}

/* What a loop reads from outside must last until its latch. */
static void note_use(void *context, value_use use) {
    const planner *const p = context;
    const ir_node *const node = node_of(p->ir, use.user);
    if (!is_emitted(node, p->traced) || is_constant(p->ir, *use.value)) return;
    const uint32_t loop = outermost_loop_left(p->ir, use.block, node_of(p->ir, *use.value)->block);
    const uint32_t time = loop                              ? p->blocks[block_of(p->ir, loop)->latch].last
                          : !use.user || node->op == OP_PHI ? p->blocks[use.block].last
                                                            : p->values[use.user].live.first - 1;
    p->values[*use.value].live.last = max_u32(p->values[*use.value].live.last, time);
}

static void hold_phi(const planner *p, ir_value phi, uint32_t index) {
    const ir_block *const block = block_of(p->ir, index);
    time_span *const held = &p->values[phi].held;
    for (uint32_t n = 0; n < block->predecessor_count; n++) {
        const uint32_t from = block->predecessors[n], loop = outermost_loop_left(p->ir, from, index);
        held->first = min_u32(held->first, loop ? p->blocks[loop].first : p->blocks[from].last);
        held->last = max_u32(held->last, p->blocks[from].last);
    }
}

static void find_lifetimes(planner *p) {
    time_blocks(p);
    visit_uses(p->ir, note_use, p);
    for (ir_value value = 1; value < p->ir->nodes.count; value++) {
        const ir_node *const node = node_of(p->ir, value);
        lifetime *const life = &p->values[value];
        if (has_trait(node->op, NO_VALUE | RESULTS)) life->live = (time_span){0};
        life->held = p->plan.live[value] = life->live;
        /* A scalar's register is small, so it rests before it is used again. That leaves a shortcut free to
         * move scalar steps ahead of the others. */
        if (!node->varies) life->held.last = min_u32(life->held.last + SCALAR_REST, p->now + 1);
        if (node->op == OP_PHI && life->live.first) hold_phi(p, value, node->block);
    }
}

/* ---- Registers that are not the sweep's to give ---- */

/* The rows of indexed variables come first. */
static void place_variables(planner *p) {
    const shader_ir *const ir = p->ir;
    for (uint32_t home = 0; home < ir->homes.count; home++) ir->homes.items[home].first_row = 0;
    FOR_EACH_REACHED_BLOCK (index, ir)
        FOR_EACH_NODE (value, ir, block_of(ir, index)->first) {
            const ir_node *const node = node_of(ir, value);
            if (node->op != OP_CLEAR || home_of(ir, node->details.subject)->first_row) continue;
            home_of(ir, node->details.subject)->first_row = p->plan.rows;
            p->plan.rows += home_of(ir, node->details.subject)->words;
        }
    if (p->plan.rows - 1 > TBDR_MAX_PRIVATE_WORDS)
        refuse_module(
            ir->t, TBDR_ERROR_LIMIT,
            "the arrays that it indexes hold %u words in each lane, where the limit is %d; make them "
            "smaller, or keep them in a buffer",
            p->plan.rows - 1, TBDR_MAX_PRIVATE_WORDS);
}

static void place(const planner *p, ir_value value, bank in, uint32_t row) {
    if (p->values[value].placed) return;
    p->values[value].placed = true;
    p->plan.registers[value] = register_in(in, row);
}

/* An input is read where it lies, and an output is worked out where it must go. */
static void place_inputs_and_outputs(const planner *p) {
    const shader_ir *const ir = p->ir;
    FOR_EACH_REACHED_BLOCK (index, ir)
        FOR_EACH_NODE (value, ir, block_of(ir, index)->first) {
            const ir_node *const node = node_of(ir, value);
            if (node->op == OP_INPUT) place(p, value, BANK_INPUTS, node->details.subject);
            if (node->op == OP_OUTPUT && node_of(ir, operands_of(ir, node)[0])->varies)
                place(p, operands_of(ir, node)[0], BANK_OUTPUTS, node->details.subject);
        }
}

/* The next trip's value may be worked out in the phi's own register, once this trip's is no longer read. */
static void share_with_phi(const planner *p, ir_value phi, uint32_t header, ir_value next) {
    lifetime *const of_phi = &p->values[phi], *const of_next = &p->values[next];
    const ir_node *const node = node_of(p->ir, next);
    if (node_of(p->ir, phi)->masked || of_phi->placed || of_next->placed || of_next->shares ||
        of_next->held.first <= of_phi->live.last || block_of(p->ir, node->block)->loop != header ||
        node->varies != node_of(p->ir, phi)->varies)
        return;
    of_next->shares = phi;
    of_phi->held.last = max_u32(of_phi->held.last, of_next->held.last);
}

static void share_with_phis(const planner *p) {
    const shader_ir *const ir = p->ir;
    FOR_EACH_REACHED_BLOCK (index, ir) {
        const ir_block *const block = block_of(ir, index);
        for (uint32_t n = 0; n < block->predecessor_count; n++)
            FOR_EACH_NODE (phi, ir, block->predecessors[n] >= index ? block->first_phi : 0)
                share_with_phi(p, phi, index, operands_of(ir, node_of(ir, phi))[n]);
    }
}

/* ---- The sweep ---- */

/* The register that fell free last is the likeliest to be in the host's cache. */
static operand take_register(register_pool *pool) {
    return pool->free.count > 1 ? pool->free.items[--pool->free.count]
                                : register_in(pool->bank, pool->count++);
}

static void sweep(planner *p) {
    translation *const t = p->ir->t;
    ir_value *const starting = TAKE(t, ir_value, p->now + 2), *const ending = TAKE(t, ir_value, p->now + 2);
    register_pool pools[2] = {{.bank = BANK_SCALARS, .count = 1}, {.bank = BANK_ROWS, .count = p->plan.rows}};
    if (!starting || !ending || !LIST_START(t, pools[0].free) || !LIST_START(t, pools[1].free)) return;
    for (ir_value value = 1; value < p->ir->nodes.count; value++) {
        lifetime *const life = &p->values[value];
        if (!life->live.first || life->placed || life->shares) continue;
        life->next_to_start = starting[life->held.first];
        life->next_to_end = ending[life->held.last];
        starting[life->held.first] = ending[life->held.last] = value;
    }
    for (uint32_t time = 0; time < p->now + 2; time++) {
        for (ir_value value = starting[time]; value; value = p->values[value].next_to_start)
            p->plan.registers[value] = take_register(&pools[node_of(p->ir, value)->varies]);
        for (ir_value value = ending[time]; value; value = p->values[value].next_to_end)
            LIST_ADD(t, pools[node_of(p->ir, value)->varies].free, p->plan.registers[value]);
    }
    for (ir_value value = 1; value < p->ir->nodes.count; value++)
        if (p->values[value].shares) p->plan.registers[value] = p->plan.registers[p->values[value].shares];
    if (max_u32(pools[0].count, pools[1].count - p->plan.rows) > 2 * TBDR_MAX_PRIVATE_WORDS)
        refuse_module(t, TBDR_ERROR_LIMIT,
                      "it holds more than %d values at once; keep large data in a buffer",
                      2 * TBDR_MAX_PRIVATE_WORDS);
    p->plan.scalars = pools[0].count;
    p->plan.rows = pools[1].count;
}

/* The most varying values that are live at once. Two 16-bit floats share a register. */
static uint32_t count_most_live(const planner *p) {
    int32_t *const changes = TAKE(p->ir->t, int32_t, p->now + 3);
    if (!changes) return 0;
    for (ir_value value = 1; value < p->ir->nodes.count; value++) {
        const ir_node *const node = node_of(p->ir, value);
        if (!p->values[value].live.first || !node->varies) continue;
        changes[p->values[value].live.first] += node->half ? 1 : 2;
        changes[p->values[value].live.last + 1] -= node->half ? 1 : 2;
    }
    int32_t halves = 0, most = 1;
    for (uint32_t time = 0; time < p->now + 2; time++) most = max_i32(most, halves += changes[time]);
    return divide_up((uint32_t)most, 2);
}

register_plan plan_registers(shader_ir *ir, bool traced) {
    planner p = {.ir = ir,
                 .traced = traced,
                 .values = TAKE(ir->t, lifetime, ir->nodes.count),
                 .blocks = TAKE(ir->t, time_span, ir->blocks.count),
                 .plan = {.live = TAKE(ir->t, time_span, ir->nodes.count),
                          .registers = TAKE(ir->t, operand, ir->nodes.count),
                          .rows = 1}};
    if (!p.values || !p.blocks || !p.plan.live || !p.plan.registers) return p.plan;
    find_lifetimes(&p);
    p.plan.most_steps = p.now / 2 + 1;
    place_variables(&p);
    if (failed(ir->t)) return p.plan;
    p.plan.most_live = count_most_live(&p) + p.plan.rows - 1;
    place_inputs_and_outputs(&p);
    share_with_phis(&p);
    sweep(&p);
    return p.plan;
}
