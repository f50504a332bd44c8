#include "state/shader_core.h"

bool cores_init(core_array *array, const tbdr_device_desc *desc) {
    array->threads = thread_pool_create(&desc->allocator, desc->threads);
    array->pool = array->threads;
    array->cores = heap_allocate(&desc->allocator, desc->threads * sizeof *array->cores);
    if (!array->threads || !array->cores) return false;
    while (array->count < desc->threads) {
        shader_core *const core = &array->cores[array->count++];
        core->context.loop_limit = desc->loop_limit;
        core->first_faulty_item = &array->first_faulty_item;
        core->shortcuts = !desc->general_paths_only;
        core->textures.log = &core->log;
        core->textures.counters = core->counts.counters;
        if (!request_log_init(&core->log, &desc->allocator, &desc->profile)) return false;
    }
    return true;
}

void cores_destroy(core_array *array, const tbdr_allocator *heap) {
    thread_pool_destroy(array->threads);
    for (uint32_t i = 0; i < array->count; i++) request_log_destroy(&array->cores[i].log);
    heap_release(heap, array->cores);
}

void cores_begin_pass(core_array *array, const tbdr_observer *observer) {
    array->pool = observer ? NULL : array->threads;
    atomic_store(&array->first_faulty_item, UINT32_MAX);
    for (uint32_t i = 0; i < array->count; i++) {
        shader_core *const core = &array->cores[i];
        core->counts = (work_counts){0};
        core->fault = (work_fault){0};
        core->context.fault = (tbdr_shader_fault){0};
        core->observer = core->textures.observer = observer;
        core->log.traced = observer && observer->transfer;
        core->log.out_of_memory = false;
    }
}

tbdr_error cores_check(core_array *array, work_fault *fault) {
    tbdr_error error = TBDR_OK;
    for (uint32_t i = 0; i < array->count; i++) {
        const shader_core *const core = &array->cores[i];
        if (core->fault.fault.message && core->fault.work_item == atomic_load(&array->first_faulty_item)) {
            *fault = core->fault;
            return TBDR_ERROR_SHADER_FAULT;
        }
        if (core->log.out_of_memory) error = TBDR_ERROR_OUT_OF_MEMORY;
    }
    return error;
}

void cores_end_pass(core_array *array, tbdr_pass_stats *pass) {
    for (uint32_t i = 0; i < array->count; i++) {
        const work_counts *const counts = &array->cores[i].counts;
        for (uint32_t c = 0; c < TBDR_COUNTER_COUNT; c++) pass->counters[c] += counts->counters[c];
        for (uint32_t stage = 0; stage < TBDR_STAGE_COUNT; stage++) {
            tbdr_lane_stats *const lanes = &pass->lanes[stage];
            lanes->groups += counts->lanes[stage].groups;
            lanes->issued += counts->lanes[stage].issued;
            lanes->used_slots += counts->lanes[stage].used_slots;
            lanes->helper_slots += counts->lanes[stage].helper_slots;
            lanes->total_slots = lanes->issued * TBDR_LANES;
        }
        request_log_match(&array->cores[0].log, &array->cores[i].log);
    }
    for (uint32_t i = 1; i < array->count; i++) request_log_match(&array->cores[i].log, &array->cores[0].log);
}

bool core_begin_work(shader_core *core, uint32_t work_item) {
    core->work_item = work_item;
    return work_item < atomic_load_explicit(core->first_faulty_item, memory_order_relaxed);
}

void core_bind(shader_core *core, const char *pipeline, shader_bindings bindings) {
    static const uint8_t nothing[TBDR_UNIFORM_UNIT_BYTES];
    core->pipeline = pipeline;
    core->bindings = bindings;
    UNROLLED for (uint32_t slot = 0; slot < TBDR_MAX_UNIFORM_SLOTS; slot++) {
        const buffer_view *const view = &bindings.uniforms->slots[slot];
        core->context.uniforms[slot].bytes = view->bytes ? view->bytes : nothing;
        core->context.uniforms[slot].size_bytes = view->size_bytes;
    }
}

static void note_fault(shader_core *core, const tbdr_shader *shader) {
    core->fault = (work_fault){core->context.fault, shader, core->pipeline, core->work_item};
    unsigned first = atomic_load(core->first_faulty_item);
    while (core->work_item < first &&
           !atomic_compare_exchange_weak(core->first_faulty_item, &first, core->work_item)) {
    }
}

bool core_begin_groups(shader_core *core, uint32_t first, uint32_t end) {
    tbdr_shader_context *const context = &core->context;
    context->first_group = first;
    context->end_group = end;
    context->issued = context->used_slots = context->helper_slots = 0;
    return !core->fault.fault.message;
}

void core_end_groups(shader_core *core, const tbdr_shader *shader, uint32_t count) {
    const tbdr_shader_context *const context = &core->context;
    tbdr_lane_stats *const lanes = &core->counts.lanes[shader->stage];
    lanes->groups += count;
    lanes->issued += context->issued;
    lanes->used_slots += context->used_slots;
    lanes->helper_slots += context->helper_slots;
    if (UNLIKELY(context->fault.message != NULL)) note_fault(core, shader);
}

void core_run(shader_core *core, const tbdr_shader *shader, uint32_t first, uint32_t end) {
    if (!core_begin_groups(core, first, end)) return;
    (OBSERVES(core, instruction) ? shader->run_traced : shader->run)(&core->context);
    core_end_groups(core, shader, end - first);
}

void core_end_run(shader_core *core) {
    UNROLLED for (uint32_t slot = 0; slot < TBDR_MAX_UNIFORM_SLOTS; slot++) {
        tbdr_uniform_binding *const binding = &core->context.uniforms[slot];
        if (binding->units_read == 0) continue;
        const buffer_view *const view = &core->bindings.uniforms->slots[slot];
        FOR_EACH_BIT (unit,
                      binding->units_read & low_bits(divide_up(view->size_bytes, TBDR_UNIFORM_UNIT_BYTES)))
            log_read_line(
                &core->log, (memory_port){view->resource, TBDR_STREAM_UNIFORM},
                (uint32_t)((view->address + unit * TBDR_UNIFORM_UNIT_BYTES) >> core->log.line_shift));
        binding->units_read = 0;
    }
    log_end_run(&core->log);
}
