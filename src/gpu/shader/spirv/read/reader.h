/* What the files of the SPIR-V reader share.
 *
 * The reader goes through the instructions as if it ran them, and keeps what each id *means* so far. A
 * vector, matrix, array or struct means a flat list of scalar values, and a pointer means a place, so neither
 * is left in the code. A function that is called twice is read twice. */
#ifndef TBDR_SHADER_SPIRV_READ_READER_H
#define TBDR_SHADER_SPIRV_READ_READER_H

#include "shader/spirv/ir.h"
#include "shader/spirv/read/module.h"

enum { WORD_SIZE = sizeof(uint32_t), HALF_SIZE = sizeof(uint16_t) };

/* ---- Types ---- */

typedef enum type_kind {
    TYPE_OTHER,
    TYPE_NUMBER,
    TYPE_VECTOR,
    TYPE_MATRIX,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_POINTER,
    TYPE_IMAGE,
    TYPE_SAMPLER,
    TYPE_SAMPLED_IMAGE
} type_kind;

typedef struct spirv_type spirv_type;

typedef struct struct_member {
    const spirv_type *type;
    uint32_t first_word;
    const decorations *decorated;
} struct_member;

struct spirv_type {
    type_kind kind;
    tbdr_number_type number;   /* of its scalars, or of an image's texels */
    const spirv_type *element; /* what it holds or points to; never null */
    uint32_t length;           /* components, columns, elements or members; 0 if a buffer's size decides */
    uint32_t words;            /* its scalars, up to a cap that is past every limit */
    uint32_t depth;
    const struct_member *members;
    const char *lacking; /* what tbdr lacks that a value of it would need; or null */
    decorations decorated;
    SpvDim dimension; /* the rest are an image's */
    bool arrayed;
    bool multisampled;
    bool storage;
};

static inline bool is_float_type(const spirv_type *type) {
    return type->number == TBDR_NUMBER_FLOAT || type->number == TBDR_NUMBER_HALF;
}

/* ---- Values and places ---- */

typedef struct composite {
    const spirv_type *type;
    uint32_t first; /* in the reader's `scalars` */
} composite;

/* A scalar is a vector of one. */
typedef struct vector {
    uint32_t count;
    ir_value at[4];
} vector;

typedef enum space {
    SPACE_NONE,
    SPACE_VARIABLE, /* a lane's own, which inputs and outputs are too */
    SPACE_TABLE,    /* an array that only ever holds one constant */
    SPACE_SHARED,
    SPACE_UNIFORM,
    SPACE_STORAGE,
    SPACE_HANDLE, /* a texture, image or sampler, loaded or not */
    SPACE_TEXEL   /* of a storage image, for an atomic */
} space;

typedef struct pointer {
    space space;
    const spirv_type *type; /* of what lies there */
    uint32_t subject;       /* the variable, the id of the table's constant, or the binding */
    ir_address address;
    uint32_t is_filled;          /* of a table: a variable that is true once its constant has been stored */
    ir_value element;            /* in an array of bindings */
    uint32_t arrays_of_bindings; /* how many of the next indices choose that element */
    const decorations *layout;   /* of the block member that it is in */
    uint32_t first_name;         /* a debugger's name for the word at `name_offset_bytes`; or 0 */
    uint32_t name_offset_bytes;
    uint32_t sampler; /* a binding, if one has been joined to the texture */
    ir_value sampler_element;
    ir_value texel[3];
} pointer;

typedef enum meaning_kind {
    MEANS_NOTHING,
    MEANS_TYPE,
    MEANS_VALUE,
    MEANS_POINTER,
    MEANS_BLOCK,
    MEANS_FUNCTION,
    MEANS_FILE
} meaning_kind;

typedef struct meaning {
    const spirv_type *type;
    meaning_kind kind;
    uint32_t index; /* into the list of that kind; of a block, its place in its function */
    /* What outlasts a call. A variable's home, a phi's variable, a constant's place among the tables, or the
     * function that a block is in. */
    uint32_t lasting;
    uint32_t first_name;
    uint32_t table; /* of a variable: the id of the only constant that it holds; or 0 */
} meaning;

typedef struct spirv_function spirv_function;
typedef spirv_function *function_pointer;

typedef struct reader {
    translation *t;
    shader_ir *ir;
    const tbdr_shader_desc *desc;
    module module;
    meaning *meanings; /* by id */
    LIST_OF(ir_value) scalars;
    LIST_OF(pointer) pointers;
    LIST_OF(function_pointer) functions;
    LIST_OF(tbdr_shader_source) sources;
    uint32_t exit_label;
    uint32_t call_depth;
} reader;

static inline uint32_t word(const reader *r, const instruction *in, uint32_t n) {
    return word_operand(&r->module, in, n);
}

/* An id that the module does not define has id 0's. */
static inline meaning *meaning_of(const reader *r, uint32_t id) {
    return &r->meanings[id < r->module.id_count ? id : 0];
}

/* ---- read.c ---- */

/* Any instruction of a block but its branch. */
void read_instruction(reader *r, const instruction *in);
void read_line(const reader *r, const instruction *in);

/* Refuses the module unless it is a shader of that stage. */
bool require_stage(const reader *r, tbdr_stage stage, const char *for_what);

/* The same for writing to a buffer or an image. */
bool require_stores(const reader *r);

/* Each function below that takes an instruction and returns a bool returns whether it is one of its
 * family. */

/* ---- types.c ---- */

bool read_type(reader *r, const instruction *in);
const spirv_type *type_named(const reader *r, uint32_t id);

/* Gives the type back, or refuses one that no value or variable of a lane may have. */
const spirv_type *require_value_type(const reader *r, const spirv_type *type);

/* Element or member n, and its first word. It refuses an n that the type lacks. */
const spirv_type *part_of_type(const reader *r, const spirv_type *type, uint32_t n, uint32_t *first_word);

/* ---- values.c ---- */

bool read_constant(reader *r, const instruction *in);
bool read_composite_operation(reader *r, const instruction *in);

composite value_named(const reader *r, uint32_t id);
ir_value scalar_in(const reader *r, composite value, uint32_t n);
vector vector_operand(const reader *r, const instruction *in, uint32_t n);
ir_value scalar_operand(const reader *r, const instruction *in, uint32_t n);
uint32_t constant_named(const reader *r, uint32_t id);

/* A result is the scalars that have been pushed since `first`, which was then the count of `scalars`. */
void push_scalar(reader *r, ir_value value);
void push_vector(reader *r, vector v);
void define_pushed(reader *r, const instruction *in, uint32_t first);
void define_value(reader *r, const instruction *in, composite value);
void define_vector(reader *r, const instruction *in, vector v);
static inline vector one_scalar(ir_value value) { return (vector){1, {value}}; }

/* ---- arithmetic.c, geometry.c and glsl_functions.c ---- */

bool read_arithmetic(reader *r, const instruction *in);
bool read_matrix_operation(reader *r, const instruction *in);
bool read_geometric_function(reader *r, const instruction *in, uint32_t function);
void read_extended_instruction(reader *r, const instruction *in);

/* Component by component. A scalar stands for a vector of any size. */
vector each_of_three(const reader *r, operation op, vector a, vector b, vector c);
static inline vector each_of_two(const reader *r, operation op, vector a, vector b) {
    return each_of_three(r, op, a, b, one_scalar(0));
}
static inline vector each_of_one(const reader *r, operation op, vector a) {
    return each_of_two(r, op, a, one_scalar(0));
}

/* The same on an instruction's operands from `first` on, which must be of the kind of number that it
 * takes. */
typedef enum number_class { TAKES_ANY, TAKES_FLOATS, TAKES_INTEGERS, TAKES_BOOLEANS } number_class;
vector each_of_operands(const reader *r, operation op, number_class takes, const instruction *in,
                        uint32_t first);

/* ---- functions.c ---- */

/* Inlines the function. `call` is null for the entry point. */
void read_call(reader *r, uint32_t function, const instruction *call);

/* ---- variables.c ---- */

void find_tables(reader *r);
void fill_table(const reader *r, const pointer *table);
void read_local_variable(reader *r, const instruction *in);
void read_parameter(reader *r, const instruction *in, uint32_t argument);

/* Declares a global variable at its first use. */
pointer pointer_named(reader *r, uint32_t id);
void define_pointer(reader *r, uint32_t id, pointer p);

/* Sets a word of a lane's variable, and tells a debugger. */
void set_variable_word(const reader *r, const pointer *p, uint32_t word, ir_value value);

/* ---- pointers.c and blocks.c ---- */

bool read_memory_operation(reader *r, const instruction *in);
bool read_atomic(reader *r, const instruction *in);
void store_pushed(reader *r, pointer p, uint32_t first);

/* The place of element or member n. */
pointer part_of_pointer(const reader *r, pointer p, uint32_t n);

/* Bytes from one element or component to the next. */
uint32_t stride_of(const pointer *p);

/* A scalar or vector in a block or in workgroup memory. */
vector load_from_block(const reader *r, const pointer *p);
void store_to_block(const reader *r, const pointer *p, vector value);

/* ---- interface.c and bindings.c ---- */

void fill_input(reader *r, uint32_t id, const pointer *variable);
void read_interpolation(reader *r, const instruction *in, tbdr_varying_place place);
void write_output(reader *r, uint32_t id);

/* Makes `p`, whose type is set, lead to a new binding. */
void bind_variable(reader *r, const instruction *variable, pointer *p);

/* ---- images.c and subgroups.c ---- */

bool read_image_operation(reader *r, const instruction *in);
bool read_subgroup_operation(reader *r, const instruction *in);

/* gl_SubgroupEqMask and its kin. */
ir_value subgroup_mask(shader_ir *ir, SpvBuiltIn which);

#endif
