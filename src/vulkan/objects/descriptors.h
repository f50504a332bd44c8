/* Descriptor sets and their layouts. A set is one array of descriptors, binding after binding. */
#ifndef TBDR_VULKAN_DESCRIPTORS_H
#define TBDR_VULKAN_DESCRIPTORS_H

#include <stdatomic.h>

#include "vulkan/device/common.h"

/* Its type says which fields count. */
typedef struct descriptor {
    VkSampler sampler;
    VkImageView image;
    VkBufferView texels;
    VkDescriptorBufferInfo buffer;
} descriptor;

typedef struct set_binding {
    uint32_t number;
    VkDescriptorType type;
    uint32_t count;
    uint32_t first;         /* in the set's array */
    uint32_t first_dynamic; /* among the set's dynamic offsets, if it takes them */
    VkSampler *immutable;   /* null, or a sampler for each descriptor */
} set_binding;

/* A program may destroy a layout that its sets and pipeline layouts still need, so each of those holds it. */
struct VkDescriptorSetLayout_T {
    atomic_uint holders;
    uint32_t descriptor_count;
    uint32_t dynamic_count;
    uint32_t binding_count;
    set_binding bindings[]; /* by rising number */
};

struct VkPipelineLayout_T {
    uint32_t set_count;
    VkDescriptorSetLayout sets[MAX_SETS];
};

struct VkDescriptorSet_T {
    VkDescriptorSetLayout layout;
    VkDescriptorSet next;  /* in its pool */
    VkDescriptorSet *link; /* what points to it there */
    descriptor descriptors[];
};

struct VkDescriptorUpdateTemplate_T {
    VkPipelineBindPoint point; /* of one that pushes its descriptors */
    uint32_t count;
    VkDescriptorUpdateTemplateEntry updates[];
};

static inline size_t bytes_of_set(VkDescriptorSetLayout layout) {
    return sizeof(struct VkDescriptorSet_T) + layout->descriptor_count * sizeof(descriptor);
}

/* Gives a set its layout, and that layout's immutable samplers. */
void lay_out_set(VkDescriptorSet set, VkDescriptorSetLayout layout);

/* To this set, whichever the write names. */
void apply_write(VkDescriptorSet set, const VkWriteDescriptorSet *write);

/* Null if the layout has none with that number. */
const set_binding *find_binding(VkDescriptorSetLayout layout, uint32_t number);

static inline bool takes_dynamic_offset(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

#endif
