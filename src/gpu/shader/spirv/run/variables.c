/* Steps that read no memory: indexed variables, tables of constants, built-in values and varyings. */
#include "shader/spirv/run/interpreter.h"

const step *keep_value(interpreter *m, const step *s) {
    const lanes_ref kept = refer_to(m, s->operands[0]), value = refer_to(m, s->operands[1]);
    FOR_EACH_GROUP (at, &m->groups)
        i32x8_store(kept.bytes + at,
                    i32x8_select(i32x8_mask_of(active_at(m, at)), lanes_at(value, at), lanes_at(kept, at)));
    return s + 1;
}

/* ---- Arrays. A word outside one reads as zero, and is not written. ---- */

HOT_INLINE uint64_t word_for(const step_details *d, int32_t index) {
    return ((uint64_t)(uint32_t)index * d->of.scale_bytes + d->of.offset_bytes) / WORD_BYTES;
}

/* The row of a variable's word, at a group's offset; null if it has no such word. */
HOT_INLINE uint8_t *row_for(const interpreter *m, const step_details *d, int32_t index, uint32_t at) {
    const uint64_t word = word_for(d, index);
    return word < d->extent ? (uint8_t *)m->rows.items[d->of.subject + word] + at : NULL;
}

HOT_INLINE bool lanes_agree(i32x8 values) { return all_lanes(i32x8_equal(values, i32x8_splat(values[0]))); }

const step *get_word(interpreter *m, const step *s) {
    const step_details *const d = details_of(m, s);
    FOR_EACH_GROUP (at, &m->groups) {
        const i32x8 index = read_lanes(m, s->operands[0], at);
        i32x8 words = {0};
        for (uint32_t lane = 0; lane < (lanes_agree(index) ? 1 : TBDR_LANES); lane++) {
            const uint8_t *const row = row_for(m, d, index[lane], at);
            if (row) words |= i32x8_load(row) & i32x8_equal(index, i32x8_splat(index[lane]));
        }
        write_lanes(m, s->result, at, words);
    }
    return s + 1;
}

const step *set_word(interpreter *m, const step *s) {
    const step_details *const d = details_of(m, s);
    FOR_EACH_GROUP (at, &m->groups) {
        const i32x8 index = read_lanes(m, s->operands[0], at), words = read_lanes(m, s->operands[1], at);
        for (uint32_t left = active_at(m, at); left;) {
            const int32_t next = index[lowest_bit(left)];
            const i32x8 alike = i32x8_equal(index, i32x8_splat(next)) & i32x8_mask_of(left);
            uint8_t *const row = row_for(m, d, next, at);
            if (row) i32x8_store(row, i32x8_select(alike, words, i32x8_load(row)));
            left &= ~i32x8_sign_bits(alike);
        }
    }
    return s + 1;
}

/* As a function begins. Lanes that wait elsewhere are outside it, so no mask is needed. */
const step *clear_variable(interpreter *m, const step *s) {
    const step_details *const d = details_of(m, s);
    for (uint32_t word = 0; word < d->extent; word++)
        FOR_EACH_GROUP (at, &m->groups)
            i32x8_store((uint8_t *)m->rows.items[d->of.subject + word] + at, i32x8_splat(0));
    return s + 1;
}

const step *read_table(interpreter *m, const step *s) {
    const step_details *const d = details_of(m, s);
    FOR_EACH_GROUP (at, groups_for(m, s)) {
        i32x8 words = read_lanes(m, s->operands[0], at);
        for (uint32_t lane = 0; lane < TBDR_LANES; lane++) {
            const uint64_t word = word_for(d, words[lane]);
            words[lane] = word < d->of.mode ? (int32_t)m->code->table_words[d->of.subject + word] : 0;
        }
        write_lanes(m, s->result, at, words);
    }
    return s + 1;
}

/* ---- Built-in values ---- */

const step *read_run_constant(interpreter *m, const step *s) {
    const tbdr_workgroup *const workgroup = &m->run->workgroup;
    const uint32_t which = details_of(m, s)->of.subject;
    const uint32_t value = which == RUN_VIEW             ? m->run->view
                           : which == RUN_BASE_VERTEX    ? m->core->base_vertex
                           : which == RUN_BASE_INSTANCE  ? m->core->base_instance
                           : which == RUN_DRAW_INDEX     ? m->core->draw_index
                           : which < RUN_WORKGROUP_COUNT ? workgroup->id[which - RUN_WORKGROUP_ID]
                                                         : workgroup->count[which - RUN_WORKGROUP_COUNT];
    write_lanes(m, s->result, 0, i32x8_splat((int32_t)value));
    return s + 1;
}

const step *read_global_id(interpreter *m, const step *s) {
    const uint32_t axis = details_of(m, s)->of.subject;
    const int32_t first = (int32_t)(m->run->workgroup.id[axis] * m->run->workgroup.size[axis]);
    FOR_EACH_GROUP (at, &m->groups)
        write_lanes(m, s->result, at, read_lanes(m, register_in(BANK_INPUTS, axis), at) + first);
    return s + 1;
}

const step *read_lane_number(interpreter *m, const step *s) {
    const bool in_workgroup = details_of(m, s)->of.subject;
    FOR_EACH_GROUP (at, &m->groups)
        write_lanes(m, s->result, at, i32x8_lane_numbers() + (int32_t)(in_workgroup ? at / WORD_BYTES : 0));
    return s + 1;
}

const step *read_group_number(interpreter *m, const step *s) {
    FOR_EACH_GROUP (at, &m->groups) write_lanes(m, s->result, at, i32x8_splat((int32_t)(at / GROUP_BYTES)));
    return s + 1;
}

const step *read_is_helper(interpreter *m, const step *s) {
    FOR_EACH_GROUP (at, &m->groups)
        write_lanes(m, s->result, at, ~i32x8_mask_of(m->run->live[at / GROUP_BYTES]));
    return s + 1;
}

const step *interpolate_varying(interpreter *m, const step *s) {
    const step_details *const d = details_of(m, s);
    tbdr_varying_request request = {.location = d->of.subject, .place = (tbdr_varying_place)d->of.mode};
    FOR_EACH_GROUP (at, &m->groups) {
        i32x8_store(request.sample, read_lanes(m, s->operands[0], at));
        for (uint32_t axis = 0; axis < 2; axis++)
            i32x8_store(request.offset[axis], read_lanes(m, s->operands[axis], at));
        const char *const failure = m->run->services->interpolate(m->run, at / GROUP_BYTES, &request);
        if (failure) return fault_at(m, s, failure);
        for (uint32_t n = 0; n < 4; n++) write_lanes(m, d->results[n], at, i32x8_load(request.result[n]));
    }
    return s + 1;
}
