/* Captures, without their gzip wrapping. What is accepted is drawn twice, on a device that its frame's number
 * chooses. Limits on memory and work keep each input quick. */
#include <stdlib.h>

#include <tbdr/work_limit.h>

#include "base/bits.h"
#include "capture/player.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);
const char *
__asan_default_options(void); /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* A large allocation fails, as it may on any host. */
const char *__asan_default_options(void) { return "allocator_may_return_null=1:max_allocation_size_mb=64"; }

enum { MAX_SIDE = 256, L2_BYTES = 16384 };

static void shrink_texture(void *user, tbdr_texture_desc *desc) {
    (void)user;
    desc->width = min_u32(desc->width, MAX_SIDE);
    desc->height = min_u32(desc->height, MAX_SIDE);
}

static void draw(const opened_capture *capture, size_t choice) {
    /* The L2s that persist have the shapes that the seeds were captured with. */
    static const tbdr_profile profiles[] = {
        {.l2_bytes = L2_BYTES},
        {.l2_bytes = L2_BYTES, .compression = TBDR_COMPRESSION_BLOCKS, .transaction_elimination = true},
        {.l2_bytes = L2_BYTES,
         .compression = TBDR_COMPRESSION_LINES,
         .transaction_elimination = true,
         .l2_persist = true},
        {TBDR_ARCH_IMR, .l2_bytes = L2_BYTES, .compression = TBDR_COMPRESSION_LINES, .l2_persist = true,
         .line_bytes = 128, .l2_ways = 16, .sectors = true},
        {TBDR_ARCH_TBR, .l2_bytes = L2_BYTES, .bin_memory_bytes = 16384, .low_resolution_depth = true},
    };
    tbdr_device_desc desc = {profiles[choice % COUNT_OF(profiles)], .threads = 1, .loop_limit = 64,
                             .general_paths_only = choice / COUNT_OF(profiles) % 2};
    desc.profile.memory_bytes = 4 << 20;
    tbdr_device *device;
    if (tbdr_create_device(&device, &desc) != TBDR_OK) abort();
    tbdr_set_work_limit(device, 100000);
    tbdr_set_hooks(device, &(tbdr_hooks){.edit_texture = shrink_texture});
    capture_player *const player = player_create(capture, device);
    if (player && player_draw(player)) player_draw(player);
    player_destroy(player);
    tbdr_destroy_device(device);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    opened_capture capture;
    capture_refusal refusal;
    if (capture_open(&capture, (tbdr_bytes){data, size_bytes}, &refusal))
        draw(&capture, (size_t)(capture.origin.frame % 10));
    else if (!*refusal.message)
        abort();
    capture_close(&capture);
    return 0;
}
