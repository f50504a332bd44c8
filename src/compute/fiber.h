/* Fibers: stacks that one thread switches between, so that a barrier can suspend a group in mid-shader.
 *
 * swapcontext() makes a system call for the signal mask, which costs more than most groups do between two
 * barriers. A switch here swaps the stack pointer, the frame pointer and the place to go on from. The
 * compiler saves whatever else its calling convention needs, because the switch claims to overwrite every
 * register. */
#ifndef TBDR_COMPUTE_FIBER_H
#define TBDR_COMPUTE_FIBER_H

#include <stddef.h>

typedef struct fiber fiber;

/* It must never return. */
typedef void fiber_function(void *user);

struct fiber {
    void *resume_at; /* the switch knows the offsets of these three */
    void *stack_pointer;
    void *frame_pointer;
    fiber_function *function;
    void *user;

    /* What the sanitizers need to follow a switch. */
    const void *stack;
    size_t stack_bytes;
    fiber *came_from;
    void *thread_state;
};

/* Makes `self` stand for the calling thread's own stack. */
void fiber_adopt_thread(fiber *self);

/* The first switch to this fiber will call function(user) on that stack. */
void fiber_init(fiber *self, void *stack, size_t stack_bytes, fiber_function *function, void *user);

/* Abandons a suspended fiber, after which its stack may be freed. */
void fiber_destroy(fiber *self);

/* Suspends `from`, which must be running. Returns when some fiber switches back to it. */
void fiber_switch(fiber *from, fiber *to);

#endif
