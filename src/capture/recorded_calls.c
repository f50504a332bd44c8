#include "capture/recorded_calls.h"

#include <string.h>

#include "capture/contents.h"

/* ---- The calls of the table ---- */

/* A codec may write to what it is given, so it gets a copy of what a pointer points to. */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and names */
#define COPY_NONE()
#define COPY_VALUE(type, name)
#define COPY_POINTER(type, name) type name = name##_given ? *name##_given : (type){0};
#define COPY_ARRAY(type, name, length) \
    type name[length] = {0}; \
    if (name##_given) memcpy(name, name##_given, sizeof name);
#define COPY_DATA(name, size_type, size)
#define COPY_ROOM(name, size)

#define FORWARD_NONE()
#define FORWARD_VALUE(type, name) , name
#define FORWARD_POINTER(type, name) , name##_given
#define FORWARD_ARRAY(type, name, length) , name##_given
#define FORWARD_DATA(name, size_type, size) , name, size
#define FORWARD_ROOM(name, size) , name, size

#define DEFINE_CALL(code, name, arguments, uses) \
    tbdr_error recorded_##name(tbdr_device *device EACH(PARAMETER, arguments)) { \
        capture_recorder *const r = recorder_of(device); \
        if (!r) return tbdr_##name(device EACH(FORWARD, arguments)); \
        EACH(COPY, arguments) \
        uses; \
        if (is_recording(r)) { \
            codec *const c = begin_command(r, code); \
            EACH(CODE, arguments) \
            (void)c; \
            end_command(r); \
        } \
        return after_call(r, tbdr_##name(device EACH(FORWARD, arguments))); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

static tbdr_error after_call(capture_recorder *r, tbdr_error error) {
    if (error) fail_frame(r, "would hold a call that the device refused");
    settle_writes(r);
    return error;
}

CALLS(DEFINE_CALL)

/* ---- Creating ---- */

/* The recorder, if there is one and the object has been made. */
static capture_recorder *recorder_after(const tbdr_device *device, tbdr_error error) {
    return error ? NULL : recorder_of(device);
}

/* A recipe has no contents. That loses nothing between frames, since a frame saves what it finds. */
static const char made_with_data[] =
    "would hold a resource that was created with `data`; write to it instead";

tbdr_error recorded_create_buffer(tbdr_device *device, tbdr_buffer *buffer, const tbdr_buffer_desc *desc) {
    const tbdr_error error = tbdr_create_buffer(device, buffer, desc);
    capture_recorder *const r = recorder_after(device, error);
    if (!r) return error;
    placed_buffer placed = {*desc, tbdr_buffer_address(device, *buffer)};
    code_placed_buffer(begin_recipe(r, CREATE_buffer, (object_key){HANDLE_BUFFER, buffer->id}), &placed);
    end_recipe(r);
    if (desc->data) fail_frame(r, made_with_data);
    return TBDR_OK;
}

static uint64_t address_of(const tbdr_device *device, tbdr_texture texture) {
    return tbdr_texel_address(device, &(tbdr_region){.texture = texture});
}

tbdr_error recorded_create_texture(tbdr_device *device, tbdr_texture *texture,
                                   const tbdr_texture_desc *desc) {
    const tbdr_error error = tbdr_create_texture(device, texture, desc);
    capture_recorder *const r = recorder_after(device, error);
    if (!r) return error;
    placed_texture placed = {*desc, address_of(device, *texture),
                             address_of(device, tbdr_get_stencil_plane(device, *texture))};
    code_placed_texture(begin_recipe(r, CREATE_texture, (object_key){HANDLE_TEXTURE, texture->id}), &placed);
    end_recipe(r);
    if (desc->data) fail_frame(r, made_with_data);
    return TBDR_OK;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): types */
#define DEFINE_CREATION(name, handle_type, kind, desc_type) \
    tbdr_error recorded_create_##name(tbdr_device *device, handle_type *handle, const desc_type *desc) { \
        const tbdr_error error = tbdr_create_##name(device, handle, desc); \
        capture_recorder *const r = recorder_after(device, error); \
        if (!r) return error; \
        desc_type copy = *desc; \
        code_##desc_type(begin_recipe(r, CREATE_##name, (object_key){kind, handle->id}), &copy); \
        end_recipe(r); \
        return TBDR_OK; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_CREATION(view, tbdr_texture, HANDLE_TEXTURE, tbdr_view_desc)
DEFINE_CREATION(sampler, tbdr_sampler, HANDLE_SAMPLER, tbdr_sampler_desc)
DEFINE_CREATION(render_pipeline, tbdr_pipeline, HANDLE_PIPELINE, tbdr_render_pipeline_desc)
DEFINE_CREATION(compute_pipeline, tbdr_pipeline, HANDLE_PIPELINE, tbdr_compute_pipeline_desc)

static object_key key_of_shader(const tbdr_shader *shader) {
    any_handle handle = {0};
    handle.shader = shader;
    return (object_key){HANDLE_SHADER, handle.id};
}

/* Left out, since they are code and the recipe has their answers: choose_slot, user. */
static void write_shader(codec *c, const tbdr_shader_desc *desc, const tbdr_shader_info *info) {
    if (desc->constant_count > CAPTURE_MAX_CONSTANTS || info->binding_count > CAPTURE_MAX_BINDINGS) {
        codec_fail(c, "would hold a shader with more than 1024 specialisation constants or 256 bindings");
        return;
    }
    shader_recipe recipe = {desc->label,          desc->entry,
                            desc->stages,         {desc->spirv, desc->size_bytes},
                            desc->constant_count, .slot_count = info->binding_count};
    for (uint32_t i = 0; i < recipe.constant_count; i++) recipe.constants[i] = desc->constants[i];
    for (uint32_t i = 0; i < recipe.slot_count; i++) {
        const tbdr_shader_binding *const b = &info->bindings[i];
        recipe.slots[i] = (chosen_slot){b->kind, b->set, b->binding, b->count, b->slot};
    }
    code_shader_recipe(c, &recipe);
}

tbdr_error recorded_create_shader(tbdr_device *device, const tbdr_shader **shader,
                                  const tbdr_shader_desc *desc) {
    const tbdr_error error = tbdr_create_shader(device, shader, desc);
    capture_recorder *const r = recorder_after(device, error);
    if (!r) return error;
    write_shader(begin_recipe(r, CREATE_shader, key_of_shader(*shader)), desc, tbdr_get_shader_info(*shader));
    end_recipe(r);
    return TBDR_OK;
}

/* ---- Destroying ---- */

static tbdr_error after_destroying(const tbdr_device *device, object_key key, tbdr_error error) {
    capture_recorder *const r = recorder_after(device, error);
    if (r) forget_recorded(r, key);
    return error;
}

tbdr_error recorded_destroy_buffer(tbdr_device *device, tbdr_buffer buffer) {
    return after_destroying(device, (object_key){HANDLE_BUFFER, buffer.id},
                            tbdr_destroy_buffer(device, buffer));
}

tbdr_error recorded_destroy_texture(tbdr_device *device, tbdr_texture texture) {
    return after_destroying(device, (object_key){HANDLE_TEXTURE, texture.id},
                            tbdr_destroy_texture(device, texture));
}

tbdr_error recorded_destroy_sampler(tbdr_device *device, tbdr_sampler sampler) {
    return after_destroying(device, (object_key){HANDLE_SAMPLER, sampler.id},
                            tbdr_destroy_sampler(device, sampler));
}

tbdr_error recorded_destroy_pipeline(tbdr_device *device, tbdr_pipeline pipeline) {
    return after_destroying(device, (object_key){HANDLE_PIPELINE, pipeline.id},
                            tbdr_destroy_pipeline(device, pipeline));
}

tbdr_error recorded_destroy_shader(tbdr_device *device, const tbdr_shader *shader) {
    return after_destroying(device, key_of_shader(shader), tbdr_destroy_shader(device, shader));
}
