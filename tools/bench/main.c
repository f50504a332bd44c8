/* The benchmark's command line. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/bits.h"
#include "bench.h"
#include "support/spelling.h"

static const struct {
    const char *name;
    bool (*run)(const bench_options *options);
    const char *help;
} modes[] = {
    {"versus", bench_against_llvmpipe, "against llvmpipe, frame by frame in turn (the default)"},
    {"alone", bench_alone, "tbdr only, in this process: for a profiler"},
    {"threads", bench_threads, "one thread against --threads"},
    {"growth", bench_growth, "ten times the triangles, draws and pixels"},
    {"fill", bench_screen_fillers, "the memory that 100,000 screen-filling triangles take"},
    {"compute", bench_compute, "scan and particles against a plain C loop"},
};
enum { MODE_COUNT = COUNT_OF(modes) };

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("tbdr-peer-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void *bench_allocate(size_t count, size_t size_bytes) {
    void *memory = calloc(count ? count : 1, size_bytes);
    if (!memory) bench_fail("no memory for %zu x %zu bytes", count, size_bytes);
    return memory;
}

workload *bench_workload(const bench_options *options, int number) {
    if (!(options->workloads >> number & 1)) return NULL;
    workload *work =
        options->shader
            ? workload_screen(options->width, options->height, (screen_shader){options->shader, NULL})
            : workload_numbered(number, options->width, options->height, options->sponza);
    if (work) work->in_glsl |= options->in_glsl;
    if (!work) printf("%-28s left out: give its file with --sponza\n", bench_row_name(options, number));
    return work;
}

const char *bench_row_name(const bench_options *options, int number) {
    static char name[64];
    snprintf(name, sizeof name, "%2d %.25s", number, options->shader ? "--shader" : workload_name(number));
    return name;
}

static void print_help(void) {
    puts("usage: tbdr-peer-bench [MODE] [OPTION VALUE]...\n\nModes:");
    for (size_t i = 0; i < MODE_COUNT; i++) printf("  %-8s %s\n", modes[i].name, modes[i].help);
    puts("\nOptions:\n"
         "  --workloads 1,4,7   which to run [all]\n"
         "  --language c|glsl   of tbdr's shaders [c, where a workload has both]\n"
         "  --shader FILE       a shader in Shadertoy's form, in place of the workloads\n"
         "  --frames N          timed frames of each side [15]\n"
         "  --threads N         of each side [all cores]\n"
         "  --size WxH          [1920x1080]\n"
         "  --mesa PREFIX       a second Mesa, such as conda-forge's mesa-llvmpipe [$TBDR_MESA_PREFIX]\n"
         "  --sponza FILE.glb   [$TBDR_TEST_MODELS/scenes/crytek-sponza.glb, if it is there]\n"
         "  --pictures DIR      saves both sides' pictures\n\nWorkloads:");
    for (int number = 1; number <= WORKLOAD_COUNT; number++)
        printf("  %d %s\n", number, workload_name(number));
}

static bool parse_workloads(const char *text, uint32_t *workloads, problem *error) {
    *workloads = 0;
    for (char *end;; text = end + 1) {
        const long number = strtol(text, &end, 10);
        if (number < 1 || number > WORKLOAD_COUNT || (*end && *end != ','))
            return problem_usage(error, "give a list of numbers from 1 to %d", WORKLOAD_COUNT);
        *workloads |= 1u << number;
        if (!*end) return true;
    }
}

static bool set_option(bench_options *options, const char *name, const char *value, problem *error) {
    const char **path = !strcmp(name, "--mesa")       ? &options->mesa
                        : !strcmp(name, "--sponza")   ? &options->sponza
                        : !strcmp(name, "--shader")   ? &options->shader
                        : !strcmp(name, "--pictures") ? &options->pictures
                                                      : NULL;
    if (!value) return problem_usage(error, "not a mode, nor an option with its value; see --help");
    if (!strcmp(name, "--workloads")) return parse_workloads(value, &options->workloads, error);
    if (!strcmp(name, "--frames")) return parse_uint32(value, 1, 100000, &options->frames, error);
    if (!strcmp(name, "--threads")) return parse_uint32(value, 1, TBDR_MAX_THREADS, &options->threads, error);
    if (!strcmp(name, "--size")) return parse_size(value, &options->width, &options->height, error);
    if (!strcmp(name, "--language")) {
        options->in_glsl = !strcmp(value, "glsl");
        return options->in_glsl || !strcmp(value, "c") || problem_usage(error, "choose c or glsl");
    }
    if (!path) return problem_usage(error, "no such option; see --help");
    *path = *value ? value : NULL;
    return true;
}

static bench_options default_options(char *sponza, size_t size_bytes) {
    const char *mesa = getenv("TBDR_MESA_PREFIX"), *models = getenv("TBDR_TEST_MODELS");
    if (models) snprintf(sponza, size_bytes, "%s/scenes/crytek-sponza.glb", models);
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return (bench_options){.width = 1920,
                           .height = 1080,
                           .frames = 15,
                           .threads = cores < 1                  ? 1
                                      : cores > TBDR_MAX_THREADS ? TBDR_MAX_THREADS
                                                                 : (uint32_t)cores,
                           .workloads = UINT32_MAX,
                           .mesa = mesa && *mesa ? mesa : NULL,
                           .sponza = models && access(sponza, R_OK) == 0 ? sponza : NULL};
}

int main(int argc, char **argv) {
    char sponza[4096];
    bench_options options = default_options(sponza, sizeof sponza);
    size_t mode = 0;
    for (int i = 1; i < argc; i++) {
        if (!strcmp(argv[i], "--help")) return print_help(), 0;
        size_t named = 0;
        while (named < MODE_COUNT && strcmp(argv[i], modes[named].name) != 0) named++;
        problem error;
        if (named < MODE_COUNT) {
            mode = named;
        } else if (set_option(&options, argv[i], argv[i + 1], &error)) {
            i++;
        } else {
            fprintf(stderr, "tbdr-peer-bench: %s: %s\n", argv[i], error.message);
            return 2;
        }
    }
    if (options.shader) options.workloads = 1u << WORKLOAD_COUNT;
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%ux%u, %u thread%s, %s back end; times are medians in milliseconds a frame\n", options.width,
           options.height, options.threads, options.threads == 1 ? "" : "s", tbdr_simd_name());
    return modes[mode].run(&options) ? 0 : 1;
}
