#include "texture/lookahead.h"

#include "texture/filter.h"

HOT_INLINE uint32_t kind_of(const tbdr_texture_request *request) {
    return (uint32_t)request->op | request->dimensions << 8 | (uint32_t)request->biased << 16 |
           (uint32_t)request->compare << 24;
}

HOT_INLINE const float *operand_of(const tbdr_texture_request *request, uint32_t n) {
    if (n == 3) return request->compare ? request->reference : NULL;
    return n < request->dimensions ? request->coordinates[n] : NULL;
}

static const float *find_row(const tbdr_shader_context *context, size_t group, const float *operand) {
    FOR_EACH_BIT (row, context->inputs_provided & low_bits(TBDR_ROW_FRAG_COORD))
        if (all_lanes(
                i32x8_equal(i32x8_load(&context->inputs[row][group * TBDR_LANES]), i32x8_load(operand))))
            return context->inputs[row];
    return NULL;
}

HOT_INLINE bool foresaw(const slot_lookahead *slot, const tbdr_texture_request *request) {
    if (kind_of(request) != slot->kind) return false;
    i32x8 same = i32x8_equal(slot->level, i32x8_load(request->level));
    UNROLLED for (uint32_t n = 0; n < LOOKAHEAD_OPERANDS; n++) if (n < 2 || slot->rows[n]) same &=
        i32x8_equal(i32x8_load(&slot->rows[n][(size_t)request->group * TBDR_LANES]),
                    i32x8_load(n < 3 ? request->coordinates[n] : request->reference));
    return all_lanes(same);
}

static bool match_rows(slot_lookahead *slot, const texture_binding *binding,
                       const tbdr_shader_context *context, const tbdr_texture_request *request) {
    if (request->op == TBDR_TEXTURE_LOAD || check_texture_request(binding, request) ||
        binding->texture->desc.kind == TBDR_TEXTURE_CUBE)
        return false;
    for (uint32_t n = 0; n < LOOKAHEAD_OPERANDS; n++) {
        const float *const operand = operand_of(request, n);
        slot->rows[n] = operand ? find_row(context, request->group, operand) : NULL;
        if (operand && !slot->rows[n]) return false;
    }
    slot->kind = kind_of(request);
    slot->level = i32x8_load(request->level);
    return true;
}

OUT_OF_LINE static void place_groups(slot_lookahead *restrict slot, const texture_binding *restrict binding,
                                     const tbdr_texture_request *restrict request) {
    for (size_t n = 0, lane = (size_t)slot->first_group * TBDR_LANES; n < slot->group_count;
         n++, lane += TBDR_LANES)
        place_flat(&slot->plans[n].point, binding, request, slot->rows[0] + lane, slot->rows[1] + lane,
                   slot->rows[request->dimensions - 1] + lane);
}

/* The rows of each quad's first and last pixel are most of what it reads. */
HOT_INLINE void prefetch_taps(const uint8_t *texels, size_t texel_bytes, const level_taps *taps) {
    static const uint32_t lanes[] = {0, 3, 4, 7};
    UNROLLED for (uint32_t n = 0; n < 2 * COUNT_OF(lanes); n++)
        __builtin_prefetch(texels + taps->index[n % 2 * 2][lanes[n / 2]] * texel_bytes);
}

OUT_OF_LINE static void plan_groups(slot_lookahead *restrict slot, const texture_binding *restrict binding) {
    const texture *const t = binding->texture;
    const uint8_t *const texels = t->decoded ? (const uint8_t *)t->decoded : t->texels;
    const size_t texel_bytes = t->decoded ? DECODED_TEXEL_BYTES : t->format->info.block_bytes;
    for (size_t n = 0; n < slot->group_count; n++) {
        sample_plan *const plan = &slot->plans[n];
        plan_taps(plan, binding, ALL_LANES, true);
        prefetch_taps(texels, texel_bytes, &plan->levels[0]);
        if (plan->between_levels) prefetch_taps(texels, texel_bytes, &plan->levels[1]);
    }
}

OUT_OF_LINE static void filter_groups(slot_lookahead *restrict slot,
                                      const texture_binding *restrict binding) {
    for (size_t n = 0, lane = (size_t)slot->first_group * TBDR_LANES; n < slot->group_count;
         n++, lane += TBDR_LANES)
        filter_sample(binding, &slot->plans[n], slot->rows[3] ? slot->rows[3] + lane : NULL,
                      slot->results[n]);
}

OUT_OF_LINE static bool look_ahead(lookahead *ahead, const texture_binding *binding,
                                   const tbdr_shader_context *context, const tbdr_texture_request *request) {
    slot_lookahead *const slot = &ahead->slots[request->slot];
    const uint32_t bit = 1u << request->slot;
    if (!((ahead->filled_slots & bit) && foresaw(slot, request)) &&
        !match_rows(slot, binding, context, request)) {
        ahead->hopeless_slots |= bit;
        return false;
    }
    ahead->filled_slots |= bit;
    slot->first_group = request->group;
    slot->group_count = min_u32(context->end_group - request->group, LOOKAHEAD_GROUPS);
    place_groups(slot, binding, request);
    plan_groups(slot, binding);
    filter_groups(slot, binding);
    return true;
}

bool lookahead_serve(lookahead *ahead, texture_unit *unit, const texture_binding *binding,
                     const tbdr_shader_context *context, tbdr_texture_request *request) {
    if (ahead->hopeless_slots >> request->slot & 1) return false;
    const slot_lookahead *const slot = &ahead->slots[request->slot];
    const bool ready =
        (ahead->filled_slots >> request->slot & 1) && request->group - slot->first_group < slot->group_count;
    if (ready ? !foresaw(slot, request) : !look_ahead(ahead, binding, context, request)) return false;
    const uint32_t n = request->group - slot->first_group;
    UNROLLED for (uint32_t c = 0; c < 4; c++)
        i32x8_store(request->result[c], i32x8_load(slot->results[n][c]));
    bill_sample(unit, binding, &slot->plans[n], request->active);
    return true;
}
