/* The geometry phase works in chunks: up to 512 consecutive primitives of one draw, instance after instance.
 * Chunks are independent, so they run on any thread. */
#ifndef TBDR_GEOMETRY_CHUNK_H
#define TBDR_GEOMETRY_CHUNK_H

#include "geometry/parameters.h"
#include "state/shader_core.h"

enum { CHUNK_PRIMITIVES = 512 };

/* Where a chunk begins. */
typedef struct chunk_cursor {
    size_t draw;
    uint32_t instance; /* counted from the draw's first */
    uint32_t primitive;
    uint32_t strip_start; /* the element after the last restart of an indexed strip */
    uint32_t number;
} chunk_cursor;

typedef struct chunk {
    chunk_cursor start;
    uint32_t primitive_count;
    request_span requests;
    chunk_output outputs[TBDR_MAX_VIEWS];
} chunk;

/* Takes the next chunk of the pass. False when none is left. */
bool take_chunk(const render_pass *pass, chunk_cursor *cursor, chunk *chunk);

/* One thread's working memory. It starts as zeros. */
typedef struct geometry_worker geometry_worker;
geometry_worker *geometry_worker_create(const tbdr_allocator *heap);

/* Fills the chunk's outputs and requests. Failures are left in the core. */
void run_chunk(geometry_worker *worker, shader_core *core, const render_pass *pass, chunk *chunk,
               arena *outputs, arena *logs);

#endif
