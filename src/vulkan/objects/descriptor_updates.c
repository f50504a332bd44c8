/* Writing descriptors. An update that runs past the end of its binding goes on into the next, as the set's
 * one array does. */
#include "vulkan/objects/descriptors.h"

static bool is_texel_buffer(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

static bool is_buffer(VkDescriptorType type) {
    return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

/* A template's entry describes any update: where it goes, and how its sources lie after `data`. */
static void write_descriptors(VkDescriptorSet set, const VkDescriptorUpdateTemplateEntry *update,
                              const void *data) {
    const set_binding *const binding = find_binding(set->layout, update->dstBinding);
    const VkDescriptorType type = update->descriptorType;
    for (uint32_t n = 0; binding && n < update->descriptorCount; n++) {
        descriptor *const to = &set->descriptors[binding->first + update->dstArrayElement + n];
        const uint8_t *const from = (const uint8_t *)data + update->offset + n * update->stride;
        if (is_texel_buffer(type)) {
            memcpy(&to->texels, from, sizeof(VkBufferView));
        } else if (is_buffer(type)) {
            memcpy(&to->buffer, from, sizeof to->buffer);
        } else {
            to->texels = NULL; /* a pushed set may have had another layout */
            VkDescriptorImageInfo info;
            memcpy(&info, from, sizeof info);
            if (type != VK_DESCRIPTOR_TYPE_SAMPLER) to->image = info.imageView;
            if (type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER && !binding->immutable)
                to->sampler = info.sampler;
        }
    }
}

void apply_write(VkDescriptorSet set, const VkWriteDescriptorSet *write) {
    VkDescriptorUpdateTemplateEntry update = {write->dstBinding, write->dstArrayElement,
                                              write->descriptorCount, write->descriptorType,
                                              .stride = sizeof(VkDescriptorImageInfo)};
    const void *data = write->pImageInfo;
    if (is_texel_buffer(write->descriptorType)) {
        update.stride = sizeof(VkBufferView);
        data = write->pTexelBufferView;
    } else if (is_buffer(write->descriptorType)) {
        update.stride = sizeof(VkDescriptorBufferInfo);
        data = write->pBufferInfo;
    }
    write_descriptors(set, &update, data);
}

static void apply_copy(const VkCopyDescriptorSet *copy) {
    const set_binding *const from = find_binding(copy->srcSet->layout, copy->srcBinding);
    const set_binding *const to = find_binding(copy->dstSet->layout, copy->dstBinding);
    for (uint32_t n = 0; from && to && n < copy->descriptorCount; n++) {
        descriptor *const target = &copy->dstSet->descriptors[to->first + copy->dstArrayElement + n];
        VkSampler own_sampler = target->sampler;
        *target = copy->srcSet->descriptors[from->first + copy->srcArrayElement + n];
        if (to->immutable) target->sampler = own_sampler;
    }
}

void vkUpdateDescriptorSets(VkDevice device, uint32_t write_count, const VkWriteDescriptorSet *writes,
                            uint32_t copy_count, const VkCopyDescriptorSet *copies) {
    for (uint32_t i = 0; i < write_count; i++) apply_write(writes[i].dstSet, &writes[i]);
    for (uint32_t i = 0; i < copy_count; i++) apply_copy(&copies[i]);
}

/* ---- Templates ---- */

VkResult vkCreateDescriptorUpdateTemplate(VkDevice device, const VkDescriptorUpdateTemplateCreateInfo *info,
                                          const VkAllocationCallbacks *allocator,
                                          VkDescriptorUpdateTemplate *created) {
    const uint32_t count = info->descriptorUpdateEntryCount;
    VkDescriptorUpdateTemplate list = *created = malloc(sizeof *list + count * sizeof *list->updates);
    if (!list) return VK_ERROR_OUT_OF_HOST_MEMORY;
    list->point = info->pipelineBindPoint;
    list->count = count;
    for (uint32_t i = 0; i < count; i++) list->updates[i] = info->pDescriptorUpdateEntries[i];
    return VK_SUCCESS;
}

void vkDestroyDescriptorUpdateTemplate(VkDevice device, VkDescriptorUpdateTemplate list,
                                       const VkAllocationCallbacks *allocator) {
    free(list);
}

void vkUpdateDescriptorSetWithTemplate(VkDevice device, VkDescriptorSet set, VkDescriptorUpdateTemplate list,
                                       const void *data) {
    for (uint32_t i = 0; i < list->count; i++) write_descriptors(set, &list->updates[i], data);
}
