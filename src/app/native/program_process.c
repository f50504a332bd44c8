/* The process of a program that runs on our driver. It stays in our process group, so that it keeps the
 * terminal, and Ctrl+C reaches it as it would without us. */
#include "native/program.h"

#ifdef __linux__
#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bits.h"
#include "support/files.h"
#include "support/growth.h"

extern char **environ;

/* ---- The environment ---- */

/* Beside this program in a build tree, and in lib/tbdr of an install, wherever that has been moved. */
static bool find_manifest(char manifest[PATH_MAX], problem *error) {
    static const char *const places[] = {"tbdr_icd.json", "../lib/tbdr/tbdr_icd.json"};
    char folder[PATH_MAX];
    if (!realpath("/proc/self/exe", folder)) return problem_set(error, "cannot find this program in /proc");
    *strrchr(folder, '/') = '\0';
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (!realpath(path_join(folder, places[i]).text, manifest)) continue;
        if (strchr(manifest, ':'))
            return problem_set(
                error, "the Vulkan loader cannot read %s, since its path has a colon; move tbdr", manifest);
        return true;
    }
    return problem_set(error,
                       "this tbdr has no Vulkan driver: there is no tbdr_icd.json in %s or in ../lib/tbdr. "
                       "Install libvulkan-dev, libx11-xcb-dev, libxcb-shm0-dev and spirv-headers, and build "
                       "it again",
                       folder);
}

typedef struct variable {
    bool applies;
    const char *name;
    const char *value; /* null removes it */
} variable;

static bool is_overridden(const char *entry, const variable *changes, size_t count) {
    const size_t length = strcspn(entry, "=");
    for (const variable *v = changes; v < changes + count; v++)
        if (v->applies && strlen(v->name) == length && strncmp(entry, v->name, length) == 0) return true;
    return false;
}

/* Our own environment with those changes, in one block from malloc(). */
static char **changed_environment(const variable *changes, size_t count) {
    enum { ENTRY_BYTES = PATH_MAX + 64 };
    size_t slots = count + 1;
    for (char **entry = environ; *entry; entry++) slots++;
    char **const environment = (char **)calloc(1, slots * sizeof *environment + count * ENTRY_BYTES);
    if (!environment) return NULL;
    char **next = environment, *text = (char *)(environment + slots);
    for (char **entry = environ; *entry; entry++)
        if (!is_overridden(*entry, changes, count)) *next++ = *entry;
    for (const variable *v = changes; v < changes + count; v++, text += ENTRY_BYTES)
        if (v->applies && v->value) snprintf(*next++ = text, ENTRY_BYTES, "%s=%s", v->name, v->value);
    return environment;
}

static char **environment_of(const program_plan *plan, const char *manifest, const char *link) {
    const variable changes[] = {
        {true, LINK_VARIABLE, link},
        /* Ours is the only driver, under the loader's new name and its old. */
        {true, "VK_DRIVER_FILES", manifest},
        {true, "VK_ICD_FILENAMES", manifest},
        {true, "VK_ADD_DRIVER_FILES", NULL},
        {true, "VK_LOADER_DRIVERS_SELECT", NULL},
        {true, "VK_LOADER_DRIVERS_DISABLE", NULL},
        /* It presents through X11 alone, which a Wayland desktop also offers. */
        {getenv("DISPLAY") != NULL, "WAYLAND_DISPLAY", NULL},
        /* Mesa asks the first of these on a display with a GPU, and the second on one without. */
        {plan->opengl, "MESA_LOADER_DRIVER_OVERRIDE", "zink"},
        {plan->opengl, "GALLIUM_DRIVER", "zink"},
        {plan->opengl, "__GLX_VENDOR_LIBRARY_NAME", "mesa"},
        /* Newer Mesa refuses Zink on a display without DRI3, such as Xvfb, unless this is set. */
        {plan->opengl, "LIBGL_KOPPER_DRI2", "true"},
        /* With these, Zink would take only a device that calls itself a CPU. */
        {plan->opengl, "LIBGL_ALWAYS_SOFTWARE", NULL},
        {plan->opengl, "ZINK_USE_LAVAPIPE", NULL},
    };
    return changed_environment(changes, COUNT_OF(changes));
}

/* ---- Starting and ending ---- */

static int spawn(pid_t *id, const program_plan *plan, char *const *environment) {
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure) return failure;
    if (plan->output_to_stderr)
        failure = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!failure)
        failure =
            posix_spawnp(id, plan->arguments[0], &actions, NULL, (char *const *)plan->arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool program_spawn(pid_t *id, const program_plan *plan, const char *link, problem *error) {
    char manifest[PATH_MAX];
    if (!find_manifest(manifest, error)) return false;
    char **const environment = environment_of(plan, manifest, link);
    if (!environment) return problem_out_of_memory(error);
    const int failure = spawn(id, plan, environment);
    free((void *)environment);
    return !failure || problem_set(error, "cannot run \"%s\": %s", plan->arguments[0], strerror(failure));
}

/* 0 if the process has gone. Its name may hold any character, so the fields are found from its end. */
static pid_t parent_of(pid_t id) {
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/stat", (int)id);
    FILE *const file = fopen(text, "re");
    if (!file) return 0;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char *const fields = strrchr(text, ')');
    return fields && strlen(fields) > strlen(") S ") ? (pid_t)strtol(fields + strlen(") S "), NULL, 10) : 0;
}

static bool is_listed(const process_list *list, pid_t id) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->ids[i] == id) return true;
    return false;
}

static bool is_descendant(pid_t id, const process_list *spared) {
    while (id > 0 && !is_listed(spared, id))
        if ((id = parent_of(id)) == getpid()) return true;
    return false;
}

static pid_t id_in_path(const char *path) { return (pid_t)strtol(path + strlen("/proc/"), NULL, 10); }

bool list_descendants(process_list *list) {
    glob_t processes = {0};
    bool ok = glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &processes) != GLOB_NOSPACE;
    for (size_t i = 0; ok && i < processes.gl_pathc; i++) {
        const pid_t id = id_in_path(processes.gl_pathv[i]);
        if (!is_descendant(id, &(process_list){0})) continue;
        ok = GROW(list->ids, list->capacity, list->count + 1);
        if (ok) list->ids[list->count++] = id;
    }
    globfree(&processes);
    return ok;
}

bool signal_descendants(const process_list *spared, int number) {
    glob_t processes = {0};
    bool found = false;
    glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &processes);
    for (size_t i = 0; i < processes.gl_pathc; i++) {
        const pid_t id = id_in_path(processes.gl_pathv[i]);
        if (is_descendant(id, spared)) found |= kill(id, number) == 0;
    }
    globfree(&processes);
    return found;
}

bool check_program_status(const char *name, int status, problem *error) {
    if (WIFSIGNALED(status))
        return problem_set(error, "\"%s\" was ended by signal %d (%s)", name, WTERMSIG(status),
                           strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) == 0 ||
           problem_set(error, "\"%s\" failed with status %d", name, WEXITSTATUS(status));
}

bool explain_no_device(const char *name, bool opengl, problem *error) {
    void *const loader = dlopen("libvulkan.so.1", RTLD_LAZY);
    if (loader) dlclose(loader);
    return problem_set(
        error, "\"%s\" made no Vulkan device, so there is no bill; %s", name,
        !loader ? "the Vulkan loader is missing: install libvulkan1"
        : opengl
            ? "--opengl needs a display, and Mesa's Zink (libgl1-mesa-dri)"
            : "it may need more than the driver's Vulkan 1.1 offers. If it draws with OpenGL, add --opengl");
}
#endif
