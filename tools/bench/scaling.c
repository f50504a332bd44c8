/* tbdr alone: plain times for a profiler, and how time and memory follow the size of the work.
 * Memory is the most that the device held from its allocator, resources included. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "bench.h"

static const double MIB = 1024 * 1024;

bool bench_alone(const bench_options *options) {
    printf("%-28s %10s %10s %10s %11s %12s\n", "workload", "median ms", "least ms", "CPU ms", "memory MiB",
           "allocations");
    for (int number = 1; number <= WORKLOAD_COUNT; number++) {
        workload *work = bench_workload(options, number);
        if (!work) continue;
        counting_heap heap = {0};
        side *ours = tbdr_side(work, options->threads, &heap);
        timing time;
        time_alternately(&ours, 1, options->frames, &time);
        size_t requests = heap.requests;
        ours->draw(ours);
        printf("%-28s %10.2f %10.2f %10.2f %11.1f %12zu\n", bench_row_name(options, number), time.median_ms,
               time.min_ms, time.cpu_ms, (double)heap.peak_bytes / MIB, heap.requests - requests);
        ours->destroy(ours);
        workload_free(work);
    }
    puts("allocations: those of one more frame");
    return true;
}

/* Frees both workloads. */
static void compare_sizes(const bench_options *options, const char *name, workload *small, workload *large) {
    counting_heap heaps[2] = {0};
    side *sides[2] = {tbdr_side(small, options->threads, &heaps[0]),
                      tbdr_side(large, options->threads, &heaps[1])};
    timing times[2];
    time_alternately(sides, 2, options->frames, times);
    double small_mib = (double)heaps[0].peak_bytes / MIB, large_mib = (double)heaps[1].peak_bytes / MIB;
    printf("%-28s %8.2f %8.2f %6.2fx %8.2fx %8.1f %8.1f %6.2fx\n", name, times[0].median_ms,
           times[1].median_ms, times[1].median_ms / times[0].median_ms, times[1].cpu_ms / times[0].cpu_ms,
           small_mib, large_mib, large_mib / small_mib);
    for (int i = 0; i < 2; i++) sides[i]->destroy(sides[i]);
    workload_free(small);
    workload_free(large);
}

bool bench_growth(const bench_options *options) {
    uint32_t width = options->width, height = options->height;
    printf("%-28s %8s %8s %7s %9s %8s %8s %7s\n", "ten times the", "ms", "ms", "ratio", "CPU ratio", "MiB",
           "MiB", "ratio");
    compare_sizes(options, "triangles, 100k to 1M", workload_mesh(width, height, 100000),
                  workload_mesh(width, height, 1000000));
    compare_sizes(options, "triangles, 1M to 10M", workload_mesh(width, height, 1000000),
                  workload_mesh(width, height, 10000000));
    compare_sizes(options, "draws, 10k to 100k", workload_small_draws(width, height, 10000),
                  workload_small_draws(width, height, 100000));
    uint32_t wider = (uint32_t)lround(width * sqrt(10)), higher = (uint32_t)lround(height * sqrt(10));
    for (int number = 1; number <= 5; number += 4) {
        char name[64];
        snprintf(name, sizeof name, "pixels of workload %d", number);
        compare_sizes(options, name, workload_numbered(number, width, height, NULL),
                      workload_numbered(number, wider, higher, NULL));
    }
    return true;
}

bool bench_screen_fillers(const bench_options *options) {
    enum { TRIANGLES = 100000, MOST_MIB = 1024 };
    workload *work = workload_screen_fillers(options->width, options->height, TRIANGLES);
    counting_heap heap = {0};
    side *ours = tbdr_side(work, options->threads, &heap);
    timing time = time_frame(ours);
    ours->destroy(ours);
    workload_free(work);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    double resident_mib = (double)usage.ru_maxrss / 1024; /* Linux counts KiB */
    printf(
        "%d screen-filling triangles, one frame: %.1f s; %.1f MiB allocated and %.1f MiB resident at most\n",
        TRIANGLES, time.median_ms / 1000, (double)heap.peak_bytes / MIB, resident_mib);
    return resident_mib < (double)MOST_MIB;
}
