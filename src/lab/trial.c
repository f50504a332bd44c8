/* The checker forks. The child compiles and draws the scene, and leaves its results or its error in a scratch
 * directory; the parent reads them once the child has ended. No device, and so no thread, exists at the fork.
 *
 * The child leads its own process group, so that stopping it stops a compiler too. */
#include "lab/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "report/json.h"
#include "runner/files.h"
#include "runner/native_scene.h"
#include "runner/session.h"

#define REPORTS_FILE "reports.json" /* written last, so it also says that the child finished */
#define ERROR_FILE "error.txt"

/* The sanitizers reserve terabytes, so they cannot run under a limit on memory. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

enum { POLL_MILLISECONDS = 5, ORPHAN_GRACE_SECONDS = 5 };

typedef struct trial_job {
    const tbdr_scene *scene; /* null: compile it from the sources */
    const trial_plan *plan;
    file_path directory;
    file_path sources;
} trial_job;

static file_path picture_name(uint32_t frame_index) {
    file_path name;
    snprintf(name.text, sizeof name.text, "%u.rgba", frame_index);
    return name;
}

/* ---- The child. It ends with _exit(), so it frees nothing. ---- */

/* The runner bills frames only, so a scene is wrapped to learn what its set-up cost. */
static struct {
    void (*run)(const tbdr_scene_context *context);
    tbdr_frame_stats *bill;
} child_setup;

static void run_billed_setup(const tbdr_scene_context *context) {
    if (child_setup.run) child_setup.run(context);
    free(child_setup.bill);
    child_setup.bill = tbdr_copy_frame_stats(tbdr_get_frame_stats(context->device));
}

static bool save_picture(const trial_job *job, session *run, uint32_t frame_index, problem *error) {
    image picture = {0};
    const run_options *options = &job->plan->options;
    bool saved = session_picture(run, &picture, error);
    if (saved && (picture.width != options->width || picture.height != options->height))
        saved = problem_set(error, "the scene presented %ux%u pixels, not the %ux%u of its context",
                            picture.width, picture.height, options->width, options->height);
    file_path name = picture_name(frame_index);
    saved = saved && file_write_below(job->directory.text, name.text, picture.rgba,
                                      (size_t)picture.width * picture.height * 4, error);
    image_free(&picture);
    return saved;
}

static bool draw_frames(const trial_job *job, const tbdr_scene *scene, problem *error) {
    tbdr_scene billed = *scene;
    child_setup.run = scene->setup;
    billed.setup = run_billed_setup;
    const tbdr_scene *only = &billed;
    const scene_list scenes = {&only, 1};
    session *run = session_open(&scenes, &job->plan->options, error);
    if (!run) return false;

    json_t *reports = json_array();
    for (uint32_t i = 0; i < job->plan->frame_count; i++) {
        if (!session_draw(run, job->plan->frames[i], NULL, error) || !save_picture(job, run, i, error))
            return false;
        if (i == 0) {
            frame_report setup = *session_report(run);
            setup.stats = child_setup.bill;
            json_push(&reports, setup.stats ? json_of_report(&setup) : NULL);
        }
        json_push(&reports, json_of_report(session_report(run)));
    }
    file_path path = path_join(job->directory.text, REPORTS_FILE);
    return json_save(reports, path.text, error);
}

static void set_limit(int resource, rlim_t most) { setrlimit(resource, &(struct rlimit){most, most}); }

static bool confine(const trial_job *job, problem *error) {
    setpgid(0, 0);
    alarm(job->plan->timeout_seconds + ORPHAN_GRACE_SECONDS); /* in case the checker is interrupted */
    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_FSIZE, (rlim_t)1 << 30);
#ifndef SANITIZED
    set_limit(RLIMIT_DATA, (rlim_t)1 << 32);
#endif
    int nowhere = open("/dev/null", O_RDWR);
    if (nowhere < 0 || dup2(nowhere, 0) < 0 || dup2(nowhere, 1) < 0 || dup2(nowhere, 2) < 0 ||
        setenv("TMPDIR", job->directory.text, 1) != 0)
        return problem_set(error, "cannot prepare the scene's process: %s", strerror(errno));
    return true;
}

static bool compile_and_draw(const trial_job *job, problem *error) {
    if (job->scene) return draw_frames(job, job->scene, error);
    file_path path = path_join(job->sources.text, LAB_SCENE_FILE);
    native_scene *compiled = native_scene_open(path.text, error);
    return compiled && draw_frames(job, native_scene_get(compiled), error);
}

static _Noreturn void be_child(const trial_job *job) {
    problem error = {0};
    if (!confine(job, &error) || !compile_and_draw(job, &error)) {
        problem ignored;
        text_forget_directory(error.message, job->sources.text);
        file_write_below(job->directory.text, ERROR_FILE, error.message, strlen(error.message), &ignored);
    }
    _exit(0);
}

/* ---- The parent ---- */

/* Whether the child ended in time. It is left unreaped, so its id cannot pass to another process. */
static bool ends_in_time(pid_t child, uint32_t timeout_seconds) {
    for (uint64_t waited = 0; waited < (uint64_t)timeout_seconds * 1000; waited += POLL_MILLISECONDS) {
        siginfo_t ending = {0};
        if (waitid(P_PID, (id_t)child, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid == child)
            return true;
        nanosleep(&(struct timespec){.tv_nsec = POLL_MILLISECONDS * 1000000L}, NULL);
    }
    return false;
}

static bool run_child(const trial_job *job, problem *error) {
    fflush(NULL); /* or a scene that calls exit() would write the checker's buffers a second time */
    pid_t child = fork();
    if (child < 0) return problem_set(error, "cannot start a process: %s", strerror(errno));
    if (child == 0) be_child(job);

    setpgid(child, child);
    bool in_time = ends_in_time(child, job->plan->timeout_seconds);
    kill(-child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    if (!in_time || (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM))
        return problem_set(error,
                           "the scene was stopped after %u s; does it loop for ever? --timeout gives more",
                           job->plan->timeout_seconds);
    if (WIFSIGNALED(status)) return problem_set(error, "the scene crashed: %s", strsignal(WTERMSIG(status)));
    return true;
}

static bool read_picture(const trial_job *job, uint32_t frame_index, image *picture, problem *error) {
    const run_options *options = &job->plan->options;
    size_t wanted_bytes = (size_t)options->width * options->height * 4, size_bytes = 0;
    file_path name = picture_name(frame_index), path = path_join(job->directory.text, name.text);
    *picture = (image){options->width, options->height,
                       (uint8_t *)file_read_whole(path.text, wanted_bytes, &size_bytes, error)};
    return picture->rgba &&
           (size_bytes == wanted_bytes || problem_set(error, "the scene's picture is cut short"));
}

static bool read_results(trial *result, const trial_job *job, problem *error) {
    file_path path = path_join(job->directory.text, ERROR_FILE);
    char *message = file_read_start(path.text, sizeof error->message, NULL, error);
    if (message) {
        problem_set(error, "%s", message);
        free(message);
        return false;
    }
    path = path_join(job->directory.text, REPORTS_FILE);
    result->reports = json_load_file(path.text, 0, NULL);
    if (json_array_size(result->reports) != job->plan->frame_count + 1)
        return problem_set(error, "the scene crashed or called exit() before its last frame");
    for (uint32_t i = 0; i < job->plan->frame_count; i++)
        if (!read_picture(job, i, &result->pictures[i], error)) return false;
    return true;
}

static bool run_trial(trial *result, const tbdr_scene *scene, const file_set *files, const trial_plan *plan,
                      problem *error) {
    *result = (trial){0};
    trial_job job = {.scene = scene, .plan = plan};
    if (!scratch_create(&job.directory, error)) return false;
    job.sources = path_join(job.directory.text, "sources");
    bool done = (!files || file_set_write(files, job.sources.text, error)) && run_child(&job, error) &&
                read_results(result, &job, error);
    scratch_remove(&job.directory);
    return done;
}

bool trial_of_scene(trial *result, const tbdr_scene *scene, const trial_plan *plan, problem *error) {
    return run_trial(result, scene, NULL, plan, error);
}

bool trial_of_files(trial *result, const file_set *files, const trial_plan *plan, problem *error) {
    return run_trial(result, NULL, files, plan, error);
}

scene_reports trial_reports(const trial *result, uint32_t frame_index) {
    return (scene_reports){json_array_get(result->reports, 0),
                           json_array_get(result->reports, frame_index + 1)};
}

void trial_free(trial *result) {
    json_decref(result->reports);
    for (size_t i = 0; i < MAX_TRIAL_FRAMES; i++) image_free(&result->pictures[i]);
    *result = (trial){0};
}
