/* Each recorded_NAME() does what tbdr_NAME() does, and tells the device's recorder, if it has one. */
#ifndef TBDR_CAPTURE_RECORDED_CALLS_H
#define TBDR_CAPTURE_RECORDED_CALLS_H

#include "capture/commands.h"

__typeof__(tbdr_create_buffer) recorded_create_buffer;
__typeof__(tbdr_create_texture) recorded_create_texture;
__typeof__(tbdr_create_view) recorded_create_view;
__typeof__(tbdr_create_sampler) recorded_create_sampler;
__typeof__(tbdr_create_shader) recorded_create_shader;
__typeof__(tbdr_create_render_pipeline) recorded_create_render_pipeline;
__typeof__(tbdr_create_compute_pipeline) recorded_create_compute_pipeline;
__typeof__(tbdr_destroy_buffer) recorded_destroy_buffer;
__typeof__(tbdr_destroy_texture) recorded_destroy_texture;
__typeof__(tbdr_destroy_sampler) recorded_destroy_sampler;
__typeof__(tbdr_destroy_shader) recorded_destroy_shader;
__typeof__(tbdr_destroy_pipeline) recorded_destroy_pipeline;

#define DECLARE_CALL(code, name, arguments, uses) __typeof__(tbdr_##name) recorded_##name;
CALLS(DECLARE_CALL)
#undef DECLARE_CALL

#endif
