/* Fills in the table of this folder's services. */
#include "native/services.h"

#include "native/mistakes.h"
#include "native/program.h"
#include "native/scene.h"
#include "native/text_scene.h"
#include "native/trial_jobs.h"
#include "native/trial_process.h"
#include "native/workspace.h"
#include "runner/runner.h"

static void draw_and_check(const tbdr_scene_context *context) {
    native_scene_get(context->runner->desc.source->native)->draw(context);
    mistakes_check_frame(context);
}

static native_scene *open_scene(const char *path, tbdr_scene *scene, warning_list *warnings, problem *error) {
    native_scene *loaded = native_scene_open(path, error);
    if (!loaded) {
        mistakes_add_hint(error);
        return NULL;
    }
    mistakes_explain_crashes();
    *scene = *native_scene_get(loaded);
    scene->draw = draw_and_check;
    if (*native_scene_warnings(loaded))
        warnings_add(warnings, "the compiler says:\n%s", native_scene_warnings(loaded));
    return loaded;
}

static native_scene *open_starter(const file_set *files, tbdr_scene *scene, problem *error) {
    file_path directory;
    if (!workspace_create(&directory, error)) return NULL;
    file_path path = path_join(directory.text, LAB_SCENE_FILE);
    native_scene *loaded =
        file_set_write(files, directory.text, error) ? native_scene_open(path.text, error) : NULL;
    workspace_remove(&directory);
    if (loaded)
        *scene = *native_scene_get(loaded);
    else
        text_forget_directory(error->message, directory.text);
    return loaded;
}

const native_services posix_services = {
    .open_scene = open_scene,
    .open_starter = open_starter,
    .open_text_starter = text_scene_open_files,
    .scene_changed = native_scene_changed,
    .close_scene = native_scene_close,
    .trial_of_scene = trial_of_scene,
    .trial_of_files = trial_of_files,
    .run_jobs = run_jobs,
#ifdef __linux__
    .programs = &linux_programs,
#endif
};
