/* Runs the system's C compiler on a user's scene, with no shell between, and keeps what it says.
 *
 * The public headers are written out from the program's own copy, and the flags are those of the library,
 * so a scene's shaders run on the same back end and round in the same way as the stock ones. */
#include "runner/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "base/embedded.h"

extern char **environ;

enum { MAX_COMPILER_WORDS = 32, MAX_MESSAGE_BYTES = 6000 };

static const char *const scene_flags[] = {
    "-std=gnu11",
    "-O2",
    "-fPIC",
    "-shared",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-Wall",
    "-Wno-psabi",
    "-Werror=implicit-function-declaration",
    "-Werror=incompatible-pointer-types",
    "-Werror=int-conversion",
#if defined(TBDR_BUILT_FOR_AVX2)
    "-march=x86-64-v3",
#elif defined(TBDR_SIMD_PORTABLE)
    "-DTBDR_SIMD_PORTABLE",
#endif
#ifdef __APPLE__
    "-Wl,-undefined,dynamic_lookup", /* the tbdr_ functions are this process's */
#else
    "-Wl,-Bsymbolic", /* a scene's own step() or index() is not the C library's */
#endif
};

/* A mistake in a shader should point at the user's line, not at each lane macro that it passed through. The
 * errors after the first are mostly those macros complaining of it. */
static const char *const gcc_flags[2] = {"-ftrack-macro-expansion=0", "-fmax-errors=1"};
static const char *const clang_flags[2] = {"-fmacro-backtrace-limit=1", "-ferror-limit=1"};

static bool write_headers(const char *directory, problem *error) {
    for (const embedded_file *header = embedded_headers; header->name; header++)
        if (!file_write_below(directory, header->name, header->bytes, header->size_bytes, error))
            return false;
    return true;
}

/* Runs a command with its output going to the file `log`. Returns 0, or why it could not be run. */
static int run_logged(const char *const *arguments, const char *log, int *status) {
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure) return failure;
    failure = posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    if (!failure)
        failure = posix_spawn_file_actions_addopen(&actions, 1, log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (!failure) failure = posix_spawn_file_actions_adddup2(&actions, 1, 2);
    pid_t child = 0;
    if (!failure) failure = posix_spawnp(&child, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!failure && waitpid(child, status, 0) < 0)
        if (errno != EINTR) failure = errno;
    return failure;
}

/* Splits $CC, which may be a command such as "ccache clang", into `words`. Returns their number. */
static size_t compiler_words(const char **words, file_path *storage) {
    const char *command = getenv("CC");
    snprintf(storage->text, sizeof storage->text, "%s", command ? command : "");
    size_t count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(storage->text, " \t", &rest); word && count < MAX_COMPILER_WORDS;
         word = strtok_r(NULL, " \t", &rest))
        words[count++] = word;
    if (count == 0) words[count++] = "cc";
    return count;
}

/* Whether the compiler, whose command is the first `count` words, calls itself Clang. */
static bool is_clang(const char **words, size_t count, const char *log) {
    words[count] = "--version";
    words[count + 1] = NULL;
    int status = 0;
    problem ignored;
    char *version =
        run_logged(words, log, &status) ? NULL : file_read_start(log, MAX_MESSAGE_BYTES, NULL, &ignored);
    bool found = version && strstr(version, "clang");
    free(version);
    return found;
}

static bool run_compiler(const char *source, const char *directory, const char *log, int *status,
                         problem *error) {
    file_path library = path_join(directory, COMPILED_LIBRARY);
    file_path dependencies = path_join(directory, COMPILED_DEPENDENCIES);
    file_path not_an_option = path_join(".", source);
    /* clang-format off */
    const char *file_flags[] = {
        "-I", directory, "-MMD", "-MT", "scene", "-MF", dependencies.text, "-o", library.text,
        "-x", "c", source[0] == '-' ? not_an_option.text : source, "-lm", NULL};
    /* clang-format on */

    const char *arguments[MAX_COMPILER_WORDS +
                          (sizeof gcc_flags + sizeof scene_flags + sizeof file_flags) / sizeof(char *)];
    file_path storage;
    size_t count = compiler_words(arguments, &storage);
    bool clang = is_clang(arguments, count, log);
    memcpy(arguments + count, clang ? clang_flags : gcc_flags, sizeof gcc_flags);
    count += sizeof gcc_flags / sizeof(char *);
    memcpy(arguments + count, scene_flags, sizeof scene_flags);
    count += sizeof scene_flags / sizeof(char *);
    memcpy(arguments + count, file_flags, sizeof file_flags);

    int failure = run_logged(arguments, log, status);
    if (!failure) return true;
    return problem_set(error, "cannot run the C compiler \"%s\": %s; install GCC or Clang, or name one in CC",
                       arguments[0], strerror(failure));
}

/* Keeps the whole lines among the first bytes of the log: later errors mostly follow from the first. */
static bool read_messages(const char *log, const char *directory, problem *messages) {
    size_t size_bytes = 0;
    char *text = file_read_start(log, MAX_MESSAGE_BYTES, &size_bytes, messages);
    if (!text) return false;
    text_forget_directory(text, directory);
    char *last_newline = strrchr(text, '\n');
    if (last_newline) *last_newline = '\0';
    problem_set(messages, "%s%s", text, size_bytes == MAX_MESSAGE_BYTES ? "\n(and more)" : "");
    free(text);
    return true;
}

bool compile_scene(const char *source, const char *directory, problem *messages) {
    file_path log = path_join(directory, "compiler.log");
    int status = 0;
    if (!write_headers(directory, messages) ||
        !run_compiler(source, directory, log.text, &status, messages) ||
        !read_messages(log.text, directory, messages))
        return false;
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0) return true;
    return problem_prefix(messages, "%s does not compile:\n", source);
}
