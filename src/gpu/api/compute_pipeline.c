/* Validating and creating compute pipelines. */
#include "api/shaders.h"

enum { DEFAULT_REGISTERS = 32 };

static tbdr_error check_workgroup(tbdr_device *device, subject who, const tbdr_compute_pipeline_desc *desc) {
    const uint32_t *const size = desc->workgroup_size,
                          most_bytes = device->desc.profile.workgroup_memory_bytes;
    if (max_u32(size[0], max_u32(size[1], size[2])) > TBDR_MAX_WORKGROUP_INVOCATIONS ||
        size[0] * size[1] * size[2] > TBDR_MAX_WORKGROUP_INVOCATIONS)
        return refuse(
            device, who, TBDR_ERROR_LIMIT,
            "a workgroup of %ux%ux%u has more than %d invocations; make it smaller, and dispatch more",
            size[0], size[1], size[2], TBDR_MAX_WORKGROUP_INVOCATIONS);
    if (desc->workgroup_memory_bytes > most_bytes)
        return refuse(
            device, who, TBDR_ERROR_LIMIT,
            "it asks for %u bytes of workgroup memory, but the device has %u; use less, or raise the "
            "profile's workgroup_memory_bytes",
            desc->workgroup_memory_bytes, most_bytes);
    if (desc->workgroup_memory_bytes % sizeof(uint32_t) != 0)
        return refuse(
            device, who, TBDR_ERROR_ALIGNMENT,
            "workgroup memory is made of 4-byte words, and it asks for %u bytes; use a multiple of 4",
            desc->workgroup_memory_bytes);
    return TBDR_OK;
}

tbdr_error tbdr_create_compute_pipeline(tbdr_device *device, tbdr_pipeline *handle,
                                        const tbdr_compute_pipeline_desc *desc) {
    if (handle) handle->id = 0;
    if (!device || !handle || !desc) return refuse_null(device, __func__);
    const subject who = subject_of(OBJECT_PIPELINE, desc->label);
    tbdr_compute_pipeline_desc complete = *desc;
    RETURN_IF_ERROR(check_shader(device, who, "compute", desc->compute, TBDR_STAGE_COMPUTE));
    if (desc->registers > TBDR_MAX_REGISTERS)
        return refuse(device, who, TBDR_ERROR_LIMIT, "it states %u registers a thread; state at most %d",
                      desc->registers, TBDR_MAX_REGISTERS);
    RETURN_IF_ERROR(link_compute_shader(device, who, &complete));
    for (uint32_t axis = 0; axis < 3; axis++)
        complete.workgroup_size[axis] = max_u32(complete.workgroup_size[axis], 1);
    if (complete.registers == 0) complete.registers = DEFAULT_REGISTERS;
    RETURN_IF_ERROR(check_workgroup(device, who, &complete));

    object *object;
    RETURN_IF_ERROR(object_create(device, OBJECT_PIPELINE, desc->label, &object));
    complete.label = object->label;
    object->pipeline.kind = TBDR_PASS_COMPUTE;
    object->pipeline.compute = (compute_pipeline){complete, program_of(desc->compute)};
    return publish_pipeline(device, who, object, handle);
}
