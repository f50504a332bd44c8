/* Buffers, and what shaders see in their slots. */
#ifndef TBDR_STATE_BINDINGS_H
#define TBDR_STATE_BINDINGS_H

#include "base/thread_pool.h"
#include "texture/sampler.h"

typedef struct buffer {
    memory_resource memory;
    uint32_t slot;
    tbdr_buffer_desc desc;
    uint8_t *bytes;
} buffer;

/* A part of a buffer, or a block of inline uniforms. `bytes` is null in an empty slot. */
typedef struct buffer_view {
    uint8_t *bytes;
    uint64_t address;
    uint32_t size_bytes;
    uint32_t resource; /* its slot in the memory system */
} buffer_view;

typedef struct uniform_bindings {
    buffer_view slots[TBDR_MAX_UNIFORM_SLOTS];
} uniform_bindings;

typedef struct resource_bindings {
    texture_binding textures[TBDR_MAX_TEXTURE_SLOTS];
    buffer_view storage[TBDR_MAX_STORAGE_SLOTS];
} resource_bindings;

/* Draws share these records until a binding changes. Uniforms stand apart because they change most. */
typedef struct shader_bindings {
    const uniform_bindings *uniforms;
    const resource_bindings *resources;
} shader_bindings;

#endif
