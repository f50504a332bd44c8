/* A small Vulkan program's plumbing. It knows nothing of tbdr, so the same calls run on lavapipe. The
 * validation layer is on, and any error of its fails the test. Every image stays in the general layout. */
#ifndef TESTS_VULKAN_GPU_H
#define TESTS_VULKAN_GPU_H

#include <vulkan/vulkan.h>

#include "support/glsl.h"

enum { WIDTH = 64, HEIGHT = 48, PIXELS = WIDTH * HEIGHT, MAX_OWNED = 128 };

#define CHECK(call) assert_int_equal(call, VK_SUCCESS)

/* An extension's function, as in CALL(g, vkCmdEndRenderingKHR)(g->commands). */
#define CALL(g, name) ((PFN_##name)vkGetInstanceProcAddr((g)->instance, #name))

/* The one layout that all pipelines share, with 32 bytes of push constants. Its first binding has two
 * descriptors, and the others one. */
enum { BIND_INPUT0, BIND_INPUT1, BIND_TEXTURE, BIND_STORAGE, BIND_DYNAMIC_UNIFORMS, BINDING_COUNT };

typedef void destroyer(VkDevice device, void *handle, const VkAllocationCallbacks *allocator);

typedef struct gpu {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands; /* always recording */
    VkPipelineLayout layout;
    VkDescriptorSet set;
    struct {
        destroyer *destroy;
        void *handle;
    } owned[MAX_OWNED];
    uint32_t owned_count;
    uint32_t complaints;
} gpu;

/* Opens the device whose name begins so: "tbdr" or "llvmpipe". */
gpu *gpu_open(const char *name, bool validates);
void gpu_close(gpu *g);

/* A test that finds tbdr's device in its state. */
int gpu_set_up(void **state);
int gpu_tear_down(void **state);
#define WITH_GPU(test) cmocka_unit_test_setup_teardown(test, gpu_set_up, gpu_tear_down)

/* Makes an object that gpu_close() destroys: MAKE(g, Fence, &fence, .flags = 0). */
#define MAKE(g, kind, type, handle, ...) \
    do { \
        CHECK(vkCreate##kind( \
            (g)->device, \
            &(Vk##kind##CreateInfo){.sType = VK_STRUCTURE_TYPE_##type##_CREATE_INFO, __VA_ARGS__}, NULL, \
            handle)); \
        gpu_own(g, (destroyer *)vkDestroy##kind, *(handle)); \
    } while (0)
void gpu_own(gpu *g, destroyer *destroy, void *handle);

void gpu_name(gpu *g, VkObjectType type, const void *handle, const char *name);

typedef struct gpu_buffer {
    VkBuffer handle;
    uint32_t *words;
} gpu_buffer;

gpu_buffer make_buffer(gpu *g, VkDeviceSize size_bytes);

typedef struct gpu_image {
    const char *name;
    VkFormat format;  /* [RGBA8] */
    uint32_t samples; /* [1] */
    uint32_t levels;  /* [1] */
    bool lazy;
    uint32_t layers; /* [1] */
    bool one_row;    /* it is a 1D image */
    VkImageCreateFlags flags;
    VkDeviceMemory memory; /* [its own] */
    VkImage handle;
    VkImageView view;
} gpu_image;

gpu_image make_image(gpu *g, gpu_image image);

/* Give the image or the buffer, whichever the binding takes. */
void write_descriptor(gpu *g, uint32_t binding, VkImageView view, VkBuffer buffer);
void bind_descriptors(gpu *g, VkPipelineBindPoint point, uint32_t dynamic_offset);

/* Its triangle has a depth and a colour at each corner, and is stretched by the first push constant. It takes
 * its viewport and scissor from commands, with any other `dynamic` state. */
typedef struct pipeline_desc {
    const char
        *fragment; /* after the #version; it may read `layout(location = 0) in vec4 color` [that colour] */
    VkRenderPass pass;     /* [dynamic rendering to RGBA8] */
    VkFormat depth_format; /* of dynamic rendering */
    uint32_t subpass;
    uint32_t samples;
    bool tests_depth;
    bool keeps_depth;
    float depth_bias;
    const VkStencilOpState *stencil;
    const VkDynamicState *dynamic;
    uint32_t dynamic_count;
    VkResult expected;
} pipeline_desc;

VkPipeline make_pipeline(gpu *g, pipeline_desc desc);
VkResult try_compute_pipeline(gpu *g, const char *text, const VkSpecializationInfo *constants,
                              VkPipeline *pipeline);

/* A stretch of 1 leaves some of the picture bare, and FULL_SCREEN none. */
enum { FULL_SCREEN = 8 };
void prepare_triangle(gpu *g, VkCommandBuffer commands, VkPipeline pipeline, float stretch);
void draw_triangle(gpu *g, VkPipeline pipeline, float stretch);

/* Makes later commands wait for all earlier ones. */
void gpu_barrier(gpu *g);

/* Runs what has been recorded, and waits for it. */
VkResult gpu_finish(gpu *g);

/* The RGBA8 texels of a level, which last until the device is closed. */
const uint32_t *read_back(gpu *g, const gpu_image *image, uint32_t level);
uint32_t count_texels(const uint32_t *texels, uint32_t value);

#define WHITE_SHADER "layout(location = 0) out vec4 result; void main() { result = vec4(1); }\n"

#endif
