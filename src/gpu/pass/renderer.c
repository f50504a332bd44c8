#include "pass/renderer.h"

#include "pass/geometry_phase.h"
#include "pass/immediate.h"
#include "pass/parameter_buffer.h"
#include "pass/targets.h"
#include "pass/tile_phase.h"

/* ---- A pass ---- */

static tbdr_error draw_in_tiles(running_pass *running) {
    const tbdr_error error = run_geometry_phase(running, write_chunk_to_parameters);
    return error ? error : run_tile_phase(running, LAST_RENDER);
}

static bool create_workers(renderer *r) {
    if (!ARRAY_RESERVE(r->heap, r->threads, r->cores->count)) return false;
    for (uint32_t i = 0; i < r->cores->count; i++) {
        render_thread *const thread = &r->threads.items[i];
        if (!thread->geometry) thread->geometry = geometry_worker_create(r->heap, &r->cores->cores[i]);
        if (!thread->tiles) thread->tiles = tile_worker_create(r->heap, &r->cores->cores[i]);
        if (!thread->geometry || !thread->tiles) return false;
    }
    return true;
}

static void for_each_arena(renderer *r, void (*action)(arena *)) {
    arena *const arenas[] = {&r->chunk_outputs[0], &r->chunk_outputs[1], &r->geometry_logs,
                             &r->tile_logs[0],     &r->tile_logs[1],     &r->render_lists};
    for (size_t i = 0; i < COUNT_OF(arenas); i++) action(arenas[i]);
}

tbdr_error run_render_pass(renderer *r, const render_pass *pass, render_result *result) {
    if (!create_workers(r)) return TBDR_ERROR_OUT_OF_MEMORY;
    running_pass running = {.renderer = r, .pass = pass, .result = result};
    for (size_t i = 0; i < pass->draw_count; i++)
        running.writes_memory |= pass->draws[i].state->writes_memory;
    if (running.writes_memory) r->cores->pool = NULL; /* until the next pass begins */
    const tbdr_error error =
        pass->arch == TBDR_ARCH_IMR ? draw_in_immediate_mode(&running) : draw_in_tiles(&running);
    if (!error)
        discard_unstored_targets(&running);
    else if (error == TBDR_ERROR_SHADER_FAULT || running.renders != 0)
        zero_targets(&running);

    /* A pass that failed may have left these in any state. */
    empty_parameter_buffer(&r->parameters);
    r->waiting.count = 0;
    (void)log_finish(serial_log(r));
    for_each_arena(r, arena_reset);
    return error;
}

/* ---- Logs that wait for their replay ---- */

bool add_waiting_log(renderer *r, request_list requests) {
    if (!ARRAY_RESERVE(r->heap, r->waiting, r->waiting.count + 1)) return false;
    r->waiting.items[r->waiting.count++] = requests;
    return true;
}

void replay_waiting_logs(renderer *r) {
    memory_replay(r->memory, r->cores->pool, r->waiting.items, r->waiting.count);
    r->waiting.count = 0;
}

bool is_observed_in_step(const renderer *r) {
    const shader_core *const core = &r->cores->cores[0];
    return OBSERVES(core, triangle_binned) && core->observer->transfer;
}

/* ---- The renderer ---- */

void renderer_init(renderer *r, const tbdr_device_desc *desc, memory_system *memory, core_array *cores) {
    *r = (renderer){.profile = &desc->profile, .heap = &desc->allocator, .memory = memory, .cores = cores};
    arena_init(&r->geometry_logs, r->heap);
    arena_init(&r->render_lists, r->heap);
    for (size_t i = 0; i < 2; i++) {
        arena_init(&r->chunk_outputs[i], r->heap);
        arena_init(&r->tile_logs[i], r->heap);
    }
}

void renderer_destroy(renderer *r) {
    for (size_t i = 0; i < r->threads.capacity; i++) {
        geometry_worker_destroy(r->threads.items[i].geometry, r->heap);
        tile_worker_destroy(r->threads.items[i].tiles, r->heap);
    }
    immediate_mode_destroy(r->immediate, r->heap);
    const parameter_buffer *const p = &r->parameters;
    void *const arrays[] = {r->threads.items,         r->chunks.items,      r->list_ends.items,
                            r->waiting.items,         p->chunks.items,      p->entries.items,
                            p->entry_triangles.items, p->list_starts.items, r->stored_positions.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) heap_release(r->heap, arrays[i]);
    for_each_arena(r, arena_destroy);
}
