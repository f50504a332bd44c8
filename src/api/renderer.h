/* Runs a recorded render pass: geometry into the parameter buffer, then the tiles.
 *
 * Both phases go in *waves*. The threads run a wave's work items in any order, and its logs are then replayed
 * through the L2 in the model's order. How long a wave is changes no count; it only bounds the host's memory.
 */
#ifndef TBDR_API_RENDERER_H
#define TBDR_API_RENDERER_H

#include "geometry/chunk.h"
#include "memory/memory.h"
#include "tile/tile.h"

typedef struct render_thread {
    geometry_worker *geometry;
    tile_worker *tiles;
} render_thread;

/* The host memory that passes reuse. */
typedef struct renderer {
    const tbdr_device_desc *desc;
    const tbdr_allocator *heap;
    memory_system *memory;
    core_array *cores;
    ARRAY_OF(render_thread) threads;
    ARRAY_OF(chunk) wave;
    parameter_buffer parameters;
    /* A partial render in mid-wave leaves that wave's later outputs alive, so there are two arenas to take
     * turns. */
    arena outputs[2];
    arena geometry_logs;
    arena tile_logs[2];           /* one wave's are replayed while the next one's are written */
    ARRAY_OF(request_span) spans; /* waiting to be replayed */
    /* Under imr */
    ARRAY_OF(batch_requests) fetches; /* of the chunks since the last render */
    ARRAY_OF(batch_requests) batches;
    ARRAY_OF(uint32_t) batch_starts;
} renderer;

typedef struct render_result {
    work_fault fault;
    attachment_use use;
    uint32_t partial_renders;
    uint64_t parameter_peak_bytes;
    uint64_t spill_bytes; /* of DRAM that transient attachments needed after all */
} render_result;

void renderer_init(renderer *renderer, const tbdr_device_desc *desc, memory_system *memory,
                   core_array *cores);
void renderer_destroy(renderer *renderer);

/* After a shader fault, or if memory runs out once drawing has begun, the pass's targets read as zero. */
tbdr_error run_render_pass(renderer *renderer, const render_pass *pass, render_result *result);

/* ---- Between renderer.c, tile_phase.c and targets.c ---- */

typedef struct pass_run {
    renderer *renderer;
    const render_pass *pass;
    render_result *result;
    uint32_t renders;     /* begun so far */
    uint32_t batch_count; /* under imr, since the last render */
    uint64_t triangles_binned;
} pass_run;

/* Draws the tiles from the parameter buffer, and empties it. */
tbdr_error run_tile_phase(pass_run *run, bool last);

/* Replays the waiting spans. */
void replay_spans(renderer *renderer);
bool add_span(renderer *renderer, request_span span);

/* Allocates what a render will read and write, and notes the new state of its images. False without memory.
 */
bool prepare_targets(pass_run *run, render *render);
void finish_targets(pass_run *run);
void zero_targets(pass_run *run);

#endif
