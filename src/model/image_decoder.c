/* stb_image, kept private and on a budget.
 *
 * It believes the lengths that a file states, so its allocations are capped at what an honest image of the
 * measured size could need. It also reads zeros past the end of a cut file, so the reads are watched. */
#include "model/image_decoder.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The parts of stb that we leave out are still declared. */
#pragma GCC diagnostic ignored "-Wunused-function"

/* stb's allocation hooks take no argument of ours. */
static _Thread_local size_t largest_allocation_bytes;

static void *allocate(size_t size_bytes) {
    return size_bytes <= largest_allocation_bytes ? calloc(size_bytes ? size_bytes : 1, 1) : NULL;
}

static void *reallocate(void *memory, size_t size_bytes) {
    return size_bytes && size_bytes <= largest_allocation_bytes ? realloc(memory, size_bytes) : NULL;
}

#define STBI_MALLOC allocate
#define STBI_REALLOC reallocate
#define STBI_FREE free
#define STBI_NO_SIMD /* one decoder, so the same texels on every CPU */
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_FAILURE_USERMSG
#define STB_IMAGE_STATIC
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

enum { DECODER_STATE_BYTES = 1 << 20 };

typedef struct image_stream {
    const char *at;
    size_t left_bytes;
    bool overran;
} image_stream;

static size_t advance(image_stream *stream, int wanted_bytes) {
    const size_t taken =
        (size_t)wanted_bytes < stream->left_bytes ? (size_t)wanted_bytes : stream->left_bytes;
    stream->at += taken;
    stream->left_bytes -= taken;
    return taken;
}

static int stream_read(void *user, char *out, int wanted_bytes) {
    image_stream *stream = user;
    const size_t taken = advance(stream, wanted_bytes);
    if (taken) memcpy(out, stream->at - taken, taken);
    stream->overran |= taken == 0 && wanted_bytes > 0;
    return (int)taken;
}

static void stream_skip(void *user, int bytes) { advance(user, bytes); }

static int stream_ended(void *user) { return ((const image_stream *)user)->left_bytes == 0; }

bool image_decoder_measure(const void *data, size_t size_bytes, model_image *image) {
    int width, height, channels;
    largest_allocation_bytes = DECODER_STATE_BYTES;
    if (size_bytes > INT_MAX || !stbi_info_from_memory(data, (int)size_bytes, &width, &height, &channels))
        return false;
    image->width = (uint32_t)width;
    image->height = height < 0 ? -(uint32_t)height : (uint32_t)height; /* a BMP stored top row first */
    return image->width > 0 && image->height > 0;
}

const char *image_decoder_decode(const void *data, size_t size_bytes, model_image *image) {
    /* At most 8 bytes a texel, in rows padded to a JPEG block, in a buffer that grows by doubling. */
    largest_allocation_bytes =
        DECODER_STATE_BYTES + 2 * (size_bytes + 8 * ((size_t)image->width + 32) * (image->height + 32));
    image_stream stream = {.at = data, .left_bytes = size_bytes};
    const stbi_io_callbacks callbacks = {stream_read, stream_skip, stream_ended};
    int width, height, channels;
    image->rgba = stbi_load_from_callbacks(&callbacks, &stream, &width, &height, &channels, 4);
    if (image->rgba && !stream.overran && (uint32_t)width == image->width &&
        (uint32_t)height == image->height)
        return NULL;
    const char *reason = image->rgba ? NULL : stbi_failure_reason();
    free(image->rgba);
    image->rgba = NULL;
    if (stream.overran) return "the file ends early";
    return reason && *reason ? reason : "the file is damaged";
}
