/* What geometry leaves for the tiles: the parameter buffer.
 *
 * In the model, each chunk writes the positions of its surviving vertices and then their varyings, each
 * starting on a line. The tile lists follow the last chunk, one after another. */
#ifndef TBDR_GEOMETRY_PARAMETERS_H
#define TBDR_GEOMETRY_PARAMETERS_H

#include "state/render_pass.h"

enum { POSITION_BYTES = 16, LIST_ENTRY_BYTES = 8 };

/* Positions stay within this many pixels of the origin, so a difference of two fits in 25 bits of subpixels
 * with its sign. Only what reaches beyond the guard band has to be clipped at the sides. */
enum { GUARD_BAND_PIXELS = 32000 };

typedef struct screen_vertex {
    int32_t x_subpixels;
    int32_t y_subpixels;
    float depth;
    float inverse_w;
} screen_vertex;

/* A list entry: three vertices of a chunk in clockwise order on screen, the facing, and the chunk. */
typedef uint64_t list_entry;
enum { ENTRY_VERTEX_BITS = 13, ENTRY_BACK_BIT = 39, ENTRY_CHUNK_SHIFT = 40, MAX_ENTRY_CHUNKS = 1 << 24 };

HOT_INLINE uint32_t entry_vertex(list_entry entry, uint32_t corner) {
    return (uint32_t)(entry >> corner * ENTRY_VERTEX_BITS) % (1 << ENTRY_VERTEX_BITS);
}
HOT_INLINE bool entry_faces_back(list_entry entry) { return entry >> ENTRY_BACK_BIT & 1; }
HOT_INLINE uint32_t entry_chunk(list_entry entry) { return (uint32_t)(entry >> ENTRY_CHUNK_SHIFT); }

/* Which tiles a triangle meets. Within a box of 4x4 tiles from `first_tile`, bit 4y + x says so. A triangle
 * with a larger box has LARGE_COVER and the number of its tiles, and they are found again when needed. */
typedef struct tile_cover {
    uint32_t first_tile;
    uint32_t tiles;
} tile_cover;
#define LARGE_COVER 0x80000000u

HOT_INLINE uint32_t cover_size(tile_cover cover) {
    return cover.tiles & LARGE_COVER ? cover.tiles & ~LARGE_COVER : count_bits(cover.tiles);
}

typedef struct binned_triangle {
    list_entry entry; /* without its chunk */
    tile_cover cover;
} binned_triangle;

typedef struct triangle_source {
    uint32_t instance;
    uint32_t primitive;
} triangle_source;

/* What one chunk left in one view; or a part of that, where a partial render cut it in two. */
typedef struct chunk_output {
    const draw *draw;
    const draw_state *state; /* the draw's */
    const screen_vertex *vertices;
    const float *varyings; /* `host_floats` a vertex */
    uint32_t host_floats;
    uint32_t position_offset; /* in the modelled parameter buffer */
    uint32_t varying_offset;
    uint32_t view;
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t imr_batch; /* under imr, an output is cut into batches, and this is the batch's number */
    const binned_triangle *triangles;
    uint64_t entry_count;
    const triangle_source *sources; /* by triangle, for an observer; else null */
    uint64_t first_serial;
} chunk_output;

/* The chunks since the last render, and each tile's list in the order of submission. */
typedef struct parameter_buffer {
    ARRAY_OF(chunk_output) chunks;
    uint64_t vertex_bytes; /* in the model; the lists begin here */
    uint64_t entry_count;
    ARRAY_OF(list_entry) entries;
    ARRAY_OF(uint32_t) entry_triangles; /* for an observer: each entry's triangle within its chunk */
    ARRAY_OF(uint32_t) list_starts;     /* by tile, and one more */
    ARRAY_OF(uint32_t) cursors;         /* by slice of the chunks, then by tile */
} parameter_buffer;

HOT_INLINE uint64_t parameter_bytes_used(const parameter_buffer *parameters) {
    return parameters->vertex_bytes + parameters->entry_count * LIST_ENTRY_BYTES;
}

/* Sorts the chunks' triangles into the tile lists. False without memory. */
bool build_tile_lists(parameter_buffer *parameters, const render_pass *pass, const tbdr_allocator *heap,
                      thread_pool *pool, uint32_t threads, bool observed);

tbdr_triangle_event describe_triangle(const chunk_output *chunk, uint32_t triangle);

#endif
