/* A SPIR-V module as a list of instructions, with the place where each id is defined and what is said about
 * it. */
#ifndef TBDR_SHADER_SPIRV_READ_MODULE_H
#define TBDR_SHADER_SPIRV_READ_MODULE_H

#include <stdbool.h> /* which the spirv.h of Ubuntu 22.04 uses but does not include */

#define SPV_ENABLE_UTILITY_CODE
#include <GLSL.std.450.h>
#include <spirv.h>

#include "shader/spirv/translation.h"

typedef struct instruction {
    SpvOp op;
    uint32_t type;            /* the id of its result's type, or 0 */
    uint32_t result;          /* or 0 */
    const uint32_t *operands; /* the words after those */
    uint32_t count;
    uint32_t position; /* in words */
    uint32_t next;
} instruction;

typedef struct module_id {
    uint32_t position;    /* of the instruction that defines it, or 0 */
    uint32_t annotations; /* a list */
} module_id;

/* A name, a decoration, or the use of a group of decorations. */
typedef struct annotation {
    uint32_t position;
    uint32_t member; /* of the struct that it is about; or NOT_GIVEN, if it is about the id itself */
    uint32_t next;
} annotation;

enum { FIRST_INSTRUCTION = 5 };

typedef struct module {
    translation *t;
    const uint32_t *words; /* kept, since names and source text point into them */
    uint32_t word_count;
    uint32_t first_function; /* a position */
    module_id *ids;
    uint32_t id_count;
    LIST_OF(annotation) annotations;
} module;

/* Checks that every instruction is whole, and every id defined at most once. */
bool parse_module(module *m, translation *t, const void *bytes, size_t size_bytes);

/* Past the end, and for an id that nothing defines, these give OpNop with no operands. */
instruction instruction_at(const module *m, uint32_t position);
instruction definition_of(const module *m, uint32_t id);

/* NOLINTBEGIN(bugprone-macro-parentheses): `in` is being declared */
#define FOR_EACH_INSTRUCTION(in, m, first, end) \
    for (instruction in = instruction_at(m, first); in.position < (end) && spend((m)->t, 4); \
         in = instruction_at(m, in.next))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each refuses an instruction that has no such operand. */
uint32_t word_operand(const module *m, const instruction *in, uint32_t n);
const char *text_operand(const module *m, const instruction *in, uint32_t n);

static inline uint32_t words_of_text(const char *text) {
    return (uint32_t)(strlen(text) / sizeof(uint32_t) + 1);
}

#define NOT_GIVEN UINT32_MAX

/* What the module says about an id, or about a member of a struct. */
typedef struct decorations {
    const char *name; /* empty if it has none */
    uint64_t flags;   /* bit n: it has decoration n */
    bool non_uniform;
    uint32_t location; /* these three may be NOT_GIVEN */
    uint32_t built_in;
    uint32_t spec_id;
    uint32_t component;
    uint32_t index;
    uint32_t set;
    uint32_t binding;
    uint32_t attachment_index;
    uint32_t offset_bytes;
    uint32_t array_stride_bytes;
    uint32_t matrix_stride_bytes;
} decorations;

static inline bool is_decorated(const decorations *d, SpvDecoration with) { return d->flags >> with & 1; }

decorations decorations_of(const module *m, uint32_t id);
void decorate_members(const module *m, uint32_t id, decorations *members, uint32_t count);

/* ---- names.c ---- */

typedef enum name_family {
    NAMES_OF_Op,
    NAMES_OF_BuiltIn,
    NAMES_OF_ExecutionMode,
    NAMES_OF_ExecutionModel,
    NAMES_OF_StorageClass,
    NAMES_OF_Dim,
    NAMES_OF_GLSLstd450
} name_family;

/* Refuses the module for using that instruction, built-in or whatever, by its name in the specification. */
void refuse_by_name(translation *t, name_family family, uint32_t number);

/* The same for the first declaration that is newer than the build's spirv-headers, if there is one. */
void refuse_unknown_declaration(const module *m);

#endif
