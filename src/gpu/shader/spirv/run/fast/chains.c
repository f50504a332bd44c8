/* Finding the chains in a shader's steps, and putting the links of each in order. See chain.h. */
#include "shader/spirv/run/fast/chain.h"
#include "shader/spirv/run/shortcuts.h"

#if HOST_HAS_CHAINS

enum { NONE = UINT8_MAX };

/* A step of the chain that is being made. Members are named by their first places in it. */
typedef struct member {
    step step;
    step_facts facts;
    uint8_t makers[3]; /* of its operands; NONE for a register that was set before the chain */
    uint16_t reads;    /* of its result, by members that have yet to be linked */
    bool outlives;     /* its result is wanted after the chain */
    bool ordered;
    operand stored_in;
} member;

typedef struct chain_maker {
    translation *t;
    const shader_code *code;
    member members[MAX_CHAIN_STEPS];
    uint8_t order[MAX_CHAIN_STEPS];
    uint32_t count;
    uint32_t ordered_count;
    operand free_temporaries[MAX_CHAIN_STEPS];
    uint32_t free_count;
    uint32_t temporary_count;
    LIST_OF(chain) chains;
} chain_maker;

static uint32_t operand_count(const member *m) { return operation_table[m->facts.op].operands; }

/* ---- Which steps ---- */

static bool can_be_link(const step *s, operation op) {
    return is_arithmetic(op) && !has_trait(op, SLOW) && is_row(s->result) &&
           (is_row(s->operands[0]) || is_row(s->operands[1]) || is_row(s->operands[2]));
}

static bool is_read_by_a_member(const chain_maker *maker, operand o) {
    for (const member *m = maker->members; m < maker->members + maker->count; m++)
        if (m->step.operands[0] == o || m->step.operands[1] == o || m->step.operands[2] == o) return true;
    return false;
}

/* A step on scalars need not end the chain if it can go before it. */
static bool can_go_first(const chain_maker *maker, const step *s, operation op) {
    if (s->run == read_uniform_words) {
        const step_details *const d = &maker->code->details[s->details];
        for (uint32_t n = 1; n < d->operand_count; n += 2)
            if (is_read_by_a_member(maker, maker->code->lists[d->first_operand + n])) return false;
        return true;
    }
    return (is_arithmetic(op) || op == OP_UNIFORM || op == OP_TABLE || op == OP_RUN_CONSTANT) &&
           !is_row(s->result) && !is_read_by_a_member(maker, s->result);
}

static void add_member(chain_maker *maker, const step *s, step_facts facts) {
    member *const m = &maker->members[maker->count];
    *m = (member){*s, facts, .makers = {NONE, NONE, NONE}};
    for (uint32_t n = 0; n < operand_count(m); n++) {
        for (uint32_t earlier = maker->count; earlier-- > 0 && m->makers[n] == NONE;)
            if (maker->members[earlier].step.result == s->operands[n]) m->makers[n] = (uint8_t)earlier;
        if (m->makers[n] != NONE) maker->members[m->makers[n]].reads++;
    }
    maker->count++;
}

/* ---- In which order ---- */

static bool reads_first_value_of(const member *m, operand o) {
    for (uint32_t n = 0; n < operand_count(m); n++)
        if (m->step.operands[n] == o && m->makers[n] == NONE) return true;
    return false;
}

/* Each member comes straight after one that it reads, where it can. It may overwrite a register only once all
 * have read what that held before the chain. The depth is at most the chain's length. */
static void put_in_order(chain_maker *maker, uint32_t index) { /* NOLINT(misc-no-recursion) */
    member *const m = &maker->members[index];
    if (m->ordered) return;
    m->ordered = true;
    for (uint32_t earlier = 0; m->outlives && earlier < index; earlier++)
        if (reads_first_value_of(&maker->members[earlier], m->step.result)) put_in_order(maker, earlier);
    /* A value with other readers must be stored anyway, so the one to carry is one without. */
    for (uint32_t round = 0; round < 2; round++)
        for (uint32_t n = 0; n < operand_count(m); n++)
            if (m->makers[n] != NONE && (round == 1 || maker->members[m->makers[n]].reads > 1))
                put_in_order(maker, m->makers[n]);
    maker->order[maker->ordered_count++] = (uint8_t)index;
}

/* ---- Links ---- */

/* Bit n: operand n is carried. That is the last link's result if `m` reads it, and otherwise any row.
 * Only the first two operands may both be carried, since links.c has no function for another pair. */
static uint32_t choose_carried(const member *m, uint32_t last) {
    uint32_t carried = 0;
    for (uint32_t n = 0; n < operand_count(m); n++) carried |= (uint32_t)(m->makers[n] == last) << n;
    for (uint32_t n = 0; !carried; n++) carried = (uint32_t)is_row(m->step.operands[n]) << n;
    if (carried == 1 && operand_count(m) > 1 && m->step.operands[0] == m->step.operands[1]) return 3;
    return operand_count(m) < 3 || carried == 3 ? carried : 1u << lowest_bit(carried);
}

static operand find_in_memory(const chain_maker *maker, const member *m, uint32_t n) {
    return m->makers[n] == NONE ? m->step.operands[n] : maker->members[m->makers[n]].stored_in;
}

static chain_link make_link(chain_maker *maker, const member *m, uint32_t last) {
    const uint32_t carried = choose_carried(m, last);
    chain_link link = {0};
    operand_source sources[3] = {CARRIED, CARRIED, CARRIED};
    if (m->makers[lowest_bit(carried)] != last)
        link.first_load = find_in_memory(maker, m, lowest_bit(carried));
    for (uint32_t n = 0, others = 0; n < operand_count(m); n++) {
        if (!(carried >> n & 1)) {
            sources[n] = is_row(m->step.operands[n]) ? FROM_ROW : FROM_SCALAR;
            link.others[others++] = find_in_memory(maker, m, n);
        }
        member *const read = m->makers[n] == NONE ? NULL : &maker->members[m->makers[n]];
        if (read && --read->reads == 0 && read->stored_in && !read->outlives)
            maker->free_temporaries[maker->free_count++] = read->stored_in;
    }
    link.run = link_function_of(m->facts.op, sources);
    return link;
}

/* `next` may be null. */
static operand choose_store(chain_maker *maker, uint32_t index, const member *next) {
    const member *const m = &maker->members[index];
    uint32_t carried_reads = 0;
    FOR_EACH_BIT (n, next ? choose_carried(next, index) : 0) carried_reads += next->makers[n] == index;
    if (m->outlives) return m->step.result;
    if (m->reads == carried_reads) return 0;
    return maker->free_count ? maker->free_temporaries[--maker->free_count]
                             : maker->temporary_count++ * STRIP_BYTES + BANK_TEMPORARIES;
}

static const chain_link *make_links(chain_maker *maker) {
    chain_link *const links = KEEP(maker->t, chain_link, maker->count + 1);
    if (!links) return NULL;
    const uint32_t end_time = maker->members[maker->count - 1].facts.set_at;
    for (member *m = maker->members; m < maker->members + maker->count; m++)
        m->outlives = m->facts.read_until > end_time || bank_of(m->step.result) == BANK_OUTPUTS;
    maker->ordered_count = maker->free_count = maker->temporary_count = 0;
    for (uint32_t index = 0; index < maker->count; index++)
        if (maker->members[index].reads == 0) put_in_order(maker, index);
    for (uint32_t place = 0; place < maker->count; place++) {
        const uint32_t index = maker->order[place];
        const member *const next = place + 1 < maker->count ? &maker->members[maker->order[place + 1]] : NULL;
        links[place] = make_link(maker, &maker->members[index], place ? maker->order[place - 1] : UINT32_MAX);
        links[place].store = maker->members[index].stored_in = choose_store(maker, index, next);
    }
    links[maker->count].run = end_chain;
    return links;
}

/* Division and roots take the host so long that it pays to leave out the groups that are not active. */
static uint32_t fewest_groups_for(const chain_maker *maker) {
    uint32_t long_steps = 0;
    for (const member *m = maker->members; m < maker->members + maker->count; m++)
        long_steps += m->facts.op == OP_FDIV || m->facts.op == OP_SQRT || m->facts.op == OP_INVERSE_SQRT;
    return 4 * long_steps > maker->count ? 4 : 2;
}

/* Puts the members back, from `first` on. */
static void close_chain(chain_maker *maker, step *first) {
    enum { FEWEST_STEPS = 2 };
    for (uint32_t n = 0; n < maker->count; n++) first[n] = maker->members[n].step;
    if (maker->count >= FEWEST_STEPS) {
        const chain made = {make_links(maker), first->run, maker->count, fewest_groups_for(maker)};
        first->details = LIST_ADD(maker->t, maker->chains, made);
        first->run = run_chain;
    }
    maker->count = 0;
}

void fast_make_chains(translation *t, step *steps, const step_facts *facts, uint32_t count,
                      shader_code *code) {
    chain_maker *const maker = TAKE(t, chain_maker, 1);
    if (!maker || !LIST_START(t, maker->chains)) return;
    maker->t = t;
    maker->code = code;
    /* Members are taken out of the list, and put back when their chain closes. So `row, scalar, row, branch`
     * becomes `scalar, row, row, branch`. The last step is always a branch. */
    for (uint32_t n = 1; n < count; n++) {
        const step s = steps[n];
        const bool joins = can_be_link(&s, facts[n].op);
        if (maker->count == MAX_CHAIN_STEPS || (!joins && !can_go_first(maker, &s, facts[n].op)))
            close_chain(maker, &steps[n - maker->count]);
        if (joins)
            add_member(maker, &s, facts[n]);
        else
            steps[n - maker->count] = s;
    }
    code->chains = LIST_KEEP(t, maker->chains);
}

#else

void fast_make_chains(translation *t, step *steps, const step_facts *facts, uint32_t count,
                      shader_code *code) {
    (void)t, (void)steps, (void)facts, (void)count, (void)code;
}

#endif
