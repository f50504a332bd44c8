#include "tile/turns.h"

#include "base/fiber.h"
#include "base/platform.h"

enum {
    /* So many chains of arithmetic keep the host busy. */
    LOOPING_CALLS = 4,
    /* A shader with a larger frame stays on the thread's own stack. */
    MOST_SHADER_STACK_BYTES = 256 << 10,
    /* For the C functions that a shader calls, on top of the margin for ours. */
    CALLED_STACK_BYTES = 768 << 10
};

/* ---- Calling the shader ---- */

/* The shader returns only when it has found no group left, or one has faulted. */
HOT_INLINE void call_shader(shader_call *call, uint32_t first_group) {
    tbdr_shader_context *const context = &call->turns->core->context;
    call->turn.failure = NULL;
    context->turn = &call->turn;
    context->first_group = first_group;
    call->turns->shader->run(context);
    context->first_free_group = context->end_group;
}

HOT_INLINE void leave_ring(shader_call *call) {
    call->turns->running &= ~call->bit;
    call->turns->core->context.last_turn->next = &call->turns->server.turn;
    tbdr_switch_stacks(&call->turn.stack, &call->turn.next->stack);
}

static void call_in_every_run(shader_call *call) {
    const tbdr_shader_context *const context = &call->turns->core->context;
    for (;; leave_ring(call))
        if (context->first_free_group < context->end_group) call_shader(call, context->first_free_group);
}

void run_in_turns(turns *self, const tbdr_shader *shader, uint32_t groups) {
    tbdr_shader_context *const context = &self->core->context;
    shader_call *const first = &self->calls[0];
    if (!core_begin_groups(self->core, 0, groups)) return;
    self->shader = shader;
    self->running = self->linked = first->bit;
    self->has_started_calls = false;
    self->stack_before_shader = (uintptr_t)__builtin_frame_address(0);
    first->turn.next = context->server = &self->server.turn;
    context->last_turn = &first->turn;
    context->has_slow_loop = false;
    loop_timing *const timing = find_loop_timing(&self->timings, shader);
    context->loops_wait = timing && begin_timed_run(timing);
    call_shader(first, 0);
    if (self->running != first->bit) leave_ring(first);
    if (timing)
        end_timed_run(timing, context->issued);
    else if (context->has_slow_loop)
        add_loop_timing(&self->timings, shader);
    context->turn = NULL;
    core_end_groups(self->core, shader, groups);
}

/* ---- The server ---- */

/* Adds calls for the groups that are left, and gives them their first turn. False if there are none. */
HOT_INLINE bool start_calls(turns *self) {
    tbdr_shader_context *const context = &self->core->context;
    const tbdr_turn *const first = &self->calls[0].turn;
    const uint32_t wanted = min_u32(self->request_kinds[0] ? MOST_CALLS : LOOPING_CALLS,
                                    1 + context->end_group - context->first_free_group);
    if (wanted == 1 ||
        self->stack_before_shader - (uintptr_t)first->stack.stack_pointer > MOST_SHADER_STACK_BYTES)
        return false;
    UNROLLED for (uint32_t i = 1; i < MOST_CALLS; i++) self->calls[i - 1].turn.next = &self->calls[i].turn;
    self->running = self->linked = (uint32_t)low_bits(wanted);
    self->has_started_calls = true;
    context->last_turn = &self->calls[wanted - 1].turn;
    context->last_turn->next = &self->server.turn;
    return true;
}

/* Serves the requests of one kind, and returns the calls whose requests those were. */
HOT_INLINE uint32_t serve_kind(turns *self, uint32_t kind) {
    tbdr_texture_request *requests[2 * MOST_CALLS];
    size_t count = 0;
    uint32_t calls = 0;
    UNROLLED for (uint32_t i = 0; i < MOST_CALLS; i++) {
        const bool taken = self->request_kinds[i] == kind;
        requests[count] = self->requests[i];
        count += taken;
        calls |= (uint32_t)taken << i;
    }
    tbdr_texture_request *const last = requests[count - 1];
    UNROLLED for (size_t i = 0; i < MOST_CALLS - 1; i++) requests[count + i] = last;
    const char *const failure = serve_batch(
        &self->core->textures, core_texture_binding(self->core, last->slot), requests, (uint32_t)count);
    if (UNLIKELY(failure))
        FOR_EACH_BIT (i, calls) self->calls[i].turn.failure = failure;
    return calls;
}

/* The kinds are read one by one: they have only just been stored so, and a vector load would have to wait. */
OUT_OF_LINE static void serve_requests(turns *self) {
    uint32_t left = 0;
    UNROLLED for (uint32_t i = 0; i < MOST_CALLS; i++) left |= (uint32_t)(self->request_kinds[i] != 0) << i;
    while (left != 0) left ^= serve_kind(self, self->request_kinds[lowest_bit(left)]);
    memset(self->request_kinds, 0, sizeof self->request_kinds);
}

/* Makes a ring of the calls that go on, and returns its first. With none left, the run goes on to its end.
 * Unless loops wait, every turn ends in a request, and the server is part of the ring. */
HOT_INLINE tbdr_turn *close_ring(turns *self) {
    if (self->running == 0) return &self->calls[0].turn;
    tbdr_turn *const first = &self->calls[lowest_bit(self->running)].turn,
                     *const last = &self->calls[highest_bit(self->running)].turn;
    if (self->linked != self->running)
        for (uint32_t rest = self->running; rest & (rest - 1); rest &= rest - 1)
            self->calls[lowest_bit(rest)].turn.next = &self->calls[lowest_bit(rest & (rest - 1))].turn;
    self->linked = self->running;
    self->core->context.last_turn = last;
    last->next = self->core->context.loops_wait ? first : &self->server.turn;
    return first;
}

static void serve_in_every_run(shader_call *server) {
    for (turns *const self = server->turns;;) {
        tbdr_turn *next = &self->calls[1].turn;
        if (self->has_started_calls || !start_calls(self)) {
            serve_requests(self);
            next = close_ring(self);
        }
        tbdr_switch_stacks(&server->turn.stack, &next->stack);
    }
}

/* ---- The stacks ---- */

static bool give_stack(turns *self, shader_call *call, size_t number, void (*function)(shader_call *)) {
    const size_t stack_bytes =
        MOST_SHADER_STACK_BYTES + CALLED_STACK_BYTES + FIBER_MARGIN_BYTES + number * FIBER_STAGGER_BYTES;
    *call = (shader_call){.turns = self,
                          .stack = platform_allocate_stack(stack_bytes),
                          .stack_bytes = stack_bytes,
                          .bit = 1u << number};
    if (call->stack) call->turn.stack = stack_entered_at((void *)function, call->stack, stack_bytes);
    return call->stack != NULL;
}

static void release_stack(const shader_call *call) {
    if (!call->stack) return;
    stack_abandon(call->stack, call->stack_bytes);
    platform_release_stack(call->stack, call->stack_bytes);
}

bool turns_init(turns *self, shader_core *core) {
    self->core = core;
    self->calls[0] = (shader_call){.turns = self, .bit = 1};
    for (size_t i = 1; i < MOST_CALLS; i++)
        if (!give_stack(self, &self->calls[i], i, call_in_every_run)) return false;
    for (size_t i = 0; i < MOST_CALLS; i++) {
        self->calls[i].turn.request = &self->requests[i];
        self->calls[i].turn.request_kind = &self->request_kinds[i];
    }
    return give_stack(self, &self->server, 0, serve_in_every_run);
}

void turns_destroy(turns *self) {
    for (size_t i = 1; i < MOST_CALLS; i++) release_stack(&self->calls[i]);
    release_stack(&self->server);
}
