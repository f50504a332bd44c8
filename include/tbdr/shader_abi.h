/* The boundary between a compiled shader and the library. <tbdr/shader.h> hides it; no shader names it.
 *
 * Only plain arrays and a table of functions cross, never a vector type, so a shader built with other
 * compiler flags or another back end still runs. The library calls a shader with a *run*: up to
 * TBDR_RUN_GROUPS groups of one draw.
 *
 * The groups of a fragment run may take *turns*. The library then calls the shader several times with one
 * context, each time on another stack, and the calls take their groups from one supply. */
#ifndef TBDR_SHADER_ABI_H
#define TBDR_SHADER_ABI_H

#include "observer.h"
#include "stack_switch.h"

enum {
    TBDR_SHADER_ABI_VERSION = 3,
    TBDR_RUN_GROUPS = 32,
    TBDR_RUN_LANES = TBDR_RUN_GROUPS * TBDR_LANES,
    TBDR_UNIFORM_UNIT_BYTES = 64
};

/* One scalar for every lane of a run: group g has elements 8g to 8g + 7. Integers travel as their bits. The
 * padding keeps rows from sharing sets of the host's cache. */
typedef float tbdr_lane_row[TBDR_RUN_LANES + 16];

/* Component c of attribute, varying or colour n is row 4n + c. Built-in values follow. */
enum {
    /* Inputs of a vertex shader */
    TBDR_ROW_VERTEX_INDEX = 4 * TBDR_MAX_ATTRIBUTES,
    TBDR_ROW_INSTANCE_INDEX,
    /* Inputs of a fragment shader, filled by `load_built_ins` */
    TBDR_ROW_FRAG_COORD = 4 * TBDR_MAX_VARYINGS,     /* x, y, z, 1 / w */
    TBDR_ROW_FRONT_FACING = TBDR_ROW_FRAG_COORD + 4, /* all bits or none */
    TBDR_INPUT_ROWS = TBDR_ROW_INSTANCE_INDEX + 1,
    /* Outputs */
    TBDR_ROW_POSITION = 4 * TBDR_MAX_VARYINGS, /* x, y, z, w */
    TBDR_ROW_FRAG_DEPTH = 4 * TBDR_MAX_COLOR_ATTACHMENTS,
    TBDR_OUTPUT_ROWS = TBDR_ROW_POSITION + 4
};

/* What a shader declares, because the pipeline must know it before the shader runs. */
typedef enum tbdr_shader_flags {
    TBDR_DISCARDS = 1 << 0,
    TBDR_WRITES_DEPTH = 1 << 1,
    TBDR_READS_TILE = 1 << 2
} tbdr_shader_flags;

/* Names the depth attachment to `read_tile`. */
enum { TBDR_TILE_DEPTH = TBDR_MAX_COLOR_ATTACHMENTS };

typedef enum tbdr_texture_op {
    TBDR_TEXTURE_SAMPLE,       /* the level follows from the quad's derivatives, plus `level` if `biased` */
    TBDR_TEXTURE_SAMPLE_LEVEL, /* `level` is the level */
    TBDR_TEXTURE_LOAD          /* integers: x, y, layer; `level` is the level, or the sample at 4x */
} tbdr_texture_op;

typedef struct tbdr_texture_request {
    float coordinates[3][TBDR_LANES]; /* u, v and the layer of an array; or a cube's direction */
    float level[TBDR_LANES];
    float reference[TBDR_LANES];
    float result[4][TBDR_LANES];
    tbdr_texture_op op;
    uint32_t slot;
    uint32_t active;     /* bit n: lane n asks */
    uint32_t dimensions; /* how many coordinates are set, 2 or 3; with 2, an array gives layer 0 */
    bool biased;
    bool compare; /* result[0] is the filtered comparison of `reference` with the texels */
} tbdr_texture_request;

typedef struct tbdr_shader_context tbdr_shader_context;

/* A service that cannot do its work gives zeros and returns why, as a static string; otherwise null. The
 * shader then faults with its own file and line. Lanes outside `active` get unspecified values. */
typedef struct tbdr_shader_services {
    const char *(*texture)(tbdr_shader_context *context, tbdr_texture_request *request);
    /* Width, height, layers and levels of the bound texture, at its first bound level. */
    const char *(*texture_size)(tbdr_shader_context *context, uint32_t slot, int32_t size[4]);
    /* Each lane reads `count` consecutive words, 1 to 4, from its word index. */
    const char *(*load_storage)(tbdr_shader_context *context, uint32_t slot, uint32_t active,
                                const int32_t index[TBDR_LANES], uint32_t count, float result[][TBDR_LANES]);
    /* The group's own pixels of a colour attachment; or of TBDR_TILE_DEPTH, as depth and stencil. */
    const char *(*read_tile)(tbdr_shader_context *context, uint32_t group, uint32_t attachment,
                             float result[4][TBDR_LANES]);
    /* Fills the built-in input rows of a fragment run, and sets `has_built_ins`. */
    void (*load_built_ins)(tbdr_shader_context *context);
    /* Called by the traced copy of a shader alone. */
    void (*trace_instruction)(tbdr_shader_context *context, const tbdr_instruction_event *instruction);
} tbdr_shader_services;

typedef struct tbdr_uniform_binding {
    const uint8_t *bytes; /* never null */
    uint32_t size_bytes;  /* 0 if nothing is bound; reads past it give zero */
    uint64_t units_read;  /* the shader sets bit n when it reads bytes 64n to 64n + 63 */
} tbdr_uniform_binding;

typedef struct tbdr_shader_fault {
    const char *message; /* static; null while all is well */
    const char *file;
    uint32_t line;
} tbdr_shader_fault;

/* One call of a fragment shader, in a ring of them. It passes the turn by switching to `next`. */
typedef struct tbdr_turn {
    tbdr_stack stack;
    struct tbdr_turn *next;
    /* A call leaves a request and its kind in these two. When its turn comes again, the request has been
     * served, as by the `texture` service. Where `loops_wait`, it must put the server in the ring, after
     * `last_turn`. */
    tbdr_texture_request **request;
    uint32_t *request_kind; /* its slot, op, dimensions and switches, as one word; 0 once it is served */
    const char *failure;
} tbdr_turn;

struct tbdr_shader_context {
    const tbdr_shader_services *services;
    uint32_t first_group; /* take groups first_group to end_group - 1, in order, and none after a fault */
    uint32_t end_group;
    uint8_t live[TBDR_RUN_GROUPS];    /* lanes that do real work; a discard clears its lane's bit */
    uint8_t present[TBDR_RUN_GROUPS]; /* live lanes and helpers; the others are idle throughout */
    tbdr_lane_row *inputs;
    tbdr_lane_row *outputs;
    uint64_t inputs_provided; /* bit n: row n may be read; reading another is a fault */
    uint64_t outputs_wanted;  /* bit n: row n is used afterwards, so the shader zeroes what it leaves unset */
    tbdr_uniform_binding uniforms[TBDR_MAX_UNIFORM_SLOTS];
    uint32_t view;
    uint32_t loop_limit;
    bool has_built_ins;

    /* The shader adds to these. */
    uint64_t issued;
    uint64_t used_slots;
    uint64_t helper_slots;
    tbdr_shader_fault fault;

    void *stage_context; /* what a stage needs beyond this: a compute shader's workgroup */

    /* For a fragment shader */
    tbdr_turn *turn; /* of the call that is starting; null if the groups take no turns */
    tbdr_turn *last_turn;
    tbdr_turn *server;
    uint32_t first_free_group; /* a call raises it past its own group before it passes the turn */
    bool has_slow_loop;        /* the shader sets it */
    bool loops_wait;           /* pass the turn after each slow trip, too */
    uint32_t fault_group;      /* the lowest group's fault is kept */
};

struct tbdr_shader {
    uint32_t abi_version;
    tbdr_stage stage;
    const char *name;
    uint32_t flags; /* tbdr_shader_flags bits */
    void (*run)(tbdr_shader_context *context);
    void (*run_traced)(tbdr_shader_context *context); /* the same, and reports each instruction */
};

#endif
