/* The text gives the totals, and then a table for each stream in which the variants differ. */
#include "report/comparison.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/numbers.h"
#include "report/dispatch_columns.h"
#include "report/estimates.h"
#include "report/output.h"
#include "report/table.h"

static uint64_t total_bytes(const frame_report *report) { return traffic_bytes(report->stats->dram.total); }

static int64_t change_bytes(const comparison *variants, size_t index) {
    return (int64_t)total_bytes(&variants->reports[index]) - (int64_t)total_bytes(variants->reports);
}

static uint64_t fragments_shaded(const frame_report *report) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < report->stats->pass_count; i++)
        sum += report->stats->passes[i].counters[TBDR_COUNTER_FRAGMENTS_SHADED];
    return sum;
}

static double lane_use(const frame_report *report) {
    uint64_t used = 0;
    uint64_t total = 0;
    for (uint32_t i = 0; i < report->stats->pass_count; i++) {
        for (tbdr_stage stage = 0; stage < TBDR_STAGE_COUNT; stage++) {
            used += report->stats->passes[i].lanes[stage].used_slots;
            total += report->stats->passes[i].lanes[stage].total_slots;
        }
    }
    return total ? (double)used / (double)total : 0;
}

static void add_picture(text_table *table, size_t index, picture_change change) {
    if (index == 0)
        table_cells(table, "baseline");
    else if (!change.same_size)
        table_cells(table, "other size");
    else if (change.pixels == 0)
        table_cells(table, "same");
    else
        table_cells(table, "differs: %s of pixels, by up to %u",
                    change.pixels * 1000 < change.of_pixels
                        ? "<0.1%"
                        : format_percent((double)change.pixels, (double)change.of_pixels).text,
                    change.largest_step);
}

static bool print_totals(FILE *stream, const comparison *variants) {
    text_table table = {.alignment = "lrrrrrrrl"};
    table_row(&table, STYLE_BOLD, "Variant\tread\twritten\ttotal\tchange\t\tfragments\tlane use\tpicture");
    const uint64_t baseline = total_bytes(variants->reports);
    for (size_t i = 0; i < variants->count; i++) {
        const frame_report *report = &variants->reports[i];
        const tbdr_traffic total = report->stats->dram.total;
        const uint64_t bytes = traffic_bytes(total);
        table_row(&table, STYLE_PLAIN, "  %s\t%s\t%s\t%s", variants->labels[i],
                  format_bytes(total.read_bytes).text, format_bytes(total.write_bytes).text,
                  format_bytes(bytes).text);
        if (i == 0)
            table_cells(&table, "\t");
        else
            table_cells(&table, "%s\t%s", format_byte_change(baseline, bytes).text,
                        format_percent_change((double)baseline, (double)bytes).text);
        table_cells(&table, "%s\t%s", format_count(fragments_shaded(report)).text,
                    format_percent(lane_use(report), 1).text);
        add_picture(&table, i, variants->pictures[i]);
    }
    return table_print(&table, stream);
}

static bool stream_differs(const comparison *variants, tbdr_stream stream) {
    const tbdr_traffic first = variants->reports[0].stats->dram.streams[stream];
    for (size_t i = 1; i < variants->count; i++) {
        const tbdr_traffic other = variants->reports[i].stats->dram.streams[stream];
        if (other.read_bytes != first.read_bytes || other.write_bytes != first.write_bytes) return true;
        if (traffic_bytes(first) && variants->reports[i].fps != variants->reports[0].fps) return true;
    }
    return false;
}

static bool print_streams(FILE *stream, const comparison *variants) {
    text_table table = {.alignment = "l"};
    for (tbdr_stream s = 0; s < TBDR_STREAM_COUNT; s++) {
        if (!stream_differs(variants, s)) continue;
        table_row(&table, STYLE_PLAIN, "%s", "");
        table_row(&table, STYLE_BOLD, "Stream: %s\tread\twritten\tchange\tread MiB/s\twritten MiB/s",
                  tbdr_get_stream_info(s)->name);
        const uint64_t baseline = traffic_bytes(variants->reports[0].stats->dram.streams[s]);
        for (size_t i = 0; i < variants->count; i++) {
            const frame_report *report = &variants->reports[i];
            const tbdr_traffic traffic = report->stats->dram.streams[s];
            table_row(&table, STYLE_PLAIN, "  %s\t%s\t%s\t%s\t%s\t%s", variants->labels[i],
                      format_bytes(traffic.read_bytes).text, format_bytes(traffic.write_bytes).text,
                      i ? format_byte_change(baseline, traffic_bytes(traffic)).text : "",
                      format_fixed(mebibytes_per_second(traffic.read_bytes, report->fps), 1).text,
                      format_fixed(mebibytes_per_second(traffic.write_bytes, report->fps), 1).text);
        }
    }
    return table_print(&table, stream);
}

static bool print_dispatches(FILE *stream, const comparison *variants) {
    text_table table = {.alignment = "l"};
    if (!has_dispatches(variants->reports[0].stats)) return true;
    fputc('\n', stream);
    add_dispatch_headings(&table, "Dispatches");
    for (size_t i = 0; i < variants->count; i++) {
        const frame_report *report = &variants->reports[i];
        table_row(&table, STYLE_PLAIN, "  %s", variants->labels[i]);
        add_dispatch_cells(&table, report->stats->passes, report->stats->pass_count,
                           report->device->profile.line_bytes);
    }
    return table_print(&table, stream);
}

static number_text figure_named(const frame_report *report, const char *name) {
    for (uint32_t i = 0; i < report->figure_count; i++)
        if (strcmp(report->figures[i].name, name) == 0) return format_count(report->figures[i].value);
    return (number_text){"-"};
}

/* A column for each figure that the baseline's scene counted for itself. */
static bool print_scene_figures(FILE *stream, const comparison *variants) {
    const frame_report *baseline = variants->reports;
    text_table table = {.alignment = "l"};
    if (baseline->figure_count == 0) return true;
    fputc('\n', stream);
    table_row(&table, STYLE_BOLD, "Scene");
    for (uint32_t f = 0; f < baseline->figure_count; f++)
        table_cells(&table, "%s", baseline->figures[f].name);
    for (size_t i = 0; i < variants->count; i++) {
        table_row(&table, STYLE_PLAIN, "  %s", variants->labels[i]);
        for (uint32_t f = 0; f < baseline->figure_count; f++)
            table_cells(&table, "%s", figure_named(&variants->reports[i], baseline->figures[f].name).text);
    }
    return table_print(&table, stream);
}

bool print_comparison(FILE *stream, const comparison *variants) {
    return print_totals(stream, variants) && print_streams(stream, variants) &&
           print_dispatches(stream, variants) && print_scene_figures(stream, variants);
}

void write_comparison_csv(FILE *stream, const comparison *variants) {
    fputs("label,read_bytes,write_bytes,total_bytes,change_bytes,same_picture,fps,fragments_shaded", stream);
    for (tbdr_stream s = 0; s < TBDR_STREAM_COUNT; s++)
        fprintf(stream, ",%s_read_bytes,%s_write_bytes", tbdr_get_stream_info(s)->name,
                tbdr_get_stream_info(s)->name);
    fputc('\n', stream);
    for (size_t i = 0; i < variants->count; i++) {
        const frame_report *report = &variants->reports[i];
        const tbdr_dram *dram = &report->stats->dram;
        output_csv_field(stream, variants->labels[i]);
        fprintf(stream, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRId64 ",%s,%u,%" PRIu64,
                dram->total.read_bytes, dram->total.write_bytes, total_bytes(report),
                change_bytes(variants, i), picture_is_same(variants->pictures[i]) ? "true" : "false",
                report->fps, fragments_shaded(report));
        for (tbdr_stream s = 0; s < TBDR_STREAM_COUNT; s++)
            fprintf(stream, ",%" PRIu64 ",%" PRIu64, dram->streams[s].read_bytes,
                    dram->streams[s].write_bytes);
        fputc('\n', stream);
    }
}

json_t *json_of_comparison(const comparison *variants) {
    json_t *rows = json_array();
    for (size_t i = 0; i < variants->count; i++) {
        const frame_report *report = &variants->reports[i];
        const picture_change picture = variants->pictures[i];
        json_t *row = json_object();
        json_put(&row, "label", json_of_text(variants->labels[i]));
        json_put(&row, "read_bytes", json_of_count(report->stats->dram.total.read_bytes));
        json_put(&row, "write_bytes", json_of_count(report->stats->dram.total.write_bytes));
        json_put(&row, "total_bytes", json_of_count(total_bytes(report)));
        json_put(&row, "change_bytes", json_integer(change_bytes(variants, i)));
        json_put(&row, "same_picture", json_boolean(picture_is_same(picture)));
        json_put(&row, "differing_pixels", picture.same_size ? json_of_count(picture.pixels) : json_null());
        json_put(&row, "report", json_of_report(report));
        json_push(&rows, row);
    }
    json_t *document = json_object();
    json_put(&document, "schema", json_of_count(REPORT_SCHEMA));
    json_put(&document, "model_version", json_of_count(TBDR_MODEL_VERSION));
    json_put(&document, "scene", json_of_text(variants->reports[0].scene));
    json_put(&document, "variants", rows);
    return document;
}
