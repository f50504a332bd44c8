/* `tbdr run --view`: the program's frames as the viewer's live source. */
#include <stdio.h>

#include "base/platform.h"
#include "cli/run.h"
#include "support/interrupts.h"
#include "support/spelling.h"

typedef struct live_run {
    run_job *job;
    file_path folder;  /* for captures; empty until the first */
    file_path capture; /* the last of them */
    uint32_t captured; /* the count of frames when it was made */
    bool failed;
    problem *error;
} live_run;

static const program_frame *latest(void *user) { return &((live_run *)user)->job->tally.latest; }

static bool has_ended(void *user) {
    const live_run *const live = user;
    return live->failed || live->job->tally.ended || live->job->tally.stopping || interrupts_waiting();
}

static bool advance(void *user, uint32_t milliseconds) {
    live_run *const live = user;
    const uint32_t count = live->job->tally.frame_count;
    const double deadline = platform_seconds() + milliseconds / 1e3;
    while (live->job->tally.frame_count == count && !has_ended(live) && platform_seconds() < deadline)
        live->failed = !follow_program(live->job, milliseconds, live->error);
    return live->job->tally.frame_count != count;
}

/* Each is named for its frame. No output may replace a file that has been read, so each is made only once. */
static bool capture_latest(void *user, char path[MAX_PATH_BYTES], problem *error) {
    live_run *const live = user;
    if (!*live->folder.text && !scratch_create(&live->folder, error)) {
        *live->folder.text = '\0';
        return false;
    }
    const program_tally *const tally = &live->job->tally;
    if (live->captured != tally->frame_count) {
        if (*live->capture.text) remove(live->capture.text);
        char name[256];
        snprintf(name, sizeof name, "%.200s-%u.tbdr", base_name(live->job->call->operands[0]),
                 tally->latest.number);
        live->capture = path_join(live->folder.text, name);
        const bool has_previous = tally->previous.device == tally->latest.device;
        if (!save_program_capture(live->job, &tally->latest, has_previous ? tally->previous.stats : NULL,
                                  live->capture.text, error))
            return false;
        live->captured = tally->frame_count;
    }
    snprintf(path, MAX_PATH_BYTES, "%s", live->capture.text);
    return true;
}

/* The window opens with the first frame. Closing it ends the program. */
bool view_program(run_job *job, problem *error) {
    live_run live = {.job = job, .error = error};
    while (!job->tally.frame_count && !job->tally.ended)
        if (!follow_program(job, UINT32_MAX, error)) return false;
    if (!job->tally.frame_count) return true;
    const live_source source = {&live,    base_name(job->call->operands[0]), latest, advance, capture_latest,
                                has_ended};
    scene_options options = job->options;
    options.frame = 0;
    options.width = job->tally.latest.shown.width;
    options.height = job->tally.latest.shown.height;
    window_settings settings = job->window;
    settings.view.options = &options;
    settings.view.live = &source;
    const bool ok = window_run(&settings, &(window_timing){0}, error) && !live.failed;
    if (*live.folder.text) scratch_remove(&live.folder);
    tally_stop(&job->tally);
    return ok;
}
