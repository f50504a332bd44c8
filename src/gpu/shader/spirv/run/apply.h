/* The loop that applies one formula to the groups of a step. No mask is needed: what a masked lane works out
 * goes to a register that it will never read. */
#ifndef TBDR_SHADER_SPIRV_RUN_APPLY_H
#define TBDR_SHADER_SPIRV_RUN_APPLY_H

#include "shader/spirv/formulas.h"
#include "shader/spirv/run/interpreter.h"

typedef i32x8 formula(i32x8 i, i32x8 j, i32x8 k);

/* Bit n of `fixed` promises that operand n is the same for all groups, and bit n of `rows` that it is not.
 * Several groups are read before any is written, since the last of a list may be repeated. */
HOT_INLINE void apply(interpreter *m, const step *s, formula *f, uint32_t at_once, uint32_t fixed,
                      uint32_t rows) {
    const group_list *const groups = groups_for(m, s);
    uint8_t *const result = refer_to(m, s->result).bytes;
    lanes_ref refs[3];
    i32x8 operands[3];
    UNROLLED for (uint32_t n = 0; n < 3; n++) {
        refs[n] = refer_to(m, s->operands[n]);
        if (rows >> n & 1) refs[n].offset_mask = UINT32_MAX;
        operands[n] = lanes_at(refs[n], 0);
    }
    const uint32_t *next = groups->offsets, *const end = next + groups->count;
    do {
        uint32_t at[GROUPS_AT_ONCE];
        i32x8 values[GROUPS_AT_ONCE];
        UNROLLED for (uint32_t group = 0; group < at_once; group++) {
            at[group] = *next++;
            UNROLLED for (uint32_t n = 0; n < 3; n++) {
                if (!(fixed >> n & 1)) operands[n] = lanes_at(refs[n], at[group]);
            }
            values[group] = f(operands[0], operands[1], operands[2]);
        }
        UNROLLED for (uint32_t group = 0; group < at_once; group++)
            i32x8_store(result + at[group], values[group]);
    } while (next < end);
}

#endif
