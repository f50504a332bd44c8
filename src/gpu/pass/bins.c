#include "pass/bins.h"

#include "pass/routed_tiles.h"
#include "pass/tile_phase.h"
#include "pass/visibility_stream.h"

enum { WAVE_CHUNKS = 256 };

typedef struct bin_wave {
    running_pass *running;
    uint32_t bin;
    pixel_rect rect;
    uint32_t first_tile;                    /* of the wave, within the bin */
    uint32_t chunk_starts[WAVE_CHUNKS + 1]; /* where each of the wave's chunks begins in the bin's stream */
} bin_wave;

/* ---- A bin's geometry ---- */

/* As in the geometry phase, each chunk is a work item, and shades each of its vertices once. */
static void shade_chunk_job(void *user, uint32_t job, uint32_t thread) {
    const bin_wave *const wave = user;
    renderer *const r = wave->running->renderer;
    shader_core *const core = &r->cores->cores[thread];
    const uint64_t *const visible = wave->running->streams[wave->bin].primitives;
    const uint32_t first = wave->chunk_starts[job], end = wave->chunk_starts[job + 1];
    const chunk_output *const chunk = &r->parameters.chunks.items[visible[first] / CHUNK_PRIMITIVES];
    if (core_begin_work(core, job)) {
        log_begin_work(&core->log, TBDR_WORK_BIN, wave->bin, chunk->draw->number);
        vertex_set vertices = {{0}};
        for (uint32_t i = first; i < end; i++) {
            const uint32_t primitive = visible[i] % CHUNK_PRIMITIVES;
            read_indices_again(&core->log, chunk->draw, chunk->assembled->start,
                               chunk->assembled->primitives[primitive].number);
            add_corners(&vertices, chunk->assembled, primitive);
        }
        log_end_window(&core->log);
        shade_again(r->threads.items[thread].geometry, wave->running->pass, chunk, &vertices,
                    PART_ALL_IN_EVERY_VIEW);
    }
    r->waiting.items[job] = log_take(&core->log, &r->tile_logs[0]);
}

/* Returns the number of chunks in the wave that begins at this place in the stream. */
static uint32_t cut_wave(bin_wave *wave, const visibility_stream *stream, uint32_t place) {
    uint32_t chunks = 0;
    for (; chunks < WAVE_CHUNKS && place < stream->count; chunks++) {
        wave->chunk_starts[chunks] = place;
        const uint64_t chunk = stream->primitives[place] / CHUNK_PRIMITIVES;
        while (place < stream->count && stream->primitives[place] / CHUNK_PRIMITIVES == chunk) place++;
    }
    wave->chunk_starts[chunks] = place;
    return chunks;
}

static tbdr_error shade_visible_primitives(bin_wave *wave) {
    renderer *const r = wave->running->renderer;
    const visibility_stream *const stream = &wave->running->streams[wave->bin];
    log_begin_work(serial_log(r), TBDR_WORK_BIN, wave->bin, 0);
    log_read_range(serial_log(r), PARAMETER_PORT, stream->address, stream_bytes(stream));
    if (!memory_replay_log(r->memory, r->cores->pool, serial_log(r))) return TBDR_ERROR_OUT_OF_MEMORY;
    for (uint32_t place = 0; place < stream->count;) {
        const uint32_t chunks = cut_wave(wave, stream, place);
        const tbdr_error error = run_wave(wave->running, chunks, shade_chunk_job, wave);
        if (error) return error;
        place = wave->chunk_starts[chunks];
    }
    return TBDR_OK;
}

/* ---- A bin's pixels ---- */

static void render_tile_job(void *user, uint32_t job, uint32_t thread) {
    const bin_wave *const wave = user;
    renderer *const r = wave->running->renderer;
    shader_core *const core = &r->cores->cores[thread];
    if (core_begin_work(core, job))
        render_tile_of(wave->running, thread,
                       tile_of_bin(wave->running->pass, wave->rect, wave->first_tile + job));
    r->waiting.items[job] = log_take(&core->log, &r->tile_logs[0]);
}

static tbdr_error render_bin(running_pass *running, uint32_t bin) {
    const core_array *const cores = running->renderer->cores;
    shader_core *const core = &cores->cores[0];
    bin_wave wave = {.running = running, .bin = bin, .rect = bin_rect(running->pass, bin)};
    if (!area_meets(running->pass, wave.rect)) return TBDR_OK;
    const uint32_t visible = running->streams[bin].count;
    core_count(core, TBDR_COUNTER_BINS_RENDERED, 1);
    core_count(core, TBDR_COUNTER_BIN_PRIMITIVES, visible);
    if (OBSERVES(core, bin_begin))
        core->observer->bin_begin(
            core->observer->user,
            &(tbdr_bin_event){bin, wave.rect.x, wave.rect.y, wave.rect.width, wave.rect.height, visible});
    tbdr_error error = shade_visible_primitives(&wave);
    const uint32_t tiles = bin_tile_count(running->pass, wave.rect),
                   most = WAVE_TILES_A_THREAD * cores->count;
    for (; !error && wave.first_tile < tiles; wave.first_tile += most)
        error = run_wave(running, min_u32(tiles - wave.first_tile, most), render_tile_job, &wave);
    return error;
}

tbdr_error render_every_bin(running_pass *running) {
    const bin_grid bins = running->pass->tiling.bins;
    tbdr_error error = TBDR_OK;
    for (uint32_t bin = 0; !error && bin < bins.columns * bins.rows; bin++) error = render_bin(running, bin);
    return error;
}
