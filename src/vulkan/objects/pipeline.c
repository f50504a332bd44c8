/* Creating pipelines, and their variants. */
#include "vulkan/objects/pipeline.h"

/* ---- Variants ---- */

static tbdr_pipeline make_variant(VkDevice device, VkPipeline pipeline, const variant_key *key) {
    tbdr_pipeline made;
    if (pipeline->is_compute) {
        const tbdr_compute_pipeline_desc desc = {.label = pipeline->name.text,
                                                 .compute = pipeline->shaders[TBDR_STAGE_COMPUTE]};
        tbdr_create_compute_pipeline(device->core, &made, &desc);
    } else {
        const tbdr_render_pipeline_desc desc = describe_variant(pipeline, key);
        tbdr_create_render_pipeline(device->core, &made, &desc);
    }
    return made;
}

tbdr_pipeline core_pipeline(VkDevice device, VkPipeline pipeline, const variant_key *key) {
    for (uint32_t i = 0; i < min_u32(pipeline->variants_made, MAX_VARIANTS); i++)
        if (memcmp((const uint8_t *)&pipeline->variants[i].key, (const uint8_t *)key, sizeof *key) == 0)
            return pipeline->variants[i].core;
    variant *const oldest = &pipeline->variants[pipeline->variants_made % MAX_VARIANTS];
    if (oldest->core.id) {
        if (!ARRAY_RESERVE(&device->heap, device->retired_pipelines, device->retired_pipelines.count + 1))
            return (tbdr_pipeline){0};
        device->retired_pipelines.items[device->retired_pipelines.count++] = oldest->core;
    }
    pipeline->variants_made++;
    *oldest = (variant){*key, make_variant(device, pipeline, key)};
    return oldest->core;
}

void destroy_retired_pipelines(VkDevice device) {
    for (size_t i = 0; i < device->retired_pipelines.count; i++)
        tbdr_destroy_pipeline(device->core, device->retired_pipelines.items[i]);
    device->retired_pipelines.count = 0;
}

/* ---- Pipelines ---- */

void vkDestroyPipeline(VkDevice device, VkPipeline pipeline, const VkAllocationCallbacks *allocator) {
    if (!pipeline) return;
    lock_device(device);
    for (uint32_t i = 0; i < MAX_VARIANTS; i++)
        tbdr_destroy_pipeline(device->core, pipeline->variants[i].core);
    for (uint32_t stage = 0; stage < TBDR_STAGE_COUNT; stage++) {
        tbdr_destroy_shader(device->core, pipeline->shaders[stage]);
        free(pipeline->sources[stage]);
    }
    unlock_device(device);
    free(pipeline);
}

static bool build_graphics(VkDevice device, VkPipeline pipeline, const VkGraphicsPipelineCreateInfo *info) {
    const subpass *const drawn_in = info->renderPass ? &info->renderPass->subpasses[info->subpass] : NULL;
    for (uint32_t i = 0; i < info->stageCount; i++)
        if (!add_shader(device, pipeline, &info->pStages[i], info->layout, drawn_in)) return false;
    read_graphics_state(pipeline, info);
    allow_missing_varyings(device, pipeline);
    return true;
}

/* Give one of the two descriptions. */
static VkResult create_pipeline(VkDevice device, const VkGraphicsPipelineCreateInfo *graphics,
                                const VkComputePipelineCreateInfo *compute, VkPipeline *created) {
    VkPipeline pipeline = *created = calloc(1, sizeof *pipeline);
    if (!pipeline) return VK_ERROR_OUT_OF_HOST_MEMORY;
    pipeline->is_compute = !graphics;
    lock_device(device);
    label_of(device, &pipeline->name, ROLE_PIPELINE);
    bool works = graphics ? build_graphics(device, pipeline, graphics)
                          : compute && add_shader(device, pipeline, &compute->stage, compute->layout, NULL);
    /* A trial variant finds what the core would refuse, while the program can still be told. */
    if (works) tbdr_destroy_pipeline(device->core, make_variant(device, pipeline, &pipeline->state.key));
    works &= !take_core_error(device);
    unlock_device(device);
    if (works) return VK_SUCCESS;
    vkDestroyPipeline(device, pipeline, NULL);
    *created = NULL;
    return VK_ERROR_UNKNOWN;
}

VkResult vkCreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                   const VkGraphicsPipelineCreateInfo *infos,
                                   const VkAllocationCallbacks *allocator, VkPipeline *created) {
    VkResult worst = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++)
        worst = min_i32(worst, create_pipeline(device, &infos[i], NULL, &created[i]));
    return worst;
}

VkResult vkCreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                  const VkComputePipelineCreateInfo *infos,
                                  const VkAllocationCallbacks *allocator, VkPipeline *created) {
    VkResult worst = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++)
        worst = min_i32(worst, create_pipeline(device, NULL, &infos[i], &created[i]));
    return worst;
}

/* ---- Caches. Nothing is compiled, so a cache holds only the header that Vulkan asks for. ---- */

struct VkPipelineCache_T {
    VkPipelineCacheHeaderVersionOne header;
};

VkResult vkCreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkPipelineCache *created) {
    VkPipelineCache cache = *created = malloc(sizeof *cache);
    if (!cache) return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkPhysicalDeviceProperties gpu;
    vkGetPhysicalDeviceProperties(NULL, &gpu);
    cache->header = (VkPipelineCacheHeaderVersionOne){
        sizeof cache->header, VK_PIPELINE_CACHE_HEADER_VERSION_ONE, gpu.vendorID, .deviceID = gpu.deviceID};
    memcpy(cache->header.pipelineCacheUUID, gpu.pipelineCacheUUID, VK_UUID_SIZE);
    return VK_SUCCESS;
}

void vkDestroyPipelineCache(VkDevice device, VkPipelineCache cache, const VkAllocationCallbacks *allocator) {
    free(cache);
}

VkResult vkGetPipelineCacheData(VkDevice device, VkPipelineCache cache, size_t *size_bytes, void *data) {
    const bool fits = !data || *size_bytes >= sizeof cache->header;
    *size_bytes = fits ? sizeof cache->header : 0;
    if (data) memcpy(data, &cache->header, *size_bytes);
    return fits ? VK_SUCCESS : VK_INCOMPLETE;
}

VkResult vkMergePipelineCaches(VkDevice device, VkPipelineCache to, uint32_t count,
                               const VkPipelineCache *from) {
    return VK_SUCCESS;
}
