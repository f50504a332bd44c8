/* Vectors, matrices and cameras, on cglm.
 *
 * Its functions that call sinf() or tanf() are not used, since those differ between C libraries. */
#include <tbdr/kit.h>

#include "base/cglm_scalar.h"

#define AS_VEC3(v) ((vec3){(v).x, (v).y, (v).z})

static tbdr_float3 from_vec3(const float *v) { return (tbdr_float3){v[0], v[1], v[2]}; }

tbdr_float3 tbdr_float3_add(tbdr_float3 a, tbdr_float3 b) {
    return (tbdr_float3){a.x + b.x, a.y + b.y, a.z + b.z};
}

tbdr_float3 tbdr_float3_subtract(tbdr_float3 a, tbdr_float3 b) {
    return (tbdr_float3){a.x - b.x, a.y - b.y, a.z - b.z};
}

tbdr_float3 tbdr_float3_scale(tbdr_float3 a, float factor) {
    return (tbdr_float3){a.x * factor, a.y * factor, a.z * factor};
}

tbdr_float3 tbdr_float3_mix(tbdr_float3 a, tbdr_float3 b, float share_of_b) {
    return tbdr_float3_add(a, tbdr_float3_scale(tbdr_float3_subtract(b, a), share_of_b));
}

tbdr_float3 tbdr_float3_cross(tbdr_float3 a, tbdr_float3 b) {
    vec3 result;
    glm_vec3_cross(AS_VEC3(a), AS_VEC3(b), result);
    return from_vec3(result);
}

float tbdr_float3_dot(tbdr_float3 a, tbdr_float3 b) { return glm_vec3_dot(AS_VEC3(a), AS_VEC3(b)); }

/* In doubles, whose squares hold any float's. */
float tbdr_float3_length(tbdr_float3 a) {
    return (float)sqrt((double)a.x * a.x + (double)a.y * a.y + (double)a.z * a.z);
}

tbdr_float3 tbdr_float3_normalize(tbdr_float3 a) {
    const float length = tbdr_float3_length(a);
    return length > 0 ? (tbdr_float3){a.x / length, a.y / length, a.z / length} : a;
}

tbdr_matrix tbdr_matrix_identity(void) { return (tbdr_matrix){GLM_MAT4_IDENTITY_INIT}; }

tbdr_matrix tbdr_matrix_translation(tbdr_float3 offset) {
    tbdr_matrix result;
    glm_translate_make(result.columns, AS_VEC3(offset));
    return result;
}

tbdr_matrix tbdr_matrix_scaling(tbdr_float3 factors) {
    tbdr_matrix result;
    glm_scale_make(result.columns, AS_VEC3(factors));
    return result;
}

tbdr_matrix tbdr_matrix_from_quaternion(const float quaternion[4]) {
    versor copy;
    memcpy(copy, quaternion, sizeof copy);
    tbdr_matrix result;
    glm_quat_mat4(copy, result.columns);
    return result;
}

tbdr_matrix tbdr_matrix_rotation(tbdr_float3 axis, float radians) {
    const tbdr_float3 part = tbdr_float3_scale(tbdr_float3_normalize(axis), tbdr_sinf(radians / 2));
    return tbdr_matrix_from_quaternion((float[]){part.x, part.y, part.z, tbdr_cosf(radians / 2)});
}

tbdr_matrix tbdr_matrix_place(tbdr_float3 position, tbdr_float3 scale, float yaw_radians) {
    const float sine = tbdr_sinf(yaw_radians), cosine = tbdr_cosf(yaw_radians);
    return (tbdr_matrix){{{cosine * scale.x, 0, -sine * scale.x, 0},
                          {0, scale.y, 0, 0},
                          {sine * scale.z, 0, cosine * scale.z, 0},
                          {position.x, position.y, position.z, 1}}};
}

tbdr_matrix tbdr_matrix_multiply(tbdr_matrix second, tbdr_matrix first) {
    tbdr_matrix result;
    glm_mat4_mul(second.columns, first.columns, result.columns);
    return result;
}

tbdr_matrix tbdr_matrix_inverse(tbdr_matrix matrix) {
    tbdr_matrix result;
    glm_mat4_inv(matrix.columns, result.columns);
    return result;
}

tbdr_matrix tbdr_matrix_transpose(tbdr_matrix matrix) {
    glm_mat4_transpose(matrix.columns);
    return matrix;
}

float tbdr_matrix_determinant(tbdr_matrix matrix) { return glm_mat4_det(matrix.columns); }

/* The cofactors are the inverse transpose times the determinant, whose sign is taken out again. */
tbdr_matrix tbdr_matrix_for_normals(tbdr_matrix matrix) {
    tbdr_matrix result = tbdr_matrix_identity();
    for (int axis = 0; axis < 3; axis++) {
        glm_vec3_cross(matrix.columns[(axis + 1) % 3], matrix.columns[(axis + 2) % 3], result.columns[axis]);
    }
    if (glm_vec3_dot(matrix.columns[0], result.columns[0]) < 0) {
        for (int axis = 0; axis < 3; axis++) glm_vec3_negate(result.columns[axis]);
    }
    return result;
}

static tbdr_float3 transform(tbdr_matrix *matrix, tbdr_float3 vector, float w) {
    vec3 result;
    glm_mat4_mulv3(matrix->columns, AS_VEC3(vector), w, result);
    return from_vec3(result);
}

tbdr_float3 tbdr_transform_point(tbdr_matrix matrix, tbdr_float3 point) {
    return transform(&matrix, point, 1);
}

tbdr_float3 tbdr_transform_direction(tbdr_matrix matrix, tbdr_float3 direction) {
    return transform(&matrix, direction, 0);
}

/* cglm gets unit vectors only: its releases disagree on how short a vector may be before it counts as zero.
 */
tbdr_matrix tbdr_matrix_look_at(tbdr_float3 eye, tbdr_float3 target, tbdr_float3 up) {
    tbdr_float3 forward = tbdr_float3_normalize(tbdr_float3_subtract(target, eye));
    if (tbdr_float3_length(forward) == 0) forward.z = -1;
    up = tbdr_float3_normalize(up);
    if (tbdr_float3_length(tbdr_float3_cross(forward, up)) < 1e-5f) {
        up = fabsf(forward.y) > 0.5f ? (tbdr_float3){0, 0, -1} : (tbdr_float3){0, 1, 0};
    }
    tbdr_matrix turn;
    glm_lookat_rh_zo(GLM_VEC3_ZERO, AS_VEC3(forward), AS_VEC3(up), turn.columns);
    return tbdr_matrix_multiply(turn, tbdr_matrix_translation(tbdr_float3_scale(eye, -1)));
}

tbdr_matrix tbdr_matrix_perspective(float fov_degrees, float aspect, float near_plane, float far_plane) {
    const float focal = 1 / tbdr_tanf(fov_degrees * (TBDR_PI / 360));
    const float depth = isinf(far_plane) ? -1 : far_plane / (near_plane - far_plane);
    return (tbdr_matrix){
        {{focal / aspect, 0, 0, 0}, {0, focal, 0, 0}, {0, 0, depth, -1}, {0, 0, near_plane * depth, 0}}};
}

tbdr_matrix tbdr_matrix_orthographic(float half_width, float half_height, float near_plane, float far_plane) {
    tbdr_matrix result;
    glm_ortho_rh_zo(-half_width, half_width, -half_height, half_height, near_plane, far_plane,
                    result.columns);
    return result;
}

static float or_default(float value, float fallback) { return value != 0 ? value : fallback; }

static tbdr_float3 view_axis(const tbdr_matrix *view, int row) {
    return (tbdr_float3){view->columns[0][row], view->columns[1][row], view->columns[2][row]};
}

/* A positive pitch lifts the eye, which stops short of the poles. */
static tbdr_float3 orbit_eye(const tbdr_camera *camera, tbdr_float3 up, tbdr_orbit orbit) {
    if (orbit.yaw_radians == 0 && orbit.pitch_radians == 0 && orbit.zoom == 0) return camera->eye;
    const tbdr_matrix view = tbdr_matrix_look_at(camera->eye, camera->target, up);
    const tbdr_float3 right = view_axis(&view, 0), back = view_axis(&view, 2);
    const float elevation =
        tbdr_atan2f(tbdr_float3_dot(back, up), tbdr_float3_length(tbdr_float3_cross(back, up)));
    const float limit = TBDR_PI / 2 - 0.01f;
    const float pitch = glm_clamp(elevation + orbit.pitch_radians, -limit, limit) - elevation;
    const tbdr_matrix turn = tbdr_matrix_multiply(tbdr_matrix_rotation(up, orbit.yaw_radians),
                                                  tbdr_matrix_rotation(right, -pitch));
    const tbdr_float3 arm = tbdr_transform_direction(turn, tbdr_float3_subtract(camera->eye, camera->target));
    return tbdr_float3_add(camera->target, tbdr_float3_scale(arm, tbdr_exp2f(-orbit.zoom)));
}

tbdr_camera_view tbdr_aim_camera(const tbdr_scene_context *context, const tbdr_camera *camera) {
    const tbdr_float3 up = tbdr_float3_length(camera->up) > 0 ? camera->up : (tbdr_float3){0, 1, 0};
    const float aspect = or_default(camera->aspect, (float)context->width / (float)context->height);
    tbdr_camera_view result = {.eye = orbit_eye(camera, up, context->orbit)};
    result.view = tbdr_matrix_look_at(result.eye, camera->target, up);
    result.projection =
        tbdr_matrix_perspective(or_default(camera->fov_degrees, 45), aspect,
                                or_default(camera->near_plane, 0.1f), or_default(camera->far_plane, 1000));
    result.view_projection = tbdr_matrix_multiply(result.projection, result.view);
    result.right = tbdr_float3_scale(view_axis(&result.view, 0), 1 / result.projection.columns[0][0]);
    result.up = tbdr_float3_scale(view_axis(&result.view, 1), 1 / result.projection.columns[1][1]);
    result.forward = tbdr_float3_scale(view_axis(&result.view, 2), -1);
    return result;
}
