/* The late test for draws without stencil, a group at a time. */
#include "tile/fast/gradients.h"

/* The first round(samples x alpha) samples of each pixel. */
static void keep_samples_by_alpha(const float *alpha, uint32_t samples, sample_mask kept[2]) {
    const i32x8 count = f32x8_round_to_int(f32x8_floor(
        f32x8_fma(f32x8_clamp(f32x8_load(alpha), 0, 1), f32x8_splat((float)samples), f32x8_splat(0.5f))));
    sample_mask covered[2] = {0};
    UNROLLED for (uint32_t sample = 0; sample < MAX_SAMPLES; sample++)
        add_sample_lanes(covered, (int32_t)sample - count, sample);
    kept[0] &= covered[0];
    kept[1] &= covered[1];
}

static void find_group_depths(const fast_tile *fast, const quad_run *run, size_t group,
                              f32x8 depths[MAX_SAMPLES]) {
    if (run->draw->state->takes_shader_depth) {
        for (uint32_t sample = 0; sample < fast->tile.samples; sample++)
            depths[sample] = f32x8_load(&fast->core->outputs[TBDR_ROW_FRAG_DEPTH][group * TBDR_LANES]);
        return;
    }
    const group_gradients gradients = gradients_of_group(fast, run, group);
    const f32x8 centre = depths[0] = group_depth(&gradients);
    for (uint32_t sample = 0; fast->tile.samples > 1 && sample < fast->tile.samples; sample++)
        depths[sample] =
            centre + depth_to_sample(F32X8_QUAD_SPLAT(gradients.slopes, 2),
                                     F32X8_QUAD_SPLAT(gradients.slopes, 3), fast->tile.samples, sample);
}

/* The first quad last, in case the second is an empty one at the same place. */
HOT_INLINE void store_group(int32_t *plane, const quad_coverage quads[2], i32x8 values) {
    i32x4_store(&plane[(size_t)quads[1].quad * QUAD_LANES], i32x8_high(values));
    i32x4_store(&plane[(size_t)quads[0].quad * QUAD_LANES], i32x8_low(values));
}

HOT_INLINE void test_group(const fast_tile *fast, const depth_unit *unit, const quad_run *run, size_t group) {
    const draw_state *const state = run->draw->state;
    const uint32_t live = fast->core->run.live[group];
    quad_coverage *const quads = &run->quads[2 * group];
    sample_mask kept[2] = {samples_of_pixels(live & 15) & quads[0].samples,
                           samples_of_pixels(live >> 4) & quads[1].samples};
    const uint32_t shaded = pixels_of_samples(quads[0].samples) | pixels_of_samples(quads[1].samples) << 4;
    core_count(fast->core, TBDR_COUNTER_FRAGMENTS_DISCARDED, count_bits(shaded & ~live));
    if (state->pipeline->desc.alpha_to_coverage && fast->tile.samples > 1)
        keep_samples_by_alpha(&fast->core->outputs[3][group * TBDR_LANES], fast->tile.samples, kept);

    f32x8 depths[MAX_SAMPLES];
    find_group_depths(fast, run, group, depths);
    sample_mask passed[2] = {0};
    for (uint32_t sample = 0; sample < fast->tile.samples; sample++) {
        i32x8 passing = lanes_of_sample(kept[0], kept[1], sample);
        if (state->uses_depth) {
            int32_t *const plane = depth_plane(&fast->tile, sample);
            const i32x8 incoming = depth_key(unit, depths[sample]), stored = load_group(plane, quads);
            passing &= depth_passes(unit, incoming, stored);
            if (state->pipeline->desc.depth.write)
                store_group(plane, quads, i32x8_select(passing, incoming, stored));
        }
        int32_t *const owners = owner_plane(fast, sample);
        if (state->color_slots != 0) store_group(owners, quads, load_group(owners, quads) & ~passing);
        add_sample_lanes(passed, passing, sample);
    }
    quads[0].samples = (uint16_t)passed[0];
    quads[1].samples = (uint16_t)passed[1];
    core_count(fast->core, TBDR_COUNTER_FRAGMENTS_PASSED, count_pixels(passed[0]) + count_pixels(passed[1]));
}

bool fast_test_late(const fragment_stage *stage, const quad_run *run, uint32_t first_group,
                    uint32_t end_group) {
    const fast_tile *const fast = stage->tile->fast;
    const draw_state *const state = run->draw->state;
    if (fast->shows_samples || state->pipeline->uses_stencil || state->shades_samples ||
        state->counts_samples || (state->fragment->flags & TBDR_WRITES_SAMPLE_MASK))
        return false;
    const depth_unit unit = depth_unit_of(fast, state);
    for (uint32_t group = first_group; group < end_group; group++) test_group(fast, &unit, run, group);
    return true;
}
