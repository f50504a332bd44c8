/* The toolbar along the top, and the status line along the bottom. */
#include "viewer/panels.h"

#define GAP 8.0f
#define TOOL_HEIGHT 30.0f
#define ICON_WIDTH 34.0f
#define ARCH_WIDTH 48.0f

/* Takes the next place in the bar, from its left or from its right. */
static canvas_rect take_left(canvas_rect *bar, float width, float gap) {
    bar->x += width + gap;
    bar->width -= width + gap;
    return (canvas_rect){bar->x - width - gap, bar->y, width, bar->height};
}

static canvas_rect take_right(canvas_rect *bar, float width, float gap) {
    bar->width -= width + gap;
    return (canvas_rect){rect_right(*bar) + gap, bar->y, width, bar->height};
}

static void paint_menu_button(viewer *self, canvas_rect rect, const char *title, const char *value,
                              popup_id popup, const char *hint) {
    widgets *ui = &self->ui;
    bool open = self->popup == popup;
    if (open) self->popup_left = rect.x;
    canvas_color ink = widget_button(ui, rect, "", open, (control){toggle_popup, (int32_t)popup, hint});
    float y = rect_middle(rect), x = rect.x + 10, tip = rect_right(rect) - 14;
    x += canvas_text(ui->target, x, y, plain_text(TEXT_SMALL, open ? ink : ui->colors->muted), title) + 7;
    canvas_text(ui->target, x, y, at_most(bold_text(TEXT_BODY, ink), tip - 8 - x), value);
    canvas_fill_polygon(ui->target, (canvas_point[]){{tip - 4.5f, y - 2}, {tip + 4.5f, y - 2}, {tip, y + 3}},
                        3, ink);
}

static const char *view_name(const viewer *self) {
    if (self->view.kind == VIEW_OVERLAY) return overlay_name(self->view.overlay);
    return self->view.kind == VIEW_ATTACHMENT ? self->view.attachment : "frame";
}

/* A triangle that points right, or with -1 left. */
static void paint_arrowhead(canvas *target, canvas_point center, float way, canvas_color ink) {
    float back = center.x - 4.5f * way;
    canvas_point corners[] = {{back, center.y - 6}, {center.x + 5.5f * way, center.y}, {back, center.y + 6}};
    canvas_fill_polygon(target, corners, 3, ink);
}

static void paint_upright(canvas *target, float x, float y, float width, canvas_color ink) {
    canvas_line(target, (canvas_point){x, y - 6}, (canvas_point){x, y + 6}, width, ink);
}

static void paint_step_button(widgets *ui, canvas_rect rect, int32_t step, const char *hint) {
    canvas_color ink = widget_button(ui, rect, "", false, (control){step_frame, step, hint});
    float way = (float)step, x = rect.x + rect.width / 2;
    paint_arrowhead(ui->target, (canvas_point){x - 2 * way, rect_middle(rect)}, way, ink);
    paint_upright(ui->target, x + 5 * way, rect_middle(rect), 2, ink);
}

static void paint_transport(viewer *self, canvas_rect *bar) {
    widgets *ui = &self->ui;
    bool stopped = self->slow.active ? self->slow.held : self->paused || self->failed;
    paint_step_button(ui, take_right(bar, ICON_WIDTH, 2), 1, "Step forward (Right)");
    canvas_rect rect = take_right(bar, ICON_WIDTH, 2);
    canvas_color ink = widget_button(ui, rect, "", stopped,
                                     (control){toggle_pause, 0, stopped ? "Play (Space)" : "Pause (Space)"});
    canvas_point center = {rect.x + rect.width / 2, rect_middle(rect)};
    if (stopped) {
        paint_arrowhead(ui->target, center, 1, ink);
    } else {
        paint_upright(ui->target, center.x - 3.5f, center.y, 3.5f, ink);
        paint_upright(ui->target, center.x + 3.5f, center.y, 3.5f, ink);
    }
    paint_step_button(ui, take_right(bar, ICON_WIDTH, GAP), -1, "Step back (Left)");
}

static void paint_architectures(viewer *self, canvas_rect *bar) {
    static const char *const hints[TBDR_ARCH_COUNT] = {
        [TBDR_ARCH_TBDR] = "Tiles, with hidden surfaces removed before shading (A)",
        [TBDR_ARCH_TBR] = "Tiles, with each fragment shaded as it passes early depth (A)",
        [TBDR_ARCH_IMR] = "Immediate mode: no tiles; colour and depth go through the cache (A)",
    };
    for (int32_t arch = 0; arch < TBDR_ARCH_COUNT; arch++)
        widget_button(&self->ui, take_left(bar, ARCH_WIDTH, arch + 1 < TBDR_ARCH_COUNT ? 2 : GAP),
                      tbdr_arch_name((tbdr_arch)arch),
                      session_hardware(self->session)->profile.arch == (tbdr_arch)arch,
                      (control){choose_arch, arch, hints[arch]});
}

/* Beside another program, the menu gives up some of its room to the button that captures. */
static void paint_scene_menu(viewer *self, canvas_rect room) {
    if (self->settings.live)
        widget_button(&self->ui, take_left(&room, 72, 2), "Capture", !self->is_live,
                      (control){toggle_capture, 0,
                                self->is_live ? "Hold the program, and inspect this frame (K)"
                                              : "Go back to the running program (K)"});
    paint_menu_button(self, room, self->settings.live ? "" : "Scene", session_report(self->session)->scene,
                      POPUP_SCENES, "Choose a scene (N, P), or drop a file on the window");
}

void paint_toolbar(viewer *self) {
    widgets *ui = &self->ui;
    canvas_rect area = self->layout.toolbar;
    canvas_fill_rect(ui->target, area, ui->colors->panel);
    canvas_fill_rect(ui->target, (canvas_rect){0, rect_bottom(area) - 1, area.width, 1}, ui->colors->grid);
    canvas_rect bar = rect_inset(area, GAP, (area.height - TOOL_HEIGHT) / 2);

    paint_scene_menu(self, take_left(&bar, 216, GAP));
    paint_menu_button(self, take_left(&bar, 196, GAP), "Device", session_hardware(self->session)->name,
                      POPUP_DEVICES, "Choose the modelled device (G)");
    paint_architectures(self, &bar);
    paint_menu_button(self, take_left(&bar, 184, GAP), "Show", view_name(self), POPUP_VIEWS,
                      "Show an overlay (O) or an attachment (V)");

    widget_button(ui, take_right(&bar, 52, GAP), "Help", self->popup == POPUP_HELP,
                  (control){toggle_popup, POPUP_HELP, "The keys and the mouse (H)"});
    widget_button(
        ui, take_right(&bar, 54, GAP), "Save", false,
        (control){save_frame, 0, "Save the frame, its report and the command that reproduces them (S)"});
    widget_button(
        ui, take_right(&bar, 124, GAP), self->baseline ? "Unpin baseline" : "Pin baseline",
        self->baseline != NULL,
        (control){toggle_baseline, 0,
                  self->baseline ? self->baseline_name : "Keep this bill, and show changes against it (B)"});
    widget_button(ui, take_right(&bar, 108, GAP), "Slow motion", self->slow.active,
                  (control){toggle_slow_motion, 0,
                            "Watch one pass tile by tile, or a dispatch workgroup by workgroup (M)"});
    paint_transport(self, &bar);
}

/* ---- The status line ---- */

static void describe_pointer(const viewer *self, char *text, size_t size_bytes) {
    int32_t spot = widget_under_pointer(&self->ui);
    uint32_t x, y;
    if (spot >= 0) {
        const char *hint = self->ui.spots[spot].control.hint;
        snprintf(text, size_bytes, "%s", hint ? hint : "");
    } else if (pixel_under_pointer(self, &x, &y)) {
        char value[128] = "click to inspect, drag to orbit, turn the wheel to zoom";
        if (self->is_live || session_report(self->session)->api != API_TBDR) /* it has no camera of ours */
            snprintf(value, sizeof value, "click to inspect");
        if (self->probes.overlay && overlay_probe_result(self->probes.overlay))
            overlay_probe_describe(self->probes.overlay, x, y, value, sizeof value);
        snprintf(text, size_bytes, "Pixel %u, %u: %s", x, y, value);
    } else {
        snprintf(text, size_bytes, "Click a load or store op and watch the graphs. H shows the keys.");
    }
}

void paint_status(viewer *self) {
    widgets *ui = &self->ui;
    canvas_rect area = self->layout.status;
    canvas_fill_rect(ui->target, area, ui->colors->background);
    canvas_fill_rect(ui->target, (canvas_rect){0, area.y, area.width, 1}, ui->colors->grid);

    char speed[96] = "paused";
    if (self->slow.active) snprintf(speed, sizeof speed, "slow motion");
    if (!self->paused && !self->failed)
        snprintf(speed, sizeof speed, "this computer: %s frames a second",
                 self->speed.frames_per_second > 0 ? format_fixed(self->speed.frames_per_second, 1).text
                                                   : "\u2026");
    const scene_options *options = session_options(self->session);
    float used = canvas_textf(
        ui->target, area.width - MARGIN, rect_middle(area), right_text(TEXT_SMALL, ui->colors->muted),
        "%u\u00d7%u  \u00b7  frame %u  \u00b7  %s", self->is_live ? self->picture.width : options->width,
        self->is_live ? self->picture.height : options->height, self->frame, speed);
    char text[320];
    describe_pointer(self, text, sizeof text);
    canvas_text(ui->target, MARGIN, rect_middle(area),
                at_most(plain_text(TEXT_SMALL, ui->colors->text), area.width - used - 3 * MARGIN), text);
}
