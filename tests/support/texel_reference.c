#include "texel_reference.h"

#include <math.h>

typedef enum channel_kind { ABSENT, UNORM, SRGB, UINT, FLOAT, UNSIGNED_FLOAT } channel_kind;

typedef struct channel {
    channel_kind kind;
    int first_bit;
    int bits;
} channel;

static const channel formats[TBDR_FORMAT_COUNT][4] = {
    [TBDR_FORMAT_RGBA8UNORM] = {{UNORM, 0, 8}, {UNORM, 8, 8}, {UNORM, 16, 8}, {UNORM, 24, 8}},
    [TBDR_FORMAT_RGBA8UNORM_SRGB] = {{SRGB, 0, 8}, {SRGB, 8, 8}, {SRGB, 16, 8}, {UNORM, 24, 8}},
    [TBDR_FORMAT_BGRA8UNORM] = {{UNORM, 16, 8}, {UNORM, 8, 8}, {UNORM, 0, 8}, {UNORM, 24, 8}},
    [TBDR_FORMAT_BGRA8UNORM_SRGB] = {{SRGB, 16, 8}, {SRGB, 8, 8}, {SRGB, 0, 8}, {UNORM, 24, 8}},
    [TBDR_FORMAT_R8UNORM] = {{UNORM, 0, 8}},
    [TBDR_FORMAT_RG8UNORM] = {{UNORM, 0, 8}, {UNORM, 8, 8}},
    [TBDR_FORMAT_RGB10A2UNORM] = {{UNORM, 0, 10}, {UNORM, 10, 10}, {UNORM, 20, 10}, {UNORM, 30, 2}},
    [TBDR_FORMAT_RG11B10FLOAT] = {{UNSIGNED_FLOAT, 0, 11},
                                  {UNSIGNED_FLOAT, 11, 11},
                                  {UNSIGNED_FLOAT, 22, 10}},
    [TBDR_FORMAT_R16FLOAT] = {{FLOAT, 0, 16}},
    [TBDR_FORMAT_RG16FLOAT] = {{FLOAT, 0, 16}, {FLOAT, 16, 16}},
    [TBDR_FORMAT_RGBA16FLOAT] = {{FLOAT, 0, 16}, {FLOAT, 16, 16}, {FLOAT, 32, 16}, {FLOAT, 48, 16}},
    [TBDR_FORMAT_R32FLOAT] = {{FLOAT, 0, 32}},
    [TBDR_FORMAT_R32UINT] = {{UINT, 0, 32}},
    [TBDR_FORMAT_RGBA32FLOAT] = {{FLOAT, 0, 32}, {FLOAT, 32, 32}, {FLOAT, 64, 32}, {FLOAT, 96, 32}},
    [TBDR_FORMAT_DEPTH16UNORM] = {{UNORM, 0, 16}},
    [TBDR_FORMAT_DEPTH32FLOAT] = {{FLOAT, 0, 32}},
    [TBDR_FORMAT_DEPTH24PLUS_STENCIL8] = {{UNORM, 0, 24}, {UINT, 24, 8}},
};

double reference_srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

double reference_linear_to_srgb(double linear) {
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static uint32_t field(const uint8_t *bytes, int first_bit, int bits) {
    uint64_t window = 0;
    for (int byte = (first_bit + bits - 1) / 8; byte >= first_bit / 8; byte--)
        window = window << 8 | bytes[byte];
    return (uint32_t)(window >> first_bit % 8 & (((uint64_t)1 << bits) - 1));
}

static int exponent_bits(channel c) { return c.bits == 32 ? 8 : 5; }
static int fraction_bits(channel c) { return c.bits - exponent_bits(c) - (c.kind == FLOAT); }
static int least_exponent(channel c) { return 2 - (1 << (exponent_bits(c) - 1)); }

static double decode_float(channel c, const uint8_t *texel) {
    double fraction = ldexp(field(texel, c.first_bit, fraction_bits(c)), -fraction_bits(c));
    int exponent = (int)field(texel, c.first_bit + fraction_bits(c), exponent_bits(c));
    double size = exponent == 0 ? ldexp(fraction, least_exponent(c))
                                : ldexp(1 + fraction, least_exponent(c) + exponent - 1);
    if (exponent == (1 << exponent_bits(c)) - 1) size = fraction == 0 ? INFINITY : NAN;
    return c.kind == FLOAT && field(texel, c.first_bit + c.bits - 1, 1) ? -size : size;
}

static double decode_channel(channel c, const uint8_t *texel) {
    double code = field(texel, c.first_bit, c.bits), largest = ldexp(1, c.bits) - 1;
    switch (c.kind) {
    case UNORM: return code / largest;
    case SRGB: return reference_srgb_to_linear(code / largest);
    case UINT: return code;
    default: return decode_float(c, texel);
    }
}

void reference_decode(tbdr_format format, const uint8_t *texel, double rgba[4]) {
    for (int c = 0; c < 4; c++)
        rgba[c] = formats[format][c].kind ? decode_channel(formats[format][c], texel) : c == 3;
}

/* Two colours of 5, 6 and 5 bits, and 2 bits a texel to choose between them and their blends. If the first
 * colour's code is not the larger, the last choice is transparent black. */
static void decode_bc1(const uint8_t *block, bool srgb, int texel, double rgba[4]) {
    static const channel fields[3] = {{UNORM, 11, 5}, {UNORM, 5, 6}, {UNORM, 0, 5}};
    static const double shares[2][4] = {{0, 1, 0.5, 0}, {0, 1, 1 / 3.0, 2 / 3.0}};
    bool opaque = field(block, 0, 16) > field(block, 16, 16);
    uint32_t choice = field(block, 32 + 2 * texel, 2);
    rgba[3] = opaque || choice != 3;
    for (int c = 0; c < 3; c++) {
        double first = decode_channel(fields[c], block), second = decode_channel(fields[c], block + 2);
        rgba[c] = rgba[3] * (first + shares[opaque][choice] * (second - first));
        if (srgb) rgba[c] = reference_srgb_to_linear(rgba[c]);
    }
}

void reference_texel(tbdr_format format, const uint8_t *image, uint32_t width, uint32_t x, uint32_t y,
                     double rgba[4]) {
    const tbdr_format_info *info = tbdr_get_format_info(format);
    size_t side = info->block_size;
    const uint8_t *block = image + (y / side * ((width + side - 1) / side) + x / side) * info->block_bytes;
    if (side == 1) reference_decode(format, block, rgba);
    if (side == 4) decode_bc1(block, info->srgb, (int)(y % 4 * 4 + x % 4), rgba);
}

double reference_steps_between(tbdr_format format, uint32_t channel_index, double a, double b) {
    channel c = formats[format][channel_index];
    if (c.kind == SRGB) return fabs(reference_linear_to_srgb(a) - reference_linear_to_srgb(b)) * 255;
    if (c.kind == UNORM) return fabs(a - b) * (ldexp(1, c.bits) - 1);
    if (c.kind == UINT || c.kind == ABSENT) return fabs(a - b);
    int exponent = ilogb(fmin(fabs(a), fabs(b)));
    return ldexp(fabs(a - b),
                 fraction_bits(c) - (exponent < least_exponent(c) ? least_exponent(c) : exponent));
}
