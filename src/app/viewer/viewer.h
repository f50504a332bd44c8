/* The viewer: a scene running live beside its bill.
 *
 * It knows nothing of SDL. Its caller gives it pixels to paint, events and the time, and puts on screen what
 * it has painted. window.c does that for people, and the tests do it without a window. */
#ifndef TBDR_VIEWER_VIEWER_H
#define TBDR_VIEWER_VIEWER_H

#include <stdio.h>

#include "drawing/theme.h"
#include "runner/program_tally.h"
#include "runner/session.h"

typedef struct viewer viewer;

/* A key is its unshifted lower-case character or one of these, with VIEWER_SHIFT added while that is held. */
enum {
    VIEWER_KEY_ESCAPE = 256,
    VIEWER_KEY_LEFT,
    VIEWER_KEY_RIGHT,
    VIEWER_KEY_UP,
    VIEWER_KEY_DOWN,
    VIEWER_KEY_PAGE_UP,
    VIEWER_KEY_PAGE_DOWN,
    VIEWER_SHIFT = 1 << 12
};

typedef enum viewer_event_kind {
    VIEWER_KEY,
    VIEWER_MOVE,
    VIEWER_PRESS, /* of the main button */
    VIEWER_RELEASE,
    VIEWER_WHEEL,
    VIEWER_DROP
} viewer_event_kind;

typedef struct viewer_event {
    viewer_event_kind kind;
    int32_t key;
    canvas_point pixel; /* of a move, press or release */
    float notches;      /* of the wheel, away from the user */
    const char *path;   /* of a drop */
} viewer_event;

/* Another program's frames, for the viewer to show in place of a scene's. It has drawn one already. */
typedef struct live_source {
    void *user;
    const char *name;
    const program_frame *(*latest)(void *user);
    /* Lets it go on to its next frame, and returns whether that came in time. */
    bool (*advance)(void *user, uint32_t milliseconds);
    /* Saves the latest frame as a scene, and gives that file's path. */
    bool (*capture)(void *user, char path[MAX_PATH_BYTES], problem *error);
    bool (*has_ended)(void *user); /* the viewer then quits */
} live_source;

typedef struct viewer_settings {
    host_table host;
    const scene_options *options; /* without a size, the frame takes the room that the window has for it */
    const theme *colors;
    const char *save_directory; /* [the current one] */
    bool (*save_report)(scene_session *session, const char *path,
                        problem *error); /* as `render --json` does */
    FILE *log;               /* errors, warnings and saved files are also written here; may be null */
    bool unpaced;            /* draw as fast as possible, not at the nominal frame rate */
    const live_source *live; /* may be null */
} viewer_settings;

/* The parts of the surface that a paint changed, in pixels. */
typedef struct viewer_damage {
    canvas_rect rects[2];
    uint32_t count;
} viewer_damage;

/* What the viewer wants of its window. */
typedef struct viewer_wishes {
    bool quit;
    bool full_screen;
    bool failed; /* the scene has stopped on an error */
    char title[192];
} viewer_wishes;

/* The viewer beats at the nominal frame rate, or as near as it can, even while it is paused. */
typedef struct viewer_progress {
    bool beat;
    bool drew; /* the next frame of the running scene */
    double next_seconds;
} viewer_progress;

/* Opens the scene and draws its first frame. Null on failure. */
viewer *viewer_create(const viewer_settings *settings, canvas_surface surface, problem *error);
void viewer_destroy(viewer *self);

/* Gives the viewer a new surface, or tells it that this one must be painted again. */
void viewer_set_surface(viewer *self, canvas_surface surface);

/* True if the controls may have changed, so that the host should paint before it sends another event. */
bool viewer_handle(viewer *self, const viewer_event *event);

/* Does what is due at this time: draws the next frame, reloads a saved file, moves slow motion on. */
viewer_progress viewer_update(viewer *self, double now_seconds);

viewer_damage viewer_paint(viewer *self);

viewer_wishes viewer_get_wishes(const viewer *self);

/* Writes the controls of the last paint as JSON, so that a script can find what to click. */
bool viewer_save_controls(const viewer *self, const char *path, problem *error);

/* The size of a surface, in pixels, that shows a picture of this size without shrinking it. */
canvas_point viewer_size_for_picture(uint32_t width, uint32_t height);

/* Reads a key's name, such as "b", "space" or "shift+2". */
bool viewer_parse_key(const char *name, int32_t *key, problem *error);

#endif
