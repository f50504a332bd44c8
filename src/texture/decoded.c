#include "texture/decoded.h"

enum { ROWS_A_JOB = 32 };

/* ---- BC1: two RGB565 colours, then 2 bits a texel that choose among four ---- */

static uint32_t mix_colors(const uint32_t ends[2], uint32_t first_weight, uint32_t second_weight) {
    const uint32_t total = first_weight + second_weight;
    uint32_t color = 0xff000000;
    for (uint32_t shift = 0; shift < 24; shift += 8)
        color |=
            ((ends[0] >> shift & 255) * first_weight + (ends[1] >> shift & 255) * second_weight + total / 2) /
                total
            << shift;
    return color;
}

static uint32_t widen_565(uint32_t color) {
    const uint32_t red = color >> 11, green = color >> 5 & 63, blue = color & 31;
    return (red << 3 | red >> 2) | (green << 2 | green >> 4) << 8 | (blue << 3 | blue >> 2) << 16 |
           0xff000000;
}

static void decode_bc1_row(const uint8_t block[8], uint32_t row, uint32_t texels[4]) {
    const uint32_t first = block[0] | (uint32_t)block[1] << 8, second = block[2] | (uint32_t)block[3] << 8;
    uint32_t palette[4] = {widen_565(first), widen_565(second)};
    palette[2] = first > second ? mix_colors(palette, 2, 1) : mix_colors(palette, 1, 1);
    palette[3] = first > second ? mix_colors(palette, 1, 2) : 0;
    for (uint32_t x = 0; x < 4; x++) texels[x] = palette[block[4 + row] >> 2 * x & 3];
}

static void load_texels(surface s, uint32_t x, uint32_t y, uint32_t count, i32x8x4 *words) {
    if (!format_is_compressed(s.texture->format)) {
        texels_load(surface_texel(s, 0, x, y), s.texture->format->info.block_bytes, count, words);
        return;
    }
    uint32_t texels[8] = {0};
    for (uint32_t i = 0; i < count; i += 4)
        decode_bc1_row(surface_texel(s, 0, x + i, y & ~3u), y & 3, &texels[i]);
    words->v[0] = i32x8_load(texels);
}

static void decode_rows(void *user, uint32_t job, uint32_t thread) {
    (void)thread;
    const surface s = *(const surface *)user;
    const texture_level *const level = surface_level(s);
    for (uint32_t y = job * ROWS_A_JOB; y < min_u32((job + 1) * ROWS_A_JOB, level->height); y++) {
        uint8_t *const row =
            (uint8_t *)s.texture->decoded + surface_texel_index(s, 0, 0, y) * DECODED_TEXEL_BYTES;
        for (uint32_t x = 0; x < level->width; x += 8) {
            const uint32_t count = min_u32(level->width - x, 8);
            i32x8x4 words;
            f32x8x4 color;
            load_texels(s, x, y, count, &words);
            texels_decode(s.texture->desc.format, &words, &color);
            i32x8 fixed[4];
            UNROLLED for (uint32_t c = 0; c < 4; c++) fixed[c] =
                f32x8_round_to_int(color.v[c] * (float)DECODED_ONE);
            words = (i32x8x4){{fixed[0] | fixed[1] << 16, fixed[2] | fixed[3] << 16}};
            texels_store(row + (size_t)x * DECODED_TEXEL_BYTES, DECODED_TEXEL_BYTES, count, &words);
        }
        if (is_power_of_two(level->width))
            memcpy(row + (size_t)level->width * DECODED_TEXEL_BYTES, row, DECODED_TEXEL_BYTES);
        const size_t pitch_bytes = (size_t)level->pitch_texels * DECODED_TEXEL_BYTES;
        if (y == 0) memcpy(row + level->height * pitch_bytes, row, pitch_bytes);
    }
}

static bool needs_copy(const texture *t) { return texture_filters_decoded(t) && t->desc.samples == 1; }

bool texture_allocate_for_sampling(texture *t, const tbdr_allocator *heap) {
    if (!texture_allocate_texels(t, heap)) return false;
    if (needs_copy(t) && !t->decoded) t->decoded = heap_allocate(heap, t->texel_count * DECODED_TEXEL_BYTES);
    return !needs_copy(t) || t->decoded;
}

void texture_prepare_to_sample(texture *t, uint32_t first_level, uint32_t level_count, thread_pool *pool) {
    for (surface s = {t, first_level, 0}; s.level < first_level + level_count; s.level++) {
        for (s.layer = 0; s.layer < t->desc.layers; s.layer++) {
            texture_image *const image = surface_image(s);
            if (image->decoded) continue;
            surface_prepare_to_read(s);
            if (needs_copy(t))
                thread_pool_run(pool, divide_up(surface_level(s)->height, ROWS_A_JOB), decode_rows, &s);
            image->decoded = true;
        }
    }
}
