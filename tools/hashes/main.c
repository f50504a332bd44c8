/* tbdr-hashes: draws every demo scene, with each of its choices, and a frame of SPIR-V shaders. For each it
 * prints a hash of its pixels and one of its counters. tools/same_everywhere.sh compares these lines between
 * compilers, CPUs and systems.
 *
 * It stands in for the application library's runner, so it needs only the core and can be cross-built.
 * Arguments name the scenes to draw; without any it draws all. With the one argument `-` it draws the
 * capture on its standard input, which gzip has unpacked. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "capture/player.h"
#include "demos/demos.h"
#include "glsl_frame.h"

/* No tile size divides either side. */
enum { WIDTH = 150, HEIGHT = 85, FIRST_FRAME = 40, FRAMES = 2, FPS = 60, THREADS = 3, LARGE_PARAMETER = 200 };

/* One parameter may be set to one of its choices; the other choices keep their defaults. */
struct tbdr_runner {
    const tbdr_scene *scene;
    const tbdr_parameter *varied;
    int64_t choice;
    uint64_t counter_hash;
};

/* ---- Hashes: FNV-1a over values, never over padding or pointers ---- */

static const uint64_t empty_hash = 0xcbf29ce484222325u;

static void mix(uint64_t *hash, const void *bytes, size_t size_bytes) {
    for (size_t i = 0; i < size_bytes; i++) *hash = (*hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
}

#define MIX(hash, value) mix(hash, &(value), sizeof(value))

static void mix_pass(uint64_t *hash, const tbdr_pass_stats *pass) {
    MIX(hash, pass->dram);
    /* A counter that is zero is left out, so that adding one changes no other scene's hash. */
    for (uint32_t counter = 0; counter < TBDR_COUNTER_COUNT; counter++) {
        const uint64_t entry[] = {counter, pass->counters[counter]};
        if (pass->counters[counter]) MIX(hash, entry);
    }
    for (uint32_t i = 0; i < pass->shader_count; i++) {
        MIX(hash, pass->shaders[i].registers);
        MIX(hash, pass->shaders[i].by_width);
    }
    MIX(hash, pass->lanes);
    MIX(hash, pass->partial_renders);
    MIX(hash, pass->parameter_peak_bytes);
    for (uint32_t i = 0; i < pass->attachment_count; i++) MIX(hash, pass->attachments[i].dram);
    for (uint32_t i = 0; i < pass->resource_count; i++) MIX(hash, pass->resources[i].dram);
}

static void mix_frame(uint64_t *hash, const tbdr_frame_stats *stats) {
    MIX(hash, stats->dram);
    MIX(hash, stats->host);
    MIX(hash, stats->peak_footprint_bytes);
    for (uint32_t i = 0; i < stats->pass_count; i++) mix_pass(hash, &stats->passes[i]);
}

static void mix_picture(uint64_t *hash, const tbdr_scene_context *context) {
    tbdr_texture texture = tbdr_get_frame_stats(context->device)->presented;
    const tbdr_texture_desc *desc = tbdr_get_texture_desc(context->device, texture);
    if (!desc) {
        if (strcmp(context->runner->scene->name, "capture") != 0) /* which may only compute */
            tbdr_scene_fail(context, "it presented nothing");
        return;
    }
    size_t size_bytes =
        (size_t)desc->width * desc->height * desc->samples * tbdr_get_format_info(desc->format)->block_bytes;
    void *texels = malloc(size_bytes);
    if (!texels) tbdr_scene_fail(context, "out of memory");
    for (uint32_t layer = 0; texels && layer < desc->layers; layer++) {
        tbdr_region region = {.texture = texture, .layer = layer};
        if (tbdr_inspect_texture(context->device, &region, texels, size_bytes) == TBDR_OK)
            mix(hash, texels, size_bytes);
    }
    free(texels);
}

/* ---- What a scene may ask of its runner ---- */

/* Where the choice at `index` of "a|b|c" starts, or null past the last. */
static const char *choice_start(const char *choices, int64_t index) {
    for (; choices && index > 0; index--) {
        choices = strchr(choices, '|');
        if (choices) choices++;
    }
    return choices;
}

static const tbdr_parameter *find_parameter(const tbdr_scene_context *context, const char *name) {
    for (const tbdr_parameter *row = context->runner->scene->parameters; row && row->name; row++)
        if (strcmp(row->name, name) == 0) return row;
    tbdr_scene_fail(context, "it has no parameter %s", name);
    return NULL;
}

int64_t tbdr_parameter_value(const tbdr_scene_context *context, const char *name) {
    const tbdr_parameter *parameter = find_parameter(context, name);
    if (parameter == context->runner->varied) return context->runner->choice;
    if (parameter->choices) return 0;
    /* Emulators are slow, so large workloads shrink. */
    int64_t eighth = parameter->initial / 8;
    return parameter->initial >= LARGE_PARAMETER && eighth >= parameter->min ? eighth : parameter->initial;
}

bool tbdr_parameter_is(const tbdr_scene_context *context, const char *name, const char *choice) {
    const char *chosen =
        choice_start(find_parameter(context, name)->choices, tbdr_parameter_value(context, name));
    return chosen && strcspn(chosen, "|") == strlen(choice) && strncmp(chosen, choice, strlen(choice)) == 0;
}

void tbdr_scene_fail(const tbdr_scene_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "tbdr-hashes: scene %s: ", context->runner->scene->name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

/* Warnings are for people, and change no pixel or counter. */
void tbdr_scene_warn(const tbdr_scene_context *context, const char *format, ...) {
    (void)context, (void)format;
}

void tbdr_scene_count(const tbdr_scene_context *context, const char *name, uint64_t value) {
    mix(&context->runner->counter_hash, name, strlen(name));
    MIX(&context->runner->counter_hash, value);
}

/* ---- The frame of SPIR-V shaders, as a scene ---- */

#if WITH_GLSL_FRAME
static void set_up_glsl(const tbdr_scene_context *context) {
    *(glsl_frame *)context->state = glsl_frame_create(context->device, context->width, context->height);
}

static void draw_glsl(const tbdr_scene_context *context) {
    glsl_frame_draw(context->device, context->state, context->seconds);
}

static const tbdr_scene *const glsl_scene = &(const tbdr_scene){
    .name = "glsl", .state_bytes = sizeof(glsl_frame), .setup = set_up_glsl, .draw = draw_glsl};
#else
static const tbdr_scene *const glsl_scene = NULL;
#endif

/* ---- A capture, as a scene ---- */

static void set_up_capture(const tbdr_scene_context *context) {
    *(capture_player **)context->state = player_create(context->data, context->device);
}

static void draw_capture(const tbdr_scene_context *context) {
    capture_player *const player = *(capture_player **)context->state;
    if (!player || (!player_draw(player) && !tbdr_first_error(context->device)))
        tbdr_scene_fail(context, "out of memory");
}

static void tear_down_capture(const tbdr_scene_context *context) {
    player_destroy(*(capture_player **)context->state);
}

/* ---- Running ---- */

static void print_hashes(tbdr_runner runner, tbdr_profile profile) {
    const tbdr_scene *scene = runner.scene;
    tbdr_scene_context context = {.width = WIDTH, .height = HEIGHT, .runner = &runner, .data = scene->data};
    tbdr_error error =
        tbdr_create_device(&context.device, &(tbdr_device_desc){.profile = profile, .threads = THREADS});
    if (error != TBDR_OK) tbdr_scene_fail(&context, "%s", tbdr_error_rule(error));
    context.state = calloc(1, scene->state_bytes + 1);
    if (!context.state) tbdr_scene_fail(&context, "out of memory");

    uint64_t pixel_hash = runner.counter_hash = empty_hash;
    if (scene->setup) scene->setup(&context);
    for (context.frame = FIRST_FRAME; context.frame < FIRST_FRAME + FRAMES; context.frame++) {
        context.seconds = (float)context.frame / (float)FPS;
        tbdr_begin_frame(context.device);
        scene->draw(&context);
        if (tbdr_first_error(context.device))
            tbdr_scene_fail(&context, "%s", tbdr_error_message(context.device));
        mix_frame(&runner.counter_hash, tbdr_get_frame_stats(context.device));
        mix_picture(&pixel_hash, &context);
    }
    printf("pixels %016" PRIx64 " counters %016" PRIx64 " %s --arch %s", pixel_hash, runner.counter_hash,
           scene->name, tbdr_arch_name(profile.arch));
    const char *choice = runner.varied ? choice_start(runner.varied->choices, runner.choice) : NULL;
    if (choice) printf(" --set %s=%.*s", runner.varied->name, (int)strcspn(choice, "|"), choice);
    putchar('\n');

    if (scene->teardown) scene->teardown(&context);
    free(context.state);
    tbdr_destroy_device(context.device);
}

static void print_scene(const tbdr_scene *scene) {
    for (int arch = 0; arch < TBDR_ARCH_COUNT; arch++)
        print_hashes((tbdr_runner){.scene = scene}, (tbdr_profile){.arch = (tbdr_arch)arch});
    for (const tbdr_parameter *row = scene->parameters; row && row->name; row++)
        for (int64_t choice = 1; choice_start(row->choices, choice); choice++)
            print_hashes((tbdr_runner){.scene = scene, .varied = row, .choice = choice}, (tbdr_profile){0});
}

static int print_capture(void) {
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
#endif
    static uint8_t bytes[1 << 20];
    opened_capture capture;
    capture_refusal refusal;
    const bool opened =
        capture_open(&capture, (tbdr_bytes){bytes, fread(bytes, 1, sizeof bytes, stdin)}, &refusal);
    const tbdr_scene scene = {.name = "capture",
                              .state_bytes = sizeof(capture_player *),
                              .setup = set_up_capture,
                              .draw = draw_capture,
                              .teardown = tear_down_capture,
                              .data = &capture};
    /* The device of tests/app/captures/turns.tbdr, which uses all that a capture saves of earlier frames. */
    const tbdr_profile remembering = {.l2_bytes = 16384,
                                      .l2_persist = true,
                                      .compression = TBDR_COMPRESSION_LINES,
                                      .transaction_elimination = true};
    if (opened) {
        print_scene(&scene);
        print_hashes((tbdr_runner){.scene = &scene}, remembering);
    } else {
        fprintf(stderr, "tbdr-hashes: %s\n", refusal.message);
    }
    capture_close(&capture);
    return !opened || fflush(stdout) != 0;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "-") == 0) return print_capture();
    size_t drawn = 0;
    for (size_t i = 0; i < demo_scene_count + (glsl_scene != NULL); i++) {
        const tbdr_scene *const scene = i < demo_scene_count ? demo_scenes[i] : glsl_scene;
        bool wanted = argc == 1;
        for (int argument = 1; argument < argc; argument++)
            wanted |= strcmp(argv[argument], scene->name) == 0;
        if (wanted) print_scene(scene);
        drawn += wanted;
    }
    if (drawn == 0) fputs("tbdr-hashes: there is no such scene\n", stderr);
    return drawn == 0 || fflush(stdout) != 0;
}
