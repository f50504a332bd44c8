/* Runs a shader through a context of its own, with no device behind it. */
#ifndef TESTS_CORE_LANE_RIG_H
#define TESTS_CORE_LANE_RIG_H

#include <tbdr/shader.h>

#include "support/testing.h"

enum { RIG_TRACE_LENGTH = 256 };

typedef struct lane_rig {
    tbdr_shader_context context;
    tbdr_shader_services services;
    tbdr_lane_row inputs[TBDR_INPUT_ROWS];
    tbdr_lane_row outputs[TBDR_OUTPUT_ROWS];
    tbdr_instruction_event trace[RIG_TRACE_LENGTH]; /* the first instructions */
    uint64_t traced;
    uint64_t traced_used_slots;
    uint64_t traced_helper_slots;
} lane_rig;

static lane_rig rig;

static inline void rig_note_instruction(tbdr_shader_context *context, const tbdr_instruction_event *event) {
    (void)context;
    if (rig.traced < RIG_TRACE_LENGTH) rig.trace[rig.traced] = *event;
    rig.traced++;
    rig.traced_used_slots += (uint64_t)__builtin_popcount(event->active & ~event->helpers & 0xffu);
    rig.traced_helper_slots += (uint64_t)__builtin_popcount(event->helpers);
}

/* Full groups, with every input provided and no output wanted. */
static inline void rig_reset(uint32_t groups) {
    memset(&rig, 0, sizeof rig);
    rig.services.trace_instruction = rig_note_instruction;
    rig.context = (tbdr_shader_context){.services = &rig.services,
                                        .end_group = groups,
                                        .inputs = rig.inputs,
                                        .outputs = rig.outputs,
                                        .inputs_provided = UINT64_MAX,
                                        .loop_limit = 100};
    memset(rig.context.live, 0xff, sizeof rig.context.live);
    memset(rig.context.present, 0xff, sizeof rig.context.present);
    for (uint32_t slot = 0; slot < TBDR_MAX_UNIFORM_SLOTS; slot++)
        rig.context.uniforms[slot].bytes = (const uint8_t *)"";
}

#define rig_set_row(row, type, ...) \
    memcpy(rig.inputs[row], (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}))

static inline uint32_t rig_output_bits(uint32_t row, uint32_t lane) {
    uint32_t bits;
    memcpy(&bits, &rig.outputs[row][lane], sizeof bits);
    return bits;
}

/* Runs both copies of the shader, which must agree with each other and with the trace. */
static inline void rig_run(const tbdr_shader *shader) {
    static tbdr_lane_row before[TBDR_OUTPUT_ROWS], traced_outputs[TBDR_OUTPUT_ROWS];
    tbdr_shader_context traced = rig.context;
    memcpy(before, rig.outputs, sizeof before);
    shader->run_traced(&traced);
    memcpy(traced_outputs, rig.outputs, sizeof before);
    memcpy(rig.outputs, before, sizeof before);
    shader->run(&rig.context);
    for (uint32_t row = 0; row < TBDR_OUTPUT_ROWS; row++)
        for (uint32_t n = 0; n < rig.context.end_group * TBDR_LANES; n++)
            if (!__builtin_isnan(rig.outputs[row][n]) || !__builtin_isnan(traced_outputs[row][n]))
                assert_memory_equal(&rig.outputs[row][n], &traced_outputs[row][n], sizeof(float));
    assert_memory_equal(rig.context.live, traced.live, sizeof traced.live);
    assert_int_equal(rig.context.fault.line, traced.fault.line);
    assert_int_equal(rig.context.issued, traced.issued);
    assert_int_equal(rig.context.issued, rig.traced);
    assert_int_equal(rig.context.used_slots, rig.traced_used_slots);
    assert_int_equal(rig.context.helper_slots, rig.traced_helper_slots);
}

/* The first elements of an output row have these very bits. */
#define assert_row(row, type, ...) \
    assert_memory_equal(rig.outputs[row], ((const type[]){__VA_ARGS__}), sizeof((const type[]){__VA_ARGS__}))

#endif
