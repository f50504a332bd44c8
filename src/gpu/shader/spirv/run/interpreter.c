/* Starting and ending a run. */
#include "shader/spirv/run/interpreter.h"

#include "shader/spirv/run/run.h"

step_function *function_of(operation op) {
    static step_function *const functions[OPERATION_COUNT] = {
        [OP_KEEP] = keep_value,
        [OP_GET] = get_word,
        [OP_SET] = set_word,
        [OP_CLEAR] = clear_variable,
        [OP_TABLE] = read_table,
        [OP_RUN_CONSTANT] = read_run_constant,
        [OP_GLOBAL_ID] = read_global_id,
        [OP_LANE_NUMBER] = read_lane_number,
        [OP_GROUP_NUMBER] = read_group_number,
        [OP_IS_HELPER] = read_is_helper,
        [OP_INTERPOLATE] = interpolate_varying,
        [OP_DISCARD] = discard,
        [OP_BARRIER] = barrier,
        [OP_GROUP_BARRIER] = group_barrier,
        [OP_UNIFORM] = read_uniform,
        [OP_BUFFER_SIZE] = read_buffer_size,
        [OP_LOAD] = load_words,
        [OP_STORE] = store_words,
        [OP_STORE_HALF] = store_half,
        [OP_ATOMIC] = atomic,
        [OP_TEXTURE] = sample_texture,
        [OP_TEXTURE_SIZE] = read_texture_size,
        [OP_TILE_READ] = read_input_attachment,
        [OP_IMAGE_LOAD] = load_image,
        [OP_IMAGE_STORE] = store_image,
        [OP_IMAGE_ATOMIC] = image_atomic,
        [OP_IMAGE_SIZE] = read_image_size,
        [OP_BALLOT] = vote,
        [OP_ANY] = vote,
        [OP_ALL] = vote,
        [OP_ELECT] = elect,
        [OP_FIRST] = read_first_lane,
        [OP_SHUFFLE] = shuffle,
        [OP_REDUCE] = reduce,
        [OP_SCAN] = scan,
    };
    return functions[op] ? functions[op] : arithmetic_function(is_arithmetic(op) ? op : OP_MOVE);
}

bool interpreter_reserve(shader_core *core, const tbdr_allocator *heap, const shader_code *code) {
    if (!core->interpreter) core->interpreter = heap_allocate(heap, sizeof *core->interpreter);
    interpreter *const m = core->interpreter;
    if (!m) return false;
    m->core = core;
    m->run = &core->run;
    m->heap = heap;
    list_groups(m, &m->one_group, 1);
    return ARRAY_RESERVE(heap, m->rows, code->rows) && ARRAY_RESERVE(heap, m->scalars, code->scalars);
}

void interpreter_destroy(interpreter *m, const tbdr_allocator *heap) {
    if (!m) return;
    heap_release(heap, m->rows.items);
    heap_release(heap, m->scalars.items);
    heap_release(heap, m->stretch_log.items);
    heap_release(heap, m);
}

const step *fault_at(interpreter *m, const step *s, const char *message) {
    const source_place place = details_of(m, s)->place;
    m->run->fault = (tbdr_shader_fault){message, m->code->sources[place.file].file, place.line, 0};
    return NULL;
}

static void zero_rows(const interpreter *m, uint64_t rows, uint32_t first_row, uint32_t first, uint32_t end) {
    FOR_EACH_BIT (row, rows)
        memset(&m->run->outputs[first_row + row][(size_t)first * TBDR_LANES], 0,
               (size_t)(end - first) * GROUP_BYTES);
}

static void begin(interpreter *m, const shader_code *code, tbdr_stage stage, uint32_t first, uint32_t end) {
    tbdr_run *const run = m->run;
    m->code = code;
    m->banks[BANK_ROWS] = (uint8_t *)m->rows.items;
    m->banks[BANK_INPUTS] = (uint8_t *)run->inputs;
    m->banks[BANK_OUTPUTS] = (uint8_t *)run->outputs;
    m->banks[BANK_SCALARS] = (uint8_t *)m->scalars.items;
    m->banks[BANK_CONSTANTS] = (uint8_t *)code->constants;
    m->first_group = first;
    m->waiting_count = 0;
    m->unsettled = m->unsettled_scalar = 0;
    m->killed = m->present = (run_mask){{0}};
    memcpy(&m->present.groups[first], &run->present[first], end - first);
    set_active(m, m->present);
    if (code->reads_built_ins && !run->has_built_ins) run->services->load_built_ins(run);
    if (stage == TBDR_STAGE_COMPUTE) return;
    zero_rows(m, run->outputs_wanted.low & ~code->rows_written.low, 0, first, end);
    zero_rows(m, run->outputs_wanted.high & ~code->rows_written.high, 64, first, end);
}

void interpret(shader_core *core, tbdr_stage stage, const shader_code *plain, const shader_code *traced,
               uint32_t first, uint32_t end) {
    interpreter *const m = core->interpreter;
    const bool is_traced = OBSERVES(core, instruction) || OBSERVES(core, assignment) ||
                           OBSERVES(core, loop) || OBSERVES(core, access) ||
                           (stage == TBDR_STAGE_COMPUTE && OBSERVES(core, group));
    if (first == 0) m->work = m->stretch_log.count = m->logged_groups = 0;
    m->logs_stretches = (core->observer || (stage == TBDR_STAGE_FRAGMENT && core->unit)) && end - first == 1;
    if (m->logs_stretches) m->log_starts[m->logged_groups++] = m->stretch_log.count;
    core->counts.tally.groups += end - first;
    begin(m, is_traced ? traced : plain, stage, first, end);
    if (is_traced)
        run_traced(m, stage);
    else
        for (const step *s = &plain->steps[1]; s;) s = s->run(m, s);
    settle_counts(m);
}
