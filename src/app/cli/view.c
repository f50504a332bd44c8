/* `tbdr view`: the live window. */
#include <string.h>

#include "cli/results.h"
#include "cli/view_options.h"
#include "support/numbers.h"
#include "support/output.h"
#include "support/spelling.h"

static bool read_press(window_settings *settings, const char *text, problem *error) {
    const char *colon = strchr(text, ':');
    if (!colon) return problem_usage(error, "\"%s\" is not FRAME:KEY, such as 60:shift+2", text);
    if (settings->press_count == MAX_KEY_PRESSES)
        return problem_usage(error, "at most %d keys can be pressed", MAX_KEY_PRESSES);
    char frame[32];
    snprintf(frame, sizeof frame, "%.*s", (int)(colon - text), text);
    key_press *press = &settings->presses[settings->press_count++];
    return parse_uint32(frame, 1, MAX_FRAME, &press->frame, error) &&
           viewer_parse_key(colon + 1, &press->key, error);
}

bool read_window_settings(const invocation *call, window_settings *settings, problem *error) {
    const char *size = option_value(call, "window"), *colors = option_value(call, "theme");
    uint32_t light = 0;
    if (size && !parse_size(size, &settings->width, &settings->height, error))
        return problem_prefix(error, "--window: ");
    if (colors && !parse_choice(colors, "dark|light", "theme", &light, error)) return false;
    for (uint32_t i = 0; i < call->given_count; i++)
        if (strcmp(call->given[i].name, "press") == 0 && !read_press(settings, call->given[i].value, error))
            return problem_prefix(error, "--press: ");
    settings->screenshot = option_value(call, "screenshot");
    settings->controls = option_value(call, "controls");
    settings->view = (viewer_settings){
        .host = call->host,
        .options = &call->options,
        .colors = light ? &theme_light : &theme_dark,
        .save_directory = option_value(call, "save-dir"),
        .save_report = save_report,
        .log = stderr,
        .unpaced = option_value(call, "unpaced") != NULL,
    };
    return option_uint32(call, "frames", 1, MAX_FRAME, &settings->frame_limit, error) &&
           output_check(settings->screenshot, error) && output_check(settings->controls, error);
}

static void print_timing(FILE *text, const window_timing *timing) {
    if (timing->frames == 0) return;
    double to_milliseconds = 1e3 / timing->frames;
    fprintf(text,
            "This computer showed %s frames a second, over %s frame%s.\n"
            "A frame took %s ms to draw, %s ms to paint with its panels, and %s ms to present.\n",
            format_fixed(timing->frames / timing->seconds, 1).text, format_count(timing->frames).text,
            timing->frames == 1 ? "" : "s", format_fixed(timing->draw_seconds * to_milliseconds, 2).text,
            format_fixed(timing->paint_seconds * to_milliseconds, 2).text,
            format_fixed(timing->present_seconds * to_milliseconds, 2).text);
}

static bool run_view(const invocation *call, problem *error) {
    window_settings settings = {0};
    if (!read_window_settings(call, &settings, error)) return false;
    bool bare = call->implied && call->given_count == 0 && !call->options.scene[0];
    if (bare && !window_available(error)) {
        print_program_help(stdout);
        return true;
    }
    window_timing timing = {0};
    if (!window_run(&settings, &timing, error)) return false;
    print_timing(call->text, &timing);
    return true;
}

static const option_info view_command_options[] = {
    {"frames", "N", "quit after N frames"},
    WINDOW_OPTIONS,
    {"controls", "FILE.json", "on quitting, list where each control is, for a script to click"},
    {"unpaced", NULL, "draw as fast as this computer can, not at --fps"},
    {0},
};

const command command_view = {
    .name = "view",
    .operands = "[SCENE]",
    .summary = "Watch a scene live, beside its DRAM bill",
    .details = "Without --size, the frame is drawn at the size that the window has for it. Press H in the\n"
               "window for its keys. A file is reloaded whenever it is saved, and a dropped one is opened.\n"
               "\n"
               "Examples:\n"
               "  tbdr view loadstore --size 2220x1080\n"
               "  tbdr view model.glb --samples 4\n"
               "  tbdr view city --frames 150 --press 50:b --press 75:a --screenshot window.png\n",
    .options = view_command_options,
    .groups = OPTIONS_ALL,
    .max_operands = 1,
    .run = run_view,
};
