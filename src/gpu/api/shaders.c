/* Creating shaders from SPIR-V, and fitting a pipeline to what they declare. */
#include "api/shaders.h"

#include "shader/spirv/shader.h"

/* These ways of tiling need positions before varyings, so such a phone's compiler splits each vertex
 * shader. */
static bool splits_vertex_shaders(const tbdr_profile *profile) {
    return profile->arch != TBDR_ARCH_IMR &&
           (profile->bin_memory_bytes != 0 || profile->vertices_by_index || profile->deferred_vertex_shading);
}

tbdr_error tbdr_create_shader(tbdr_device *device, const tbdr_shader **shader, const tbdr_shader_desc *desc) {
    if (shader) *shader = NULL;
    if (!device || !shader || !desc || !desc->spirv || (desc->constant_count && !desc->constants))
        return refuse_null(device, __func__);
    char label[TBDR_MAX_LABEL_BYTES];
    copy_label(label, desc->label, "");
    const subject who = {"shader", *label ? label : NULL};
    spirv_failure failure;
    const float_environment environment = float_environment_enter(); /* constants are folded */
    *shader = spirv_create(&device->cores, device->heap, label, desc,
                           splits_vertex_shaders(&device->desc.profile), &failure);
    float_environment_leave(&environment);
    if (*shader) return TBDR_OK;
    if (failure.error == TBDR_ERROR_OUT_OF_MEMORY) return refuse_memory(device, who);
    return refuse(device, who, failure.error, "%s", failure.message);
}

static void forget_destroyed(const tbdr_device *device, pipeline_ids *users) {
    size_t kept = 0;
    for (size_t i = 0; i < users->count; i++)
        if (object_find(device, OBJECT_PIPELINE, users->items[i])) users->items[kept++] = users->items[i];
    users->count = kept;
}

/* A list is tidied only when it is full, and then left at least half empty. */
static bool make_room_for_user(const tbdr_device *device, pipeline_ids *users) {
    if (users->count < users->capacity) return true;
    forget_destroyed(device, users);
    return ARRAY_RESERVE(device->heap, *users, 2 * users->count + 1);
}

tbdr_error publish_pipeline(tbdr_device *device, subject who, object *pipeline, tbdr_pipeline *handle) {
    const tbdr_render_pipeline_desc *const render = &pipeline->pipeline.render.desc;
    const tbdr_shader *const shaders[] = {pipeline->pipeline.compute.desc.compute, render->vertex,
                                          render->fragment,
                                          render->position == render->vertex ? NULL : render->position};
    for (size_t n = 0; n < COUNT_OF(shaders); n++) {
        if (!spirv_info(shaders[n]) || make_room_for_user(device, spirv_pipelines(shaders[n]))) continue;
        object_free(device, pipeline);
        return refuse_memory(device, who);
    }
    for (size_t n = 0; n < COUNT_OF(shaders); n++) {
        pipeline_ids *const users = spirv_info(shaders[n]) ? spirv_pipelines(shaders[n]) : NULL;
        if (users) users->items[users->count++] = pipeline->id;
    }
    object_publish(device, pipeline);
    handle->id = pipeline->id;
    return TBDR_OK;
}

tbdr_error tbdr_destroy_shader(tbdr_device *device, const tbdr_shader *shader) {
    RETURN_IF_ERROR(require_no_pass(device, __func__));
    if (!shader) return TBDR_OK;
    if (!spirv_belongs_to(&device->cores, shader))
        return refuse(
            device, function_subject(__func__), TBDR_ERROR_BAD_HANDLE,
            "the shader is none that tbdr_create_shader made on this device; it may have been destroyed");
    const subject who = {"shader", spirv_info(shader)->name};
    pipeline_ids *const users = spirv_pipelines(shader);
    forget_destroyed(device, users);
    if (users->count != 0)
        return refuse(device, who, TBDR_ERROR_SHADER, "pipeline \"%s\" still uses it; destroy that first",
                      object_find(device, OBJECT_PIPELINE, users->items[0])->label);
    spirv_destroy(&device->cores, device->heap, shader);
    return TBDR_OK;
}

const tbdr_shader_info *tbdr_get_shader_info(const tbdr_shader *shader) { return spirv_info(shader); }

tbdr_error check_shader(tbdr_device *device, subject who, const char *field, const tbdr_shader *shader,
                        tbdr_stage stage) {
    if (!shader) return refuse(device, who, TBDR_ERROR_SHADER, "it has no `%s` shader; give it one", field);
    if (spirv_info(shader) && !spirv_belongs_to(&device->cores, shader))
        return refuse(device, who, TBDR_ERROR_SHADER,
                      "its `%s` shader belongs to another device; create the shader on this one too", field);
    if (!can_run_shader(shader))
        return refuse(device, who, TBDR_ERROR_SHADER,
                      "its `%s` shader was not made by this version of <tbdr/shader.h>; compile it again",
                      field);
    const shader_program program = program_of(shader);
    if (program.stage != stage)
        return refuse(device, who, TBDR_ERROR_SHADER,
                      "\"%s\" is a %s shader, but `%s` needs a %s shader; swap it", program.name,
                      tbdr_stage_name(program.stage), field, tbdr_stage_name(stage));
    return TBDR_OK;
}

/* ---- Render pipelines ---- */

static bool is_integer(tbdr_number_type type) { return type >= TBDR_NUMBER_INT; }

static tbdr_error link_attributes(tbdr_device *device, subject who, const tbdr_shader_info *info,
                                  bool gives_positions, tbdr_attribute attributes[TBDR_MAX_ATTRIBUTES]) {
    for (uint32_t location = 0; info && location < TBDR_MAX_ATTRIBUTES; location++) {
        const tbdr_shader_location *const input = &info->inputs[location];
        const tbdr_vertex_format format = attributes[location].format;
        if (input->varying.components == 0) continue;
        if (format == TBDR_VERTEX_NONE)
            return refuse(device, who, TBDR_ERROR_SHADER,
                          "\"%s\" reads \"%.64s\" at location %u, where it has no attribute; give it one",
                          info->name, input->name, location);
        if (is_integer(input->type) != attribute_is_integer(vertex_format_layout_of(format)))
            return refuse(
                device, who, TBDR_ERROR_SHADER,
                "\"%s\" reads \"%.64s\" at location %u as %s, and that attribute has none; change the type "
                "or the format",
                info->name, input->name, location, is_integer(input->type) ? "integers" : "floats");
        attributes[location].position |= gives_positions;
    }
    return TBDR_OK;
}

static bool lists_varyings(const tbdr_render_pipeline_desc *desc) {
    for (uint32_t location = 0; location < TBDR_MAX_VARYINGS; location++)
        if (desc->varyings[location].components != 0) return true;
    return false;
}

/* The fragment shader says how a varying is interpolated. It has 16 bits only if both stages allow that. */
static void infer_varyings(const tbdr_shader_info *vertex, const tbdr_shader_info *fragment,
                           tbdr_varying varyings[TBDR_MAX_VARYINGS]) {
    for (uint32_t location = 0; (vertex || fragment) && location < TBDR_MAX_VARYINGS; location++) {
        varyings[location] =
            fragment ? fragment->inputs[location].varying : vertex->outputs[location].varying;
        if (vertex) varyings[location].half &= vertex->outputs[location].varying.half;
    }
}

/* Where the pipeline lists a varying, what the vertex shader lacks of it is zero. */
static bool feeds(const tbdr_shader_location *output, const tbdr_shader_location *input, bool is_listed) {
    if (output->varying.components < input->varying.components && !is_listed) return false;
    return output->varying.components == 0 || is_integer(output->type) == is_integer(input->type);
}

static tbdr_error check_varying(tbdr_device *device, subject who, const tbdr_render_pipeline_desc *desc,
                                uint32_t location, bool is_listed) {
    const tbdr_shader_info *const vertex = spirv_info(desc->vertex);
    const tbdr_shader_info *const fragment = spirv_info(desc->fragment);
    const tbdr_shader_location *const input = &fragment->inputs[location];
    if (input->varying.components == 0) return TBDR_OK;
    const bool is_distance = spirv_distance_varyings(desc->fragment) >> location & 1;
    if (vertex && !is_distance && !feeds(&vertex->outputs[location], input, is_listed))
        return refuse(
            device, who, TBDR_ERROR_SHADER,
            "\"%s\" reads \"%.64s\" at location %u, but \"%s\" has no output there of that type; declare "
            "both alike",
            fragment->name, input->name, location, vertex->name);
    if (desc->varyings[location].components < input->varying.components)
        return refuse(
            device, who, TBDR_ERROR_SHADER,
            "\"%s\" reads %u components of \"%.64s\", but varying %u has %u; list it, or list no varyings",
            fragment->name, input->varying.components, input->name, location,
            desc->varyings[location].components);
    return TBDR_OK;
}

tbdr_error link_render_shaders(tbdr_device *device, subject who, tbdr_render_pipeline_desc *desc) {
    RETURN_IF_ERROR(link_attributes(device, who, spirv_info(desc->vertex), false, desc->attributes));
    RETURN_IF_ERROR(link_attributes(device, who, spirv_info(desc->position), true, desc->attributes));
    const bool are_listed = lists_varyings(desc);
    if (!are_listed) infer_varyings(spirv_info(desc->vertex), spirv_info(desc->fragment), desc->varyings);
    for (uint32_t location = 0; spirv_info(desc->fragment) && location < TBDR_MAX_VARYINGS; location++)
        RETURN_IF_ERROR(check_varying(device, who, desc, location, are_listed));
    return TBDR_OK;
}

void adopt_position_part(render_pipeline *pipeline) {
    const tbdr_shader *const part = spirv_position_part(pipeline->desc.vertex);
    if (!part || pipeline->position.run) return;
    pipeline->position = program_of(part);
    pipeline->position_attributes = 0;
    FOR_EACH_BIT (location, pipeline->attributes)
        pipeline->position_attributes |=
            (uint32_t)(spirv_info(part)->inputs[location].varying.components != 0) << location;
}

/* ---- Compute pipelines ---- */

tbdr_error link_compute_shader(tbdr_device *device, subject who, tbdr_compute_pipeline_desc *desc) {
    const tbdr_shader_info *const info = spirv_info(desc->compute);
    if (!info) return TBDR_OK;
    const uint32_t *const size = info->workgroup_size;
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (desc->workgroup_size[axis] != 0 && desc->workgroup_size[axis] != size[axis])
            return refuse(device, who, TBDR_ERROR_SHADER,
                          "\"%s\" is written for workgroups of %ux%ux%u; leave `workgroup_size` at zero",
                          info->name, size[0], size[1], size[2]);
        desc->workgroup_size[axis] = size[axis];
    }
    desc->workgroup_memory_bytes = max_u32(desc->workgroup_memory_bytes, info->workgroup_memory_bytes);
    desc->registers = info->registers;
    return TBDR_OK;
}
