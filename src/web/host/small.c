/* The small module is the full one with some commands and functions cut off, and so without all that only
 * they reach. If one of them is wanted after all, the page fetches the full module and runs the command
 * again. */
#include <iconv.h>
#include <uchardet.h>

#include "analysis/source_text.h"
#include "base/bits.h"
#include "capture_file/scene.h"
#include "cli/command.h"
#include "drawing/font.h"
#include "drawing/png.h"
#include "model/scene.h"
#include "native/text_scene.h"
#include "shading/library.h"
#include "web/host/page.h"
#include "web/host/trial.h"

/* cmake/Web.cmake reads these lines, and has the linker send each function's callers to the import. The
 * pointer makes the import known to the linker. */
#define LEFT_OUT(function) \
    __attribute__((import_module("left_out"))) __typeof__(function) __wrap_##function; \
    __typeof__(function) *const import_of_##function = __wrap_##function

LEFT_OUT(capture_scene_open);
LEFT_OUT(frame_scene_open);
LEFT_OUT(model_scene_open);
LEFT_OUT(shader_library_open);
LEFT_OUT(text_scene_open_files);
LEFT_OUT(trial_draw);
LEFT_OUT(source_text_load);
LEFT_OUT(font_get);
LEFT_OUT(png_encode);
LEFT_OUT(png_save);
LEFT_OUT(uchardet_new);
LEFT_OUT(iconv_open);

extern const command command_list, command_render, command_compare, command_explain;

/* In place of cli/commands.c. Whoever looks past these wants another command, or the help that lists all. */
const command *command_at(size_t index) {
    static const command *const commands[] = {&command_list, &command_render, &command_compare,
                                              &command_explain};
    if (index >= COUNT_OF(commands)) page_need_full_module();
    return commands[index];
}
