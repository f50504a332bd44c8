/* Everything that the user can do. Keys and controls name the same actions, so the mouse alone can do it all.
 * The comments say what the argument means; an action checks it, since a frame may have changed under a
 * click. */
#ifndef TBDR_VIEWER_ACTIONS_H
#define TBDR_VIEWER_ACTIONS_H

#include "viewer/state.h"

/* The scene and the device */
viewer_action choose_scene;      /* its place in the list; one past the end is the last file opened */
viewer_action step_scene;        /* +1 or -1 */
viewer_action choose_device;     /* likewise, among the profiles */
viewer_action step_device;       /* +1 or -1 */
viewer_action choose_arch;       /* a tbdr_arch, or -1 for the next */
viewer_action flip_load;         /* the attachment's number, or -1 for the selected one */
viewer_action flip_store;        /* likewise */
viewer_action select_attachment; /* +1 or -1 */
viewer_action set_parameter; /* PAIR(parameter, choice), or for a number PAIR(parameter, 0 less or 1 more) */
viewer_action step_text_parameter; /* PAIR(parameter, twice the number's index + 0 less or 1 more) */
viewer_action choose_size;         /* PAIR(width, height), or 0 to fit the window */
viewer_action reset_camera;
viewer_action reset_options;

/* Time */
viewer_action toggle_pause;
viewer_action step_frame; /* +1 or -1 */
viewer_action toggle_slow_motion;
viewer_action change_slow_speed; /* +1 or -1 */
viewer_action scrub_slow_motion; /* a slider's position */

/* Looking */
viewer_action choose_pass;     /* its index */
viewer_action show_overlay;    /* an overlay_kind, or -1 for the frame itself */
viewer_action step_overlay;    /* +1 or -1 */
viewer_action show_attachment; /* PAIR(pass, attachment); the frame itself if that is already shown */
viewer_action step_attachment; /* +1 or -1 */
viewer_action pick_pixel;      /* PAIR(x, y) */
viewer_action choose_measure;  /* a graphed_id, or -1 for the next */
viewer_action toggle_baseline;
viewer_action save_frame;
viewer_action toggle_capture; /* of a program that is being followed */

/* The latency model */
viewer_action slide_resident_groups; /* a slider's position */
viewer_action step_resident_groups;  /* +1 or -1, or 0 for the pass's own */

/* The shader debugger. +1 goes forward and -1 back. */
viewer_action toggle_debugger;
viewer_action step_shader;
viewer_action step_to_same_line;
viewer_action step_to_other_mask;
viewer_action step_out_of_loop;
viewer_action go_to_parting;
viewer_action go_to_line;    /* its number, in the file that is shown */
viewer_action scrub_shader;  /* a slider's position */
viewer_action scroll_source; /* likewise */
viewer_action scroll_values;

/* The window */
viewer_action choose_tab;   /* a tab_id */
viewer_action step_tab;     /* +1 or -1 */
viewer_action toggle_popup; /* a popup_id */
viewer_action dismiss;      /* whatever is on top */
viewer_action scroll_to;    /* a slider's position */
viewer_action toggle_rates;
viewer_action toggle_theme;
viewer_action toggle_full_screen;
viewer_action change_text_size; /* +1 or -1 */
viewer_action quit;

/* Two numbers below 65,536 in one argument. */
#define PAIR(first, second) ((int32_t)((uint32_t)(first) << 16 | (uint32_t)(second)))
static inline uint32_t pair_first(int32_t pair) { return (uint32_t)pair >> 16; }
static inline uint32_t pair_second(int32_t pair) { return (uint32_t)pair & 0xffff; }

/* `index` + `step`, going round at the ends of `count` items. */
static inline int32_t wrap_step(int32_t index, int32_t step, int32_t count) {
    return count > 0 ? ((index + step) % count + count) % count : 0;
}

/* The scroll position that the wheel and the scroll bar move. */
scroll_state *active_scroll(viewer *self);
void drag_scroll(scroll_state *scroll, int32_t position);

/* The entries of the scene and device menus, null past the last, and the places of the current ones. */
const char *scene_name_at(const viewer *self, size_t index);
const char *device_name_at(const viewer *self, size_t index);
int32_t scene_index(const viewer *self);
int32_t device_index(const viewer *self);

bool attachment_is_shown(const viewer *self, uint32_t pass, const tbdr_attachment_stats *attachment);

/* A row of the help: keys that do one thing. */
typedef struct key_help {
    const char *keys;
    const char *text; /* null for a heading, whose title is in `keys` */
} key_help;

/* Null past the last. */
const key_help *key_help_at(size_t index);

#endif
