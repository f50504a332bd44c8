/* A session owns what outlives a device: the loaded file, the warnings and the survey. A change of options is
 * prepared beside the running set-up, and replaces it only once nothing can fail. */
#include "runner/session.h"

#include <stdlib.h>
#include <string.h>

#include "capture_file/scene.h"
#include "runner/runner.h"

/* Two, so that a scene which alternates between textures shows both. */
enum { SURVEYED_FRAMES = 2 };

/* The frames drawn since the last session_render(), if they followed each other under one set of options. */
typedef struct frame_history {
    bool known;
    uint32_t first;
    uint32_t last;
} frame_history;

struct scene_session {
    scene_source source;
    warning_list warnings;
    size_t source_warnings;       /* how many of them came from loading the file */
    warning_list recent_warnings; /* borrows from `warnings` */
    bool dry_run;
    bool borrows_source; /* it is a twin */
    bool forgot_warm_up;
    frame_history history;
    scene_setup *setup;
    survey *notes;       /* of that set-up; null until an override needs it */
    tbdr_runner *runner; /* null after a release, or a failure to replace it */
    frame_report report;
};

static void free_setup(scene_setup *setup) {
    if (setup) plan_free(&setup->plan);
    free(setup);
}

static void free_notes(survey *notes) {
    if (notes) survey_free(notes);
    free(notes);
}

/* Every frame of a capture begins with the contents that were saved, and not with what the last one left. */
static void note_starting_contents(survey *notes) {
    for (const surveyed_use *use = notes->uses; use < notes->uses + notes->use_count; use++) {
        const surveyed_use *first = notes->uses;
        while (first->texture != use->texture) first++;
        notes->textures[use->texture].filled |= first->load == TBDR_LOAD_LOAD;
    }
}

/* --samples must know which attachments shaders read, and --set textures which textures they store to, which
 * a model's never do. Only frames that really run show either. */
static survey *take_survey(scene_session *session, const scene_setup *setup, problem *error) {
    survey *notes = calloc(1, sizeof *notes);
    if (!notes) {
        problem_out_of_memory(error);
        return NULL;
    }
    const bool runs = setup->options.samples || (setup->textures && session->source.kind != SOURCE_MODEL);
    const runner_desc desc = {&session->source, setup, &session->warnings, notes, .dry_run = !runs};
    tbdr_runner *runner = runner_create(&desc, error);
    bool ok = runner != NULL;
    if (ok && setup->textures) survey_note_products(notes, runner->context.device, true);
    for (int64_t i = 0; ok && i < SURVEYED_FRAMES; i++) {
        ok = runner_draw(runner, setup->options.frame + i, NULL, error);
        if (ok) survey_note_frame(notes, tbdr_get_frame_stats(runner->context.device));
        if (ok && setup->textures) survey_note_products(notes, runner->context.device, false);
    }
    runner_destroy(runner);
    if (ok && notes->uses && session->source.kind == SOURCE_CAPTURE) note_starting_contents(notes);
    if (ok) return notes;
    free_notes(notes);
    return NULL;
}

static tbdr_runner *create_runner(scene_session *session, const scene_setup *setup, problem *error) {
    return runner_create(
        &(runner_desc){&session->source, setup, &session->warnings, .dry_run = session->dry_run}, error);
}

static void refresh_report(scene_session *session) {
    static const tbdr_frame_stats no_stats;
    const tbdr_runner *runner = session->runner;
    session->report = (frame_report){
        .scene = source_name(&session->source),
        .width = session->setup->width,
        .height = session->setup->height,
        .fps = session->setup->options.fps,
        .device = &session->setup->device,
        .stats = &no_stats,
        .warnings = &session->warnings,
        .textures_billed_as = session->setup->textures ? session->setup->textures->name : NULL,
        .api = session->source.kind == SOURCE_CAPTURE ? capture_scene_api(&session->source.scene) : API_TBDR,
    };
    if (!runner) return;
    session->report.frame = runner->context.frame;
    session->report.stats = tbdr_get_frame_stats(runner->context.device);
    if (session->source.kind == SOURCE_FRAME_FILE)
        session->report.stand_in = frame_scene_stand_ins(&session->source.scene);
    session->report.figures = runner->figures;
    session->report.figure_count = runner->figure_count;
}

static bool draws_without_fault(scene_session *session, const scene_setup *setup, problem *error) {
    tbdr_runner *runner = create_runner(session, setup, error);
    const bool drawn = runner && runner_draw(runner, setup->options.frame, NULL, error);
    runner_destroy(runner);
    return drawn;
}

/* --samples adds no depth resolve, so a shader that reads depth gets every sample. Whether it can take them
 * shows only when it runs. */
static bool make_plan(scene_session *session, scene_setup *setup, survey *notes, problem *error) {
    if (!plan_overrides(&setup->plan, notes, &setup->options, &session->warnings, error)) return false;
    if (!setup->plan.reads_added_samples) return true;
    problem fault = {0};
    if (draws_without_fault(session, setup, &fault)) {
        warnings_add(&session->warnings,
                     "--samples %u: depth and G-buffers cannot be averaged, so those that a "
                     "later pass reads keep all their samples in DRAM",
                     setup->options.samples);
        return true;
    }
    plan_free(&setup->plan);
    if (fault.no_memory || fault.over_limit) {
        *error = fault;
        return problem_prefix(error, "--samples %u: ", setup->options.samples);
    }
    notes->refuses_samples = true;
    return plan_overrides(&setup->plan, notes, &setup->options, &session->warnings, error);
}

/* Gives the set-up its plan. *notes is the survey to use, or null to have one taken if it is needed. */
static bool plan_setup(scene_session *session, scene_setup *setup, survey **notes, problem *error) {
    const scene_options *options = &setup->options;
    const bool takes_model_options =
        session->source.kind == SOURCE_MODEL || session->source.kind == SOURCE_FRAME_FILE;
    if (!takes_model_options && !model_options_equal(&options->model, &(model_options){0}))
        warnings_add(&session->warnings,
                     "the options for models do not apply to \"%s\"; --orbit moves its camera",
                     source_name(&session->source));
    if (!options->override_count && !options->samples && !setup->textures) return true;
    if (!*notes) *notes = take_survey(session, setup, error);
    if (!*notes || !make_plan(session, setup, *notes, error)) return false;
    return !setup->textures ||
           plan_billed_textures(&setup->plan, *notes, setup->textures, &session->warnings) ||
           problem_out_of_memory(error);
}

bool session_configure(scene_session *session, const scene_options *options, problem *error) {
    scene_setup *setup = calloc(1, sizeof *setup);
    if (!setup) return problem_out_of_memory(error);
    bool ok = setup_resolve(setup, &session->source.scene, options, error);
    if (session->source.kind == SOURCE_CAPTURE) { /* its commands have their own sizes */
        setup->options.width = setup->width = session->source.scene.width;
        setup->options.height = setup->height = session->source.scene.height;
    }
    const bool same_scene = ok && session->setup && setups_share_scene(setup, session->setup);
    survey *notes = same_scene ? session->notes : NULL;
    ok = ok && plan_setup(session, setup, &notes, error);

    tbdr_runner *runner = session->runner;
    if (ok && !(runner && same_scene && plans_share_textures(&setup->plan, &session->setup->plan)))
        runner = create_runner(session, setup, error);
    if (!ok || !runner) {
        if (notes != session->notes) free_notes(notes);
        free_setup(setup);
        return false;
    }
    if (runner != session->runner) runner_destroy(session->runner);
    if (notes != session->notes) free_notes(session->notes);
    runner_adopt(runner, setup);
    free_setup(session->setup);
    session->runner = runner;
    session->notes = notes;
    session->setup = setup;
    session->history.known = false;
    refresh_report(session);
    return true;
}

static scene_session *open_session(const host_table *host, const scene_options *options, bool dry_run,
                                   problem *error) {
    scene_session *session = calloc(1, sizeof *session);
    if (!session) {
        problem_out_of_memory(error);
        return NULL;
    }
    session->dry_run = dry_run;
    if (!source_open(&session->source, host, options, &session->warnings, error))
        session->source.kind = SOURCE_NAMED; /* nothing to close */
    else {
        session->source_warnings = session->warnings.count;
        if (session_configure(session, options, error)) return session;
    }
    session_close(session);
    return NULL;
}

scene_session *session_open(const host_table *host, const scene_options *options, problem *error) {
    return open_session(host, options, false, error);
}

scene_session *session_open_dry(const host_table *host, const scene_options *options, problem *error) {
    return open_session(host, options, true, error);
}

scene_session *session_open_twin(const scene_session *session, problem *error) {
    scene_session *twin = calloc(1, sizeof *twin);
    if (!twin) {
        problem_out_of_memory(error);
        return NULL;
    }
    twin->source = session->source;
    twin->borrows_source = true;
    return twin;
}

void session_close(scene_session *session) {
    if (!session) return;
    runner_destroy(session->runner);
    free_notes(session->notes);
    free_setup(session->setup);
    if (!session->borrows_source) source_close(&session->source);
    warnings_free(&session->warnings);
    free(session);
}

/* The old device goes first, so that a frame which only just fits in memory can be drawn again. */
static bool replace_runner(scene_session *session, problem *error) {
    runner_destroy(session->runner);
    session->runner = create_runner(session, session->setup, error);
    refresh_report(session);
    return session->runner != NULL;
}

static bool draw(scene_session *session, int64_t frame, const tbdr_observer *observer, problem *error) {
    if ((!session->runner || session->runner->stuck) && !replace_runner(session, error)) return false;
    const bool drawn = runner_draw(session->runner, frame, observer, error);
    refresh_report(session);
    return drawn;
}

void session_release_device(scene_session *session) {
    runner_destroy(session->runner);
    session->runner = NULL;
    refresh_report(session);
}

bool session_draw(scene_session *session, uint32_t frame, const tbdr_observer *observer, problem *error) {
    const bool drawn = draw(session, frame, observer, error);
    session->forgot_warm_up = false;
    session->history.known &= frame == session->history.last + 1;
    if (drawn) session->history.last = frame;
    return drawn;
}

/* The warm-up is there to give loads and caches a past. But a scene that stands still would also find every
 * tile's signature unchanged, and seem to store its colour for nothing. Whether a scene moves is no concern
 * of one frame's bill, so the signatures are spoiled for every scene alike. */
bool session_render(scene_session *session, uint32_t frame, const tbdr_observer *observer, problem *error) {
    const scene_options *options = &session->setup->options;
    session->history = (frame_history){.first = frame, .last = frame};
    if ((!session->runner || session->runner->has_drawn) && !replace_runner(session, error)) return false;
    for (int64_t past = (int64_t)frame - options->warmup; past < frame; past++)
        if (!draw(session, past, NULL, error)) return false;
    session->forgot_warm_up = options->warmup && !options->still;
    if (session->forgot_warm_up) tbdr_spoil_signatures(session_device(session));
    session->history.known = draw(session, frame, observer, error);
    return session->history.known;
}

bool session_forgot_warm_up(const scene_session *session) { return session->forgot_warm_up; }

bool session_can_retrace(const scene_session *session, uint32_t frame) {
    const frame_history *history = &session->history;
    return history->known && frame >= history->first && frame <= history->last &&
           frame - history->first < MAX_RETRACED_FRAMES;
}

bool session_retrace(scene_session *session, frame_range frames, problem *error) {
    bool drawn = session_render(session, frames.first, NULL, error);
    for (uint32_t step = frames.first; drawn && step < frames.last; step++)
        drawn = session_draw(session, step + 1, NULL, error);
    return drawn;
}

frame_range session_frames(const scene_session *session) {
    return (frame_range){session->history.first, session->history.last};
}

/* Layers that share a width which they do not divide are each rounded up. The last loses what is over. */
uint32_t session_picture_width(const scene_session *session, const tbdr_texture_desc *shown) {
    const uint32_t asked = session->setup->width, whole = shown->width * shown->layers;
    return whole > asked && whole < asked + shown->layers ? asked : whole;
}

static void trim_picture(image *picture, uint32_t width) {
    if (picture->width == width) return;
    for (size_t y = 1; y < picture->height; y++)
        memmove(picture->rgba + 4 * y * width, picture->rgba + 4 * y * picture->width, 4 * (size_t)width);
    picture->width = width;
}

/* The picture is encoded as the scene's own format would be, so that --format changes its precision and not
 * its brightness. */
bool session_picture(scene_session *session, image *picture, problem *error) {
    const tbdr_texture texture = session->report.stats->presented;
    const tbdr_texture_desc *desc =
        session->runner ? tbdr_get_texture_desc(session_device(session), texture) : NULL;
    if (!desc && session->source.kind == SOURCE_CAPTURE)
        return problem_set(error, "\"%s\" has no picture: its frame neither presents nor reads back an image",
                           session->report.scene);
    if (!desc)
        return problem_set(
            error, "\"%s\" has no picture: a frame must end with tbdr_present(), and keep that texture",
            session->report.scene);
    const texture_edit *edit = plan_find_texture(&session->setup->plan, desc);
    const bool linear_light = image_format_is_linear_light(edit ? edit->scene_format : desc->format);
    if (!image_from_texture(picture, session_device(session), texture, linear_light, error)) return false;
    trim_picture(picture, session_picture_width(session, desc));
    if (session->source.kind == SOURCE_CAPTURE) capture_scene_crop(&session->source.scene, picture);
    return true;
}

bool session_write_buffer(const scene_session *session, const char *name, buffer_form form, FILE *stream,
                          problem *error) {
    if (session->source.kind != SOURCE_FRAME_FILE)
        return problem_usage(error, "only a frame file has buffers by name, and \"%s\" is none",
                             source_name(&session->source));
    return frame_scene_write_buffer(&session->runner->context, name, form, stream, error);
}

void session_weed_advice(const scene_session *session, advice_list *list) {
    if (session->source.kind == SOURCE_CAPTURE) capture_scene_weed_advice(&session->source.scene, list);
}

void session_warn_of_options(scene_session *session, const scene_options *given) {
    if (session->source.kind != SOURCE_CAPTURE) return;
    const scene_setup *setup = session->setup;
    if (given->width && (given->width != setup->width || given->height != setup->height))
        warnings_add(&session->warnings,
                     "--size does not apply to a capture, which keeps the size that it had");
    const char *device = capture_scene_origin(&session->source.scene)->device;
    if (device && strcmp(device, "--device lesson") != 0 && strcmp(given->device, "lesson") == 0 &&
        given->hardware.count == 0)
        warnings_add(&session->warnings,
                     "this is the lesson device; for the bill that the program's run gave, add %s", device);
}

const frame_report *session_report(const scene_session *session) { return &session->report; }
const tbdr_frame_stats *session_stats(const scene_session *session) { return session->report.stats; }
bool session_source_changed(scene_session *session) { return source_changed(&session->source); }
void session_report_warnings_since(scene_session *session, uint64_t times_given) {
    session->recent_warnings = warnings_select(&session->warnings, session->source_warnings, times_given);
    session->report.warnings = &session->recent_warnings;
}

uint64_t session_warnings_given(const scene_session *session) { return session->warnings.times_given; }

const char *session_take_warning(scene_session *session) { return warnings_take(&session->warnings); }
const scene_options *session_options(const scene_session *session) { return &session->setup->options; }
const tbdr_scene *session_scene(const scene_session *session) { return &session->source.scene; }
const hardware *session_hardware(const scene_session *session) { return &session->setup->device; }
tbdr_device *session_device(const scene_session *session) {
    return session->runner ? session->runner->context.device : NULL;
}
int64_t session_parameter(const scene_session *session, size_t index) {
    return session->setup->parameters[index];
}
