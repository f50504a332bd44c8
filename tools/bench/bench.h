/* tbdr-peer-bench: times tbdr against llvmpipe on the same work, and against itself at other scales. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "support/counting_heap.h"
#include "workload.h"

typedef struct bench_options {
    uint32_t width;
    uint32_t height;
    uint32_t frames;
    uint32_t threads;
    uint32_t workloads; /* bit n: workload n */
    bool in_glsl;
    const char *shader;   /* a Shadertoy shader to time as the last workload, or null */
    const char *mesa;     /* where a second Mesa is installed, or null */
    const char *sponza;   /* or null */
    const char *pictures; /* a directory for both sides' pictures, or null */
} bench_options;

/* Each mode prints a table, and returns whether all that it checks held. Times are reported, not checked. */
bool bench_against_llvmpipe(const bench_options *options);
bool bench_alone(const bench_options *options);
bool bench_threads(const bench_options *options);
bool bench_growth(const bench_options *options);
bool bench_screen_fillers(const bench_options *options);
bool bench_compute(const bench_options *options);

/* Null if the options leave it out. */
workload *bench_workload(const bench_options *options, int number);

/* Its number and name, until the next call. */
const char *bench_row_name(const bench_options *options, int number);

/* Prints the message and exits with status 1. */
_Noreturn void bench_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* As calloc, but it exits rather than return null. */
void *bench_allocate(size_t count, size_t size_bytes) __attribute__((returns_nonnull));

/* ---- One side of a comparison: a renderer with a workload uploaded ---- */

typedef struct side side;
struct side {
    void (*draw)(side *self); /* records a whole frame, and waits for its last pixel */
    void (*read)(side *self, uint8_t *rgba);
    void (*destroy)(side *self);
};

/* `heap` may be null. */
side *tbdr_side(const workload *work, uint32_t threads, counting_heap *heap);
side *llvmpipe_side(const workload *work);

/* c_shaders.c */
extern const tbdr_shader screen_vertex, march_fragment, branches_fragment;

/* ---- Timing ---- */

typedef struct timing {
    double median_ms;
    double min_ms;
    double cpu_ms;       /* the median, over all threads: steadier than the clock on a busy machine */
    double serial_share; /* from time_frame() alone: the part in which only the calling thread had work */
} timing;

timing time_frame(side *renderer);
void warm_up(side *const *sides, size_t side_count);
double sort_for_median(double *values, size_t count);

/* Warms each side up, then draws a frame with each in turn, so that all meet the same noise. */
void time_alternately(side *const *sides, size_t side_count, uint32_t frames, timing *results);

#endif
