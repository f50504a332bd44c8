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
    char complaint[256]; /* about the first binding that has no slot; empty if all are well */
} slot_chooser;

static uint32_t complain(slot_chooser *chooser, const tbdr_shader_binding *binding, const char *cause) {
    if (*chooser->complaint) return 0;
    if (binding->kind == TBDR_BINDING_PUSH_CONSTANTS)
        snprintf(chooser->complaint, sizeof chooser->complaint, "push constants, %s", cause);
    else
        snprintf(chooser->complaint, sizeof chooser->complaint, "binding %u of set %u, %s", binding->binding,
                 binding->set, cause);
    return 0;
}

static tbdr_binding_kind slot_family(tbdr_binding_kind kind) {
    return kind == TBDR_BINDING_PUSH_CONSTANTS ? TBDR_BINDING_UNIFORMS : kind;
}

static const struct {
    uint32_t slots;
    const char *holds;
} families[] = {
    [TBDR_BINDING_UNIFORMS] = {TBDR_MAX_UNIFORM_SLOTS, "uniform buffers and push constants"},
    [TBDR_BINDING_STORAGE] = {TBDR_MAX_STORAGE_SLOTS, "storage buffers"},
    [TBDR_BINDING_TEXTURE] = {TBDR_MAX_TEXTURE_SLOTS, "sampled images"},
    [TBDR_BINDING_SAMPLER] = {TBDR_MAX_SAMPLER_SLOTS, "samplers"},
    [TBDR_BINDING_STORAGE_TEXTURE] = {TBDR_MAX_STORAGE_TEXTURE_SLOTS, "storage images"},
};

/* Both stages get the same slot for the same descriptors. */
static uint32_t take_slots(slot_chooser *chooser, const tbdr_shader_binding *binding, used_binding wanted) {
    VkPipeline pipeline = chooser->pipeline;
    const tbdr_binding_kind family = slot_family(wanted.kind);
    for (used_binding *used = pipeline->bindings; used < pipeline->bindings + pipeline->binding_count;
         used++) {
        if (used->kind == wanted.kind && used->set == wanted.set && used->first == wanted.first &&
            used->count >= wanted.count && used->compares == wanted.compares) {
            used->size_bytes = max_u32(used->size_bytes, wanted.size_bytes);
            used->written |= wanted.written;
            return used->slot;
        }
        if (slot_family(used->kind) == family) wanted.slot += used->count;
    }
    if (wanted.count > families[family].slots - wanted.slot || pipeline->binding_count == MAX_USED_BINDINGS) {
        char cause[128];
        snprintf(cause, sizeof cause, "but a pipeline's stages share %u slots for %s; use fewer",
                 families[family].slots, families[family].holds);
        return complain(chooser, binding, cause);
    }
    pipeline->bindings[pipeline->binding_count++] = wanted;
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
    return take_slots(chooser, binding,
                      (used_binding){.kind = kind,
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
        return take_slots(
            chooser, binding,
            (used_binding){.kind = binding->kind,
                           .count = 1,
                           .size_bytes = min_u32(binding->size_bytes, MAX_PUSH_CONSTANT_BYTES)});
    case TBDR_BINDING_INPUT_ATTACHMENT: return choose_input_slot(chooser, binding);
    default: return take_slots_of_descriptors(chooser, binding, binding->kind);
    }
}

/* ---- Shaders ---- */

/* A copy of what a stage was made from, in one block, since the program may destroy its module. */
struct shader_source {
    tbdr_shader_desc desc;
    bool is_named; /* after its module */
    tbdr_specialization constants[];
};

/* Null without memory. Every scalar type that the device offers has 32 bits or 16. */
static shader_source *copy_source(const VkPipelineShaderStageCreateInfo *stage, tbdr_stage core_stage) {
    const VkSpecializationInfo *const info = stage->pSpecializationInfo;
    const uint32_t count = info ? info->mapEntryCount : 0;
    const size_t size_bytes = stage->module->size_bytes, entry_bytes = strlen(stage->pName) + 1;
    shader_source *const source =
        calloc(1, sizeof *source + count * sizeof *source->constants + size_bytes + entry_bytes);
    if (!source) return NULL;
    for (uint32_t i = 0; i < count; i++) {
        const VkSpecializationMapEntry *const entry = &info->pMapEntries[i];
        source->constants[i].id = entry->constantID;
        memcpy(&source->constants[i].bits, (const uint8_t *)info->pData + entry->offset,
               (size_t)min_u64(entry->size, sizeof source->constants[i].bits));
    }
    uint8_t *const rest = (uint8_t *)&source->constants[count];
    source->is_named = stage->module->name.given;
    source->desc = (tbdr_shader_desc){.spirv = memcpy(rest, stage->module->words, size_bytes),
                                      .size_bytes = size_bytes,
                                      .entry = memcpy(rest + size_bytes, stage->pName, entry_bytes),
                                      .constants = source->constants,
                                      .constant_count = count,
                                      .stages = 1u << core_stage};
    return source;
}

typedef struct shader_label {
    char text[2 * TBDR_MAX_LABEL_BYTES];
} shader_label;

static shader_label label_after_pipeline(VkPipeline pipeline, uint32_t stage) {
    static const char *const suffixes[TBDR_STAGE_COUNT] = {"vert", "frag", "comp"};
    shader_label label;
    snprintf(label.text, sizeof label.text, "%s.%s", pipeline->name.text, suffixes[stage]);
    return label;
}

bool add_shader(VkDevice device, VkPipeline pipeline, const VkPipelineShaderStageCreateInfo *stage,
                VkPipelineLayout layout, const subpass *drawn_in) {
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
    const shader_source *const source = pipeline->sources[core_stage] = copy_source(stage, core_stage);
    if (!source) {
        report_error(device, "the host has no memory left");
        return false;
    }
    const shader_label label = label_after_pipeline(pipeline, core_stage);
    slot_chooser chooser = {.pipeline = pipeline, .layout = layout, .drawn_in = drawn_in};
    tbdr_shader_desc desc = source->desc;
    desc.label = source->is_named ? stage->module->name.text : label.text;
    desc.choose_slot = choose_slot;
    desc.user = &chooser;
    tbdr_create_shader(device->core, &pipeline->shaders[core_stage], &desc);
    if (!*chooser.complaint) return !take_core_error(device);
    tbdr_clear_error(device->core); /* it may have refused the stand-in for that slot */
    report_error(device, "shader \"%s\" uses %s", desc.label, chooser.complaint);
    return false;
}

/* The core asks about the bindings in the order in which it then lists them. */
static uint32_t keep_slot(void *user, tbdr_stage stage, const tbdr_shader_binding *binding) {
    const tbdr_shader_binding **const next = user;
    return (*next)++->slot;
}

void rename_shaders(VkDevice device, VkPipeline pipeline) {
    for (uint32_t stage = 0; stage < TBDR_STAGE_COUNT && pipeline->variants_made == 0; stage++) {
        if (!pipeline->sources[stage] || pipeline->sources[stage]->is_named) continue;
        const shader_label label = label_after_pipeline(pipeline, stage);
        const tbdr_shader_binding *next = tbdr_get_shader_info(pipeline->shaders[stage])->bindings;
        tbdr_shader_desc desc = pipeline->sources[stage]->desc;
        desc.label = label.text;
        desc.choose_slot = keep_slot;
        desc.user = (void *)&next;
        const tbdr_shader *renamed;
        tbdr_create_shader(device->core, &renamed, &desc);
        if (take_core_error(device)) return;
        tbdr_destroy_shader(device->core, pipeline->shaders[stage]);
        pipeline->shaders[stage] = renamed;
    }
}

/* ---- Between the stages ---- */

/* Other drivers let a fragment shader read what the vertex shader lacks, and programs rely on that. The core
 * does so only for a pipeline that lists its varyings. */
void allow_missing_varyings(VkDevice device, VkPipeline pipeline) {
    enum { FIRST_FOR_DISTANCES = TBDR_MAX_VARYINGS - 2 * TBDR_MAX_DISTANCES / 4 }; /* these need no output */
    const tbdr_shader_info *const vertex = tbdr_get_shader_info(pipeline->shaders[TBDR_STAGE_VERTEX]);
    const tbdr_shader_info *const fragment = tbdr_get_shader_info(fragment_shader_of(pipeline));
    for (uint32_t location = 0; vertex && fragment && location < TBDR_MAX_VARYINGS; location++) {
        const tbdr_shader_location *const input = &fragment->inputs[location];
        const tbdr_varying given = vertex->outputs[location].varying;
        pipeline->desc.varyings[location] = input->varying;
        pipeline->desc.varyings[location].half &= given.half;
        if (given.components < input->varying.components && location < FIRST_FOR_DISTANCES)
            remark(device,
                   "shader \"%s\" reads more at location %u than \"%s\" gives there, so it gets zeros; "
                   "declare both alike",
                   fragment->name, location, vertex->name);
    }
}
