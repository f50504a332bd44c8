#ifndef TBDR_WEB_TRIAL_H
#define TBDR_WEB_TRIAL_H

#include "lab/trial.h"

/* Draws the plan's frames in this process. Free the result whatever happens. */
bool trial_draw(trial *result, const tbdr_scene *scene, const trial_plan *plan, problem *error);

#endif
