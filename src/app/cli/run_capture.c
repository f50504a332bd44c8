/* `tbdr run --capture`: what the file says of its frame, beside the commands that the driver recorded. */
#include <stdlib.h>

#include "analysis/timeline.h"
#include "capture_file/save.h"
#include "cli/run.h"
#include "support/spelling.h"

typedef struct origin_texts {
    char device[CAPTURE_MAX_TEXT_BYTES];
    warning_text warnings[CAPTURE_MAX_TEXTS];
    attachment_path read_next[CAPTURE_MAX_TEXTS];
} origin_texts;

static void describe_device(const run_job *job, char text[CAPTURE_MAX_TEXT_BYTES]) {
    const setting_list *const changes = &job->options.hardware;
    int length = snprintf(text, CAPTURE_MAX_TEXT_BYTES, "--device %.256s", base_name(job->options.device));
    for (uint32_t i = 0; i < changes->count && length < CAPTURE_MAX_TEXT_BYTES; i++)
        length += snprintf(text + length, (size_t)(CAPTURE_MAX_TEXT_BYTES - length), " --hw %s=%s",
                           changes->items[i].key, changes->items[i].value);
}

/* Where two textures take turns, the frame by itself would seem to store one of them for nothing. */
static bool list_read_next(const tbdr_frame_stats *frame, const tbdr_frame_stats *next, origin_texts *texts,
                           text_list *list) {
    timeline now = {0}, later = {0};
    const bool built = timeline_build(&now, frame) && timeline_build(&later, next);
    for (uint32_t p = 0; built && p < frame->pass_count; p++) {
        const tbdr_pass_stats *const pass = &frame->passes[p];
        for (uint32_t i = 0; i < pass->attachment_count && list->count < CAPTURE_MAX_TEXTS; i++) {
            const tbdr_attachment_stats *const attachment = &pass->attachments[i];
            if (find_next_use(&now, p + 1, attachment, pass->views).fate != STORED_UNREAD ||
                !is_read(find_next_use(&later, 0, attachment, pass->views)))
                continue;
            texts->read_next[list->count] = attachment_path_of(pass->label, attachment->label);
            list->texts[list->count] = texts->read_next[list->count].text;
            list->count++;
        }
    }
    timeline_free(&now);
    timeline_free(&later);
    return built;
}

bool save_program_capture(const run_job *job, const program_frame *frame, const tbdr_frame_stats *next,
                          const char *path, problem *error) {
    origin_texts *const texts = malloc(sizeof *texts);
    if (!texts) return problem_out_of_memory(error);
    const warning_list *const warnings = &job->tally.warnings;
    frame_origin origin = {.program = base_name(job->call->operands[0]),
                           .layer = client_api_layer(frame->api),
                           .device = texts->device,
                           .frame = frame->number,
                           .model_version = TBDR_MODEL_VERSION,
                           .incomplete = warnings->scene_incomplete};
    describe_device(job, texts->device);
    _Static_assert((int)MAX_WARNINGS <= (int)CAPTURE_MAX_TEXTS, "a capture has room for them all");
    for (uint32_t i = 0; i < warnings->count; i++) {
        texts->warnings[i] = warning_without_paths(warnings->texts[i]);
        origin.warnings.texts[origin.warnings.count++] = texts->warnings[i].text;
    }
    const bool saved = !next || list_read_next(frame->stats, next, texts, &origin.read_next)
                           ? capture_save(tally_keeper(&job->tally), &origin, path, error)
                           : problem_out_of_memory(error);
    free(texts);
    return saved;
}
