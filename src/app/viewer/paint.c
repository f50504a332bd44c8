/* Painting the window. Most frames change only the picture and the graphs, so only those are painted and sent
 * to the screen. The rest is painted when the numbers are next updated, a few times a second, or when the
 * user does something. */
#include <math.h>
#include <string.h>

#include "support/spelling.h"
#include "viewer/panels.h"

#define TAB_BAR_HEIGHT 36.0f
#define NOTICE_MAX_WIDTH 800.0f
#define NOTICE_MAX_LINES 11

/* ---- What the panels share ---- */

figure_style viewer_figure_style(const viewer *self) {
    return (figure_style){.colors = self->ui.colors,
                          .unit = self->show_rates ? UNIT_MIB_A_SECOND : UNIT_AUTO,
                          .fps = session_options(self->session)->fps,
                          .whole = true};
}

number_text shown_bytes(const viewer *self, uint64_t bytes) {
    figure_style style = viewer_figure_style(self);
    return figure_bytes(&style, bytes);
}

void paint_change(const viewer *self, float right, float y, float size, uint64_t before, uint64_t after) {
    const theme *colors = self->ui.colors;
    bool saves = after < before;
    if (after == before)
        canvas_text(self->ui.target, right, y, right_text(size, colors->muted), "same");
    else
        canvas_textf(self->ui.target, right, y, right_text(size, saves ? colors->good : colors->warning),
                     "%s%s", saves ? "\u2212" : "+",
                     shown_bytes(self, saves ? before - after : after - before).text);
}

void column_pass_chips(viewer *self, column *list, const tbdr_pass_stats *chosen, bool render_only) {
    enum { MAX_CHIPS = 24 }; /* the Frame tab offers the rest */
    if (self->stats->pass_count < 2) return;
    column_chips(list, "Pass", NULL);
    for (uint32_t i = 0; i < self->stats->pass_count && i < MAX_CHIPS; i++) {
        const tbdr_pass_stats *pass = &self->stats->passes[i];
        if (!render_only || pass->kind == TBDR_PASS_RENDER)
            column_chip(list, pass->label, pass == chosen,
                        (control){choose_pass, (int32_t)i, "Look at this pass"});
    }
}

float column_measure(viewer *self, float width, void (*fill)(viewer *self, column *list)) {
    widgets *ui = &self->ui;
    canvas *target = ui->target;
    bool covered = ui->covered;
    ui->target = NULL;
    ui->covered = true;
    column list = {.ui = ui, .width = width - 2 * MARGIN};
    fill(self, &list);
    ui->target = target;
    ui->covered = covered;
    return list.y;
}

/* ---- The side panel ---- */

typedef struct tab_row {
    const char *title;
    const char *hint;
    void (*paint)(viewer *self, column *list);
} tab_row;

static const tab_row tabs[TAB_COUNT] = {
#define TAB_ROW(id, name, title, hint) {title, hint, paint_##name##_tab},
    VIEWER_TABS(TAB_ROW)
#undef TAB_ROW
};

static void paint_tab_bar(viewer *self, canvas_rect bar) {
    widgets *ui = &self->ui;
    const theme *colors = ui->colors;
    canvas_text_style style = aligned(plain_text(TEXT_BODY, 0), CANVAS_CENTER);
    float spare = bar.width - 8;
    for (size_t i = 0; i < TAB_COUNT; i++) spare -= canvas_text_width(style, tabs[i].title);
    canvas_fill_rect(ui->target, (canvas_rect){bar.x, rect_bottom(bar) - 1, bar.width, 1}, colors->grid);
    canvas_rect tab = {bar.x + 4, bar.y, 0, bar.height};
    for (int32_t i = 0; i < TAB_COUNT; i++, tab.x += tab.width) {
        tab.width = canvas_text_width(style, tabs[i].title) + spare / (float)TAB_COUNT;
        bool hovered = widget_hotspot(ui, tab, (control){choose_tab, i, tabs[i].hint}, HOTSPOT_BUTTON);
        bool selected = self->tab == (tab_id)i;
        style.color = selected ? colors->accent : hovered ? colors->text : colors->muted;
        canvas_text(ui->target, tab.x + tab.width / 2, rect_middle(tab), style, tabs[i].title);
        if (selected)
            canvas_fill_rect(ui->target, (canvas_rect){tab.x + 4, rect_bottom(tab) - 3, tab.width - 8, 3},
                             colors->accent);
        if (i == TAB_ADVICE && self->advice.count > 0)
            canvas_fill_circle(ui->target, (canvas_point){rect_right(tab) - 5, tab.y + 11}, 3.5f,
                               colors->warning);
    }
}

/* Takes its room from the bottom of `side`. */
static void paint_picture_key(viewer *self, canvas_rect *side) {
    widgets *ui = &self->ui;
    float height = column_measure(self, side->width, list_picture_key);
    if (height == 0) return;
    side->height -= height + 6;
    canvas_rect area = {side->x + 1, rect_bottom(*side), side->width - 1, height + 6};
    canvas_fill_rect(ui->target, area, ui->colors->background);
    canvas_fill_rect(ui->target, (canvas_rect){area.x, area.y, area.width, 1}, ui->colors->grid);
    list_picture_key(
        self,
        &(column){.ui = ui, .left = side->x + MARGIN, .width = side->width - 2 * MARGIN, .y = area.y + 2});
}

static void paint_side(viewer *self) {
    widgets *ui = &self->ui;
    canvas_rect side = self->layout.side;
    canvas_fill_rect(ui->target, side, ui->colors->panel);
    canvas_fill_rect(ui->target, (canvas_rect){side.x, side.y, 1, side.height}, ui->colors->grid);
    paint_tab_bar(self, (canvas_rect){side.x, side.y, side.width, TAB_BAR_HEIGHT});
    paint_picture_key(self, &side);
    scroll_state *scroll = &self->tab_scrolls[self->tab];
    column list = column_begin(
        ui, (canvas_rect){side.x, side.y + TAB_BAR_HEIGHT, side.width, side.height - TAB_BAR_HEIGHT}, scroll);
    tabs[self->tab].paint(self, &list);
    column_end(&list, scroll, scroll_to);
    if (scroll->offset > scroll->limit) {
        scroll->offset = scroll->limit;
        self->repaint_all = true;
    }
}

/* ---- Notices, over the picture ---- */

/* A long message is cut short, so that the scene stays in sight behind it. */
static void paint_notice_text(const widgets *ui, canvas_rect rect, canvas_text_style style,
                              const char *text) {
    float spacing = style.size * CANVAS_LINE_SPACING;
    if (canvas_paragraph(NULL, 0, 0, rect.width, style, text) > rect.height + 1) {
        rect.height -= spacing;
        canvas_text(ui->target, rect.x, rect_bottom(rect) + spacing / 2 + 2,
                    plain_text(TEXT_SMALL, ui->colors->muted), "The whole message is in the terminal.");
    }
    canvas_push_clip(ui->target, rect);
    canvas_paragraph(ui->target, rect.x, rect.y, rect.width, style, text);
    canvas_pop(ui->target);
}

static void paint_notice(viewer *self, notice_kind kind, const char *text) {
    static const char *const titles[] = {
        [NOTICE_INFO] = "", [NOTICE_WARNING] = "Warning", [NOTICE_ERROR] = "Error"};
    const float padding = 10, close_width = 36;
    widgets *ui = &self->ui;
    const theme *colors = ui->colors;
    const canvas_color tints[] = {
        [NOTICE_INFO] = colors->accent, [NOTICE_WARNING] = colors->warning, [NOTICE_ERROR] = colors->error};
    canvas_text_style style = plain_text(TEXT_BODY, colors->text), title = bold_text(TEXT_BODY, tints[kind]);
    /* A compiler points at columns, which needs characters of one width. */
    if (strchr(text, '\n')) style = in_font(plain_text(TEXT_SMALL, colors->text), CANVAS_MONO);

    canvas_rect area = rect_inset(self->layout.picture, MARGIN, MARGIN);
    float indent = MARGIN + (*titles[kind] ? canvas_text_width(title, titles[kind]) + padding : 0);
    float width = fminf(canvas_text_width(style, text) + 1, NOTICE_MAX_WIDTH - indent - close_width);
    float height = fminf(canvas_paragraph(NULL, 0, 0, width, style, text),
                         NOTICE_MAX_LINES * style.size * CANVAS_LINE_SPACING);
    canvas_rect card = {0, area.y, indent + width + close_width, height + 2 * padding};
    card.x = area.x + (area.width - card.width) / 2;

    widget_card(ui, card, tints[kind]);
    widget_hotspot(ui, card, (control){dismiss, 0, "Close this message (Escape)"}, HOTSPOT_BUTTON);
    canvas_text(ui->target, card.x + MARGIN, card.y + 19, title, titles[kind]);
    canvas_text(ui->target, rect_right(card) - 12, card.y + 18, right_text(TEXT_LARGE, colors->muted),
                "\u00d7");
    paint_notice_text(ui, (canvas_rect){card.x + indent, card.y + padding, width, height}, style, text);
}

static void paint_notices(viewer *self) {
    if (self->opening[0]) {
        char text[256];
        snprintf(text, sizeof text, "Opening %.200s\u2026", base_name(self->opening));
        paint_notice(self, NOTICE_INFO, text);
    } else if (self->message.kind != NOTICE_NONE) {
        paint_notice(self, self->message.kind, self->message.text);
    }
}

/* ---- The whole window ---- */

/* Whether a store is read shows only in the next frame, so the advice is on the frame before the latest. */
static void update_advice(viewer *self) {
    advice_list_free(&self->advice);
    if (!advise(&self->advice, self->earlier ? self->earlier : self->stats, self->stats,
                session_hardware(self->session))) {
        self->advice = (advice_list){0};
        report_no_memory(self, "the advice");
    }
    session_weed_advice(self->session, &self->advice);
    advice_translate(&self->advice, self->is_live ? self->live_api : session_report(self->session)->api,
                     self->is_live);
}

static void paint_everything(viewer *self) {
    widgets *ui = &self->ui;
    update_advice(self);
    ui->spot_count = 0;
    ui->clip = self->layout.window;
    ui->covered = self->popup != POPUP_NONE;
    if (debugged_trace(self)) {
        paint_debugger(self);
    } else {
        if (self->slow.active && self->slow.dispatch)
            paint_memory_maps(self);
        else
            paint_picture(self);
        paint_bill(self);
    }
    paint_notices(self);
    paint_side(self);
    ui->covered = false;
    if (self->popup != POPUP_NONE)
        widget_hotspot(ui, self->layout.window, (control){dismiss, 0, NULL}, HOTSPOT_BUTTON);
    paint_toolbar(self);
    paint_popup(self);
    paint_status(self);
}

static canvas_rect in_pixels(const viewer *self, canvas_rect rect) {
    float scale = self->layout.scale;
    float left = floorf(rect.x * scale), top = floorf(rect.y * scale);
    return (canvas_rect){left, top, fminf(ceilf(rect_right(rect) * scale), (float)self->surface.width) - left,
                         fminf(ceilf(rect_bottom(rect) * scale), (float)self->surface.height) - top};
}

viewer_damage viewer_paint(viewer *self) {
    bool overlapped = self->popup != POPUP_NONE || self->message.kind != NOTICE_NONE || self->slow.active ||
                      debugged_trace(self);
    bool frame = self->repaint_frame, all = self->repaint_all || (frame && overlapped);
    self->repaint_all = self->repaint_frame = false;
    if (all) {
        paint_everything(self);
        if (self->repaint_all) paint_everything(self); /* a panel has scrolled itself */
        self->repaint_all = false;
        return (viewer_damage){{{0, 0, (float)self->surface.width, (float)self->surface.height}}, 1};
    }
    if (!frame) return (viewer_damage){0};
    self->ui.covered = true; /* the controls are noted already */
    paint_picture(self);
    paint_graphs(self);
    return (viewer_damage){{in_pixels(self, self->layout.picture), in_pixels(self, self->layout.graphs)}, 2};
}
