/* Opening a frame file. A model's path is relative to the file that names it. */
#include "scenes/frame_scene.h"

#include <stdio.h>
#include <stdlib.h>

#include "model/input.h"
#include "scenes/frame_draw.h"
#include "scenes/ini_file.h"
#include "scenes/spelling.h"

static bool load_models(frame_file *file, problem *error) {
    const int directory_length = (int)(base_name(file->path) - file->path);
    for (uint32_t i = 0; i < file->graph.model_count; i++) {
        const frame_model *named = &file->graph.models[i];
        char path[2 * FRAME_PATH_BYTES];
        snprintf(path, sizeof path, "%.*s%s", named->path[0] == '/' ? 0 : directory_length, file->path,
                 named->path);
        file->models[i] = model_load(path, error);
        if (!file->models[i]) return ini_file_blame(file->path, named->line, error);
    }
    return true;
}

static bool load(frame_file *file, problem *error) {
    input_bytes bytes;
    const char *cause = input_read_file(file->path, &bytes);
    if (cause) return problem_set(error, "%s: %s", file->path, cause);
    const bool parsed = frame_graph_parse(&file->graph, file->path, bytes.data, bytes.size_bytes, error);
    input_free(&bytes);
    return parsed && load_models(file, error);
}

bool frame_scene_open(const char *path, tbdr_scene *scene, problem *error) {
    frame_file *file = calloc(1, sizeof *file);
    if (!file) return problem_out_of_memory(error);
    snprintf(file->path, sizeof file->path, "%s", path);
    *scene = frame_file_scene;
    scene->data = file;
    if (!load(file, error)) {
        frame_scene_close(scene);
        return false;
    }
    const frame_graph *graph = &file->graph;
    for (uint32_t p = 0; p < graph->pass_count; p++)
        for (uint32_t i = 0; i < graph->passes[p].draw_count; i++)
            file->stand_ins[p] |= graph->passes[p].draws[i].kind == DRAW_STOCK;
    scene->name = base_name(file->path);
    if (*graph->description) scene->description = graph->description;
    scene->width = graph->width;
    scene->height = graph->height;
    return true;
}

void frame_scene_set_options(const tbdr_scene *scene, const model_options *options) {
    ((frame_file *)scene->data)->options = *options;
}

const bool *frame_scene_stand_ins(const tbdr_scene *scene) {
    return ((const frame_file *)scene->data)->stand_ins;
}

void frame_scene_close(tbdr_scene *scene) {
    frame_file *file = scene->data;
    for (uint32_t i = 0; i < FRAME_MAX_MODELS; i++) model_free(file->models[i]);
    free(file);
    scene->data = NULL;
}
