/* Workgroup memory: on chip, so it moves no DRAM bytes, but it has banks.
 *
 * Word n lies in bank n % banks, and a bank serves one word a turn. An instruction takes as many turns as its
 * busiest bank; each turn past the first is a conflict. Lanes that name the same word share a turn, unless
 * they are atomics. A vector is one access for each component. Words outside the memory read as zero, are not
 * written, and take no turn. */
#include "compute/unit.h"

enum { MAX_BANKS = 64 };

/* The active lanes whose word, `offset` past their index, exists. */
HOT_INLINE uint32_t lanes_inside(const compute_unit *unit, uint32_t active, i32x8 index, uint32_t offset) {
    const i32x8 limit = i32x8_splat((int32_t)unit->shared.count - (int32_t)offset);
    return active & i32x8_sign_bits(i32x8_less(index, limit) & ~index);
}

static void count_conflicts(compute_unit *unit, uint32_t lanes, const int32_t index[TBDR_LANES],
                            bool share_words) {
    const uint32_t banks = unit->banks;
    /* A shortcut for lanes that all lie in different banks. */
    if (banks <= 32 && is_power_of_two(banks) && unit->core->shortcuts) {
        const i32x8 bank_bits =
            i32x8_shift_left(i32x8_mask_of(lanes) & 1, i32x8_load(index) & ((int32_t)banks - 1));
        if (count_bits(or_across_lanes(bank_bits)) == count_bits(lanes)) return;
    }
    uint8_t turns[MAX_BANKS] = {0};
    uint32_t most = 1;
    while (lanes) {
        const uint32_t lane = lowest_bit(lanes), word = (uint32_t)index[lane];
        most = max_u32(most, ++turns[is_power_of_two(banks) ? word & (banks - 1) : word % banks]);
        lanes &= ~(share_words ? i32x8_sign_bits(i32x8_equal(i32x8_load(index), i32x8_splat(index[lane])))
                               : 1u << lane);
    }
    unit->counters[TBDR_COUNTER_BANK_CONFLICTS] += most - 1;
}

/* A shortcut: eight neighbouring words lie in eight banks. */
HOT_INLINE bool is_row(const compute_unit *unit, uint32_t lanes, const int32_t index[TBDR_LANES]) {
    return lanes == ALL_LANES && unit->banks >= TBDR_LANES && unit->core->shortcuts &&
           lanes_step_by(index, 1);
}

void shared_load(compute_unit *unit, uint32_t active, const int32_t index[TBDR_LANES], uint32_t count,
                 float result[][TBDR_LANES]) {
    unit->counters[TBDR_COUNTER_SHARED_INSTRUCTIONS]++;
    for (uint32_t word = 0; word < count; word++) {
        const uint32_t lanes = lanes_inside(unit, active, i32x8_load(index), word);
        const uint32_t *const words = unit->shared.items + word;
        if (is_row(unit, lanes, index)) {
            i32x8_store(result[word], i32x8_load(words + index[0]));
        } else {
            const i32x8 inside = i32x8_mask_of(lanes);
            count_conflicts(unit, lanes, index, true);
            i32x8_store(result[word],
                        gather_words((const uint8_t *)words, WORD_BYTES, i32x8_load(index) & inside) &
                            inside);
        }
    }
}

void shared_store(compute_unit *unit, uint32_t active, const int32_t index[TBDR_LANES], uint32_t count,
                  const float *words) {
    unit->counters[TBDR_COUNTER_SHARED_INSTRUCTIONS]++;
    for (uint32_t word = 0; word < count; word++) {
        const uint32_t lanes = lanes_inside(unit, active, i32x8_load(index), word);
        if (count == 1 && is_row(unit, lanes, index)) {
            i32x8_store(unit->shared.items + index[0], i32x8_load(words));
            return;
        }
        count_conflicts(unit, lanes, index, true);
    }
    FOR_EACH_BIT (lane, lanes_inside(unit, active, i32x8_load(index), 0))
        for (size_t word = 0, at = (size_t)index[lane]; word < count && at < unit->shared.count; word++, at++)
            memcpy(&unit->shared.items[at], &words[word * TBDR_LANES + lane], WORD_BYTES);
}

void shared_atomic(compute_unit *unit, tbdr_atomic_request *request) {
    unit->counters[TBDR_COUNTER_SHARED_INSTRUCTIONS]++;
    count_conflicts(unit, lanes_inside(unit, request->active, i32x8_load(request->index), 0), request->index,
                    request->op == VATOMIC_LOAD);
    apply_atomic(request, (uint8_t *)unit->shared.items, (uint32_t)unit->shared.count);
}
