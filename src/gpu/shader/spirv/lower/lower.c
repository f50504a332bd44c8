/* The whole of tbdr's optimiser. It is small on purpose: the counts of a shader follow from rules that the
 * manual can state, and from no other tool's version. */
#include "shader/spirv/lower/lower.h"

#include "shader/spirv/lower/passes.h"

static void emit_shader(shader_ir *ir, lowered_shader *lowered) {
    ir->info = &lowered->info;
    if (!failed(ir->t)) close_loops(ir);
    if (!failed(ir->t)) describe_interface(ir);
    for (uint32_t form = 0; form < 2 && !failed(ir->t); form++) {
        const bool is_traced = form == 1;
        const register_plan plan = plan_registers(ir, is_traced);
        if (!is_traced) ir->info->registers = plan.most_live;
        if (!failed(ir->t)) emit_code(ir, &plan, is_traced, is_traced ? &lowered->traced : &lowered->plain);
    }
}

void lower_shader(shader_ir *ir, const tbdr_shader_desc *desc, lowered_shader *whole,
                  lowered_shader *position) {
    /* The second simplify() finds what the first could not see round a loop. */
    static void (*const passes[])(shader_ir *) = {
        find_flow,        promote_variables,   simplify,       simplify, find_loops,
        remove_dead_code, find_uniform_values, fuse_multiplies};
    for (size_t n = 0; n < COUNT_OF(passes) && !failed(ir->t); n++) {
        ir->t->place = (source_place){0};
        passes[n](ir);
    }
    if (!failed(ir->t)) choose_slots(ir, desc);
    if (position && !failed(ir->t)) {
        shader_ir part;
        drop_varyings(ir, &part);
        position->info = whole->info;
        memset(position->info.outputs, 0, sizeof position->info.outputs);
        emit_shader(&part, position);
    }
    emit_shader(ir, whole);
}
