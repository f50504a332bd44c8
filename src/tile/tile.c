#include "tile/sheet.h"
#include "tile/spans.h"

/* ---- Drawing a tile's list ---- */

/* Hidden-surface removal takes a draw whose fragments make everything beneath them unnecessary. */
static void choose_path(tile_worker *worker, const draw_state *state) {
    const bool hides_owners =
        !state->blends && !state->reads_tile && (worker->owned_channels & ~state->channels) == 0;
    const bool defers = worker->tile.pass->arch == TBDR_ARCH_TBDR && hides_owners && !state->tests_late;
    worker->path = !state->fragment ? PATH_DEPTH_ONLY : defers ? PATH_DEFERRED : PATH_QUEUED;
    worker->needs_owners = state->reads_tile || (state->color_slots != 0 && !hides_owners);
}

static void begin_draw(tile_worker *worker, const draw *draw, uint32_t end_triangle) {
    const draw_state *const state = draw->state;
    worker->draw = draw;
    choose_path(worker, state);
    worker->general_raster = state->pipeline->uses_stencil || !worker->core->shortcuts ||
                             worker->core->observer || is_immediate(worker);
    if (worker->path != PATH_DEFERRED) return;
    worker->draws.items[worker->draws.count++] = (deferred_draw){draw, end_triangle};
    worker->owned_channels |= state->channels;
    worker->has_owners = true;
}

static void note_depth_use(tile_worker *worker, const draw_state *state) {
    const uint32_t depth_bit = 1u << DEPTH_SLOT;
    if (state->uses_depth || state->pipeline->uses_stencil) worker->use.touched |= depth_bit;
    if (state->tests_depth || state->pipeline->uses_stencil) worker->use.load_needed |= depth_bit;
}

/* Entries share a *stretch* while they are of one draw; under imr, of one batch. */
static uint32_t end_of_stretch(const tile_worker *worker, uint32_t place, uint32_t end) {
    const list_entry *const entries = worker->render->parameters->entries.items;
    const chunk_output *const first = chunk_of(worker, entries[place]);
    if (!is_immediate(worker) && chunk_of(worker, entries[end - 1])->draw == first->draw) return end;
    while (place < end && (is_immediate(worker) ? chunk_of(worker, entries[place]) == first
                                                : chunk_of(worker, entries[place])->draw == first->draw))
        place++;
    return place;
}

/* Set-up takes the list eight entries at a time, whatever their draws. */
static void draw_stretch(tile_worker *worker, const draw *draw, uint32_t place, uint32_t end) {
    const uint32_t *const list = &worker->render->parameters->list_starts.items[worker->tile.index];
    const uint64_t *const rasterized = &worker->core->counts.counters[TBDR_COUNTER_FRAGMENTS_RASTERIZED];
    const uint64_t rasterized_before = *rasterized;
    begin_draw(worker, draw, end - list[0] + 1);
    while (place < end) {
        const uint32_t first_lane = (place - list[0]) % TBDR_LANES,
                       end_lane = min_u32(first_lane + end - place, TBDR_LANES);
        if (first_lane == 0) set_up_triangles(worker, place, min_u32(list[1] - place, TBDR_LANES));
        (worker->general_raster ? rasterize_in_general : rasterize_triangles)(worker, first_lane, end_lane);
        place += end_lane - first_lane;
    }
    if (worker->queue.count != 0) shade_queue(worker);
    if (*rasterized != rasterized_before) note_depth_use(worker, draw->state);
}

static void draw_tile_list(tile_worker *worker) {
    const parameter_buffer *const parameters = worker->render->parameters;
    const uint32_t index = worker->tile.index, first = parameters->list_starts.items[index],
                   end = parameters->list_starts.items[index + 1];
    worker->list = &parameters->entries.items[first];
    worker->triangles.count = 1;
    worker->draws.count = 0;
    worker->owned_channels = 0;
    sheet_begin_tile(worker);
    if (!is_immediate(worker)) {
        count(worker, TBDR_COUNTER_TILES_RENDERED, 1);
        count(worker, TBDR_COUNTER_TILE_LIST_ENTRIES, end - first);
        log_read_range(&worker->core->log, parameter_port(),
                       PARAMETER_ADDRESS + parameters->vertex_bytes + (uint64_t)first * LIST_ENTRY_BYTES,
                       (uint64_t)(end - first) * LIST_ENTRY_BYTES);
    }
    for (uint32_t place = first; place < end;) {
        const chunk_output *const chunk = chunk_of(worker, parameters->entries.items[place]);
        const uint32_t stretch_end = end_of_stretch(worker, place, end);
        if (is_immediate(worker))
            log_begin_work(&worker->core->log, TBDR_WORK_TILE, index, chunk->draw->number);
        draw_stretch(worker, chunk->draw, place, stretch_end);
        if (is_immediate(worker)) access_end_batch(worker, place + index, chunk->imr_batch);
        place = stretch_end;
    }
}

static void tell_observer(const tile_worker *worker, void (*callback)(void *, const tbdr_tile_event *)) {
    const tbdr_tile_event event = describe_tile(worker);
    callback(worker->core->observer->user, &event);
}

void render_tile(tile_worker *worker, uint32_t index) {
    tile_memory_move_to(&worker->tile, index);
    tile_begin(worker); /* load or clear */
    if (OBSERVES(worker->core, tile_begin)) tell_observer(worker, worker->core->observer->tile_begin);
    draw_tile_list(worker);
    shade_owners(worker, NULL);
    if (OBSERVES(worker->core, tile_end)) tell_observer(worker, worker->core->observer->tile_end);
    tile_end(worker); /* resolve, then store or discard */
}

/* ---- The worker ---- */

tile_worker *tile_worker_create(const tbdr_allocator *heap, shader_core *core) {
    tile_worker *const worker = heap_allocate(heap, sizeof *worker);
    if (!worker) return NULL;
    worker->core = core;
    if (!core->shortcuts || turns_init(&worker->turns, core)) return worker;
    tile_worker_destroy(worker, heap);
    return NULL;
}

void tile_worker_destroy(tile_worker *worker, const tbdr_allocator *heap) {
    if (!worker) return;
    turns_destroy(&worker->turns);
    heap_release(heap, worker->tile_storage.items);
    heap_release(heap, worker->triangles.items);
    heap_release(heap, worker->has_varyings.items);
    heap_release(heap, worker->draws.items);
    heap_release(heap, worker);
}

static void fill_tables(tile_worker *worker) {
    const tile_memory *const tile = &worker->tile;
    for (uint32_t place = 0; place < tile->pixels; place++) {
        worker->pixel_x[place] = (int32_t)(quad_x(tile, place / QUAD_LANES) + place % 2);
        worker->pixel_y[place] = (int32_t)(quad_y(tile, place / QUAD_LANES) + place / 2 % 2);
        worker->span_probes[place] = span_probe(worker->pixel_x[place], worker->pixel_y[place]);
        worker->subpixel_x[place] = (float)(worker->pixel_x[place] * SUBPIXELS);
        worker->subpixel_y[place] = (float)(worker->pixel_y[place] * SUBPIXELS);
    }
    for (uint32_t quad = 0; quad < tile_quads(tile); quad++)
        worker->whole_spots[quad] = make_spot(quad, tile->all_samples);
    worker->tables_grid = tile->pass->grid;
    worker->tables_samples = tile->samples;
}

bool tile_worker_prepare(tile_worker *worker, const tbdr_allocator *heap, const render *render) {
    const render_pass *const pass = render->pass;
    if (!ARRAY_RESERVE(heap, worker->tile_storage, tile_memory_words(pass)) ||
        !ARRAY_RESERVE(heap, worker->triangles, (size_t)render->longest_list + 1 + TBDR_LANES) ||
        !ARRAY_RESERVE(heap, worker->has_varyings, worker->triangles.capacity) ||
        !ARRAY_RESERVE(heap, worker->draws, min_u64(render->longest_list, pass->draw_count)))
        return false;
    worker->render = render;
    worker->next_entries.list_place = UINT32_MAX;
    worker->use = (attachment_use){0};
    tile_memory_init(&worker->tile, pass, worker->tile_storage.items);
    worker->tile.shortcuts = worker->core->shortcuts;
    if (worker->tables_grid.shift_x != pass->grid.shift_x ||
        worker->tables_grid.shift_y != pass->grid.shift_y || worker->tables_samples != pass->samples)
        fill_tables(worker);
    return true;
}

void tile_worker_report(const tile_worker *worker, attachment_use *use) {
    use->touched |= worker->use.touched;
    use->load_needed |= worker->use.load_needed;
}
