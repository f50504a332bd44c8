/* Grades a submission by its pictures, its counters and its predictions, never by time.
 *
 * The lab's starter is the reference: it draws the right picture, and its counters answer the questions. So
 * grading needs no model solution. */
#ifndef TBDR_LAB_GRADE_H
#define TBDR_LAB_GRADE_H

#include "lab/lab.h"
#include "runner/host.h"

typedef struct grading_options {
    const char *lab;     /* the trusted copy; null takes the built-in lab that each submission names */
    const char *student; /* null takes each directory's name */
    bool has_seed;       /* without one, practice and C get the lab's own size and scene */
    uint64_t seed;       /* if none was given, a graded run picks its own for submissions in text */
    uint32_t timeout_seconds;
    bool for_credit;         /* a graded run, which gives no hint at an answer */
    bool trusts_native_code; /* a graded run may run submissions in C */
    bool personal;           /* every sheet must be its student's own, in practice and in C too */
    bool common_questions;   /* no sheet need be */
} grading_options;

typedef struct check_result {
    check_kind kind;
    char name[LAB_NAME_BYTES];
    bool passed;
    double score;
    double max_score;
    bool is_measured;
    double measured; /* a budget's figure, in its worst frame */
    problem output;  /* what was found, passed or not */
} check_result;

/* Whose name is on the answer sheet. */
typedef enum sheet_kind { SHEET_UNREAD, SHEET_UNNAMED, SHEET_OWN, SHEET_OTHER } sheet_kind;

typedef struct grade {
    const char *directory;
    char student[LAB_NAME_BYTES];
    char lab_name[LAB_NAME_BYTES];
    uint32_t width;
    uint32_t height;
    uint64_t scene_seed;
    sheet_kind sheet;
    bool sheet_refused; /* its answers earn nothing, since it is not the student's own */
    problem sheet_note; /* why the sheet as a whole costs points, or may; empty if it does not */
    check_result checks[MAX_LAB_CHECKS];
    uint32_t check_count;
} grade;

/* Keeps a lab's compiled starter and true answers from one submission to the next. */
typedef struct grader grader;

grader *grader_create(const host_table *host, const grading_options *options, problem *error);
void grader_destroy(grader *judge);

/* The name of the lab that the options gave. */
const char *grader_lab_name(const grader *judge);

/* Opens that lab's starter now, so that processes forked later need not each do so. */
bool grader_prepare(grader *judge, lab_language language, problem *error);

/* Whatever is wrong with the submission goes into the grade. False means that the lab itself, or this
 * computer, is at fault. */
bool grader_grade(grader *judge, const char *directory, grade *result, problem *error);

#endif
