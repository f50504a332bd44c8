#include "frames.h"

static const VkClearValue clear_color = {.color.float32 = {0.2f, 0.4f, 0.6f, 1}};

static VkClearValue clear_of(const gpu_image *image) {
    return image->format == VK_FORMAT_R8G8B8A8_UNORM ? clear_color : (VkClearValue){.depthStencil.depth = 1};
}

static VkAttachmentReference reference_to(uint32_t number) {
    return (VkAttachmentReference){number - 1, VK_IMAGE_LAYOUT_GENERAL};
}

VkRenderPass begin_pass(gpu *g, pass_desc desc) {
    VkAttachmentDescription attachments[3];
    VkImageView views[3];
    VkClearValue clears[3];
    uint32_t count = 0;
    for (; count < 3 && desc.attachments[count].image; count++) {
        const attachment_use use = desc.attachments[count];
        attachments[count] = (VkAttachmentDescription){
            0,         use.image->format,       use.image->samples,     use.load, use.store, use.load,
            use.store, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL};
        views[count] = use.image->view;
        clears[count] = clear_of(use.image);
    }
    const uint32_t subpass_count = desc.subpasses[1].color ? 2 : 1;
    VkAttachmentReference references[2][5];
    VkSubpassDescription subpasses[2];
    for (uint32_t i = 0; i < subpass_count; i++) {
        const subpass_use use = desc.subpasses[i];
        const uint32_t numbers[5] = {use.inputs[0], use.inputs[1], use.color, use.resolve, use.depth};
        VkAttachmentReference *const r = references[i];
        for (uint32_t n = 0; n < 5; n++) r[n] = reference_to(numbers[n]);
        subpasses[i] = (VkSubpassDescription){.inputAttachmentCount = 2, r, 1, r + 2, r + 3, r + 4};
    }
    const VkSubpassDependency dependency = {
        0,
        1,
        VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
        VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
        desc.access ? desc.access : VK_ACCESS_INPUT_ATTACHMENT_READ_BIT | VK_ACCESS_SHADER_READ_BIT,
        desc.reads_any_pixel ? 0 : VK_DEPENDENCY_BY_REGION_BIT};
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    const VkRenderPassMultiviewCreateInfo multiview = {VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
                                                       .subpassCount = subpass_count,
                                                       .pViewMasks = desc.view_masks};
    MAKE(g, RenderPass, RENDER_PASS, &pass, .pNext = desc.view_masks[0] ? &multiview : NULL,
         .attachmentCount = count, attachments, subpass_count, subpasses, subpass_count - 1, &dependency);
    MAKE(g, Framebuffer, FRAMEBUFFER, &framebuffer, .renderPass = pass, count, views, WIDTH, HEIGHT, 1);
    gpu_name(g, VK_OBJECT_TYPE_RENDER_PASS, pass, "main");
    if (desc.area.extent.width == 0) desc.area.extent = (VkExtent2D){WIDTH, HEIGHT};
    gpu_barrier(g);
    vkCmdBeginRenderPass(g->commands,
                         &(VkRenderPassBeginInfo){VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, pass,
                                                  framebuffer, desc.area, count, clears},
                         desc.contents);
    return pass;
}

static void draw_one_subpass(gpu *g, pass_desc desc, float stretch) {
    draw_triangle(g,
                  make_pipeline(g, (pipeline_desc){.pass = begin_pass(g, desc),
                                                   .samples = desc.attachments[0].image->samples,
                                                   .tests_depth = desc.subpasses[0].depth}),
                  stretch);
    vkCmdEndRenderPass(g->commands);
}

static gpu_image make_depth(gpu *g, bool lazy) {
    return make_image(g, (gpu_image){"z", VK_FORMAT_D16_UNORM, .lazy = lazy});
}

/* ---- Load and store ops ---- */

static void clear_and_discard(gpu *g, const gpu_image *screen) {
    const gpu_image z = make_depth(g, true);
    draw_one_subpass(g,
                     (pass_desc){.attachments = {{screen, CLEAR, STORE}, {&z, CLEAR, DISCARD}},
                                 .subpasses = {{.color = 1, .depth = 2}}},
                     1);
}

static void load_and_store(gpu *g, const gpu_image *screen) {
    const gpu_image z = make_depth(g, false);
    draw_one_subpass(g,
                     (pass_desc){.attachments = {{screen, LOAD, STORE}, {&z, CLEAR, STORE}},
                                 .subpasses = {{.color = 1, .depth = 2}}},
                     1);
}

static void dont_care(gpu *g, const gpu_image *screen) {
    draw_one_subpass(g, (pass_desc){.attachments = {{screen, ANY, STORE}}, .subpasses = {{.color = 1}}},
                     FULL_SCREEN);
}

/* A first pass has no attachment, and runs for its count. */
static void query_alone(gpu *g, const gpu_image *screen) {
    VkQueryPool pool;
    MAKE(g, QueryPool, QUERY_POOL, &pool, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = 1);
    vkCmdResetQueryPool(g->commands, pool, 0, 1);
    VkRenderPass pass = begin_pass(g, (pass_desc){0});
    VkPipeline pipeline = make_pipeline(g, (pipeline_desc){"void main() {}\n", .pass = pass});
    vkCmdBeginQuery(g->commands, pool, 0, 0);
    draw_triangle(g, pipeline, 1);
    vkCmdEndQuery(g->commands, pool, 0);
    vkCmdEndRenderPass(g->commands);
    dont_care(g, screen);
}

static void lazy_but_stored(gpu *g, const gpu_image *screen) {
    const gpu_image z = make_depth(g, true);
    draw_one_subpass(g,
                     (pass_desc){.attachments = {{screen, CLEAR, STORE}, {&z, CLEAR, STORE}},
                                 .subpasses = {{.color = 1, .depth = 2}}},
                     1);
}

static void render_area(gpu *g, const gpu_image *screen) {
    const VkRect2D area = {{16, 16}, {32, 16}};
    VkRenderPass pass = begin_pass(
        g, (pass_desc){.attachments = {{screen, CLEAR, STORE}}, .subpasses = {{.color = 1}}, .area = area});
    prepare_triangle(g, g->commands, make_pipeline(g, (pipeline_desc){.pass = pass}), 1);
    vkCmdSetScissor(g->commands, 0, 1, &area);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(g->commands);
}

static VkRenderingAttachmentInfo attachment_of(attachment_use use) {
    return (VkRenderingAttachmentInfo){VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       NULL,
                                       use.image->view,
                                       VK_IMAGE_LAYOUT_GENERAL,
                                       .loadOp = use.load,
                                       use.store,
                                       clear_of(use.image)};
}

static void render(gpu *g, VkRenderingFlags flags, attachment_use color, attachment_use depth,
                   VkPipeline pipeline, float stretch) {
    const VkRenderingAttachmentInfo given[] = {attachment_of(color),
                                               attachment_of(depth.image ? depth : color)};
    const VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  NULL,
                                  flags,
                                  {{0, 0}, {WIDTH, HEIGHT}},
                                  1,
                                  .colorAttachmentCount = 1,
                                  given,
                                  depth.image ? &given[1] : NULL};
    CALL(g, vkCmdBeginRenderingKHR)(g->commands, &info);
    draw_triangle(g, pipeline, stretch);
    CALL(g, vkCmdEndRenderingKHR)(g->commands);
}

static void begin_main_label(gpu *g) {
    CALL(g, vkCmdBeginDebugUtilsLabelEXT)
    (g->commands, &(VkDebugUtilsLabelEXT){VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = "main"});
}

static void suspended(gpu *g, const gpu_image *screen) {
    VkPipeline pipeline = make_pipeline(g, (pipeline_desc){0});
    const attachment_use color = {screen, CLEAR, STORE}, none = {0};
    begin_main_label(g);
    render(g, VK_RENDERING_SUSPENDING_BIT, color, none, pipeline, 1);
    render(g, VK_RENDERING_RESUMING_BIT, color, none, pipeline, 0.5f);
    CALL(g, vkCmdEndDebugUtilsLabelEXT)(g->commands);
}

/* Only the depth is attached. It is stored, then tested twice without a store, and then cleared again. */
static void store_none(gpu *g, const gpu_image *screen) {
    const gpu_image z = make_image(g, (gpu_image){"z", .format = VK_FORMAT_D32_SFLOAT_S8_UINT});
    const VkAttachmentLoadOp loads[] = {CLEAR, LOAD, LOAD, CLEAR};
    const float stretches[] = {0.75f, 1, FULL_SCREEN, 0.25f};
    begin_main_label(g);
    for (uint32_t n = 0; n < 4; n++) {
        const pipeline_desc desc = {
            .depth_format = z.format, .tests_depth = true, .keeps_depth = loads[n] == LOAD};
        gpu_barrier(g);
        render(g, 0, (attachment_use){screen, n == 0 ? CLEAR : LOAD, STORE},
               (attachment_use){&z, loads[n], n == 0 ? STORE : VK_ATTACHMENT_STORE_OP_NONE},
               make_pipeline(g, desc), stretches[n]);
    }
    CALL(g, vkCmdEndDebugUtilsLabelEXT)(g->commands);
}

/* ---- Subpasses ---- */

static void draw_two_subpasses(gpu *g, pass_desc desc, const char *second_shader) {
    for (uint32_t i = 0; i < 2; i++)
        if (desc.subpasses[1].inputs[i])
            write_descriptor(g, BIND_INPUT0 + i,
                             desc.attachments[desc.subpasses[1].inputs[i] - 1].image->view, NULL);
    VkRenderPass pass = begin_pass(g, desc);
    draw_triangle(g,
                  make_pipeline(g, (pipeline_desc){.pass = pass,
                                                   .samples = desc.attachments[0].image->samples,
                                                   .tests_depth = desc.subpasses[0].depth}),
                  1);
    vkCmdNextSubpass(g->commands, VK_SUBPASS_CONTENTS_INLINE);
    bind_descriptors(g, VK_PIPELINE_BIND_POINT_GRAPHICS, 0);
    VkPipeline second =
        make_pipeline(g, (pipeline_desc){.fragment = second_shader, .pass = pass, .subpass = 1});
    gpu_name(g, VK_OBJECT_TYPE_PIPELINE, second, "lighting");
    draw_triangle(g, second, FULL_SCREEN);
    vkCmdEndRenderPass(g->commands);
}

static void draw_deferred(gpu *g, const gpu_image *screen, bool reads_any_pixel) {
    const gpu_image albedo = make_image(g, (gpu_image){"albedo", .lazy = true}), z = make_depth(g, true);
    draw_two_subpasses(
        g,
        (pass_desc){.attachments = {{&albedo, CLEAR, DISCARD}, {&z, CLEAR, DISCARD}, {screen, ANY, STORE}},
                    .subpasses = {{.color = 1, .depth = 2}, {.color = 3, .inputs = {1, 2}}},
                    .reads_any_pixel = reads_any_pixel},
        "layout(input_attachment_index = 0, binding = 0) uniform subpassInput albedo;\n"
        "layout(input_attachment_index = 1, binding = 1) uniform subpassInput z;\n"
        "layout(location = 0) out vec4 result;\n"
        "void main() { result = vec4(subpassLoad(albedo).bgr * subpassLoad(z).r, 1); }\n");
}

static void merged(gpu *g, const gpu_image *screen) { draw_deferred(g, screen, false); }
static void split(gpu *g, const gpu_image *screen) { draw_deferred(g, screen, true); }

/* ---- Resolves ---- */

static void resolve_on_tile(gpu *g, const gpu_image *screen) {
    const gpu_image samples = make_image(g, (gpu_image){"samples", .samples = 4, .lazy = true});
    draw_one_subpass(g,
                     (pass_desc){.attachments = {{&samples, CLEAR, DISCARD}, {screen, ANY, STORE}},
                                 .subpasses = {{.color = 1, .resolve = 2}}},
                     1);
}

static void resolve_apart(gpu *g, const gpu_image *screen) {
    const gpu_image samples = make_image(g, (gpu_image){"samples", .samples = 4});
    draw_one_subpass(g, (pass_desc){.attachments = {{&samples, CLEAR, STORE}}, .subpasses = {{.color = 1}}},
                     1);
    const VkImageSubresourceLayers all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    gpu_barrier(g);
    vkCmdResolveImage(
        g->commands, samples.handle, VK_IMAGE_LAYOUT_GENERAL, screen->handle, VK_IMAGE_LAYOUT_GENERAL, 1,
        &(VkImageResolve){.srcSubresource = all, .dstSubresource = all, .extent = {WIDTH, HEIGHT, 1}});
}

static void resolve_in_shader(gpu *g, const gpu_image *screen) {
    const gpu_image samples = make_image(g, (gpu_image){"samples", .samples = 4});
    draw_two_subpasses(g,
                       (pass_desc){.attachments = {{&samples, CLEAR, DISCARD}, {screen, ANY, STORE}},
                                   .subpasses = {{.color = 1}, {.color = 2, .inputs = {1}}}},
                       "layout(input_attachment_index = 0, binding = 0) uniform subpassInputMS samples;\n"
                       "layout(location = 0) out vec4 result;\n"
                       "void main() { result = max(subpassLoad(samples, 0), subpassLoad(samples, 3)); }\n");
}

const test_frame test_frames[] = {{"clear-and-discard", clear_and_discard},
                                  {"load-and-store", load_and_store},
                                  {"dont-care", dont_care},
                                  {"query-alone", query_alone},
                                  {"lazy-but-stored", lazy_but_stored},
                                  {"render-area", render_area},
                                  {"suspended", suspended},
                                  {"store-none", store_none},
                                  {"merged", merged},
                                  {"split", split},
                                  {"resolve-on-tile", resolve_on_tile},
                                  {"resolve-apart", resolve_apart},
                                  {"resolve-in-shader", resolve_in_shader},
                                  {NULL, NULL}};

/* The screen starts yellow, which shows wherever a frame loads it or leaves it alone. */
const uint32_t *draw_test_frame(gpu *g, const test_frame *frame) {
    const gpu_image screen = make_image(g, (gpu_image){.name = "screen"});
    vkCmdClearColorImage(g->commands, screen.handle, VK_IMAGE_LAYOUT_GENERAL,
                         &(VkClearColorValue){.float32 = {1, 1, 0, 1}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    gpu_barrier(g);
    frame->draw(g, &screen);
    return read_back(g, &screen, 0);
}
