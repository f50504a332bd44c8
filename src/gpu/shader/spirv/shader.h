/* A shader made from SPIR-V. It goes through three folders:
 *
 *   read/    checks the module, and turns it into scalar code with no calls (ir.h)
 *   lower/   turns variables into values, drops what is dead, finds what is uniform, and gives out registers
 *   run/     interprets the result, a whole run at a time */
#ifndef TBDR_SHADER_SPIRV_SHADER_H
#define TBDR_SHADER_SPIRV_SHADER_H

#include <tbdr/spirv.h>

#include "shader/core.h"

typedef struct spirv_shader spirv_shader;

typedef struct spirv_failure {
    tbdr_error error;
    char message[640];
} spirv_failure;

/* Makes a shader that these cores can run, and that goes with them. Null on failure. If it `splits`, a
 * vertex shader that has varyings also gets a *position part*, which gives all its other outputs. */
const tbdr_shader *spirv_create(core_array *cores, const tbdr_allocator *heap, const char *label,
                                const tbdr_shader_desc *desc, bool splits, spirv_failure *failure);
void spirv_destroy(core_array *cores, const tbdr_allocator *heap, const tbdr_shader *shader);
void spirv_destroy_all(core_array *cores, const tbdr_allocator *heap);

/* Null for a shader that was written in C. */
const tbdr_shader_info *spirv_info(const tbdr_shader *shader);

/* Whether the shader is one of theirs. It does not look at the shader, which may have been destroyed. */
bool spirv_belongs_to(const core_array *cores, const tbdr_shader *shader);

/* Null if it has none, or was written in C. */
const tbdr_shader *spirv_position_part(const tbdr_shader *shader);

/* Bit n: this fragment shader expects clip or cull distances in varying n. */
uint32_t spirv_distance_varyings(const tbdr_shader *shader);

/* The ids of the pipelines that have been made with the shader, for the API to keep. Some may have gone. */
typedef ARRAY_OF(uint64_t) pipeline_ids;
pipeline_ids *spirv_pipelines(const tbdr_shader *shader);

shader_program spirv_program(const tbdr_shader *shader);

/* ---- What each shader did in a pass ---- */

void spirv_forget_tallies(core_array *cores);

/* Returns how many shaders ran. With `stats`, it also describes those, in the order of their creation. */
uint32_t spirv_gather_tallies(core_array *cores, tbdr_shader_stats *stats);

#endif
