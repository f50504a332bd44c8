#include "tile/loop_timing.h"

#include "base/bits.h"
#include "base/platform.h"

/* Now and then one run is a *trial* of the other way, against the run before it. Each trial casts one vote,
 * so a run that the system interrupts does little harm. Trials are rare while the vote is clear. */
enum { MOST_VOTES = 4, RUNS_A_TRIAL = 4, RUNS_A_TRIAL_WHEN_CLEAR = 128 };

static uint32_t runs_until_trial(const loop_timing *timing) {
    const bool clear = timing->votes == MOST_VOTES || timing->votes == -MOST_VOTES;
    return (uint32_t)(clear ? RUNS_A_TRIAL_WHEN_CLEAR : RUNS_A_TRIAL) - 1 - timing->runs;
}

void add_loop_timing(loop_timings *timings, const tbdr_shader *shader) {
    timings->shaders[timings->added++ % TIMED_SHADERS] = (loop_timing){.shader = shader};
}

bool begin_timed_run(loop_timing *timing) {
    if (runs_until_trial(timing) <= 1) timing->start_seconds = platform_seconds();
    return (timing->votes > 0) != (runs_until_trial(timing) == 0);
}

void end_timed_run(loop_timing *timing, uint64_t issued) {
    const uint32_t until_trial = runs_until_trial(timing);
    timing->runs++;
    if (until_trial > 1) return;
    const double cost = (platform_seconds() - timing->start_seconds) / (double)max_u64(issued, 1);
    if (until_trial == 1) {
        timing->usual_cost = cost;
        return;
    }
    const bool aside_won = (cost < timing->usual_cost) != (timing->votes > 0);
    timing->votes = max_i32(min_i32(timing->votes + (aside_won ? 1 : -1), MOST_VOTES), -MOST_VOTES);
    timing->runs = 0;
}
