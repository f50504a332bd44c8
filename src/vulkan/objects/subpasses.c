/* Which subpasses can share tile memory. */
#include "vulkan/objects/render_pass.h"

subpass empty_subpass(void) {
    subpass empty = {.samples_result_of = NO_SUBPASS};
    for (uint32_t i = 0; i < TARGET_COUNT; i++)
        empty.targets.drawn[i] = empty.targets.resolved[i] = NO_ATTACHMENT;
    for (uint32_t i = 0; i < MAX_INPUT_ATTACHMENTS; i++) empty.inputs[i] = NO_ATTACHMENT;
    return empty;
}

uint32_t place_of_target(const uint32_t targets[TARGET_COUNT], uint32_t attachment_index) {
    uint32_t place = 0;
    while (place < TARGET_COUNT && targets[place] != attachment_index) place++;
    return attachment_index == NO_ATTACHMENT ? TARGET_COUNT : place;
}

static bool is_among(const uint32_t targets[TARGET_COUNT], uint32_t attachment_index) {
    return place_of_target(targets, attachment_index) < TARGET_COUNT;
}

uint32_t views_that_use(VkRenderPass pass, uint32_t first, uint32_t end, uint32_t attachment_index) {
    uint32_t views = 0;
    for (const subpass *s = &pass->subpasses[first]; s < &pass->subpasses[end]; s++) {
        bool uses =
            is_among(s->targets.drawn, attachment_index) || is_among(s->targets.resolved, attachment_index);
        for (uint32_t i = 0; i < MAX_INPUT_ATTACHMENTS; i++)
            uses |= s->inputs[i] == attachment_index && attachment_index != NO_ATTACHMENT;
        if (uses) views |= views_of(&s->targets);
    }
    return views;
}

/* 0 if it has no attachments. */
static uint32_t samples_of(VkRenderPass pass, const target_set *targets) {
    for (uint32_t i = 0; i < TARGET_COUNT; i++)
        if (targets->drawn[i] != NO_ATTACHMENT) return pass->attachments[targets->drawn[i]].samples;
    return 0;
}

static uint32_t count_colors_of_both(const target_set *a, const target_set *b) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < DEPTH_TARGET; i++)
        count += (uint32_t)(a->drawn[i] != NO_ATTACHMENT) +
                 (uint32_t)(b->drawn[i] != NO_ATTACHMENT && !is_among(a->drawn, b->drawn[i]));
    return count;
}

/* Why the subpass cannot join those before it, or null if it can. */
static const char *reason_to_split(VkRenderPass pass, const merged_pass *merged, uint32_t index) {
    const subpass *const next = &pass->subpasses[index];
    const target_set *const have = &merged->targets, *const want = &next->targets;
    if (samples_of(pass, have) != samples_of(pass, want)) return "it has another number of samples";
    if (have->view_mask != want->view_mask) return "it has another view mask";
    if (have->drawn[DEPTH_TARGET] != want->drawn[DEPTH_TARGET] &&
        have->drawn[DEPTH_TARGET] != NO_ATTACHMENT && want->drawn[DEPTH_TARGET] != NO_ATTACHMENT)
        return "it has another depth attachment, and a tile holds only one";
    if (count_colors_of_both(have, want) > TBDR_MAX_COLOR_ATTACHMENTS)
        return "together they have more than 8 colour attachments";
    if (next->samples_result_of != NO_SUBPASS && next->samples_result_of >= merged->first_subpass)
        return "its dependency lacks VK_DEPENDENCY_BY_REGION_BIT, so its shaders may read any pixel";
    /* A tile is resolved as it leaves the chip, after the last of the merged subpasses. */
    for (uint32_t i = 0; i < TARGET_COUNT; i++) {
        if (have->resolved[i] != NO_ATTACHMENT && (is_among(want->drawn, have->drawn[i]) ||
                                                   views_that_use(pass, index, index + 1, have->resolved[i])))
            return "it uses an attachment that an earlier subpass resolves";
        if (views_that_use(pass, merged->first_subpass, index, want->resolved[i]))
            return "it resolves into an attachment that an earlier subpass uses";
        if (want->drawn[i] != NO_ATTACHMENT && pass->attachments[want->drawn[i]].may_alias)
            return "one of its attachments may share memory with another";
    }
    return NULL;
}

/* A colour keeps its own location as its slot if that is free. */
static uint32_t find_slot(const target_set *targets, uint32_t location, uint32_t attachment_index) {
    uint32_t slot = place_of_target(targets->drawn, attachment_index);
    if (slot < TARGET_COUNT) return slot;
    for (slot = location; targets->drawn[slot] != NO_ATTACHMENT;) slot = (slot + 1) % DEPTH_TARGET;
    return slot;
}

static void join(merged_pass *merged, subpass *next) {
    target_set *const have = &merged->targets;
    const target_set *const want = &next->targets;
    if (want->drawn[DEPTH_TARGET] != NO_ATTACHMENT) {
        have->depth_is_read_only &= want->depth_is_read_only;
        have->depth_resolve_mode = want->depth_resolve_mode;
    }
    for (uint32_t i = 0; i < TARGET_COUNT; i++) {
        if (want->drawn[i] == NO_ATTACHMENT) continue;
        const uint32_t slot = i == DEPTH_TARGET ? DEPTH_TARGET : find_slot(have, i, want->drawn[i]);
        have->drawn[slot] = want->drawn[i];
        have->resolved[slot] = want->resolved[i];
        if (i != DEPTH_TARGET) next->slots[i] = (uint8_t)slot;
    }
    merged->end_subpass++;
    next->merged = merged;
}

void merge_subpasses(VkRenderPass pass) {
    merged_pass *merged = pass->merged;
    for (uint32_t index = 0; index < pass->subpass_count; index++) {
        const char *const why_split = index == 0 ? NULL : reason_to_split(pass, merged, index);
        if (why_split) merged++;
        if (why_split || index == 0) {
            *merged = (merged_pass){empty_subpass().targets, index, index, why_split};
            merged->targets.view_mask = pass->subpasses[index].targets.view_mask;
            merged->targets.depth_is_read_only = true;
        }
        join(merged, &pass->subpasses[index]);
    }
}
