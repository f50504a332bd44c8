/* A graphics pipeline's fixed-function state, from Vulkan's words into the core's. */
#include <math.h>
#include <stddef.h>

#include "vulkan/device/formats.h"
#include "vulkan/objects/pipeline.h"

/* ---- Dynamic state ---- */

typedef struct state_part {
    VkDynamicState name;
    size_t offset;
    size_t size_bytes;
} state_part;

#define PART(name, field) \
    { VK_DYNAMIC_STATE_##name, offsetof(graphics_state, field), sizeof(((graphics_state *)NULL)->field) }

/* Bit n of a pipeline's `dynamic` stands for row n. */
static const state_part parts[] = {
    PART(VIEWPORT, viewport),
    PART(SCISSOR, scissor),
    PART(BLEND_CONSTANTS, blend_constants),
    PART(STENCIL_REFERENCE, references),
    PART(LINE_WIDTH, key.line_width),
    PART(DEPTH_BIAS, key.depth_bias),
    PART(STENCIL_COMPARE_MASK, key.compare_masks),
    PART(STENCIL_WRITE_MASK, key.write_masks),
    PART(CULL_MODE, key.cull),
    PART(FRONT_FACE, key.front_face),
    PART(PRIMITIVE_TOPOLOGY, key.topology),
    PART(VERTEX_INPUT_BINDING_STRIDE, key.strides),
    PART(DEPTH_TEST_ENABLE, key.depth_test),
    PART(DEPTH_WRITE_ENABLE, key.depth_write),
    PART(DEPTH_COMPARE_OP, key.depth_compare),
    PART(STENCIL_TEST_ENABLE, key.stencil_test),
    PART(STENCIL_OP, key.stencil),
};

static uint32_t bit_of_part(VkDynamicState name) {
    if (name == VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT) name = VK_DYNAMIC_STATE_VIEWPORT;
    if (name == VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT) name = VK_DYNAMIC_STATE_SCISSOR;
    for (uint32_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].name == name) return 1u << i;
    return 0;
}

void apply_static_state(VkPipeline pipeline, graphics_state *state) {
    FOR_EACH_BIT (i, ~pipeline->dynamic & low_bits(COUNT_OF(parts)))
        memcpy((uint8_t *)state + parts[i].offset, (const uint8_t *)&pipeline->state + parts[i].offset,
               parts[i].size_bytes);
}

/* A pipeline's own value for a dynamic part is ignored, and may be any bits. */
static void forget_dynamic_parts(VkPipeline pipeline) {
    FOR_EACH_BIT (i, pipeline->dynamic)
        memset((uint8_t *)&pipeline->state + parts[i].offset, 0, parts[i].size_bytes);
}

/* ---- Reading a pipeline's description ---- */

static void read_vertex_input(VkPipeline pipeline, const VkPipelineVertexInputStateCreateInfo *input) {
    for (uint32_t i = 0; i < input->vertexBindingDescriptionCount; i++) {
        const VkVertexInputBindingDescription *const binding = &input->pVertexBindingDescriptions[i];
        if (binding->binding >= TBDR_MAX_VERTEX_BUFFERS) continue;
        pipeline->state.key.strides[binding->binding] = binding->stride;
        pipeline->desc.buffers[binding->binding].per_instance =
            binding->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE;
    }
    /* An attribute that the shader does not read is not fetched, and its buffer need not be bound. */
    const tbdr_shader_info *const shader = tbdr_get_shader_info(pipeline->shaders[TBDR_STAGE_VERTEX]);
    for (uint32_t i = 0; shader && i < input->vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription *const given = &input->pVertexAttributeDescriptions[i];
        if (given->location < TBDR_MAX_ATTRIBUTES && shader->inputs[given->location].varying.components != 0)
            pipeline->desc.attributes[given->location] =
                (tbdr_attribute){.format = vertex_format_of(given->format),
                                 .offset_bytes = given->offset,
                                 .buffer = given->binding};
    }
}

static void read_rasterization(VkPipeline pipeline, const VkGraphicsPipelineCreateInfo *info) {
    const VkPipelineRasterizationStateCreateInfo *const raster = info->pRasterizationState;
    variant_key *const key = &pipeline->state.key;
    key->topology = info->pInputAssemblyState->topology;
    key->cull = raster->cullMode;
    key->front_face = raster->frontFace;
    key->line_width = raster->lineWidth;
    key->depth_bias.constant = raster->depthBiasConstantFactor;
    key->depth_bias.clamp = raster->depthBiasClamp;
    key->depth_bias.slope = raster->depthBiasSlopeFactor;
    pipeline->desc.never_restarts = !info->pInputAssemblyState->primitiveRestartEnable;
    pipeline->desc.polygon_mode = (tbdr_polygon_mode)raster->polygonMode; /* they are in the same order */
    pipeline->desc.depth.clamp = raster->depthClampEnable;
    pipeline->biases_depth = raster->depthBiasEnable;
    pipeline->discards_primitives = raster->rasterizerDiscardEnable;
}

static void read_viewport(VkPipeline pipeline, const VkPipelineViewportStateCreateInfo *given) {
    if (!(pipeline->dynamic & bit_of_part(VK_DYNAMIC_STATE_VIEWPORT)))
        pipeline->state.viewport = *given->pViewports;
    if (!(pipeline->dynamic & bit_of_part(VK_DYNAMIC_STATE_SCISSOR)))
        pipeline->state.scissor = *given->pScissors;
}

static void read_multisampling(VkPipeline pipeline, const VkPipelineMultisampleStateCreateInfo *given) {
    pipeline->samples = given->rasterizationSamples;
    pipeline->desc.alpha_to_coverage = given->alphaToCoverageEnable && fragment_shader_of(pipeline);
    pipeline->desc.sample_shading =
        given->sampleShadingEnable && given->minSampleShading * (float)pipeline->samples > 1;
    if (given->pSampleMask)
        pipeline->desc.masked_samples = ~*given->pSampleMask & (uint32_t)low_bits(pipeline->samples);
}

static void read_depth_stencil(graphics_state *state, const VkPipelineDepthStencilStateCreateInfo *given) {
    state->key.depth_test = given->depthTestEnable;
    state->key.depth_write = given->depthWriteEnable;
    state->key.depth_compare = given->depthCompareOp;
    state->key.stencil_test = given->stencilTestEnable;
    for (uint32_t face = FRONT; face < FACE_COUNT; face++) {
        const VkStencilOpState *const ops = face == FRONT ? &given->front : &given->back;
        state->key.stencil[face] = (stencil_ops){ops->failOp, ops->passOp, ops->depthFailOp, ops->compareOp};
        state->key.compare_masks[face] = ops->compareMask;
        state->key.write_masks[face] = ops->writeMask;
        state->references[face] = ops->reference;
    }
}

static tbdr_blend_component blend_of(VkBlendFactor source, VkBlendFactor destination, VkBlendOp op) {
#define FACTOR(vulkan, core) [VK_BLEND_FACTOR_##vulkan] = TBDR_FACTOR_##core
#define FACTOR_AND_REST(vulkan, core) FACTOR(vulkan, core), FACTOR(ONE_MINUS_##vulkan, ONE_MINUS_##core)
    static const tbdr_blend_factor factors[] = {
        FACTOR(ZERO, ZERO),
        FACTOR(ONE, ONE),
        FACTOR(SRC_ALPHA_SATURATE, SRC_ALPHA_SATURATED),
        FACTOR_AND_REST(SRC_COLOR, SRC),
        FACTOR_AND_REST(DST_COLOR, DST),
        FACTOR_AND_REST(SRC_ALPHA, SRC_ALPHA),
        FACTOR_AND_REST(DST_ALPHA, DST_ALPHA),
        FACTOR_AND_REST(CONSTANT_COLOR, CONSTANT),
        FACTOR_AND_REST(CONSTANT_ALPHA, CONSTANT_ALPHA),
        FACTOR_AND_REST(SRC1_COLOR, SRC1),
        FACTOR_AND_REST(SRC1_ALPHA, SRC1_ALPHA),
    };
    /* The operations are in the same order. MIN and MAX ignore their factors. */
    if (op >= VK_BLEND_OP_MIN)
        return (tbdr_blend_component){TBDR_FACTOR_ONE, TBDR_FACTOR_ONE, (tbdr_blend_op)op};
    return (tbdr_blend_component){factors[source], factors[destination], (tbdr_blend_op)op};
}

/* The attachments that a pipeline is made for, from either kind of render pass. */
typedef struct target_formats {
    const tbdr_format_info *colors[TBDR_MAX_COLOR_ATTACHMENTS]; /* by location; null where there is none */
    uint32_t slots[TBDR_MAX_COLOR_ATTACHMENTS];
    bool has_color;
    bool has_depth_or_stencil;
} target_formats;

static target_formats formats_of_targets(const VkGraphicsPipelineCreateInfo *info) {
    const subpass *const s = info->renderPass ? &info->renderPass->subpasses[info->subpass] : NULL;
    const VkPipelineRenderingCreateInfo *const rendering =
        s ? NULL : find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    target_formats formats = {.has_depth_or_stencil = s ? s->targets.drawn[DEPTH_TARGET] != NO_ATTACHMENT
                                                        : rendering && (rendering->depthAttachmentFormat ||
                                                                        rendering->stencilAttachmentFormat)};
    for (uint32_t i = 0; i < TBDR_MAX_COLOR_ATTACHMENTS; i++) {
        formats.slots[i] = s ? s->slots[i] : i;
        if (s && s->targets.drawn[i] != NO_ATTACHMENT)
            formats.colors[i] = info_of_format(info->renderPass->attachments[s->targets.drawn[i]].format);
        else if (rendering && i < rendering->colorAttachmentCount)
            formats.colors[i] = info_of_format(rendering->pColorAttachmentFormats[i]);
        formats.has_color |= formats.colors[i] != NULL;
    }
    return formats;
}

static void read_blending(VkPipeline pipeline, const VkPipelineColorBlendStateCreateInfo *given,
                          const target_formats *formats) {
    memcpy(pipeline->state.blend_constants, given->blendConstants, sizeof given->blendConstants);
    const tbdr_shader_info *const shader = tbdr_get_shader_info(fragment_shader_of(pipeline));
    for (uint32_t i = 0; shader && i < min_u32(given->attachmentCount, TBDR_MAX_COLOR_ATTACHMENTS); i++) {
        const VkPipelineColorBlendAttachmentState *const b = &given->pAttachments[i];
        if (!formats->colors[i] || shader->outputs[i].varying.components == 0 || b->colorWriteMask == 0)
            continue;
        tbdr_color_target *const target = &pipeline->desc.colors[formats->slots[i]];
        *target = (tbdr_color_target){.write_mask = b->colorWriteMask & TBDR_WRITE_ALL,
                                      .rerouted = formats->slots[i] != i,
                                      .output = i};
        if (b->blendEnable && !formats->colors[i]->integer)
            target->blend =
                (tbdr_blend){blend_of(b->srcColorBlendFactor, b->dstColorBlendFactor, b->colorBlendOp),
                             blend_of(b->srcAlphaBlendFactor, b->dstAlphaBlendFactor, b->alphaBlendOp)};
    }
}

/* Vulkan says when each pointer of the description is ignored, and it may then point anywhere. */
void read_graphics_state(VkPipeline pipeline, const VkGraphicsPipelineCreateInfo *info) {
    for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++)
        pipeline->dynamic |= bit_of_part(info->pDynamicState->pDynamicStates[i]);
    pipeline->samples = 1;
    for (uint32_t slot = 0; slot < TBDR_MAX_COLOR_ATTACHMENTS; slot++)
        pipeline->desc.colors[slot].write_mask = TBDR_WRITE_NONE;
    read_vertex_input(pipeline, info->pVertexInputState);
    read_rasterization(pipeline, info);
    if (!pipeline->discards_primitives) {
        const target_formats formats = formats_of_targets(info);
        read_viewport(pipeline, info->pViewportState);
        if (info->pMultisampleState) read_multisampling(pipeline, info->pMultisampleState);
        if (formats.has_depth_or_stencil && info->pDepthStencilState)
            read_depth_stencil(&pipeline->state, info->pDepthStencilState);
        if (formats.has_color && info->pColorBlendState)
            read_blending(pipeline, info->pColorBlendState, &formats);
    }
    forget_dynamic_parts(pipeline);
}

/* ---- Variants ---- */

static tbdr_stencil_face stencil_face_of(stencil_ops ops) {
    static const tbdr_stencil_op core[] = {[VK_STENCIL_OP_KEEP] = TBDR_STENCIL_KEEP,
                                           [VK_STENCIL_OP_ZERO] = TBDR_STENCIL_ZERO,
                                           [VK_STENCIL_OP_REPLACE] = TBDR_STENCIL_REPLACE,
                                           [VK_STENCIL_OP_INCREMENT_AND_CLAMP] = TBDR_STENCIL_INCREMENT_CLAMP,
                                           [VK_STENCIL_OP_DECREMENT_AND_CLAMP] = TBDR_STENCIL_DECREMENT_CLAMP,
                                           [VK_STENCIL_OP_INVERT] = TBDR_STENCIL_INVERT,
                                           [VK_STENCIL_OP_INCREMENT_AND_WRAP] = TBDR_STENCIL_INCREMENT_WRAP,
                                           [VK_STENCIL_OP_DECREMENT_AND_WRAP] = TBDR_STENCIL_DECREMENT_WRAP};
    return (tbdr_stencil_face){compare_of(VK_TRUE, ops.compare), core[ops.fail], core[ops.depth_fail],
                               core[ops.pass]};
}

static uint32_t stencil_mask_of(uint32_t mask) { return mask & 0xff ? mask & 0xff : TBDR_STENCIL_MASK_ZERO; }

tbdr_render_pipeline_desc describe_variant(VkPipeline pipeline, const variant_key *key) {
    static const tbdr_topology topologies[] = {[VK_PRIMITIVE_TOPOLOGY_POINT_LIST] = TBDR_POINT_LIST,
                                               [VK_PRIMITIVE_TOPOLOGY_LINE_LIST] = TBDR_LINE_LIST,
                                               [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP] = TBDR_LINE_STRIP,
                                               [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST] = TBDR_TRIANGLE_LIST,
                                               [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP] = TBDR_TRIANGLE_STRIP,
                                               [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN] = TBDR_TRIANGLE_FAN};
    tbdr_render_pipeline_desc desc = pipeline->desc;
    desc.label = pipeline->name.text;
    desc.vertex = pipeline->shaders[TBDR_STAGE_VERTEX];
    desc.fragment = fragment_shader_of(pipeline);
    desc.topology = topologies[(size_t)key->topology < COUNT_OF(topologies) ? key->topology : 0];
    /* To cull both faces, a draw is given an empty scissor. */
    desc.cull = key->cull == VK_CULL_MODE_FRONT_AND_BACK ? TBDR_CULL_NONE : (tbdr_cull_mode)key->cull;
    desc.front_face = (tbdr_front_face)key->front_face;
    desc.line_width = fminf(fmaxf(key->line_width, 1), TBDR_MAX_LINE_WIDTH);
    for (uint32_t slot = 0; slot < TBDR_MAX_VERTEX_BUFFERS; slot++)
        desc.buffers[slot].stride_bytes = key->strides[slot] ? key->strides[slot] : TBDR_STRIDE_ZERO;

    desc.depth.compare = compare_of(key->depth_test, key->depth_compare);
    desc.depth.write = key->depth_test && key->depth_write;
    if (pipeline->biases_depth && key->topology >= VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST) {
        desc.depth.bias = (int32_t)lroundf(key->depth_bias.constant);
        desc.depth.bias_slope_scale = key->depth_bias.slope;
        desc.depth.bias_clamp = key->depth_bias.clamp;
    }
    if (key->stencil_test)
        desc.stencil = (tbdr_stencil_state){.front = stencil_face_of(key->stencil[FRONT]),
                                            .back = stencil_face_of(key->stencil[BACK]),
                                            .read_mask = stencil_mask_of(key->compare_masks[FRONT]),
                                            .write_mask = stencil_mask_of(key->write_masks[FRONT]),
                                            .back_read_mask = stencil_mask_of(key->compare_masks[BACK]),
                                            .back_write_mask = stencil_mask_of(key->write_masks[BACK])};
    return desc;
}
