#include "shader/native/scheduler.h"

#include <string.h>

#include "shader/native/fiber.h"

enum {
    /* So many groups' samples are enough to keep the texture unit's vectors full. */
    SAMPLING_CALLS = 8,
    /* A stack has room for a shader's frame of this size at least, and for the C functions that it calls. */
    LEAST_FRAME_BYTES = 256 << 10,
    CALLED_STACK_BYTES = 768 << 10
};

struct scheduler {
    tbdr_shader_call call; /* first, so that its functions can find their scheduler */
    shader_core *core;

    /* The run */
    tbdr_shader_entry *entry;
    uint32_t first_group;
    uint32_t end_group;
    bool announces_groups;
    uintptr_t stack_before_shader;

    /* The calls: bit n of a mask is call n, which runs on fiber n */
    uint32_t running;
    uint32_t unfinished;
    uint32_t yet_to_run; /* in this round */
    bool has_more_calls;

    /* What this round's calls wait for, in the order in which they came */
    uint32_t waiting;
    tbdr_texture_request *requests[SAMPLING_CALLS];
    const char *failures[SAMPLING_CALLS];
    const char *barrier_file; /* null if they wait for samples */
    uint32_t barrier_line;
    bool barrier_passed;

    uint32_t fiber_count; /* with the first, which is the thread itself */
    size_t stack_bytes;
    fiber fibers[TBDR_RUN_GROUPS];
};

static scheduler *scheduler_of(tbdr_shader_call *call) { return (scheduler *)(void *)call; }

/* ---- Ending a round ---- */

static bool same_instruction(const tbdr_texture_request *a, const tbdr_texture_request *b) {
    return memcmp(&a->instruction, &b->instruction, sizeof a->instruction) == 0;
}

/* Groups that took different branches may wait for different instructions, so there is a batch for each. */
OUT_OF_LINE static void serve_each_instruction(scheduler *self) {
    tbdr_run *const run = &self->core->run;
    for (uint32_t left = (uint32_t)low_bits(self->waiting); left != 0;) {
        const tbdr_texture_request *const first = self->requests[lowest_bit(left)];
        tbdr_texture_request *batch[SAMPLING_CALLS];
        uint32_t count = 0, taken = 0;
        FOR_EACH_BIT (i, left) {
            const bool same = same_instruction(self->requests[i], first);
            batch[count] = self->requests[i];
            count += same;
            taken |= (uint32_t)same << i;
        }
        const char *const failure = run->services->texture(run, batch, count);
        FOR_EACH_BIT (i, failure ? taken : 0) self->failures[i] = failure;
        left ^= taken;
    }
}

HOT_INLINE void serve_samples(scheduler *self) {
    memset(self->failures, 0, sizeof self->failures);
    bool all_same = self->waiting == SAMPLING_CALLS;
    UNROLLED for (uint32_t i = 1; i < SAMPLING_CALLS; i++) {
        all_same = all_same && same_instruction(self->requests[i], self->requests[0]);
    }
    if (!all_same) {
        serve_each_instruction(self);
        return;
    }
    tbdr_run *const run = &self->core->run;
    const char *const failure = run->services->texture(run, self->requests, SAMPLING_CALLS);
    for (uint32_t i = 0; failure && i < SAMPLING_CALLS; i++) self->failures[i] = failure;
}

OUT_OF_LINE static void end_round(scheduler *self) {
    if (self->barrier_file) {
        self->barrier_passed = self->waiting == self->end_group - self->first_group;
        if (self->barrier_passed) self->core->run.services->pass_barrier(&self->core->run);
        self->barrier_file = NULL;
    } else {
        serve_samples(self);
    }
    self->waiting = 0;
    /* Once every call has finished, the thread goes back to its own stack. */
    self->yet_to_run = self->unfinished ? self->unfinished : 1;
}

/* ---- Taking turns ---- */

HOT_INLINE void pass_turn(scheduler *self) {
    const uint32_t from = self->running;
    if (UNLIKELY(self->yet_to_run == 0)) end_round(self);
    const uint32_t to = self->running = lowest_bit(self->yet_to_run);
    self->yet_to_run &= self->yet_to_run - 1;
    if (to != from) fiber_switch(&self->fibers[from], &self->fibers[to]);
}

/* Calls the shader until no group is left. An observer hears of each group, so it then gets one at a time. */
HOT_INLINE void take_groups(scheduler *self) {
    tbdr_shader_call *const call = &self->call;
    tbdr_run *const run = &self->core->run;
    while (call->next_group < self->end_group && !run->fault.message) {
        const uint32_t end = call->end_group =
            self->announces_groups ? call->next_group + 1 : self->end_group;
        if (self->announces_groups) run->services->announce_group(run, call->next_group, false);
        self->entry(run, call);
        call->next_group = max_u32(call->next_group, end);
    }
    self->unfinished &= ~(1u << self->running);
}

/* A fiber makes one call in each run that needs it, and rests in pass_turn() between them. */
static void call_in_every_run(void *user) {
    for (scheduler *const self = user;; pass_turn(self)) take_groups(self);
}

static void destroy_fibers(scheduler *self) {
    while (self->fiber_count > 1) fiber_destroy(&self->fibers[--self->fiber_count]);
}

static bool reserve_fibers(scheduler *self, uint32_t count, size_t stack_bytes) {
    if (stack_bytes > self->stack_bytes) {
        destroy_fibers(self);
        self->stack_bytes = stack_bytes;
    }
    for (; self->fiber_count < count; self->fiber_count++)
        if (!fiber_create(&self->fibers[self->fiber_count], self->stack_bytes, self->fiber_count,
                          call_in_every_run, self))
            return false;
    return true;
}

/* Adds calls for the groups that are left, up to `most` in all. The first call is inside the shader now, so
 * how far its stack has grown is what each of the others will need. False without memory. */
OUT_OF_LINE static bool add_calls(scheduler *self, uint32_t most) {
    assert(self->running == 0 && self->unfinished == 1);
    const uint32_t calls = min_u32(most, 1 + self->end_group - self->call.next_group);
    const size_t frame_bytes = self->stack_before_shader - (uintptr_t)__builtin_frame_address(0);
    if (!reserve_fibers(self, calls, (size_t)max_u64(frame_bytes, LEAST_FRAME_BYTES) + CALLED_STACK_BYTES))
        return false;
    fiber_adopt_thread(&self->fibers[0]);
    self->has_more_calls = true;
    self->unfinished = (uint32_t)low_bits(calls);
    self->yet_to_run = self->unfinished - 1;
    return true;
}

/* ---- What a shader waits for ---- */

OUT_OF_LINE static const char *sample_at_once(tbdr_shader_call *call, tbdr_texture_request *request) {
    tbdr_run *const run = &scheduler_of(call)->core->run;
    return run->services->texture(run, &request, 1);
}

static const char *sample_in_turn(tbdr_shader_call *call, tbdr_texture_request *request) {
    scheduler *const self = scheduler_of(call);
    if (request->instruction.op == TBDR_TEXTURE_LOAD ||
        (UNLIKELY(!self->has_more_calls) && !add_calls(self, SAMPLING_CALLS)))
        return sample_at_once(call, request);
    const uint32_t place = self->waiting++;
    assert(place < SAMPLING_CALLS);
    self->requests[place] = request;
    pass_turn(self);
    return self->failures[place];
}

static const char *wait_at_barrier(tbdr_shader_call *call, uint32_t group, const char *file, uint32_t line) {
    scheduler *const self = scheduler_of(call);
    tbdr_run *const run = &self->core->run;
    /* Groups arrive in order, so a gap is one that has ended. */
    if (run->fault.message || group != self->first_group + self->waiting) return BARRIER_SKIPPED;
    if (self->waiting != 0 &&
        (line != self->barrier_line || (file != self->barrier_file && strcmp(file, self->barrier_file) != 0)))
        return BARRIERS_DIFFER;
    if (!self->has_more_calls && !add_calls(self, TBDR_RUN_GROUPS)) {
        self->core->log.out_of_memory = true;
        return "there is no memory for the stacks of waiting groups";
    }
    self->barrier_file = file;
    self->barrier_line = line;
    self->waiting++;
    pass_turn(self);
    if (self->announces_groups && self->end_group - self->first_group > 1)
        run->services->announce_group(run, group, true);
    return self->barrier_passed && !run->fault.message ? NULL : BARRIER_SKIPPED;
}

/* ---- A run ---- */

void scheduler_run(scheduler *self, tbdr_shader_entry *entry, tbdr_stage stage, uint32_t first,
                   uint32_t end) {
    const shader_core *const core = self->core;
    assert(first < end && end <= TBDR_RUN_GROUPS && self->running == 0 && self->waiting == 0);
    /* A compute shader's groups see each other's writes, so they may change places only at a barrier. */
    const bool batches_samples = stage == TBDR_STAGE_FRAGMENT && core->shortcuts && !core->observer;
    self->call.next_group = self->first_group = first;
    self->call.texture = batches_samples ? sample_in_turn : sample_at_once;
    self->entry = entry;
    self->end_group = end;
    self->announces_groups = OBSERVES(core, group) && core->run.services->announce_group;
    self->stack_before_shader = (uintptr_t)__builtin_frame_address(0);
    self->unfinished = 1;
    self->has_more_calls = false;
    take_groups(self);
    if (self->unfinished != 0) pass_turn(self);
    assert(self->unfinished == 0);
}

scheduler *scheduler_create(shader_core *core, const tbdr_allocator *heap) {
    scheduler *const self = heap_allocate(heap, sizeof *self);
    if (!self) return NULL;
    self->call.barrier = wait_at_barrier;
    self->core = core;
    self->fiber_count = 1;
    return self;
}

void scheduler_destroy(scheduler *self, const tbdr_allocator *heap) {
    if (self) destroy_fibers(self);
    heap_release(heap, self);
}
