/* The scene kit, against the C library and against geometry worked out by hand. */
#include <float.h>
#include <math.h>

#include <tbdr/kit.h>

#include "support/testing.h"

#define PI 3.14159265358979323846

static void assert_float3(tbdr_float3 actual, double x, double y, double z) {
    assert_near(actual.x, x, 1e-5);
    assert_near(actual.y, y, 1e-5);
    assert_near(actual.z, z, 1e-5);
}

static void assert_last_bit(float actual, double expected) {
    assert_near(actual, expected, FLT_EPSILON * fabs(expected) + 1e-10);
}

TEST(functions_agree_with_the_c_library_to_the_last_bit) {
    tbdr_random random = {1};
    for (int trial = 0; trial < 5000; trial++) {
        const float x = tbdr_random_range(&random, -60, 60), y = tbdr_random_range(&random, -8, 8);
        assert_last_bit(tbdr_sinf(x), sin((double)x));
        assert_last_bit(tbdr_cosf(x), cos((double)x));
        assert_last_bit(tbdr_tanf(y), tan((double)y));
        assert_last_bit(tbdr_atan2f(y, x), atan2((double)y, (double)x));
        assert_last_bit(tbdr_exp2f(x), exp2((double)x));
        assert_last_bit(tbdr_log2f(fabsf(x)), log2(fabs((double)x)));
        assert_last_bit(tbdr_powf(fabsf(x), y), pow(fabs((double)x), (double)y));
    }
}

TEST(functions_keep_to_their_limits) {
    assert_true(tbdr_sinf(0) == 0 && tbdr_cosf(0) == 1 && tbdr_atan2f(0, 0) == 0);
    assert_true(isinf(tbdr_exp2f(200)) && tbdr_exp2f(-INFINITY) == 0 && isnan(tbdr_exp2f(NAN)));
    assert_true(tbdr_log2f(0) == -INFINITY && isnan(tbdr_log2f(-1)) && tbdr_powf(0, 2) == 0);
    assert_float3(tbdr_linear_color(0xff8000), 1, 0.2158605, 0);
}

TEST(random_numbers_fill_their_range_evenly) {
    tbdr_random random = {0};
    uint32_t counts[6] = {0};
    for (int trial = 0; trial < 60000; trial++) counts[tbdr_random_below(&random, 6)]++;
    for (int face = 0; face < 6; face++) assert_near(counts[face], 10000, 400);
}

TEST(transforms_apply_in_the_stated_order) {
    const tbdr_float3 x = {1, 0, 0};
    const tbdr_matrix turn = tbdr_matrix_rotation((tbdr_float3){0, 2, 0}, TBDR_PI / 2);
    const tbdr_matrix both = tbdr_matrix_multiply(tbdr_matrix_translation(x), turn);
    assert_float3(tbdr_transform_point(both, x), 1, 0, -1);
    assert_float3(tbdr_transform_direction(both, x), 0, 0, -1);
    assert_float3(tbdr_transform_point(tbdr_matrix_inverse(both), (tbdr_float3){1, 0, -1}), 1, 0, 0);
    assert_float3(tbdr_transform_point(tbdr_matrix_place(x, (tbdr_float3){3, 1, 1}, TBDR_PI / 2), x), 1, 0,
                  -3);
}

static tbdr_float3 project(tbdr_matrix matrix, tbdr_float3 point) {
    const float w = matrix.columns[0][3] * point.x + matrix.columns[1][3] * point.y +
                    matrix.columns[2][3] * point.z + matrix.columns[3][3];
    return tbdr_float3_scale(tbdr_transform_point(matrix, point), 1 / w);
}

TEST(projections_take_the_view_to_the_clip_box) {
    const tbdr_matrix perspective = tbdr_matrix_perspective(90, 2, 1, 10);
    assert_float3(project(perspective, (tbdr_float3){2, 1, -1}), 1, 1, 0);
    assert_float3(project(perspective, (tbdr_float3){-20, -10, -10}), -1, -1, 1);
    assert_float3(project(tbdr_matrix_perspective(90, 2, 1, INFINITY), (tbdr_float3){0, 0, -4}), 0, 0, 0.75);
    assert_float3(project(tbdr_matrix_orthographic(4, 2, 1, 5), (tbdr_float3){4, -1, -2}), 1, -0.5, 0.25);
}

TEST(an_orbit_moves_the_eye_around_its_target) {
    const tbdr_camera camera = {.eye = {1, 0, 4}, .target = {1, 0, 0}};
    tbdr_scene_context context = {.width = 2, .height = 1, .orbit = {.yaw_radians = TBDR_PI / 2, .zoom = 1}};
    assert_float3(tbdr_aim_camera(&context, &camera).eye, 3, 0, 0);
    context.orbit = (tbdr_orbit){.pitch_radians = TBDR_PI / 6};
    const tbdr_camera_view view = tbdr_aim_camera(&context, &camera);
    assert_float3(view.eye, 1, 2, 2 * sqrt(3));
    const tbdr_float3 corner = tbdr_float3_add(view.forward, tbdr_float3_add(view.right, view.up));
    const tbdr_float3 seen = project(view.view_projection, tbdr_float3_add(view.eye, corner));
    assert_near(seen.x, 1, 1e-5);
    assert_near(seen.y, 1, 1e-5);
    context.orbit.pitch_radians = 3;
    assert_true(tbdr_aim_camera(&context, &camera).eye.z > 0); /* it stops short of the pole */
}

TEST(looking_straight_down_still_gives_a_view) {
    const tbdr_float3 up = {0, 1, 0}, origin = {0};
    assert_float3(tbdr_transform_point(tbdr_matrix_look_at(up, origin, up), origin), 0, 0, -1);
}

/* The signed volume is the true one only if the mesh is closed and every face looks outward. */
static void assert_solid(tbdr_mesh *mesh, double expected_volume) {
    double volume = 0;
    for (uint32_t index = 0; index < mesh->index_count; index += 3) {
        const tbdr_mesh_vertex *a = &mesh->vertices[mesh->indices[index]];
        const tbdr_float3 b = mesh->vertices[mesh->indices[index + 1]].position;
        const tbdr_float3 c = mesh->vertices[mesh->indices[index + 2]].position;
        const tbdr_float3 face =
            tbdr_float3_cross(tbdr_float3_subtract(b, a->position), tbdr_float3_subtract(c, a->position));
        assert_true(tbdr_float3_dot(tbdr_float3_normalize(face), a->normal) > 0.9f);
        volume += tbdr_float3_dot(a->position, face) / 6;
    }
    assert_near(volume, expected_volume, 0.02 * expected_volume);
    tbdr_free_mesh(mesh);
}

TEST(stock_shapes_are_closed_and_face_outward_even_when_mirrored) {
    for (int side = -1; side <= 1; side += 2) {
        const tbdr_matrix place =
            tbdr_matrix_place((tbdr_float3){3, 4, 5}, (tbdr_float3){2 * (float)side, 1, 1}, 1);
        tbdr_mesh mesh = {0};
        tbdr_add_box(&mesh, place, 0);
        assert_solid(&mesh, 2 * 8);
        tbdr_add_sphere(&mesh, place, 0, 64);
        assert_solid(&mesh, 2 * PI * 4 / 3);
        tbdr_add_cylinder(&mesh, place, 0, 64, 1);
        assert_solid(&mesh, 2 * PI * 2);
        tbdr_add_cylinder(&mesh, place, 0, 64, 0);
        assert_solid(&mesh, 2 * PI * 2 / 3);
        tbdr_add_torus(&mesh, place, 0, 64, 0.25f);
        assert_solid(&mesh, 2 * 2 * PI * PI * 0.25 * 0.25);
    }
}

TEST(a_grid_has_two_triangles_a_cell) {
    tbdr_mesh mesh = {0};
    tbdr_add_grid(&mesh, tbdr_matrix_translation((tbdr_float3){0, 3, 0}), 0, 37, 5);
    assert_int_equal(mesh.index_count, 37 * 5 * 6);
    assert_solid(&mesh, 4); /* the pyramid from the origin to it */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_agree_with_the_c_library_to_the_last_bit),
        cmocka_unit_test(functions_keep_to_their_limits),
        cmocka_unit_test(random_numbers_fill_their_range_evenly),
        cmocka_unit_test(transforms_apply_in_the_stated_order),
        cmocka_unit_test(projections_take_the_view_to_the_clip_box),
        cmocka_unit_test(an_orbit_moves_the_eye_around_its_target),
        cmocka_unit_test(looking_straight_down_still_gives_a_view),
        cmocka_unit_test(stock_shapes_are_closed_and_face_outward_even_when_mirrored),
        cmocka_unit_test(a_grid_has_two_triangles_a_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
