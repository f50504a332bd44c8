/* A device's SPIR-V shaders. A program may have thousands, so a pass deals only with those that it runs. */
#ifndef TBDR_SHADER_SPIRV_LIBRARY_H
#define TBDR_SHADER_SPIRV_LIBRARY_H

#include <tbdr/detail/shader_abi.h>

#include "shader/spirv/lower/lower.h"
#include "shader/spirv/shader.h"

typedef struct shader_library shader_library;

struct spirv_shader {
    tbdr_shader handle; /* first, so that one pointer is the other */
    lowered_shader code;
    uint32_t distance_varyings;
    spirv_shader *position; /* its part that gives no varyings, which lies in its memory; or null */
    pipeline_ids pipelines;
    arena memory;

    shader_library *library;
    uint32_t number;       /* in the order of creation */
    atomic_bool used;      /* it is in the library's list of those */
    shader_tally *tallies; /* by core; all zero unless it is used */
};

/* A handle is constant only to its user. */
static inline spirv_shader *spirv_of(const tbdr_shader *shader) { return (spirv_shader *)(void *)shader; }

typedef spirv_shader *shader_pointer;

struct shader_library {
    ARRAY_OF(shader_pointer) all;  /* sorted by address, so that a handle is soon found */
    ARRAY_OF(shader_pointer) used; /* by the latest pass; any thread may add one, so its count is apart */
    atomic_uint used_count;
    ARRAY_OF(uint64_t) sort_keys;
    uint32_t created;
};

/* Makes room for one more shader, after which library_add() cannot fail. */
bool library_reserve(core_array *cores, const tbdr_allocator *heap);
void library_add(shader_library *library, spirv_shader *shader);
void library_remove(shader_library *library, const tbdr_shader *shader);

/* A core counts for one shader at a time, and hands its tally in when it turns to another. */
void library_turn_to(shader_core *core, spirv_shader *shader);

#endif
