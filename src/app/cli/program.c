/* From argv to an exit status: find the command, sort its words into options and operands, check where it
 * will write, run it, and report. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "shading/library.h"
#include "support/file_roles.h"
#include "support/spelling.h"

enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE };

const char *option_value(const invocation *call, const char *name) {
    for (uint32_t i = call->given_count; i-- > 0;)
        if (strcmp(call->given[i].name, name) == 0) return call->given[i].value;
    return NULL;
}

bool option_uint32(const invocation *call, const char *name, uint32_t min, uint32_t max, uint32_t *value,
                   problem *error) {
    const char *text = option_value(call, name);
    return !text || parse_uint32(text, min, max, value, error) || problem_prefix(error, "--%s: ", name);
}

static const command *find_command(const char *name, problem *error) {
    for (size_t i = 0; command_at(i); i++)
        if (same_name(name, command_at(i)->name)) return command_at(i);
    problem_usage(error, "unknown command \"%s\"", name);
    for (size_t i = 0; command_at(i); i++) problem_choice(error, i, command_at(i)->name);
    if (strpbrk(name, "./")) problem_append(error, "; to draw that file, put view or render before it");
    return NULL;
}

/* ---- Words ---- */

/* The options that a command takes: its own, and then those of its groups. Null past the last. */
static const option_info *accepted_option(const command *owner, size_t index, bool *own) {
    *own = true;
    for (const option_info *option = owner->options; option && option->name; option++)
        if (index-- == 0) return option;
    *own = false;
    option_group group;
    for (size_t i = 0; option_at(i, &group); i++)
        if ((owner->groups & group) && index-- == 0) return option_at(i, NULL);
    return NULL;
}

static const option_info *find_option(const command *owner, const char *word, bool *own, problem *error) {
    char name[64];
    const int length = (int)strcspn(word, "=");
    snprintf(name, sizeof name, "%.*s", length, word);
    const char *wanted = strcmp(name, "-o") == 0 ? "output" : name[1] == '-' ? name + 2 : "";
    for (size_t i = 0; accepted_option(owner, i, own); i++)
        if (same_name(wanted, accepted_option(owner, i, own)->name)) return accepted_option(owner, i, own);
    problem_usage(error, "%s has no option %.*s", owner->name, length, word);
    for (size_t i = 0; accepted_option(owner, i, own); i++) {
        problem_choice(error, i, "--");
        problem_append(error, "%s", accepted_option(owner, i, own)->name);
    }
    return NULL;
}

/* Takes the option at *next, and its value. */
static bool take_option(invocation *call, char ***next, char **end, problem *error) {
    const char *word = *(*next)++;
    bool own = false;
    const option_info *option = find_option(call->command, word, &own, error);
    if (!option) return false;
    const char *equals = strchr(word, '=');
    const char *value = equals ? equals + 1 : "";
    if (equals && own && !option->value) return problem_usage(error, "--%s takes no value", option->name);
    if (!equals && option->value) {
        /* Only `compare --case` has options as its value. */
        if (*next == end || (strncmp(**next, "--", 2) == 0 && strcmp(option->name, "case") != 0))
            return problem_usage(error, "%s needs a value: %s", word, option->value);
        value = *(*next)++;
    }
    if (!own) return options_set(&call->options, option->name, value, error);
    call->given[call->given_count++] = (given_option){option->name, value};
    return true;
}

static bool take_words(invocation *call, char **next, char **end, problem *error) {
    const command *owner = call->command;
    bool options_ended = false;
    while (next < end) {
        if (options_ended || (*next)[0] != '-' || !(*next)[1]) {
            call->operands[call->operand_count++] = *next++;
        } else if (strcmp(*next, "--") == 0) {
            options_ended = true;
            next++;
        } else if (owner->operands_are_a_program && call->operand_count != 0) {
            return problem_usage(error, "%s could be for tbdr or for \"%s\"; the usage is: tbdr %s %s", *next,
                                 call->operands[0], owner->name, owner->operands);
        } else if (!take_option(call, &next, end, error)) {
            return false;
        }
    }
    if (call->operand_count > owner->max_operands)
        return problem_usage(error, "unexpected \"%s\"; the usage is: tbdr %s %s",
                             call->operands[owner->max_operands], owner->name,
                             owner->operands ? owner->operands : "");
    if (call->operand_count < owner->min_operands)
        return problem_usage(error, "too few operands; the usage is: tbdr %s %s", owner->name,
                             owner->operands);
    if (!(owner->groups & OPTIONS_FRAME) || call->operand_count == 0) return true;
    const char *scene = call->operands[0];
    if (!*scene || strlen(scene) >= MAX_PATH_BYTES)
        return problem_usage(error, "the scene's name is empty or too long");
    memcpy(call->options.scene, scene, strlen(scene) + 1);
    return true;
}

/* ---- Running ---- */

static bool is_help(const char *word) { return same_name(word, "--help") || strcmp(word, "-h") == 0; }

static bool asks_for_help(char **next, char **end) {
    for (; next < end && strcmp(*next, "--") != 0; next++)
        if (is_help(*next)) return true;
    return false;
}

static bool run_command(invocation *call, char **next, char **end, problem *error) {
    if (asks_for_help(next, end)) {
        print_command_help(stdout, call->command);
        return true;
    }
    options_init(&call->options);
    call->operand_count = call->given_count = 0;
    const size_t words = (size_t)(end - next) + 1;
    call->operands = calloc(words, sizeof *call->operands);
    call->given = calloc(words, sizeof *call->given);
    const bool ok = call->operands && call->given
                        ? take_words(call, next, end, error) && arrange_outputs(call, error) &&
                              call->command->run(call, error)
                        : problem_out_of_memory(error);
    if (call->text && call->text != stdout) fclose(call->text);
    file_roles_forget();
    shading_forget();
    free(call->operands);
    free(call->given);
    return ok;
}

static bool dispatch(invocation *call, char **next, char **end, problem *error) {
    const char *first = next < end ? *next : "";
    if (same_name(first, "--version") || same_name(first, "version")) {
        printf("tbdr %s (model version %d, %s)\n", TBDR_VERSION, TBDR_MODEL_VERSION, tbdr_simd_name());
        return true;
    }
    if (is_help(first) || same_name(first, "help")) {
        const command *described = next + 1 < end && next[1][0] != '-' ? find_command(next[1], error) : NULL;
        if (described)
            print_command_help(stdout, described);
        else if (!*error->message)
            print_program_help(stdout);
        return !*error->message;
    }
    call->implied = next == end || first[0] == '-';
    call->command = find_command(call->implied ? "view" : first, error);
    return call->command && run_command(call, next + !call->implied, end, error);
}

int run_program(int argc, char **argv, host_table host) {
    /* A file-size limit should fail the write, as a full disk does, and not end the process. */
    signal(SIGXFSZ, SIG_IGN);

    invocation call = {.program = argc > 0 ? argv[0] : "tbdr", .host = host, .text = stdout};
    problem error = {0};
    bool ok = dispatch(&call, argv + (argc > 0), argv + argc, &error);
    print_progress("", 0, 0);
    if ((fflush(stdout) != 0 || ferror(stdout)) && ok)
        ok = problem_set(&error, "cannot write standard output: %s", strerror(errno));
    if (ok) return STATUS_DONE;
    if (*error.message) print_problem(&error);
    if (error.usage)
        fprintf(stderr, "See `tbdr %s%s--help`.\n", call.command ? call.command->name : "",
                call.command ? " " : "");
    return error.usage ? STATUS_USAGE : STATUS_FAILED;
}
