/* The options of the viewer's window, which `view` and `run --view` share. */
#ifndef TBDR_CLI_VIEW_OPTIONS_H
#define TBDR_CLI_VIEW_OPTIONS_H

#include "cli/command.h"
#include "viewer/window.h"

/* clang-format off */
#define WINDOW_OPTIONS \
    {"screenshot", "FILE.png", "save the viewer's whole window on quitting"}, \
    {"window", "WxH", "the viewer's size [to suit the display and the picture]"}, \
    {"theme", "dark|light", "the viewer's colours [dark]"}, \
    {"save-dir", "DIR", "where the S key saves [the current directory]"}, \
    {"press", "FRAME:KEY", "press a key after that many frames, such as 60:shift+2; repeatable"}
/* clang-format on */

bool read_window_settings(const invocation *call, window_settings *settings, problem *error);

#endif
