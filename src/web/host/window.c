/* viewer/window.h for a page. A worker cannot wait for events, so `tbdr view` returns as soon as the viewer
 * has opened, and src/web/viewer/window.ts then drives it through the functions that are exported here. */
#include "viewer/window.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/platform.h"
#include "viewer/state.h"
#include "web/host/page.h"

/* A rectangle of the surface, whose rows are `row_pixels` apart, has been painted. */
FROM_PAGE(present)
void page_present(const uint8_t *rgba, uint32_t row_pixels, uint32_t x, uint32_t y, uint32_t width,
                  uint32_t height);

FROM_PAGE(grant_wishes) void page_grant_wishes(const char *title, bool full_screen, bool quit);

static viewer *view;
static canvas_surface surface;
static scene_options first_options;

/* False without memory, and then the old surface stays. */
FOR_PAGE(window_resize) bool window_resize(uint32_t width, uint32_t height) {
    uint8_t *const pixels = calloc(height, (size_t)width * 4);
    if (!pixels) return false;
    free(surface.pixels);
    surface = (canvas_surface){pixels, width, height, (size_t)width * 4, false};
    if (view) viewer_set_surface(view, surface);
    return true;
}

bool window_available(problem *reason) {
    (void)reason;
    return true;
}

bool window_run(const window_settings *settings, window_timing *timing, problem *error) {
    (void)timing;
    if (!surface.pixels) return problem_set(error, "`tbdr view` needs a window; open viewer.html");
    if (settings->width || settings->frame_limit || settings->press_count || settings->screenshot ||
        settings->controls)
        return problem_usage(error,
                             "a page takes no --window, --frames, --press, --screenshot or --controls");
    viewer_settings kept = settings->view;
    first_options = *kept.options;
    kept.options = &first_options;
    view = viewer_create(&kept, surface, error);
    return view != NULL;
}

static void paint(void) {
    const viewer_damage damage = viewer_paint(view);
    for (const canvas_rect *rect = damage.rects; rect < damage.rects + damage.count; rect++)
        page_present(surface.pixels, surface.width, (uint32_t)rect->x, (uint32_t)rect->y,
                     (uint32_t)rect->width, (uint32_t)rect->height);
}

/* Returns the seconds until it should be called again. */
FOR_PAGE(window_update) double window_update(void) {
    const viewer_progress progress = viewer_update(view, platform_seconds());
    paint();
    const viewer_wishes wishes = viewer_get_wishes(view);
    page_grant_wishes(wishes.title, wishes.full_screen, wishes.quit);
    return progress.next_seconds - platform_seconds();
}

/* The rectangles of the surface in which a finger drags, as a mouse would: the sliders, and then the picture
 * unless something covers it. Null past the last. */
FOR_PAGE(window_draggable) const canvas_rect *window_draggable(uint32_t index) {
    static canvas_rect pixels;
    const canvas_rect *found = NULL;
    for (const hotspot *spot = view->ui.spots; spot < view->ui.spots + view->ui.spot_count; spot++)
        if (!found && spot->kind != HOTSPOT_BUTTON && index-- == 0) found = &spot->rect;
    if (!found && index == 0 && view->popup == POPUP_NONE && !debugged_trace(view))
        found = &view->layout.picture;
    if (!found) return NULL;
    const float scale = view->layout.scale;
    pixels = (canvas_rect){found->x * scale, found->y * scale, found->width * scale, found->height * scale};
    return &pixels;
}

/* Painting is what puts the controls where the next click will look for them. */
static void handle(viewer_event event) {
    if (viewer_handle(view, &event)) paint();
}

/* `name` is a character in lower case, or a browser's name for a key. */
FOR_PAGE(window_key) void window_key(const char *name, bool shifted) {
    static const struct {
        const char *name;
        int32_t key;
    } named[] = {
        {"Escape", VIEWER_KEY_ESCAPE},      {"ArrowLeft", VIEWER_KEY_LEFT},
        {"ArrowRight", VIEWER_KEY_RIGHT},   {"ArrowUp", VIEWER_KEY_UP},
        {"ArrowDown", VIEWER_KEY_DOWN},     {"PageUp", VIEWER_KEY_PAGE_UP},
        {"PageDown", VIEWER_KEY_PAGE_DOWN}, {"Tab", '\t'},
    };
    int32_t key = strlen(name) == 1 ? *name : 0;
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (strcmp(named[i].name, name) == 0) key = named[i].key;
    handle((viewer_event){.kind = VIEWER_KEY, .key = shifted ? key | VIEWER_SHIFT : key});
}

FOR_PAGE(window_move) void window_move(float x, float y) {
    handle((viewer_event){.kind = VIEWER_MOVE, .pixel = {x, y}});
}

FOR_PAGE(window_button) void window_button(bool pressed, float x, float y) {
    handle((viewer_event){.kind = pressed ? VIEWER_PRESS : VIEWER_RELEASE, .pixel = {x, y}});
}

/* Ends a press that turned out to be neither a click nor a drag. */
FOR_PAGE(window_cancel) void window_cancel(float x, float y) {
    view->drag = DRAG_NONE;
    window_button(false, x, y);
}

FOR_PAGE(window_wheel) void window_wheel(float notches) {
    handle((viewer_event){.kind = VIEWER_WHEEL, .notches = notches});
}

FOR_PAGE(window_drop) void window_drop(const char *path) {
    handle((viewer_event){.kind = VIEWER_DROP, .path = path});
}
