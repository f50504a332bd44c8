/* The grades of a class, kept as one JSON document, from which the text, the CSV and Gradescope's file
 * follow. */
#ifndef TBDR_LAB_GRADEBOOK_H
#define TBDR_LAB_GRADEBOOK_H

#include <stdio.h>

#include "lab/grade.h"

/* One submission's entry, as a new reference; null without memory. Its "score" and "tests" are as Gradescope
 * reads them, so it also serves as results.json. `verified` says that no code of the student's ran. */
json_t *gradebook_entry(const grade *result, bool verified, bool for_credit);

typedef enum unscored_kind {
    UNSCORED_NOT_GRADED, /* this computer, or the lab, failed */
    UNSCORED_NOT_RUN     /* it is native code, and was not trusted */
} unscored_kind;

/* An entry whose score is null. */
json_t *gradebook_unscored_entry(unscored_kind kind, const char *student, const char *directory,
                                 const char *lab_name, const char *reason);

bool gradebook_is_unscored(const json_t *entry, unscored_kind kind);
const char *gradebook_reason(const json_t *entry); /* why it has no score; null if it has one */
bool gradebook_passed(const json_t *entry);
bool gradebook_sheet_refused(const json_t *entry);

void gradebook_print_entry(const json_t *entry, FILE *stream);

/* `entries` is an array of them. */
size_t gradebook_count_unscored(const json_t *entries, unscored_kind kind);
bool gradebook_print_summary(const json_t *entries, FILE *stream, problem *error);
bool gradebook_save_csv(const json_t *entries, const char *path, problem *error);

#endif
