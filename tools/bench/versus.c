/* tbdr against llvmpipe. A process can load only one Mesa, so each match runs in a child, which alternates
 * the two sides. A row shows the match in which llvmpipe was fastest. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "drawing/png.h"
#include "peer/llvmpipe.h"

/* The differential test's rule: so many 255ths, on so large a share of the pixels. */
enum { TOLERANCE = 2, FILTERED_TOLERANCE = 4 };
static const double LEAST_AGREEMENT = 0.995;

enum { OURS, THEIRS, SIDES };

typedef struct match {
    char peer[64];
    timing times[SIDES];
    double agreement;
} match;

static double share_within(const uint8_t *a, const uint8_t *b, size_t pixels, int tolerance) {
    size_t agreeing = 0;
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        bool close = true;
        for (size_t i = 4 * pixel; i < 4 * pixel + 4; i++) close &= abs(a[i] - b[i]) <= tolerance;
        agreeing += close;
    }
    return (double)agreeing / (double)pixels;
}

static void save_picture(const bench_options *options, int number, const char *name, const image *picture) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%d-%s.png", options->pictures, number, name);
    problem error;
    if (!png_save(picture, path, &error)) bench_fail("%s", error.message);
}

static void play(const bench_options *options, int number, const workload *work, const char *mesa,
                 match *result) {
    const char *trouble = llvmpipe_open(mesa, options->threads);
    if (trouble) bench_fail("%s", trouble);
    snprintf(result->peer, sizeof result->peer, "%s", llvmpipe_version());
    side *sides[SIDES] = {tbdr_side(work, options->threads, NULL), llvmpipe_side(work)};
    time_alternately(sides, SIDES, options->frames, result->times);

    size_t pixels = (size_t)work->width * work->height;
    uint8_t *rgba[SIDES];
    for (int i = 0; i < SIDES; i++) {
        rgba[i] = bench_allocate(pixels, 4);
        sides[i]->read(sides[i], rgba[i]);
        sides[i]->destroy(sides[i]);
        image picture = {.width = work->width, .height = work->height, .rgba = rgba[i]};
        if (options->pictures) save_picture(options, number, i == OURS ? "tbdr" : "llvmpipe", &picture);
    }
    result->agreement =
        share_within(rgba[OURS], rgba[THEIRS], pixels, work->image_count ? FILTERED_TOLERANCE : TOLERANCE);
    free(rgba[OURS]);
    free(rgba[THEIRS]);
}

static match play_in_child(const bench_options *options, int number, const workload *work, const char *mesa) {
    match *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) bench_fail("no memory to share with a child process");
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        play(options, number, work, mesa, shared);
        _exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) bench_fail("could not run a child process");
    if (WIFSIGNALED(status)) bench_fail("workload %d ended with signal %d", number, WTERMSIG(status));
    if (WEXITSTATUS(status)) exit(1); /* the child has said why */
    match result = *shared;
    munmap(shared, sizeof *shared);
    return result;
}

static match play_fastest_peer(const bench_options *options, int number, const workload *work) {
    match first = play_in_child(options, number, work, NULL);
    if (!options->mesa) return first;
    match second = play_in_child(options, number, work, options->mesa);
    return second.times[THEIRS].median_ms < first.times[THEIRS].median_ms ? second : first;
}

bool bench_against_llvmpipe(const bench_options *options) {
    printf("%-28s %8s %12s %8s %9s %13s %8s  %s\n", "workload", "tbdr ms", "llvmpipe ms", "ratio", "tbdr CPU",
           "llvmpipe CPU", "agree", "peer");
    double log_sum = 0, least = INFINITY;
    int rows = 0;
    bool all_agree = true;
    for (int number = 1; number <= WORKLOAD_COUNT; number++) {
        workload *work = bench_workload(options, number);
        if (!work) continue;
        match best = play_fastest_peer(options, number, work);
        workload_free(work);
        const timing *ours = &best.times[OURS], *theirs = &best.times[THEIRS];
        double ratio = theirs->median_ms / ours->median_ms;
        bool agrees = best.agreement >= LEAST_AGREEMENT;
        printf("%-28s %8.2f %12.2f %7.2fx %9.2f %13.2f %7.2f%%  %s%s\n", bench_row_name(options, number),
               ours->median_ms, theirs->median_ms, ratio, ours->cpu_ms, theirs->cpu_ms, 100 * best.agreement,
               best.peer, agrees ? "" : "  THE PICTURES DIFFER");
        least = fmin(least, ratio);
        all_agree &= agrees;
        if (number > MEAN_WORKLOADS) continue;
        log_sum += log(ratio);
        rows++;
    }
    if (rows)
        printf("geometric mean of the first %d: %.2fx; least of all: %.2fx\n", rows, exp(log_sum / rows),
               least);
    return all_agree;
}
