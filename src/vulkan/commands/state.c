/* The commands that only set state. */
#include "vulkan/commands/command_buffer.h"

static work_state *draw_snapshots(VkCommandBuffer commands) {
    return &commands->now.points[VK_PIPELINE_BIND_POINT_GRAPHICS].snapshots;
}

work_state snapshot_state(VkCommandBuffer commands, VkPipelineBindPoint point) {
    recording *const now = &commands->now;
    bind_point *const bound = &now->points[point];
    work_state *const state = &bound->snapshots;
    if (!state->sets) state->sets = keep(commands, &bound->sets, sizeof bound->sets);
    if (!state->push_constants)
        state->push_constants = keep(commands, bound->push_constants, sizeof bound->push_constants);
    if (point == VK_PIPELINE_BIND_POINT_COMPUTE) return *state;
    if (!state->inputs) state->inputs = keep(commands, &now->inputs, sizeof now->inputs);
    if (!state->graphics) state->graphics = keep(commands, &now->graphics, sizeof now->graphics);
    return *state;
}

static graphics_state *change_graphics(VkCommandBuffer commands) {
    draw_snapshots(commands)->graphics = NULL;
    return &commands->now.graphics;
}

static vertex_inputs *change_inputs(VkCommandBuffer commands) {
    draw_snapshots(commands)->inputs = NULL;
    return &commands->now.inputs;
}

/* ---- Pipelines and what their shaders read ---- */

void vkCmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
    commands->now.points[point].snapshots.pipeline = pipeline;
    if (!pipeline->is_compute) apply_static_state(pipeline, change_graphics(commands));
}

void vkCmdBindDescriptorSets(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                             uint32_t first, uint32_t count, const VkDescriptorSet *sets,
                             uint32_t offset_count, const uint32_t *offsets) {
    bind_point *const bound = &commands->now.points[point];
    bound->snapshots.sets = NULL;
    for (uint32_t i = 0; i < count && first + i < MAX_SETS; i++) {
        bound->sets.sets[first + i] = sets[i];
        const uint32_t taken = sets[i] ? sets[i]->layout->dynamic_count : 0;
        if (taken == 0) continue;
        bound->sets.dynamic_offsets[first + i] = keep(commands, offsets, taken * sizeof *offsets);
        offsets += taken;
    }
}

/* Earlier draws keep the set that they saw, so each push makes another, which starts with the last one's
 * descriptors. It has its own copy of the layout, which the program may destroy. Null without memory. */
static VkDescriptorSet push_set(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                                uint32_t number) {
    bind_point *const bound = &commands->now.points[point];
    VkDescriptorSetLayout wanted = layout->sets[number];
    VkDescriptorSet set = keep(commands, NULL, bytes_of_set(wanted)), last = bound->pushed;
    VkDescriptorSetLayout copy =
        keep(commands, wanted, sizeof *wanted + wanted->binding_count * sizeof(set_binding));
    if (!set || !copy) return NULL;
    if (last && last->layout->descriptor_count == wanted->descriptor_count &&
        last == bound->sets.sets[number])
        memcpy(set, last, bytes_of_set(wanted));
    lay_out_set(set, copy);
    bound->snapshots.sets = NULL;
    return bound->sets.sets[number] = bound->pushed = set;
}

void vkCmdPushDescriptorSetKHR(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                               uint32_t number, uint32_t count, const VkWriteDescriptorSet *writes) {
    VkDescriptorSet set = push_set(commands, point, layout, number);
    for (uint32_t i = 0; set && i < count; i++) apply_write(set, &writes[i]);
}

void vkCmdPushDescriptorSetWithTemplateKHR(VkCommandBuffer commands, VkDescriptorUpdateTemplate list,
                                           VkPipelineLayout layout, uint32_t number, const void *data) {
    VkDescriptorSet set = push_set(commands, list->point, layout, number);
    if (set) vkUpdateDescriptorSetWithTemplate(NULL, set, list, data);
}

void vkCmdPushConstants(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages,
                        uint32_t offset, uint32_t size, const void *values) {
    static const VkShaderStageFlags stages_of_point[] = {VK_SHADER_STAGE_ALL_GRAPHICS,
                                                         VK_SHADER_STAGE_COMPUTE_BIT};
    for (size_t point = 0; point < COUNT_OF(stages_of_point); point++) {
        if (!(stages & stages_of_point[point]) || (uint64_t)offset + size > MAX_PUSH_CONSTANT_BYTES) continue;
        memcpy(commands->now.points[point].push_constants + offset, values, size);
        commands->now.points[point].snapshots.push_constants = NULL;
    }
}

void vkCmdBindVertexBuffers2(VkCommandBuffer commands, uint32_t first, uint32_t count,
                             const VkBuffer *buffers, const VkDeviceSize *offsets, const VkDeviceSize *sizes,
                             const VkDeviceSize *strides) {
    for (uint32_t i = 0; i < count && first + i < TBDR_MAX_VERTEX_BUFFERS; i++) {
        change_inputs(commands)->buffers[first + i] = buffers[i];
        change_inputs(commands)->offsets[first + i] = offsets[i];
        if (strides) change_graphics(commands)->key.strides[first + i] = (uint32_t)strides[i];
    }
}

void vkCmdBindVertexBuffers(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkBuffer *buffers,
                            const VkDeviceSize *offsets) {
    vkCmdBindVertexBuffers2(commands, first, count, buffers, offsets, NULL, NULL);
}

void vkCmdBindIndexBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkIndexType type) {
    vertex_inputs *const inputs = change_inputs(commands);
    inputs->indices = buffer;
    inputs->index_offset = offset;
    inputs->index_type = type;
}

/* ---- Dynamic state. There is one viewport, and one scissor. ---- */

void vkCmdSetViewport(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkViewport *viewports) {
    if (first == 0 && count != 0) change_graphics(commands)->viewport = viewports[0];
}

void vkCmdSetScissor(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkRect2D *scissors) {
    if (first == 0 && count != 0) change_graphics(commands)->scissor = scissors[0];
}

void vkCmdSetViewportWithCount(VkCommandBuffer commands, uint32_t count, const VkViewport *viewports) {
    vkCmdSetViewport(commands, 0, count, viewports);
}

void vkCmdSetScissorWithCount(VkCommandBuffer commands, uint32_t count, const VkRect2D *scissors) {
    vkCmdSetScissor(commands, 0, count, scissors);
}

void vkCmdSetBlendConstants(VkCommandBuffer commands, const float constants[4]) {
    memcpy(change_graphics(commands)->blend_constants, constants, 4 * sizeof *constants);
}

void vkCmdSetDepthBias(VkCommandBuffer commands, float constant, float clamp, float slope) {
    variant_key *const key = &change_graphics(commands)->key;
    key->depth_bias.constant = constant;
    key->depth_bias.clamp = clamp;
    key->depth_bias.slope = slope;
}

void vkCmdSetLineWidth(VkCommandBuffer commands, float width) {
    change_graphics(commands)->key.line_width = width;
}

void vkCmdSetCullMode(VkCommandBuffer commands, VkCullModeFlags mode) {
    change_graphics(commands)->key.cull = mode;
}

void vkCmdSetFrontFace(VkCommandBuffer commands, VkFrontFace face) {
    change_graphics(commands)->key.front_face = face;
}

void vkCmdSetPrimitiveTopology(VkCommandBuffer commands, VkPrimitiveTopology topology) {
    change_graphics(commands)->key.topology = topology;
}

void vkCmdSetDepthTestEnable(VkCommandBuffer commands, VkBool32 enable) {
    change_graphics(commands)->key.depth_test = enable;
}

void vkCmdSetDepthWriteEnable(VkCommandBuffer commands, VkBool32 enable) {
    change_graphics(commands)->key.depth_write = enable;
}

void vkCmdSetDepthCompareOp(VkCommandBuffer commands, VkCompareOp op) {
    change_graphics(commands)->key.depth_compare = op;
}

void vkCmdSetStencilTestEnable(VkCommandBuffer commands, VkBool32 enable) {
    change_graphics(commands)->key.stencil_test = enable;
}

/* Bit FRONT or BACK of `faces` chooses that face. */
static void set_faces(uint32_t values[FACE_COUNT], VkStencilFaceFlags faces, uint32_t value) {
    FOR_EACH_BIT (face, faces & VK_STENCIL_FACE_FRONT_AND_BACK) values[face] = value;
}

void vkCmdSetStencilCompareMask(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t mask) {
    set_faces(change_graphics(commands)->key.compare_masks, faces, mask);
}

void vkCmdSetStencilWriteMask(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t mask) {
    set_faces(change_graphics(commands)->key.write_masks, faces, mask);
}

void vkCmdSetStencilReference(VkCommandBuffer commands, VkStencilFaceFlags faces, uint32_t reference) {
    set_faces(change_graphics(commands)->references, faces, reference);
}

void vkCmdSetStencilOp(VkCommandBuffer commands, VkStencilFaceFlags faces, VkStencilOp fail, VkStencilOp pass,
                       VkStencilOp depth_fail, VkCompareOp compare) {
    FOR_EACH_BIT (face, faces & VK_STENCIL_FACE_FRONT_AND_BACK)
        change_graphics(commands)->key.stencil[face] = (stencil_ops){fail, pass, depth_fail, compare};
}
