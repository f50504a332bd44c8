/* Turns text in any common encoding, with any line ends, into UTF-8 with '\n'.
 *
 * Nearly every file is plain ASCII, and some are hundreds of megabytes, so that case is recognised in one
 * sweep and mended in place. All others are rewritten character by character. */
#include <stdlib.h>
#include <string.h>

#include "model/input.h"

enum { BYTE_ORDER_MARK = 0xfeff, REPLACEMENT = 0xfffd, NO_BREAK_SPACE = 0xa0, DOS_END_OF_FILE = 0x1a };

typedef struct encoding {
    size_t unit_bytes;
    bool big_endian;
} encoding;

/* Without a mark, wide text shows itself by the zero half of its first two ASCII characters. */
static encoding detect_encoding(const uint8_t *bytes, size_t size) {
    if (size >= 4 && memcmp(bytes, "\377\376\0\0", 4) == 0) return (encoding){4, false};
    if (size >= 4 && memcmp(bytes, "\0\0\376\377", 4) == 0) return (encoding){4, true};
    if (size >= 2 && memcmp(bytes, "\377\376", 2) == 0) return (encoding){2, false};
    if (size >= 2 && memcmp(bytes, "\376\377", 2) == 0) return (encoding){2, true};
    if (size >= 4 && bytes[0] && !bytes[1] && bytes[2] && !bytes[3]) return (encoding){2, false};
    if (size >= 4 && !bytes[0] && bytes[1] && !bytes[2] && bytes[3]) return (encoding){2, true};
    return (encoding){1, false};
}

/* Windows-1252 differs from Latin-1, and so from Unicode, in 0x80 to 0x9f alone. */
static uint32_t from_windows_1252(uint8_t byte) {
    static const uint16_t differing[32] = {0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021,
                                           0x2c6,  0x2030, 0x160,  0x2039, 0x152,  0x8d,   0x17d,  0x8f,
                                           0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
                                           0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
    return byte >= 0x80 && byte < 0xa0 ? differing[byte - 0x80] : byte;
}

static bool is_character(uint32_t code) { return code <= 0x10ffff && (code < 0xd800 || code > 0xdfff); }

uint32_t input_next_character(const char **text) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)(*text)++;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4) return from_windows_1252(bytes[0]);
    const uint32_t more = bytes[0] >= 0xf0 ? 3 : bytes[0] >= 0xe0 ? 2 : 1;
    uint32_t code = bytes[0] & (0x3fu >> more);
    for (uint32_t i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return bytes[0];
        code = code << 6 | (bytes[i] & 0x3fu);
    }
    if (code < smallest[more] || !is_character(code)) return bytes[0];
    *text += more;
    return code;
}

static uint32_t next_unit(const char **text, encoding from) {
    uint32_t unit = 0;
    for (size_t i = 0; i < from.unit_bytes; i++)
        unit = unit << 8 | (uint8_t)(*text)[from.big_endian ? i : from.unit_bytes - 1 - i];
    *text += from.unit_bytes;
    return unit;
}

static uint32_t next_wide_character(const char **text, const char *end, encoding from) {
    const uint32_t unit = next_unit(text, from);
    if (from.unit_bytes == 2 && (unit & 0xfc00) == 0xd800 && *text < end) {
        const char *after = *text;
        const uint32_t low = next_unit(&after, from);
        if ((low & 0xfc00) != 0xdc00) return REPLACEMENT;
        *text = after;
        return 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff));
    }
    return is_character(unit) ? unit : REPLACEMENT;
}

static size_t put_utf8(uint32_t code, uint8_t *out) {
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    const size_t more = code >= 0x10000 ? 3 : code >= 0x800 ? 2 : code >= 0x80;
    out[0] = (uint8_t)(lead[more] | code >> 6 * more);
    for (size_t i = 1; i <= more; i++) out[i] = (uint8_t)(0x80 | (code >> 6 * (more - i) & 0x3f));
    return more + 1;
}

/* Returns the size of the result, which it writes unless `out` is null. A byte-order mark is dropped wherever
 * it stands, because joining files leaves some in the middle. */
static size_t transcode(const input_bytes *bytes, encoding from, uint8_t *out) {
    const char *text = bytes->data;
    const char *end = text + bytes->size_bytes - bytes->size_bytes % from.unit_bytes;
    size_t size = 0;
    while (text < end) {
        uint8_t unused[4];
        uint32_t code =
            from.unit_bytes == 1 ? input_next_character(&text) : next_wide_character(&text, end, from);
        if (code == NO_BREAK_SPACE) code = ' ';
        if (code != BYTE_ORDER_MARK) size += put_utf8(code, out ? out + size : unused);
    }
    return size;
}

static bool is_ascii(const input_bytes *bytes) {
    uint64_t seen = 0;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= bytes->size_bytes; at += sizeof word) {
        memcpy(&word, bytes->data + at, sizeof word);
        seen |= word;
    }
    for (; at < bytes->size_bytes; at++) seen |= (uint8_t)bytes->data[at];
    return (seen & 0x8080808080808080u) == 0;
}

/* CR CR LF, which comes of converting a file twice, is one line end too. */
static void unify_line_ends(input_bytes *text) {
    char *out = memchr(text->data, '\r', text->size_bytes);
    if (!out) return;
    for (const char *in = out; *in; in++) {
        if (*in != '\r')
            *out++ = *in;
        else if (in[1] != '\n' && !(in[1] == '\r' && in[2] == '\n'))
            *out++ = '\n';
    }
    *out = 0;
    text->size_bytes = (size_t)(out - text->data);
}

const char *input_decode_text(input_bytes *bytes) {
    const encoding from = detect_encoding((const uint8_t *)bytes->data, bytes->size_bytes);
    if (from.unit_bytes > 1 || !is_ascii(bytes)) {
        const size_t size = transcode(bytes, from, NULL);
        uint8_t *text = calloc(size + 1, 1);
        if (!text) return "out of memory";
        transcode(bytes, from, text);
        free(bytes->data);
        *bytes = (input_bytes){(char *)text, size};
    }
    /* Some writers pad with zeros, or end with the mark that DOS wanted. */
    while (bytes->size_bytes) {
        char *last = &bytes->data[bytes->size_bytes - 1];
        if (*last != 0 && *last != DOS_END_OF_FILE) break;
        *last = 0;
        bytes->size_bytes--;
    }
    if (memchr(bytes->data, 0, bytes->size_bytes)) return "the file holds binary data, not text";
    unify_line_ends(bytes);
    return NULL;
}
