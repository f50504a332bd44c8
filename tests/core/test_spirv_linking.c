/* What a device makes of a SPIR-V shader besides running it: where its input attachments and distances come
 * from, the part that gives only positions, and keeping track of many. */
#include "device_rig.h"
#include "spirv_checks.h"
#include "support/full_screen.h"

enum { WIDTH = 20, HEIGHT = 6, PIXELS = WIDTH * HEIGHT };

#define VERSION "#version 450\n"
#define COLOR "layout(location = 0) out vec4 color;\n"

static tbdr_texture image_of(tbdr_device *device, tbdr_texture_desc desc) {
    desc.width = WIDTH;
    desc.height = HEIGHT;
    if (!desc.format) desc.format = TBDR_FORMAT_RGBA32FLOAT;
    if (desc.layers) desc.kind = TBDR_TEXTURE_ARRAY;
    return test_texture(device, &desc);
}

/* ---- Input attachments ---- */

static uint32_t in_texture_slot(void *user, tbdr_stage stage, const tbdr_shader_binding *binding) {
    (void)user, (void)stage;
    return TBDR_TEXTURE_INPUT_SLOT + binding->binding;
}

static tbdr_error create_reader(tbdr_device *device, glsl_file *file, const tbdr_shader **shader) {
    tbdr_shader_desc desc = shader_desc_of(file);
    desc.choose_slot = in_texture_slot;
    return tbdr_create_shader(device, shader, &desc);
}

static tbdr_pipeline reading_textures(tbdr_device *device, glsl_file *file) {
    const tbdr_shader *shader;
    assert_int_equal(create_reader(device, file, &shader), TBDR_OK);
    assert_int_equal(tbdr_get_shader_info(shader)->flags & TBDR_READS_TILE, 0);
    const tbdr_render_pipeline_desc desc = full_screen_pipeline(shader);
    return test_pipeline(device, &desc);
}

/* Each texel holds its own number. The second input is no array, so both views read its only layer. */
TEST(an_input_attachment_outside_the_tile_loads_its_pixel_in_its_view) {
    static glsl_file reader = {
        .name = "a.frag",
        .text = VERSION COLOR
        "layout(input_attachment_index = 0, binding = 14) uniform usubpassInput inputs[2];\n"
        "void main() { color = vec4(subpassLoad(inputs[0]).r, subpassLoad(inputs[1]).r, 0, 0); }\n"};
    uint32_t numbers[2 * PIXELS];
    for (uint32_t n = 0; n < 2 * PIXELS; n++) numbers[n] = n;
    FOR_EACH_DEVICE {
        const tbdr_pipeline pipeline = reading_textures(device, &reader);
        const tbdr_texture layered = image_of(device, (tbdr_texture_desc){.format = TBDR_FORMAT_R32UINT,
                                                                          .layers = 2,
                                                                          .data = numbers}),
                           flat = image_of(
                               device, (tbdr_texture_desc){.format = TBDR_FORMAT_R32UINT, .data = numbers}),
                           target = image_of(device, (tbdr_texture_desc){.layers = 2});
        tbdr_begin_render_pass(device, &(tbdr_render_pass_desc){.colors[0].texture = target, .views = 2});
        tbdr_set_pipeline(device, pipeline);
        tbdr_set_texture(device, 14, layered, (tbdr_sampler){0});
        tbdr_set_texture(device, 15, flat, (tbdr_sampler){0});
        assert_int_equal(full_screen_end(device), TBDR_OK);
        assert_true(test_last_pass(device)->dram.streams[TBDR_STREAM_TEXTURE].read_bytes >=
                    3 * sizeof(uint32_t[PIXELS]));
        for (uint32_t view = 0; view < 2; view++) {
            test_image image = test_read_image(device, target, 0, view);
            for (size_t n = 0; n < PIXELS; n++) {
                assert_int_equal((uint32_t)image.rgba[4 * n], numbers[(size_t)view * PIXELS + n]);
                assert_int_equal((uint32_t)image.rgba[4 * n + 1], n);
            }
            test_free_image(&image);
        }
        full_screen_begin(device, pipeline, target);
        assert_refused(device, full_screen_end(device), SHADER_FAULT);
    }
}

TEST(a_multisampled_input_outside_the_tile_loads_the_sample_that_it_names) {
    static glsl_file
        writer = {.name = "a.frag",
                  .text = VERSION COLOR "void main() { color = vec4(10 + gl_SampleID); }\n"},
        reader = {.name = "b.frag",
                  .text = VERSION COLOR
                  "layout(input_attachment_index = 0, binding = 2) uniform subpassInputMS samples;\n"
                  "void main() { for (int n = 0; n < 4; n++) color[n] = subpassLoad(samples, 3 - n).g; }\n"};
    FOR_EACH_DEVICE {
        const tbdr_render_pipeline_desc desc = full_screen_pipeline(shader_of(device, &writer));
        const tbdr_pipeline pipeline = reading_textures(device, &reader);
        const tbdr_texture samples = image_of(
                               device, (tbdr_texture_desc){.format = TBDR_FORMAT_RGBA16FLOAT, .samples = 4}),
                           target = image_of(device, (tbdr_texture_desc){0});
        full_screen_begin(device, test_pipeline(device, &desc), samples);
        full_screen_end(device);
        full_screen_begin(device, pipeline, target);
        tbdr_set_texture(device, 2, samples, (tbdr_sampler){0});
        assert_int_equal(full_screen_end(device), TBDR_OK);
        assert_texture_filled(device, target, (const float[4]){13, 12, 11, 10}, 0);
    }
}

TEST(an_input_attachment_past_the_last_texture_slot_is_refused) {
    static glsl_file reader = {
        .name = "a.frag",
        .text =
            VERSION COLOR "layout(input_attachment_index = 0, binding = 15) uniform subpassInput inputs[2];\n"
                          "void main() { color = subpassLoad(inputs[1]); }\n"};
    tbdr_device *const device = test_device(NULL);
    const tbdr_shader *shader;
    assert_int_equal(create_reader(device, &reader, &shader), TBDR_ERROR_LIMIT);
    assert_message_has(device, "texture slot 16");
    tbdr_destroy_device(device);
}

/* Vulkan fills out any texel of one component as (value, 0, 0, 1). */
TEST(the_tiles_stencil_reads_as_a_texel_of_one_integer) {
    static glsl_file reader = {
        .name = "a.frag",
        .text =
            VERSION COLOR "layout(input_attachment_index = 8, binding = 0) uniform usubpassInput stencil;\n"
                          "void main() { color = vec4(subpassLoad(stencil)); }\n"};
    static const tbdr_format formats[] = {TBDR_FORMAT_STENCIL8, TBDR_FORMAT_DEPTH24PLUS_STENCIL8,
                                          TBDR_FORMAT_DEPTH32FLOAT_STENCIL8};
    FOR_EACH_DEVICE
        for (size_t n = 0; n < TEST_COUNT_OF(formats); n++) {
            const tbdr_render_pipeline_desc desc = full_screen_pipeline(shader_of(device, &reader));
            const tbdr_pipeline pipeline = test_pipeline(device, &desc);
            const tbdr_render_pass_desc pass = {
                .colors[0].texture = image_of(device, (tbdr_texture_desc){0}),
                .depth = {.texture = image_of(device, (tbdr_texture_desc){.format = formats[n]}),
                          .stencil_clear = 200}};
            tbdr_begin_render_pass(device, &pass);
            tbdr_set_pipeline(device, pipeline);
            assert_int_equal(full_screen_end(device), TBDR_OK);
            assert_texture_filled(device, pass.colors[0].texture, (const float[4]){200, 0, 0, 1}, 0);
        }
}

/* ---- Distances ---- */

/* x runs from -1 to 1 across the picture, so the first distance cuts off its left half. */
TEST(a_fragment_shader_reads_the_distances_interpolated) {
    static glsl_file
        vertex =
            {.name = "a.vert",
             .text = VERSION
             "out float gl_ClipDistance[6], gl_CullDistance[2]; layout(location = 13) out float own;\n"
             "void main() {\n"
             " gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); own = 7;\n"
             " gl_ClipDistance[0] = gl_Position.x; gl_ClipDistance[5] = 3 + gl_Position.x;\n"
             " gl_CullDistance[1] = -2 * gl_Position.x;\n"
             "}\n"},
        fragment = {.name = "a.frag",
                    .text = VERSION COLOR
                    "in float gl_ClipDistance[6], gl_CullDistance[2]; layout(location = 13) in float own;\n"
                    "void main() { color = vec4(gl_ClipDistance[0], gl_ClipDistance[5], gl_CullDistance[1], "
                    "own); }\n"};
    FOR_EACH_DEVICE {
        const tbdr_render_pipeline_desc desc = {.vertex = shader_of(device, &vertex),
                                                .fragment = shader_of(device, &fragment)};
        const tbdr_texture target = image_of(device, (tbdr_texture_desc){0});
        full_screen_begin(device, test_pipeline(device, &desc), target);
        assert_int_equal(full_screen_end(device), TBDR_OK);
        test_image image = test_read_image(device, target, 0, 0);
        for (size_t n = 0; n < PIXELS; n++) {
            const double x = ((double)(n % WIDTH) + 0.5) / (double)WIDTH * 2 - 1,
                         expected[4] = {x, 3 + x, -2 * x, 7};
            for (size_t c = 0; c < 4; c++) assert_near(image.rgba[4 * n + c], x < 0 ? 0 : expected[c], 1e-5);
        }
        test_free_image(&image);
    }
}

TEST(a_varying_in_the_place_of_distances_is_refused) {
    tbdr_device *const device = test_device(NULL);
    const tbdr_shader *shader;
    assert_int_equal(test_try_glsl(device, "a.frag",
                                   VERSION COLOR
                                   "in float gl_ClipDistance[1]; layout(location = 16) in float own;\n"
                                   "void main() { color = vec4(gl_ClipDistance[0] + own); }\n",
                                   &shader),
                     TBDR_ERROR_LIMIT);
    assert_message_has(device, "location 16 is needed for the clip or cull distances");
    tbdr_destroy_device(device);
}

/* ---- The position part ---- */

/* With a = 1 + 2^-12, a x a rounds to 1 + 2^-11. A varying shares that product, so it is not fused, and the
 * depth is 0. Fused, it would be 2^-24. The loop gives the lanes different trips. The second triangle is out
 * of view, and its attribute 0, which only the varying needs, has a line of its own. */
TEST(a_phone_bins_with_the_part_of_a_vertex_shader_that_gives_positions) {
    static glsl_file
        vertex =
            {.name = "a.vert",
             .text = VERSION
             "layout(location = 0) in float tint; layout(location = 1) in vec3 place;\n"
             "layout(location = 0) out vec2 given;\n"
             "void main() {\n"
             " float square = place.z * place.z, w = 1, other = tint;\n"
             " for (int n = 0; n < gl_VertexIndex; n++) { w *= 2; other = sqrt(other); }\n"
             " gl_Position = vec4(place.xy, square - 1.00048828125, 1) * w; given = vec2(square, other);\n"
             "}\n"},
        fragment = {.name = "a.frag",
                    .text = VERSION COLOR "layout(location = 0) flat in vec2 given;\n"
                                          "void main() { color = vec4(given, gl_FragCoord.z, 1); }\n"};
    const float a = 1 + 0x1p-12f,
                places[6][3] = {{-1, -1, a}, {3, -1, a}, {-1, 3, a}, {5, 0, a}, {6, 0, a}, {5, 1, a}},
                tints[6][16] = {{9}};
    FOR_EACH_DEVICE {
        const tbdr_render_pipeline_desc desc = {
            .vertex = shader_of(device, &vertex),
            .fragment = shader_of(device, &fragment),
            .buffers[0].stride_bytes = sizeof *tints,
            .attributes = {{.format = TBDR_VERTEX_FLOAT32}, {.format = TBDR_VERTEX_FLOAT32X3, .buffer = 1}}};
        const tbdr_buffer buffers[] = {test_buffer(device, "tints", tints, sizeof tints),
                                       test_buffer(device, "places", places, sizeof places)};
        const tbdr_texture target = image_of(device, (tbdr_texture_desc){0});
        full_screen_begin(device, test_pipeline(device, &desc), target);
        for (uint32_t slot = 0; slot < 2; slot++) tbdr_set_vertex_buffer(device, slot, buffers[slot], 0);
        tbdr_draw(device, 6, 1, 0, 0);
        assert_int_equal(tbdr_end_render_pass(device), TBDR_OK);
        assert_texture_filled(device, target, (const float[4]){1 + 0x1p-11f, 9, 0, 1}, 0);

        const tbdr_pass_stats *const pass = test_last_pass(device);
        const bool splits = kind->profile.vertices_by_index || kind->profile.deferred_vertex_shading ||
                            kind->profile.bin_memory_bytes;
        assert_int_equal(pass->counters[TBDR_COUNTER_VERTICES_POSITION_SHADED] -
                             pass->counters[TBDR_COUNTER_VERTICES_POSITION_SHADED_AGAIN],
                         splits ? 6 : 0);
        /* The places take two lines. Where the tiles shade vertices, they read the first of those again. */
        const uint32_t lines = !splits ? 2 + 6 : kind->profile.vertices_by_index ? 2 + 3 : 2 + 3 + 1;
        assert_int_equal(pass->dram.streams[TBDR_STREAM_VERTEX].read_bytes, 64 * lines);
        assert_int_equal(pass->shader_count, 2 + splits);
        assert_string_equal(pass->shaders[1].name, splits ? "a.vert (position)" : "a.frag");
    }
}

/* ---- Storage images ---- */

/* It takes the image for a volume, and stores to every place from -2 to 9 along each axis. */
TEST(an_image_of_another_kind_than_the_shader_declares_is_kept_to_its_bounds) {
    static glsl_file filler = {
        .name = "a.comp",
        .text = VERSION "layout(local_size_x = 12) in; layout(binding = 0, r32ui) uniform uimage3D image;\n"
                        "void main() {\n"
                        " ivec3 at = ivec3(gl_GlobalInvocationID) - 2;\n"
                        " imageStore(image, at, imageLoad(image, at) + 1); imageAtomicAdd(image, at, 2u);\n"
                        "}\n"};
    static const tbdr_texture_desc shapes[] = {
        {.kind = TBDR_TEXTURE_1D, .width = 4, .height = 1, .layers = 1},
        {.kind = TBDR_TEXTURE_2D, .width = 4, .height = 3, .layers = 1},
        {.kind = TBDR_TEXTURE_CUBE, .width = 4, .height = 4, .layers = 6}};
    tbdr_device *const device = test_device(NULL);
    tbdr_pipeline pipeline;
    tbdr_create_compute_pipeline(device, &pipeline,
                                 &(tbdr_compute_pipeline_desc){.compute = shader_of(device, &filler)});
    for (size_t n = 0; n < TEST_COUNT_OF(shapes); n++) {
        tbdr_texture_desc desc = shapes[n];
        desc.format = TBDR_FORMAT_R32UINT;
        desc.levels = 2;
        const tbdr_texture image = test_texture(device, &desc);
        tbdr_begin_compute_pass(device, NULL);
        tbdr_set_pipeline(device, pipeline);
        tbdr_set_storage_texture(device, 0, image, 0);
        tbdr_dispatch(device, 1, 12, 12);
        assert_int_equal(tbdr_end_compute_pass(device), TBDR_OK);
        for (uint32_t at = 0; at < 2 * desc.layers; at++) {
            const tbdr_region region = {.texture = image, .level = at % 2, .layer = at / 2};
            uint32_t words[16] = {0};
            assert_int_equal(tbdr_inspect_texture(device, &region, words, sizeof words), TBDR_OK);
            for (uint32_t i = 0; i < desc.width * desc.height; i++)
                assert_int_equal(words[i], region.level == 0 ? 3 : 0);
        }
    }
    tbdr_destroy_device(device);
}

/* ---- Many shaders ---- */

TEST(a_pass_lists_the_shaders_that_it_ran_in_the_order_of_their_creation) {
    enum { SHADERS = 100 };
    static glsl_file white = {.name = "a.frag", .text = VERSION COLOR "void main() { color = vec4(1); }\n"};
    tbdr_device *const device = test_device(&(tbdr_device_desc){.threads = 3, .profile.arch = TBDR_ARCH_TBR});
    const tbdr_texture target = image_of(device, (tbdr_texture_desc){0});
    const tbdr_shader *shaders[SHADERS];
    tbdr_pipeline pipelines[SHADERS];
    for (uint32_t n = 0; n < SHADERS; n++) {
        char label[16];
        snprintf(label, sizeof label, "%u", n);
        tbdr_shader_desc source = shader_desc_of(&white);
        source.label = label;
        tbdr_create_shader(device, &shaders[n], &source);
        const tbdr_render_pipeline_desc desc = full_screen_pipeline(shaders[n]);
        for (uint32_t gone = 0; gone < n; gone++) tbdr_destroy_pipeline(device, test_pipeline(device, &desc));
        pipelines[n] = test_pipeline(device, &desc);
    }
    /* Each pass draws with the last that is left, and then with the first, which goes afterwards. */
    for (uint32_t first = 0; first < SHADERS - 1; first++) {
        full_screen_begin(device, pipelines[SHADERS - 1], target);
        tbdr_draw(device, 3, 1, 0, 0);
        tbdr_set_pipeline(device, pipelines[first]);
        assert_int_equal(full_screen_end(device), TBDR_OK);
        const tbdr_pass_stats *const pass = test_last_pass(device);
        assert_int_equal(pass->shader_count, 2);
        for (uint32_t n = 0; n < 2; n++) {
            assert_int_equal(strtoul(pass->shaders[n].name, NULL, 10), n == 0 ? first : SHADERS - 1);
            assert_int_equal(pass->shaders[n].groups, PIXELS / 8);
        }
        assert_refused(device, tbdr_destroy_shader(device, shaders[first]), SHADER);
        tbdr_destroy_pipeline(device, pipelines[first]);
        assert_int_equal(tbdr_destroy_shader(device, shaders[first]), TBDR_OK);
        assert_refused(device, tbdr_destroy_shader(device, shaders[first]), BAD_HANDLE);
    }
    tbdr_destroy_device(device);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_input_attachment_outside_the_tile_loads_its_pixel_in_its_view),
        cmocka_unit_test(a_multisampled_input_outside_the_tile_loads_the_sample_that_it_names),
        cmocka_unit_test(an_input_attachment_past_the_last_texture_slot_is_refused),
        cmocka_unit_test(the_tiles_stencil_reads_as_a_texel_of_one_integer),
        cmocka_unit_test(a_fragment_shader_reads_the_distances_interpolated),
        cmocka_unit_test(a_varying_in_the_place_of_distances_is_refused),
        cmocka_unit_test(a_phone_bins_with_the_part_of_a_vertex_shader_that_gives_positions),
        cmocka_unit_test(an_image_of_another_kind_than_the_shader_declares_is_kept_to_its_bounds),
        cmocka_unit_test(a_pass_lists_the_shaders_that_it_ran_in_the_order_of_their_creation),
    };
    return RUN_TESTS(tests, argc, argv);
}
