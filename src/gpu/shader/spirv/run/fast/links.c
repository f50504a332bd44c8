/* Running a chain. There is a link's function for each quick operation and each mixture of sources. */
#include "shader/spirv/run/apply.h"
#include "shader/spirv/run/fast/chain.h"

#if HOST_HAS_CHAINS

#define STRIP_PARAMETERS i32x8 g0, i32x8 g1, i32x8 g2, i32x8 g3, i32x8 g4, i32x8 g5, i32x8 g6, i32x8 g7
#define FOR_EACH_OF_STRIP(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)

HOT_INLINE uint8_t *address_of(uint8_t *const *banks, operand o) {
    return banks[bank_of(o)] + (o - bank_of(o));
}

HOT_INLINE i32x8 fetch(operand_source source, i32x8 carried, const uint8_t *bytes, size_t group) {
    return source == CARRIED ? carried : i32x8_load(bytes + (source == FROM_ROW ? group * GROUP_BYTES : 0));
}

/* The strip is eight variables, and not an array, so that no compiler doubts that it may jump to the next. */
HOT_INLINE void run_link(const chain_link *link, uint8_t *const *banks, formula *f, operand_source a,
                         operand_source b, operand_source c, STRIP_PARAMETERS) {
    if (link->first_load) {
        const uint8_t *const row = address_of(banks, link->first_load);
#define LOAD(n) g##n = i32x8_load(row + (size_t)(n)*GROUP_BYTES);
        FOR_EACH_OF_STRIP(LOAD)
    }
    const uint8_t *const first = address_of(banks, link->others[0]),
                         *const second = address_of(banks, link->others[1]),
                         *const of_b = a == CARRIED ? first : second,
                         *const of_c = a == CARRIED && b == CARRIED ? first : second;
#define APPLY(n) g##n = f(fetch(a, g##n, first, n), fetch(b, g##n, of_b, n), fetch(c, g##n, of_c, n));
    FOR_EACH_OF_STRIP(APPLY)
    if (link->store) {
        uint8_t *const row = address_of(banks, link->store);
#define STORE(n) i32x8_store(row + (size_t)(n)*GROUP_BYTES, g##n);
        FOR_EACH_OF_STRIP(STORE)
    }
    link[1].run(link + 1, banks, g0, g1, g2, g3, g4, g5, g6, g7);
}

void end_chain(const chain_link *link, uint8_t *const *banks, STRIP_PARAMETERS) {
#define IGNORE(n) (void)g##n;
    FOR_EACH_OF_STRIP(IGNORE)
    (void)link, (void)banks;
}

/* clang-format off */
/* The mixtures for each number of operands. The digits are operand_sources. */
#define MIXTURES_1(X, ...) X(0, 0, 0, __VA_ARGS__)
#define MIXTURES_2(X, ...) MIXTURES_1(X, __VA_ARGS__) \
    X(0, 1, 0, __VA_ARGS__) X(0, 2, 0, __VA_ARGS__) X(1, 0, 0, __VA_ARGS__) X(2, 0, 0, __VA_ARGS__)
#define MIXTURES_3(X, ...) X(0, 0, 1, __VA_ARGS__) X(0, 0, 2, __VA_ARGS__) \
    X(0, 1, 1, __VA_ARGS__) X(0, 1, 2, __VA_ARGS__) X(0, 2, 1, __VA_ARGS__) X(0, 2, 2, __VA_ARGS__) \
    X(1, 0, 1, __VA_ARGS__) X(1, 0, 2, __VA_ARGS__) X(2, 0, 1, __VA_ARGS__) X(2, 0, 2, __VA_ARGS__) \
    X(1, 1, 0, __VA_ARGS__) X(1, 2, 0, __VA_ARGS__) X(2, 1, 0, __VA_ARGS__) X(2, 2, 0, __VA_ARGS__)
/* clang-format on */

/* Those of SLOW operations are not in the table, so the compiler drops them. */
#define DEFINE_LINK(a, b, c, id) \
    __attribute__((unused)) static inline void link_##id##_##a##b##c( \
        const chain_link *link, uint8_t *const *banks, STRIP_PARAMETERS) { \
        run_link(link, banks, formula_##id, a, b, c, g0, g1, g2, g3, g4, g5, g6, g7); \
    }
#define DEFINE_LINKS(id, name, operands, ...) MIXTURES_##operands(DEFINE_LINK, id)
ARITHMETIC_OPERATIONS(DEFINE_LINKS)

link_function *link_function_of(operation op, const operand_source sources[3]) {
#define LINK_ENTRY(a, b, c, id, traits) [OP_##id][a][b][c] = (traits)&SLOW ? NULL : link_##id##_##a##b##c,
#define LINK_ENTRIES(id, name, operands, cost, traits, result) MIXTURES_##operands(LINK_ENTRY, id, traits)
    static link_function *const functions[][SOURCE_COUNT][SOURCE_COUNT][SOURCE_COUNT] = {
        ARITHMETIC_OPERATIONS(LINK_ENTRIES)};
    return functions[op][sources[0]][sources[1]][sources[2]];
}

/* Bit 8n + 7 is set if strip n has a group. Adding 127 carries into that bit from any below it. */
HOT_INLINE uint32_t strips_of(uint32_t groups) {
    const uint32_t low = 0x7f7f7f7f;
    return (((groups & low) + low) | groups) & ~low;
}

/* A strip begins at group 0, so a call for later groups alone would spoil the earlier ones' outputs. */
const step *run_chain(interpreter *m, const step *s) {
    const chain *const self = &m->code->chains[s->details];
    const uint32_t strips = strips_of(m->active_groups);
    if (m->groups.count < self->fewest_groups * count_bits(strips) || m->first_group != 0)
        return self->first_step(m, s);
    i32x8 temporaries[MAX_CHAIN_STEPS * STRIP_GROUPS];
    uint8_t *banks[] = {[BANK_SCALARS] = m->banks[BANK_SCALARS],
                        [BANK_CONSTANTS] = m->banks[BANK_CONSTANTS],
                        [BANK_TEMPORARIES] = (uint8_t *)temporaries};
    const i32x8 none = {0};
    FOR_EACH_BIT (last_group, strips) {
        UNROLLED for (uint32_t rows = 0; rows < BANK_SCALARS; rows++) banks[rows] =
            m->banks[rows] + last_group / STRIP_GROUPS * STRIP_BYTES;
        self->links->run(self->links, banks, none, none, none, none, none, none, none, none);
    }
    return s + self->step_count;
}

#endif
