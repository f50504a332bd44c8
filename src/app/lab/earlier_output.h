/* Tells the files that `tbdr lab` has written from people's own, so that the same command, given again, may
 * replace its outputs. */
#ifndef TBDR_LAB_EARLIER_OUTPUT_H
#define TBDR_LAB_EARLIER_OUTPUT_H

#include <stdbool.h>

/* The columns of --csv: these, then GRADES_CSV_TRUST, then one for each budget, named with the prefix. */
#define GRADES_CSV_HEADER \
    "student,directory,lab,status,score,max_score,picture,budgets,predictions,size,scene_seed,first_failure"
#define GRADES_CSV_TRUST ",sheet,verified"
#define GRADES_CSV_BUDGET_PREFIX "measured:"

/* Whether the file holds grades, in any of their formats, or is an exported bundle. Asking does not make it
 * an input. */
bool is_earlier_output(const char *path);

#endif
