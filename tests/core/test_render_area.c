/* What a pass leaves alone: pixels outside its render area, and skipped views. And the load op that does not
 * care. */
#include "pass_rig.h"

enum { WIDTH = 80, HEIGHT = 56 };
static const tbdr_rect area = {21, 13, 38, 30}; /* 3x3 tiles of 16x16, of which it cuts eight */
static const float red[4] = {1, 0, 0, 1}, green[4] = {0, 1, 0, 1}, blue[4] = {0, 0, 1, 1}, zero[4];
static const tbdr_depth_state nearer = {.compare = TBDR_COMPARE_LESS, .write = true};

/* A pass paints it red, so that it is compressed and has signatures where the device has those. */
static tbdr_texture red_target(tbdr_device *device, tbdr_texture_desc desc) {
    const tbdr_texture target = test_texture(device, &desc);
    tbdr_begin_render_pass(device,
                           &(tbdr_render_pass_desc){.colors[0] = {.texture = target, .clear = {1, 0, 0, 1}},
                                                    .views = desc.layers});
    tbdr_end_render_pass(device);
    return target;
}

static void run_empty(tbdr_device *device, const tbdr_render_pass_desc *pass) {
    tbdr_begin_render_pass(device, pass);
    tbdr_end_render_pass(device);
    assert_device_ok(device);
}

static void try_every_op(tbdr_device *device) {
    for (uint32_t ops = 0; ops < 6; ops++) {
        const tbdr_color_attachment color = {
            .texture = red_target(device, (tbdr_texture_desc){.width = WIDTH, .height = HEIGHT}),
            .load = (tbdr_load_op)(ops % 3),
            .store = (tbdr_store_op)(ops / 3),
            .clear = {0, 0, 1, 1}};
        run_empty(device, &(tbdr_render_pass_desc){.colors[0] = color, .area = area});
        const float *inside = color.store == TBDR_STORE_DISCARD ? zero
                              : color.load == TBDR_LOAD_LOAD    ? red
                                                                : blue;
        assert_rect_in(device, color.texture, 0, 4, area, inside, red);
        /* No stale signature may keep this from being stored. */
        run_empty(device,
                  &(tbdr_render_pass_desc){.colors[0] = {.texture = color.texture, .clear = {1, 0, 0, 1}}});
        assert_texture_filled(device, color.texture, red, 0);
    }
}

TEST(pixels_outside_the_area_keep_their_values_whatever_the_ops) { on_every_device(try_every_op); }

/* Enough draws to fill the smallest parameter buffer, into three images of different sizes. */
static void draw_and_resolve(tbdr_device *device) {
    const tbdr_texture samples =
        red_target(device, (tbdr_texture_desc){.width = WIDTH, .height = HEIGHT, .samples = 4});
    const tbdr_texture resolved = red_target(device, (tbdr_texture_desc){.width = 61, .height = 100});
    const tbdr_texture depth = test_texture(
        device,
        &(tbdr_texture_desc){.width = 128, .height = 45, .samples = 4, .format = TBDR_FORMAT_DEPTH32FLOAT});
    const tbdr_pipeline pipeline = green_pipeline(device, nearer);
    tbdr_begin_render_pass(device, &(tbdr_render_pass_desc){.colors[0] = {.texture = samples,
                                                                          .store = TBDR_STORE_DISCARD,
                                                                          .resolve.texture = resolved},
                                                            .depth.texture = depth,
                                                            .area = area});
    tbdr_set_pipeline(device, pipeline);
    tbdr_set_scissor(device, 0, 0, 61, 45);
    for (int i = 0; i < 40; i++) tbdr_draw(device, 3, 1, 0, 0);
    tbdr_end_render_pass(device);
    const tbdr_pass_stats *pass = test_last_pass(device);
    assert_int_equal(pass->width, 61);
    assert_int_equal(pass->height, 45);
    assert_memory_equal(&pass->area, &area, sizeof area);
    assert_int_equal(pass->counters[TBDR_COUNTER_FRAGMENTS_PASSED], 38 * 30);
    assert_int_equal(pass->partial_renders != 0,
                     tbdr_get_device_desc(device)->profile.parameter_buffer_bytes == 4096);
    assert_rect_in(device, samples, 0, 4, area, zero, red);
    assert_rect_in(device, resolved, 0, 4, area, green, red);
    assert_rect_in(device, depth, 0, 1, area, &(float){0.5f}, zero);
}

TEST(draws_and_resolves_are_held_to_the_area) { on_every_device(draw_and_resolve); }

static tbdr_traffic cost_of_area(tbdr_profile profile, tbdr_load_op load, tbdr_rect rect, uint64_t tiles) {
    tbdr_device *device = test_device(&(tbdr_device_desc){.profile = profile});
    const tbdr_texture target = red_target(device, (tbdr_texture_desc){.width = WIDTH, .height = HEIGHT});
    run_empty(device,
              &(tbdr_render_pass_desc){.colors[0] = {.texture = target, .load = load, .clear = {1, 0, 0, 1}},
                                       .area = rect});
    const tbdr_traffic traffic = last_stream(device, TBDR_STREAM_ATTACHMENT);
    assert_int_equal(test_last_pass(device)->counters[TBDR_COUNTER_TILES_RENDERED], tiles);
    tbdr_destroy_device(device);
    return traffic;
}

TEST(only_the_area_is_billed) {
    const tbdr_traffic tiled = cost_of_area((tbdr_profile){0}, TBDR_LOAD_LOAD, area, 9);
    assert_int_equal(tiled.read_bytes, 38 * 30 * 4);
    assert_int_equal(tiled.write_bytes, 38 * 30 * 4);
    const tbdr_traffic immediate =
        cost_of_area((tbdr_profile){.arch = TBDR_ARCH_IMR}, TBDR_LOAD_CLEAR, area, 0);
    assert_int_equal(immediate.read_bytes, 0);
    assert_int_equal(immediate.write_bytes, 38 * 30 * 4);
}

/* A tile has 16 lines, and one of a single colour packs into 16 bytes. */
TEST(a_compressed_tile_that_the_area_cuts_is_read_once_and_written_whole) {
    const tbdr_profile profile = {.compression = TBDR_COMPRESSION_LINES};
    const tbdr_traffic cleared = cost_of_area(profile, TBDR_LOAD_CLEAR, area, 9);
    assert_int_equal(cleared.read_bytes, 8 * 16 * 16);
    assert_int_equal(cleared.write_bytes, 9 * 16 * 16);
    assert_int_equal(cost_of_area(profile, TBDR_LOAD_LOAD, area, 9).read_bytes, 9 * 16 * 16);
    assert_int_equal(cost_of_area(profile, TBDR_LOAD_CLEAR, (tbdr_rect){16, 32, 32, 24}, 4).read_bytes, 0);
}

static void skip_two_views(tbdr_device *device) {
    const tbdr_texture_desc desc = {.width = 32, .height = 32, .kind = TBDR_TEXTURE_ARRAY, .layers = 4};
    tbdr_texture_desc depth_desc = desc;
    depth_desc.format = TBDR_FORMAT_DEPTH32FLOAT;
    const tbdr_texture target = red_target(device, desc), depth = test_texture(device, &depth_desc);
    const tbdr_pipeline pipeline = green_pipeline(device, nearer);
    tbdr_begin_render_pass(device,
                           &(tbdr_render_pass_desc){.colors[0].texture = target,
                                                    .depth = {.texture = depth, .store = TBDR_STORE_DISCARD},
                                                    .views = 4,
                                                    .skipped_views = 0x5});
    tbdr_set_pipeline(device, pipeline);
    assert_int_equal(full_screen_end(device), TBDR_OK);
    assert_int_equal(test_last_pass(device)->counters[TBDR_COUNTER_TRIANGLES_SUBMITTED], 2);
    const tbdr_profile *profile = &tbdr_get_device_desc(device)->profile;
    if (!profile->compression)
        assert_int_equal(last_stream(device, TBDR_STREAM_ATTACHMENT).write_bytes, 2 * 32 * 32 * 4);
    for (uint32_t view = 0; view < 4; view++)
        assert_rect_in(device, target, view, 4, (tbdr_rect){0}, NULL, view % 2 ? green : red);
}

TEST(a_skipped_view_is_neither_drawn_nor_billed) { on_every_device(skip_two_views); }

TEST(not_caring_moves_no_byte_and_poison_shows_it) {
    for (uint32_t variant = 0; variant < 2 * TBDR_ARCH_COUNT; variant++) {
        const bool poison = variant % 2;
        tbdr_device *device =
            test_device(&(tbdr_device_desc){.profile.arch = (tbdr_arch)(variant / 2), .poison = poison});
        const tbdr_texture color = red_target(device, (tbdr_texture_desc){.width = 16, .height = 16});
        tbdr_texture_desc desc = {.width = 16, .height = 16, .format = TBDR_FORMAT_DEPTH32FLOAT};
        const tbdr_texture depth = test_texture(device, &desc);
        desc = (tbdr_texture_desc){
            .width = 16, .height = 16, .usage = TBDR_USAGE_ATTACHMENT | TBDR_USAGE_TRANSIENT};
        run_empty(device, &(tbdr_render_pass_desc){.colors = {{.texture = color, .load = TBDR_LOAD_DONT_CARE},
                                                              {.texture = test_texture(device, &desc),
                                                               .load = TBDR_LOAD_DONT_CARE,
                                                               .store = TBDR_STORE_DISCARD}},
                                                   .depth = {.texture = depth, .load = TBDR_LOAD_DONT_CARE}});
        const tbdr_traffic total = test_last_pass(device)->dram.total;
        assert_int_equal(total.read_bytes, 0);
        assert_int_equal(total.write_bytes, variant / 2 == TBDR_ARCH_IMR ? 0 : 2 * 16 * 16 * 4);
        assert_texture_filled(device, color, poison ? (const float[4]){1, 0, 1, 1} : zero, 0);
        assert_rect_in(device, depth, 0, 1, (tbdr_rect){0}, NULL, &(float){poison ? 0 : 1});
        tbdr_destroy_device(device);
    }
}

TEST(a_bad_area_or_view_mask_is_refused) {
    tbdr_device *device = test_device(NULL);
    tbdr_render_pass_desc pass = {.colors[0].texture =
                                      test_texture(device, &(tbdr_texture_desc){.width = 16, .height = 16})};
    pass.area = (tbdr_rect){UINT32_MAX, 0, 2, 2};
    assert_refused(device, tbdr_begin_render_pass(device, &pass), OUT_OF_RANGE);
    pass.area = (tbdr_rect){0, 0, 4, 0};
    assert_refused(device, tbdr_begin_render_pass(device, &pass), BAD_VALUE);
    pass.area = (tbdr_rect){0};
    pass.skipped_views = 1;
    assert_refused(device, tbdr_begin_render_pass(device, &pass), OUT_OF_RANGE);
    tbdr_destroy_device(device);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_outside_the_area_keep_their_values_whatever_the_ops),
        cmocka_unit_test(draws_and_resolves_are_held_to_the_area),
        cmocka_unit_test(only_the_area_is_billed),
        cmocka_unit_test(a_compressed_tile_that_the_area_cuts_is_read_once_and_written_whole),
        cmocka_unit_test(a_skipped_view_is_neither_drawn_nor_billed),
        cmocka_unit_test(not_caring_moves_no_byte_and_poison_shows_it),
        cmocka_unit_test(a_bad_area_or_view_mask_is_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
