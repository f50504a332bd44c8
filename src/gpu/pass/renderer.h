/* Runs a recorded render pass. Start reading this folder at run_render_pass() in renderer.c. Skip any line
 * with SHORTCUT in it: the plain code after it does the same.
 *
 * A *render pass* is a list of draws into some images, its *attachments*. Each attachment has a *load op*,
 * which says whether it starts cleared or with its old contents, and a *store op*, which says whether the
 * result is kept or discarded. A *transient* one is never loaded or kept, so a tiler gives it no DRAM.
 * To smooth edges, a pixel may have two or four *samples*, each with its own colour and depth. To *resolve*
 * an attachment is to write one value for each pixel's samples, such as their average, to another image.
 *
 * A device's *profile* describes the hardware, and names its architecture:
 *
 *     tbr    a tiler. It draws the screen one small tile at a time, usually 16x16 pixels, so that the
 *            tile's attachments fit in memory on the chip, and only the finished tile goes to DRAM
 *     tbdr   a tiler that also removes hidden surfaces before it shades: see ../tile/visibility.h
 *     imr    immediate mode, with no tiles: see immediate.h
 *
 * A tiler does a pass in two phases, with the *parameter buffer* in DRAM between them. If the buffer fills,
 * the first phase pauses while the second empties it, which is a *partial render*.
 *
 *     run_geometry_phase()            shades the vertices, and culls and clips the triangles
 *       write_chunk_to_parameters()   writes what survives to the buffer
 *         run_tile_phase()            only if the buffer is full
 *     run_tile_phase()
 *       bin_triangles()               gives each tile the list of the triangles that meet it
 *       render_tile()                 draws one tile from its list: see ../tile/tile.h
 *
 * Phones depart from this in several ways, which a first reading can skip: see ../state/tiling.h.
 *
 * Two machines appear in this code. The *model* is the GPU whose DRAM bytes are counted, or *billed*. The
 * *host* is the computer that runs it. Each byte is billed to a *stream* that says what it was for: here,
 * `parameter`, `attachment`, `resolve`, `spill` or `metadata`.
 *
 * Each piece of the model's work *logs* its memory requests. A small L1 cache drops a read that the same
 * piece has just made. Later the logs are *replayed* in one fixed order, and what reaches DRAM is billed. So
 * the host's threads may work in any order, and the bill is the same. Most requests go through the L2 cache,
 * which is emptied at the end of each phase, but a tile's loads and stores go past it. If the profile says
 * that the L2 *persists*, it is never emptied, and those go through it too.
 *
 * Three more words. A pass with several *views*, such as two eyes, draws each into its own layer of the
 * attachments. An attachment's *slot* is its number in the pass. An *observer* is a tool that asks to be
 * told of each step, and changes none. */
#ifndef TBDR_PASS_RENDERER_H
#define TBDR_PASS_RENDERER_H

#include "geometry/chunk.h"
#include "memory/memory.h"
#include "tile/tile.h"

typedef struct render_thread {
    geometry_worker *geometry;
    tile_worker *tiles;
} render_thread;

/* A device's means of running passes. The arrays and arenas are host memory that one pass leaves for the
 * next. */
typedef struct renderer {
    const tbdr_profile *profile;
    const tbdr_allocator *heap;
    memory_system *memory;
    core_array *cores;
    parameter_buffer parameters;
    struct immediate_mode *immediate; /* null until a pass runs under imr */

    ARRAY_OF(render_thread) threads;
    ARRAY_OF(chunk) chunks;          /* that the geometry phase is running */
    ARRAY_OF(uint32_t) list_ends;    /* for binning */
    ARRAY_OF(request_list) waiting;  /* logs to be replayed, in order */
    ARRAY_OF(bool) stored_positions; /* by place in the parameter buffer: see indexed_vertices.c */
    arena chunk_outputs[2];
    arena render_lists; /* what one render makes beside the tiles' lists */
    arena geometry_logs;
    arena tile_logs[2]; /* plain code uses the first alone */
} renderer;

typedef struct render_result {
    work_fault fault;
    attachment_use use;
    uint32_t partial_renders;
    uint64_t parameter_peak_bytes;
    uint64_t transient_footprint_bytes; /* the room in DRAM that spilling transient attachments took */
} render_result;

/* The draw whose vertices are being stored by index: see indexed_vertices.h. */
typedef struct indexed_draw {
    const draw *draw;
    bool fits;
    uint32_t lowest_index;
    uint64_t position_bytes; /* of one instance in one view */
    uint64_t view_bytes;     /* the same, with the varyings */
    /* The instances that were last given room, and when */
    uint32_t first_instance;
    uint32_t instance_count;
    uint32_t render;
} indexed_draw;

/* A pass, and how far it has got. */
typedef struct running_pass {
    renderer *renderer;
    const render_pass *pass;
    render_result *result;
    uint32_t renders; /* begun so far: see ../tile/render.h */
    uint64_t triangles_binned;
    bool writes_memory; /* some draw's fragment shader does, so the order of tiles matters */
    /* For the ways of ../state/tiling.h. The pointers are null but during a render that has such things */
    indexed_draw indexed;
    const struct hierarchical_lists *hierarchy;
    struct visibility_stream *streams; /* by bin */
    const struct low_depths *low_depths;
} running_pass;

void renderer_init(renderer *renderer, const tbdr_device_desc *desc, memory_system *memory,
                   core_array *cores);
void renderer_destroy(renderer *renderer);

/* After a shader fault, or if memory runs out once drawing has begun, the pass's targets read as zero. */
tbdr_error run_render_pass(renderer *renderer, const render_pass *pass, render_result *result);

/* ---- Logs that wait for their replay ---- */

/* The log for requests that belong to no chunk or tile. Only one thread may be running. */
HOT_INLINE request_log *serial_log(const renderer *renderer) { return &renderer->cores->cores[0].log; }

/* False without memory. */
bool add_waiting_log(renderer *renderer, request_list requests);
void replay_waiting_logs(renderer *renderer);

/* An observer of both triangles and transfers wants them interleaved, so the host then lets nothing wait. */
bool is_observed_in_step(const renderer *renderer);

#endif
