/* The table of texture formats: where each keeps its channels, and what their bits mean.
 * It is in a header so that a loop specialised for one format folds it away. So each file has a copy of its
 * own, and two rows must never be compared by their addresses. */
#ifndef TBDR_TEXTURE_FORMAT_TABLE_H
#define TBDR_TEXTURE_FORMAT_TABLE_H

#include <tbdr/format.h>

typedef enum channel_kind {
    CHANNEL_NONE,
    CHANNEL_UNORM,    /* 0 to 1 in equal steps */
    CHANNEL_SNORM,    /* -1 to 1 in equal steps, in two's complement */
    CHANNEL_SRGB,     /* 0 to 1 on the sRGB curve */
    CHANNEL_FLOAT,    /* of 32, 16, 11 or 10 bits; the last two have no sign */
    CHANNEL_MANTISSA, /* of a float whose exponent is the top 5 bits of the word */
    CHANNEL_UINT,     /* an integer, which travels through shaders as the bits of a float */
    CHANNEL_SINT,
    CHANNEL_XR,       /* extended range: -0.75 to 1.25 in equal steps */
    CHANNEL_XR_SRGB,  /* the same, on the sRGB curve mirrored about 0 */
    CHANNEL_XR_ALPHA, /* the same steps, held to 0 to 1 */
    CHANNEL_STENCIL   /* an integer that is read as its value */
} channel_kind;

typedef struct channel_layout {
    uint8_t kind;
    uint8_t first_bit;
    uint8_t bits;
} channel_layout;

/* How a block of 4x4 texels is compressed: see bc.h. */
typedef enum block_codec {
    CODEC_NONE,
    CODEC_BC1,
    CODEC_BC2,
    CODEC_BC3,
    CODEC_BC4,
    CODEC_BC5,
    CODEC_BC6H,
    CODEC_BC7
} block_codec;

typedef struct format_layout {
    tbdr_format_info info;
    channel_layout channels[4]; /* red, green, blue, alpha */
    block_codec codec;
} format_layout;

/* clang-format off */
#define IS_UNORM .normalized = true
#define IS_SNORM .has_sign = true
#define IS_SRGB .normalized = true, .srgb = true
#define IS_FLOAT .floating = true, .has_sign = true
#define IS_UFLOAT .floating = true
#define IS_UINT .integer = true
#define IS_SINT .integer = true, .has_sign = true
#define IS_XR .has_sign = true
#define IS_XR_SRGB .has_sign = true, .srgb = true
#define IS_DEPTH(flags) flags, .depth = true
#define IS_DEPTH_STENCIL(flags) flags, .depth = true, .stencil = true
#define AT(kind, first_bit, bits) {CHANNEL_##kind, first_bit, bits}
#define ROW(id, name, bytes, channels, flags, ...) \
    [TBDR_FORMAT_##id] = {{name, bytes, 1, channels, flags}, {__VA_ARGS__}, CODEC_NONE}
#define BLOCK(id, name, codec, bytes, channels, flags, ...) \
    [TBDR_FORMAT_##id] = {{name, bytes, 4, channels, flags}, {__VA_ARGS__}, CODEC_##codec}

static const format_layout format_layouts[TBDR_FORMAT_COUNT] = {
    /* Channels of 8 bits */
    ROW(R8UNORM, "r8unorm", 1, 1, IS_UNORM, AT(UNORM, 0, 8)),
    ROW(R8UNORM_SRGB, "r8unorm-srgb", 1, 1, IS_SRGB, AT(SRGB, 0, 8)),
    ROW(R8SNORM, "r8snorm", 1, 1, IS_SNORM, AT(SNORM, 0, 8)),
    ROW(R8UINT, "r8uint", 1, 1, IS_UINT, AT(UINT, 0, 8)),
    ROW(R8SINT, "r8sint", 1, 1, IS_SINT, AT(SINT, 0, 8)),
    ROW(RG8UNORM, "rg8unorm", 2, 2, IS_UNORM, AT(UNORM, 0, 8), AT(UNORM, 8, 8)),
    ROW(RG8UNORM_SRGB, "rg8unorm-srgb", 2, 2, IS_SRGB, AT(SRGB, 0, 8), AT(SRGB, 8, 8)),
    ROW(RG8SNORM, "rg8snorm", 2, 2, IS_SNORM, AT(SNORM, 0, 8), AT(SNORM, 8, 8)),
    ROW(RG8UINT, "rg8uint", 2, 2, IS_UINT, AT(UINT, 0, 8), AT(UINT, 8, 8)),
    ROW(RG8SINT, "rg8sint", 2, 2, IS_SINT, AT(SINT, 0, 8), AT(SINT, 8, 8)),
    ROW(RGBA8UNORM, "rgba8unorm", 4, 4, IS_UNORM,
        AT(UNORM, 0, 8), AT(UNORM, 8, 8), AT(UNORM, 16, 8), AT(UNORM, 24, 8)),
    ROW(RGBA8UNORM_SRGB, "rgba8unorm-srgb", 4, 4, IS_SRGB,
        AT(SRGB, 0, 8), AT(SRGB, 8, 8), AT(SRGB, 16, 8), AT(UNORM, 24, 8)),
    ROW(BGRA8UNORM, "bgra8unorm", 4, 4, IS_UNORM,
        AT(UNORM, 16, 8), AT(UNORM, 8, 8), AT(UNORM, 0, 8), AT(UNORM, 24, 8)),
    ROW(BGRA8UNORM_SRGB, "bgra8unorm-srgb", 4, 4, IS_SRGB,
        AT(SRGB, 16, 8), AT(SRGB, 8, 8), AT(SRGB, 0, 8), AT(UNORM, 24, 8)),
    ROW(RGBA8SNORM, "rgba8snorm", 4, 4, IS_SNORM,
        AT(SNORM, 0, 8), AT(SNORM, 8, 8), AT(SNORM, 16, 8), AT(SNORM, 24, 8)),
    ROW(RGBA8UINT, "rgba8uint", 4, 4, IS_UINT,
        AT(UINT, 0, 8), AT(UINT, 8, 8), AT(UINT, 16, 8), AT(UINT, 24, 8)),
    ROW(RGBA8SINT, "rgba8sint", 4, 4, IS_SINT,
        AT(SINT, 0, 8), AT(SINT, 8, 8), AT(SINT, 16, 8), AT(SINT, 24, 8)),

    /* Channels of 16 bits */
    ROW(R16FLOAT, "r16float", 2, 1, IS_FLOAT, AT(FLOAT, 0, 16)),
    ROW(R16UNORM, "r16unorm", 2, 1, IS_UNORM, AT(UNORM, 0, 16)),
    ROW(R16SNORM, "r16snorm", 2, 1, IS_SNORM, AT(SNORM, 0, 16)),
    ROW(R16UINT, "r16uint", 2, 1, IS_UINT, AT(UINT, 0, 16)),
    ROW(R16SINT, "r16sint", 2, 1, IS_SINT, AT(SINT, 0, 16)),
    ROW(RG16FLOAT, "rg16float", 4, 2, IS_FLOAT, AT(FLOAT, 0, 16), AT(FLOAT, 16, 16)),
    ROW(RG16UNORM, "rg16unorm", 4, 2, IS_UNORM, AT(UNORM, 0, 16), AT(UNORM, 16, 16)),
    ROW(RG16SNORM, "rg16snorm", 4, 2, IS_SNORM, AT(SNORM, 0, 16), AT(SNORM, 16, 16)),
    ROW(RG16UINT, "rg16uint", 4, 2, IS_UINT, AT(UINT, 0, 16), AT(UINT, 16, 16)),
    ROW(RG16SINT, "rg16sint", 4, 2, IS_SINT, AT(SINT, 0, 16), AT(SINT, 16, 16)),
    ROW(RGBA16FLOAT, "rgba16float", 8, 4, IS_FLOAT,
        AT(FLOAT, 0, 16), AT(FLOAT, 16, 16), AT(FLOAT, 32, 16), AT(FLOAT, 48, 16)),
    ROW(RGBA16UNORM, "rgba16unorm", 8, 4, IS_UNORM,
        AT(UNORM, 0, 16), AT(UNORM, 16, 16), AT(UNORM, 32, 16), AT(UNORM, 48, 16)),
    ROW(RGBA16SNORM, "rgba16snorm", 8, 4, IS_SNORM,
        AT(SNORM, 0, 16), AT(SNORM, 16, 16), AT(SNORM, 32, 16), AT(SNORM, 48, 16)),
    ROW(RGBA16UINT, "rgba16uint", 8, 4, IS_UINT,
        AT(UINT, 0, 16), AT(UINT, 16, 16), AT(UINT, 32, 16), AT(UINT, 48, 16)),
    ROW(RGBA16SINT, "rgba16sint", 8, 4, IS_SINT,
        AT(SINT, 0, 16), AT(SINT, 16, 16), AT(SINT, 32, 16), AT(SINT, 48, 16)),

    /* Channels of 32 bits */
    ROW(R32FLOAT, "r32float", 4, 1, IS_FLOAT, AT(FLOAT, 0, 32)),
    ROW(R32UINT, "r32uint", 4, 1, IS_UINT, AT(UINT, 0, 32)),
    ROW(R32SINT, "r32sint", 4, 1, IS_SINT, AT(SINT, 0, 32)),
    ROW(RG32FLOAT, "rg32float", 8, 2, IS_FLOAT, AT(FLOAT, 0, 32), AT(FLOAT, 32, 32)),
    ROW(RG32UINT, "rg32uint", 8, 2, IS_UINT, AT(UINT, 0, 32), AT(UINT, 32, 32)),
    ROW(RG32SINT, "rg32sint", 8, 2, IS_SINT, AT(SINT, 0, 32), AT(SINT, 32, 32)),
    ROW(RGBA32FLOAT, "rgba32float", 16, 4, IS_FLOAT,
        AT(FLOAT, 0, 32), AT(FLOAT, 32, 32), AT(FLOAT, 64, 32), AT(FLOAT, 96, 32)),
    ROW(RGBA32UINT, "rgba32uint", 16, 4, IS_UINT,
        AT(UINT, 0, 32), AT(UINT, 32, 32), AT(UINT, 64, 32), AT(UINT, 96, 32)),
    ROW(RGBA32SINT, "rgba32sint", 16, 4, IS_SINT,
        AT(SINT, 0, 32), AT(SINT, 32, 32), AT(SINT, 64, 32), AT(SINT, 96, 32)),

    /* Channels that are no whole bytes */
    ROW(RGB10A2UNORM, "rgb10a2unorm", 4, 4, IS_UNORM,
        AT(UNORM, 0, 10), AT(UNORM, 10, 10), AT(UNORM, 20, 10), AT(UNORM, 30, 2)),
    ROW(RG11B10FLOAT, "rg11b10float", 4, 3, IS_UFLOAT,
        AT(FLOAT, 0, 11), AT(FLOAT, 11, 11), AT(FLOAT, 22, 10)),
    ROW(RGB10A2UINT, "rgb10a2uint", 4, 4, IS_UINT,
        AT(UINT, 0, 10), AT(UINT, 10, 10), AT(UINT, 20, 10), AT(UINT, 30, 2)),
    ROW(BGR10A2UNORM, "bgr10a2unorm", 4, 4, IS_UNORM,
        AT(UNORM, 20, 10), AT(UNORM, 10, 10), AT(UNORM, 0, 10), AT(UNORM, 30, 2)),
    ROW(RGB9E5UFLOAT, "rgb9e5ufloat", 4, 3, IS_UFLOAT,
        AT(MANTISSA, 0, 9), AT(MANTISSA, 9, 9), AT(MANTISSA, 18, 9)),
    ROW(RGB565UNORM, "rgb565unorm", 2, 3, IS_UNORM, AT(UNORM, 11, 5), AT(UNORM, 5, 6), AT(UNORM, 0, 5)),
    ROW(BGR565UNORM, "bgr565unorm", 2, 3, IS_UNORM, AT(UNORM, 0, 5), AT(UNORM, 5, 6), AT(UNORM, 11, 5)),
    ROW(RGBA4UNORM, "rgba4unorm", 2, 4, IS_UNORM,
        AT(UNORM, 12, 4), AT(UNORM, 8, 4), AT(UNORM, 4, 4), AT(UNORM, 0, 4)),
    ROW(BGRA4UNORM, "bgra4unorm", 2, 4, IS_UNORM,
        AT(UNORM, 4, 4), AT(UNORM, 8, 4), AT(UNORM, 12, 4), AT(UNORM, 0, 4)),
    ROW(RGB5A1UNORM, "rgb5a1unorm", 2, 4, IS_UNORM,
        AT(UNORM, 11, 5), AT(UNORM, 6, 5), AT(UNORM, 1, 5), AT(UNORM, 0, 1)),
    ROW(A1RGB5UNORM, "a1rgb5unorm", 2, 4, IS_UNORM,
        AT(UNORM, 10, 5), AT(UNORM, 5, 5), AT(UNORM, 0, 5), AT(UNORM, 15, 1)),
    ROW(BGR10_XR, "bgr10-xr", 4, 3, IS_XR, AT(XR, 20, 10), AT(XR, 10, 10), AT(XR, 0, 10)),
    ROW(BGR10_XR_SRGB, "bgr10-xr-srgb", 4, 3, IS_XR_SRGB,
        AT(XR_SRGB, 20, 10), AT(XR_SRGB, 10, 10), AT(XR_SRGB, 0, 10)),
    ROW(BGRA10_XR, "bgra10-xr", 8, 4, IS_XR,
        AT(XR, 38, 10), AT(XR, 22, 10), AT(XR, 6, 10), AT(XR_ALPHA, 54, 10)),
    ROW(BGRA10_XR_SRGB, "bgra10-xr-srgb", 8, 4, IS_XR_SRGB,
        AT(XR_SRGB, 38, 10), AT(XR_SRGB, 22, 10), AT(XR_SRGB, 6, 10), AT(XR_ALPHA, 54, 10)),

    /* Depth is in red, and stencil in green. */
    ROW(DEPTH16UNORM, "depth16unorm", 2, 1, IS_DEPTH(IS_UNORM), AT(UNORM, 0, 16)),
    ROW(DEPTH24PLUS, "depth24plus", 4, 1, IS_DEPTH(IS_UNORM), AT(UNORM, 0, 24)),
    ROW(DEPTH32FLOAT, "depth32float", 4, 1, IS_DEPTH(IS_FLOAT), AT(FLOAT, 0, 32)),
    ROW(STENCIL8, "stencil8", 1, 1, .stencil = true, AT(NONE, 0, 0), AT(STENCIL, 0, 8)),
    ROW(DEPTH24PLUS_STENCIL8, "depth24plus-stencil8", 4, 2, IS_DEPTH_STENCIL(IS_UNORM),
        AT(UNORM, 0, 24), AT(STENCIL, 24, 8)),
    ROW(DEPTH32FLOAT_STENCIL8, "depth32float-stencil8", 8, 2, IS_DEPTH_STENCIL(IS_FLOAT),
        AT(FLOAT, 0, 32), AT(STENCIL, 32, 8)),

    /* The channels are those of a decompressed texel. */
    BLOCK(BC1_RGBA_UNORM, "bc1-rgba-unorm", BC1, 8, 4, IS_UNORM,
        AT(UNORM, 0, 8), AT(UNORM, 8, 8), AT(UNORM, 16, 8), AT(UNORM, 24, 8)),
    BLOCK(BC1_RGBA_UNORM_SRGB, "bc1-rgba-unorm-srgb", BC1, 8, 4, IS_SRGB,
        AT(SRGB, 0, 8), AT(SRGB, 8, 8), AT(SRGB, 16, 8), AT(UNORM, 24, 8)),
    BLOCK(BC1_RGB_UNORM, "bc1-rgb-unorm", BC1, 8, 3, IS_UNORM,
        AT(UNORM, 0, 8), AT(UNORM, 8, 8), AT(UNORM, 16, 8)),
    BLOCK(BC1_RGB_UNORM_SRGB, "bc1-rgb-unorm-srgb", BC1, 8, 3, IS_SRGB,
        AT(SRGB, 0, 8), AT(SRGB, 8, 8), AT(SRGB, 16, 8)),
    BLOCK(BC2_RGBA_UNORM, "bc2-rgba-unorm", BC2, 16, 4, IS_UNORM,
        AT(UNORM, 0, 8), AT(UNORM, 8, 8), AT(UNORM, 16, 8), AT(UNORM, 24, 8)),
    BLOCK(BC2_RGBA_UNORM_SRGB, "bc2-rgba-unorm-srgb", BC2, 16, 4, IS_SRGB,
        AT(SRGB, 0, 8), AT(SRGB, 8, 8), AT(SRGB, 16, 8), AT(UNORM, 24, 8)),
    BLOCK(BC3_RGBA_UNORM, "bc3-rgba-unorm", BC3, 16, 4, IS_UNORM,
        AT(UNORM, 0, 8), AT(UNORM, 8, 8), AT(UNORM, 16, 8), AT(UNORM, 24, 8)),
    BLOCK(BC3_RGBA_UNORM_SRGB, "bc3-rgba-unorm-srgb", BC3, 16, 4, IS_SRGB,
        AT(SRGB, 0, 8), AT(SRGB, 8, 8), AT(SRGB, 16, 8), AT(UNORM, 24, 8)),
    BLOCK(BC4_R_UNORM, "bc4-r-unorm", BC4, 8, 1, IS_UNORM, AT(UNORM, 0, 16)),
    BLOCK(BC4_R_SNORM, "bc4-r-snorm", BC4, 8, 1, IS_SNORM, AT(SNORM, 0, 16)),
    BLOCK(BC5_RG_UNORM, "bc5-rg-unorm", BC5, 16, 2, IS_UNORM, AT(UNORM, 0, 16), AT(UNORM, 16, 16)),
    BLOCK(BC5_RG_SNORM, "bc5-rg-snorm", BC5, 16, 2, IS_SNORM, AT(SNORM, 0, 16), AT(SNORM, 16, 16)),
    BLOCK(BC6H_RGB_UFLOAT, "bc6h-rgb-ufloat", BC6H, 16, 3, IS_UFLOAT,
        AT(FLOAT, 0, 16), AT(FLOAT, 16, 16), AT(FLOAT, 32, 16)),
    BLOCK(BC6H_RGB_FLOAT, "bc6h-rgb-float", BC6H, 16, 3, IS_FLOAT,
        AT(FLOAT, 0, 16), AT(FLOAT, 16, 16), AT(FLOAT, 32, 16)),
    BLOCK(BC7_RGBA_UNORM, "bc7-rgba-unorm", BC7, 16, 4, IS_UNORM,
        AT(UNORM, 0, 8), AT(UNORM, 8, 8), AT(UNORM, 16, 8), AT(UNORM, 24, 8)),
    BLOCK(BC7_RGBA_UNORM_SRGB, "bc7-rgba-unorm-srgb", BC7, 16, 4, IS_SRGB,
        AT(SRGB, 0, 8), AT(SRGB, 8, 8), AT(SRGB, 16, 8), AT(UNORM, 24, 8)),
};
#undef IS_UNORM
#undef IS_SNORM
#undef IS_SRGB
#undef IS_FLOAT
#undef IS_UFLOAT
#undef IS_UINT
#undef IS_SINT
#undef IS_XR
#undef IS_XR_SRGB
#undef IS_DEPTH
#undef IS_DEPTH_STENCIL
#undef AT
#undef ROW
#undef BLOCK
/* clang-format on */

#endif
