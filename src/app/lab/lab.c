/* Finds a lab's files, in the program or in a directory, and reads lab.ini through one table of keys. */
#include "lab/lab.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/bits.h"
#include "support/files.h"
#include "support/ini_file.h"
#include "support/spelling.h"

/* The directories of labs/, in the order of a course. */
static const char built_in_labs[] = "loadstore|overdraw|divergence|deferred|textures|scan|occupancy|phone";

/* The default leaves room for the checker itself in a container of 768 MB, which is what Gradescope gives. */
enum { DEFAULT_MEMORY_BYTES = 512 << 20, LEAST_MEMORY_BYTES = 256 << 20 };

enum { DEFAULT_WORK_LIMIT = 100000000, FIRST_FORMAT_WITH_TEXT = 2 };

/* ---- lab.ini ---- */

typedef struct definition_reader {
    lab *course_lab;
    lab_check *check; /* null in [lab] */
    bool in_section;
    uint32_t format;
} definition_reader;

static bool copy_text(char *to, size_t size_bytes, const char *text, problem *error) {
    if (strlen(text) >= size_bytes)
        return problem_set(error, "this is longer than %zu bytes", size_bytes - 1);
    memcpy(to, text, strlen(text) + 1);
    return true;
}

/* A key that is repeated goes on, so that a long text can take several lines. */
static bool add_text(char to[LAB_TEXT_BYTES], const char *text, problem *error) {
    char joined[2 * LAB_TEXT_BYTES];
    snprintf(joined, sizeof joined, "%s%s%s", to, *to ? " " : "", text);
    return copy_text(to, LAB_TEXT_BYTES, joined, error);
}

static bool parse_amount(const char *text, double *amount, problem *error) {
    char *end = NULL;
    *amount = strtod(text, &end);
    if (end != text && *end == '%') *amount /= 100, end++;
    if (end != text && !*end && *amount >= 0 && *amount <= 1e6) return true;
    return problem_set(error, "\"%s\" is not a number from 0 to 1000000", text);
}

static bool parse_memory(const char *text, uint64_t *size_bytes, problem *error) {
    int64_t value = 0;
    if (!parse_integer(text, LEAST_MEMORY_BYTES, INT64_C(1) << 40, &value, error))
        return problem_append(error, "; give a size of at least 256 MiB, such as 2 GiB");
    *size_bytes = (uint64_t)value;
    return true;
}

static bool parse_work(const char *text, uint64_t *instructions, problem *error) {
    int64_t value = 0;
    if (!parse_integer(text, 1, INT64_MAX, &value, error)) return false;
    *instructions = (uint64_t)value;
    return true;
}

static bool parse_unit(const char *text, char to[UNIT_TEXT_BYTES], problem *error) {
    if (unit_read(text, &(unit){0})) return copy_text(to, UNIT_TEXT_BYTES, text, error);
    return problem_set(
        error, "\"%s\" is not a unit; write it in words, such as bytes/pixel, MiB/s, groups or %%", text);
}

static bool read_lab_key(definition_reader *in, const ini_line *line, problem *error) {
    enum { FORMAT, TITLE, SUMMARY, OPTIONS, SIZE, LARGEST, FRAMES, WORK, MEMORY };
    lab *out = in->course_lab;
    uint32_t key = 0;
    if (!parse_choice(line->key, "format|title|summary|options|size|largest|frames|work|memory", "key", &key,
                      error))
        return false;
    switch (key) {
    case FORMAT:
        return parse_uint32(line->value, 1, UINT32_MAX, &in->format, error) &&
               (in->format <= LAB_FORMAT || problem_set(error, "format %u needs a newer tbdr", in->format));
    case TITLE: return add_text(out->title, line->value, error);
    case SUMMARY: return add_text(out->summary, line->value, error);
    case OPTIONS: return add_text(out->options, line->value, error);
    case SIZE: return parse_size(line->value, &out->width, &out->height, error);
    case LARGEST: return parse_size(line->value, &out->largest_width, &out->largest_height, error);
    case FRAMES: return parse_uint32(line->value, 1, MAX_TRIAL_FRAMES, &out->frame_count, error);
    case WORK: return parse_work(line->value, &out->work_limit, error);
    default: return parse_memory(line->value, &out->memory_bytes, error);
    }
}

static bool read_check_key(lab_check *check, const ini_line *line, problem *error) {
    static const char *const keys[] = {
        [CHECK_PICTURE] = "tolerance|points|hint",
        [CHECK_BUDGET] = "measure|called|at_most|at_least|points|required|required_for|hint",
        [CHECK_QUESTION] = "text|options|answer|unit|tolerance|points",
    };
    const struct {
        const char *key;
        char *text;
    } texts[] = {{"hint", check->text},       {"text", check->text},       {"measure", check->measure},
                 {"answer", check->measure},  {"at_most", check->at_most}, {"at_least", check->at_least},
                 {"options", check->options}, {"called", check->called}};
    uint32_t unused = 0;
    if (!parse_choice(line->key, keys[check->kind], "key", &unused, error)) return false;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (same_name(line->key, texts[i].key)) return add_text(texts[i].text, line->value, error);
    if (same_name(line->key, "unit")) return parse_unit(line->value, check->unit, error);
    if (same_name(line->key, "required_for"))
        return copy_text(check->required_for, sizeof check->required_for, line->value, error);
    if (same_name(line->key, "required")) return parse_switch(line->value, &check->required, error);
    return parse_amount(line->value, same_name(line->key, "points") ? &check->points : &check->tolerance,
                        error);
}

static bool begin_check(definition_reader *in, check_kind kind, const char *name, problem *error) {
    lab *out = in->course_lab;
    if (!*name) return problem_set(error, "this section needs a name, as in [budget traffic]");
    if (kind == CHECK_QUESTION && strpbrk(name, " \t=:;#[\"'"))
        return problem_set(error,
                           "a question's name is a key of " LAB_ANSWERS_FILE ", so it must be one word");
    if (out->check_count == MAX_LAB_CHECKS)
        return problem_set(error, "a lab has at most %d checks", MAX_LAB_CHECKS);
    for (uint32_t i = 0; i < out->check_count; i++)
        if (same_name(out->checks[i].name, name)) return problem_set(error, "\"%s\" names two checks", name);
    in->check = &out->checks[out->check_count++];
    *in->check = (lab_check){.kind = kind, .points = 1, .tolerance = 0.01};
    return copy_text(in->check->name, sizeof in->check->name, name, error);
}

static bool begin_section(definition_reader *in, const char *section, problem *error) {
    enum { LAB, PICTURE, BUDGET, QUESTION };
    char word[LAB_NAME_BYTES];
    size_t length = strcspn(section, " \t");
    snprintf(word, sizeof word, "%.*s", (int)length, section);
    const char *name = section + length + strspn(section + length, " \t");
    uint32_t kind = 0;
    if (!parse_choice(word, "lab|picture|budget|question", "section", &kind, error)) return false;
    in->in_section = true;
    in->check = kind == PICTURE ? &in->course_lab->checks[0] : NULL;
    return kind < BUDGET || begin_check(in, kind == BUDGET ? CHECK_BUDGET : CHECK_QUESTION, name, error);
}

static bool read_line(void *user, const ini_line *line, problem *error) {
    definition_reader *in = user;
    if (line->section) return begin_section(in, line->section, error);
    if (!in->in_section) return problem_set(error, "start the file with [lab]");
    return in->check ? read_check_key(in->check, line, error) : read_lab_key(in, line, error);
}

static bool has_budget(const lab *course_lab, const char *name) {
    for (uint32_t i = 0; i < course_lab->check_count; i++)
        if (course_lab->checks[i].kind == CHECK_BUDGET && same_name(course_lab->checks[i].name, name))
            return true;
    return false;
}

static bool check_is_complete(const lab *course_lab, const lab_check *check, problem *error) {
    if (*check->required_for && !has_budget(course_lab, check->required_for))
        return problem_set(error, "[budget %s] is required for \"%s\", but no budget has that name",
                           check->name, check->required_for);
    if (check->kind == CHECK_BUDGET && (!*check->measure || !(*check->at_most || *check->at_least)))
        return problem_set(error, "[budget %s] needs a measure, and at_most or at_least", check->name);
    if (check->kind == CHECK_QUESTION && (!*check->text || !*check->measure))
        return problem_set(error, "[question %s] needs a text and an answer", check->name);
    return true;
}

static bool find_starters(lab *out, uint32_t format, problem *error) {
    const bool has_frame = file_set_find(&out->files, LAB_FRAME_FILE) != NULL;
    out->has_starter[LANGUAGE_TEXT] = has_frame && format >= FIRST_FORMAT_WITH_TEXT;
    out->has_starter[LANGUAGE_C] = file_set_find(&out->files, LAB_SCENE_FILE) != NULL;
    if (out->has_starter[LANGUAGE_TEXT])
        return file_set_find(&out->files, LAB_INPUTS_FILE) ||
               problem_set(error,
                           "the inputs of " LAB_FRAME_FILE " must stand beside it, as " LAB_INPUTS_FILE);
    if (out->has_starter[LANGUAGE_C]) return true;
    if (has_frame) return problem_set(error, "a starter in text needs format = %d", FIRST_FORMAT_WITH_TEXT);
    return problem_set(error, "the starter, " LAB_FRAME_FILE " or " LAB_SCENE_FILE ", must stand beside it");
}

static bool read_definition(lab *out, const char *path, problem *error) {
    const embedded_file *file = file_set_find(&out->files, LAB_DEFINITION_FILE);
    if (!file)
        return problem_set(error, "%s is missing; `tbdr lab new LAB DIR --lecturer` makes a lab", path);
    out->width = 640;
    out->height = 360;
    out->frame_count = 3;
    out->memory_bytes = DEFAULT_MEMORY_BYTES;
    out->work_limit = DEFAULT_WORK_LIMIT;
    out->checks[out->check_count++] = (lab_check){.name = "picture", .points = 1, .required = true};
    definition_reader in = {.course_lab = out};
    if (!ini_file_parse(path, file->bytes, file->size_bytes, read_line, &in, error)) return false;

    bool complete = in.format != 0 || problem_set(error, "[lab] needs the line: format = %d", LAB_FORMAT);
    for (uint32_t i = 0; complete && i < out->check_count; i++) {
        lab_check *check = &out->checks[i];
        complete = check_is_complete(out, check, error);
        if (check->kind == CHECK_QUESTION && !*check->unit) unit_of_question(check->text, check->unit);
    }
    complete = complete && find_starters(out, in.format, error);
    if (!*out->title) snprintf(out->title, sizeof out->title, "%s", out->name);
    return complete || ini_file_blame(path, 0, error);
}

/* ---- Opening ---- */

bool lab_built_in_name(size_t index, char name[LAB_NAME_BYTES]) {
    return choice_at(built_in_labs, (uint32_t)index, name, LAB_NAME_BYTES);
}

/* `directory` is null for the built-in lab at `index`. */
static lab *open_lab(const char *directory, uint32_t index, problem *error) {
    lab *out = calloc(1, sizeof *out);
    if (!out) {
        problem_out_of_memory(error);
        return NULL;
    }
    out->from_directory = directory != NULL;
    if (directory)
        directory_name(directory, out->name);
    else
        lab_built_in_name(index, out->name);
    file_path prefix = path_join(directory ? directory : out->name, "");
    file_path definition = path_join(prefix.text, LAB_DEFINITION_FILE);
    const directory_filter everything = {.limit_bytes = UINT64_MAX};
    bool found = directory ? protect_directory(directory, error) &&
                                 file_set_put_directory(&out->files, directory, &everything, error)
                           : file_set_put_table(&out->files, "", embedded_labs, prefix.text, error);
    if (found && read_definition(out, definition.text, error)) return out;
    error->usage = false;
    lab_close(out);
    return NULL;
}

lab *lab_open_built_in(const char *name, problem *error) {
    uint32_t index = 0;
    return parse_choice(name, built_in_labs, "lab", &index, error) ? open_lab(NULL, index, error) : NULL;
}

lab *lab_open(const char *name, problem *error) {
    uint32_t index = 0;
    file_path definition = path_join(name, LAB_DEFINITION_FILE);
    if (!parse_choice(name, built_in_labs, "lab", &index, error))
        return strchr(name, '/') || path_is_directory(name) ? open_lab(name, 0, error) : NULL;
    if (!path_exists(definition.text)) return open_lab(NULL, index, error);
    /* Grading by the wrong one of the two would go unnoticed. */
    problem_usage(error,
                  "\"%s\" is both a built-in lab and a lab in this directory; write ./%s for the second",
                  name, name);
    return NULL;
}

void lab_close(lab *course_lab) {
    if (course_lab) file_set_free(&course_lab->files);
    free(course_lab);
}

bool check_mentions(const lab_check *check, const char *text) {
    return strstr(check->measure, text) || strstr(check->at_least, text) || strstr(check->at_most, text);
}

lab_language lab_usual_language(const lab *course_lab) {
    return course_lab->has_starter[LANGUAGE_TEXT] ? LANGUAGE_TEXT : LANGUAGE_C;
}

bool lab_apply_options(scene_options *options, const char *text, problem *error) {
    char words[LAB_TEXT_BYTES], *rest = NULL;
    snprintf(words, sizeof words, "%s", text);
    for (char *word = strtok_r(words, " \t", &rest); word;) {
        if (strncmp(word, "--", 2) != 0)
            return problem_set(error, "options: \"%s\" does not start with --", word);
        char *next = strtok_r(NULL, " \t", &rest);
        bool has_value = next && strncmp(next, "--", 2) != 0;
        if (!options_set(options, word + 2, has_value ? next : "on", error))
            return problem_prefix(error, "options: ");
        word = has_value ? strtok_r(NULL, " \t", &rest) : next;
    }
    return true;
}

void directory_name(const char *directory, char name[LAB_NAME_BYTES]) {
    char real[PATH_MAX];
    snprintf(name, LAB_NAME_BYTES, "%.*s", LAB_NAME_BYTES - 1,
             base_name(realpath(directory, real) ? real : directory));
}
