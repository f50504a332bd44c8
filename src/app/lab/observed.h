/* Figures for a lab's formulas that no total of the report can give, because they depend on which lane or
 * workgroup did what. A budget on an average can be met by adding needless work that looks good; these
 * cannot. docs/teaching.md defines each. */
#ifndef TBDR_LAB_OBSERVED_H
#define TBDR_LAB_OBSERVED_H

#include <jansson.h>

#include <tbdr/observer.h>

/* The key under which a trial's report holds them. */
#define OBSERVED_KEY "observed"

/* The one that takes a trial of its own, and so is added by lab/grade.c. */
#define OBSERVED_RACY_PIXELS "racy_pixels"

/* Follows the dispatches of one frame. */
typedef struct lab_probe lab_probe;

lab_probe *lab_probe_create(void); /* null without memory */
void lab_probe_destroy(lab_probe *probe);

tbdr_observer lab_probe_observer(lab_probe *probe);

/* The figures, once the frame is drawn. Null without memory. */
json_t *lab_probe_figures(const lab_probe *probe, const tbdr_frame_stats *frame);

#endif
