#include "pass/tile_phase.h"

#include "pass/binning.h"
#include "pass/bins.h"
#include "pass/hierarchical_lists.h"
#include "pass/low_depth_sweep.h"
#include "pass/parameter_buffer.h"
#include "pass/routed_tiles.h"
#include "pass/shortcuts.h"
#include "pass/targets.h"
#include "pass/visibility_stream.h"

/* ---- Drawing all the tiles ---- */

uint32_t end_of_tile_wave(const running_pass *running, uint32_t first) {
    enum { WAVE_ENTRIES = 1 << 20 };
    const uint32_t *const starts = running->renderer->parameters.list_starts.items;
    const uint32_t threads = running->renderer->cores->count;
    uint32_t end = min_u32(first + WAVE_TILES_A_THREAD * threads, pass_tile_count(running->pass));
    while (end - first > 2 * threads && starts[end] - starts[first] > WAVE_ENTRIES) end -= (end - first) / 2;
    return end;
}

tbdr_error run_wave(running_pass *running, uint32_t count, thread_job *job, void *user) {
    renderer *const r = running->renderer;
    if (!ARRAY_RESERVE(r->heap, r->waiting, count)) return TBDR_ERROR_OUT_OF_MEMORY;
    r->waiting.count = count;
    thread_pool_run(r->cores->pool, count, job, user);
    const tbdr_error error = cores_check(r->cores, &running->result->fault);
    if (error) return error;
    replay_waiting_logs(r);
    arena_reset(&r->tile_logs[0]);
    return TBDR_OK;
}

typedef struct tile_wave {
    const running_pass *running;
    uint32_t first_tile;
} tile_wave;

static void render_tile_job(void *user, uint32_t job, uint32_t thread) {
    const tile_wave *const wave = user;
    renderer *const r = wave->running->renderer;
    shader_core *const core = &r->cores->cores[thread];
    const uint32_t tile = wave->first_tile + job;
    if (core_begin_work(core, tile)) render_tile_of(wave->running, thread, tile);
    r->waiting.items[job] = log_take(&core->log, &r->tile_logs[0]);
}

/* Every tile of the render area is drawn, even one with an empty list: it still has attachments to clear and
 * store. The model's order is that of the tiles' numbers, so that is how their logs are replayed. */
static tbdr_error render_every_tile(running_pass *running) {
    tbdr_error error = TBDR_OK;
    if (SHORTCUT(running->renderer->memory->fast, fast_render_every_tile(running, &error))) return error;
    for (uint32_t first = 0, end; !error && first < pass_tile_count(running->pass); first = end) {
        end = end_of_tile_wave(running, first);
        error = run_wave(running, end - first, render_tile_job, &(tile_wave){running, first});
    }
    return error;
}

/* ---- One render ---- */

static bool prepare_tiles(running_pass *running, render_kind kind, tile_render *render) {
    renderer *const r = running->renderer;
    if (!bin_triangles(r, running->pass)) return false;
    *render = (tile_render){.pass = running->pass,
                            .parameters = &r->parameters,
                            .first = running->renders == 0,
                            .last = kind == LAST_RENDER,
                            .bills_tiles = running->pass->arch != TBDR_ARCH_IMR};
    render->eliminates_stores =
        running->pass->signature_grid.columns != 0 && render->last && render->bills_tiles;
    const uint32_t *const starts = r->parameters.list_starts.items;
    for (uint32_t tile = 0, tiles = pass_tile_count(running->pass); tile < tiles; tile++)
        render->longest_list = max_u32(render->longest_list, starts[tile + 1] - starts[tile]);
    for (uint32_t i = 0; i < r->cores->count; i++)
        if (!tile_worker_prepare(r->threads.items[i].tiles, r->heap, render)) return false;
    return true;
}

static bool start_drawing(running_pass *running, tile_render *render) {
    if (!prepare_targets(running, render)) return false;
    running->renders++;
    return true;
}

bool begin_render(running_pass *running, render_kind kind, tile_render *render) {
    return prepare_tiles(running, kind, render) && start_drawing(running, render);
}

/* What a phone's binning makes beside the tiles' lists, or in their place. False without memory. */
static bool finish_binning(running_pass *running, tile_render *render) {
    renderer *const r = running->renderer;
    const tiling *const tiling = &running->pass->tiling;
    if (tiling->low_depth && !make_low_depths(running)) return false;
    render->low_depths = running->low_depths;
    if (tiling->bins.width != 0) return write_visibility_streams(running);
    if (!tiling->hierarchical) return true;
    core_count(&r->cores->cores[0], TBDR_COUNTER_HIERARCHY_ENTRIES_WRITTEN, r->parameters.listed_count);
    running->hierarchy = build_hierarchical_lists(running->pass, &r->parameters, &r->render_lists);
    return running->hierarchy != NULL;
}

void end_render(running_pass *running) {
    renderer *const r = running->renderer;
    for (uint32_t i = 0; i < r->cores->count; i++) {
        const attachment_use seen = r->threads.items[i].tiles->use.seen;
        running->result->use.touched |= seen.touched;
        running->result->use.load_needed |= seen.load_needed;
    }
    empty_parameter_buffer(&r->parameters);
    running->hierarchy = NULL;
    running->streams = NULL;
    running->low_depths = NULL;
    arena_reset(&r->render_lists);
}

tbdr_error run_tile_phase(running_pass *running, render_kind kind) {
    renderer *const r = running->renderer;
    tile_render render;
    if (!prepare_tiles(running, kind, &render) || !finish_binning(running, &render))
        return TBDR_ERROR_OUT_OF_MEMORY;

    /* The geometry phase ends. Unless the profile's L2 persists, the end of a phase writes the L2 back and
     * empties it, so the parameter buffer really goes out to DRAM, and the tiles really read it back. */
    if (!write_lists_to_parameters(running)) return TBDR_ERROR_OUT_OF_MEMORY;
    replay_waiting_logs(r);
    memory_end_phase(r->memory);

    if (!start_drawing(running, &render)) return TBDR_ERROR_OUT_OF_MEMORY;
    const tbdr_error error = running->streams ? render_every_bin(running) : render_every_tile(running);
    if (error) return error;
    end_render(running);

    /* The last render's phase is ended by frame_close_pass() in ../api/frame.c, after run_render_pass() has
     * dropped the L2's lines of discarded attachments. */
    if (kind == PARTIAL_RENDER) {
        memory_end_phase(r->memory);
        running->result->partial_renders++;
    }
    return TBDR_OK;
}
