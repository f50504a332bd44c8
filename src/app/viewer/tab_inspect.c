/* The tabs about the picked pixel: its tile's list and bill, and its own history and lane traces. */
#include <math.h>

#include "viewer/panels.h"

#define THUMBNAIL_SIZE 56.0f
#define LOUPE_CELL 14.0f
#define FRAGMENT_ROW_HEIGHT 38.0f

enum { LOUPE_COLUMNS = 11, LOUPE_ROWS = 7 };

static void choose_entry(viewer *self, int32_t index) {
    self->picked.entry = self->picked.entry == index ? -1 : index;
}

static void choose_trace(viewer *self, int32_t index) {
    self->picked.trace = index;
    go_to_parting(self, 0);
}

static void choose_fragment(viewer *self, int32_t index) {
    const pixel_history *history = self->probes.pixel ? pixel_probe_result(self->probes.pixel) : NULL;
    if (!history || (uint32_t)index >= history->fragment_count) return;
    self->picked.fragment = self->picked.fragment == index ? -1 : index;
    if (history->fragments[index].trace >= 0) choose_trace(self, history->fragments[index].trace);
}

/* ---- The tile ---- */

static void paint_thumbnail(widgets *ui, float x, float y, const image *picture) {
    canvas_rect rect = {x, y, THUMBNAIL_SIZE, THUMBNAIL_SIZE};
    float zoom = THUMBNAIL_SIZE / fmaxf(1, fmaxf((float)picture->width, (float)picture->height));
    canvas_image(ui->target, (canvas_rect){x, y, (float)picture->width * zoom, (float)picture->height * zoom},
                 picture->rgba, picture->width, picture->height);
    canvas_stroke_rect(ui->target, rect_inset(rect, -1, -1), 1, ui->colors->grid);
}

/* The tile as it was when it began and when it ended. */
static void paint_tile_attachment(column *list, const tile_attachment *attachment) {
    widgets *ui = list->ui;
    canvas_rect row = column_take(list, THUMBNAIL_SIZE + 8);
    bool resolve = attachment->role == TBDR_ROLE_RESOLVE;
    float y = row.y + 4 + THUMBNAIL_SIZE / 2, x = row.x + 1 + THUMBNAIL_SIZE;
    if (!resolve) paint_thumbnail(ui, row.x + 1, row.y + 4, &attachment->before);
    canvas_arrow(ui->target, (canvas_point){x + 5, y}, (canvas_point){x + 23, y}, 1.5f, ui->colors->muted);
    paint_thumbnail(ui, x + 28, row.y + 4, &attachment->after);
    x += 28 + THUMBNAIL_SIZE + MARGIN;
    canvas_text(ui->target, x, y - 18, at_most(bold_text(TEXT_BODY, ui->colors->text), rect_right(row) - x),
                attachment->label);
    canvas_text_style style = plain_text(TEXT_BODY, ui->colors->muted);
    if (!resolve)
        canvas_textf(ui->target, x, y, style, "%s: %s read", load_op_name(attachment->load),
                     format_bytes(attachment->dram.read_bytes).text);
    canvas_textf(ui->target, x, resolve ? y : y + 18, style, "%s: %s written",
                 resolve ? "resolve" : store_op_name(attachment->store),
                 format_bytes(attachment->dram.write_bytes).text);
}

static void paint_list_row(widgets *ui, canvas_rect row, canvas_color color, const char *name,
                           const char *const counts[3]) {
    const float pitch = 58;
    float y = rect_middle(row);
    canvas_text(ui->target, row.x, y, at_most(plain_text(TEXT_SMALL, color), row.width - 3 * pitch), name);
    for (uint32_t i = 0; i < 3; i++)
        canvas_text(ui->target, rect_right(row) - (float)(2 - i) * pitch, y, right_text(TEXT_SMALL, color),
                    counts[i]);
}

static void paint_fragment_counts(widgets *ui, canvas_rect row, canvas_color color, const char *name,
                                  fragment_counts counts) {
    number_text texts[] = {format_count(counts.rasterized), format_count(counts.passed),
                           format_count(counts.shaded)};
    paint_list_row(ui, row, color, name, (const char *[]){texts[0].text, texts[1].text, texts[2].text});
}

static void paint_tile_list(viewer *self, column *list, const tile_bill *bill) {
    widgets *ui = list->ui;
    const theme *colors = ui->colors;
    column_heading(list, "Its list: %s triangle%s", format_count(bill->triangle_count).text,
                   bill->triangle_count == 1 ? "" : "s");
    paint_list_row(ui, column_take(list, ROW_HEIGHT), colors->muted, "pipeline, draw, triangle",
                   (const char *[]){"covered", "passed", "shaded"});
    paint_fragment_counts(ui, column_take(list, ROW_HEIGHT), colors->accent, "all", bill->fragments);
    for (uint32_t i = 0; i < bill->entry_count; i++) {
        const tile_entry *entry = &bill->entries[i];
        canvas_rect row = column_take(list, ROW_HEIGHT);
        if (!column_shows(list, row)) continue;
        char name[TBDR_MAX_LABEL_BYTES + 32];
        snprintf(name, sizeof name, "%s, %u, %u", entry->triangle.pipeline, entry->triangle.draw,
                 entry->triangle.primitive);
        widget_row(ui, rect_inset(row, -4, 0), self->picked.entry == (int32_t)i,
                   (control){choose_entry, (int32_t)i, "Outline this triangle on the picture"});
        paint_fragment_counts(ui, row, entry->fragments.shaded ? colors->text : colors->muted, name,
                              entry->fragments);
    }
    if (bill->triangle_count > bill->entry_count)
        column_note(list, colors->muted, "and %s more",
                    format_count(bill->triangle_count - bill->entry_count).text);
}

static void paint_tile_traffic(const viewer *self, column *list, const tbdr_dram *dram) {
    figure_style style = {.colors = self->ui.colors};
    tbdr_traffic total = dram->total;
    column_heading(list, "Its bill: %s", format_bytes(traffic_bytes(total)).text);
    uint64_t longer = total.read_bytes > total.write_bytes ? total.read_bytes : total.write_bytes;
    column_end_figure(list,
                      draw_traffic_bars(column_begin_figure(list), &style, dram, longer, 0, list->width));
    for (tbdr_stream stream = 0; stream < TBDR_STREAM_COUNT; stream++) {
        tbdr_traffic traffic = dram->streams[stream];
        if (traffic_bytes(traffic) == 0) continue;
        char value[128];
        snprintf(value, sizeof value, "%s read, %s written", format_bytes(traffic.read_bytes).text,
                 format_bytes(traffic.write_bytes).text);
        column_pair(list, tbdr_get_stream_info(stream)->name, value);
    }
}

void paint_tile_tab(viewer *self, column *list) {
    const tile_bill *bill =
        self->picked.valid && self->probes.tile ? tile_probe_result(self->probes.tile) : NULL;
    column_pass_chips(self, list, chosen_render_pass(self), true);
    if (!bill) {
        column_note(list, self->ui.colors->muted, "%s",
                    chosen_render_pass(self)
                        ? "Click the picture to pause, and see that tile's list and bill."
                        : "Tiles belong to render passes, and this frame has none.");
        return;
    }
    bool immediate = session_hardware(self->session)->profile.arch == TBDR_ARCH_IMR;
    column_heading(list, "%s at %u, %u: %u\u00d7%u pixels of pass %s", immediate ? "Block" : "Tile",
                   bill->rect.x, bill->rect.y, bill->rect.width, bill->rect.height, bill->pass_label);
    if (immediate)
        column_note(list, self->ui.colors->muted,
                    "Immediate mode has no tiles: this is a block of the screen.");
    for (uint32_t i = 0; i < bill->attachment_count; i++) paint_tile_attachment(list, &bill->attachments[i]);
    paint_tile_traffic(self, list, &bill->dram);
    paint_tile_list(self, list, bill);
}

/* ---- The pixel ---- */

/* The neighbours, large enough to click. */
static void paint_loupe(viewer *self, column *list, bool has_triangles) {
    widgets *ui = list->ui;
    const image *picture = shown_picture(self);
    const picked_pixel *picked = &self->picked;
    canvas_rect area = rect_inset(column_take(list, (float)LOUPE_ROWS * LOUPE_CELL + 8), 0, 4);
    canvas_rect center = {0};
    const uint8_t *color = NULL;
    for (uint32_t cell = 0; cell < LOUPE_COLUMNS * LOUPE_ROWS; cell++) {
        uint32_t across = cell % LOUPE_COLUMNS, down = cell / LOUPE_COLUMNS;
        uint32_t x = picked->x + across - LOUPE_COLUMNS / 2, y = picked->y + down - LOUPE_ROWS / 2;
        if (x >= picture->width || y >= picture->height) continue;
        canvas_rect rect = {area.x + (float)across * LOUPE_CELL, area.y + (float)down * LOUPE_CELL,
                            LOUPE_CELL, LOUPE_CELL};
        canvas_image(ui->target, rect, picture_pixel(picture, x, y), 1, 1);
        widget_hotspot(ui, rect, (control){pick_pixel, PAIR(x, y), "Inspect this neighbour"}, HOTSPOT_BUTTON);
        if (x != picked->x || y != picked->y) continue;
        center = rect;
        color = picture_pixel(picture, x, y);
    }
    canvas_stroke_rect(ui->target, rect_inset(center, -3, -3), 3, theme_dark.background);
    canvas_stroke_rect(ui->target, rect_inset(center, -2, -2), 2, theme_dark.text);
    float x = area.x + (float)LOUPE_COLUMNS * LOUPE_CELL + MARGIN;
    canvas_textf(ui->target, x, area.y + 10, bold_text(TEXT_LARGE, ui->colors->text), "Pixel %u, %u",
                 picked->x, picked->y);
    canvas_text_style note = plain_text(TEXT_BODY, ui->colors->muted);
    if (color)
        canvas_textf(ui->target, x, area.y + 33, note, "shown as #%02x%02x%02x", color[0], color[1],
                     color[2]);
    canvas_paragraph(ui->target, x, area.y + 52, rect_right(area) - x, note,
                     has_triangles       ? "Click a triangle for its outline, its reason and its lanes."
                     : self->probes.tile ? "No triangle covered it."
                                         : "");
}

static void paint_fragment(viewer *self, column *list, const pixel_pass *pass, const pixel_fragment *fragment,
                           int32_t index) {
    widgets *ui = list->ui;
    const theme *colors = ui->colors;
    canvas_rect row = column_take(list, FRAGMENT_ROW_HEIGHT);
    bool selected = self->picked.fragment == index;
    if (column_shows(list, row)) {
        bool wins = fragment->fate == FATE_VISIBLE || fragment->fate == FATE_BLENDED;
        canvas_color verdict = wins ? colors->good : fragment->shaded ? colors->warning : colors->muted;
        float top = rect_middle(row) - 8, bottom = top + 17;
        const triangle_record *triangle = &fragment->triangle;
        widget_row(ui, rect_inset(row, -4, 0), selected,
                   (control){choose_fragment, index, fragment_fate_reason(fragment->fate)});
        float used = canvas_text(ui->target, rect_right(row), top,
                                 aligned(bold_text(TEXT_BODY, verdict), CANVAS_RIGHT),
                                 fragment_fate_name(fragment->fate));
        canvas_text(ui->target, row.x, top,
                    at_most(plain_text(TEXT_BODY, colors->text), row.width - used - MARGIN),
                    triangle->pipeline);
        used = !pass->has_depth
                   ? 0
                   : canvas_textf(ui->target, rect_right(row), bottom, right_text(TEXT_SMALL, colors->muted),
                                  "depth %s vs %s", format_fixed(fragment->depth, 5).text,
                                  format_fixed(fragment->stored_depth, 5).text);
        canvas_textf(
            ui->target, row.x, bottom, at_most(plain_text(TEXT_SMALL, colors->muted), row.width - used - 8),
            "draw %u, instance %u, triangle %u", triangle->draw, triangle->instance, triangle->primitive);
    }
    if (selected) column_note(list, colors->text, "It %s.", fragment_fate_reason(fragment->fate));
}

static void paint_value(column *list, const char *name, const float rgba[4]) {
    char text[4 * sizeof(number_text) + 8];
    snprintf(text, sizeof text, "%s  %s  %s  %s", format_fixed(rgba[0], 3).text,
             format_fixed(rgba[1], 3).text, format_fixed(rgba[2], 3).text, format_fixed(rgba[3], 3).text);
    column_pair(list, name, text);
}

static void paint_pixel_pass(viewer *self, column *list, const pixel_history *history, const pixel_pass *pass,
                             const lane_trace *shown) {
    if (pass->kind != TBDR_PASS_RENDER) {
        column_heading(list, "Pass %s: compute", pass->label);
        column_chips(list, "Its group", NULL);
        for (uint32_t i = pass->first_trace; i < pass->first_trace + pass->trace_count; i++)
            column_chip(list, history->traces[i].shader, &history->traces[i] == shown,
                        (control){choose_trace, (int32_t)i, "Show this group's instructions"});
        return;
    }
    column_heading(list, "Pass %s: %s", pass->label, pass->attachment);
    paint_value(list, describe_beginning(pass), pass->before);
    if (pass->fragments_omitted > 0)
        column_note(list, list->ui->colors->muted, "%s earlier fragments are left out.",
                    format_count(pass->fragments_omitted).text);
    for (uint32_t i = pass->first_fragment; i < pass->first_fragment + pass->fragment_count; i++)
        paint_fragment(self, list, pass, &history->fragments[i], (int32_t)i);
    paint_value(list, "ends as", pass->after);
}

void paint_pixel_tab(viewer *self, column *list) {
    if (!self->picked.valid) {
        column_note(
            list, self->ui.colors->muted,
            "Click the picture to pause, and see every triangle that covered that pixel, why it won or "
            "lost, and the instructions that shaded it.");
        return;
    }
    const pixel_history *history = self->probes.pixel ? pixel_probe_result(self->probes.pixel) : NULL;
    paint_loupe(self, list, history && history->fragment_count > 0);
    if (!history || history->pass_count == 0) {
        column_note(list, self->ui.colors->muted, "No pass of this picture's size touched the pixel.");
        return;
    }
    const lane_trace *shown = shown_trace(self);
    if (can_debug(shown)) {
        column_chips(list, "Its shader", NULL);
        column_chip(list, "Step through it", debugged_trace(self) != NULL,
                    (control){toggle_debugger, 0, "The source, and each lane's values step by step (E)"});
    }
    for (uint32_t i = 0; i < history->pass_count; i++)
        paint_pixel_pass(self, list, history, &history->passes[i], shown);
    if (!shown) return;
    figure_style style = viewer_figure_style(self);
    column_heading(list, "Lanes of shader %s", shown->shader);
    column_end_figure(list, figure_lane_trace(column_begin_figure(list), &style, shown, list->width));
}
