/* Copies, fills, resolves and blits. Texels and bytes are worked by hand. */
#include "support/full_screen.h"
#include "texel_rig.h"

#define WHOLE(handle) (&(tbdr_region){.texture = (handle)})

static void assert_moved(const tbdr_device *device, uint64_t read_bytes, uint64_t write_bytes) {
    assert_device_ok(device);
    const tbdr_pass_stats *const pass = test_last_pass(device);
    assert_int_equal(pass->kind, TBDR_PASS_COPY);
    assert_int_equal(pass->dram.streams[TBDR_STREAM_COPY].read_bytes, read_bytes);
    assert_int_equal(pass->dram.streams[TBDR_STREAM_COPY].write_bytes, write_bytes);
    assert_int_equal(pass->dram.total.read_bytes + pass->dram.total.write_bytes, read_bytes + write_bytes);
}

static void assert_bytes(tbdr_device *device, tbdr_buffer buffer, const void *expected, size_t size_bytes) {
    uint8_t bytes[64];
    assert_int_equal(tbdr_inspect_buffer(device, buffer, 0, bytes, size_bytes), TBDR_OK);
    assert_memory_equal(bytes, expected, size_bytes);
}

TEST(the_calls_of_a_copy_pass_share_one_bill_and_run_in_order) {
    tbdr_device *device = test_device(NULL);
    const tbdr_buffer b = test_buffer(device, "b", "................", 16);
    assert_refused(device, tbdr_end_copy_pass(device), NO_PASS);
    tbdr_begin_copy_pass(device, "upload");
    tbdr_fill_buffer(device, NULL, b, 1, 6, "abc", 3);
    assert_refused(device, tbdr_fill_buffer(device, NULL, b, 0, 7, "abc", 3), BAD_VALUE);
    assert_refused(device, tbdr_copy_buffer(device, NULL, b, 0, b, 4, 5), HAZARD);
    assert_refused(device, tbdr_begin_compute_pass(device, NULL), PASS_OPEN);
    assert_refused(device, tbdr_set_uniforms(device, 0, "", 1), NO_PASS);
    tbdr_copy_buffer(device, NULL, b, 2, b, 10, 5);
    assert_int_equal(tbdr_end_copy_pass(device), TBDR_OK);
    assert_bytes(device, b, ".abcabc...bcabc.", 16);
    assert_int_equal(tbdr_get_frame_stats(device)->pass_count, 1);
    assert_string_equal(test_last_pass(device)->label, "upload");
    assert_moved(device, 5, 6 + 5);
    tbdr_destroy_device(device);
}

TEST(the_gaps_between_a_buffers_rows_are_neither_moved_nor_billed) {
    tbdr_device *device = test_device(NULL);
    const tbdr_texture t = flat_texture(device, TBDR_FORMAT_R8UINT, 4, 3, "............");
    const tbdr_buffer b = test_buffer(device, "b", "-abc--def", 9);
    const tbdr_region place = {.texture = t, .x = 1, .y = 1};
    tbdr_copy_buffer_to_texture(device, NULL, &(tbdr_buffer_texels){b, 1, 5, 0}, &place);
    assert_moved(device, 6, 6);
    assert_texels(device, *WHOLE(t), ".....abc.def", 12);
    tbdr_copy_texture_to_buffer(device, NULL, &place, &(tbdr_buffer_texels){b, 0, 6, 0});
    assert_moved(device, 6, 6);
    assert_bytes(device, b, "abcc--def", 9);
    assert_refused(device,
                   tbdr_copy_texture_to_buffer(device, NULL, &place, &(tbdr_buffer_texels){b, 1, 6, 0}),
                   OUT_OF_RANGE);
    assert_refused(device,
                   tbdr_copy_texture_to_buffer(device, NULL, &place, &(tbdr_buffer_texels){b, 0, 2, 0}),
                   BAD_VALUE);
    assert_refused(device,
                   tbdr_copy_texture_to_buffer(device, NULL, &place,
                                               &(tbdr_buffer_texels){b, .aspect = TBDR_ASPECT_DEPTH}),
                   FORMAT);
    tbdr_destroy_device(device);
}

TEST(one_aspect_of_a_packed_word_is_written_by_reading_the_word) {
    tbdr_device *device = test_device(NULL);
    const tbdr_texture t = flat_texture(device, TBDR_FORMAT_DEPTH24PLUS_STENCIL8, 2, 1, "abcSdefT");
    const tbdr_buffer b = test_buffer(device, "b", "12345678", 8);
    const tbdr_buffer_texels depth = {b, .aspect = TBDR_ASPECT_DEPTH},
                             stencil = {b, .aspect = TBDR_ASPECT_STENCIL};
    tbdr_copy_buffer_to_texture(device, NULL, &stencil, WHOLE(t));
    assert_moved(device, 2 + 8, 8);
    assert_texels(device, *WHOLE(t), "abc1def2", 8);
    tbdr_copy_texture_to_buffer(device, NULL, WHOLE(t), &depth);
    assert_moved(device, 8, 8);
    assert_bytes(device, b, "abc\0def\0", 8);
    tbdr_fill_texture(device, NULL, WHOLE(t), TBDR_ASPECT_DEPTH,
                      &(tbdr_clear_value){.depth = 1, .stencil = 9});
    assert_texels(device, *WHOLE(t), (uint32_t[]){0x31ffffff, 0x32ffffff}, 8);
    const tbdr_texture other = flat_texture(device, TBDR_FORMAT_DEPTH24PLUS_STENCIL8, 2, 1, "uvwUxyzV");
    tbdr_blit_texture(device, &(tbdr_blit_desc){.from = {t, 0, {2, 0, 0}, {0, 1, 1}},
                                                .to = {other, 0, {0}, {2, 1, 1}},
                                                .aspects = TBDR_ASPECT_STENCIL});
    assert_texels(device, *WHOLE(other), "uvw2xyz1", 8);
    tbdr_copy_texture_aspects(device, NULL, WHOLE(other), WHOLE(t), TBDR_ASPECT_DEPTH);
    assert_moved(device, 8 + 8, 8);
    assert_texels(device, *WHOLE(t), "uvw1xyz2", 8);
    tbdr_destroy_device(device);
}

TEST(one_aspect_of_two_planes_moves_that_plane_alone) {
    tbdr_device *device = test_device(NULL);
    const tbdr_texture t = flat_texture(device, TBDR_FORMAT_DEPTH32FLOAT_STENCIL8, 2, 1, NULL);
    const tbdr_buffer b = test_buffer(device, "b", "0123456789abcdef", 16);
    tbdr_fill_texture(device, NULL, WHOLE(t), 0, &(tbdr_clear_value){.depth = 0.5f, .stencil = 7});
    assert_moved(device, 0, (uint64_t)2 * (4 + 1));
    tbdr_copy_buffer_to_texture(device, NULL, &(tbdr_buffer_texels){b, 1, 0, TBDR_ASPECT_STENCIL}, WHOLE(t));
    assert_moved(device, 2, 2);
    tbdr_copy_texture_to_buffer(device, NULL, WHOLE(t), &(tbdr_buffer_texels){.buffer = b});
    assert_moved(device, 10, 16);
    assert_bytes(device, b, (uint32_t[]){0x3f000000, '1', 0x3f000000, '2'}, 16);
    assert_refused(device, tbdr_fill_texture(device, NULL, WHOLE(t), 0, &(tbdr_clear_value){.depth = 2}),
                   BAD_VALUE);
    tbdr_destroy_device(device);
}

TEST(a_compressed_block_is_copied_as_one_texel_of_its_size) {
    tbdr_device *device = test_device(NULL);
    const char *const blocks = "AAAAAAAABBBBBBBBCCCCCCCCDDDDDDDD";
    const tbdr_texture words = flat_texture(device, TBDR_FORMAT_RG32UINT, 2, 2, blocks),
                       bc1 = flat_texture(device, TBDR_FORMAT_BC1_RGBA_UNORM, 6, 5, NULL),
                       halves = flat_texture(device, TBDR_FORMAT_RGBA16FLOAT, 1, 2, NULL);
    tbdr_copy_texture(device, NULL, WHOLE(words), WHOLE(bc1));
    assert_moved(device, 32, 32);
    assert_texels(device, *WHOLE(bc1), blocks, 32);
    const tbdr_region right = {.texture = bc1, .x = 4};
    tbdr_copy_texture(device, NULL, &right, WHOLE(halves));
    assert_texels(device, *WHOLE(halves), "BBBBBBBBDDDDDDDD", 16);
    const tbdr_buffer b = test_buffer(device, "b", NULL, 16);
    tbdr_copy_texture_to_buffer(device, NULL, &right, &(tbdr_buffer_texels){.buffer = b});
    assert_moved(device, 16, 16);
    assert_bytes(device, b, "BBBBBBBBDDDDDDDD", 16);
    assert_refused(device, tbdr_copy_texture(device, NULL, WHOLE(words), &right), OUT_OF_RANGE);
    assert_refused(device, tbdr_fill_texture(device, NULL, &right, 0, &(tbdr_clear_value){0}), FORMAT);
    tbdr_destroy_device(device);
}

TEST(a_fill_takes_every_sample_and_exact_integers) {
    tbdr_device *device = test_device(&(tbdr_device_desc){.poison = true});
    const tbdr_texture t = test_texture(
        device, &(tbdr_texture_desc){.width = 2, .height = 1, .samples = 2, .format = TBDR_FORMAT_R32UINT});
    tbdr_fill_texture(device, NULL, &(tbdr_region){.texture = t, .x = 1}, 0,
                      &(tbdr_clear_value){.integers = {0xfffffffd}});
    assert_moved(device, 0, 8);
    assert_texels(device, *WHOLE(t), (uint32_t[]){0, 0xfffffffd, 0, 0xfffffffd}, 16);
    tbdr_destroy_device(device);
}

/* The viewport ends in the middle of a pixel, so that column has samples of two colours. */
TEST(a_resolve_from_memory_gives_what_one_from_the_tile_does) {
    tbdr_device *device = test_device(NULL);
    tbdr_texture_desc desc = {.width = 11, .height = 3, .format = TBDR_FORMAT_RGBA8UNORM_SRGB};
    const tbdr_texture early = test_texture(device, &desc), late = test_texture(device, &desc);
    desc.samples = 4;
    const tbdr_texture samples = test_texture(device, &desc),
                       white = flat_texture(device, TBDR_FORMAT_RGBA8UNORM, 1, 1, "\xff\xff\xff\xff");
    const tbdr_render_pipeline_desc pipeline_desc = full_screen_pipeline(full_screen_textured());
    const tbdr_pipeline pipeline = test_pipeline(device, &pipeline_desc);
    tbdr_begin_render_pass(
        device, &(tbdr_render_pass_desc){.colors[0] = {.texture = samples, .resolve.texture = early}});
    tbdr_set_pipeline(device, pipeline);
    tbdr_set_texture(device, 0, white, (tbdr_sampler){0});
    tbdr_set_viewport(device, 2.5f, 0, 8.5f, 3, 0, 1);
    full_screen_end(device);
    tbdr_resolve_texture(device, NULL, WHOLE(samples), WHOLE(late));
    assert_moved(device, (uint64_t)33 * 16, (uint64_t)33 * 4);
    uint8_t texels[33][4];
    tbdr_inspect_texture(device, WHOLE(early), texels, sizeof texels);
    assert_int_equal(texels[2][0], 188); /* half the light */
    assert_texels(device, *WHOLE(late), texels, sizeof texels);
    assert_refused(device, tbdr_resolve_texture(device, NULL, WHOLE(early), WHOLE(late)), RESOLVE);
    tbdr_destroy_device(device);
}

/* ---- Blits ---- */

static tbdr_error blit_row(tbdr_device *device, tbdr_texture from, const uint32_t from_x[2], tbdr_texture to,
                           const uint32_t to_x[2], tbdr_filter filter) {
    return tbdr_blit_texture(device, &(tbdr_blit_desc){.from = {from, 0, {from_x[0]}, {from_x[1], 1, 1}},
                                                       .to = {to, 0, {to_x[0]}, {to_x[1], 1, 1}},
                                                       .filter = filter});
}

TEST(a_blit_filters_at_each_texels_centre_and_stops_at_the_levels_edge) {
    static const struct {
        uint32_t from[2], to[2];
        tbdr_filter filter;
        float expected[4];
        uint64_t texels_read;
    } cases[] = {
        {{0, 2}, {0, 4}, TBDR_FILTER_NEAREST, {0, 0, 8, 8}, 2},
        {{0, 2}, {0, 4}, TBDR_FILTER_LINEAR, {0, 2, 6, 10}, 3},
        {{2, 0}, {0, 4}, TBDR_FILTER_LINEAR, {10, 6, 2, 0}, 3},
        {{2, 4}, {4, 0}, TBDR_FILTER_LINEAR, {32, 28, 20, 14}, 3},
        {{4, 0}, {4, 0}, TBDR_FILTER_LINEAR, {0, 8, 16, 32}, 4},
        {{0, 4}, {1, 3}, TBDR_FILTER_LINEAR, {-1, 4, 24, -1}, 4},
        {{0, 4}, {1, 3}, TBDR_FILTER_NEAREST, {-1, 8, 32, -1}, 3},
        {{0, 4}, {2, 2}, TBDR_FILTER_LINEAR, {-1, -1, -1, -1}, 0},
    };
    tbdr_device *device = test_device(NULL);
    const tbdr_texture from = flat_texture(device, TBDR_FORMAT_R32FLOAT, 4, 1, (float[]){0, 8, 16, 32});
    for (size_t n = 0; n < TEST_COUNT_OF(cases); n++) {
        const tbdr_texture to = flat_texture(device, TBDR_FORMAT_R32FLOAT, 4, 1, (float[]){-1, -1, -1, -1});
        blit_row(device, from, cases[n].from, to, cases[n].to, cases[n].filter);
        assert_moved(device, 4 * cases[n].texels_read,
                     4 * (uint64_t)abs((int)cases[n].to[1] - (int)cases[n].to[0]));
        assert_texels(device, *WHOLE(to), cases[n].expected, sizeof cases[n].expected);
    }
    tbdr_destroy_device(device);
}

TEST(a_blit_converts_through_linear_light_from_any_format) {
    tbdr_device *device = test_device(NULL);
    const uint32_t one[2] = {0, 1}, two[2] = {0, 2};
    const tbdr_texture srgb = flat_texture(device, TBDR_FORMAT_RGBA8UNORM_SRGB, 2, 1,
                                           (uint8_t[]){0, 0, 0, 0, 255, 0, 0, 200}),
                       to = flat_texture(device, TBDR_FORMAT_BGRA8UNORM_SRGB, 1, 1, NULL);
    blit_row(device, srgb, two, to, one, TBDR_FILTER_LINEAR);
    assert_texels(device, *WHOLE(to), (uint8_t[]){0, 0, 188, 100}, 4);
    /* Its endpoints are red and blue, and texel 1 alone takes the second. */
    const tbdr_texture bc1 =
        flat_texture(device, TBDR_FORMAT_BC1_RGB_UNORM, 4, 4, (uint8_t[8]){0, 0xf8, 0x1f, 0, 4});
    blit_row(device, bc1, two, srgb, two, TBDR_FILTER_NEAREST);
    assert_moved(device, 8, 8);
    assert_texels(device, *WHOLE(srgb), (uint8_t[]){255, 0, 0, 255, 0, 0, 255, 255}, 8);
    const tbdr_texture wide = flat_texture(device, TBDR_FORMAT_R32SINT, 2, 1, (int32_t[]){-300, 5}),
                       narrow = flat_texture(device, TBDR_FORMAT_R8SINT, 2, 1, NULL);
    blit_row(device, wide, two, narrow, two, TBDR_FILTER_NEAREST);
    assert_texels(device, *WHOLE(narrow), (int8_t[]){-128, 5}, 2);
    assert_refused(device, blit_row(device, wide, two, narrow, two, TBDR_FILTER_LINEAR), FORMAT);
    assert_refused(device, blit_row(device, wide, two, srgb, two, TBDR_FILTER_NEAREST), FORMAT);
    assert_refused(device, blit_row(device, srgb, two, bc1, two, TBDR_FILTER_NEAREST), FORMAT);
    assert_refused(device, blit_row(device, srgb, two, to, two, TBDR_FILTER_NEAREST), OUT_OF_RANGE);
    assert_refused(device, blit_row(device, srgb, two, srgb, one, TBDR_FILTER_LINEAR), HAZARD);
    tbdr_destroy_device(device);
}

TEST(a_blit_mixes_slices_but_not_layers) {
    static const uint8_t texels[] = {0, 40, 0, 40, 80, 120, 80, 120};
    for (uint32_t sliced = 0; sliced < 2; sliced++) {
        tbdr_device *device = test_device(NULL);
        const tbdr_texture t =
            test_texture(device, &(tbdr_texture_desc){.width = 2,
                                                      .height = 2,
                                                      .layers = 2,
                                                      .levels = 2,
                                                      .kind = sliced ? TBDR_TEXTURE_3D : TBDR_TEXTURE_ARRAY,
                                                      .format = TBDR_FORMAT_R8UNORM,
                                                      .data = texels});
        tbdr_blit_texture(device, &(tbdr_blit_desc){.from = {t, 0, {0}, {2, 2, 2}},
                                                    .to = {t, 1, {0}, {1, 1, 2 - sliced}},
                                                    .filter = TBDR_FILTER_LINEAR});
        assert_moved(device, 8, 2 - sliced);
        assert_texels(device, (tbdr_region){.texture = t, .level = 1}, &(uint8_t){sliced ? 60 : 20}, 1);
        if (!sliced) assert_texels(device, (tbdr_region){t, .level = 1, .layer = 1}, &(uint8_t){100}, 1);
        tbdr_destroy_device(device);
    }
}

enum { SIDE = 48, IMAGE_BYTES = SIDE * SIDE * 4 };

/* Clears, uploads, halves, converts, turns over and reads back, and leaves all of it in `result`. */
static tbdr_frame_stats *run_chain(const tbdr_device_desc *desc, tbdr_format from, tbdr_format to,
                                   uint8_t result[IMAGE_BYTES]) {
    tbdr_device *device = test_device(desc);
    uint8_t *const noise = noise_bytes(5, IMAGE_BYTES);
    const tbdr_buffer b = test_buffer(device, "b", noise, IMAGE_BYTES);
    const tbdr_texture source = test_texture(
                           device,
                           &(tbdr_texture_desc){.width = SIDE, .height = SIDE, .levels = 2, .format = from}),
                       target = flat_texture(device, to, SIDE, SIDE, NULL);
    tbdr_begin_render_pass(
        device, &(tbdr_render_pass_desc){.colors = {{source, .clear = {1, 0, 0, 1}}, {.texture = target}}});
    tbdr_end_render_pass(device);
    tbdr_begin_copy_pass(device, NULL);
    tbdr_copy_buffer_to_texture(device, NULL, &(tbdr_buffer_texels){b, 4, 200, 0},
                                &(tbdr_region){source, .x = 3, .y = 5});
    const tbdr_blit_box half = {source, 1, {0}, {SIDE / 2, SIDE / 2, 1}};
    tbdr_blit_texture(device, &(tbdr_blit_desc){.from = {source, 0, {0}, {SIDE, SIDE, 1}},
                                                .to = half,
                                                .filter = TBDR_FILTER_LINEAR});
    tbdr_blit_texture(device, &(tbdr_blit_desc){.from = {source, 0, {1, 0, 0}, {46, 40, 1}},
                                                .to = {target, 0, {2, 41, 0}, {47, 1, 1}}});
    tbdr_blit_texture(device,
                      &(tbdr_blit_desc){.from = half, .to = {target, 0, {0}, {SIDE / 2, SIDE / 2, 1}}});
    tbdr_fill_texture(device, NULL, &(tbdr_region){target, .x = 41, .y = 39}, 0,
                      &(tbdr_clear_value){.color = {0, 1}});
    tbdr_copy_texture(device, NULL, &(tbdr_region){target, .width = 9, .height = 3},
                      &(tbdr_region){target, .y = 44});
    tbdr_copy_texture_to_buffer(device, NULL, WHOLE(target), &(tbdr_buffer_texels){.buffer = b});
    tbdr_end_copy_pass(device);
    tbdr_read_buffer(device, b, 0, result, IMAGE_BYTES);
    assert_device_ok(device);
    tbdr_frame_stats *const stats = test_copy_stats(device);
    if (desc->dry_run) assert_memory_equal(result, noise, IMAGE_BYTES);
    free(noise);
    tbdr_destroy_device(device);
    return stats;
}

TEST(copies_give_the_same_texels_on_every_device_and_the_same_bill_on_every_host) {
    static const tbdr_format pairs[][2] = {{TBDR_FORMAT_RGBA8UNORM, TBDR_FORMAT_BGRA8UNORM},
                                           {TBDR_FORMAT_BGRA8UNORM_SRGB, TBDR_FORMAT_RGBA8UNORM_SRGB},
                                           {TBDR_FORMAT_BGRA8UNORM, TBDR_FORMAT_BGRA8UNORM_SRGB},
                                           {TBDR_FORMAT_RG16FLOAT, TBDR_FORMAT_RG16FLOAT}};
    static uint8_t expected[IMAGE_BYTES], actual[IMAGE_BYTES];
    for (size_t pair = 0; pair < TEST_COUNT_OF(pairs); pair++) {
        for (size_t n = 0; n < TEST_COUNT_OF(image_profiles); n++) {
            const tbdr_device_desc plain = {.profile = image_profiles[n], .general_paths_only = true},
                                   quick = {.profile = image_profiles[n], .threads = 3};
            tbdr_frame_stats *const a =
                run_chain(&plain, pairs[pair][0], pairs[pair][1], n == 0 ? expected : actual);
            if (n != 0) assert_memory_equal(actual, expected, IMAGE_BYTES);
            tbdr_frame_stats *const b = run_chain(&quick, pairs[pair][0], pairs[pair][1], actual);
            assert_memory_equal(actual, expected, IMAGE_BYTES);
            assert_stats_equal(a, b, "copies");
            free(a);
            free(b);
        }
    }
    tbdr_frame_stats *const dry =
        run_chain(&(tbdr_device_desc){.dry_run = true}, pairs[0][0], pairs[0][1], actual);
    assert_int_equal(dry->pass_count, 2);
    assert_int_equal(dry->dram.total.read_bytes + dry->dram.total.write_bytes, 0);
    free(dry);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_calls_of_a_copy_pass_share_one_bill_and_run_in_order),
        cmocka_unit_test(the_gaps_between_a_buffers_rows_are_neither_moved_nor_billed),
        cmocka_unit_test(one_aspect_of_a_packed_word_is_written_by_reading_the_word),
        cmocka_unit_test(one_aspect_of_two_planes_moves_that_plane_alone),
        cmocka_unit_test(a_compressed_block_is_copied_as_one_texel_of_its_size),
        cmocka_unit_test(a_fill_takes_every_sample_and_exact_integers),
        cmocka_unit_test(a_resolve_from_memory_gives_what_one_from_the_tile_does),
        cmocka_unit_test(a_blit_filters_at_each_texels_centre_and_stops_at_the_levels_edge),
        cmocka_unit_test(a_blit_converts_through_linear_light_from_any_format),
        cmocka_unit_test(a_blit_mixes_slices_but_not_layers),
        cmocka_unit_test(copies_give_the_same_texels_on_every_device_and_the_same_bill_on_every_host),
    };
    return RUN_TESTS(tests, argc, argv);
}
