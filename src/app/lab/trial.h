/* A trial: one scene drawn in a child process, so that its crash or endless loop cannot stop the checker.
 * For a scene in C that guards against accidents, and is no sandbox. native/trial_process.c runs it. */
#ifndef TBDR_LAB_TRIAL_H
#define TBDR_LAB_TRIAL_H

#include "drawing/texture_image.h"
#include "lab/file_set.h"
#include "lab/formula.h"
#include "lab/submission.h"
#include "runner/options.h"

enum { MAX_TRIAL_FRAMES = 8 };

typedef struct trial_plan {
    scene_options options;
    uint32_t frames[MAX_TRIAL_FRAMES]; /* drawn in turn on one device, with no warm-up: all is billed */
    uint32_t frame_count;
    uint32_t timeout_seconds;
    uint64_t memory_bytes; /* the most that the scene, or its compiler, may take */
    lab_language language;
    uint64_t work_limit; /* in instructions, for a frame or the set-up of a scene in text */
    bool observed;       /* the frames' reports get the figures of lab/observed.h, which is slower */
    bool ends_reversed;  /* the last frame runs its workgroups from the last to the first */
} trial_plan;

typedef struct trial {
    json_t *reports; /* an array: the set-up's, then each frame's */
    image pictures[MAX_TRIAL_FRAMES];
    bool host_failed; /* the failure was this computer's, and says nothing about the scene */
} trial;

/* Call it before drawing each frame. */
void trial_order_workgroups(const trial_plan *plan, uint32_t frame_index, tbdr_device *device);

scene_reports trial_reports(const trial *result, uint32_t frame_index);

void trial_free(trial *result);

#endif
