/* The geometry phase works in *chunks*: up to 512 consecutive primitives of one draw, instance after
 * instance. Chunks are independent, so they run on any thread. */
#ifndef TBDR_GEOMETRY_SETTING_H
#define TBDR_GEOMETRY_SETTING_H

#include "shader/core.h"
#include "state/draw.h"

enum { CHUNK_PRIMITIVES = 512, CHUNK_VERTICES = 3 * CHUNK_PRIMITIVES };

/* Clip distances or an outline can give each primitive about twice the corners, so such a chunk has fewer. */
enum { CLIPPED_CHUNK_PRIMITIVES = 128 };

/* What is the same for every stage of a chunk. */
typedef struct chunk_setting {
    shader_core *core; /* which runs its shaders, logs its reads and counts its work */
    const render_pass *pass;
    const draw *draw;
    uint32_t view;
    struct fast_geometry *fast; /* null without shortcuts */
} chunk_setting;

HOT_INLINE const render_pipeline *pipeline_of(const chunk_setting *setting) {
    return setting->draw->state->pipeline;
}

/* Only an observer and a few shaders ask which primitive a triangle came from. */
HOT_INLINE bool keeps_sources(const chunk_setting *setting) {
    return setting->core->observer || reads_primitive_index(setting->draw->state);
}

#endif
