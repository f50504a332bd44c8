/* Finds the scene that a name stands for. A built-in scene wins over a file of the same name; "./city"
 * reaches the file. */
#include "runner/source.h"

#include <stdio.h>
#include <string.h>

#include "capture_file/scene.h"
#include "frame_file/scene.h"
#include "model/confinement.h"
#include "model/scene.h"
#include "shading/scene.h"
#include "support/spelling.h"

static bool refuse_name(const host_table *host, const char *name, problem *error) {
    problem_usage(error, "unknown scene \"%s\"", name);
    for (size_t i = 0; i < host->scene_count; i++) problem_choice(error, i, host->scenes[i]->name);
    return problem_append(
        error, "; or give a model, a frame file (.ini), a shader (.frag), a capture (.tbdr) or a scene in C");
}

static bool open_native(scene_source *source, const host_table *host, warning_list *warnings,
                        problem *error) {
    if (!host->native)
        return problem_set(error, "%s: this build cannot compile a scene in C; give a frame file or a model",
                           source->path);
    source->kind = SOURCE_NATIVE;
    source->services = host->native;
    source->native = host->native->open_scene(source->path, &source->scene, warnings, error);
    return source->native != NULL;
}

static bool open_shader(scene_source *source, const host_table *host, const scene_options *options,
                        warning_list *warnings, problem *error) {
    source->kind = SOURCE_SHADER;
    source->shaders =
        shader_library_open(host->compile_glsl, source->path, options->asset_root, warnings, error);
    if (source->shaders && shader_scene_open(source->shaders, &source->scene, error)) return true;
    shader_library_close(source->shaders);
    return false;
}

static bool has_any_extension(const char *path, const char *const *extensions) {
    while (*extensions && !has_extension(path, *extensions)) extensions++;
    return *extensions != NULL;
}

bool source_is_shader(const char *name) {
    return has_any_extension(name, (const char *[]){".frag", ".glsl", ".spv", NULL});
}

bool source_open(scene_source *source, const host_table *host, const scene_options *options,
                 warning_list *warnings, problem *error) {
    const char *name = options->scene;
    *source = (scene_source){.kind = SOURCE_NAMED};
    if (!confinement_check_root(options->asset_root, error)) return false;
    for (size_t i = 0; i < host->scene_count; i++) {
        if (*name && !(host->scenes[i]->name && same_name(name, host->scenes[i]->name))) continue;
        source->scene = *host->scenes[i];
        return true;
    }
    snprintf(source->path, sizeof source->path, "%s", name);
    if (!file_restamp(source->path, &source->stamp) && !strpbrk(name, "./"))
        return refuse_name(host, name, error);
    if (has_extension(name, ".c")) return open_native(source, host, warnings, error);
    if (source_is_shader(name)) return open_shader(source, host, options, warnings, error);
    if (has_any_extension(name, (const char *[]){".vert", ".comp", NULL}))
        return problem_set(
            error, "%s: only a fragment shader is a scene by itself; name this one in a frame file", name);
    if (has_any_extension(name, (const char *[]){".wgsl", ".hlsl", NULL}))
        return problem_set(
            error,
            "%s: compile it to a .spv file first, with naga for WGSL or `glslangValidator -V -D` for HLSL",
            name);
    if (has_extension(name, ".tbdr")) {
        source->kind = SOURCE_CAPTURE;
        return capture_scene_open(source->path, &source->scene, warnings, error);
    }
    source->kind = has_extension(name, ".ini") ? SOURCE_FRAME_FILE : SOURCE_MODEL;
    const frame_source frame = {
        .path = source->path, .asset_root = options->asset_root, .compiler = host->compile_glsl};
    if (source->kind == SOURCE_FRAME_FILE) return frame_scene_open(&frame, &source->scene, warnings, error);
    return model_scene_open(source->path, options->asset_root, &source->scene, error);
}

void source_close(scene_source *source) {
    if (source->kind == SOURCE_NATIVE) source->services->close_scene(source->native);
    if (source->kind == SOURCE_MODEL) model_scene_close(&source->scene);
    if (source->kind == SOURCE_FRAME_FILE) frame_scene_close(&source->scene);
    if (source->kind == SOURCE_CAPTURE) capture_scene_close(&source->scene);
    if (source->kind == SOURCE_SHADER) shader_library_close(source->shaders);
}

const char *source_name(const scene_source *source) {
    if (source->kind != SOURCE_NAMED) return base_name(source->path);
    return source->scene.name ? source->scene.name : "scene";
}

void source_set_options(const scene_source *source, const model_options *options) {
    if (source->kind == SOURCE_MODEL) model_scene_set_options(&source->scene, options);
    if (source->kind == SOURCE_FRAME_FILE) frame_scene_set_options(&source->scene, options);
}

bool source_changed(scene_source *source) {
    if (source->kind == SOURCE_NAMED) return false;
    if (source->kind == SOURCE_NATIVE) return source->services->scene_changed(source->native);
    const bool others_changed = watch_changed(source->path);
    return file_restamp(source->path, &source->stamp) || others_changed;
}
