#include "texture/cube.h"

/* Which axis, and which way along it, u and v run on each face. */
static const struct {
    int32_t u_axis, u_sign, v_axis, v_sign;
} faces[6] = {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1}, {0, 1, 2, -1}, {0, 1, 1, -1}, {0, -1, 1, -1}};

static i32x8 face_of(const f32x8 direction[3]) {
    const f32x8 x = f32x8_abs(direction[0]), y = f32x8_abs(direction[1]), z = f32x8_abs(direction[2]);
    const i32x8 on_z = f32x8_less_equal(x, z) & f32x8_less_equal(y, z), on_y = f32x8_less_equal(x, y);
    const f32x8 major = f32x8_select(on_z, direction[2], f32x8_select(on_y, direction[1], direction[0]));
    return i32x8_select(on_z, i32x8_splat(4), on_y & 2) - f32x8_less(major, f32x8_splat(0));
}

void cube_project(const f32x8 direction[3], bool by_quad, cube_point *point) {
    const i32x8 own_face = face_of(direction);
    point->face = by_quad ? I32X8_QUAD_SPLAT(own_face, 0) : own_face;
    f32x8 across = {0}, down = {0}, major = {0};
    UNROLLED for (int32_t face = 0; face < 6; face++) {
        const i32x8 here = i32x8_equal(point->face, i32x8_splat(face));
        across = f32x8_select(here, direction[faces[face].u_axis] * (float)faces[face].u_sign, across);
        down = f32x8_select(here, direction[faces[face].v_axis] * (float)faces[face].v_sign, down);
        major = f32x8_select(here, direction[face / 2], major);
    }
    const f32x8 scale = 0.5f / f32x8_abs(major);
    point->u = f32x8_fma(across, scale, f32x8_splat(0.5f));
    point->v = f32x8_fma(down, scale, f32x8_splat(0.5f));
}

/* In half texels from the cube's centre, a face lies at `size` and its outermost texel centres at size - 1.
 * A tap beyond them folds over the edge. One beyond a corner, where no texel is, takes a neighbour's. */
void cube_wrap_taps(const i32x8 *size, i32x8 *x, i32x8 *y, i32x8 *face) {
    const i32x8 off_x = *x | (*size - 1 - *x), off_y = *y | (*size - 1 - *y);
    FOR_EACH_BIT (lane, i32x8_sign_bits(off_x | off_y)) {
        const int32_t side = (*size)[lane], from = (*face)[lane];
        const int32_t row = off_x[lane] < 0 ? min_i32(max_i32((*y)[lane], 0), side - 1) : (*y)[lane];
        int32_t point[3];
        point[faces[from].u_axis] = faces[from].u_sign * (2 * (*x)[lane] + 1 - side);
        point[faces[from].v_axis] = faces[from].v_sign * (2 * row + 1 - side);
        point[from / 2] = from % 2 ? 1 - side : side - 1;
        const int32_t axis = off_x[lane] < 0 ? faces[from].u_axis : faces[from].v_axis;
        const int32_t to = 2 * axis + (point[axis] < 0);
        (*face)[lane] = to;
        (*x)[lane] = (faces[to].u_sign * point[faces[to].u_axis] + side - 1) / 2;
        (*y)[lane] = (faces[to].v_sign * point[faces[to].v_axis] + side - 1) / 2;
    }
}
