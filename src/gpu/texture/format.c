#include "texture/format.h"

#include "base/floats.h"
#include "base/platform.h"

/* Expands `statement` with `layout` a constant for each of the first 16 formats, which are the usual ones. */
#define FORMAT_CASE(number, statement) \
    case number: { \
        const format_layout *const layout = &format_layouts[number]; \
        statement; \
        break; \
    }
#define FOUR_FORMAT_CASES(first, statement) \
    FORMAT_CASE(first, statement) \
    FORMAT_CASE((first) + 1, statement) \
    FORMAT_CASE((first) + 2, statement) FORMAT_CASE((first) + 3, statement)
#define SWITCH_ON_FORMAT(format, statement) \
    switch ((uint32_t)(format)) { \
        FOUR_FORMAT_CASES(0, statement) \
        FOUR_FORMAT_CASES(4, statement) \
        FOUR_FORMAT_CASES(8, statement) \
        FOUR_FORMAT_CASES(12, statement) \
    default: { \
        const format_layout *const layout = &format_layouts[format]; \
        statement; \
    } \
    }

void texels_encode(tbdr_format format, const f32x8x4 *color, i32x8x4 *words) {
    SWITCH_ON_FORMAT(format, *words = texels_encode_inline(layout, color));
}

void texels_decode(tbdr_format format, const i32x8x4 *words, f32x8x4 *color) {
    SWITCH_ON_FORMAT(format, *color = texels_decode_inline(layout, words));
}

/* Rounds a half upwards, which is what Vulkan asks of this format. Doubling is exact, and adding 0.5 is not.
 */
HOT_INLINE i32x8 mantissa_of(f32x8 value, i32x8 exponent) {
    return (__builtin_convertvector(value * two_to_the(SHARED_EXPONENT_BIAS + 1 - exponent), i32x8) + 1) >> 1;
}

/* The exponent is the least with which the largest channel fits its 9 bits. */
void shared_exponent_encode(const f32x8x4 *color, i32x8 *word) {
    f32x8 values[3];
    for (uint32_t c = 0; c < 3; c++) values[c] = f32x8_abs(f32x8_clamp(color->v[c], 0, 511 * 0x1p7f));
    const f32x8 largest = f32x8_max(f32x8_max(values[0], values[1]), values[2]);
    i32x8 exponent = i32x8_max(((i32x8)largest >> 23) - 127 - 8 + SHARED_EXPONENT_BIAS, i32x8_splat(0));
    exponent += mantissa_of(largest, exponent) >> 9;
    *word = i32x8_shift_left_by(exponent, SHARED_EXPONENT_SHIFT);
    for (uint32_t c = 0; c < 3; c++) *word |= i32x8_shift_left_by(mantissa_of(values[c], exponent), 9 * c);
}

/* Reads whole words even of smaller texels, which the heap's slack allows. */
void texels_gather(const uint8_t *texels, uint32_t texel_bytes, const i32x8 *index, i32x8x4 *words) {
    if (texel_bytes <= 4)
        words->v[0] = gather_words(texels, texel_bytes, *index);
    else
        *words = gather_records(texels, texel_bytes, *index);
}

void texels_load(const uint8_t *texels, uint32_t texel_bytes, uint32_t count, i32x8x4 *words) {
    if (count == 8) {
        const i32x8 index = i32x8_lane_numbers();
        if (texel_bytes == 4)
            words->v[0] = i32x8_load(texels);
        else if (texel_bytes == 2)
            words->v[0] = __builtin_convertvector((u16x8)i32x4_load(texels), i32x8);
        else if (texel_bytes == 16)
            texels_gather(texels, texel_bytes, &index, words);
        else if (texel_bytes == 8) {
            const i32x8 even = i32x8_load_quads(texels, texels + 32),
                        odd = i32x8_load_quads(texels + 16, texels + 48);
            words->v[0] = I32X8_QUAD_SHUFFLE(even, odd, 0, 2, 4, 6);
            words->v[1] = I32X8_QUAD_SHUFFLE(even, odd, 1, 3, 5, 7);
        }
        if (texel_bytes != 1) return;
    }
    uint8_t copy[9 * 16] = {0};
    memcpy(copy, texels, (size_t)count * texel_bytes);
    const i32x8 index = i32x8_lane_numbers();
    texels_gather(copy, texel_bytes, &index, words);
}

void texels_store(uint8_t *texels, uint32_t texel_bytes, uint32_t count, const i32x8x4 *words) {
    if (count == 8) {
        if (texel_bytes == 4)
            i32x8_store(texels, words->v[0]);
        else if (texel_bytes == 2)
            i32x4_store(texels, (i32x4) __builtin_convertvector(words->v[0], u16x8));
        else if (texel_bytes == 16)
            store_records(texels, lanes_in_order, 16, words->v[0], words->v[1], words->v[2], words->v[3]);
        else if (texel_bytes == 8) {
            const i32x8 low = I32X8_QUAD_SHUFFLE(words->v[0], words->v[1], 0, 4, 1, 5),
                        high = I32X8_QUAD_SHUFFLE(words->v[0], words->v[1], 2, 6, 3, 7);
            i32x8_store(texels, i32x8_join(i32x8_low(low), i32x8_low(high)));
            i32x8_store(texels + 32, i32x8_join(i32x8_high(low), i32x8_high(high)));
        }
        if (texel_bytes != 1) return;
    }
    /* Each record's spare bytes are overwritten by the next. */
    uint8_t copy[9 * 16];
    store_records(copy, lanes_in_order, texel_bytes, words->v[0], words->v[1], words->v[2], words->v[3]);
    memcpy(texels, copy, (size_t)count * texel_bytes);
}

/* The bits with which a shader would write this value to an integer format. */
static float integer_bits_of(float value, bool has_sign) {
    if (!has_sign) return float_of_bits(value >= 0x1p32f ? -1 : value > 0 ? (int32_t)(uint32_t)value : 0);
    if (isnan(value)) return 0;
    return float_of_bits(value >= 0x1p31f ? INT32_MAX : (int32_t)max_float(value, -0x1p31f));
}

static void encode_values(tbdr_format format, const float *rgba, uint32_t count, i32x8x4 *words) {
    const tbdr_format_info *const info = &format_layouts[format].info;
    f32x8x4 color = {0};
    for (uint32_t i = 0; i < 4 * count; i++)
        color.v[i % 4][i / 4] = info->integer ? integer_bits_of(rgba[i], info->has_sign) : rgba[i];
    texels_encode(format, &color, words);
}

void texel_of_color(tbdr_format format, const float rgba[4], uint32_t words[4]) {
    i32x8x4 lanes;
    encode_values(format, rgba, 1, &lanes);
    for (uint32_t word = 0; word < 4; word++) words[word] = (uint32_t)lanes.v[word][0];
}

i32x8x4 texels_average(tbdr_format format, const i32x8x4 *samples, uint32_t count) {
    const uint32_t words = format_words(&format_layouts[format]);
    i32x8 same = i32x8_splat(-1);
    for (uint32_t sample = 1; sample < count; sample++)
        for (uint32_t word = 0; word < words; word++)
            same &= i32x8_equal(samples[sample].v[word], samples[0].v[word]);
    if (all_lanes(same)) return samples[0];
    f32x8x4 sum = {0}, color;
    for (uint32_t sample = 0; sample < count; sample++) {
        texels_decode(format, &samples[sample], &color);
        UNROLLED for (uint32_t c = 0; c < 4; c++) sum.v[c] =
            f32x8_fma(color.v[c], f32x8_splat(1.0f / (float)count), sum.v[c]);
    }
    i32x8x4 average;
    texels_encode(format, &sum, &average);
    for (uint32_t word = 0; word < words; word++)
        average.v[word] = i32x8_select(same, samples[0].v[word], average.v[word]);
    return average;
}

void format_channel_bits(tbdr_format format, uint32_t write_mask, uint32_t word_bits[4]) {
    memset(word_bits, 0, 4 * sizeof *word_bits);
    memset(word_bits, 0xff, format_layouts[format].info.block_bytes);
    FOR_EACH_BIT (c, ~write_mask & 15) {
        const channel_layout channel = format_layouts[format].channels[c];
        word_bits[channel.first_bit / 32] &= ~((uint32_t)low_bits(channel.bits) << channel.first_bit % 32);
    }
}

const tbdr_format_info *tbdr_get_format_info(tbdr_format format) {
    return (uint32_t)format < TBDR_FORMAT_COUNT ? &format_layouts[format].info : NULL;
}

static tbdr_error check_conversion(tbdr_format format, const void *from, const void *to, size_t count) {
    if ((uint32_t)format >= TBDR_FORMAT_COUNT) return TBDR_ERROR_BAD_ENUM;
    if (format_is_compressed(&format_layouts[format])) return TBDR_ERROR_FORMAT;
    return count == 0 || (from && to) ? TBDR_OK : TBDR_ERROR_NULL_ARGUMENT;
}

tbdr_error tbdr_decode_texels(tbdr_format format, const void *texels, size_t count, float *rgba) {
    const tbdr_error error = check_conversion(format, texels, rgba, count);
    if (error) return error;
    const tbdr_format_info *const info = &format_layouts[format].info;
    const float_environment environment = float_environment_enter();
    for (size_t first = 0; first < count; first += 8) {
        const uint32_t lanes = (uint32_t)min_u64(count - first, 8);
        i32x8x4 words = {0};
        f32x8x4 color;
        texels_load((const uint8_t *)texels + first * info->block_bytes, info->block_bytes, lanes, &words);
        texels_decode(format, &words, &color);
        for (uint32_t c = 0; info->integer && c < 4; c++)
            color.v[c] = info->has_sign ? f32x8_from_int((i32x8)color.v[c])
                                        : __builtin_convertvector((u32x8)color.v[c], f32x8);
        const i32x8x4 by_texel = {
            {(i32x8)color.v[0], (i32x8)color.v[1], (i32x8)color.v[2], (i32x8)color.v[3]}};
        texels_store((uint8_t *)&rgba[4 * first], 4 * sizeof *rgba, lanes, &by_texel);
    }
    float_environment_leave(&environment);
    return TBDR_OK;
}

tbdr_error tbdr_encode_texels(tbdr_format format, const float *rgba, size_t count, void *texels) {
    const tbdr_error error = check_conversion(format, rgba, texels, count);
    if (error) return error;
    const uint32_t texel_bytes = format_layouts[format].info.block_bytes;
    const float_environment environment = float_environment_enter();
    for (size_t first = 0; first < count; first += 8) {
        const uint32_t lanes = (uint32_t)min_u64(count - first, 8);
        i32x8x4 words;
        encode_values(format, &rgba[4 * first], lanes, &words);
        texels_store((uint8_t *)texels + first * texel_bytes, texel_bytes, lanes, &words);
    }
    float_environment_leave(&environment);
    return TBDR_OK;
}
