/* Pipelines: shaders and the fixed-function state around them.
 *
 * A pipeline names no attachment format or sample count. It takes them from the pass that it draws in, so
 * one pipeline serves every `--format` and `--samples`. */
#ifndef TBDR_PIPELINE_H
#define TBDR_PIPELINE_H

#include "resource.h"

typedef struct tbdr_pipeline {
    uint64_t id;
} tbdr_pipeline;

/* Defined by the macros of <tbdr/shader.h>. It must outlive the pipelines that use it. */
typedef struct tbdr_shader tbdr_shader;

/* What a shader must declare. The first few decide whether the depth test can come first and shading can be
 * put off, and the others ask for work that most shaders never need. So the pipeline must know them
 * beforehand. */
typedef enum tbdr_shader_flags {
    /* Fragment shaders */
    TBDR_DISCARDS = 1 << 0,
    TBDR_WRITES_DEPTH = 1 << 1,
    TBDR_READS_TILE = 1 << 2,
    TBDR_WRITES_SAMPLE_MASK = 1 << 3,
    /* Depth and stencil are tested and written first, whatever the shader does. Its own depth is ignored. */
    TBDR_EARLY_TESTS = 1 << 4,
    TBDR_PER_SAMPLE = 1 << 5, /* it runs once for each sample, and may ask which */
    TBDR_READS_SAMPLE_MASK = 1 << 6,
    TBDR_READS_POINT_COORD = 1 << 7,
    TBDR_READS_PRIMITIVE_INDEX = 1 << 8,
    /* Vertex shaders. Where a pipeline has a `position` shader, these outputs are taken from that. */
    TBDR_WRITES_POINT_SIZE = 1 << 9,
    TBDR_WRITES_CLIP_DISTANCES = 1 << 10,
    TBDR_WRITES_CULL_DISTANCES = 1 << 11
} tbdr_shader_flags;

/* A vertex has up to this many clip distances, and as many cull distances. A point's size is in pixels. */
enum { TBDR_MAX_DISTANCES = 8, TBDR_MAX_POINT_SIZE = 1024, TBDR_MAX_LINE_WIDTH = 64 };

/* In an indexed strip or fan, the largest index (0xffff or 0xffffffff) starts a new one. A point is one
 * pixel wide unless its shader gives a size. */
typedef enum tbdr_topology {
    TBDR_TRIANGLE_LIST,
    TBDR_TRIANGLE_STRIP,
    TBDR_LINE_LIST,
    TBDR_LINE_STRIP,
    TBDR_POINT_LIST,
    TBDR_TRIANGLE_FAN /* triangle n has vertices n + 1, n + 2 and 0 */
} tbdr_topology;

/* What is drawn of a triangle that survives culling: all of it, its three edges, or its three corners. */
typedef enum tbdr_polygon_mode { TBDR_POLYGON_FILL, TBDR_POLYGON_LINE, TBDR_POLYGON_POINT } tbdr_polygon_mode;

typedef enum tbdr_cull_mode { TBDR_CULL_NONE, TBDR_CULL_FRONT, TBDR_CULL_BACK } tbdr_cull_mode;
typedef enum tbdr_front_face { TBDR_FRONT_CCW, TBDR_FRONT_CW } tbdr_front_face;

/* A `stride_bytes` of 0 asks for the default, so this value stands for a real stride of zero: every vertex or
 * instance reads the buffer's first element. */
#define TBDR_STRIDE_ZERO 0xffffffffu

typedef struct tbdr_vertex_buffer_layout {
    uint32_t stride_bytes; /* [up to the end of its last attribute] */
    bool per_instance;
} tbdr_vertex_buffer_layout;

/* An input of the vertex shader, read from a vertex buffer. */
typedef struct tbdr_attribute {
    tbdr_vertex_format format;
    uint32_t offset_bytes;
    uint32_t buffer; /* the vertex buffer's slot */
    /* The pipeline's `position` shader reads this attribute. Attribute 0 always counts as such. */
    bool position;
} tbdr_attribute;

/* An output of the vertex shader, which is interpolated across the triangle for the fragment shader. */
typedef struct tbdr_varying {
    uint32_t components; /* 1 to 4; 0 where there is none */
    /* Not interpolated: every fragment gets the first vertex's value, bit for bit. Integers must be flat. */
    bool flat;
    /* Rounded to a 16-bit float, which takes half as many bytes of the parameter buffer. */
    bool half;
    bool noperspective; /* linear on the screen, and not in the scene */
    /* In a pixel that the triangle covers only in part, taken at a covered sample and not at the centre. */
    bool centroid;
    bool sample; /* taken at each sample, so the fragment shader runs for each */
} tbdr_varying;

/* DEFAULT is ONE for the source and ZERO for the destination. */
typedef enum tbdr_blend_factor {
    TBDR_FACTOR_DEFAULT,
    TBDR_FACTOR_ZERO,
    TBDR_FACTOR_ONE,
    TBDR_FACTOR_SRC,
    TBDR_FACTOR_ONE_MINUS_SRC,
    TBDR_FACTOR_SRC_ALPHA,
    TBDR_FACTOR_ONE_MINUS_SRC_ALPHA,
    TBDR_FACTOR_DST,
    TBDR_FACTOR_ONE_MINUS_DST,
    TBDR_FACTOR_DST_ALPHA,
    TBDR_FACTOR_ONE_MINUS_DST_ALPHA,
    TBDR_FACTOR_SRC_ALPHA_SATURATED,
    TBDR_FACTOR_CONSTANT,
    TBDR_FACTOR_ONE_MINUS_CONSTANT,
    TBDR_FACTOR_SRC1, /* these four are of the shader's second colour, and go with its colour 0 alone */
    TBDR_FACTOR_ONE_MINUS_SRC1,
    TBDR_FACTOR_SRC1_ALPHA,
    TBDR_FACTOR_ONE_MINUS_SRC1_ALPHA,
    TBDR_FACTOR_CONSTANT_ALPHA,
    TBDR_FACTOR_ONE_MINUS_CONSTANT_ALPHA
} tbdr_blend_factor;

/* MIN and MAX take no factors: leave both at DEFAULT or ONE. */
typedef enum tbdr_blend_op {
    TBDR_BLEND_ADD,
    TBDR_BLEND_SUBTRACT,
    TBDR_BLEND_REVERSE_SUBTRACT,
    TBDR_BLEND_MIN,
    TBDR_BLEND_MAX
} tbdr_blend_op;

typedef struct tbdr_blend_component {
    tbdr_blend_factor src;
    tbdr_blend_factor dst;
    tbdr_blend_op op;
} tbdr_blend_component;

typedef struct tbdr_blend {
    tbdr_blend_component color;
    tbdr_blend_component alpha;
} tbdr_blend;

/* Initialisers for the usual tbdr_blend values. */
/* clang-format off */
#define TBDR_BLEND_ALPHA {{TBDR_FACTOR_SRC_ALPHA, TBDR_FACTOR_ONE_MINUS_SRC_ALPHA, TBDR_BLEND_ADD}, \
                          {TBDR_FACTOR_ONE, TBDR_FACTOR_ONE_MINUS_SRC_ALPHA, TBDR_BLEND_ADD}}
#define TBDR_BLEND_PREMULTIPLIED {{TBDR_FACTOR_ONE, TBDR_FACTOR_ONE_MINUS_SRC_ALPHA, TBDR_BLEND_ADD}, \
                                  {TBDR_FACTOR_ONE, TBDR_FACTOR_ONE_MINUS_SRC_ALPHA, TBDR_BLEND_ADD}}
#define TBDR_BLEND_ADDITIVE {{TBDR_FACTOR_ONE, TBDR_FACTOR_ONE, TBDR_BLEND_ADD}, \
                             {TBDR_FACTOR_ONE, TBDR_FACTOR_ONE, TBDR_BLEND_ADD}}
/* clang-format on */

/* Which channels a draw writes. Zero means all of them, so TBDR_WRITE_NONE has a bit of its own. */
typedef enum tbdr_write_mask {
    TBDR_WRITE_RED = 1,
    TBDR_WRITE_GREEN = 2,
    TBDR_WRITE_BLUE = 4,
    TBDR_WRITE_ALPHA = 8,
    TBDR_WRITE_ALL = 15,
    TBDR_WRITE_NONE = 16
} tbdr_write_mask;

typedef struct tbdr_color_target {
    tbdr_blend blend;    /* [none] */
    uint32_t write_mask; /* tbdr_write_mask bits */
    /* The attachment takes the shader's colour number `output`, and not the one of its own slot. */
    bool rerouted;
    uint32_t output;
} tbdr_color_target;

typedef enum tbdr_stencil_op {
    TBDR_STENCIL_KEEP,
    TBDR_STENCIL_ZERO,
    TBDR_STENCIL_REPLACE,
    TBDR_STENCIL_INVERT,
    TBDR_STENCIL_INCREMENT_CLAMP,
    TBDR_STENCIL_DECREMENT_CLAMP,
    TBDR_STENCIL_INCREMENT_WRAP,
    TBDR_STENCIL_DECREMENT_WRAP
} tbdr_stencil_op;

typedef struct tbdr_stencil_face {
    tbdr_compare compare;
    tbdr_stencil_op fail;
    tbdr_stencil_op depth_fail;
    tbdr_stencil_op pass;
} tbdr_stencil_face;

/* A stencil mask of 0 asks for the default, so this value stands for a real mask of zero: no bit is compared,
 * or none is written. */
enum { TBDR_STENCIL_MASK_ZERO = 0x100 };

typedef struct tbdr_stencil_state {
    tbdr_stencil_face front;
    tbdr_stencil_face back;
    uint32_t read_mask;      /* its low 8 bits count [0xff] */
    uint32_t write_mask;     /* likewise [0xff] */
    uint32_t back_read_mask; /* for back faces [the same as for front faces] */
    uint32_t back_write_mask;
} tbdr_stencil_state;

typedef struct tbdr_depth_state {
    tbdr_compare compare;
    bool write;
    int32_t bias; /* in the smallest steps of the depth format */
    /* A further bias: this, times the triangle's steepest change of depth from one pixel to the next. */
    float bias_slope_scale;
    float bias_clamp; /* [no clamp] */
    bool clamp; /* nothing is clipped at the near and far planes: depths are held to the viewport's instead */
} tbdr_depth_state;

typedef struct tbdr_render_pipeline_desc {
    const char *label;
    const tbdr_shader *vertex;
    const tbdr_shader *fragment; /* null draws depth and stencil only */
    /* Optional: a vertex shader that writes the position alone. `vertex` then runs, and its attributes are
     * fetched, only for the vertices of triangles that survive culling. */
    const tbdr_shader *position;
    tbdr_vertex_buffer_layout buffers[TBDR_MAX_VERTEX_BUFFERS];
    tbdr_attribute attributes[TBDR_MAX_ATTRIBUTES]; /* by location */
    tbdr_varying varyings[TBDR_MAX_VARYINGS];       /* by location */
    tbdr_topology topology;
    tbdr_cull_mode cull;
    tbdr_front_face front_face;
    tbdr_depth_state depth;
    tbdr_stencil_state stencil;
    tbdr_color_target colors[TBDR_MAX_COLOR_ATTACHMENTS];
    bool alpha_to_coverage;  /* from the alpha of colour 0; does nothing at one sample */
    bool sample_shading;     /* the fragment shader runs once for each sample, with its inputs taken there */
    uint32_t masked_samples; /* bit n: sample n of every pixel is never covered */
    bool never_restarts;     /* the largest index names a vertex like any other */
    tbdr_polygon_mode polygon_mode;
    float line_width; /* in pixels, from 1 to TBDR_MAX_LINE_WIDTH [1] */
} tbdr_render_pipeline_desc;

/* Writes the new handle to *pipeline, or id 0 on failure. */
TBDR_API tbdr_error tbdr_create_render_pipeline(tbdr_device *device, tbdr_pipeline *pipeline,
                                                const tbdr_render_pipeline_desc *desc);

/* Destroys a pipeline of either kind, outside a pass. Id 0 is allowed. */
TBDR_API tbdr_error tbdr_destroy_pipeline(tbdr_device *device, tbdr_pipeline pipeline);

#endif
