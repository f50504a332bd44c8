#include "vulkan/objects/descriptors.h"

/* ---- Layouts ---- */

static int compare_numbers(const void *a, const void *b) {
    const uint32_t first = ((const set_binding *)a)->number, second = ((const set_binding *)b)->number;
    return (first > second) - (first < second);
}

const set_binding *find_binding(VkDescriptorSetLayout layout, uint32_t number) {
    return bsearch(&(set_binding){.number = number}, layout->bindings, layout->binding_count,
                   sizeof *layout->bindings, compare_numbers);
}

static uint32_t count_immutable_samplers(const VkDescriptorSetLayoutBinding *binding) {
    const bool has_samplers = binding->descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER ||
                              binding->descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    return has_samplers && binding->pImmutableSamplers ? binding->descriptorCount : 0;
}

VkResult vkCreateDescriptorSetLayout(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                                     const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *created) {
    size_t sampler_count = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++)
        sampler_count += count_immutable_samplers(&info->pBindings[i]);
    VkDescriptorSetLayout layout = *created = calloc(
        1, sizeof *layout + info->bindingCount * sizeof(set_binding) + sampler_count * sizeof(VkSampler));
    if (!layout) return VK_ERROR_OUT_OF_HOST_MEMORY;
    atomic_init(&layout->holders, 1);
    layout->binding_count = info->bindingCount;

    VkSampler *samplers = (VkSampler *)&layout->bindings[info->bindingCount];
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *const given = &info->pBindings[i];
        const uint32_t immutable = count_immutable_samplers(given);
        layout->bindings[i] = (set_binding){.number = given->binding,
                                            .type = given->descriptorType,
                                            .count = given->descriptorCount,
                                            .immutable = immutable ? samplers : NULL};
        for (uint32_t n = 0; n < immutable; n++) *samplers++ = given->pImmutableSamplers[n];
    }
    qsort(layout->bindings, layout->binding_count, sizeof *layout->bindings, compare_numbers);
    for (set_binding *binding = layout->bindings; binding < layout->bindings + layout->binding_count;
         binding++) {
        binding->first = layout->descriptor_count;
        binding->first_dynamic = layout->dynamic_count;
        layout->descriptor_count += binding->count;
        if (takes_dynamic_offset(binding->type)) layout->dynamic_count += binding->count;
    }
    return VK_SUCCESS;
}

static VkDescriptorSetLayout hold_layout(VkDescriptorSetLayout layout) {
    atomic_fetch_add(&layout->holders, 1);
    return layout;
}

static void release_layout(VkDescriptorSetLayout layout) {
    if (layout && atomic_fetch_sub(&layout->holders, 1) == 1) free(layout);
}

void vkDestroyDescriptorSetLayout(VkDevice device, VkDescriptorSetLayout layout,
                                  const VkAllocationCallbacks *allocator) {
    release_layout(layout);
}

void vkGetDescriptorSetLayoutSupport(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                                     VkDescriptorSetLayoutSupport *support) {
    uint64_t dynamic_count = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++)
        if (takes_dynamic_offset(info->pBindings[i].descriptorType))
            dynamic_count += info->pBindings[i].descriptorCount;
    support->supported = dynamic_count <= MAX_DYNAMIC_BUFFERS;
}

VkResult vkCreatePipelineLayout(VkDevice device, const VkPipelineLayoutCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkPipelineLayout *created) {
    VkPipelineLayout layout = *created = calloc(1, sizeof *layout);
    if (!layout) return VK_ERROR_OUT_OF_HOST_MEMORY;
    layout->set_count = min_u32(info->setLayoutCount, MAX_SETS);
    for (uint32_t i = 0; i < layout->set_count; i++)
        if (info->pSetLayouts[i]) layout->sets[i] = hold_layout(info->pSetLayouts[i]);
    return VK_SUCCESS;
}

void vkDestroyPipelineLayout(VkDevice device, VkPipelineLayout layout,
                             const VkAllocationCallbacks *allocator) {
    for (uint32_t i = 0; layout && i < layout->set_count; i++) release_layout(layout->sets[i]);
    free(layout);
}

/* ---- Pools and sets ---- */

/* A pool only remembers its sets. It never runs out, which Vulkan allows. */
struct VkDescriptorPool_T {
    VkDescriptorSet first;
};

VkResult vkCreateDescriptorPool(VkDevice device, const VkDescriptorPoolCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDescriptorPool *created) {
    *created = calloc(1, sizeof **created);
    return result_of_allocation(*created);
}

void lay_out_set(VkDescriptorSet set, VkDescriptorSetLayout layout) {
    set->layout = layout;
    for (const set_binding *binding = layout->bindings; binding < layout->bindings + layout->binding_count;
         binding++)
        for (uint32_t n = 0; binding->immutable && n < binding->count; n++)
            set->descriptors[binding->first + n].sampler = binding->immutable[n];
}

static VkDescriptorSet allocate_set(VkDescriptorPool pool, VkDescriptorSetLayout layout) {
    VkDescriptorSet set = calloc(1, bytes_of_set(layout));
    if (!set) return NULL;
    lay_out_set(set, hold_layout(layout));
    set->next = pool->first;
    set->link = &pool->first;
    if (set->next) set->next->link = &set->next;
    return pool->first = set;
}

static void free_set(VkDescriptorSet set) {
    if (!set) return;
    *set->link = set->next;
    if (set->next) set->next->link = set->link;
    release_layout(set->layout);
    free(set);
}

VkResult vkAllocateDescriptorSets(VkDevice device, const VkDescriptorSetAllocateInfo *info,
                                  VkDescriptorSet *sets) {
    for (uint32_t i = 0; i < info->descriptorSetCount; i++) {
        sets[i] = allocate_set(info->descriptorPool, info->pSetLayouts[i]);
        if (sets[i]) continue;
        vkFreeDescriptorSets(device, info->descriptorPool, i, sets);
        memset(sets, 0, info->descriptorSetCount * sizeof(VkDescriptorSet));
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    return VK_SUCCESS;
}

VkResult vkFreeDescriptorSets(VkDevice device, VkDescriptorPool pool, uint32_t count,
                              const VkDescriptorSet *sets) {
    for (uint32_t i = 0; i < count; i++) free_set(sets[i]);
    return VK_SUCCESS;
}

VkResult vkResetDescriptorPool(VkDevice device, VkDescriptorPool pool, VkDescriptorPoolResetFlags flags) {
    for (VkDescriptorSet set = pool->first, next; set; set = next) {
        next = set->next;
        free_set(set);
    }
    return VK_SUCCESS;
}

void vkDestroyDescriptorPool(VkDevice device, VkDescriptorPool pool, const VkAllocationCallbacks *allocator) {
    if (pool) vkResetDescriptorPool(device, pool, 0);
    free(pool);
}
