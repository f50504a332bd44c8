/* One pass that runs a fragment shader on every pixel, for tests that bring their own shader. */
#ifndef TESTS_SUPPORT_FULL_SCREEN_H
#define TESTS_SUPPORT_FULL_SCREEN_H

#include "testing.h"

/* Needs no vertex buffer: three vertices make one triangle over the picture, at depth 0.5. Varying 0 is a
 * vvec2 that runs from 0 to 1, right and down. */
tbdr_render_pipeline_desc full_screen_pipeline(const tbdr_shader *fragment);

/* Shows texture slot 0, sampled at that varying. */
const tbdr_shader *full_screen_textured(void);

/* Begins a pass that clears and stores `target`, and chooses the pipeline. */
void full_screen_begin(tbdr_device *device, tbdr_pipeline pipeline, tbdr_texture target);

/* Draws the triangle and ends the pass. */
tbdr_error full_screen_end(tbdr_device *device);

#endif
