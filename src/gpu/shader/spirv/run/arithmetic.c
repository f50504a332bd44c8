/* A step's function for each row of the table of arithmetic. */
#include "shader/spirv/run/apply.h"

#define DEFINE_STEP(id, name, operands, cost, traits, result) \
    static const step *step_##id(interpreter *m, const step *s) { \
        apply(m, s, formula_##id, (traits)&SLOW ? 1 : GROUPS_AT_ONCE, 0, 0); \
        return s + 1; \
    }
ARITHMETIC_OPERATIONS(DEFINE_STEP)

step_function *arithmetic_function(operation op) {
#define STEP_ROW(id, ...) step_##id,
    static step_function *const functions[] = {ARITHMETIC_OPERATIONS(STEP_ROW)};
    return functions[op];
}
