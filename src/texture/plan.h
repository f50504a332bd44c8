/* The first half of the texture unit: from coordinates to levels, taps and lines. */
#ifndef TBDR_TEXTURE_PLAN_H
#define TBDR_TEXTURE_PLAN_H

#include "texture/cube.h"
#include "texture/tap_lines.h"
#include "texture/taps.h"

/* Tap n is column n % 2 of row n / 2. */
typedef struct level_taps {
    uint32_t index[4][TBDR_LANES];
    i32x8 fraction[2];
    tap_lines lines;
    bool adjacent; /* a shortcut: each right tap follows its left one in memory, and has no index */
} level_taps;

typedef struct sample_plan {
    sample_point point;
    level_taps levels[2];    /* the finer and the coarser */
    uint32_t between_levels; /* the lanes that need the coarser */
} sample_plan;

/* ---- Choosing the level ---- */

/* The square of the longer step, in texels, from a quad's first pixel to its neighbours. */
HOT_INLINE f32x8 squared_step(f32x8 u, f32x8 v, const texture_level *level) {
    const f32x8 du = (u - F32X8_QUAD_SPLAT(u, 0)) * (float)level->width,
                dv = (v - F32X8_QUAD_SPLAT(v, 0)) * (float)level->height;
    const f32x8 squares = f32x8_max(f32x8_fma(du, du, dv * dv), f32x8_splat(0));
    return f32x8_max(F32X8_QUAD_SPLAT(squares, 1), F32X8_QUAD_SPLAT(squares, 2));
}

/* Half the logarithm, in 256ths: the float's exponent, and a cubic that is exact at powers of two. */
HOT_INLINE i32x8 level_of_squared_step(f32x8 square) {
    const f32x8 m = f32x8_from_int((i32x8)square & 0x7fffff) * 0x1p-23f;
    const f32x8 mantissa =
        m * horner_step(horner_step(f32x8_splat(0.1584f * 128), m, -0.5807f * 128), m, 1.4223f * 128);
    return ((i32x8)square >> 23) * 128 - 127 * 128 + f32x8_round_to_int(mantissa);
}

HOT_INLINE i32x8 requested_level(const tbdr_texture_request *request) {
    return f32x8_round_to_int(f32x8_clamp(f32x8_load(request->level), -32, 32) * (float)FRACTION_ONE);
}

HOT_INLINE sample_mode mode_of(const texture_binding *binding, const tbdr_texture_request *request) {
    const sampler_state sampler = binding->sampler;
    const texture_level *const first = &binding->texture->levels[binding->first_level];
    sample_mode mode = {request->op == TBDR_TEXTURE_SAMPLE,
                        request->biased,
                        request->dimensions == 3,
                        !(sampler.linear_magnify && sampler.linear_minify),
                        sampler.linear_mips,
                        false,
                        {sampler.address[0], sampler.address[1]},
                        sampler.base_level_only ? 0 : binding->level_count - 1};
    /* A shadow map cannot be averaged into mips, so it is not told to have them. */
    mode.counts_minified =
        mode.derived && mode.last_level == 0 && !request->compare && (first->width | first->height) > 1;
    return mode;
}

HOT_INLINE void choose_level(sample_point *point, sample_mode mode, const texture_binding *binding,
                             const tbdr_texture_request *request, f32x8 u, f32x8 v) {
    i32x8 level =
        mode.derived
            ? level_of_squared_step(squared_step(u, v, &binding->texture->levels[binding->first_level]))
            : i32x8_splat(0);
    if (mode.biased || !mode.derived) level += requested_level(request);
    point->minified = mode.counts_minified ? i32x8_sign_bits(FRACTION_ONE - level) : 0;
    if (mode.any_nearest)
        point->nearest =
            i32x8_select(i32x8_less(i32x8_splat(0), level), i32x8_splat(binding->sampler.linear_minify - 1),
                         i32x8_splat(binding->sampler.linear_magnify - 1));
    level = i32x8_clamp(level, i32x8_splat(0), i32x8_splat(mode.last_level * FRACTION_ONE));
    point->level = mode.linear_mips ? level : (level + (FRACTION_ONE / 2 - 1)) & -FRACTION_ONE;
}

HOT_INLINE i32x8 level_fraction(const sample_point *point) { return point->level & (FRACTION_ONE - 1); }

/* ---- Placing the sample ---- */

/* For any texture but a cube. The request gives all but the coordinates; `layer` is read if it has three. */
HOT_INLINE void place_flat(sample_point *point, sample_mode mode, const texture_binding *binding,
                           const tbdr_texture_request *request, const float *u, const float *v,
                           const float *layer) {
    choose_level(point, mode, binding, request, f32x8_load(u), f32x8_load(v));
    point->position[0] = apply_address_mode(f32x8_load(u), mode.address[0]);
    point->position[1] = apply_address_mode(f32x8_load(v), mode.address[1]);
    if (mode.layered)
        point->layer =
            f32x8_round_to_int(f32x8_clamp(f32x8_load(layer), 0, (float)(binding->texture->desc.layers - 1)));
}

void place_on_cube(sample_point *point, sample_mode mode, const texture_binding *binding,
                   const tbdr_texture_request *request);

/* ---- Finding the taps ---- */

/* The general way, for any texture and any mix of levels. */
void find_taps_by_lane(level_taps *taps, sample_mode mode, const texture_binding *binding,
                       const sample_point *point, uint32_t round_up, bool by_quad);

/* Fills in the taps of a flat texture. With `by_quad`, each quad lies in one image. */
HOT_INLINE void set_flat_taps(level_taps *taps, const texture *t, const lane_images *images,
                              const tap_pair *x, const tap_pair *y, bool by_quad) {
    UNROLLED for (uint32_t tap = 0; tap < 4; tap++) if (tap % 2 == 0 || !taps->adjacent)
        i32x8_store(taps->index[tap], texel_index(images, x->at[tap % 2], y->at[tap / 2]));
    taps->fraction[0] = x->fraction;
    taps->fraction[1] = y->fraction;
    const i32x8 columns[2] = {x->at[0] >> t->line_shift_x, x->at[1] >> t->line_shift_x},
                rows[2] = {y->at[0] >> t->line_shift_y, y->at[1] >> t->line_shift_y};
    taps->lines.mapped =
        by_quad && map_tap_lines(&taps->lines, images->first_line, images->lines_per_row, columns, rows);
    if (taps->lines.mapped) return;
    UNROLLED for (uint32_t tap = 0; tap < 4; tap++) taps->lines.by_tap[tap] =
        images->first_line + rows[tap / 2] * images->lines_per_row + columns[tap % 2];
}

/* A shortcut, where each quad has one level and layer of a flat texture. Fails at the texture's edges. */
HOT_INLINE bool find_taps_by_quad(level_taps *taps, sample_mode mode, const texture_binding *binding,
                                  const sample_point *point, uint32_t round_up) {
    const texture_level *const levels = &binding->texture->levels[binding->first_level];
    lane_images images =
        images_by_quad(&levels[((uint32_t)point->level[0] + round_up) >> FRACTION_BITS],
                       &levels[((uint32_t)point->level[QUAD_LANES] + round_up) >> FRACTION_BITS]);
    if (mode.layered) images_move_to_layer(&images, point->layer);
    tap_pair x = find_taps(point, mode, &images, 0), y = find_taps(point, mode, &images, 1);
    if (UNLIKELY(any_lane(x.at[0] | y.at[0] |
                          ~(i32x8_less(x.at[1], images.size[0]) & i32x8_less(y.at[1], images.size[1])))))
        return false;
    taps->adjacent = true;
    set_flat_taps(taps, binding->texture, &images, &x, &y, true);
    return true;
}

HOT_INLINE bool same_in_quads(i32x8 values) {
    return all_lanes(i32x8_equal(values, I32X8_QUAD_SPLAT(values, 0)));
}

/* Where the coarser level has no weight, the finer one stands in for it. */
HOT_INLINE void plan_taps(sample_plan *plan, sample_mode mode, const texture_binding *binding,
                          uint32_t active, bool flat_shortcuts) {
    const sample_point *const point = &plan->point;
    const bool by_quad = flat_shortcuts && ((mode.derived && !mode.biased) || same_in_quads(point->level)) &&
                         (!mode.layered || same_in_quads(point->layer));
    plan->between_levels = i32x8_sign_bits(-level_fraction(point)) & active;
    UNROLLED for (uint32_t n = 0; n < 2; n++) {
        const uint32_t round_up = n * (FRACTION_ONE - 1);
        if (n == 1 && plan->between_levels == 0) break;
        if (UNLIKELY(!by_quad || !find_taps_by_quad(&plan->levels[n], mode, binding, point, round_up)))
            find_taps_by_lane(&plan->levels[n], mode, binding, point, round_up, by_quad);
    }
}

HOT_INLINE void count_sample(texture_unit *unit, uint32_t minified, uint32_t active) {
    unit->counters[TBDR_COUNTER_MEMORY_INSTRUCTIONS]++;
    unit->counters[TBDR_COUNTER_TEXTURE_SAMPLES] += count_bits(active);
    if (UNLIKELY(minified != 0))
        unit->counters[TBDR_COUNTER_TEXTURE_MINIFIED] += count_bits(minified & active);
}

HOT_INLINE void log_sample(request_log *log, const texture_binding *binding, const sample_plan *plan,
                           uint32_t active) {
    const memory_port port = {binding->texture->slot, TBDR_STREAM_TEXTURE};
    const tap_lines *const finer = &plan->levels[0].lines, *const coarser =
                                                               &plan->levels[plan->between_levels != 0].lines;
    if (LIKELY(finer->mapped && coarser->mapped)) {
        log_mapped_levels(log, port, finer, coarser, active, plan->between_levels & active);
        return;
    }
    log_tap_lines(log, port, finer, active);
    if (plan->between_levels & active) log_tap_lines(log, port, coarser, plan->between_levels & active);
}

#endif
