#include "shader/program.h"

#include "shader/native/native.h"
#include "shader/spirv/shader.h"

bool can_run_shader(const tbdr_shader *shader) { return spirv_info(shader) || native_shader_fits(shader); }

shader_program program_of(const tbdr_shader *shader) {
    if (spirv_info(shader)) return spirv_program(shader);
    return shader ? native_program(shader) : (shader_program){0};
}

const tbdr_shader_info *program_info(const shader_program *program) { return spirv_info(program->code); }

static bool has_binding(const shader_program *program, bool (*is_wanted)(const tbdr_shader_binding *)) {
    const tbdr_shader_info *const info = program_info(program);
    for (uint32_t i = 0; info && i < info->binding_count; i++)
        if (is_wanted(&info->bindings[i])) return true;
    return false;
}

static bool is_image(const tbdr_shader_binding *binding) {
    return binding->kind == TBDR_BINDING_STORAGE_TEXTURE;
}
static bool is_written(const tbdr_shader_binding *binding) { return binding->written; }

bool program_has_images(const shader_program *program) { return has_binding(program, is_image); }
bool program_writes_memory(const shader_program *program) { return has_binding(program, is_written); }
