#include "tile/turns.h"

#include "base/fiber.h"

enum {
    /* So many chains of arithmetic keep the host busy. More would only confuse its branch predictor. */
    LOOPING_CALLS = 2,
    /* A shader with a larger frame stays on the thread's own stack. */
    MOST_SHADER_STACK_BYTES = 64 << 10
};

/* ---- Calling the shader ---- */

/* The shader returns only when it has found no group left, or one has faulted. */
HOT_INLINE void call_shader(shader_call *call, uint32_t first_group) {
    tbdr_shader_context *const context = &call->turns->core->context;
    context->turn = &call->turn;
    context->first_group = first_group;
    call->turns->shader->run(context);
    context->first_free_group = context->end_group;
}

HOT_INLINE void leave_ring(shader_call *call) {
    call->finished = true;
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
    self->started = 1;
    self->stack_before_shader = (uintptr_t)__builtin_frame_address(0);
    first->finished = false;
    first->turn.next = context->server = &self->server.turn;
    context->last_turn = &first->turn;
    call_shader(first, 0);
    if (self->started > 1) leave_ring(first);
    context->turn = NULL;
    core_end_groups(self->core, shader, groups);
}

/* ---- The server ---- */

/* Adds calls for the groups that are left, and gives them their first turn. False if there are none. */
HOT_INLINE bool start_calls(turns *self) {
    tbdr_shader_context *const context = &self->core->context;
    const tbdr_turn *const first = &self->calls[0].turn;
    const uint32_t wanted = min_u32(first->request ? MOST_CALLS : LOOPING_CALLS,
                                    1 + context->end_group - context->first_free_group);
    if (wanted == 1 ||
        self->stack_before_shader - (uintptr_t)first->stack.stack_pointer > MOST_SHADER_STACK_BYTES)
        return false;
    for (uint32_t i = 1; i < wanted; i++) {
        self->calls[i - 1].turn.next = &self->calls[i].turn;
        self->calls[i].finished = false;
    }
    self->started = wanted;
    context->last_turn = &self->calls[wanted - 1].turn;
    context->last_turn->next = &self->server.turn;
    return true;
}

/* Serves all the requests of one kind among the `waiting` calls, and returns the others. */
HOT_INLINE uint32_t serve_kind(turns *self, uint32_t waiting) {
    const uint64_t kind = self->calls[lowest_bit(waiting)].turn.request_kind;
    tbdr_texture_request *requests[MOST_CALLS + 1];
    uint32_t count = 0, served = 0;
    UNROLLED for (uint32_t i = 0; i < MOST_CALLS; i++) served |=
        (uint32_t)(self->calls[i].turn.request_kind == kind) << i;
    served &= waiting;
    UNROLLED for (uint32_t i = 0; i < MOST_CALLS; i++) {
        requests[count] = self->calls[i].turn.request;
        count += served >> i & 1;
    }
    const char *const failure = serve_batch(
        &self->core->textures, core_texture_binding(self->core, requests[0]->slot), requests, count);
    FOR_EACH_BIT (i, failure ? served : 0) self->calls[i].turn.failure = failure;
    return waiting & ~served;
}

OUT_OF_LINE static void serve_requests(turns *self) {
    uint32_t waiting = 0;
    UNROLLED for (uint32_t i = 0; i < MOST_CALLS; i++) {
        waiting |= (uint32_t)(self->calls[i].turn.request != NULL) << i;
        self->calls[i].turn.failure = NULL;
    }
    while (waiting) waiting = serve_kind(self, waiting);
    UNROLLED for (uint32_t i = 0; i < MOST_CALLS; i++) self->calls[i].turn.request = NULL;
}

/* Closes a ring of the calls that go on, without the server. With none left, the run goes on to its end. */
HOT_INLINE tbdr_turn *close_ring(turns *self) {
    tbdr_turn *last = &self->server.turn;
    last->next = &self->calls[0].turn;
    for (uint32_t i = 0; i < self->started; i++) {
        if (self->calls[i].finished) continue;
        last = last->next = &self->calls[i].turn;
    }
    last->next = self->server.turn.next;
    self->core->context.last_turn = last;
    return last->next;
}

static void serve_in_every_run(shader_call *server) {
    for (turns *const self = server->turns;;) {
        tbdr_turn *next = &self->calls[1].turn;
        if (self->started > 1 || !start_calls(self)) {
            serve_requests(self);
            next = close_ring(self);
        }
        tbdr_switch_stacks(&server->turn.stack, &next->stack);
    }
}

/* ---- The stacks ---- */

static bool give_stack(turns *self, shader_call *call, const tbdr_allocator *heap, size_t number,
                       void (*function)(shader_call *)) {
    const size_t stack_bytes = MOST_SHADER_STACK_BYTES + FIBER_MARGIN_BYTES + number * FIBER_STAGGER_BYTES;
    *call = (shader_call){.turns = self, .stack = heap_allocate(heap, stack_bytes)};
    if (call->stack) call->turn.stack = stack_entered_at((void *)function, call->stack, stack_bytes);
    return call->stack != NULL;
}

bool turns_init(turns *self, const tbdr_allocator *heap, shader_core *core) {
    self->core = core;
    self->calls[0].turns = self;
    for (size_t i = 1; i < MOST_CALLS; i++)
        if (!give_stack(self, &self->calls[i], heap, i, call_in_every_run)) return false;
    return give_stack(self, &self->server, heap, 0, serve_in_every_run);
}

void turns_destroy(turns *self, const tbdr_allocator *heap) {
    for (size_t i = 1; i < MOST_CALLS; i++) heap_release(heap, self->calls[i].stack);
    heap_release(heap, self->server.stack);
}
