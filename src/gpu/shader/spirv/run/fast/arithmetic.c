/* Most steps are one of a few operations, which get a function for each mixture of rows and scalars. */
#include "shader/spirv/run/apply.h"
#include "shader/spirv/run/shortcuts.h"

#define COMMON_BINARY(X) X(FADD) X(FSUB) X(FMUL) X(FMIN) X(FMAX)
#define COMMON_TERNARY(X) X(FMA) X(FMA_MINUS) X(MINUS_FMA)

#define DEFINE_FORM(id, rows) \
    static const step *step_##id##_##rows(interpreter *m, const step *s) { \
        apply(m, s, formula_##id, GROUPS_AT_ONCE, 7 - (rows), rows); \
        return s + 1; \
    }
#define DEFINE_BINARY(id) DEFINE_FORM(id, 1) DEFINE_FORM(id, 2) DEFINE_FORM(id, 3)
#define DEFINE_TERNARY(id) \
    DEFINE_BINARY(id) DEFINE_FORM(id, 4) DEFINE_FORM(id, 5) DEFINE_FORM(id, 6) DEFINE_FORM(id, 7)
COMMON_BINARY(DEFINE_BINARY)
COMMON_TERNARY(DEFINE_TERNARY)

/* ---- Scalars ---- */

HOT_INLINE i32x8 read_scalar(const interpreter *m, operand o) { return i32x8_load(refer_to(m, o).bytes); }

/* Every run works out the same scalars again, such as the sine of the time. So the results of slow operations
 * on one number are remembered. An entry's `op` is never 0, which is a move. */
HOT_INLINE i32x8 recall(interpreter *m, operation op, formula *f, i32x8 value) {
    const uint32_t bits = (uint32_t)value[0];
    known_result *const known = &m->known_results[((bits + op) * 0x9e3779b9u >> 24) % KNOWN_RESULTS];
    if (known->op != op || known->operand != bits)
        *known = (known_result){op, bits, f(value, value, value)[0]};
    return i32x8_splat(known->result);
}

#define DEFINE_SCALAR(id, name, count, cost, traits, expression) \
    static const step *scalar_##id(interpreter *m, const step *s) { \
        const i32x8 first = read_scalar(m, s->operands[0]); \
        i32x8_store(refer_to(m, s->result).bytes, (traits)&SLOW && (count) == 1 \
                                                      ? recall(m, OP_##id, formula_##id, first) \
                                                      : formula_##id(first, read_scalar(m, s->operands[1]), \
                                                                     read_scalar(m, s->operands[2]))); \
        return s + 1; \
    }
ARITHMETIC_OPERATIONS(DEFINE_SCALAR)

/* ---- Choosing ---- */

bool fast_choose_function(operation op, const step *s, step_function **function) {
#define SCALAR_ROW(id, ...) scalar_##id,
    static step_function *const on_scalars[] = {ARITHMETIC_OPERATIONS(SCALAR_ROW)};
    if (is_arithmetic(op) && !is_row(s->result)) {
        *function = on_scalars[op];
        return true;
    }
#define BINARY_FORMS(id) NULL, step_##id##_1, step_##id##_2, step_##id##_3
#define BINARY_ROW(id) [OP_##id] = {BINARY_FORMS(id)},
#define TERNARY_ROW(id) \
    [OP_##id] = {BINARY_FORMS(id), step_##id##_4, step_##id##_5, step_##id##_6, step_##id##_7},
    static step_function *const forms[][8] = {COMMON_BINARY(BINARY_ROW) COMMON_TERNARY(TERNARY_ROW)};
    uint32_t rows = 0;
    for (uint32_t n = 0; n < 3; n++) rows |= (uint32_t)is_row(s->operands[n]) << n;
    *function = op < COUNT_OF(forms) ? forms[op][rows] : NULL;
    return *function != NULL;
}
