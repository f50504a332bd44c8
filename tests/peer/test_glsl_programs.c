/* Seeded GLSL programs give llvmpipe's results bit for bit: as compute and as fragment shaders, plainly and
 * traced. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "llvmpipe_glsl.h"
#include "random_glsl.h"
#include "support/full_screen.h"
#include "support/glsl.h"

/* In the picture, each program has a band of WIDTH x LANES / WIDTH pixels. The lanes fill more than two
 * of the strips in which the interpreter's shortcut takes them. */
enum { PROGRAMS = 6, LANES = 160, WIDTH = 16, RESULTS = PROGRAMS * LANES, UNIFORM_SETS = 8 };

/* A lane that is dropped gives 0, as a discarded pixel does. */
static const char as_compute[] = "#version 450\n"
                                 "#define DROP dropped = true\n"
                                 "bool dropped = false;\n"
                                 "%s"
                                 "layout(local_size_x = 160) in;\n"
                                 "layout(binding = 0, std430) buffer data { int results[]; };\n"
                                 "void main() {\n"
                                 " int result = run(int(gl_WorkGroupID.x), int(gl_LocalInvocationIndex));\n"
                                 " results[gl_GlobalInvocationID.x] = dropped ? 0 : result;\n"
                                 "}\n";

static const char as_fragment[] = "#version 450\n"
                                  "#define DROP discard\n"
                                  "%s"
                                  "layout(location = 0) out uint result;\n"
                                  "void main() {\n"
                                  " int pixel = int(gl_FragCoord.y) * 16 + int(gl_FragCoord.x);\n"
                                  " result = uint(run(pixel / 160, pixel %% 160));\n"
                                  "}\n";

static char *wrap_programs(const char *form, const char *programs) {
    const size_t size_bytes = strlen(form) + strlen(programs);
    char *const text = test_allocate(size_bytes, 1);
    snprintf(text, size_bytes, form == as_compute ? as_compute : as_fragment, programs);
    return text;
}

static void draw(tbdr_device *device, const tbdr_shader *shader, const test_kernel *job) {
    tbdr_begin_frame(device);
    const tbdr_render_pipeline_desc desc = full_screen_pipeline(shader);
    const tbdr_texture target = test_texture(
        device,
        &(tbdr_texture_desc){.width = WIDTH, .height = RESULTS / WIDTH, .format = TBDR_FORMAT_R32UINT});
    full_screen_begin(device, test_pipeline(device, &desc), target);
    tbdr_set_uniforms(device, 0, job->uniforms, job->uniform_bytes);
    full_screen_end(device);
    tbdr_inspect_texture(device, &(tbdr_region){.texture = target}, job->words, job->size_bytes);
    assert_device_ok(device);
}

static void assert_results(const uint32_t *actual, const uint32_t *expected, const char *what) {
    for (uint32_t n = 0; n < RESULTS; n++)
        if (actual[n] != expected[n])
            test_fail("%s, program %u, lane %u: %u, but llvmpipe gives %u", what, n / LANES, n % LANES,
                      actual[n], expected[n]);
}

/* Two devices do the same, and the second is observed. */
static void check_stage(const char *file, const char *text, test_kernel *jobs, uint32_t seed) {
    const test_spirv spirv = test_compile_glsl(file, text);
    tbdr_device *devices[2];
    const tbdr_shader *shaders[2];
    uint64_t events = 0;
    for (uint32_t n = 0; n < 2; n++) {
        devices[n] = test_device(NULL);
        tbdr_create_shader(devices[n], &shaders[n],
                           &(tbdr_shader_desc){.spirv = spirv.words, .size_bytes = spirv.size_bytes});
        assert_device_ok(devices[n]);
    }
    test_trace_shaders(devices[1], &events);
    const bool computes = tbdr_get_shader_info(shaders[0])->stage == TBDR_STAGE_COMPUTE;
    for (uint32_t set = 0; set < UNIFORM_SETS; set++) {
        char what[64];
        for (uint32_t n = 0; n < 2; n++) {
            uint32_t results[RESULTS] = {0};
            test_kernel job = jobs[set];
            job.words = results;
            (computes ? test_run_kernel : draw)(devices[n], shaders[n], &job);
            snprintf(what, sizeof what, "seed %u, %s%s, uniforms %u", seed, file, n ? " traced" : "", set);
            assert_results(results, jobs[set].words, what);
        }
        assert_stats_equal(tbdr_get_frame_stats(devices[1]), tbdr_get_frame_stats(devices[0]), what);
    }
    assert_true(events > 0);
    for (uint32_t n = 0; n < 2; n++) tbdr_destroy_device(devices[n]);
    free(spirv.words);
}

static void programs_agree_with_llvmpipe(void **state) {
    const uint32_t seed = *(const uint32_t *)*state;
    char *const programs = random_glsl(seed, PROGRAMS);
    char *const compute = wrap_programs(as_compute, programs);
    char *const fragment = wrap_programs(as_fragment, programs);
    static uint32_t expected[UNIFORM_SETS][RESULTS], uniforms[UNIFORM_SETS][8];
    test_kernel jobs[UNIFORM_SETS];
    random_bytes(&(test_random){seed}, uniforms, sizeof uniforms);
    const GLuint program = llvmpipe_stage(GL_COMPUTE_SHADER, compute);
    for (uint32_t set = 0; set < UNIFORM_SETS; set++) {
        jobs[set] = (test_kernel){.workgroups = {PROGRAMS},
                                  .uniforms = uniforms[set],
                                  .uniform_bytes = sizeof uniforms[set],
                                  .words = expected[set],
                                  .size_bytes = sizeof expected[set]};
        llvmpipe_run_kernel(program, &jobs[set]);
    }
    glDeleteProgram(program);
    check_stage("a.comp", compute, jobs, seed);
    check_stage("a.frag", fragment, jobs, seed);
    free(fragment);
    free(compute);
    free(programs);
}

/* Each seed is a test, so that "seed 7" as the argument runs that one alone. */
int main(int argc, char **argv) {
    if (!llvmpipe_open_for_glsl()) return TEST_SKIPPED;
    int failures = 0;
    for (uint32_t seed = 0; seed < test_seed_count(4); seed++) {
        char name[32];
        snprintf(name, sizeof name, "seed %u", seed);
        const struct CMUnitTest tests[] = {
            {.name = name, .test_func = programs_agree_with_llvmpipe, .initial_state = &seed}};
        failures += RUN_TESTS(tests, argc, argv);
    }
    return failures != 0;
}
