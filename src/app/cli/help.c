/* Help, printed from the same tables that parse the command line. */
#include "cli/command.h"

#include <string.h>

#include "support/table.h"

enum { HELP_COLUMN = 28 };

void print_program_help(FILE *stream) {
    fputs("tbdr: a tile-based GPU in software that bills every byte it moves to or from DRAM.\n\n"
          "Usage: tbdr COMMAND [SCENE] [OPTIONS]\n\n",
          stream);
    print_styled(stream, STYLE_BOLD, "Commands\n");
    for (size_t i = 0; command_at(i); i++)
        fprintf(stream, "  %-9s %s\n", command_at(i)->name, command_at(i)->summary);
    fputs(
        "\nSCENE is a name from `tbdr list`, a model (glTF, GLB, OBJ, PLY, STL), a fragment shader (.frag,\n"
        ".glsl, .spv), a frame file (.ini), a capture (.tbdr), or a scene in C. A scene in C is\n"
        "compiled and run as native code, with all your rights: open only what you trust.\n"
        "`tbdr` alone opens the viewer, `tbdr COMMAND --help` lists a command's options, and --version "
        "gives\n"
        "the version. Exit status: 0 done, 1 failed, 2 wrong usage.\n\n",
        stream);
    print_styled(stream, STYLE_BOLD, "Examples\n");
    fputs("  tbdr render city -o city.png\n"
          "  tbdr render loadstore --ops main.depth=clear,store\n"
          "  tbdr compare overdraw --vary arch=tbdr,tbr,imr\n"
          "  tbdr run --stop-after 10 -- vkcube\n",
          stream);
}

static void print_option(FILE *stream, const option_info *option) {
    const char *short_form = strcmp(option->name, "output") == 0 ? "-o, " : "";
    const int length =
        fprintf(stream, "  %s--%s %s", short_form, option->name, option->value ? option->value : "");
    if (length + 2 > HELP_COLUMN)
        fprintf(stream, "\n%*s", HELP_COLUMN, "");
    else
        fprintf(stream, "%*s", HELP_COLUMN - length, "");
    print_wrapped(stream, HELP_COLUMN, option->help);
}

static void print_group(FILE *stream, const command *described, option_group wanted, const char *title) {
    if (!(described->groups & wanted)) return;
    print_styled(stream, STYLE_BOLD, "\n%s\n", title);
    option_group group;
    for (size_t i = 0; option_at(i, &group); i++)
        if (group == wanted) print_option(stream, option_at(i, NULL));
}

void print_command_help(FILE *stream, const command *described) {
    const char *operands = described->operands ? described->operands : "";
    const char *options = strstr(operands, "[OPTIONS]") ? "" : *operands ? " [OPTIONS]" : "[OPTIONS]";
    fprintf(stream, "Usage: tbdr %s %s%s\n\n%s\n", described->name, operands, options, described->summary);
    if (described->details && *described->details) {
        const bool ends_line = described->details[strlen(described->details) - 1] == '\n';
        fprintf(stream, "\n%s%s", described->details, ends_line ? "" : "\n");
    }
    if (described->groups & OPTIONS_FRAME)
        fputs(
            "\nSCENE is a name from `tbdr list`, a model, a shader (.frag), a frame file (.ini), a capture\n"
            "(.tbdr), or a scene in C, which is compiled and run as native code.\n",
            stream);
    print_styled(stream, STYLE_BOLD, "\nOptions\n");
    for (const option_info *option = described->options; option && option->name; option++)
        print_option(stream, option);
    print_option(stream, &(option_info){"help", NULL, "print this"});
    print_group(stream, described, OPTIONS_FRAME, "The frame");
    print_group(stream, described, OPTIONS_DEVICE, "The device");
    print_group(stream, described, OPTIONS_MODEL, "For a model");
}
