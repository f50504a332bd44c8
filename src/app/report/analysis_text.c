/* The analyses for the terminal. Each part begins with a blank line and a heading. */
#include "report/analysis_report.h"

#include <string.h>

#include "analysis/dataflow.h"
#include "support/numbers.h"
#include "support/plain_text.h"
#include "support/table.h"

static const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

static uint32_t rows_to_show(uint32_t count, uint32_t max_rows) {
    return max_rows && max_rows < count ? max_rows : count;
}

static void print_omitted(FILE *stream, int indent, uint64_t count, const char *what) {
    if (count)
        print_styled(stream, STYLE_DIM, "%*s... and %s %s\n", indent, "", format_count(count).text, what);
}

typedef struct printable {
    char text[ADVICE_SENTENCE_BYTES];
} printable;

/* A label from a user's file must not move the cursor. */
static printable printable_part(const char *text, size_t length) {
    printable part;
    snprintf(part.text, sizeof part.text, "%.*s", (int)length, text);
    plain_text_clean(part.text, "");
    return part;
}

static void print_sentences(FILE *stream, const char *text, size_t length) {
    if (!length) return;
    fputs("    ", stream);
    print_wrapped(stream, 4, printable_part(text, length).text);
}

/* An option has a line to itself, however long, because a line break would spoil it for pasting. */
static void print_item(FILE *stream, const advice *item) {
    const advice_option *option = &item->option;
    print_styled(stream, STYLE_YELLOW, "  %s", advice_name(item->kind));
    if (item->pass[0])
        print_styled(stream, STYLE_PLAIN, " in pass \"%s\"",
                     printable_part(item->pass, strlen(item->pass)).text);
    if (item->saves_bytes) fprintf(stream, ": save %s a frame", format_bytes(item->saves_bytes).text);
    fputc('\n', stream);
    print_sentences(stream, item->cause, strlen(item->cause));
    print_sentences(stream, item->mend, option->start);
    if (option->name)
        print_styled(stream, STYLE_PLAIN, "     %.*s\n", (int)(option->end - option->start),
                     item->mend + option->start);
    print_sentences(stream, item->mend + option->end, strlen(item->mend + option->end));
}

/* Bugs and waste each have places of their own, lest many of one hide the other. */
void print_advice(FILE *stream, const advice_list *list) {
    enum { MAX_PRINTED = 12 };
    uint32_t bugs = 0;
    uint32_t others = 0;
    if (list->count) print_styled(stream, STYLE_BOLD, "\nAdvice\n");
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t *printed = advice_is_about_a_bug(list->items[i].kind) ? &bugs : &others;
        if (*printed == MAX_PRINTED) continue;
        ++*printed;
        print_item(stream, &list->items[i]);
    }
    print_omitted(stream, 2, list->count - bugs - others, "more, in --json");
}

bool print_pass_models(FILE *stream, const tbdr_frame_stats *frame, const hardware *device) {
    enum { MAX_PRINTED = 32 };
    bool has_needs = false;
    for (uint32_t i = 0; i < frame->pass_count; i++)
        has_needs |= pass_needs(&frame->passes[i], device).threads != 0;
    print_styled(stream, STYLE_BOLD, "\nRoofline");
    fprintf(stream, ": at least %s ms a frame (a model, not a measurement)\n",
            format_fixed(1e3 * model_frame_seconds(frame, device), 3).text);
    text_table table = {.alignment = "lrlrrrrll", .indent = 2};
    table_row(&table, STYLE_DIM, "pass\tops a byte\tlimit\tms\tgroups needed");
    if (has_needs) table_cells(&table, "held\tbusy\tregisters\toccupancy");
    for (uint32_t i = 0; i < rows_to_show(frame->pass_count, MAX_PRINTED); i++) {
        const tbdr_pass_stats *pass = &frame->passes[i];
        pass_model model = model_pass(pass, device);
        table_row(&table, STYLE_PLAIN, "%s\t%s\t%s\t%s\t%s", pass->label,
                  format_fixed(model.roofline.intensity, 2).text, roofline_limit_name(&model.roofline),
                  format_fixed(1e3 * model.roofline.seconds, 3).text, format_count(model.groups_needed).text);
        if (model.needs.threads)
            table_cells(&table, "%u\t%s\t%u %s\t%s", model.groups_resident, format_busy(&model).text,
                        model.needs.registers, registers_origin(model.needs),
                        describe_occupancy(model.needs, device).text);
    }
    bool printed = table_print(&table, stream);
    print_omitted(stream, 2, frame->pass_count - rows_to_show(frame->pass_count, MAX_PRINTED),
                  "more, in --json");
    return printed;
}

bool print_lane_trace(FILE *stream, const lane_trace *trace, uint32_t max_rows, bool with_sources) {
    text_table table = {.alignment = "rlll", .indent = 4};
    uint32_t index = 0;
    for (uint32_t row = 0; index < trace->step_count && (!max_rows || row < max_rows); row++) {
        const lane_step *step = &trace->steps[index];
        uint32_t repeats = lane_trace_run_length(trace, index);
        char mask[LANE_TRACE_MAX_WIDTH + 1];
        lane_mask_text(step, trace->width, mask);
        if (repeats > 1)
            table_row(&table, STYLE_PLAIN, "%u\t%s\t%s x%u", index + 1, mask, step->name, repeats);
        else
            table_row(&table, STYLE_PLAIN, "%u\t%s\t%s", index + 1, mask, step->name);
        if (with_sources) table_cells(&table, "%s:%u", step->file, step->line);
        index += repeats;
    }
    bool printed = table_print(&table, stream);
    print_omitted(stream, 4, trace->lanes.issued - index, "more instructions");
    return printed;
}

/* ---- The groups of a trace ---- */

static bool print_group(FILE *stream, const lane_trace *trace, uint32_t number, trace_choices choices) {
    print_styled(stream, trace == choices.chosen ? STYLE_BOLD : STYLE_PLAIN, "  Group %u: %s", number,
                 trace->shader);
    if (trace->lane >= 0) fprintf(stream, ", lane %d", trace->lane);
    fprintf(stream, "; %s instruction%s, %s of the slots used\n", format_count(trace->lanes.issued).text,
            plural(trace->lanes.issued), format_percent(lane_use(&trace->lanes), 1).text);
    return !choices.instructions || print_lane_trace(stream, trace, choices.debugger.max_rows, true);
}

/* A group that has lost its log still has its instructions. */
static bool print_debugged_group(FILE *stream, const lane_trace *trace, uint32_t number, uint32_t of,
                                 trace_choices choices) {
    if (choices.instructions) return true;
    if (of > 1) print_styled(stream, STYLE_BOLD, "\n  Inside group %u; --group chooses another\n", number);
    if (!can_debug(trace)) return print_lane_trace(stream, trace, choices.debugger.max_rows, true);
    print_debugger(stream, trace, choices.debugger);
    return true;
}

static void print_mask_key(FILE *stream) {
    print_styled(stream, STYLE_DIM,
                 "\nIn a mask, lane 0 comes first: # used, h helper (there for derivatives), . idle\n");
}

bool print_found_groups(FILE *stream, const found_groups *found, const tbdr_frame_stats *frame,
                        trace_choices choices) {
    bool printed = true;
    for (uint32_t i = 0; i < found->count; i++) {
        if (i == 0 || found->passes[i] != found->passes[i - 1])
            print_styled(stream, STYLE_BOLD, "\nPass \"%s\"\n", frame->passes[found->passes[i]].label);
        printed = print_group(stream, &found->traces[i], i + 1, choices) && printed;
    }
    print_omitted(stream, 2, found->omitted, "more groups; choose a pass with --pass");
    printed = print_debugged_group(stream, choices.chosen, (uint32_t)(choices.chosen - found->traces) + 1,
                                   found->count, choices) &&
              printed;
    print_mask_key(stream);
    return printed;
}

/* ---- A pixel's history ---- */

typedef struct color_text {
    char text[4 * sizeof(number_text)];
} color_text;

static color_text format_color(const pixel_pass *pass, const float rgba[4]) {
    color_text color = {""};
    for (uint32_t channel = 0; channel < pass->channels; channel++) {
        size_t length = strlen(color.text);
        snprintf(color.text + length, sizeof color.text - length, "%s%s", channel ? " " : "",
                 format_fixed(rgba[channel], pass->channels > 1 ? 3 : 6).text);
    }
    return color;
}

static void add_fragment_row(text_table *table, const pixel_pass *pass, const pixel_fragment *fragment) {
    const triangle_record *triangle = &fragment->triangle;
    table_row(table, fragment->fate == FATE_VISIBLE ? STYLE_BOLD : STYLE_PLAIN, "%u\t%s\t%u\t%u\t%s",
              triangle->draw, triangle->pipeline, triangle->instance, triangle->primitive,
              fragment_fate_name(fragment->fate));
    if (pass->has_depth)
        table_cells(table, "%s\t%s", format_fixed(fragment->depth, 6).text,
                    format_fixed(fragment->stored_depth, 6).text);
    if (pass->samples > 1)
        table_cells(table, "%d of %d", __builtin_popcount(fragment->passed),
                    __builtin_popcount(fragment->covered));
    if (fragment->trace >= 0)
        table_cells(table, "%u", (uint32_t)fragment->trace - pass->first_trace + 1);
    else
        table_cells(table, "-");
    if (fragment->shaded && fragment->passed)
        table_cells(table, "%s", format_color(pass, fragment->color).text);
}

/* If there are too many, the last ones: they decide the picture. */
static bool print_fragments(FILE *stream, const pixel_history *history, const pixel_pass *pass,
                            uint32_t max_rows) {
    uint32_t skipped = pass->fragment_count - rows_to_show(pass->fragment_count, max_rows);
    if (skipped + pass->fragments_omitted)
        print_styled(stream, STYLE_DIM, "  %s earlier fragments are left out\n",
                     format_count(skipped + pass->fragments_omitted).text);
    if (!pass->fragment_count) return true;
    text_table table = {.alignment = "rlrrllllll", .indent = 2};
    table_row(&table, STYLE_DIM, "draw\tpipeline\tinstance\ttriangle\tfate");
    if (pass->has_depth) table_cells(&table, "depth\tagainst");
    if (pass->samples > 1) table_cells(&table, "samples");
    table_cells(&table, "group\tleaves");
    bool seen[FATE_COUNT] = {0};
    for (uint32_t i = skipped; i < pass->fragment_count; i++) {
        const pixel_fragment *fragment = &history->fragments[pass->first_fragment + i];
        add_fragment_row(&table, pass, fragment);
        seen[fragment->fate] = true;
    }
    bool printed = table_print(&table, stream);
    for (int fate = 0; fate < FATE_COUNT; fate++)
        if (seen[fate])
            print_styled(stream, STYLE_DIM, "  %s: %s\n", fragment_fate_name((fragment_fate)fate),
                         fragment_fate_reason((fragment_fate)fate));
    return printed;
}

static bool print_pixel_groups(FILE *stream, const lane_trace *traces, uint32_t count,
                               trace_choices choices) {
    bool printed = true;
    if (!count) return true;
    if (choices.chosen < traces || choices.chosen >= traces + count) {
        choices.chosen = &traces[count - 1];
        choices.debugger.from = choices.debugger.step = 0;
    }
    fputc('\n', stream);
    for (uint32_t i = 0; i < count; i++) printed = print_group(stream, &traces[i], i + 1, choices) && printed;
    return print_debugged_group(stream, choices.chosen, (uint32_t)(choices.chosen - traces) + 1, count,
                                choices) &&
           printed;
}

static bool print_pixel_pass(FILE *stream, const pixel_history *history, const pixel_pass *pass,
                             trace_choices choices) {
    print_styled(stream, STYLE_BOLD, "\nPass \"%s\"", pass->label);
    if (pass->kind == TBDR_PASS_RENDER)
        print_styled(stream, STYLE_PLAIN, ": %s is %s %s\n", pass->attachment, describe_beginning(pass),
                     format_color(pass, pass->before).text);
    else if (pass->trace_count) {
        const lane_trace *trace = &history->traces[pass->first_trace];
        fprintf(stream, ": invocation %u,%u\n", trace->x[trace->lane], trace->y[trace->lane]);
    } else
        fputs("\n", stream);
    bool printed = print_fragments(stream, history, pass, choices.debugger.max_rows);
    if (pass->kind == TBDR_PASS_RENDER)
        fprintf(stream, "  %s %s\n",
                pass->fragment_count ? "It ends as" : "No triangle covers the pixel, so it stays",
                format_color(pass, pass->after).text);
    if (pass->traces_omitted)
        print_styled(stream, STYLE_DIM, "\n  %s earlier groups are left out\n",
                     format_count(pass->traces_omitted).text);
    return print_pixel_groups(stream, &history->traces[pass->first_trace], pass->trace_count, choices) &&
           printed;
}

bool print_pixel_history(FILE *stream, const pixel_history *history, trace_choices choices) {
    bool printed = true;
    for (uint32_t i = 0; i < history->pass_count; i++)
        printed = print_pixel_pass(stream, history, &history->passes[i], choices) && printed;
    print_omitted(stream, 0, history->passes_omitted, "more passes; choose one with --pass");
    if (history->trace_count) print_mask_key(stream);
    return printed;
}

bool print_tile_bill(FILE *stream, const tile_bill *bill, uint32_t max_rows) {
    print_styled(stream, STYLE_BOLD, "\n%s %u of pass \"%s\"", bill->immediate ? "Screen block" : "Tile",
                 bill->index, bill->pass_label);
    fprintf(stream, ": %ux%u pixels at %u,%u, with %s triangle%s\n", bill->rect.width, bill->rect.height,
            bill->rect.x, bill->rect.y, format_count(bill->triangle_count).text,
            plural(bill->triangle_count));
    text_table list = {.alignment = "rl", .indent = 2};
    uint32_t rows = rows_to_show(bill->entry_count, max_rows);
    if (rows) table_row(&list, STYLE_DIM, "draw\tpipeline\tinstance\ttriangle\trasterised\tpassed\tshaded");
    for (uint32_t i = 0; i < rows; i++) {
        const tile_entry *entry = &bill->entries[i];
        table_row(&list, STYLE_PLAIN, "%u\t%s\t%u\t%u\t%s\t%s\t%s", entry->triangle.draw,
                  entry->triangle.pipeline, entry->triangle.instance, entry->triangle.primitive,
                  format_count(entry->fragments.rasterized).text, format_count(entry->fragments.passed).text,
                  format_count(entry->fragments.shaded).text);
    }
    bool printed = table_print(&list, stream);
    print_omitted(stream, 2, bill->triangle_count - rows, "more");
    fputs("\n", stream);

    text_table bytes = {.alignment = "l", .indent = 2};
    table_row(&bytes, STYLE_DIM, "its DRAM bytes\tread\twritten");
    for (int stream_id = 0; stream_id <= TBDR_STREAM_COUNT; stream_id++) {
        bool total = stream_id == TBDR_STREAM_COUNT;
        tbdr_traffic traffic = total ? bill->dram.total : bill->dram.streams[stream_id];
        if (total || traffic_bytes(traffic))
            table_row(&bytes, total ? STYLE_BOLD : STYLE_PLAIN, "%s\t%s\t%s",
                      total ? "total" : tbdr_get_stream_info((tbdr_stream)stream_id)->name,
                      format_count(traffic.read_bytes).text, format_count(traffic.write_bytes).text);
    }
    return table_print(&bytes, stream) && printed;
}

bool print_line_profile(FILE *stream, const line_profile *profile, uint32_t max_rows) {
    print_styled(stream, STYLE_BOLD, "\nLane use by source line");
    fprintf(stream, ": %s instructions, %s of their slots used; the most wasteful first\n",
            format_count(profile->total.issued).text, format_percent(lane_use(&profile->total), 1).text);
    text_table table = {.alignment = "llrrrrrl", .indent = 2};
    table_row(&table, STYLE_DIM, "line\tshader\tinstructions\tused\thelper\tidle\tslots wasted\tsource");
    uint32_t rows = rows_to_show(profile->line_count, max_rows);
    for (const source_line *line = profile->lines; line != profile->lines + rows; line++) {
        double slots = (double)line->lanes.total_slots;
        uint64_t wasted = line->lanes.total_slots - line->lanes.used_slots;
        table_row(&table, STYLE_PLAIN, "%s:%u\t%s\t%s\t%s\t%s\t%s\t%s", line->file, line->line, line->shader,
                  format_count(line->lanes.issued).text,
                  format_percent((double)line->lanes.used_slots, slots).text,
                  format_percent((double)line->lanes.helper_slots, slots).text,
                  format_percent((double)(wasted - line->lanes.helper_slots), slots).text,
                  format_count(wasted).text);
        table_cells(&table, "%s", line->text);
    }
    bool printed = table_print(&table, stream);
    print_omitted(stream, 2, profile->line_count - rows, "more lines");
    return printed;
}
