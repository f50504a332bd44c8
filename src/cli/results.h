/* A drawn frame's results in full: the ledger, and what the analyses make of it. */
#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H

#include "report/json.h"
#include "runner/session.h"

typedef struct results_request {
    FILE *text;       /* for the bill; may be null */
    bool everything;  /* every counter in the bill */
    json_t **json;    /* receives the report; may be null */
    bool keep_device; /* draw nothing more, and take the next frame to be like this one */
} results_request;

/* Of the session's last frame. It may draw the frame after, to see which stores that one reads. */
bool make_results(session *run, const results_request *request, problem *error);

/* The JSON report alone, to a file. */
bool save_report(session *run, const char *path, problem *error);

/* The same with `keep_device`, between two frames of a sequence. */
bool save_report_in_sequence(session *run, const char *path, problem *error);

#endif
