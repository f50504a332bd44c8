#include "capture_file/scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <libdeflate.h>

#include "capture/player.h"
#include "capture_file/save.h"
#include "support/input.h"
#include "support/plain_text.h"

typedef struct capture_file {
    input_bytes bytes;
    opened_capture capture;
    char description[3 * TBDR_MAX_LABEL_BYTES];
} capture_file;

/* ---- Reading ---- */

static bool is_gzip(const input_bytes *file) {
    return file->size_bytes >= 2 && memcmp(file->data, "\x1f\x8b", 2) == 0;
}

/* A gzip file ends with the size of what it holds. One that is cut short ends with any number. */
static bool unpack(input_bytes *file, const char *path, problem *error) {
    enum { LEAST_GZIP_BYTES = 18, BEST_DEFLATE_RATIO = 1032 };
    uint32_t size_bytes = 0;
    if (file->size_bytes >= LEAST_GZIP_BYTES)
        memcpy(&size_bytes, file->data + file->size_bytes - sizeof size_bytes, sizeof size_bytes);
    const bool is_possible = size_bytes / BEST_DEFLATE_RATIO <= file->size_bytes;
    if (is_possible && size_bytes > CAPTURE_MAX_BYTES)
        return problem_set(error, "%s: the capture is cut short, or %s", path, codec_too_large);
    struct libdeflate_decompressor *const decompressor = libdeflate_alloc_decompressor();
    const input_bytes packed = *file;
    *file = (input_bytes){malloc(is_possible ? size_bytes + 1 : 1), size_bytes};
    const bool has_memory = decompressor && file->data;
    const bool whole = has_memory && is_possible &&
                       libdeflate_gzip_decompress(decompressor, packed.data, packed.size_bytes, file->data,
                                                  size_bytes, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(decompressor);
    free(packed.data);
    if (!has_memory) return problem_reading(error, path, cause_no_memory);
    return whole ||
           problem_set(error, "%s: the capture is cut short or damaged; copy or record it again", path);
}

static bool read_capture(capture_file *file, const char *path, problem *error) {
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > CAPTURE_MAX_BYTES)
        return problem_set(error, "%s: the capture %s", path, codec_too_large);
    const char *const cause = input_read_file(path, &file->bytes);
    if (cause) return problem_reading(error, path, cause);
    const char *const foreign = is_gzip(&file->bytes) ? NULL : input_foreign_kind(&file->bytes);
    if (foreign) return problem_set(error, "%s: it is %s, not a capture", path, foreign);
    if (is_gzip(&file->bytes) && !unpack(&file->bytes, path, error)) return false;
    capture_refusal refusal;
    if (capture_open(&file->capture, (tbdr_bytes){file->bytes.data, file->bytes.size_bytes}, &refusal))
        return true;
    return problem_reading(error, path, refusal.no_memory ? cause_no_memory : refusal.message);
}

/* ---- Drawing ---- */

typedef struct scene_state {
    capture_player *player;
} scene_state;

static void set_up(const tbdr_scene_context *context) {
    const capture_file *const file = context->data;
    scene_state *const state = context->state;
    state->player = player_create(&file->capture, context->device);
    if (!state->player) tbdr_scene_fail(context, "the capture %s", codec_no_memory);
}

static void draw(const tbdr_scene_context *context) {
    const scene_state *const state = context->state;
    if (!player_draw(state->player)) tbdr_scene_fail(context, "the capture %s", codec_no_memory);
}

static void tear_down(const tbdr_scene_context *context) {
    const scene_state *const state = context->state;
    player_destroy(state->player);
}

/* ---- The scene ---- */

static void describe(capture_file *file) {
    const frame_origin *const origin = &file->capture.origin;
    snprintf(file->description, sizeof file->description, "frame %" PRIu64 " of %.100s, captured with %.100s",
             origin->frame, origin->program ? origin->program : "a program",
             origin->device ? origin->device : "no options");
    plain_text_clean(file->description, "");
}

static void give_warnings(const opened_capture *capture, warning_list *warnings) {
    const frame_origin *const origin = &capture->origin;
    warnings->scene_incomplete |= origin->incomplete;
    for (uint32_t i = 0; i < origin->warnings.count; i++)
        if (origin->warnings.texts[i]) warnings_add(warnings, "%s", origin->warnings.texts[i]);
    if (capture->has_shared_writes)
        warnings_add(warnings, "a pass wrote to memory that two of its buffers share; in a capture each has "
                               "its own, so the pass may not do what it did in the program");
    if (origin->model_version != TBDR_MODEL_VERSION)
        warnings_add(warnings,
                     "the capture was made with version %" PRIu32 " of the model, and this is version "
                     "%d, so the bill may differ from the one that was printed then",
                     origin->model_version, TBDR_MODEL_VERSION);
}

bool capture_scene_open(const char *path, tbdr_scene *scene, warning_list *warnings, problem *error) {
    capture_file *const file = calloc(1, sizeof *file);
    if (!file) return problem_out_of_memory(error);
    *scene = (tbdr_scene){.description = file->description,
                          .state_bytes = sizeof(scene_state),
                          .setup = set_up,
                          .draw = draw,
                          .teardown = tear_down,
                          .data = file};
    if (!read_capture(file, path, error)) {
        capture_scene_close(scene);
        return false;
    }
    describe(file);
    scene->width = file->capture.picture.width;
    scene->height = file->capture.picture.height;
    give_warnings(&file->capture, warnings);
    return true;
}

void capture_scene_close(const tbdr_scene *scene) {
    capture_file *const file = scene->data;
    capture_close(&file->capture);
    input_free(&file->bytes);
    free(file);
}

const frame_origin *capture_scene_origin(const tbdr_scene *scene) {
    const capture_file *const file = scene->data;
    return &file->capture.origin;
}

client_api capture_scene_api(const tbdr_scene *scene) {
    const char *const layer = capture_scene_origin(scene)->layer;
    return api_of_engine(layer ? layer : "");
}

void capture_scene_crop(const tbdr_scene *scene, image *picture) {
    const tbdr_rect part = ((const capture_file *)scene->data)->capture.picture;
    if ((uint64_t)part.x + part.width > picture->width || (uint64_t)part.y + part.height > picture->height ||
        part.width == 0 || part.height == 0)
        return;
    for (size_t y = 0; y < part.height; y++)
        memmove(picture->rgba + 4 * y * part.width,
                picture->rgba + 4 * ((part.y + y) * picture->width + part.x), 4 * (size_t)part.width);
    picture->width = part.width;
    picture->height = part.height;
}

static bool is_read_next(const text_list *read_next, const advice *item) {
    const attachment_path path = attachment_path_of(item->pass, item->attachment);
    for (uint32_t i = 0; i < read_next->count; i++)
        if (read_next->texts[i] && strcmp(read_next->texts[i], path.text) == 0) return true;
    return false;
}

void capture_scene_weed_advice(const tbdr_scene *scene, advice_list *list) {
    uint32_t kept = 0;
    for (const advice *item = list->items; item && item < list->items + list->count; item++)
        if (item->kind != ADVICE_UNUSED_STORE || !is_read_next(&capture_scene_origin(scene)->read_next, item))
            list->items[kept++] = *item;
    list->count = kept;
}
