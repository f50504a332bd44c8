/* Saving a frame: its picture, its report, and the command that gives both again.
 *
 * The frame is drawn afresh exactly as that command will draw it, and the window then shows what was
 * saved. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "drawing/png.h"
#include "report/json.h"
#include "support/files.h"
#include "support/input.h"
#include "support/output.h"
#include "viewer/actions.h"

enum { MAX_SAVES = 9999, MAX_WARMUP_FRAMES = 120, MAX_STEM_BYTES = 64 };

typedef enum saved_file { SAVED_PICTURE, SAVED_REPORT, SAVED_COMMAND, SAVED_CAPTURE, SAVED_COUNT } saved_file;

typedef struct save_paths {
    char name[MAX_STEM_BYTES + 16]; /* such as "city-001" */
    char paths[SAVED_COUNT][MAX_PATH_BYTES + MAX_STEM_BYTES + 32];
} save_paths;

/* The scene's name without its extension, in characters that no shell minds. */
static void make_stem(const char *scene, char stem[MAX_STEM_BYTES]) {
    size_t length = 0;
    for (; length + 1 < MAX_STEM_BYTES && scene[length] && (length == 0 || scene[length] != '.'); length++) {
        unsigned char c = (unsigned char)scene[length];
        stem[length] = (char)(c < 128 && (isalnum(c) || (c == '-' && length > 0)) ? c : '_');
    }
    stem[length] = 0;
}

/* Takes the first number that no file has, so that nothing is ever replaced. */
static bool choose_paths(const viewer *self, save_paths *save, problem *error) {
    static const char *const extensions[SAVED_COUNT] = {"png", "json", "sh", "tbdr"};
    const char *directory = self->settings.save_directory;
    char stem[MAX_STEM_BYTES];
    make_stem(session_report(self->session)->scene, stem);
    for (uint32_t number = 1; number <= MAX_SAVES; number++) {
        bool taken = false;
        snprintf(save->name, sizeof save->name, "%s-%03u", stem, number);
        for (size_t i = 0; i < SAVED_COUNT; i++) {
            snprintf(save->paths[i], sizeof save->paths[i], "%s%s%s.%s", directory ? directory : "",
                     directory ? "/" : "", save->name, extensions[i]);
            taken |= path_exists(save->paths[i]);
        }
        if (!taken) return output_check(save->paths[SAVED_PICTURE], error);
    }
    return problem_set(error, "every name up to %s is taken", save->name);
}

/* A frame that loads what earlier ones drew needs them as its warm-up, or its trails would be lost. */
static bool choose_warmup(const viewer *self, scene_options *options, problem *error) {
    uint32_t past = self->steady_frames < MAX_WARMUP_FRAMES ? self->steady_frames : MAX_WARMUP_FRAMES;
    pass_graph graph = {0};
    bool built = pass_graph_build(&graph, self->stats);
    for (uint32_t i = 0; built && i < graph.edge_count; i++)
        if (graph.edges[i].last_frame && past > options->warmup) options->warmup = past;
    pass_graph_free(&graph);
    return built || problem_out_of_memory(error);
}

static bool save_command(const scene_options *options, const save_paths *save, problem *error) {
    char *line = options_command_line(options, "render");
    if (!line) return problem_out_of_memory(error);
    output file;
    bool saved = output_open(&file, save->paths[SAVED_COMMAND], error);
    if (saved) fprintf(file.stream, "%s -o %s.png --json %s.json\n", line, save->name, save->name);
    free(line);
    return saved && output_close(&file, error);
}

/* The command must outlive the program, so a capture that is a scratch file is copied, and the viewer goes on
 * with the copy. */
static bool keep_capture(viewer *self, const save_paths *save, problem *error) {
    scene_options options = *session_options(self->session);
    if (!self->settings.live || strcmp(options.scene, self->scratch_capture) != 0) return true;
    input_bytes capture;
    const char *cause = input_read_file(options.scene, &capture);
    if (cause) return problem_reading(error, options.scene, cause);
    const bool copied = output_save(save->paths[SAVED_CAPTURE], capture.data, capture.size_bytes, error);
    input_free(&capture);
    snprintf(options.scene, sizeof options.scene, "%.*s", MAX_PATH_BYTES - 1, save->paths[SAVED_CAPTURE]);
    return copied && adopt_scene(self, &self->settings.host, &options, self->frame, error);
}

void save_frame(viewer *self, int32_t unused) {
    (void)unused;
    problem error = {0}, ignored = {0};
    save_paths save;
    bool saved = choose_paths(self, &save, &error) && keep_capture(self, &save, &error);
    const scene_options before = *session_options(self->session);
    scene_options options = before;
    options.frame = self->frame;

    const uint64_t warnings_before = session_warnings_given(self->session);
    saved = saved && choose_warmup(self, &options, &error) &&
            session_configure(self->session, &options, &error) &&
            draw_frame(self, self->frame, DRAW_EXACT, &error);
    /* The saved command never had the window's earlier settings, nor their warnings. */
    session_report_warnings_since(self->session, warnings_before);
    /* The command goes last, so whoever waits for it finds the other two whole. */
    saved = saved && png_save(&self->picture, save.paths[SAVED_PICTURE], &error) &&
            self->settings.save_report(self->session, save.paths[SAVED_REPORT], &error) &&
            save_command(&options, &save, &error);
    /* Measuring advice frees the device, and the next frame may load what this one stored. */
    if (!session_device(self->session)) session_render(self->session, self->frame, NULL, &ignored);
    session_configure(self->session, &before, &ignored);
    if (saved)
        notify(self, NOTICE_INFO, "Saved %s, with its report (.json)%s and its command (.sh)",
               save.paths[SAVED_PICTURE],
               path_exists(save.paths[SAVED_CAPTURE]) ? ", its capture (.tbdr)" : "");
    else
        notify(self, NOTICE_ERROR, "the frame was not saved: %s", error.message);
}

bool viewer_save_controls(const viewer *self, const char *path, problem *error) {
    json_t *controls = json_array(), *document = json_object();
    for (const hotspot *spot = self->ui.spots; spot < self->ui.spots + self->ui.spot_count; spot++) {
        if (!spot->control.action) continue;
        json_t *control = json_object();
        json_put(&control, "hint", json_of_text(spot->control.hint ? spot->control.hint : ""));
        json_put(&control, "x",
                 json_of_count((uint64_t)((spot->rect.x + spot->rect.width / 2) * self->layout.scale)));
        json_put(&control, "y", json_of_count((uint64_t)(rect_middle(spot->rect) * self->layout.scale)));
        json_push(&controls, control);
    }
    json_put(&document, "schema", json_of_count(1));
    json_put(&document, "controls", controls);
    return json_save(document, path, error);
}
