/* A drawn frame's results in full: its counters and bill, and what the analyses make of them. */
#ifndef TBDR_CLI_RESULTS_H
#define TBDR_CLI_RESULTS_H

#include "analysis/advice.h"
#include "report/json.h"
#include "runner/session.h"

typedef struct results_request {
    FILE *text;       /* for the bill; may be null */
    bool everything;  /* every counter in the bill */
    json_t **json;    /* receives the report; may be null */
    bool keep_device; /* draw nothing more, and take the next frame to be like this one */
} results_request;

/* Of the session's last frame. It may draw the frame after, to see which stores that one reads, and free the
 * session's device to measure advice. So after this and the next two, the session's results may be gone. */
bool make_results(scene_session *session, const results_request *request, problem *error);

/* Of a frame of another program, which cannot be drawn again. `next` is as for advise(). */
bool make_program_results(const frame_report *report, const tbdr_frame_stats *next,
                          const results_request *request, problem *error);

/* The JSON report alone, to a file. */
bool save_report(scene_session *session, const char *path, problem *error);

/* Advice on the session's last frame alone. */
bool make_advice(scene_session *session, advice_list *list, problem *error);

/* In a sequence, a frame's report waits for the next frame, which says which of its stores are read. */
typedef struct held_report {
    json_t *document;
    tbdr_frame_stats *stats;
    uint32_t frame;
    client_api api;
    advice_list advice;
    bool awaits_trials; /* they cost the session its device, so they wait for the end of the sequence */
} held_report;

bool hold_report(scene_session *session, held_report *held, problem *error);
bool advise_held_report(scene_session *session, held_report *held, problem *error); /* after the next frame */
bool measure_held_report(scene_session *session, held_report *held, problem *error);
bool save_held_report(held_report *held, const char *path, problem *error); /* and drop it */
void drop_held_report(held_report *held);

#endif
