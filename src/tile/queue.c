/* Fragments that are shaded in order wait here until they fill a run, or their draw ends. */
#include "tile/worker.h"

void shade_queued_run(tile_worker *worker, const quad_run *run) {
    const draw_state *const state = run->draw->state;
    if (worker->needs_owners) shade_owners(worker, run);
    const uint32_t shaded = shade_run(worker, run);
    if (state->tests_late)
        count(worker, TBDR_COUNTER_FRAGMENTS_SHADED_LATE, shaded);
    else if (state->blends || state->reads_tile)
        count(worker, TBDR_COUNTER_FRAGMENTS_SHADED_BLENDED, shaded);
}

void shade_queue(tile_worker *worker) {
    quad_queue *const queue = &worker->queue;
    const draw_state *const state = worker->draw->state;
    shade_queued_run(worker, &(quad_run){worker->draw, queue->triangles, queue->spots, queue->count, false});
    if (must_wait(state)) memset(queue->waiting, 0, tile_quads(&worker->tile) * sizeof *queue->waiting);
    queue->count = 0;
}
