/* base/platform.h for WebAssembly, which has one core, pages of one size, and IEEE's arithmetic always. */
#include "base/platform.h"

#include <stdlib.h>
#include <time.h>

uint32_t platform_core_count(void) { return 1; }

double platform_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void *platform_allocate_zeroed(size_t size_bytes) { return calloc(1, size_bytes); }
void platform_release(void *memory) { free(memory); }
void platform_expect_filling(void *memory, size_t size_bytes) { (void)memory, (void)size_bytes; }
void platform_pause(void) {}

float_environment float_environment_enter(void) { return (float_environment){0}; }
void float_environment_leave(const float_environment *environment) { (void)environment; }
