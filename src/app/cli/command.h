/* A command of the `tbdr` program. Each lives in its own file and has one row in commands.c.
 *
 * The program parses the command line from the command's table, answers --help, and refuses what the table
 * lacks. The command then runs, and returns false with a problem to fail: status 2 for a usage problem and 1
 * otherwise. An empty message prints nothing. */
#ifndef TBDR_CLI_COMMAND_H
#define TBDR_CLI_COMMAND_H

#include <stdio.h>

#include "runner/session.h"

typedef struct invocation invocation;

typedef struct command {
    const char *name;
    const char *operands; /* for the usage line: "SCENE -o FILE.html" */
    const char *summary;  /* one line */
    const char *details;  /* printed as it is by --help: paragraphs and examples; may be null */
    /* The command's own options; ends with a null name; may be null. "output" is also -o. One whose value is
     * spelled "FILE..." names a file that the command writes. */
    const option_info *options;
    uint32_t groups; /* option_group bits. With OPTIONS_FRAME, the first operand is the scene */
    uint32_t min_operands;
    uint32_t max_operands;
    bool operands_are_a_program; /* which has options of its own, so ours must come first */
    bool (*run)(const invocation *call, problem *error);
} command;

#define JSON_OPTION \
    { "json", "FILE", "write the figures as JSON; - prints that alone" }

typedef struct given_option {
    const char *name;
    const char *value;
} given_option;

struct invocation {
    const command *command;
    const char *program; /* argv[0] */
    bool implied;        /* no command was named: `tbdr` alone means `tbdr view` */
    host_table host;
    scene_options options;
    const char **operands;
    uint32_t operand_count;
    given_option *given; /* the command's own options, in order */
    uint32_t given_count;
    FILE *text; /* for text: standard output, or a sink while an option sends a file there */
};

/* The last value of one of the command's own options: "" for a switch, null if it was not given. */
const char *option_value(const invocation *call, const char *name);

/* Parses such an option into *value, or leaves *value alone if it was not given. */
bool option_uint32(const invocation *call, const char *name, uint32_t min, uint32_t max, uint32_t *value,
                   problem *error);

/* The commands, in the order of the help; null past the last. */
const command *command_at(size_t index);

/* Parses argv and runs its command. Returns the exit status. */
int run_program(int argc, char **argv, host_table host);

/* Before a command runs: refuses outputs that would overwrite each other or a file on the command line, and
 * silences the text if an output takes its place. */
bool arrange_outputs(invocation *call, problem *error);

/* Fails if any output that was given cannot be written: for refusing a path before long work. */
bool check_outputs(const invocation *call, problem *error);

/* The same for -o's picture, which also needs a fitting name. `given` leads to `path`; null passes. */
bool check_png_name(const char *given, const char *path, problem *error);

/* As session_open(), and it also fails if the scene has read a file that the command is to write. */
scene_session *open_command_scene(const invocation *call, const scene_options *options, problem *error);

void print_program_help(FILE *stream);
void print_command_help(FILE *stream, const command *described);

/* On standard error. */
void print_warning(const char *format, ...) PRINTF_LIKE(1);
void print_problem(const problem *error);

/* Prints those not yet printed. Fails if memory was too short to keep one, and otherwise leaves `error`
 * alone. */
bool print_session_warnings(scene_session *session, problem *error);

/* Shows progress on standard error if that is a terminal. `done` == `total` erases it. */
void print_progress(const char *what, uint64_t done, uint64_t total);

#endif
