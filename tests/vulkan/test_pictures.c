/* Each frame of support/frames.c gives lavapipe's picture. */
#include <stdlib.h>

#include "support/frames.h"

/* Vulkan lets two devices round an interpolated colour, and an average of samples, differently. */
enum { TOLERANCE = 2 };

TEST(every_frame_agrees_with_lavapipe) {
    for (const test_frame *frame = test_frames; frame->name; frame++) {
        gpu *const ours = gpu_open("tbdr", true), *const theirs = gpu_open("llvmpipe", false);
        const uint8_t *const actual = (const uint8_t *)draw_test_frame(ours, frame);
        const uint8_t *const expected = (const uint8_t *)draw_test_frame(theirs, frame);
        uint32_t unlike_the_corner = 0;
        for (uint32_t i = 0; i < 4 * PIXELS; i++) {
            if (abs(actual[i] - expected[i]) > TOLERANCE)
                test_fail("%s: channel %u of pixel %u,%u is %u, not %u", frame->name, i % 4, i / 4 % WIDTH,
                          i / 4 / WIDTH, actual[i], expected[i]);
            unlike_the_corner += expected[i] != expected[i % 4];
        }
        assert_true(unlike_the_corner > PIXELS / 4);
        gpu_close(ours);
        gpu_close(theirs);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_frame_agrees_with_lavapipe)};
    return RUN_TESTS(tests, argc, argv);
}
