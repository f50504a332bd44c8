/* A lab: a directory of a handout, a starter in text or C or both, their inputs, and lab.ini, which says how
 * work is graded. The built-in labs are such directories, embedded in the program. docs/teaching.md has the
 * keys. */
#ifndef TBDR_LAB_LAB_H
#define TBDR_LAB_LAB_H

#include "lab/trial.h"
#include "lab/units.h"

#define LAB_DEFINITION_FILE "lab.ini"
#define LAB_ANSWERS_FILE "answers.ini"

enum { LAB_FORMAT = 2, MAX_LAB_CHECKS = 32, LAB_NAME_BYTES = 64, LAB_TEXT_BYTES = 512 };

typedef enum check_kind { CHECK_PICTURE, CHECK_BUDGET, CHECK_QUESTION } check_kind;

/* One section of lab.ini, and one line of a grade. Formulas are those of lab/formula.h. */
typedef struct lab_check {
    check_kind kind;
    char name[LAB_NAME_BYTES];
    char text[LAB_TEXT_BYTES];    /* a question, or the hint that goes with a failure */
    char measure[LAB_TEXT_BYTES]; /* a formula: what a budget limits, or a question's answer */
    char called[LAB_TEXT_BYTES];  /* a budget's measure in words, for messages; may be empty */
    char at_least[LAB_TEXT_BYTES];
    char at_most[LAB_TEXT_BYTES];
    char options[LAB_TEXT_BYTES];      /* with which the starter is drawn to answer a question */
    char unit[UNIT_TEXT_BYTES];        /* of a question's answer; may be empty */
    char required_for[LAB_NAME_BYTES]; /* another budget, whose points are forfeit if this one fails */
    double tolerance;                  /* a picture's, in 8-bit steps; an answer's, as a share of the truth */
    double points;
    bool required; /* failing it forfeits the points of the picture and of every budget */
} lab_check;

typedef struct lab {
    char name[LAB_NAME_BYTES];
    char title[LAB_TEXT_BYTES];
    char summary[LAB_TEXT_BYTES];
    char options[LAB_TEXT_BYTES]; /* for every drawing, such as a device */
    uint32_t width;
    uint32_t height;
    uint32_t largest_width; /* of a picture that the files in text cover; 0 for any */
    uint32_t largest_height;
    uint32_t frame_count;
    uint64_t memory_bytes; /* the most that a scene, or its compiler, may take */
    uint64_t work_limit;   /* the most instructions in a frame, or the set-up, of a scene in text */
    bool has_starter[LANGUAGE_COUNT];
    lab_check checks[MAX_LAB_CHECKS]; /* the picture is the first */
    uint32_t check_count;
    file_set files;
    bool from_directory; /* not built in */
} lab;

/* Copies the name of a built-in lab, in the order of a course. False past the last. */
bool lab_built_in_name(size_t index, char name[LAB_NAME_BYTES]);

/* Each gives null on failure. The second takes a built-in lab's name, or else a directory. */
lab *lab_open_built_in(const char *name, problem *error);
lab *lab_open(const char *name_or_directory, problem *error);
void lab_close(lab *course_lab);

/* Whether one of the check's formulas holds this text. */
bool check_mentions(const lab_check *check, const char *text);

/* Text, if the lab has a starter in it. */
lab_language lab_usual_language(const lab *course_lab);

/* Applies options as a command line spells them: "--arch tbr --size 640x360". */
bool lab_apply_options(scene_options *options, const char *text, problem *error);

/* The last part of a directory's real name, so that "." and "work/" have one too. */
void directory_name(const char *directory, char name[LAB_NAME_BYTES]);

#endif
