/* Running a shader for an observer: the same steps, with an event before each. */
#include "shader/services.h"
#include "shader/spirv/run/interpreter.h"

/* A compute shader's groups keep in step, so the observer is told each time the events pass to another. */
static void turn_to_group(interpreter *m, tbdr_stage stage, uint32_t group) {
    if (stage != TBDR_STAGE_COMPUTE || !OBSERVES(m->core, group) || group == m->announced_group) return;
    m->run->services->announce_group(m->run, group, true);
    m->announced_group = group;
}

static void report_assignment(interpreter *m, tbdr_stage stage, const step *s) {
    const step_details *const d = details_of(m, s);
    const ir_word_name *const name = &m->code->word_names[d->of.subject];
    tbdr_assignment_event event = {.variable = name->variable,
                                   .part = name->part,
                                   .file = m->code->sources[d->place.file].file,
                                   .line = d->place.line,
                                   .type = name->type};
    FOR_EACH_GROUP (at, &m->groups) {
        const i32x8 bits = read_lanes(m, s->operands[0], at);
        const bool floats = name->type == TBDR_NUMBER_FLOAT || name->type == TBDR_NUMBER_HALF;
        event.active = (uint8_t)active_at(m, at);
        i32x8_store(event.bits,
                    (floats ? (i32x8)f32x8_canonical((f32x8)bits) : bits) & i32x8_mask_of(event.active));
        turn_to_group(m, stage, at / GROUP_BYTES);
        m->core->observer->assignment(m->core->observer->user, &event);
    }
}

static void report_uniform_read(interpreter *m, const step *s, uint32_t at) {
    const step_details *const d = details_of(m, s);
    const buffer_view *const view = &m->run->uniforms[slot_at(m, s, d, at)];
    const u32x8 index = (u32x8)read_lanes(m, s->operands[1], at);
    tbdr_access_event event = {.memory = TBDR_MEMORY_UNIFORM, .size_bytes = WORD_BYTES};
    FOR_EACH_BIT (lane, active_at(m, at)) {
        const uint64_t offset_bytes = (uint64_t)index[lane] * d->of.scale_bytes + d->of.offset_bytes;
        if (offset_bytes + WORD_BYTES > view->size_bytes) continue;
        event.addresses[lane] = view->address + offset_bytes;
        event.lanes |= (uint8_t)(1u << lane);
    }
    if (view->bytes) tell_access(m->core, view->resource, &event);
}

static void report_instructions(interpreter *m, tbdr_stage stage, const step_details *d, uint32_t group) {
    const uint8_t active = m->active.groups[group];
    const tbdr_instruction_event event = {d->name, m->code->sources[d->place.file].file, d->place.line,
                                          active, (uint8_t)(active & ~m->run->live[group])};
    if (OBSERVES(m->core, instruction) || has_trait(d->op, SERVED) || d->op == OP_UNIFORM)
        turn_to_group(m, stage, group);
    for (uint32_t n = 0; n < d->issued; n++) m->run->services->trace_instruction(m->run, &event);
}

/* A service has events of its own, which must follow their group's instruction. */
static const step *serve_group_by_group(interpreter *m, tbdr_stage stage, const step *s) {
    const step *next = s + 1;
    for (uint32_t groups = m->active_groups; groups && next; groups &= groups - 1) {
        report_instructions(m, stage, details_of(m, s), lowest_bit(groups));
        list_groups(m, &m->groups, 1u << lowest_bit(groups));
        next = s->run(m, s);
    }
    list_groups(m, &m->groups, m->active_groups);
    return next;
}

static const step *trace_step(interpreter *m, tbdr_stage stage, const step *s) {
    const step_details *const d = details_of(m, s);
    if (d->op == OP_NOTE) {
        if (OBSERVES(m->core, assignment)) report_assignment(m, stage, s);
        return s + 1;
    }
    if (has_trait(d->op, SERVED)) return serve_group_by_group(m, stage, s);
    FOR_EACH_BIT (group, d->issued ? m->active_groups : 0) {
        report_instructions(m, stage, d, (uint32_t)group);
        if (d->op == OP_UNIFORM && OBSERVES(m->core, access))
            report_uniform_read(m, s, (uint32_t)group * GROUP_BYTES);
    }
    return s->run(m, s);
}

/* ---- Loops ---- */

/* A loop's steps lie together. The last is its *latch*, which alone leads back to the first. */
typedef struct open_loop {
    const step *latch;
    uint32_t groups; /* that entered it */
} open_loop;

typedef struct loop_stack {
    open_loop loops[MAX_LOOP_DEPTH + 1];
    uint32_t depth;
} loop_stack;

/* Whether the step has an edge to the first step of a loop, from inside that loop or from outside. */
static bool leads_to_loop(const interpreter *m, const step *from, const step *first, bool backward) {
    for (uint32_t n = 0; from->end && n < 2; n++) {
        const edge *const e = &m->code->ends[from->end].edges[n];
        if (e->loop_depth && e->backward == backward && &m->code->steps[e->target] == first) return true;
    }
    return false;
}

static void report_loop(interpreter *m, tbdr_stage stage, const open_loop *loop, tbdr_loop_moment moment) {
    const source_place place = details_of(m, loop->latch)->place;
    tbdr_loop_event event = {moment, m->code->sources[place.file].file, place.line, 0};
    FOR_EACH_BIT (group, moment == TBDR_LOOP_TRIP_DONE ? m->active_groups : loop->groups) {
        if (moment != TBDR_LOOP_LEFT) event.active = m->active.groups[group];
        turn_to_group(m, stage, (uint32_t)group);
        serve_loop_trace(m->run, &event);
    }
}

static const step *trace_step_and_loops(interpreter *m, tbdr_stage stage, const step *s, loop_stack *open) {
    if (open->depth && s == open->loops[open->depth - 1].latch)
        report_loop(m, stage, &open->loops[open->depth - 1], TBDR_LOOP_TRIP_DONE);
    const step *const next = trace_step(m, stage, s);
    while (open->depth && (!next || next > open->loops[open->depth - 1].latch))
        report_loop(m, stage, &open->loops[--open->depth], TBDR_LOOP_LEFT);
    if (!next || !leads_to_loop(m, s, next, false)) return next;
    assert(open->depth <= MAX_LOOP_DEPTH);
    open_loop *const loop = &open->loops[open->depth++];
    *loop = (open_loop){next, m->active_groups};
    while (!leads_to_loop(m, loop->latch, next, true)) loop->latch++;
    report_loop(m, stage, loop, TBDR_LOOP_ENTERED);
    return next;
}

void run_traced(interpreter *m, tbdr_stage stage) {
    if (stage == TBDR_STAGE_COMPUTE && OBSERVES(m->core, group))
        FOR_EACH_BIT (group, m->active_groups)
            m->run->services->announce_group(m->run, m->announced_group = (uint32_t)group, false);
    loop_stack open;
    open.depth = 0;
    for (const step *s = &m->code->steps[1]; s;)
        s = OBSERVES(m->core, loop) ? trace_step_and_loops(m, stage, s, &open) : trace_step(m, stage, s);
}
