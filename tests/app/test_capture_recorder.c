/* A recorder, its keeper and a player in one process. A frame's picture is a row of a texture, which is
 * copied from a buffer, so it shows what the buffer held. */
#include <stdlib.h>
#include <string.h>

#include "capture/keeper.h"
#include "capture/layer.h"
#include "capture/player.h"
#include "support/testing.h"

enum { MEMORY_BYTES = 100000, ROW_TEXELS = 16 };

typedef struct program {
    _Alignas(64) uint8_t memory[MEMORY_BYTES + TBDR_BORROWED_PADDING];
    tbdr_device *device;
    tbdr_buffer whole;
    tbdr_texture row;
    capture_keeper keeper;
} program;

static tbdr_buffer borrow(program *p, size_t offset_bytes, uint64_t size_bytes) {
    tbdr_buffer buffer;
    tbdr_create_buffer(p->device, &buffer,
                       &(tbdr_buffer_desc){.size_bytes = size_bytes, .borrowed = p->memory + offset_bytes});
    return buffer;
}

static int open_program(void **state) {
    static program p;
    p = (program){.device = NULL};
    tbdr_create_device(&p.device, &(tbdr_device_desc){.threads = 1});
    assert_true(capture_attach(p.device));
    p.whole = borrow(&p, 0, MEMORY_BYTES);
    tbdr_create_texture(
        p.device, &p.row,
        &(tbdr_texture_desc){.width = ROW_TEXELS, .height = 1, .format = TBDR_FORMAT_R8UNORM});
    capture_begin_frame(p.device, true);
    *state = &p;
    return 0;
}

static int close_program(void **state) {
    program *const p = *state;
    capture_detach(p->device);
    tbdr_destroy_device(p->device);
    keeper_free(&p->keeper);
    return 0;
}

static void copy_to_row(const program *p, tbdr_buffer buffer, uint64_t offset_bytes, uint32_t x,
                        uint32_t texels) {
    tbdr_copy_buffer_to_texture(p->device, NULL, &(tbdr_buffer_texels){buffer, .offset_bytes = offset_bytes},
                                &(tbdr_region){p->row, .x = x, .width = texels});
}

/* Returns the bytes of its update. */
static uint64_t end_frame(program *p) {
    const tbdr_bytes update = capture_update(p->device, (tbdr_region){.texture = p->row});
    keeper_take(&p->keeper, update);
    capture_begin_frame(p->device, true);
    return update.size_bytes;
}

/* Twice, since a frame must leave nothing behind for the next. */
static void expect_replay(const program *p, const char *row) {
    codec file = {0};
    keeper_write(&p->keeper, (frame_origin){0}, &file);
    assert_null(file.failure);
    opened_capture capture;
    capture_refusal refusal;
    if (!capture_open(&capture, (tbdr_bytes){file.written, file.size_bytes}, &refusal))
        test_fail("%s", refusal.message);
    tbdr_device *device;
    tbdr_create_device(&device, &(tbdr_device_desc){.threads = 1});
    capture_player *const player = player_create(&capture, device);
    for (int round = 0; round < 2; round++) {
        char texels[ROW_TEXELS + 1] = "";
        assert_true(player_draw(player));
        tbdr_inspect_texture(device, &(tbdr_region){.texture = tbdr_get_frame_stats(device)->presented},
                             texels, ROW_TEXELS);
        assert_string_equal(texels, row);
    }
    player_destroy(player);
    tbdr_destroy_device(device);
    capture_close(&capture);
    free(file.written);
}

static void host_writes(program *p, size_t offset_bytes, const char *text) {
    memcpy(p->memory + offset_bytes, text, strlen(text) + 1);
    capture_note_host_writes(p->device);
}

static void the_host_s_writes_are_replayed_where_they_happened(void **state) {
    program *const p = *state;
    host_writes(p, 50000, "old ");
    copy_to_row(p, p->whole, 50000, 0, 4);
    end_frame(p);
    host_writes(p, 16382, "one ");
    copy_to_row(p, p->whole, 16382, 4, 4);
    host_writes(p, 16382, "two");
    copy_to_row(p, p->whole, 16382, 8, 4);
    end_frame(p);
    expect_replay(p, "old one two");
}

static void a_write_through_one_buffer_is_read_through_another_of_the_same_memory(void **state) {
    program *const p = *state;
    const tbdr_buffer part = borrow(p, 64, 64);
    host_writes(p, 64, "host");
    copy_to_row(p, p->whole, 64, 0, 4);
    tbdr_fill_buffer(p->device, NULL, part, 0, 4, " gpu", 4);
    copy_to_row(p, p->whole, 64, 4, 4);
    end_frame(p);
    expect_replay(p, "host gpu");
}

static void a_frame_may_destroy_what_it_began_with(void **state) {
    program *const p = *state;
    end_frame(p);
    host_writes(p, 0, "gone");
    copy_to_row(p, p->whole, 0, 0, 4);
    tbdr_destroy_buffer(p->device, p->whole);
    host_writes(p, 0, " new");
    copy_to_row(p, borrow(p, 0, 64), 0, 4, 4);
    end_frame(p);
    expect_replay(p, "gone new");
}

static void contents_that_stay_are_sent_once_and_the_keeper_does_not_grow(void **state) {
    program *const p = *state;
    tbdr_buffer copy;
    tbdr_create_buffer(p->device, &copy, &(tbdr_buffer_desc){.size_bytes = MEMORY_BYTES});
    host_writes(p, 0, "still");
    size_t pieces = 0;
    for (uint32_t frame = 0; frame < 100; frame++) {
        tbdr_copy_buffer(p->device, NULL, p->whole, 0, copy, 0, MEMORY_BYTES);
        copy_to_row(p, copy, 0, 0, 8);
        const uint64_t update_bytes = end_frame(p);
        assert_true(frame == 0 ? update_bytes > MEMORY_BYTES : update_bytes < 1000);
        if (frame == 1) pieces = p->keeper.pieces.count;
    }
    assert_int_equal(p->keeper.pieces.count, pieces);
    expect_replay(p, "still");
}

static void a_frame_that_cannot_be_recorded_says_why_and_spoils_no_other(void **state) {
    program *const p = *state;
    host_writes(p, 0, "fine");
    copy_to_row(p, p->whole, 0, 0, 4);
    end_frame(p);
    copy_to_row(p, p->whole, MEMORY_BYTES, 0, 4);
    end_frame(p);
    codec file = {0};
    keeper_write(&p->keeper, (frame_origin){0}, &file);
    assert_string_equal(file.failure, "would hold a call that the device refused");
    copy_to_row(p, p->whole, 0, 4, 4);
    end_frame(p);
    expect_replay(p, "finefine");
}

int main(int argc, char **argv) {
#define WITH_PROGRAM(test) cmocka_unit_test_setup_teardown(test, open_program, close_program)
    const struct CMUnitTest tests[] = {
        WITH_PROGRAM(the_host_s_writes_are_replayed_where_they_happened),
        WITH_PROGRAM(a_write_through_one_buffer_is_read_through_another_of_the_same_memory),
        WITH_PROGRAM(a_frame_may_destroy_what_it_began_with),
        WITH_PROGRAM(contents_that_stay_are_sent_once_and_the_keeper_does_not_grow),
        WITH_PROGRAM(a_frame_that_cannot_be_recorded_says_why_and_spoils_no_other),
    };
    return RUN_TESTS(tests, argc, argv);
}
