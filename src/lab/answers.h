/* answers.ini: a student's predictions, and the name of the lab that they belong to. */
#ifndef TBDR_LAB_ANSWERS_H
#define TBDR_LAB_ANSWERS_H

#include "lab/lab.h"

typedef struct answer_sheet {
    char lab_name[LAB_NAME_BYTES];
    struct {
        char question[LAB_NAME_BYTES];
        char text[LAB_TEXT_BYTES];
    } answers[2 * MAX_LAB_CHECKS];
    uint32_t answer_count;
} answer_sheet;

/* Adds the sheet to `files`, with each question as a comment and no answers. */
bool answers_put_blank(file_set *files, const lab *course_lab, problem *error);

bool answers_read(answer_sheet *sheet, const char *directory, problem *error);

/* The number that answers a question. It may be written as 921600, 921,600, 0.92 MB, 37.5% or 640*360*4. */
bool answers_number(const answer_sheet *sheet, const char *question, double *value, problem *error);

#endif
