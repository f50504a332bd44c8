/* Buffers, and the binding table: what a shader finds in each of its slots. */
#ifndef TBDR_SHADER_BINDINGS_H
#define TBDR_SHADER_BINDINGS_H

#include <tbdr/compute.h>

#include "texture/sampler.h"

enum { WORD_BYTES = 4 };

typedef struct buffer {
    memory_resource memory;
    uint32_t account; /* in the ledger */
    tbdr_buffer_desc desc;
    uint8_t *bytes;
} buffer;

typedef tbdr_buffer_view buffer_view;

typedef struct uniform_bindings {
    buffer_view slots[TBDR_MAX_UNIFORM_SLOTS];
} uniform_bindings;

typedef struct resource_bindings {
    texture_binding textures[TBDR_MAX_TEXTURE_SLOTS];
    const sampler_state *samplers[TBDR_MAX_SAMPLER_SLOTS]; /* null in an empty slot */
    buffer_view storage[TBDR_MAX_STORAGE_SLOTS];
    /* Storage textures: layer 0 of the bound level. An empty slot has no texture. */
    surface images[TBDR_MAX_STORAGE_TEXTURE_SLOTS];
} resource_bindings;

/* Draws share these records until a binding changes. Uniforms stand apart because they change most. */
typedef struct binding_table {
    const uniform_bindings *uniforms;
    const resource_bindings *resources;
} binding_table;

#endif
