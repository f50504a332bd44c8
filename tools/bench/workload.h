/* What the benchmark draws, as plain data, so that both renderers get the same vertices, texels and uniforms.
 * Every workload is one pass into rgba8unorm-srgb and depth32float, both cleared; depth is discarded. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <tbdr/stock.h>

enum { WORKLOAD_COUNT = 8 };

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
    bool marches; /* the ray-marching shader stands in for the stock ones */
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

/* The inputs of the scaling checks. */
workload *workload_mesh(uint32_t width, uint32_t height, uint32_t triangles);
workload *workload_small_draws(uint32_t width, uint32_t height, uint32_t draws);
workload *workload_screen_fillers(uint32_t width, uint32_t height, uint32_t triangles);

void workload_free(workload *work);

#endif
