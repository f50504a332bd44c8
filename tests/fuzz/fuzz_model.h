/* What the fuzz targets share: small limits, and a check that whatever loads keeps model.h's promises. */
#ifndef TESTS_FUZZ_FUZZ_MODEL_H
#define TESTS_FUZZ_FUZZ_MODEL_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

/* Low enough for the fuzzer to reach, and for an input at the limit to run in milliseconds. */
static const model_limits fuzz_limits = {.vertices = 20000,
                                         .corners = 60000,
                                         .placements = 2000,
                                         .materials = 64,
                                         .node_depth = 16,
                                         .polygon_corners = 200,
                                         .image_side = 512,
                                         .image_texels = 1 << 19};

static inline void require(bool promise) {
    if (!promise) abort();
}

static inline void check_part(const model *loaded, const model_part *part) {
    require(part->material < loaded->material_count && part->index_count > 0);
    require(part->index_count % part->corners_per_primitive == 0);
    require(part->normals || part->corners_per_primitive < 3);
    for (uint32_t i = 0; i < part->index_count; i++) require(part->indices[i] < part->vertex_count);
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        require(isfinite(tbdr_float3_length(part->positions[i])));
        require(!part->normals || tbdr_float3_length(part->normals[i]) > 0);
    }
    for (int kind = 0; kind < TBDR_STOCK_MAP_COUNT; kind++) {
        const model_map *map = &loaded->materials[part->material].maps[kind];
        require(map->image == MODEL_NONE ||
                (map->image < loaded->image_count && map->uv_set < MODEL_UV_SETS));
    }
}

static inline void fuzz_model(const char *name, const uint8_t *data, size_t size_bytes) {
    problem error;
    model *loaded = model_load_memory(name, data, size_bytes, &fuzz_limits, &error);
    if (!loaded) {
        require(strncmp(error.message, name, strlen(name)) == 0);
        return;
    }
    require(loaded->placement_count > 0 && isfinite(tbdr_float3_length(loaded->bounds.max)));
    for (uint32_t i = 0; i < loaded->placement_count; i++)
        require(loaded->placements[i].part < loaded->part_count);
    for (uint32_t i = 0; i < loaded->part_count; i++) check_part(loaded, &loaded->parts[i]);
    for (uint32_t i = 0; i < loaded->image_count; i++) require(loaded->images[i].rgba != NULL);
    model_free(loaded);
}

#endif
