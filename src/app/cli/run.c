/* `tbdr run`: another program, on the Vulkan driver. Its bill is printed when it ends, however it ends. */
#include <string.h>

#include "base/bits.h"
#include "cli/budget.h"
#include "cli/results.h"
#include "cli/run.h"
#include "drawing/png.h"
#include "report/frame_rows.h"
#include "runner/profile.h"
#include "support/interrupts.h"
#include "support/output.h"
#include "support/spelling.h"

/* ---- Options ---- */

/* These mean what they do for a scene, so the scenes' table reads them. */
static bool read_shared_options(run_job *job, problem *error) {
    static const char *const names[] = {"frame", "fps", "threads", "poison"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *const value = option_value(job->call, names[i]);
        if (value && !options_set(&job->options, names[i], value, error)) return false;
    }
    return profile_of_options(&job->options, &job->device, error);
}

static bool read_view_options(run_job *job, problem *error) {
    static const option_info window_options[] = {WINDOW_OPTIONS};
    const tally_request *const request = &job->tally.request;
    if (request->live && request->capture && request->frame != LAST_FRAME)
        return problem_usage(
            error, "with --view, --capture saves the frame that is showing at the end; leave out --frame");
    if (request->live)
        return read_window_settings(job->call, &job->window, error) &&
               (window_available(error) ||
                problem_set(error,
                            "--view: there is no display to open a window on, or this build has no viewer"));
    for (size_t i = 0; i < COUNT_OF(window_options); i++)
        if (option_value(job->call, window_options[i].name))
            return problem_usage(error, "--%s needs --view", window_options[i].name);
    return true;
}

static bool read_options(run_job *job, problem *error) {
    const invocation *const call = job->call;
    const char *const capture_path = option_value(call, "capture");
    tally_request *const request = &job->tally.request;
    if (!read_shared_options(job, error) || !read_budget(call, &job->budget_bytes, error) ||
        !option_uint32(call, "stop-after", 1, MAX_FRAME, &request->stop_after, error))
        return false;
    request->frame = option_value(call, "frame") ? job->options.frame : LAST_FRAME;
    request->picture = option_value(call, "output") != NULL;
    request->capture = capture_path != NULL;
    request->live = option_value(call, "view") != NULL;
    if (request->frame != LAST_FRAME && request->stop_after && request->frame >= request->stop_after)
        return problem_usage(error,
                             "--frame %u is never drawn with --stop-after %u, since frames count from 0",
                             request->frame, request->stop_after);
    if (capture_path && !has_extension(capture_path, ".tbdr") && !output_is_stdout(capture_path))
        return problem_usage(
            error, "--capture: \"%s\" should end in .tbdr, or other commands will not know it", capture_path);
    return check_png_name(option_value(call, "output"), option_value(call, "output"), error) &&
           check_outputs(call, error) && read_view_options(job, error);
}

/* ---- Running ---- */

bool follow_program(run_job *job, uint32_t milliseconds, problem *error) {
    const bool ok = tally_advance(&job->tally, milliseconds, error);
    for (const char *text; (text = warnings_take(&job->tally.warnings));) print_warning("%s", text);
    return ok;
}

static bool follow_to_the_end(run_job *job, problem *error) {
    bool ok = !job->tally.request.live || view_program(job, error);
    while (ok && !job->tally.ended) ok = follow_program(job, UINT32_MAX, error);
    return ok;
}

/* The file is opened after the program has started, which so does not inherit it. */
static bool follow_with_rows(run_job *job, problem *error) {
    const char *const path = option_value(job->call, "csv");
    if (!path) return follow_to_the_end(job, error);
    output file;
    if (!output_open(&file, path, error)) return false;
    print_frame_headings(file.stream);
    job->tally.request.csv = file.stream;
    const bool ok = follow_to_the_end(job, error);
    if (ok && job->tally.frame_count) return output_close(&file, error);
    output_abandon(&file);
    return ok;
}

/* ---- Results ---- */

/* A frame without a picture is as large as its last render pass. */
static frame_report report_of(const run_job *job, const program_frame *frame) {
    frame_report report = {.scene = base_name(job->call->operands[0]),
                           .width = frame->shown.width,
                           .height = frame->shown.height,
                           .fps = job->options.fps,
                           .frame = frame->number,
                           .device = &job->device,
                           .stats = frame->stats,
                           .warnings = &job->tally.warnings,
                           .api = frame->api};
    for (uint32_t i = frame->stats->pass_count; i-- > 0 && report.width == 0;) {
        report.width = frame->stats->passes[i].width;
        report.height = frame->stats->passes[i].height;
    }
    return report;
}

static bool write_report(const run_job *job, const program_frame *frame, problem *error) {
    const char *const path = option_value(job->call, "json");
    const frame_report report = report_of(job, frame);
    json_t *document = NULL;
    const results_request request = {.text = job->call->text,
                                     .everything = option_value(job->call, "verbose") != NULL,
                                     .json = path ? &document : NULL};
    return make_program_results(&report, tally_next_frame(&job->tally), &request, error) &&
           (!path || json_save(document, path, error));
}

static bool write_picture(const run_job *job, const program_frame *frame, problem *error) {
    const char *const path = option_value(job->call, "output");
    image picture = {0};
    const bool ok =
        !path || (program_frame_picture(frame, &picture, error) && png_save(&picture, path, error));
    image_free(&picture);
    return ok || problem_prefix(error, "-o: ");
}

static bool write_capture(const run_job *job, const program_frame *frame, problem *error) {
    const char *const path = option_value(job->call, "capture");
    return !path || save_program_capture(job, frame, tally_next_frame(&job->tally), path, error) ||
           problem_prefix(error, "--capture: ");
}

/* A program may well only ask what the device can do, as vulkaninfo does. */
static bool explain_no_frame(const run_job *job, problem *error) {
    static const char *const wishes[] = {"frame", "output", "json", "csv", "capture", "budget"};
    const char *const name = job->call->operands[0];
    const uint32_t count = job->tally.frame_count;
    if (count)
        return problem_set(error, "--frame %u: \"%s\" ended after frame %u", job->tally.request.frame, name,
                           count - 1);
    for (size_t i = 0; i < COUNT_OF(wishes); i++)
        if (option_value(job->call, wishes[i]))
            return problem_set(error, "--%s: \"%s\" gave the device no work, so there is no frame", wishes[i],
                               name);
    print_warning("\"%s\" gave the device no work, so there is no bill", name);
    return true;
}

static bool write_results(const run_job *job, problem *error) {
    const program_tally *const tally = &job->tally;
    const program_frame *const frame = tally_frame(tally);
    if (!frame) return explain_no_frame(job, error);
    const budget_claim claim = {tally->worst_bytes, tally->worst_frame, &tally->warnings,
                                base_name(job->call->operands[0])};
    return write_report(job, frame, error) && write_picture(job, frame, error) &&
           write_capture(job, frame, error) && check_budget(job->call, job->budget_bytes, claim, error);
}

/* A lost device is the likely cause of the program's failure, and that of any frame's absence. */
static bool run_to_results(run_job *job, problem *error) {
    program_tally *const tally = &job->tally;
    problem failure = {0};
    const bool followed = follow_with_rows(job, error);
    bool succeeded = tally->services->finish(tally->program, &failure);
    if (!followed) return false;
    if (*tally->loss.message) succeeded = problem_set(&failure, "%s", tally->loss.message);
    if (succeeded && !interrupts_waiting()) return write_results(job, error);
    if (tally->frame_count && !write_results(job, error)) print_problem(error);
    *error = failure;
    return false;
}

static bool run_run(const invocation *call, problem *error) {
    run_job job = {.call = call, .options = call->options};
    if (!read_options(&job, error)) return false;
    const program_services *const services = call->host.native ? call->host.native->programs : NULL;
    if (!services) return problem_set(error, "this tbdr has no Vulkan driver, which only Linux can build");
    const program_plan plan = {.arguments = call->operands,
                               .device = {.profile = job.device.profile,
                                          .threads = job.options.threads,
                                          .poison = job.options.poison},
                               .opengl = option_value(call, "opengl") != NULL,
                               .output_to_stderr = call->text != stdout};
    interrupts_hold();
    job.tally.services = services;
    job.tally.program = services->start(&plan, error);
    const bool ok = job.tally.program && run_to_results(&job, error);
    tally_free(&job.tally);
    fflush(stdout); /* an interrupt ends this process now */
    interrupts_release();
    return ok;
}

static const option_info run_options[] = {
    {"frame", "N", "the frame to report, from 0 [the last whole one]"},
    {"stop-after", "N", "end the program after N frames, with status 0"},
    {"output", "FILE.png", "write that frame's picture"},
    JSON_OPTION,
    {"verbose", NULL, "put every counter of every pass, and every resource, in the bill"},
    {"budget", "BYTES", "fail if a frame after the first reads and writes more than this, such as 20MB"},
    {"csv", "FILE.csv", "write one row a frame"},
    {"capture", "FILE.tbdr", "save that frame, as a SCENE for the other commands"},
    {"opengl", NULL, "send an OpenGL program through Zink, Mesa's OpenGL on Vulkan"},
    {"poison", NULL, "discarded colour reads as magenta, not zero"},
    {"fps", "N", "frames a second, for rates [60]"},
    {"threads", "N", "host threads; they change no pixel and no counter [all cores]"},
    {"view", NULL, "show the counters live in the viewer, at --fps; K there captures the frame"},
    WINDOW_OPTIONS,
    {0},
};

const command command_run = {
    .name = "run",
    .operands = "[OPTIONS] -- COMMAND...",
    .summary = "Run a Vulkan or OpenGL program on this GPU, and print its DRAM bill",
    .details =
        "The program keeps its window and its output, and if it fails, so does this command. A frame\n"
        "ends at a present or, in a program that never presents, when an image is read back. A program\n"
        "that does neither has all its work billed as one frame.\n"
        "\n"
        "Examples:\n"
        "  tbdr run --stop-after 10 -o cube.png -- vkcube\n"
        "  tbdr run --device mali --budget 20MB --csv frames.csv -- ./game --demo\n"
        "  tbdr run --opengl --stop-after 60 --capture horse.tbdr -- glmark2\n",
    .options = run_options,
    .groups = OPTIONS_DEVICE,
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .operands_are_a_program = true,
    .run = run_run,
};
