#include "capture_file/save.h"

#include <inttypes.h>
#include <stdlib.h>

#include <libdeflate.h>

#include "support/output.h"

/* A capture is mostly texels, which the higher levels shrink little more, and slowly. */
enum { COMPRESSION_LEVEL = 3 };

static bool save_compressed(const void *capture, size_t size_bytes, const char *path, problem *error) {
    struct libdeflate_compressor *const compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    const size_t room_bytes = libdeflate_gzip_compress_bound(compressor, size_bytes);
    void *const packed = compressor ? malloc(room_bytes) : NULL;
    const bool saved =
        packed ? output_save(path, packed,
                             libdeflate_gzip_compress(compressor, capture, size_bytes, packed, room_bytes),
                             error)
               : problem_out_of_memory(error);
    free(packed);
    libdeflate_free_compressor(compressor);
    return saved;
}

bool capture_save(const capture_keeper *keeper, const frame_origin *origin, const char *path,
                  problem *error) {
    codec c = {0};
    keeper_write(keeper, *origin, &c);
    const bool saved =
        c.failure ? problem_set(error, "the capture of frame %" PRIu64 " %s", origin->frame, c.failure)
                  : save_compressed(c.written, c.size_bytes, path, error);
    free(c.written);
    return saved;
}

attachment_path attachment_path_of(const char *pass, const char *attachment) {
    attachment_path path;
    snprintf(path.text, sizeof path.text, "%.127s.%.127s", pass, attachment);
    return path;
}
