/* Every command that a capture can hold. A command is its code, as a number, and then its arguments in order.
 * Stored files depend on both, so a row is never changed, and a new one takes a new code. */
#ifndef TBDR_CAPTURE_COMMANDS_H
#define TBDR_CAPTURE_COMMANDS_H

#include "capture/descriptors.h"

/* The commands that are no call of the program's. */
typedef enum marker_code {
    COMMAND_BEGIN_FRAME = 1, /* a tbdr_l2_state; what comes before is how things stood when the frame began */
    COMMAND_END_FRAME = 2,   /* the tbdr_region that is its picture; the capture ends here */
    COMMAND_IMAGE_CONTENTS = 3,  /* an image_contents */
    COMMAND_BUFFER_CONTENTS = 4, /* a buffer_contents */
    COMMAND_DESTROY_BUFFER = 5,  /* its handle */
    COMMAND_DESTROY_TEXTURE = 6,
    COMMAND_SHARED_WRITE = 7 /* a pass wrote to memory that two of its buffers shared */
} marker_code;

/* clang-format off */

/* Each has the new object's number, and then its descriptor: X(code, name, kind, type). */
#define CREATIONS(X) \
    X(16, buffer, HANDLE_BUFFER, placed_buffer) \
    X(17, texture, HANDLE_TEXTURE, placed_texture) \
    X(18, view, HANDLE_TEXTURE, tbdr_view_desc) \
    X(19, sampler, HANDLE_SAMPLER, tbdr_sampler_desc) \
    X(20, shader, HANDLE_SHADER, shader_recipe) \
    X(21, render_pipeline, HANDLE_PIPELINE, tbdr_render_pipeline_desc) \
    X(22, compute_pipeline, HANDLE_PIPELINE, tbdr_compute_pipeline_desc)

/* The calls: X(code, name, arguments, uses). The function is tbdr_NAME(), and an argument is one of
 *
 *   VALUE(type, name)             POINTER(type, name), to one value    ARRAY(type, name, length)
 *   DATA(name, size_type, size)   ROOM(name, size), which the call fills; only its size is kept
 *
 * The last column tells the recorder `r` which bytes the call reaches, and which textures it changes: see
 * contents.h. A texture that is only read needs no word there. */
#define CALLS(X) \
    X(32, write_buffer, (VALUE(tbdr_buffer, buffer), VALUE(uint64_t, offset), DATA(data, uint64_t, size)), \
      replaces_bytes(r, buffer, offset, size)) \
    X(33, read_buffer, (VALUE(tbdr_buffer, buffer), VALUE(uint64_t, offset), ROOM(data, size)), ) \
    X(34, write_texture, (POINTER(tbdr_region, region), DATA(data, uint64_t, size)), \
      changes_texture(r, region.texture)) \
    X(35, read_texture, (POINTER(tbdr_region, region), ROOM(data, size)), \
      shows_texture(r, region.texture)) \
    X(36, present, (VALUE(tbdr_texture, texture)), shows_texture(r, texture)) \
    \
    X(40, set_pipeline, (VALUE(tbdr_pipeline, pipeline)), ) \
    X(41, set_uniforms, (VALUE(uint32_t, slot), DATA(data, size_t, size)), ) \
    X(42, set_uniform_buffer, (VALUE(uint32_t, slot), VALUE(tbdr_buffer, buffer), \
      VALUE(uint64_t, offset)), reads_bytes(r, buffer, offset, TBDR_MAX_UNIFORM_BYTES)) \
    X(43, set_storage_buffer, (VALUE(uint32_t, slot), VALUE(tbdr_buffer, buffer), \
      VALUE(uint64_t, offset)), changes_bytes(r, buffer, offset, UINT64_MAX)) \
    X(44, set_storage_range, (VALUE(uint32_t, slot), VALUE(tbdr_buffer, buffer), VALUE(uint64_t, offset), \
      VALUE(uint64_t, size)), changes_bytes(r, buffer, offset, size)) \
    X(45, set_texture, (VALUE(uint32_t, slot), VALUE(tbdr_texture, texture), \
      VALUE(tbdr_sampler, sampler)), ) \
    X(46, set_texture_level, (VALUE(uint32_t, slot), VALUE(tbdr_texture, texture), \
      VALUE(tbdr_sampler, sampler), VALUE(uint32_t, level)), ) \
    X(47, set_sampler, (VALUE(uint32_t, slot), VALUE(tbdr_sampler, sampler)), ) \
    \
    X(56, begin_render_pass, (POINTER(tbdr_render_pass_desc, desc)), begins_render_pass(r, &desc)) \
    X(57, end_render_pass, (NONE()), ends_pass(r)) \
    X(58, set_vertex_buffer, (VALUE(uint32_t, slot), VALUE(tbdr_buffer, buffer), VALUE(uint64_t, offset)), \
      reads_bytes(r, buffer, offset, UINT64_MAX)) \
    X(59, set_index_buffer, (VALUE(tbdr_buffer, buffer), VALUE(tbdr_index_format, format), \
      VALUE(uint64_t, offset)), reads_bytes(r, buffer, offset, UINT64_MAX)) \
    X(60, set_viewport, (VALUE(float, x), VALUE(float, y), VALUE(float, width), VALUE(float, height), \
      VALUE(float, min_depth), VALUE(float, max_depth)), ) \
    X(61, set_scissor, (VALUE(uint32_t, x), VALUE(uint32_t, y), VALUE(uint32_t, width), \
      VALUE(uint32_t, height)), ) \
    X(62, set_blend_constant, (ARRAY(float, rgba, 4)), ) \
    X(63, set_stencil_reference, (VALUE(uint8_t, reference)), ) \
    X(64, set_stencil_references, (VALUE(uint8_t, front), VALUE(uint8_t, back)), ) \
    X(65, set_occlusion_query, (VALUE(tbdr_buffer, buffer), VALUE(uint64_t, offset)), \
      changes_bytes(r, buffer, offset, sizeof(uint64_t))) \
    X(66, clear_rect, (POINTER(tbdr_clear_desc, desc)), ) \
    X(67, draw, (VALUE(uint32_t, vertices), VALUE(uint32_t, instances), VALUE(uint32_t, first_vertex), \
      VALUE(uint32_t, first_instance)), ) \
    X(68, draw_indexed, (VALUE(uint32_t, indices), VALUE(uint32_t, instances), \
      VALUE(uint32_t, first_index), VALUE(int32_t, base_vertex), VALUE(uint32_t, first_instance)), ) \
    X(69, draw_indirect, (POINTER(tbdr_indirect_desc, desc)), reads_records(r, &desc)) \
    \
    X(80, begin_compute_pass, (POINTER(tbdr_compute_pass_desc, desc)), begins_pass(r)) \
    X(81, end_compute_pass, (NONE()), ends_pass(r)) \
    X(82, set_storage_texture, (VALUE(uint32_t, slot), VALUE(tbdr_texture, texture), \
      VALUE(uint32_t, level)), changes_texture(r, texture)) \
    X(83, dispatch, (VALUE(uint32_t, x), VALUE(uint32_t, y), VALUE(uint32_t, z)), ) \
    X(84, dispatch_from, (ARRAY(uint32_t, first, 3), ARRAY(uint32_t, count, 3)), ) \
    X(85, dispatch_indirect, (VALUE(tbdr_buffer, buffer), VALUE(uint64_t, offset)), \
      reads_bytes(r, buffer, offset, 3 * sizeof(uint32_t))) \
    \
    X(96, begin_copy_pass, (VALUE(nullable_text, label)), ) \
    X(97, end_copy_pass, (NONE()), ) \
    X(98, copy_buffer, (VALUE(nullable_text, label), VALUE(tbdr_buffer, from), \
      VALUE(uint64_t, from_offset), VALUE(tbdr_buffer, to), VALUE(uint64_t, to_offset), \
      VALUE(uint64_t, size)), \
      reads_bytes(r, from, from_offset, size); replaces_bytes(r, to, to_offset, size)) \
    X(99, fill_buffer, (VALUE(nullable_text, label), VALUE(tbdr_buffer, buffer), VALUE(uint64_t, offset), \
      VALUE(uint64_t, size), DATA(pattern, uint32_t, pattern_size)), \
      replaces_bytes(r, buffer, offset, size)) \
    X(100, copy_buffer_to_texture, (VALUE(nullable_text, label), POINTER(tbdr_buffer_texels, from), \
      POINTER(tbdr_region, to)), copies_rows(r, &from, &to, false); changes_texture(r, to.texture)) \
    X(101, copy_texture_to_buffer, (VALUE(nullable_text, label), POINTER(tbdr_region, from), \
      POINTER(tbdr_buffer_texels, to)), copies_rows(r, &to, &from, true)) \
    X(102, copy_texture, (VALUE(nullable_text, label), POINTER(tbdr_region, from), \
      POINTER(tbdr_region, to)), changes_texture(r, to.texture)) \
    X(103, copy_texture_aspects, (VALUE(nullable_text, label), POINTER(tbdr_region, from), \
      POINTER(tbdr_region, to), VALUE(uint32_t, aspects)), changes_texture(r, to.texture)) \
    X(104, resolve_texture, (VALUE(nullable_text, label), POINTER(tbdr_region, from), \
      POINTER(tbdr_region, to)), changes_texture(r, to.texture)) \
    X(105, fill_texture, (VALUE(nullable_text, label), POINTER(tbdr_region, region), \
      VALUE(uint32_t, aspects), POINTER(tbdr_clear_value, value)), changes_texture(r, region.texture)) \
    X(106, blit_texture, (POINTER(tbdr_blit_desc, desc)), changes_texture(r, desc.to.texture)) \
    X(107, generate_mips, (VALUE(nullable_text, label), VALUE(tbdr_texture, texture)), \
      changes_texture(r, texture))

/* clang-format on */

typedef enum creation_code {
#define CREATION_CODE(code, name, kind, type) CREATE_##name = (code),
    CREATIONS(CREATION_CODE)
#undef CREATION_CODE
} creation_code;

/* EACH(JOB, (VALUE(int, a), ROOM(b, c))) becomes JOB_VALUE(int, a) JOB_ROOM(b, c), for up to six arguments.
 * So one row gives a function's parameters, the code that writes and reads them, and the call itself. */
#define EACH(job, arguments) EACH_OF(job, UNWRAP arguments, NONE(), NONE(), NONE(), NONE(), NONE(), NONE())
#define UNWRAP(...) __VA_ARGS__
#define EACH_OF(...) FIRST_SIX(__VA_ARGS__)
#define FIRST_SIX(job, a, b, c, d, e, f, ...) job##_##a job##_##b job##_##c job##_##d job##_##e job##_##f

/* The parameters that follow `device`. A pointer's name has a suffix, and leaves the plain one to a copy. */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and names */
#define PARAMETER_NONE()
#define PARAMETER_VALUE(type, name) , type name
#define PARAMETER_POINTER(type, name) , const type *name##_given
#define PARAMETER_ARRAY(type, name, length) , const type *name##_given
#define PARAMETER_DATA(name, size_type, size) , const void *name, size_type size
#define PARAMETER_ROOM(name, size) , void *name, uint64_t size

/* Writes or reads, with the codec `c`, variables that have the arguments' names. */
#define CODE_NONE()
#define CODE_VALUE(type, name) code_##type(c, &name);
#define CODE_POINTER(type, name) code_##type(c, &name);
#define CODE_ARRAY(type, name, length) CODE_EACH(c, type, name);
#define CODE_DATA(name, size_type, size) \
    tbdr_bytes name##_bytes = {name, size}; \
    code_tbdr_bytes(c, &name##_bytes);
#define CODE_ROOM(name, size) CODE_UP_TO(c, size, CAPTURE_MAX_BYTES);
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
