#include "gpu.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The device ---- */

static VkBool32 complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                         VkDebugUtilsMessageTypeFlagsEXT type,
                         const VkDebugUtilsMessengerCallbackDataEXT *message, void *user) {
    (void)severity, (void)type;
    fprintf(stderr, "%s\n", message->pMessage);
    ((gpu *)user)->complaints++;
    return VK_FALSE;
}

static void open_instance(gpu *g, const char *name, bool validates) {
    /* Lavapipe keeps memory in its static data, which would count as leaked if the loader closed it. */
    dlopen("libvulkan_lvp.so", RTLD_LAZY);
    const char *const layer = "VK_LAYER_KHRONOS_validation";
    const char *const extensions[] = {"VK_EXT_debug_utils", "VK_KHR_surface", "VK_EXT_headless_surface"};
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_1};
    CHECK(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, NULL, 0,
                                                   &application, validates, &layer, 3, extensions},
                           NULL, &g->instance));
    const VkDebugUtilsMessengerCreateInfoEXT listener = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, .pfnUserCallback = complain,
        .pUserData = g};
    CHECK(CALL(g, vkCreateDebugUtilsMessengerEXT)(g->instance, &listener, NULL, &g->messenger));
    VkPhysicalDevice all[8];
    uint32_t count = 8;
    CHECK(vkEnumeratePhysicalDevices(g->instance, &count, all));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(all[i], &properties);
        if (strncmp(properties.deviceName, name, strlen(name)) == 0) g->physical = all[i];
    }
    if (!g->physical) test_fail("there is no Vulkan device called %s", name);
}

static void open_device(gpu *g) {
    const char *const extensions[] = {"VK_KHR_swapchain",          "VK_KHR_timeline_semaphore",
                                      "VK_KHR_create_renderpass2", "VK_KHR_depth_stencil_resolve",
                                      "VK_KHR_dynamic_rendering",  "VK_KHR_push_descriptor"};
    VkPhysicalDeviceMultiviewFeatures views = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES,
                                               .multiview = VK_TRUE};
    VkPhysicalDeviceTimelineSemaphoreFeatures timelines = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, &views, VK_TRUE};
    VkPhysicalDeviceDynamicRenderingFeatures rendering = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES, &timelines, VK_TRUE};
    const VkPhysicalDeviceFeatures features = {.occlusionQueryPrecise = VK_TRUE};
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    CHECK(vkCreateDevice(g->physical,
                         &(VkDeviceCreateInfo){VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &rendering, 0, 1, &queue,
                                               0, NULL, TEST_COUNT_OF(extensions), extensions, &features},
                         NULL, &g->device));
    vkGetDeviceQueue(g->device, 0, 0, &g->queue);
}

static const VkDescriptorType descriptor_types[BINDING_COUNT] = {
    VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
    VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC};

static void make_layout(gpu *g) {
    VkSampler sampler;
    MAKE(g, Sampler, SAMPLER, &sampler, .maxLod = VK_LOD_CLAMP_NONE);
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    VkDescriptorPoolSize sizes[BINDING_COUNT];
    for (uint32_t i = 0; i < BINDING_COUNT; i++) {
        /* Backwards, since a layout may list its bindings in any order. */
        bindings[BINDING_COUNT - 1 - i] = (VkDescriptorSetLayoutBinding){
            i, descriptor_types[i], i == BIND_INPUT0 ? 2 : 1,
            i <= BIND_INPUT1 ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_ALL,
            i == BIND_TEXTURE ? &sampler : NULL};
        sizes[i] = (VkDescriptorPoolSize){descriptor_types[i], 2};
    }
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    MAKE(g, DescriptorSetLayout, DESCRIPTOR_SET_LAYOUT, &set_layout, .bindingCount = BINDING_COUNT,
         .pBindings = bindings);
    MAKE(g, DescriptorPool, DESCRIPTOR_POOL, &pool, .maxSets = 1, .poolSizeCount = BINDING_COUNT,
         .pPoolSizes = sizes);
    CHECK(vkAllocateDescriptorSets(
        g->device,
        &(VkDescriptorSetAllocateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1,
                                       &set_layout},
        &g->set));
    const VkPushConstantRange constants = {VK_SHADER_STAGE_ALL, 0, 32};
    MAKE(g, PipelineLayout, PIPELINE_LAYOUT, &g->layout, .setLayoutCount = 1, .pSetLayouts = &set_layout,
         .pushConstantRangeCount = 1, .pPushConstantRanges = &constants);
}

static void begin_commands(gpu *g) {
    CHECK(vkBeginCommandBuffer(
        g->commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
}

gpu *gpu_open(const char *name, bool validates) {
    gpu *const g = calloc(1, sizeof *g);
    assert_non_null(g);
    open_instance(g, name, validates);
    open_device(g);
    make_layout(g);
    MAKE(g, CommandPool, COMMAND_POOL, &g->pool, .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT);
    CHECK(vkAllocateCommandBuffers(
        g->device,
        &(VkCommandBufferAllocateInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, g->pool, 0, 1},
        &g->commands));
    begin_commands(g);
    return g;
}

void gpu_close(gpu *g) {
    for (uint32_t i = g->owned_count; i-- > 0;) g->owned[i].destroy(g->device, g->owned[i].handle, NULL);
    vkDestroyDevice(g->device, NULL);
    CALL(g, vkDestroyDebugUtilsMessengerEXT)(g->instance, g->messenger, NULL);
    vkDestroyInstance(g->instance, NULL);
    const uint32_t complaints = g->complaints;
    free(g);
    assert_int_equal(complaints, 0);
}

int gpu_set_up(void **state) {
    *state = gpu_open("tbdr", true);
    return 0;
}

int gpu_tear_down(void **state) {
    gpu_close(*state);
    return 0;
}

void gpu_own(gpu *g, destroyer *destroy, void *handle) {
    assert_true(g->owned_count < MAX_OWNED);
    g->owned[g->owned_count].destroy = destroy;
    g->owned[g->owned_count++].handle = handle;
}

void gpu_name(gpu *g, VkObjectType type, const void *handle, const char *name) {
    const VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                                type, (uintptr_t)handle, name};
    CHECK(CALL(g, vkSetDebugUtilsObjectNameEXT)(g->device, &info));
}

void gpu_barrier(gpu *g) {
    const VkMemoryBarrier all = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                                 VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(g->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, NULL,
                         0, NULL);
}

VkResult gpu_finish(gpu *g) {
    gpu_barrier(g);
    CHECK(vkEndCommandBuffer(g->commands));
    const VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                .pCommandBuffers = &g->commands};
    VkResult result = vkQueueSubmit(g->queue, 1, &batch, NULL);
    if (result == VK_SUCCESS) result = vkQueueWaitIdle(g->queue);
    begin_commands(g);
    return result;
}

/* ---- Resources ---- */

/* Takes the first type that has these properties, or else the first that will do. */
static VkDeviceMemory allocate(gpu *g, VkMemoryRequirements needs, VkMemoryPropertyFlags wanted) {
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(g->physical, &types);
    uint32_t type = (uint32_t)__builtin_ctz(needs.memoryTypeBits);
    for (uint32_t i = types.memoryTypeCount; i-- > 0;)
        if ((needs.memoryTypeBits >> i & 1) && (types.memoryTypes[i].propertyFlags & wanted) == wanted)
            type = i;
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(
        g->device, &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type},
        NULL, &memory));
    gpu_own(g, (destroyer *)vkFreeMemory, memory);
    return memory;
}

gpu_buffer make_buffer(gpu *g, VkDeviceSize size_bytes) {
    gpu_buffer buffer;
    MAKE(g, Buffer, BUFFER, &buffer.handle, .size = size_bytes,
         .usage = 2 * VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT - 1);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(g->device, buffer.handle, &needs);
    VkDeviceMemory memory = allocate(g, needs, VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(g->device, buffer.handle, memory, 0));
    CHECK(vkMapMemory(g->device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&buffer.words));
    memset(buffer.words, 0, size_bytes);
    return buffer;
}

gpu_image make_image(gpu *g, gpu_image image) {
    if (!image.format) image.format = VK_FORMAT_R8G8B8A8_UNORM;
    if (!image.samples) image.samples = 1;
    if (!image.levels) image.levels = 1;
    if (!image.layers) image.layers = 1;
    const VkImageAspectFlags aspects = image.format >= VK_FORMAT_D24_UNORM_S8_UINT
                                           ? VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT
                                       : image.format == VK_FORMAT_D16_UNORM ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                             : VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageUsageFlags usage =
        VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    if (image.lazy) usage = VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    usage |= aspects == VK_IMAGE_ASPECT_COLOR_BIT ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                                  : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    MAKE(g, Image, IMAGE, &image.handle, .flags = image.flags,
         .imageType = image.one_row ? VK_IMAGE_TYPE_1D : VK_IMAGE_TYPE_2D, .format = image.format,
         .extent = {WIDTH, image.one_row ? 1 : HEIGHT, 1}, .mipLevels = image.levels,
         .arrayLayers = image.layers, .samples = image.samples,
         .usage = usage | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT);
    gpu_name(g, VK_OBJECT_TYPE_IMAGE, image.handle, image.name);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(g->device, image.handle, &needs);
    if (!image.memory)
        image.memory = allocate(g, needs, image.lazy ? VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT : 0);
    CHECK(vkBindImageMemory(g->device, image.handle, image.memory, 0));
    MAKE(g, ImageView, IMAGE_VIEW, &image.view, .image = image.handle,
         .viewType = image.one_row      ? VK_IMAGE_VIEW_TYPE_1D
                     : image.layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY
                                        : VK_IMAGE_VIEW_TYPE_2D,
         .format = image.format, .subresourceRange = {aspects, 0, 1, 0, image.layers});
    const VkImageMemoryBarrier to_general = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                             .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image.handle,
                                             .subresourceRange = {aspects, 0, image.levels, 0, image.layers}};
    vkCmdPipelineBarrier(g->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         0, 0, NULL, 0, NULL, 1, &to_general);
    return image;
}

const uint32_t *read_back(gpu *g, const gpu_image *image, uint32_t level) {
    const gpu_buffer buffer = make_buffer(g, sizeof(uint32_t) * PIXELS);
    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                                   .imageExtent = {WIDTH >> level, HEIGHT >> level, 1}};
    gpu_barrier(g);
    vkCmdCopyImageToBuffer(g->commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, buffer.handle, 1, &all);
    CHECK(gpu_finish(g));
    return buffer.words;
}

uint32_t count_texels(const uint32_t *texels, uint32_t value) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < PIXELS; i++) count += texels[i] == value;
    return count;
}

void write_descriptor(gpu *g, uint32_t binding, VkImageView view, VkBuffer buffer) {
    const VkDescriptorImageInfo image = {NULL, view, VK_IMAGE_LAYOUT_GENERAL};
    const VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        NULL,
        g->set,
        binding,
        0,
        binding == BIND_INPUT0 ? 2 : 1, /* the validation layer wants all of an array written */
        descriptor_types[binding],
        (VkDescriptorImageInfo[]){image, image},
        &(VkDescriptorBufferInfo){buffer, 0, binding == BIND_STORAGE ? VK_WHOLE_SIZE : 16},
        NULL};
    vkUpdateDescriptorSets(g->device, 1, &write, 0, NULL);
}

void bind_descriptors(gpu *g, VkPipelineBindPoint point, uint32_t dynamic_offset) {
    vkCmdBindDescriptorSets(g->commands, point, g->layout, 0, 1, &g->set, 1, &dynamic_offset);
}
