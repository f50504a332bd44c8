/* A command's output files are reserved before it starts, and checked again once its scene has shown which
 * files it reads. support/file_roles.h has the rules. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "support/file_roles.h"
#include "support/output.h"
#include "support/spelling.h"

static bool names_an_output(const option_info *option) {
    return option->value && strncmp(option->value, "FILE", strlen("FILE")) == 0;
}

/* These are known to be inputs before they are read. A word without a dot is taken for a built-in name. */
static void protect_named_inputs(const invocation *call) {
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (strchr(call->operands[i], '.')) output_protect_input(call->operands[i]);
    if (strchr(call->options.device, '.')) output_protect_input(call->options.device);
}

bool arrange_outputs(invocation *call, problem *error) {
    protect_named_inputs(call);
    bool stdout_taken = false;
    for (const option_info *option = call->command->options; option && option->name; option++) {
        const char *path = names_an_output(option) ? option_value(call, option->name) : NULL;
        if (!path) continue;
        if (!*path) return problem_usage(error, "--%s needs a file's name", option->name);
        if (stdout_taken && output_is_stdout(path))
            return problem_usage(error, "only one file can go to standard output");
        stdout_taken |= output_is_stdout(path);
        if (!output_reserve(option->name, path, error)) return false;
    }
    if (stdout_taken) call->text = fopen("/dev/null", "w");
    return call->text || problem_set(error, "cannot open /dev/null: %s", strerror(errno));
}

bool check_outputs(const invocation *call, problem *error) {
    for (const option_info *option = call->command->options; option && option->name; option++)
        if (names_an_output(option) && !output_check(option_value(call, option->name), error)) return false;
    return true;
}

bool check_png_name(const char *given, const char *path, problem *error) {
    if (!given) return true;
    if (output_is_stdout(given) && isatty(STDOUT_FILENO))
        return problem_usage(error, "-o: standard output is a terminal, which cannot show a PNG file");
    if (!output_check(path, error)) return false;
    return !strchr(base_name(path), '.') || has_extension(path, ".png") ||
           problem_usage(error, "-o: the picture is written as PNG, so \"%s\" should end in .png", given);
}

scene_session *open_command_scene(const invocation *call, const scene_options *options, problem *error) {
    scene_session *session = session_open(&call->host, options, error);
    if (session) session_warn_of_options(session, options);
    if (!session || file_roles_check(error)) return session;
    session_close(session);
    return NULL;
}
