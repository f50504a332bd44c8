/* Hidden-surface removal.
 *
 * An opaque fragment that passes its tests is not shaded. It is only noted as the *owner* of its samples, and
 * a later one may take them over. Owners are shaded when the tile's list ends, or sooner if a fragment needs
 * the colour beneath it. They go draw by draw; within a draw, quad by quad; and within a quad, in the order
 * of each owner's first sample. */
#include "tile/sheet.h"

/* Lists each owner of a quad with its samples, and takes them away. Returns the list's new length. */
HOT_INLINE uint32_t collect_quad(tile_worker *worker, uint32_t quad, uint32_t samples, uint32_t count) {
    int32_t owners[MAX_SAMPLES * QUAD_LANES] = {0};
    UNROLLED for (uint32_t sample = 0; sample < samples; sample++) {
        int32_t *const place = &owner_plane(&worker->tile, sample)[(size_t)quad * QUAD_LANES];
        i32x4_store(&owners[(size_t)sample * QUAD_LANES], i32x4_load(place));
        i32x4_store(place, (i32x4){0});
    }
    const i32x8 low = i32x8_load_quads(owners, owners + 4), high = i32x8_load_quads(owners + 8, owners + 12);
    sample_mask left = i32x8_sign_bits(-low) | i32x8_sign_bits(-high) << 8;
    while (left != 0) {
        const i32x8 owner = i32x8_splat(owners[lowest_bit(left)]);
        const sample_mask owned =
            i32x8_sign_bits(i32x8_equal(low, owner)) | i32x8_sign_bits(i32x8_equal(high, owner)) << 8;
        worker->owned_triangles[0][count] = (uint32_t)owner[0];
        worker->owned_spots[0][count++] = make_spot(quad, owned);
        left &= ~owned;
    }
    return count;
}

/* A shortcut for collect_quad() on both quads of a block, without branches, where a pixel's samples all have
 * one owner. */
HOT_INLINE uint32_t collect_block(tile_worker *worker, uint32_t block, uint32_t samples, uint32_t count) {
    const size_t place = (size_t)block * TBDR_LANES;
    const i32x8 owners = i32x8_load(&worker->tile.owners[place]);
    i32x8 differences = {0};
    UNROLLED for (uint32_t sample = 1; sample < samples; sample++) differences |=
        owners ^ i32x8_load(&owner_plane(&worker->tile, sample)[place]);
    if (any_lane(-differences))
        return collect_quad(worker, 2 * block + 1, samples, collect_quad(worker, 2 * block, samples, count));
    UNROLLED for (uint32_t sample = 0; sample < samples; sample++)
        i32x8_store(&owner_plane(&worker->tile, sample)[place], i32x8_splat(0));
    const i32x8 owned = (i32x8_equal(owners, I32X8_QUAD_SPLAT(owners, 0)) & 1) |
                        (i32x8_equal(owners, I32X8_QUAD_SPLAT(owners, 1)) & 2) |
                        (i32x8_equal(owners, I32X8_QUAD_SPLAT(owners, 2)) & 4) |
                        (i32x8_equal(owners, I32X8_QUAD_SPLAT(owners, 3)) & 8);
    const i32x8 earlier_pixels = {0, 1, 3, 7, 0, 1, 3, 7}, quads = {0, 0, 0, 0, 1, 1, 1, 1};
    const uint32_t firsts = i32x8_sign_bits(i32x8_equal(owned & earlier_pixels, i32x8_splat(0)) & -owners);
    const i32x8 order = packing_order(firsts);
    i32x8_store(&worker->owned_triangles[0][count], i32x8_permute(owners, order));
    i32x8_store(&worker->owned_spots[0][count],
                i32x8_permute(i32x8_shift_left_by(samples == 1 ? owned : owned * (int32_t)FIRST_PIXEL_SAMPLES,
                                                  SPOT_SAMPLES_SHIFT) |
                                  (quads + 2 * (int32_t)block),
                              order));
    return count + count_bits(firsts);
}

static uint32_t collect_quads(tile_worker *worker, const uint32_t *spots, uint32_t spot_count) {
    uint32_t count = 0;
    if (worker->tile.samples == 1)
        for (uint32_t i = 0; i < spot_count; i++) count = collect_quad(worker, spot_quad(spots[i]), 1, count);
    else
        for (uint32_t i = 0; i < spot_count; i++)
            count = collect_quad(worker, spot_quad(spots[i]), MAX_SAMPLES, count);
    return count;
}

static uint32_t collect_tile(tile_worker *worker) {
    if (!worker->core->shortcuts)
        return collect_quads(worker, worker->whole_spots, tile_quads(&worker->tile));
    const uint32_t blocks = worker->tile.pixels / TBDR_LANES;
    uint32_t count = 0;
    if (worker->tile.samples == 1)
        for (uint32_t block = 0; block < blocks; block++) count = collect_block(worker, block, 1, count);
    else
        for (uint32_t block = 0; block < blocks; block++)
            count = collect_block(worker, block, MAX_SAMPLES, count);
    return count;
}

static const deferred_draw *draw_of(const tile_worker *worker, uint32_t triangle) {
    const deferred_draw *first = worker->draws.items;
    for (size_t left = worker->draws.count; left > 1; left -= left / 2)
        first += first[left / 2 - 1].end_triangle <= triangle ? left / 2 : 0;
    return first;
}

static uint32_t shade_quads(tile_worker *worker, const draw *draw, uint32_t *triangles, uint32_t *spots,
                            uint32_t count) {
    uint32_t shaded = 0;
    for (uint32_t first = 0; first < count; first += RUN_QUADS)
        shaded += shade_run(worker, &(quad_run){draw, triangles + first, spots + first,
                                                min_u32(count - first, RUN_QUADS), false});
    return shaded;
}

static uint32_t lowest_owner(const tile_worker *worker, uint32_t count) {
    i32x8 lowest = i32x8_splat(INT32_MAX);
    for (uint32_t i = 0; i < count; i += TBDR_LANES)
        lowest = i32x8_select(first_lanes(count - i),
                              i32x8_min(lowest, i32x8_load(&worker->owned_triangles[0][i])), lowest);
    return (uint32_t)min_across_lanes(lowest);
}

/* Moves the quads of the triangles below `end` to the second list, and closes up the first. Returns how many
 * moved. */
static uint32_t take_owners_below(tile_worker *worker, uint32_t count, uint32_t end) {
    uint32_t lengths[2] = {0, 0};
    for (uint32_t i = 0; i < count; i += TBDR_LANES) {
        const i32x8 triangles = i32x8_load(&worker->owned_triangles[0][i]),
                    spots = i32x8_load(&worker->owned_spots[0][i]);
        const uint32_t present = i32x8_sign_bits(first_lanes(count - i)),
                       moving = present & i32x8_sign_bits(i32x8_less(triangles, i32x8_splat((int32_t)end)));
        UNROLLED for (uint32_t list = 0; list < 2; list++) {
            const uint32_t lanes = list == 1 ? moving : present ^ moving;
            i32x8_store(&worker->owned_triangles[list][lengths[list]],
                        i32x8_permute(triangles, packing_order(lanes)));
            i32x8_store(&worker->owned_spots[list][lengths[list]],
                        i32x8_permute(spots, packing_order(lanes)));
            lengths[list] += count_bits(lanes);
        }
    }
    return lengths[1];
}

static uint32_t shade_collected(tile_worker *worker, uint32_t count) {
    uint32_t shaded = 0;
    while (count != 0) {
        const deferred_draw *const first =
            worker->draws.count == 1 ? worker->draws.items : draw_of(worker, lowest_owner(worker, count));
        const bool is_last = first == &worker->draws.items[worker->draws.count - 1];
        const uint32_t taken = is_last ? count : take_owners_below(worker, count, first->end_triangle);
        shaded += shade_quads(worker, first->draw, worker->owned_triangles[!is_last],
                              worker->owned_spots[!is_last], taken);
        count -= taken;
    }
    return shaded;
}

/* A shortcut: if one triangle owns every sample, takes them away and returns it. Otherwise 0. */
static uint32_t take_sole_owner(tile_worker *worker) {
    int32_t *const owners = worker->tile.owners;
    const size_t words = (size_t)worker->tile.pixels * worker->tile.samples;
    sheet_state *const sheet = &worker->sheet;
    if (sheet->owner_triangle && tile_quads(&worker->tile) >= RUN_QUADS) {
        const uint32_t owner = sheet->owner_triangle;
        if (sheet->owners_written) fill_words(owners, words, 0);
        sheet->owner_triangle = 0;
        return owner;
    }
    if (sheet->owner_triangle) write_owner_sheet(worker);
    const int32_t first = owners[0];
    if (first == 0 || owners[words - 1] != first || tile_quads(&worker->tile) < RUN_QUADS ||
        !worker->core->shortcuts)
        return 0;
    i32x8 differences = {0};
    UNROLLED for (size_t i = 0; i < words; i += TBDR_LANES) differences |= i32x8_load(&owners[i]) ^ first;
    if (any_lane(-differences)) return 0;
    fill_words(owners, words, 0);
    return (uint32_t)first;
}

static uint32_t shade_whole_tile(tile_worker *worker) {
    worker->has_owners = false;
    uint32_t owner = take_sole_owner(worker), shaded = 0;
    if (owner == 0) return shade_collected(worker, collect_tile(worker));
    for (uint32_t first = 0; first < tile_quads(&worker->tile); first += RUN_QUADS)
        shaded += shade_run(worker, &(quad_run){draw_of(worker, owner)->draw, &owner,
                                                &worker->whole_spots[first], RUN_QUADS, true});
    return shaded;
}

void shade_owners(tile_worker *worker, const quad_run *run) {
    if (!worker->has_owners) return;
    const bool whole_tile = !run || (run->solid && tile_quads(&worker->tile) == RUN_QUADS);
    if (!whole_tile && worker->sheet.owner_triangle) write_owner_sheet(worker);
    const uint32_t shaded = whole_tile
                                ? shade_whole_tile(worker)
                                : shade_collected(worker, collect_quads(worker, run->spots, run->count));
    if (run) count(worker, TBDR_COUNTER_FRAGMENTS_SHADED_FORCED, shaded);
}
