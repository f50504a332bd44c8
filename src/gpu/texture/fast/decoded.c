#include "texture/fast/decoded.h"

#include "texture/bc.h"
#include "texture/shortcuts.h"

enum { ROWS_A_JOB = 32 };

static uint8_t *copied_texel(surface s, uint32_t x, uint32_t y) {
    uint8_t *const copy = s.texture->decoded ? (uint8_t *)s.texture->decoded : s.texture->decompressed;
    return copy + surface_texel_index(s, 0, x, y) * DECODED_TEXEL_BYTES;
}

/* The copy's rows have room for whole blocks. */
static void decompress_row_of_blocks(surface s, uint32_t y) {
    for (uint32_t x = 0; x < surface_level(s)->width; x += BC_SIDE) {
        uint64_t texels[BC_TEXELS];
        bc_decompress(s.texture->format, surface_texel(s, 0, x, y), texels);
        for (uint32_t row = 0; row < min_u32(BC_SIDE, surface_level(s)->height - y); row++)
            memcpy(copied_texel(s, x, y + row), &texels[(size_t)row * BC_SIDE], BC_SIDE * sizeof *texels);
    }
}

/* A compressed texture's row is converted where it was decompressed. */
static void convert_row_to_fixed_point(surface s, uint32_t y) {
    const texture_level *const level = surface_level(s);
    const bool compressed = format_is_compressed(s.texture->format);
    uint8_t *const row = copied_texel(s, 0, y);
    const uint8_t *const source = compressed ? row : surface_texel(s, 0, 0, y);
    const uint32_t source_bytes = compressed ? DECODED_TEXEL_BYTES : s.texture->format->info.block_bytes;
    for (uint32_t x = 0; x < level->width; x += 8) {
        const uint32_t count = min_u32(level->width - x, 8);
        i32x8x4 words;
        f32x8x4 color;
        texels_load(source + (size_t)x * source_bytes, source_bytes, count, &words);
        texels_decode(s.texture->desc.format, &words, &color);
        i32x8 fixed[4];
        UNROLLED for (uint32_t c = 0; c < 4; c++) fixed[c] =
            f32x8_round_to_int(color.v[c] * (float)FIXED_TEXEL_ONE);
        words = (i32x8x4){{fixed[0] | fixed[1] << 16, fixed[2] | fixed[3] << 16}};
        texels_store(row + (size_t)x * DECODED_TEXEL_BYTES, DECODED_TEXEL_BYTES, count, &words);
    }
    if (is_power_of_two(level->width))
        memcpy(row + (size_t)level->width * DECODED_TEXEL_BYTES, row, DECODED_TEXEL_BYTES);
    const size_t pitch_bytes = (size_t)level->pitch_texels * DECODED_TEXEL_BYTES;
    if (y == 0) memcpy(row + level->height * pitch_bytes, row, pitch_bytes);
}

static void decode_rows(void *user, uint32_t job, uint32_t thread) {
    (void)thread;
    const surface s = *(const surface *)user;
    for (uint32_t y = job * ROWS_A_JOB; y < min_u32((job + 1) * ROWS_A_JOB, surface_level(s)->height); y++) {
        if (format_is_compressed(s.texture->format) && y % BC_SIDE == 0) decompress_row_of_blocks(s, y);
        if (s.texture->decoded) convert_row_to_fixed_point(s, y);
    }
}

bool fast_allocate_decoded(texture *t, const tbdr_allocator *heap) {
    const bool fixed_point = filters_in_fixed_point(t);
    if (t->desc.samples > 1 || !(fixed_point || format_is_compressed(t->format))) return true;
    /* Each file has its own table of formats, so `t->format` may be another address for the same one. */
    const format_layout *const format = &format_layouts[t->desc.format];
    filtering_copy *copy = t->shown->copies;
    while (copy->texels && copy->format != format) copy++;
    t->copy_number = (uint32_t)(copy - t->shown->copies);
    assert(t->copy_number < MAX_FILTERING_COPIES);
    if (!copy->texels)
        *copy = (filtering_copy){format, heap_allocate(heap, t->texel_count * DECODED_TEXEL_BYTES)};
    if (fixed_point)
        t->decoded = copy->texels;
    else
        t->decompressed = copy->texels;
    return copy->texels != NULL;
}

void fast_decode_image(surface s, thread_pool *pool) {
    if (surface_image(s)->decoded >> s.texture->copy_number & 1) return;
    thread_pool_run(pool, divide_up(surface_level(s)->height, ROWS_A_JOB), decode_rows, &s);
    surface_image(s)->decoded |= (uint16_t)(1u << s.texture->copy_number);
}
