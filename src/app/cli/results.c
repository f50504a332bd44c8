/* The one place where the bill and the JSON report are put together, so that every command gives the same. */
#include "cli/results.h"

#include <stdlib.h>

#include "analysis/dataflow.h"
#include "report/analysis_report.h"
#include "report/bill.h"
#include "runner/advice_trials.h"

/* `stats` is of a frame that the session has drawn. A failure leaves the list empty. */
static bool measure_advice(scene_session *session, uint32_t frame, const tbdr_frame_stats *stats,
                           advice_list *list, problem *error) {
    if (try_advice(session, frame, traffic_bytes(stats->dram.total), list, error)) return true;
    advice_list_free(list);
    return false;
}

static bool advise_knowing_next_frame(scene_session *session, const tbdr_frame_stats *stats,
                                      advice_list *list, problem *error) {
    problem fault = {0};
    const bool has_next = session_draw(session, session_report(session)->frame + 1, NULL, &fault);
    /* A fault in a frame that nobody asked for is no reason to fail this one. A shortage of memory is, since
     * the advice would otherwise differ from one machine to the next. */
    if (!has_next && fault.no_memory) {
        *error = fault;
        return problem_prefix(error, "drawing the next frame, to see which stores it reads: ");
    }
    return advise(list, stats, has_next ? session_stats(session) : NULL, session_hardware(session)) ||
           problem_out_of_memory(error);
}

static bool advise_on_last_frame(scene_session *session, bool keep_device, advice_list *list,
                                 problem *error) {
    const uint32_t frame = session_report(session)->frame;
    if (!advise(list, session_stats(session), NULL, session_hardware(session)))
        return problem_out_of_memory(error);
    if (keep_device) return true;
    if (!list->rests_on_next) return measure_advice(session, frame, session_stats(session), list, error);
    advice_list_free(list);
    tbdr_frame_stats *stats = tbdr_copy_frame_stats(session_stats(session));
    if (!stats) return problem_out_of_memory(error);
    const bool advised = advise_knowing_next_frame(session, stats, list, error) &&
                         measure_advice(session, frame, stats, list, error);
    free(stats);
    return advised;
}

static bool advise_in_its_words(scene_session *session, bool keep_device, advice_list *list, problem *error) {
    if (!advise_on_last_frame(session, keep_device, list, error)) return false;
    session_weed_advice(session, list);
    advice_translate(list, session_report(session)->api, false);
    return true;
}

bool make_advice(scene_session *session, advice_list *list, problem *error) {
    return advise_in_its_words(session, false, list, error);
}

/* The results come in two halves, since giving advice may cost a session its counters. */
static bool give_counters(const frame_report *report, bool forgot_warm_up, const results_request *request,
                          problem *error) {
    const bill_style style = {request->everything, forgot_warm_up};
    if (request->text && !(print_bill(request->text, report, style) &&
                           print_pass_models(request->text, report->stats, report->device)))
        return problem_out_of_memory(error);
    if (request->json) *request->json = json_of_report(report);
    return true;
}

/* Frees the list. If the advice has failed, so has the report. */
static bool give_advice_list(bool advised, advice_list *list, const results_request *request,
                             problem *error) {
    if (advised && request->text) print_advice(request->text, list);
    if (request->json) json_put(request->json, "advice", advised ? json_of_advice(list) : NULL);
    advice_list_free(list);
    return advised && (!request->json || *request->json || problem_out_of_memory(error));
}

bool make_results(scene_session *session, const results_request *request, problem *error) {
    if (!give_counters(session_report(session), session_forgot_warm_up(session), request, error))
        return false;
    advice_list list = {0};
    const bool advised = advise_in_its_words(session, request->keep_device, &list, error);
    return give_advice_list(advised, &list, request, error);
}

bool make_program_results(const frame_report *report, const tbdr_frame_stats *next,
                          const results_request *request, problem *error) {
    if (!give_counters(report, false, request, error)) return false;
    advice_list list;
    const bool advised = advise(&list, report->stats, next, report->device) || problem_out_of_memory(error);
    advice_translate(&list, report->api, true);
    return give_advice_list(advised, &list, request, error);
}

bool save_report(scene_session *session, const char *path, problem *error) {
    json_t *document = NULL;
    return make_results(session, &(results_request){.json = &document}, error) &&
           json_save(document, path, error);
}

bool hold_report(scene_session *session, held_report *held, problem *error) {
    *held = (held_report){.document = json_of_report(session_report(session)),
                          .stats = tbdr_copy_frame_stats(session_stats(session)),
                          .frame = session_report(session)->frame,
                          .api = session_report(session)->api};
    return (held->document && held->stats) || problem_out_of_memory(error);
}

bool advise_held_report(scene_session *session, held_report *held, problem *error) {
    if (!advise(&held->advice, held->stats, session_stats(session), session_hardware(session)))
        return problem_out_of_memory(error);
    session_weed_advice(session, &held->advice);
    held->awaits_trials = plan_trials(session, held->frame, &held->advice);
    return true;
}

bool measure_held_report(scene_session *session, held_report *held, problem *error) {
    return try_advice(session, held->frame, traffic_bytes(held->stats->dram.total), &held->advice, error);
}

bool save_held_report(held_report *held, const char *path, problem *error) {
    json_t *document = json_incref(held->document);
    advice_translate(&held->advice, held->api, false);
    json_put(&document, "advice", json_of_advice(&held->advice));
    drop_held_report(held);
    return json_save(document, path, error);
}

void drop_held_report(held_report *held) {
    json_decref(held->document);
    free(held->stats);
    advice_list_free(&held->advice);
    *held = (held_report){0};
}
