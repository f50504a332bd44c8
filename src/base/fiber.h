/* Fibers: stacks that one thread switches between, so that a group can be suspended in mid-shader.
 *
 * swapcontext() makes a system call for the signal mask, which costs more than most groups do between two
 * switches. */
#ifndef TBDR_BASE_FIBER_H
#define TBDR_BASE_FIBER_H

#include <stddef.h>
#include <tbdr/stack_switch.h>

/* A fiber's stack holds the shader's frame, and this much for what the shader calls. Stacks are staggered so
 * that their tops do not share sets of the host's cache. */
#ifdef __OPTIMIZE__
enum { FIBER_MARGIN_BYTES = 256 << 10 };
#else
enum { FIBER_MARGIN_BYTES = 2 << 20 }; /* unoptimised, one service's frame reaches 448 KiB on aarch64 */
#endif
enum { FIBER_STAGGER_BYTES = 17 * 64 };

typedef struct fiber fiber;

/* It must never return. */
typedef void fiber_function(void *user);

struct fiber {
    tbdr_stack registers; /* first, so that a new fiber is given itself */
    fiber_function *function;
    void *user;

    /* What the sanitizers need to follow a switch. */
    const void *stack;
    size_t stack_bytes;
    fiber *came_from;
    void *thread_state;
};

/* A new stack, whose first switch calls the function. That must never return. */
tbdr_stack stack_entered_at(void *function, void *stack, size_t stack_bytes);

/* Before such a stack is freed, with frames still on it. */
void stack_abandon(const void *stack, size_t stack_bytes);

/* Makes `self` stand for the calling thread's own stack. */
void fiber_adopt_thread(fiber *self);

/* The first switch to this fiber will call function(user) on that stack. */
void fiber_init(fiber *self, void *stack, size_t stack_bytes, fiber_function *function, void *user);

/* Abandons a suspended fiber, after which its stack may be freed. */
void fiber_destroy(fiber *self);

/* Suspends `from`, which must be running. Returns when some fiber switches back to it. */
void fiber_switch(fiber *from, fiber *to);

#endif
