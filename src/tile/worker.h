/* A tile on its way through the stages: set-up, rasterising, visibility, shading and output. */
#ifndef TBDR_TILE_WORKER_H
#define TBDR_TILE_WORKER_H

#include "tile/tile.h"
#include "tile/tile_memory.h"
#include "tile/turns.h"

enum {
    RUN_QUADS = 2 * TBDR_RUN_GROUPS,
    MAX_TILE_BLOCKS = MAX_TILE_PIXELS / TBDR_LANES,
    MAX_OWNED_QUADS = MAX_TILE_PIXELS * MAX_SAMPLES
};

/* What shading needs of a triangle. Its planes are anchored at its first vertex, and positions relative to
 * that are whole numbers of subpixels that a float holds exactly, so no result depends on the tile. */
typedef struct tile_triangle {
    float offset_x; /* from the first vertex to the centre of the tile's first pixel */
    float offset_y;
    float inverse_w;
    float depth;
    float weight_slopes[4]; /* of the second vertex's weight over w, along x and y; then of the third's */
    float inverse_w_slopes[2];
    float depth_slopes[2];
    const float *varyings[3]; /* of each vertex, once the triangle has been shaded */
} tile_triangle;

/* Where the host keeps what set-up needs of eight list entries. */
typedef struct located_entries {
    int32_t corners[3][TBDR_LANES]; /* bytes from `vertices` to each one's vertex */
    const uint8_t *vertices[TBDR_LANES];
    const draw_state *states[TBDR_LANES];
    uint32_t position_offsets[TBDR_LANES];
    uint32_t list_place; /* of the first */
} located_entries;

/* Eight triangles, ready to rasterise. Edge values are in units of a pixel's step. */
typedef struct triangle_setup {
    int32_t edges[MAX_SAMPLES][3][TBDR_LANES]; /* at each sample of the tile's first pixel */
    int32_t steps_x[3][TBDR_LANES];
    int32_t steps_y[3][TBDR_LANES];
    int32_t numbers[TBDR_LANES];                  /* in the worker's `triangles` */
    float depth_plane[5][TBDR_LANES];             /* depth, its slopes, and the offsets of tile_triangle */
    float sample_depths[MAX_SAMPLES][TBDR_LANES]; /* from a pixel's centre to each sample */
    int32_t box_min[2][TBDR_LANES];               /* in pixels of the tile, and within the scissor */
    int32_t box_max[2][TBDR_LANES];
    float depth_extremes[TBDR_LANES + 1]
                        [4]; /* of a triangle that covers the tile: its lowest and highest there */
    uint32_t covers_tile;    /* bit n: triangle n covers every sample */
    uint32_t count;
    uint32_t first_triangle; /* in the worker's `triangles` */
} triangle_setup;

/* One triangle's work in one block. */
typedef struct block_visit {
    uint16_t place; /* in a plane */
    uint16_t word;  /* in `words`, of the first sample */
} block_visit;

/* See spans.h. Each triangle's rows and blocks are counted from the first block row of its box. */
enum { BAND_BLOCKS = 32 };
typedef struct tile_spans {
    int32_t words[MAX_SAMPLES][MAX_TILE_SIZE / 2][TBDR_LANES];  /* by block row */
    uint32_t blocks[MAX_TILE_BLOCKS / BAND_BLOCKS][TBDR_LANES]; /* those that a span may meet, a bit each */
    uint32_t first_block[TBDR_LANES];
    block_visit visits[(MAX_TILE_BLOCKS + 1) * TBDR_LANES];
    uint32_t visit_count;
    uint32_t bands; /* of `blocks`; 0 until the spans are found */
} tile_spans;

/* Quads to shade. A *spot* is a quad's place in the tile, with its samples above that. */
enum { SPOT_SAMPLES_SHIFT = 16 };
HOT_INLINE uint32_t make_spot(uint32_t quad, sample_mask samples) {
    return quad | samples << SPOT_SAMPLES_SHIFT;
}
HOT_INLINE uint32_t spot_quad(uint32_t spot) { return spot & 0xffff; }
HOT_INLINE sample_mask spot_samples(uint32_t spot) { return spot >> SPOT_SAMPLES_SHIFT; }

/* A group's words in a plane, or in any table that is laid out as one. */
HOT_INLINE i32x8 load_at_spots(const void *plane, const uint32_t spots[2]) {
    const int32_t *const words = plane;
    return i32x8_load_quads(&words[(size_t)spot_quad(spots[0]) * QUAD_LANES],
                            &words[(size_t)spot_quad(spots[1]) * QUAD_LANES]);
}

/* Up to RUN_QUADS quads of one draw. There is room to add one if the count is odd. */
typedef struct quad_run {
    const draw *draw;
    uint32_t *triangles;
    uint32_t *spots;
    uint32_t count;
    bool solid; /* a shortcut: whole quads of `triangles[0]`, one after another, and RUN_QUADS of them */
} quad_run;

HOT_INLINE uint32_t run_triangle(const quad_run *run, size_t quad) {
    return run->triangles[run->solid ? 0 : quad];
}

/* What becomes of a draw's fragments in this tile. */
typedef enum fragment_path {
    PATH_DEPTH_ONLY, /* tested, and never shaded */
    PATH_DEFERRED,   /* tested, and noted as the owner */
    PATH_QUEUED      /* shaded in order */
} fragment_path;

/* Quads that wait to fill a run. */
typedef struct quad_queue {
    uint32_t triangles[RUN_QUADS + 2];
    uint32_t spots[RUN_QUADS + 2];
    uint16_t covered[RUN_QUADS + 2]; /* before the early test */
    uint32_t count;
    uint16_t waiting[MAX_TILE_QUADS]; /* by quad, where a later fragment must see an earlier one's result */
} quad_queue;

enum { IMR_BLOCK_QUADS = IMR_BLOCK_SIZE * IMR_BLOCK_SIZE / QUAD_LANES };

/* Which samples the fragments have read and written, by attachment and quad. */
typedef struct access_record {
    uint32_t slots; /* the attachments that are being followed */
    uint32_t loads; /* the colour attachments that this tile loaded */
    uint16_t replaced[TBDR_MAX_COLOR_ATTACHMENTS][MAX_TILE_QUADS];
    /* Under imr, by the running batch */
    uint64_t quads[ATTACHMENT_SLOTS];
    uint16_t read[ATTACHMENT_SLOTS][IMR_BLOCK_QUADS];
    uint16_t written[ATTACHMENT_SLOTS][IMR_BLOCK_QUADS];
} access_record;

/* See sheet.h. */
typedef struct sheet_state {
    uint32_t depth_triangle; /* whose depth every sample has, whatever the planes say; or 0 */
    uint32_t owner_triangle;
    const draw_state *depth_state;
    int32_t lowest_depth;
    int32_t highest_depth;
    bool bounded;
    bool stale;          /* samples have been written since the bounds were found */
    bool owners_written; /* the owner planes may hold something */
} sheet_state;

/* A draw that was deferred in this tile. */
typedef struct deferred_draw {
    const draw *draw;
    uint32_t end_triangle; /* its triangles are numbered below this, and after those of the draw before */
} deferred_draw;

struct tile_worker { /* NOLINT(clang-analyzer-optin.performance.Padding): one a thread, grouped by stage */
    /* By place in a plane: each pixel's position in the tile, in pixels and in subpixels */
    _Alignas(HEAP_ALIGNMENT) int32_t pixel_x[MAX_TILE_PIXELS];
    int32_t pixel_y[MAX_TILE_PIXELS];
    int32_t span_probes[MAX_TILE_PIXELS];
    float subpixel_x[MAX_TILE_PIXELS];
    float subpixel_y[MAX_TILE_PIXELS];
    uint32_t whole_spots[MAX_TILE_QUADS];
    tile_grid tables_grid; /* what these tables were made for */
    uint32_t tables_samples;

    /* A run's barycentric weights of the second and third vertex */
    _Alignas(HEAP_ALIGNMENT) float weights[2][TBDR_RUN_LANES];
    _Alignas(HEAP_ALIGNMENT) triangle_setup setup;
    _Alignas(HEAP_ALIGNMENT) tile_spans spans;
    _Alignas(HEAP_ALIGNMENT) located_entries next_entries;
    turns turns;

    shader_core *core;
    const render *render;
    tile_memory tile;
    ARRAY_OF(int32_t) tile_storage;
    const list_entry *list;            /* this tile's */
    ARRAY_OF(tile_triangle) triangles; /* number n is entry n - 1 of the list, and 0 is no triangle */
    ARRAY_OF(uint8_t) has_varyings;    /* by triangle */
    ARRAY_OF(deferred_draw) draws;

    /* The draw being rasterised */
    const draw *draw;
    fragment_path path;
    bool needs_owners;   /* its fragments need the colours beneath them */
    bool general_raster; /* the rasteriser's shortcut does not apply */
    quad_queue queue;
    const quad_run *run; /* the one being shaded */

    /* Hidden-surface removal */
    uint32_t owned_channels; /* the channels that deferred draws write */
    bool has_owners;         /* false only if no sample has an owner */
    uint32_t owned_triangles[2][MAX_OWNED_QUADS + TBDR_LANES];
    uint32_t owned_spots[2][MAX_OWNED_QUADS + 2 * TBDR_LANES];

    sheet_state sheet;
    access_record access;
    attachment_use use;
};

HOT_INLINE void count(const tile_worker *worker, tbdr_counter counter, uint64_t amount) {
    worker->core->counts.counters[counter] += amount;
}
HOT_INLINE bool is_immediate(const tile_worker *worker) { return worker->tile.pass->arch == TBDR_ARCH_IMR; }
HOT_INLINE memory_port parameter_port(void) { return (memory_port){PARAMETER_SLOT, TBDR_STREAM_PARAMETER}; }
HOT_INLINE const chunk_output *chunk_of(const tile_worker *worker, list_entry entry) {
    return &worker->render->parameters->chunks.items[entry_chunk(entry)];
}

HOT_INLINE list_entry entry_of(const tile_worker *worker, uint32_t triangle) {
    return worker->list[triangle - 1];
}

/* setup.c: reads `count` list entries from `list_place` into `setup` and `triangles`. */
void set_up_triangles(tile_worker *worker, uint32_t list_place, uint32_t count);

/* raster.c and raster_general.c: each finds and tests the samples of some triangles in `setup`, all of the
 * current draw, and sends them down its path. */
void rasterize_triangles(tile_worker *worker, uint32_t first_lane, uint32_t end_lane);
void rasterize_in_general(tile_worker *worker, uint32_t first_lane, uint32_t end_lane);

/* queue.c */
void shade_queue(tile_worker *worker);
void shade_queued_run(tile_worker *worker, const quad_run *run);

HOT_INLINE void append_quad(tile_worker *worker, uint32_t triangle, uint32_t spot, sample_mask covered) {
    quad_queue *const queue = &worker->queue;
    queue->triangles[queue->count] = triangle;
    queue->spots[queue->count] = spot;
    queue->covered[queue->count] = (uint16_t)covered;
    if (++queue->count == RUN_QUADS) shade_queue(worker);
}

/* The lanes of a group read the tile all at once, so one that does cannot hold two quads at one place. The
 * second then waits for the next group. */
HOT_INLINE void queue_quad(tile_worker *worker, uint32_t triangle, uint32_t quad, sample_mask samples,
                           sample_mask covered) {
    const draw_state *const state = worker->draw->state;
    quad_queue *const queue = &worker->queue;
    const uint32_t previous = queue->count - queue->count % 2;
    if ((state->blends | state->tests_late) && spot_quad(queue->spots[previous]) == quad &&
        previous != queue->count)
        append_quad(worker, queue->triangles[previous], make_spot(quad, 0), 0);
    if (state->tests_late | state->reads_tile) queue->waiting[quad] |= (uint16_t)samples;
    append_quad(worker, triangle, make_spot(quad, samples), covered);
}

HOT_INLINE bool must_wait(const draw_state *state) { return state->tests_late || state->reads_tile; }

/* For a block's two quads. A fragment that tests late waits for earlier ones at its samples; one that reads
 * the tile, at its quad. */
HOT_INLINE void wait_for_earlier_fragments(tile_worker *worker, size_t first_quad,
                                           const sample_mask covered[2]) {
    const bool reads_tile = worker->draw->state->reads_tile;
    UNROLLED for (size_t half = 0; half < 2; half++) {
        const sample_mask needed = reads_tile && covered[half] ? worker->tile.all_samples : covered[half];
        if (worker->queue.waiting[first_quad + half] & needed) shade_queue(worker);
    }
}

/* What the rasteriser covered of a quad of the queued run that is being shaded. */
HOT_INLINE sample_mask covered_samples(const tile_worker *worker, uint32_t quad) {
    return quad < worker->run->count ? worker->queue.covered[quad] : 0;
}

/* visibility.c: shades the owners of a run's quads, or with a null run of the whole tile. */
void shade_owners(tile_worker *worker, const quad_run *run);

/* shade.c: interpolates, runs the fragment shader and writes the results. Returns the pixels shaded. */
uint32_t shade_run(tile_worker *worker, const quad_run *run);

/* varyings.c: finds and bills the varyings of the run's triangles that this tile has not shaded yet. */
void fetch_varyings(tile_worker *worker, const quad_run *run);

/* interpolate.c: each fills the shader's input rows for a run. */
void interpolate_varyings(tile_worker *worker, const quad_run *run);
void load_built_ins(tbdr_shader_context *context);

/* late_test.c: takes the samples that are discarded or fail out of these groups' spots. */
void test_late(tile_worker *worker, const quad_run *run, uint32_t first_group, uint32_t end_group);

/* output.c: blends these groups' colours into tile memory. */
void write_colors(tile_worker *worker, const quad_run *run, uint32_t first_group, uint32_t end_group);

/* load_store.c */
void tile_begin(tile_worker *worker);
void tile_end(tile_worker *worker);

/* access.c: follows the attachments, to bill them under imr and else to learn whether a load was needed. */
void access_begin_tile(tile_worker *worker);
void note_access(tile_worker *worker, uint32_t slot, uint32_t quad, sample_mask read, sample_mask written);
void access_end_tile(tile_worker *worker);
void access_end_batch(tile_worker *worker, uint32_t place, uint32_t batch);

/* events.c */
tbdr_tile_event describe_tile(const tile_worker *worker);
tbdr_triangle_event describe_tile_triangle(const tile_worker *worker, uint32_t triangle);

#endif
