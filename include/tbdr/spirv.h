/* Shaders made from SPIR-V, the binary form that GLSL, HLSL and WGSL compile to. A pipeline takes one
 * wherever it takes a shader written in C, and may mix the two kinds. docs/glsl.md says what is supported and
 * counted.
 *
 * A module is not trusted: it is either refused with a reason, or runs within its bindings. */
#ifndef TBDR_SPIRV_H
#define TBDR_SPIRV_H

#include "observer.h"

enum {
    TBDR_MAX_SPIRV_BYTES = 16 << 20,
    /* Words in one value or variable, and in all the arrays that a lane indexes at once. */
    TBDR_MAX_PRIVATE_WORDS = 16384,
    /* Scalar operations, once every call is inlined. */
    TBDR_MAX_SHADER_OPERATIONS = 2 << 20,
    /* The slot of an input attachment that reads depth, with stencil as its second component. */
    TBDR_DEPTH_INPUT_SLOT = TBDR_MAX_COLOR_ATTACHMENTS,
    /* This slot plus n is not in tile memory: the input attachment loads its pixel from texture slot n. */
    TBDR_TEXTURE_INPUT_SLOT = 16
};

/* What must be bound to a shader, and which call binds it. */
typedef enum tbdr_binding_kind {
    TBDR_BINDING_UNIFORMS,        /* a uniform block: tbdr_set_uniforms() or tbdr_set_uniform_buffer() */
    TBDR_BINDING_PUSH_CONSTANTS,  /* the same calls, and the same slots */
    TBDR_BINDING_STORAGE,         /* a buffer block: tbdr_set_storage_buffer() */
    TBDR_BINDING_TEXTURE,         /* tbdr_set_texture(); also an image that a vertex shader loads */
    TBDR_BINDING_SAMPLER,         /* one that is declared apart from its texture: tbdr_set_sampler() */
    TBDR_BINDING_STORAGE_TEXTURE, /* any other shader's image: tbdr_set_storage_texture() */
    TBDR_BINDING_INPUT_ATTACHMENT /* nothing is bound: its slot is the colour attachment that it reads */
} tbdr_binding_kind;

/* A member of a block: a scalar, vector or matrix, or an array of those. */
typedef struct tbdr_block_member {
    const char *name;
    tbdr_number_type type;
    uint32_t rows; /* a vector's components; 0 for a struct or an array of arrays, which are not described */
    uint32_t columns;
    uint32_t elements; /* 1 if it is no array; 0 if the buffer's size decides */
    uint32_t offset_bytes;
    uint32_t element_stride_bytes;
    uint32_t matrix_stride_bytes; /* from column to column, or from row to row if `row_major` */
    bool row_major;
} tbdr_block_member;

typedef struct tbdr_shader_binding {
    tbdr_binding_kind kind;
    const char *name;       /* the variable's; empty if it has none */
    const char *block_name; /* the block's own; empty if it is no block */
    uint32_t set;
    uint32_t binding;
    uint32_t attachment_index; /* an input attachment's `input_attachment_index` */
    uint32_t count;            /* an array takes this many slots in a row */
    uint32_t slot;
    bool written;

    /* Blocks */
    uint32_t size_bytes; /* without an array whose length the buffer decides */
    const tbdr_block_member *members;
    uint32_t member_count;

    /* Textures, images and input attachments */
    tbdr_number_type texel_type;
    uint32_t dimensions; /* 1, 2 or 3; 2 for a cube; 0 for a texel buffer */
    bool cube;
    bool arrayed;
    bool multisampled;
    bool compares; /* it is used for depth comparisons; a sampler says so too */
} tbdr_shader_binding;

/* An attribute, varying or colour. An array, matrix or struct is one of these for each location. */
typedef struct tbdr_shader_location {
    const char *name; /* the variable's; empty if it has none */
    tbdr_number_type type;
    tbdr_varying varying; /* `components` is 0 where the shader has nothing */
} tbdr_shader_location;

typedef struct tbdr_shader_source {
    const char *file;
    const char *text; /* null unless the module holds it */
} tbdr_shader_source;

typedef struct tbdr_shader_info {
    const char *name;
    tbdr_stage stage;
    uint32_t flags;     /* tbdr_shader_flags bits, found from the code */
    uint32_t registers; /* the most 32-bit values that a lane holds at once; two 16-bit floats share one */
    uint32_t workgroup_size[3];
    uint32_t workgroup_memory_bytes;
    const tbdr_shader_binding *bindings; /* only those that it uses, in the module's order */
    uint32_t binding_count;
    tbdr_shader_location inputs[TBDR_MAX_VARYINGS];  /* only those that it reads */
    tbdr_shader_location outputs[TBDR_MAX_VARYINGS]; /* all that it declares */
    const tbdr_shader_source *sources;
    uint32_t source_count;
} tbdr_shader_info;

/* The value of the specialisation constant with that `constant_id`, as its bits. */
typedef struct tbdr_specialization {
    uint32_t id;
    uint32_t bits;
} tbdr_specialization;

typedef struct tbdr_shader_desc {
    const char *label; /* its name in reports and errors [the entry point's] */
    const void *spirv; /* not needed after the call */
    size_t size_bytes;
    const char *entry; /* the entry point's name [the module's first] */
    const tbdr_specialization *constants;
    uint32_t constant_count;
    /* Called once for each binding that the shader uses, and returns its slot. It may not call the device.
     * Without it the slot is the `binding` number, whatever the set; push constants take the last uniform
     * slot, and an input attachment its `input_attachment_index`. */
    uint32_t (*choose_slot)(void *user, tbdr_stage stage, const tbdr_shader_binding *binding);
    void *user;
    /* Entry points of different stages may share a name. Bit n allows one of tbdr_stage n [any stage]. */
    uint32_t stages;
} tbdr_shader_desc;

/* Writes the new shader to *shader, or null on failure. It belongs to this device, and goes with it. */
TBDR_API tbdr_error tbdr_create_shader(tbdr_device *device, const tbdr_shader **shader,
                                       const tbdr_shader_desc *desc);

/* Destroys such a shader, outside a pass and after the pipelines that use it. Null is allowed. */
TBDR_API tbdr_error tbdr_destroy_shader(tbdr_device *device, const tbdr_shader *shader);

/* What the shader takes and gives, for as long as it lives. Null for a shader written in C. */
TBDR_API const tbdr_shader_info *tbdr_get_shader_info(const tbdr_shader *shader);

#endif
