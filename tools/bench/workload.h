/* What the benchmark draws, as plain data, so that both renderers get the same vertices, texels and uniforms.
 * Every workload is one pass into rgba8unorm-srgb and depth32float, both cleared; depth is discarded. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <tbdr/spirv.h>
#include <tbdr/stock.h>

/* The mean is that of the first eight. */
enum { MEAN_WORKLOADS = 8, WORKLOAD_COUNT = 12 };

/* A fragment shader that fills the screen, in place of the stock ones. */
typedef struct screen_shader {
    const char *file;        /* GLSL; without a twin, in Shadertoy's form */
    const tbdr_shader *twin; /* in C */
} screen_shader;

typedef struct workload_image {
    uint32_t width;
    uint32_t height;
    uint8_t *rgba; /* sRGB */
} workload_image;

typedef struct workload_draw {
    uint32_t first_index;
    uint32_t index_count;
    uint32_t image;
    float base_color[4];
    tbdr_stock_object object;
} workload_draw;

typedef struct workload {
    uint32_t width;
    uint32_t height;
    uint32_t samples;
    tbdr_stock_desc stock;
    screen_shader screen;
    const tbdr_blend *blend; /* in place of the stock one, or null */
    bool in_glsl;            /* on tbdr too */
    tbdr_mesh mesh;
    workload_image *images;
    uint32_t image_count;
    workload_draw *draws;
    uint32_t draw_count;

    /* The mesh as the stock shaders fetch it. An offset is that of an attribute that the shading reads. */
    tbdr_float3 *positions;
    uint8_t *attributes;
    uint32_t stride_bytes;
    uint32_t color_offset_bytes;
    uint32_t uv_offset_bytes;
} workload;

extern const float workload_background[4];
extern const tbdr_sampler_desc workload_sampler;

/* Workloads count from 1. */
const char *workload_name(int number);

/* Null for Sponza without a path. */
workload *workload_numbered(int number, uint32_t width, uint32_t height, const char *sponza_path);

workload *workload_screen(uint32_t width, uint32_t height, screen_shader shader);

/* The pipeline with its shaders in C. llvmpipe takes its other state. */
tbdr_render_pipeline_desc workload_pipeline(const workload *work);

/* A stage's shader in GLSL, to follow a #version line. Release it with free(). */
char *workload_glsl(const workload *work, tbdr_stage stage);

/* The inputs of the scaling checks. */
workload *workload_mesh(uint32_t width, uint32_t height, uint32_t triangles);
workload *workload_small_draws(uint32_t width, uint32_t height, uint32_t draws);
workload *workload_screen_fillers(uint32_t width, uint32_t height, uint32_t triangles);

void workload_free(workload *work);

#endif
