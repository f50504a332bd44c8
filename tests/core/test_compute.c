/* What dispatches compute and count, and what they refuse. */
#include "compute_rig.h"

#define COUNT(pass, name) ((pass)->counters[TBDR_COUNTER_##name])
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

static tbdr_buffer zeros(tbdr_device *device, size_t words) {
    return test_buffer(device, "words", NULL, 4 * words);
}

/* ---- Invocations ---- */

TBDR_STATIC_COMPUTE_SHADER(write_places) {
    const uint32_t width = vworkgroup_count(0) * vworkgroup_size(0),
                   height = vworkgroup_count(1) * vworkgroup_size(1);
    const vuint place = vfma(vfma(vglobal_id(2), height, vglobal_id(1)), width, vglobal_id(0));
    vstore(0, place,
           vfma(vlocal_index(), 1000, vfma(vlocal_id(1), 100, vworkgroup_id(2) * 10 + vsubgroup_id())));
}

TEST(every_invocation_of_a_3d_grid_knows_its_place) {
    enum { WIDTH = 3 * 2, HEIGHT = 2 * 3, DEPTH = 3 * 2 };
    tbdr_device *device = test_device(NULL);
    const launch job = {
        &write_places, {3, 2, 3}, {2, 3, 2}, .buffers = {zeros(device, (size_t)WIDTH * HEIGHT * DEPTH)}};
    const tbdr_pass_stats *pass = run_launch(device, &job);
    assert_int_equal(pass->kind, TBDR_PASS_COMPUTE);
    assert_int_equal(COUNT(pass, WORKGROUPS), 12);
    assert_int_equal(COUNT(pass, INVOCATIONS), 12 * 18);
    assert_int_equal(pass->lanes[TBDR_STAGE_COMPUTE].groups, 12 * 3);
    assert_int_equal(pass->lanes[TBDR_STAGE_COMPUTE].issued, 12 * 3 * 10);
    assert_int_equal(pass->lanes[TBDR_STAGE_COMPUTE].used_slots, 12 * 18 * 10);
    assert_int_equal(pass->dispatch.stated_registers, 32);
    uint32_t expected[WIDTH * HEIGHT * DEPTH];
    for (uint32_t n = 0; n < TEST_COUNT_OF(expected); n++) {
        const uint32_t x = n % WIDTH, y = n / WIDTH % HEIGHT, z = n / WIDTH / HEIGHT;
        const uint32_t local = (z % 3 * 2 + y % 2) * 3 + x % 3;
        expected[n] = local * 1000 + y % 2 * 100 + z / 3 * 10 + local / 8;
    }
    assert_words(device, job.buffers[0], expected, TEST_COUNT_OF(expected));
    tbdr_destroy_device(device);
}

/* ---- Storage ---- */

TBDR_STATIC_COMPUTE_SHADER(copy_strided) {
    const vuint i = vglobal_id(0);
    vstore(1, vmul(i, vuniform(given, b)), vload(vuint, 0, vmul(i, vuniform(given, a))));
}

TEST(lanes_in_one_line_share_a_request) {
    static const struct {
        uint32_t stride, lines_a_group, lines_in_all, bytes_a_group;
    } rows[] = {{0, 1, 1, 4}, {1, 1, 4, 32}, {2, 1, 8, 32}, {4, 2, 16, 32}, {16, 8, 64, 32}, {40, 8, 64, 32}};
    tbdr_device *device = test_device(NULL);
    launch job = {&copy_strided, {64}, .buffers = {zeros(device, 4096), zeros(device, 4096)}};
    for (size_t r = 0; r < TEST_COUNT_OF(rows); r++) {
        job.numbers[0] = job.numbers[1] = rows[r].stride;
        const tbdr_pass_stats *pass = run_launch(device, &job);
        assert_int_equal(COUNT(pass, STORAGE_INSTRUCTIONS), 2 * 8);
        assert_int_equal(COUNT(pass, STORAGE_LINE_REQUESTS), 2 * 8 * rows[r].lines_a_group);
        assert_int_equal(COUNT(pass, STORAGE_BYTES_USED), 2 * 8 * rows[r].bytes_a_group);
        assert_int_equal(pass->dram.streams[TBDR_STREAM_STORAGE].read_bytes, 64 * rows[r].lines_in_all);
        assert_int_equal(pass->dram.streams[TBDR_STREAM_STORAGE].write_bytes, 64 * rows[r].lines_in_all);
        assert_int_equal(pass->dram.streams[TBDR_STREAM_UNIFORM].read_bytes, 64);
    }
    tbdr_destroy_device(device);
}

TBDR_STATIC_COMPUTE_SHADER(overhang) {
    const vint first = vfma(vint(vlane_index()), 4, -4);
    const vuvec4 words = vload(vuvec4, 0, first);
    vstore(1, first, vuvec4(vadd(words.x, 10), vadd(words.y, 10), vadd(words.z, 10), vadd(words.w, 10)));
}

TEST(words_outside_a_buffer_read_zero_and_are_not_written) {
    tbdr_device *device = test_device(NULL);
    const launch job = {
        &overhang,
        {8},
        .buffers = {test_buffer(device, "in", (const uint32_t[]){1, 2, 3, 4, 5}, 20), zeros(device, 7)}};
    assert_int_equal(COUNT(run_launch(device, &job), STORAGE_BYTES_USED), 4 * (5 + 7));
    assert_words(device, job.buffers[1], WORDS(11, 12, 13, 14, 15, 10, 10));
    tbdr_destroy_device(device);
}

TBDR_STATIC_COMPUTE_SHADER(all_atomics) {
    const vuint i = vglobal_id(0);
    const uint32_t slot = vuniform(given, a);
    vuint old = vuint(0);
    vatomic_fetch(old, VATOMIC_ADD, slot, 0, i);
    vstore(1, i, old);
    vatomic(VATOMIC_MIN, slot, 1, vsub(vint(i), 3));
    vatomic(VATOMIC_MAX, slot, 2, vsub(i, 3));
    vatomic(VATOMIC_OR, slot, 3, vshl(1, i));
    vatomic(VATOMIC_AND, slot, 3, ~6);
    vatomic(VATOMIC_XOR, slot, 4, i);
    vatomic(VATOMIC_EXCHANGE, slot, 5, i);
    vatomic_compare_exchange(old, slot, 6, i, vadd(i, 2));
    vatomic(VATOMIC_ADD, slot, -1, 1);
    vatomic_load(old, slot, i);
    vstore(2, i, old);
}

TEST(atomics_go_lane_after_lane_on_storage_and_workgroup_memory) {
    for (int shared = 0; shared < 2; shared++) {
        tbdr_device *device = test_device(NULL);
        const launch job = {&all_atomics,
                            {7},
                            .shared_words = 7,
                            .numbers = {shared ? VSHARED : 0},
                            .buffers = {zeros(device, 7), zeros(device, 7), zeros(device, 7)}};
        const tbdr_pass_stats *pass = run_launch(device, &job);
        assert_int_equal(COUNT(pass, ATOMICS), 10 * 7);
        assert_int_equal(COUNT(pass, BANK_CONFLICTS), shared ? 8 * 6 : 0);
        assert_int_equal(COUNT(pass, L2_READS), 1 + (shared ? 0 : 9)); /* and the uniforms */
        assert_words(device, job.buffers[1], WORDS(0, 0, 1, 3, 6, 10, 15));
        assert_words(device, job.buffers[2], WORDS(21, (uint32_t)-3, UINT32_MAX, 0x79, 7, 6, 8));
        tbdr_destroy_device(device);
    }
}

/* ---- Workgroup memory and barriers ---- */

TBDR_STATIC_COMPUTE_SHADER(read_column) { vload(vfloat, VSHARED, vmul(vlane_index(), vuniform(given, a))); }

TEST(a_column_conflicts_unless_its_rows_are_padded) {
    static const struct {
        uint32_t banks, pitch, ways;
    } rows[] = {{32, 32, 8}, {32, 33, 1}, {32, 16, 4}, {32, 1, 1}, {32, 0, 1}, {4, 1, 2}, {33, 33, 8}};
    for (size_t r = 0; r < TEST_COUNT_OF(rows); r++) {
        tbdr_device *device = test_device(&(tbdr_device_desc){.profile.banks = rows[r].banks});
        const tbdr_pass_stats *pass = run_launch(
            device, &(launch){&read_column, {8}, .shared_words = 32 * 33, .numbers = {rows[r].pitch}});
        assert_int_equal(COUNT(pass, SHARED_INSTRUCTIONS), 1);
        assert_int_equal(COUNT(pass, BANK_CONFLICTS), rows[r].ways - 1);
        assert_int_equal(pass->dram.streams[TBDR_STREAM_STORAGE].read_bytes, 0);
        tbdr_destroy_device(device);
    }
}

/* Each round, every invocation adds its value to a neighbour's in another group. */
TBDR_STATIC_COMPUTE_SHADER(pass_around) {
    const vuint i = vlocal_index();
    vuint value = vadd(vload(vuint, VSHARED, i), vglobal_id(0));
    VFOR (vint round = vint(0), vlt(round, 3), vadd_to(round, 1)) {
        vstore(VSHARED, i, value);
        vbarrier();
        vadd_to(value, vload(vuint, VSHARED, vmod(vadd(i, 9), vworkgroup_size(0))));
        vbarrier();
    }
    vstore(0, vglobal_id(0), value);
}

TEST(a_barrier_makes_every_group_see_the_others_writes) {
    static const uint32_t sizes[] = {1, 8, 20, 256, 64};
    tbdr_device *device = test_device(NULL);
    uint32_t expected[2 * 256];
    for (size_t s = 0; s < TEST_COUNT_OF(sizes); s++) {
        const uint32_t size = sizes[s];
        const launch job = {&pass_around, {size}, {2}, size, .buffers = {zeros(device, 2 * (size_t)size)}};
        assert_int_equal(COUNT(run_launch(device, &job), BARRIERS), 2 * 6);
        for (uint32_t n = 0; n < 2 * size; n++)
            expected[n] = 8 * (n - n % size) + n % size + 3 * ((n + 9) % size) + 3 * ((n + 18) % size) +
                          (n + 27) % size;
        assert_words(device, job.buffers[0], expected, 2 * (size_t)size);
    }
    tbdr_destroy_device(device);
}

typedef struct listener {
    uint32_t groups, resumed, last_x;
    uint64_t instructions;
} listener;

static void hear_group(void *user, const tbdr_group_event *group) {
    listener *heard = user;
    heard->groups += !group->resumed;
    heard->resumed += group->resumed;
    heard->last_x = group->x[1];
}

static void hear_instruction(void *user, const tbdr_instruction_event *instruction) {
    ((listener *)user)->instructions += instruction->active != 0;
}

TEST(an_observer_hears_each_group_begin_and_resume) {
    for (uint32_t size = 8; size <= 24; size += 16) {
        tbdr_device *device = test_device(NULL);
        listener heard = {0};
        tbdr_set_observer(
            device, &(tbdr_observer){.user = &heard, .group = hear_group, .instruction = hear_instruction});
        const tbdr_pass_stats *pass =
            run_launch(device, &(launch){&pass_around, {size}, {2}, size, .buffers = {zeros(device, 48)}});
        assert_int_equal(heard.groups, 2 * size / 8);
        assert_int_equal(heard.resumed, size > 8 ? 6 * heard.groups : 0); /* a lone group never waits */
        assert_int_equal(heard.last_x, 2 * size - 7);
        assert_int_equal(heard.instructions, pass->lanes[TBDR_STAGE_COMPUTE].issued);
        tbdr_destroy_device(device);
    }
}

/* ---- Storage textures ---- */

TBDR_STATIC_COMPUTE_SHADER(ramp) {
    const vuint x = vglobal_id(0), y = vglobal_id(1);
    const vvec4 sampled = vtexel_fetch(0, 0, 0, 0);
    vimage_store(0, x, y, vvec4(vdiv(vvec2(vfloat(x), vfloat(y)), 32), sampled.b, 0));
    vimage_store(0, x, y, vadd(vimage_load(vvec4, 0, x, y), vvec4(0, 0, 0, 1)));
}

TEST(a_storage_texture_holds_what_its_format_can) {
    static const tbdr_format formats[] = {TBDR_FORMAT_RGBA8UNORM_SRGB, TBDR_FORMAT_RGBA16FLOAT,
                                          TBDR_FORMAT_RGBA32FLOAT, TBDR_FORMAT_R8UNORM};
    for (size_t f = 0; f < TEST_COUNT_OF(formats); f++) {
        tbdr_device *device = test_device(NULL);
        const launch job = {
            &ramp,
            {8, 4},
            {3, 3},
            .image =
                test_texture(device, &(tbdr_texture_desc){.width = 21, .height = 10, .format = formats[f]}),
            .sampled =
                test_texture(device, &(tbdr_texture_desc){.width = 1, .height = 1, .data = "\0\0\xff"})};
        const tbdr_pass_stats *pass = run_launch(device, &job);
        static const uint32_t lines[] = {6 * 3, 6 * 5, 11 * 5, 3 * 2}; /* blocks of 4x4, 4x2, 2x2 and 8x8 */
        assert_int_equal(pass->dram.streams[TBDR_STREAM_STORAGE].write_bytes, 64 * lines[f]);
        assert_int_equal(pass->dram.streams[TBDR_STREAM_TEXTURE].read_bytes, 64);
        test_image actual = test_read_image(device, job.image, 0, 0), expected = test_new_image(21, 10, 1);
        for (uint32_t n = 0; n < 21 * 10; n++) {
            const uint32_t x = n % 21, y = n / 21;
            const float color[4] = {(float)x / 32, (float)y / 32, 1, 1};
            uint8_t texel[16];
            tbdr_encode_texels(formats[f], color, 1, texel);
            tbdr_decode_texels(formats[f], texel, 1, test_texel(&expected, x, y, 0));
        }
        assert_images_match(&actual, &expected, 0, tbdr_get_format_info(formats[f])->name);
        test_free_image(&actual);
        test_free_image(&expected);
        tbdr_destroy_device(device);
    }
}

/* ---- Faults ---- */

TBDR_STATIC_COMPUTE_SHADER(mistaken) {
    vuint flag = vuint(0);
    vstore(0, vglobal_id(0), 1);
    if (vworkgroup_id(0) != 2) return;
    switch (vuniform(given, a)) {
    case 0:
        VIF (vne(vlocal_index(), 13)) vbarrier();
        break;
    case 1:
        if (vsubgroup_id() != 0) vbarrier();
        break;
    case 2:
        if (vsubgroup_id() != 2) vbarrier();
        break;
    case 3:
        for (uint32_t n = 0; n < 2 + vsubgroup_id() % 2; n++) vbarrier();
        break;
    case 4:
        VWHILE (veq(flag, 0)) vatomic_load(flag, 0, 3 * 32);
        break;
    case 5: vstore(2, 0, 0); break;
    case 6: vimage_store(0, 0, 0, 0); break;
    default:
        if (vsubgroup_id() == 1) vbarrier();
        if (vsubgroup_id() != 1) vbarrier();
    }
}

TEST(a_partial_barrier_or_an_endless_wait_faults_and_names_its_place) {
    static const char *const words[] = {"only some lanes",
                                        "only part of the workgroup",
                                        "only part of the workgroup",
                                        "only part of the workgroup",
                                        "only for an earlier workgroup",
                                        "tbdr_set_storage_buffer",
                                        "tbdr_set_storage_texture",
                                        "a different barrier"};
    tbdr_device *device = test_device(&(tbdr_device_desc){.loop_limit = 50, .threads = 3});
    launch job = {
        &mistaken, {32}, {40}, .buffers = {zeros(device, 2000), test_buffer(device, "kept", "\7\0\0", 4)}};
    for (uint32_t n = 0; n < TEST_COUNT_OF(words); n++) {
        job.numbers[0] = n;
        assert_int_equal(try_launch(device, &job), TBDR_ERROR_SHADER_FAULT);
        const char *message = tbdr_error_message(device);
        if (!strstr(message, words[n]) || !strstr(message, "test_compute.c:") ||
            !strstr(message, "(2, 0, 0)"))
            test_fail("mistake %u gave: %s", n, message);
        tbdr_clear_error(device);
        assert_words(device, job.buffers[0], WORDS(0, 0, 0));
        assert_words(device, job.buffers[1], WORDS(7));
        run_launch(device, &(launch){&pass_around, {32}, {4}, 32, .buffers = {job.buffers[0]}});
        tbdr_write_buffer(device, job.buffers[0], sizeof(uint32_t[96]), "\0\0\0", 4);
    }
    tbdr_destroy_device(device);
}

/* ---- Validation ---- */

TBDR_STATIC_VERTEX_SHADER(other_stage) {}

TEST(a_bad_pipeline_is_refused) {
    tbdr_device *device = test_device(NULL);
    tbdr_pipeline pipeline;
#define CREATE(...) \
    tbdr_create_compute_pipeline(device, &pipeline, &(tbdr_compute_pipeline_desc){__VA_ARGS__})
    assert_refused(device, CREATE(.label = "none"), SHADER);
    assert_refused(device, CREATE(.compute = &other_stage), SHADER);
    assert_refused(device, CREATE(.compute = &ramp, .workgroup_size = {16, 17}), LIMIT);
    assert_refused(device, CREATE(.compute = &ramp, .workgroup_size = {1u << 22, 1u << 21, 1u << 21}), LIMIT);
    assert_refused(device, CREATE(.compute = &ramp, .workgroup_memory_bytes = 32772), LIMIT);
    assert_refused(device, CREATE(.compute = &ramp, .workgroup_memory_bytes = 6), ALIGNMENT);
    assert_refused(device, CREATE(.compute = &ramp, .registers = 257), LIMIT);
    assert_refused(device, tbdr_create_compute_pipeline(device, &pipeline, NULL), NULL_ARGUMENT);
    assert_int_equal(pipeline.id, 0);
    tbdr_destroy_device(device);
}

TEST(a_bad_command_refuses_its_whole_pass) {
    tbdr_device *device = test_device(NULL);
    const tbdr_texture color = test_texture(device, &(tbdr_texture_desc){.width = 4, .height = 4});
    const tbdr_texture depth = test_texture(
        device, &(tbdr_texture_desc){.width = 4, .height = 4, .format = TBDR_FORMAT_DEPTH32FLOAT});
    const tbdr_texture sampled_only =
        test_texture(device, &(tbdr_texture_desc){.width = 4, .height = 4, .usage = TBDR_USAGE_SAMPLED});
    const tbdr_pipeline drawing = test_pipeline(device, &(tbdr_render_pipeline_desc){.vertex = &other_stage});
    assert_refused(device, tbdr_dispatch(device, 1, 1, 1), NO_PASS);
    assert_refused(device, tbdr_end_compute_pass(device), NO_PASS);
    assert_refused(device, try_launch(device, &(launch){&ramp, .grid = {1, 65536}}), LIMIT);
    assert_refused(device, try_launch(device, &(launch){&ramp, .image = depth}), USAGE);
    assert_refused(device, try_launch(device, &(launch){&ramp, .image = sampled_only}), USAGE);
    assert_refused(device, try_launch(device, &(launch){&ramp, .image = {12345}}), BAD_HANDLE);

    tbdr_begin_compute_pass(device, NULL);
    assert_refused(device, tbdr_dispatch(device, 1, 1, 1), NO_PIPELINE);
    assert_refused(device, tbdr_set_pipeline(device, drawing), NO_PIPELINE);
    assert_refused(device, tbdr_set_storage_texture(device, 4, color, 0), LIMIT);
    assert_refused(device, tbdr_set_storage_texture(device, 0, color, 1), OUT_OF_RANGE);
    assert_refused(device, tbdr_draw(device, 3, 1, 0, 0), NO_PASS);
    assert_refused(device, tbdr_begin_compute_pass(device, NULL), PASS_OPEN);
    assert_int_equal(tbdr_end_compute_pass(device), TBDR_ERROR_NO_PIPELINE);
    assert_int_equal(tbdr_get_frame_stats(device)->pass_count, 0);
    tbdr_destroy_device(device);
}

TEST(each_dispatch_of_a_pass_has_its_own_bill_and_sees_the_one_before) {
    tbdr_device *device = test_device(NULL);
    const tbdr_buffer buffers[] = {test_buffer(device, "a", "\5\0\0", 4), zeros(device, 1), zeros(device, 1)};
    tbdr_pipeline pipeline;
    CREATE(.label = "copy", .compute = &copy_strided);
    tbdr_begin_compute_pass(device, &(tbdr_compute_pass_desc){.label = "relay"});
    tbdr_set_pipeline(device, pipeline);
    for (uint32_t n = 0; n < 2; n++) {
        tbdr_set_storage_buffer(device, 0, buffers[n], 0);
        tbdr_set_storage_buffer(device, 1, buffers[n + 1], 0);
        tbdr_dispatch(device, 1, 1, 1);
    }
    tbdr_dispatch(device, 5, 0, 5);
    assert_int_equal(tbdr_end_compute_pass(device), TBDR_OK);
    const tbdr_frame_stats *frame = tbdr_get_frame_stats(device);
    assert_int_equal(frame->pass_count, 3);
    assert_string_equal(frame->passes[1].label, "relay/copy");
    assert_int_equal(frame->passes[1].dram.total.read_bytes, 64);
    assert_int_equal(COUNT(&frame->passes[2], WORKGROUPS), 0);
    assert_words(device, buffers[2], WORDS(5));
    tbdr_destroy_device(device);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_invocation_of_a_3d_grid_knows_its_place),
        cmocka_unit_test(lanes_in_one_line_share_a_request),
        cmocka_unit_test(words_outside_a_buffer_read_zero_and_are_not_written),
        cmocka_unit_test(atomics_go_lane_after_lane_on_storage_and_workgroup_memory),
        cmocka_unit_test(a_column_conflicts_unless_its_rows_are_padded),
        cmocka_unit_test(a_barrier_makes_every_group_see_the_others_writes),
        cmocka_unit_test(an_observer_hears_each_group_begin_and_resume),
        cmocka_unit_test(a_storage_texture_holds_what_its_format_can),
        cmocka_unit_test(a_partial_barrier_or_an_endless_wait_faults_and_names_its_place),
        cmocka_unit_test(a_bad_pipeline_is_refused),
        cmocka_unit_test(a_bad_command_refuses_its_whole_pass),
        cmocka_unit_test(each_dispatch_of_a_pass_has_its_own_bill_and_sees_the_one_before),
    };
    return RUN_TESTS(tests, argc, argv);
}
