/* Clears within a pass, occlusion queries, indirect work, and the freedoms of a viewport. */
#include "pass_rig.h"
#include "support/glsl.h"

enum { SIDE = 64 };
static const tbdr_rect all = {0, 0, SIDE, SIDE}, patch = {3, 5, 58, 47};
static const float green[4] = {0, 1, 0, 1}, zero[4];
static const tbdr_depth_state nearer = {.compare = TBDR_COMPARE_LESS, .write = true};

static tbdr_texture square(tbdr_device *device, tbdr_format format, uint32_t samples) {
    return test_texture(
        device, &(tbdr_texture_desc){.width = SIDE, .height = SIDE, .format = format, .samples = samples});
}

static uint64_t number_in(tbdr_device *device, tbdr_buffer buffer, uint64_t index) {
    uint64_t number = 0;
    assert_int_equal(tbdr_read_buffer(device, buffer, 8 * index, &number, sizeof number), TBDR_OK);
    return number;
}

/* ---- Clears ---- */

static void clear_integers(tbdr_device *device) {
    static const uint32_t first[4] = {0xfffffffe, 16777217, 0, 7}, second[4] = {1, 0x7f800001, 0x80000000, 0};
    const tbdr_texture other = square(device, TBDR_FORMAT_RGBA8UNORM, 1),
                       target = square(device, TBDR_FORMAT_RGBA32UINT, 1);
    tbdr_render_pass_desc pass = {.colors = {{.texture = other}, {.texture = target}}};
    tbdr_clear_desc clear = {.rect = patch, .aspects = TBDR_ASPECT_COLOR, .color_slot = 1};
    memcpy(pass.colors[1].clear_integers, first, sizeof first);
    memcpy(clear.value.integers, second, sizeof second);
    tbdr_begin_render_pass(device, &pass);
    tbdr_clear_rect(device, &clear);
    tbdr_end_render_pass(device);
    static uint32_t texels[SIDE][SIDE][4];
    tbdr_read_texture(device, &(tbdr_region){.texture = target}, texels, sizeof texels);
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++)
            assert_memory_equal(texels[y][x], is_in(patch, x, y) ? second : first, sizeof first);
    assert_texture_filled(device, other, zero, 0);
}

TEST(integers_are_cleared_bit_for_bit) { on_every_device(clear_integers); }

static void clear_depth_and_stencil(tbdr_device *device) {
    for (uint32_t variant = 0; variant < 6; variant++) {
        const uint32_t aspects = (variant % 3 + 1) * TBDR_ASPECT_DEPTH;
        const tbdr_texture depth = square(device, TBDR_FORMAT_DEPTH24PLUS_STENCIL8, variant < 3 ? 1 : 4);
        tbdr_begin_render_pass(device,
                               &(tbdr_render_pass_desc){.depth = {.texture = depth, .stencil_clear = 9}});
        tbdr_clear_rect(device, &(tbdr_clear_desc){.rect = patch, .aspects = aspects, .value.stencil = 200});
        tbdr_end_render_pass(device);
        const float inside[2] = {aspects & TBDR_ASPECT_DEPTH ? 0 : 1,
                                 aspects & TBDR_ASPECT_STENCIL ? 200 : 9};
        assert_rect_in(device, depth, 0, 2, patch, inside, (const float[2]){1, 9});
    }
}

TEST(a_clear_sets_only_its_aspects) { on_every_device(clear_depth_and_stencil); }

/* The clear ignores the scissor and the query, and the draw after it finds both, and is hidden by it. */
static void clear_between_draws(tbdr_device *device) {
    const tbdr_texture color = square(device, TBDR_FORMAT_RGBA8UNORM, 1),
                       depth = square(device, TBDR_FORMAT_DEPTH32FLOAT, 1);
    const tbdr_pipeline pipeline = green_pipeline(device, nearer);
    const tbdr_buffer result = test_buffer(device, "result", NULL, 8);
    tbdr_begin_render_pass(device,
                           &(tbdr_render_pass_desc){.colors[0].texture = color, .depth.texture = depth});
    tbdr_set_pipeline(device, pipeline);
    tbdr_set_scissor(device, 0, 0, 40, 10);
    tbdr_set_occlusion_query(device, result, 0);
    tbdr_clear_rect(device, &(tbdr_clear_desc){.rect = {30, 0, 34, SIDE},
                                               .aspects = TBDR_ASPECT_COLOR | TBDR_ASPECT_DEPTH,
                                               .value.depth = 0.3f});
    full_screen_end(device);
    assert_int_equal(number_in(device, result, 0), 30 * 10);
    assert_rect_in(device, color, 0, 4, (tbdr_rect){0, 0, 30, 10}, green, zero);
    test_image depths = test_read_image(device, depth, 0, 0);
    assert_near(test_texel(&depths, 63, 63, 0)[0], 0.3f, 0);
    test_free_image(&depths);
}

TEST(a_clear_is_not_counted_and_leaves_the_state) { on_every_device(clear_between_draws); }

TEST(a_load_that_is_wholly_cleared_first_was_not_needed) {
    tbdr_device *device = test_device(NULL);
    const tbdr_pipeline pipeline = green_pipeline(device, nearer);
    const tbdr_render_pass_desc pass = {
        .colors[0] = {.texture = square(device, TBDR_FORMAT_RGBA8UNORM, 1), .load = TBDR_LOAD_LOAD},
        .depth = {.texture = square(device, TBDR_FORMAT_DEPTH32FLOAT, 1), .load = TBDR_LOAD_LOAD}};
    for (int whole = 0; whole < 2; whole++) {
        tbdr_begin_render_pass(device, &pass);
        tbdr_clear_rect(device,
                        &(tbdr_clear_desc){.rect = whole ? all : patch, .aspects = TBDR_ASPECT_COLOR});
        tbdr_clear_rect(device,
                        &(tbdr_clear_desc){.rect = whole ? all : patch, .aspects = TBDR_ASPECT_DEPTH});
        tbdr_set_pipeline(device, pipeline);
        assert_int_equal(full_screen_end(device), TBDR_OK);
        assert_int_equal(last_stream(device, TBDR_STREAM_ATTACHMENT).read_bytes, 2 * SIDE * SIDE * 4);
        for (int i = 0; i < 2; i++)
            assert_int_equal(test_last_pass(device)->attachments[i].load_needed, !whole);
    }
    tbdr_destroy_device(device);
}

/* ---- Queries ---- */

TBDR_STATIC_FRAGMENT_SHADER(left_half, TBDR_DISCARDS) { vdiscard_if(vgt(vvarying(vvec2, 0).x, 0.5f)); }

/* Each draw is nearer than the last, so low-resolution depth would hide the earlier ones. */
static void count_samples(tbdr_device *device) {
    const tbdr_shader *const shaders[] = {&rig_green, &left_half, NULL, &rig_green};
    tbdr_pipeline pipelines[4];
    for (int i = 0; i < 4; i++) {
        tbdr_render_pipeline_desc desc = full_screen_pipeline(shaders[i]);
        desc.depth = i == 2 ? (tbdr_depth_state){0} : nearer;
        pipelines[i] = test_pipeline(device, &desc);
    }
    for (uint64_t samples = 1; samples <= 4; samples *= 2) {
        const tbdr_buffer results = test_buffer(device, "results", (uint64_t[3]){UINT32_MAX}, 24);
        const tbdr_render_pass_desc pass = {
            .colors[0].texture = square(device, TBDR_FORMAT_RGBA8UNORM, (uint32_t)samples),
            .depth.texture = square(device, TBDR_FORMAT_DEPTH32FLOAT, (uint32_t)samples)};
        tbdr_begin_render_pass(device, &pass);
        for (uint64_t i = 0; i < 4; i++) {
            tbdr_set_occlusion_query(device, i < 3 ? results : (tbdr_buffer){0}, 8 * i);
            tbdr_set_viewport(device, 0, 0, SIDE, SIDE, 0, 1 - 0.2f * (float)i);
            tbdr_set_pipeline(device, pipelines[i]);
            tbdr_draw(device, 3, 1, 0, 0);
        }
        tbdr_end_render_pass(device);
        const tbdr_profile *profile = &tbdr_get_device_desc(device)->profile;
        if (!profile->l2_persist) {
            assert_int_equal(last_stream(device, TBDR_STREAM_STORAGE).read_bytes, profile->sectors ? 32 : 64);
            assert_int_equal(last_stream(device, TBDR_STREAM_STORAGE).write_bytes,
                             profile->sectors ? 32 : 64);
        }
        assert_int_equal(number_in(device, results, 0), UINT32_MAX + samples * SIDE * SIDE);
        assert_int_equal(number_in(device, results, 1), samples * SIDE * SIDE / 2);
        assert_int_equal(number_in(device, results, 2), samples * SIDE * SIDE);
    }
}

TEST(a_query_adds_every_sample_that_passes) { on_every_device(count_samples); }

/* ---- Indirect work ---- */

TEST(each_record_is_a_draw_with_its_own_number) {
    tbdr_device *device = test_device(NULL);
    const tbdr_render_pipeline_desc desc = {
        .topology = TBDR_POINT_LIST,
        .vertex = test_glsl(device, "a.vert",
                            "#version 460\nlayout(location = 0) flat out uvec4 ids;\n"
                            "void main() {\n"
                            "    ids = uvec4(gl_DrawID, gl_VertexIndex, gl_InstanceIndex, 1);\n"
                            "    gl_Position = vec4(-0.75 + 0.5 * gl_DrawID, 0, 0, 1);\n"
                            "}\n"),
        .fragment = test_glsl(device, "a.frag",
                              "#version 460\nlayout(location = 0) flat in uvec4 ids;\n"
                              "layout(location = 0) out uvec4 color;\nvoid main() { color = ids; }\n")};
    const tbdr_pipeline pipeline = test_pipeline(device, &desc);
    const tbdr_texture target =
        test_texture(device, &(tbdr_texture_desc){.width = 4, .height = 1, .format = TBDR_FORMAT_RGBA32UINT});
    /* With indices, the second record reaches past their end, and the fourth begins there. */
    const uint32_t words[4][32] = {
        {1, 1, 0, 10, 20}, {900, 1, 1, 30, 40}, {1, 0, 0, 0, 0}, {1, 1, 2, 50, 60}};
    static const uint32_t expected[2][4][4] = {{{0, 0, 10, 1}, {1, 900, 30, 1}, {0}, {3, 2, 50, 1}},
                                               {{0, 15, 20, 1}, {1, 36, 40, 1}}};
    const tbdr_buffer records = test_buffer(device, "records", words, sizeof words),
                      indices = test_buffer(device, "indices", (uint32_t[2]){5, 6}, 8);
    for (uint32_t indexed = 0; indexed < 2; indexed++) {
        full_screen_begin(device, pipeline, target);
        tbdr_set_index_buffer(device, indices, TBDR_INDEX_UINT32, 0);
        tbdr_draw_indirect(device, &(tbdr_indirect_desc){records, 0, 4, sizeof words[0], indexed});
        tbdr_end_render_pass(device);
        assert_device_ok(device);
        assert_int_equal(test_last_pass(device)->counters[TBDR_COUNTER_DRAWS], 4);
        assert_int_equal(last_stream(device, TBDR_STREAM_INDEX).read_bytes, (4 + indexed) * 64);
        uint32_t texels[4][4];
        tbdr_read_texture(device, &(tbdr_region){.texture = target}, texels, sizeof texels);
        assert_memory_equal(texels, expected[indexed], sizeof texels);
    }
    tbdr_destroy_device(device);
}

TEST(a_dispatch_takes_its_size_from_the_one_before) {
    tbdr_device *device = test_device(NULL);
    const tbdr_compute_pipeline_desc desc = {
        .compute = test_glsl(device, "a.comp",
                             "#version 450\nlayout(binding = 0) buffer Words { uint words[]; };\n"
                             "void main() { words[gl_GlobalInvocationID.x] = gl_NumWorkGroups.x; }\n")};
    tbdr_pipeline pipeline;
    tbdr_create_compute_pipeline(device, &pipeline, &desc);
    const tbdr_buffer record = test_buffer(device, "record", NULL, 24),
                      words = test_buffer(device, "words", NULL, 16);
    tbdr_begin_compute_pass(device, NULL);
    tbdr_set_pipeline(device, pipeline);
    tbdr_set_storage_buffer(device, 0, record, 0);
    tbdr_dispatch_from(device, (uint32_t[3]){2, 5, 0}, (uint32_t[3]){3, 1, 1});
    tbdr_set_storage_buffer(device, 0, words, 0);
    tbdr_dispatch_indirect(device, record, 8);
    tbdr_end_compute_pass(device);
    assert_device_ok(device);
    assert_int_equal(test_last_pass(device)->counters[TBDR_COUNTER_WORKGROUPS], 27);
    assert_int_equal(last_stream(device, TBDR_STREAM_UNIFORM).read_bytes, 64);
    assert_int_equal(number_in(device, record, 0), 0);
    assert_int_equal(number_in(device, words, 1), 3);

    tbdr_write_buffer(device, record, 0, (uint32_t[3]){1, UINT32_MAX, 1}, 12);
    tbdr_begin_compute_pass(device, NULL);
    tbdr_set_pipeline(device, pipeline);
    tbdr_dispatch_indirect(device, record, 0);
    assert_refused(device, tbdr_end_compute_pass(device), LIMIT);
    tbdr_destroy_device(device);
}

TEST(bad_commands_are_refused) {
    tbdr_device *device = test_device(NULL);
    const tbdr_buffer buffer = test_buffer(device, "numbers", (uint32_t[8]){UINT32_MAX, UINT32_MAX}, 32);
    const tbdr_pipeline pipeline = green_pipeline(device, (tbdr_depth_state){0});
    full_screen_begin(device, pipeline, square(device, TBDR_FORMAT_RGBA8UNORM, 1));
    assert_refused(device, tbdr_draw_indirect(device, &(tbdr_indirect_desc){buffer, .count = 1}), LIMIT);
    assert_refused(device, tbdr_draw_indirect(device, &(tbdr_indirect_desc){buffer, .count = UINT32_MAX}),
                   LIMIT);
    assert_refused(device, tbdr_draw_indirect(device, &(tbdr_indirect_desc){buffer, .count = 3}),
                   OUT_OF_RANGE);
    assert_refused(device,
                   tbdr_draw_indirect(device, &(tbdr_indirect_desc){buffer, .count = 2, .stride_bytes = 8}),
                   ALIGNMENT);
    assert_refused(device, tbdr_set_occlusion_query(device, buffer, 4), ALIGNMENT);
    assert_refused(device, tbdr_set_occlusion_query(device, buffer, 32), OUT_OF_RANGE);
    assert_refused(device, tbdr_clear_rect(device, &(tbdr_clear_desc){.rect = all}), BAD_ENUM);
    assert_refused(device,
                   tbdr_clear_rect(device, &(tbdr_clear_desc){.rect = all, .aspects = TBDR_ASPECT_STENCIL}),
                   NO_ATTACHMENT);
    assert_refused(
        device,
        tbdr_clear_rect(device, &(tbdr_clear_desc){.rect = {1, 0, SIDE, 1}, .aspects = TBDR_ASPECT_COLOR}),
        OUT_OF_RANGE);
    tbdr_destroy_device(device);
}

/* ---- Viewports and stencil ---- */

TBDR_STATIC_VERTEX_SHADER(sloping) {
    const vvec2 uv = vvec2(vfloat(vand(vvertex_index(), 2)), vfloat(vand(vshl(vvertex_index(), 1), 2)));
    vout_position(vvec4(vfma(uv, vvec2(2.0f, -2.0f), vvec2(-1.0f, 1.0f)), vmul(uv.y, 0.5f), 1.0f));
}

/* The triangle's z runs from 0 at its top to 0.5 at the viewport's bottom. It faces the front, and so the
 * back once it is upside down. Its stencil says which. */
static void turn_over(tbdr_device *device) {
    for (uint32_t variant = 0; variant < 4; variant++) {
        const bool flipped = variant % 2, with_stencil = variant / 2;
        tbdr_render_pipeline_desc desc = {.vertex = &sloping, .depth = nearer};
        if (with_stencil) desc.stencil.front.pass = desc.stencil.back.pass = TBDR_STENCIL_REPLACE;
        const tbdr_pipeline pipeline = test_pipeline(device, &desc);
        const tbdr_texture depth = square(device, TBDR_FORMAT_DEPTH24PLUS_STENCIL8, 1);
        tbdr_begin_render_pass(device, &(tbdr_render_pass_desc){.depth.texture = depth});
        tbdr_set_pipeline(device, pipeline);
        tbdr_set_viewport(device, 0, flipped ? 40 : 8, SIDE, flipped ? -32 : 32, 0.75f, 0.25f);
        tbdr_set_stencil_references(device, 3, 4);
        full_screen_end(device);
        test_image image = test_read_image(device, depth, 0, 0);
        for (uint32_t y = 0; y < SIDE; y++) {
            const double z = (flipped ? 39.5 - y : y - 7.5) / 64;
            const bool drawn = y >= 8 && y < 40;
            assert_near(test_texel(&image, 20, y, 0)[0], drawn ? 0.75 - 0.5 * z : 1, 1e-6);
            assert_near(test_texel(&image, 20, y, 0)[1], drawn && with_stencil ? 3 + flipped : 0, 0);
        }
        test_free_image(&image);
    }
}

TEST(a_viewport_may_turn_over_its_height_and_its_depths) { on_every_device(turn_over); }

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_cleared_bit_for_bit),
        cmocka_unit_test(a_clear_sets_only_its_aspects),
        cmocka_unit_test(a_clear_is_not_counted_and_leaves_the_state),
        cmocka_unit_test(a_load_that_is_wholly_cleared_first_was_not_needed),
        cmocka_unit_test(a_query_adds_every_sample_that_passes),
        cmocka_unit_test(each_record_is_a_draw_with_its_own_number),
        cmocka_unit_test(a_dispatch_takes_its_size_from_the_one_before),
        cmocka_unit_test(bad_commands_are_refused),
        cmocka_unit_test(a_viewport_may_turn_over_its_height_and_its_depths),
    };
    return RUN_TESTS(tests, argc, argv);
}
