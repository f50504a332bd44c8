/* A program's main loop on a headless surface: acquire, draw, present, and now and then a new swapchain. */
#include <malloc.h>

#include "support/gpu.h"

enum { IMAGES = 3 };

typedef struct window {
    VkSurfaceKHR surface;
    VkSwapchainKHR chain;
    VkExtent2D size;
    VkImage images[IMAGES];
    VkImageView views[IMAGES];
    VkFence acquired;
    VkPipeline pipeline;
} window;

static void drop_chain(gpu *g, const window *w) {
    for (uint32_t i = 0; i < IMAGES; i++) vkDestroyImageView(g->device, w->views[i], NULL);
    vkDestroySwapchainKHR(g->device, w->chain, NULL);
}

static void resize(gpu *g, window *w, VkExtent2D size) {
    const window old = *w;
    w->size = size;
    const VkSwapchainCreateInfoKHR info = {VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                           .surface = w->surface,
                                           .minImageCount = IMAGES,
                                           .imageFormat = VK_FORMAT_R8G8B8A8_UNORM,
                                           .imageExtent = size,
                                           .imageArrayLayers = 1,
                                           .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                           .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                           .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                           .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                           .oldSwapchain = old.chain};
    CHECK(vkCreateSwapchainKHR(g->device, &info, NULL, &w->chain));
    drop_chain(g, &old);
    uint32_t count = IMAGES;
    CHECK(vkGetSwapchainImagesKHR(g->device, w->chain, &count, w->images));
    for (uint32_t i = 0; i < IMAGES; i++)
        CHECK(vkCreateImageView(
            g->device,
            &(VkImageViewCreateInfo){VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = w->images[i],
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = info.imageFormat,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}},
            NULL, &w->views[i]));
}

static window open_window(gpu *g) {
    window w = {.pipeline = make_pipeline(g, (pipeline_desc){0})};
    CHECK(CALL(g, vkCreateHeadlessSurfaceEXT)(
        g->instance,
        &(VkHeadlessSurfaceCreateInfoEXT){.sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT}, NULL,
        &w.surface));
    MAKE(g, Fence, FENCE, &w.acquired, .flags = 0);
    return w;
}

static void close_window(gpu *g, const window *w) {
    drop_chain(g, w);
    vkDestroySurfaceKHR(g->instance, w->surface, NULL);
}

static VkResult acquire(gpu *g, const window *w, uint32_t *index) {
    CHECK(vkResetFences(g->device, 1, &w->acquired));
    const VkResult result = vkAcquireNextImageKHR(g->device, w->chain, 0, NULL, w->acquired, index);
    return result ? result : vkWaitForFences(g->device, 1, &w->acquired, VK_TRUE, UINT64_MAX);
}

static void draw(gpu *g, const window *w, uint32_t index) {
    const VkRenderingAttachmentInfo color = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = w->views[index],
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    CALL(g, vkCmdBeginRenderingKHR)
    (g->commands,
     &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = w->size, .layerCount = 1,
                        .colorAttachmentCount = 1, .pColorAttachments = &color});
    draw_triangle(g, w->pipeline, 1);
    CALL(g, vkCmdEndRenderingKHR)(g->commands);
    CHECK(gpu_finish(g));
}

static void present(gpu *g, const window *w, uint32_t index) {
    CHECK(vkQueuePresentKHR(g->queue,
                            &(VkPresentInfoKHR){VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, .swapchainCount = 1,
                                                .pSwapchains = &w->chain, .pImageIndices = &index}));
}

TEST(an_image_is_handed_out_again_only_once_it_has_been_presented) {
    gpu *const g = gpu_open("tbdr", false);
    window w = open_window(g);
    resize(g, &w, (VkExtent2D){WIDTH, HEIGHT});
    uint32_t index, seen = 0;
    for (uint32_t i = 0; i < IMAGES; i++) {
        CHECK(acquire(g, &w, &index));
        seen |= 1u << index;
    }
    assert_int_equal(seen, 7);
    assert_int_equal(acquire(g, &w, &index), VK_NOT_READY);
    draw(g, &w, 1);
    present(g, &w, 1);
    CHECK(acquire(g, &w, &index));
    assert_int_equal(index, 1);
    close_window(g, &w);
    gpu_close(g);
}

/* test_attachments.sh reads the bills of these frames. */
TEST(two_windows_are_drawn_and_then_presented) {
    gpu *const g = gpu_open("tbdr", false);
    window windows[2] = {open_window(g), open_window(g)};
    for (uint32_t n = 0; n < 2; n++) resize(g, &windows[n], (VkExtent2D){WIDTH, HEIGHT});
    for (uint32_t frame = 0; frame < IMAGES; frame++) {
        for (uint32_t n = 0; n < 2; n++) {
            uint32_t index;
            CHECK(acquire(g, &windows[n], &index));
            assert_int_equal(index, frame);
            draw(g, &windows[n], index);
        }
        for (uint32_t n = 0; n < 2; n++) present(g, &windows[n], frame);
    }
    for (uint32_t n = 0; n < 2; n++) close_window(g, &windows[n]);
    gpu_close(g);
}

/* The sizes come round every 100 frames. A leak of one allocation at each resize, of malloc's least size,
 * would be 28,800 bytes. The sanitizers have their own malloc, and find leaks by themselves. */
TEST(memory_stays_flat_over_ten_thousand_frames_with_resizes) {
    gpu *const g = gpu_open("tbdr", false);
    window w = open_window(g);
    size_t settled_bytes = 0, last_bytes = 0;
    for (uint32_t frame = 0; frame < 10000; frame++) {
        if (frame % 10 == 0) resize(g, &w, (VkExtent2D){8 + frame % 100 / 4, 32 - frame % 100 / 5});
        uint32_t index;
        CHECK(acquire(g, &w, &index));
        draw(g, &w, index);
        present(g, &w, index);
        if (frame % 1000 != 999) continue;
        const struct mallinfo2 heap = mallinfo2();
        last_bytes = heap.uordblks + heap.hblkhd;
        if (frame == 999) settled_bytes = last_bytes;
    }
    assert_in_range(last_bytes, 0, settled_bytes + 9000); /* under a byte a frame */
    close_window(g, &w);
    gpu_close(g);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_is_handed_out_again_only_once_it_has_been_presented),
        cmocka_unit_test(two_windows_are_drawn_and_then_presented),
        cmocka_unit_test(memory_stays_flat_over_ten_thousand_frames_with_resizes),
    };
    return RUN_TESTS(tests, argc, argv);
}
