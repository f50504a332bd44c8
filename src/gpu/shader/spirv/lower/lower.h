#ifndef TBDR_SHADER_SPIRV_LOWER_LOWER_H
#define TBDR_SHADER_SPIRV_LOWER_LOWER_H

#include "shader/spirv/ir.h"
#include "shader/spirv/run/code.h"

typedef struct lowered_shader {
    tbdr_shader_info info;
    shader_code plain;
    shader_code traced;
} lowered_shader;

/* Makes both forms of the shader's code in kept memory, and completes its description, which the reader began
 * in `whole`. Unless `position` is null, it gets the part of a vertex shader that gives no varyings. */
void lower_shader(shader_ir *ir, const tbdr_shader_desc *desc, lowered_shader *whole,
                  lowered_shader *position);

#endif
