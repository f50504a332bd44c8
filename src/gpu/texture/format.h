/* The conversion of 8 texels at a time to and from floats, as format_table.h directs.
 *
 * A texel is held as up to four 32-bit words; one of 1 or 2 bytes lies in the low bits of the first. */
#ifndef TBDR_TEXTURE_FORMAT_H
#define TBDR_TEXTURE_FORMAT_H

#include "texture/format_table.h"
#include "texture/srgb.h"

HOT_INLINE uint32_t format_words(const format_layout *format) { return (format->info.block_bytes + 3) / 4; }
HOT_INLINE bool format_is_compressed(const format_layout *format) { return format->info.block_size > 1; }

/* In any order, and with or without the sRGB curve. */
HOT_INLINE bool format_is_rgba8(const format_layout *format) {
    return format->info.normalized && format->info.block_bytes == 4 && format->channels[3].bits == 8;
}

/* To an unsigned float with 5 bits of exponent, rounding to even. Too large a value becomes the largest. */
HOT_INLINE i32x8 small_float_encode(f32x8 value, uint32_t mantissa_bits) {
    const uint32_t dropped = 23 - mantissa_bits;
    const int32_t infinity = 31 << mantissa_bits;
    const f32x8 x = f32x8_clamp(value, 0, 0x1p16f);
    /* Adding this power of two leaves a subnormal's steps in the low bits. */
    const i32x8 shifter = i32x8_splat((int32_t)(127 - 14 + dropped) << 23);
    const i32x8 subnormal = (i32x8)(x + (f32x8)shifter) - shifter;
    const i32x8 normal =
        ((i32x8)x - ((127 - 15) << 23) + (int32_t)low_bits(dropped - 1) + (((i32x8)x >> dropped) & 1)) >>
        dropped;
    i32x8 bits = i32x8_select(f32x8_less(x, f32x8_splat(0x1p-14f)), subnormal,
                              i32x8_min(normal, i32x8_splat(infinity - 1)));
    bits = i32x8_select(f32x8_equal(value, f32x8_splat(__builtin_inff())), i32x8_splat(infinity), bits);
    return i32x8_select(f32x8_equal(value, value), bits, i32x8_splat(infinity | 1 << (mantissa_bits - 1)));
}

/* An extended-range code is XR_ZERO at 0, and has XR_STEPS from there to 1: two for each of a byte's. */
enum { XR_ZERO = 384, XR_STEPS = 510, XR_LARGEST = 1023 };

HOT_INLINE i32x8 xr_encode(f32x8 value) {
    return f32x8_round_to_int(f32x8_clamp(value * (float)XR_STEPS, -XR_ZERO, XR_LARGEST - XR_ZERO)) + XR_ZERO;
}

HOT_INLINE f32x8 xr_decode(i32x8 code) { return f32x8_from_int(code - XR_ZERO) / (float)XR_STEPS; }

HOT_INLINE f32x8 zero_for_nan(f32x8 value) { return (f32x8)((i32x8)value & f32x8_equal(value, value)); }

/* A value beyond the channel's range becomes the nearest within it. */
HOT_INLINE i32x8 channel_encode(channel_layout channel, f32x8 value) {
    const int32_t all = (int32_t)low_bits(channel.bits), half = (int32_t)(low_bits(channel.bits) / 2);
    const i32x8 integer = (i32x8)value;
    switch (channel.kind) {
    case CHANNEL_UNORM: return f32x8_round_to_int(f32x8_clamp(value, 0, 1) * (float)all);
    case CHANNEL_SNORM:
        return f32x8_round_to_int(f32x8_clamp(zero_for_nan(value), -1, 1) * (float)half) & all;
    case CHANNEL_SRGB: return srgb_encode(value);
    case CHANNEL_UINT: return i32x8_select(i32x8_equal(integer & all, integer), integer, i32x8_splat(all));
    case CHANNEL_SINT: return i32x8_clamp(integer, i32x8_splat(-half - 1), i32x8_splat(half)) & all;
    case CHANNEL_XR: return xr_encode(zero_for_nan(value));
    case CHANNEL_XR_SRGB: return xr_encode(extended_srgb_encode(zero_for_nan(value)));
    case CHANNEL_XR_ALPHA: return xr_encode(f32x8_clamp(value, 0, 1));
    case CHANNEL_STENCIL: return f32x8_round_to_int(f32x8_clamp(value, 0, 255));
    default:
        if (channel.bits == 32) return (i32x8)f32x8_canonical(value);
        if (channel.bits == 16) return f32x8_to_half(f32x8_canonical(value));
        return small_float_encode(value, channel.bits - 5u);
    }
}

/* rgb9e5ufloat: a channel is its mantissa times 2^(exponent - SHARED_EXPONENT_BIAS). */
enum { SHARED_EXPONENT_SHIFT = 27, SHARED_EXPONENT_BIAS = 24 };

HOT_INLINE bool format_shares_exponent(const format_layout *format) {
    return format->channels[0].kind == CHANNEL_MANTISSA;
}

HOT_INLINE f32x8 two_to_the(i32x8 exponent) { return (f32x8)((exponent + 127) << 23); }

void shared_exponent_encode(const f32x8x4 *color, i32x8 *word);

HOT_INLINE f32x8 channel_decode(channel_layout channel, i32x8 word) {
    if (channel.bits == 32) return (f32x8)word;
    const i32x8 bits =
        i32x8_shift_right_unsigned(word, channel.first_bit % 32u) & (int32_t)low_bits(channel.bits);
    const int32_t half = (int32_t)(low_bits(channel.bits) / 2);
    const i32x8 with_sign = (bits ^ (half + 1)) - (half + 1);
    switch (channel.kind) {
    case CHANNEL_UNORM:
        /* With up to 16 bits, the product is exactly 1 at the top of the range. With 24 it would not be. */
        if (channel.bits > 16) return f32x8_from_int(bits) / (float)low_bits(channel.bits);
        return f32x8_from_int(bits) * (1 / (float)low_bits(channel.bits));
    case CHANNEL_SNORM: return f32x8_max(f32x8_from_int(with_sign) / (float)half, f32x8_splat(-1));
    case CHANNEL_SRGB: return srgb_decode(bits);
    case CHANNEL_MANTISSA:
        return f32x8_from_int(bits) *
               two_to_the(i32x8_shift_right_unsigned(word, SHARED_EXPONENT_SHIFT) - SHARED_EXPONENT_BIAS);
    case CHANNEL_UINT: return (f32x8)bits;
    case CHANNEL_SINT: return (f32x8)with_sign;
    case CHANNEL_XR: return xr_decode(bits);
    case CHANNEL_XR_SRGB: return extended_srgb_decode(xr_decode(bits));
    case CHANNEL_XR_ALPHA: return f32x8_clamp(xr_decode(bits), 0, 1);
    case CHANNEL_STENCIL: return f32x8_from_int(bits);
    default: return f32x8_from_half(channel.bits == 16 ? bits : bits << (15 - channel.bits));
    }
}

HOT_INLINE i32x8x4 texels_encode_inline(const format_layout *format, const f32x8x4 *color) {
    i32x8x4 words = {0};
    if (format_shares_exponent(format)) {
        shared_exponent_encode(color, &words.v[0]);
        return words;
    }
    UNROLLED for (uint32_t c = 0; c < 4; c++) {
        const channel_layout channel = format->channels[c];
        if (channel.kind != CHANNEL_NONE)
            words.v[channel.first_bit / 32] |=
                i32x8_shift_left_by(channel_encode(channel, color->v[c]), channel.first_bit % 32u);
    }
    return words;
}

HOT_INLINE f32x8x4 texels_decode_inline(const format_layout *format, const i32x8x4 *words) {
    f32x8x4 color = {.v[3] = format->info.integer ? (f32x8)i32x8_splat(1) : f32x8_splat(1)};
    UNROLLED for (uint32_t c = 0; c < 4; c++) {
        const channel_layout channel = format->channels[c];
        if (channel.kind != CHANNEL_NONE)
            color.v[c] = channel_decode(channel, words->v[channel.first_bit / 32]);
    }
    return color;
}

/* The same, compiled once for each of the usual formats, and once for all the others. */
void texels_encode(tbdr_format format, const f32x8x4 *color, i32x8x4 *words);
void texels_decode(tbdr_format format, const i32x8x4 *words, f32x8x4 *color);

/* For a loop that is compiled both for a `known` format and, with that null, for any. */
HOT_INLINE i32x8x4 texels_encode_as(const format_layout *known, tbdr_format format, const f32x8x4 *color) {
    if (known) return texels_encode_inline(known, color);
    i32x8x4 words;
    texels_encode(format, color, &words);
    return words;
}

HOT_INLINE f32x8x4 texels_decode_as(const format_layout *known, tbdr_format format, const i32x8x4 *words) {
    if (known) return texels_decode_inline(known, words);
    f32x8x4 color;
    texels_decode(format, words, &color);
    return color;
}

HOT_INLINE bool format_is_snorm(const format_layout *format) {
    return format->channels[0].kind == CHANNEL_SNORM;
}

/* What goes into a blend is first held to the range of a normalised format. */
HOT_INLINE f32x8 clamp_for_blending(const format_layout *format, uint32_t channel, f32x8 value) {
    if (format->info.normalized || format->channels[channel].kind == CHANNEL_XR_ALPHA)
        return f32x8_clamp(value, 0, 1);
    return format_is_snorm(format) ? f32x8_clamp(value, -1, 1) : value;
}

/* Lane n gets the words of texel index[n] of an array in memory. Words that the texel lacks stay unset. */
void texels_gather(const uint8_t *texels, uint32_t texel_bytes, const i32x8 *index, i32x8x4 *words);

/* Each moves up to 8 consecutive texels between memory and the lanes. */
void texels_load(const uint8_t *texels, uint32_t texel_bytes, uint32_t count, i32x8x4 *words);
void texels_store(uint8_t *texels, uint32_t texel_bytes, uint32_t count, const i32x8x4 *words);

/* The words of one texel. An integer format takes the colour's value, not its bits. */
void texel_of_color(tbdr_format format, const float rgba[4], uint32_t words[4]);

/* The mean of each of 8 pixels' samples, in linear light. A pixel whose samples are all the same resolves to
 * that, bit for bit. */
i32x8x4 texels_average(tbdr_format format, const i32x8x4 *samples, uint32_t count);

/* The bits of each word that a tbdr_write_mask lets through: all but those of the channels that it lacks. */
void format_channel_bits(tbdr_format format, uint32_t write_mask, uint32_t word_bits[4]);

#endif
