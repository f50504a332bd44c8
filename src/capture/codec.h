/* How values lie in a capture. Each code_ function both writes and reads, as its codec says, so the two
 * cannot disagree. Nothing depends on how the compiler lays out a struct.
 *
 * A whole number takes 7 bits a byte, low bits first, and the top bit says that more follow. A float is its 4
 * bytes, low byte first. Bytes and text follow their length, and text ends with a zero.
 *
 * A reader trusts nothing. After its first failure a codec writes nothing and reads zeros, so a caller need
 * check only once. */
#ifndef TBDR_CAPTURE_CODEC_H
#define TBDR_CAPTURE_CODEC_H

#include <tbdr/snapshot.h>
#include <tbdr/tbdr.h>

/* A capture begins with these bytes, its version and a frame_origin. A release that adds a command, a field
 * or an enum's value raises the version, and reads the addition only where `version` is high enough. */
#define CAPTURE_MAGIC "tbdr capture\n"
enum { CAPTURE_VERSION = 1 };

enum { CAPTURE_MAX_BYTES = 0x7fffffff, CAPTURE_MAX_OBJECTS = 1 << 20, CAPTURE_MAX_TEXT_BYTES = 2048 };

typedef enum handle_kind {
    HANDLE_BUFFER,
    HANDLE_TEXTURE,
    HANDLE_SAMPLER,
    HANDLE_SHADER,
    HANDLE_PIPELINE
} handle_kind;

/* The device's name for an object of any kind. Set `id` to 0 before `shader`, which may be shorter. */
typedef union any_handle {
    uint64_t id;
    const tbdr_shader *shader;
} any_handle;

typedef struct codec {
    bool reads;
    uint32_t version;
    const char *failure; /* null, or words that follow "the capture" */

    uint8_t *written; /* from malloc() */
    size_t capacity;
    const uint8_t *source; /* what a reader reads */
    size_t size_bytes;     /* of either */
    size_t position;       /* a reader's */

    /* A capture knows an object by a number, from 1. This writes or reads the number of a handle. */
    void (*code_handle)(struct codec *c, handle_kind kind, any_handle *handle);
    void *user;
} codec;

extern const char codec_no_memory[], codec_cut_short[], codec_too_large[];

void codec_fail(codec *c, const char *failure);

/* Empties a writer, and forgets its failure. */
void codec_rewind(codec *c);

/* Each moves bytes with no length before them. The second returns null on failure. */
void codec_put(codec *c, const void *bytes, uint64_t size_bytes);
const uint8_t *codec_take(codec *c, uint64_t size_bytes);

/* Returns what it wrote or read. */
uint64_t code_number(codec *c, uint64_t value, uint64_t largest);

/* For a variable of an enum's or an unsigned type. */
#define CODE_UP_TO(c, variable, largest) \
    ((variable) = (__typeof__(variable))code_number(c, (uint64_t)(variable), largest))

/* Null and empty text are the same, and are read as null. */
typedef const char *nullable_text;

/* Each is named for its type, so that a table of types leads to them. What is read points into the source. */
void code_bool(codec *c, bool *value);
void code_uint8_t(codec *c, uint8_t *value);
void code_uint32_t(codec *c, uint32_t *value);
void code_uint64_t(codec *c, uint64_t *value);
void code_int32_t(codec *c, int32_t *value);
void code_float(codec *c, float *value);
void code_tbdr_bytes(codec *c, tbdr_bytes *bytes);
void code_nullable_text(codec *c, nullable_text *text);

#define CODE_EACH(c, type, array) \
    for (size_t i_ = 0; i_ < sizeof(array) / sizeof(type); i_++) code_##type(c, &(array)[i_])

#endif
