/* The parts of GLSL that need no resource, and that llvmpipe lacks or tbdr defines for itself. */
#include "spirv_checks.h"

static void check_alone(const char *text, test_kernel job) {
    tbdr_device *const device = test_device(NULL);
    assert_checks_hold(device, test_glsl(device, "a.comp", text), text, job);
    tbdr_destroy_device(device);
}

TEST(what_glsl_leaves_open_is_as_the_manual_says) {
    check_alone("#version 450\n" CHECKING "layout(local_size_x = 4) in;\n"
                "int unset(int i) { int a[2], b; a[i & 1] += 5; b += 1; return a[0] + a[1] + b; }\n"
                "void main() {\n"
                " int i = int(gl_LocalInvocationIndex), a[3] = int[](1, 2, 3), b[2] = int[](4, 5);\n"
                " for (int n = 0; n < 3; n++) CHECK(unset(i + n) == 6);\n"
                " a[i + 3] = 9; a[-1 - i] = 9; b[zero] = 4;\n"
                " CHECK(a == int[](1, 2, 3) && b == int[](4, 5) && a[i + 3] == 0 && a[-1 - i] == 0);\n"
                " CHECK((zero - 7) % 3 == 2 && (zero + 7) % -3 == -2 && (zero - 7) % 4 == 1);\n"
                " CHECK(round(vec4(0.5, 1.5, 2.5, -2.5) + zero) == vec4(0, 2, 2, -2));\n"
                " int large[400]; large[i * 100] = i; CHECK(large[i * 100 + zero] == i);\n"
                "}\n",
                (test_kernel){0});
}

/* So many reads fit in one chain of the interpreter's shortcut. */
TEST(a_value_can_be_read_257_times_in_a_row) {
    check_alone("#version 450\n" CHECKING "layout(local_size_x = 64) in;\n"
                "#define FOUR(s) s s s s\n"
                "#define STEP y = fma(x, x, y);\n"
                "#define TWELVE FOUR(STEP STEP STEP)\n"
                "void main() {\n"
                " float s = exp2(float(gl_LocalInvocationIndex & 1u)), x = s * 2;\n"
                " float y = fma(x, x, x), held = clamp(x, x, x), mixed = mix(x, x, x);\n"
                " FOUR(TWELVE TWELVE) TWELVE TWELVE FOUR(STEP)\n"
                " CHECK(y == 500 * s * s + 2 * s && held == 2 * s && mixed == held);\n"
                "}\n",
                (test_kernel){0});
}

TEST(an_index_outside_a_shared_array_reaches_no_other_variable) {
    check_alone("#version 450\n" CHECKING "layout(local_size_x = 2) in;\n"
                "struct pair { ivec3 v[1]; int last; };\n"
                "shared int before[2], middle[2], after[2]; shared pair ends; shared ivec4 guard;\n"
                "void main() {\n"
                " int i = int(gl_LocalInvocationIndex);\n"
                " before[i] = 1; middle[i] = 2; after[i] = 3; ends.last = 4; guard = ivec4(5); barrier();\n"
                " CHECK(middle[i + 2] == 0 && middle[-1 - i] == 0 && atomicAdd(middle[i + 2], 7) == 0);\n"
                " middle[i + 2] = 9; middle[-1 - i] = 9; ends.v[zero + 1] = ivec3(9); barrier();\n"
                " CHECK(before[i] == 1 && middle[i] == 2 && after[i] == 3 && guard == ivec4(5));\n"
                "}\n",
                (test_kernel){0});
}

TEST(an_array_that_is_given_one_constant_is_zeros_until_then) {
    check_alone("#version 450\n" CHECKING "layout(local_size_x = 4) in;\n"
                "int global[2];\n"
                "void main() {\n"
                " int i = int(gl_LocalInvocationIndex), local[2];\n"
                " if (i > 1) local = int[](4, 5);\n"
                " CHECK(local[i & 1] == (i > 1 ? i + 2 : 0) && local[1] == (i > 1 ? 5 : 0));\n"
                " for (int n = 0; n < 2; n++) { CHECK(global[1] == 7 * n); global = int[](6, 7); }\n"
                "}\n",
                (test_kernel){0});
}

TEST(a_continue_in_a_switch_goes_to_its_loop) {
    check_alone("#version 450\n" CHECKING "layout(local_size_x = 4) in;\n"
                "void main() {\n"
                " int i = int(gl_LocalInvocationIndex), n = 0, path = 0;\n"
                " do {\n"
                "  switch ((i + n) & 3) {\n"
                "  case 0: continue;\n"
                "  case 1: switch (n) { case 0: continue; default: path = path * 10 + 1; }\n"
                "  case 2: path = path * 10 + 2; break;\n"
                "  }\n"
                "  path = path * 10 + 3;\n"
                " } while (++n < 2);\n"
                " CHECK(path == int[](123, 23, 233, 3)[i]);\n"
                "}\n",
                (test_kernel){0});
}

TEST(invocations_know_their_places_and_share_memory_across_barriers) {
    check_alone("#version 310 es\n" CHECKING
                "layout(local_size_x = 5, local_size_y = 2, local_size_z = 2) in;\n"
                "struct pair { vec3 v; bool odd; };\n"
                "shared pair pairs[20]; shared uint sums[20];\n"
                "shared int least, most, old; shared uint top, all_of, any_of, parity, winners;\n"
                "void main() {\n"
                " uint i = gl_LocalInvocationIndex; uvec3 id = gl_LocalInvocationID;\n"
                " CHECK(i == id.x + 5u * id.y + 10u * id.z && gl_NumWorkGroups == uvec3(2, 3, 2));\n"
                " CHECK(gl_GlobalInvocationID == gl_WorkGroupID * uvec3(5, 2, 2) + id);\n"
                " pairs[i] = pair(vec3(id), i % 2u == 1u); sums[i] = i; all_of = ~0u;\n"
                " memoryBarrierShared(); groupMemoryBarrier(); memoryBarrier(); barrier();\n"
                " CHECK(pairs[19u - i] == pair(vec3(uvec3(4, 1, 1) - id), i % 2u == 0u));\n"
                " for (uint step = 1u; step < 20u; step *= 2u) {\n"
                "  uint before = i >= step ? sums[i - step] : 0u; barrier(); sums[i] += before; barrier();\n"
                " }\n"
                " CHECK(sums[i] == i * (i + 1u) / 2u);\n"
                " atomicMin(least, int(i) - 5); atomicMax(most, int(i) - 5); atomicMax(top, i - 5u);\n"
                " atomicAnd(all_of, ~(1u << i)); atomicOr(any_of, 1u << i); atomicXor(parity, 3u << i);\n"
                " if (atomicCompSwap(old, 0, 7) == 0) atomicAdd(winners, 1u);\n"
                " barrier();\n"
                " CHECK(least == -5 && most == 14 && top == ~0u && old == 7 && winners == 1u);\n"
                " CHECK(all_of == 0xfff00000u && any_of == 0xfffffu && parity == 0x100001u);\n"
                " CHECK(atomicExchange(sums[i], 3u) == i * (i + 1u) / 2u && sums[i] == 3u);\n"
                "}\n",
                (test_kernel){.workgroups = {2, 3, 2}});
}

#define SUBGROUP(name) "#extension GL_KHR_shader_subgroup_" name " : require\n"

/* The third subgroup has only 4 lanes. Within the branch, lanes 1, 3, 5 and 7 are active. */
TEST(subgroup_operations_take_the_active_lanes) {
    check_alone(
        "#version 450\n" SUBGROUP("vote") SUBGROUP("ballot") SUBGROUP("arithmetic") SUBGROUP("shuffle")
            SUBGROUP("shuffle_relative") SUBGROUP("clustered") SUBGROUP("quad") CHECKING
        "layout(local_size_x = 20) in;\n"
        "void main() {\n"
        " uint i = gl_SubgroupInvocationID, bit = 1u << i; int n = int(i);\n"
        " CHECK(gl_SubgroupSize == 8 && gl_NumSubgroups == 3 && gl_SubgroupID * 8 + i == "
        "gl_LocalInvocationIndex);\n"
        " CHECK(subgroupBallot(true) == uvec4(gl_SubgroupID == 2 ? 15 : 255, 0, 0, 0));\n"
        " subgroupBarrier(); subgroupMemoryBarrier();\n"
        " if (gl_SubgroupID == 2) return;\n"
        " CHECK(gl_SubgroupEqMask == uvec4(bit, 0, 0, 0) && gl_SubgroupLtMask.x == bit - 1);\n"
        " CHECK(gl_SubgroupLeMask.x == 2 * bit - 1 && gl_SubgroupGeMask.x == 256 - bit);\n"
        " CHECK(gl_SubgroupGtMask.x == 256 - 2 * bit);\n"
        " CHECK(subgroupBroadcast(ivec2(n, -n), 5) == ivec2(5, -5) && subgroupShuffle(n * n, 7 - i) == (7 - "
        "n) * (7 - n));\n"
        " int up = subgroupShuffleUp(n, 2), down = subgroupShuffleDown(n, 3);\n"
        " CHECK(subgroupShuffleXor(i, 5) == (i ^ 5) && (n < 2 || up == n - 2) && (n > 4 || down == n + 3));\n"
        " CHECK(subgroupQuadBroadcast(n, 2) == n / 4 * 4 + 2 && subgroupQuadSwapHorizontal(n) == (n ^ 1));\n"
        " CHECK(subgroupQuadSwapVertical(n) == (n ^ 2) && subgroupQuadSwapDiagonal(n) == (n ^ 3));\n"
        " CHECK(subgroupClusteredAdd(n, 4) == (n < 4 ? 6 : 22) && subgroupClusteredMax(n, 2) == (n | 1));\n"
        " if (n % 2 == 1) {\n"
        "  uvec4 ballot = subgroupBallot(n > 1);\n"
        "  CHECK(ballot.x == 0xa8 && subgroupElect() == (n == 1) && subgroupBroadcastFirst(n) == 1);\n"
        "  CHECK(subgroupAll(n > 0) && !subgroupAll(n > 1) && subgroupAny(n == 7) && !subgroupAny(n == 2));\n"
        "  CHECK(subgroupAllEqual(vec2(n % 2, 3)) && !subgroupAllEqual(ivec2(3, n)));\n"
        "  CHECK(subgroupBallotBitCount(ballot) == 3 && subgroupInverseBallot(ballot) == (n > 1));\n"
        "  CHECK(subgroupBallotInclusiveBitCount(ballot) == i / 2 && subgroupBallotBitExtract(ballot, 5));\n"
        "  CHECK(subgroupBallotExclusiveBitCount(ballot) == max(n / 2 - 1, 0) && "
        "!subgroupBallotBitExtract(ballot, 4));\n"
        "  CHECK(subgroupBallotFindLSB(ballot) == 3 && subgroupBallotFindMSB(ballot) == 7);\n"
        "  CHECK(subgroupAdd(n) == 16 && subgroupMul(n) == 105 && subgroupMin(n) == 1 && subgroupMax(-n) == "
        "-1);\n"
        "  CHECK(subgroupAdd(vec2(n, 0.5)) == vec2(16, 2) && subgroupMul(float(n)) == 105.0);\n"
        "  CHECK(subgroupMin(float(n)) == 1.0 && subgroupMax(float(-n)) == -1.0);\n"
        "  CHECK(subgroupMin(i - 3) == 0 && subgroupMax(i - 3) == ~1u);\n"
        "  CHECK(subgroupAnd(i) == 1 && subgroupOr(bit) == 0xaa && subgroupXor(i + 1) == 8);\n"
        "  CHECK(subgroupAnd(n > 0) && subgroupOr(n > 6) && subgroupXor(n > 1) && !subgroupXor(n > 3));\n"
        "  CHECK(subgroupInclusiveAdd(n) == (n + 1) * (n + 1) / 4 && subgroupExclusiveAdd(n) == (n - 1) * (n "
        "- 1) / 4);\n"
        "  CHECK(subgroupExclusiveMul(n) == int[](1, 1, 3, 15)[n / 2] && subgroupInclusiveMax(9 - n) == 8);\n"
        "  CHECK(subgroupExclusiveMin(n) == (n == 1 ? 0x7fffffff : 1));\n"
        " }\n"
        "}\n",
        (test_kernel){0});
}

/* A 16-bit float has 11 bits, so from 2048 it steps by 2. Its largest is 65504, and its smallest 2^-24. */
TEST(a_16_bit_float_rounds_to_even_in_every_kind_of_operation) {
    check_alone(
        "#version 450\n"
        "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require\n" CHECKING
        "layout(local_size_x = 2) in;\n"
        "shared f16vec3 kept[2];\n"
        "float16_t h(float x) { return float16_t(x + zero); }\n"
        "void main() {\n"
        " uint i = gl_LocalInvocationIndex;\n"
        " CHECK(float(h(2049.0)) == 2048.0 && float(h(2051.0)) == 2052.0 && float(float16_t(zero + 2049)) == "
        "2048.0);\n"
        " CHECK(float(h(2048.0) + h(1.0)) == 2048.0 && float(h(683.0) * h(3.0)) == 2048.0);\n"
        " CHECK(float(h(65519.0)) == 65504.0 && isinf(h(65520.0)) && isinf(h(256.0) * h(256.0)));\n"
        " CHECK(float(h(1.0) / h(3.0)) == 1365.0 / 4096.0 && float(sqrt(h(2.0))) == 1448.0 / 1024.0);\n"
        " CHECK(float(h(6e-8)) == 1.0 / 16777216.0 && float(h(2e-8)) == 0.0);\n"
        " CHECK(float(sin(h(1.0))) == 1723.0 / 2048.0 && int(h(7.9)) == 7);\n"
        " f16vec2 v = f16vec2(h(2048.0), h(1.0));\n"
        " CHECK(float(dot(v, v.yy)) == 2048.0 && vec2(f16mat2(v.yyyy) * v) == vec2(2048));\n"
        " CHECK(packFloat2x16(v) == 0x3c006800u && unpackFloat2x16(0x3c006800u + zero) == v);\n"
        " kept[i] = f16vec3(v, h(i)); barrier(); CHECK(vec3(kept[1 - i]) == vec3(2048, 1, 1 - i));\n"
        "}\n",
        (test_kernel){0});
}

TEST(specialisation_constants_set_values_arrays_and_the_workgroup) {
    static const char text[] =
        "#version 450\n" CHECKING "layout(local_size_x_id = 0) in;\n"
        "layout(constant_id = 1) const int count = 2;\n"
        "layout(constant_id = 2) const float scale = 1.0;\n"
        "layout(constant_id = 3) const bool chosen = false;\n"
        "layout(constant_id = 4) const uint unset = 9;\n"
        "const int twice = chosen ? count * 2 + 1 : 1;\n"
        "shared int values[twice];\n"
        "void main() {\n"
        " CHECK(gl_WorkGroupSize.x == 12 && values.length() == 11 && scale == 0.5 && chosen && unset == 9);\n"
        " values[10 + zero] = 3; CHECK(values[twice - 1] == 3);\n"
        "}\n";
    static const tbdr_specialization constants[] = {{0, 12}, {1, 5}, {2, 0x3f000000}, {3, 1}, {77, 3}};
    const test_spirv spirv = test_compile_glsl("a.comp", text);
    const tbdr_shader_desc desc = {.spirv = spirv.words,
                                   .size_bytes = spirv.size_bytes,
                                   .constants = constants,
                                   .constant_count = TEST_COUNT_OF(constants)};
    tbdr_device *const device = test_device(NULL);
    const tbdr_shader *shader;
    assert_int_equal(tbdr_create_shader(device, &shader, &desc), TBDR_OK);
    assert_int_equal(tbdr_get_shader_info(shader)->workgroup_size[0], 12);
    assert_int_equal(tbdr_get_shader_info(shader)->workgroup_memory_bytes, 44);
    assert_checks_hold(device, shader, text, (test_kernel){0});
    tbdr_destroy_device(device);
    free(spirv.words);
}

/* ---- A shape that optimisers make and glslang never does ---- */

#define OP(code, ...) (uint32_t)(sizeof((uint32_t[]){__VA_ARGS__}) / 4 + 1) << 16 | (code), __VA_ARGS__
#define BARE_OP(code) (1 << 16 | (code))

/* clang-format off */
enum { MAIN = 1, VOID, SIGNATURE, UINT, BOOL, ARRAY, BLOCK, TO_BLOCK, TO_WORD, TO_INPUT, WORDS, INDEX, ZERO, ONE, START,
       LANE, FIRST, COUNT, COUNTED, AGAIN, SECOND, SUM, TRIPS, SUMMED, TRIPPED, MORE, END, PLACE, IDS };

/* The block that follows one loop is the header of the next, and its phi takes the first one's counter:
 *
 *   count = 0; do count++; while (count <= lane);   sum = count; twice: sum++;   words[lane] = sum; */
static const uint32_t loops_back_to_back[] = {
    0x07230203, 0x10000, 0, IDS, 0,
    OP(17 /* Capability */, 1), OP(14 /* MemoryModel */, 0, 1), OP(15 /* EntryPoint */, 5, MAIN, 'm', INDEX),
    OP(16 /* ExecutionMode */, MAIN, 17, 8, 1, 1),
    OP(71 /* Decorate */, INDEX, 11, 29), OP(71, ARRAY, 6, 4), OP(71, BLOCK, 3), OP(71, WORDS, 33, 0), OP(71, WORDS, 34, 0),
    OP(72 /* MemberDecorate */, BLOCK, 0, 35, 0),
    OP(19, VOID), OP(33, SIGNATURE, VOID), OP(21, UINT, 32, 0), OP(20, BOOL), OP(29, ARRAY, UINT), OP(30, BLOCK, ARRAY),
    OP(32 /* TypePointer */, TO_BLOCK, 2, BLOCK), OP(32, TO_WORD, 2, UINT), OP(32, TO_INPUT, 1, UINT),
    OP(59 /* Variable */, TO_BLOCK, WORDS, 2), OP(59, TO_INPUT, INDEX, 1),
    OP(43 /* Constant */, UINT, ZERO, 0), OP(43, UINT, ONE, 1),
    OP(54 /* Function */, VOID, MAIN, 0, SIGNATURE),
    OP(248 /* Label */, START), OP(61 /* Load */, UINT, LANE, INDEX), OP(249 /* Branch */, FIRST),
    OP(248, FIRST), OP(245 /* Phi */, UINT, COUNT, ZERO, START, COUNTED, FIRST),
    OP(128 /* IAdd */, UINT, COUNTED, COUNT, ONE), OP(178 /* ULessThanEqual */, BOOL, AGAIN, COUNTED, LANE),
    OP(246 /* LoopMerge */, SECOND, FIRST, 0), OP(250 /* BranchConditional */, AGAIN, FIRST, SECOND),
    OP(248, SECOND), OP(245, UINT, SUM, COUNTED, FIRST, SUMMED, SECOND), OP(245, UINT, TRIPS, ZERO, FIRST, TRIPPED, SECOND),
    OP(128, UINT, SUMMED, SUM, ONE), OP(128, UINT, TRIPPED, TRIPS, ONE), OP(178, BOOL, MORE, TRIPPED, ONE),
    OP(246, END, SECOND, 0), OP(250, MORE, SECOND, END),
    OP(248, END), OP(65 /* AccessChain */, TO_WORD, PLACE, WORDS, ZERO, LANE), OP(62 /* Store */, PLACE, SUMMED),
    BARE_OP(253 /* Return */), BARE_OP(56 /* FunctionEnd */)};
/* clang-format on */

TEST(a_counter_that_goes_straight_into_the_next_loop_is_each_lanes_own) {
    tbdr_device *const device = test_device(NULL);
    const tbdr_shader *shader;
    uint32_t words[8] = {0};
    tbdr_create_shader(
        device, &shader,
        &(tbdr_shader_desc){.spirv = loops_back_to_back, .size_bytes = sizeof loops_back_to_back});
    test_run_kernel(device, shader, &(test_kernel){.words = words, .size_bytes = sizeof words});
    assert_memory_equal(words, ((const uint32_t[]){3, 4, 5, 6, 7, 8, 9, 10}), sizeof words);
    tbdr_destroy_device(device);
}

TEST(a_type_that_is_newer_than_tbdr_is_not_called_invalid) {
    uint32_t words[TEST_COUNT_OF(loops_back_to_back)];
    memcpy(words, loops_back_to_back, sizeof words);
    for (size_t n = 0; n < TEST_COUNT_OF(words); n++)
        if (words[n] == (4 << 16 | 21 /* TypeInt */)) words[n] = 4 << 16 | 60000;
    tbdr_device *const device = test_device(NULL);
    const tbdr_shader *shader;
    tbdr_create_shader(device, &shader, &(tbdr_shader_desc){.spirv = words, .size_bytes = sizeof words});
    assert_message_has(device, "it uses the instruction number 60000");
    tbdr_destroy_device(device);
}

/* clang-format off */
static const uint32_t two_stages_of_one_name[] = {
    0x07230203, 0x10000, 0, IDS, 0,
    OP(17 /* Capability */, 1), OP(14 /* MemoryModel */, 0, 1),
    OP(15 /* EntryPoint */, 5 /* GLCompute */, MAIN, 'm'), OP(15, 4 /* Fragment */, SECOND, 'm'),
    OP(16 /* ExecutionMode */, MAIN, 17, 8, 1, 1), OP(16, SECOND, 7),
    OP(19, VOID), OP(33, SIGNATURE, VOID),
    OP(54 /* Function */, VOID, MAIN, 0, SIGNATURE), OP(248 /* Label */, START), BARE_OP(253), BARE_OP(56),
    OP(54, VOID, SECOND, 0, SIGNATURE), OP(248, END), BARE_OP(253), BARE_OP(56)};
/* clang-format on */

TEST(entry_points_of_one_name_are_told_apart_by_stage) {
    tbdr_device *const device = test_device(NULL);
    const tbdr_shader *shader;
    tbdr_shader_desc desc = {
        .spirv = two_stages_of_one_name, .size_bytes = sizeof two_stages_of_one_name, .entry = "m"};
    for (tbdr_stage stage = TBDR_STAGE_FRAGMENT; stage <= TBDR_STAGE_COMPUTE; stage++) {
        desc.stages = 1u << stage;
        assert_int_equal(tbdr_create_shader(device, &shader, &desc), TBDR_OK);
        assert_int_equal(tbdr_get_shader_info(shader)->stage, stage);
    }
    desc.stages = 1u << TBDR_STAGE_VERTEX;
    tbdr_create_shader(device, &shader, &desc);
    assert_message_has(device, "its entry point is of another stage");
    tbdr_destroy_device(device);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_glsl_leaves_open_is_as_the_manual_says),
        cmocka_unit_test(a_value_can_be_read_257_times_in_a_row),
        cmocka_unit_test(an_index_outside_a_shared_array_reaches_no_other_variable),
        cmocka_unit_test(an_array_that_is_given_one_constant_is_zeros_until_then),
        cmocka_unit_test(a_continue_in_a_switch_goes_to_its_loop),
        cmocka_unit_test(invocations_know_their_places_and_share_memory_across_barriers),
        cmocka_unit_test(subgroup_operations_take_the_active_lanes),
        cmocka_unit_test(a_16_bit_float_rounds_to_even_in_every_kind_of_operation),
        cmocka_unit_test(specialisation_constants_set_values_arrays_and_the_workgroup),
        cmocka_unit_test(a_counter_that_goes_straight_into_the_next_loop_is_each_lanes_own),
        cmocka_unit_test(a_type_that_is_newer_than_tbdr_is_not_called_invalid),
        cmocka_unit_test(entry_points_of_one_name_are_told_apart_by_stage),
    };
    return RUN_TESTS(tests, argc, argv);
}
