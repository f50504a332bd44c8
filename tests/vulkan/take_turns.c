/* The program that test_captures.sh runs: `take_turns FRAMES [crash]`. Each frame rests on all that the ones
 * before have left: a texture that was drawn, one that was uploaded, a buffer that a dispatch has added to,
 * and one that the host writes unseen. With `crash` it dies in the middle of one more frame. */
#include <signal.h>
#include <stdlib.h>

#include "support/frames.h"

static const char counter[] = "layout(binding = 3) buffer Count { uint count; };\n"
                              "void main() { count += 1; }\n";

static const char trail[] =
    "layout(binding = 2) uniform sampler2D before;\n"
    "layout(binding = 3) readonly buffer Count { uint count; };\n"
    "layout(binding = 4) uniform Host { uint given; };\n"
    "layout(location = 0) out vec4 result;\n"
    "void main() {\n"
    "    result = 0.5 * texture(before, gl_FragCoord.yx / 64) + vec4(count, given, 0, 0) / 16;\n"
    "}\n";

static void upload_stripes(gpu *g, const gpu_image *image) {
    const gpu_buffer staging = make_buffer(g, sizeof(uint32_t) * PIXELS);
    for (uint32_t i = 0; i < PIXELS; i++) staging.words[i] = i % 16 < 8 ? 0xffff8000u : 0xff000000u;
    vkCmdCopyBufferToImage(g->commands, staging.handle, image->handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                           &(VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                                .imageExtent = {WIDTH, HEIGHT, 1}});
    gpu_barrier(g);
}

static void draw_trail(gpu *g, pass_desc desc, const char *name, VkPipeline *pipeline) {
    VkRenderPass pass = begin_pass(g, desc);
    gpu_name(g, VK_OBJECT_TYPE_RENDER_PASS, pass, name);
    bind_descriptors(g, VK_PIPELINE_BIND_POINT_GRAPHICS, 0);
    const bool tests_depth = desc.subpasses[0].depth;
    if (!*pipeline) *pipeline = make_pipeline(g, (pipeline_desc){trail, pass, .tests_depth = tests_depth});
    draw_triangle(g, *pipeline, tests_depth ? 1.5f : 1);
    vkCmdEndRenderPass(g->commands);
}

int main(int argc, char **argv) {
    if (argc < 2) return 2;
    const uint32_t frames = (uint32_t)strtoul(argv[1], NULL, 10);
    gpu *const g = gpu_open("tbdr", false);
    const gpu_image turns[2] = {make_image(g, (gpu_image){.name = "even"}),
                                make_image(g, (gpu_image){.name = "odd"})};
    const gpu_image screen = make_image(g, (gpu_image){.name = "screen"}),
                    z = make_image(g, (gpu_image){"z", .format = VK_FORMAT_D16_UNORM});
    const gpu_buffer count = make_buffer(g, 64), host = make_buffer(g, 512);
    write_descriptor(g, BIND_STORAGE, NULL, count.handle);
    write_descriptor(g, BIND_DYNAMIC_UNIFORMS, NULL, host.handle);
    VkPipeline counting, remembering = NULL, showing = NULL;
    CHECK(try_compute_pipeline(g, counter, NULL, &counting));
    upload_stripes(g, &turns[1]);

    for (uint32_t frame = 0; frame < frames + (argc > 2); frame++) {
        host.words[0] = 7 - frame;
        write_descriptor(g, BIND_TEXTURE, turns[1 - frame % 2].view, NULL);
        vkCmdBindPipeline(g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, counting);
        bind_descriptors(g, VK_PIPELINE_BIND_POINT_COMPUTE, 0);
        vkCmdDispatch(g->commands, 1, 1, 1);
        draw_trail(
            g, (pass_desc){.attachments = {{&turns[frame % 2], LOAD, STORE}}, .subpasses = {{.color = 1}}},
            "history", &remembering);
        CHECK(gpu_finish(g));
        if (frame == frames) raise(SIGKILL);
        host.words[0] = frame;
        draw_trail(g,
                   (pass_desc){.attachments = {{&screen, CLEAR, STORE}, {&z, CLEAR, STORE}},
                               .subpasses = {{.color = 1, .depth = 2}}},
                   "main", &showing);
        read_back(g, &screen, 0);
    }
    gpu_close(g);
    return 0;
}
