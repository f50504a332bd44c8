/* Commands whose results can be worked out by hand. */
#include "support/frames.h"

static void a_dispatch_sees_constants_of_every_kind_and_an_earlier_dispatch_s_count(void **state) {
    gpu *const g = *state;
    const gpu_buffer results = make_buffer(g, 256), uniforms = make_buffer(g, 512);
    uniforms.words[256 / 4] = 1000;
    results.words[61] = results.words[62] = 1;
    write_descriptor(g, BIND_STORAGE, NULL, results.handle);
    write_descriptor(g, BIND_DYNAMIC_UNIFORMS, NULL, uniforms.handle);
    VkPipeline pipeline;
    CHECK(try_compute_pipeline(
        g,
        "layout(constant_id = 7) const uint special = 0;\n"
        "layout(push_constant) uniform Push { layout(offset = 8) uint pushed; };\n"
        "layout(binding = 3) buffer Results { uint results[]; };\n"
        "layout(binding = 4) uniform Uniforms { uint uniformly; };\n"
        "void main() {\n"
        "    results[gl_WorkGroupID.x] += special + pushed + uniformly + results.length();\n"
        "    results[60] = 3;\n"
        "}\n",
        &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){7, 4, 4}, 8, (uint32_t[]){9, 20000}},
        &pipeline));
    vkCmdBindPipeline(g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    bind_descriptors(g, VK_PIPELINE_BIND_POINT_COMPUTE, 256);
    vkCmdPushConstants(g->commands, g->layout, VK_SHADER_STAGE_ALL, 8, 4, &(uint32_t){300});
    vkCmdDispatch(g->commands, 1, 1, 1);
    gpu_barrier(g);
    vkCmdPushConstants(g->commands, g->layout, VK_SHADER_STAGE_ALL, 8, 4, &(uint32_t){400});
    vkCmdDispatchIndirect(g->commands, results.handle, 60 * sizeof(uint32_t));
    CHECK(gpu_finish(g));
    assert_memory_equal(results.words, ((uint32_t[]){21364 + 21464, 21464, 21464, 0}), 16);
}

static void a_query_counts_the_samples_of_a_secondary_buffer_s_indirect_draw(void **state) {
    gpu *const g = *state;
    const gpu_image screen = make_image(g, (gpu_image){.name = "screen"});
    const gpu_buffer record = make_buffer(g, 64);
    record.words[0] = 3;
    record.words[1] = 2;
    VkQueryPool pool;
    MAKE(g, QueryPool, QUERY_POOL, &pool, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = 2);
    vkCmdResetQueryPool(g->commands, pool, 0, 2);
    VkRenderPass pass = begin_pass(g, (pass_desc){.attachments = {{&screen, CLEAR, STORE}},
                                                  .subpasses = {{.color = 1}},
                                                  .contents = VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS});
    VkCommandBuffer inner;
    CHECK(vkAllocateCommandBuffers(
        g->device,
        &(VkCommandBufferAllocateInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, g->pool,
                                       VK_COMMAND_BUFFER_LEVEL_SECONDARY, 1},
        &inner));
    const VkCommandBufferInheritanceInfo inherited = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
                                                      .renderPass = pass};
    CHECK(vkBeginCommandBuffer(
        inner, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                           VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, &inherited}));
    prepare_triangle(g, inner, make_pipeline(g, (pipeline_desc){.fragment = WHITE_SHADER, .pass = pass}),
                     FULL_SCREEN);
    vkCmdSetScissor(inner, 0, 1, &(VkRect2D){{5, 6}, {10, 7}});
    vkCmdBeginQuery(inner, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    vkCmdDrawIndirect(inner, record.handle, 0, 1, 0);
    vkCmdEndQuery(inner, pool, 0);
    CHECK(vkEndCommandBuffer(inner));
    vkCmdExecuteCommands(g->commands, 1, &inner);
    vkCmdEndRenderPass(g->commands);
    gpu_barrier(g);
    vkCmdCopyQueryPoolResults(g->commands, pool, 0, 1, record.handle, 32, 8,
                              VK_QUERY_RESULT_WAIT_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
    assert_int_equal(count_texels(read_back(g, &screen, 0), UINT32_MAX), 70);
    assert_memory_equal(record.words + 8, ((uint32_t[]){140, 1}), 8);
    uint64_t results[2] = {0, 99};
    assert_int_equal(
        vkGetQueryPoolResults(g->device, pool, 0, 2, sizeof results, results, 8, VK_QUERY_RESULT_64_BIT),
        VK_NOT_READY);
    assert_memory_equal(results, ((uint64_t[]){140, 99}), 16);
}

/* Column n holds stencil n, and is drawn with mask n: more values than a pipeline keeps variants for. */
static void a_dynamic_stencil_mask_holds_for_each_draw_of_a_pass(void **state) {
    gpu *const g = *state;
    const gpu_image screen = make_image(g, (gpu_image){.name = "screen"});
    const gpu_image stencil =
        make_image(g, (gpu_image){"stencil", VK_FORMAT_D24_UNORM_S8_UINT, .lazy = true});
    VkRenderPass pass =
        begin_pass(g, (pass_desc){.attachments = {{&screen, CLEAR, STORE}, {&stencil, CLEAR, DISCARD}},
                                  .subpasses = {{.color = 1, .depth = 2}}});
    const VkStencilOpState equal = {.compareOp = VK_COMPARE_OP_EQUAL, .reference = 0x15};
    prepare_triangle(
        g, g->commands,
        make_pipeline(g, (pipeline_desc){.fragment = WHITE_SHADER,
                                         .pass = pass,
                                         .stencil = &equal,
                                         .dynamic = &(VkDynamicState){VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK},
                                         .dynamic_count = 1}),
        FULL_SCREEN);
    for (uint32_t n = 0; n < WIDTH; n++) {
        const VkRect2D column = {{(int32_t)n, 0}, {1, HEIGHT}};
        vkCmdClearAttachments(
            g->commands, 1,
            &(VkClearAttachment){VK_IMAGE_ASPECT_STENCIL_BIT, .clearValue.depthStencil.stencil = n}, 1,
            &(VkClearRect){column, 0, 1});
        vkCmdSetScissor(g->commands, 0, 1, &column);
        vkCmdSetStencilCompareMask(g->commands, VK_STENCIL_FACE_FRONT_AND_BACK, n);
        vkCmdDraw(g->commands, 3, 1, 0, 0);
    }
    vkCmdEndRenderPass(g->commands);
    const uint32_t *const texels = read_back(g, &screen, 0);
    for (uint32_t i = 0; i < PIXELS; i++)
        assert_int_equal(texels[i], (i % WIDTH & ~0x15u) == 0 ? UINT32_MAX : CLEAR_TEXEL);
}

static void an_upload_is_blitted_to_a_level_that_a_swizzled_view_samples(void **state) {
    gpu *const g = *state;
    const gpu_image source = make_image(g, (gpu_image){"source", .levels = 2}),
                    screen = make_image(g, (gpu_image){.name = "screen"});
    enum { PITCH = WIDTH + 3 };
    const gpu_buffer staging = make_buffer(g, sizeof(uint32_t) * PITCH * HEIGHT);
    for (uint32_t i = 0; i < PITCH * HEIGHT; i++) staging.words[i] = 2 * (i % PITCH) | 2 * (i / PITCH) << 8;
    const VkImageSubresourceLayers top = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   half = {VK_IMAGE_ASPECT_COLOR_BIT, 1, 0, 1};
    vkCmdCopyBufferToImage(g->commands, staging.handle, source.handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                           &(VkBufferImageCopy){0, PITCH, 0, top, .imageExtent = {WIDTH, HEIGHT, 1}});
    gpu_barrier(g);
    const VkImageBlit upside_down = {
        top, {{0, 0, 0}, {WIDTH, HEIGHT, 1}}, half, {{0, HEIGHT / 2, 0}, {WIDTH / 2, 0, 1}}};
    vkCmdBlitImage(g->commands, source.handle, VK_IMAGE_LAYOUT_GENERAL, source.handle,
                   VK_IMAGE_LAYOUT_GENERAL, 1, &upside_down, VK_FILTER_LINEAR);
    VkImageView view;
    MAKE(
        g, ImageView, IMAGE_VIEW, &view, .image = source.handle, VK_IMAGE_VIEW_TYPE_2D, source.format,
        {VK_COMPONENT_SWIZZLE_G, VK_COMPONENT_SWIZZLE_ZERO, VK_COMPONENT_SWIZZLE_R, VK_COMPONENT_SWIZZLE_ONE},
        {VK_IMAGE_ASPECT_COLOR_BIT, 1, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS});
    write_descriptor(g, BIND_TEXTURE, view, NULL);
    VkRenderPass pass =
        begin_pass(g, (pass_desc){.attachments = {{&screen, ANY, STORE}}, .subpasses = {{.color = 1}}});
    bind_descriptors(g, VK_PIPELINE_BIND_POINT_GRAPHICS, 0);
    draw_triangle(
        g,
        make_pipeline(
            g, (pipeline_desc){"layout(binding = 2) uniform sampler2D source;\n"
                               "layout(location = 0) out vec4 result;\n"
                               "void main() { result = texture(source, gl_FragCoord.xy / vec2(64, 48)); }\n",
                               .pass = pass}),
        FULL_SCREEN);
    vkCmdEndRenderPass(g->commands);
    const uint32_t *const texels = read_back(g, &screen, 0);
    for (uint32_t i = 0; i < PIXELS; i++) {
        const uint32_t x = i % WIDTH / 2, y = HEIGHT / 2 - 1 - i / WIDTH / 2;
        assert_int_equal(texels[i], (4 * y + 1) | (4 * x + 1) << 16 | 0xff000000u);
    }
}

/* The validation layer is off, since the queue offers no timestamps. */
static void a_timestamp_becomes_available_as_zero(void **state) {
    (void)state;
    gpu *const g = gpu_open("tbdr", false);
    VkQueryPool pool;
    MAKE(g, QueryPool, QUERY_POOL, &pool, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 1);
    vkCmdResetQueryPool(g->commands, pool, 0, 1);
    vkCmdWriteTimestamp(g->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 0);
    CHECK(gpu_finish(g));
    uint32_t time = 99;
    CHECK(vkGetQueryPoolResults(g->device, pool, 0, 1, sizeof time, &time, sizeof time, 0));
    assert_int_equal(time, 0);
    gpu_close(g);
}

static void clear_to(gpu *g, VkImage image, VkClearColorValue color) {
    vkCmdClearColorImage(g->commands, image, VK_IMAGE_LAYOUT_GENERAL, &color, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
}

static void two_alike_images_in_one_memory_have_the_same_texels(void **state) {
    gpu *const g = *state;
    const gpu_image first = make_image(g, (gpu_image){"first", .flags = VK_IMAGE_CREATE_ALIAS_BIT});
    const gpu_image twin = make_image(g, (gpu_image){"twin", .flags = first.flags, .memory = first.memory});
    const gpu_image stranger = make_image(g, (gpu_image){"stranger", .flags = first.flags});
    clear_to(g, first.handle, (VkClearColorValue){.float32 = {1}});
    clear_to(g, stranger.handle, (VkClearColorValue){.float32 = {1, 1}});
    assert_int_equal(count_texels(read_back(g, &twin, 0), 0xff), PIXELS);
}

/* The validation layer is off, since the images are neither acquired nor given a layout. */
static void an_image_bound_to_a_swapchain_has_the_texels_of_its_image(void **state) {
    (void)state;
    gpu *const g = gpu_open("tbdr", false);
    const VkHeadlessSurfaceCreateInfoEXT headless = {.sType =
                                                         VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    VkSwapchainCreateInfoKHR info = {VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                     .minImageCount = 2,
                                     .imageFormat = VK_FORMAT_R8G8B8A8_UNORM,
                                     .imageExtent = {WIDTH, HEIGHT},
                                     .imageArrayLayers = 1,
                                     .imageUsage =
                                         VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    CHECK(CALL(g, vkCreateHeadlessSurfaceEXT)(g->instance, &headless, NULL, &info.surface));
    VkBindImageMemorySwapchainInfoKHR second = {VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR,
                                                .imageIndex = 1};
    CHECK(vkCreateSwapchainKHR(g->device, &info, NULL, &second.swapchain));
    VkImage images[2], alias;
    CHECK(vkGetSwapchainImagesKHR(g->device, second.swapchain, &(uint32_t){2}, images));
    MAKE(g, Image, IMAGE, &alias, .imageType = VK_IMAGE_TYPE_2D, .format = info.imageFormat,
         .extent = {WIDTH, HEIGHT, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1,
         .usage = info.imageUsage);
    CHECK(vkBindImageMemory2(
        g->device, 1,
        &(VkBindImageMemoryInfo){VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO, &second, .image = alias}));
    clear_to(g, alias, (VkClearColorValue){.float32 = {0, 1}});
    assert_int_equal(count_texels(read_back(g, &(gpu_image){.handle = images[1]}, 0), 0xff00), PIXELS);
    vkDestroySwapchainKHR(g->device, second.swapchain, NULL);
    vkDestroySurfaceKHR(g->instance, info.surface, NULL);
    gpu_close(g);
}

static void a_push_keeps_the_descriptors_that_it_omits_and_leaves_earlier_dispatches_alone(void **state) {
    gpu *const g = *state;
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutBinding bindings[] = {{0, type, 1, VK_SHADER_STAGE_ALL, NULL},
                                                     {1, type, 1, VK_SHADER_STAGE_ALL, NULL}};
    VkDescriptorSetLayout set_layout;
    MAKE(g, DescriptorSetLayout, DESCRIPTOR_SET_LAYOUT, &set_layout,
         .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, 2, bindings);
    MAKE(g, PipelineLayout, PIPELINE_LAYOUT, &g->layout, .setLayoutCount = 1, &set_layout);
    VkPipeline pipeline;
    CHECK(try_compute_pipeline(g,
                               "layout(binding = 0) buffer A { uint next; };\n"
                               "layout(binding = 1) buffer B { uint taken; };\n"
                               "void main() { taken = ++next; }\n",
                               NULL, &pipeline));
    vkCmdBindPipeline(g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    gpu_buffer buffers[3];
    for (uint32_t n = 0; n < 3; n++) {
        buffers[n] = make_buffer(g, 4);
        buffers[n].words[0] = 10;
        const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstBinding = n != 0,
                                            0,
                                            1,
                                            type,
                                            .pBufferInfo =
                                                &(VkDescriptorBufferInfo){buffers[n].handle, 0, 4}};
        CALL(g, vkCmdPushDescriptorSetKHR)
        (g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, g->layout, 0, 1, &write);
        if (n != 0) vkCmdDispatch(g->commands, 1, 1, 1);
        gpu_barrier(g);
    }
    CHECK(gpu_finish(g));
    assert_int_equal(buffers[1].words[0], 11);
    assert_int_equal(buffers[2].words[0], 12);
}

/* Its driver id and conformance version are Khronos's to give, and wgpu hides a device whose version is 0. */
static void the_device_does_not_offer_driver_properties(void **state) {
    const gpu *const g = *state;
    VkExtensionProperties offered[128];
    uint32_t count = TEST_COUNT_OF(offered);
    CHECK(vkEnumerateDeviceExtensionProperties(g->physical, NULL, &count, offered));
    for (uint32_t i = 0; i < count; i++)
        assert_string_not_equal(offered[i].extensionName, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        WITH_GPU(a_dispatch_sees_constants_of_every_kind_and_an_earlier_dispatch_s_count),
        WITH_GPU(a_query_counts_the_samples_of_a_secondary_buffer_s_indirect_draw),
        WITH_GPU(a_dynamic_stencil_mask_holds_for_each_draw_of_a_pass),
        WITH_GPU(an_upload_is_blitted_to_a_level_that_a_swizzled_view_samples),
        cmocka_unit_test(an_image_bound_to_a_swapchain_has_the_texels_of_its_image),
        WITH_GPU(two_alike_images_in_one_memory_have_the_same_texels),
        WITH_GPU(a_push_keeps_the_descriptors_that_it_omits_and_leaves_earlier_dispatches_alone),
        WITH_GPU(the_device_does_not_offer_driver_properties),
        cmocka_unit_test(a_timestamp_becomes_available_as_zero),
    };
    return RUN_TESTS(tests, argc, argv);
}
