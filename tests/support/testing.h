/* What most tests need: cmocka, seeded random numbers, a device that must not fail, and comparisons of
 * pictures and counters that name the first difference. */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <tbdr/tbdr.h>

#include "random.h"

#define TEST_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Defines a cmocka test that has no state. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Runs the tests, or those whose names match the program's argument, which may hold wildcards. */
#define RUN_TESTS(tests, argc, argv) \
    (cmocka_set_test_filter((argc) > 1 ? (argv)[1] : NULL), cmocka_run_group_tests(tests, NULL, NULL))

/* The exit status of a program that cannot run its tests here. */
enum { TEST_SKIPPED = 77 };

/* Fails the test with a message formatted as by printf. Unlike fail_msg(), it is known not to return. */
#define test_fail(...) test_fail_at(__FILE__, __LINE__, __VA_ARGS__)
_Noreturn void test_fail_at(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* cmocka 1.1.5's assert_float_equal passes NaN; this does not. */
#define assert_near(actual, expected, tolerance) \
    test_check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
void test_check_near(double actual, double expected, double tolerance, const char *what, const char *file,
                     int line);

/* As calloc, but it fails the test rather than return null. Release with free(). */
void *test_allocate(size_t count, size_t size_bytes) __attribute__((returns_nonnull));

/* Seeded tests run seeds 0 to this, less one: `usual` times $TBDR_TEST_EFFORT [1]. */
uint32_t test_seed_count(uint32_t usual);

/* ---- Devices. Each of these fails the test, with the device's message, if its call does. ---- */

/* Unlike the API, zero threads means one. `desc` may be null. */
tbdr_device *test_device(const tbdr_device_desc *desc);
tbdr_buffer test_buffer(tbdr_device *device, const char *label, const void *data, uint64_t size_bytes);
tbdr_texture test_texture(tbdr_device *device, const tbdr_texture_desc *desc);
tbdr_sampler test_sampler(tbdr_device *device, const tbdr_sampler_desc *desc);
tbdr_pipeline test_pipeline(tbdr_device *device, const tbdr_render_pipeline_desc *desc);

/* No call on the device has failed. */
#define assert_device_ok(device) test_check_device(device, __FILE__, __LINE__)
void test_check_device(const tbdr_device *device, const char *file, int line);

/* The call returned TBDR_ERROR_<id>, and the device kept that id with a message. Clears the error. */
#define assert_refused(device, call, id) test_check_refused(device, call, TBDR_ERROR_##id, __FILE__, __LINE__)
void test_check_refused(tbdr_device *device, tbdr_error returned, tbdr_error expected, const char *file,
                        int line);

/* The counters of the frame's latest pass. */
const tbdr_pass_stats *test_last_pass(const tbdr_device *device);

/* The frame's counters. Release them with free(). */
tbdr_frame_stats *test_copy_stats(const tbdr_device *device);

/* ---- Pictures ---- */

static inline uint32_t test_level_size(uint32_t size, uint32_t level) {
    return size >> level ? size >> level : 1;
}

typedef struct test_image {
    uint32_t width;
    uint32_t height;
    uint32_t samples;
    float *rgba; /* as tbdr_decode_texels() gives them; one whole image for each sample */
} test_image;

test_image test_new_image(uint32_t width, uint32_t height, uint32_t samples);
void test_free_image(test_image *image);

/* A whole level and layer of an uncompressed texture. Nothing is counted. */
test_image test_read_image(tbdr_device *device, tbdr_texture texture, uint32_t level, uint32_t layer);

static inline float *test_texel(const test_image *image, uint32_t x, uint32_t y, uint32_t sample) {
    return image->rgba + 4 * (((size_t)sample * image->height + y) * image->width + x);
}

/* Fails at the first pixel with a channel further than `tolerance` from the expected one. NaN equals NaN. */
void assert_images_match(const test_image *actual, const test_image *expected, float tolerance,
                         const char *what);

/* The same for every texel of a texture's first level and layer, against one colour. */
void assert_texture_filled(tbdr_device *device, tbdr_texture texture, const float rgba[4], float tolerance);

/* ---- Counters ---- */

/* Each fails at the first byte count, counter or lane figure that differs. */
void assert_dram_equal(const tbdr_dram *actual, const tbdr_dram *expected, const char *what);
void assert_stats_equal(const tbdr_frame_stats *actual, const tbdr_frame_stats *expected, const char *what);

#endif
