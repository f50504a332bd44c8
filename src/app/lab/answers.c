/* Writes a blank answer sheet, and reads a filled one. */
#include "lab/answers.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/bits.h"
#include "lab/variation.h"
#include "support/ini_file.h"
#include "support/spelling.h"

enum { MAX_SHEET_BYTES = 1 << 20, COMMENT_COLUMNS = 98 };

static void print_comment(FILE *stream, const char *text) {
    while (*text) {
        size_t length = strlen(text);
        if (length > COMMENT_COLUMNS) {
            length = COMMENT_COLUMNS;
            while (length > 0 && text[length] != ' ') length--;
            if (length == 0) length = strcspn(text, " ");
        }
        fprintf(stream, "; %.*s\n", (int)length, text);
        text += length + strspn(text + length, " ");
    }
}

/* Quotes protect every character of a value but these. */
static bool can_be_quoted(const char *text) { return !strpbrk(text, "\"\r\n"); }

static void print_lab(FILE *stream, const lab *course_lab, const char *source) {
    char real[PATH_MAX];
    if (!course_lab->from_directory)
        fprintf(stream, "lab = %s\n", course_lab->name);
    else if (realpath(source, real) && can_be_quoted(real))
        fprintf(stream, "lab_directory = \"%s\"\n", real);
    else
        print_comment(stream, "Check your work with: tbdr lab check DIR --lab YOUR_LECTURERS_LAB");
}

static void print_blank_sheet(FILE *stream, const lab *course_lab, const char *source, const char *student,
                              const scene_options *asked) {
    print_comment(stream, course_lab->title);
    print_lab(stream, course_lab, source);
    if (*student)
        fprintf(stream, "student = \"%s\"\n", student);
    else
        print_comment(stream, "This sheet is for practice. For credit, take the one that `tbdr lab new` "
                              "makes with --student and the name that you are graded by.");
    fprintf(stream,
            "\n; Predict each figure for the starter as it was handed out, at %ux%u. Then measure it.\n",
            asked->width, asked->height);
    fputs(
        "; Write a number, or a sum such as 640 * 360 / 2. A unit may follow it, as in 1.5 MB.\n[answers]\n",
        stream);
    for (uint32_t i = 0; i < course_lab->check_count; i++) {
        const lab_check *question = &course_lab->checks[i];
        if (question->kind != CHECK_QUESTION) continue;
        fputc('\n', stream);
        print_comment(stream, question->text);
        const uint32_t factor = question_factor(student, question->name);
        if (*student)
            fprintf(stream, "; On your sheet, multiply that by %u: write %u * (YOUR ANSWER).\n", factor,
                    factor);
        fprintf(stream, "%s =\n", question->name);
    }
}

bool answers_put_blank(file_set *files, const lab *course_lab, const char *source, const char *student,
                       problem *error) {
    if (strlen(student) >= LAB_NAME_BYTES || !can_be_quoted(student))
        return problem_usage(error, "--student: give a name of at most %d bytes, with no quote or line end",
                             LAB_NAME_BYTES - 1);
    scene_options asked;
    options_init(&asked);
    asked.width = course_lab->width;
    asked.height = course_lab->height;
    if (!lab_apply_options(&asked, course_lab->options, error)) return false;

    char *text = NULL;
    size_t size_bytes = 0;
    FILE *stream = open_memstream(&text, &size_bytes);
    if (!stream) return problem_out_of_memory(error);
    print_blank_sheet(stream, course_lab, source, student, &asked);
    bool printed = !ferror(stream);
    printed &= fclose(stream) == 0 && text;
    bool added = printed ? file_set_put(files, "", LAB_ANSWERS_FILE, text, size_bytes, error)
                         : problem_out_of_memory(error);
    free(text);
    return added;
}

typedef struct sheet_reader {
    answer_sheet *sheet;
    bool in_answers;
} sheet_reader;

static bool read_line(void *user, const ini_line *line, problem *error) {
    sheet_reader *in = user;
    answer_sheet *sheet = in->sheet;
    if (line->section) {
        in->in_answers = true;
    } else if (!in->in_answers && same_name(line->key, "lab")) {
        snprintf(sheet->lab_name, sizeof sheet->lab_name, "%s", line->value);
    } else if (!in->in_answers && same_name(line->key, "lab_directory")) {
        snprintf(sheet->lab_directory.text, sizeof sheet->lab_directory.text, "%s", line->value);
    } else if (!in->in_answers && same_name(line->key, "student")) {
        snprintf(sheet->student, sizeof sheet->student, "%s", line->value);
    } else if (*line->value) {
        if (sheet->answer_count == COUNT_OF(sheet->answers))
            return problem_set(error, "there are more answers than a lab has questions");
        snprintf(sheet->answers[sheet->answer_count].question, LAB_NAME_BYTES, "%s", line->key);
        snprintf(sheet->answers[sheet->answer_count++].text, LAB_TEXT_BYTES, "%s", line->value);
    }
    return true;
}

bool answers_read(answer_sheet *sheet, const char *directory, problem *error) {
    memset(sheet, 0, sizeof *sheet);
    if (!path_is_directory(directory))
        return problem_set(error, "%s is not a directory; name the one that holds the submission", directory);
    file_path path = path_join(directory, LAB_ANSWERS_FILE);
    size_t size_bytes = 0;
    char *text = file_read_whole(path.text, MAX_SHEET_BYTES, &size_bytes, error);
    bool read =
        text && ini_file_parse(path.text, text, size_bytes, read_line, &(sheet_reader){sheet, false}, error);
    free(text);
    return read;
}

const char *answers_find(const answer_sheet *sheet, const char *question) {
    const char *text = NULL;
    for (uint32_t i = 0; i < sheet->answer_count; i++)
        if (same_name(sheet->answers[i].question, question)) text = sheet->answers[i].text;
    return text;
}
