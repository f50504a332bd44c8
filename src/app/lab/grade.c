/* Grading one submission: draw the starter and the submission on the same plan, then judge each check. */
#include "lab/grade.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "frame_file/scene.h"
#include "lab/answers.h"
#include "lab/judge.h"
#include "lab/observed.h"
#include "lab/variation.h"
#include "report/json.h"
#include "support/output.h"
#include "support/spelling.h"

/* Every thread has stacks and buffers of its own, and a container often reports all of its host's cores. With
 * a fixed number, a scene has the same memory left for itself on every computer. */
enum { TRIAL_THREADS = 2 };

/* The starter in one language. It is opened when first needed, so that neither needs the other's compiler. */
typedef struct lab_starter {
    bool ready;
    native_scene *code; /* in C */
    tbdr_scene scene;
    double truths[MAX_LAB_CHECKS]; /* the answer to each check that is a question */
    trial reference;               /* the starter's frames, if they are the same for everyone */
} lab_starter;

struct grader {
    grading_options options;
    lab *course_lab;
    const native_services *native;
    lab_starter starters[LANGUAGE_COUNT];
    lab_language language; /* of the submission in hand */
};

/* ---- Plans ---- */

/* A device's file is read by the trial's process, so this one has to be told that it is an input. */
static bool apply_options(trial_plan *plan, const char *text, problem *error) {
    if (!lab_apply_options(&plan->options, text, error)) return false;
    if (strpbrk(plan->options.device, "./")) output_protect_input(plan->options.device);
    return true;
}

/* Past the end of its buffers a starter draws less, and would pass budgets that grow with the picture. */
static bool inputs_cover(const grader *judge, uint32_t width, uint32_t height, problem *error) {
    const lab *course_lab = judge->course_lab;
    if (judge->language != LANGUAGE_TEXT || !course_lab->largest_width) return true;
    return (width <= course_lab->largest_width && height <= course_lab->largest_height) ||
           problem_set(error,
                       "a picture may be %ux%u, but " LAB_DEFINITION_FILE
                       " has largest = %ux%u; enlarge the buffers and dispatches of the inputs and the "
                       "starter, and then that line",
                       width, height, course_lab->largest_width, course_lab->largest_height);
}

static bool start_plan(trial_plan *plan, const grader *judge, problem *error) {
    const lab *course_lab = judge->course_lab;
    *plan = (trial_plan){.frame_count = 1,
                         .timeout_seconds = judge->options.timeout_seconds,
                         .memory_bytes = course_lab->memory_bytes,
                         .language = judge->language,
                         .work_limit = course_lab->work_limit};
    options_init(&plan->options);
    plan->options.threads = TRIAL_THREADS;
    plan->options.width = course_lab->width;
    plan->options.height = course_lab->height;
    return apply_options(plan, course_lab->options, error) &&
           inputs_cover(judge, largest_side(plan->options.width), largest_side(plan->options.height), error);
}

/* A student can put whatever frames they have seen into a shader's constants, so no grade in text rests on
 * the lab's own. */
static bool varies_by_student(const grader *judge) {
    return judge->options.has_seed || (judge->options.for_credit && judge->language == LANGUAGE_TEXT);
}

static bool budgets_mention(const lab *course_lab, const char *text) {
    for (uint32_t i = 0; i < course_lab->check_count; i++)
        if (course_lab->checks[i].kind == CHECK_BUDGET && check_mentions(&course_lab->checks[i], text))
            return true;
    return false;
}

static bool plan_for_student(trial_plan *plan, const grader *judge, const char *student,
                             const file_set *sources, problem *error) {
    enum { FRAME_STEP = 37 };
    if (!start_plan(plan, judge, error)) return false;
    const file_set *text = judge->language == LANGUAGE_TEXT ? sources : NULL;
    const uint32_t first_frame =
        varies_by_student(judge) ? vary_drawing(&plan->options, judge->options.seed, student, text) : 0;
    plan->frame_count = judge->course_lab->frame_count;
    plan->observed = budgets_mention(judge->course_lab, OBSERVED_KEY ".");
    for (uint32_t i = 0; i < plan->frame_count; i++) plan->frames[i] = first_frame + i * FRAME_STEP;
    return true;
}

/* ---- The lab's side ---- */

static const lab_starter *starter_of(const grader *judge) { return &judge->starters[judge->language]; }

/* Questions are about the starter at the lab's own size and seed. */
static bool measure_truth(const grader *judge, const lab_check *question, double *truth, problem *error) {
    trial_plan plan;
    trial starter = {0};
    bool measured = start_plan(&plan, judge, error) && apply_options(&plan, question->options, error) &&
                    inputs_cover(judge, plan.options.width, plan.options.height, error);
    plan.frames[0] = plan.options.frame;
    plan.observed = check_mentions(question, OBSERVED_KEY ".");
    measured = measured && judge->native->trial_of_scene(&starter, &starter_of(judge)->scene, &plan, error);
    formula_inputs inputs = {trial_reports(&starter, 0), trial_reports(&starter, 0)};
    measured = measured && formula_evaluate(question->measure, &inputs, truth, error) &&
               (isfinite(*truth) || problem_set(error, "its answer is not a finite number"));
    trial_free(&starter);
    return measured || problem_prefix(error, "question %s: ", question->name);
}

static bool draw_starter(const grader *judge, const trial_plan *plan, trial *starter, problem *error) {
    trial_plan own = *plan;
    own.observed = budgets_mention(judge->course_lab, "starter." OBSERVED_KEY ".");
    return judge->native->trial_of_scene(starter, &starter_of(judge)->scene, &own, error) ||
           problem_prefix(error, "the starter: ");
}

/* If no two students have the same frames, there is nothing to share. */
static bool draw_reference(const grader *judge, trial *reference, problem *error) {
    trial_plan plan;
    return plan_for_student(&plan, judge, "", NULL, error) &&
           (varies_by_student(judge) || draw_starter(judge, &plan, reference, error));
}

static void close_starter(grader *judge, lab_language language) {
    lab_starter *starter = &judge->starters[language];
    if (language == LANGUAGE_TEXT && starter->scene.data) frame_scene_close(&starter->scene);
    judge->native->close_scene(starter->code);
    trial_free(&starter->reference);
    *starter = (lab_starter){0};
}

static void drop_lab(grader *judge) {
    close_starter(judge, LANGUAGE_TEXT);
    close_starter(judge, LANGUAGE_C);
    lab_close(judge->course_lab);
    judge->course_lab = NULL;
}

static bool blame_lab(const grader *judge, problem *error) {
    error->usage = false;
    return problem_prefix(error, "lab %s: ", judge->course_lab->name);
}

/* Turns to the starter in that language, or to the lab's only one. */
static bool choose_starter(grader *judge, lab_language language, problem *error) {
    const lab *course_lab = judge->course_lab;
    judge->language = course_lab->has_starter[language] ? language : lab_usual_language(course_lab);
    lab_starter *starter = &judge->starters[judge->language];
    if (starter->ready) return true;
    if (judge->language == LANGUAGE_C) {
        starter->code = judge->native->open_starter(&course_lab->files, &starter->scene, error);
        starter->ready = starter->code != NULL;
    } else {
        starter->ready = judge->native->open_text_starter(&course_lab->files, course_lab->work_limit,
                                                          &starter->scene, error);
    }
    for (uint32_t i = 0; starter->ready && i < course_lab->check_count; i++)
        if (course_lab->checks[i].kind == CHECK_QUESTION)
            starter->ready = measure_truth(judge, &course_lab->checks[i], &starter->truths[i], error);
    starter->ready = starter->ready && draw_reference(judge, &starter->reference, error);
    if (starter->ready) return true;
    close_starter(judge, judge->language);
    return false;
}

/* Takes over the lab. */
static bool adopt_lab(grader *judge, lab *course_lab, problem *error) {
    drop_lab(judge);
    judge->course_lab = course_lab;
    const bool has_both = course_lab->has_starter[LANGUAGE_TEXT] && course_lab->has_starter[LANGUAGE_C];
    if (has_both || choose_starter(judge, lab_usual_language(course_lab), error)) return true;
    blame_lab(judge, error);
    drop_lab(judge);
    return false;
}

grader *grader_create(const host_table *host, const grading_options *options, problem *error) {
    if (!host->native) {
        problem_set(error, "this build cannot compile a scene in C; grade with the tbdr program");
        return NULL;
    }
    grader *judge = calloc(1, sizeof *judge);
    if (!judge) {
        problem_out_of_memory(error);
        return NULL;
    }
    judge->options = *options;
    judge->native = host->native;
    if (!options->lab) return judge;
    lab *trusted = lab_open(options->lab, error);
    if (trusted && adopt_lab(judge, trusted, error)) return judge;
    grader_destroy(judge);
    return NULL;
}

const char *grader_lab_name(const grader *judge) { return judge->course_lab->name; }

bool grader_prepare(grader *judge, lab_language language, problem *error) {
    return !judge->options.lab || choose_starter(judge, language, error) || blame_lab(judge, error);
}

void grader_destroy(grader *judge) {
    if (judge) drop_lab(judge);
    free(judge);
}

/* ---- The student's side ---- */

/* For a failure of this computer, such as a lack of memory, which must never cost a student points. */
static bool refuse_to_grade(const grade *result, const problem *cause, problem *error) {
    return problem_set(error, "cannot grade %s: %s", result->directory, cause->message);
}

/* A folder that counts as text never has its C run, even for a lab that is in C alone. */
static bool gather_sources(file_set *files, const grader *judge, const char *directory, problem *error) {
    if (!submission_gather(files, directory, judge->language, &judge->course_lab->files, error)) return false;
    return submission_language(directory) == judge->language ||
           problem_set(error,
                       "this lab is in C, and " LAB_FRAME_FILE " makes %s a submission in text; remove it",
                       directory);
}

/* Draws the submission again with its workgroups reversed, and adds the pixels that change to its reports. A
 * frame in the usual order comes first, to leave behind any flag that is never reset. A kernel that truly
 * waits for an earlier workgroup cannot finish, and so changes none. */
static bool observe_races(const grader *judge, evidence *found, const file_set *files, const grade *result,
                          problem *error) {
    trial_plan plan = *found->plan;
    plan.observed = false;
    plan.ends_reversed = true;
    if (plan.frame_count > 2) plan.frame_count = 2;
    const uint32_t last = plan.frame_count - 1;
    trial reversed = {0};
    problem failure;
    size_t count = 0, first = 0;
    if (judge->native->trial_of_files(&reversed, files, &plan, &failure))
        count = count_wrong_pixels(&reversed.pictures[last], &found->submission.pictures[last],
                                   judge->course_lab->checks[0].tolerance, &first);
    bool sound = !reversed.host_failed || refuse_to_grade(result, &failure, error);
    trial_free(&reversed);
    for (uint32_t i = 0; sound && i < found->plan->frame_count; i++) {
        json_t *figures = json_object_get(trial_reports(&found->submission, i).frame, OBSERVED_KEY);
        sound = json_object_set_new(figures, OBSERVED_RACY_PIXELS, json_of_count(count)) == 0 ||
                problem_out_of_memory(error);
    }
    return sound;
}

/* Practice is at the lab's own size, and a grade is at another. So practice also tries the largest, lest a
 * submission that fits only its own size pass now and earn nothing later. */
static bool judge_largest_picture(const grader *judge, const trial_plan *practice, const file_set *files,
                                  grade *result, problem *error) {
    trial_plan plan = *practice;
    plan.observed = false;
    plan.frame_count = 1;
    plan.options.width = largest_side(plan.options.width);
    plan.options.height = largest_side(plan.options.height);
    evidence found = {.plan = &plan, .lab_options = judge->course_lab->options};
    check_result verdict = {0};
    bool sound = draw_starter(judge, &plan, &found.starter, error);
    if (sound && judge->native->trial_of_files(&found.submission, files, &plan, &verdict.output))
        judge_picture(&judge->course_lab->checks[0], &found, &verdict);
    if (found.submission.host_failed) sound = refuse_to_grade(result, &verdict.output, error);
    if (!verdict.passed) {
        result->checks[0].passed = false;
        problem_set(&result->checks[0].output, "right at %ux%u, but you may be graded at up to %ux%u: %s",
                    practice->options.width, practice->options.height, plan.options.width,
                    plan.options.height, verdict.output.message);
    }
    trial_free(&found.starter);
    trial_free(&found.submission);
    return sound;
}

/* Judges the picture and the budgets. `files` is null if they could not be gathered. */
static bool judge_drawing(const grader *judge, const trial_plan *plan, const file_set *files, grade *result,
                          problem *error) {
    const lab *course_lab = judge->course_lab;
    evidence found = {
        .plan = plan, .lab_options = course_lab->options, .starter = starter_of(judge)->reference};
    const bool shares_starter = found.starter.reports != NULL;
    bool sound = shares_starter || draw_starter(judge, plan, &found.starter, error);
    problem *failure = &result->checks[0].output;
    bool drawn = sound && files && judge->native->trial_of_files(&found.submission, files, plan, failure);
    if (sound && !drawn && found.submission.host_failed) sound = refuse_to_grade(result, failure, error);
    if (drawn) judge_picture(&course_lab->checks[0], &found, &result->checks[0]);
    if (sound && drawn && budgets_mention(course_lab, OBSERVED_KEY "." OBSERVED_RACY_PIXELS))
        sound = observe_races(judge, &found, files, result, error);
    if (sound && result->checks[0].passed && judge->language == LANGUAGE_TEXT && !varies_by_student(judge))
        sound = judge_largest_picture(judge, plan, files, result, error);
    for (uint32_t i = 0; sound && i < course_lab->check_count; i++) {
        if (course_lab->checks[i].kind != CHECK_BUDGET) continue;
        if (drawn)
            sound = judge_budget(&course_lab->checks[i], &found, &result->checks[i], error);
        else
            problem_set(&result->checks[i].output, "not measured, because the scene did not run");
    }
    if (!shares_starter) trial_free(&found.starter);
    trial_free(&found.submission);
    return sound;
}

static bool judge_sources(const grader *judge, grade *result, problem *error) {
    file_set files = {0};
    problem *failure = &result->checks[0].output;
    errno = 0;
    const bool gathered = gather_sources(&files, judge, result->directory, failure);
    trial_plan plan;
    bool sound = gathered || errno != ENOMEM || refuse_to_grade(result, failure, error);
    sound = sound && plan_for_student(&plan, judge, result->student, &files, error) &&
            judge_drawing(judge, &plan, gathered ? &files : NULL, result, error);
    file_set_free(&files);
    if (!sound) return false;
    result->width = plan.options.width;
    result->height = plan.options.height;
    result->scene_seed = plan.options.seed;
    return true;
}

/* The first failed check without which the one at `index` earns nothing, or null. */
static const char *find_unmet_condition(const lab *course_lab, const grade *result, uint32_t index) {
    for (uint32_t i = 0; i < result->check_count; i++) {
        const lab_check *other = &course_lab->checks[i];
        if (!result->checks[i].passed &&
            (other->required || same_name(other->required_for, course_lab->checks[index].name)))
            return other->name;
    }
    return NULL;
}

/* Drawing less, or drawing on the host, is cheap: a budget pays only when all that it requires holds. */
static void award_points(const lab *course_lab, grade *result) {
    const char *unmet[MAX_LAB_CHECKS] = {NULL};
    for (uint32_t i = 0; i < result->check_count; i++) unmet[i] = find_unmet_condition(course_lab, result, i);
    for (uint32_t i = 0; i < result->check_count; i++) {
        check_result *check = &result->checks[i];
        if (unmet[i] && check->passed && check->kind != CHECK_QUESTION && check->max_score > 0)
            check->passed = problem_append(&check->output, "; no points until \"%s\" passes", unmet[i]);
        check->score = check->passed ? check->max_score : 0;
    }
}

/* Anyone can copy the common answers. Only a sheet that comes with C may go without a name, as those of
 * release 0.1.0 do. */
static bool credit_needs_own_sheet(const grader *judge, const answer_sheet *sheet) {
    const grading_options *options = &judge->options;
    return !options->common_questions &&
           (options->personal || judge->language == LANGUAGE_TEXT || *sheet->student);
}

static bool has_questions_for_credit(const lab *course_lab) {
    for (uint32_t i = 0; i < course_lab->check_count; i++)
        if (course_lab->checks[i].kind == CHECK_QUESTION && course_lab->checks[i].points > 0) return true;
    return false;
}

/* A sheet with the wrong name may be an honest mistake, so practice warns of what a graded run would do. */
static void judge_sheet(const grader *judge, const answer_sheet *sheet, grade *result) {
    const bool is_own = strcasecmp(sheet->student, result->student) == 0;
    result->sheet = !*sheet->student ? SHEET_UNNAMED : is_own ? SHEET_OWN : SHEET_OTHER;
    if (is_own || !credit_needs_own_sheet(judge, sheet) || !has_questions_for_credit(judge->course_lab))
        return;
    result->sheet_refused = judge->options.for_credit || judge->options.personal;
    problem *note = &result->sheet_note;
    if (*sheet->student)
        problem_set(note, LAB_ANSWERS_FILE " is the sheet of \"%s\"", sheet->student);
    else
        problem_set(note, LAB_ANSWERS_FILE " has no student's name");
    if (result->sheet_refused)
        problem_append(note, ", so it earns no credit; use the one that `tbdr lab new --student %s` makes",
                       result->student);
    else if (*sheet->student)
        problem_append(note, ", so it will earn credit only if you are graded by exactly that name");
    else
        problem_append(
            note,
            ", so it is for practice; for credit, use the one that `tbdr lab new --student NAME` makes");
}

static void judge_question(const grader *judge, uint32_t index, const answer_sheet *sheet, grade *result) {
    const lab_check *question = &judge->course_lab->checks[index];
    if (result->sheet_refused && question->points > 0)
        problem_set(&result->checks[index].output, "not graded, because this is not the student's own sheet");
    else
        judge_answer(question, sheet, starter_of(judge)->truths[index], judge->options.for_credit,
                     &result->checks[index]);
}

static bool grade_against_lab(const grader *judge, const answer_sheet *sheet, const problem *sheet_error,
                              grade *result, problem *error) {
    const lab *course_lab = judge->course_lab;
    memcpy(result->lab_name, course_lab->name, sizeof result->lab_name);
    result->check_count = course_lab->check_count;
    if (!sheet_error) judge_sheet(judge, sheet, result);
    if (sheet_error && has_questions_for_credit(course_lab)) result->sheet_note = *sheet_error;
    for (uint32_t i = 0; i < course_lab->check_count; i++) {
        const lab_check *check = &course_lab->checks[i];
        check_result *verdict = &result->checks[i];
        *verdict = (check_result){.kind = check->kind, .max_score = check->points};
        memcpy(verdict->name, check->name, sizeof verdict->name);
        if (check->kind != CHECK_QUESTION) continue;
        if (sheet_error)
            verdict->output = *sheet_error;
        else
            judge_question(judge, i, sheet, result);
    }
    if (!judge_sources(judge, result, error)) return false;
    award_points(course_lab, result);
    return true;
}

bool grader_grade(grader *judge, const char *directory, grade *result, problem *error) {
    memset(result, 0, sizeof *result);
    result->directory = directory;
    directory_name(directory, result->student);
    if (judge->options.student)
        snprintf(result->student, sizeof result->student, "%s", judge->options.student);

    answer_sheet sheet;
    problem sheet_error = {0};
    errno = 0;
    bool has_sheet = answers_read(&sheet, directory, &sheet_error);
    if (!has_sheet && errno == ENOMEM) return refuse_to_grade(result, &sheet_error, error);
    if (!judge->options.lab && !(judge->course_lab && same_name(judge->course_lab->name, sheet.lab_name))) {
        problem reason = sheet_error;
        if (has_sheet) problem_set(&reason, LAB_ANSWERS_FILE " names no built-in lab");
        lab *named = *sheet.lab_name ? lab_open_built_in(sheet.lab_name, &reason) : NULL;
        if (!named && errno == ENOMEM) return refuse_to_grade(result, &reason, error);
        if (!named) {
            result->checks[result->check_count++] = (check_result){.name = "lab", .output = reason};
            if (path_is_directory(directory))
                problem_append(&result->checks[0].output, "\nName the lab, or its directory, with --lab.");
            return true;
        }
        if (!adopt_lab(judge, named, error)) return false;
    }
    return (choose_starter(judge, submission_language(directory), error) &&
            grade_against_lab(judge, &sheet, has_sheet ? NULL : &sheet_error, result, error)) ||
           blame_lab(judge, error);
}
