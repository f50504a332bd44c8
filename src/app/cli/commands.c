/* The table of commands. */
#include "base/bits.h"
#include "cli/command.h"

/* X(name): src/app/cli/NAME.c defines `const command command_NAME`. In the order of the help: list, view,
 * render, run, bench, compare, diff, trace, report, explain, lab. */
/* clang-format off */
#define COMMANDS(X) \
    X(list) \
    X(view) \
    X(render) \
    X(run) \
    X(bench) \
    X(compare) \
    X(diff) \
    X(trace) \
    X(report) \
    X(explain) \
    X(lab) \
    /* End of the list */
/* clang-format on */

#define DECLARE_COMMAND(name) extern const command command_##name;
COMMANDS(DECLARE_COMMAND)

const command *command_at(size_t index) {
#define COMMAND_ROW(name) &command_##name,
    static const command *const commands[] = {COMMANDS(COMMAND_ROW)};
    return index < COUNT_OF(commands) ? commands[index] : NULL;
}
