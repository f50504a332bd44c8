/* Prints the bill. The same bytes are broken down in four ways: by stream, by pass, by attachment and by
 * resource. */
#include "report/bill.h"

#include <stdlib.h>

#include "analysis/overlap.h"
#include "base/bits.h"
#include "report/dispatch_columns.h"
#include "report/elimination.h"
#include "report/estimates.h"
#include "report/shader_columns.h"
#include "support/numbers.h"
#include "support/table.h"

enum { LARGEST_RESOURCES = 6 };

static number_text share(tbdr_traffic part, const frame_report *report) {
    return format_percent((double)traffic_bytes(part), (double)traffic_bytes(report->stats->dram.total));
}

static void add_traffic(text_table *table, tbdr_traffic traffic) {
    table_cells(table, "%s\t%s", format_bytes(traffic.read_bytes).text,
                format_bytes(traffic.write_bytes).text);
}

static bool end_section(text_table *table, FILE *stream) {
    fputc('\n', stream);
    return table_print(table, stream);
}

void print_bill_heading(FILE *stream, const frame_report *report) {
    const tbdr_profile *profile = &report->device->profile;
    print_styled(stream, STYLE_BOLD, "%s", report->scene);
    print_styled(stream, STYLE_PLAIN, ", %ux%u, frame %u at %u frames a second, on %s (%s", report->width,
                 report->height, report->frame, report->fps, report->device->name,
                 tbdr_arch_name(profile->arch));
    if (profile->arch != TBDR_ARCH_IMR && profile->bin_memory_bytes)
        fprintf(stream, ", bins of up to %s", format_binary_bytes(profile->bin_memory_bytes).text);
    else if (profile->arch != TBDR_ARCH_IMR)
        fprintf(stream, ", %ux%u tiles", profile->tile_size, profile->tile_size);
    fputs(")\n", stream);
}

static void add_stream(text_table *table, text_style style, const char *name, tbdr_traffic traffic,
                       const frame_report *report) {
    table_row(table, style, "  %s", name);
    add_traffic(table, traffic);
    table_cells(table, "%s\t%s\t%s", share(traffic, report).text,
                format_fixed(mebibytes_per_second(traffic.read_bytes, report->fps), 1).text,
                format_fixed(mebibytes_per_second(traffic.write_bytes, report->fps), 1).text);
}

static bool print_streams(FILE *stream, const char *title, const tbdr_dram *dram,
                          const frame_report *report) {
    text_table table = {.alignment = "l"};
    table_row(&table, STYLE_BOLD, "%s\tread\twritten\tshare\tread MiB/s\twritten MiB/s", title);
    for (tbdr_stream s = 0; s < TBDR_STREAM_COUNT; s++)
        if (s == TBDR_STREAM_ATTACHMENT || traffic_bytes(dram->streams[s]))
            add_stream(&table, STYLE_PLAIN, tbdr_get_stream_info(s)->name, dram->streams[s], report);
    add_stream(&table, STYLE_BOLD, "total", dram->total, report);
    return end_section(&table, stream);
}

static number_text count_or_dash(uint64_t count) { return count ? format_count(count) : (number_text){"-"}; }

static bool print_passes(FILE *stream, const frame_report *report) {
    text_table table = {.alignment = "ll"};
    table_row(&table, STYLE_BOLD,
              "Pass\tkind\tread\twritten\tshare\ttriangles\tbinned\tshaded\tlane use\tL2 hits");
    for (uint32_t i = 0; i < report->stats->pass_count; i++) {
        const tbdr_pass_stats *pass = &report->stats->passes[i];
        const uint64_t *counters = pass->counters;
        uint64_t used_slots = 0;
        uint64_t total_slots = 0;
        for (tbdr_stage stage = 0; stage < TBDR_STAGE_COUNT; stage++) {
            used_slots += pass->lanes[stage].used_slots;
            total_slots += pass->lanes[stage].total_slots;
        }
        table_row(&table, STYLE_PLAIN, "  %s\t%s", pass->label, tbdr_pass_kind_name(pass->kind));
        add_traffic(&table, pass->dram.total);
        table_cells(
            &table, "%s\t%s\t%s\t%s\t%s\t%s", share(pass->dram.total, report).text,
            count_or_dash(counters[TBDR_COUNTER_TRIANGLES_SUBMITTED]).text,
            count_or_dash(counters[TBDR_COUNTER_TRIANGLES_BINNED]).text,
            count_or_dash(counters[TBDR_COUNTER_FRAGMENTS_SHADED] + counters[TBDR_COUNTER_INVOCATIONS]).text,
            format_percent((double)used_slots, (double)total_slots).text,
            format_percent((double)counters[TBDR_COUNTER_L2_READ_HITS],
                           (double)counters[TBDR_COUNTER_L2_READS])
                .text);
    }
    return end_section(&table, stream);
}

static bool print_dispatches(FILE *stream, const frame_report *report) {
    const tbdr_frame_stats *stats = report->stats;
    text_table table = {.alignment = "l"};
    if (!has_dispatches(stats)) return true;
    add_dispatch_headings(&table, "Dispatch");
    for (uint32_t index = 0; index < stats->pass_count; index++) {
        const tbdr_pass_stats *pass = &stats->passes[index];
        if (pass->kind != TBDR_PASS_COMPUTE) continue;
        table_row(&table, STYLE_PLAIN, "  %s", pass->label);
        add_dispatch_cells(&table, pass, 1, counted_line_bytes(&report->device->profile));
    }
    return end_section(&table, stream);
}

static bool print_shaders(FILE *stream, const frame_report *report) {
    text_table table = {.alignment = "ll"};
    if (!has_spirv_shaders(report->stats)) return true;
    table_row(&table, STYLE_BOLD, "Shader\tpass");
    for (size_t column = 0; column < SHADER_COLUMNS; column++)
        table_cells(&table, "%s", shader_headings[column]);
    for (uint32_t index = 0; index < report->stats->pass_count; index++) {
        const tbdr_pass_stats *pass = &report->stats->passes[index];
        for (uint32_t i = 0; i < pass->shader_count; i++) {
            const shader_cells row = shader_cells_of(pass, &pass->shaders[i], report->device);
            table_row(&table, STYLE_PLAIN, "  %s\t%s", pass->shaders[i].name, pass->label);
            for (size_t column = 0; column < SHADER_COLUMNS; column++)
                table_cells(&table, "%s", row.cells[column].text);
        }
    }
    return end_section(&table, stream);
}

/* Each is the end of the name of a VkAttachmentLoadOp or VkAttachmentStoreOp. */
static const char *describe_vulkan_ops(const tbdr_attachment_stats *attachment) {
    static const char *const pairs[3][2] = {
        [TBDR_LOAD_CLEAR] = {"CLEAR, STORE", "CLEAR, DONT_CARE"},
        [TBDR_LOAD_LOAD] = {"LOAD, STORE", "LOAD, DONT_CARE"},
        [TBDR_LOAD_DONT_CARE] = {"DONT_CARE, STORE", "DONT_CARE, DONT_CARE"}};
    const bool has_ops = attachment->role != TBDR_ROLE_RESOLVE && !attachment->read_only;
    return has_ops ? pairs[attachment->load][attachment->store] : describe_ops(attachment);
}

static bool print_attachments(FILE *stream, const frame_report *report) {
    const tbdr_frame_stats *stats = report->stats;
    const bool in_vulkan = report->api != API_TBDR;
    text_table table = {.alignment = "llrlrrl"};
    for (uint32_t index = 0; index < stats->pass_count; index++) {
        const tbdr_pass_stats *pass = &stats->passes[index];
        for (uint32_t i = 0; i < pass->attachment_count; i++) {
            const tbdr_attachment_stats *attachment = &pass->attachments[i];
            if (!table.cell_count)
                table_row(&table, STYLE_BOLD, "Attachment\tformat\tsamples\t%s\tread\twritten",
                          in_vulkan ? "loadOp, storeOp" : "ops");
            table_row(&table, STYLE_PLAIN, "  %s.%s\t%s\t%u\t%s", pass->label, attachment->label,
                      tbdr_get_format_info(attachment->format)->name, attachment->samples,
                      in_vulkan ? describe_vulkan_ops(attachment) : describe_ops(attachment));
            add_traffic(&table, attachment->dram);
            if (traffic_bytes(attachment->spill))
                table_cells(&table, "and %s spilled", format_bytes(traffic_bytes(attachment->spill)).text);
            else if (attachment->transient)
                table_cells(&table, "transient");
        }
    }
    return table.cell_count == 0 ? !table.failed : end_section(&table, stream);
}

/* Larger first, and the older first among equals. */
static int compare_resources(const void *first, const void *second) {
    const tbdr_resource_stats *a = first;
    const tbdr_resource_stats *b = second;
    const uint64_t a_bytes = traffic_bytes(a->dram.total);
    const uint64_t b_bytes = traffic_bytes(b->dram.total);
    if (a_bytes != b_bytes) return a_bytes > b_bytes ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static bool print_resources(FILE *stream, const frame_report *report, uint32_t limit) {
    const tbdr_frame_stats *stats = report->stats;
    tbdr_resource_stats *sorted = calloc((size_t)stats->resource_count + 1, sizeof *sorted);
    if (!sorted) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < stats->resource_count; i++)
        if (traffic_bytes(stats->resources[i].dram.total)) sorted[count++] = stats->resources[i];
    qsort(sorted, count, sizeof *sorted, compare_resources);

    text_table table = {.alignment = "l"};
    table_row(&table, STYLE_BOLD, "Resource\tread\twritten\tshare\tL2 hits");
    tbdr_traffic rest = stats->dram.total;
    for (uint32_t i = 0; i < count && i < limit; i++) {
        const tbdr_resource_stats *resource = &sorted[i];
        table_row(&table, STYLE_PLAIN, "  %s", resource->label);
        add_traffic(&table, resource->dram.total);
        table_cells(&table, "%s\t%s", share(resource->dram.total, report).text,
                    format_percent((double)resource->l2_read_hits, (double)resource->l2_reads).text);
        rest.read_bytes -= resource->dram.total.read_bytes;
        rest.write_bytes -= resource->dram.total.write_bytes;
    }
    free(sorted);
    if (count > limit) {
        table_row(&table, STYLE_PLAIN, "  all others");
        add_traffic(&table, rest);
        table_cells(&table, "%s", share(rest, report).text);
    }
    return end_section(&table, stream);
}

static bool print_counters(FILE *stream, const tbdr_pass_stats *pass, const frame_report *report) {
    char title[TBDR_MAX_LABEL_BYTES + 16];
    snprintf(title, sizeof title, "Pass \"%s\"", pass->label);
    if (!print_streams(stream, title, &pass->dram, report)) return false;
    text_table table = {.alignment = "lrl", .indent = 2};
    for (tbdr_counter counter = 0; counter < TBDR_COUNTER_COUNT; counter++) {
        const tbdr_counter_info *info = tbdr_get_counter_info(counter);
        if (pass->counters[counter])
            table_row(&table, STYLE_PLAIN, "%s.%s\t%s\t%s", info->group, info->name,
                      format_count(pass->counters[counter]).text, info->description);
    }
    for (tbdr_stage stage = 0; stage < TBDR_STAGE_COUNT; stage++) {
        const tbdr_lane_stats *lanes = &pass->lanes[stage];
        if (!lanes->issued) continue;
        table_row(&table, STYLE_PLAIN,
                  "lanes.%s.issued\t%s\tinstructions on %d lanes: %s of slots used, %s helpers",
                  tbdr_stage_name(stage), format_count(lanes->issued).text, TBDR_LANES,
                  format_percent((double)lanes->used_slots, (double)lanes->total_slots).text,
                  format_percent((double)lanes->helper_slots, (double)lanes->total_slots).text);
    }
    return table.cell_count == 0 ? !table.failed : end_section(&table, stream);
}

static void add_pass_notes(text_table *table, const frame_report *report, uint32_t index) {
    const tbdr_pass_stats *pass = &report->stats->passes[index];
    const tbdr_profile *profile = &report->device->profile;
    const tbdr_rect area = pass->area;
    if (area.width != pass->width || area.height != pass->height)
        table_row(table, STYLE_PLAIN, "Area\t\"%s\" draws only %ux%u at %u,%u, of %ux%u", pass->label,
                  area.width, area.height, area.x, area.y, pass->width, pass->height);
    if (pass->bin_width)
        table_row(table, STYLE_PLAIN,
                  "Bins\t\"%s\" has %u of %ux%u, at %u bytes a pixel; they shade %s vertices again",
                  pass->label,
                  (divide_up(area.x + area.width, pass->bin_width) - area.x / pass->bin_width) *
                      (divide_up(area.y + area.height, pass->bin_height) - area.y / pass->bin_height),
                  pass->bin_width, pass->bin_height, pass->bin_bytes_per_pixel,
                  format_count(pass->counters[TBDR_COUNTER_VERTICES_SHADED_AGAIN] +
                               pass->counters[TBDR_COUNTER_VERTICES_POSITION_SHADED_AGAIN])
                      .text);
    if (tiles_shrunk(pass, profile))
        table_row(table, STYLE_PLAIN,
                  "Smaller tiles\t\"%s\" needs %u bytes a pixel of a budget of %u, so its tiles are %ux%u",
                  pass->label, pass->tile_bytes_per_pixel, profile->tile_bytes_per_pixel, pass->tile_width,
                  pass->tile_height);
    if (pass->partial_renders)
        table_row(
            table, STYLE_PLAIN, "Partial renders\t%u in \"%s\", each when the parameter buffer of %s filled",
            pass->partial_renders, pass->label, format_binary_bytes(profile->parameter_buffer_bytes).text);
    if (stand_in_bytes(report, index))
        table_row(table, STYLE_PLAIN,
                  "Stand-in geometry\t%s of \"%s\" (index, vertex, uniform, parameter); yours will differ",
                  format_bytes(stand_in_bytes(report, index)).text, pass->label);
}

static void add_elimination(text_table *table, const frame_report *report, bool forgot_warm_up) {
    if (!can_eliminate(report)) return;
    table_row(table, STYLE_PLAIN, "Elimination\t%s", describe_elimination(report).text);
    if (forgot_warm_up)
        table_row(table, STYLE_PLAIN,
                  "\ttiles that only repeat the warm-up frame are billed; --still eliminates those too");
}

static void add_overlap(text_table *table, const frame_report *report) {
    const frame_overlap found = overlap_of_frame(report->stats, report->device);
    if (!found.pair_count) return;
    const tbdr_pass_stats *passes = report->stats->passes;
    table_row(table, STYLE_PLAIN,
              "Overlap\tin the model, asynchronous compute could save %s of %s: \"%s\" beside \"%s\"%s",
              format_duration(found.saved_seconds).text,
              format_duration(model_frame_seconds(report->stats, report->device)).text,
              passes[found.best.first].label, passes[found.best.second].label,
              found.pair_count > 1 ? ", and more" : "");
}

static bool print_summary(FILE *stream, const frame_report *report, bill_style style) {
    const tbdr_frame_stats *stats = report->stats;
    const frame_estimates estimates = estimate_frame(report);
    const uint64_t total_bytes = traffic_bytes(stats->dram.total);
    text_table table = {.alignment = "ll"};
    table_row(&table, STYLE_BOLD, "Total\t%s a frame (%s bytes), %s", format_bytes(total_bytes).text,
              format_count(total_bytes).text, format_rate(total_bytes, report->fps).text);
    add_elimination(&table, report, style.forgot_warm_up);
    table_row(&table, STYLE_PLAIN, "Estimate\t%s of the device's %s/s; %s mW of DRAM power at %u pJ a byte",
              format_percent(estimates.bandwidth_share, 1).text,
              format_bytes(report->device->dram_bytes_per_second).text,
              format_fixed(1000 * estimates.dram_watts, 1).text, report->device->dram_picojoules_per_byte);
    add_overlap(&table, report);
    table_row(&table, STYLE_PLAIN, "Host, apart\t%s uploaded, %s read back, %s scanned out",
              format_bytes(stats->host.upload_bytes).text, format_bytes(stats->host.readback_bytes).text,
              format_bytes(stats->host.scanout_bytes).text);
    if (report->device->pcie_bytes_per_second)
        table_row(&table, STYLE_PLAIN, "PCIe\tuploads and read-backs take %s of its %s/s",
                  format_percent(estimates.pcie_share, 1).text,
                  format_bytes(report->device->pcie_bytes_per_second).text);
    table_row(&table, STYLE_PLAIN, "Footprint\t%s of DRAM, and %s at its peak",
              format_bytes(stats->footprint_bytes).text, format_bytes(stats->peak_footprint_bytes).text);
    if (report->textures_billed_as)
        table_row(&table, STYLE_PLAIN,
                  "Textures\tlaid out and billed as %s; their texels stay as they were loaded",
                  report->textures_billed_as);
    for (size_t i = 0; client_api_note(report->api, i); i++)
        table_row(&table, STYLE_PLAIN, "%s\t%s", i ? "" : client_api_name(report->api),
                  client_api_note(report->api, i));
    for (uint32_t i = 0; i < stats->pass_count; i++) add_pass_notes(&table, report, i);
    for (uint32_t i = 0; i < report->figure_count; i++)
        table_row(&table, STYLE_PLAIN, "%s\t%s: %s", i ? "" : "Scene", report->figures[i].name,
                  format_count(report->figures[i].value).text);
    return end_section(&table, stream);
}

bool print_bill(FILE *stream, const frame_report *report, bill_style style) {
    const tbdr_frame_stats *stats = report->stats;
    print_bill_heading(stream, report);
    bool ok = print_streams(stream, "DRAM stream", &stats->dram, report) && print_passes(stream, report) &&
              print_dispatches(stream, report) && print_shaders(stream, report) &&
              print_attachments(stream, report) &&
              print_resources(stream, report, style.everything ? UINT32_MAX : LARGEST_RESOURCES);
    for (uint32_t i = 0; ok && style.everything && i < stats->pass_count; i++)
        ok = print_counters(stream, &stats->passes[i], report);
    return ok && print_summary(stream, report, style);
}
