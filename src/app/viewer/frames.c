/* Drawing frames, and changing what is drawn. A change is kept only once a frame has drawn with it, so an
 * invalid choice or a broken file leaves the last good scene running. */
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/dispatch_map.h"
#include "runner/profile.h"
#include "runner/source.h"
#include "support/spelling.h"
#include "viewer/state.h"

/* A change to a paused frame adds this many samples, so that the graph shows a step and not a sliver. */
enum { STILL_SAMPLES = HISTORY_FRAMES / 10 };

/* ---- Which pass, and which picture ---- */

const tbdr_pass_stats *chosen_render_pass(const viewer *self) {
    if (!self->stats) return NULL;
    int32_t index = find_main_pass(self->stats, (pass_choice){.number = self->pass_number});
    if (index < 0) index = find_main_pass(self->stats, (pass_choice){0});
    return index < 0 ? NULL : &self->stats->passes[index];
}

const tbdr_pass_stats *overlay_pass(const viewer *self, overlay_kind kind) {
    if (!self->stats) return NULL;
    int32_t index = overlay_find_pass(kind, self->stats, (pass_choice){.number = self->pass_number});
    if (index < 0) index = overlay_find_pass(kind, self->stats, (pass_choice){0});
    return index < 0 ? NULL : &self->stats->passes[index];
}

const tbdr_pass_stats *chosen_pass(const viewer *self) {
    const tbdr_frame_stats *stats = self->stats;
    if (self->pass_number > 0 && self->pass_number <= stats->pass_count)
        return &stats->passes[self->pass_number - 1];
    for (uint32_t i = 0; i < stats->pass_count; i++)
        if (stats->passes[i].kind == TBDR_PASS_COMPUTE) return &stats->passes[i];
    const tbdr_pass_stats *render = chosen_render_pass(self);
    return render || stats->pass_count == 0 ? render : stats->passes;
}

static uint64_t issued_by(const tbdr_pass_stats *pass) {
    uint64_t issued = 0;
    for (tbdr_stage stage = 0; stage < TBDR_STAGE_COUNT; stage++) issued += pass->lanes[stage].issued;
    return issued;
}

/* The user's choice, or else the main render pass, unless a dispatch issues more than that does. */
const tbdr_pass_stats *replayed_pass(const viewer *self) {
    const tbdr_pass_stats *dispatch = NULL;
    for (uint32_t i = 0; i < self->stats->pass_count; i++) {
        const tbdr_pass_stats *pass = &self->stats->passes[i];
        if (i + 1 == self->pass_number && pass->kind != TBDR_PASS_COPY) return pass;
        if (pass->kind == TBDR_PASS_COMPUTE && (!dispatch || issued_by(pass) > issued_by(dispatch)))
            dispatch = pass;
    }
    const tbdr_pass_stats *render = chosen_render_pass(self);
    return !render || (dispatch && issued_by(dispatch) > issued_by(render)) ? dispatch : render;
}

const image *shown_picture(const viewer *self) {
    const frame_probes *probes = &self->probes;
    if (self->slow.active) return self->slow.moment.picture;
    const overlay *painted = probes->overlay ? overlay_probe_result(probes->overlay) : NULL;
    const capture *captured = probes->capture ? capture_probe_result(probes->capture) : NULL;
    return painted ? &painted->picture : captured ? &captured->picture : &self->picture;
}

/* ---- Probes ---- */

void probes_destroy(frame_probes *probes) {
    overlay_probe_destroy(probes->overlay);
    capture_probe_destroy(probes->capture);
    tile_probe_destroy(probes->tile);
    pixel_probe_destroy(probes->pixel);
    recording_destroy(probes->record);
    visit_probe_destroy(probes->visits);
    dispatch_probe_destroy(probes->dispatch);
    *probes = (frame_probes){0};
}

static void watch_picked_pixel(const viewer *self, const tbdr_pass_stats *pass, pass_choice choice,
                               frame_probes *probes, observer_set *observers) {
    const picked_pixel *picked = &self->picked;
    pass_choice history = self->view.kind == VIEW_FRAME ? (pass_choice){0} : choice;
    probes->pixel =
        pixel_probe_create(history, picked->x, picked->y, picked->picture_width, picked->picture_height);
    if (probes->pixel) observer_set_add(observers, pixel_probe_observer(probes->pixel));
    if (!pass) return;
    /* The pass may be drawn at another size than the picture that it ends up in. */
    probes->tile = tile_probe_create(choice, picked->x * pass->width * pass->views / picked->picture_width,
                                     picked->y * pass->height / picked->picture_height);
    if (probes->tile) observer_set_add(observers, tile_probe_observer(probes->tile));
}

/* In an overlay of a dispatch, a pixel stands for one invocation. */
static void watch_dispatch(const viewer *self, const tbdr_pass_stats *pass, frame_probes *probes,
                           observer_set *observers) {
    pass_choice choice = {.number = (uint32_t)(pass - self->stats->passes) + 1};
    probes->overlay = overlay_probe_create(self->view.overlay, choice);
    if (probes->overlay) observer_set_add(observers, overlay_probe_observer(probes->overlay));
    pass_shape shape;
    uint32_t invocation[3];
    if (!self->picked.valid || !dispatch_map_shape(&pass->dispatch, &shape) ||
        !dispatch_map_invocation(&pass->dispatch, &shape, (uint32_t[]){self->picked.x, self->picked.y},
                                 invocation) ||
        invocation[2] > 0)
        return;
    probes->pixel = pixel_probe_create(choice, invocation[0], invocation[1], 0, 0);
    if (probes->pixel) observer_set_add(observers, pixel_probe_observer(probes->pixel));
}

/* A probe that finds no memory is left out, with errno saying so. */
static frame_probes create_probes(const viewer *self, observer_set *observers) {
    frame_probes probes = {0};
    const tbdr_pass_stats *replayed = self->slow.active ? replayed_pass(self) : NULL;
    const tbdr_pass_stats *pass = chosen_render_pass(self);
    pass_choice choice = {.number =
                              pass && self->pass_number ? (uint32_t)(pass - self->stats->passes) + 1 : 0};
    if (replayed && replayed->kind == TBDR_PASS_COMPUTE) {
        probes.dispatch =
            dispatch_probe_create((pass_choice){.number = (uint32_t)(replayed - self->stats->passes) + 1});
        if (probes.dispatch) observer_set_add(observers, dispatch_probe_observer(probes.dispatch));
        return probes;
    }
    if (self->slow.active) {
        probes.record = recording_create(choice, session_hardware(self->session)->profile.arch);
        if (probes.record) observer_set_add(observers, recording_observer(probes.record));
        probes.visits = visit_probe_create(choice);
        if (probes.visits) observer_set_add(observers, visit_probe_observer(probes.visits));
        return probes;
    }
    const tbdr_pass_stats *painted =
        self->view.kind == VIEW_OVERLAY ? overlay_pass(self, self->view.overlay) : NULL;
    if (painted && painted->kind == TBDR_PASS_COMPUTE) {
        watch_dispatch(self, painted, &probes, observers);
        return probes;
    }
    if (self->view.kind == VIEW_OVERLAY) probes.overlay = overlay_probe_create(self->view.overlay, choice);
    if (self->view.kind == VIEW_ATTACHMENT)
        probes.capture = capture_probe_create(choice, self->view.attachment);
    if (probes.overlay) observer_set_add(observers, overlay_probe_observer(probes.overlay));
    if (probes.capture) observer_set_add(observers, capture_probe_observer(probes.capture));
    if (self->picked.valid) watch_picked_pixel(self, pass, choice, &probes, observers);
    return probes;
}

/* A probe has no result if no pass matched it, which is no error, or if memory ran out, which is one. */
static bool lacks_a_result(const frame_probes *probes) {
    return (probes->overlay && !overlay_probe_result(probes->overlay)) ||
           (probes->capture && !capture_probe_result(probes->capture)) ||
           (probes->tile && !tile_probe_result(probes->tile)) ||
           (probes->pixel && !pixel_probe_result(probes->pixel)) ||
           (probes->record && !recording_result(probes->record)) ||
           (probes->dispatch && !dispatch_probe_result(probes->dispatch)) ||
           (probes->visits && !visit_probe_result(probes->visits));
}

/* ---- Frames ---- */

void add_samples(viewer *self, uint32_t count, bool changed) {
    frame_history *history = &self->history;
    const tbdr_dram *dram = &self->stats->dram;
    const frame_totals totals = frame_totals_of(self->stats);
    for (uint32_t i = 0; i < count; i++)
        history->samples[history->count++ % HISTORY_FRAMES] = (history_sample){totals, changed && i == 0};
    for (uint32_t stream = 0; stream < TBDR_STREAM_COUNT; stream++)
        if (dram->streams[stream].read_bytes || dram->streams[stream].write_bytes)
            history->streams_seen |= 1u << stream;
}

bool keep_stats(viewer *self, const tbdr_frame_stats *stats, bool follows, problem *error) {
    tbdr_frame_stats *copy = tbdr_copy_frame_stats(stats);
    if (!copy) return problem_out_of_memory(error);
    free(self->earlier);
    self->earlier = follows ? self->stats : NULL;
    if (!follows) free(self->stats);
    self->stats = copy;
    return true;
}

static bool run_session(viewer *self, uint32_t frame, draw_mode mode, const tbdr_observer *observer,
                        problem *error) {
    scene_session *session = self->session;
    bool afresh = mode == DRAW_EXACT || (mode == DRAW_STILL && frame == 0);
    bool with_past = mode == DRAW_STILL && !afresh;
    bool follows = with_past || (mode == DRAW_ONCE && frame == self->frame + 1 && self->steady_frames > 0);
    if (with_past && !(session_draw(session, frame - 1, NULL, error) &&
                       keep_stats(self, session_stats(session), false, error)))
        return false;
    return (afresh ? session_render : session_draw)(session, frame, observer, error) &&
           session_picture(session, &self->picture, error) &&
           keep_stats(self, session_stats(session), follows, error);
}

bool draw_frame(viewer *self, uint32_t frame, draw_mode mode, problem *error) {
    observer_set observers = {0};
    errno = 0;
    frame_probes probes = create_probes(self, &observers);
    bool created = errno != ENOMEM || problem_out_of_memory(error);
    tbdr_observer observer = observer_set_observer(&observers);
    bool drawn = created && run_session(self, frame, mode, observers.count ? &observer : NULL, error);
    if (drawn && lacks_a_result(&probes) && errno == ENOMEM) drawn = problem_out_of_memory(error);
    if (!drawn) {
        probes_destroy(&probes);
        self->slow.active = false; /* its recording may no longer be of the frame in `stats` */
        return false;
    }
    probes_destroy(&self->probes);
    self->probes = probes;
    self->frame = frame;
    self->failed = false;
    self->repaint_frame = true;
    self->repaint_all |= self->paused;
    if (self->slow.active) slow_motion_adopt(self);
    for (const char *warning; (warning = session_take_warning(self->session));)
        notify(self, NOTICE_WARNING, "%s", warning);
    return true;
}

static bool draw_or_stop(viewer *self, uint32_t frame, draw_mode mode) {
    problem error = {0};
    if (draw_frame(self, frame, mode, &error) || return_to_last_good(self, frame, &error)) return true;
    notify(self, NOTICE_ERROR, "%s", error.message);
    self->failed = true;
    return false;
}

void show_frame(viewer *self, uint32_t frame, draw_mode mode) {
    bool follows = frame == self->frame + 1;
    if (self->is_live && follows) show_live_frame(self);
    if (self->is_live || !draw_or_stop(self, frame, mode)) return;
    self->steady_frames = follows ? self->steady_frames + 1 : 0;
    if (follows || mode == DRAW_STILL) add_samples(self, 1, false);
}

void show_again(viewer *self) {
    if (self->is_live) return;
    if (self->paused)
        draw_or_stop(self, self->frame, DRAW_STILL);
    else
        show_frame(self, self->frame + 1, DRAW_ONCE);
}

/* ---- Changes ---- */

static void note_change(viewer *self) {
    self->steady_frames = 0;
    if (self->message.kind == NOTICE_ERROR && !self->message.about_file) self->message.kind = NOTICE_NONE;
    self->repaint_all = true;
}

/* A new parameter may take away the passes whose ops were flipped. Those ops must not stand in its way. */
static bool configure_without_ops(viewer *self, const scene_options *options, const problem *refusal) {
    const scene_options *before = session_options(self->session);
    bool reshapes = options->samples != before->samples ||
                    memcmp(&options->parameters, &before->parameters, sizeof before->parameters) != 0;
    if (!refusal->usage || !reshapes || options->override_count == 0) return false;
    scene_options plain = *options;
    plain.override_count = 0;
    problem error = {0};
    if (!session_configure(self->session, &plain, &error)) return false;
    notify(self, NOTICE_INFO, "The passes have changed, so their ops are the scene's own again");
    return true;
}

bool apply_options(viewer *self, const scene_options *options) {
    if (self->is_live) return false; /* the program has its own size and device */
    problem error = {0};
    const scene_options before = *session_options(self->session);
    if (!session_configure(self->session, options, &error) && !configure_without_ops(self, options, &error)) {
        notify(self, NOTICE_ERROR, "%s", error.message);
        return false;
    }
    if (options->width != before.width || options->height != before.height) self->picked.valid = false;
    note_change(self);
    /* Advice is on the frame before the one shown, which needs a past of its own. An error here will
     * recur. */
    if (self->paused && self->frame >= 2) session_draw(self->session, self->frame - 2, NULL, &(problem){0});
    if (draw_frame(self, self->frame + !self->paused, self->paused ? DRAW_STILL : DRAW_ONCE, &error)) {
        add_samples(self, self->paused ? STILL_SAMPLES : 1, true);
        return true;
    }
    notify(self, NOTICE_ERROR, "%s", error.message);
    self->failed |= !session_configure(self->session, &before, &error);
    if (!self->failed) show_again(self);
    return false;
}

bool apply_option(viewer *self, const char *name, const char *format, ...) {
    char value[MAX_PATH_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    problem error = {0};
    scene_options options = *session_options(self->session);
    if (options_set(&options, name, value, &error)) return apply_options(self, &options);
    notify(self, NOTICE_ERROR, "%s", error.message);
    return false;
}

bool adopt_scene(viewer *self, const host_table *host, const scene_options *options, uint32_t frame,
                 problem *error) {
    scene_session *before = self->session;
    const bool keeps_before =
        !self->failed && (source_is_shader(options->scene) || has_extension(options->scene, ".ini"));
    self->session = session_open(host, options, error);
    if (!self->session || !draw_frame(self, frame, DRAW_EXACT, error)) {
        session_close(self->session);
        self->session = before;
        return false;
    }
    const bool reloaded =
        before && !self->awaited.active && strcmp(options->scene, session_options(before)->scene) == 0;
    if (!reloaded) {
        self->history.count = self->history.streams_seen = 0;
        self->measure = graphed_at_first(self->stats);
    }
    add_samples(self, self->paused ? STILL_SAMPLES : 1, self->history.count > 0);
    if (strpbrk(options->scene, "./"))
        snprintf(self->last_file, sizeof self->last_file, "%s", options->scene);
    self->orbit = options->orbit;
    memcpy(self->mouse, options->mouse, sizeof self->mouse);
    self->message.about_file = self->awaited.active = self->is_live = false;
    note_change(self);
    session_close(self->last_good);
    self->last_good = reloaded && keeps_before ? before : NULL;
    if (self->last_good)
        session_release_device(before);
    else
        session_close(before);
    return true;
}

static bool is_device_profile(const char *path) {
    hardware device;
    problem error = {0};
    return has_extension(path, ".ini") && profile_load(path, &device, &error);
}

void forget_inspection(viewer *self) {
    if (self->view.kind == VIEW_ATTACHMENT) self->view.kind = VIEW_FRAME;
    self->slow.active = self->picked.valid = false;
    self->pass_number = self->resident_groups = 0;
    self->selected_attachment = -1;
    memset(self->tab_scrolls, 0, sizeof self->tab_scrolls);
}

void open_scene(viewer *self, const char *scene) {
    problem error = {0};
    scene_options options = *session_options(self->session);
    forget_inspection(self);
    if (fits_window(self)) fit_options(self, &options); /* a capture has left its own size there */
    if (options_change_scene(&options, scene, &error) &&
        adopt_scene(self, &self->settings.host, &options, 0, &error)) {
        free(self->baseline);
        self->baseline = NULL;
    } else if (is_device_profile(scene)) {
        snprintf(self->device_file, sizeof self->device_file, "%s", scene);
        options = *session_options(self->session);
        options.hardware.count = 0;
        snprintf(options.device, sizeof options.device, "%s", scene);
        apply_options(self, &options);
    } else {
        show_again(self);
        notify(self, NOTICE_ERROR, "%s", error.message);
        self->message.about_file = true;
    }
}
