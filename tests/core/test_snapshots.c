/* Putting a device back as it was: <tbdr/snapshot.h>. */
#include <tbdr/snapshot.h>

#include "pass_rig.h"

enum { WIDTH = 40, HEIGHT = 24 };
static const tbdr_texture_desc plain = {.width = WIDTH, .height = HEIGHT};

static void paint(tbdr_device *device, tbdr_texture target, tbdr_load_op load) {
    const tbdr_pipeline pipeline = green_pipeline(device, (tbdr_depth_state){0});
    tbdr_begin_frame(device);
    tbdr_begin_render_pass(device,
                           &(tbdr_render_pass_desc){.colors[0] = {target, load, .clear = {1, 0, 0, 1}}});
    tbdr_set_pipeline(device, pipeline);
    tbdr_set_scissor(device, 3, 5, 20, 9);
    assert_int_equal(full_screen_end(device), TBDR_OK);
}

/* Compression and signatures make a pass's bill depend on the passes before it. */
TEST(a_restored_image_costs_what_the_saved_one_does) {
    for (size_t n = 0; n < TEST_COUNT_OF(rig_profiles); n++) {
        if (rig_profiles[n].l2_persist) continue; /* a state does not hold the cache */
        const tbdr_device_desc desc = {.profile = rig_profiles[n]};
        tbdr_device *const first = test_device(&desc), *const second = test_device(&desc);
        const tbdr_texture saved = test_texture(first, &plain), restored = test_texture(second, &plain);
        paint(first, saved, TBDR_LOAD_CLEAR);
        tbdr_image_state image;
        assert_int_equal(tbdr_save_image(first, saved, 0, 0, true, &image), TBDR_OK);
        assert_int_equal(tbdr_restore_image(second, restored, 0, 0, &image), TBDR_OK);
        paint(first, saved, TBDR_LOAD_LOAD);
        paint(second, restored, TBDR_LOAD_LOAD);
        assert_stats_equal(tbdr_get_frame_stats(second), tbdr_get_frame_stats(first), "restored");
        assert_rect_in(second, restored, 0, 4, (tbdr_rect){3, 5, 20, 9}, (float[4]){0, 1, 0, 1},
                       (float[4]){1, 0, 0, 1});
        tbdr_destroy_device(first);
        tbdr_destroy_device(second);
    }
}

TEST(compressed_blocks_are_restored_as_they_were) {
    tbdr_device *device = test_device(NULL);
    uint8_t block[8] = {1, 2, 3, 4, 5, 6, 7, 8}, restored[8];
    const tbdr_texture_desc desc = {.width = 4, .height = 4, .format = TBDR_FORMAT_BC1_RGBA_UNORM};
    const tbdr_texture texture = test_texture(device, &desc);
    const tbdr_image_state image = {.format = desc.format, .samples = 1, .texels = {block, sizeof block}};
    assert_int_equal(tbdr_restore_image(device, texture, 0, 0, &image), TBDR_OK);
    tbdr_read_texture(device, &(tbdr_region){.texture = texture}, restored, sizeof restored);
    assert_memory_equal(restored, block, sizeof block);
    tbdr_destroy_device(device);
}

TEST(a_state_that_no_device_could_have_saved_is_refused) {
    tbdr_device *device = test_device(NULL);
    const tbdr_texture_desc desc = {.width = WIDTH, .height = HEIGHT, .format = TBDR_FORMAT_BC1_RGBA_UNORM};
    const tbdr_texture blocks = test_texture(device, &desc);
    tbdr_image_state image = {.format = desc.format, .samples = 1, .discarded = true};
    assert_refused(device, tbdr_restore_image(device, blocks, 0, 0, &image), FORMAT);
    image = (tbdr_image_state){.format = desc.format, .samples = 1, .texels = {"short", 5}};
    assert_refused(device, tbdr_restore_image(device, blocks, 0, 0, &image), OUT_OF_RANGE);
    tbdr_destroy_device(device);
}

TEST(a_preferred_address_is_given_once_and_only_if_it_is_free) {
    tbdr_device *device = test_device(NULL);
    const uint64_t wanted = 0x500000, expected[] = {wanted, 0x10000, 0x11000};
    for (size_t i = 0; i < TEST_COUNT_OF(expected); i++) {
        if (i < 2) tbdr_prefer_addresses(device, wanted, 0);
        assert_int_equal(tbdr_buffer_address(device, test_buffer(device, NULL, NULL, 64)), expected[i]);
    }
    tbdr_destroy_device(device);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_image_costs_what_the_saved_one_does),
        cmocka_unit_test(compressed_blocks_are_restored_as_they_were),
        cmocka_unit_test(a_state_that_no_device_could_have_saved_is_refused),
        cmocka_unit_test(a_preferred_address_is_given_once_and_only_if_it_is_free),
    };
    return RUN_TESTS(tests, argc, argv);
}
