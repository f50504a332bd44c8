#include "capture/codec.h"

#include <stdlib.h>
#include <string.h>

const char codec_no_memory[] = "needs more memory than the host has";
const char codec_cut_short[] = "is cut short";
const char codec_too_large[] = "is larger than the limit of 2 GiB";

void codec_fail(codec *c, const char *failure) {
    if (!c->failure) c->failure = failure;
}

void codec_rewind(codec *c) {
    c->size_bytes = 0;
    c->failure = NULL;
}

void codec_put(codec *c, const void *bytes, uint64_t size_bytes) {
    if (size_bytes > CAPTURE_MAX_BYTES - c->size_bytes) codec_fail(c, codec_too_large);
    if (c->failure || size_bytes == 0) return;
    const size_t needed = c->size_bytes + (size_t)size_bytes;
    if (needed > c->capacity) {
        const size_t capacity = needed + needed / 2;
        uint8_t *const grown = realloc(c->written, capacity);
        if (!grown) {
            codec_fail(c, codec_no_memory);
            return;
        }
        c->written = grown;
        c->capacity = capacity;
    }
    memcpy(c->written + c->size_bytes, bytes, (size_t)size_bytes);
    c->size_bytes = needed;
}

const uint8_t *codec_take(codec *c, uint64_t size_bytes) {
    if (size_bytes > c->size_bytes - c->position) codec_fail(c, codec_cut_short);
    if (c->failure) return NULL;
    c->position += (size_t)size_bytes;
    return c->source + c->position - size_bytes;
}

/* ---- Numbers ---- */

enum { DIGIT_BITS = 7, MORE_DIGITS = 1 << DIGIT_BITS, MAX_DIGITS = 10 };

static const char out_of_range[] = "has a number that is out of range";

static void write_number(codec *c, uint64_t value) {
    uint8_t digits[MAX_DIGITS];
    size_t count = 0;
    for (; value >= MORE_DIGITS; value >>= DIGIT_BITS) digits[count++] = (uint8_t)(value | MORE_DIGITS);
    digits[count++] = (uint8_t)value;
    codec_put(c, digits, count);
}

static uint64_t read_number(codec *c) {
    uint64_t value = 0;
    for (uint32_t shift = 0;; shift += DIGIT_BITS) {
        const uint8_t *const digit = codec_take(c, 1);
        if (digit && shift == 63 && *digit > 1) codec_fail(c, out_of_range);
        if (!digit || c->failure) return 0;
        value |= (uint64_t)(*digit % MORE_DIGITS) << shift;
        if (*digit < MORE_DIGITS) return value;
    }
}

uint64_t code_number(codec *c, uint64_t value, uint64_t largest) {
    if (c->reads)
        value = read_number(c);
    else
        write_number(c, value);
    if (value <= largest) return value;
    codec_fail(c, out_of_range);
    return 0;
}

void code_bool(codec *c, bool *value) { CODE_UP_TO(c, *value, 1); }
void code_uint8_t(codec *c, uint8_t *value) { CODE_UP_TO(c, *value, UINT8_MAX); }
void code_uint32_t(codec *c, uint32_t *value) { CODE_UP_TO(c, *value, UINT32_MAX); }
void code_uint64_t(codec *c, uint64_t *value) { CODE_UP_TO(c, *value, UINT64_MAX); }
void code_int32_t(codec *c, int32_t *value) {
    *value = (int32_t)code_number(c, (uint32_t)*value, UINT32_MAX);
}

/* Texels and buffers are kept as the host has them, so this must hold anyway. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a capture has the low byte first");

void code_float(codec *c, float *value) {
    if (!c->reads) {
        codec_put(c, value, sizeof *value);
        return;
    }
    const uint8_t *const bytes = codec_take(c, sizeof *value);
    *value = 0;
    if (bytes) memcpy(value, bytes, sizeof *value);
}

/* ---- Bytes and text ---- */

void code_tbdr_bytes(codec *c, tbdr_bytes *bytes) {
    if (!c->reads && !bytes->data) bytes->size_bytes = 0;
    CODE_UP_TO(c, bytes->size_bytes, CAPTURE_MAX_BYTES);
    if (c->reads)
        bytes->data = codec_take(c, bytes->size_bytes);
    else
        codec_put(c, bytes->data, bytes->size_bytes);
    if (c->failure) *bytes = (tbdr_bytes){0};
}

void code_nullable_text(codec *c, nullable_text *text) {
    size_t length = 0;
    while (!c->reads && *text && length < CAPTURE_MAX_TEXT_BYTES && (*text)[length]) length++;
    CODE_UP_TO(c, length, CAPTURE_MAX_TEXT_BYTES);
    if (!c->reads) {
        codec_put(c, *text, length);
        codec_put(c, "", 1);
        return;
    }
    const uint8_t *const bytes = codec_take(c, length + 1);
    if (bytes && memchr(bytes, 0, length + 1) != bytes + length)
        codec_fail(c, "has text of the wrong length");
    *text = c->failure || length == 0 ? NULL : (const char *)bytes;
}
