/* tbdr lab: lists the labs, hands one out, grades submissions, and exports an autograder. */
#include <errno.h>
#include <inttypes.h>
#include <sys/random.h>

#include "base/platform.h"
#include "cli/command.h"
#include "lab/answers.h"
#include "lab/bundle.h"
#include "lab/earlier_output.h"
#include "lab/gradebook.h"
#include "lab/roster.h"
#include "report/json.h"
#include "support/file_roles.h"
#include "support/spelling.h"
#include "support/table.h"

enum { DEFAULT_TIMEOUT_SECONDS = 60, MAX_TIMEOUT_SECONDS = 86400, MAX_JOBS = 1024 };

static bool read_grading_options(const invocation *call, grading_options *options, problem *error) {
    const char *seed = option_value(call, "seed");
    int64_t seed_value = 0;
    if (seed && !parse_integer(seed, 0, INT64_MAX, &seed_value, error))
        return problem_prefix(error, "--seed: ");
    *options = (grading_options){.lab = option_value(call, "lab"),
                                 .student = option_value(call, "student"),
                                 .has_seed = seed != NULL,
                                 .seed = (uint64_t)seed_value,
                                 .timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
                                 .trusts_native_code = option_value(call, "trust-native-code") != NULL,
                                 .personal = option_value(call, "personal") != NULL,
                                 .common_questions = option_value(call, "common-questions") != NULL};
    if (options->personal && options->common_questions)
        return problem_usage(error, "give --personal or --common-questions, not both");
    return option_uint32(call, "timeout", 1, MAX_TIMEOUT_SECONDS, &options->timeout_seconds, error);
}

/* Writes {"schema": 1, key: items} if --json was given, and releases the items. */
static bool save_list(const invocation *call, const char *key, json_t *items, problem *error) {
    const char *path = option_value(call, "json");
    if (!path) {
        json_decref(items);
        return true;
    }
    json_t *document = json_object();
    json_put(&document, "schema", json_of_count(REPORT_SCHEMA));
    json_put(&document, key, items);
    return json_save(document, path, error);
}

static bool list_labs(const invocation *call, problem *error) {
    text_table table = {.alignment = "ll"};
    json_t *labs = json_array();
    char name[LAB_NAME_BYTES];
    bool listed = true;
    for (size_t i = 0; listed && lab_built_in_name(i, name); i++) {
        lab *course_lab = lab_open_built_in(name, error);
        listed = course_lab != NULL;
        if (!listed) break;
        table_row(&table, STYLE_PLAIN, "%s\t%s: %s", name, course_lab->title, course_lab->summary);
        json_t *row = json_object();
        json_put(&row, "name", json_of_text(name));
        json_put(&row, "title", json_of_text(course_lab->title));
        json_put(&row, "summary", json_of_text(course_lab->summary));
        json_push(&labs, row);
        lab_close(course_lab);
    }
    if (!table_print(&table, call->text)) listed = problem_out_of_memory(error);
    if (listed) return save_list(call, "labs", labs, error);
    json_decref(labs);
    return false;
}

static void print_next_steps(const invocation *call, const lab *course_lab, const char *directory,
                             bool lecturer, const char *scene) {
    fprintf(call->text, "The lab \"%s\" is now in %s.\n", course_lab->title, directory);
    if (lecturer) {
        fprintf(call->text,
                "Change lab.ini, README.md, the inputs or %s, then hand it out with: tbdr lab new %s DIR\n",
                scene, directory);
        return;
    }
    fprintf(call->text, "Read README.md, put your predictions in answers.ini, and improve the scene.\n");
    if (!option_value(call, "student"))
        fprintf(call->text, "That answer sheet is for practice. For credit, start with --student NAME.\n");
    fprintf(call->text, "  tbdr view %s/%s\n  tbdr lab check %s\n", directory, scene, directory);
}

static bool choose_language(const invocation *call, const lab *course_lab, lab_language *language,
                            problem *error) {
    const char *name = option_value(call, "language");
    uint32_t index = lab_usual_language(course_lab);
    if (name && !parse_choice(name, LAB_LANGUAGE_NAMES, "language", &index, error)) return false;
    *language = (lab_language)index;
    return course_lab->has_starter[index] || problem_set(error, "the lab %s has no %s; leave out --language",
                                                         course_lab->name, language_main_file(*language));
}

static bool new_lab(const invocation *call, problem *error) {
    const char *directory = call->operands[2], *student = option_value(call, "student");
    bool lecturer = option_value(call, "lecturer") != NULL;
    file_set files = {0};
    lab *course_lab = lab_open(call->operands[1], error);
    lab_language language = LANGUAGE_TEXT;
    bool written = course_lab && choose_language(call, course_lab, &language, error) &&
                   bundle_for_person(&files, course_lab, lecturer, language, error) &&
                   (lecturer || answers_put_blank(&files, course_lab, call->operands[1],
                                                  student ? student : "", error)) &&
                   file_set_write_new(&files, directory, error);
    if (written) print_next_steps(call, course_lab, directory, lecturer, language_main_file(language));
    file_set_free(&files);
    lab_close(course_lab);
    return written;
}

static bool save_grades(const invocation *call, json_t *entries, problem *error) {
    const char *csv = option_value(call, "csv"), *gradescope = option_value(call, "gradescope");
    return (json_array_size(entries) == 1 || gradebook_print_summary(entries, call->text, error)) &&
           (!csv || gradebook_save_csv(entries, csv, error)) &&
           (!gradescope || json_save(json_incref(json_array_get(entries, 0)), gradescope, error)) &&
           save_list(call, "submissions", json_incref(entries), error);
}

/* Whether such a sheet is a copy or a slip is for the lecturer to say, who must therefore hear of it. */
static void warn_of_refused_sheets(const json_t *entries) {
    size_t refused = 0;
    for (size_t i = 0; i < json_array_size(entries); i++)
        refused += gradebook_sheet_refused(json_array_get(entries, i));
    if (refused)
        print_warning(
            "%zu of %zu answer sheets earned nothing, since they lack their student's name; to give "
            "credit to any sheet, check those again with --common-questions",
            refused, json_array_size(entries));
}

static bool all_passed(const json_t *entries, problem *error) {
    const size_t count = json_array_size(entries);
    const size_t ungraded = gradebook_count_unscored(entries, UNSCORED_NOT_GRADED);
    const size_t not_run = gradebook_count_unscored(entries, UNSCORED_NOT_RUN);
    size_t failed = 0;
    for (size_t i = 0; i < count; i++) failed += !gradebook_passed(json_array_get(entries, i));
    if (ungraded)
        return problem_set(error, "%zu of %zu submissions could not be graded; check those again", ungraded,
                           count);
    if (not_run)
        return problem_set(error,
                           "%zu of %zu submissions were not run, being in C; --trust-native-code runs "
                           "them with all of your permissions",
                           not_run, count);
    if (failed == 0) return true;
    if (count == 1) return problem_set(error, "the submission did not pass");
    return problem_set(error, "%zu of %zu submissions did not pass", failed, count);
}

/* Grading a class takes minutes, so an output that would replace a submission is refused beforehand. */
static bool protect_submissions(const invocation *call, problem *error) {
    for (uint32_t i = 1; i < call->operand_count; i++)
        if (!protect_directory(call->operands[i], error)) return false;
    return check_outputs(call, error);
}

/* `name` holds the text that options->lab may be left pointing to. */
static bool choose_lab(const roster *list, grading_options *options, file_path *name, problem *error) {
    if (options->lab) return true;
    const bool chosen = options->for_credit ? roster_common_lab(list, name, error)
                                            : remembered_lab(list->directories[0], name, error);
    if (chosen && *name->text) options->lab = name->text;
    if (chosen && options->for_credit)
        print_warning("grading as the lab %s, going by " LAB_ANSWERS_FILE "; for credit, name it with --lab",
                      name->text);
    return chosen;
}

/* No student can know this seed beforehand. It is printed, so that the grades can be had again. */
static bool choose_seed(const roster *list, grading_options *options, problem *error) {
    bool has_text = false;
    for (uint32_t i = 0; i < list->count; i++)
        has_text |= submission_language(list->directories[i]) == LANGUAGE_TEXT;
    if (options->has_seed || !options->for_credit || !has_text) return true;
    if (getentropy(&options->seed, sizeof options->seed) != 0)
        return problem_set(error, "cannot pick a random seed: %s; give one with --seed", strerror(errno));
    options->seed &= INT64_MAX;
    fprintf(list->text,
            "To grade the submissions in text on the same scenes again, give --seed %" PRIu64 "\n\n",
            options->seed);
    return true;
}

static bool check_submissions(const invocation *call, problem *error) {
    grading_options options = {0};
    if (!read_grading_options(call, &options, error)) return false;
    if (call->operand_count > 2 && (options.student || option_value(call, "gradescope")))
        return problem_usage(error,
                             "--student and --gradescope go with one submission; use --csv for a class");
    options.for_credit =
        call->operand_count > 2 || option_value(call, "csv") || option_value(call, "gradescope");
    roster list = {call->operands + 1, call->operand_count - 1, platform_core_count(), call->text,
                   print_progress};
    file_path lab_name;
    if (!option_uint32(call, "jobs", 1, MAX_JOBS, &list.at_once, error) ||
        !protect_submissions(call, error) || !choose_lab(&list, &options, &lab_name, error) ||
        !choose_seed(&list, &options, error))
        return false;
    json_t *entries = roster_grade(&list, &call->host, &options, error);
    const bool passed = entries && save_grades(call, entries, error) && all_passed(entries, error);
    warn_of_refused_sheets(entries);
    json_decref(entries);
    return passed;
}

static bool export_lab(const invocation *call, problem *error) {
    grading_options options = {0};
    if (!read_grading_options(call, &options, error)) return false;
    const char *path = option_value(call, "output");
    if (path && call->operand_count > 2)
        return problem_usage(error, "name the bundle once, with or without -o");
    if (!path) path = call->operand_count > 2 ? call->operands[2] : "autograder.zip";
    /* Every operand starts out as an input, but this one is the bundle. No other file has a role yet. */
    if (call->operand_count > 2 && is_earlier_output(path)) file_roles_forget();

    file_set files = {0};
    lab *course_lab = lab_open(call->operands[1], error);
    bool written =
        course_lab && bundle_for_gradescope(&files, course_lab, &options, error) &&
        (has_extension(path, ".zip") || strcmp(path, "-") == 0 ? file_set_write_zip(&files, path, error)
                                                               : file_set_write_new(&files, path, error));
    if (written)
        fprintf(call->text, "Wrote %s, a Gradescope autograder for the lab %s.\n", path, course_lab->name);
    if (written && !options.trusts_native_code && !file_set_find(&course_lab->files, LAB_FRAME_FILE))
        print_warning(
            "this lab's starter is in C, and the bundle runs no C; export it with --trust-native-code");
    file_set_free(&files);
    lab_close(course_lab);
    return written;
}

static const struct lab_action {
    const char *usage;
    uint32_t min_operands;
    uint32_t max_operands;
    const char *options; /* those that it takes */
    bool (*run)(const invocation *call, problem *error);
} actions[] = {
    {"list", 0, 0, "json", list_labs},
    {"new LAB DIR", 2, 2, "lecturer|student|language", new_lab},
    {"check DIR...", 1, UINT32_MAX,
     "lab|seed|student|timeout|csv|gradescope|json|trust-native-code|personal|common-questions|jobs",
     check_submissions},
    {"export LAB [-o FILE.zip]", 1, 2, "output|seed|timeout|trust-native-code|personal|common-questions",
     export_lab},
};

static bool run_lab(const invocation *call, problem *error) {
    uint32_t index = 0, unused = 0;
    if (!parse_choice(call->operands[0], "list|new|check|export", "lab command", &index, error)) return false;
    const struct lab_action *action = &actions[index];
    uint32_t count = call->operand_count - 1;
    if (count < action->min_operands || count > action->max_operands)
        return problem_usage(error, "usage: tbdr lab %s", action->usage);
    for (uint32_t i = 1; i < call->operand_count; i++)
        if (!*call->operands[i])
            return problem_usage(error, "a name is empty; usage: tbdr lab %s", action->usage);
    for (uint32_t i = 0; i < call->given_count; i++)
        if (!parse_choice(call->given[i].name, action->options, "option", &unused, error))
            return problem_usage(error, "`tbdr lab %s` does not take --%s", call->operands[0],
                                 call->given[i].name);
    return action->run(call, error);
}

static const option_info lab_options[] = {
    {"lab", "LAB", "check: the trusted copy of the lab [the one that answers.ini names]"},
    {"seed", "N",
     "check, export: vary sizes and scenes by student; the same N grades the same way [random in a graded "
     "run]"},
    {"student", "NAME",
     "new: make this student's own answer sheet; check: whose work it is [the directory's name]"},
    {"personal", NULL, "check, export: ask for each student's own sheet in C and in practice too"},
    {"common-questions", NULL, "check, export: give credit to any sheet, though it may be a copy"},
    {"trust-native-code", NULL, "check, export: run submissions in C for a grade"},
    {"jobs", "N", "check: how many submissions are graded at once [one a core]"},
    {"timeout", "SECONDS", "check, export: stop a scene that takes longer to compile and draw [60]"},
    {"csv", "FILE", "check: write one row a submission"},
    {"gradescope", "FILE", "check: write Gradescope's results.json for one submission"},
    {"language", "text|c", "new: the starter, as a frame file and GLSL or as a scene in C [text]"},
    {"lecturer", NULL, "new: copy lab.ini too, to make a lab of your own"},
    {"output", "FILE.zip", "export: the bundle; any other name is a directory [autograder.zip]"},
    JSON_OPTION,
    {NULL, NULL, NULL},
};

const command command_lab = {
    .name = "lab",
    .operands = "list|new|check|export ...",
    .summary = "Hand out and grade coursework",
    .details =
        "  tbdr lab list                       the built-in labs\n"
        "  tbdr lab new LAB DIR                copy a handout, a starter and an answer sheet to DIR\n"
        "  tbdr lab check DIR...               grade by picture, counters and predictions\n"
        "  tbdr lab export LAB -o FILE.zip     write a Gradescope autograder\n"
        "\n"
        "LAB is a built-in lab's name, or a directory that holds a lab.ini.\n"
        "\n"
        "A submission in text, a frame.ini and GLSL, runs no code on this computer, and its grade is "
        "verified.\n"
        "A scene.c runs as native code, with all of your permissions, and can forge its grade. So when "
        "`check`\n"
        "is given several submissions, --csv or --gradescope, it runs C only with --trust-native-code.\n",
    .options = lab_options,
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .run = run_lab,
};
