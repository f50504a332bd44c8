/* Loads, stores and atomics on storage buffers. Each has a general path, and shortcuts for the tidy patterns
 * that most shaders use. */
#include "compute/unit.h"

/* A spoiled wave is run again, so this only has to make the shader stop. */
static const char *const spoiled = "the host will run this workgroup again";

static const buffer_view *view_in(const compute_unit *unit, uint32_t slot) {
    const buffer_view *const views = unit->work->bindings.resources->storage;
    return slot < TBDR_MAX_STORAGE_SLOTS && views[slot].bytes ? &views[slot] : NULL;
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

HOT_INLINE void load_tidy(const uint8_t *from, uint32_t step, uint32_t count, float result[][TBDR_LANES]) {
    const size_t step_bytes = (size_t)step * WORD_BYTES;
    if (step == 0) {
        for (size_t word = 0; word < count; word++)
            i32x8_store(result[word], i32x8_splat(word_at(from + word * WORD_BYTES)));
    } else if (step == 1 && count == 1) {
        i32x8_store(result[0], i32x8_load(from));
    } else {
        const i32x8x4 words = transpose_quads(i32x8_load_quads(from, from + 4 * step_bytes),
                                              i32x8_load_quads(from + step_bytes, from + 5 * step_bytes),
                                              i32x8_load_quads(from + 2 * step_bytes, from + 6 * step_bytes),
                                              i32x8_load_quads(from + 3 * step_bytes, from + 7 * step_bytes));
        UNROLLED for (uint32_t word = 0; word < 4; word++) if (word < count)
            i32x8_store(result[word], words.v[word]);
    }
}

static OUT_OF_LINE void load_anywhere(compute_unit *unit, uint32_t slot, const buffer_view *view,
                                      uint32_t active, const int32_t index[TBDR_LANES], uint32_t count,
                                      float result[][TBDR_LANES]) {
    FOR_EACH_BIT (lane, unit->journal.speculating ? active : 0)
        if ((uint32_t)index[lane] < view->size_bytes / WORD_BYTES)
            journal_read(&unit->journal, slot,
                         span_of(view->bytes + (size_t)index[lane] * WORD_BYTES, (size_t)count * WORD_BYTES));
    core_load_storage(&unit->core->context, slot, active, index, count, result);
}

const char *unit_load(tbdr_shader_context *context, uint32_t slot, uint32_t active,
                      const int32_t index[TBDR_LANES], uint32_t count, float result[][TBDR_LANES]) {
    compute_unit *const unit = unit_of(context);
    if (slot == VSHARED) {
        shared_load(unit, active, index, count, result);
        return NULL;
    }
    const buffer_view *const view = view_in(unit, slot);
    if (!view) return core_load_storage(context, slot, active, index, count, result);
    const uint32_t step = (uint32_t)index[1] - (uint32_t)index[0];
    if (step <= count && is_tidy(unit, view, active, index, count, step)) {
        const size_t offset = (size_t)index[0] * WORD_BYTES;
        const uint32_t size_bytes = (step * (TBDR_LANES - 1) + count) * WORD_BYTES;
        journal_read(&unit->journal, slot, span_of(view->bytes + offset, size_bytes));
        coalesce_range(unit, view->resource, view->address + offset, size_bytes, ACCESS_READ);
        load_tidy(view->bytes + offset, step, count, result);
    } else {
        load_anywhere(unit, slot, view, active, index, count, result);
    }
    return unit->journal.spoiled ? spoiled : NULL;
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
    if ((count == 1 || count == 4) && is_tidy(unit, view, active, index, count, count)) {
        const size_t offset = (size_t)index[0] * WORD_BYTES;
        const uint32_t size_bytes = count * TBDR_LANES * WORD_BYTES;
        uint8_t *const to = journal_write(&unit->journal, slot, view->bytes + offset, size_bytes);
        coalesce_range(unit, view->resource, view->address + offset, size_bytes, ACCESS_WRITE);
        if (count == 1)
            i32x8_store(to, i32x8_load(words));
        else
            store_records(to, in_order, 16, i32x8_load(words), i32x8_load(words + 8), i32x8_load(words + 16),
                          i32x8_load(words + 24));
    } else {
        store_anywhere(unit, slot, view, active, index, count, words);
    }
    return unit->journal.spoiled ? spoiled : NULL;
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
