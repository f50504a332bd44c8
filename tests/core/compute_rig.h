/* One dispatch on a test's buffers, which take the slots from 0. */
#ifndef TESTS_CORE_COMPUTE_RIG_H
#define TESTS_CORE_COMPUTE_RIG_H

#include <stdlib.h>
#include <tbdr/shader.h>

#include "support/testing.h"

typedef struct launch {
    const tbdr_shader *shader;
    uint32_t size[3];
    uint32_t grid[3]; /* [1 each] */
    uint32_t shared_words;
    uint32_t numbers[4]; /* the uniforms */
    tbdr_buffer buffers[3];
    tbdr_texture image;
    tbdr_texture sampled;
} launch;

typedef struct launch_numbers {
    uint32_t a, b, c, d;
} launch_numbers;
TBDR_UNIFORMS(given, launch_numbers, 0);

static inline tbdr_error try_launch(tbdr_device *device, const launch *job) {
    const tbdr_compute_pipeline_desc desc = {.label = "kernel",
                                             .compute = job->shader,
                                             .workgroup_size = {job->size[0], job->size[1], job->size[2]},
                                             .workgroup_memory_bytes = 4 * job->shared_words};
    tbdr_pipeline pipeline;
    tbdr_error error = tbdr_create_compute_pipeline(device, &pipeline, &desc);
    if (!error) error = tbdr_begin_compute_pass(device, &(tbdr_compute_pass_desc){.label = "test"});
    if (!error) {
        tbdr_set_pipeline(device, pipeline);
        tbdr_set_uniforms(device, 0, job->numbers, sizeof job->numbers);
        for (uint32_t slot = 0; slot < TEST_COUNT_OF(job->buffers); slot++)
            if (job->buffers[slot].id) tbdr_set_storage_buffer(device, slot, job->buffers[slot], 0);
        tbdr_set_storage_texture(device, 0, job->image, 0);
        tbdr_set_texture(device, 0, job->sampled, (tbdr_sampler){0});
        tbdr_dispatch(device, job->grid[0] + !job->grid[0], job->grid[1] + !job->grid[1],
                      job->grid[2] + !job->grid[2]);
        error = tbdr_end_compute_pass(device);
    }
    tbdr_destroy_pipeline(device, pipeline);
    return error;
}

/* Returns the dispatch's counters. */
static inline const tbdr_pass_stats *run_launch(tbdr_device *device, const launch *job) {
    try_launch(device, job);
    assert_device_ok(device);
    return test_last_pass(device);
}

static inline void assert_words(tbdr_device *device, tbdr_buffer buffer, const uint32_t *expected,
                                size_t count) {
    uint32_t *words = test_allocate(count + 1, sizeof *words);
    assert_int_equal(tbdr_inspect_buffer(device, buffer, 0, words, count * sizeof *words), TBDR_OK);
    for (size_t n = 0; n < count; n++)
        if (words[n] != expected[n]) test_fail("word %zu is %u, not %u", n, words[n], expected[n]);
    free(words);
}

#endif
