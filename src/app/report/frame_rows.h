/* A sequence of frames as CSV, one row each. */
#ifndef TBDR_REPORT_FRAME_ROWS_H
#define TBDR_REPORT_FRAME_ROWS_H

#include <stdio.h>

#include <tbdr/counters.h>

void print_frame_headings(FILE *stream);
void print_frame_row(FILE *stream, uint32_t frame, const tbdr_frame_stats *stats);

#endif
