#include "report/dispatch_columns.h"

#include "analysis/numbers.h"

bool has_dispatches(const tbdr_frame_stats *stats) {
    for (uint32_t i = 0; i < stats->pass_count; i++)
        if (stats->passes[i].kind == TBDR_PASS_COMPUTE) return true;
    return false;
}

void add_dispatch_headings(text_table *table, const char *title) {
    table_row(table, STYLE_BOLD,
              "%s\tissued\tlines an access\tused of those\tbank conflicts\tbarriers\tatomics", title);
}

void add_dispatch_cells(text_table *table, const tbdr_pass_stats *passes, uint32_t count,
                        uint32_t line_bytes) {
    uint64_t sums[TBDR_COUNTER_COUNT] = {0}, issued = 0;
    for (const tbdr_pass_stats *pass = passes; pass < passes + count; pass++) {
        if (pass->kind != TBDR_PASS_COMPUTE) continue;
        for (tbdr_counter counter = 0; counter < TBDR_COUNTER_COUNT; counter++)
            sums[counter] += pass->counters[counter];
        issued += pass->lanes[TBDR_STAGE_COMPUTE].issued;
    }
    const double lines = (double)sums[TBDR_COUNTER_STORAGE_LINE_REQUESTS];
    const double accesses = (double)sums[TBDR_COUNTER_STORAGE_INSTRUCTIONS];
    table_cells(table, "%s\t%s\t%s\t%s\t%s\t%s", format_count(issued).text,
                accesses > 0 ? format_fixed(lines / accesses, 2).text : "-",
                format_percent((double)sums[TBDR_COUNTER_STORAGE_BYTES_USED], lines * line_bytes).text,
                format_count(sums[TBDR_COUNTER_BANK_CONFLICTS]).text,
                format_count(sums[TBDR_COUNTER_BARRIERS]).text,
                format_count(sums[TBDR_COUNTER_ATOMICS]).text);
}
