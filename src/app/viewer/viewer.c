/* Creating and destroying the viewer, and its clock.
 *
 * A scene's time is its frame number divided by --fps, so a slow computer shows the same frames, only later.
 * The picture and the graphs follow every frame. The numbers change a few times a second, which is as fast as
 * they can be read. */
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "support/file_roles.h"
#include "support/spelling.h"
#include "viewer/state.h"

#define NUMBERS_SECONDS 0.2
#define WATCH_SECONDS 0.25
#define SETTLE_SECONDS 0.2
#define SPEED_SECONDS 0.5
#define NOTICE_SECONDS 6.0

viewer *viewer_create(const viewer_settings *settings, canvas_surface surface, problem *error) {
    viewer *self = calloc(1, sizeof *self);
    if (self) self->ui.target = canvas_create_pixels(1, 1, 1, 0);
    if (!self || !self->ui.target) {
        problem_out_of_memory(error);
        free(self);
        return NULL;
    }
    self->settings = *settings;
    self->ui.colors = settings->colors;
    self->ui.pointer = (canvas_point){-1, -1};
    self->selected_attachment = -1;
    scene_options options = *settings->options;
    self->fixed_size = (canvas_point){(float)options.width, (float)options.height};
    viewer_set_surface(self, surface);
    if (fits_window(self)) fit_options(self, &options);
    if (strpbrk(options.device, "./")) memcpy(self->device_file, options.device, sizeof self->device_file);
    const bool opened = settings->live ? follow_live(self, error)
                                       : adopt_scene(self, &settings->host, &options, options.frame, error) ||
                                             await_scene(self, &options, error);
    if (opened && file_roles_check(error)) return self;
    viewer_destroy(self);
    return NULL;
}

void viewer_destroy(viewer *self) {
    if (!self) return;
    probes_destroy(&self->probes);
    session_close(self->session);
    session_close(self->last_good);
    advice_list_free(&self->advice);
    image_free(&self->picture);
    canvas_destroy(self->ui.target);
    free(self->stats);
    free(self->earlier);
    free(self->baseline);
    free(self);
}

void viewer_set_surface(viewer *self, canvas_surface surface) {
    window_layout layout = layout_window(surface.width, surface.height, self->fixed_size, self->text_steps);
    bool resized = layout.scale != self->layout.scale || layout.window.width != self->layout.window.width ||
                   layout.window.height != self->layout.window.height;
    if (resized && fits_window(self)) settle_soon(self);
    self->surface = surface;
    self->layout = layout;
    self->repaint_all = true;
    canvas_retarget(self->ui.target, surface, layout.scale);
}

viewer_wishes viewer_get_wishes(const viewer *self) {
    viewer_wishes wishes = {
        .quit = self->quit, .full_screen = self->full_screen, .failed = self->failed || self->awaited.active};
    const char *state = self->message.kind == NOTICE_ERROR ? " (error)"
                        : self->is_live && !self->paused   ? " (live)"
                        : self->slow.active                ? " (slow motion)"
                        : self->paused                     ? " (paused)"
                                                           : "";
    snprintf(wishes.title, sizeof wishes.title, "tbdr: %.160s%s", session_report(self->session)->scene,
             state);
    return wishes;
}

void notify(viewer *self, notice_kind kind, const char *format, ...) {
    static const char *const prefixes[] = {
        [NOTICE_INFO] = "", [NOTICE_WARNING] = "warning: ", [NOTICE_ERROR] = "error: "};
    notice *message = &self->message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message->text, sizeof message->text, format, arguments);
    va_end(arguments);
    message->kind = kind;
    message->about_file = false;
    message->until_seconds = 0; /* its time starts once the work that raised it is over */
    self->repaint_all = true;
    if (kind != NOTICE_NONE && self->settings.log)
        fprintf(self->settings.log, "tbdr: %s%s\n", prefixes[kind], message->text);
}

void report_no_memory(viewer *self, const char *what) {
    if (self->message.kind != NOTICE_ERROR)
        notify(self, NOTICE_ERROR, "there is no memory left for %s", what);
}

void settle_soon(viewer *self) { self->settle_seconds = self->now_seconds + SETTLE_SECONDS; }

/* ---- The clock ---- */

static void settle(viewer *self) {
    self->settle_seconds = 0;
    scene_options options = *session_options(self->session);
    uint32_t width = options.width, height = options.height;
    if (fits_window(self)) fit_options(self, &options);
    if (options.width != width || options.height != height)
        apply_options(self, &options);
    else if (self->paused)
        show_again(self);
}

/* A drag sends many events a frame, so the camera and the scene's mouse are moved here, once. */
static void move_camera(viewer *self) {
    scene_options options = *session_options(self->session);
    const tbdr_orbit *now = &options.orbit, *wanted = &self->orbit;
    bool same_mouse = true;
    for (size_t i = 0; i < 4; i++) same_mouse &= options.mouse[i] == self->mouse[i];
    if (same_mouse && now->yaw_radians == wanted->yaw_radians &&
        now->pitch_radians == wanted->pitch_radians && now->zoom == wanted->zoom)
        return;
    options.orbit = self->orbit;
    memcpy(options.mouse, self->mouse, sizeof options.mouse);
    self->mouse[3] = -fabsf(self->mouse[3]); /* a press shows for one frame */
    self->steady_frames = 0;
    problem error = {0};
    if (!session_configure(self->session, &options, &error)) {
        notify(self, NOTICE_ERROR, "%s", error.message);
        self->orbit = session_options(self->session)->orbit;
        memcpy(self->mouse, session_options(self->session)->mouse, sizeof self->mouse);
    } else if (self->paused) {
        self->picked.valid = self->slow.active = false;
        show_frame(self, self->frame, DRAW_ONCE);
        settle_soon(self);
    }
}

static void measure_speed(viewer *self) {
    host_speed *speed = &self->speed;
    double elapsed = self->now_seconds - speed->since_seconds;
    if (speed->frames > 0 && elapsed >= SPEED_SECONDS) {
        speed->frames_per_second = speed->frames / elapsed;
        speed->frames = 0;
    }
    if (speed->frames++ == 0) speed->since_seconds = self->now_seconds;
}

static void play(viewer *self) {
    if (self->is_live && !show_live_frame(self)) return;
    measure_speed(self);
    if (!self->is_live) show_frame(self, self->frame < MAX_FRAME ? self->frame + 1 : 0, DRAW_ONCE);
    if (self->now_seconds < self->next_numbers_seconds) return;
    self->next_numbers_seconds = self->now_seconds + NUMBERS_SECONDS;
    self->repaint_all = true;
}

static void watch_file(viewer *self) {
    if (self->now_seconds < self->next_watch_seconds) return;
    self->next_watch_seconds = self->now_seconds + WATCH_SECONDS;
    reload_if_saved(self);
}

static void expire_notice(viewer *self) {
    notice *message = &self->message;
    if (message->kind != NOTICE_INFO && message->kind != NOTICE_WARNING) return;
    if (message->until_seconds == 0) message->until_seconds = self->now_seconds + NOTICE_SECONDS;
    if (self->now_seconds >= message->until_seconds) notify(self, NOTICE_NONE, "%s", "");
}

void finish_opening(viewer *self) {
    if (!self->opening[0]) return;
    open_scene(self, self->opening);
    self->opening[0] = 0;
    self->repaint_all = true;
}

viewer_progress viewer_update(viewer *self, double now_seconds) {
    self->now_seconds = now_seconds;
    expire_notice(self);
    const live_source *live = self->settings.live;
    self->quit |= live && live->has_ended(live->user);
    bool announcing = self->opening[0] && self->repaint_all;
    if (announcing || now_seconds < self->next_beat_seconds)
        return (viewer_progress){.next_seconds = self->next_beat_seconds};

    finish_opening(self);
    watch_file(self);
    move_camera(self);
    if (self->settle_seconds > 0 && now_seconds >= self->settle_seconds) settle(self);
    bool playing = !self->paused && !self->failed;
    double period = 1.0 / session_options(self->session)->fps;
    if (playing)
        play(self);
    else
        self->speed = (host_speed){0};
    if (self->slow.active && !self->slow.held) slow_motion_advance(self, period);

    /* A beat that was a little late does not delay the rest, but a long wait is not made up for. */
    if (playing && self->settings.unpaced) period = 0;
    self->next_beat_seconds = fmax(self->next_beat_seconds, now_seconds - period) + period;
    return (viewer_progress){.beat = true, .drew = playing, .next_seconds = self->next_beat_seconds};
}
