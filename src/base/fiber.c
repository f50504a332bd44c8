#include "base/fiber.h"

#include <stdint.h>

#ifdef __has_feature
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif

/* ---- The sanitizers keep state for each stack, so a fiber tells them of each switch ---- */

#if defined(__SANITIZE_ADDRESS__) || HAS_FEATURE(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define ASAN(statement) statement
#else
#define ASAN(statement) ((void)0)
#endif

#if defined(__SANITIZE_THREAD__) || HAS_FEATURE(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#define TSAN(statement) statement
#else
#define TSAN(statement) ((void)0)
#endif

static void begin_fiber(fiber *self) {
    ASAN(__sanitizer_finish_switch_fiber(NULL, &self->came_from->stack, &self->came_from->stack_bytes));
    self->function(self->user);
    __builtin_trap();
}

tbdr_stack stack_entered_at(void *function, void *stack, size_t stack_bytes) {
    uint8_t *const end = (uint8_t *)stack + stack_bytes;
    return (tbdr_stack){.resume_at = function,
                        .stack_pointer = end - (uintptr_t)end % 16 - TBDR_ENTRY_FRAME_BYTES};
}

void stack_abandon(const void *stack, size_t stack_bytes) {
    (void)stack, (void)stack_bytes;
    ASAN(__asan_unpoison_memory_region(stack, stack_bytes));
}

void fiber_adopt_thread(fiber *self) {
    *self = (fiber){0};
    TSAN(self->thread_state = __tsan_get_current_fiber());
}

void fiber_init(fiber *self, void *stack, size_t stack_bytes, fiber_function *function, void *user) {
    *self = (fiber){.registers = stack_entered_at((void *)begin_fiber, stack, stack_bytes),
                    .function = function,
                    .user = user,
                    .stack = stack,
                    .stack_bytes = stack_bytes};
    TSAN(self->thread_state = __tsan_create_fiber(0));
}

void fiber_destroy(fiber *self) {
    stack_abandon(self->stack, self->stack_bytes);
    TSAN(__tsan_destroy_fiber(self->thread_state));
    *self = (fiber){0};
}

void fiber_switch(fiber *from, fiber *to) {
    ASAN(void *fake_stack = NULL);
    ASAN(to->came_from = from);
    ASAN(__sanitizer_start_switch_fiber(&fake_stack, to->stack, to->stack_bytes));
    TSAN(__tsan_switch_to_fiber(to->thread_state, 0));
    tbdr_switch_stacks(&from->registers, &to->registers);
    ASAN(__sanitizer_finish_switch_fiber(fake_stack, &from->came_from->stack, &from->came_from->stack_bytes));
}
