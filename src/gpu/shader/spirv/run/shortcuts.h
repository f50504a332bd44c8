/* The way into shader/spirv/run/fast/. See base/shortcut.h. */
#ifndef TBDR_SHADER_SPIRV_RUN_SHORTCUTS_H
#define TBDR_SHADER_SPIRV_RUN_SHORTCUTS_H

#include "base/shortcut.h"
#include "shader/spirv/run/code.h"

/* As function_of(), for the commonest arithmetic: a function that knows which operands are rows. */
bool fast_choose_function(operation op, const operand operands[3], step_function **function);

#endif
