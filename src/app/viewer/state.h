/* All that the viewer remembers, and the functions that its files share.
 *
 * input.c turns events into actions. look_actions.c and change_actions.c carry them out, by changing this
 * state and, through frames.c, the session. paint.c and the panels only read the state. The viewer computes
 * no number of its own: each comes from the device's counters or from analysis/, so the window agrees with
 * the command line. */
#ifndef TBDR_VIEWER_STATE_H
#define TBDR_VIEWER_STATE_H

#include "analysis/advice.h"
#include "analysis/capture.h"
#include "analysis/overlay.h"
#include "analysis/pixel_history.h"
#include "analysis/recording.h"
#include "analysis/recording_dispatch.h"
#include "analysis/tile_bill.h"
#include "shading/watch.h"
#include "viewer/graphed.h"
#include "viewer/handling.h"
#include "viewer/widgets.h"

/* X(id, name, title, hint): the tabs of the side panel. Each is painted by paint_NAME_tab(). */
#define VIEWER_TABS(X) \
    X(FRAME, frame, "Frame", "The scene's parameters, and every pass with its load and store ops") \
    X(SETUP, setup, "Setup", "The frame's size and samples, the modelled hardware, and this window") \
    X(COUNTERS, counters, "Counters", "Everything that one pass counted") \
    X(TILE, tile, "Tile", "The list and the bill of the tile that you click") \
    X(PIXEL, pixel, "Pixel", "The history and the lane trace of the pixel that you click") \
    X(ADVICE, advice, "Advice", "What this frame wastes, and how to mend it") \
    X(LATENCY, latency, "Latency", "How a pass's groups hide each other's waits for memory: a model") \
    X(ROOFLINE, roofline, "Roofline", "Whether bytes or operations bound each pass: a model")

typedef enum tab_id {
#define TAB_ROW(id, name, title, hint) TAB_##id,
    VIEWER_TABS(TAB_ROW)
#undef TAB_ROW
        TAB_COUNT
} tab_id;

typedef enum popup_id { POPUP_NONE, POPUP_SCENES, POPUP_DEVICES, POPUP_VIEWS, POPUP_HELP } popup_id;

/* Where the panels are, in units. */
typedef struct window_layout {
    float scale; /* pixels a unit */
    canvas_rect window;
    canvas_rect toolbar;
    canvas_rect picture;
    canvas_rect bill;
    canvas_rect graphs; /* within the bill */
    canvas_rect side;
    canvas_rect status;
} window_layout;

typedef enum view_kind { VIEW_FRAME, VIEW_OVERLAY, VIEW_ATTACHMENT } view_kind;

/* What the picture panel shows. */
typedef struct picture_view {
    view_kind kind;
    overlay_kind overlay;
    char attachment[TBDR_MAX_LABEL_BYTES]; /* of the chosen pass */
} picture_view;

/* The pixel that was clicked, in the picture that was shown. */
typedef struct picked_pixel {
    bool valid;
    uint32_t x;
    uint32_t y;
    uint32_t picture_width;
    uint32_t picture_height;
    int32_t entry;    /* of the tile's list, outlined on the picture; or -1 */
    int32_t fragment; /* of the pixel's history, likewise */
    int32_t trace;    /* the lane trace to show; -1 for the last */
    int32_t step;     /* of that trace, in the debugger; -1 for where its lanes first part */
} picked_pixel;

/* The shader debugger, which covers the picture and the bill. */
typedef struct debugger_panel {
    bool open;
    bool reveal_step; /* the next paint scrolls to its line */
    float values_top; /* found by the last paint: the source lies above it */
    scroll_state source_scroll;
    scroll_state values_scroll;
} debugger_panel;

/* What watched the last frame. Any may be null. */
typedef struct frame_probes {
    overlay_probe *overlay;
    capture_probe *capture;
    tile_probe *tile;
    pixel_probe *pixel;
    recording *record;
    visit_probe *visits;      /* goes with the recording */
    dispatch_probe *dispatch; /* instead of both */
} frame_probes;

typedef struct slow_motion {
    bool active;
    bool held;
    int32_t speed;   /* doublings of the usual pace */
    double position; /* in steps */
    uint32_t bin_steps;
    recording_info info;
    recording_moment moment;
    const recorded_dispatch *dispatch; /* null for a render pass. It leaves tiles and triangles at zero */
} slow_motion;

enum { HISTORY_FRAMES = 150 };

typedef struct history_sample {
    frame_totals totals;
    bool changed; /* the user changed something just before it */
} history_sample;

typedef struct frame_history {
    history_sample samples[HISTORY_FRAMES]; /* a ring */
    uint64_t count;
    uint32_t streams_seen; /* bit n: stream n has moved bytes in this scene */
    frame_totals readout;  /* printed over the graphs: that of the frame in the table */
} frame_history;

typedef enum notice_kind { NOTICE_NONE, NOTICE_INFO, NOTICE_WARNING, NOTICE_ERROR } notice_kind;

typedef struct notice {
    notice_kind kind;
    double until_seconds; /* an error stays until it is dismissed or mended */
    bool about_file;      /* only opening a scene mends it, not a change of options */
    char text[sizeof(problem)];
} notice;

/* How fast this computer runs the simulation, which says nothing about the modelled GPU. */
typedef struct host_speed {
    double since_seconds;
    uint32_t frames;
    double frames_per_second; /* 0 until it has been measured */
} host_speed;

typedef enum drag_kind { DRAG_NONE, DRAG_CLICK, DRAG_ORBIT, DRAG_SLIDER } drag_kind;

/* A shader that has not compiled yet. A blank scene stands in for it, so that the window can say why. */
typedef struct awaited_scene {
    bool active;
    scene_options options;
    file_stamp stamp;
    tbdr_scene blank;
} awaited_scene;

struct viewer {
    viewer_settings settings;

    /* The scene */
    scene_session *session;
    scene_session *last_good; /* the version before the last reload, in case a later frame faults; or null */
    awaited_scene awaited;
    bool is_live; /* the frames are settings.live's, and the session is a blank */
    client_api live_api;
    char scratch_capture[MAX_PATH_BYTES]; /* the last capture of that program, which goes when it ends */
    canvas_point fixed_size;              /* zero while the frame follows the size of the window */
    tbdr_orbit orbit;                     /* ahead of the session's while the user drags */
    float mouse[4];                       /* likewise */
    char opening[MAX_PATH_BYTES];         /* a scene to open once the window has said so */
    char last_file[MAX_PATH_BYTES];       /* offered in the scene menu */
    char device_file[MAX_PATH_BYTES];     /* likewise, in the device menu */

    /* The last frame that drew. These are copies, so they survive one that fails. */
    uint32_t frame;
    uint32_t steady_frames; /* drawn in a row before it, with nothing changed */
    tbdr_frame_stats *stats;
    tbdr_frame_stats *earlier; /* of the frame before it, if that was drawn with the same options */
    image picture;
    frame_probes probes;
    frame_history history;
    advice_list advice;
    tbdr_frame_stats *baseline; /* null unless one is pinned */
    char baseline_name[256];

    /* The user's choices */
    bool paused;
    bool failed;
    bool quit;
    bool full_screen;
    bool show_rates;             /* MiB/s, not bytes a frame */
    int32_t text_steps;          /* how much smaller than usual the controls are */
    uint32_t pass_number;        /* counted from 1; 0 for the main pass */
    int32_t selected_attachment; /* for the keyboard, or -1 */
    bool reveal_attachment;      /* the next paint scrolls to it */
    graphed_id measure;          /* that the graph follows */
    uint32_t resident_groups;    /* in the Latency tab; 0 for the pass's own */
    picture_view view;
    picked_pixel picked;
    debugger_panel debugger;
    slow_motion slow;
    tab_id tab;
    popup_id popup;
    scroll_state tab_scrolls[TAB_COUNT];
    scroll_state popup_scroll;
    notice message;

    /* Time */
    double now_seconds;
    double next_beat_seconds;
    double next_numbers_seconds;
    double next_watch_seconds;
    double settle_seconds; /* when a resize or a moved camera counts as finished; 0 if none is under way */
    host_speed speed;

    /* The window */
    canvas_surface surface;
    window_layout layout;
    widgets ui;
    float popup_left;
    drag_kind drag;
    canvas_point drag_start;
    hotspot dragged;
    bool repaint_all;
    bool repaint_frame; /* the picture and the graphs */
};

/* ---- frames.c: drawing frames, and changing what is drawn ---- */

typedef enum draw_mode {
    DRAW_ONCE,  /* over whatever was drawn before */
    DRAW_STILL, /* after the frame before it, so that a paused frame has the past that it had when running */
    DRAW_EXACT  /* as `tbdr render` does */
} draw_mode;

bool draw_frame(viewer *self, uint32_t frame, draw_mode mode, problem *error);

/* Draws a frame, or stops with its error showing. */
void show_frame(viewer *self, uint32_t frame, draw_mode mode);

/* Draws again after the view or the picked pixel has changed. */
void show_again(viewer *self);

/* Each tries a change, and on failure shows the error and goes on as before. */
bool apply_options(viewer *self, const scene_options *options);
bool apply_option(viewer *self, const char *name, const char *format, ...) PRINTF_LIKE(3);
void open_scene(viewer *self, const char *scene);

/* Makes the session of `options` the viewer's, if it opens and draws. */
bool adopt_scene(viewer *self, const host_table *host, const scene_options *options, uint32_t frame,
                 problem *error);

/* What the user was looking at makes no sense in another scene. */
void forget_inspection(viewer *self);

/* Copies a new frame's counters. If it `follows` the last, that one's are kept for the advice. */
bool keep_stats(viewer *self, const tbdr_frame_stats *stats, bool follows, problem *error);

/* Adds the last frame to the graphs. */
void add_samples(viewer *self, uint32_t count, bool changed);

/* Sets the size to the picture panel's. */
void fit_options(const viewer *self, scene_options *options);

void probes_destroy(frame_probes *probes);

/* The pass that the user chose, or else the main one; null in a frame without passes. */
const tbdr_pass_stats *chosen_pass(const viewer *self);

/* The render pass that overlays and tiles are about; null if there is none. */
const tbdr_pass_stats *chosen_render_pass(const viewer *self);

/* The pass that slow motion plays; null if there is none. */
const tbdr_pass_stats *replayed_pass(const viewer *self);

/* The pass that an overlay would show: the chosen one if it can, or else the main one. Null if there is
 * none. */
const tbdr_pass_stats *overlay_pass(const viewer *self, overlay_kind kind);

const image *shown_picture(const viewer *self);

/* ---- reload.c: following a scene's files ---- */

/* Opens a black picture under the name of options->scene. */
bool adopt_blank(viewer *self, const scene_options *options, const char *description, problem *error);

/* If the scene is a shader's file, opens a blank one in its place and shows the error. */
bool await_scene(viewer *self, const scene_options *options, const problem *cause);

/* Loads the scene again if one of its files has been saved. */
void reload_if_saved(viewer *self);

/* After a frame of a reloaded scene has failed: goes back to the version before, if that draws the frame. */
bool return_to_last_good(viewer *self, uint32_t frame, const problem *cause);

/* ---- live.c: following another program ---- */

bool follow_live(viewer *self, problem *error);

/* Returns whether the program's next frame has come. */
bool show_live_frame(viewer *self);

/* Captures a live frame if the action needs that. False if the action cannot be done. */
bool prepare_action(viewer *self, viewer_action *action);

/* ---- viewer.c ---- */

void notify(viewer *self, notice_kind kind, const char *format, ...) PRINTF_LIKE(3);

/* For a panel that has to go without `what`. It may be called at every paint, and says so only once. */
void report_no_memory(viewer *self, const char *what);

/* Opens the scene that is waiting in `opening`, if any. */
void finish_opening(viewer *self);

/* Waits a moment for more of a resize or a camera move, and then draws properly. */
void settle_soon(viewer *self);

/* ---- slow_motion.c ---- */

/* Takes up a new recording; without one, slow motion ends. */
void slow_motion_adopt(viewer *self);
void slow_motion_seek(viewer *self, double position);
void slow_motion_advance(viewer *self, double elapsed_seconds);

/* ---- slow_motion_text.c. Both need slow motion to be active. ---- */

enum { SLOW_MOTION_TEXT_BYTES = 4096 };

handling_table slow_motion_handling(const viewer *self);
void slow_motion_describe(const viewer *self, char *text, size_t size_bytes);

/* ---- tab_latency.c ---- */

/* How many groups of the chosen pass a core holds. A full core, if its needs are unknown. */
uint32_t own_resident_groups(const viewer *self);

/* What the tab simulates. False if the chosen pass never waits for memory, or does not fit a core. */
bool shown_latency_setup(const viewer *self, latency_setup *setup);

/* ---- debugger_actions.c ---- */

/* The picked pixel's trace that the user chose, or else the last of the chosen pass, or else the last of all.
 * Null if there is none. */
const lane_trace *shown_trace(const viewer *self);

/* That trace, if the debugger is open and has steps to show; otherwise null. */
const lane_trace *debugged_trace(const viewer *self);
uint32_t debugged_step(const viewer *self, const group_log *log);

/* ---- layout.c ---- */

/* `fixed_picture` is the size that the user gave the frame, or zero. */
window_layout layout_window(uint32_t width_pixels, uint32_t height_pixels, canvas_point fixed_picture,
                            int32_t text_steps);

/* Where a picture lies in the picture panel. */
canvas_rect layout_picture(const window_layout *layout, const image *picture);

/* The pixel of the shown picture under the pointer. False if there is none. */
bool pixel_under_pointer(const viewer *self, uint32_t *x, uint32_t *y);

static inline bool fits_window(const viewer *self) { return self->fixed_size.x == 0; }

/* ---- Attachments whose ops can be flipped, numbered through the frame from 0 ---- */

static inline bool has_ops(const tbdr_attachment_stats *attachment) {
    return attachment->role != TBDR_ROLE_RESOLVE && !attachment->read_only;
}

#endif
