#include "pass/immediate.h"

#include "pass/geometry_phase.h"
#include "pass/immediate_lines.h"
#include "pass/parameter_buffer.h"
#include "pass/tile_phase.h"
#include "texture/surface_traffic.h"
#include "tile/draw.h"

enum {
    /* A batch ends after this many triangles, or once they meet this many blocks. So large triangles go one
     * at a time, and an L1 cannot keep one's pixels for the next. */
    BATCH_TRIANGLES = 32,
    BATCH_BLOCKS = 32,
    /* The host draws the batches when this many blocks are waiting; a chunk's vertex fetches count as
     * BLOCKS_A_FETCH blocks. This changes no count: it only bounds the host's memory. */
    MOST_WAITING_BLOCKS = 1 << 17,
    BLOCKS_A_FETCH = 64
};

/* The model works in numbered *steps*: it fetches a chunk's vertices, draws each batch of that chunk, goes on
 * to the next chunk, and at last resolves. The host works block by block, so it must sort the requests:
 *
 *     the host logs     block 0: step 1, step 4, resolve;   block 1: step 1, step 2, resolve
 *     and replays       0 (a fetch), 1 (blocks 0, 1), 2 (block 1), 3 (a fetch), 4 (block 0), resolve */
typedef struct step_requests {
    request_list requests;
    uint32_t step;
} step_requests;

typedef struct immediate_mode {
    uint32_t step_count;                /* since the host last drew */
    ARRAY_OF(step_requests) fetches;    /* by chunk */
    ARRAY_OF(uint32_t) batch_steps;     /* by batch */
    ARRAY_OF(step_requests) drawn;      /* in the host's order, with gaps */
    ARRAY_OF(uint32_t) step_starts;     /* for sorting */
    ARRAY_OF(sample_accesses) accesses; /* by thread */
    arena logs;
} immediate_mode;

/* ---- Clearing ---- */

static bool is_cleared(const render_pass *pass, uint64_t slot) {
    return pass->attachments[slot].loaded_bits == 0 && pass->attachments[slot].asks_clear;
}

static bool allocate_clear_marks(const render_pass *pass, const tbdr_allocator *heap) {
    FOR_EACH_BIT (slot, pass->slots)
        if (is_cleared(pass, slot) && !texture_add_headers(pass->attachments[slot].surface.texture, heap))
            return false;
    return true;
}

/* A line that is marked as cleared costs no bytes to read. */
static void clear_fast(const renderer *r, surface image) {
    surface_set_saved_bytes(image, surface_rect(image), 1u << image.texture->line_shift);
    log_begin_work(serial_log(r), TBDR_WORK_OTHER, 0, 0);
    log_surface_headers(serial_log(r), image, true);
    memory_replay_log(r->memory, NULL, serial_log(r));
}

/* The marks serve only for a whole image. To clear less, the GPU writes the pixels. */
static void clear_area(const renderer *r, surface image, pixel_rect area) {
    log_begin_work(serial_log(r), TBDR_WORK_OTHER, 0, 0);
    log_surface_move(serial_log(r), image, area, TBDR_STREAM_ATTACHMENT, SURFACE_WRITE,
                     texture_rect_bytes(image.texture, area));
    memory_replay_log(r->memory, NULL, serial_log(r));
}

static void clear_attachments(const renderer *r, const render_pass *pass) {
    FOR_EACH_BIT (slot, pass->slots) {
        if (pass->attachments[slot].loaded_bits != 0) continue;
        FOR_EACH_BIT (view, pass->drawn_views) {
            const surface image = surface_of_view(pass->attachments[slot].surface, (uint32_t)view);
            const bool whole = area_covers(pass, image);
            /* Whatever the L2 holds of an image that is not loaded is dead. */
            if (whole) memory_sweep(r->memory, L2_DROP, surface_range(image, 1));
            if (!is_cleared(pass, slot)) continue;
            if (whole)
                clear_fast(r, image);
            else
                clear_area(r, image, pass->area);
        }
    }
}

/* ---- Drawing one block ---- */

/* A block has at most one batch for each entry of its list, and then a resolve. It owns that many items of
 * `drawn`, after the entries and the one resolve of each earlier block. Each batch was added to the parameter
 * buffer by itself, so the chunk number in a list entry is here the number of its batch. */
static void draw_block(immediate_mode *immediate, tile_worker *worker, uint32_t block) {
    const tile_list *const list = &worker->list;
    request_log *const log = &worker->shading.core->log;
    begin_tile(worker, block);
    step_requests *const drawn = &immediate->drawn.items[list->first_entry + block];
    for (uint32_t first = 1, end; first <= list->count; first = end) {
        const uint32_t batch = entry_chunk(entry_of(list, first));
        for (end = first + 1; end <= list->count && entry_chunk(entry_of(list, end)) == batch;) end++;
        const draw *const draw = chunk_of(list, first)->draw;
        log_begin_work(log, TBDR_WORK_TILE, block, draw->number);
        draw_triangles(&worker->queue, draw, first, end);
        request_accessed_lines(&worker->memory, worker->use.accesses, log);
        drawn[first - 1] =
            (step_requests){log_take(log, &immediate->logs), immediate->batch_steps.items[batch]};
    }
    log_begin_work(log, TBDR_WORK_TILE, block, 0);
    end_tile(worker);
    if (worker->render->last) request_resolves(&worker->memory, worker->use.accesses, log);
    drawn[list->count] = (step_requests){log_take(log, &immediate->logs), immediate->step_count};
}

typedef struct block_rows {
    renderer *renderer;
    const tile_render *render;
} block_rows;

static void draw_row_of_blocks(void *user, uint32_t row, uint32_t thread) {
    const block_rows *const rows = user;
    renderer *const r = rows->renderer;
    const uint32_t *const starts = r->parameters.list_starts.items,
                          columns = rows->render->pass->grid.columns;
    const bool needs_empty_blocks = rows->render->first || rows->render->last;
    tile_worker *const worker = r->threads.items[thread].tiles;
    worker->use.accesses = &r->immediate->accesses.items[thread];
    for (uint32_t block = row * columns;
         block < (row + 1) * columns && core_begin_work(worker->shading.core, block); block++)
        if ((needs_empty_blocks || starts[block] != starts[block + 1]) &&
            !pass_skips_tile(rows->render->pass, block))
            draw_block(r->immediate, worker, block);
    worker->use.accesses = NULL;
}

/* ---- Drawing all the batches that wait ---- */

/* A counting sort, which keeps the blocks of one step in their order. */
static void replay_step_by_step(renderer *r) {
    immediate_mode *const immediate = r->immediate;
    const step_requests *const items = immediate->drawn.items;
    uint32_t *const starts = immediate->step_starts.items;
    memset(starts, 0, ((size_t)immediate->step_count + 2) * sizeof *starts);
    for (size_t i = 0; i < immediate->drawn.count; i++)
        starts[items[i].step + 1] += items[i].requests.count != 0;
    for (uint32_t step = 0; step <= immediate->step_count; step++) starts[step + 1] += starts[step];
    r->waiting.count = starts[immediate->step_count + 1];
    for (size_t i = 0; i < immediate->drawn.count; i++)
        if (items[i].requests.count != 0) r->waiting.items[starts[items[i].step]++] = items[i].requests;
    replay_waiting_logs(r);
}

/* Makes `drawn`: empty items for the blocks to fill, and then the fetches, so that one sort orders
 * them all. */
static bool make_room_for_requests(renderer *r, const render_pass *pass) {
    immediate_mode *const immediate = r->immediate;
    const uint64_t block_items = r->parameters.entry_count + pass_tile_count(pass),
                   items = block_items + immediate->fetches.count;
    if (!ARRAY_RESERVE(r->heap, immediate->drawn, items) || !ARRAY_RESERVE(r->heap, r->waiting, items) ||
        !ARRAY_RESERVE(r->heap, immediate->step_starts, (uint64_t)immediate->step_count + 2))
        return false;
    immediate->drawn.count = (size_t)block_items;
    memset(immediate->drawn.items, 0, immediate->drawn.count * sizeof *immediate->drawn.items);
    for (size_t i = 0; i < immediate->fetches.count; i++)
        immediate->drawn.items[immediate->drawn.count++] = immediate->fetches.items[i];
    return true;
}

static void forget_steps(immediate_mode *immediate) {
    immediate->fetches.count = immediate->step_count = 0;
    arena_reset(&immediate->logs);
}

/* To the host this is a render, and it may be a partial one. The model knows of neither. */
static tbdr_error draw_waiting_batches(running_pass *running, render_kind kind) {
    renderer *const r = running->renderer;
    const render_pass *const pass = running->pass;
    tile_render render;
    if (!allocate_clear_marks(pass, r->heap) || !make_room_for_requests(r, pass) ||
        !begin_render(running, kind, &render))
        return TBDR_ERROR_OUT_OF_MEMORY;
    if (render.first) clear_attachments(r, pass);
    thread_pool_run(r->cores->pool, pass->grid.rows * pass->views, draw_row_of_blocks,
                    &(block_rows){r, &render});
    const tbdr_error error = cores_check(r->cores, &running->result->fault);
    if (error) return error;
    replay_step_by_step(r);
    forget_steps(r->immediate);
    end_render(running);
    return TBDR_OK;
}

/* ---- Cutting chunks into batches ---- */

static tbdr_error draw_if_many_wait(running_pass *running) {
    const renderer *const r = running->renderer;
    const uint64_t blocks = r->parameters.entry_count;
    const bool many = blocks + BLOCKS_A_FETCH * r->immediate->fetches.count >= MOST_WAITING_BLOCKS;
    const bool in_step = is_observed_in_step(r) || running->writes_memory;
    return many || (in_step && blocks != 0) ? draw_waiting_batches(running, PARTIAL_RENDER) : TBDR_OK;
}

static tbdr_error add_fetches(running_pass *running, request_list requests) {
    const tbdr_error error = draw_if_many_wait(running);
    if (error) return error;
    renderer *const r = running->renderer;
    immediate_mode *const immediate = r->immediate;
    if (!ARRAY_RESERVE(r->heap, immediate->fetches, immediate->fetches.count + 1))
        return TBDR_ERROR_OUT_OF_MEMORY;
    immediate->fetches.items[immediate->fetches.count++] =
        (step_requests){log_keep(serial_log(r), requests, &immediate->logs), immediate->step_count++};
    return TBDR_OK;
}

static tbdr_error add_batch(running_pass *running, chunk_output *rest) {
    const tbdr_error error = draw_if_many_wait(running);
    if (error) return error;
    renderer *const r = running->renderer;
    const size_t batch = r->parameters.chunks.count;
    if (!ARRAY_RESERVE(r->heap, r->immediate->batch_steps, batch + 1) ||
        !add_triangles(running, rest, BATCH_TRIANGLES, BATCH_BLOCKS))
        return TBDR_ERROR_OUT_OF_MEMORY;
    r->immediate->batch_steps.items[batch] = r->immediate->step_count++;
    return TBDR_OK;
}

static tbdr_error cut_into_batches(running_pass *running, const chunk *chunk) {
    tbdr_error error = add_fetches(running, chunk->requests);
    FOR_EACH_BIT (view, running->pass->drawn_views)
        for (chunk_output rest = chunk->outputs[view]; !error && rest.triangle_count != 0;)
            error = add_batch(running, &rest);
    return error;
}

/* ---- A pass ---- */

tbdr_error draw_in_immediate_mode(running_pass *running) {
    renderer *const r = running->renderer;
    if (!r->immediate) {
        r->immediate = heap_allocate(r->heap, sizeof *r->immediate);
        if (!r->immediate) return TBDR_ERROR_OUT_OF_MEMORY;
        arena_init(&r->immediate->logs, r->heap);
    }
    if (!ARRAY_RESERVE(r->heap, r->immediate->accesses, r->cores->count)) return TBDR_ERROR_OUT_OF_MEMORY;
    forget_steps(r->immediate);
    const tbdr_error error = run_geometry_phase(running, cut_into_batches);
    return error ? error : draw_waiting_batches(running, LAST_RENDER);
}

void immediate_mode_destroy(immediate_mode *immediate, const tbdr_allocator *heap) {
    if (!immediate) return;
    arena_destroy(&immediate->logs);
    void *const allocations[] = {immediate->fetches.items,  immediate->batch_steps.items,
                                 immediate->drawn.items,    immediate->step_starts.items,
                                 immediate->accesses.items, immediate};
    for (size_t i = 0; i < COUNT_OF(allocations); i++) heap_release(heap, allocations[i]);
}
