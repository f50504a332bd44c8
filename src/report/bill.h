/* The bill: one frame's report as text. */
#ifndef REPORT_BILL_H
#define REPORT_BILL_H

#include <stdio.h>

#include "report/frame_report.h"

/* With `everything`, each pass lists its streams and every counter that is not zero, and no resource is left
 * out. False without memory. */
bool print_bill(FILE *stream, const frame_report *report, bool everything);

/* The line that says what was drawn, and on what. */
void print_bill_heading(FILE *stream, const frame_report *report);

#endif
