/* From descriptor sets to the core's slots. */
#include "vulkan/commands/executor.h"

static tbdr_texture texture_of(const executor *e, const descriptor *d) {
    return d->texels  ? core_texel_buffer(e->device, d->texels)
           : d->image ? texture_to_sample(e, d->image)
                      : (tbdr_texture){0};
}

/* A program may bind a colour image as a stand-in for a shadow map that it does not sample. */
static tbdr_sampler sampler_of(const used_binding *used, const descriptor *d) {
    if (!d->sampler) return (tbdr_sampler){0};
    const bool has_color =
        used->kind == TBDR_BINDING_TEXTURE && d->image && !tbdr_get_format_info(d->image->desc.format)->depth;
    return used->compares && !has_color ? d->sampler->comparing : d->sampler->plain;
}

static void send_buffer(executor *e, tbdr_binding_kind kind, uint32_t slot,
                        const VkDescriptorBufferInfo *info, uint32_t dynamic_offset) {
    if (!info->buffer) return;
    const tbdr_buffer buffer = core_buffer(e->device, info->buffer);
    const VkDeviceSize offset = info->offset + dynamic_offset;
    if (kind == TBDR_BINDING_UNIFORMS)
        tbdr_set_uniform_buffer(e->core, slot, buffer, offset);
    else
        tbdr_set_storage_range(e->core, slot, buffer, offset,
                               range_of(info->buffer, info->offset, info->range));
}

static void send_descriptor(executor *e, const used_binding *used, uint32_t slot, const descriptor *d,
                            uint32_t dynamic_offset) {
    switch (used->kind) {
    case TBDR_BINDING_TEXTURE: tbdr_set_texture(e->core, slot, texture_of(e, d), sampler_of(used, d)); break;
    case TBDR_BINDING_SAMPLER: tbdr_set_sampler(e->core, slot, sampler_of(used, d)); break;
    case TBDR_BINDING_STORAGE_TEXTURE:
        tbdr_set_storage_texture(e->core, slot, texture_of(e, d), 0);
        if (d->image && used->written) d->image->image->written = true;
        break;
    default: send_buffer(e, used->kind, slot, &d->buffer, dynamic_offset);
    }
}

static bool is_same_set(const bound_sets *a, const bound_sets *b, uint32_t set) {
    return a->sets[set] == b->sets[set] && a->dynamic_offsets[set] == b->dynamic_offsets[set];
}

void send_bindings(executor *e, const work_state *state) {
    VkPipeline pipeline = state->pipeline;
    const bool has_same_slots = e->sent.pipeline == pipeline;
    for (const used_binding *used = pipeline->bindings; used < pipeline->bindings + pipeline->binding_count;
         used++) {
        if (used->kind == TBDR_BINDING_PUSH_CONSTANTS) {
            if (!has_same_slots || e->sent.push_constants != state->push_constants)
                tbdr_set_uniforms(e->core, used->slot, state->push_constants, used->size_bytes);
            continue;
        }
        VkDescriptorSet set = state->sets->sets[used->set];
        if (has_same_slots && is_same_set(e->sent.sets, state->sets, used->set)) continue;
        if (!set || used->first + used->count > set->layout->descriptor_count) {
            report_error(e->device,
                         "pipeline \"%s\" uses descriptor set %u, but no set with its layout is bound; call "
                         "vkCmdBindDescriptorSets first",
                         pipeline->name.text, used->set);
            e->device->lost = true;
            return;
        }
        const uint32_t *const offsets =
            used->first_dynamic == NOT_DYNAMIC ? NULL : state->sets->dynamic_offsets[used->set];
        for (uint32_t n = 0; n < used->count; n++)
            send_descriptor(e, used, used->slot + n, &set->descriptors[used->first + n],
                            offsets ? offsets[used->first_dynamic + n] : 0);
    }
}
