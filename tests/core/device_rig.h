/* Every way of drawing that must give the same picture, and GLSL that is compiled once for them all. */
#ifndef TESTS_CORE_DEVICE_RIG_H
#define TESTS_CORE_DEVICE_RIG_H

#include <stdlib.h>

#include "support/glsl.h"

static const tbdr_device_desc every_device[] = {
    {.threads = 3},
    {.general_paths_only = true},
    {.profile = {.arch = TBDR_ARCH_TBR, .tile_size = 32}},
    {.profile.arch = TBDR_ARCH_IMR},
    {.profile = {.vertices_by_index = true, .hierarchical_lists = true}},
    {.profile = {.deferred_vertex_shading = true}},
    {.profile = {.arch = TBDR_ARCH_TBR, .bin_memory_bytes = 8192, .low_resolution_depth = true}},
};

/* Runs the statement with `device` set to a new device of each kind. */
#define FOR_EACH_DEVICE \
    for (const tbdr_device_desc *kind = every_device; kind < every_device + TEST_COUNT_OF(every_device); \
         kind++) \
        for (tbdr_device *device = test_device(kind); device; tbdr_destroy_device(device), device = NULL)

typedef struct glsl_file {
    const char *name;
    const char *text;
    test_spirv spirv; /* once it has been compiled */
} glsl_file;

static inline tbdr_shader_desc shader_desc_of(glsl_file *file) {
    if (!file->spirv.words) file->spirv = test_compile_glsl(file->name, file->text);
    return (tbdr_shader_desc){
        .label = file->name, .spirv = file->spirv.words, .size_bytes = file->spirv.size_bytes};
}

static inline const tbdr_shader *shader_of(tbdr_device *device, glsl_file *file) {
    const tbdr_shader_desc desc = shader_desc_of(file);
    const tbdr_shader *shader;
    tbdr_create_shader(device, &shader, &desc);
    assert_device_ok(device);
    return shader;
}

static inline void assert_same_picture(tbdr_device *device, tbdr_texture drawn, tbdr_texture reference) {
    test_image actual = test_read_image(device, drawn, 0, 0),
               expected = test_read_image(device, reference, 0, 0);
    assert_images_match(&actual, &expected, 0, "the picture");
    test_free_image(&actual);
    test_free_image(&expected);
}

#endif
