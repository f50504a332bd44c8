/* SPIR-V shaders in pipelines: what passes between stages and attachments, and what is refused. */
#include "spirv_checks.h"
#include "support/counting_heap.h"
#include "support/full_screen.h"

enum { SIDE = 4 };

#define VERSION "#version 450\n"
#define COVER "gl_Position = vec4(gl_VertexIndex % 3 % 2 * 4 - 1, gl_VertexIndex % 3 / 2 * 4 - 1, 0.25, 1);"

static tbdr_texture target_of(tbdr_device *device, tbdr_format format) {
    return test_texture(device, &(tbdr_texture_desc){.width = SIDE, .height = SIDE, .format = format});
}

static void assert_pixel(tbdr_device *device, tbdr_texture texture, uint32_t layer, uint32_t x, uint32_t y,
                         const float expected[4]) {
    test_image image = test_read_image(device, texture, 0, layer);
    for (uint32_t n = 0; n < 4; n++) assert_near(test_texel(&image, x, y, 0)[n], expected[n], 1e-5);
    test_free_image(&image);
}
#define ASSERT_PIXEL(texture, layer, x, y, ...) \
    assert_pixel(device, texture, layer, x, y, (const float[4]){__VA_ARGS__})

/* ---- Inputs and outputs ---- */

#define VARYINGS(way) \
    "struct pair { vec2 a; float b; };\n" \
    "layout(location = 0, component = 0) " way " vec2 low;\n" \
    "layout(location = 0, component = 2) " way " float high;\n" \
    "layout(location = 1) " way " block { flat ivec2 numbers; mat2 m; layout(location = 6) pair p; } b;\n" \
    "layout(location = 8) " way " vec2 list[3];\n"

/* The draw starts at vertex 3 and instance 5, and has two views. x runs from -1 to 1 across the picture. */
TEST(varyings_of_every_shape_reach_the_fragment_shader_in_each_view) {
    static const char vertex[] = "#version 460\n#extension GL_EXT_multiview : require\n" VARYINGS(
        "out") "layout(location = 1) in mat2 given; layout(location = 3) in ivec2 whole;\n"
               "void main() { " COVER "\n"
               " low = given[1]; high = gl_ViewIndex; b.m = given; b.p = pair(vec2(7, 8), 9);\n"
               " b.numbers = whole + ivec2(gl_BaseVertex + gl_DrawID, gl_BaseInstance * gl_InstanceIndex);\n"
               " for (int n = 0; n < 3; n++) list[n] = vec2(gl_Position.x, 10 * n);\n"
               "}\n";
    static const char fragment[] = VERSION "#extension GL_EXT_multiview : require\n" VARYINGS(
        "in") "layout(location = 0) out vec4 colors[2];\n"
              "layout(location = 2, component = 0) out vec2 left; layout(location = 2, component = 2) out "
              "vec2 right;\n"
              "layout(location = 3) out ivec2 integers;\n"
              "void main() {\n"
              " int n = int(gl_FragCoord.y) % 3;\n"
              " colors[0] = vec4(low, high, gl_ViewIndex + gl_Layer + gl_ViewportIndex); colors[1] = "
              "vec4(b.m[0], b.p.a.y, b.p.b);\n"
              " left = list[n]; right = interpolateAtOffset(list[n], vec2(0.25, 0)); integers = b.numbers;\n"
              "}\n";
    static const struct {
        float matrix[4];
        int32_t whole[2];
    } attributes = {{1, 2, 3, 4}, {-100, 100}};
    tbdr_device *const device = test_device(NULL);
    tbdr_render_pipeline_desc desc = {
        .vertex = test_glsl(device, "a.vert", vertex),
        .buffers[0].stride_bytes = TBDR_STRIDE_ZERO,
        .attributes = {[1] = {.format = TBDR_VERTEX_FLOAT32X2, .offset_bytes = 0},
                       [2] = {.format = TBDR_VERTEX_FLOAT32X2, .offset_bytes = 8},
                       [3] = {.format = TBDR_VERTEX_SINT32X2, .offset_bytes = 16}}};
    desc.fragment = test_glsl(device, "a.frag", fragment);
    const tbdr_pipeline pipeline = test_pipeline(device, &desc);
    const tbdr_buffer buffer = test_buffer(device, "attributes", &attributes, sizeof attributes);
    tbdr_render_pass_desc pass = {.views = 2};
    for (uint32_t n = 0; n < 4; n++)
        pass.colors[n].texture = test_texture(
            device, &(tbdr_texture_desc){.width = SIDE,
                                         .height = SIDE,
                                         .layers = 2,
                                         .kind = TBDR_TEXTURE_ARRAY,
                                         .format = n < 3 ? TBDR_FORMAT_RGBA32FLOAT : TBDR_FORMAT_RG32SINT});
    tbdr_begin_render_pass(device, &pass);
    tbdr_set_pipeline(device, pipeline);
    tbdr_set_vertex_buffer(device, 0, buffer, 0);
    tbdr_draw(device, 3, 1, 3, 5);
    tbdr_end_render_pass(device);
    assert_device_ok(device);
    ASSERT_PIXEL(pass.colors[0].texture, 0, 1, 1, 3, 4, 0, 0);
    ASSERT_PIXEL(pass.colors[0].texture, 1, 1, 1, 3, 4, 1, 1);
    ASSERT_PIXEL(pass.colors[1].texture, 1, 1, 1, 1, 2, 8, 9);
    for (uint32_t y = 0; y < 3; y++)
        ASSERT_PIXEL(pass.colors[2].texture, 0, 2, y, 0.25f, (float)(10 * y), 0.375f, (float)(10 * y));
    int32_t integers[SIDE * SIDE][2];
    tbdr_inspect_texture(device, &(tbdr_region){.texture = pass.colors[3].texture}, integers,
                         sizeof integers);
    assert_memory_equal(integers[5], ((const int32_t[]){-97, 125}), sizeof integers[5]);
    tbdr_destroy_device(device);
}

TEST(what_the_vertex_shader_lacks_of_a_listed_varying_is_zero) {
    tbdr_device *const device = test_device(NULL);
    const tbdr_render_pipeline_desc desc = {
        .vertex = test_glsl(device, "a.vert",
                            VERSION "layout(location = 0) out vec2 uv;\n"
                                    "void main() { " COVER " uv = vec2(3, 4); }\n"),
        .fragment =
            test_glsl(device, "a.frag",
                      VERSION "layout(location = 0) in vec3 uvw; layout(location = 1) in float more;\n"
                              "layout(location = 0) out vec4 color;\n"
                              "void main() { color = vec4(uvw, more) + 1; }\n"),
        .varyings = {{.components = 3}, {.components = 1}}};
    const tbdr_texture target = target_of(device, TBDR_FORMAT_RGBA32FLOAT);
    full_screen_begin(device, test_pipeline(device, &desc), target);
    full_screen_end(device);
    ASSERT_PIXEL(target, 0, 1, 1, 4, 5, 1, 1);
    tbdr_destroy_device(device);
}

/* 1 + 2^-12 needs more than 16 bits. */
TEST(in_es_a_varying_has_16_bits_only_if_both_stages_say_mediump) {
    tbdr_device *const device = test_device(NULL);
    tbdr_render_pipeline_desc desc = {
        .vertex =
            test_glsl(device, "a.vert",
                      "#version 310 es\n"
                      "layout(location = 0) out mediump float both; layout(location = 1) out float one;\n"
                      "void main() { " COVER " both = one = 1.000244140625; }\n")};
    desc.fragment = test_glsl(device, "a.frag",
                              "#version 310 es\nprecision mediump float;\n"
                              "layout(location = 0) in float both; layout(location = 1) in float one;\n"
                              "layout(location = 0) out vec4 color;\n"
                              "void main() { color = vec4(both, one, one + 1.0, gl_FrontFacing); }\n");
    const tbdr_texture target = target_of(device, TBDR_FORMAT_RGBA32FLOAT);
    full_screen_begin(device, test_pipeline(device, &desc), target);
    full_screen_end(device);
    ASSERT_PIXEL(target, 0, 1, 1, 1, 1 + 0x1p-12f, 2 + 0x1p-12f, 1);
    const tbdr_shader_location *const input = &tbdr_get_shader_info(desc.fragment)->inputs[1];
    assert_string_equal(input->name, "one");
    assert_true(input->type == TBDR_NUMBER_FLOAT && input->varying.components == 1 && input->varying.half);
    tbdr_destroy_device(device);
}

TEST(a_loop_over_clip_distances_writes_no_other_built_in) {
    tbdr_device *const device = test_device(NULL);
    const tbdr_shader *const shader =
        test_glsl(device, "a.vert",
                  VERSION "out float gl_ClipDistance[2];\n"
                          "void main() { " COVER " for (int n = 0; n < 2; n++) gl_ClipDistance[n] = n; }\n");
    assert_int_equal(tbdr_get_shader_info(shader)->flags, TBDR_WRITES_CLIP_DISTANCES);
    tbdr_destroy_device(device);
}

/* Column 0 is discarded, column 2 is demoted, and row 3 is discarded in a loop that would not otherwise
 * end. */
TEST(lanes_that_are_discarded_or_demoted_write_nothing_and_still_help) {
    static const char text[] = VERSION
        "#extension GL_EXT_demote_to_helper_invocation : require\n"
        "layout(location = 0) out vec4 color;\n"
        "void main() {\n"
        " ivec2 at = ivec2(gl_FragCoord);\n"
        " if (at.x == 0) discard;\n"
        " if (at.x == 2) demote;\n"
        " color = vec4(dFdx(at.x * at.x), dFdx(float(helperInvocationEXT())), gl_HelperInvocation, 1);\n"
        " while (at.y == 3) if (color.w > 0.0) discard;\n"
        " gl_FragDepth = at.y / 8.0;\n"
        "}\n";
    tbdr_device *const device = test_device(NULL);
    tbdr_render_pipeline_desc desc = full_screen_pipeline(test_glsl(device, "a.frag", text));
    desc.depth.write = true;
    assert_int_equal(tbdr_get_shader_info(desc.fragment)->flags, TBDR_DISCARDS | TBDR_WRITES_DEPTH);
    const tbdr_pipeline pipeline = test_pipeline(device, &desc);
    tbdr_render_pass_desc pass = {.colors[0].texture = target_of(device, TBDR_FORMAT_RGBA32FLOAT)};
    pass.depth.texture = target_of(device, TBDR_FORMAT_DEPTH32FLOAT);
    tbdr_begin_render_pass(device, &pass);
    tbdr_set_pipeline(device, pipeline);
    assert_int_equal(full_screen_end(device), TBDR_OK);
    float depths[SIDE][SIDE];
    tbdr_inspect_texture(device, &(tbdr_region){.texture = pass.depth.texture}, depths, sizeof depths);
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++) {
            const bool drawn = x % 2 == 1 && y < 3;
            ASSERT_PIXEL(pass.colors[0].texture, 0, x, y, drawn ? (float)(2 * x - 1) : 0, drawn ? -1 : 0, 0,
                         drawn);
            assert_near(depths[y][x], drawn ? y / 8.0 : 1, 0);
        }
    tbdr_destroy_device(device);
}

/* GLSL leaves these derivatives open, since pixel (0, 0) is masked off or discarded. But which quads share a
 * group differs from device to device, so the answer must not depend on what the other quads do. */
TEST(a_derivative_in_a_branch_depends_on_its_own_quad_alone) {
    static const char text[] = VERSION "layout(binding = 0) uniform given { ivec4 numbers; int others; };\n"
                                       "layout(location = 0) out vec4 color;\n"
                                       "void main() {\n"
                                       " ivec2 at = ivec2(gl_FragCoord); bool own = at.x < 2 && at.y < 2;\n"
                                       " int choice = own ? 0 : others; float joined, trips = 0.0;\n"
                                       " if (at.x > 0) {\n"
                                       "  if (choice == 0) joined = 1.0; else joined = 2.0;\n"
                                       "  color.xy = dFdx(vec2(joined, numbers[own ? at.x : others]));\n"
                                       " }\n"
                                       " if (at.x == 0) discard;\n"
                                       " for (int n = own ? 5 - 5 * at.x : 9 * others; n > 0; n--) trips++;\n"
                                       " color.zw = vec2(dFdx(trips), 1);\n"
                                       "}\n";
    tbdr_device *const device = test_device(NULL);
    const tbdr_render_pipeline_desc desc = full_screen_pipeline(test_glsl(device, "a.frag", text));
    const tbdr_pipeline pipeline = test_pipeline(device, &desc);
    const tbdr_texture target = target_of(device, TBDR_FORMAT_RGBA32FLOAT);
    for (int32_t others = 0; others < 2; others++) {
        const int32_t given[5] = {3, 5, 0, 0, others};
        full_screen_begin(device, pipeline, target);
        tbdr_set_uniforms(device, 0, given, sizeof given);
        assert_int_equal(full_screen_end(device), TBDR_OK);
        ASSERT_PIXEL(target, 0, 1, 0, 0, 5, 0, 1);
    }
    tbdr_destroy_device(device);
}

TEST(input_attachments_read_colour_depth_and_stencil_from_the_tile) {
    static const char text[] =
        VERSION "layout(input_attachment_index = 1, binding = 0) uniform subpassInput colors[2];\n"
                "layout(input_attachment_index = 3, binding = 2) uniform usubpassInput numbers;\n"
                "layout(input_attachment_index = 8, binding = 3) uniform subpassInput depth;\n"
                "layout(input_attachment_index = 8, binding = 3) uniform usubpassInput stencil;\n"
                "layout(location = 0) out vec4 color;\n"
                "void main() {\n"
                " color = vec4(subpassLoad(colors[0]).y - subpassLoad(colors[1]).x, subpassLoad(numbers).x,\n"
                "              subpassLoad(depth).x, subpassLoad(stencil).x);\n"
                "}\n";
    tbdr_device *const device = test_device(NULL);
    tbdr_render_pipeline_desc desc = full_screen_pipeline(test_glsl(device, "a.frag", text));
    assert_int_equal(tbdr_get_shader_info(desc.fragment)->flags, TBDR_READS_TILE);
    const tbdr_pipeline pipeline = test_pipeline(device, &desc);
    tbdr_render_pass_desc pass = {.colors = {[1].clear = {1, 7}, [2].clear = {2}, [3].clear = {40}},
                                  .depth = {.clear = 0.25f, .stencil_clear = 9}};
    for (uint32_t n = 0; n < 4; n++)
        pass.colors[n].texture = target_of(device, n < 3 ? TBDR_FORMAT_RGBA16FLOAT : TBDR_FORMAT_R32UINT);
    pass.depth.texture = target_of(device, TBDR_FORMAT_DEPTH24PLUS_STENCIL8);
    tbdr_begin_render_pass(device, &pass);
    tbdr_set_pipeline(device, pipeline);
    full_screen_end(device);
    assert_device_ok(device);
    ASSERT_PIXEL(pass.colors[0].texture, 0, 2, 1, 5, 40, 0.25f, 9);
    tbdr_destroy_device(device);
}

/* ---- Refusals ---- */

static void assert_pipeline_refused(tbdr_device *device, tbdr_render_pipeline_desc desc, const char *words) {
    tbdr_pipeline pipeline;
    assert_int_equal(tbdr_create_render_pipeline(device, &pipeline, &desc), TBDR_ERROR_SHADER);
    assert_message_has(device, words);
    tbdr_clear_error(device);
}

TEST(a_pipeline_whose_parts_do_not_fit_is_refused_with_the_name) {
    tbdr_device *const device = test_device(NULL);
    const tbdr_shader *const vertex =
        test_glsl(device, "a.vert",
                  VERSION "layout(location = 0) in vec4 place; layout(location = 2) out vec2 uv;\n"
                          "void main() { gl_Position = place; uv = place.xy; }\n");
    const tbdr_shader *const fragment =
        test_glsl(device, "a.frag",
                  VERSION "layout(location = 2) in vec3 uvw; layout(location = 0) out vec3 color;\n"
                          "void main() { color = uvw; }\n");
    tbdr_render_pipeline_desc desc = {.vertex = vertex, .fragment = fragment};
    assert_pipeline_refused(device, desc, "reads \"place\" at location 0, where it has no attribute");
    desc.attributes[0].format = TBDR_VERTEX_UINT8X4;
    assert_pipeline_refused(device, desc, "reads \"place\" at location 0 as floats");
    desc.attributes[0].format = TBDR_VERTEX_SNORM8X4;
    assert_pipeline_refused(device, desc, "reads \"uvw\" at location 2, but \"a.vert\" has no output there");
    assert_pipeline_refused(device, full_screen_pipeline(fragment), "reads 3 components of \"uvw\"");
    assert_pipeline_refused(device, full_screen_pipeline(vertex), "\"a.vert\" is a vertex shader");
    tbdr_destroy_device(device);
}

TEST(what_tbdr_lacks_is_refused_by_name_with_its_line) {
    static const struct {
        const char *file, *declarations, *statement, *words;
    } cases[] = {
        {"a.comp", "", "double d = n[0]; n[0] = int(d * d);", "a.comp:5: it uses the type double"},
        {"a.comp", "#extension GL_ARB_gpu_shader_int64 : require", "n[0] = int(int64_t(n[0]) << 40 >> 41);",
         "a.comp:5: it uses the type int64_t"},
        {"a.vert", "", "atomicAdd(n[0], 1);", "a.vert:5: a vertex shader cannot write to a buffer"},
        {"a.vert", "#extension GL_ARB_shader_viewport_layer_array : require", "gl_Layer = 1;",
         "a.vert:5: it uses the built-in Layer"},
        {"a.comp", "layout(binding = 0, r32i) uniform iimage2DMS i;", "n[0] = imageSamples(i);",
         "a.comp:5: it uses the type image2DMS"},
        {"a.comp",
         "#extension GL_EXT_nonuniform_qualifier : require\nlayout(binding = 0) uniform isampler2D t[2];",
         "n[0] = texture(t[nonuniformEXT(n[1])], vec2(0)).x;",
         "a.comp:6: it uses the qualifier nonuniformEXT"},
        {"a.geom", "layout(points) in; layout(points, max_vertices = 1) out;", "",
         "it uses the stage Geometry"},
        {"a.comp", "layout(set = 1, binding = 0) buffer more { int m; };", "m = n[0];",
         "would share a storage slot"},
    };
    tbdr_device *const device = test_device(NULL);
    for (size_t n = 0; n < TEST_COUNT_OF(cases); n++) {
        char text[512];
        const tbdr_shader *shader;
        snprintf(text, sizeof text,
                 VERSION "%s\nlayout(binding = 0) buffer data { int n[]; };\nvoid main() {\n%s\n}\n",
                 cases[n].declarations, cases[n].statement);
        assert_int_equal(test_try_glsl(device, cases[n].file, text, &shader), TBDR_ERROR_SPIRV);
        assert_null(shader);
        assert_message_has(device, cases[n].words);
        tbdr_clear_error(device);
    }
    tbdr_destroy_device(device);
}

/* ---- A shader's life ---- */

static const char sums[] = VERSION
    "layout(local_size_x = 8) in;\n"
    "layout(binding = 0) buffer data { int n[8]; };\n"
    "const int table[2] = int[](3, 4);\n"
    "void main() { int a[2]; for (int i = 0; i < n[0]; i++) a[i & 1] += table[i & 1]; n[1] = a[0]; }\n";

TEST(a_shader_outlives_its_pipelines_and_stays_on_its_device) {
    tbdr_device *const device = test_device(NULL), *const other = test_device(NULL);
    tbdr_compute_pipeline_desc desc = {.compute = test_glsl(device, "a.comp", sums), .workgroup_size = {4}};
    tbdr_pipeline pipeline;
    assert_refused(device, tbdr_create_compute_pipeline(device, &pipeline, &desc), SHADER);
    desc.workgroup_size[0] = 0;
    assert_refused(other, tbdr_create_compute_pipeline(other, &pipeline, &desc), SHADER);
    assert_refused(other, tbdr_destroy_shader(other, desc.compute), BAD_HANDLE);
    assert_int_equal(tbdr_create_compute_pipeline(device, &pipeline, &desc), TBDR_OK);
    assert_refused(device, tbdr_destroy_shader(device, desc.compute), SHADER);
    tbdr_destroy_pipeline(device, pipeline);
    assert_int_equal(tbdr_destroy_shader(device, desc.compute), TBDR_OK);
    assert_refused(device, tbdr_destroy_shader(device, desc.compute), BAD_HANDLE);
    assert_null(tbdr_get_shader_info(full_screen_textured()));
    tbdr_destroy_device(other);
    tbdr_destroy_device(device);
}

/* A report is written after the frame, by when a program may have replaced its shader. */
TEST(the_counters_name_a_shader_after_it_is_destroyed) {
    tbdr_device *const device = test_device(NULL);
    const tbdr_shader *const shader = test_glsl(device, "a.comp", sums);
    int32_t words[8] = {5};
    test_run_kernel(device, shader, &(test_kernel){.words = words, .size_bytes = sizeof words});
    const char *const own_name = tbdr_get_shader_info(shader)->name;
    assert_ptr_not_equal(test_last_pass(device)->shaders[0].name, own_name);
    tbdr_destroy_shader(device, shader);
    assert_string_equal(test_last_pass(device)->shaders[0].name, "a.comp");
    tbdr_destroy_device(device);
}

TEST(any_allocation_may_fail_while_a_shader_is_made) {
    const test_spirv spirv = test_compile_glsl("a.comp", sums);
    const tbdr_shader_desc desc = {.label = "sums", .spirv = spirv.words, .size_bytes = spirv.size_bytes};
    size_t refusals = 0;
    for (bool refused = true; refused; refusals += refused) {
        counting_heap heap = {0};
        tbdr_device *const device =
            test_device(&(tbdr_device_desc){.threads = 2, .allocator = counting_allocator(&heap)});
        const tbdr_shader *shader;
        heap.refused_request = heap.requests + refusals + 1;
        const tbdr_error error = tbdr_create_shader(device, &shader, &desc);
        refused = heap.requests >= heap.refused_request;
        heap.refused_request = 0;
        if (refused) {
            assert_refused(device, error, OUT_OF_MEMORY);
            tbdr_create_shader(device, &shader, &desc);
        }
        int32_t words[8] = {5};
        test_run_kernel(device, shader, &(test_kernel){.words = words, .size_bytes = sizeof words});
        assert_int_equal(words[1], 9);
        tbdr_destroy_device(device);
        assert_int_equal(heap.live_bytes, 0);
    }
    assert_true(refusals > 3);
    free(spirv.words);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(varyings_of_every_shape_reach_the_fragment_shader_in_each_view),
        cmocka_unit_test(what_the_vertex_shader_lacks_of_a_listed_varying_is_zero),
        cmocka_unit_test(in_es_a_varying_has_16_bits_only_if_both_stages_say_mediump),
        cmocka_unit_test(a_loop_over_clip_distances_writes_no_other_built_in),
        cmocka_unit_test(lanes_that_are_discarded_or_demoted_write_nothing_and_still_help),
        cmocka_unit_test(a_derivative_in_a_branch_depends_on_its_own_quad_alone),
        cmocka_unit_test(input_attachments_read_colour_depth_and_stencil_from_the_tile),
        cmocka_unit_test(a_pipeline_whose_parts_do_not_fit_is_refused_with_the_name),
        cmocka_unit_test(what_tbdr_lacks_is_refused_by_name_with_its_line),
        cmocka_unit_test(a_shader_outlives_its_pipelines_and_stays_on_its_device),
        cmocka_unit_test(the_counters_name_a_shader_after_it_is_destroyed),
        cmocka_unit_test(any_allocation_may_fail_while_a_shader_is_made),
    };
    return RUN_TESTS(tests, argc, argv);
}
