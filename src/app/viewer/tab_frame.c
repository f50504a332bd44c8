/* The Frame tab: the scene's parameters, and the table of passes and attachments in which ops are flipped. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "analysis/dataflow.h"
#include "report/estimates.h"
#include "support/spelling.h"
#include "viewer/panels.h"

#define PASS_ROW_HEIGHT 40.0f
#define PASS_BAR_HEIGHT 5.0f
#define ATTACHMENT_ROW_HEIGHT 38.0f
#define OP_WIDTH 68.0f
#define BYTES_WIDTH 110.0f

enum { NUMBER_KEYS = 9 };

static void paint_parameters(viewer *self, column *list) {
    const tbdr_parameter *parameters = session_scene(self->session)->parameters;
    for (uint32_t i = 0; parameters && parameters[i].name; i++) {
        const tbdr_parameter *parameter = &parameters[i];
        const char *hint = parameter->description;
        int64_t value = session_parameter(self->session, i);
        char name[sizeof(setting)];
        column_chips(list, parameter->name, hint);
        if (parameter->choices) {
            for (uint32_t choice = 0; choice_at(parameter->choices, choice, name, sizeof name); choice++)
                column_chip(list, name, value == choice, (control){set_parameter, PAIR(i, choice), hint});
            continue;
        }
        snprintf(name, sizeof name, "%" PRId64, value);
        column_chip(list, "\u2212", false, (control){set_parameter, PAIR(i, 0), hint});
        column_chip(list, "+", false, (control){set_parameter, PAIR(i, 1), hint});
        column_chip(list, value > 0 ? format_count((uint64_t)value).text : name, false,
                    (control){.hint = hint});
    }
}

/* A row for each number. Other text, such as a path, is only shown. */
static void paint_text_parameters(viewer *self, column *list) {
    const tbdr_text_parameter *parameters = session_scene(self->session)->text_parameters;
    for (uint32_t i = 0; parameters && parameters[i].name; i++) {
        const tbdr_text_parameter *parameter = &parameters[i];
        const char *hint = parameter->description;
        const char *text = options_text_parameter(session_options(self->session), parameter);
        double numbers[4];
        if (parameter->numbers == 0 && *text) column_pair(list, parameter->name, base_name(text));
        if (!parse_vector(text, parameter->numbers, numbers, &(problem){0})) continue;
        for (uint32_t n = 0; n < parameter->numbers; n++) {
            char name[TBDR_MAX_LABEL_BYTES];
            snprintf(name, sizeof name, parameter->numbers > 1 ? "%s.%c" : "%s", parameter->name, "xyzw"[n]);
            column_chips(list, name, hint);
            column_chip(list, "\u2212", false, (control){step_text_parameter, PAIR(i, 2 * n), hint});
            column_chip(list, "+", false, (control){step_text_parameter, PAIR(i, 2 * n + 1), hint});
            column_chip(list, format_float(numbers[n]).text, false, (control){.hint = hint});
        }
    }
}

/* ---- The baseline's rows are found by their labels ---- */

/* Of passes that share a label, the nth answers to the nth. */
static const tbdr_pass_stats *baseline_pass(const viewer *self, const tbdr_pass_stats *pass) {
    uint32_t earlier = 0;
    for (const tbdr_pass_stats *other = self->stats->passes; self->baseline && other < pass; other++)
        earlier += strcmp(other->label, pass->label) == 0;
    for (uint32_t i = 0; self->baseline && i < self->baseline->pass_count; i++)
        if (strcmp(self->baseline->passes[i].label, pass->label) == 0 && earlier-- == 0)
            return &self->baseline->passes[i];
    return NULL;
}

static uint64_t attachment_bytes(const tbdr_pass_stats *pass, const char *label) {
    for (uint32_t i = 0; pass && i < pass->attachment_count; i++)
        if (strcmp(pass->attachments[i].label, label) == 0)
            return traffic_bytes(pass->attachments[i].dram) + traffic_bytes(pass->attachments[i].spill);
    return 0;
}

/* ---- Rows ---- */

/* A name over a detail on the left, and bytes over their change on the right. */
static void paint_name(const viewer *self, canvas_rect rect, canvas_text_style style, const char *name,
                       const char *detail) {
    float y = rect_middle(rect);
    canvas_text(self->ui.target, rect.x, y - 8, at_most(style, rect.width), name);
    canvas_text(self->ui.target, rect.x, y + 8,
                at_most(plain_text(TEXT_SMALL, self->ui.colors->muted), rect.width), detail);
}

static void paint_bytes(const viewer *self, canvas_rect row, canvas_font font, uint64_t before,
                        uint64_t bytes) {
    const theme *colors = self->ui.colors;
    bool changed = self->baseline && before != bytes;
    float right = rect_right(row) - 8, y = rect_middle(row);
    canvas_text(self->ui.target, right, changed ? y - 8 : y,
                in_font(right_text(TEXT_BODY, bytes ? colors->text : colors->muted), font),
                bytes ? shown_bytes(self, bytes).text : "0");
    if (changed) paint_change(self, right, y + 8, TEXT_SMALL, before, bytes);
}

static void describe_pass(const viewer *self, const tbdr_pass_stats *pass, char *text, size_t size_bytes) {
    const uint64_t *counters = pass->counters;
    uint64_t triangles = counters[TBDR_COUNTER_TRIANGLES_SUBMITTED];
    uint64_t primitives =
        triangles + counters[TBDR_COUNTER_LINES_SUBMITTED] + counters[TBDR_COUNTER_POINTS_SUBMITTED];
    if (pass->kind == TBDR_PASS_COMPUTE)
        snprintf(text, size_bytes, "compute \u00b7 %s invocations",
                 format_count(counters[TBDR_COUNTER_INVOCATIONS]).text);
    else if (pass->kind == TBDR_PASS_COPY)
        snprintf(text, size_bytes, "copy");
    else if (pass->partial_renders > 0)
        snprintf(text, size_bytes, "%u\u00d7%u \u00b7 partial renders: %u", pass->width, pass->height,
                 pass->partial_renders);
    else if (pass->bin_width)
        snprintf(text, size_bytes, "%u\u00d7%u \u00b7 bins of %u\u00d7%u", pass->width, pass->height,
                 pass->bin_width, pass->bin_height);
    else if (tiles_shrunk(pass, &session_hardware(self->session)->profile))
        snprintf(text, size_bytes, "%u\u00d7%u \u00b7 tiles shrunk to %u\u00d7%u", pass->width, pass->height,
                 pass->tile_width, pass->tile_height);
    else
        snprintf(text, size_bytes, "%u\u00d7%u \u00b7 %s %s%s", pass->width, pass->height,
                 format_count(primitives).text, primitives == triangles ? "triangle" : "primitive",
                 primitives == 1 ? "" : "s");
}

/* The pass's share of the frame's bytes, by stream. */
static void paint_share(const viewer *self, canvas_rect bar, const tbdr_dram *dram) {
    double whole = (double)traffic_bytes(self->stats->dram.total);
    float full_width = bar.width;
    canvas_fill_rect(self->ui.target, bar, self->ui.colors->raised);
    for (tbdr_stream stream = 0; whole > 0 && stream < TBDR_STREAM_COUNT; stream++) {
        bar.width = full_width * (float)((double)traffic_bytes(dram->streams[stream]) / whole);
        canvas_fill_rect(self->ui.target, bar, self->ui.colors->streams[stream]);
        bar.x += bar.width;
    }
}

static void paint_pass(viewer *self, canvas_rect row, uint32_t index, bool chosen) {
    widgets *ui = &self->ui;
    const tbdr_pass_stats *pass = &self->stats->passes[index], *before = baseline_pass(self, pass);
    canvas_fill_rounded_rect(ui->target, row, CORNER_RADIUS, ui->colors->background);
    widget_row(ui, row, false,
               (control){choose_pass, (int32_t)index,
                         "Choose this pass for overlays, tiles, counters and slow motion"});
    if (chosen)
        canvas_fill_rounded_rect(ui->target, (canvas_rect){row.x, row.y + 6, 3, row.height - 12}, 1.5f,
                                 ui->colors->accent);
    row.height = PASS_ROW_HEIGHT;
    paint_share(self, (canvas_rect){row.x + 10, rect_bottom(row), row.width - 18, PASS_BAR_HEIGHT},
                &pass->dram);
    char detail[128];
    describe_pass(self, pass, detail, sizeof detail);
    paint_name(self, (canvas_rect){row.x + 10, row.y, row.width - BYTES_WIDTH - 30, row.height},
               bold_text(TEXT_BODY, ui->colors->text), pass->label, detail);
    paint_bytes(self, row, CANVAS_BOLD, before ? traffic_bytes(before->dram.total) : 0,
                traffic_bytes(pass->dram.total));
}

/* An op that moves bytes has the colour of the band that it adds to the graph. */
static void paint_ops(widgets *ui, canvas_rect rect, const tbdr_attachment_stats *attachment,
                      int32_t number) {
    const theme *colors = ui->colors;
    if (!has_ops(attachment)) {
        canvas_text(ui->target, rect.x + rect.width / 2, rect_middle(rect),
                    aligned(plain_text(TEXT_BODY, colors->muted), CANVAS_CENTER),
                    attachment->read_only ? "read-only" : "resolved on tile");
        return;
    }
    bool loads = attachment_loads(attachment), stores = attachment_stores(attachment);
    canvas_color costly = colors->streams[TBDR_STREAM_ATTACHMENT];
    widget_colored_button(
        ui, (canvas_rect){rect.x, rect.y, OP_WIDTH, rect.height}, load_op_name(overall_load_op(attachment)),
        loads ? costly : colors->raised,
        (control){flip_load, number, "Each tile is cleared on chip, or loaded from DRAM (its number key)"});
    widget_colored_button(ui, (canvas_rect){rect_right(rect) - OP_WIDTH, rect.y, OP_WIDTH, rect.height},
                          store_op_name(stores ? TBDR_STORE_STORE : TBDR_STORE_DISCARD),
                          stores ? costly : colors->raised,
                          (control){flip_store, number,
                                    "Each tile is stored to DRAM, or discarded (Shift and its number key)"});
}

static void paint_attachment(viewer *self, canvas_rect row, uint32_t pass_index, uint32_t index,
                             int32_t number) {
    widgets *ui = &self->ui;
    const tbdr_pass_stats *pass = &self->stats->passes[pass_index];
    const tbdr_attachment_stats *attachment = &pass->attachments[index];
    canvas_rect ops = {rect_right(row) - BYTES_WIDTH - 2 * OP_WIDTH - 4, rect_middle(row) - BUTTON_HEIGHT / 2,
                       2 * OP_WIDTH + 4, BUTTON_HEIGHT};
    canvas_rect name = {row.x + 20, row.y, ops.x - row.x - 24, row.height};
    if (has_ops(attachment) && number == self->selected_attachment)
        canvas_fill_rounded_rect(ui->target, row, CORNER_RADIUS, canvas_fade(ui->colors->accent, 0.18f));
    if (has_ops(attachment) && number < NUMBER_KEYS)
        canvas_textf(ui->target, row.x + 7, rect_middle(row), plain_text(TEXT_SMALL, ui->colors->muted), "%d",
                     number + 1);

    widget_row(
        ui, name, false,
        (control){show_attachment, PAIR(pass_index, index), "Show this attachment as it was on chip (V)"});
    char title[TBDR_MAX_LABEL_BYTES + 16], detail[64];
    snprintf(title, sizeof title, attachment->samples > 1 ? "%s, %u\u00d7" : "%s", attachment->label,
             attachment->samples);
    snprintf(detail, sizeof detail, "%s", tbdr_get_format_info(attachment->format)->name);
    bool shown = attachment_is_shown(self, pass_index, attachment);
    paint_name(self, rect_inset(name, 4, 0),
               plain_text(TEXT_BODY, shown ? ui->colors->accent : ui->colors->text), title, detail);
    paint_ops(ui, ops, attachment, number);

    uint64_t bytes = attachment_bytes(pass, attachment->label);
    uint64_t before = attachment_bytes(baseline_pass(self, pass), attachment->label);
    if (attachment->transient && bytes == 0 && before == 0)
        canvas_text(ui->target, rect_right(row) - 8, rect_middle(row),
                    right_text(TEXT_BODY, ui->colors->muted), "transient");
    else
        paint_bytes(self, row, CANVAS_REGULAR, before, bytes);
}

static void reveal(viewer *self, const column *list, canvas_rect row) {
    float above = list->area.y + PASS_ROW_HEIGHT - row.y,
          below = rect_bottom(row) + 4 - rect_bottom(list->area);
    scroll_state *scroll = &self->tab_scrolls[TAB_FRAME];
    if (above > 0) scroll->offset = scroll->offset > above ? scroll->offset - above : 0;
    if (below > 0) scroll->offset += below;
    self->reveal_attachment = false;
    self->repaint_all = true;
}

static void paint_stand_ins(const viewer *self, column *list, const frame_report *report) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < report->stats->pass_count; i++) bytes += stand_in_bytes(report, i);
    if (bytes > 0)
        column_note(list, self->ui.colors->muted, "%s comes from stand-in geometry; yours will differ.",
                    shown_bytes(self, bytes).text);
}

static void paint_first_advice(viewer *self, column *list) {
    const advice *item = &self->advice.items[0];
    /* Its sentences say "this pass", which need not be the one that is chosen above. */
    if (item->pass[0])
        column_heading(list, "Advice on pass \"%s\"", item->pass);
    else
        column_heading(list, "Advice");
    column_advice(self, list, item);
    if (self->advice.count == 1) return;
    char label[48];
    snprintf(label, sizeof label, "%u more under Advice", self->advice.count - 1);
    canvas_rect row = column_take(list, BUTTON_HEIGHT);
    row.width /= 2;
    widget_button(list->ui, row, label, false, (control){choose_tab, TAB_ADVICE, NULL});
}

void paint_frame_tab(viewer *self, column *list) {
    const char *description = session_scene(self->session)->description;
    if (description && *description)
        column_note(list, self->ui.colors->muted, "%c%s",
                    *description >= 'a' && *description <= 'z' ? toupper(*description) : *description,
                    description + 1);
    paint_parameters(self, list);
    paint_text_parameters(self, list);
    ptrdiff_t chosen = self->stats->pass_count > 1 ? chosen_pass(self) - self->stats->passes : -1;
    int32_t number = 0;
    for (uint32_t i = 0; i < self->stats->pass_count; i++) {
        const tbdr_pass_stats *pass = &self->stats->passes[i];
        column_take(list, 6);
        canvas_rect row = column_take(list, PASS_ROW_HEIGHT + PASS_BAR_HEIGHT + 7);
        if (column_shows(list, row)) paint_pass(self, row, i, (ptrdiff_t)i == chosen);
        for (uint32_t j = 0; j < pass->attachment_count; j++) {
            row = column_take(list, ATTACHMENT_ROW_HEIGHT);
            if (column_shows(list, row)) paint_attachment(self, row, i, j, number);
            if (!has_ops(&pass->attachments[j])) continue;
            if (number++ == self->selected_attachment && self->reveal_attachment) reveal(self, list, row);
        }
    }
    const frame_report *report = session_report(self->session);
    paint_stand_ins(self, list, report);
    if (report->figure_count > 0) column_heading(list, "The scene's own figures");
    for (uint32_t i = 0; i < report->figure_count; i++)
        column_pair(list, report->figures[i].name, format_count(report->figures[i].value).text);
    if (self->advice.count > 0) paint_first_advice(self, list);
}
