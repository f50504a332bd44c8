/* One thread against several.
 *
 * The cores of a shared machine differ in speed, and change it from one second to the next. So a speed-up is
 * worked out within each round of neighbouring frames, and the single thread takes the cores in turn. The
 * workloads take turns too, so that a slow spell spoils a few rounds of each and not all of one. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): glibc's switch for sched_setaffinity() */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/thread_pool.h"
#include "bench.h"

/* One device of one thread on each core, all drawing at once. They share nothing, so together they show the
 * most that the machine's cores give at the moment. */
typedef struct crowd {
    side base;
    thread_pool *pool;
    uint32_t count;
    side *members[];
} crowd;

static void draw_member(void *user, uint32_t job, uint32_t thread) {
    (void)thread;
    side *member = ((crowd *)user)->members[job];
    member->draw(member);
}

static void draw_crowd(side *self) {
    const crowd *all = (const crowd *)self;
    thread_pool_run(all->pool, all->count, draw_member, self);
}

static void destroy_crowd(side *self) {
    crowd *all = (crowd *)self;
    for (uint32_t i = 0; i < all->count; i++) all->members[i]->destroy(all->members[i]);
    thread_pool_destroy(all->pool);
    free(all);
}

static side *crowd_side(const workload *work, uint32_t count) {
    crowd *all = bench_allocate(1, sizeof *all + count * sizeof(side *));
    *all = (crowd){{draw_crowd, NULL, destroy_crowd}, thread_pool_create(NULL, count), count};
    if (!all->pool) bench_fail("cannot start %u threads", count);
    for (uint32_t i = 0; i < count; i++) all->members[i] = tbdr_side(work, 1, NULL);
    return &all->base;
}

/* Draws a frame on the allowed core after *core. */
static double time_on_next_core(side *single, size_t *core) {
    cpu_set_t allowed, chosen;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) bench_fail("cannot list the cores");
    do *core = (*core + 1) % CPU_SETSIZE;
    while (!CPU_ISSET(*core, &allowed));
    CPU_ZERO(&chosen);
    CPU_SET(*core, &chosen);
    if (sched_setaffinity(0, sizeof chosen, &chosen) != 0) bench_fail("cannot move to core %zu", *core);
    const double elapsed_ms = time_frame(single).median_ms;
    if (sched_setaffinity(0, sizeof allowed, &allowed) != 0) bench_fail("cannot leave core %zu", *core);
    return elapsed_ms;
}

typedef enum column { SINGLE_MS, SHARED_MS, SPEED_UP, MACHINE, SERIAL_SHARE, COLUMNS } column;

typedef struct contest {
    workload *work; /* null if it is left out */
    side *single, *shared, *separate;
    double *columns[COLUMNS]; /* by round */
} contest;

static contest begin_contest(const bench_options *options, workload *work) {
    if (!work) return (contest){0};
    contest made = {work,
                    tbdr_side(work, 1, NULL),
                    tbdr_side(work, options->threads, NULL),
                    crowd_side(work, options->threads),
                    {NULL}};
    for (size_t i = 0; i < COLUMNS; i++) made.columns[i] = bench_allocate(options->frames, sizeof(double));
    warm_up((side *[]){made.single, made.shared, made.separate}, 3);
    return made;
}

static void run_round(const contest *self, uint32_t threads, size_t round, size_t *core) {
    const double before_ms = time_on_next_core(self->single, core);
    const timing together = time_frame(self->shared);
    const double after_ms = time_on_next_core(self->single, core);
    const double single_ms = 2 / (1 / before_ms + 1 / after_ms); /* at the two cores' mean speed */
    self->columns[SINGLE_MS][round] = single_ms;
    self->columns[SHARED_MS][round] = together.median_ms;
    self->columns[SPEED_UP][round] = single_ms / together.median_ms;
    self->columns[MACHINE][round] = threads * single_ms / time_frame(self->separate).median_ms;
    self->columns[SERIAL_SHARE][round] = together.serial_share;
}

static void end_contest(const contest *self, int number, size_t rounds) {
    double row[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++) {
        row[i] = sort_for_median(self->columns[i], rounds);
        free(self->columns[i]);
    }
    printf("%2d %-25s %12.2f %12.2f %8.2fx %7.2fx %12.1f%%\n", number, workload_name(number), row[SINGLE_MS],
           row[SHARED_MS], row[SPEED_UP], row[MACHINE], 100 * row[SERIAL_SHARE]);
    self->single->destroy(self->single);
    self->shared->destroy(self->shared);
    self->separate->destroy(self->separate);
    workload_free(self->work);
}

bool bench_threads(const bench_options *options) {
    if (options->threads < 2) bench_fail("this mode compares one thread with --threads, so give 2 or more");
    contest contests[WORKLOAD_COUNT];
    for (int i = 0; i < WORKLOAD_COUNT; i++)
        contests[i] = begin_contest(options, bench_workload(options, i + 1));
    for (size_t round = 0, core = 0; round < options->frames; round++)
        for (int i = 0; i < WORKLOAD_COUNT; i++)
            if (contests[i].work) run_round(&contests[i], options->threads, round, &core);
    printf("%-28s %12s %12s %9s %8s %13s\n", "workload", "1 thread ms", "threads ms", "speed-up", "machine",
           "serial share");
    for (int i = 0; i < WORKLOAD_COUNT; i++)
        if (contests[i].work) end_contest(&contests[i], i + 1, options->frames);
    puts("speed-up: the median over rounds, each against the one-thread frames just before and after\n"
         "machine: the same for as many separate devices, each of one thread, drawing at once\n"
         "serial share: the part of a frame on --threads in which only the calling thread has work");
    return true;
}
