/* A recorded render pass, as plain data that workers only read. */
#ifndef TBDR_STATE_RENDER_PASS_H
#define TBDR_STATE_RENDER_PASS_H

#include "state/bindings.h"
#include "state/pipeline.h"

/* Attachments are numbered by colour slot; depth comes after them. */
enum { DEPTH_SLOT = TBDR_MAX_COLOR_ATTACHMENTS, ATTACHMENT_SLOTS, COLOR_SLOT_BITS = (1 << DEPTH_SLOT) - 1 };

enum { SUBPIXEL_BITS = 8, SUBPIXELS = 1 << SUBPIXEL_BITS, MAX_SAMPLES = 4 };
enum { MAX_TILE_SIZE = 32, MIN_TILE_WIDTH = 8, MIN_TILE_HEIGHT = 4, IMR_BLOCK_SIZE = 16 };

typedef struct pass_attachment {
    surface surface;      /* of the first view */
    surface resolve;      /* its texture is null where there is none */
    uint32_t clear[4];    /* one texel */
    uint32_t loaded_bits; /* of a depth-stencil word, the aspects that are loaded; else all or none */
    uint32_t stored_bits;
    bool read_only;
} pass_attachment;

/* Tiles are numbered row by row, then by view. */
typedef struct tile_grid {
    uint32_t shift_x; /* log2 of a tile's width in pixels */
    uint32_t shift_y;
    uint32_t columns;
    uint32_t rows;
} tile_grid;

/* Pixels from `min` to `max`, both included. */
typedef struct pixel_bounds {
    int32_t min[2];
    int32_t max[2];
} pixel_bounds;

/* A comparison as one addition and one signed test: it passes where value - stored + offset < limit. */
typedef struct integer_test {
    int32_t offset;
    int32_t limit;
} integer_test;

/* A blend factor that is base + slope x the source's alpha. */
typedef struct alpha_factor {
    float base;
    float slope;
} alpha_factor;

typedef enum blend_kind {
    BLEND_NONE,
    BLEND_OVER,     /* as TBDR_BLEND_ALPHA */
    BLEND_BY_ALPHA, /* any other sum whose factors are all alpha_factors */
    BLEND_ANY,
    BLEND_KINDS
} blend_kind;

/* How a draw writes one colour attachment. */
typedef struct color_write {
    uint32_t word_bits[4];
    float constant[4];          /* the blend constant, within the format's range */
    alpha_factor factors[2][2]; /* for colour and for alpha: the source's, then the destination's */
    blend_kind blend;
    bool every_channel;
    bool replaces; /* the old texel does not matter */
} color_write;

/* What the set_ commands of a pass have said. */
typedef struct dynamic_state {
    float viewport_origin[2];
    float viewport_size[2];
    float min_depth;
    float max_depth;
    pixel_rect scissor;
    float blend_constant[4];
    uint8_t stencil_reference;
} dynamic_state;

/* A pipeline, fitted to the pass and its dynamic state. */
typedef struct draw_state {
    const render_pipeline *pipeline;
    const tbdr_shader *fragment; /* null if running it could change nothing */
    dynamic_state dynamic;
    float screen_scale[2]; /* from NDC to subpixels */
    float screen_offset[2];
    pixel_bounds bounds; /* inside the viewport and the scissor; may be empty */
    integer_test depth_test;
    integer_test stencil_tests[2]; /* front, back */
    int32_t depth_direction;       /* -1 if only lower depths can win, 1 if only higher ones, else 0 */
    bool tests_depth;
    bool uses_depth; /* tests or writes it */
    bool biases_depth;
    bool tests_late; /* depth and stencil are settled only after shading */
    bool reads_tile;
    bool blends;
    uint32_t color_slots; /* bit n: it writes some of colour n */
    uint32_t channels;    /* 4 bits a slot: the channels that it writes */
    uint64_t output_rows;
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
    shader_bindings bindings;
    uint32_t number;
    uint32_t first_element;   /* an index's place in the index buffer, or else a vertex */
    uint32_t primitive_count; /* of one instance */
    uint32_t first_instance;
    uint32_t instance_count;
    uint32_t base_vertex; /* added modulo 2^32 */
    bool indexed;
} draw;

typedef struct render_pass {
    pass_attachment attachments[ATTACHMENT_SLOTS];
    uint32_t slots; /* bit n: attachment n is there */
    uint32_t width;
    uint32_t height;
    uint32_t samples;
    uint32_t views;
    tbdr_arch arch;
    uint64_t chunk_bytes; /* the most of the parameter buffer that one chunk's vertices should take */
    tile_grid grid;
    const draw *draws;
    size_t draw_count;
} render_pass;

HOT_INLINE uint32_t pass_tile_count(const render_pass *pass) {
    return pass->grid.columns * pass->grid.rows * pass->views;
}
HOT_INLINE surface surface_of_view(surface first, uint32_t view) {
    return (surface){first.texture, first.level, first.layer + view};
}

/* How far a pixel's samples lie from its centre at most, in subpixels, along either axis. */
HOT_INLINE int32_t sample_reach(uint32_t samples) { return samples == 1 ? 0 : 3 * SUBPIXELS / 8; }

/* The bytes of colour, all samples, that one pixel takes in tile memory. */
uint32_t pass_color_bytes(const render_pass *pass);

/* Halves the profile's tile, height first, until the colour attachments fit its memory. False if they do not
 * fit the smallest tile. */
bool pass_choose_grid(render_pass *pass, const tbdr_profile *profile);

void draw_state_init(draw_state *state, const render_pass *pass, const render_pipeline *pipeline,
                     const dynamic_state *dynamic);

#endif
