/* The columns that the bill and the comparison show for compute work. */
#ifndef REPORT_DISPATCH_COLUMNS_H
#define REPORT_DISPATCH_COLUMNS_H

#include <tbdr/counters.h>

#include "report/table.h"

bool has_dispatches(const tbdr_frame_stats *stats);

/* Starts a row of headings, of which the first is `title`. */
void add_dispatch_headings(text_table *table, const char *title);

/* Continues a row with the sums over those of the passes that are dispatches. */
void add_dispatch_cells(text_table *table, const tbdr_pass_stats *passes, uint32_t count,
                        uint32_t line_bytes);

#endif
