/* The pipelines of gpu.h. */
#include <stdio.h>
#include <stdlib.h>

#include "gpu.h"

static const char triangle[] =
    "layout(push_constant) uniform Push { float stretch; };\n"
    "layout(location = 0) out vec4 color;\n"
    "const vec3 corners[3] = {{-0.9, -0.8, 0.25}, {0.8, -0.55, 0.5}, {-0.15, 0.9, 0.75}};\n"
    "void main() {\n"
    "    vec3 corner = corners[gl_VertexIndex];\n"
    "    gl_Position = vec4(corner.xy * stretch, corner.z, 1);\n"
    "    color = vec4(equal(ivec4(0, 1, 2, gl_VertexIndex), ivec4(gl_VertexIndex)));\n"
    "}\n";

static const char plain_color[] = "layout(location = 0) in vec4 color;\n"
                                  "layout(location = 0) out vec4 result;\n"
                                  "void main() { result = color; }\n";

static VkPipelineShaderStageCreateInfo make_stage(gpu *g, VkShaderStageFlagBits stage, const char *file,
                                                  const char *body) {
    char text[4096];
    snprintf(text, sizeof text, "#version 450\n%s", body);
    const test_spirv spirv = test_compile_glsl(file, text);
    VkShaderModule module;
    MAKE(g, ShaderModule, SHADER_MODULE, &module, .codeSize = spirv.size_bytes, .pCode = spirv.words);
    free(spirv.words);
    return (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = stage, .module = module, .pName = "main"};
}

#define STATE(name, type, ...) \
    (&(VkPipeline##name##StateCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_##type##_STATE_CREATE_INFO, \
                                          __VA_ARGS__})

VkPipeline make_pipeline(gpu *g, pipeline_desc desc) {
    const VkPipelineShaderStageCreateInfo stages[] = {
        make_stage(g, VK_SHADER_STAGE_VERTEX_BIT, "a.vert", triangle),
        make_stage(g, VK_SHADER_STAGE_FRAGMENT_BIT, "a.frag", desc.fragment ? desc.fragment : plain_color)};
    VkDynamicState dynamic[8] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    for (uint32_t i = 0; i < desc.dynamic_count; i++) dynamic[2 + i] = desc.dynamic[i];
    const VkPipelineRenderingCreateInfo rendering = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &(VkFormat){VK_FORMAT_R8G8B8A8_UNORM},
        .depthAttachmentFormat = desc.depth_format};
    const VkStencilOpState stencil = desc.stencil ? *desc.stencil : (VkStencilOpState){0};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = desc.pass ? NULL : &rendering,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = STATE(VertexInput, VERTEX_INPUT, .flags = 0),
        .pInputAssemblyState =
            STATE(InputAssembly, INPUT_ASSEMBLY, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = STATE(Viewport, VIEWPORT, .viewportCount = 1, .scissorCount = 1),
        /* The triangle goes clockwise on the screen, so a driver that mistakes its facing draws nothing. */
        .pRasterizationState =
            STATE(Rasterization, RASTERIZATION, .cullMode = VK_CULL_MODE_BACK_BIT,
                  .frontFace = VK_FRONT_FACE_CLOCKWISE, .depthBiasEnable = desc.depth_bias != 0,
                  .depthBiasConstantFactor = desc.depth_bias, .lineWidth = 1),
        .pMultisampleState =
            STATE(Multisample, MULTISAMPLE, .rasterizationSamples = desc.samples ? desc.samples : 1),
        .pDepthStencilState = STATE(
            DepthStencil, DEPTH_STENCIL, .depthTestEnable = desc.tests_depth,
            .depthWriteEnable = desc.tests_depth && !desc.keeps_depth, .depthCompareOp = VK_COMPARE_OP_LESS,
            .stencilTestEnable = desc.stencil != NULL, .front = stencil, .back = stencil),
        .pColorBlendState =
            STATE(ColorBlend, COLOR_BLEND, .attachmentCount = 1,
                  .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15}),
        .pDynamicState =
            STATE(Dynamic, DYNAMIC, .dynamicStateCount = 2 + desc.dynamic_count, .pDynamicStates = dynamic),
        .layout = g->layout,
        .renderPass = desc.pass,
        .subpass = desc.subpass};
    VkPipeline pipeline;
    assert_int_equal(vkCreateGraphicsPipelines(g->device, NULL, 1, &info, NULL, &pipeline), desc.expected);
    gpu_own(g, (destroyer *)vkDestroyPipeline, pipeline);
    return pipeline;
}

VkResult try_compute_pipeline(gpu *g, const char *text, const VkSpecializationInfo *constants,
                              VkPipeline *pipeline) {
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = make_stage(g, VK_SHADER_STAGE_COMPUTE_BIT, "a.comp", text),
                                        .layout = g->layout};
    info.stage.pSpecializationInfo = constants;
    const VkResult result = vkCreateComputePipelines(g->device, NULL, 1, &info, NULL, pipeline);
    gpu_own(g, (destroyer *)vkDestroyPipeline, *pipeline);
    return result;
}

void prepare_triangle(gpu *g, VkCommandBuffer commands, VkPipeline pipeline, float stretch) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, WIDTH, HEIGHT, 0, 1});
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){.extent = {WIDTH, HEIGHT}});
    vkCmdPushConstants(commands, g->layout, VK_SHADER_STAGE_ALL, 0, sizeof stretch, &stretch);
}

void draw_triangle(gpu *g, VkPipeline pipeline, float stretch) {
    prepare_triangle(g, g->commands, pipeline, stretch);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
}
