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

bool fast_choose_function(operation op, const operand operands[3], step_function **function) {
#define BINARY_FORMS(id) NULL, step_##id##_1, step_##id##_2, step_##id##_3
#define BINARY_ROW(id) [OP_##id] = {BINARY_FORMS(id)},
#define TERNARY_ROW(id) \
    [OP_##id] = {BINARY_FORMS(id), step_##id##_4, step_##id##_5, step_##id##_6, step_##id##_7},
    static step_function *const forms[][8] = {COMMON_BINARY(BINARY_ROW) COMMON_TERNARY(TERNARY_ROW)};
    uint32_t rows = 0;
    for (uint32_t n = 0; n < 3; n++) rows |= (uint32_t)is_row(operands[n]) << n;
    *function = op < COUNT_OF(forms) ? forms[op][rows] : NULL;
    return *function != NULL;
}
