/* `tbdr render`: one frame or a sequence, offline. Every output is checked before anything is drawn. */
#include <string.h>

#include "cli/budget.h"
#include "cli/inspection.h"
#include "cli/results.h"
#include "drawing/png_batch.h"
#include "report/estimates.h"
#include "report/memory_trace.h"
#include "support/numbers.h"
#include "support/output.h"
#include "support/spelling.h"
#include "support/table.h"

typedef struct frame_path {
    char text[MAX_PATH_BYTES + 128];
    bool numbered;
} frame_path;

/* Puts the frame's number where the name has %d or %04d. The name is never used as a format. */
static frame_path path_of_frame(const char *pattern, uint32_t frame) {
    frame_path path = {.numbered = false};
    snprintf(path.text, sizeof path.text, "%s", pattern);
    for (const char *mark = strchr(pattern, '%'); mark && !path.numbered; mark = strchr(mark + 1, '%')) {
        const size_t digits = strspn(mark + 1, "0123456789");
        if (digits > 2 || mark[1 + digits] != 'd') continue;
        int width = 0;
        for (size_t i = 1; i <= digits; i++) width = 10 * width + mark[i] - '0';
        snprintf(path.text, sizeof path.text, "%.*s%0*u%s", (int)(mark - pattern), pattern, width, frame,
                 mark + digits + 2);
        path.numbered = true;
    }
    return path;
}

typedef struct render_job {
    const invocation *call;
    uint32_t first;
    uint32_t last;
    uint32_t reserved_count; /* frames whose numbered files have been reserved */
    const char *png;         /* each of these three may be null */
    const char *json;
    const char *trace_path;
    uint32_t trace_format;
    const char *buffer; /* these two may be null too */
    const char *buffer_path;
    int64_t budget_bytes; /* -1 without one */

    scene_session *session;
    inspection *look;
    held_report held[MAX_RETRACED_FRAMES + 1]; /* in a sequence of reports: see held_report_of() */
    png_batch *batch;
    image picture;
    memory_trace *trace;
    text_table totals; /* of a sequence */
    uint64_t worst_bytes;
    uint32_t worst_frame;
} render_job;

/* ---- Options ---- */

static bool read_frames(render_job *job, const char *text, problem *error) {
    const char *colon = strchr(text, ':');
    if (!colon) {
        uint32_t count = 0;
        if (!parse_uint32(text, 1, MAX_FRAME, &count, error))
            return problem_append(error, "; give A:B, or how many");
        job->last = job->first + count - 1;
        return true;
    }
    char first[32];
    snprintf(first, sizeof first, "%.*s", (int)(colon - text), text);
    if (!parse_uint32(first, 0, MAX_FRAME, &job->first, error) ||
        !parse_uint32(colon + 1, 0, MAX_FRAME, &job->last, error))
        return false;
    return job->first <= job->last || problem_usage(error, "%s ends before it begins", text);
}

static bool reserve_numbered(const char *option, const char *pattern, uint32_t frame, problem *error) {
    const frame_path path = path_of_frame(pattern ? pattern : "", frame);
    return !path.numbered || output_reserve(option, path.text, error);
}

/* Each numbered file is an output of its own. A sequence may be a billion frames long and meant to be
 * interrupted, so its names are reserved far ahead of the frame being drawn, and not all at once. */
static bool reserve_ahead(render_job *job, uint32_t frame, problem *error) {
    enum { FRAMES_AHEAD = 20000 };
    for (uint32_t next = job->first + job->reserved_count; next <= job->last && next < frame + FRAMES_AHEAD;
         next++) {
        if (!reserve_numbered("output", job->png, next, error) ||
            !reserve_numbered("json", job->json, next, error))
            return false;
        job->reserved_count++;
    }
    return true;
}

static bool check_png_path(const render_job *job, problem *error) {
    if (!job->png) return true;
    const frame_path path = path_of_frame(job->png, job->first);
    if (job->last > job->first && !path.numbered && !output_is_stdout(job->png))
        return problem_usage(error,
                             "-o: a sequence needs %%04d in the name, or each frame would replace the last");
    return check_png_name(job->png, path.text, error);
}

static bool read_options(render_job *job, problem *error) {
    const invocation *call = job->call;
    const char *frames = option_value(call, "frames");
    const char *format = option_value(call, "memory-trace-format");
    if (frames && !read_frames(job, frames, error)) return problem_prefix(error, "--frames: ");
    if (!read_budget(call, &job->budget_bytes, error)) return false;
    if (job->buffer_path && !job->buffer) return problem_usage(error, "--buffer-file needs --buffer NAME");
    if (format && !job->trace_path)
        return problem_usage(error, "--memory-trace-format needs --memory-trace FILE");
    if (format && !parse_choice(format, MEMORY_TRACE_FORMATS, "trace format", &job->trace_format, error))
        return false;
    return reserve_ahead(job, job->first, error) && check_png_path(job, error) &&
           output_check(job->trace_path, error) && output_check(job->buffer_path, error) &&
           (!job->json || output_check(path_of_frame(job->json, job->first).text, error));
}

/* ---- Drawing ---- */

static bool draw_frame(render_job *job, uint32_t frame, problem *error) {
    const tbdr_observer *observer = job->trace ? memory_trace_observer(job->trace) : NULL;
    if (!inspection_begin_frame(job->look, job->session, frame, &observer, error)) return false;
    const bool drawn = frame == job->first ? session_render(job->session, frame, observer, error)
                                           : session_draw(job->session, frame, observer, error);
    return drawn && (!job->trace || memory_trace_check(job->trace, error)) &&
           (!job->png || inspection_picture(job->look, job->session, &job->picture, error));
}

static void note_totals(render_job *job, uint32_t frame) {
    const tbdr_traffic total = session_stats(job->session)->dram.total;
    if (traffic_bytes(total) > job->worst_bytes) {
        job->worst_bytes = traffic_bytes(total);
        job->worst_frame = frame;
    }
    if (job->first == job->last) return;
    if (frame == job->first) table_row(&job->totals, STYLE_BOLD, "Frame\tread\twritten\ttotal");
    table_row(&job->totals, STYLE_PLAIN, "%u\t%s\t%s\t%s", frame, format_bytes(total.read_bytes).text,
              format_bytes(total.write_bytes).text, format_bytes(traffic_bytes(total)).text);
}

/* The first frames' reports may be kept for trials. All later ones share a place. */
static held_report *held_report_of(render_job *job, uint32_t frame) {
    const uint32_t step = frame - job->first;
    return &job->held[step < MAX_RETRACED_FRAMES ? step : MAX_RETRACED_FRAMES];
}

static bool draw_frames(render_job *job, problem *error) {
    const uint32_t count = job->last - job->first + 1;
    for (uint32_t frame = job->first; frame <= job->last; frame++) {
        print_progress("drawing", frame - job->first, count);
        if (!reserve_ahead(job, frame, error)) return false;
        const bool drawn = draw_frame(job, frame, error);
        if (!print_session_warnings(job->session, error)) return false;
        if (!drawn) return count > 1 && !error->usage ? problem_prefix(error, "frame %u: ", frame) : false;
        note_totals(job, frame);
        if (job->png && !png_batch_add(job->batch, &job->picture, path_of_frame(job->png, frame).text, error))
            return false;
        const frame_path json = path_of_frame(job->json ? job->json : "", frame - 1);
        if (!json.numbered) continue;
        if (frame > job->first) {
            held_report *held = held_report_of(job, frame - 1);
            if (!advise_held_report(job->session, held, error)) return false;
            if (!held->awaits_trials && !save_held_report(held, json.text, error)) return false;
        }
        if (frame < job->last && !hold_report(job->session, held_report_of(job, frame), error)) return false;
    }
    print_progress("drawing", count, count);
    return png_batch_flush(job->batch, error);
}

static bool draw_frames_traced(render_job *job, problem *error) {
    output file;
    if (!output_open(&file, job->trace_path, error)) return false;
    output_guard(&file);
    job->trace = memory_trace_create(file.stream, job->trace_format,
                                     session_hardware(job->session)->profile.memory_bytes);
    const bool drawn = (job->trace || problem_out_of_memory(error)) && draw_frames(job, error);
    if (drawn) return output_close(&file, error);
    output_abandon(&file);
    return false;
}

/* ---- Results ---- */

/* With no stream it only checks the name. */
static bool write_buffer(const render_job *job, buffer_form form, FILE *stream, problem *error) {
    return !job->buffer || session_write_buffer(job->session, job->buffer, form, stream, error) ||
           problem_prefix(error, "--buffer: ");
}

static bool show_buffer(const render_job *job, problem *error) {
    if (!job->buffer) return true;
    if (!job->buffer_path) {
        fprintf(job->call->text, "Buffer %s\n", job->buffer);
        if (!write_buffer(job, BUFFER_TABLE, job->call->text, error)) return false;
        fputc('\n', job->call->text);
        return true;
    }
    output file;
    if (!output_open(&file, job->buffer_path, error)) return false;
    if (write_buffer(job, has_extension(job->buffer_path, ".bin") ? BUFFER_BYTES : BUFFER_COLUMN, file.stream,
                     error))
        return output_close(&file, error);
    output_abandon(&file);
    return false;
}

/* The bill, and a report whose name has no number, are the last frame's. */
static bool write_results(render_job *job, problem *error) {
    FILE *text = job->call->text;
    if (job->first < job->last) {
        if (!table_print(&job->totals, text)) return problem_out_of_memory(error);
        fputc('\n', text);
    }
    json_t *document = NULL;
    const results_request request = {.text = text,
                                     .everything = option_value(job->call, "verbose") != NULL,
                                     .json = job->json ? &document : NULL};
    return make_results(job->session, &request, error) &&
           (!job->json || json_save(document, path_of_frame(job->json, job->last).text, error));
}

/* Returns whether the command is still `ok`. If it has failed, the reports are saved without their trials. */
static bool save_early_reports(render_job *job, bool ok, problem *error) {
    for (held_report *held = job->held; held < job->held + MAX_RETRACED_FRAMES; held++) {
        if (!held->awaits_trials) continue;
        ok = ok && measure_held_report(job->session, held, error);
        const frame_path path = path_of_frame(job->json, held->frame);
        ok = save_held_report(held, path.text, ok ? error : &(problem){0}) && ok;
    }
    return ok;
}

static bool check_worst_frame(const render_job *job, problem *error) {
    const frame_report *report = session_report(job->session);
    const budget_claim worst = {job->worst_bytes, job->worst_frame, report->warnings, report->scene};
    return check_budget(job->call, job->budget_bytes, worst, error);
}

static bool run_render(const invocation *call, problem *error) {
    render_job job = {
        .call = call,
        .first = call->options.frame,
        .last = call->options.frame,
        .png = option_value(call, "output"),
        .json = option_value(call, "json"),
        .trace_path = option_value(call, "memory-trace"),
        .buffer = option_value(call, "buffer"),
        .buffer_path = option_value(call, "buffer-file"),
    };
    if (!read_options(&job, error)) return false;
    job.look = inspection_create(call, error);
    job.session = job.look ? open_command_scene(call, &call->options, error) : NULL;
    if (!job.session) {
        inspection_destroy(job.look);
        return false;
    }
    job.batch = png_batch_create(call->options.threads);
    bool ok = (job.batch || problem_out_of_memory(error)) && write_buffer(&job, BUFFER_TABLE, NULL, error) &&
              (job.trace_path ? draw_frames_traced(&job, error) : draw_frames(&job, error)) &&
              show_buffer(&job, error) &&
              inspection_save_figures(job.look, session_report(job.session), error);
    /* Advice draws the frame again, and reads its picture. It has the memory that the first drawing had. */
    image_free(&job.picture);
    png_batch_destroy(job.batch);
    ok = ok && write_results(&job, error);
    ok = save_early_reports(&job, ok, error) && check_worst_frame(&job, error);
    inspection_destroy(job.look);
    for (size_t i = 0; i <= MAX_RETRACED_FRAMES; i++) drop_held_report(&job.held[i]);
    memory_trace_destroy(job.trace);
    table_free(&job.totals);
    session_close(job.session);
    return ok;
}

static const option_info render_options[] = {
    {"output", "FILE.png", "write the picture; %04d in the name becomes the frame's number"},
    JSON_OPTION,
    {"verbose", NULL, "put every counter of every pass, and every resource, in the bill"},
    {"frames", "A:B",
     "draw frames A to B, inclusive. The bill is the last frame's, and so is the JSON report unless its name "
     "has %04d too"},
    {"budget", "BYTES",
     "fail if a frame reads and writes more than this, such as 20MB, or if a part of the scene is missing"},
    {"buffer", "NAME", "print what this buffer of a frame file holds after the last frame"},
    {"buffer-file", "FILE",
     "write it there instead: one number a line, or its bytes if the name ends in .bin"},
    {"memory-trace", "FILE", "write every DRAM transfer of the GPU, in order"},
    {"memory-trace-format", MEMORY_TRACE_FORMATS, "the trace's format [csv]"},
    INSPECTION_OPTIONS,
    {0},
};

const command command_render = {
    .name = "render",
    .operands = "SCENE [-o FILE.png]",
    .summary = "Draw a scene offline, and print its DRAM bill",
    .details = "Examples:\n"
               "  tbdr render deferred --set gbuffer=memory -o deferred.png --json deferred.json\n"
               "  tbdr render model.glb --samples 4 --device mali --budget 20MB\n"
               "  tbdr render city --overlay overdraw --annotate -o overdraw.png\n"
               "  tbdr render city --frames 0:59 -o city%04d.png\n",
    .options = render_options,
    .groups = OPTIONS_ALL,
    .max_operands = 1,
    .run = run_render,
};
