/* The one place where the bill and the JSON report are put together, so that every command gives the same. */
#include "cli/results.h"

#include "report/bill.h"

bool make_results(session *run, const results_request *request, problem *error) {
    const frame_report *report = session_report(run);
    if (request->text && !print_bill(request->text, report, request->everything))
        return problem_out_of_memory(error);
    if (request->json) *request->json = json_of_report(report);
    return !request->json || *request->json || problem_out_of_memory(error);
}

bool save_report_in_sequence(session *run, const char *path, problem *error) {
    json_t *document = NULL;
    return make_results(run, &(results_request){.json = &document, .keep_device = true}, error) &&
           json_save(document, path, error);
}

bool save_report(session *run, const char *path, problem *error) {
    json_t *document = NULL;
    return make_results(run, &(results_request){.json = &document}, error) &&
           json_save(document, path, error);
}
