#include "texture/blit.h"

#include "texture/bc.h"
#include "texture/shortcuts.h"

enum { ROWS_A_JOB = 16 };

blit_taps blit_taps_at(blit_axis axis, uint32_t target) {
    /* A position is counted in steps of 1 / `unit` texels. One texel is added, so that it is never
     * negative. */
    const int64_t unit = 2 * (int64_t)axis.to_size, centre = 2 * ((int64_t)target - axis.to_first) + 1;
    const int64_t position =
        (axis.from_start + 1) * unit + centre * axis.from_size - (axis.linear ? unit / 2 : 0);
    const int32_t first = (int32_t)(position / unit) - 1, rest = axis.linear ? (int32_t)(position % unit) : 0;
    const int32_t low = max_i32(first, 0), high = min_i32(first + (rest != 0), axis.from_limit - 1);
    return (blit_taps){{low, high}, low == high ? 0 : (float)rest / (float)unit};
}

/* The taps of eight target columns. */
typedef struct column_taps {
    i32x8 at[2];
    f32x8 fraction;
    bool mixed; /* some fraction is not 0 */
} column_taps;

static column_taps columns_at(blit_axis axis, uint32_t first_x, uint32_t count) {
    column_taps columns = {0};
    for (uint32_t lane = 0; lane < TBDR_LANES; lane++) {
        const blit_taps taps = blit_taps_at(axis, first_x + min_u32(lane, count - 1));
        columns.at[0][lane] = taps.at[0];
        columns.at[1][lane] = taps.at[1];
        columns.fraction[lane] = taps.fraction;
        columns.mixed |= taps.fraction != 0;
    }
    return columns;
}

static void fetch_words(surface from, const i32x8 *x, uint32_t y, i32x8x4 *words) {
    const format_layout *const format = from.texture->format;
    if (!format_is_compressed(format)) {
        texels_gather(surface_texel(from, 0, 0, y), format->info.block_bytes, x, words);
        return;
    }
    uint64_t block[BC_TEXELS], texels[TBDR_LANES];
    for (uint32_t lane = 0, last = UINT32_MAX; lane < TBDR_LANES; lane++) {
        const uint32_t column = (uint32_t)(*x)[lane];
        if (column / BC_SIDE != last)
            bc_decompress(format, surface_texel(from, 0, column, y - y % BC_SIDE), block);
        last = column / BC_SIDE;
        texels[lane] = block[y % BC_SIDE * BC_SIDE + column % BC_SIDE];
    }
    texels_load((const uint8_t *)texels, sizeof *texels, TBDR_LANES, words);
}

/* Filters along x in one row of the source. */
static void filter_row(surface from, const column_taps *columns, uint32_t y, f32x8x4 *color) {
    i32x8x4 words;
    fetch_words(from, &columns->at[0], y, &words);
    texels_decode(from.texture->desc.format, &words, color);
    if (!columns->mixed) return;
    f32x8x4 right;
    fetch_words(from, &columns->at[1], y, &words);
    texels_decode(from.texture->desc.format, &words, &right);
    UNROLLED for (uint32_t c = 0; c < 4; c++) color->v[c] =
        blit_mix(color->v[c], right.v[c], columns->fraction);
}

static void mix_into(f32x8x4 *color, const f32x8x4 *second, float fraction) {
    UNROLLED for (uint32_t c = 0; c < 4; c++) color->v[c] =
        blit_mix(color->v[c], second->v[c], f32x8_splat(fraction));
}

static void filter_slice(surface from, const column_taps *columns, blit_taps rows, f32x8x4 *color) {
    filter_row(from, columns, (uint32_t)rows.at[0], color);
    if (rows.fraction == 0) return;
    f32x8x4 below;
    filter_row(from, columns, (uint32_t)rows.at[1], &below);
    mix_into(color, &below, rows.fraction);
}

static void blit_texels(const blit *work, const column_taps *columns, blit_taps rows, blit_taps slices,
                        i32x8x4 *words) {
    surface from = {work->from.texture, work->from.level, (uint32_t)slices.at[0]};
    if (blit_moves_bits(work)) {
        fetch_words(from, &columns->at[0], (uint32_t)rows.at[0], words);
        return;
    }
    f32x8x4 color, behind;
    filter_slice(from, columns, rows, &color);
    if (slices.fraction != 0) {
        from.layer = (uint32_t)slices.at[1];
        filter_slice(from, columns, rows, &behind);
        mix_into(&color, &behind, slices.fraction);
    }
    texels_encode(work->to.texture->desc.format, &color, words);
}

static void store_texels(const blit *work, uint8_t *place, uint32_t count, i32x8x4 *words) {
    const uint32_t texel_bytes = work->to.texture->format->info.block_bytes;
    if (work->kept_bits != 0) {
        i32x8x4 old;
        texels_load(place, texel_bytes, count, &old);
        words->v[0] ^= (words->v[0] ^ old.v[0]) & (int32_t)work->kept_bits;
    }
    texels_store(place, texel_bytes, count, words);
}

typedef struct layer_job {
    const blit *work;
    uint32_t layer;
} layer_job;

static void blit_rows(void *user, uint32_t job, uint32_t thread) {
    (void)thread;
    const blit *const work = ((const layer_job *)user)->work;
    const surface to = {work->to.texture, work->to.level, ((const layer_job *)user)->layer};
    const blit_axis across = work->axes[0], down = work->axes[1];
    const uint32_t first_y = (uint32_t)down.to_first + job * ROWS_A_JOB,
                   end_y = min_u32(first_y + ROWS_A_JOB, (uint32_t)(down.to_first + down.to_size)),
                   end_x = (uint32_t)(across.to_first + across.to_size);
    if (SHORTCUT(work->shortcuts, fast_blit_rows(work, to.layer, first_y, end_y))) return;
    const blit_taps slices = blit_taps_at(work->axes[2], to.layer);
    blit_taps rows[ROWS_A_JOB];
    for (uint32_t y = first_y; y < end_y; y++) rows[y - first_y] = blit_taps_at(down, y);
    for (uint32_t x = (uint32_t)across.to_first; x < end_x; x += TBDR_LANES) {
        const uint32_t count = min_u32(end_x - x, TBDR_LANES);
        const column_taps columns = columns_at(across, x, count);
        for (uint32_t y = first_y; y < end_y; y++) {
            i32x8x4 words = {0};
            blit_texels(work, &columns, rows[y - first_y], slices, &words);
            store_texels(work, surface_texel(to, 0, x, y), count, &words);
        }
    }
}

/* A vector may read beyond the texels that it wants, so a blit within one image is left to one thread. */
void blit_layer(const blit *work, uint32_t layer, thread_pool *pool) {
    const surface from = shown_surface(work->from), to = shown_surface(work->to);
    layer_job job = {work, layer};
    thread_pool_run(from.texture == to.texture && from.level == to.level ? NULL : pool,
                    divide_up((uint32_t)work->axes[1].to_size, ROWS_A_JOB), blit_rows, &job);
}
