/* The queue and the device as a whole: waiting, threads, and failures. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/frames.h"

/* ---- Timelines and threads ---- */

static VkSemaphore make_timeline(gpu *g) {
    const VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL,
                                            VK_SEMAPHORE_TYPE_TIMELINE, 0};
    VkSemaphore timeline;
    MAKE(g, Semaphore, SEMAPHORE, &timeline, .pNext = &type);
    return timeline;
}

static VkResult wait_for_value(gpu *g, VkSemaphore timeline, uint64_t value, uint64_t timeout) {
    return CALL(g, vkWaitSemaphoresKHR)(
        g->device,
        &(VkSemaphoreWaitInfo){VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &timeline, &value},
        timeout);
}

static VkResult signal_value(gpu *g, VkSemaphore timeline, uint64_t value) {
    return CALL(g, vkSignalSemaphoreKHR)(
        g->device, &(VkSemaphoreSignalInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, timeline, value});
}

/* Runs the commands between the timeline's `value` and the next. */
static void submit_at(gpu *g, VkSemaphore timeline, uint64_t value, VkCommandBuffer commands, VkFence fence) {
    const VkTimelineSemaphoreSubmitInfo values = {
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, NULL, 1, &value, 1, &(uint64_t){value + 1}};
    const VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                &values,
                                1,
                                &timeline,
                                &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                                1,
                                &commands,
                                1,
                                &timeline};
    CHECK(vkQueueSubmit(g->queue, 1, &batch, fence));
}

TEST(a_submission_waits_for_a_signal_that_comes_later) {
    gpu *const g = gpu_open("tbdr", false);
    const gpu_buffer buffer = make_buffer(g, 8);
    VkSemaphore timeline = make_timeline(g);
    VkFence fence;
    MAKE(g, Fence, FENCE, &fence, .flags = 0);
    vkCmdCopyBuffer(g->commands, buffer.handle, buffer.handle, 1, &(VkBufferCopy){0, 4, 4});
    CHECK(vkEndCommandBuffer(g->commands));
    submit_at(g, timeline, 5, g->commands, fence);
    CHECK(signal_value(g, timeline, 4));
    assert_int_equal(vkGetFenceStatus(g->device, fence), VK_NOT_READY);
    assert_int_equal(wait_for_value(g, timeline, 6, 1000), VK_TIMEOUT);
    buffer.words[0] = 42;
    CHECK(signal_value(g, timeline, 5));
    CHECK(vkWaitForFences(g->device, 1, &fence, VK_TRUE, UINT64_MAX));
    assert_int_equal(buffer.words[1], 42);
    gpu_close(g);
}

enum { THREADS = 3, ROUNDS = 100 };

typedef struct helper {
    gpu *g;
    VkSemaphore timeline;
    uint32_t number;
    uint32_t failures;
} helper;

/* Each takes its turn to let one submission run, and meanwhile makes and destroys objects of the core. */
static void *take_turns(void *user) {
    helper *const h = user;
    for (uint64_t round = h->number; round < ROUNDS; round += THREADS) {
        VkSampler sampler;
        h->failures += vkCreateSampler(h->g->device,
                                       &(VkSamplerCreateInfo){.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO},
                                       NULL, &sampler) != VK_SUCCESS;
        h->failures += wait_for_value(h->g, h->timeline, 2 * round, UINT64_MAX) != VK_SUCCESS;
        h->failures += signal_value(h->g, h->timeline, 2 * round + 1) != VK_SUCCESS;
        vkDestroySampler(h->g->device, sampler, NULL);
    }
    return NULL;
}

TEST(threads_signal_and_create_while_another_submits) {
    gpu *const g = gpu_open("tbdr", false);
    const gpu_buffer counter = make_buffer(g, 4);
    write_descriptor(g, BIND_STORAGE, NULL, counter.handle);
    VkPipeline pipeline;
    CHECK(try_compute_pipeline(
        g, "layout(binding = 3) buffer B { uint n; }; void main() { atomicAdd(n, 1); }\n", NULL, &pipeline));
    CHECK(vkBeginCommandBuffer(
        g->commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                                 .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT}));
    vkCmdBindPipeline(g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    bind_descriptors(g, VK_PIPELINE_BIND_POINT_COMPUTE, 0);
    vkCmdDispatch(g->commands, 7, 1, 1);
    CHECK(vkEndCommandBuffer(g->commands));

    VkSemaphore timeline = make_timeline(g);
    helper helpers[THREADS];
    pthread_t threads[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        helpers[i] = (helper){g, timeline, i, 0};
        assert_int_equal(pthread_create(&threads[i], NULL, take_turns, &helpers[i]), 0);
    }
    for (uint64_t round = 0; round < ROUNDS; round++)
        submit_at(g, timeline, 2 * round + 1, g->commands, NULL);
    CHECK(vkQueueWaitIdle(g->queue));
    for (uint32_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(helpers[i].failures, 0);
    }
    assert_int_equal(counter.words[0], 7 * ROUNDS);
    gpu_close(g);
}

/* ---- Failures ---- */

static FILE *heard;
static int real_stderr;

static void listen_to_stderr(void) {
    heard = tmpfile();
    assert_non_null(heard);
    real_stderr = dup(STDERR_FILENO);
    dup2(fileno(heard), STDERR_FILENO);
}

static void assert_heard(const char *words) {
    char text[1024] = "";
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    rewind(heard);
    const size_t length = fread(text, 1, sizeof text - 1, heard);
    fclose(heard);
    if (length == 0 || !strstr(text, words)) test_fail("\"%s\" is not in: %s", words, text);
}

TEST(an_unsupported_shader_fails_its_pipeline_and_names_the_cause) {
    gpu *const g = gpu_open("tbdr", false);
    VkPipeline pipeline;
    listen_to_stderr();
    const VkResult result = try_compute_pipeline(
        g, "layout(binding = 3) buffer B { double x; };\nvoid main() { x *= x; }\n", NULL, &pipeline);
    assert_heard("double");
    assert_int_equal(result, VK_ERROR_UNKNOWN);
    assert_null(pipeline);
    CHECK(try_compute_pipeline(g, "void main() {}\n", NULL, &pipeline));
    gpu_close(g);
}

TEST(a_shader_fault_loses_the_device_and_names_its_line) {
    gpu *const g = gpu_open("tbdr", false);
    write_descriptor(g, BIND_STORAGE, NULL, make_buffer(g, 4).handle);
    VkPipeline pipeline;
    CHECK(try_compute_pipeline(
        g, "layout(binding = 3) buffer B { uint n; };\nvoid main() {\n    while (n != 1) n += 2;\n}\n", NULL,
        &pipeline));
    vkCmdBindPipeline(g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    bind_descriptors(g, VK_PIPELINE_BIND_POINT_COMPUTE, 0);
    vkCmdDispatch(g->commands, 1, 1, 1);
    listen_to_stderr();
    const VkResult result = gpu_finish(g);
    assert_heard("a.comp:4");
    assert_int_equal(result, VK_ERROR_DEVICE_LOST);
    assert_int_equal(wait_for_value(g, make_timeline(g), 1, UINT64_MAX), VK_ERROR_DEVICE_LOST);
    gpu_close(g);
}

/* The validation layer is off, since the layout is past the device's limit. */
TEST(a_pipeline_with_more_descriptors_than_slots_fails_and_names_the_limit) {
    gpu *const g = gpu_open("tbdr", false);
    const VkDescriptorSetLayoutBinding nine = {2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 9, VK_SHADER_STAGE_ALL,
                                               NULL};
    VkDescriptorSetLayout set_layout;
    MAKE(g, DescriptorSetLayout, DESCRIPTOR_SET_LAYOUT, &set_layout, .bindingCount = 1, &nine);
    MAKE(g, PipelineLayout, PIPELINE_LAYOUT, &g->layout, .setLayoutCount = 1, &set_layout);
    VkPipeline pipeline;
    listen_to_stderr();
    const VkResult result = try_compute_pipeline(
        g, "layout(binding = 2) buffer B { uint n; } all[9];\nvoid main() { all[gl_WorkGroupID.x].n = 1; }\n",
        NULL, &pipeline);
    assert_heard("binding 2 of set 0, but a pipeline's stages share 8 slots for storage buffers");
    assert_int_equal(result, VK_ERROR_UNKNOWN);
    gpu_close(g);
}

static VkResult try_device(const gpu *g, const void *chain, const VkPhysicalDeviceFeatures *features,
                           VkDevice *device) {
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, chain, 0, 1, &queue,
                                     .pEnabledFeatures = features};
    return vkCreateDevice(g->physical, &info, NULL, device);
}

TEST(a_feature_that_is_not_offered_is_refused_by_name) {
    gpu *const g = gpu_open("tbdr", false);
    VkDevice device;
    listen_to_stderr();
    VkResult result = try_device(g, NULL, &(VkPhysicalDeviceFeatures){.geometryShader = VK_TRUE}, &device);
    assert_heard("geometryShader");
    assert_int_equal(result, VK_ERROR_FEATURE_NOT_PRESENT);
    const VkPhysicalDeviceVulkan12Features later = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                    .bufferDeviceAddress = VK_TRUE};
    listen_to_stderr();
    result = try_device(g, &later, NULL, &device);
    assert_heard("bufferDeviceAddress");
    assert_int_equal(result, VK_ERROR_FEATURE_NOT_PRESENT);
    gpu_close(g);
}

TEST(a_program_that_takes_vulkan_1_3_for_granted_gets_what_the_extensions_have) {
    gpu *const g = gpu_open("tbdr", false);
    const VkPhysicalDeviceVulkan13Features later = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                    .synchronization2 = VK_TRUE, .dynamicRendering = VK_TRUE};
    VkDevice device;
    VkQueue queue;
    CHECK(try_device(g, &later, NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);
    CHECK(vkQueueSubmit2(queue, 0, NULL, NULL));
    vkDestroyDevice(device, NULL);
    gpu_close(g);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_submission_waits_for_a_signal_that_comes_later),
        cmocka_unit_test(threads_signal_and_create_while_another_submits),
        cmocka_unit_test(an_unsupported_shader_fails_its_pipeline_and_names_the_cause),
        cmocka_unit_test(a_shader_fault_loses_the_device_and_names_its_line),
        cmocka_unit_test(a_pipeline_with_more_descriptors_than_slots_fails_and_names_the_limit),
        cmocka_unit_test(a_feature_that_is_not_offered_is_refused_by_name),
        cmocka_unit_test(a_program_that_takes_vulkan_1_3_for_granted_gets_what_the_extensions_have),
    };
    return RUN_TESTS(tests, argc, argv);
}
