/* The geometry phase of a pass: runs the chunks, and admits what they leave to the parameter buffer. */
#include "api/renderer.h"

enum {
    WAVE_CHUNKS = 1024,
    /* Under imr a batch ends after this many triangles, or once they meet this many blocks of the screen. So
     * large triangles go one at a time, and an L1 cannot keep one's pixels for the next. */
    BATCH_TRIANGLES = 32,
    BATCH_BLOCKS = 32,
    /* The host draws immediate mode's batches, and replays their requests, when it has this many waiting. */
    IMR_WAITING_ITEMS = 1 << 17
};

void renderer_init(renderer *r, const tbdr_device_desc *desc, memory_system *memory, core_array *cores) {
    *r = (renderer){.desc = desc, .heap = &desc->allocator, .memory = memory, .cores = cores};
    arena *const arenas[] = {&r->outputs[0], &r->outputs[1], &r->geometry_logs, &r->tile_logs[0],
                             &r->tile_logs[1]};
    for (size_t i = 0; i < COUNT_OF(arenas); i++) arena_init(arenas[i], r->heap);
}

void renderer_destroy(renderer *r) {
    for (size_t i = 0; i < r->threads.capacity; i++) {
        heap_release(r->heap, r->threads.items[i].geometry);
        tile_worker_destroy(r->threads.items[i].tiles, r->heap);
    }
    const parameter_buffer *const p = &r->parameters;
    void *const arrays[] = {r->threads.items,     r->wave.items,    r->spans.items,
                            r->fetches.items,     r->batches.items, r->batch_starts.items,
                            p->chunks.items,      p->entries.items, p->entry_triangles.items,
                            p->list_starts.items, p->cursors.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) heap_release(r->heap, arrays[i]);
    arena *const arenas[] = {&r->outputs[0], &r->outputs[1], &r->geometry_logs, &r->tile_logs[0],
                             &r->tile_logs[1]};
    for (size_t i = 0; i < COUNT_OF(arenas); i++) arena_destroy(arenas[i]);
}

static bool create_workers(renderer *r) {
    if (!ARRAY_RESERVE(r->heap, r->threads, r->cores->count) || !ARRAY_RESERVE(r->heap, r->wave, WAVE_CHUNKS))
        return false;
    for (uint32_t i = 0; i < r->cores->count; i++) {
        render_thread *const thread = &r->threads.items[i];
        if (!thread->geometry) thread->geometry = geometry_worker_create(r->heap);
        if (!thread->tiles) thread->tiles = tile_worker_create(r->heap, &r->cores->cores[i]);
        if (!thread->geometry || !thread->tiles) return false;
    }
    return true;
}

bool add_span(renderer *r, request_span span) {
    if (!ARRAY_RESERVE(r->heap, r->spans, r->spans.count + 1)) return false;
    r->spans.items[r->spans.count++] = span;
    return true;
}

void replay_spans(renderer *r) {
    memory_replay(r->memory, r->cores->pool, r->spans.items, r->spans.count);
    r->spans.count = 0;
}

/* ---- Admitting a chunk's output ---- */

/* Takes triangles from the front of `rest`: at least one, and no more than fit in `entry_room`. */
static chunk_output take_triangles(chunk_output *rest, uint32_t most, uint64_t entry_room) {
    chunk_output part = *rest;
    if (rest->triangle_count > most || rest->entry_count > entry_room) {
        part.triangle_count = 0;
        part.entry_count = 0;
        do part.entry_count += cover_size(rest->triangles[part.triangle_count++].cover);
        while (part.triangle_count < min_u32(rest->triangle_count, most) &&
               part.entry_count + cover_size(rest->triangles[part.triangle_count].cover) <= entry_room);
    }
    rest->triangles += part.triangle_count;
    if (rest->sources) rest->sources += part.triangle_count;
    rest->triangle_count -= part.triangle_count;
    rest->entry_count -= part.entry_count;
    return part;
}

static bool add_part(pass_run *run, chunk_output part) {
    parameter_buffer *const parameters = &run->renderer->parameters;
    if (!ARRAY_RESERVE(run->renderer->heap, parameters->chunks, parameters->chunks.count + 1)) return false;
    part.first_serial = run->triangles_binned;
    run->triangles_binned += part.triangle_count;
    parameters->entry_count += part.entry_count;
    parameters->chunks.items[parameters->chunks.count++] = part;
    const shader_core *const core = &run->renderer->cores->cores[0];
    for (uint32_t i = 0; OBSERVES(core, triangle_binned) && i < part.triangle_count; i++) {
        const tbdr_triangle_event event = describe_triangle(&part, i);
        core->observer->triangle_binned(core->observer->user, &event);
    }
    return true;
}

/* When the next triangle does not fit, what the buffer holds is rendered. The chunk's vertices are then
 * written again, for the triangles that are left. An empty buffer takes one triangle whatever its size. */
static tbdr_error admit_to_parameters(pass_run *run, const chunk *chunk, chunk_output rest) {
    renderer *const r = run->renderer;
    parameter_buffer *const parameters = &r->parameters;
    request_log *const log = &r->cores->cores[0].log;
    const tbdr_profile *const profile = &r->desc->profile;
    const bool shortcuts = !r->desc->general_paths_only;
    const uint64_t position_bytes = (uint64_t)rest.vertex_count * POSITION_BYTES;
    const uint64_t varying_bytes =
        (uint64_t)rest.vertex_count * rest.draw->state->pipeline->varyings.parameter_bytes;
    const uint64_t varying_start = round_up(position_bytes, profile->line_bytes),
                   vertex_bytes = varying_start + round_up(varying_bytes, profile->line_bytes);
    while (rest.triangle_count != 0) {
        const uint64_t needed_bytes =
            vertex_bytes + (uint64_t)cover_size(rest.triangles[0].cover) * LIST_ENTRY_BYTES;
        const bool full = parameter_bytes_used(parameters) + needed_bytes > profile->parameter_buffer_bytes ||
                          parameters->chunks.count == MAX_ENTRY_CHUNKS;
        if (full && parameters->chunks.count != 0) {
            const tbdr_error error = run_tile_phase(run, false);
            if (error) return error;
        }
        rest.position_offset = (uint32_t)parameters->vertex_bytes;
        rest.varying_offset = (uint32_t)(parameters->vertex_bytes + varying_start);
        parameters->vertex_bytes += vertex_bytes;
        const memory_port port = {PARAMETER_SLOT, TBDR_STREAM_PARAMETER};
        log_begin_work(log, TBDR_WORK_GEOMETRY, chunk->start.number, rest.draw->number);
        log_write_parameters(log, port, PARAMETER_ADDRESS + rest.position_offset, position_bytes, shortcuts);
        log_write_parameters(log, port, PARAMETER_ADDRESS + rest.varying_offset, varying_bytes, shortcuts);
        const uint64_t free_bytes =
            profile->parameter_buffer_bytes -
            min_u64(parameter_bytes_used(parameters), profile->parameter_buffer_bytes);
        if (!add_span(r, log_take(log, &r->geometry_logs)) ||
            !add_part(run, take_triangles(&rest, UINT32_MAX, free_bytes / LIST_ENTRY_BYTES)))
            return TBDR_ERROR_OUT_OF_MEMORY;
    }
    return TBDR_OK;
}

/* Whoever watches both triangles and transfers wants them interleaved, so the host then lets nothing wait. */
static bool is_paced(const renderer *r) {
    const shader_core *const core = &r->cores->cores[0];
    return OBSERVES(core, triangle_binned) && core->observer->transfer;
}

static tbdr_error draw_if_many_wait(pass_run *run) {
    const renderer *const r = run->renderer;
    if (is_paced(r) && r->parameters.entry_count != 0) return run_tile_phase(run, false);
    return r->parameters.entry_count + 64 * r->fetches.count < IMR_WAITING_ITEMS ? TBDR_OK
                                                                                 : run_tile_phase(run, false);
}

static tbdr_error admit_in_batches(pass_run *run, chunk_output rest) {
    while (rest.triangle_count != 0) {
        const tbdr_error error = draw_if_many_wait(run);
        if (error) return error;
        rest.imr_batch = run->batch_count++;
        if (!add_part(run, take_triangles(&rest, BATCH_TRIANGLES, BATCH_BLOCKS)))
            return TBDR_ERROR_OUT_OF_MEMORY;
    }
    return TBDR_OK;
}

static tbdr_error admit_chunk(pass_run *run, const chunk *chunk) {
    renderer *const r = run->renderer;
    const bool immediate = run->pass->arch == TBDR_ARCH_IMR;
    tbdr_error error = immediate ? draw_if_many_wait(run) : TBDR_OK;
    if (error) return error;
    if (immediate ? !ARRAY_RESERVE(r->heap, r->fetches, r->fetches.count + 1) : !add_span(r, chunk->requests))
        return TBDR_ERROR_OUT_OF_MEMORY;
    if (immediate)
        r->fetches.items[r->fetches.count++] = (batch_requests){chunk->requests, run->batch_count++};
    for (uint32_t view = 0; !error && view < run->pass->views; view++)
        error = immediate ? admit_in_batches(run, chunk->outputs[view])
                          : admit_to_parameters(run, chunk, chunk->outputs[view]);
    if (!error && !immediate && is_paced(r)) replay_spans(r);
    return error;
}

/* ---- Waves of chunks ---- */

typedef struct geometry_wave {
    const pass_run *run;
    arena *outputs;
    arena *logs;
} geometry_wave;

static void run_chunk_job(void *user, uint32_t job, uint32_t thread) {
    const geometry_wave *const wave = user;
    const renderer *const r = wave->run->renderer;
    shader_core *const core = &r->cores->cores[thread];
    if (core_begin_work(core, job))
        run_chunk(r->threads.items[thread].geometry, core, wave->run->pass, &r->wave.items[job],
                  wave->outputs, wave->logs);
}

static tbdr_error run_geometry_phase(pass_run *run) {
    renderer *const r = run->renderer;
    chunk_cursor cursor = {0};
    uint32_t turn = 0;
    while (cursor.draw < run->pass->draw_count) {
        /* Under imr a chunk's fetches wait to be replayed among its batches, so they live as its outputs do.
         */
        geometry_wave wave = {run, &r->outputs[turn],
                              run->pass->arch == TBDR_ARCH_IMR ? &r->outputs[turn] : &r->geometry_logs};
        uint32_t count = 0;
        while (count < WAVE_CHUNKS && take_chunk(run->pass, &cursor, &r->wave.items[count])) count++;
        thread_pool_run(r->cores->pool, count, run_chunk_job, &wave);

        const uint32_t renders_before = run->renders;
        tbdr_error error = cores_check(r->cores, &run->result->fault);
        for (uint32_t i = 0; !error && i < count; i++) error = admit_chunk(run, &r->wave.items[i]);
        if (error) return error;
        replay_spans(r);
        arena_reset(&r->geometry_logs);
        if (run->renders != renders_before) {
            turn ^= 1;
            arena_reset(&r->outputs[turn]);
        }
    }
    return TBDR_OK;
}

tbdr_error run_render_pass(renderer *r, const render_pass *pass, render_result *result) {
    if (!create_workers(r)) return TBDR_ERROR_OUT_OF_MEMORY;
    pass_run run = {.renderer = r, .pass = pass, .result = result};
    tbdr_error error = run_geometry_phase(&run);
    if (!error) error = run_tile_phase(&run, true);
    if (!error)
        finish_targets(&run);
    else if (error == TBDR_ERROR_SHADER_FAULT || run.renders != 0)
        zero_targets(&run);

    r->parameters.chunks.count = r->spans.count = r->fetches.count = 0;
    r->parameters.vertex_bytes = r->parameters.entry_count = 0;
    arena *const arenas[] = {&r->outputs[0], &r->outputs[1], &r->geometry_logs, &r->tile_logs[0],
                             &r->tile_logs[1]};
    for (size_t i = 0; i < COUNT_OF(arenas); i++) arena_reset(arenas[i]);
    return error;
}
