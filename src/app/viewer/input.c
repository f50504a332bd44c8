/* From events to actions. One table binds the keys and fills the help. */
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/bits.h"
#include "support/spelling.h"
#include "viewer/actions.h"

#define CLICK_SLOP 4.0f /* a press that moves farther is a drag */
#define RADIANS_PER_UNIT 0.006f
#define MAX_PITCH_RADIANS 1.5f
#define ZOOM_PER_NOTCH 0.125f
#define MAX_ZOOM 6.0f
#define SCROLL_PER_NOTCH 60.0f

typedef struct key_binding {
    viewer_action *action;
    int32_t key;
    int32_t argument;
} key_binding;

typedef struct key_row {
    key_help help;
    key_binding bindings[4];
} key_row;

#define SHIFTED(key) ((key) | VIEWER_SHIFT)
#define HEADING(title) \
    { \
        .help = { title, NULL } \
    }

/* The digits and the mouse are handled below, and have rows for the help's sake. */
static const key_row key_rows[] = {
    HEADING("Change the frame"),
    {.help = {"1 to 9", "flip an attachment between clear and load"}},
    {.help = {"Shift 1 to 9", "flip it between store and discard"}},
    {{"Up, Down", "select an attachment"},
     {{select_attachment, VIEWER_KEY_UP, -1}, {select_attachment, VIEWER_KEY_DOWN, 1}}},
    {{"L, D", "flip the selected one's load or store op"}, {{flip_load, 'l', -1}, {flip_store, 'd', -1}}},
    {{"A", "next architecture"}, {{choose_arch, 'a', -1}}},
    {{"G", "next device"}, {{step_device, 'g', 1}, {step_device, SHIFTED('g'), -1}}},
    {{"N, P", "next or previous scene"},
     {{step_scene, 'n', 1},
      {step_scene, 'p', -1},
      {step_scene, VIEWER_KEY_PAGE_DOWN, 1},
      {step_scene, VIEWER_KEY_PAGE_UP, -1}}},
    {{"R", "reset the ops, parameters and hardware"}, {{reset_options, 'r', 0}}},
    {.help = {"Drop a file", "open a model, shader, frame file, device or C scene"}},
    HEADING("Time and the camera"),
    {{"Space", "pause or play"}, {{toggle_pause, ' ', 0}}},
    {{"Left, Right", "step a frame, or a step of slow motion"},
     {{step_frame, VIEWER_KEY_LEFT, -1}, {step_frame, VIEWER_KEY_RIGHT, 1}}},
    {{"M", "slow motion: a pass by tiles or workgroups"}, {{toggle_slow_motion, 'm', 0}}},
    {{"Comma, Period", "slower or faster slow motion"},
     {{change_slow_speed, ',', -1}, {change_slow_speed, '.', 1}}},
    {.help = {"Drag, Wheel", "orbit and zoom the camera; a drag is also iMouse"}},
    {{"C", "reset the camera"}, {{reset_camera, 'c', 0}}},
    HEADING("Look inside"),
    {.help = {"Click", "inspect a pixel and its tile"}},
    {{"E", "step through its shader, with the arrow keys"}, {{toggle_debugger, 'e', 0}}},
    {{"O", "next overlay; with Shift, the previous"},
     {{step_overlay, 'o', 1}, {step_overlay, SHIFTED('o'), -1}}},
    {{"V", "next attachment, as it was on chip"},
     {{step_attachment, 'v', 1}, {step_attachment, SHIFTED('v'), -1}}},
    {{"Tab", "next tab of the side panel"}, {{step_tab, '\t', 1}, {step_tab, SHIFTED('\t'), -1}}},
    {{"I", "graph bytes, instructions or bank conflicts"}, {{choose_measure, 'i', -1}}},
    {{"[, ]", "fewer or more groups in the latency model"},
     {{step_resident_groups, '[', -1}, {step_resident_groups, ']', 1}}},
    {{"B", "pin or unpin a baseline"}, {{toggle_baseline, 'b', 0}}},
    {{"U", "bytes a frame, or MiB a second"}, {{toggle_rates, 'u', 0}}},
    {{"S", "save the frame, its report and its command"}, {{save_frame, 's', 0}}},
    {{"K", "capture a running program's frame, or go back to it"}, {{toggle_capture, 'k', 0}}},
    HEADING("The window"),
    {{"T", "light or dark theme"}, {{toggle_theme, 't', 0}}},
    {{"F", "full screen"}, {{toggle_full_screen, 'f', 0}}},
    {{"Minus, Plus", "smaller or larger controls"},
     {{change_text_size, '-', -1}, {change_text_size, '+', 1}, {change_text_size, '=', 1}}},
    {{"H", "this help"},
     {{toggle_popup, 'h', POPUP_HELP},
      {toggle_popup, '?', POPUP_HELP},
      {toggle_popup, SHIFTED('/'), POPUP_HELP}}},
    {{"Escape", "close whatever is on top"}, {{dismiss, VIEWER_KEY_ESCAPE, 0}}},
    {{"Q", "quit"}, {{quit, 'q', 0}}},
};

enum { KEY_ROW_COUNT = COUNT_OF(key_rows) };

const key_help *key_help_at(size_t index) { return index < KEY_ROW_COUNT ? &key_rows[index].help : NULL; }

/* A shifted key with no binding of its own does what the plain one does. */
static key_binding find_binding(int32_t key) {
    int32_t plain = key & ~VIEWER_SHIFT;
    if (plain >= '1' && plain <= '9')
        return (key_binding){key == plain ? flip_load : flip_store, key, plain - '1'};
    key_binding found = {0};
    for (size_t row = 0; row < KEY_ROW_COUNT; row++) {
        for (size_t i = 0; i < 4; i++) {
            key_binding binding = key_rows[row].bindings[i];
            if (binding.key == key) return binding;
            if (binding.key == plain) found = binding;
        }
    }
    return found;
}

/* While the debugger is open, it has the arrow keys. */
static key_binding binding_in_force(const viewer *self, int32_t key) {
    static const key_binding arrows[] = {{step_shader, VIEWER_KEY_LEFT, -1},
                                         {step_shader, VIEWER_KEY_RIGHT, 1},
                                         {step_to_same_line, VIEWER_KEY_UP, -1},
                                         {step_to_same_line, VIEWER_KEY_DOWN, 1},
                                         {step_to_other_mask, SHIFTED(VIEWER_KEY_LEFT), -1},
                                         {step_to_other_mask, SHIFTED(VIEWER_KEY_RIGHT), 1},
                                         {step_out_of_loop, SHIFTED(VIEWER_KEY_UP), -1},
                                         {step_out_of_loop, SHIFTED(VIEWER_KEY_DOWN), 1}};
    for (size_t i = 0; i < COUNT_OF(arrows); i++)
        if (arrows[i].key == key && debugged_trace(self)) return arrows[i];
    return find_binding(key);
}

bool viewer_parse_key(const char *name, int32_t *key, problem *error) {
    static const int32_t named_keys[] = {
        ' ', '\t', VIEWER_KEY_ESCAPE, VIEWER_KEY_LEFT, VIEWER_KEY_RIGHT, VIEWER_KEY_UP, VIEWER_KEY_DOWN};
    static const char shift[] = "shift+";
    bool shifted = strncasecmp(name, shift, strlen(shift)) == 0;
    const char *plain = shifted ? name + strlen(shift) : name;
    uint32_t index = 0;
    if (strlen(plain) != 1 &&
        !parse_choice(plain, "space|tab|escape|left|right|up|down", "key", &index, error))
        return problem_append(error, ", or one character");
    *key = (strlen(plain) == 1 ? tolower((unsigned char)*plain) : named_keys[index]) |
           (shifted ? VIEWER_SHIFT : 0);
    return find_binding(*key).action ||
           problem_usage(error, "the key \"%s\" does nothing in the viewer", name);
}

/* A menu or the help closes as soon as anything else is done. */
static void perform(viewer *self, viewer_action *action, int32_t argument) {
    if (!action) return;
    if (action != toggle_popup && action != dismiss && action != scroll_to) self->popup = POPUP_NONE;
    if (prepare_action(self, action)) action(self, argument);
    self->repaint_all = true;
}

/* ---- The mouse ---- */

static float clamp(float value, float low, float high) { return fmaxf(low, fminf(value, high)); }

static void drag_slider(viewer *self) {
    canvas_rect track = self->dragged.rect;
    canvas_point pointer = self->ui.pointer;
    float share = self->dragged.kind == HOTSPOT_SLIDER_ACROSS ? (pointer.x - track.x) / track.width
                                                              : (pointer.y - track.y) / track.height;
    perform(self, self->dragged.control.action, (int32_t)(clamp(share, 0, 1) * (float)SLIDER_STEPS));
}

/* As Shadertoy's iMouse, which tbdr_scene_context describes. A click on a paused picture only inspects it. */
static void move_scene_mouse(viewer *self) {
    uint32_t x, y;
    if (!session_scene(self->session)->reads_mouse || (self->paused && self->drag == DRAG_CLICK) ||
        !pixel_under_pointer(self, &x, &y))
        return;
    const frame_report *report = session_report(self->session);
    const image *picture = shown_picture(self);
    float *mouse = self->mouse;
    mouse[0] = floorf((float)x * (float)report->width / (float)picture->width);
    mouse[1] = floorf((float)(picture->height - 1 - y) * (float)report->height / (float)picture->height);
    if (mouse[2] > 0) return;
    mouse[2] = fmaxf(mouse[0], 1); /* these two carry a sign, so neither may be 0 */
    mouse[3] = fmaxf(mouse[1], 1);
}

static void drag_camera(viewer *self) {
    canvas_point pointer = self->ui.pointer;
    float dx = pointer.x - self->drag_start.x, dy = pointer.y - self->drag_start.y;
    if (self->drag == DRAG_CLICK && fabsf(dx) + fabsf(dy) < CLICK_SLOP) return;
    self->drag = DRAG_ORBIT;
    self->drag_start = pointer;
    self->orbit.yaw_radians = fmodf(self->orbit.yaw_radians - dx * RADIANS_PER_UNIT, 2 * (float)M_PI);
    self->orbit.pitch_radians =
        clamp(self->orbit.pitch_radians + dy * RADIANS_PER_UNIT, -MAX_PITCH_RADIANS, MAX_PITCH_RADIANS);
}

static void move_pointer(viewer *self, canvas_point pixel) {
    int32_t before = widget_under_pointer(&self->ui);
    bool was_on_picture = rect_holds(self->layout.picture, self->ui.pointer);
    self->ui.pointer =
        (canvas_point){(pixel.x + 0.5f) / self->layout.scale, (pixel.y + 0.5f) / self->layout.scale};
    /* The status line reads out the pixel under the pointer; while playing, it is painted soon anyway. */
    self->repaint_all |= widget_under_pointer(&self->ui) != before || (self->paused && was_on_picture);
    if (self->drag == DRAG_SLIDER) drag_slider(self);
    if (self->drag != DRAG_CLICK && self->drag != DRAG_ORBIT) return;
    drag_camera(self);
    move_scene_mouse(self);
}

static void press(viewer *self) {
    int32_t index = widget_under_pointer(&self->ui);
    self->drag = DRAG_NONE;
    if (index < 0) {
        if (rect_holds(self->layout.picture, self->ui.pointer)) self->drag = DRAG_CLICK;
        if (self->drag == DRAG_CLICK) move_scene_mouse(self);
        self->drag_start = self->ui.pointer;
    } else if (self->ui.spots[index].kind == HOTSPOT_BUTTON) {
        perform(self, self->ui.spots[index].control.action, self->ui.spots[index].control.argument);
    } else {
        self->drag = DRAG_SLIDER;
        self->dragged = self->ui.spots[index];
        drag_slider(self);
    }
}

static void release(viewer *self) {
    uint32_t x, y;
    if (self->drag == DRAG_CLICK && pixel_under_pointer(self, &x, &y)) perform(self, pick_pixel, PAIR(x, y));
    self->drag = DRAG_NONE;
    if (self->mouse[2] > 0) self->mouse[2] = -self->mouse[2];
}

/* Null if the pointer is over nothing that scrolls. */
static scroll_state *scroll_under_pointer(viewer *self) {
    debugger_panel *debugger = &self->debugger;
    if (self->popup != POPUP_NONE || rect_holds(self->layout.side, self->ui.pointer))
        return active_scroll(self);
    if (!debugged_trace(self)) return NULL;
    return self->ui.pointer.y < debugger->values_top ? &debugger->source_scroll : &debugger->values_scroll;
}

static void turn_wheel(viewer *self, float notches) {
    scroll_state *scroll = scroll_under_pointer(self);
    if (scroll) {
        scroll->offset = clamp(scroll->offset - notches * SCROLL_PER_NOTCH, 0, scroll->limit);
        self->repaint_all = true;
    } else if (rect_holds(self->layout.picture, self->ui.pointer)) {
        self->orbit.zoom = clamp(self->orbit.zoom + notches * ZOOM_PER_NOTCH, -MAX_ZOOM, MAX_ZOOM);
    }
}

bool viewer_handle(viewer *self, const viewer_event *event) {
    if (event->kind != VIEWER_MOVE && event->kind != VIEWER_RELEASE) finish_opening(self);
    switch (event->kind) {
    case VIEWER_KEY: {
        key_binding binding = binding_in_force(self, event->key);
        perform(self, binding.action, binding.argument);
        return true;
    }
    case VIEWER_MOVE: move_pointer(self, event->pixel); return false;
    case VIEWER_PRESS:
        move_pointer(self, event->pixel);
        press(self);
        return true;
    case VIEWER_RELEASE:
        move_pointer(self, event->pixel);
        release(self);
        return true;
    case VIEWER_WHEEL: turn_wheel(self, event->notches); return false;
    case VIEWER_DROP:
        snprintf(self->opening, sizeof self->opening, "%s", event->path);
        self->popup = POPUP_NONE;
        self->repaint_all = true;
        return true;
    }
    return false;
}
