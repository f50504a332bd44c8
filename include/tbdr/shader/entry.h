/* Defining shaders and their helper functions.
 *
 * A shader's entry point loops over the groups of a run with the body inlined. There are two of them, one
 * that reports each instruction and one that does not, so the fast one tests no flag. */
#ifndef TBDR_SHADER_ENTRY_H
#define TBDR_SHADER_ENTRY_H

#include "group.h"

/* Each defines `const tbdr_shader name`, and is followed by the body in braces. A fragment shader may add
 * tbdr_shader_flags: TBDR_FRAGMENT_SHADER(leaf, TBDR_DISCARDS | TBDR_READS_TILE) { ... } */
#define TBDR_VERTEX_SHADER(name) TBDR_SHADER(, TBDR_STAGE_VERTEX, name, 0, )
#define TBDR_FRAGMENT_SHADER(...) TBDR_SHADER(, TBDR_STAGE_FRAGMENT, __VA_ARGS__, 0, )
#define TBDR_COMPUTE_SHADER(name) TBDR_SHADER(, TBDR_STAGE_COMPUTE, name, 0, )

/* The same, private to the file. */
#define TBDR_STATIC_VERTEX_SHADER(name) TBDR_SHADER(static, TBDR_STAGE_VERTEX, name, 0, )
#define TBDR_STATIC_FRAGMENT_SHADER(...) TBDR_SHADER(static, TBDR_STAGE_FRAGMENT, __VA_ARGS__, 0, )
#define TBDR_STATIC_COMPUTE_SHADER(name) TBDR_SHADER(static, TBDR_STAGE_COMPUTE, name, 0, )

/* Begins a helper function, which is always inlined: VFUNCTION vfloat square(vlanes lanes, vfloat x) { ... }
 * Call it as square(lanes, x). It is a C function, so a number must be passed as vfloat(2), and C leaves the
 * order of its arguments open: pass at most one that stores, discards or waits. */
#define VFUNCTION TBDR_FOLDED

/* ---- Machinery ---- */

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and keywords */
#define TBDR_SHADER(linkage, shader_stage, shader, shader_flags, ...) \
    TBDR_FOLDED void shader##_body(vlanes lanes); \
    static void shader##_run(tbdr_shader_context *context) { \
        TBDR_RUN(shader##_body, shader_stage, shader_flags, false); \
    } \
    static __attribute__((cold)) void shader##_run_traced(tbdr_shader_context *context) { \
        TBDR_RUN(shader##_body, shader_stage, shader_flags, true); \
    } \
    linkage const tbdr_shader shader = {TBDR_SHADER_ABI_VERSION, shader_stage, #shader, shader_flags, \
                                        shader##_run, shader##_run_traced}; \
    TBDR_FOLDED void shader##_body(vlanes lanes __attribute__((unused)))

/* Passing the turn would cost a loop its registers even where it never happens, so loops that wait are a copy of
 * their own. The compiler drops that copy if it finds no slow loop in the first, which then does the work. */
#define TBDR_RUN(body, shader_stage, shader_flags, traced) \
    tbdr_group group; \
    tbdr_begin_run(&group, context, shader_stage, shader_flags, traced); \
    for (bool waits = group.turn && context->loops_wait;; waits = false) { \
        TBDR_RUN_GROUPS_BELOW(body, waits ? 0 : context->end_group) \
        if ((shader_stage) != TBDR_STAGE_FRAGMENT || (traced) || !waits) break; \
        if (!__builtin_constant_p(group.has_slow_loop) || group.has_slow_loop) { \
            group.loops_wait = true; \
            TBDR_RUN_GROUPS_BELOW(body, context->end_group) \
            break; \
        } \
    } \
    tbdr_end_run(&group)

#define TBDR_RUN_GROUPS_BELOW(body, limit) \
    for (size_t index = context->first_group, end = limit; index < end; index = tbdr_next_group(&group)) { \
        tbdr_begin_group(&group, index); \
        body(&group); \
        if (!tbdr_end_group(&group)) break; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

TBDR_FOLDED void tbdr_borrow_uniforms(tbdr_group *lanes, uint32_t slot) {
    lanes->uniforms[slot].bytes = lanes->context->uniforms[slot].bytes;
    lanes->uniforms[slot].size_bytes = lanes->context->uniforms[slot].size_bytes;
    lanes->uniforms[slot].units_read = 0;
}

TBDR_FOLDED void tbdr_return_uniforms(const tbdr_group *lanes, uint32_t slot) {
    const uint64_t units = lanes->uniforms[slot].units_read;
    if (units) lanes->context->uniforms[slot].units_read |= units;
}

/* The slots are written out, since a loop over them would keep the whole group in memory. */
_Static_assert(TBDR_MAX_UNIFORM_SLOTS == 4, "tbdr_begin_run() and tbdr_end_run() name each slot");

TBDR_FOLDED void tbdr_begin_run(tbdr_group *lanes, tbdr_shader_context *context, tbdr_stage stage,
                                uint32_t flags, bool tracing) {
    lanes->context = context;
    lanes->turn = stage == TBDR_STAGE_FRAGMENT && !tracing ? context->turn : NULL;
    lanes->loops_wait = false;
    lanes->has_slow_loop = false;
    lanes->inputs = context->inputs;
    lanes->outputs = context->outputs;
    lanes->inputs_provided = context->inputs_provided;
    lanes->rows_to_zero = stage == TBDR_STAGE_COMPUTE ? 0 : context->outputs_wanted;
    lanes->loop_limit = context->loop_limit;
    lanes->stage = stage;
    lanes->flags = flags;
    lanes->tracing = tracing;
    lanes->issued = lanes->active_slots = lanes->used_slots = 0;
    tbdr_borrow_uniforms(lanes, 0);
    tbdr_borrow_uniforms(lanes, 1);
    tbdr_borrow_uniforms(lanes, 2);
    tbdr_borrow_uniforms(lanes, 3);
}

TBDR_FOLDED void tbdr_begin_group(tbdr_group *lanes, size_t index) {
    lanes->index = index;
    lanes->live = lanes->context->live[index];
    lanes->present = lanes->stage == TBDR_STAGE_FRAGMENT ? lanes->context->present[index] : lanes->live;
    lanes->active = lanes->in_loop = lanes->in_trip = i32x8_splat(-1);
    lanes->active_bits = lanes->present;
    lanes->has_waited = lanes->masked = lanes->slow_trip = lanes->skipping = lanes->faulted = false;
    lanes->unsettled = lanes->rows_written = 0;
    lanes->unprovided_file = NULL;
    lanes->unprovided_line = 0;
}

TBDR_FOLDED size_t tbdr_next_group(const tbdr_group *lanes) {
    return lanes->has_waited ? lanes->context->first_free_group : lanes->index + 1;
}

/* Zeroes rows in this group, and from the next to the end of the run, so that the later groups need not. */
TBDR_OUTLINE __attribute__((cold)) void tbdr_zero_rows(const tbdr_shader_context *context, uint64_t rows,
                                                       size_t group, size_t next) {
    for (; rows; rows &= rows - 1) {
        float *const row = context->outputs[__builtin_ctzll(rows)];
        memset(&row[group * TBDR_LANES], 0, sizeof(f32x8));
        memset(&row[next * TBDR_LANES], 0, (context->end_group - next) * sizeof(f32x8));
    }
}

/* Returns whether the run goes on. */
TBDR_FOLDED bool tbdr_end_group(tbdr_group *lanes) {
    tbdr_settle(lanes);
    if (TBDR_UNLIKELY(lanes->rows_to_zero & ~lanes->rows_written)) {
        tbdr_zero_rows(lanes->context, lanes->rows_to_zero & ~lanes->rows_written, lanes->index,
                       tbdr_next_group(lanes));
        lanes->rows_to_zero &= lanes->rows_written;
    }
    if (TBDR_UNLIKELY(lanes->unprovided_line))
        tbdr_fault(
            lanes, lanes->unprovided_file, lanes->unprovided_line,
            lanes->stage == TBDR_STAGE_VERTEX
                ? "the pipeline does not give this shader that attribute; add it to `attributes`, with "
                  "`position` set if a position shader reads it"
                : "the pipeline has no such varying, or one with fewer components; add it to `varyings`");
    return !lanes->faulted;
}

TBDR_FOLDED void tbdr_end_run(const tbdr_group *lanes) {
    tbdr_shader_context *context = lanes->context;
    if (lanes->has_slow_loop) context->has_slow_loop = true;
    context->issued += lanes->issued;
    context->used_slots += lanes->used_slots;
    if (lanes->stage == TBDR_STAGE_FRAGMENT) context->helper_slots += lanes->active_slots - lanes->used_slots;
    tbdr_return_uniforms(lanes, 0);
    tbdr_return_uniforms(lanes, 1);
    tbdr_return_uniforms(lanes, 2);
    tbdr_return_uniforms(lanes, 3);
}

#endif
