/* A trial needs no process of its own here. A scene in text has a limit on its work, and the page can end the
 * whole worker. */
#include "web/host/services.h"

#include "lab/jobs.h"
#include "lab/trial.h"
#include "native/text_scene.h"
#include "runner/session.h"
#include "web/host/trial.h"

#define NEEDS_COMPILER "a browser cannot compile C; write GLSL and a frame file, or install tbdr"

static native_scene *refuse_scene(const char *path, tbdr_scene *scene, warning_list *warnings,
                                  problem *error) {
    (void)scene, (void)warnings;
    problem_set(error, "%s: " NEEDS_COMPILER, path);
    return NULL;
}

static native_scene *refuse_starter(const file_set *files, tbdr_scene *scene, problem *error) {
    (void)files;
    return refuse_scene(LAB_SCENE_FILE, scene, NULL, error);
}

static void close_no_scene(native_scene *loaded) { (void)loaded; }

static bool draw_files(trial *result, const file_set *files, const trial_plan *plan, problem *error) {
    *result = (trial){.host_failed = plan->language != LANGUAGE_TEXT};
    if (result->host_failed) return problem_set(error, LAB_SCENE_FILE ": " NEEDS_COMPILER);
    tbdr_scene scene;
    if (!text_scene_open_files(files, plan->work_limit, &scene, error)) return false;
    const bool drawn = trial_draw(result, &scene, plan, error);
    frame_scene_close(&scene);
    return drawn;
}

static bool run_in_turn(const job_list *jobs, problem *error) {
    (void)error;
    for (uint32_t job = 0; job < jobs->count; job++)
        jobs->done(jobs->user, job, jobs->work(jobs->user, job), "its grade was lost, for lack of memory");
    return true;
}

const native_services page_services = {
    .open_scene = refuse_scene,
    .open_starter = refuse_starter,
    .open_text_starter = text_scene_open_files,
    .close_scene = close_no_scene,
    .trial_of_scene = trial_draw,
    .trial_of_files = draw_files,
    .run_jobs = run_in_turn,
};
