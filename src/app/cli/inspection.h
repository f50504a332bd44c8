/* What `tbdr render` can show instead of the plain picture, and the figures that it can draw beside it. */
#ifndef TBDR_CLI_INSPECTION_H
#define TBDR_CLI_INSPECTION_H

#include "cli/figure_options.h"

/* clang-format off */
#define INSPECTION_OPTIONS \
    {"overlay", "NAME", "paint tiles, triangles, overdraw, shaded, lanes, instructions, bytes or mip over a pass"}, \
    {"no-legend", NULL, "leave out the overlay's legend, so that the picture keeps its size"}, \
    {"legend-json", "FILE", "write the overlay's legend, or how far --stop-at-tile came, as JSON"}, \
    {"attachment", "PASS.NAME", "show an attachment as it was on chip, even a transient one"}, \
    {"stop-at-tile", "N", "show a pass after N tiles; under imr, after N triangles"}, \
    {"pass", "NAME", "the pass for those three: a label, or its place from 1 [most geometry]"}, \
    {"crop", "X,Y,W,H", "keep this rectangle of the picture"}, \
    {"zoom", "N", "enlarge N times; from 8 on, MSAA samples are marked"}, \
    {"annotate", NULL, "draw the bill beside the picture"}, \
    {"graph-svg", "FILE", "draw the pass graph"}, \
    {"roofline-svg", "FILE", "draw the passes on the device's roofline"}, \
    FIGURE_OPTIONS
/* clang-format on */

typedef struct inspection inspection;

/* Reads the options. Null on failure. */
inspection *inspection_create(const invocation *call, problem *error);
void inspection_destroy(inspection *look);

/* Before each frame: adds what the options need to *observer, which may be null and may stay so. Before the
 * first, it may draw that frame once, to learn its passes. */
bool inspection_begin_frame(inspection *look, scene_session *session, uint32_t frame,
                            const tbdr_observer **observer, problem *error);

/* After it: the picture that the options ask for, into an image as for image_resize(). */
bool inspection_picture(inspection *look, scene_session *session, image *picture, problem *error);

/* After it: the SVG figures and the legend that they ask for. */
bool inspection_save_figures(const inspection *look, const frame_report *report, problem *error);

#endif
