/* Following another program, which draws in its own process and sends its counters and picture. A blank scene
 * stands in as the session, and gives the panels their device and name.
 *
 * Such a frame cannot be drawn again here, and overlays, probes and changed ops all need that. So the first
 * such action captures the frame, and the viewer goes on with the capture as an ordinary scene. The program
 * stands still meanwhile, since it draws only when it is asked for a frame. */
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "viewer/actions.h"

enum { PLAYING_MILLISECONDS = 10, STEPPING_MILLISECONDS = 2000 };

static bool take_frame(viewer *self, const program_frame *frame, bool follows, problem *error) {
    if (!keep_stats(self, frame->stats, follows, error)) return false;
    /* A frame without a picture leaves the last one in place. */
    if (frame->texels.data && !program_frame_picture(frame, &self->picture, error)) return false;
    self->frame = frame->number;
    self->live_api = frame->api;
    self->repaint_frame = true;
    self->repaint_all |= self->paused;
    add_samples(self, 1, false);
    return true;
}

bool follow_live(viewer *self, problem *error) {
    const live_source *const source = self->settings.live;
    const program_frame *const frame = source->latest(source->user);
    scene_options options = *self->settings.options;
    snprintf(options.scene, sizeof options.scene, "%s", source->name);
    if (fits_window(self)) fit_options(self, &options);
    forget_inspection(self);
    self->view.kind = VIEW_FRAME;
    self->paused = false;
    if (!adopt_blank(self, &options,
                     "another program, running. Press K, or change or inspect anything, to capture "
                     "its frame",
                     error))
        return false;
    self->is_live = true;
    if (strcmp(self->last_file, options.scene) == 0) *self->last_file = 0; /* a program is no scene to open */
    self->history.count = self->history.streams_seen = 0;
    self->measure = graphed_at_first(frame->stats);
    return take_frame(self, frame, false, error);
}

bool show_live_frame(viewer *self) {
    const live_source *const source = self->settings.live;
    if (!source->advance(source->user, self->paused ? STEPPING_MILLISECONDS : PLAYING_MILLISECONDS))
        return false;
    problem error = {0};
    if (!take_frame(self, source->latest(source->user), true, &error))
        notify(self, NOTICE_ERROR, "%s", error.message);
    return true;
}

static bool open_capture(viewer *self, problem *error) {
    const live_source *const source = self->settings.live;
    const uint32_t number = self->frame;
    scene_options options = *self->settings.options;
    if (fits_window(self)) fit_options(self, &options);
    const bool was_paused = self->paused;
    self->paused = true;
    if (!source->capture(source->user, options.scene, error) ||
        !adopt_scene(self, &self->settings.host, &options, 0, error)) {
        self->paused = was_paused;
        return false;
    }
    memcpy(self->scratch_capture, options.scene, sizeof self->scratch_capture);
    notify(self, NOTICE_INFO, "Captured frame %u. The program waits until you press K", number);
    return true;
}

void toggle_capture(viewer *self, int32_t unused) {
    (void)unused;
    problem error = {0};
    if (!self->settings.live)
        notify(self, NOTICE_INFO, "Only another program's frames are captured: see `tbdr run --view`");
    else if (!(self->is_live ? open_capture : follow_live)(self, &error))
        notify(self, NOTICE_ERROR, "%s", error.message);
    else if (self->is_live)
        notify(self, NOTICE_NONE, "%s", "");
}

bool prepare_action(viewer *self, viewer_action *action) {
    static viewer_action *const need_no_capture[] = {toggle_capture,
                                                     toggle_pause,
                                                     step_frame,
                                                     choose_pass,
                                                     select_attachment,
                                                     choose_measure,
                                                     toggle_baseline,
                                                     choose_tab,
                                                     step_tab,
                                                     toggle_popup,
                                                     slide_resident_groups,
                                                     dismiss,
                                                     scroll_to,
                                                     toggle_rates,
                                                     toggle_theme,
                                                     change_text_size,
                                                     step_resident_groups,
                                                     quit,
                                                     choose_scene,
                                                     step_scene,
                                                     toggle_full_screen};
    if (!self->is_live) return true;
    for (size_t i = 0; i < COUNT_OF(need_no_capture); i++)
        if (action == need_no_capture[i]) return true;
    toggle_capture(self, 0);
    return !self->is_live;
}
