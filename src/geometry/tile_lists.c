/* Builds the tile lists with a counting sort. The chunks are cut into slices, one for a thread: each counts
 * its entries by tile, the counts become places, and each then writes its entries there. */
#include "geometry/edges.h"

/* With shorter lists, the slices would take turns at the same lines of the host's cache. */
enum { MAX_SLICES = 16, FEWEST_ENTRIES_A_SLICE = 4096, FEWEST_ENTRIES_A_LIST = 12 };

typedef struct list_job {
    parameter_buffer *parameters;
    const render_pass *pass;
    size_t first_chunks[MAX_SLICES + 1];
    bool observed;
} list_job;

/* Either counts one triangle in each of its tiles, or writes it there. */
typedef struct list_visit {
    uint32_t *cursors;
    list_entry *entries;
    uint32_t *entry_triangles;
    list_entry entry;
    uint32_t triangle;
} list_visit;

HOT_INLINE void visit_tile(const list_visit *visit, uint32_t tile, bool writes) {
    const uint32_t place = visit->cursors[tile]++;
    if (!writes) return;
    visit->entries[place] = visit->entry;
    if (UNLIKELY(visit->entry_triangles != NULL)) visit->entry_triangles[place] = visit->triangle;
}

static void corners_of(const chunk_output *chunk, list_entry entry, screen_point corners[3]) {
    for (uint32_t n = 0; n < 3; n++) {
        const screen_vertex *const vertex = &chunk->vertices[entry_vertex(entry, n)];
        corners[n] = (screen_point){vertex->x_subpixels, vertex->y_subpixels};
    }
}

HOT_INLINE void visit_large_triangle(const list_visit *visit, const render_pass *pass,
                                     const chunk_output *chunk, bool writes) {
    screen_point corners[3];
    corners_of(chunk, visit->entry, corners);
    tile_walk walk;
    tile_walk_init(&walk, corners, pass, &chunk->draw->state->bounds);
    for (int32_t row = walk.min[1]; row <= walk.max[1]; row++) {
        const tile_span span = tile_walk_row(&walk, row);
        const uint32_t row_start = (chunk->view * pass->grid.rows + (uint32_t)row) * pass->grid.columns;
        for (int32_t column = span.first; column <= span.last; column++)
            visit_tile(visit, row_start + (uint32_t)column, writes);
    }
}

HOT_INLINE void visit_slice(const list_job *job, uint32_t slice, bool writes) {
    const parameter_buffer *const parameters = job->parameters;
    const uint32_t columns = job->pass->grid.columns;
    list_visit visit = {.cursors = &parameters->cursors.items[(size_t)slice * pass_tile_count(job->pass)],
                        .entries = parameters->entries.items,
                        .entry_triangles = job->observed ? parameters->entry_triangles.items : NULL};
    for (size_t c = job->first_chunks[slice]; c < job->first_chunks[slice + 1]; c++) {
        const chunk_output chunk = parameters->chunks.items[c];
        const chunk_output *const next =
            &parameters->chunks.items[min_u64(c + 1, parameters->chunks.count - 1)];
        for (uint32_t i = 0; i < next->triangle_count; i += 4) __builtin_prefetch(&next->triangles[i]);
        for (visit.triangle = 0; visit.triangle < chunk.triangle_count; visit.triangle++) {
            const binned_triangle triangle = chunk.triangles[visit.triangle];
            visit.entry = triangle.entry | (uint64_t)c << ENTRY_CHUNK_SHIFT;
            if (UNLIKELY(triangle.cover.tiles & LARGE_COVER))
                visit_large_triangle(&visit, job->pass, &parameters->chunks.items[c], writes);
            else
                FOR_EACH_BIT (bit, triangle.cover.tiles)
                    visit_tile(&visit,
                               triangle.cover.first_tile + (uint32_t)bit / 4 * columns + (uint32_t)bit % 4,
                               writes);
        }
    }
}

static void count_slice(void *user, uint32_t slice, uint32_t thread) {
    (void)thread;
    const list_job *const job = user;
    const size_t tiles = pass_tile_count(job->pass);
    memset(&job->parameters->cursors.items[slice * tiles], 0, tiles * sizeof(uint32_t));
    visit_slice(job, slice, false);
}

static void write_slice(void *user, uint32_t slice, uint32_t thread) {
    (void)thread;
    visit_slice(user, slice, true);
}

static void cut_slices(list_job *job, uint32_t slices) {
    const parameter_buffer *const parameters = job->parameters;
    uint64_t entries = 0;
    size_t chunk = 0;
    for (uint32_t slice = 1; slice < slices; slice++) {
        while (entries < parameters->entry_count * slice / slices)
            entries += parameters->chunks.items[chunk++].entry_count;
        job->first_chunks[slice] = chunk;
    }
    job->first_chunks[slices] = parameters->chunks.count;
}

static void place_lists(parameter_buffer *parameters, size_t tiles, uint32_t slices) {
    uint32_t place = 0;
    for (size_t tile = 0; tile < tiles; tile++) {
        parameters->list_starts.items[tile] = place;
        for (uint32_t slice = 0; slice < slices; slice++) {
            uint32_t *const cursor = &parameters->cursors.items[slice * tiles + tile];
            place += *cursor;
            *cursor = place - *cursor;
        }
    }
    parameters->list_starts.items[tiles] = place;
}

bool build_tile_lists(parameter_buffer *parameters, const render_pass *pass, const tbdr_allocator *heap,
                      thread_pool *pool, uint32_t threads, bool observed) {
    const size_t tiles = pass_tile_count(pass);
    const uint32_t slices = (uint32_t)min_u64(
        min_u32(threads, MAX_SLICES),
        parameters->entry_count / max_u64(FEWEST_ENTRIES_A_SLICE, tiles * FEWEST_ENTRIES_A_LIST) + 1);
    if (!ARRAY_RESERVE(heap, parameters->entries, parameters->entry_count + TBDR_LANES) ||
        !ARRAY_RESERVE(heap, parameters->entry_triangles, observed ? parameters->entry_count : 0) ||
        !ARRAY_RESERVE(heap, parameters->list_starts, tiles + 1) ||
        !ARRAY_RESERVE(heap, parameters->cursors, tiles * slices))
        return false;
    list_job job = {.parameters = parameters, .pass = pass, .observed = observed};
    cut_slices(&job, slices);
    thread_pool_run(pool, slices, count_slice, &job);
    place_lists(parameters, tiles, slices);
    thread_pool_run(pool, slices, write_slice, &job);
    /* Set-up reads eight entries at a time, so those past the end name the first chunk's first vertex. */
    memset(&parameters->entries.items[parameters->entry_count], 0, TBDR_LANES * sizeof(list_entry));
    return true;
}

tbdr_triangle_event describe_triangle(const chunk_output *chunk, uint32_t triangle) {
    const draw_state *const state = chunk->draw->state;
    const list_entry entry = chunk->triangles[triangle].entry;
    tbdr_triangle_event event = {
        .draw = chunk->draw->number,
        .pipeline = state->pipeline->desc.label,
        .instance = chunk->sources[triangle].instance,
        .primitive = chunk->sources[triangle].primitive,
        .view = chunk->view,
        .front_facing = !entry_faces_back(entry),
        .serial = chunk->first_serial + triangle,
        .shades = state->color_slots != 0,
        .opaque = state->color_slots != 0 && !state->blends && !state->reads_tile,
    };
    screen_point corners[3];
    corners_of(chunk, entry, corners);
    for (uint32_t n = 0; n < 3; n++) {
        event.x[n] = (float)corners[n].x / SUBPIXELS;
        event.y[n] = (float)corners[n].y / SUBPIXELS;
    }
    return event;
}
