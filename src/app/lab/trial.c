/* What all hosts' trials share. */
#include "lab/trial.h"

#include <tbdr/workgroup_order.h>

void trial_order_workgroups(const trial_plan *plan, uint32_t frame_index, tbdr_device *device) {
    tbdr_reverse_workgroups(device, plan->ends_reversed && frame_index + 1 == plan->frame_count);
}

scene_reports trial_reports(const trial *result, uint32_t frame_index) {
    return (scene_reports){json_array_get(result->reports, 0),
                           json_array_get(result->reports, frame_index + 1)};
}

void trial_free(trial *result) {
    json_decref(result->reports);
    for (size_t i = 0; i < MAX_TRIAL_FRAMES; i++) image_free(&result->pictures[i]);
    *result = (trial){0};
}
