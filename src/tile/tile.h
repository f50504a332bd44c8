/* The tile phase: each tile is loaded or cleared, drawn from its list, and stored or dropped. */
#ifndef TBDR_TILE_TILE_H
#define TBDR_TILE_TILE_H

#include "geometry/parameters.h"
#include "state/shader_core.h"

/* Under imr: the requests of one batch of triangles in one block of the screen. */
typedef struct batch_requests {
    request_span span;
    uint32_t batch;
} batch_requests;

/* One trip over all the tiles. A pass makes several if its parameter buffer fills. */
typedef struct render {
    const render_pass *pass;
    const parameter_buffer *parameters;
    bool first;
    bool last;
    uint32_t longest_list;
    uint32_t
        valid_signatures[2]; /* bit n: those of colour n, and of its resolve target, are from this grid */
    bool eliminates_stores;
    /* Under imr, tile t leaves its batches' requests from place list_starts[t] + t on, and those of its
     * resolve in the place after its list. */
    batch_requests *batches;
    uint32_t resolve_batch;
    arena *logs;
} render;

/* What a pass's fragments did to its attachments. Bit n is attachment n. */
typedef struct attachment_use {
    uint32_t touched;
    uint32_t load_needed;
} attachment_use;

typedef struct tile_worker tile_worker;

tile_worker *tile_worker_create(const tbdr_allocator *heap, shader_core *core);
void tile_worker_destroy(tile_worker *worker, const tbdr_allocator *heap);

/* Fits the worker to a render. False without memory. */
bool tile_worker_prepare(tile_worker *worker, const tbdr_allocator *heap, const render *render);

/* Leaves the tile's requests in the core's log, or under imr in `batches`. */
void render_tile(tile_worker *worker, uint32_t index);

/* Adds what the worker has seen since it was prepared. */
void tile_worker_report(const tile_worker *worker, attachment_use *use);

#endif
