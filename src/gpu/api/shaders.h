/* What the two kinds of pipeline ask of shaders.c as they are created. */
#ifndef TBDR_API_SHADERS_H
#define TBDR_API_SHADERS_H

#include "api/device.h"

/* If the pipeline has no `position` shader, and the device's compiler has derived one, takes that. */
void adopt_position_part(render_pipeline *pipeline);

/* Publishes a finished pipeline, which then keeps its shaders from being destroyed; or else frees it. */
tbdr_error publish_pipeline(tbdr_device *device, subject who, object *pipeline, tbdr_pipeline *handle);

#endif
