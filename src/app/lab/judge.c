/* Judges each check of a lab. A failure tells the student where to look: the first wrong pixel, or the figure
 * that is over budget and the largest streams. It also gives the options that draw that very frame. */
#include "lab/judge.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "lab/prediction.h"
#include "lab/variation.h"
#include "support/numbers.h"

static number_text format_figure(double value) {
    bool whole = value >= 0 && value < 1e18 && (value >= 1000 || value == floor(value));
    return whole ? format_count((uint64_t)value) : format_fixed(value, 3);
}

static void append_options(problem *output, const evidence *found, uint32_t frame_index) {
    const scene_options *options = &found->plan->options;
    problem_append(output, "%s --size %ux%u", language_main_file(found->plan->language), options->width,
                   options->height);
    if (options->seed) problem_append(output, " --seed %" PRIu64, options->seed);
    if (found->plan->frames[frame_index])
        problem_append(output, " --frame %u", found->plan->frames[frame_index]);
    if (*found->lab_options) problem_append(output, " %s", found->lab_options);
}

/* ---- Pictures ---- */

size_t count_wrong_pixels(const image *drawn, const image *right, double tolerance, size_t *first) {
    size_t count = 0;
    for (size_t pixel = 0; pixel < (size_t)right->width * right->height; pixel++) {
        bool wrong = false;
        for (size_t byte = pixel * 4; byte < pixel * 4 + 4; byte++)
            wrong |= abs(drawn->rgba[byte] - right->rgba[byte]) > tolerance;
        if (wrong && count++ == 0) *first = pixel;
    }
    return count;
}

void judge_picture(const lab_check *picture, const evidence *found, check_result *result) {
    for (uint32_t i = 0; i < found->plan->frame_count; i++) {
        const image *drawn = &found->submission.pictures[i], *right = &found->starter.pictures[i];
        size_t first = 0, count = count_wrong_pixels(drawn, right, picture->tolerance, &first);
        if (count == 0) continue;
        size_t x = first % right->width, y = first / right->width;
        const uint8_t *is = &drawn->rgba[first * 4], *should = &right->rgba[first * 4];
        problem_set(&result->output,
                    "%s wrong in frame %u; the first wrong pixel is %zu,%zu: RGB %u %u %u, not %u %u %u\n"
                    "See it with: tbdr trace ",
                    format_count(count).text, found->plan->frames[i], x, y, is[0], is[1], is[2], should[0],
                    should[1], should[2]);
        append_options(&result->output, found, i);
        problem_append(&result->output, " --pixel %zu,%zu", x, y);
        if (*picture->text) problem_append(&result->output, "\n%s", picture->text);
        return;
    }
    result->passed = true;
    problem_set(&result->output, "right in %u frame%s", found->plan->frame_count,
                found->plan->frame_count == 1 ? "" : "s");
}

/* ---- Budgets ---- */

typedef struct reading {
    double value;
    double at_least;
    double at_most;
    uint32_t frame_index;
} reading;

/* How far the value is past a bound; negative inside them. A NaN is past every bound. */
static double excess(const reading *taken) {
    double over = taken->value - taken->at_most, under = taken->at_least - taken->value;
    if (isnan(over) || isnan(under)) return INFINITY;
    return over > under ? over : under;
}

static bool take_reading(const lab_check *budget, const evidence *found, uint32_t frame_index, reading *taken,
                         problem *error) {
    formula_inputs inputs = {trial_reports(&found->submission, frame_index),
                             trial_reports(&found->starter, frame_index)};
    *taken = (reading){.at_least = -INFINITY, .at_most = INFINITY, .frame_index = frame_index};
    return formula_evaluate(budget->measure, &inputs, &taken->value, error) &&
           (!*budget->at_least || formula_evaluate(budget->at_least, &inputs, &taken->at_least, error)) &&
           (!*budget->at_most || formula_evaluate(budget->at_most, &inputs, &taken->at_most, error));
}

static void append_streams(problem *output, const json_t *report) {
    json_t *streams = json_object_get(json_object_get(report, "dram"), "streams"), *traffic = NULL;
    const char *name = NULL, *separator = "\nBy stream: ";
    json_object_foreach(streams, name, traffic) {
        json_int_t bytes = json_integer_value(json_object_get(traffic, "read_bytes")) +
                           json_integer_value(json_object_get(traffic, "write_bytes"));
        if (bytes == 0) continue;
        problem_append(output, "%s%s %s", separator, name, format_bytes((uint64_t)bytes).text);
        separator = ", ";
    }
}

bool judge_budget(const lab_check *budget, const evidence *found, check_result *result, problem *error) {
    reading worst = {0};
    for (uint32_t i = 0; i < found->plan->frame_count; i++) {
        reading taken;
        if (!take_reading(budget, found, i, &taken, error))
            return problem_prefix(error, "budget %s: ", budget->name);
        if (i == 0 || excess(&taken) > excess(&worst)) worst = taken;
    }
    result->passed = excess(&worst) <= 0;
    result->is_measured = true;
    result->measured = worst.value;
    bool floor_matters = !*budget->at_most || worst.value < worst.at_least;
    const char *const verdicts[2][2] = {{"over the budget of", "within the budget of"},
                                        {"under the minimum of", "meeting the minimum of"}};
    problem_set(&result->output, "%s is %s, %s %s", *budget->called ? budget->called : budget->measure,
                format_figure(worst.value).text, verdicts[floor_matters][result->passed],
                format_figure(floor_matters ? worst.at_least : worst.at_most).text);
    if (result->passed) return true;
    if (strcmp(budget->measure, "dram") == 0)
        append_streams(&result->output, trial_reports(&found->submission, worst.frame_index).frame);
    if (*budget->text) problem_append(&result->output, "\n%s", budget->text);
    problem_append(&result->output, "\nSee the bill with: tbdr render ");
    append_options(&result->output, found, worst.frame_index);
    return true;
}

/* ---- Predictions ---- */

static bool is_near_enough(const lab_check *question, double answer, double truth) {
    return fabs(answer - truth) <= question->tolerance * fabs(truth);
}

/* Whether the answer is written as "N * (the truth)", and the student's own factor is nowhere in it. It is
 * then from another sheet, though N may be within the tolerance of theirs. */
static bool has_another_factor(const lab_check *question, const char *text, uint32_t factor, double answer,
                               double truth) {
    char *rest = NULL, own[16];
    const double written = strtod(text, &rest);
    snprintf(own, sizeof own, "%u", factor);
    return factor > 1 && written != factor && strncmp(rest, " * (", 4) == 0 && !strstr(rest, own) &&
           is_near_enough(question, answer, truth * written);
}

/* The truth is not shown: finding it is the "measure" half of the question. */
void judge_answer(const lab_check *question, const answer_sheet *sheet, double truth, bool for_credit,
                  check_result *result) {
    const char *text = answers_find(sheet, question->name);
    if (!text) {
        problem_set(&result->output, "not answered in " LAB_ANSWERS_FILE);
        return;
    }
    prediction answer;
    if (!prediction_read(text, question->unit, &answer, &result->output)) return;
    const uint32_t factor = question_factor(sheet->student, question->name);
    if (has_another_factor(question, text, factor, answer.value, truth)) {
        problem_set(&result->output, "wrong, since this sheet's factor is %u", factor);
        return;
    }
    result->passed = is_near_enough(question, answer.value, truth * factor);
    const char *verdict = answer.value > truth * factor ? "too high" : "too low";
    if (result->passed || for_credit) verdict = result->passed ? "right" : "wrong";
    const char *space = *question->unit && *question->unit != '%' ? " " : "";
    problem_set(&result->output, "%s%s%s is %s", format_figure(answer.value).text, space, question->unit,
                verdict);
    if (!result->passed && !for_credit && is_near_enough(question, answer.value, truth))
        problem_append(&result->output, "; your sheet asks for %u times that", factor);
    if (!result->passed && *answer.doubt) problem_append(&result->output, "; %s", answer.doubt);
}
