/* A workload's shaders in GLSL, put together from the files in glsl/. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "support/files.h"

#define OWN(name) TBDR_SOURCE_DIR "/tools/bench/glsl/" name

static void append_file(FILE *text, const char *path) {
    problem error;
    char *const contents = file_read_whole(path, TBDR_MAX_SPIRV_BYTES, NULL, &error);
    if (!contents) bench_fail("%s", error.message);
    fprintf(text, "%s\n", contents);
    free(contents);
}

char *workload_glsl(const workload *work, tbdr_stage stage) {
    char *result;
    size_t size_bytes;
    FILE *const text = open_memstream(&result, &size_bytes);
    if (!text) bench_fail("no memory for a shader");
    const uint32_t features = work->stock.features;
    fprintf(text, "#define LIT %d\n#define COLORED %d\n#define TEXTURED %d\n#define BLENDED %d\n",
            work->stock.shading != TBDR_SHADING_UNLIT, (features & TBDR_STOCK_VERTEX_COLOR) != 0,
            (features & TBDR_STOCK_BASE_MAP) != 0, (features & TBDR_STOCK_ALPHA_BLEND) != 0);
    append_file(text, OWN("uniforms.glsl"));
    if (stage == TBDR_STAGE_VERTEX) {
        append_file(text, work->screen.file ? OWN("screen.vert") : OWN("stock.vert"));
    } else {
        if (work->screen.file && !work->screen.twin) append_file(text, OWN("shadertoy.frag"));
        append_file(text, work->screen.file ? work->screen.file : OWN("stock.frag"));
    }
    fclose(text);
    return result;
}
