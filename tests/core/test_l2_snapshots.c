/* A device that is given another's L2 must go on as that one does. The reference is the device that was never
 * saved. */
#include <tbdr/snapshot.h>
#include <tbdr/tbdr.h>

#include "support/testing.h"

enum { BUFFER_BYTES = 24000, COPIES = 40 };

typedef struct copier {
    tbdr_device *device;
    tbdr_buffer buffers[3];
} copier;

static copier open_copier(tbdr_profile profile, bool general_paths_only) {
    copier c;
    profile.l2_persist = true;
    profile.l2_bytes = 16384;
    assert_int_equal(
        tbdr_create_device(&c.device, &(tbdr_device_desc){profile, .general_paths_only = general_paths_only}),
        TBDR_OK);
    for (size_t i = 0; i < 3; i++)
        tbdr_create_buffer(c.device, &c.buffers[i], &(tbdr_buffer_desc){.size_bytes = BUFFER_BYTES});
    return c;
}

/* Ragged ranges leave lines that are written in part, and the read-back leaves some of those clean. */
static tbdr_dram copy_about(const copier *c, uint32_t seed) {
    static uint8_t room[BUFFER_BYTES];
    tbdr_begin_frame(c->device);
    for (uint32_t i = 0; i < COPIES; i++) {
        seed = seed * 1664525 + 1013904223;
        tbdr_copy_buffer(c->device, NULL, c->buffers[i % 3], (seed >> 8) % 20000, c->buffers[(i + 1) % 3],
                         (seed >> 12) % 20000, 1 + (seed >> 20) % 700);
    }
    tbdr_read_buffer(c->device, c->buffers[0], 0, room, sizeof room);
    assert_int_equal(tbdr_first_error(c->device), TBDR_OK);
    return tbdr_get_frame_stats(c->device)->dram;
}

static void expect_same_future(tbdr_profile profile, bool plain_source, bool plain_target) {
    const copier source = open_copier(profile, plain_source), target = open_copier(profile, plain_target),
                 cold = open_copier(profile, plain_target);
    copy_about(&source, 1);
    copy_about(&target, 99);
    tbdr_l2_state state;
    assert_int_equal(tbdr_save_l2(source.device, &state), TBDR_OK);
    assert_int_equal(tbdr_restore_l2(target.device, &state), TBDR_OK);
    for (uint32_t seed = 2; seed < 5; seed++) {
        const tbdr_dram expected = copy_about(&source, seed), restored = copy_about(&target, seed),
                        without = copy_about(&cold, seed);
        assert_memory_equal(&restored, &expected, sizeof expected);
        if (seed == 2) assert_memory_not_equal(&without, &expected, sizeof expected);
    }
    tbdr_destroy_device(source.device);
    tbdr_destroy_device(target.device);
    tbdr_destroy_device(cold.device);
}

static void lines_move_between_devices_with_and_without_shortcuts(void **state) {
    (void)state;
    for (uint32_t paths = 0; paths < 4; paths++) {
        expect_same_future((tbdr_profile){0}, paths & 1, paths & 2);
        expect_same_future((tbdr_profile){.line_bytes = 128, .l2_ways = 16}, paths & 1, paths & 2);
    }
}

static void sectors_move_too(void **state) {
    (void)state;
    expect_same_future((tbdr_profile){.line_bytes = 128, .sectors = true}, false, false);
}

static void a_dirty_line_of_no_resource_is_never_written_back(void **state) {
    (void)state;
    const copier source = open_copier((tbdr_profile){0}, false),
                 target = open_copier((tbdr_profile){0}, false);
    tbdr_fill_buffer(source.device, NULL, source.buffers[2], 0, 8192, "four", 4);
    tbdr_l2_state saved;
    tbdr_save_l2(source.device, &saved);
    assert_true(saved.lines.size_bytes > 0);
    tbdr_destroy_buffer(target.device, target.buffers[2]);
    assert_int_equal(tbdr_restore_l2(target.device, &saved), TBDR_OK);
    static uint8_t room[BUFFER_BYTES];
    tbdr_fill_buffer(target.device, NULL, target.buffers[0], 0, BUFFER_BYTES, "four", 4);
    tbdr_read_buffer(target.device, target.buffers[0], 0, room, sizeof room);
    assert_int_equal(tbdr_get_frame_stats(target.device)->dram.total.write_bytes, BUFFER_BYTES);
    tbdr_destroy_device(source.device);
    tbdr_destroy_device(target.device);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_move_between_devices_with_and_without_shortcuts),
        cmocka_unit_test(sectors_move_too),
        cmocka_unit_test(a_dirty_line_of_no_resource_is_never_written_back),
    };
    return RUN_TESTS(tests, argc, argv);
}
