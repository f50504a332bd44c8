/* Running one workgroup. Its groups run in order, each until its next barrier or its end. */
#include "compute/shortcuts.h"
#include "shader/services.h"

/* The workgroup's reads so far reach the L2 before anything that comes after the barrier. */
static void pass_barrier(tbdr_run *run) {
    core_count(core_of(run), TBDR_COUNTER_BARRIERS, 1);
    log_end_window(&core_of(run)->log);
    if (unit_of(run)->watch) races_pass_barrier(unit_of(run)->watch);
}

static void pass_group_barrier(tbdr_run *run, uint32_t group) {
    if (unit_of(run)->watch) races_pass_group_barrier(unit_of(run)->watch, group);
}

static tbdr_group_event describe_invocations(const tbdr_run *run, uint32_t group, bool resumed) {
    const shader_program *const program = &unit_of(run)->work->pipeline->program;
    tbdr_group_event event = {.stage = TBDR_STAGE_COMPUTE,
                              .shader = program->name,
                              .live = run->live[group],
                              .resumed = resumed,
                              .info = program_info(program)};
    uint32_t *const places[3] = {event.x, event.y, event.z};
    for (uint32_t axis = 0; axis < 3; axis++)
        i32x8_store(places[axis], i32x8_load(&run->inputs[axis][(size_t)group * TBDR_LANES]) +
                                      (int32_t)(run->workgroup.id[axis] * run->workgroup.size[axis]));
    return event;
}

static void announce_group(tbdr_run *run, uint32_t group, bool resumed) {
    const tbdr_observer *const observer = core_of(run)->observer;
    const tbdr_group_event event = describe_invocations(run, group, resumed);
    observer->group(observer->user, &event);
}

OUT_OF_LINE static bool is_followed(const compute_unit *unit) {
    const tbdr_observer *const observer = unit->core->observer;
    for (uint32_t group = 0; group < unit->groups; group++) {
        const tbdr_group_event event = describe_invocations(&unit->core->run, group, false);
        if (observer->follows(observer->user, &event)) return true;
    }
    return false;
}

static const tbdr_services compute_services = {COMMON_SERVICES,
                                               .load_storage = unit_load,
                                               STORING_SERVICES,
                                               .pass_barrier = pass_barrier,
                                               .pass_group_barrier = pass_group_barrier,
                                               .announce_group = announce_group};

static void number_invocations(const compute_unit *unit) {
    shader_core *const core = unit->core;
    const uint32_t *const size = core->run.workgroup.size;
    for (uint32_t n = 0; n < unit->groups * TBDR_LANES; n++) {
        const uint32_t place[3] = {n % size[0], n / size[0] % size[1], n / size[0] / size[1]};
        for (uint32_t axis = 0; axis < 3; axis++) memcpy(&core->inputs[axis][n], &place[axis], WORD_BYTES);
    }
    for (uint32_t group = 0; group < unit->groups; group++)
        core->run.live[group] = core->run.present[group] =
            (uint8_t)low_bits(unit->invocations - group * TBDR_LANES);
}

bool unit_begin_dispatch(compute_unit *unit, shader_core *core, const compute_machine *machine,
                         const dispatch *work) {
    const tbdr_device_desc *const desc = machine->desc;
    const tbdr_compute_pipeline_desc *const pipeline = &work->pipeline->desc;
    const uint32_t *const size = pipeline->workgroup_size;
    unit->core = core;
    unit->work = work;
    unit->services = compute_services;
    TELL_SHORTCUT(core->shortcuts, fast_choose_services(&unit->services));
    memcpy(unit->views, work->bindings.resources->storage, sizeof unit->views);
    unit->invocations = size[0] * size[1] * size[2];
    unit->groups = divide_up(unit->invocations, TBDR_LANES);
    unit->banks = desc->profile.banks;
    unit->races = &machine->state->races;
    unit->written_targets = 0;
    tbdr_run *const run = &core->run;
    run->workgroup =
        (tbdr_workgroup){.count = {work->workgroups[0], work->workgroups[1], work->workgroups[2]},
                         .size = {size[0], size[1], size[2]}};
    core->unit = unit;
    run->inputs = core->inputs;
    run->outputs = core->outputs;
    run->view = 0;
    core_bind(core, pipeline->label, work->bindings);
    number_invocations(unit);
    unit->shared.count = pipeline->workgroup_memory_bytes / WORD_BYTES;
    return ARRAY_RESERVE(&desc->allocator, unit->shared, unit->shared.count + 1);
}

void unit_destroy(compute_unit *unit, const tbdr_allocator *heap) { heap_release(heap, unit->shared.items); }

/* Only the plain services look for races, and tell an observer of addresses. */
static void choose_watchers(compute_unit *unit, uint64_t index) {
    shader_core *const core = unit->core;
    const uint32_t *const count = unit->work->workgroups;
    unit->watch = unit->shared.count
                      ? races_watch_workgroup(unit->races, index, (uint64_t)count[0] * count[1] * count[2])
                      : NULL;
    if (OBSERVES(core, follows) && !is_followed(unit)) core_keep_quiet(core);
    core->run.services = unit->watch || OBSERVES(core, access) ? &compute_services : &unit->services;
}

void unit_run_workgroup(compute_unit *unit, uint64_t index) {
    shader_core *const core = unit->core;
    tbdr_workgroup *const workgroup = &core->run.workgroup;
    workgroup->id[0] = (uint32_t)(index % workgroup->count[0]);
    workgroup->id[1] = (uint32_t)(index / workgroup->count[0] % workgroup->count[1]);
    workgroup->id[2] = (uint32_t)(index / workgroup->count[0] / workgroup->count[1]);
    assert(workgroup->id[2] < workgroup->count[2]);
    for (uint32_t axis = 0; axis < 3; axis++) workgroup->id[axis] += unit->work->first_workgroup[axis];
    unit->used_atomics = false;
    choose_watchers(unit, index);
    core_count(core, TBDR_COUNTER_WORKGROUPS, 1);
    core_count(core, TBDR_COUNTER_INVOCATIONS, unit->invocations);
    memset(unit->shared.items, 0, unit->shared.count * WORD_BYTES);
    log_begin_work(&core->log, TBDR_WORK_WORKGROUP, (uint32_t)index, 0);
    core_run(core, &unit->work->pipeline->program, 0, unit->groups);
    core_end_run(core);
}
