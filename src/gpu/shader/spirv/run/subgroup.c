/* Steps across the active lanes of each group, which GLSL calls a subgroup. Sums and scans go in the order
 * that <tbdr/shader/subgroup.h> uses, so their floats have the same bits. */
#include "shader/spirv/run/interpreter.h"

const step *vote(interpreter *m, const step *s) {
    const operation op = details_of(m, s)->op;
    FOR_EACH_GROUP (at, &m->groups) {
        const uint32_t active = partakers_at(m, at),
                       ballot = i32x8_sign_bits(read_lanes(m, s->operands[0], at)) & active;
        const bool holds = op == OP_ANY ? ballot != 0 : ballot == active;
        write_lanes(m, s->result, at, i32x8_splat(op == OP_BALLOT ? (int32_t)ballot : -(int32_t)holds));
    }
    return s + 1;
}

const step *elect(interpreter *m, const step *s) {
    FOR_EACH_GROUP (at, &m->groups)
        write_lanes(m, s->result, at, i32x8_mask_of(1u << lowest_bit(partakers_at(m, at))));
    return s + 1;
}

const step *read_first_lane(interpreter *m, const step *s) {
    FOR_EACH_GROUP (at, &m->groups)
        write_lanes(m, s->result, at,
                    i32x8_splat(read_lanes(m, s->operands[0], at)[lowest_bit(partakers_at(m, at))]));
    return s + 1;
}

/* The step's value, with `otherwise` in the lanes that take no part. */
static i32x8 taking_part(const interpreter *m, const step *s, uint32_t at, i32x8 otherwise) {
    return i32x8_select(i32x8_mask_of(partakers_at(m, at)), read_lanes(m, s->operands[0], at), otherwise);
}

/* It may read a discarded lane, as a derivative does. */
const step *shuffle(interpreter *m, const step *s) {
    FOR_EACH_GROUP (at, &m->groups) {
        const i32x8 values = read_lanes(m, s->operands[0], at) & i32x8_mask_of(active_at(m, at));
        write_lanes(m, s->result, at, i32x8_permute(values, read_lanes(m, s->operands[1], at)));
    }
    return s + 1;
}

const step *reduce(interpreter *m, const step *s) {
    const ir_details *const of = &details_of(m, s)->of;
    const i32x8 lanes = i32x8_lane_numbers();
    FOR_EACH_GROUP (at, &m->groups) {
        i32x8 values = taking_part(m, s, at, read_lanes(m, s->operands[1], at));
        for (int32_t distance = 1; distance < (int32_t)of->mode; distance *= 2)
            values = evaluate((operation)of->subject, i32x8_permute(values, lanes & ~distance),
                              i32x8_permute(values, lanes | distance), values);
        write_lanes(m, s->result, at, values);
    }
    return s + 1;
}

/* Lane n gets lane n - distance, or the identity. */
static i32x8 shift_up(i32x8 values, int32_t distance, i32x8 identity) {
    const i32x8 from = i32x8_lane_numbers() - distance;
    return i32x8_select(from >> 31, identity, i32x8_permute(values, from));
}

const step *scan(interpreter *m, const step *s) {
    const ir_details *const of = &details_of(m, s)->of;
    FOR_EACH_GROUP (at, &m->groups) {
        const i32x8 identity = read_lanes(m, s->operands[1], at);
        i32x8 values = taking_part(m, s, at, identity);
        for (int32_t distance = 1; distance < TBDR_LANES; distance *= 2)
            values = evaluate((operation)of->subject, values, shift_up(values, distance, identity), values);
        write_lanes(m, s->result, at, of->mode ? shift_up(values, 1, identity) : values);
    }
    return s + 1;
}
