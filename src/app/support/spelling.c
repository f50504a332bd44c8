/* Formats and ops are matched by their letters and digits alone, after any API's prefix, so that
 * VK_FORMAT_R8G8B8A8_SRGB, MTLPixelFormatRGBA8Unorm_sRGB and rgba8unorm-srgb all find one row. */
#include "support/spelling.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/format_names.h"
#include "support/input.h"

static char lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }
static char fold(char c) { return (char)(c == '-' ? '_' : lower(c)); }
static const char *skip_spaces(const char *text) { return text + strspn(text, " \t"); }

bool same_name(const char *a, const char *b) {
    for (; *a && fold(*a) == fold(*b); a++) b++;
    return *a == *b;
}

bool has_extension(const char *path, const char *extension) {
    const size_t length = strlen(path);
    return length >= strlen(extension) && same_name(path + length - strlen(extension), extension);
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool choice_at(const char *choices, uint32_t index, char *name, size_t size_bytes) {
    for (; index > 0; index--) {
        choices = strchr(choices, '|');
        if (!choices) return false;
        choices++;
    }
    snprintf(name, size_bytes, "%.*s", (int)strcspn(choices, "|"), choices);
    return true;
}

bool parse_choice(const char *text, const char *choices, const char *what, uint32_t *index, problem *error) {
    char name[TBDR_MAX_LABEL_BYTES];
    for (uint32_t i = 0; choice_at(choices, i, name, sizeof name); i++) {
        if (!same_name(text, name)) continue;
        *index = i;
        return true;
    }
    problem_usage(error, "unknown %s \"%s\"", what, text);
    for (uint32_t i = 0; choice_at(choices, i, name, sizeof name); i++) problem_choice(error, i, name);
    return false;
}

/* ---- Numbers ---- */

/* What a unit such as "k", "MB", "MiB" or "GB/s" multiplies by; 0 if it is none. */
static double unit_scale(const char *unit) {
    static const char prefixes[] = "kmgt";
    const char *prefix = *unit ? strchr(prefixes, lower(*unit)) : NULL;
    double scale = 1;
    if (prefix) {
        const bool binary = lower(unit[1]) == 'i';
        for (const char *p = prefixes; p <= prefix; p++) scale *= binary ? 1024 : 1000;
        unit += binary ? 2 : 1;
    }
    if (lower(*unit) == 'b') unit++;
    return !*unit || same_name(unit, "/s") ? scale : 0;
}

/* Digits alone are read exactly, since a double holds only 53 bits. */
static bool read_integer(const char *text, int64_t *value, bool *too_large) {
    char *digits_end = NULL;
    errno = 0;
    *value = strtoll(text, &digits_end, 10);
    *too_large = errno == ERANGE;
    if (digits_end != text && !*digits_end) return true;

    double number = 0;
    const char *end = input_parse_number(text, false, &number);
    const double scale = end ? unit_scale(skip_spaces(end)) : 0;
    if (scale == 0 || (scale == 1 && number != floor(number))) return false;
    const double rounded = floor(number * scale + 0.5);
    *too_large = !(fabs(rounded) < 0x1p63);
    if (!*too_large) *value = (int64_t)rounded;
    return true;
}

bool parse_integer(const char *text, int64_t min, int64_t max, int64_t *value, problem *error) {
    char plain[64];
    size_t length = 0;
    for (const char *c = skip_spaces(text); *c && length < sizeof plain - 1; c++)
        if (*c != '_') plain[length++] = *c;
    plain[length] = '\0';

    int64_t number = 0;
    bool too_large = false;
    if (strchr(plain, ','))
        return problem_usage(
            error, "the comma in \"%s\" could mark thousands or a fraction; write 1500, or 1.5k", text);
    if (length == sizeof plain - 1 || !read_integer(plain, &number, &too_large))
        return problem_usage(error, "\"%s\" is not a whole number", text);
    if (too_large || number < min || number > max)
        return problem_usage(error, "%s is outside the range %" PRId64 " to %" PRId64, text, min, max);
    *value = number;
    return true;
}

bool parse_uint32(const char *text, uint32_t min, uint32_t max, uint32_t *value, problem *error) {
    int64_t number = 0;
    if (!parse_integer(text, min, max, &number, error)) return false;
    *value = (uint32_t)number;
    return true;
}

bool parse_reals(const char *text, size_t count, double *values, problem *error) {
    const char *next = text;
    for (size_t i = 0; next && i < count; i++) {
        if (i > 0 && !(*next && strchr(", \t", *next))) next = NULL;
        if (!next) break;
        next = skip_spaces(next);
        if (i > 0 && *next == ',') next = skip_spaces(next + 1);
        next = input_parse_number(next, false, &values[i]);
        if (next && fabs(values[i]) > 1e30) next = NULL;
    }
    if (next && !*skip_spaces(next)) return true;
    if (count == 1) return problem_usage(error, "\"%s\" is not a number such as 1.5", text);
    return problem_usage(error, "\"%s\" is not %zu numbers separated by commas", text, count);
}

bool parse_vector(const char *text, size_t count, double values[4], problem *error) {
    if (count > 4) return problem_set(error, "a vector has at most 4 numbers, not %zu", count);
    if (!parse_reals(text, 1, values, error)) return parse_reals(text, count, values, error);
    for (size_t i = 1; i < count; i++) values[i] = values[0];
    return true;
}

bool parse_switch(const char *text, bool *on, problem *error) {
    uint32_t index = 0;
    if (!parse_choice(text, "off|on|false|true|no|yes|0|1", "value", &index, error))
        return problem_usage(error, "\"%s\" is neither on nor off", text);
    *on = index % 2 == 1;
    return true;
}

bool parse_size(const char *text, uint32_t *width, uint32_t *height, problem *error) {
    static const char times_sign[] = "\xc3\x97";
    double sides[2] = {0, 0};
    const char *next = input_parse_number(skip_spaces(text), false, &sides[0]);
    if (next) {
        next = skip_spaces(next);
        const size_t separator = lower(*next) == 'x' ? 1 : input_starts_with(next, times_sign) ? 2 : 0;
        next = separator ? input_parse_number(skip_spaces(next + separator), false, &sides[1]) : NULL;
    }
    if (!next || *skip_spaces(next) || sides[0] != floor(sides[0]) || sides[1] != floor(sides[1]))
        return problem_usage(error, "\"%s\" is not a size such as 1920x1080", text);
    if (sides[0] < 1 || sides[1] < 1 || sides[0] > (double)TBDR_MAX_TEXTURE_SIZE ||
        sides[1] > (double)TBDR_MAX_TEXTURE_SIZE)
        return problem_usage(error, "each side of %s must be 1 to %d pixels", text, TBDR_MAX_TEXTURE_SIZE);
    *width = (uint32_t)sides[0];
    *height = (uint32_t)sides[1];
    return true;
}

bool parse_rgb(const char *text, uint32_t *rgb, problem *error) {
    const char *digits = text + (*text == '#' ? 1 : input_starts_with(text, "0x") ? 2 : 0);
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6)
        return problem_usage(error, "\"%s\" is not a colour of six hexadecimal digits, such as 203040", text);
    *rgb = (uint32_t)strtoul(digits, NULL, 16);
    return true;
}

/* ---- Formats and ops ---- */

typedef struct bare_name {
    char text[64];
} bare_name;

/* Lower case, without punctuation, and without the first prefix that matches. */
static bare_name strip(const char *text, const char *prefixes) {
    bare_name name = {""};
    size_t length = 0;
    for (; *text && length < sizeof name.text - 1; text++)
        if (!strchr("_-. :", *text)) name.text[length++] = lower(*text);
    char prefix[32];
    for (uint32_t i = 0; choice_at(prefixes, i, prefix, sizeof prefix); i++) {
        if (!input_starts_with(name.text, prefix)) continue;
        memmove(name.text, name.text + strlen(prefix), length - strlen(prefix) + 1);
        break;
    }
    return name;
}

static bool is_one_of(const char *name, const char *choices) {
    char choice[32];
    for (uint32_t i = 0; choice_at(choices, i, choice, sizeof choice); i++)
        if (strcmp(name, choice) == 0) return true;
    return false;
}

static const char format_prefixes[] = "vkformat|mtlpixelformat|dxgiformat|wgputextureformat|tbdrformat";

static bool is_named(bare_name name, const char *known) {
    return known && strcmp(name.text, strip(known, format_prefixes).text) == 0;
}

bool parse_format(const char *text, tbdr_format *format, problem *error) {
    const bare_name name = strip(text, format_prefixes);
    for (tbdr_format candidate = 0; candidate < TBDR_FORMAT_COUNT; candidate++) {
        const format_names *known = &other_format_names[candidate];
        if (is_named(name, tbdr_get_format_info(candidate)->name) || is_named(name, known->vulkan) ||
            is_named(name, known->metal) || (known->others && is_one_of(name.text, known->others))) {
            *format = candidate;
            return true;
        }
    }
    problem_usage(error, "unknown format \"%s\"", text);
    for (tbdr_format i = 0; i < TBDR_FORMAT_COUNT; i++)
        problem_choice(error, i, tbdr_get_format_info(i)->name);
    return false;
}

/* The ending of an API's name says how to read the texels, which changes no block's size. */
bool parse_block_format(const char *text, uint32_t *index, problem *error) {
    bare_name name = strip(text, format_prefixes);
    char ending[16];
    for (uint32_t i = 0; choice_at("block|ldr|srgb|unorm", i, ending, sizeof ending); i++)
        if (has_extension(name.text, ending)) name.text[strlen(name.text) - strlen(ending)] = '\0';
    for (uint32_t i = 0; *name.text && block_format_at(i); i++) {
        if (!is_named(name, block_format_at(i)->name) && !is_one_of(name.text, block_format_at(i)->others))
            continue;
        *index = i;
        return true;
    }
    problem_usage(error, "unknown block format \"%s\"", text);
    for (uint32_t i = 0; block_format_at(i); i++) problem_choice(error, i, block_format_at(i)->name);
    return false;
}

/* "Don't care" moves no bytes. A clear is free too, and keeps the picture defined. */
bool parse_load_op(const char *text, tbdr_load_op *op, problem *error) {
    const bare_name name = strip(text, "vkattachmentloadop|mtlloadaction|wgpuloadop|loadop|tbdrload");
    if (!is_one_of(name.text, "load|clear|dontcare"))
        return problem_usage(error, "unknown load op \"%s\"; choose from: clear, load, dont_care", text);
    *op = strcmp(name.text, "load") == 0 ? TBDR_LOAD_LOAD : TBDR_LOAD_CLEAR;
    return true;
}

/* A resolve happens whatever the store op, so Metal's two resolving actions say only what becomes of the
 * samples. */
bool parse_store_op(const char *text, tbdr_store_op *op, problem *error) {
    const bare_name name = strip(text, "vkattachmentstoreop|mtlstoreaction|wgpustoreop|storeop|tbdrstore");
    const bool stores = is_one_of(name.text, "store|storeandmultisampleresolve");
    if (!stores && !is_one_of(name.text, "discard|dontcare|multisampleresolve"))
        return problem_usage(error, "unknown store op \"%s\"; choose from: store, discard, dont_care", text);
    *op = stores ? TBDR_STORE_STORE : TBDR_STORE_DISCARD;
    return true;
}
