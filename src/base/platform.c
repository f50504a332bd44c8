#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): glibc's switch for sched_getaffinity */
#include "base/platform.h"

#include <time.h>

#if defined(_WIN32)
#include <windows.h>
#else
#include <sched.h>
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

void platform_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

float_environment float_environment_enter(void) {
    float_environment environment;
    fegetenv(&environment.saved);
    fesetenv(FE_DFL_ENV);
#if defined(__x86_64__)
    /* Not every C library's default clears flush-to-zero and denormals-are-zero. */
    enum { MXCSR_IEEE = 0x1f80 };
    __builtin_ia32_ldmxcsr(MXCSR_IEEE);
#endif
    return environment;
}

void float_environment_leave(const float_environment *environment) { fesetenv(&environment->saved); }
