/* Pipelines. Vulkan lets commands change some state that the core fixes in its pipelines, so a VkPipeline
 * keeps a few *variants*: a pipeline of the core for each value of that state that has been drawn with. */
#ifndef TBDR_VULKAN_PIPELINE_H
#define TBDR_VULKAN_PIPELINE_H

#include "vulkan/device/device.h"
#include "vulkan/objects/descriptors.h"
#include "vulkan/objects/render_pass.h"

/* ---- State that may come from the pipeline, or from commands ---- */

enum { FRONT, BACK, FACE_COUNT };

typedef struct stencil_ops {
    VkStencilOp fail;
    VkStencilOp pass;
    VkStencilOp depth_fail;
    VkCompareOp compare;
} stencil_ops;

/* What tells variants apart. Every field is a word, so two compare with memcmp(). */
typedef struct variant_key {
    VkPrimitiveTopology topology;
    VkCullModeFlags cull;
    VkFrontFace front_face;
    float line_width;
    VkBool32 depth_test;
    VkBool32 depth_write;
    VkCompareOp depth_compare;
    struct {
        float constant;
        float clamp;
        float slope;
    } depth_bias;
    VkBool32 stencil_test;
    stencil_ops stencil[FACE_COUNT];
    uint32_t compare_masks[FACE_COUNT];
    uint32_t write_masks[FACE_COUNT];
    uint32_t strides[TBDR_MAX_VERTEX_BUFFERS];
} variant_key;

typedef struct graphics_state {
    variant_key key;
    VkViewport viewport;
    VkRect2D scissor;
    float blend_constants[4];
    uint32_t references[FACE_COUNT];
} graphics_state;

/* ---- Shaders ---- */

struct VkShaderModule_T {
    debug_name name;
    size_t size_bytes;
    uint32_t words[];
};

typedef struct shader_source shader_source;

/* A binding that the pipeline's shaders use, and the core's slots for it. */
typedef struct used_binding {
    tbdr_binding_kind kind;
    uint32_t slot;
    uint32_t count;
    uint32_t set;
    uint32_t first;         /* in the set's array */
    uint32_t first_dynamic; /* among the set's dynamic offsets; or NOT_DYNAMIC */
    uint32_t size_bytes;    /* of push constants */
    bool written;
    bool compares; /* depths, with its sampler */
} used_binding;

#define NOT_DYNAMIC UINT32_MAX

enum {
    MAX_USED_BINDINGS = TBDR_MAX_UNIFORM_SLOTS + TBDR_MAX_STORAGE_SLOTS + TBDR_MAX_TEXTURE_SLOTS +
                        TBDR_MAX_SAMPLER_SLOTS + TBDR_MAX_STORAGE_TEXTURE_SLOTS,
    MAX_VARIANTS = 8
};

typedef struct variant {
    variant_key key;
    tbdr_pipeline core;
} variant;

struct VkPipeline_T {
    debug_name name;
    bool is_compute;
    const tbdr_shader *shaders[TBDR_STAGE_COUNT];
    shader_source *sources[TBDR_STAGE_COUNT];
    used_binding bindings[MAX_USED_BINDINGS];
    uint32_t binding_count;
    variant variants[MAX_VARIANTS];
    uint32_t variants_made;

    /* Graphics */
    tbdr_render_pipeline_desc desc; /* without its shaders, or what is in a variant's key */
    graphics_state state;
    uint32_t dynamic; /* the parts of `state` that commands give instead: see graphics_state.c */
    bool biases_depth;
    bool discards_primitives;
    uint32_t samples;
};

/* Null if it has none, or rasterises nothing. */
static inline const tbdr_shader *fragment_shader_of(VkPipeline pipeline) {
    return pipeline->discards_primitives ? NULL : pipeline->shaders[TBDR_STAGE_FRAGMENT];
}

/* ---- shaders.c. Hold the device's lock. ---- */

/* Makes the pipeline's shader for one stage, and gives slots to the bindings that it uses. `drawn_in` is null
 * without a render pass. On failure it tells the user why. */
bool add_shader(VkDevice device, VkPipeline pipeline, const VkPipelineShaderStageCreateInfo *stage,
                VkPipelineLayout layout, const subpass *drawn_in);

/* A program can name a pipeline only after creating it. If it has not been used yet, this makes its shaders
 * again under that name, unless their modules have their own. */
void rename_shaders(VkDevice device, VkPipeline pipeline);

/* Call this after read_graphics_state(). */
void allow_missing_varyings(VkDevice device, VkPipeline pipeline);

/* ---- graphics_state.c ---- */

/* Fills in the graphics part of a pipeline that has its shaders. */
void read_graphics_state(VkPipeline pipeline, const VkGraphicsPipelineCreateInfo *info);

/* Binding a pipeline sets all the state that it does not leave to commands. */
void apply_static_state(VkPipeline pipeline, graphics_state *state);

tbdr_render_pipeline_desc describe_variant(VkPipeline pipeline, const variant_key *key);

/* ---- pipeline.c. Hold the device's lock. ---- */

/* The core's pipeline, made if need be. A compute pipeline's key is all zero. */
tbdr_pipeline core_pipeline(VkDevice device, VkPipeline pipeline, const variant_key *key);

/* Outside a pass: destroys the variants that newer ones have pushed out. */
void destroy_retired_pipelines(VkDevice device);

#endif
