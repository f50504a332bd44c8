/* Rules that SPIR-V and Vulkan give a shader, and that shaders in C do not have. */
#include "spirv_checks.h"
#include "support/full_screen.h"

enum { SIDE = 4, PIXELS = SIDE * SIDE };

#define FRAGMENT "#version 450\n"
#define COLOR "layout(location = 0) out float color;\n"

static tbdr_texture target_of(tbdr_device *device, tbdr_format format) {
    return test_texture(device, &(tbdr_texture_desc){.width = SIDE, .height = SIDE, .format = format});
}

static void draw_floats(tbdr_device *device, const tbdr_shader *shader, float texels[PIXELS]) {
    const tbdr_render_pipeline_desc desc = full_screen_pipeline(shader);
    const tbdr_texture target = target_of(device, TBDR_FORMAT_R32FLOAT);
    full_screen_begin(device, test_pipeline(device, &desc), target);
    assert_int_equal(full_screen_end(device), TBDR_OK);
    tbdr_inspect_texture(device, &(tbdr_region){.texture = target}, texels, PIXELS * sizeof *texels);
}

TEST(a_depth_with_no_attachment_to_go_to_is_ignored) {
    tbdr_device *const device = test_device(NULL);
    float texels[PIXELS];
    draw_floats(device,
                test_glsl(device, "a.frag", FRAGMENT COLOR "void main() { color = 3; gl_FragDepth = 0.25; }"),
                texels);
    for (uint32_t i = 0; i < PIXELS; i++) assert_near(texels[i], 3, 0);
    tbdr_destroy_device(device);
}

TEST(only_a_clamp_holds_a_shaders_depth_to_the_viewport) {
    tbdr_device *const device = test_device(NULL);
    tbdr_render_pipeline_desc desc =
        full_screen_pipeline(test_glsl(device, "a.frag", FRAGMENT "void main() { gl_FragDepth = 0.875; }"));
    const tbdr_render_pass_desc pass = {.depth.texture = target_of(device, TBDR_FORMAT_DEPTH32FLOAT)};
    for (uint32_t clamps = 0; clamps < 2; clamps++) {
        desc.depth = (tbdr_depth_state){.write = true, .clamp = clamps};
        const tbdr_pipeline pipeline = test_pipeline(device, &desc);
        tbdr_begin_render_pass(device, &pass);
        tbdr_set_pipeline(device, pipeline);
        tbdr_set_viewport(device, 0, 0, SIDE, SIDE, 0.25f, 0.5f);
        assert_int_equal(full_screen_end(device), TBDR_OK);
        float depths[PIXELS];
        tbdr_inspect_texture(device, &(tbdr_region){.texture = pass.depth.texture}, depths, sizeof depths);
        for (uint32_t i = 0; i < PIXELS; i++) assert_near(depths[i], clamps ? 0.5 : 0.875, 0);
    }
    tbdr_destroy_device(device);
}

/* The even columns are discarded, so the first lane of every group is. */
TEST(a_discarded_lane_takes_no_part_in_subgroup_operations) {
    static const char text[] = FRAGMENT
        "#extension GL_KHR_shader_subgroup_vote : require\n"
        "#extension GL_KHR_shader_subgroup_ballot : require\n"
        "#extension GL_KHR_shader_subgroup_arithmetic : require\n" COLOR "void main() {\n"
        " int odd = int(gl_FragCoord.x) % 2;\n"
        " if (odd == 0) discard;\n"
        " color = int(subgroupAll(odd == 1)) + 2 * subgroupBroadcastFirst(odd) + 4 * subgroupMin(odd)\n"
        "       + 8 * subgroupAdd(int(subgroupElect()) * odd) + 16 * (subgroupBallot(true).x & 0x55u);\n"
        "}\n";
    tbdr_device *const device = test_device(NULL);
    float texels[PIXELS];
    draw_floats(device, test_glsl(device, "a.frag", text), texels);
    for (uint32_t i = 0; i < PIXELS; i++) assert_near(texels[i], i % 2 ? 15 : 0, 0);
    tbdr_destroy_device(device);
}

/* glslang makes no groups. This is `layout(binding = 5) buffer { layout(offset = 8) uint n; }` and `n = 0`.
 */
TEST(a_group_lends_its_decorations_to_variables_and_members) {
    enum {
        MAIN = 1,
        VOID,
        SIGNATURE,
        UINT,
        ZERO,
        BLOCK,
        TO_BLOCK,
        TO_UINT,
        BUFFER,
        AT_5,
        AT_8,
        START,
        N,
        IDS
    };
    enum { UNIFORM = 2, BUFFER_BLOCK = 3, BINDING = 33, OFFSET = 35 };
    /* clang-format off */
    static const uint32_t words[] = {
        0x07230203, 0x10000, 0, IDS, 0,
        4 << 16 | 15 /* EntryPoint */, 5 /* GLCompute */, MAIN, 'm',
        6 << 16 | 16 /* ExecutionMode */, MAIN, 17 /* LocalSize */, 1, 1, 1,
        3 << 16 | 71 /* Decorate */, BLOCK, BUFFER_BLOCK,
        4 << 16 | 71, AT_5, BINDING, 5,
        4 << 16 | 71, AT_8, OFFSET, 8,
        2 << 16 | 73 /* DecorationGroup */, AT_5,
        2 << 16 | 73, AT_8,
        3 << 16 | 74 /* GroupDecorate */, AT_5, BUFFER,
        4 << 16 | 75 /* GroupMemberDecorate */, AT_8, BLOCK, 0,
        2 << 16 | 19 /* TypeVoid */, VOID,
        3 << 16 | 33 /* TypeFunction */, SIGNATURE, VOID,
        4 << 16 | 21 /* TypeInt */, UINT, 32, 0,
        4 << 16 | 43 /* Constant */, UINT, ZERO, 0,
        3 << 16 | 30 /* TypeStruct */, BLOCK, UINT,
        4 << 16 | 32 /* TypePointer */, TO_BLOCK, UNIFORM, BLOCK,
        4 << 16 | 32, TO_UINT, UNIFORM, UINT,
        4 << 16 | 59 /* Variable */, TO_BLOCK, BUFFER, UNIFORM,
        5 << 16 | 54 /* Function */, VOID, MAIN, 0, SIGNATURE,
        2 << 16 | 248 /* Label */, START,
        5 << 16 | 65 /* AccessChain */, TO_UINT, N, BUFFER, ZERO,
        3 << 16 | 62 /* Store */, N, ZERO,
        1 << 16 | 253 /* Return */, 1 << 16 | 56 /* FunctionEnd */};
    /* clang-format on */
    tbdr_device *const device = test_device(NULL);
    const tbdr_shader *shader;
    assert_int_equal(
        tbdr_create_shader(device, &shader, &(tbdr_shader_desc){.spirv = words, .size_bytes = sizeof words}),
        TBDR_OK);
    const tbdr_shader_binding *const binding = tbdr_get_shader_info(shader)->bindings;
    assert_int_equal(binding->binding, 5);
    assert_int_equal(binding->members[0].offset_bytes, 8);
    tbdr_destroy_device(device);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_depth_with_no_attachment_to_go_to_is_ignored),
        cmocka_unit_test(only_a_clamp_holds_a_shaders_depth_to_the_viewport),
        cmocka_unit_test(a_discarded_lane_takes_no_part_in_subgroup_operations),
        cmocka_unit_test(a_group_lends_its_decorations_to_variables_and_members),
    };
    return RUN_TESTS(tests, argc, argv);
}
