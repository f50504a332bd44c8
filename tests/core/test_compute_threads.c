/* On any number of threads, with or without shortcuts or an observer, a dispatch equals a plain loop over its
 * workgroups, and has the same counters. */
#include "compute_rig.h"
#include "support/counting_heap.h"
#include "support/trace.h"

enum { WORDS = 1 << 15, SIZE = 24 };

/* Invocation i adds `i` to the four words at i x a + b of slot 0, and stores some of them at i x c + d of
 * slot 1. When both slots name one buffer, that makes every kind of dependence between workgroups. */
TBDR_STATIC_COMPUTE_SHADER(shuffle_words) {
    const vuint i = vglobal_id(0), to = vfma(i, vuniform(given, c), vuniform(given, d));
    const vuint from = vfma(i, vuniform(given, a), vuniform(given, b)), first_word = vload(vuint, 0, from);
    const vuvec4 words = vload(vuvec4, 0, from);
    vbarrier();
    if (vuniform(given, c) % 4 == 0) {
        vstore(1, to, vuvec4(vadd(words.x, i), vadd(words.y, i), vadd(words.z, i), vadd(words.w, i)));
    } else {
        vstore(1, to, vadd(first_word, i));
    }
}

static void shuffle_in_plain_c(const launch *job, const uint32_t *from, uint32_t *to) {
    const uint32_t *const numbers = job->numbers, stored = numbers[2] % 4 == 0 ? 4 : 1;
    for (uint32_t first = 0; first < job->grid[0] * SIZE; first += SIZE) {
        uint32_t held[SIZE][4];
        for (uint32_t n = 0; n < 4 * SIZE; n++) {
            const uint64_t at = (uint64_t)((first + n / 4) * numbers[0] + numbers[1]) + n % 4;
            held[n / 4][n % 4] = (at < WORDS ? from[at] : 0) + first + n / 4;
        }
        for (uint32_t n = 0; n < 4 * SIZE; n++) {
            const uint64_t at = (uint64_t)((first + n / 4) * numbers[2] + numbers[3]) + n % 4;
            if (n % 4 < stored && at < WORDS) to[at] = held[n / 4][n % 4];
        }
    }
}

static launch random_shuffle(test_random *random) {
    static const uint32_t steps[] = {0, 1, 1, 2, 4, 4, 8, 16, 19, UINT32_MAX},
                          starts[] = {0, 0, 0, 3, 4, 24, 2000, 20000};
    launch job = {&shuffle_words, {SIZE}, .grid = {random_between(random, 1, 1200)}};
    for (uint32_t n = 0; n < 4; n += 2) {
        job.numbers[n] = RANDOM_PICK(random, steps);
        job.numbers[n + 1] = RANDOM_PICK(random, starts);
    }
    return job;
}

static uint32_t initial[WORDS], expected[WORDS];

/* Returns a copy of the frame's counters. */
static tbdr_frame_stats *check_shuffle(launch job, bool in_place, tbdr_device_desc desc, bool observed) {
    tbdr_device *device = test_device(&desc);
    transfer_trace trace = {0};
    const tbdr_observer observer = trace_observer(&trace);
    job.buffers[0] = test_buffer(device, "from", initial, sizeof initial);
    job.buffers[1] = in_place ? job.buffers[0] : test_buffer(device, "to", initial, sizeof initial);
    tbdr_set_observer(device, observed ? &observer : NULL);
    run_launch(device, &job);
    if (observed) assert_trace_sums_to_ledger(&trace, tbdr_get_frame_stats(device), "shuffle");
    tbdr_frame_stats *stats = tbdr_copy_frame_stats(tbdr_get_frame_stats(device));
    assert_words(device, job.buffers[1], expected, WORDS);
    trace_free(&trace);
    tbdr_destroy_device(device);
    return stats;
}

TEST(workgroups_behave_as_if_run_in_order) {
    for (uint32_t seed = 0; seed < test_seed_count(100); seed++) {
        test_random random = {seed};
        const launch job = random_shuffle(&random);
        const bool in_place = seed % 3 != 0;
        const tbdr_profile profile = {.l2_bytes = 32 << 10, .line_bytes = seed % 4 ? 64 : 128};
        for (uint32_t n = 0; n < WORDS; n++) expected[n] = initial[n] = random_bits(&random);
        shuffle_in_plain_c(&job, in_place ? expected : initial, expected);
        tbdr_frame_stats *plain = check_shuffle(
            job, in_place, (tbdr_device_desc){profile, .threads = 1, .general_paths_only = true}, true);
        for (uint32_t threads = 2; threads <= 7; threads += 5) {
            tbdr_frame_stats *fast =
                check_shuffle(job, in_place, (tbdr_device_desc){profile, .threads = threads}, false);
            assert_stats_equal(fast, plain, "on threads");
            free(fast);
        }
        free(plain);
    }
}

/* The first workgroups keep to themselves, so the host has begun in parallel by the time the atomics come. */
TBDR_STATIC_COMPUTE_SHADER(take_tickets) {
    vuint ticket = vuint(0);
    if (vworkgroup_id(0) >= vuniform(given, a)) vatomic_fetch(ticket, VATOMIC_ADD, 0, 0, 1);
    vstore(1, vglobal_id(0), ticket);
    vstore(2, 0, vglobal_id(0));
}

TEST(atomics_come_in_order_and_the_highest_invocation_wins_a_collision) {
    for (uint32_t quiet = 100; quiet <= 128; quiet += 28) {
        tbdr_device *device = test_device(&(tbdr_device_desc){.threads = 2});
        const launch job = {&take_tickets,
                            {256},
                            {128},
                            .numbers = {quiet},
                            .buffers = {test_buffer(device, "next", NULL, 4),
                                        test_buffer(device, "tickets", NULL, sizeof expected),
                                        test_buffer(device, "last", NULL, 4)}};
        assert_int_equal(run_launch(device, &job)->counters[TBDR_COUNTER_ATOMICS], WORDS - quiet * 256);
        for (uint32_t n = 0; n < WORDS; n++) expected[n] = n < quiet * 256 ? 0 : n - quiet * 256;
        assert_words(device, job.buffers[1], expected, WORDS);
        assert_words(device, job.buffers[2], (const uint32_t[]){WORDS - 1}, 1);
        tbdr_destroy_device(device);
    }
}

/* Each workgroup's row is the one above it, moved along and raised by one. */
TBDR_STATIC_COMPUTE_SHADER(cascade) {
    const vuint x = vlocal_id(0);
    const uint32_t y = vworkgroup_id(0);
    vimage_store(0, x, y, vadd(vimage_load(vuint, 0, vand(vadd(x, 1), 15), y - 1), vadd(x, 1)));
}

TEST(a_workgroup_sees_the_texels_that_earlier_ones_stored) {
    tbdr_device *device = test_device(&(tbdr_device_desc){.threads = 3});
    const tbdr_texture_desc desc = {.width = 16, .height = 160, .format = TBDR_FORMAT_R32UINT};
    const launch job = {&cascade, {16}, {160}, .image = test_texture(device, &desc)};
    run_launch(device, &job);
    test_image image = test_read_image(device, job.image, 0, 0);
    for (uint32_t x = 0; x < 16; x++)
        assert_near(test_texel(&image, x, 159, 0)[0], 10.0 * (16 * 17 / 2.0), 0);
    test_free_image(&image);
    tbdr_destroy_device(device);
}

TEST(running_out_of_memory_at_any_point_is_an_error_and_leaks_nothing) {
    for (uint32_t n = 0; n < WORDS; n++) initial[n] = expected[n] = n;
    launch job = {&shuffle_words, {SIZE}, {50}, .numbers = {4, 0, 8, 0}};
    shuffle_in_plain_c(&job, initial, expected);
    for (size_t nth = 1, reached = 1; reached; nth++) {
        counting_heap heap = {0};
        tbdr_device *device =
            test_device(&(tbdr_device_desc){.threads = 2, .allocator = counting_allocator(&heap)});
        job.buffers[0] = test_buffer(device, "from", initial, sizeof initial);
        job.buffers[1] = test_buffer(device, "to", initial, sizeof initial);
        heap.refused_request = atomic_load(&heap.requests) + nth;
        const tbdr_error error = try_launch(device, &job);
        reached = atomic_load(&heap.requests) >= heap.refused_request;
        heap.refused_request = 0;
        if (error != TBDR_OK) {
            assert_int_equal(error, TBDR_ERROR_OUT_OF_MEMORY);
            tbdr_clear_error(device);
            tbdr_write_buffer(device, job.buffers[1], 0, initial, sizeof initial);
            run_launch(device, &job);
        }
        assert_words(device, job.buffers[1], expected, WORDS);
        tbdr_destroy_device(device);
        assert_int_equal(atomic_load(&heap.live_bytes), 0);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(workgroups_behave_as_if_run_in_order),
        cmocka_unit_test(atomics_come_in_order_and_the_highest_invocation_wins_a_collision),
        cmocka_unit_test(a_workgroup_sees_the_texels_that_earlier_ones_stored),
        cmocka_unit_test(running_out_of_memory_at_any_point_is_an_error_and_leaks_nothing),
    };
    return RUN_TESTS(tests, argc, argv);
}
