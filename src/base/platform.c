#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): glibc's switch for sched_getaffinity */
#include "base/platform.h"

#include <time.h>

#if defined(_WIN32)
#include <windows.h>
#else
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

uint32_t platform_core_count(void) {
#if defined(_WIN32)
    SYSTEM_INFO info;
    GetSystemInfo(&info);
    const int64_t count = info.dwNumberOfProcessors;
#else
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
    const int64_t count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return count > 1 ? (uint32_t)count : 1;
}

double platform_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void platform_advise_large(void *memory, size_t size_bytes) {
#if defined(__linux__)
    const size_t large_page = 2 << 20, skipped = -(uintptr_t)memory % large_page;
    if (size_bytes >= skipped + large_page)
        madvise((uint8_t *)memory + skipped, (size_bytes - skipped) / large_page * large_page, MADV_HUGEPAGE);
#else
    (void)memory;
    (void)size_bytes;
#endif
}

void platform_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#if defined(__x86_64__)
/* All our arithmetic is SSE's, whose control register is far quicker to reach than the whole environment. */
float_environment float_environment_enter(void) {
    enum { MXCSR_IEEE = 0x1f80 };
    const float_environment environment = {__builtin_ia32_stmxcsr()};
    __builtin_ia32_ldmxcsr(MXCSR_IEEE);
    return environment;
}

void float_environment_leave(const float_environment *environment) {
    __builtin_ia32_ldmxcsr(environment->saved);
}
#else
float_environment float_environment_enter(void) {
    float_environment environment;
    fegetenv(&environment.saved);
    fesetenv(FE_DFL_ENV);
    return environment;
}

void float_environment_leave(const float_environment *environment) { fesetenv(&environment->saved); }
#endif
