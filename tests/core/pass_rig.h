/* For tests of a pass's area and commands: devices with each mechanism, and a pipeline that paints. */
#ifndef TESTS_CORE_PASS_RIG_H
#define TESTS_CORE_PASS_RIG_H

#include <stdlib.h>
#include <string.h>
#include <tbdr/shader.h>

#include "support/full_screen.h"

static const tbdr_profile rig_profiles[] = {
    {.arch = TBDR_ARCH_TBDR},
    {.arch = TBDR_ARCH_TBR, .tile_size = 32, .parameter_buffer_bytes = 4096},
    {.arch = TBDR_ARCH_IMR},
    {.arch = TBDR_ARCH_IMR, .compression = TBDR_COMPRESSION_LINES, .sectors = true, .line_bytes = 128},
    {.tile_size = 8,
     .compression = TBDR_COMPRESSION_LINES,
     .l2_persist = true,
     .transaction_elimination = true},
    {.compression = TBDR_COMPRESSION_BLOCKS,
     .transaction_elimination = true,
     .vertices_by_index = true,
     .hierarchical_lists = true},
    {.deferred_vertex_shading = true, .low_resolution_depth = true},
    {.arch = TBDR_ARCH_TBR, .bin_memory_bytes = 16384, .low_resolution_depth = true},
};

/* Runs `frame` on each of those devices: plainly, and then with shortcuts and threads, for the same
 * counts. */
static inline void on_every_device(void (*frame)(tbdr_device *device)) {
    for (size_t i = 0; i < TEST_COUNT_OF(rig_profiles); i++) {
        tbdr_frame_stats *stats[2];
        for (uint32_t fast = 0; fast < 2; fast++) {
            tbdr_device *device = test_device(&(tbdr_device_desc){
                .profile = rig_profiles[i], .threads = 1 + fast, .general_paths_only = !fast});
            frame(device);
            assert_device_ok(device);
            stats[fast] = test_copy_stats(device);
            tbdr_destroy_device(device);
        }
        assert_stats_equal(stats[1], stats[0], "with shortcuts");
        free(stats[0]);
        free(stats[1]);
    }
}

TBDR_STATIC_FRAGMENT_SHADER(rig_green) { vout_color(0, vvec4(0.0f, 1.0f, 0.0f, 1.0f)); }

/* Three vertices paint all of the viewport green, halfway through its depths. */
static inline tbdr_pipeline green_pipeline(tbdr_device *device, tbdr_depth_state depth) {
    tbdr_render_pipeline_desc desc = full_screen_pipeline(&rig_green);
    desc.depth = depth;
    return test_pipeline(device, &desc);
}

static inline tbdr_traffic last_stream(const tbdr_device *device, tbdr_stream stream) {
    return test_last_pass(device)->dram.streams[stream];
}

static inline bool is_in(tbdr_rect rect, uint32_t x, uint32_t y) {
    return x - rect.x < rect.width && y - rect.y < rect.height;
}

/* Compares the first `channels` channels of every sample of a layer. */
static inline void assert_rect_in(tbdr_device *device, tbdr_texture texture, uint32_t layer,
                                  uint32_t channels, tbdr_rect rect, const float *inside,
                                  const float *outside) {
    test_image image = test_read_image(device, texture, 0, layer);
    for (uint32_t sample = 0; sample < image.samples; sample++)
        for (uint32_t y = 0; y < image.height; y++)
            for (uint32_t x = 0; x < image.width; x++)
                if (memcmp(test_texel(&image, x, y, sample), is_in(rect, x, y) ? inside : outside,
                           channels * sizeof(float)) != 0)
                    test_fail("pixel %u,%u of layer %u begins %g, %g", x, y, layer,
                              (double)test_texel(&image, x, y, sample)[0],
                              (double)test_texel(&image, x, y, sample)[1]);
    test_free_image(&image);
}

#endif
