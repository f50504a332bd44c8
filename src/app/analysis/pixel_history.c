/* Builds a pixel's history from the observer's events.
 *
 * A fragment's depth test and its shading come in either order. Under hidden-surface removal it is tested
 * long before it is shaded; with a late depth test it is shaded first. So both events find the fragment's
 * record by its triangle's serial number, and what became of it is settled only when the pass ends. When the
 * history is full the earliest records go, since the last ones decide the picture. */
#include "analysis/pixel_history.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/dataflow.h"
#include "analysis/watch.h"

enum { MOST_LOG_BYTES = 64 << 20 };

struct pixel_probe {
    trace_listener listener; /* its trace is the current group's, if that holds the pixel */
    pass_choice choice;
    uint32_t picture_width;
    uint32_t picture_height;
    uint32_t passes_begun;

    pixel_pass *pass; /* the one being watched, or null */
    pass_shape shape;
    uint32_t x; /* the pixel within its view, or the invocation */
    uint32_t y;
    bool begun;            /* the pixel's tile has been seen in this pass */
    bool inside;           /* between that tile's begin and end */
    tbdr_tile_event pixel; /* that tile, narrowed to the pixel */
    pixel_history history;
};

#define FATE_TEXT(id, name, reason) {name, reason},
static const char *const fate_texts[FATE_COUNT][2] = {FRAGMENT_FATES(FATE_TEXT)};

const char *fragment_fate_name(fragment_fate fate) { return fate_texts[fate][0]; }
const char *fragment_fate_reason(fragment_fate fate) { return fate_texts[fate][1]; }

/* ---- Records ---- */

/* Null if earlier passes have filled the history. */
static pixel_fragment *fragment_of(pixel_probe *probe, const tbdr_triangle_event *triangle) {
    pixel_history *history = &probe->history;
    pixel_pass *pass = probe->pass;
    pixel_fragment *fragments = &history->fragments[pass->first_fragment];
    uint32_t place = pass->fragment_count;
    while (place && fragments[place - 1].triangle.serial > triangle->serial) place--;
    if (place && fragments[place - 1].triangle.serial == triangle->serial) return &fragments[place - 1];
    if (!place && pass->fragments_omitted) return NULL; /* it has been dropped */

    if (history->fragment_count == HISTORY_MAX_FRAGMENTS) {
        uint32_t dropped = (place + 1) / 2;
        if (!dropped) return NULL;
        pass->fragment_count -= dropped;
        history->fragment_count -= dropped;
        pass->fragments_omitted += dropped;
        place -= dropped;
        memmove(fragments, fragments + dropped, pass->fragment_count * sizeof *fragments);
    }
    memmove(fragments + place + 1, fragments + place, (pass->fragment_count - place) * sizeof *fragments);
    pass->fragment_count++;
    history->fragment_count++;
    fragments[place] = (pixel_fragment){.trace = -1};
    triangle_record_set(&fragments[place].triangle, triangle);
    return &fragments[place];
}

static void drop_early_traces(pixel_history *history, pixel_pass *pass) {
    uint32_t dropped = (pass->trace_count + 1) / 2;
    lane_trace *traces = &history->traces[pass->first_trace];
    for (uint32_t i = 0; i < dropped; i++) lane_trace_free(&traces[i]);
    pass->trace_count -= dropped;
    history->trace_count -= dropped;
    pass->traces_omitted += dropped;
    memmove(traces, traces + dropped, pass->trace_count * sizeof *traces);
    for (uint32_t i = 0; i < pass->fragment_count; i++) {
        int32_t *trace = &history->fragments[pass->first_fragment + i].trace;
        *trace = *trace >= (int32_t)(pass->first_trace + dropped) ? *trace - (int32_t)dropped : -1;
    }
}

static void drop_early_logs(pixel_history *history) {
    uint64_t later_bytes = 0;
    for (uint32_t i = history->trace_count; i-- > 0;) {
        later_bytes += group_log_bytes(history->traces[i].log);
        if (later_bytes <= MOST_LOG_BYTES) continue;
        group_log_destroy(history->traces[i].log);
        history->traces[i].log = NULL;
    }
}

static void begin_trace(pixel_probe *probe, const tbdr_group_event *group, int32_t lane) {
    pixel_history *history = &probe->history;
    if (history->trace_count == HISTORY_MAX_TRACES) drop_early_traces(history, probe->pass);
    if (history->trace_count == HISTORY_MAX_TRACES) {
        probe->pass->traces_omitted++;
        return;
    }
    drop_early_logs(history);
    probe->pass->trace_count++;
    probe->listener.trace = &history->traces[history->trace_count++];
    lane_trace_begin(probe->listener.trace, group, lane);
    trace_listener_keep_log(&probe->listener, group);
}

/* From the last fragment to the first, noting which samples a later one has replaced or mixed with. */
static void settle_fates(pixel_history *history, const pixel_pass *pass) {
    uint32_t replaced = 0;
    uint32_t mixed = 0;
    for (uint32_t i = pass->fragment_count; i-- > 0;) {
        pixel_fragment *fragment = &history->fragments[pass->first_fragment + i];
        if (!fragment->passed) continue;
        uint32_t left = fragment->passed & ~replaced;
        if (!fragment->triangle.shades)
            fragment->fate = FATE_UNSHADED;
        else if (!fragment->shaded)
            fragment->fate = FATE_HIDDEN;
        else
            fragment->fate = !left ? FATE_OVERWRITTEN : left & ~mixed ? FATE_VISIBLE : FATE_BLENDED;
        if (fragment->triangle.shades) *(fragment->triangle.opaque ? &replaced : &mixed) |= fragment->passed;
    }
}

/* ---- Events ---- */

static bool place_in_render_pass(pixel_probe *probe, const tbdr_pass_stats *pass) {
    uint32_t view_width = (probe->picture_width + pass->views - 1) / pass->views;
    bool same_size = pass->height == probe->picture_height &&
                     (pass->width == view_width || pass->width == probe->picture_width);
    if ((probe->picture_width && !same_size) || pass->width == 0 ||
        !pass_has_pixel(pass, probe->history.x, probe->history.y))
        return false;
    probe->shape = pass_shape_of(pass, probe->passes_begun - 1);
    probe->x = probe->history.x % pass->width;
    probe->y = probe->history.y;
    return true;
}

static bool place_in_dispatch(pixel_probe *probe, const tbdr_dispatch_stats *dispatch) {
    uint64_t width = (uint64_t)dispatch->workgroups[0] * dispatch->workgroup_size[0];
    uint64_t height = (uint64_t)dispatch->workgroups[1] * dispatch->workgroup_size[1];
    probe->x = probe->history.x;
    probe->y = probe->history.y;
    if (height == 1 && width) {
        probe->x = (uint32_t)(((uint64_t)probe->y * probe->picture_width + probe->x) % width);
        probe->y = 0;
    }
    return probe->x < width && probe->y < height;
}

static void on_pass_begin(void *user, const tbdr_pass_stats *stats) {
    pixel_probe *probe = user;
    pixel_history *history = &probe->history;
    uint32_t index = probe->passes_begun++;
    if (!pass_choice_matches(probe->choice, index, stats) || stats->kind == TBDR_PASS_COPY) return;
    bool render = stats->kind == TBDR_PASS_RENDER;
    if (!(render ? place_in_render_pass(probe, stats) : place_in_dispatch(probe, &stats->dispatch))) return;
    if (history->pass_count == HISTORY_MAX_PASSES) {
        history->passes_omitted++;
        return;
    }
    pixel_pass *pass = probe->pass = &history->passes[history->pass_count++];
    *pass = (pixel_pass){.index = index,
                         .kind = stats->kind,
                         .first_fragment = history->fragment_count,
                         .first_trace = history->trace_count};
    snprintf(pass->label, sizeof pass->label, "%s", stats->label);
    probe->begun = false;
    if (!render) return;
    /* Fragments land in the samples, not in their resolve target. */
    const tbdr_attachment_stats *shown = resolve_source(stats, &stats->attachments[probe->shape.shown.index]);
    probe->shape.shown = tile_source_of(stats, (uint32_t)(shown - stats->attachments));
    snprintf(pass->attachment, sizeof pass->attachment, "%s", shown->label);
    pass->channels = tbdr_get_format_info(shown->format)->channels;
    pass->samples = shown->samples;
    pass->load = overall_load_op(shown);
    pass->has_depth = depth_attachment(stats) != NULL;
}

static void on_pass_end(void *user, const tbdr_pass_stats *stats) {
    (void)stats;
    pixel_probe *probe = user;
    if (probe->pass) settle_fates(&probe->history, probe->pass);
    probe->pass = NULL;
    probe->listener.trace = NULL;
    probe->inside = false;
}

static void on_tile_begin(void *user, const tbdr_tile_event *tile) {
    pixel_probe *probe = user;
    probe->inside = probe->pass &&
                    rect_contains(shape_event_rect(&probe->shape, tile), probe->history.x, probe->history.y);
    if (!probe->inside) return;
    probe->pixel = narrow_tile(tile, (pixel_rect){probe->x, probe->y, 1, 1});
    if (!probe->begun) read_tile_texels(&probe->pixel, probe->shape.shown, ALL_SAMPLES, probe->pass->before);
    probe->begun = true;
}

static void on_tile_end(void *user, const tbdr_tile_event *tile) {
    (void)tile;
    pixel_probe *probe = user;
    if (probe->inside) read_tile_texels(&probe->pixel, probe->shape.shown, ALL_SAMPLES, probe->pass->after);
    probe->inside = false;
}

static void on_quad(void *user, const tbdr_quad_event *quad) {
    pixel_probe *probe = user;
    if (!probe->inside || !rect_contains((pixel_rect){quad->x, quad->y, 2, 2}, probe->x, probe->y)) return;
    uint32_t pixel = 2 * (probe->y - quad->y) + probe->x - quad->x;
    if (!samples_of_pixel(quad->covered, pixel)) return;
    pixel_fragment *fragment = fragment_of(probe, quad->triangle);
    if (!fragment) {
        probe->pass->fragments_omitted++;
        return;
    }
    fragment->covered = samples_of_pixel(quad->covered, pixel);
    fragment->passed = samples_of_pixel(quad->passed, pixel);
    fragment->depth = quad->depth[pixel];
    fragment->stored_depth = quad->stored_depth[pixel];
    fragment->fate = samples_of_pixel(quad->discarded, pixel)      ? FATE_DISCARDED
                     : samples_of_pixel(quad->failed_depth, pixel) ? FATE_FAILED_DEPTH
                                                                   : FATE_FAILED_STENCIL;
}

static bool lane_is_the_pixel(const pixel_probe *probe, const tbdr_group_event *group, uint32_t lane) {
    if (!probe->pass || !(group->live >> lane & 1) || group->x[lane] != probe->x ||
        group->y[lane] != probe->y)
        return false;
    return group->stage == TBDR_STAGE_COMPUTE ? group->z[lane] == 0
                                              : group->stage == TBDR_STAGE_FRAGMENT && probe->inside;
}

static void on_group(void *user, const tbdr_group_event *group) {
    pixel_probe *probe = user;
    pixel_history *history = &probe->history;
    probe->listener.trace = NULL;
    for (uint32_t lane = 0; lane < TBDR_LANES; lane++) {
        if (!lane_is_the_pixel(probe, group, lane)) continue;
        if (group->resumed && probe->pass->trace_count)
            probe->listener.trace = &history->traces[history->trace_count - 1];
        if (!probe->listener.trace && !group->resumed) begin_trace(probe, group, (int32_t)lane);
        pixel_fragment *fragment = probe->inside ? fragment_of(probe, group->triangles[lane / 4]) : NULL;
        if (!fragment) continue;
        fragment->shaded = true;
        fragment->trace = probe->listener.trace ? (int32_t)(probe->listener.trace - history->traces) : -1;
    }
}

static bool follows(void *user, const tbdr_group_event *group) {
    for (uint32_t lane = 0; lane < TBDR_LANES; lane++)
        if (lane_is_the_pixel(user, group, lane)) return true;
    return false;
}

static void on_group_end(void *user, const tbdr_group_event *group) {
    pixel_probe *probe = user;
    if (!probe->inside) return;
    for (uint32_t lane = 0; lane < TBDR_LANES; lane++) {
        if (!lane_is_the_pixel(probe, group, lane)) continue;
        pixel_fragment *fragment = fragment_of(probe, group->triangles[lane / 4]);
        if (fragment) read_tile_texels(&probe->pixel, probe->shape.shown, ALL_SAMPLES, fragment->color);
    }
}

pixel_probe *pixel_probe_create(pass_choice pass, uint32_t x, uint32_t y, uint32_t picture_width,
                                uint32_t picture_height) {
    pixel_probe *probe = calloc(1, sizeof *probe);
    if (!probe) return NULL;
    probe->choice = pass;
    probe->picture_width = picture_width;
    probe->picture_height = picture_height;
    probe->history.x = x;
    probe->history.y = y;
    return probe;
}

tbdr_observer pixel_probe_observer(pixel_probe *probe) {
    return with_trace_listener((tbdr_observer){.user = probe,
                                               .pass_begin = on_pass_begin,
                                               .pass_end = on_pass_end,
                                               .tile_begin = on_tile_begin,
                                               .quad = on_quad,
                                               .tile_end = on_tile_end,
                                               .group = on_group,
                                               .group_end = on_group_end,
                                               .follows = follows});
}

const pixel_history *pixel_probe_result(pixel_probe *probe) {
    return probe->listener.failed ? NULL : &probe->history;
}

void pixel_probe_destroy(pixel_probe *probe) {
    if (!probe) return;
    for (uint32_t i = 0; i < probe->history.trace_count; i++) lane_trace_free(&probe->history.traces[i]);
    free(probe);
}
