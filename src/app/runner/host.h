/* What the application is given by whoever starts it. This table is its only way to the demos and to native/,
 * so it also links on a host that has no compiler, no dlopen() and no fork(). tbdr_main() fills it in. */
#ifndef TBDR_RUNNER_HOST_H
#define TBDR_RUNNER_HOST_H

#include <tbdr/app.h>

#include "shading/compiler.h"
#include "support/warnings.h"

/* A scene in C that has been compiled and loaded into this process. */
typedef struct native_scene native_scene;

/* The labs' types, from lab/file_set.h, lab/jobs.h and lab/trial.h. */
struct file_set;
struct job_list;
struct trial;
struct trial_plan;

struct program_services; /* from runner/program.h */

typedef struct native_services {
    /* Each compiles a scene and fills `scene`, which is valid until the result is closed. Null on failure.
     * The first takes a user's file, and the second the files of a lab. */
    native_scene *(*open_scene)(const char *path, tbdr_scene *scene, warning_list *warnings, problem *error);
    native_scene *(*open_starter)(const struct file_set *files, tbdr_scene *scene, problem *error);

    /* The same for a lab's starter in text. Close it with frame_scene_close(). */
    bool (*open_text_starter)(const struct file_set *files, uint64_t work_limit, tbdr_scene *scene,
                              problem *error);

    /* Whether the file, or one that it includes, has been saved since this last returned true. */
    bool (*scene_changed)(native_scene *loaded);

    /* Destroy first every device that holds its shaders. Null is allowed. */
    void (*close_scene)(native_scene *loaded);

    /* Each draws a scene in a child process and fills `result`, which must be freed whatever happens. The
     * first takes a scene that is loaded already; the second compiles these files, in the plan's language. */
    bool (*trial_of_scene)(struct trial *result, const tbdr_scene *scene, const struct trial_plan *plan,
                           problem *error);
    bool (*trial_of_files)(struct trial *result, const struct file_set *files, const struct trial_plan *plan,
                           problem *error);

    /* Runs every job, several at once. It fails only if none can start, or the user interrupts. */
    bool (*run_jobs)(const struct job_list *jobs, problem *error);

    const struct program_services *programs; /* null on a system that has no Vulkan driver */
} native_services;

typedef struct host_table {
    const tbdr_scene *const *scenes; /* those that have names; the first is the default */
    size_t scene_count;
    const native_services *native; /* null on a host that cannot run scenes in C */
    glsl_compiler *compile_glsl;   /* null on a host that takes only SPIR-V */
} host_table;

#endif
