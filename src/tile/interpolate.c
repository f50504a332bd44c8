/* Perspective-correct interpolation at pixel centres.
 *
 * A varying is v0 + b1 (v1 - v0) + b2 (v2 - v0), straight from the three vertices: a triangle needs no set-up
 * for each varying, and a value that is the same at all three stays exact. */
#include "tile/planes.h"

HOT_INLINE void store_weights(tile_worker *worker, size_t group, const group_planes *p, f32x8 w) {
    f32x8_store(
        &worker->weights[0][group * TBDR_LANES],
        f32x8_fma(F32X8_QUAD_SPLAT(p->weight_slopes, 0), p->x, F32X8_QUAD_SPLAT(p->weight_slopes, 1) * p->y) *
            w);
    f32x8_store(
        &worker->weights[1][group * TBDR_LANES],
        f32x8_fma(F32X8_QUAD_SPLAT(p->weight_slopes, 2), p->x, F32X8_QUAD_SPLAT(p->weight_slopes, 3) * p->y) *
            w);
}

/* Four scalars of a group's vertices: in each quad, the first vertex's values and the others' differences. */
typedef struct scalar_block {
    f32x8 first;
    f32x8 to_second;
    f32x8 to_third;
} scalar_block;

HOT_INLINE scalar_block load_scalars(const tile_triangle *a, const tile_triangle *b, uint32_t scalar) {
    const f32x8 first = (f32x8)i32x8_load_quads(a->varyings[0] + scalar, b->varyings[0] + scalar);
    return (scalar_block){first,
                          (f32x8)i32x8_load_quads(a->varyings[1] + scalar, b->varyings[1] + scalar) - first,
                          (f32x8)i32x8_load_quads(a->varyings[2] + scalar, b->varyings[2] + scalar) - first};
}

#define INTERPOLATED(block, n, b1, b2) \
    f32x8_fma(b2, F32X8_QUAD_SPLAT((block).to_third, n), \
              f32x8_fma(b1, F32X8_QUAD_SPLAT((block).to_second, n), F32X8_QUAD_SPLAT((block).first, n)))

/* Interpolates `count` scalars, 1 to 4, for the whole run. */
HOT_INLINE void interpolate_scalars(tile_worker *worker, const quad_run *run, uint32_t scalar, uint32_t count,
                                    bool solid) {
    const uint8_t *const row_numbers = &run->draw->state->pipeline->varyings.rows[scalar];
    const tile_triangle *const triangles = worker->triangles.items;
    const uint32_t *const numbers = run->triangles;
    float *rows[4];
    UNROLLED for (uint32_t n = 0; n < 4; n++) rows[n] = worker->core->inputs[row_numbers[n]];
    scalar_block block = load_scalars(&triangles[numbers[0]], &triangles[numbers[0]], scalar);
    for (size_t lane = 0, end = (size_t)run->count * QUAD_LANES; lane < end; lane += TBDR_LANES) {
        if (!solid)
            block = load_scalars(&triangles[numbers[lane / QUAD_LANES]],
                                 &triangles[numbers[lane / QUAD_LANES + 1]], scalar);
        const f32x8 b1 = f32x8_load(&worker->weights[0][lane]), b2 = f32x8_load(&worker->weights[1][lane]);
        f32x8_store(&rows[0][lane], INTERPOLATED(block, 0, b1, b2));
        if (count > 1) f32x8_store(&rows[1][lane], INTERPOLATED(block, 1, b1, b2));
        if (count > 2) f32x8_store(&rows[2][lane], INTERPOLATED(block, 2, b1, b2));
        if (count > 3) f32x8_store(&rows[3][lane], INTERPOLATED(block, 3, b1, b2));
    }
}

HOT_INLINE void weigh_groups(tile_worker *worker, const quad_run *run) {
    const tile_triangle *const triangles = worker->triangles.items;
    const uint32_t *const numbers = run->triangles, *const spots = run->spots;
    for (size_t group = 0, end = (run->count + 1) / 2; group < end; group++) {
        const group_planes planes = planes_of(worker, &triangles[numbers[2 * group]],
                                              &triangles[numbers[2 * group + 1]], &spots[2 * group]);
        store_weights(worker, group, &planes, 1.0f / group_inverse_w(&planes));
    }
}

/* In a solid run all that comes from the triangle is the same for every group; w too, if it faces the eye. */
HOT_INLINE void weigh_solid_groups(tile_worker *worker, const quad_run *run, bool level) {
    const tile_triangle *const triangle = &worker->triangles.items[run->triangles[0]];
    const size_t first_place = (size_t)spot_quad(run->spots[0]) * QUAD_LANES;
    const f32x8 offset_x = f32x8_splat(triangle->offset_x), offset_y = f32x8_splat(triangle->offset_y),
                w = f32x8_splat(1 / triangle->inverse_w);
    group_planes planes = planes_of(worker, triangle, triangle, run->spots);
    UNROLLED for (size_t group = 0; group < TBDR_RUN_GROUPS; group++) {
        planes.x = f32x8_load(&worker->subpixel_x[first_place + group * TBDR_LANES]) + offset_x;
        planes.y = f32x8_load(&worker->subpixel_y[first_place + group * TBDR_LANES]) + offset_y;
        store_weights(worker, group, &planes, level ? w : 1.0f / group_inverse_w(&planes));
    }
}

HOT_INLINE void interpolate_run(tile_worker *worker, const quad_run *run, bool solid) {
    const float *const w_slopes = worker->triangles.items[run->triangles[0]].inverse_w_slopes;
    if (!solid)
        weigh_groups(worker, run);
    else if (w_slopes[0] == 0 && w_slopes[1] == 0)
        weigh_solid_groups(worker, run, true);
    else
        weigh_solid_groups(worker, run, false);
    const uint32_t smooth_count = run->draw->state->pipeline->varyings.smooth_count;
    uint32_t scalar = 0;
    for (; scalar + 4 <= smooth_count; scalar += 4) interpolate_scalars(worker, run, scalar, 4, solid);
    if (scalar < smooth_count) interpolate_scalars(worker, run, scalar, (smooth_count - scalar) % 4, solid);
}

static void copy_flat_scalar(tile_worker *worker, const quad_run *run, uint32_t scalar) {
    float *const row = worker->core->inputs[run->draw->state->pipeline->varyings.rows[scalar]];
    for (size_t quad = 0; quad < run->count; quad += 2) {
        const i32x8 values =
            i32x8_load_quads(worker->triangles.items[run_triangle(run, quad)].varyings[0] + scalar,
                             worker->triangles.items[run_triangle(run, quad + 1)].varyings[0] + scalar);
        i32x8_store(&row[quad * QUAD_LANES], I32X8_QUAD_SPLAT(values, 0));
    }
}

void interpolate_varyings(tile_worker *worker, const quad_run *run) {
    const varying_layout *const layout = &run->draw->state->pipeline->varyings;
    if (layout->smooth_count != 0) {
        if (run->solid)
            interpolate_run(worker, run, true);
        else
            interpolate_run(worker, run, false);
    }
    for (uint32_t scalar = layout->smooth_count; scalar < layout->count; scalar++)
        copy_flat_scalar(worker, run, scalar);
}

void load_built_ins(tbdr_shader_context *context) {
    const tile_worker *const worker = context->stage_context;
    const quad_run *const run = worker->run;
    const dynamic_state *const dynamic = &run->draw->state->dynamic;
    const float first_x = (float)worker->tile.rect.x + 0.5f, first_y = (float)worker->tile.rect.y + 0.5f;
    tbdr_lane_row *const rows = context->inputs;
    for (size_t group = 0; 2 * group < run->count; group++) {
        const group_planes planes = planes_of_group(worker, run, group);
        const size_t lane = group * TBDR_LANES;
        f32x8_store(&rows[TBDR_ROW_FRAG_COORD][lane],
                    (f32x8)load_at_spots(worker->subpixel_x, &run->spots[2 * group]) * (1.0f / SUBPIXELS) +
                        first_x);
        f32x8_store(&rows[TBDR_ROW_FRAG_COORD + 1][lane],
                    (f32x8)load_at_spots(worker->subpixel_y, &run->spots[2 * group]) * (1.0f / SUBPIXELS) +
                        first_y);
        f32x8_store(&rows[TBDR_ROW_FRAG_COORD + 2][lane],
                    f32x8_clamp(group_depth(&planes), dynamic->min_depth, dynamic->max_depth));
        f32x8_store(&rows[TBDR_ROW_FRAG_COORD + 3][lane], group_inverse_w(&planes));
        UNROLLED for (size_t half = 0; half < 2; half++) {
            const int32_t front = entry_faces_back(entry_of(worker, run_triangle(run, 2 * group + half))) - 1;
            i32x4_store(&rows[TBDR_ROW_FRONT_FACING][lane + half * QUAD_LANES],
                        (i32x4){front, front, front, front});
        }
    }
    context->has_built_ins = true;
}
