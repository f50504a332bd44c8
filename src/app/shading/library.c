/* Loading a shader: its text or file becomes SPIR-V, which the core then checks and describes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shading/compile.h"
#include "shading/module.h"
#include "shading/state.h"
#include "shading/watch.h"
#include "support/spelling.h"

static const char *const stage_names[TBDR_STAGE_COUNT] = {"vertex", "fragment", "compute"};

shader_library *shader_library_open(glsl_compiler *compiler, const char *scene_path, const char *asset_root,
                                    warning_list *warnings, problem *error) {
    shader_library *library = calloc(1, sizeof *library);
    if (!library) {
        problem_out_of_memory(error);
        return NULL;
    }
    library->compiler = compiler;
    library->warnings = warnings;
    snprintf(library->folder.scene_path.text, sizeof library->folder.scene_path.text, "%s", scene_path);
    if (confinement_begin(&library->folder.allowed, scene_path, asset_root, error)) return library;
    shader_library_close(library);
    return NULL;
}

static void free_shader(loaded_shader *shader) {
    free(shader->name);
    free(shader->path);
    input_free(&shader->spirv);
    glsl_unit_free(&shader->unit);
    free(shader);
}

void shader_library_close(shader_library *library) {
    if (!library) return;
    tbdr_destroy_device(library->device);
    for (loaded_shader *shader = library->shaders, *next; shader; shader = next) {
        next = shader->next;
        free_shader(shader);
    }
    confinement_free(&library->folder.allowed);
    free(library);
}

void shading_forget(void) {
    compile_forget();
    watch_forget();
}

/* ---- Loading ---- */

typedef struct shader_origin {
    const char *name;
    const char *path; /* or else the text */
    const char *text;
    tbdr_stage stage;
    bool is_scene;
} shader_origin;

static bool read_spirv(loaded_shader *shader, problem *error) {
    input_bytes *spirv = &shader->spirv;
    spirv->data = file_read_start(shader->path, TBDR_MAX_SPIRV_BYTES + 1, &spirv->size_bytes, error);
    if (!spirv->data) return false;
    if (spirv->size_bytes > TBDR_MAX_SPIRV_BYTES)
        return problem_set(error, "%s is longer than the %d MiB that a module may have", shader->name,
                           TBDR_MAX_SPIRV_BYTES >> 20);
    const char *foreign = input_foreign_kind(spirv);
    if (!module_is_spirv(spirv))
        return problem_set(error,
                           "%s is %s%snot SPIR-V; make it with `glslangValidator -V`, or give the GLSL",
                           shader->name, foreign ? foreign : "", foreign ? ", " : "");
    return module_name_sources(spirv, NULL) || problem_out_of_memory(error);
}

static bool read_glsl(shader_library *library, loaded_shader *shader, const shader_origin *origin,
                      problem *error) {
    glsl_unit *unit = &shader->unit;
    if (!glsl_unit_read(unit, &library->folder, origin->name, origin->path, origin->text, origin->stage,
                        origin->is_scene ? &shadertoy_alone : &shadertoy_in_frame, error))
        return false;
    /* With one stage to compile, no other can disagree about locations. */
    const glsl_request request = {unit->text, origin->stage, .assigns_locations = origin->is_scene};
    if (!compile_unit(library->compiler, &request, unit, &shader->spirv, library->warnings, error))
        return false;
    if (!module_is_spirv(&shader->spirv))
        return problem_set(error, "%s: the compiler gave something other than SPIR-V", shader->name);
    return module_name_sources(&shader->spirv, unit) || problem_out_of_memory(error);
}

static bool describe(shader_library *library, loaded_shader *shader, tbdr_stage stage, problem *error) {
    const char *entry = module_entry(&shader->spirv, stage);
    if (!entry)
        return problem_set(error, "%s holds no %s shader; compile it for that stage", shader->name,
                           stage_names[stage]);
    shader->code.shadertoy = shader->unit.shadertoy;
    shader->code.desc = (tbdr_shader_desc){.label = shader->name,
                                           .spirv = shader->spirv.data,
                                           .size_bytes = shader->spirv.size_bytes,
                                           .entry = entry,
                                           .stages = 1u << stage};
    if (!library->device &&
        tbdr_create_device(&library->device, &(tbdr_device_desc){.threads = 1, .dry_run = true}) != TBDR_OK)
        return problem_out_of_memory(error);
    tbdr_clear_error(library->device);
    const tbdr_shader *created =
        shader_create(&(tbdr_scene_context){.device = library->device}, &shader->code, &(shader_slots){0});
    if (created) {
        shader->code.info = tbdr_get_shader_info(created);
        return true;
    }
    problem_set(error, "%s", tbdr_error_message(library->device));
    error->no_memory = tbdr_first_error(library->device) == TBDR_ERROR_OUT_OF_MEMORY;
    return false;
}

static bool fill_shader(shader_library *library, loaded_shader *shader, const shader_origin *origin,
                        problem *error) {
    shader->name = strdup(origin->name);
    shader->path = origin->path ? strdup(origin->path) : NULL;
    if (!shader->name || (origin->path && !shader->path)) return problem_out_of_memory(error);
    const bool is_spirv = origin->path && has_extension(origin->name, ".spv");
    return (is_spirv ? read_spirv(shader, error) : read_glsl(library, shader, origin, error)) &&
           describe(library, shader, origin->stage, error);
}

static bool has_origin(const loaded_shader *shader, const shader_origin *origin) {
    if (shader->code.info->stage != origin->stage || !shader->path != !origin->path) return false;
    if (origin->path) return strcmp(shader->path, origin->path) == 0;
    return strcmp(shader->name, origin->name) == 0 && strcmp(shader->unit.files[0].text, origin->text) == 0;
}

static const shader_code *load(shader_library *library, const shader_origin *origin, problem *error) {
    for (const loaded_shader *known = library->shaders; known; known = known->next)
        if (has_origin(known, origin)) return &known->code;
    loaded_shader *shader = calloc(1, sizeof *shader);
    if (!shader) {
        problem_out_of_memory(error);
        return NULL;
    }
    if (!fill_shader(library, shader, origin, error)) {
        if (origin->path) forget_folder_of(origin->path, origin->name, error);
        free_shader(shader);
        return NULL;
    }
    shader->next = library->shaders;
    library->shaders = shader;
    return &shader->code;
}

bool shader_find_file(shader_library *library, const char *name, asset_kind kind, file_path *found,
                      problem *error) {
    return folder_find(&library->folder, NULL, name, kind, found, error);
}

const shader_code *shader_load(shader_library *library, const char *name, tbdr_stage stage, problem *error) {
    file_path found;
    if (!shader_find_file(library, name, ASSET_DATA, &found, error)) return NULL;
    const shader_origin origin = {
        .name = folder_name_of(&library->folder, found.text), .path = found.text, .stage = stage};
    return load(library, &origin, error);
}

const shader_code *shader_load_text(shader_library *library, const char *name, const char *text,
                                    tbdr_stage stage, problem *error) {
    return load(library, &(shader_origin){.name = name, .text = text, .stage = stage}, error);
}

const shader_code *shader_load_scene(shader_library *library, problem *error) {
    const char *name = base_name(library->folder.scene_path.text);
    const file_path path = path_join(library->folder.allowed.own_folder, name);
    const shader_origin origin = {
        .name = name, .path = path.text, .stage = TBDR_STAGE_FRAGMENT, .is_scene = true};
    return load(library, &origin, error);
}

/* ---- Creating ---- */

uint32_t shader_next_slot(void *slots, tbdr_stage stage, const tbdr_shader_binding *binding) {
    (void)stage;
    shader_slots *taken = slots;
    uint32_t *const counts[] = {[TBDR_BINDING_UNIFORMS] = &taken->uniforms,
                                [TBDR_BINDING_PUSH_CONSTANTS] = &taken->uniforms,
                                [TBDR_BINDING_STORAGE] = &taken->storage,
                                [TBDR_BINDING_TEXTURE] = &taken->textures,
                                [TBDR_BINDING_SAMPLER] = &taken->samplers,
                                [TBDR_BINDING_STORAGE_TEXTURE] = &taken->storage_textures};
    if (binding->kind == TBDR_BINDING_INPUT_ATTACHMENT) return binding->attachment_index;
    const uint32_t slot = *counts[binding->kind];
    *counts[binding->kind] += binding->count;
    return slot;
}

const tbdr_shader *shader_create(const tbdr_scene_context *context, const shader_code *code,
                                 shader_slots *slots) {
    tbdr_shader_desc desc = code->desc;
    desc.choose_slot = shader_next_slot;
    desc.user = slots;
    const tbdr_shader *shader = NULL;
    tbdr_create_shader(context->device, &shader, &desc);
    return shader;
}
