/* The rarer fixed-function state, against Vulkan's rules worked out by hand, on every kind of device. */
#include <math.h>

#include "device_rig.h"

enum { SIDE = 32 };

typedef struct vertex {
    float position[4];
    float color[4];
} vertex;

static glsl_file passes_on = {.name = "a.vert",
                              .text =
                                  "#version 450\n"
                                  "layout(location = 0) in vec4 place; layout(location = 1) in vec4 given;\n"
                                  "layout(location = 0) flat out vec4 color;\n"
                                  "void main() { gl_Position = place; color = given; }\n"};

#define FRAGMENT(outputs, body) \
    { \
        .name = "a.frag", .text = "#version 450\nlayout(location = 0) flat in vec4 color;\n" outputs \
                                  "\nvoid main() { " body " }\n" \
    }
#define ONE_OUTPUT "layout(location = 0) out vec4 first;"

static glsl_file paints = FRAGMENT(ONE_OUTPUT, "first = color;");

static tbdr_render_pipeline_desc pipeline_with(tbdr_device *device, glsl_file *fragment) {
    return (tbdr_render_pipeline_desc){.vertex = shader_of(device, &passes_on),
                                       .fragment = shader_of(device, fragment),
                                       .attributes = {{.format = TBDR_VERTEX_FLOAT32X4},
                                                      {.format = TBDR_VERTEX_FLOAT32X4, .offset_bytes = 16}}};
}

static tbdr_texture target_of(tbdr_device *device, tbdr_format format, uint32_t samples) {
    return test_texture(
        device, &(tbdr_texture_desc){.width = SIDE, .height = SIDE, .format = format, .samples = samples});
}

static tbdr_render_pass_desc pass_into_halves(tbdr_device *device, uint32_t colors, uint32_t samples) {
    tbdr_render_pass_desc pass = {0};
    for (uint32_t n = 0; n < colors; n++)
        pass.colors[n].texture = target_of(device, TBDR_FORMAT_RGBA16FLOAT, samples);
    return pass;
}

static void begin(tbdr_device *device, const tbdr_render_pass_desc *pass,
                  const tbdr_render_pipeline_desc *desc, const vertex *vertices, size_t count) {
    const tbdr_pipeline pipeline = test_pipeline(device, desc);
    const tbdr_buffer buffer = test_buffer(device, "vertices", vertices, count * sizeof *vertices);
    tbdr_begin_render_pass(device, pass);
    tbdr_set_pipeline(device, pipeline);
    tbdr_set_vertex_buffer(device, 0, buffer, 0);
}

static void draw_and_end(tbdr_device *device, uint32_t vertex_count) {
    tbdr_draw(device, vertex_count, 1, 0, 0);
    tbdr_end_render_pass(device);
    assert_device_ok(device);
}

/* A triangle over the whole picture that faces the front, and then one that faces the back. */
#define TINT \
    { 0.25f, 0.5f, 1, 0.5f }
static const vertex covers[] = {{{-1, -1, 0.5f, 1}, TINT}, {{3, -1, 0.5f, 1}, TINT},
                                {{-1, 3, 0.5f, 1}, TINT},  {{-1, -1, 0.25f, 1}, TINT},
                                {{-1, 3, 0.25f, 1}, TINT}, {{3, -1, 0.25f, 1}, TINT}};

#define ASSERT_FILLED(texture, ...) assert_texture_filled(device, texture, (const float[4]){__VA_ARGS__}, 0)

/* ---- Assembly ---- */

enum { FAN_ELEMENTS = 1300, FAN_VERTICES = FAN_ELEMENTS + 1 };
#define RESTART UINT32_MAX

/* Vulkan's definition, one fan at a time. */
static uint32_t list_fans(const uint32_t *elements, uint32_t *list) {
    uint32_t count = 0;
    for (uint32_t hub = 0, last = 0; last < FAN_ELEMENTS; last++) {
        if (elements[last] == RESTART) hub = last + 1;
        if (last < hub + 2) continue;
        list[count++] = elements[last - 1];
        list[count++] = elements[last];
        list[count++] = elements[hub];
    }
    return count;
}

/* Two instances, from element 1 on. With no indices, the elements are the vertices themselves. */
static tbdr_texture draw_elements(tbdr_device *device, const tbdr_render_pipeline_desc *desc,
                                  const vertex *vertices, const uint32_t *indices, uint32_t count,
                                  size_t index_bytes) {
    static uint8_t bytes[4 * (1 + 3 * FAN_ELEMENTS)];
    for (size_t at = 0; at < count * index_bytes; at++)
        bytes[index_bytes + at] = (uint8_t)(indices[at / index_bytes] >> 8 * (at % index_bytes));
    const tbdr_buffer buffer = test_buffer(device, "indices", bytes, sizeof bytes);
    const tbdr_render_pass_desc pass = {.colors[0].texture = target_of(device, TBDR_FORMAT_RGBA32FLOAT, 1)};
    begin(device, &pass, desc, vertices, FAN_VERTICES);
    tbdr_set_index_buffer(device, buffer, index_bytes == 2 ? TBDR_INDEX_UINT16 : TBDR_INDEX_UINT32, 0);
    if (index_bytes == 0)
        tbdr_draw(device, count, 2, 1, 0);
    else
        tbdr_draw_indexed(device, count, 2, 1, 0, 0);
    tbdr_end_render_pass(device);
    assert_device_ok(device);
    return pass.colors[0].texture;
}

/* Colours add up, so each triangle's place, winding, first vertex and number all show. A chunk has 512
 * triangles, and the restarts fall at and round the end of one. */
TEST(a_fan_draws_what_the_list_of_its_triangles_draws) {
    static glsl_file numbers =
        FRAGMENT(ONE_OUTPUT, "first = vec4(color.xy, gl_PrimitiveID, gl_FrontFacing);");
    static vertex vertices[FAN_VERTICES];
    static uint32_t elements[FAN_ELEMENTS], list[3 * FAN_ELEMENTS];
    for (uint32_t n = 0; n < FAN_VERTICES; n++)
        vertices[n] =
            (vertex){{(float)(n * n % 61) / 30 - 1, (float)(n * 37 % 59) / 29 - 1, 0, 1}, {(float)n, 1}};
    for (uint32_t variant = 0; variant < 7; variant++) {
        const size_t index_bytes = variant == 0 ? 0 : variant % 2 ? 2 : 4;
        for (uint32_t n = 0; n < FAN_ELEMENTS; n++) {
            const bool restarts = variant > 1 && (n == 508 + variant || n == 40 || n == 42 || n == 1200);
            elements[n] = restarts ? RESTART : variant == 0 ? n + 1 : (n * 7 + 500) % FAN_VERTICES;
        }
        const uint32_t count = list_fans(elements, list);
        FOR_EACH_DEVICE {
            tbdr_render_pipeline_desc desc = pipeline_with(device, &numbers);
            desc.colors[0].blend = (tbdr_blend)TBDR_BLEND_ADDITIVE;
            const tbdr_texture listed = draw_elements(device, &desc, vertices, list, count, 4);
            desc.topology = TBDR_TRIANGLE_FAN;
            assert_same_picture(
                device, draw_elements(device, &desc, vertices, elements, FAN_ELEMENTS, index_bytes), listed);
            assert_int_equal(test_last_pass(device)->counters[TBDR_COUNTER_TRIANGLES_SUBMITTED],
                             2 * count / 3);
            assert_true(test_last_pass(device)->counters[TBDR_COUNTER_FRAGMENTS_SHADED] > 10000);
        }
    }
}

TEST(a_strip_that_never_restarts_takes_the_largest_index_as_a_vertex) {
    static const uint16_t indices[4] = {0xfffd, 0xfffe, 0xffff};
    FOR_EACH_DEVICE
        for (uint32_t never = 0; never < 2; never++) {
            tbdr_render_pipeline_desc desc = pipeline_with(device, &paints);
            desc.topology = TBDR_TRIANGLE_STRIP;
            desc.never_restarts = never;
            const tbdr_buffer buffer = test_buffer(device, "indices", indices, sizeof indices);
            const tbdr_render_pass_desc pass = pass_into_halves(device, 1, 1);
            begin(device, &pass, &desc, covers, 3);
            tbdr_set_index_buffer(device, buffer, TBDR_INDEX_UINT16, 0);
            tbdr_draw_indexed(device, 3, 1, 0, -0xfffd, 0);
            tbdr_end_render_pass(device);
            ASSERT_FILLED(pass.colors[0].texture, 0.25f * (float)never, 0.5f * (float)never, (float)never,
                          0.5f * (float)never);
        }
}

/* The first triangle faces the front and reaches behind the eye. The second faces the back. */
TEST(an_outline_is_the_lines_or_points_of_the_triangles_that_survive_culling) {
    static const vertex corners[] = {{{-0.8f, -0.7f, 0.5f, 1}, TINT}, {{0.7f, -0.6f, 0.5f, 1}, TINT},
                                     {{0.1f, 2, -1, -0.5f}, TINT},    {{-0.5f, 0, 0.5f, 1}, TINT},
                                     {{0, 0.9f, 0.5f, 1}, TINT},      {{0.5f, 0, 0.5f, 1}, TINT}};
    const vertex loop[] = {corners[0], corners[1], corners[2], corners[0]};
    FOR_EACH_DEVICE
        for (uint32_t n = 0; n < 4; n++) {
            const uint32_t samples = n < 2 ? 1 : 4;
            const tbdr_render_pass_desc drawn = pass_into_halves(device, 1, samples),
                                        expected = pass_into_halves(device, 1, samples);
            tbdr_render_pipeline_desc desc = pipeline_with(device, &paints), apart = desc;
            desc.cull = TBDR_CULL_BACK;
            desc.polygon_mode = n % 2 ? TBDR_POLYGON_POINT : TBDR_POLYGON_LINE;
            apart.topology = n % 2 ? TBDR_POINT_LIST : TBDR_LINE_STRIP;
            begin(device, &expected, &apart, loop, 4);
            draw_and_end(device, 4);
            begin(device, &drawn, &desc, corners, 6);
            tbdr_draw(device, 6, 300, 0, 0); /* more than a chunk */
            draw_and_end(device, 0);
            assert_true(test_last_pass(device)->counters[TBDR_COUNTER_FRAGMENTS_SHADED] > 0);
            assert_int_equal(test_last_pass(device)->counters[TBDR_COUNTER_TRIANGLES_CULLED_FACING], 300);
            assert_same_picture(device, drawn.colors[0].texture, expected.colors[0].texture);
        }
}

TEST(a_level_line_covers_as_many_rows_as_it_is_wide) {
    static const vertex ends[] = {{{-1, 0, 0.5f, 1}, TINT}, {{1, 0, 0.5f, 1}, TINT}};
    FOR_EACH_DEVICE
        for (uint32_t samples = 1; samples <= 4; samples *= 4) {
            const tbdr_render_pass_desc pass = pass_into_halves(device, 1, samples);
            tbdr_render_pipeline_desc desc = pipeline_with(device, &paints);
            desc.topology = TBDR_LINE_LIST;
            desc.line_width = 6;
            begin(device, &pass, &desc, ends, 2);
            draw_and_end(device, 2);
            test_image image = test_read_image(device, pass.colors[0].texture, 0, 0);
            for (uint32_t y = 0; y < SIDE; y++)
                assert_near(test_texel(&image, 9, y, samples - 1)[2], y >= SIDE / 2 - 3 && y < SIDE / 2 + 3,
                            0);
            test_free_image(&image);
        }
}

/* The colour of vertex 0 is the last two floats of its own and the first two of vertex 1. */
TEST(an_attribute_may_reach_into_the_next_vertex) {
    FOR_EACH_DEVICE {
        tbdr_render_pipeline_desc desc = pipeline_with(device, &paints);
        desc.buffers[0].stride_bytes = sizeof(vertex);
        desc.attributes[1].offset_bytes = 24;
        const tbdr_render_pass_desc pass = pass_into_halves(device, 1, 1);
        begin(device, &pass, &desc, covers, 3);
        draw_and_end(device, 3);
        ASSERT_FILLED(pass.colors[0].texture, 1, 0.5f, 3, -1);
    }
}

/* ---- Colours ---- */

TEST(an_attachment_takes_the_colour_that_is_routed_to_it) {
    static glsl_file two =
        FRAGMENT(ONE_OUTPUT "layout(location = 5) out vec4 other;", "first = color; other = 2 * color.wzyx;");
    FOR_EACH_DEVICE {
        tbdr_render_pipeline_desc desc = pipeline_with(device, &two);
        desc.colors[0] = (tbdr_color_target){.blend = TBDR_BLEND_ADDITIVE, .rerouted = true, .output = 5};
        desc.colors[1] = (tbdr_color_target){.rerouted = true, .output = 5};
        desc.colors[2] = (tbdr_color_target){.rerouted = true, .output = 0};
        tbdr_render_pass_desc pass = pass_into_halves(device, 3, 1);
        pass.colors[0].clear[0] = 10;
        begin(device, &pass, &desc, covers, 3);
        draw_and_end(device, 3);
        ASSERT_FILLED(pass.colors[0].texture, 11, 2, 1, 0.5f);
        ASSERT_FILLED(pass.colors[1].texture, 1, 2, 1, 0.5f);
        ASSERT_FILLED(pass.colors[2].texture, 0.25f, 0.5f, 1, 0.5f);
    }
}

/* `expected` is by sample, for the green of every pixel. */
static void assert_greens(tbdr_device *device, tbdr_texture texture, const float *expected) {
    test_image image = test_read_image(device, texture, 0, 0);
    for (uint32_t n = 0; n < SIDE * SIDE * image.samples; n++)
        assert_near(image.rgba[4 * n + 1], expected[n / (SIDE * SIDE)], 0);
    test_free_image(&image);
}

/* An alpha of a half keeps two samples of four, whose green is 0.5 x 3. */
TEST(coverage_and_the_second_colour_follow_colour_0_to_its_slot) {
    static glsl_file dual = FRAGMENT(ONE_OUTPUT "layout(location = 0, index = 1) out vec4 second;",
                                     "first = color; second = vec4(3);");
    FOR_EACH_DEVICE {
        tbdr_render_pipeline_desc desc = pipeline_with(device, &dual);
        desc.alpha_to_coverage = true;
        desc.colors[0].write_mask = TBDR_WRITE_NONE;
        desc.colors[1] = (tbdr_color_target){.blend.color.src = TBDR_FACTOR_SRC1, .rerouted = true};
        const tbdr_render_pass_desc pass = pass_into_halves(device, 2, 4);
        begin(device, &pass, &desc, covers, 3);
        draw_and_end(device, 3);
        assert_greens(device, pass.colors[0].texture, (const float[4]){0});
        assert_greens(device, pass.colors[1].texture, (const float[4]){1.5f, 1.5f, 0, 0});
    }
}

/* Each channel is a quarter of the source and three quarters of 4. */
TEST(the_constants_alpha_weighs_every_channel) {
    const tbdr_blend_component mix = {TBDR_FACTOR_CONSTANT_ALPHA, TBDR_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
                                      TBDR_BLEND_ADD};
    FOR_EACH_DEVICE {
        tbdr_render_pipeline_desc desc = pipeline_with(device, &paints);
        desc.colors[1] = (tbdr_color_target){.blend = {mix, mix}, .rerouted = true};
        desc.colors[2].blend = desc.colors[1].blend; /* these are not factors of the second colour */
        tbdr_render_pass_desc pass = pass_into_halves(device, 2, 1);
        for (uint32_t c = 0; c < 4; c++) pass.colors[1].clear[c] = 4;
        begin(device, &pass, &desc, covers, 3);
        tbdr_set_blend_constant(device, (const float[4]){9, 8, 7, 0.25f});
        draw_and_end(device, 3);
        ASSERT_FILLED(pass.colors[1].texture, 3.0625f, 3.125f, 3.25f, 3.125f);
    }
}

/* ---- Samples, stencil and depth ---- */

/* The near triangle would hide the far one, but leaves it samples 0 and 2. Its own mask is 0b1010. */
TEST(masked_samples_get_no_colour_or_depth_and_hide_nothing) {
    static glsl_file shows_mask = FRAGMENT(ONE_OUTPUT, "first = vec4(gl_SampleMaskIn[0]);");
    FOR_EACH_DEVICE {
        tbdr_render_pipeline_desc desc = pipeline_with(device, &shows_mask);
        desc.depth = (tbdr_depth_state){.compare = TBDR_COMPARE_LESS, .write = true};
        const tbdr_pipeline unmasked = test_pipeline(device, &desc);
        desc.masked_samples = 0xf5;
        tbdr_render_pass_desc pass = pass_into_halves(device, 1, 4);
        pass.depth.texture = target_of(device, TBDR_FORMAT_DEPTH32FLOAT, 4);
        begin(device, &pass, &desc, covers, 6);
        tbdr_draw(device, 3, 1, 3, 0);
        tbdr_set_pipeline(device, unmasked);
        draw_and_end(device, 3);
        assert_greens(device, pass.colors[0].texture, (const float[4]){15, 10, 15, 10});

        pass = pass_into_halves(device, 1, 1);
        desc.depth = (tbdr_depth_state){0};
        begin(device, &pass, &desc, covers, 3);
        draw_and_end(device, 3);
        ASSERT_FILLED(pass.colors[0].texture, 0);
    }
}

/* Stencil starts as 0x35 and the reference is 0x05, so a face passes only if it reads no more than the low
 * half. It then inverts the bits that it may write. */
TEST(each_face_has_its_own_stencil_masks) {
    static const struct {
        uint32_t read, write, back_read, back_write, expected;
    } cases[] = {{0x0f, 0x80, 0xf0, 0x40, 0xb5},
                 {0xf0, 0x80, 0x0f, 0x40, 0x75},
                 {0x0f, 0x80, 0, 0, 0x35},
                 {0x0f, 0x80, 0, TBDR_STENCIL_MASK_ZERO, 0xb5},
                 {0, TBDR_STENCIL_MASK_ZERO, TBDR_STENCIL_MASK_ZERO, 0x03, 0x36}};
    const tbdr_stencil_face face = {.compare = TBDR_COMPARE_EQUAL, .pass = TBDR_STENCIL_INVERT};
    FOR_EACH_DEVICE
        for (size_t n = 0; n < TEST_COUNT_OF(cases); n++) {
            tbdr_render_pipeline_desc desc = pipeline_with(device, &paints);
            desc.stencil = (tbdr_stencil_state){
                face, face, cases[n].read, cases[n].write, cases[n].back_read, cases[n].back_write};
            const tbdr_render_pass_desc pass = {
                .depth = {.texture = target_of(device, TBDR_FORMAT_STENCIL8, 1), .stencil_clear = 0x35}};
            begin(device, &pass, &desc, covers, 6);
            tbdr_set_stencil_reference(device, 0x05);
            draw_and_end(device, 6);
            uint8_t stencil[SIDE * SIDE];
            assert_int_equal(tbdr_inspect_texture(device, &(tbdr_region){.texture = pass.depth.texture},
                                                  stencil, sizeof stencil),
                             TBDR_OK);
            for (size_t i = 0; i < sizeof stencil; i++) assert_int_equal(stencil[i], cases[n].expected);
        }
}

/* Both triangles lie in the plane z = 1.5 x + 0.5 w, which leaves the view at both sides. The second also
 * reaches behind the eye. The viewport takes z to a depth of 0.25 + z / 2. */
TEST(depth_clamp_keeps_what_lies_past_the_planes_and_clamps_each_sample) {
    static glsl_file shows_depth = FRAGMENT(ONE_OUTPUT, "first = vec4(gl_FragCoord.z, 1, 0, 0);");
    static const vertex slopes[2][3] = {
        {{{-1, -1, -1, 1}, {0}}, {{3, -1, 5, 1}, {0}}, {{-1, 3, -1, 1}, {0}}},
        {{{-9, -3, -12.5f, 2}, {0}}, {{9, -3, 14.5f, 2}, {0}}, {{0, 9, -0.5f, -1}, {0}}}};
    FOR_EACH_DEVICE
        for (size_t n = 0; n < 2; n++) {
            tbdr_render_pipeline_desc desc = pipeline_with(device, &shows_depth);
            desc.depth = (tbdr_depth_state){.compare = TBDR_COMPARE_LESS, .write = true, .clamp = true};
            const tbdr_render_pass_desc pass = {
                .colors[0].texture = target_of(device, TBDR_FORMAT_RGBA32FLOAT, 1),
                .depth.texture = target_of(device, TBDR_FORMAT_DEPTH32FLOAT, 1)};
            begin(device, &pass, &desc, slopes[n], 3);
            tbdr_set_viewport(device, 0, 0, SIDE, SIDE, 0.25f, 0.75f);
            draw_and_end(device, 3);
            assert_int_equal(test_last_pass(device)->counters[TBDR_COUNTER_TRIANGLES_CLIPPED], n);
            test_image colors = test_read_image(device, pass.colors[0].texture, 0, 0),
                       depths = test_read_image(device, pass.depth.texture, 0, 0);
            for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
                const double x = ((double)(i % SIDE) + 0.5) / (double)SIDE * 2 - 1,
                             depth = 0.25 + (1.5 * x + 0.5) / 2;
                assert_near(depths.rgba[4 * i], fmin(fmax(depth, 0.25), 0.75), 2e-4);
                assert_near(colors.rgba[4 * i + 1], 1, 0);
            }
            test_free_image(&colors);
            test_free_image(&depths);
        }
}

TEST(depth_clamp_keeps_points_and_lines_that_lie_wholly_past_a_plane) {
    static const vertex ends[] = {{{-0.5f, 0.1f, 7, 1}, TINT}, {{0.5f, 0.1f, 3e38f, 1}, TINT}};
    FOR_EACH_DEVICE
        for (uint32_t n = 0; n < 4; n++) {
            tbdr_render_pipeline_desc desc = pipeline_with(device, &paints);
            desc.topology = n % 2 ? TBDR_LINE_LIST : TBDR_POINT_LIST;
            desc.depth.clamp = n >= 2;
            const tbdr_render_pass_desc pass = pass_into_halves(device, 1, 1);
            begin(device, &pass, &desc, ends, 2);
            draw_and_end(device, 2);
            assert_int_equal(test_last_pass(device)->counters[TBDR_COUNTER_FRAGMENTS_SHADED], n < 2 ? 0
                                                                                              : n % 2
                                                                                                  ? SIDE / 2
                                                                                                  : 2);
        }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fan_draws_what_the_list_of_its_triangles_draws),
        cmocka_unit_test(a_strip_that_never_restarts_takes_the_largest_index_as_a_vertex),
        cmocka_unit_test(an_outline_is_the_lines_or_points_of_the_triangles_that_survive_culling),
        cmocka_unit_test(a_level_line_covers_as_many_rows_as_it_is_wide),
        cmocka_unit_test(an_attribute_may_reach_into_the_next_vertex),
        cmocka_unit_test(an_attachment_takes_the_colour_that_is_routed_to_it),
        cmocka_unit_test(coverage_and_the_second_colour_follow_colour_0_to_its_slot),
        cmocka_unit_test(the_constants_alpha_weighs_every_channel),
        cmocka_unit_test(masked_samples_get_no_colour_or_depth_and_hide_nothing),
        cmocka_unit_test(each_face_has_its_own_stencil_masks),
        cmocka_unit_test(depth_clamp_keeps_what_lies_past_the_planes_and_clamps_each_sample),
        cmocka_unit_test(depth_clamp_keeps_points_and_lines_that_lie_wholly_past_a_plane),
    };
    return RUN_TESTS(tests, argc, argv);
}
