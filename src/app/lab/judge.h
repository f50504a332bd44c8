/* The three kinds of check. Each decides whether it passed, and says what it found. */
#ifndef TBDR_LAB_JUDGE_H
#define TBDR_LAB_JUDGE_H

#include "lab/answers.h"
#include "lab/grade.h"

/* Two trials on one plan. */
typedef struct evidence {
    const trial_plan *plan;
    const char *lab_options;
    trial starter;
    trial submission;
} evidence;

/* Counts the pixels that differ by more than `tolerance` in a channel, and finds the first. */
size_t count_wrong_pixels(const image *drawn, const image *right, double tolerance, size_t *first);

void judge_picture(const lab_check *picture, const evidence *found, check_result *result);

/* A budget must hold in every frame. False if one of its formulas is wrong. */
bool judge_budget(const lab_check *budget, const evidence *found, check_result *result, problem *error);

void judge_answer(const lab_check *question, const answer_sheet *sheet, double truth, bool for_credit,
                  check_result *result);

#endif
