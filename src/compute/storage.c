/* Loads, stores and atomics on storage buffers. Each has a general path, and shortcuts for the tidy patterns
 * that most shaders use. */
#include "compute/unit.h"

enum { SHORTEST_LINE_WORDS = 16 };

/* A spoiled wave is run again, so this only has to make the shader stop. */
static const char *const spoiled = "the host will run this workgroup again";

static const buffer_view *view_in(const compute_unit *unit, uint32_t slot) {
    return slot < TBDR_MAX_STORAGE_SLOTS && unit->views[slot].bytes ? &unit->views[slot] : NULL;
}

static const char *empty_slot(void) {
    return "the shader uses a storage slot that is empty; bind a buffer with tbdr_set_storage_buffer";
}

/* The pieces of the active lanes that begin inside the buffer. */
HOT_INLINE void find_pieces(access *pieces, const buffer_view *view, uint32_t active,
                            const int32_t index[TBDR_LANES], uint32_t count, access_kind kind) {
    const uint32_t words = view->size_bytes / WORD_BYTES;
    pieces->count = 0;
    pieces->piece_bytes = count * WORD_BYTES;
    pieces->limit = view->address + (uint64_t)words * WORD_BYTES;
    pieces->resource = view->resource;
    pieces->kind = kind;
    FOR_EACH_BIT (lane, active)
        if ((uint32_t)index[lane] < words)
            pieces->addresses[pieces->count++] = view->address + (uint64_t)index[lane] * WORD_BYTES;
}

/* Whether all lanes are active, `step` words apart, and wholly inside the buffer. */
HOT_INLINE bool is_tidy(const compute_unit *unit, const buffer_view *view, uint32_t active,
                        const int32_t index[TBDR_LANES], uint32_t count, uint32_t step) {
    const uint64_t end = (uint64_t)(uint32_t)index[0] + (uint64_t)step * (TBDR_LANES - 1) + count;
    return active == ALL_LANES && end <= view->size_bytes / WORD_BYTES && unit->core->shortcuts &&
           lanes_step_by(index, (int32_t)step);
}

/* Bills a load that uses some of every line from its first word to its last, and returns that first word. */
HOT_INLINE const uint8_t *read_words(compute_unit *unit, uint32_t slot, uint32_t first, uint32_t spanned,
                                     uint32_t used) {
    const buffer_view *const view = &unit->views[slot];
    shader_core *const core = unit->core;
    const size_t offset = (size_t)first * WORD_BYTES, size_bytes = (size_t)spanned * WORD_BYTES;
    const uint32_t line = (uint32_t)((view->address + offset) >> core->log.line_shift);
    const uint32_t lines =
        (uint32_t)((view->address + offset + size_bytes - 1) >> core->log.line_shift) - line + 1;
    core->counts.counters[TBDR_COUNTER_MEMORY_INSTRUCTIONS]++;
    core->counts.counters[TBDR_COUNTER_STORAGE_INSTRUCTIONS]++;
    core->counts.counters[TBDR_COUNTER_STORAGE_LINE_REQUESTS] += lines;
    core->counts.counters[TBDR_COUNTER_STORAGE_BYTES_USED] += (uint64_t)used * WORD_BYTES;
    journal_read(&unit->journal, slot, span_of(view->bytes + offset, size_bytes));
    log_read_lines(&core->log, (memory_port){view->resource, TBDR_STREAM_STORAGE}, line, (1u << lines) - 1);
    return view->bytes + offset;
}

HOT_INLINE const char *stop_if_spoiled(const compute_unit *unit) {
    return unit->journal.spoiled ? spoiled : NULL;
}

static OUT_OF_LINE const char *load_stepping(compute_unit *unit, uint32_t slot, uint32_t first, uint32_t step,
                                             uint32_t count, float result[][TBDR_LANES]) {
    const uint32_t spanned = step * (TBDR_LANES - 1) + count;
    const uint8_t *const from = read_words(unit, slot, first, spanned, min_u32(spanned, TBDR_LANES * count));
    const size_t step_bytes = (size_t)step * WORD_BYTES;
    if (step == 1 && count == 1) {
        i32x8_store(result[0], i32x8_load(from));
        return stop_if_spoiled(unit);
    }
    const i32x8x4 words = transpose_quads(i32x8_load_quads(from, from + 4 * step_bytes),
                                          i32x8_load_quads(from + step_bytes, from + 5 * step_bytes),
                                          i32x8_load_quads(from + 2 * step_bytes, from + 6 * step_bytes),
                                          i32x8_load_quads(from + 3 * step_bytes, from + 7 * step_bytes));
    UNROLLED for (uint32_t word = 0; word < 4; word++) if (word < count)
        i32x8_store(result[word], words.v[word]);
    return stop_if_spoiled(unit);
}

static OUT_OF_LINE const char *load_anywhere(tbdr_shader_context *context, uint32_t slot, uint32_t active,
                                             const int32_t index[TBDR_LANES], uint32_t count,
                                             float result[][TBDR_LANES]) {
    compute_unit *const unit = unit_of(context);
    const buffer_view *const view = view_in(unit, slot);
    if (slot == VSHARED) {
        shared_load(unit, active, index, count, result);
        return NULL;
    }
    FOR_EACH_BIT (lane, view && unit->journal.speculating ? active : 0)
        if ((uint32_t)index[lane] < view->size_bytes / WORD_BYTES)
            journal_read(&unit->journal, slot,
                         span_of(view->bytes + (size_t)index[lane] * WORD_BYTES, (size_t)count * WORD_BYTES));
    const char *const failure = core_load_storage(context, slot, active, index, count, result);
    return failure ? failure : stop_if_spoiled(unit);
}

const char *unit_load(tbdr_shader_context *context, uint32_t slot, uint32_t active,
                      const int32_t index[TBDR_LANES], uint32_t count, float result[][TBDR_LANES]) {
    compute_unit *const unit = unit_of(context);
    if (slot >= TBDR_MAX_STORAGE_SLOTS || !unit->core->shortcuts || active == 0)
        return load_anywhere(context, slot, active, index, count, result);
    const buffer_view *const view = &unit->views[slot];
    const uint32_t first = (uint32_t)index[lowest_bit(active)];
    const uint32_t alike = i32x8_sign_bits(i32x8_equal(i32x8_load(index), i32x8_splat((int32_t)first)));
    if ((active & ~alike) == 0 && (uint64_t)first + count <= view->size_bytes / WORD_BYTES) {
        const uint8_t *const from = read_words(unit, slot, first, count, count);
        UNROLLED for (size_t word = 0; word < 4; word++) if (word < count)
            i32x8_store(result[word], i32x8_splat(word_at(from + word * WORD_BYTES)));
        return stop_if_spoiled(unit);
    }
    const uint32_t step = (uint32_t)index[1] - first;
    if (step <= SHORTEST_LINE_WORDS && is_tidy(unit, view, active, index, count, step))
        return load_stepping(unit, slot, first, step, count, result);
    return load_anywhere(context, slot, active, index, count, result);
}

/* Lane after lane, so that where two collide the higher wins. */
static OUT_OF_LINE void store_anywhere(compute_unit *unit, uint32_t slot, const buffer_view *view,
                                       uint32_t active, const int32_t index[TBDR_LANES], uint32_t count,
                                       const float *words) {
    const uint32_t buffer_words = view->size_bytes / WORD_BYTES;
    access pieces;
    find_pieces(&pieces, view, active, index, count, ACCESS_WRITE);
    coalesce(unit, &pieces);
    FOR_EACH_BIT (lane, active) {
        const uint32_t first = (uint32_t)index[lane];
        if (first >= buffer_words) continue;
        const size_t kept = min_u32(count, buffer_words - first);
        uint8_t *const to =
            journal_write(&unit->journal, slot, view->bytes + (size_t)first * WORD_BYTES, kept * WORD_BYTES);
        for (size_t word = 0; word < kept; word++)
            memcpy(to + word * WORD_BYTES, &words[word * TBDR_LANES + lane], WORD_BYTES);
    }
}

const char *unit_store(tbdr_shader_context *context, uint32_t slot, uint32_t active,
                       const int32_t index[TBDR_LANES], uint32_t count, const float *words) {
    static const uint32_t in_order[TBDR_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    compute_unit *const unit = unit_of(context);
    if (slot == VSHARED) {
        shared_store(unit, active, index, count, words);
        return NULL;
    }
    const buffer_view *const view = view_in(unit, slot);
    if (!view) return empty_slot();
    const uint32_t step = (uint32_t)index[1] - (uint32_t)index[0];
    const bool has_shortcut =
        count == 1 ? step == 1
                   : count == 4 && step >= count && step <= SHORTEST_LINE_WORDS && is_power_of_two(step);
    if (!has_shortcut || !is_tidy(unit, view, active, index, count, step)) {
        store_anywhere(unit, slot, view, active, index, count, words);
        return stop_if_spoiled(unit);
    }
    const size_t offset = (size_t)index[0] * WORD_BYTES;
    uint32_t step_bytes = step * WORD_BYTES;
    coalesce_even_writes(unit, view->resource, view->address + offset, count * WORD_BYTES, step_bytes,
                         TBDR_LANES);
    if (count == 1) {
        i32x8_store(journal_write(&unit->journal, slot, view->bytes + offset, sizeof(i32x8)),
                    i32x8_load(words));
    } else {
        uint8_t *const to = journal_write_vec4s(&unit->journal, slot, view->bytes + offset, &step_bytes);
        store_records(to, in_order, step_bytes, i32x8_load(words), i32x8_load(words + 8),
                      i32x8_load(words + 16), i32x8_load(words + 24));
    }
    return stop_if_spoiled(unit);
}

/* ---- Atomics ---- */

static uint32_t combine(const tbdr_atomic_request *request, uint32_t lane, uint32_t old) {
    const uint32_t value = request->value[lane];
    const bool less = request->is_signed ? (int32_t)value < (int32_t)old : value < old;
    switch (request->op) {
    case VATOMIC_ADD: return old + value;
    case VATOMIC_MIN: return less ? value : old;
    case VATOMIC_MAX: return less ? old : value;
    case VATOMIC_AND: return old & value;
    case VATOMIC_OR: return old | value;
    case VATOMIC_XOR: return old ^ value;
    case VATOMIC_EXCHANGE: return value;
    case VATOMIC_COMPARE_EXCHANGE: return old == request->expected[lane] ? value : old;
    default: return old;
    }
}

void apply_atomic(tbdr_atomic_request *request, uint8_t *bytes, uint32_t words) {
    FOR_EACH_BIT (lane, request->active) {
        if ((uint32_t)request->index[lane] >= words) continue;
        uint8_t *const word = bytes + (size_t)request->index[lane] * WORD_BYTES;
        request->old[lane] = (uint32_t)word_at(word);
        const uint32_t result = combine(request, (uint32_t)lane, request->old[lane]);
        memcpy(word, &result, WORD_BYTES);
    }
}

const char *unit_atomic(tbdr_shader_context *context, tbdr_atomic_request *request) {
    compute_unit *const unit = unit_of(context);
    memset(request->old, 0, sizeof request->old);
    if ((uint32_t)request->op > VATOMIC_LOAD)
        return "an atomic's operation must be one of the VATOMIC_ names";
    unit->counters[TBDR_COUNTER_ATOMICS] += count_bits(request->active);
    if (request->slot == VSHARED) {
        shared_atomic(unit, request);
        return NULL;
    }
    const buffer_view *const view = view_in(unit, request->slot);
    if (!view) return empty_slot();
    /* Workgroups that talk to each other must really run in order. */
    unit->journal.spoiled |= unit->journal.speculating;
    if (unit->journal.spoiled) return spoiled;
    access pieces;
    find_pieces(&pieces, view, request->active, request->index, 1,
                request->op == VATOMIC_LOAD ? ACCESS_ATOMIC_READ : ACCESS_ATOMIC);
    if (request->op != VATOMIC_LOAD && pieces.count) unit->journal.written_targets |= 1u << request->slot;
    unit->used_atomics = true;
    coalesce(unit, &pieces);
    apply_atomic(request, view->bytes, view->size_bytes / WORD_BYTES);
    return NULL;
}
