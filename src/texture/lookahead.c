#include "texture/lookahead.h"

#include "texture/filter.h"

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
    slot->kind = kind_of_request(request);
    slot->level = i32x8_load(request->level);
    return true;
}

/* The rows of each quad's first and last pixel are most of what it reads. */
HOT_INLINE void prefetch_taps(const uint8_t *texels, size_t texel_bytes, const level_taps *taps) {
    static const uint32_t lanes[] = {0, 3, 4, 7};
    __asm__("" : "+r"(taps)); /* so that the indices come from memory, as keep_in_memory() explains */
    UNROLLED for (uint32_t n = 0; n < 2 * COUNT_OF(lanes); n++)
        __builtin_prefetch(texels + taps->index[(size_t)n % 2 * 2][lanes[n / 2]] * texel_bytes);
}

HOT_INLINE void plan_groups(slot_lookahead *restrict slot, sample_mode mode,
                            const texture_binding *restrict binding,
                            const tbdr_texture_request *restrict request, bool decoded) {
    const size_t count = slot->group_count, first = (size_t)slot->first_group * TBDR_LANES;
    const float *const u = slot->rows[0] + first, *const v = slot->rows[1] + first,
                       *const layer = slot->rows[1 + mode.layered] + first;
    for (size_t n = 0; n < count; n++)
        place_flat(&slot->plans[n].point, mode, binding, request, u + n * TBDR_LANES, v + n * TBDR_LANES,
                   layer + n * TBDR_LANES);

    const texture *const t = binding->texture;
    const uint8_t *const texels = decoded ? (const uint8_t *)t->decoded : t->texels;
    const size_t texel_bytes = decoded ? DECODED_TEXEL_BYTES : t->format->info.block_bytes;
    for (size_t n = 0; n < count; n++) {
        sample_plan *const plan = &slot->plans[n];
        plan_taps(plan, mode, binding, ALL_LANES, true);
        prefetch_taps(texels, texel_bytes, &plan->levels[0]);
        if (plan->between_levels) prefetch_taps(texels, texel_bytes, &plan->levels[1]);
    }
}

/* Trilinear and repeating, as most models' textures are, gets a copy of the loops. */
OUT_OF_LINE static void plan_in_mode(slot_lookahead *restrict slot, const texture_binding *restrict binding,
                                     const tbdr_texture_request *restrict request) {
    const sample_mode mode = mode_of(binding, request);
    const sample_mode usual = {.derived = true,
                               .linear_mips = true,
                               .address = {TBDR_ADDRESS_REPEAT, TBDR_ADDRESS_REPEAT},
                               .last_level = mode.last_level};
    if (memcmp(&mode, &usual, sizeof mode) == 0 && binding->texture->decoded)
        plan_groups(slot, usual, binding, request, true);
    else
        plan_groups(slot, mode, binding, request, binding->texture->decoded != NULL);
}

OUT_OF_LINE static void filter_groups(slot_lookahead *restrict slot,
                                      const texture_binding *restrict binding) {
    for (size_t n = 0, lane = (size_t)slot->first_group * TBDR_LANES; n < slot->group_count;
         n++, lane += TBDR_LANES)
        filter_sample(binding, &slot->plans[n], slot->rows[3] ? slot->rows[3] + lane : NULL,
                      slot->results[n]);
}

OUT_OF_LINE static void log_groups(slot_lookahead *restrict slot, request_log *restrict log,
                                   const texture_binding *restrict binding) {
    for (size_t n = 0; n < slot->group_count; n++)
        if (slot->asked[n] != 0) log_sample(log, binding, &slot->plans[n], slot->asked[n]);
    memset(slot->asked, 0, sizeof slot->asked);
    slot->group_count = 0;
}

bool look_ahead(lookahead *ahead, texture_unit *unit, const texture_binding *binding,
                const tbdr_shader_context *context, tbdr_texture_request *request) {
    slot_lookahead *const slot = &ahead->slots[request->slot];
    const uint32_t bit = 1u << request->slot;
    /* Within the groups that are waiting, this is some other sample of the same texture. */
    if ((ahead->hopeless_slots & bit) || request->group - slot->first_group < slot->group_count) return false;
    if (ahead->filled_slots & bit) log_groups(slot, unit->log, binding);
    if (!((ahead->filled_slots & bit) && rows_match(slot, request)) &&
        !match_rows(slot, binding, context, request)) {
        ahead->hopeless_slots |= bit;
        return false;
    }
    ahead->filled_slots |= bit;
    slot->first_group = request->group;
    slot->group_count = min_u32(context->end_group - request->group, LOOKAHEAD_GROUPS);
    plan_in_mode(slot, binding, request);
    filter_groups(slot, binding);
    return lookahead_serve(ahead, unit, request);
}

void lookahead_end_run(lookahead *ahead, request_log *log,
                       const texture_binding bindings[TBDR_MAX_TEXTURE_SLOTS]) {
    FOR_EACH_BIT (slot, ahead->filled_slots) log_groups(&ahead->slots[slot], log, &bindings[slot]);
    ahead->filled_slots = 0;
}
