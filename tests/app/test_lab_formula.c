/* The formulas of lab.ini, and the numbers of answers.ini. */
#include <stdio.h>

#include "lab/answers.h"
#include "support/testing.h"

static const char student_frame[] =
    "{\"width\": 10, \"height\": 3, \"dram\": {\"read_bytes\": 5, \"write_bytes\": 7}, \"passes\": ["
    "{\"label\": \"a\", \"fragments\": {\"shaded\": 100}}, {\"label\": \"ab\", \"fragments\": {\"shaded\": "
    "20}}]}";
static const char starter_frame[] = "{\"dram\": {\"read_bytes\": 50, \"write_bytes\": 70}, \"only_here\": 1}";
static const char student_setup[] = "{\"dram\": {\"read_bytes\": 1, \"write_bytes\": 2}, \"passes\": []}";

static bool evaluate(const char *text, double *value, problem *error) {
    json_t *frame = json_loads(student_frame, 0, NULL), *starter = json_loads(starter_frame, 0, NULL);
    json_t *setup = json_loads(student_setup, 0, NULL);
    bool evaluated = formula_evaluate(text, &(formula_inputs){{setup, frame}, {NULL, starter}}, value, error);
    json_decref(frame);
    json_decref(starter);
    json_decref(setup);
    return evaluated;
}

static void formulas_name_figures_and_keep_precedence(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"1 + 2 * 3", 7},
                 {"(1+2) * -3", -9},
                 {"8 / 4 / 2", 1},
                 {"8 - 4 - 2 ", 2},
                 {"pixels", 30},
                 {"dram", 12},
                 {"dram.read_bytes", 5},
                 {"starter.dram - dram", 108},
                 {"setup.dram", 3},
                 {"fragments.shaded", 120},
                 {"passes.a.fragments.shaded", 100},
                 {"setup.fragments.shaded", 0},
                 {"only_here", 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        problem error = {0};
        double value = -1;
        if (!evaluate(cases[i].text, &value, &error) || value != cases[i].value)
            fail_msg("%s gave %g %s", cases[i].text, value, error.message);
    }
}

static void a_wrong_formula_is_refused_and_quoted(void **state) {
    (void)state;
    static const char *const texts[] = {
        "", "1 +", "(1", "1 2", "dramm", "fragments", "passes.c.fragments.shaded", "-", "2 ^ 3"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        problem error = {0};
        double value = 0;
        if (evaluate(texts[i], &value, &error) || !strstr(error.message, texts[i]))
            fail_msg("%s was taken", texts[i]);
    }
}

static bool read_answer(const char *text, double *value) {
    static answer_sheet sheet = {.answers[0].question = "q", .answer_count = 1};
    problem error;
    snprintf(sheet.answers[0].text, sizeof sheet.answers[0].text, "%s", text);
    return answers_number(&sheet, "Q", value, &error);
}

static void answers_are_read_as_people_write_them(void **state) {
    (void)state;
    static const char *const same[] = {"1500000", "1,500,000", "1.5e6", "1.5 MB", "1,000 * 1500", "1500000%"};
    static const char *const unclear[] = {"0,5", "0,125", "12,5", "many", "1 / 0", "nan"};
    double value = 0;
    for (size_t i = 0; i < sizeof same / sizeof *same; i++)
        if (!read_answer(same[i], &value) || value != 1500000) fail_msg("%s gave %g", same[i], value);
    for (size_t i = 0; i < sizeof unclear / sizeof *unclear; i++)
        if (read_answer(unclear[i], &value)) fail_msg("%s was read as %g", unclear[i], value);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_name_figures_and_keep_precedence),
        cmocka_unit_test(a_wrong_formula_is_refused_and_quoted),
        cmocka_unit_test(answers_are_read_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
