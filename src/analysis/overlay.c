/* Gathering an overlay's counts. They come from events, never from the pass's counters, so the fact that they
 * add up to those counters checks both. Each kind listens only to the events that it needs. */
#include "analysis/overlay_cells.h"

#include <stdlib.h>

struct overlay_probe {
    pass_watch watch;
    overlay_kind kind;
    overlay_cells draft;
    overlay_cells kept;
    uint32_t view_x;               /* of the current tile's view, in the picture */
    bool in_fragments;             /* the current group is a fragment shader's */
    size_t lane_cells[TBDR_LANES]; /* where that group's lanes are counted */
    uint8_t live;
    bool painted;
    overlay result;
};

static void free_cells(overlay_cells *cells) {
    free(cells->values);
    free(cells->extras);
    image_free(&cells->picture);
    *cells = (overlay_cells){0};
}

static void on_pass_begin(void *user, const tbdr_pass_stats *pass) {
    overlay_probe *probe = user;
    probe->in_fragments = false;
    if (!pass_watch_begin(&probe->watch, pass)) return;
    overlay_kind kind = probe->kind;
    overlay_cells *cells = &probe->draft;
    *cells = (overlay_cells){.kind = kind,
                             .shape = pass_shape_of(pass, probe->watch.passes_begun - 1),
                             .by_tile =
                                 kind == OVERLAY_TILES || kind == OVERLAY_TRIANGLES || kind == OVERLAY_BYTES};
    cells->count = cells->by_tile ? (size_t)cells->shape.tile_columns * cells->shape.tile_rows * pass->views
                                  : (size_t)pass->width * pass->height * pass->views;
    bool has_extras = kind == OVERLAY_LANES || kind == OVERLAY_MIP;
    cells->values = calloc(cells->count, sizeof *cells->values);
    if (has_extras) cells->extras = calloc(cells->count, sizeof *cells->extras);
    if (!cells->values || (has_extras && !cells->extras) ||
        !image_resize(&cells->picture, pass->width * pass->views, pass->height))
        pass_watch_fail(&probe->watch);
}

static void on_pass_end(void *user, const tbdr_pass_stats *pass) {
    overlay_probe *probe = user;
    probe->in_fragments = false;
    if (pass_watch_end(&probe->watch, pass)) {
        free_cells(&probe->kept);
        probe->kept = probe->draft;
        probe->kept.immediate = !pass->counters[TBDR_COUNTER_TILES_RENDERED];
        probe->draft = (overlay_cells){0};
    }
    free_cells(&probe->draft);
}

static void on_tile_begin(void *user, const tbdr_tile_event *tile) {
    overlay_probe *probe = user;
    if (!probe->watch.watching) return;
    probe->view_x = tile->view * probe->draft.shape.width;
    if (probe->kind == OVERLAY_TILES) probe->draft.values[tile->index]++;
    if (probe->kind == OVERLAY_TRIANGLES) probe->draft.values[tile->index] += tile->triangle_count;
}

static void on_tile_end(void *user, const tbdr_tile_event *tile) {
    overlay_probe *probe = user;
    overlay_cells *cells = &probe->draft;
    if (probe->watch.watching)
        copy_tile_to_picture(&cells->picture, &cells->shape, tile, cells->shape.shown, ALL_SAMPLES);
}

/* A helper may lie one pixel outside an odd-sized pass. It counts at the edge. */
static size_t pixel_cell(const overlay_probe *probe, uint32_t x, uint32_t y) {
    const pass_shape *shape = &probe->draft.shape;
    return cell_at(&probe->draft, probe->view_x + (x < shape->width ? x : shape->width - 1),
                   y < shape->height ? y : shape->height - 1);
}

static void on_quad(void *user, const tbdr_quad_event *quad) {
    overlay_probe *probe = user;
    if (!probe->watch.watching) return;
    for (uint32_t pixel = 0; pixel < 4; pixel++)
        if (samples_of_pixel(quad->covered, pixel))
            probe->draft.values[pixel_cell(probe, quad->x + pixel % 2, quad->y + pixel / 2)]++;
}

static void on_group(void *user, const tbdr_group_event *group) {
    overlay_probe *probe = user;
    probe->in_fragments = probe->watch.watching && group->stage == TBDR_STAGE_FRAGMENT;
    if (!probe->in_fragments) return;
    for (uint32_t lane = 0; lane < TBDR_LANES; lane++) {
        /* The idle half of a group with one quad is charged to that quad. */
        uint32_t at = group->triangles[lane / 4] ? lane : lane ^ 4;
        size_t cell = probe->lane_cells[lane] = pixel_cell(probe, group->x[at], group->y[at]);
        if (!(group->live >> lane & 1)) continue;
        if (probe->kind == OVERLAY_SHADED) probe->draft.values[cell]++;
        if (probe->kind == OVERLAY_MIP) probe->draft.extras[cell] = 0;
    }
    probe->live = group->live;
}

static void on_instruction(void *user, const tbdr_instruction_event *instruction) {
    overlay_probe *probe = user;
    if (!probe->in_fragments) return;
    uint32_t used = instruction->active & ~(uint32_t)instruction->helpers;
    for (uint32_t lane = 0; lane < TBDR_LANES; lane++) {
        probe->draft.values[probe->lane_cells[lane]] += used >> lane & 1;
        probe->draft.extras[probe->lane_cells[lane]]++;
    }
}

static void on_sample(void *user, const tbdr_sample_event *sample) {
    overlay_probe *probe = user;
    if (!probe->in_fragments) return;
    for (uint32_t lane = 0; lane < TBDR_LANES; lane++) {
        if (!(sample->active >> lane & 1)) continue;
        size_t cell = probe->lane_cells[lane];
        probe->draft.values[cell]++;
        uint64_t mark = 1 + (sample->level[lane] > 0 ? (uint64_t)sample->level[lane] : 0);
        if (probe->live >> lane & 1 && mark > probe->draft.extras[cell]) probe->draft.extras[cell] = mark;
    }
}

static void on_transfer(void *user, const tbdr_transfer_event *transfer) {
    overlay_probe *probe = user;
    if (!probe->watch.watching) return;
    probe->draft.pass_bytes += transfer->size_bytes;
    if (transfer->work == TBDR_WORK_TILE && transfer->work_index < probe->draft.count)
        probe->draft.values[transfer->work_index] += transfer->size_bytes;
}

overlay_probe *overlay_probe_create(overlay_kind kind, pass_choice pass) {
    overlay_probe *probe = calloc(1, sizeof *probe);
    if (probe) *probe = (overlay_probe){.watch.choice = pass, .kind = kind};
    return probe;
}

tbdr_observer overlay_probe_observer(overlay_probe *probe) {
    static const tbdr_observer listeners[OVERLAY_COUNT] = {
        [OVERLAY_OVERDRAW] = {.quad = on_quad},
        [OVERLAY_SHADED] = {.group = on_group},
        [OVERLAY_LANES] = {.group = on_group, .instruction = on_instruction},
        [OVERLAY_BYTES] = {.transfer = on_transfer},
        [OVERLAY_MIP] = {.group = on_group, .sample = on_sample},
    };
    tbdr_observer observer = listeners[probe->kind];
    observer.user = probe;
    observer.pass_begin = on_pass_begin;
    observer.pass_end = on_pass_end;
    observer.tile_begin = on_tile_begin;
    observer.tile_end = on_tile_end;
    return observer;
}

const overlay *overlay_probe_result(overlay_probe *probe) {
    if (!probe->watch.found) return NULL;
    if (!probe->painted) overlay_paint(&probe->result, &probe->kept);
    probe->painted = true;
    return &probe->result;
}

void overlay_probe_describe(const overlay_probe *probe, uint32_t x, uint32_t y, char *text, size_t size) {
    if (size) text[0] = 0;
    if (probe->watch.found && x < probe->kept.picture.width && y < probe->kept.picture.height)
        overlay_describe_cell(&probe->kept, x, y, text, size);
}

void overlay_probe_destroy(overlay_probe *probe) {
    if (!probe) return;
    free_cells(&probe->draft);
    free_cells(&probe->kept);
    free(probe);
}
