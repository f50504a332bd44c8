/* Where a scene comes from: the table of built-in scenes, or a file that holds a 3D model, a frame file, a
 * shader, a capture or a scene in C. */
#ifndef TBDR_RUNNER_SOURCE_H
#define TBDR_RUNNER_SOURCE_H

#include "runner/host.h"
#include "runner/session.h"
#include "shading/library.h"
#include "shading/watch.h"
#include "support/warnings.h"

typedef enum source_kind {
    SOURCE_NAMED,
    SOURCE_NATIVE,
    SOURCE_MODEL,
    SOURCE_FRAME_FILE,
    SOURCE_SHADER,
    SOURCE_CAPTURE
} source_kind;

typedef struct scene_source {
    source_kind kind;
    tbdr_scene scene;
    char path[MAX_PATH_BYTES];
    native_scene *native;
    const native_services *services; /* those that opened `native` */
    shader_library *shaders;         /* of a scene that is one shader */
    file_stamp stamp;
} scene_source;

bool source_open(scene_source *source, const host_table *host, const scene_options *options,
                 warning_list *warnings, problem *error);
void source_close(scene_source *source);

/* Whether a scene of that name would be one fragment shader. */
bool source_is_shader(const char *name);

/* What reports call it. */
const char *source_name(const scene_source *source);

/* Passes the options for models on to the set-ups that follow. */
void source_set_options(const scene_source *source, const model_options *options);

/* Whether the file, or a shader, include or image that it names, has been saved since this was last asked. */
bool source_changed(scene_source *source);

#endif
