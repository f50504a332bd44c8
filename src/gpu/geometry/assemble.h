/* Primitive assembly: turns a chunk's indices into a list of distinct vertices, and the primitives between
 * them. A draw's *elements* are its indices, or without those its vertices. */
#ifndef TBDR_GEOMETRY_ASSEMBLE_H
#define TBDR_GEOMETRY_ASSEMBLE_H

#include "geometry/parameters.h"
#include "geometry/setting.h"

/* Where a chunk begins. */
typedef struct chunk_cursor {
    size_t draw;
    uint32_t instance; /* counted from the draw's first */
    uint32_t primitive;
    uint32_t strip_start; /* the element after the last restart of an indexed strip or fan */
    uint32_t number;
    uint32_t skipped;           /* places before `primitive` that restarts took, if a shader needs to know */
    uint64_t primitives_before; /* in the pass */
} chunk_cursor;

/* Moves the cursor past the pass's next chunk, and returns the number of its primitives: 0 if none
 * is left. */
uint32_t cut_chunk(const render_pass *pass, chunk_cursor *cursor);

/* Vertices for a shader to run on. The arrays of these lists have room for a last vector that runs over. */
typedef struct vertex_list {
    uint32_t count;
    uint32_t indices[CHUNK_VERTICES + TBDR_LANES];
    uint32_t instances[CHUNK_VERTICES + TBDR_LANES];
} vertex_list;

typedef struct primitive_list {
    uint32_t count;
    uint16_t corners[CHUNK_PRIMITIVES + TBDR_LANES]
                    [3]; /* places in the vertex list; a line or point repeats its last */
    triangle_source sources[CHUNK_PRIMITIVES]; /* if keeps_sources() */
} primitive_list;

/* Reads the indices, and lists each distinct vertex of each instance once, in ascending order. */
void assemble_primitives(const chunk_setting *setting, chunk_cursor start, uint32_t primitive_count,
                         vertex_list *vertices, primitive_list *primitives);

/* ---- For ../state/tiling.h ---- */

/* A primitive's number within the chunk that begins at `start`. */
uint32_t number_in_chunk(const draw *draw, chunk_cursor start, triangle_source source);

/* Bills another reading of the indices of the primitive with that number, if its draw has any. */
void read_indices_again(request_log *log, const draw *draw, chunk_cursor start, uint32_t number);

/* The vertices from a draw's lowest to its highest. A driver works that out on the CPU, so it is
 * not billed. */
typedef struct index_span {
    uint32_t lowest;
    uint64_t count;
} index_span;

index_span span_of_indices(const draw *draw);

#endif
