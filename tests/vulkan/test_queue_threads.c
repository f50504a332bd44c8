/* The queue and the device as a whole: waiting, threads, failures, and a long run. */
#include <malloc.h>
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

/* ---- A long run ---- */

static void present_frames(gpu *g, VkSwapchainKHR chain, VkExtent2D size, VkPipeline pipeline,
                           uint32_t frames) {
    VkImage images[2];
    CHECK(vkGetSwapchainImagesKHR(g->device, chain, &(uint32_t){2}, images));
    for (uint32_t frame = 0; frame < frames; frame++) {
        uint32_t index;
        CHECK(vkAcquireNextImageKHR(g->device, chain, 0, NULL, NULL, &index));
        VkRenderingAttachmentInfo color = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .loadOp = CLEAR};
        CHECK(vkCreateImageView(
            g->device,
            &(VkImageViewCreateInfo){VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = images[index],
                                     VK_IMAGE_VIEW_TYPE_2D, VK_FORMAT_R8G8B8A8_UNORM,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}},
            NULL, &color.imageView));
        CALL(g, vkCmdBeginRenderingKHR)
        (g->commands,
         &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = size, 1, 0, 1, &color});
        draw_triangle(g, pipeline, 1);
        CALL(g, vkCmdEndRenderingKHR)(g->commands);
        CHECK(gpu_finish(g));
        CHECK(vkQueuePresentKHR(g->queue, &(VkPresentInfoKHR){VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                                              .swapchainCount = 1, &chain, &index}));
        vkDestroyImageView(g->device, color.imageView, NULL);
    }
}

/* The core's arrays grow to fit the largest frame so far, so the first 1,000 frames meet every size. */
TEST(memory_stays_flat_over_ten_thousand_frames_with_resizes) {
    if (mallinfo2().uordblks == 0) skip(); /* a sanitizer has replaced the allocator */
    gpu *const g = gpu_open("tbdr", false);
    VkSurfaceKHR surface;
    CHECK(CALL(g, vkCreateHeadlessSurfaceEXT)(
        g->instance,
        &(VkHeadlessSurfaceCreateInfoEXT){.sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT}, NULL,
        &surface));
    VkPipeline pipeline = make_pipeline(g, (pipeline_desc){0});
    size_t settled_bytes = 0, last_bytes = 0;
    for (uint32_t round = 0; round < 1000; round++) {
        const VkExtent2D size = {8 + round % 5 * 7, 8 + round % 4 * 5};
        VkSwapchainKHR chain;
        CHECK(vkCreateSwapchainKHR(g->device,
                                   &(VkSwapchainCreateInfoKHR){VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                                               .surface = surface, 2,
                                                               VK_FORMAT_R8G8B8A8_UNORM, .imageExtent = size,
                                                               1, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT},
                                   NULL, &chain));
        present_frames(g, chain, size, pipeline, 10);
        vkDestroySwapchainKHR(g->device, chain, NULL);
        last_bytes = mallinfo2().uordblks + mallinfo2().hblkhd;
        if (round == 99) settled_bytes = last_bytes;
    }
    assert_in_range(last_bytes, 1, settled_bytes + 9000); /* under a byte a frame */
    vkDestroySurfaceKHR(g->instance, surface, NULL);
    gpu_close(g);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_submission_waits_for_a_signal_that_comes_later),
        cmocka_unit_test(threads_signal_and_create_while_another_submits),
        cmocka_unit_test(an_unsupported_shader_fails_its_pipeline_and_names_the_cause),
        cmocka_unit_test(a_shader_fault_loses_the_device_and_names_its_line),
        cmocka_unit_test(memory_stays_flat_over_ten_thousand_frames_with_resizes),
    };
    return RUN_TESTS(tests, argc, argv);
}
