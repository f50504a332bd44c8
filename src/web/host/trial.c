/* A lab's trial, drawn in the module itself. */
#include "web/host/trial.h"

#include <stdlib.h>

#include "lab/observed.h"
#include "report/json.h"
#include "runner/session.h"

/* The runner bills frames only, so the scene is wrapped to learn what its set-up cost. */
static void (*own_setup)(const tbdr_scene_context *context);
static tbdr_frame_stats *setup_bill;

static void set_up_and_bill(const tbdr_scene_context *context) {
    if (own_setup) own_setup(context);
    free(setup_bill);
    setup_bill = tbdr_copy_frame_stats(tbdr_get_frame_stats(context->device));
}

static bool draw_picture(image *picture, scene_session *session, uint32_t frame,
                         const tbdr_observer *observer, problem *error) {
    const scene_options *const options = session_options(session);
    if (!session_draw(session, frame, observer, error) || !session_picture(session, picture, error))
        return false;
    return (picture->width == options->width && picture->height == options->height) ||
           problem_set(error, "the scene presented %ux%u pixels, not the %ux%u of its context",
                       picture->width, picture->height, options->width, options->height);
}

static bool draw_frame(trial *result, scene_session *session, const trial_plan *plan, uint32_t index,
                       problem *error) {
    lab_probe *const probe = lab_probe_create();
    if (!probe) return problem_out_of_memory(error);
    const tbdr_observer observer = lab_probe_observer(probe);
    trial_order_workgroups(plan, index, session_device(session));
    const bool drawn = draw_picture(&result->pictures[index], session, plan->frames[index],
                                    plan->observed ? &observer : NULL, error);
    if (drawn) {
        frame_report setup = *session_report(session);
        setup.stats = setup_bill;
        if (index == 0) json_push(&result->reports, setup.stats ? json_of_report(&setup) : NULL);
        json_t *report = json_of_report(session_report(session));
        if (plan->observed)
            json_put(&report, OBSERVED_KEY, lab_probe_figures(probe, session_report(session)->stats));
        json_push(&result->reports, report);
    }
    lab_probe_destroy(probe);
    return drawn && (result->reports || problem_out_of_memory(error));
}

bool trial_draw(trial *result, const tbdr_scene *scene, const trial_plan *plan, problem *error) {
    *result = (trial){.reports = json_array()};
    tbdr_scene billed = *scene;
    own_setup = scene->setup;
    billed.setup = set_up_and_bill;
    const tbdr_scene *const only = &billed;
    const host_table host = {.scenes = &only, .scene_count = 1};
    scene_session *const session = session_open(&host, &plan->options, error);
    bool drawn = session != NULL;
    for (uint32_t i = 0; drawn && i < plan->frame_count; i++)
        drawn = draw_frame(result, session, plan, i, error);
    session_close(session);
    return drawn;
}
