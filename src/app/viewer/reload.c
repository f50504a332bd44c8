/* Following a scene's files as the user saves them. A version that does not load, or that faults in some
 * later frame, leaves the last good one running under its error. */
#include <string.h>

#include "runner/source.h"
#include "support/spelling.h"
#include "viewer/state.h"

static void show_file_error(viewer *self, const problem *cause) {
    notify(self, NOTICE_ERROR, "%s\n%s",
           self->awaited.active ? "Mend the shader and save it." : "Still showing the last good version.",
           cause->message);
    self->message.about_file = true;
}

/* ---- Before the first good version ---- */

static void set_up_blank(const tbdr_scene_context *context) {
    *(tbdr_texture *)context->state = tbdr_create_attachment(context, "color", TBDR_FORMAT_RGBA8UNORM, 0);
}

static void draw_blank(const tbdr_scene_context *context) {
    const tbdr_texture color = *(const tbdr_texture *)context->state;
    const tbdr_render_pass_desc pass = {.label = "blank",
                                        .colors = {{.texture = color, .clear = {0, 0, 0, 1}}}};
    tbdr_begin_render_pass(context->device, &pass);
    tbdr_end_render_pass(context->device);
    tbdr_present(context->device, color);
}

/* The blank scene takes the name in the options, so they find it first. */
bool adopt_blank(viewer *self, const scene_options *options, const char *description, problem *error) {
    awaited_scene *awaited = &self->awaited;
    awaited->options = *options;
    awaited->blank = (tbdr_scene){.name = awaited->options.scene,
                                  .description = description,
                                  .state_bytes = sizeof(tbdr_texture),
                                  .setup = set_up_blank,
                                  .draw = draw_blank};
    scene_options plain = *options;
    plain.override_count = plain.parameters.count = 0;
    const host_table host = {.scenes = (const tbdr_scene *[]){&awaited->blank}, .scene_count = 1};
    return adopt_scene(self, &host, &plain, options->frame, error);
}

bool await_scene(viewer *self, const scene_options *options, const problem *cause) {
    awaited_scene *awaited = &self->awaited;
    if (cause->usage || cause->no_memory || !source_is_shader(options->scene) ||
        !file_restamp(options->scene, &awaited->stamp) ||
        !adopt_blank(self, options, "a blank picture, until the shader compiles", &(problem){0}))
        return false;
    awaited->active = true;
    show_file_error(self, cause);
    return true;
}

/* ---- Reloading ---- */

static bool was_saved(viewer *self) {
    awaited_scene *awaited = &self->awaited;
    if (!awaited->active) return session_source_changed(self->session);
    const bool others_saved = watch_changed(awaited->options.scene);
    return file_restamp(awaited->options.scene, &awaited->stamp) || others_saved;
}

void reload_if_saved(viewer *self) {
    if (!was_saved(self)) return;
    problem error = {0};
    scene_options options = *session_options(self->session);
    if (self->awaited.active) {
        options.parameters = self->awaited.options.parameters;
        options.override_count = self->awaited.options.override_count;
        memcpy(options.overrides, self->awaited.options.overrides, sizeof options.overrides);
    }
    const char *lost = "";
    notify(self, NOTICE_NONE, "%s", "");
    bool reloaded = adopt_scene(self, &self->settings.host, &options, self->frame, &error);
    if (!reloaded && error.usage) {
        /* The new version may no longer have the passes and parameters that the options name. */
        options.override_count = options.parameters.count = 0;
        lost = "; its ops and parameters are its own again";
        reloaded = adopt_scene(self, &self->settings.host, &options, self->frame, &error);
    }
    if (!reloaded)
        show_file_error(self, &error);
    else if (self->message.kind == NOTICE_NONE)
        notify(self, NOTICE_INFO, "Reloaded %s%s", base_name(options.scene), lost);
}

/* The old version takes the options of the new, if it can. */
bool return_to_last_good(viewer *self, uint32_t frame, const problem *cause) {
    scene_session *faulty = self->session, *good = self->last_good;
    if (!good) return false;
    self->last_good = NULL;
    self->session = good;
    problem error = {0};
    session_configure(good, session_options(faulty), &error);
    const bool drawn = draw_frame(self, frame, DRAW_EXACT, &error);
    self->session = drawn ? good : faulty;
    session_close(drawn ? faulty : good);
    if (drawn) show_file_error(self, cause);
    return drawn;
}
