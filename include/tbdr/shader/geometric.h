/* Geometric functions and matrices. Each is made of the instructions that a GPU's compiler would use, and a
 * trace shows those. Costs are for vectors of n components. */
#ifndef TBDR_SHADER_GEOMETRIC_H
#define TBDR_SHADER_GEOMETRIC_H

#include "functions.h"

/* The dot product [n], and the cross product of two vvec3 [6]. */
#define vdot(a, b) TBDR_BINARY(TBDR_FLOATS, tbdr_dot, a, b)
#define vcross(a, b) TBDR_CALL2(tbdr_cross, (TBDR_HERE, ), TBDR_TO_vvec3(a), TBDR_TO_vvec3(b))

/* The length [n + 1], and the distance between two points [2n + 1]. */
#define vlength(a) TBDR_UNARY(TBDR_FLOATS, tbdr_length, a)
#define vdistance(a, b) TBDR_BINARY(TBDR_FLOATS, tbdr_distance, a, b)

/* The vector at length 1 [2n + 1]. A zero vector gives NaN. */
#define vnormalize(a) TBDR_UNARY(TBDR_FLOATS, tbdr_normalize, a)

/* The direction `incident` after bouncing off a surface with that unit normal [2n + 1]. */
#define vreflect(incident, normal) TBDR_BINARY(TBDR_FLOATS, tbdr_reflect, incident, normal)

/* The unit vvec3 `incident` after entering that surface, or zero if it is all reflected [18]. */
#define vrefract(incident, normal, index_ratio) \
    TBDR_CALL3(tbdr_refract, (TBDR_HERE, ), TBDR_TO_vvec3(incident), TBDR_TO_vvec3(normal), \
               TBDR_TO_vfloat(index_ratio))

/* Matrices from their columns; and vmat3(m), the upper left of a vmat4. Free. */
#define vmat2(a, b) TBDR_CALL2(tbdr_mat2, (), (a), (b))
#define vmat3(...) TBDR_BY_COUNT(__VA_ARGS__, , TBDR_MAT3_OF_3, , tbdr_upper_left, )(__VA_ARGS__)
#define vmat4(a, b, c, d) TBDR_CALL4(tbdr_mat4, (), (a), (b), (c), (d))

/* clang-format off */
/* matrix * b, where b is a vector [n x n] or a matrix [n x n x n] of the same size. */
#define vtransform(matrix, b) \
    TBDR_SWITCH2((TBDR_HERE,), matrix, b, vvec2: tbdr_transform_vvec2, vvec3: tbdr_transform_vvec3, \
                 vvec4: tbdr_transform_vvec4, vmat2: tbdr_transform_vmat2, vmat3: tbdr_transform_vmat3, \
                 vmat4: tbdr_transform_vmat4)

/* matrix * vvec4(point, 1), for a vmat4 and a vvec3 [12]. */
#define vtransform_point(matrix, point) TBDR_CALL2(tbdr_transform_position, (TBDR_HERE,), (matrix), (point))

/* Rows for columns. Free. */
#define vtranspose(matrix) \
    TBDR_SWITCH((), matrix, vmat2: tbdr_transpose2, vmat3: tbdr_transpose3, vmat4: tbdr_transpose4)
/* clang-format on */

/* ---- Machinery ---- */

#define TBDR_MAT3_OF_3(a, b, c) TBDR_CALL3(tbdr_mat3, (), (a), (b), (c))

TBDR_FOLDED vfloat tbdr_dot_vfloat(TBDR_SITE, vfloat a, vfloat b) {
    return tbdr_mul_vfloat(TBDR_SAME_SITE, a, b);
}
TBDR_FOLDED vfloat tbdr_dot_vvec2(TBDR_SITE, vvec2 a, vvec2 b) {
    return tbdr_fma_vfloat(TBDR_SAME_SITE, a.y, b.y, tbdr_mul_vfloat(TBDR_SAME_SITE, a.x, b.x));
}
TBDR_FOLDED vfloat tbdr_dot_vvec3(TBDR_SITE, vvec3 a, vvec3 b) {
    return tbdr_fma_vfloat(TBDR_SAME_SITE, a.z, b.z, tbdr_dot_vvec2(TBDR_SAME_SITE, a.xy, b.xy));
}
TBDR_FOLDED vfloat tbdr_dot_vvec4(TBDR_SITE, vvec4 a, vvec4 b) {
    return tbdr_fma_vfloat(TBDR_SAME_SITE, a.w, b.w, tbdr_dot_vvec3(TBDR_SAME_SITE, a.xyz, b.xyz));
}

TBDR_FOLDED vfloat tbdr_spread_vfloat(vfloat a) { return a; }

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type */
#define TBDR_DEFINE_GEOMETRIC(type) \
    TBDR_FOLDED vfloat tbdr_length_##type(TBDR_SITE, type a) { \
        return tbdr_sqrt_vfloat(TBDR_SAME_SITE, tbdr_dot_##type(TBDR_SAME_SITE, a, a)); \
    } \
    TBDR_FOLDED vfloat tbdr_distance_##type(TBDR_SITE, type a, type b) { \
        return tbdr_length_##type(TBDR_SAME_SITE, tbdr_sub_##type(TBDR_SAME_SITE, a, b)); \
    } \
    TBDR_FOLDED type tbdr_normalize_##type(TBDR_SITE, type a) { \
        const vfloat scale = tbdr_inversesqrt_vfloat(TBDR_SAME_SITE, tbdr_dot_##type(TBDR_SAME_SITE, a, a)); \
        return tbdr_mul_##type(TBDR_SAME_SITE, a, tbdr_spread_##type(scale)); \
    } \
    TBDR_FOLDED type tbdr_reflect_##type(TBDR_SITE, type incident, type normal) { \
        const vfloat along = tbdr_dot_##type(TBDR_SAME_SITE, incident, normal); \
        const vfloat back = tbdr_mul_vfloat(TBDR_SAME_SITE, along, tbdr_number_vfloat(-2)); \
        return tbdr_fma_##type(TBDR_SAME_SITE, normal, tbdr_spread_##type(back), incident); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
TBDR_DEFINE_GEOMETRIC(vfloat)
TBDR_DEFINE_GEOMETRIC(vvec2)
TBDR_DEFINE_GEOMETRIC(vvec3)
TBDR_DEFINE_GEOMETRIC(vvec4)
/* clang-format on */

/* Hardware negates an operand for nothing, so the signs in these two are not instructions. */
TBDR_FOLDED vvec3 tbdr_cross(TBDR_SITE, vvec3 a, vvec3 b) {
    const vvec3 backward = tbdr_mul_vvec3(TBDR_SAME_SITE, tbdr_vec3(-a.z.raw, -a.x.raw, -a.y.raw),
                                          tbdr_vec3(b.y.raw, b.z.raw, b.x.raw));
    return tbdr_fma_vvec3(TBDR_SAME_SITE, tbdr_vec3(a.y.raw, a.z.raw, a.x.raw),
                          tbdr_vec3(b.z.raw, b.x.raw, b.y.raw), backward);
}

TBDR_FOLDED vvec3 tbdr_refract(TBDR_SITE, vvec3 incident, vvec3 normal, vfloat ratio) {
    const vfloat one = tbdr_number_vfloat(1), zero = tbdr_number_vfloat(0);
    const vfloat cos_in = tbdr_dot_vvec3(TBDR_SAME_SITE, incident, normal);
    const vfloat sin2_in = tbdr_fma_vfloat(TBDR_SAME_SITE, tbdr_float(-cos_in.raw), cos_in, one);
    const vfloat ratio2 = tbdr_mul_vfloat(TBDR_SAME_SITE, ratio, ratio);
    const vfloat cos2_out = tbdr_fma_vfloat(TBDR_SAME_SITE, tbdr_float(-ratio2.raw), sin2_in, one);
    const vfloat bend =
        tbdr_fma_vfloat(TBDR_SAME_SITE, ratio, cos_in, tbdr_sqrt_vfloat(TBDR_SAME_SITE, cos2_out));
    const vvec3 straight = tbdr_mul_vvec3(TBDR_SAME_SITE, incident, tbdr_spread_vvec3(ratio));
    const vvec3 bent =
        tbdr_fma_vvec3(TBDR_SAME_SITE, normal, tbdr_spread_vvec3(tbdr_float(-bend.raw)), straight);
    const vbool reflected = tbdr_lt_vfloat(TBDR_SAME_SITE, cos2_out, zero);
    return tbdr_select_vvec3(TBDR_SAME_SITE, reflected.raw, tbdr_spread_vvec3(zero), bent);
}

TBDR_FOLDED vmat2 tbdr_mat2(vvec2 a, vvec2 b) { return (vmat2){{a, b}}; }
TBDR_FOLDED vmat3 tbdr_mat3(vvec3 a, vvec3 b, vvec3 c) { return (vmat3){{a, b, c}}; }
TBDR_FOLDED vmat4 tbdr_mat4(vvec4 a, vvec4 b, vvec4 c, vvec4 d) { return (vmat4){{a, b, c, d}}; }
TBDR_FOLDED vmat3 tbdr_upper_left(vmat4 m) {
    return tbdr_mat3(m.columns[0].xyz, m.columns[1].xyz, m.columns[2].xyz);
}

#define TBDR_ROW2(c) tbdr_vec2(m.columns[0].c.raw, m.columns[1].c.raw)
#define TBDR_ROW3(c) tbdr_vec3(m.columns[0].c.raw, m.columns[1].c.raw, m.columns[2].c.raw)
#define TBDR_ROW4(c) tbdr_vec4(m.columns[0].c.raw, m.columns[1].c.raw, m.columns[2].c.raw, m.columns[3].c.raw)
TBDR_FOLDED vmat2 tbdr_transpose2(vmat2 m) { return tbdr_mat2(TBDR_ROW2(x), TBDR_ROW2(y)); }
TBDR_FOLDED vmat3 tbdr_transpose3(vmat3 m) { return tbdr_mat3(TBDR_ROW3(x), TBDR_ROW3(y), TBDR_ROW3(z)); }
TBDR_FOLDED vmat4 tbdr_transpose4(vmat4 m) {
    return tbdr_mat4(TBDR_ROW4(x), TBDR_ROW4(y), TBDR_ROW4(z), TBDR_ROW4(w));
}

TBDR_FOLDED vvec2 tbdr_transform_vvec2(TBDR_SITE, vmat2 m, vvec2 v) {
    const vvec2 x = tbdr_mul_vvec2(TBDR_SAME_SITE, m.columns[0], tbdr_spread_vvec2(v.x));
    return tbdr_fma_vvec2(TBDR_SAME_SITE, m.columns[1], tbdr_spread_vvec2(v.y), x);
}

TBDR_FOLDED vvec3 tbdr_transform_vvec3(TBDR_SITE, vmat3 m, vvec3 v) {
    const vvec3 x = tbdr_mul_vvec3(TBDR_SAME_SITE, m.columns[0], tbdr_spread_vvec3(v.x));
    const vvec3 xy = tbdr_fma_vvec3(TBDR_SAME_SITE, m.columns[1], tbdr_spread_vvec3(v.y), x);
    return tbdr_fma_vvec3(TBDR_SAME_SITE, m.columns[2], tbdr_spread_vvec3(v.z), xy);
}

TBDR_FOLDED vvec4 tbdr_add_three_columns(TBDR_SITE, vmat4 m, vvec3 v, vvec4 start) {
    const vvec4 x = tbdr_fma_vvec4(TBDR_SAME_SITE, m.columns[0], tbdr_spread_vvec4(v.x), start);
    const vvec4 xy = tbdr_fma_vvec4(TBDR_SAME_SITE, m.columns[1], tbdr_spread_vvec4(v.y), x);
    return tbdr_fma_vvec4(TBDR_SAME_SITE, m.columns[2], tbdr_spread_vvec4(v.z), xy);
}

TBDR_FOLDED vvec4 tbdr_transform_position(TBDR_SITE, vmat4 m, vvec3 point) {
    return tbdr_add_three_columns(TBDR_SAME_SITE, m, point, m.columns[3]);
}

/* The last column goes first, so that w = 1 gives the very bits of vtransform_point(). */
TBDR_FOLDED vvec4 tbdr_transform_vvec4(TBDR_SITE, vmat4 m, vvec4 v) {
    const vvec4 w = tbdr_mul_vvec4(TBDR_SAME_SITE, m.columns[3], tbdr_spread_vvec4(v.w));
    return tbdr_add_three_columns(TBDR_SAME_SITE, m, v.xyz, w);
}

#define TBDR_COLUMN(type, n) tbdr_transform_##type(TBDR_SAME_SITE, a, b.columns[n])
TBDR_FOLDED vmat2 tbdr_transform_vmat2(TBDR_SITE, vmat2 a, vmat2 b) {
    return tbdr_mat2(TBDR_COLUMN(vvec2, 0), TBDR_COLUMN(vvec2, 1));
}
TBDR_FOLDED vmat3 tbdr_transform_vmat3(TBDR_SITE, vmat3 a, vmat3 b) {
    return tbdr_mat3(TBDR_COLUMN(vvec3, 0), TBDR_COLUMN(vvec3, 1), TBDR_COLUMN(vvec3, 2));
}
TBDR_FOLDED vmat4 tbdr_transform_vmat4(TBDR_SITE, vmat4 a, vmat4 b) {
    return tbdr_mat4(TBDR_COLUMN(vvec4, 0), TBDR_COLUMN(vvec4, 1), TBDR_COLUMN(vvec4, 2),
                     TBDR_COLUMN(vvec4, 3));
}

#endif
