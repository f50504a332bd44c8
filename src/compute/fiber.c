#include "compute/fiber.h"

#include <stdint.h>

#ifdef __has_feature
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif

/* ---- The sanitizers keep state for each stack, and must hear of every switch ---- */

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

/* ---- The switch. A new fiber is entered as if called with itself as the argument. ---- */

/* clang-format off */
#if defined(__x86_64__)
/* Room for a return address, and above it the 32 bytes that a Windows function may write to. */
enum { ENTRY_FRAME_BYTES = 8 + 32 };

/* System V passes the first argument in rdi, and Windows in rcx. */
static __attribute__((noinline)) void swap_stacks(fiber *from, fiber *to) {
    __asm__ volatile("leaq 1f(%%rip), %%rax\n\t"
                     "movq %%rax, 0(%0)\n\t"
                     "movq %%rsp, 8(%0)\n\t"
                     "movq %%rbp, 16(%0)\n\t"
                     "movq 8(%1), %%rsp\n\t"
                     "movq 16(%1), %%rbp\n\t"
                     "movq %1, %%rcx\n\t"
                     "jmpq *0(%1)\n"
                     "1: endbr64"
                     : "+S"(from), "+D"(to)
                     :
                     : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0",
                       "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",
                       "xmm12", "xmm13", "xmm14", "xmm15",
#ifdef __AVX512F__
                       "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25",
                       "xmm26", "xmm27", "xmm28", "xmm29", "xmm30", "xmm31", "k1", "k2", "k3", "k4", "k5", "k6", "k7",
#endif
                       "memory", "cc");
}
#elif defined(__aarch64__)
enum { ENTRY_FRAME_BYTES = 0 };

/* x18 belongs to the system, except on Linux. `hint #38` marks a landing place for indirect branches. */
static __attribute__((noinline)) void swap_stacks(fiber *from, fiber *to) {
    register fiber *next __asm__("x0") = to;
    register fiber *self __asm__("x1") = from;
    __asm__ volatile("adr x16, 1f\n\t"
                     "mov x17, sp\n\t"
                     "stp x16, x17, [%1]\n\t"
                     "str x29, [%1, #16]\n\t"
                     "ldp x16, x17, [%0]\n\t"
                     "ldr x29, [%0, #16]\n\t"
                     "mov sp, x17\n\t"
                     "mov x30, xzr\n\t"
                     "br x16\n"
                     "1: hint #38"
                     : "+r"(next), "+r"(self)
                     :
                     : "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
                       "x16", "x17",
#if defined(__linux__) && !defined(__ANDROID__)
                       "x18",
#endif
                       "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x30", "v0", "v1",
                       "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15",
                       "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28",
                       "v29", "v30", "v31", "memory", "cc");
}
#else
#error "barriers switch stacks, and swap_stacks() is written only for x86-64 and aarch64"
#endif
/* clang-format on */

static void begin_fiber(fiber *self) {
    ASAN(__sanitizer_finish_switch_fiber(NULL, &self->came_from->stack, &self->came_from->stack_bytes));
    self->function(self->user);
    __builtin_trap();
}

void fiber_adopt_thread(fiber *self) {
    *self = (fiber){0};
    TSAN(self->thread_state = __tsan_get_current_fiber());
}

void fiber_init(fiber *self, void *stack, size_t stack_bytes, fiber_function *function, void *user) {
    uint8_t *const end = (uint8_t *)stack + stack_bytes;
    *self = (fiber){.resume_at = (void *)begin_fiber,
                    .stack_pointer = end - (uintptr_t)end % 16 - ENTRY_FRAME_BYTES,
                    .function = function,
                    .user = user,
                    .stack = stack,
                    .stack_bytes = stack_bytes};
    TSAN(self->thread_state = __tsan_create_fiber(0));
}

void fiber_destroy(fiber *self) {
    ASAN(__asan_unpoison_memory_region(self->stack, self->stack_bytes));
    TSAN(__tsan_destroy_fiber(self->thread_state));
    *self = (fiber){0};
}

void fiber_switch(fiber *from, fiber *to) {
    ASAN(void *fake_stack = NULL);
    ASAN(to->came_from = from);
    ASAN(__sanitizer_start_switch_fiber(&fake_stack, to->stack, to->stack_bytes));
    TSAN(__tsan_switch_to_fiber(to->thread_state, 0));
    swap_stacks(from, to);
    ASAN(__sanitizer_finish_switch_fiber(fake_stack, &from->came_from->stack, &from->came_from->stack_bytes));
}
