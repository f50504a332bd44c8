/* The arithmetic of tile/interpolate.c, a group at a time and four scalars to a load. */
#include "tile/fast/gradients.h"

/* A run's barycentric weights of the second and third vertex. They borrow two of the shader's output rows,
 * which are free until it runs and already in the host's cache. */
HOT_INLINE tbdr_lane_row *weights_of(const fast_tile *fast) { return fast->core->outputs; }

HOT_INLINE void store_weights(tbdr_lane_row *weights, size_t group, const group_gradients *p, f32x8 w) {
    f32x8_store(&weights[0][group * TBDR_LANES], f32x8_fma(F32X8_QUAD_SPLAT(p->weight_slopes, 0), p->x,
                                                           F32X8_QUAD_SPLAT(p->weight_slopes, 1) * p->y) *
                                                     w);
    f32x8_store(&weights[1][group * TBDR_LANES], f32x8_fma(F32X8_QUAD_SPLAT(p->weight_slopes, 2), p->x,
                                                           F32X8_QUAD_SPLAT(p->weight_slopes, 3) * p->y) *
                                                     w);
}

/* The varyings of the vertices of a group's two triangles. */
typedef struct group_vertices {
    const float *quads[2][3];
} group_vertices;

HOT_INLINE group_vertices vertices_of(const tile_triangle *a, const tile_triangle *b) {
    return (group_vertices){
        {{a->varyings[0], a->varyings[1], a->varyings[2]}, {b->varyings[0], b->varyings[1], b->varyings[2]}}};
}

HOT_INLINE f32x8 load_scalars(const group_vertices *vertices, uint32_t vertex, size_t scalar) {
    return (f32x8)i32x8_load_quads(vertices->quads[0][vertex] + scalar, vertices->quads[1][vertex] + scalar);
}

/* Four scalars of a group's vertices: in each quad, the first vertex's values and the others' differences. */
typedef struct four_scalars {
    f32x8 first;
    f32x8 to_second;
    f32x8 to_third;
} four_scalars;

HOT_INLINE four_scalars load_four(const group_vertices *vertices, size_t scalar) {
    const f32x8 first = load_scalars(vertices, 0, scalar);
    return (four_scalars){first, load_scalars(vertices, 1, scalar) - first,
                          load_scalars(vertices, 2, scalar) - first};
}

#define INTERPOLATED(four, n, b1, b2) \
    f32x8_fma(b2, F32X8_QUAD_SPLAT((four)->to_third, n), \
              f32x8_fma(b1, F32X8_QUAD_SPLAT((four)->to_second, n), F32X8_QUAD_SPLAT((four)->first, n)))

/* Interpolates `count` scalars, 1 to 4, for the group at `lane` of the rows. */
HOT_INLINE void interpolate_four(const four_scalars *four, size_t count, f32x8 b1, f32x8 b2,
                                 float *const *rows, size_t lane) {
    f32x8_store(&rows[0][lane], INTERPOLATED(four, 0, b1, b2));
    if (count > 1) f32x8_store(&rows[1][lane], INTERPOLATED(four, 1, b1, b2));
    if (count > 2) f32x8_store(&rows[2][lane], INTERPOLATED(four, 2, b1, b2));
    if (count > 3) f32x8_store(&rows[3][lane], INTERPOLATED(four, 3, b1, b2));
}

HOT_INLINE void weigh_groups(fast_tile *fast, const quad_run *run) {
    tbdr_lane_row *const weights = weights_of(fast);
    const tile_triangle *const triangles = fast->list.triangles;
    const uint32_t *const numbers = run->triangles;
    const quad_coverage *const quads = run->quads;
    for (size_t group = 0, end = (run->count + 1) / 2; group < end; group++) {
        const group_gradients gradients = gradients_of(fast, &triangles[numbers[2 * group]],
                                                       &triangles[numbers[2 * group + 1]], &quads[2 * group]);
        store_weights(weights, group, &gradients, 1.0f / group_inverse_w(&gradients));
    }
}

static void interpolate_groups(fast_tile *fast, const quad_run *run, const varying_layout *layout) {
    tbdr_lane_row *const weights = weights_of(fast);
    const tile_triangle *const triangles = fast->list.triangles;
    const uint32_t *const numbers = run->triangles;
    const size_t smooth_count = layout->smooth_count, count = layout->count;
    float *rows[MAX_VARYING_COMPONENTS];
    for (size_t scalar = 0; scalar < smooth_count; scalar++)
        rows[scalar] = fast->core->inputs[layout->rows[scalar]];
    if (smooth_count != 0) weigh_groups(fast, run);
    for (size_t lane = 0, end = (size_t)run->count * QUAD_LANES; lane < end; lane += TBDR_LANES) {
        const group_vertices vertices =
            vertices_of(&triangles[numbers[lane / QUAD_LANES]], &triangles[numbers[lane / QUAD_LANES + 1]]);
        const f32x8 b1 = f32x8_load(&weights[0][lane]), b2 = f32x8_load(&weights[1][lane]);
        size_t scalar = 0;
        for (; scalar + 4 <= smooth_count; scalar += 4) {
            const four_scalars four = load_four(&vertices, scalar);
            interpolate_four(&four, 4, b1, b2, &rows[scalar], lane);
        }
        if (scalar < smooth_count) {
            const four_scalars four = load_four(&vertices, scalar);
            interpolate_four(&four, smooth_count % 4, b1, b2, &rows[scalar], lane);
        }
        for (scalar = smooth_count; scalar < count; scalar++)
            f32x8_store(&fast->core->inputs[layout->rows[scalar]][lane],
                        F32X8_QUAD_SPLAT(load_scalars(&vertices, 0, scalar), 0));
    }
}

/* ---- A solid run, in which every group has the same triangle ---- */

/* If the triangle is `level`, it faces the eye, and w is the same too. */
HOT_INLINE void weigh_solid_groups(fast_tile *fast, const quad_run *run, bool level) {
    tbdr_lane_row *const weights = weights_of(fast);
    const tile_triangle *const triangle = &fast->list.triangles[run->triangles[0]];
    const size_t first_place = (size_t)run->quads[0].quad * QUAD_LANES;
    const f32x8 offset_x = f32x8_splat(triangle->offset_x), offset_y = f32x8_splat(triangle->offset_y),
                w = f32x8_splat(1 / triangle->inverse_w);
    group_gradients gradients = gradients_of(fast, triangle, triangle, run->quads);
    UNROLLED for (size_t group = 0; group < TBDR_RUN_GROUPS; group++) {
        gradients.x = f32x8_load(&fast->subpixel_x[first_place + group * TBDR_LANES]) + offset_x;
        gradients.y = f32x8_load(&fast->subpixel_y[first_place + group * TBDR_LANES]) + offset_y;
        store_weights(weights, group, &gradients, level ? w : 1.0f / group_inverse_w(&gradients));
    }
}

HOT_INLINE void interpolate_solid_four(fast_tile *fast, const varying_layout *layout,
                                       const group_vertices *vertices, uint32_t scalar, uint32_t count) {
    tbdr_lane_row *const weights = weights_of(fast);
    float *rows[4];
    UNROLLED for (uint32_t n = 0; n < 4; n++) rows[n] = fast->core->inputs[layout->rows[scalar + n]];
    const four_scalars four = load_four(vertices, scalar);
    UNROLLED for (size_t lane = 0; lane < TBDR_RUN_LANES; lane += TBDR_LANES) interpolate_four(
        &four, count, f32x8_load(&weights[0][lane]), f32x8_load(&weights[1][lane]), rows, lane);
}

static void interpolate_solid_run(fast_tile *fast, const quad_run *run, const varying_layout *layout) {
    const tile_triangle *const triangle = &fast->list.triangles[run->triangles[0]];
    const group_vertices vertices = vertices_of(triangle, triangle);
    const uint32_t smooth_count = layout->smooth_count;
    if (triangle->inverse_w_slopes[0] == 0 && triangle->inverse_w_slopes[1] == 0)
        weigh_solid_groups(fast, run, true);
    else
        weigh_solid_groups(fast, run, false);
    uint32_t scalar = 0;
    for (; scalar + 4 <= smooth_count; scalar += 4)
        interpolate_solid_four(fast, layout, &vertices, scalar, 4);
    if (scalar < smooth_count) interpolate_solid_four(fast, layout, &vertices, scalar, smooth_count % 4);
    for (scalar = smooth_count; scalar < layout->count; scalar++)
        fill_words((int32_t *)fast->core->inputs[layout->rows[scalar]], TBDR_RUN_LANES,
                   (uint32_t)word_at((const uint8_t *)&triangle->varyings[0][scalar]));
}

void interpolate_run(fast_tile *fast, const quad_run *run) {
    const varying_layout *const layout = &run->draw->state->pipeline->varyings;
    if (layout->count != 0) (run->solid ? interpolate_solid_run : interpolate_groups)(fast, run, layout);
}

bool fast_interpolate_built_ins(const fast_tile *fast, const quad_run *run, tbdr_lane_row *rows) {
    if (run->draw->state->shades_samples) return false;
    const dynamic_state *const dynamic = &run->draw->state->dynamic;
    const float first_x = (float)fast->tile.rect.x + 0.5f, first_y = (float)fast->tile.rect.y + 0.5f;
    for (size_t group = 0; 2 * group < run->count; group++) {
        const group_gradients gradients = gradients_of_group(fast, run, group);
        const size_t lane = group * TBDR_LANES;
        f32x8_store(&rows[TBDR_ROW_FRAG_COORD][lane],
                    (f32x8)load_group(fast->subpixel_x, &run->quads[2 * group]) * (1.0f / (float)SUBPIXELS) +
                        first_x);
        f32x8_store(&rows[TBDR_ROW_FRAG_COORD + 1][lane],
                    (f32x8)load_group(fast->subpixel_y, &run->quads[2 * group]) * (1.0f / (float)SUBPIXELS) +
                        first_y);
        f32x8_store(&rows[TBDR_ROW_FRAG_COORD + 2][lane],
                    f32x8_clamp(group_depth(&gradients), dynamic->lowest_depth, dynamic->highest_depth));
        f32x8_store(&rows[TBDR_ROW_FRAG_COORD + 3][lane], group_inverse_w(&gradients));
        UNROLLED for (size_t half = 0; half < 2; half++) {
            const int32_t front =
                entry_faces_back(entry_of(&fast->list, run->triangles[2 * group + half])) - 1;
            i32x4_store(&rows[TBDR_ROW_FRONT_FACING][lane + half * QUAD_LANES],
                        (i32x4){front, front, front, front});
        }
    }
    return true;
}
