/* Fetches vertex attributes into a shader's input rows, and bills their lines. */
#ifndef TBDR_GEOMETRY_FETCH_H
#define TBDR_GEOMETRY_FETCH_H

#include "geometry/worker.h"

/* Attributes of one buffer that are located and billed together. Several share a fetch only as a shortcut:
 * when they lie within a line's length, the lines of the first byte and the last are all that they touch. */
typedef struct attribute_fetch {
    const buffer_view *view;
    uint32_t locations;  /* a bit each */
    uint32_t first_byte; /* within an element */
    uint32_t end_byte;
    uint32_t stride_bytes;
    uint32_t element_count; /* that lie wholly inside the buffer */
    bool per_instance;
} attribute_fetch;

typedef struct fetch_plan {
    attribute_fetch fetches[TBDR_MAX_ATTRIBUTES];
    uint32_t count;
    bool billed;
} fetch_plan;

void plan_fetches(fetch_plan *plan, const geometry_worker *worker, uint32_t attributes, bool billed);

/* For a run of `groups`, from the list's vertex `first`. The context must have its live lanes. */
void fetch_attributes(geometry_worker *worker, const fetch_plan *plan, const vertex_list *vertices,
                      uint32_t first, uint32_t groups);

#endif
