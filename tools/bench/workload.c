#include "workload.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "model/model.h"

enum { LAYERS = 8, TEXTURE_SIZE = 1024, MESH_TRIANGLES = 1000000, SCATTERED_TRIANGLES = 120000 };

const float workload_background[4] = {0.02f, 0.03f, 0.05f, 1};
const tbdr_sampler_desc workload_sampler = {.mag_filter = TBDR_FILTER_LINEAR,
                                            .min_filter = TBDR_FILTER_LINEAR,
                                            .mip_filter = TBDR_FILTER_LINEAR,
                                            .address_u = TBDR_ADDRESS_REPEAT,
                                            .address_v = TBDR_ADDRESS_REPEAT};

/* ---- Parts ---- */

static workload *begin(uint32_t width, uint32_t height, tbdr_stock_desc stock, uint32_t most_draws) {
    workload *work = bench_allocate(1, sizeof *work);
    *work = (workload){.width = width, .height = height, .samples = 1, .stock = stock};
    work->draws = bench_allocate(most_draws, sizeof *work->draws);
    return work;
}

/* Draws the triangles from `first_index` to the mesh's end. */
static workload_draw *add_draw(workload *work, uint32_t first_index, tbdr_matrix clip_from_world,
                               tbdr_matrix world_from_object) {
    workload_draw *draw = &work->draws[work->draw_count++];
    *draw = (workload_draw){.first_index = first_index,
                            .index_count = work->mesh.index_count - first_index,
                            .base_color = {1, 1, 1, 1},
                            .object = {tbdr_matrix_multiply(clip_from_world, world_from_object),
                                       tbdr_matrix_for_normals(world_from_object), world_from_object}};
    return draw;
}

static workload *finish(workload *work) {
    const tbdr_mesh *mesh = &work->mesh;
    if (mesh->out_of_memory) bench_fail("no memory for the mesh");
    uint32_t normal_bytes = work->stock.shading == TBDR_SHADING_UNLIT ? 0 : 12;
    uint32_t color_bytes = work->stock.features & TBDR_STOCK_VERTEX_COLOR ? 8 : 0;
    uint32_t uv_bytes = work->stock.features & TBDR_STOCK_BASE_MAP ? 8 : 0;
    work->color_offset_bytes = normal_bytes;
    work->uv_offset_bytes = normal_bytes + color_bytes;
    work->stride_bytes = normal_bytes + color_bytes + uv_bytes;
    work->positions = bench_allocate(mesh->vertex_count, sizeof *work->positions);
    work->attributes = bench_allocate(mesh->vertex_count, work->stride_bytes);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const tbdr_mesh_vertex *vertex = &mesh->vertices[i];
        uint8_t *attributes = work->attributes + i * work->stride_bytes;
        uint16_t color[4];
        for (int c = 0; c < 4; c++) color[c] = (uint16_t)(vertex->color[c] * 257);
        work->positions[i] = vertex->position;
        memcpy(attributes, &vertex->normal, normal_bytes);
        memcpy(attributes + work->color_offset_bytes, color, color_bytes);
        memcpy(attributes + work->uv_offset_bytes, vertex->uv, uv_bytes);
    }
    return work;
}

static tbdr_matrix camera(const workload *work, tbdr_float3 eye, tbdr_float3 target, float far_plane) {
    float aspect = (float)work->width / (float)work->height;
    return tbdr_matrix_multiply(tbdr_matrix_perspective(50, aspect, 0.1f, far_plane),
                                tbdr_matrix_look_at(eye, target, (tbdr_float3){0, 1, 0}));
}

/* Mottled tiles: detail at every scale, as in a photograph. */
static void add_texture(workload *work) {
    work->images = bench_allocate(1, sizeof *work->images);
    work->image_count = 1;
    uint8_t *texel = bench_allocate((size_t)TEXTURE_SIZE * TEXTURE_SIZE, 4);
    work->images[0] = (workload_image){TEXTURE_SIZE, TEXTURE_SIZE, texel};
    tbdr_random grain = {1};
    for (uint32_t y = 0; y < TEXTURE_SIZE; y++) {
        for (uint32_t x = 0; x < TEXTURE_SIZE; x++, texel += 4) {
            tbdr_random tile = {x / 128 + y / 128 * 8}, patch = {x / 8 + y / 8 * TEXTURE_SIZE};
            uint32_t shade = tbdr_random_below(&patch, 32) + tbdr_random_below(&grain, 24);
            for (int c = 0; c < 3; c++) texel[c] = (uint8_t)(100 + shade + tbdr_random_below(&tile, 96));
            texel[3] = 255;
        }
    }
}

static tbdr_float3 random_point(tbdr_random *random, tbdr_float3 reach) {
    tbdr_float3 point;
    point.x = tbdr_random_range(random, -reach.x, reach.x);
    point.y = tbdr_random_range(random, -reach.y, reach.y);
    point.z = tbdr_random_range(random, -reach.z, reach.z);
    return point;
}

/* Adds a corner in clip space, of a random colour. */
static uint32_t add_corner(workload *work, tbdr_random *random, float x, float y, float depth) {
    tbdr_mesh_vertex vertex = {.position = {x, y, depth}};
    for (int c = 0; c < 4; c++) vertex.color[c] = (uint8_t)(c < 3 ? tbdr_random_bits(random) : 110);
    return tbdr_add_vertex(&work->mesh, vertex);
}

/* ---- Workloads ---- */

static workload *layers(uint32_t width, uint32_t height, uint32_t count, uint32_t features) {
    tbdr_stock_desc stock = {.shading = TBDR_SHADING_UNLIT, .features = TBDR_STOCK_VERTEX_COLOR | features};
    workload *work = begin(width, height, stock, count);
    tbdr_random random = {2};
    for (uint32_t layer = 0; layer < count; layer++) {
        uint32_t first = work->mesh.vertex_count;
        for (int corner = 0; corner < 4; corner++)
            add_corner(work, &random, corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, 0.9f - 0.1f * (float)layer);
        tbdr_add_triangle(&work->mesh, first, first + 1, first + 2);
        tbdr_add_triangle(&work->mesh, first + 2, first + 1, first + 3);
        add_draw(work, 6 * layer, tbdr_matrix_identity(), tbdr_matrix_identity());
    }
    return finish(work);
}

static tbdr_float3 fluted_torus(float u, float v) {
    float around = 2 * TBDR_PI * u, across = 2 * TBDR_PI * v;
    float tube = 0.42f + 0.04f * tbdr_sinf(12 * around + 3 * across) * tbdr_cosf(5 * across);
    float radius = 1 + tube * tbdr_cosf(across);
    return (tbdr_float3){radius * tbdr_sinf(around), -tube * tbdr_sinf(across), radius * tbdr_cosf(around)};
}

static tbdr_mesh_vertex torus_vertex(const void *user, float u, float v) {
    (void)user;
    tbdr_float3 here = fluted_torus(u, v);
    tbdr_float3 right = tbdr_float3_subtract(fluted_torus(u + 1e-3f, v), here);
    tbdr_float3 down = tbdr_float3_subtract(fluted_torus(u, v + 1e-3f), here);
    return (tbdr_mesh_vertex){.position = here,
                              .normal = tbdr_float3_normalize(tbdr_float3_cross(down, right))};
}

workload *workload_mesh(uint32_t width, uint32_t height, uint32_t triangles) {
    workload *work = begin(width, height, (tbdr_stock_desc){.shading = TBDR_SHADING_LAMBERT}, 1);
    uint32_t rows = (uint32_t)(sqrt(triangles / 4.0) + 0.5);
    tbdr_add_surface(&work->mesh, torus_vertex, NULL, triangles / 2 / rows, rows);
    tbdr_matrix view = camera(work, (tbdr_float3){0, 1.7f, 2.1f}, (tbdr_float3){0, -0.3f, 0}, 20);
    const float clay[4] = {0.8f, 0.45f, 0.25f, 1};
    memcpy(add_draw(work, 0, view, tbdr_matrix_identity())->base_color, clay, sizeof clay);
    return finish(work);
}

static workload *plane(uint32_t width, uint32_t height) {
    tbdr_stock_desc stock = {.shading = TBDR_SHADING_UNLIT, .features = TBDR_STOCK_BASE_MAP};
    workload *work = begin(width, height, stock, 1);
    add_texture(work);
    for (int corner = 0; corner < 4; corner++) {
        float x = corner & 1 ? 200 : -200, z = corner & 2 ? -200 : 1;
        tbdr_add_vertex(&work->mesh, (tbdr_mesh_vertex){.position = {x, 0, z}, .uv = {x / 2, z / 2}});
    }
    tbdr_add_triangle(&work->mesh, 0, 1, 2);
    tbdr_add_triangle(&work->mesh, 2, 1, 3);
    /* The horizon lies just under the top of the picture. */
    add_draw(work, 0, camera(work, (tbdr_float3){0, 1, 0}, (tbdr_float3){0.5f, 0, -2.25f}, 400),
             tbdr_matrix_identity());
    return finish(work);
}

/* Triangles that share no vertex, in no order of place or depth. All face the eye; each pixel has about 4. */
static workload *scattered(uint32_t width, uint32_t height, uint32_t samples) {
    tbdr_stock_desc stock = {.shading = TBDR_SHADING_LAMBERT, .features = TBDR_STOCK_BASE_MAP};
    workload *work = begin(width, height, stock, 1);
    work->samples = samples;
    add_texture(work);
    tbdr_random random = {3};
    for (uint32_t triangle = 0; triangle < SCATTERED_TRIANGLES; triangle++) {
        tbdr_float3 centre = random_point(&random, (tbdr_float3){4.1f, 2.3f, 1});
        float turn = tbdr_random_range(&random, 0, 2 * TBDR_PI);
        float radius = tbdr_random_range(&random, 0.015f, 0.05f);
        for (int corner = 0; corner < 3; corner++) {
            float angle = turn + 2 * TBDR_PI / 3 * (float)corner;
            tbdr_float3 offset = {tbdr_cosf(angle), tbdr_sinf(angle),
                                  tbdr_random_range(&random, -0.4f, 0.4f)};
            tbdr_float3 position = tbdr_float3_add(centre, tbdr_float3_scale(offset, radius));
            tbdr_float3 normal = tbdr_float3_normalize((tbdr_float3){offset.x, offset.y, 1.5f});
            tbdr_add_vertex(&work->mesh, (tbdr_mesh_vertex){
                                             .position = position,
                                             .normal = normal,
                                             .uv = {position.x * 0.3f + centre.z, position.y * 0.3f + turn}});
        }
        tbdr_add_triangle(&work->mesh, 3 * triangle, 3 * triangle + 1, 3 * triangle + 2);
    }
    add_draw(work, 0, camera(work, (tbdr_float3){0, 0, 5}, (tbdr_float3){0, 0, 0}, 20),
             tbdr_matrix_identity());
    return finish(work);
}

static void add_placement(workload *work, const model *loaded, const model_placement *placement,
                          tbdr_matrix clip_from_world) {
    const model_part *part = &loaded->parts[placement->part];
    const model_material *material = &loaded->materials[part->material];
    uint32_t image = material->maps[TBDR_STOCK_SLOT_BASE].image;
    if (part->corners_per_primitive != 3 || !part->uvs[0] || image == MODEL_NONE)
        bench_fail("every part of Sponza must be textured triangles");
    uint32_t base = work->mesh.vertex_count, first_index = work->mesh.index_count;
    for (uint32_t i = 0; i < part->vertex_count; i++)
        tbdr_add_vertex(&work->mesh, (tbdr_mesh_vertex){.position = part->positions[i],
                                                        .normal = part->normals[i],
                                                        .uv = {part->uvs[0][i][0], part->uvs[0][i][1]}});
    for (const uint32_t *index = part->indices; index < part->indices + part->index_count; index += 3)
        tbdr_add_triangle(&work->mesh, base + index[0], base + index[1], base + index[2]);
    workload_draw *draw = add_draw(work, first_index, clip_from_world, placement->world_from_part);
    draw->image = image;
    memcpy(draw->base_color, material->base_color, sizeof draw->base_color);
}

static workload *sponza(uint32_t width, uint32_t height, const char *path) {
    problem error;
    model *loaded = model_load(path, NULL, &error);
    if (!loaded) bench_fail("%s", error.message);
    const model_camera *lens = &loaded->camera;
    if (!lens->present || lens->orthographic) bench_fail("%s has no perspective camera", path);
    tbdr_matrix view = tbdr_matrix_multiply(
        tbdr_matrix_perspective(lens->fov_degrees, (float)width / (float)height, lens->near_distance,
                                lens->far_distance > 0 ? lens->far_distance : INFINITY),
        tbdr_matrix_look_at(lens->eye, tbdr_float3_add(lens->eye, lens->forward), lens->up));

    tbdr_stock_desc stock = {.shading = TBDR_SHADING_LAMBERT, .features = TBDR_STOCK_BASE_MAP};
    workload *work = begin(width, height, stock, loaded->placement_count);
    for (uint32_t i = 0; i < loaded->placement_count; i++)
        add_placement(work, loaded, &loaded->placements[i], view);
    work->images = bench_allocate(loaded->image_count, sizeof *work->images);
    for (; work->image_count < loaded->image_count; work->image_count++) {
        const model_image *image = &loaded->images[work->image_count];
        if (!image->rgba) bench_fail("%s: image \"%s\" could not be read", path, image->name);
        size_t size_bytes = (size_t)image->width * image->height * 4;
        uint8_t *rgba = memcpy(bench_allocate(size_bytes, 1), image->rgba, size_bytes);
        work->images[work->image_count] = (workload_image){image->width, image->height, rgba};
    }
    model_free(loaded);
    return finish(work);
}

/* The blend that paint programs call exclusion. */
static workload *excluding_layers(uint32_t width, uint32_t height) {
    static const tbdr_blend exclusion = {
        {TBDR_FACTOR_ONE_MINUS_DST, TBDR_FACTOR_ONE_MINUS_SRC, TBDR_BLEND_ADD},
        {TBDR_FACTOR_ONE, TBDR_FACTOR_ONE, TBDR_BLEND_MAX}};
    workload *work = layers(width, height, LAYERS, TBDR_STOCK_ALPHA_BLEND);
    work->blend = &exclusion;
    return work;
}

/* A shader in Shadertoy's form finds the size and the time in the base colour. */
workload *workload_screen(uint32_t width, uint32_t height, screen_shader shader) {
    workload *work = layers(width, height, 1, 0);
    work->screen = shader;
    work->in_glsl = !shader.twin;
    memcpy(work->draws[0].base_color, (float[4]){(float)width, (float)height, 1, 0}, sizeof(float[4]));
    return work;
}

const char *workload_name(int number) {
    static const char *const names[WORKLOAD_COUNT] = {"8 opaque layers",
                                                      "8 blended layers",
                                                      "1M-triangle lit mesh",
                                                      "trilinear plane",
                                                      "120k scattered triangles",
                                                      "the same at 4x",
                                                      "Sponza",
                                                      "divergent ray march",
                                                      "random branches",
                                                      "8 layers, exclusion",
                                                      "Shadertoy: ray march",
                                                      "Shadertoy: clouds"};
    return names[number - 1];
}

workload *workload_numbered(int number, uint32_t width, uint32_t height, const char *sponza_path) {
#define SCREEN(path, twin) workload_screen(width, height, (screen_shader){TBDR_SOURCE_DIR path, twin})
    switch (number) {
    case 1: return layers(width, height, LAYERS, 0);
    case 2: return layers(width, height, LAYERS, TBDR_STOCK_ALPHA_BLEND);
    case 3: return workload_mesh(width, height, MESH_TRIANGLES);
    case 4: return plane(width, height);
    case 5: return scattered(width, height, 1);
    case 6: return scattered(width, height, 4);
    case 7: return sponza_path ? sponza(width, height, sponza_path) : NULL;
    case 8: return SCREEN("/tools/bench/glsl/march.frag", &march_fragment);
    case 9: return SCREEN("/tools/bench/glsl/branches.frag", &branches_fragment);
    case 10: return excluding_layers(width, height);
    case 11: return SCREEN("/examples/ray_march.frag", NULL);
    default: return SCREEN("/examples/clouds.frag", NULL);
    }
}

tbdr_render_pipeline_desc workload_pipeline(const workload *work) {
    tbdr_render_pipeline_desc desc = tbdr_stock_pipeline(&work->stock);
    if (work->blend) desc.colors[0].blend = *work->blend;
    if (!work->screen.file) return desc;
    return (tbdr_render_pipeline_desc){.label = "screen",
                                       .vertex = &screen_vertex,
                                       .fragment = work->screen.twin,
                                       .attributes[0].format = TBDR_VERTEX_FLOAT32X3,
                                       .varyings[0].components = 2,
                                       .cull = desc.cull,
                                       .depth = desc.depth};
}

workload *workload_small_draws(uint32_t width, uint32_t height, uint32_t draws) {
    workload *work = begin(width, height, (tbdr_stock_desc){.shading = TBDR_SHADING_LAMBERT}, draws);
    tbdr_add_box(&work->mesh, tbdr_matrix_identity(), 0xffffff);
    tbdr_matrix view = camera(work, (tbdr_float3){0, 0, 5}, (tbdr_float3){0, 0, 0}, 20);
    tbdr_random random = {4};
    for (uint32_t i = 0; i < draws; i++) {
        tbdr_float3 place = random_point(&random, (tbdr_float3){4.1f, 2.3f, 1});
        tbdr_matrix world = tbdr_matrix_place(place, (tbdr_float3){0.01f, 0.01f, 0.01f}, (float)i);
        add_draw(work, 0, view, world)->base_color[i % 3] = tbdr_random_range(&random, 0, 1);
    }
    return finish(work);
}

workload *workload_screen_fillers(uint32_t width, uint32_t height, uint32_t triangles) {
    tbdr_stock_desc stock = {.shading = TBDR_SHADING_UNLIT, .features = TBDR_STOCK_VERTEX_COLOR};
    workload *work = begin(width, height, stock, 1);
    tbdr_random random = {5};
    for (uint32_t triangle = 0; triangle < triangles; triangle++) {
        float depth = tbdr_random_range(&random, 0.1f, 0.9f);
        for (int corner = 0; corner < 3; corner++)
            add_corner(work, &random, corner == 1 ? 3 : -1, corner == 2 ? 3 : -1, depth);
        tbdr_add_triangle(&work->mesh, 3 * triangle, 3 * triangle + 1, 3 * triangle + 2);
    }
    add_draw(work, 0, tbdr_matrix_identity(), tbdr_matrix_identity());
    return finish(work);
}

void workload_free(workload *work) {
    for (uint32_t i = 0; i < work->image_count; i++) free(work->images[i].rgba);
    tbdr_free_mesh(&work->mesh);
    free(work->images);
    free(work->draws);
    free(work->positions);
    free(work->attributes);
    free(work);
}
