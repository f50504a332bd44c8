/* A render pipeline: its descriptor, and what follows from that alone. */
#ifndef TBDR_STATE_PIPELINE_H
#define TBDR_STATE_PIPELINE_H

#include <tbdr/detail/run.h>

#include "shader/program.h"
#include "state/vertex_format.h"

enum { MAX_VARYING_COMPONENTS = 4 * TBDR_MAX_VARYINGS };

/* A vertex's varyings as one list of scalars: the interpolated ones, then the flat ones. */
typedef struct varying_layout {
    uint8_t rows[MAX_VARYING_COMPONENTS]; /* each scalar's row in a run */
    bool half[MAX_VARYING_COMPONENTS];    /* whether it is rounded to 16 bits */
    uint32_t smooth_count;
    uint32_t count;
    tbdr_row_set row_set;     /* the rows in use */
    uint32_t parameter_bytes; /* of one vertex in the modelled parameter buffer */
    uint32_t host_floats;     /* of one vertex on the host: `count` rounded up to 4 */
} varying_layout;

typedef struct render_pipeline {
    tbdr_render_pipeline_desc desc; /* with every default filled in */
    shader_program vertex;
    shader_program position; /* each of these two has a null `run` if the pipeline has none */
    shader_program fragment;
    varying_layout varyings;
    uint32_t attributes;          /* bit n: location n has one */
    uint32_t position_attributes; /* those that the position shader reads */
    uint32_t vertex_buffers;      /* bit n: slot n is fetched */
    bool uses_stencil;
    bool writes_stencil;
} render_pipeline;

/* The descriptor must be valid. */
void render_pipeline_init(render_pipeline *pipeline, const tbdr_render_pipeline_desc *desc);

/* 3 for a triangle, 2 for a line, 1 for a point. */
static inline uint32_t topology_corners(tbdr_topology topology) {
    if (topology == TBDR_POINT_LIST) return 1;
    return topology == TBDR_LINE_LIST || topology == TBDR_LINE_STRIP ? 2 : 3;
}

/* Whether each further element makes one more primitive. A fan is a strip in that sense. */
static inline bool topology_is_strip(tbdr_topology topology) {
    return topology == TBDR_TRIANGLE_STRIP || topology == TBDR_LINE_STRIP || topology == TBDR_TRIANGLE_FAN;
}

/* Which of the shader's colours goes to this slot's attachment. */
static inline uint32_t output_for_slot(const tbdr_render_pipeline_desc *desc, uint32_t slot) {
    return desc->colors[slot].rerouted ? desc->colors[slot].output : slot;
}

#endif
