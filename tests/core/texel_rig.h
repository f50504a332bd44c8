/* What the tests of copies and of texture views share: devices that keep images in different ways, and
 * textures of known bytes. */
#ifndef TESTS_CORE_TEXEL_RIG_H
#define TESTS_CORE_TEXEL_RIG_H

#include <stdlib.h>
#include <string.h>

#include "support/testing.h"

static const tbdr_profile image_profiles[] = {
    {0},
    {.arch = TBDR_ARCH_TBR, .compression = TBDR_COMPRESSION_LINES, .transaction_elimination = true},
    {.compression = TBDR_COMPRESSION_BLOCKS, .transaction_elimination = true, .signature_size = 16},
    {.compression = TBDR_COMPRESSION_BLOCKS, .l2_persist = true, .sectors = true, .l2_bytes = 8192},
    {.arch = TBDR_ARCH_IMR},
    {.arch = TBDR_ARCH_IMR, .compression = true, .l2_persist = true, .sectors = true, .line_bytes = 128},
};

static inline tbdr_texture flat_texture(tbdr_device *device, tbdr_format format, uint32_t width,
                                        uint32_t height, const void *data) {
    return test_texture(
        device, &(tbdr_texture_desc){.width = width, .height = height, .format = format, .data = data});
}

/* Release it with free(). */
static inline uint8_t *noise_bytes(uint32_t seed, size_t size_bytes) {
    test_random random = {seed};
    uint8_t *const bytes = test_allocate(size_bytes, 1);
    for (size_t i = 0; i < size_bytes; i++) bytes[i] = (uint8_t)(random_bits(&random) >> 8);
    return bytes;
}

static inline void assert_texels(tbdr_device *device, tbdr_region region, const void *expected,
                                 size_t size_bytes) {
    uint8_t *const bytes = test_allocate(size_bytes, 1);
    tbdr_inspect_texture(device, &region, bytes, size_bytes);
    assert_device_ok(device);
    assert_memory_equal(bytes, expected, size_bytes);
    free(bytes);
}

#endif
