/* Recording a compute pass, and running its dispatches. Each dispatch is a pass of its own in
 * the counters. */
#include <stdio.h>

#include <tbdr/workgroup_order.h>

#include "api/commands.h"

/* ---- Recording ---- */

tbdr_error tbdr_begin_compute_pass(tbdr_device *device, const tbdr_compute_pass_desc *desc) {
    RETURN_IF_ERROR(require_no_pass(device, __func__));
    recorder *const r = &device->recorder;
    recorder_reset(device, TBDR_PASS_COMPUTE, desc ? desc->label : NULL);
    r->dispatches.count = 0;
    r->open = true;
    return TBDR_OK;
}

static tbdr_error check_workgroups(tbdr_device *device, const dispatch *work) {
    const uint32_t *const count = work->workgroups;
    for (uint32_t axis = 0; axis < 3; axis++)
        if ((uint64_t)work->first_workgroup[axis] + count[axis] > TBDR_MAX_WORKGROUPS)
            return refuse(
                device, pass_subject(device), TBDR_ERROR_LIMIT,
                "%s dispatch of %ux%ux%u has more than %d workgroups along an axis%s; spread it over another",
                work->record.bytes ? "an indirect" : "a", count[0], count[1], count[2], TBDR_MAX_WORKGROUPS,
                work->first_workgroup[axis] ? ", with those before its first" : "");
    return TBDR_OK;
}

/* `work` comes with only its workgroups, or its record. */
static tbdr_error record_dispatch(tbdr_device *device, const char *function, dispatch work) {
    RETURN_IF_ERROR(require_open_pass(device, IN_COMPUTE_PASS, function));
    recorder *const r = &device->recorder;
    if (!r->pipeline)
        return refuse(device, pass_subject(device), TBDR_ERROR_NO_PIPELINE,
                      "a dispatch needs a compute pipeline; call tbdr_set_pipeline first");
    RETURN_IF_ERROR(check_workgroups(device, &work));
    RETURN_IF_ERROR(snapshot_bindings(device));
    if (!ARRAY_RESERVE(device->heap, r->dispatches, r->dispatches.count + 1))
        return refuse_memory(device, pass_subject(device));
    work.pipeline = &r->pipeline->compute;
    work.bindings = r->bindings_snapshot;
    r->dispatches.items[r->dispatches.count++] = work;
    return TBDR_OK;
}

static tbdr_error record_indirect_dispatch(tbdr_device *device, tbdr_buffer handle, uint64_t offset_bytes) {
    RETURN_IF_ERROR(require_open_pass(device, IN_COMPUTE_PASS, "tbdr_dispatch_indirect"));
    dispatch work = {0};
    RETURN_IF_ERROR(
        require_record(device, handle, 0, offset_bytes, WORD_BYTES, sizeof work.workgroups, &work.record));
    return record_dispatch(device, "tbdr_dispatch_indirect", work);
}

tbdr_error tbdr_dispatch(tbdr_device *device, uint32_t x, uint32_t y, uint32_t z) {
    return command_result(device, record_dispatch(device, __func__, (dispatch){.workgroups = {x, y, z}}));
}

tbdr_error tbdr_dispatch_from(tbdr_device *device, const uint32_t first[3], const uint32_t count[3]) {
    if (!first || !count) return command_result(device, refuse_null(device, __func__));
    const dispatch work = {.workgroups = {count[0], count[1], count[2]},
                           .first_workgroup = {first[0], first[1], first[2]}};
    return command_result(device, record_dispatch(device, __func__, work));
}

tbdr_error tbdr_dispatch_indirect(tbdr_device *device, tbdr_buffer buffer, uint64_t offset_bytes) {
    return command_result(device, record_indirect_dispatch(device, buffer, offset_bytes));
}

/* ---- Running ---- */

tbdr_error tbdr_reverse_workgroups(tbdr_device *device, bool reversed) {
    RETURN_IF_ERROR(require_no_pass(device, __func__));
    device->compute.reversed = reversed;
    return TBDR_OK;
}

/* An earlier dispatch of the pass may have written what this one samples. */
static tbdr_error prepare_textures(tbdr_device *device, const dispatch *work) {
    const resource_bindings *const bound = work->bindings.resources;
    for (uint32_t slot = 0; slot < TBDR_MAX_STORAGE_TEXTURE_SLOTS; slot++)
        if (bound->images[slot].texture) RETURN_IF_ERROR(give_up_blocks(device, bound->images[slot].texture));
    for (uint32_t slot = 0; slot < TBDR_MAX_TEXTURE_SLOTS; slot++) {
        if (!bound->textures[slot].texture) continue;
        RETURN_IF_ERROR(note_sampling(device, &bound->textures[slot]));
        texture_prepare_to_sample(&bound->textures[slot], device->cores.threads);
    }
    for (uint32_t slot = 0; slot < TBDR_MAX_STORAGE_TEXTURE_SLOTS; slot++)
        if (bound->images[slot].texture)
            RETURN_IF_ERROR(prepare_storage_texture(device, bound->images[slot]));
    return TBDR_OK;
}

static tbdr_error open_counters(tbdr_device *device, const dispatch *work, tbdr_pass_stats **stats) {
    const recorder *const r = &device->recorder;
    const tbdr_compute_pipeline_desc *const pipeline = &work->pipeline->desc;
    char both_labels[2 * TBDR_MAX_LABEL_BYTES];
    snprintf(both_labels, sizeof both_labels, "%s/%s", r->label, pipeline->label);
    RETURN_IF_ERROR(
        frame_open_pass(device, r->dispatches.count > 1 ? both_labels : r->label, TBDR_PASS_COMPUTE, stats));
    tbdr_dispatch_stats *const described = &(*stats)->dispatch;
    memcpy(described->workgroups, work->workgroups, sizeof described->workgroups);
    memcpy(described->workgroup_size, pipeline->workgroup_size, sizeof described->workgroup_size);
    described->workgroup_memory_bytes = pipeline->workgroup_memory_bytes;
    described->stated_registers = pipeline->registers;
    return TBDR_OK;
}

static void zero_written_targets(const dispatch *work, uint32_t targets) {
    FOR_EACH_BIT (target, targets) {
        if (target >= FIRST_IMAGE_TARGET) {
            surface image = work->bindings.resources->images[target - FIRST_IMAGE_TARGET];
            for (; image.layer < texture_layers(image.texture, image.level); image.layer++)
                surface_zero(image);
        } else {
            const buffer_view *const view = &work->bindings.resources->storage[target];
            memset(view->bytes, 0, view->size_bytes);
        }
    }
}

static tbdr_error refuse_workgroup_fault(tbdr_device *device, const dispatch_outcome *outcome) {
    const uint32_t *const id = outcome->faulty_workgroup;
    const bool may_wait =
        outcome->used_atomics && strcmp(outcome->fault.fault.message, TBDR_ENDLESS_LOOP) == 0;
    char message[MAX_MESSAGE_BYTES];
    snprintf(message, sizeof message, "in workgroup (%u, %u, %u), %s%s", id[0], id[1], id[2],
             outcome->fault.fault.message,
             may_wait ? ", and that it waits only for an earlier workgroup" : "");
    work_fault fault = outcome->fault;
    fault.fault.message = message;
    return refuse_fault(device, pass_subject(device), &fault);
}

/* The frame may outlive the shader, so it keeps its own copy of the files' names. False without memory. */
static bool list_races(tbdr_device *device, race_list races, tbdr_pass_stats *stats) {
    if (races.count == 0) return true;
    for (uint32_t i = 0; i < 2 * races.count; i++) {
        tbdr_racer *const racer = &races.items[i / 2].racers[i % 2];
        racer->file = frame_keep(device, racer->file, strlen(racer->file) + 1);
        if (!racer->file) return false;
    }
    stats->races = frame_keep(device, races.items, races.count * sizeof *races.items);
    stats->race_count = races.count;
    return stats->races != NULL;
}

/* An indirect dispatch reads its record only now, since the dispatch before it may have written that. */
static tbdr_error run_dispatch(tbdr_device *device, dispatch *work) {
    if (work->record.bytes) {
        memcpy(work->workgroups, work->record.bytes, sizeof work->workgroups);
        RETURN_IF_ERROR(check_workgroups(device, work));
    }
    const bool runs =
        !device->desc.dry_run && work->workgroups[0] && work->workgroups[1] && work->workgroups[2];
    const compute_machine machine = {&device->desc, &device->compute, &device->cores, &device->memory};
    tbdr_pass_stats *stats;
    if (runs) RETURN_IF_ERROR(prepare_textures(device, work));
    if (runs) RETURN_IF_ERROR(freeze_sampled_images(device, work));
    RETURN_IF_ERROR(open_counters(device, work, &stats));
    frame_start_pass(device, stats);
    dispatch_outcome outcome = {.error = TBDR_OK};
    if (work->record.bytes && !device->desc.dry_run)
        outcome.error = bill_record_reads(device, &(indirect_records){.first = work->record, .count = 1},
                                          TBDR_STREAM_UNIFORM);
    if (runs && outcome.error == TBDR_OK) outcome = dispatch_run(&machine, work);
    if (outcome.error == TBDR_OK && list_races(device, outcome.races, stats))
        return frame_close_pass(device, stats);
    frame_abandon_pass(device);
    zero_written_targets(work, outcome.written_targets);
    return outcome.error == TBDR_ERROR_SHADER_FAULT ? refuse_workgroup_fault(device, &outcome)
                                                    : refuse_memory(device, pass_subject(device));
}

static tbdr_error run_dispatches(tbdr_device *device) {
    const recorder *const r = &device->recorder;
    if (r->error)
        return refuse(device, pass_subject(device), r->error,
                      "one of its commands was refused, so nothing was run: %s", tbdr_error_rule(r->error));
    if (!device->desc.dry_run) RETURN_IF_ERROR(prepare_bindings(device));
    memory_note_peak(&device->memory, r->uniform_bytes);
    for (size_t i = 0; i < r->dispatches.count; i++)
        RETURN_IF_ERROR(run_dispatch(device, &r->dispatches.items[i]));
    count_uniform_upload(device);
    return TBDR_OK;
}

tbdr_error tbdr_end_compute_pass(tbdr_device *device) {
    RETURN_IF_ERROR(require_open_pass(device, IN_COMPUTE_PASS, __func__));
    const float_environment environment = float_environment_enter();
    const tbdr_error error = run_dispatches(device);
    float_environment_leave(&environment);
    device->recorder.open = false;
    arena_reset(&device->recorder.arena);
    return error;
}
