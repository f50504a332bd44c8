/* Steps that read uniforms, and that ask the run's services for storage buffers and workgroup memory. */
#include "shader/spirv/run/interpreter.h"

/* ---- Uniforms ---- */

/* Zero outside the block. The run is billed for each unit that it has read. */
HOT_INLINE int32_t uniform_word(tbdr_run *run, uint32_t slot, uint64_t offset_bytes) {
    const buffer_view *const view = &run->uniforms[slot];
    if (offset_bytes + WORD_BYTES > view->size_bytes) return 0;
    const uint64_t unit = offset_bytes / TBDR_UNIFORM_UNIT_BYTES;
    run->uniform_reads.slots |= 1u << slot;
    run->uniform_reads.units[slot][unit / 64] |= (uint64_t)1 << unit % 64;
    return word_at(view->bytes + offset_bytes);
}

const step *read_uniform_words(interpreter *m, const step *s) {
    const step_details *const d = details_of(m, s);
    const uint32_t *const pairs = list_of(m, d);
    for (uint32_t n = 0; n < d->operand_count; n += 2)
        i32x8_store(m->banks[BANK_SCALARS] + (pairs[n + 1] - BANK_SCALARS),
                    i32x8_splat(uniform_word(m->run, d->of.subject, pairs[n])));
    return s + 1;
}

HOT_INLINE int32_t indexed_word(tbdr_run *run, const step_details *d, uint32_t slot, int32_t index) {
    return uniform_word(run, slot, (uint64_t)(uint32_t)index * d->of.scale_bytes + d->of.offset_bytes);
}

const step *read_uniform(interpreter *m, const step *s) {
    const step_details *const d = details_of(m, s);
    if (!is_row(s->result)) {
        const int32_t index = read_lanes(m, s->operands[1], 0)[0];
        write_lanes(m, s->result, 0, i32x8_splat(indexed_word(m->run, d, slot_at(m, s, d, 0), index)));
        return s + 1;
    }
    FOR_EACH_GROUP (at, &m->groups) {
        const i32x8 index = read_lanes(m, s->operands[1], at);
        i32x8 words = {0};
        for (uint32_t left = active_at(m, at); left;) {
            const int32_t next = index[lowest_bit(left)];
            const i32x8 alike = i32x8_equal(index, i32x8_splat(next)) & i32x8_mask_of(left);
            words |= alike & indexed_word(m->run, d, slot_at(m, s, d, at), next);
            left &= ~i32x8_sign_bits(alike);
        }
        write_lanes(m, s->result, at, words);
    }
    return s + 1;
}

/* ---- Storage ---- */

const step *read_buffer_size(interpreter *m, const step *s) {
    const buffer_view *const views = m->core->bindings.resources->storage;
    FOR_EACH_GROUP (at, groups_for(m, s))
        write_lanes(m, s->result, at,
                    i32x8_splat((int32_t)views[slot_at(m, s, details_of(m, s), at)].size_bytes));
    return s + 1;
}

/* Each lane's place in the buffer or shared variable, in units: words, or halves for a store of those. */
HOT_INLINE i32x8 find_units(const interpreter *m, const step *s, const step_details *d, uint32_t unit_bytes,
                            uint32_t at) {
    return i32x8_add(read_lanes(m, s->operands[1], at),
                     i32x8_splat((int32_t)(d->of.offset_bytes / unit_bytes)));
}

/* Where each lane's `count` words begin. The services know only the ends of the whole workgroup memory, so a
 * lane that strays from its shared variable is given the index -1, which lies outside that too. */
HOT_INLINE void find_words(const interpreter *m, const step *s, const step_details *d, uint32_t count,
                           uint32_t at, int32_t index[TBDR_LANES]) {
    i32x8 words = find_units(m, s, d, WORD_BYTES, at);
    if (d->of.subject == VSHARED) {
        const i32x8 last = i32x8_splat((int32_t)d->words - (int32_t)count);
        words = i32x8_add(words, i32x8_splat((int32_t)d->first_word)) | words >> 31 | i32x8_less(last, words);
    }
    i32x8_store(index, words);
}

HOT_INLINE void name_caller(const interpreter *m, const step_details *d, uint32_t at) {
    if (d->of.subject == VSHARED)
        m->run->caller = (tbdr_caller){m->code->sources[d->place.file].file, d->place.line, at / GROUP_BYTES};
}

const step *load_words(interpreter *m, const step *s) {
    const step_details *const d = details_of(m, s);
    _Alignas(GROUP_BYTES) int32_t index[TBDR_LANES];
    _Alignas(GROUP_BYTES) float words[4][TBDR_LANES];
    FOR_EACH_GROUP (at, &m->groups) {
        find_words(m, s, d, d->of.mode, at, index);
        name_caller(m, d, at);
        const char *const failure = m->run->services->load_storage(
            m->run, slot_at(m, s, d, at), active_at(m, at), index, d->of.mode, words);
        if (UNLIKELY(failure)) return fault_at(m, s, failure);
        write_results(m, d, at, words, d->of.mode);
    }
    return s + 1;
}

const step *store_words(interpreter *m, const step *s) {
    const step_details *const d = details_of(m, s);
    const operand *const values = list_of(m, d) + 2;
    const uint32_t count = d->operand_count - 2;
    _Alignas(GROUP_BYTES) int32_t index[TBDR_LANES];
    _Alignas(GROUP_BYTES) float words[4 * TBDR_LANES];
    FOR_EACH_GROUP (at, &m->groups) {
        find_words(m, s, d, count, at, index);
        name_caller(m, d, at);
        for (size_t n = 0; n < count; n++) i32x8_store(&words[n * TBDR_LANES], read_lanes(m, values[n], at));
        const char *const failure = m->run->services->store_storage(m->run, slot_at(m, s, d, at),
                                                                    writers_at(m, at), index, count, words);
        if (UNLIKELY(failure)) return fault_at(m, s, failure);
    }
    return s + 1;
}

const step *store_half(interpreter *m, const step *s) {
    const step_details *const d = details_of(m, s);
    _Alignas(GROUP_BYTES) int32_t index[TBDR_LANES];
    _Alignas(GROUP_BYTES) uint32_t halves[TBDR_LANES];
    FOR_EACH_GROUP (at, &m->groups) {
        i32x8_store(index, find_units(m, s, d, WORD_BYTES / 2, at));
        i32x8_store(halves, read_lanes(m, s->operands[2], at));
        const char *const failure =
            m->run->services->store_halves(m->run, slot_at(m, s, d, at), writers_at(m, at), index, halves);
        if (failure) return fault_at(m, s, failure);
    }
    return s + 1;
}

/* ---- Atomics ---- */

void fill_atomic_request(const interpreter *m, const step *s, uint32_t at, tbdr_atomic_request *request) {
    const step_details *const d = details_of(m, s);
    const operand *const last_two = list_of(m, d) + d->operand_count - 2;
    *request = (tbdr_atomic_request){.op = (tbdr_atomic_op)(d->of.mode % ATOMIC_IS_SIGNED),
                                     .slot = slot_at(m, s, d, at),
                                     .active = writers_at(m, at),
                                     .is_signed = d->of.mode & ATOMIC_IS_SIGNED};
    i32x8_store(request->value, read_lanes(m, last_two[0], at));
    i32x8_store(request->expected, read_lanes(m, last_two[1], at));
}

const step *atomic(interpreter *m, const step *s) {
    _Alignas(GROUP_BYTES) tbdr_atomic_request request;
    FOR_EACH_GROUP (at, &m->groups) {
        fill_atomic_request(m, s, at, &request);
        find_words(m, s, details_of(m, s), 1, at, request.index);
        name_caller(m, details_of(m, s), at);
        const char *const failure = m->run->services->atomic(m->run, &request);
        if (failure) return fault_at(m, s, failure);
        write_lanes(m, s->result, at, i32x8_load(request.old) & i32x8_mask_of(request.active));
    }
    return s + 1;
}
