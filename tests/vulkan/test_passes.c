/* What Vulkan lets a render pass do, and a pass of the core does not do by itself. */
#include <math.h>

#include "support/frames.h"

#define RESULT "layout(location = 0) out vec4 result;\n"

static const VkImageSubresourceRange first_layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static void clear_part(gpu *g, VkImageAspectFlags aspect, VkClearValue value, VkRect2D rect) {
    vkCmdClearAttachments(g->commands, 1, &(VkClearAttachment){aspect, 0, value}, 1,
                          &(VkClearRect){rect, 0, 1});
}

static void fill_screen(gpu *g, VkRenderPass pass, const char *fragment) {
    bind_descriptors(g, VK_PIPELINE_BIND_POINT_GRAPHICS, 0);
    draw_triangle(g, make_pipeline(g, (pipeline_desc){.fragment = fragment, .pass = pass}), FULL_SCREEN);
}

/* The validation layer is off, since the pass does not declare that it depends on itself. */
static void a_draw_samples_what_its_own_pass_drew_before_a_barrier(void **state) {
    (void)state;
    gpu *const g = gpu_open("tbdr", false);
    const gpu_image screen = make_image(g, (gpu_image){.name = "screen"}),
                    z = make_image(g, (gpu_image){"z", .format = VK_FORMAT_D16_UNORM});
    write_descriptor(g, BIND_TEXTURE, z.view, NULL);
    VkRenderPass pass =
        begin_pass(g, (pass_desc){.attachments = {{&screen, CLEAR, STORE}, {&z, CLEAR, DISCARD}},
                                  .subpasses = {{.color = 1, .depth = 2}}});
    const VkRect2D parts[2] = {{{5, 6}, {10, 7}}, {{30, 20}, {3, 3}}};
    for (uint32_t i = 0; i < 2; i++) {
        clear_part(g, VK_IMAGE_ASPECT_DEPTH_BIT, (VkClearValue){.depthStencil.depth = 0.5f}, parts[i]);
        gpu_barrier(g);
        fill_screen(g, pass,
                    RESULT "layout(binding = 2) uniform sampler2D z;\n"
                           "void main() {\n"
                           "    if (abs(texelFetch(z, ivec2(gl_FragCoord), 0).r - 0.5) > 0.01) discard;\n"
                           "    result = vec4(1);\n"
                           "}\n");
    }
    vkCmdEndRenderPass(g->commands);
    const uint32_t *const texels = read_back(g, &screen, 0);
    assert_int_equal(count_texels(texels, UINT32_MAX), 70 + 9);
    assert_int_equal(count_texels(texels, CLEAR_TEXEL), PIXELS - 70 - 9);
    gpu_close(g);
}

static void a_view_is_cleared_in_the_first_subpass_that_has_it(void **state) {
    gpu *const g = *state;
    for (uint32_t later_views = 1; later_views <= 3; later_views += 2) {
        const gpu_image screen = make_image(g, (gpu_image){"screen", .layers = 2});
        begin_pass(g, (pass_desc){.attachments = {{&screen, CLEAR, STORE}},
                                  .subpasses = {{.color = 1}, {.color = 1}},
                                  .view_masks = {2, later_views}});
        vkCmdNextSubpass(g->commands, VK_SUBPASS_CONTENTS_INLINE);
        vkCmdEndRenderPass(g->commands);
        assert_int_equal(count_texels(read_back(g, &screen, 0), CLEAR_TEXEL), PIXELS);
    }
}

static void a_pass_with_no_attachment_has_its_pipeline_s_samples(void **state) {
    gpu *const g = *state;
    VkQueryPool pool;
    MAKE(g, QueryPool, QUERY_POOL, &pool, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = 1);
    vkCmdResetQueryPool(g->commands, pool, 0, 1);
    VkRenderPass pass = begin_pass(g, (pass_desc){0});
    vkCmdBeginQuery(g->commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    draw_triangle(g, make_pipeline(g, (pipeline_desc){"void main() {}\n", pass, .samples = 4}), FULL_SCREEN);
    vkCmdEndQuery(g->commands, pool, 0);
    vkCmdEndRenderPass(g->commands);
    CHECK(gpu_finish(g));
    uint32_t samples;
    CHECK(vkGetQueryPoolResults(g->device, pool, 0, 1, sizeof samples, &samples, sizeof samples, 0));
    assert_int_equal(samples, 4 * PIXELS);
}

static void begin_clearing(gpu *g, const gpu_image *image, VkExtent2D extent, VkClearValue value) {
    const VkRenderingAttachmentInfo color = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = image->view,
                                             .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .loadOp = CLEAR,
                                             .storeOp = STORE,
                                             .clearValue = value};
    const VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = extent,
                                  .layerCount = 1, .colorAttachmentCount = 1, .pColorAttachments = &color};
    gpu_barrier(g);
    CALL(g, vkCmdBeginRenderingKHR)(g->commands, &info);
}

static void every_kind_of_clear_can_give_an_infinity(void **state) {
    gpu *const g = *state;
    const gpu_image image = make_image(g, (gpu_image){"image", .format = VK_FORMAT_R32_SFLOAT});
    const VkClearValue above = {.color.float32 = {INFINITY}}, below = {.color.float32 = {-INFINITY}};
    vkCmdClearColorImage(g->commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, &below.color, 1, &first_layer);
    begin_clearing(g, &image, (VkExtent2D){20, 10}, above);
    clear_part(g, VK_IMAGE_ASPECT_COLOR_BIT, below, (VkRect2D){{1, 1}, {5, 3}});
    CALL(g, vkCmdEndRenderingKHR)(g->commands);
    const uint32_t *const texels = read_back(g, &image, 0);
    assert_int_equal(count_texels(texels, 0x7f800000), 200 - 15);
    assert_int_equal(count_texels(texels, 0xff800000), PIXELS - 200 + 15);
}

static void a_1d_image_is_drawn_to_and_then_sampled(void **state) {
    gpu *const g = *state;
    const gpu_image row = make_image(g, (gpu_image){"row", .one_row = true}),
                    screen = make_image(g, (gpu_image){.name = "screen"});
    begin_clearing(g, &row, (VkExtent2D){WIDTH, 1}, (VkClearValue){0});
    clear_part(g, VK_IMAGE_ASPECT_COLOR_BIT, (VkClearValue){.color.float32 = {1, 1, 1, 1}},
               (VkRect2D){{9, 0}, {5, 1}});
    CALL(g, vkCmdEndRenderingKHR)(g->commands);
    write_descriptor(g, BIND_TEXTURE, row.view, NULL);
    fill_screen(
        g, begin_pass(g, (pass_desc){.attachments = {{&screen, ANY, STORE}}, .subpasses = {{.color = 1}}}),
        RESULT "layout(binding = 2) uniform sampler1D row;\n"
               "void main() { result = texture(row, gl_FragCoord.x / textureSize(row, 0)); }\n");
    vkCmdEndRenderPass(g->commands);
    const uint32_t *const texels = read_back(g, &screen, 0);
    for (uint32_t i = 0; i < PIXELS; i++) assert_int_equal(texels[i], i % WIDTH - 9 < 5 ? UINT32_MAX : 0);
}

static void a_depth_bias_of_one_always_parts_two_depths(void **state) {
    gpu *const g = *state;
    static const VkFormat formats[] = {VK_FORMAT_D16_UNORM, VK_FORMAT_D24_UNORM_S8_UINT};
    for (uint32_t i = 0; i < 2; i++) {
        const gpu_image screen = make_image(g, (gpu_image){.name = "screen"}),
                        z = make_image(g, (gpu_image){"z", formats[i], .lazy = true});
        pipeline_desc desc = {
            .pass = begin_pass(g, (pass_desc){.attachments = {{&screen, CLEAR, STORE}, {&z, CLEAR, DISCARD}},
                                              .subpasses = {{.color = 1, .depth = 2}}}),
            .tests_depth = true};
        draw_triangle(g, make_pipeline(g, desc), FULL_SCREEN);
        desc.fragment = WHITE_SHADER;
        desc.depth_bias = -1;
        draw_triangle(g, make_pipeline(g, desc), FULL_SCREEN);
        vkCmdEndRenderPass(g->commands);
        assert_int_equal(count_texels(read_back(g, &screen, 0), UINT32_MAX), PIXELS);
    }
}

/* Its result is open, but is that of some comparison. */
static void a_comparison_with_a_plain_sampler_does_not_lose_the_device(void **state) {
    gpu *const g = *state;
    const gpu_image screen = make_image(g, (gpu_image){.name = "screen"}),
                    z = make_image(g, (gpu_image){"z", .format = VK_FORMAT_D16_UNORM});
    write_descriptor(g, BIND_TEXTURE, z.view, NULL);
    fill_screen(
        g, begin_pass(g, (pass_desc){.attachments = {{&screen, CLEAR, STORE}}, .subpasses = {{.color = 1}}}),
        RESULT "layout(binding = 2) uniform sampler2DShadow z;\n"
               "void main() { result = vec4(texture(z, vec3(0.5)) <= 1); }\n");
    vkCmdEndRenderPass(g->commands);
    assert_int_equal(count_texels(read_back(g, &screen, 0), UINT32_MAX), PIXELS);
}

/* Colour has slot 0 of the tile, and depth slot 8. */
static void an_array_of_inputs_that_lie_apart_in_the_tile_fails_its_pipeline(void **state) {
    gpu *const g = *state;
    const gpu_image albedo = make_image(g, (gpu_image){.name = "albedo"}),
                    screen = make_image(g, (gpu_image){.name = "screen"}),
                    z = make_image(g, (gpu_image){"z", .format = VK_FORMAT_D16_UNORM});
    VkRenderPass pass = begin_pass(
        g,
        (pass_desc){.attachments = {{&albedo, CLEAR, DISCARD}, {&z, CLEAR, DISCARD}, {&screen, ANY, STORE}},
                    .subpasses = {{.color = 1, .depth = 2}, {.color = 3, .inputs = {1, 2}}}});
    make_pipeline(
        g, (pipeline_desc){RESULT
                           "layout(input_attachment_index = 0, binding = 0) uniform subpassInput both[2];\n"
                           "void main() { result = subpassLoad(both[0]) * subpassLoad(both[1]); }\n",
                           pass, .subpass = 1, .expected = VK_ERROR_UNKNOWN});
}

/* The validation layer is off, since it objects to the missing output. */
static void a_varying_that_the_vertex_shader_lacks_is_zero(void **state) {
    (void)state;
    gpu *const g = gpu_open("tbdr", false);
    const gpu_image screen = make_image(g, (gpu_image){.name = "screen"});
    fill_screen(
        g, begin_pass(g, (pass_desc){.attachments = {{&screen, CLEAR, STORE}}, .subpasses = {{.color = 1}}}),
        RESULT "layout(location = 0) in vec4 color;\n"
               "layout(location = 3) in vec2 lacking;\n"
               "layout(location = 4) flat in int whole;\n"
               "void main() { result = vec4(lacking, whole + 1, color.a); }\n");
    vkCmdEndRenderPass(g->commands);
    assert_int_equal(count_texels(read_back(g, &screen, 0), 0xffff0000), PIXELS);
    gpu_close(g);
}

static void blend_constants_that_nothing_uses_may_be_any_bits(void **state) {
    gpu *const g = *state;
    const gpu_image screen = make_image(g, (gpu_image){.name = "screen"});
    begin_clearing(g, &screen, (VkExtent2D){WIDTH, HEIGHT}, (VkClearValue){0});
    vkCmdSetBlendConstants(g->commands, (float[4]){NAN, INFINITY});
    draw_triangle(
        g,
        make_pipeline(g, (pipeline_desc){WHITE_SHADER,
                                         .dynamic = &(VkDynamicState){VK_DYNAMIC_STATE_BLEND_CONSTANTS},
                                         .dynamic_count = 1}),
        FULL_SCREEN);
    CALL(g, vkCmdEndRenderingKHR)(g->commands);
    assert_int_equal(count_texels(read_back(g, &screen, 0), UINT32_MAX), PIXELS);
}

/* Each pixel counts itself, and then reads the count. The validation layer is off, since the device has not
 * asked for stores in fragment shaders. */
static void a_subpass_that_depends_on_all_memory_sees_the_stores_of_every_tile(void **state) {
    (void)state;
    gpu *const g = gpu_open("tbdr", false);
    const gpu_image screen = make_image(g, (gpu_image){.name = "screen"});
    write_descriptor(g, BIND_STORAGE, NULL, make_buffer(g, 4).handle);
    VkRenderPass pass = begin_pass(g, (pass_desc){.attachments = {{&screen, CLEAR, STORE}},
                                                  .subpasses = {{.color = 1}, {.color = 1}},
                                                  .reads_any_pixel = true,
                                                  .access = VK_ACCESS_MEMORY_READ_BIT});
#define COUNT "layout(binding = 3) buffer Count { uint count; };\n"
    fill_screen(g, pass, COUNT "void main() { atomicAdd(count, 1); }\n");
    vkCmdNextSubpass(g->commands, VK_SUBPASS_CONTENTS_INLINE);
    draw_triangle(
        g,
        make_pipeline(g, (pipeline_desc){COUNT RESULT "void main() { result = vec4(count == 64 * 48); }\n",
                                         pass, .subpass = 1}),
        FULL_SCREEN);
    vkCmdEndRenderPass(g->commands);
    assert_int_equal(count_texels(read_back(g, &screen, 0), UINT32_MAX), PIXELS);
    gpu_close(g);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_draw_samples_what_its_own_pass_drew_before_a_barrier),
        WITH_GPU(a_view_is_cleared_in_the_first_subpass_that_has_it),
        WITH_GPU(a_pass_with_no_attachment_has_its_pipeline_s_samples),
        WITH_GPU(every_kind_of_clear_can_give_an_infinity),
        WITH_GPU(a_1d_image_is_drawn_to_and_then_sampled),
        WITH_GPU(a_depth_bias_of_one_always_parts_two_depths),
        WITH_GPU(a_comparison_with_a_plain_sampler_does_not_lose_the_device),
        WITH_GPU(an_array_of_inputs_that_lie_apart_in_the_tile_fails_its_pipeline),
        cmocka_unit_test(a_varying_that_the_vertex_shader_lacks_is_zero),
        WITH_GPU(blend_constants_that_nothing_uses_may_be_any_bits),
        cmocka_unit_test(a_subpass_that_depends_on_all_memory_sees_the_stores_of_every_tile),
    };
    return RUN_TESTS(tests, argc, argv);
}
