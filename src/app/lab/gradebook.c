/* Writes grades out. Nothing here holds a time or a scratch path, so a regrade gives the same bytes. */
#include "lab/gradebook.h"

#include "base/bits.h"
#include "lab/earlier_output.h"
#include "report/json.h"
#include "support/output.h"
#include "support/table.h"

#define UNVERIFIED "unverified: this is native code, which can do work that is not counted"

static const char *const kind_names[] = {"picture", "budget", "prediction"};
static const char *const sheet_names[] = {
    [SHEET_UNREAD] = "unread", [SHEET_UNNAMED] = "unnamed", [SHEET_OWN] = "own", [SHEET_OTHER] = "other"};
static const char *const unscored_names[] = {
    [UNSCORED_NOT_GRADED] = "not graded", [UNSCORED_NOT_RUN] = "not-run"};

static const char *status_name(bool passed) { return passed ? "passed" : "failed"; }

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static double number_of(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static bool is_verified(const json_t *entry) { return json_is_true(json_object_get(entry, "verified")); }

static json_t *json_of_check(const check_result *check, bool for_credit) {
    json_t *test = json_object();
    json_put(&test, "name", json_of_text(check->name));
    json_put(&test, "kind", json_of_text(kind_names[check->kind]));
    json_put(&test, "score", json_of_number(check->score));
    json_put(&test, "max_score", json_of_number(check->max_score));
    json_put(&test, "status", json_of_text(status_name(check->passed)));
    json_put(&test, "output", json_of_text(check->output.message));
    if (check->kind == CHECK_BUDGET)
        json_put(&test, "measured", check->is_measured ? json_of_number(check->measured) : json_null());
    /* Gradescope takes any number of attempts, so even "right" or "wrong" would give the answer away. */
    if (check->kind == CHECK_QUESTION && for_credit)
        json_put(&test, "visibility", json_of_text("after_published"));
    return test;
}

static json_t *start_entry(const char *student, const char *directory, const char *lab_name) {
    json_t *entry = json_object();
    json_put(&entry, "student", json_of_text(student));
    json_put(&entry, "directory", json_of_text(directory));
    json_put(&entry, "lab", json_of_text(lab_name));
    return entry;
}

json_t *gradebook_entry(const grade *result, bool verified, bool for_credit) {
    json_t *tests = json_array(), *entry = start_entry(result->student, result->directory, result->lab_name);
    double score = 0, max_score = 0;
    bool passed = true;
    for (uint32_t i = 0; i < result->check_count; i++) {
        json_push(&tests, json_of_check(&result->checks[i], for_credit));
        score += result->checks[i].score;
        max_score += result->checks[i].max_score;
        passed &= result->checks[i].passed;
    }
    json_put(&entry, "width", json_of_count(result->width));
    json_put(&entry, "height", json_of_count(result->height));
    json_put(&entry, "scene_seed", json_of_count(result->scene_seed));
    json_put(&entry, "status", json_of_text(status_name(passed)));
    json_put(&entry, "score", json_of_number(score));
    json_put(&entry, "max_score", json_of_number(max_score));
    json_put(&entry, "verified", json_boolean(verified));
    json_put(&entry, "sheet", json_of_text(sheet_names[result->sheet]));
    json_put(&entry, "sheet_refused", json_boolean(result->sheet_refused));
    problem notes = result->sheet_note; /* Gradescope shows these at once, though it hides the predictions */
    if (!verified) problem_append(&notes, "%s" UNVERIFIED, *notes.message ? "\n" : "");
    if (*notes.message) json_put(&entry, "output", json_of_text(notes.message));
    json_put(&entry, "tests", tests);
    return entry;
}

json_t *gradebook_unscored_entry(unscored_kind kind, const char *student, const char *directory,
                                 const char *lab_name, const char *reason) {
    json_t *entry = start_entry(student, directory, lab_name);
    json_put(&entry, "status", json_of_text(unscored_names[kind]));
    json_put(&entry, "score", json_null());
    json_put(&entry, "max_score", json_null());
    json_put(&entry, "verified", json_false());
    json_put(&entry, "output", json_of_text(reason)); /* what Gradescope shows */
    json_put(&entry, "tests", json_array());
    json_put(&entry, "error", json_of_text(reason));
    return entry;
}

bool gradebook_is_unscored(const json_t *entry, unscored_kind kind) {
    return strcmp(text_of(entry, "status"), unscored_names[kind]) == 0;
}

size_t gradebook_count_unscored(const json_t *entries, unscored_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(entries); i++)
        count += gradebook_is_unscored(json_array_get(entries, i), kind);
    return count;
}

bool gradebook_sheet_refused(const json_t *entry) {
    return json_is_true(json_object_get(entry, "sheet_refused"));
}

const char *gradebook_reason(const json_t *entry) { return text_of(entry, "error"); }

bool gradebook_passed(const json_t *entry) {
    return strcmp(text_of(entry, "status"), status_name(true)) == 0;
}

/* ---- Text ---- */

/* A compiler quotes the student's file, whose control characters should not reach a terminal. */
static void print_message(const char *message, FILE *stream) {
    for (const char *letter = message; *letter; letter++) {
        if (*letter == '\n' || *letter == '\t' || (uint8_t)*letter >= ' ') fputc(*letter, stream);
        if (*letter == '\n') fputs("          ", stream);
    }
    fputc('\n', stream);
}

static void print_test(const json_t *test, int name_width, FILE *stream) {
    bool passed = gradebook_passed(test);
    print_styled(stream, passed ? STYLE_PLAIN : STYLE_RED, "  %s", passed ? "pass" : "FAIL");
    fprintf(stream, "  %-*s  %g/%g  ", name_width, text_of(test, "name"), number_of(test, "score"),
            number_of(test, "max_score"));
    print_message(text_of(test, "output"), stream);
}

void gradebook_print_entry(const json_t *entry, FILE *stream) {
    print_styled(stream, STYLE_BOLD, "%s", text_of(entry, "directory"));
    if (gradebook_reason(entry)) {
        fputc('\n', stream);
        print_styled(stream, STYLE_RED, "  %s: ", text_of(entry, "status"));
        print_message(gradebook_reason(entry), stream);
        return;
    }
    if (*text_of(entry, "lab"))
        fprintf(stream, ": lab %s at %.0fx%.0f, scene seed %.0f", text_of(entry, "lab"),
                number_of(entry, "width"), number_of(entry, "height"), number_of(entry, "scene_seed"));
    fputc('\n', stream);
    const json_t *tests = json_object_get(entry, "tests");
    size_t name_width = 0;
    for (size_t i = 0; i < json_array_size(tests); i++) {
        size_t length = strlen(text_of(json_array_get(tests, i), "name"));
        if (length > name_width) name_width = length;
    }
    for (size_t i = 0; i < json_array_size(tests); i++)
        print_test(json_array_get(tests, i), (int)name_width, stream);
    print_styled(stream, STYLE_BOLD, "  %s, with %g of %g points\n", text_of(entry, "status"),
                 number_of(entry, "score"), number_of(entry, "max_score"));
    if (text_of(entry, "output")) {
        print_styled(stream, STYLE_YELLOW, "  note: ");
        print_message(text_of(entry, "output"), stream);
    }
    fflush(stream);
}

bool gradebook_print_summary(const json_t *entries, FILE *stream, problem *error) {
    text_table table = {.alignment = "llrl"};
    table_row(&table, STYLE_BOLD, "student\tlab\tpoints\tstatus");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        char points[64] = "-";
        if (!gradebook_reason(entry))
            snprintf(points, sizeof points, "%g/%g", number_of(entry, "score"),
                     number_of(entry, "max_score"));
        table_row(&table, STYLE_PLAIN, "%s\t%s\t%s\t%s%s%s", text_of(entry, "student"), text_of(entry, "lab"),
                  points, text_of(entry, "status"),
                  is_verified(entry) || gradebook_reason(entry) ? "" : ", unverified",
                  gradebook_sheet_refused(entry) ? ", sheet refused" : "");
    }
    return table_print(&table, stream) || problem_out_of_memory(error);
}

/* ---- CSV ---- */

static double points_of_kind(const json_t *tests, const char *kind) {
    double sum = 0;
    for (size_t i = 0; i < json_array_size(tests); i++)
        if (strcmp(text_of(json_array_get(tests, i), "kind"), kind) == 0)
            sum += number_of(json_array_get(tests, i), "score");
    return sum;
}

/* The first line of the first failure, so that each submission stays on one line of the file. */
static void write_first_failure(FILE *stream, const json_t *tests) {
    for (size_t i = 0; i < json_array_size(tests); i++) {
        const json_t *test = json_array_get(tests, i);
        if (gradebook_passed(test)) continue;
        char line[LAB_TEXT_BYTES];
        const char *found = text_of(test, "output");
        snprintf(line, sizeof line, "%s: %.*s", text_of(test, "name"), (int)strcspn(found, "\n"), found);
        output_csv_field(stream, line);
        return;
    }
}

static void write_grade(FILE *stream, const json_t *entry) {
    static const char *const text_keys[] = {"student", "directory", "lab", "status"};
    for (size_t i = 0; i < COUNT_OF(text_keys); i++) {
        output_csv_field(stream, text_of(entry, text_keys[i]));
        fputc(',', stream);
    }
    if (gradebook_reason(entry)) { /* its cells stay empty, so that no sum takes it for a zero */
        fputs(",,,,,,,", stream);
        output_csv_field(stream, gradebook_reason(entry));
        return;
    }
    const json_t *tests = json_object_get(entry, "tests");
    fprintf(stream, "%g,%g,", number_of(entry, "score"), number_of(entry, "max_score"));
    for (size_t i = 0; i < COUNT_OF(kind_names); i++)
        fprintf(stream, "%g,", points_of_kind(tests, kind_names[i]));
    fprintf(stream, "%.0fx%.0f,%.0f,", number_of(entry, "width"), number_of(entry, "height"),
            number_of(entry, "scene_seed"));
    write_first_failure(stream, tests);
}

static bool is_budget(const json_t *test) {
    return strcmp(text_of(test, "kind"), kind_names[CHECK_BUDGET]) == 0;
}

/* A table is of one lab, so the tests of any entry that has a score name its columns. Null if none has. */
static const json_t *find_columns(const json_t *entries) {
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (!gradebook_reason(json_array_get(entries, i)))
            return json_object_get(json_array_get(entries, i), "tests");
    return NULL;
}

static void write_csv_header(FILE *stream, const json_t *columns) {
    fputs(GRADES_CSV_HEADER GRADES_CSV_TRUST, stream);
    for (size_t i = 0; i < json_array_size(columns); i++) {
        if (!is_budget(json_array_get(columns, i))) continue;
        char name[LAB_TEXT_BYTES];
        snprintf(name, sizeof name, GRADES_CSV_BUDGET_PREFIX "%s",
                 text_of(json_array_get(columns, i), "name"));
        fputc(',', stream);
        output_csv_field(stream, name);
    }
    fputc('\n', stream);
}

static void write_csv_row(FILE *stream, const json_t *entry, const json_t *columns) {
    write_grade(stream, entry);
    fprintf(stream, ",%s,%s", gradebook_reason(entry) ? "" : text_of(entry, "sheet"),
            is_verified(entry) ? "true" : "false");
    const json_t *tests = json_object_get(entry, "tests");
    for (size_t i = 0; i < json_array_size(columns); i++) {
        if (!is_budget(json_array_get(columns, i))) continue;
        const json_t *measured = json_object_get(json_array_get(tests, i), "measured");
        fputc(',', stream);
        if (json_is_number(measured)) fprintf(stream, "%.15g", json_number_value(measured));
    }
    fputc('\n', stream);
}

bool gradebook_save_csv(const json_t *entries, const char *path, problem *error) {
    output file;
    if (!output_open(&file, path, error)) return false;
    const json_t *columns = find_columns(entries);
    write_csv_header(file.stream, columns);
    for (size_t i = 0; i < json_array_size(entries); i++)
        write_csv_row(file.stream, json_array_get(entries, i), columns);
    return output_close(&file, error);
}
