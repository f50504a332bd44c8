/* The answers of answers.ini, as people write them. */
#include <math.h>
#include <string.h>

#include "base/bits.h"
#include "lab/prediction.h"
#include "lab/units.h"
#include "support/testing.h"

static void expect_prediction(const char *text, const char *asked, double value) {
    problem error = {0};
    prediction answer;
    if (!prediction_read(text, asked, &answer, &error) || fabs(answer.value - value) > 1e-9 * fabs(value))
        fail_msg("%s gave %.9g %s", text, answer.value, error.message);
}

TEST(separators_and_units_keep_the_value) {
    /* clang-format off */
    static const char *const same[] = {
        "4608000", "4,608,000", "4.608.000", "4 608 000", "4'608'000", "4\u2019608\u2019000", "4_608_000",
        "4\u2009608\u2009000", "46,08,000", "4,608,000.00", "4.608.000,00", "4 608 000,0", "4.608e6", "4,608E+06",
        "4608000 bytes", "4608000B", "4,608,000 Bytes per frame", "4608 kB", "4.608 MB", "4.608mb", "4608k",
        "4500 KiB", "4500 kibibytes", "4.608 million bytes", "36864000 bits", "~4608000", "about 4.608 MB.",
        "5 * 4 * 640 * 360", "5x4x640x360 B", "20 \u00d7 230,400", "(3 + 2) * 921.6 kB", "20 * 230400 = 4608000",
        "4.608 \u00d7 10^6", "4.608x10\u2076 B", "4.608 * 10^{6}", "4500 * 2**10", "4500 \u00b7 2\u00b9\u2070",
        "4608000000 * 10^-3", "4.608 MB (20 B/px)", "4,608,000 bytes, written", "4608000,", "4.608 MB, 20 B/px",
        "4608000 (written)", "4608000 (20 * 230400)", "4.608 MB (5 * 4 = 20 B/px).", "4.608 (MB)", "4500 [KiB]",
        "4.608 million (bytes)", "4608000; all of it stored", "4608000 bytes, since 640*360 = 230400",
        "4500 KiB, 1 KiB = 2^10", "4608000; as 640 * 360 = 230400", "20 * 230,400 = 4,608,000, as 5 * 4 = 20",
        "so, bytes = 4608000", "20 * (230.4 kB)", "20 * (640 * (300 + 60) bytes, one store)", "2 * (2.304 MB (10 B/px))",
        "20 * (640 * 360 = 230400)", "20 * (about 230.4 kB)", "20 x (230.4 kB), one store", "20*(230.4 kB) (stored)",
        "20 * (230.4) (kB)", "20 * (230400) = 4608000", "10 * (230400) * 2", "20 * (230400) bytes"};
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        expect_prediction(same[i], "bytes/frame", 4608000);
        expect_prediction(same[i], "", 4608000);
    }
}

TEST(an_answer_is_converted_to_the_unit_of_its_question) {
    expect_prediction("4390", "MiB/s", 4390);
    expect_prediction("4390 MiB/s", "MiB/s", 4390);
    expect_prediction("4,390 mebibytes a second", "MiB/s", 4390);
    expect_prediction("4390 MiBps", "MiB/s", 4390);
    expect_prediction("1048.576 MBps", "MiB/s", 1000);
    expect_prediction("4390 MiB s^-1", "MiB/s", 4390);
    expect_prediction("4390 MiB s^(-1)", "MiB/s", 4390);
    expect_prediction("4390 MiB\u00b7s\u207b\u00b9", "MiB/s", 4390);
    expect_prediction("4.25 (GiB/s)", "MiB/s", 4352);
    expect_prediction("28.8 (thousand groups)", "groups", 28800);
    expect_prediction("2 * 2^3^2", "", 1024);
    expect_prediction("-2^2", "", -4);
    expect_prediction("4.39k", "MiB/s", 4390);
    expect_prediction("4.25 GiB/s", "MiB/s", 4352);
    expect_prediction("1048.576 MB/s", "MiB/s", 1000);
    expect_prediction("8 * 1048576 / 1048576 MiB/s", "MiB/s", 8);
    expect_prediction("12,5 %", "%", 12.5);
    expect_prediction("0,125 per cent", "%", 0.125);
    expect_prediction("50%", "", 50);
    expect_prediction("28.8k groups", "groups", 28800);
    expect_prediction("4.4x", "fragments/pixel", 4.4);
    expect_prediction("12 / pixel", "bytes/pixel", 12);
    expect_prediction("1.25 FLOP/B", "operations/byte", 1.25);
    expect_prediction("-.5", "", -0.5);
}

TEST(an_ambiguous_number_names_its_other_reading) {
    static const struct {
        const char *text;
        double value;
        const char *doubt;
    } cases[] = {{"28,800", 28800, "meant 28.8,"},
                 {"28.800", 28.8, "meant 28800,"},
                 {"2 MB", 2e6, "MiB"},
                 {"w = 640, h = 360, 3*4*w*h = 2764800", 640, "only \"640\" was read"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        prediction answer;
        assert_true(prediction_read(cases[i].text, "", &answer, &(problem){0}));
        assert_near(answer.value, cases[i].value, 1e-9);
        assert_non_null(strstr(answer.doubt, cases[i].doubt));
    }
}

TEST(an_unclear_answer_is_refused_with_the_reason) {
    static const char *const cases[][3] = {
        {"many", "", "not a number"},
        {"1 / 0", "", "not a number"},
        {"nan", "", "not a number"},
        {"4 or 8", "", "not a number"},
        {"1 MB + 3 kB", "", "not a number"},
        {"12, 16", "", "not a number"},
        {"2(3 + 4)", "", "not a number"},
        {"1 MB (read) + 3 kB (written)", "", "not a number"},
        {"4 MB (unclosed", "", "not a number"},
        {"4 MB-1", "", "not a number"},
        {"73 MiBps", "MiB/frame", "asks for MiB/frame"},
        {"73 MiB frame^-1", "MiB/s", "asks for MiB/s"},
        {"1,23,4", "", "ambiguous"},
        {"640 36", "", "ambiguous"},
        {"1.000,000.5", "", "ambiguous"},
        {"16 bytes", "words", "asks for words"},
        {"4 texels", "bytes", "asks for bytes"},
        {"73 MiB/frame", "MiB/s", "asks for MiB/s"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem error = {0};
        prediction answer;
        if (prediction_read(cases[i][0], cases[i][1], &answer, &error) || !strstr(error.message, cases[i][2]))
            fail_msg("%s gave %g %s", cases[i][0], answer.value, error.message);
    }
}

TEST(a_question_without_a_unit_takes_it_from_its_words) {
    static const char *const cases[][2] = {{"At 60 frames a second, how many MiB (2^20 bytes) move?", "MiB"},
                                           {"What percentage is used?", "%"},
                                           {"How many 4-byte words move?", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[UNIT_TEXT_BYTES];
        unit_of_question(cases[i][0], text);
        assert_string_equal(text, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separators_and_units_keep_the_value),
        cmocka_unit_test(an_answer_is_converted_to_the_unit_of_its_question),
        cmocka_unit_test(an_ambiguous_number_names_its_other_reading),
        cmocka_unit_test(an_unclear_answer_is_refused_with_the_reason),
        cmocka_unit_test(a_question_without_a_unit_takes_it_from_its_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
