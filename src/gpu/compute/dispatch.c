/* A dispatch means: run the workgroups one after another, and send each one's requests through the L2. */
#include "compute/shortcuts.h"

/* The host replays its log after about this many groups. That changes no count: it only bounds the host's
 * memory. */
enum { GROUPS_A_REPLAY = 1024 };

void compute_state_destroy(compute_state *state, const tbdr_allocator *heap) {
    TELL_SHORTCUT(state->speculation, fast_speculation_destroy(state->speculation, heap));
    for (size_t i = 0; i < state->units.capacity; i++) unit_destroy(&state->units.items[i], heap);
    heap_release(heap, state->units.items);
    races_destroy(&state->races, heap);
}

static void run_in_order(const compute_machine *machine, uint64_t first, uint64_t total,
                         dispatch_outcome *outcome) {
    compute_unit *const unit = &machine->state->units.items[0];
    shader_core *const core = unit->core;
    core_begin_work(core, 0);
    for (uint64_t index = first; index < total && outcome->error == TBDR_OK;) {
        const uint64_t end = min_u64(index + GROUPS_A_REPLAY / unit->groups, total);
        for (; index < end && !core->run.fault.message && !core->log.out_of_memory; index++)
            unit_run_workgroup(unit, machine->state->reversed ? total - 1 - index : index);
        const request_list requests = log_finish(&core->log);
        outcome->error = cores_check(machine->cores, &outcome->fault);
        if (outcome->error == TBDR_OK) memory_replay(machine->memory, machine->cores->pool, &requests, 1);
    }
    outcome->written_targets |= unit->written_targets;
    outcome->used_atomics = unit->used_atomics;
    memcpy(outcome->faulty_workgroup, core->run.workgroup.id, sizeof outcome->faulty_workgroup);
}

dispatch_outcome dispatch_run(const compute_machine *machine, const dispatch *work) {
    compute_state *const state = machine->state;
    shader_core *const core = &machine->cores->cores[0];
    if (!ARRAY_RESERVE(&machine->desc->allocator, state->units, machine->cores->count) ||
        !unit_begin_dispatch(&state->units.items[0], core, machine, work) ||
        !races_begin_dispatch(&state->races, &machine->desc->allocator,
                              work->pipeline->desc.workgroup_memory_bytes / WORD_BYTES))
        return (dispatch_outcome){.error = TBDR_ERROR_OUT_OF_MEMORY};
    const uint64_t total = (uint64_t)work->workgroups[0] * work->workgroups[1] * work->workgroups[2];
    dispatch_outcome outcome = {.error = TBDR_OK};
    uint64_t done = 0;
    if (state->reversed ||
        !SHORTCUT(core->shortcuts, fast_run_workgroups(machine, work, total, &done, &outcome)))
        run_in_order(machine, done, total, &outcome);
    outcome.races = races_of_dispatch(&state->races);
    return outcome;
}
