/* The steps that change which lanes are active: branches, discards and barriers. */
#include "shader/spirv/run/interpreter.h"
#include "shader/spirv/run/shortcuts.h"

/* `loop_limit` bounds the trips of one loop, but loops within loops would multiply it. So a run also has a
 * budget of work: WORK_A_TRIP times the greater of `loop_limit` and LEAST_TRIPS, which is a second or so. */
enum { WORK_A_TRIP = 256, LEAST_TRIPS = 1 << 20 };

void list_groups(const interpreter *m, group_list *list, uint32_t groups) {
    if (SHORTCUT(m->core->shortcuts, fast_list_groups(list, groups))) return;
    uint32_t count = 0, offset = 0;
    FOR_EACH_BIT (group, groups) list->offsets[count++] = offset = (uint32_t)group * GROUP_BYTES;
    UNROLLED for (uint32_t n = 0; n < GROUPS_AT_ONCE; n++) list->offsets[count + n] = offset;
    list->count = count;
}

void set_active(interpreter *m, run_mask lanes) {
    const uint32_t groups = groups_of(lanes);
    m->active = lanes;
    if (groups != m->active_groups) list_groups(m, &m->groups, groups);
    m->active_groups = groups;
}

HOT_INLINE const stretch_end *end_stretch(interpreter *m, const step *last) {
    const stretch_end *const end = &m->code->ends[last->end];
    m->unsettled += end->issued;
    m->unsettled_scalar += end->scalar_instructions;
    m->work += end->work * m->groups.count;
    if (UNLIKELY(m->logs_stretches)) log_stretch(m, last);
    return end;
}

/* The active lanes in which a condition holds. */
HOT_INLINE run_mask lanes_where(const interpreter *m, operand condition) {
    const lanes_ref values = refer_to(m, condition);
    run_mask lanes = {{0}};
    if (!is_row(condition)) return lanes_at(values, 0)[0] < 0 ? m->active : lanes;
    if (SHORTCUT(m->core->shortcuts, fast_find_true_lanes(m, values.bytes, &lanes))) return lanes;
    FOR_EACH_GROUP (at, &m->groups)
        lanes.groups[at / GROUP_BYTES] = (uint8_t)i32x8_sign_bits(i32x8_load(values.bytes + at));
    return mask_and(lanes, m->active);
}

/* ---- Edges ---- */

/* Lanes that are not `spared` may be written, active or not. Most copies thus need no mask, and no lane is
 * left with what an earlier run put there. */
static void copy_lanes(const interpreter *m, edge_copy copy, const group_list *groups,
                       const run_mask *spared) {
    const lanes_ref from = refer_to(m, copy.from);
    uint8_t *const to = refer_to(m, copy.to).bytes;
    FOR_EACH_GROUP (at, is_row(copy.to) ? groups : &m->one_group) {
        const i32x8 kept = i32x8_mask_of(spared && is_row(copy.to) ? spared->groups[at / GROUP_BYTES] : 0);
        i32x8_store(to + at, i32x8_select(kept, i32x8_load(to + at), lanes_at(from, at)));
    }
}

/* `lanes` cross, and lie in `groups`. `settled` have their values in the target's phis already; it may be
 * null. */
static void set_phis(const interpreter *m, const edge *e, const run_mask *lanes, const group_list *groups,
                     const run_mask *settled) {
    if (SHORTCUT(m->core->shortcuts, fast_set_phis(m, e, lanes, groups, settled))) return;
    const edge_copy *const copies = &m->code->copies[e->first_copy];
    const run_mask others = mask_without(m->present, *lanes);
    for (uint32_t n = 0; n < e->copy_count; n++)
        copy_lanes(m, copies[n], groups, copies[n].masked ? &others : settled);
}

/* Those that have arrived keep their values, and so does all of a quad that now sends no other. */
static run_mask settled_lanes(run_mask arrived, run_mask crossing) {
    return mask_or(arrived, mask_without(whole_quads(arrived), whole_quads(crossing)));
}

static void wait_at_target(interpreter *m, const edge *e, run_mask lanes) {
    const step *const target = &m->code->steps[e->target];
    uint32_t place = m->waiting_count;
    while (place > 0 && m->waiting[place - 1].at < target) place--;
    run_mask *const arrived =
        place > 0 && m->waiting[place - 1].at == target ? &m->waiting[place - 1].lanes : NULL;
    if (e->copy_count) {
        group_list groups;
        list_groups(m, &groups, groups_of(lanes));
        const run_mask settled = arrived ? settled_lanes(*arrived, lanes) : (run_mask){{0}};
        set_phis(m, e, &lanes, &groups, arrived ? &settled : NULL);
    }
    if (arrived) {
        *arrived = mask_or(*arrived, lanes);
        return;
    }
    for (uint32_t later = m->waiting_count++; later > place; later--)
        m->waiting[later] = m->waiting[later - 1];
    m->waiting[place] = (waiting_lanes){target, lanes};
}

static const step *resume_earliest(interpreter *m) {
    if (m->waiting_count == 0) return NULL;
    const waiting_lanes *const next = &m->waiting[--m->waiting_count];
    settle_counts(m);
    set_active(m, next->lanes);
    return next->at;
}

/* ---- Loops ---- */

/* Of the loops that the lanes are in, the one with the most trips is the likeliest not to end. */
static OUT_OF_LINE const step *fault_in_loop(interpreter *m, uint32_t depth) {
    uint32_t longest = depth;
    while (--depth > 0)
        if (m->loops[depth].trips > m->loops[longest].trips) longest = depth;
    return fault_at(m, m->loops[longest].latch, TBDR_ENDLESS_LOOP);
}

/* Returns false after a fault. */
HOT_INLINE bool count_trip(interpreter *m, const step *s, const edge *e) {
    loop_state *const loop = &m->loops[e->loop_depth];
    *loop = (loop_state){e->backward ? loop->trips + 1 : 0, s};
    const uint32_t limit = m->run->loop_limit;
    if (LIKELY(loop->trips <= limit && m->work <= (uint64_t)max_u32(limit, LEAST_TRIPS) * WORK_A_TRIP))
        return true;
    fault_in_loop(m, e->loop_depth);
    return false;
}

/* A discarded lane goes on only for its quad's derivatives, so it must not keep a loop alive by itself. */
static run_mask without_killed_quads(const interpreter *m, run_mask lanes) {
    return mask_and(lanes, whole_quads(mask_without(lanes, m->killed)));
}

/* Returns false after a fault. */
static bool cross(interpreter *m, const step *s, const edge *e, run_mask lanes) {
    if (e->backward && UNLIKELY(!mask_is_empty(m->killed))) lanes = without_killed_quads(m, lanes);
    if (mask_is_empty(lanes)) return true;
    wait_at_target(m, e, lanes);
    return !e->loop_depth || count_trip(m, s, e);
}

/* All the active lanes take one edge. If no others wait before its target, or at it, they just go on. */
HOT_INLINE const step *cross_together(interpreter *m, const step *s, const edge *e) {
    const step *const target = &m->code->steps[e->target];
    if ((m->waiting_count > 0 && m->waiting[m->waiting_count - 1].at <= target) || !mask_is_empty(m->killed))
        return cross(m, s, e, m->active) ? resume_earliest(m) : NULL;
    if (e->copy_count) set_phis(m, e, &m->active, &m->groups, NULL);
    return !e->loop_depth || count_trip(m, s, e) ? target : NULL;
}

/* ---- The steps ---- */

const step *end_lanes(interpreter *m, const step *s) {
    end_stretch(m, s);
    return resume_earliest(m);
}

const step *jump(interpreter *m, const step *s) { return cross_together(m, s, &end_stretch(m, s)->edges[0]); }

const step *branch(interpreter *m, const step *s) {
    const edge *const edges = end_stretch(m, s)->edges;
    const run_mask taken = lanes_where(m, s->operands[0]);
    const run_mask sides[2] = {taken, mask_without(m->active, taken)};
    if (mask_is_empty(sides[1])) return cross_together(m, s, &edges[0]);
    if (mask_is_empty(sides[0])) return cross_together(m, s, &edges[1]);
    /* Lanes that leave a loop read its phis before those that stay set them anew. */
    const uint32_t first = edges[0].backward;
    return cross(m, s, &edges[first], sides[first]) && cross(m, s, &edges[1 - first], sides[1 - first])
               ? resume_earliest(m)
               : NULL;
}

const step *discard(interpreter *m, const step *s) {
    end_stretch(m, s);
    settle_counts(m);
    const run_mask lanes = lanes_where(m, s->operands[0]);
    const run_mask live = mask_without(mask_from(m->run->live), lanes);
    memcpy(m->run->live, live.groups, sizeof live);
    if (details_of(m, s)->of.mode) m->killed = mask_or(m->killed, lanes);
    return s + 1;
}

/* The groups of a workgroup keep in step, so there is nothing to wait for. */
const step *barrier(interpreter *m, const step *s) {
    if (!mask_is_empty(mask_without(m->present, m->active)))
        return fault_at(
            m, s,
            "only some invocations of the workgroup reached this barrier; move it out of the branch "
            "or loop that the others skip, and before any early return");
    m->run->services->pass_barrier(m->run);
    return s + 1;
}

const step *group_barrier(interpreter *m, const step *s) {
    FOR_EACH_BIT (group, m->active_groups) m->run->services->pass_group_barrier(m->run, (uint32_t)group);
    return s + 1;
}
