/* A recorded draw: its pipeline, fitted to the pass, and all that was bound or set when it was called. */
#ifndef TBDR_STATE_DRAW_H
#define TBDR_STATE_DRAW_H

#include <stdatomic.h>

#include "shader/bindings.h"
#include "state/pipeline.h"
#include "state/render_pass.h"

/* How a draw writes one colour attachment. */
typedef struct color_write {
    uint32_t word_bits[4]; /* of each word of a texel, those that the write mask lets through */
    float constant[4];     /* the blend constant, within the format's range */
    uint32_t first_row;    /* of the four of the shader's outputs that it takes */
    bool blends;
    bool every_channel;
    bool replaces; /* the old texel does not matter */
} color_write;

/* The samples that some draws have got past every test, and where that count goes when the pass ends. */
typedef struct occlusion_query {
    _Atomic uint64_t samples; /* every thread adds its tiles' */
    buffer_view result;
    struct occlusion_query *earlier;
} occlusion_query;

/* What the set_ commands of a pass have said. */
typedef struct dynamic_state {
    float viewport_origin[2];
    float viewport_size[2];
    float min_depth;    /* of the near plane */
    float max_depth;    /* of the far plane */
    float lowest_depth; /* the same two, in rising order */
    float highest_depth;
    pixel_rect scissor; /* within the render area */
    float blend_constant[4];
    uint8_t stencil_references[2]; /* for front and back faces */
    occlusion_query *query;        /* or null */
} dynamic_state;

void set_depth_range(dynamic_state *dynamic, float min_depth, float max_depth);

/* A pipeline, fitted to the pass and its dynamic state. */
typedef struct draw_state {
    const render_pipeline *pipeline;
    const shader_program *fragment; /* null if running it could change nothing */
    dynamic_state dynamic;
    float screen_scale[2]; /* from NDC to subpixels */
    float screen_offset[2];
    pixel_bounds bounds; /* inside the viewport and the scissor; may be empty */
    bool tests_depth;
    bool uses_depth; /* tests or writes it */
    bool biases_depth;
    bool counts_samples; /* for a query, in a pass whose pixels have several */
    bool tests_late;     /* depth and stencil are settled only after shading */
    bool reads_tile;
    bool blends;
    bool blends_two_colors;
    bool shares_outputs; /* two attachments take the same colour */
    bool masks_samples;  /* some of the pass's samples are never covered */
    bool takes_shader_depth;
    bool writes_memory;  /* its fragment shader has stores or atomics */
    bool borrows_unit;   /* it has those or storage textures: see ../compute/unit.h */
    bool shades_hidden;  /* even a fragment that is sure to fail the tests must be shaded */
    bool trims_late;     /* they are settled first, but the shader may still keep samples from their colour */
    bool shades_samples; /* the shader runs for each sample, and the pass has several */
    bool moves_varyings; /* some are not plain: perspective-correct, and at the pixel's centre */
    uint32_t position_flags;    /* the tbdr_shader_flags of the shader that gives the positions */
    tbdr_row_set position_rows; /* what that shader gives besides varyings */
    uint32_t color_slots;       /* bit n: it writes some of colour n */
    uint32_t channels;          /* 4 bits a slot: the channels that it writes */
    tbdr_row_set output_rows;
    color_write colors[TBDR_MAX_COLOR_ATTACHMENTS];
} draw_state;

typedef struct vertex_bindings {
    buffer_view vertices[TBDR_MAX_VERTEX_BUFFERS];
    buffer_view indices;
    uint32_t index_bytes;
} vertex_bindings;

typedef struct draw {
    const draw_state *state;
    const vertex_bindings *inputs;
    binding_table bindings;
    uint32_t number;
    uint32_t first_element;   /* an index's place in the index buffer, or else a vertex */
    uint32_t primitive_count; /* of one instance */
    uint32_t first_instance;
    uint32_t instance_count;
    uint32_t base_vertex;   /* added modulo 2^32 */
    uint32_t record_number; /* within an indirect draw: gl_DrawID */
    bool indexed;
} draw;

static inline bool is_of_second_color(tbdr_blend_factor factor) {
    return factor >= TBDR_FACTOR_SRC1 && factor <= TBDR_FACTOR_ONE_MINUS_SRC1_ALPHA;
}
static inline bool needs_second_color(const tbdr_blend_component *blend) {
    return is_of_second_color(blend->src) || is_of_second_color(blend->dst);
}

static inline bool reads_primitive_index(const draw_state *state) {
    return state->pipeline->fragment.flags & TBDR_READS_PRIMITIVE_INDEX;
}

void draw_state_init(draw_state *state, const render_pass *pass, const render_pipeline *pipeline,
                     const dynamic_state *dynamic);

#endif
