/* The checker forks. The child compiles and draws the scene, and leaves its results in a workspace and its
 * verdict in shared memory; the parent reads them once the child has ended. No device, and so no thread,
 * exists at the fork.
 *
 * A failure of the scene becomes a grade. A failure of this computer must not, so the two are kept apart. */
#include "native/trial_process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lab/observed.h"
#include "native/child_process.h"
#include "native/compiler_messages.h"
#include "native/mistakes.h"
#include "native/scene.h"
#include "native/text_scene.h"
#include "native/trial_limits.h"
#include "native/workspace.h"
#include "report/json.h"
#include "runner/session.h"
#include "support/interrupts.h"
#include "support/json_parse.h"
#include "support/numbers.h"

#define REPORTS_FILE "reports.json"

/* tbdr_begin_frame() zeroes the counters, so a graded scene may not call it. */
#define PRELUDE "#include <tbdr/counters.h>\n#pragma GCC poison tbdr_begin_frame\n"

enum { ORPHAN_GRACE_SECONDS = 5, MAX_REPORTS_BYTES = 1 << 30 };

typedef enum child_verdict {
    CHILD_SILENT, /* it ended without giving one */
    CHILD_DREW,
    CHILD_SOURCE_REFUSED,
    CHILD_SCENE_FAILED,
    CHILD_NO_MEMORY,
    CHILD_HOST_FAILED
} child_verdict;

/* An exit status would not do, since a scene can exit() with any. Nor would a file, on a full disk. */
typedef struct child_report {
    child_verdict verdict;
    problem error;
} child_report;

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
    void (*original)(const tbdr_scene_context *context);
    tbdr_frame_stats *bill;
} child_setup;

static void run_billed_setup(const tbdr_scene_context *context) {
    if (child_setup.original) child_setup.original(context);
    free(child_setup.bill);
    child_setup.bill = tbdr_copy_frame_stats(tbdr_get_frame_stats(context->device));
}

/* Why drawing has just failed. Not every message of the library marks a lack of memory, but errno does. */
static child_verdict blame_drawing(const problem *error) {
    return error->no_memory || errno == ENOMEM ? CHILD_NO_MEMORY : CHILD_SCENE_FAILED;
}

static child_verdict blame_saving(void) { return errno == ENOMEM ? CHILD_NO_MEMORY : CHILD_HOST_FAILED; }

static child_verdict draw_picture(const trial_job *job, scene_session *session, uint32_t frame_index,
                                  const tbdr_observer *observer, problem *error) {
    image picture = {0};
    const scene_options *options = &job->plan->options;
    trial_order_workgroups(job->plan, frame_index, session_device(session));
    if (!session_draw(session, job->plan->frames[frame_index], observer, error) ||
        !session_picture(session, &picture, error))
        return blame_drawing(error);
    if (picture.width != options->width || picture.height != options->height) {
        problem_set(error, "the scene presented %ux%u pixels, not the %ux%u of its context", picture.width,
                    picture.height, options->width, options->height);
        return CHILD_SCENE_FAILED;
    }
    file_path name = picture_name(frame_index);
    if (!file_write_below(job->directory.text, name.text, picture.rgba, image_bytes(&picture), error))
        return blame_saving();
    image_free(&picture);
    return CHILD_DREW;
}

static child_verdict draw_frames(const trial_job *job, const tbdr_scene *scene, problem *error) {
    tbdr_scene billed = *scene;
    child_setup.original = scene->setup;
    billed.setup = run_billed_setup;
    const tbdr_scene *only = &billed;
    const host_table host = {.scenes = &only, .scene_count = 1};
    errno = 0;
    scene_session *session = session_open(&host, &job->plan->options, error);
    if (!session) return blame_drawing(error);

    json_t *reports = json_array();
    for (uint32_t i = 0; i < job->plan->frame_count; i++) {
        lab_probe *probe = lab_probe_create();
        if (!probe) return CHILD_NO_MEMORY;
        const tbdr_observer observer = lab_probe_observer(probe);
        const child_verdict verdict =
            draw_picture(job, session, i, job->plan->observed ? &observer : NULL, error);
        if (verdict != CHILD_DREW) return verdict;
        if (i == 0) {
            frame_report setup = *session_report(session);
            setup.stats = child_setup.bill;
            json_push(&reports, setup.stats ? json_of_report(&setup) : NULL);
        }
        json_t *report = json_of_report(session_report(session));
        if (job->plan->observed)
            json_put(&report, OBSERVED_KEY, lab_probe_figures(probe, session_report(session)->stats));
        json_push(&reports, report);
        lab_probe_destroy(probe);
    }
    file_path path = path_join(job->directory.text, REPORTS_FILE);
    return json_save(reports, path.text, error) ? CHILD_DREW : blame_saving();
}

static bool confine(const trial_job *job, problem *error) {
    alarm(job->plan->timeout_seconds + ORPHAN_GRACE_SECONDS); /* in case the checker is killed outright */
    limits_impose(job->plan->memory_bytes);
    int nowhere = open("/dev/null", O_RDWR);
    if (nowhere < 0 || dup2(nowhere, 0) < 0 || dup2(nowhere, 1) < 0 || dup2(nowhere, 2) < 0 ||
        setenv("TMPDIR", job->directory.text, 1) != 0)
        return problem_set(error, "cannot prepare the scene's process: %s", strerror(errno));
    return true;
}

static child_verdict read_and_draw(const trial_job *job, problem *error) {
    tbdr_scene scene;
    errno = 0;
    return text_scene_open(job->sources.text, job->plan->work_limit, &scene, error)
               ? draw_frames(job, &scene, error)
               : blame_drawing(error);
}

static child_verdict compile_and_draw(const trial_job *job, problem *error) {
    static const child_verdict verdicts[] = {[COMPILE_DONE] = CHILD_SCENE_FAILED, /* it did not load */
                                             [COMPILE_REFUSED] = CHILD_SOURCE_REFUSED,
                                             [COMPILE_NO_MEMORY] = CHILD_NO_MEMORY,
                                             [COMPILE_BROKEN] = CHILD_HOST_FAILED};
    if (job->scene) return draw_frames(job, job->scene, error);
    if (job->plan->language == LANGUAGE_TEXT) return read_and_draw(job, error);
    file_path path = path_join(job->sources.text, LAB_SCENE_FILE);
    compile_outcome outcome = COMPILE_DONE;
    native_scene *compiled = native_scene_open_with(path.text, PRELUDE, &outcome, error);
    if (compiled) return draw_frames(job, native_scene_get(compiled), error);
    mistakes_add_hint(error);
    /* A compiler that fails without naming a line may simply have crashed. */
    if (outcome == COMPILE_REFUSED && !messages_blame_source(error->message)) return CHILD_SCENE_FAILED;
    return verdicts[outcome];
}

static _Noreturn void be_child(const trial_job *job, child_report *report) {
    problem *error = &report->error;
    report->verdict = confine(job, error) ? compile_and_draw(job, error) : CHILD_HOST_FAILED;
    text_forget_directory(error->message, job->sources.text);
    _exit(0);
}

/* ---- The parent ---- */

static child_verdict watch_child(const trial_job *job, child_report *report, problem *error) {
    child_process child;
    const int failure = child_fork(&child);
    if (failure) {
        problem_set(error, "cannot start a process: %s", strerror(failure));
        return CHILD_HOST_FAILED;
    }
    if (child.id == 0) be_child(job, report);

    int status = 0;
    const bool in_time = child_finish(&child, job->plan->timeout_seconds, &status);
    const int ended_by = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (interrupts_waiting()) {
        problem_set(error, "the check was interrupted");
        return CHILD_HOST_FAILED;
    }
    if (in_time && ended_by == SIGKILL) { /* the scene's own limit refuses memory, and never kills */
        problem_set(error, "the scene's process was killed from outside, perhaps for lack of memory");
        return CHILD_HOST_FAILED;
    }
    if (!ended_by && report->verdict > CHILD_SILENT && report->verdict <= CHILD_HOST_FAILED) {
        problem_set(error, "%.*s", (int)sizeof error->message - 1, report->error.message);
        return report->verdict;
    }
    if (!in_time || ended_by == SIGALRM)
        problem_set(error, "the scene was stopped after %u s; does it loop for ever? --timeout gives more",
                    job->plan->timeout_seconds);
    else if (ended_by)
        problem_set(error, "the scene crashed: %s", strsignal(ended_by));
    else
        problem_set(error, "the scene crashed or called exit() before its last frame");
    return CHILD_SCENE_FAILED;
}

static child_verdict run_child(const trial_job *job, problem *error) {
    child_report *report =
        mmap(NULL, sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (report == MAP_FAILED) {
        problem_out_of_memory(error);
        return CHILD_HOST_FAILED;
    }
    const child_verdict verdict = watch_child(job, report, error);
    munmap(report, sizeof *report);
    return verdict;
}

static bool read_picture(const trial_job *job, uint32_t frame_index, image *picture, problem *error) {
    *picture = (image){job->plan->options.width, job->plan->options.height, NULL};
    size_t wanted_bytes = image_bytes(picture), size_bytes = 0;
    file_path name = picture_name(frame_index), path = path_join(job->directory.text, name.text);
    picture->rgba = (uint8_t *)file_read_whole(path.text, wanted_bytes, &size_bytes, error);
    return picture->rgba &&
           (size_bytes == wanted_bytes || problem_set(error, "the scene's picture is cut short"));
}

static bool read_results(trial *result, const trial_job *job, problem *error) {
    file_path path = path_join(job->directory.text, REPORTS_FILE);
    size_t size_bytes = 0;
    char *text = file_read_whole(path.text, MAX_REPORTS_BYTES, &size_bytes, error);
    if (!text) return false;
    json_failure failure;
    result->reports = json_parse(text, size_bytes, 0, &failure);
    free(text);
    if (failure.no_memory) return problem_out_of_memory(error);
    if (json_array_size(result->reports) != job->plan->frame_count + 1)
        return problem_set(error, "the scene's reports are damaged");
    for (uint32_t i = 0; i < job->plan->frame_count; i++)
        if (!read_picture(job, i, &result->pictures[i], error)) return false;
    return true;
}

/* Running out of memory is the scene's fault only if it was really given all that the lab allows. Where it
 * was not, even a crash may come from a refused malloc(). */
static child_verdict weigh_memory(child_verdict verdict, const trial_plan *plan, problem *error) {
    const number_text allowed = format_binary_bytes(plan->memory_bytes);
    if ((verdict == CHILD_NO_MEMORY || verdict == CHILD_SCENE_FAILED) &&
        !limits_can_grant(plan->memory_bytes)) {
        problem_append(
            error, "\nThis may be for lack of memory: a scene may use %s, and ulimit allows less; raise it",
            allowed.text);
        return CHILD_HOST_FAILED;
    }
    if (verdict == CHILD_NO_MEMORY)
        problem_prefix(error,
                       "the scene needs more than the %s of memory that the lab allows: ", allowed.text);
    return verdict;
}

static bool run_trial(trial *result, const tbdr_scene *scene, const file_set *files, const trial_plan *plan,
                      problem *error) {
    *result = (trial){.host_failed = true};
    trial_job job = {.scene = scene, .plan = plan};
    if (!workspace_create(&job.directory, error)) return false;
    job.sources = path_join(job.directory.text, "sources");
    child_verdict verdict = CHILD_HOST_FAILED;
    if (!files || file_set_write(files, job.sources.text, error))
        verdict = weigh_memory(run_child(&job, error), plan, error);
    if (verdict == CHILD_DREW && !read_results(result, &job, error)) verdict = CHILD_HOST_FAILED;
    workspace_remove(&job.directory);
    result->host_failed = verdict == CHILD_HOST_FAILED;
    return verdict == CHILD_DREW;
}

bool trial_of_scene(trial *result, const tbdr_scene *scene, const trial_plan *plan, problem *error) {
    return run_trial(result, scene, NULL, plan, error);
}

bool trial_of_files(trial *result, const file_set *files, const trial_plan *plan, problem *error) {
    return run_trial(result, NULL, files, plan, error);
}
