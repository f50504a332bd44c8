/* The scheduler for a host that cannot switch stacks, as WebAssembly cannot. It gives the same results,
 * counts and events as ../scheduler.c.
 *
 * Samples are served as they are asked for. A group that must wait at a barrier is given up instead, and
 * later run again from its start. Up to that barrier it touches no memory, and hears the answers that it
 * heard before: see tape.h. The time therefore grows with the square of the number of barriers. */
#include "shader/native/scheduler.h"

#include <string.h>

#include "shader/native/stackless/tape.h"

/* A shader that has faulted hurries to its end, so this is how a group is given up. No one else sees it. */
static const char given_up[] = "this group waits at a barrier";

struct scheduler {
    tbdr_shader_call call; /* first, so that its functions can find their scheduler */
    shader_core *core;
    uint32_t first_group;
    uint32_t group_count;
    bool announces_groups;

    /* In each round, every group goes on to its next barrier or its end. */
    uint32_t round;
    uint32_t waiting;
    const char *barrier_file;
    uint32_t barrier_line;

    uint32_t barriers_met; /* by the running group, since its start */
    tape_deck deck;
};

tape_deck *deck_of(tbdr_run *run) { return &core_of(run)->scheduler->deck; }

static const char *sample(tbdr_shader_call *call, tbdr_texture_request *request) {
    tbdr_run *const run = &((scheduler *)(void *)call)->core->run;
    return run->services->texture(run, &request, 1);
}

static const char *meet_barrier(tbdr_shader_call *call, uint32_t group, const char *file, uint32_t line) {
    scheduler *const self = (scheduler *)(void *)call;
    tbdr_run *const run = &self->core->run;
    if (run->fault.message) return BARRIER_SKIPPED;
    if (self->group_count == 1) {
        run->services->pass_barrier(run);
        return NULL;
    }
    if (self->barriers_met++ < self->round) {
        if (self->barriers_met < self->round) return NULL;
        self->deck.mode = TAPE_RECORDING;
        if (self->announces_groups) self->deck.services->announce_group(run, group, true);
        return NULL;
    }
    /* Groups arrive in order, so a gap is one that has ended. */
    if (group != self->first_group + self->waiting) return BARRIER_SKIPPED;
    if (self->waiting != 0 && (line != self->barrier_line || strcmp(file, self->barrier_file) != 0))
        return BARRIERS_DIFFER;
    self->barrier_file = file;
    self->barrier_line = line;
    self->waiting++;
    self->deck.mode = TAPE_STOPPED;
    return given_up;
}

static void run_group(scheduler *self, tbdr_shader_entry *entry, uint32_t group) {
    tbdr_run *const run = &self->core->run;
    self->call.next_group = group;
    self->call.end_group = group + 1;
    if (self->announces_groups && self->round == 0) self->deck.services->announce_group(run, group, false);
    entry(run, &self->call);
}

/* Only a group's last run, which goes from its start to its end, is counted. */
static void advance_group(scheduler *self, tbdr_shader_entry *entry, uint32_t group) {
    tbdr_run *const run = &self->core->run;
    const uint64_t issued = run->issued, used_slots = run->used_slots;
    const tbdr_uniform_reads uniform_reads = run->uniform_reads;
    self->barriers_met = 0;
    tape_insert(&self->deck, group, self->round == 0 ? TAPE_RECORDING : TAPE_PLAYING);
    run_group(self, entry, group);
    if (run->fault.message != given_up) return;
    run->fault = (tbdr_shader_fault){0};
    run->issued = issued;
    run->used_slots = used_slots;
    run->uniform_reads = uniform_reads;
}

static void run_rounds(scheduler *self, tbdr_shader_entry *entry) {
    tbdr_run *const run = &self->core->run;
    run->services = &taped_services;
    for (;; self->round++) {
        self->waiting = 0;
        for (uint32_t n = 0; n < self->group_count && !run->fault.message; n++)
            advance_group(self, entry, self->first_group + n);
        if (self->waiting == 0 || run->fault.message) break;
        if (self->waiting == self->group_count)
            self->deck.services->pass_barrier(run);
        else
            run->fault = (tbdr_shader_fault){BARRIER_SKIPPED, self->barrier_file, self->barrier_line, 0};
    }
    run->services = self->deck.services;
}

void scheduler_run(scheduler *self, tbdr_shader_entry *entry, tbdr_stage stage, uint32_t first,
                   uint32_t end) {
    tbdr_run *const run = &self->core->run;
    self->first_group = first;
    self->group_count = end - first;
    self->round = 0;
    self->announces_groups = OBSERVES(self->core, group) && run->services->announce_group;
    self->deck.services = run->services;
    if (stage == TBDR_STAGE_COMPUTE && self->group_count > 1) {
        run_rounds(self, entry);
    } else if (self->announces_groups) {
        for (uint32_t group = first; group < end && !run->fault.message; group++)
            run_group(self, entry, group);
    } else {
        self->call.next_group = first;
        self->call.end_group = end;
        entry(run, &self->call);
    }
}

scheduler *scheduler_create(shader_core *core, const tbdr_allocator *heap) {
    scheduler *const self = heap_allocate(heap, sizeof *self);
    if (!self) return NULL;
    self->call.texture = sample;
    self->call.barrier = meet_barrier;
    self->core = core;
    self->deck.heap = *heap;
    return self;
}

void scheduler_destroy(scheduler *self, const tbdr_allocator *heap) {
    if (self) tape_deck_destroy(&self->deck);
    heap_release(heap, self);
}
