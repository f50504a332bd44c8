/* Shader modules, and the slots of their bindings. The core has few slots and all stages share them, so only
 * the bindings that a pipeline's shaders really use get one. */
#include <stdio.h>

#include "vulkan/objects/pipeline.h"

VkResult vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *created) {
    VkShaderModule module = *created = calloc(1, sizeof *module + info->codeSize);
    if (!module) return VK_ERROR_OUT_OF_HOST_MEMORY;
    module->size_bytes = info->codeSize;
    memcpy(module->words, info->pCode, info->codeSize);
    return VK_SUCCESS;
}

void vkDestroyShaderModule(VkDevice device, VkShaderModule module, const VkAllocationCallbacks *allocator) {
    free(module);
}

/* ---- Slots ---- */

typedef struct slot_chooser {
    VkPipeline pipeline;
    VkPipelineLayout layout;
    const subpass *drawn_in;
    const char *complaint; /* about this binding; null if all are well */
    uint32_t set;
    uint32_t binding;
} slot_chooser;

static uint32_t complain(slot_chooser *chooser, const tbdr_shader_binding *binding, const char *complaint) {
    chooser->complaint = complaint;
    chooser->set = binding->set;
    chooser->binding = binding->binding;
    return 0;
}

static tbdr_binding_kind slot_family(tbdr_binding_kind kind) {
    return kind == TBDR_BINDING_PUSH_CONSTANTS ? TBDR_BINDING_UNIFORMS : kind;
}

/* Both stages get the same slot for the same descriptors. The core refuses a slot that it does not have. */
static uint32_t take_slots(VkPipeline pipeline, used_binding wanted) {
    for (used_binding *used = pipeline->bindings; used < pipeline->bindings + pipeline->binding_count;
         used++) {
        if (used->kind == wanted.kind && used->set == wanted.set && used->first == wanted.first &&
            used->count >= wanted.count && used->compares == wanted.compares) {
            used->size_bytes = max_u32(used->size_bytes, wanted.size_bytes);
            used->written |= wanted.written;
            return used->slot;
        }
        if (slot_family(used->kind) == slot_family(wanted.kind)) wanted.slot += used->count;
    }
    if (pipeline->binding_count < MAX_USED_BINDINGS) pipeline->bindings[pipeline->binding_count++] = wanted;
    return wanted.slot;
}

static uint32_t take_slots_of_descriptors(slot_chooser *chooser, const tbdr_shader_binding *binding,
                                          tbdr_binding_kind kind) {
    VkDescriptorSetLayout set = binding->set < MAX_SETS ? chooser->layout->sets[binding->set] : NULL;
    const set_binding *const listed = set ? find_binding(set, binding->binding) : NULL;
    if (!listed || listed->count < binding->count)
        return complain(
            chooser, binding,
            "which its pipeline layout lacks, or has too few descriptors for; add it to the layout");
    return take_slots(chooser->pipeline, (used_binding){.kind = kind,
                                                        .count = binding->count,
                                                        .set = binding->set,
                                                        .first = listed->first,
                                                        .first_dynamic = takes_dynamic_offset(listed->type)
                                                                             ? listed->first_dynamic
                                                                             : NOT_DYNAMIC,
                                                        .written = binding->written,
                                                        .compares = binding->compares});
}

/* An input attachment is read from tile memory if the merged pass draws to it, and is otherwise a texture.
 * The core gives an array slots in a row, so its elements must all be textures, or lie in a row. */
static uint32_t choose_input_slot(slot_chooser *chooser, const tbdr_shader_binding *binding) {
    const subpass *const s = chooser->drawn_in;
    _Static_assert((int)DEPTH_TARGET == (int)TBDR_DEPTH_INPUT_SLOT, "a target's place is its slot");
    uint32_t first_place = TARGET_COUNT;
    for (uint32_t n = 0; s && n < binding->count; n++) {
        const uint32_t input = binding->attachment_index + n;
        if (input >= MAX_INPUT_ATTACHMENTS || s->inputs[input] == NO_ATTACHMENT) continue;
        const uint32_t place = place_of_target(s->merged->targets.drawn, s->inputs[input]);
        if (n == 0) first_place = place;
        if (place != (first_place == TARGET_COUNT ? TARGET_COUNT : first_place + n))
            return complain(chooser, binding,
                            "an array of input attachments that do not lie side by side in the tile; declare "
                            "each one by itself");
    }
    if (first_place < TARGET_COUNT) return first_place;
    return TBDR_TEXTURE_INPUT_SLOT + take_slots_of_descriptors(chooser, binding, TBDR_BINDING_TEXTURE);
}

static uint32_t choose_slot(void *user, tbdr_stage stage, const tbdr_shader_binding *binding) {
    slot_chooser *const chooser = user;
    switch (binding->kind) {
    case TBDR_BINDING_PUSH_CONSTANTS:
        return take_slots(chooser->pipeline, (used_binding){.kind = binding->kind,
                                                            .count = 1,
                                                            .size_bytes = min_u32(binding->size_bytes,
                                                                                  MAX_PUSH_CONSTANT_BYTES)});
    case TBDR_BINDING_INPUT_ATTACHMENT: return choose_input_slot(chooser, binding);
    default: return take_slots_of_descriptors(chooser, binding, binding->kind);
    }
}

/* ---- Shaders ---- */

/* Null without memory. Every scalar type that the device offers has 32 bits or 16. */
static tbdr_specialization *list_constants(const VkSpecializationInfo *info, uint32_t count) {
    tbdr_specialization *const constants = calloc(count + 1, sizeof *constants);
    for (uint32_t i = 0; constants && i < count; i++) {
        const VkSpecializationMapEntry *const entry = &info->pMapEntries[i];
        constants[i].id = entry->constantID;
        memcpy(&constants[i].bits, (const uint8_t *)info->pData + entry->offset,
               (size_t)min_u64(entry->size, sizeof constants[i].bits));
    }
    return constants;
}

bool add_shader(VkDevice device, VkPipeline pipeline, const VkPipelineShaderStageCreateInfo *stage,
                VkPipelineLayout layout, const subpass *drawn_in) {
    static const char *const suffixes[TBDR_STAGE_COUNT] = {"vert", "frag", "comp"};
    const tbdr_stage core_stage = stage->stage == VK_SHADER_STAGE_VERTEX_BIT     ? TBDR_STAGE_VERTEX
                                  : stage->stage == VK_SHADER_STAGE_FRAGMENT_BIT ? TBDR_STAGE_FRAGMENT
                                  : stage->stage == VK_SHADER_STAGE_COMPUTE_BIT  ? TBDR_STAGE_COMPUTE
                                                                                 : TBDR_STAGE_COUNT;
    if (core_stage == TBDR_STAGE_COUNT) {
        report_error(device,
                     "pipeline \"%s\" has a geometry, tessellation or other shader that the device does not "
                     "offer; use vertex, fragment and compute shaders alone",
                     pipeline->name.text);
        return false;
    }
    char label[2 * TBDR_MAX_LABEL_BYTES];
    snprintf(label, sizeof label, "%s.%s", pipeline->name.text, suffixes[core_stage]);
    slot_chooser chooser = {.pipeline = pipeline, .layout = layout, .drawn_in = drawn_in};
    const uint32_t constant_count =
        stage->pSpecializationInfo ? stage->pSpecializationInfo->mapEntryCount : 0;
    tbdr_specialization *const constants = list_constants(stage->pSpecializationInfo, constant_count);
    const tbdr_shader_desc desc = {.label = *stage->module->name.text ? stage->module->name.text : label,
                                   .spirv = stage->module->words,
                                   .size_bytes = stage->module->size_bytes,
                                   .entry = stage->pName,
                                   .constants = constants,
                                   .constant_count = constant_count,
                                   .choose_slot = choose_slot,
                                   .user = &chooser,
                                   .stages = 1u << core_stage};
    tbdr_create_shader(device->core, &pipeline->shaders[core_stage], &desc);
    free(constants);
    if (take_core_error(device)) return false;
    if (chooser.complaint)
        report_error(device, "shader \"%s\" uses binding %u of set %u, %s", desc.label, chooser.binding,
                     chooser.set, chooser.complaint);
    return !chooser.complaint;
}
