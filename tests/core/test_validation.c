/* Every validation rule of devices, resources, render pipelines and render passes, by its error id. After
 * each refusal, no pixel and no counter may have changed. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tbdr/compute.h>
#include <tbdr/detail/shader_abi.h>

#include "support/drawing_shaders.h"
#include "support/full_screen.h"

enum { SIDE = 16, BUFFER_BYTES = 256 };

/* One of each kind of object that the rules speak of. */
static struct {
    tbdr_device *device;
    tbdr_buffer buffer, other_buffer, vertices_only, dead_buffer;
    tbdr_texture color, depth, stencil, small, layered, mipped, samples, transient, sampled_only, integer,
        integer_samples, wide_samples, shared_exponent, bc1, dead_texture;
    tbdr_sampler comparing;
    tbdr_pipeline plain;
    tbdr_frame_stats *stats;
    test_image pixels;
} rig;

static uint8_t data[4096 + 64];

#define TEXTURE(name, ...) \
    rig.name = test_texture( \
        rig.device, &(tbdr_texture_desc){.label = #name, .width = SIDE, .height = SIDE, __VA_ARGS__})

static void create_textures(void) {
    TEXTURE(color, .data = data);
    TEXTURE(depth, .format = TBDR_FORMAT_DEPTH32FLOAT);
    TEXTURE(stencil, .format = TBDR_FORMAT_DEPTH24PLUS_STENCIL8);
    TEXTURE(layered, .kind = TBDR_TEXTURE_ARRAY, .layers = 3);
    TEXTURE(mipped, .levels = 2);
    TEXTURE(samples, .samples = 4);
    TEXTURE(transient, .usage = TBDR_USAGE_TRANSIENT);
    TEXTURE(sampled_only, .usage = TBDR_USAGE_SAMPLED);
    TEXTURE(integer, .format = TBDR_FORMAT_R32UINT);
    TEXTURE(integer_samples, .format = TBDR_FORMAT_R32UINT, .samples = 4);
    TEXTURE(wide_samples, .format = TBDR_FORMAT_RGBA32FLOAT, .samples = 4);
    TEXTURE(shared_exponent, .format = TBDR_FORMAT_RGB9E5UFLOAT);
    TEXTURE(bc1, .format = TBDR_FORMAT_BC1_RGBA_UNORM);
    TEXTURE(dead_texture, .levels = 1);
    tbdr_destroy_texture(rig.device, rig.dead_texture);
    rig.small = test_texture(rig.device, &(tbdr_texture_desc){.label = "small", .width = 8, .height = 8});
}

static void open_rig(void) {
    /* A tile has room for 32 bytes a pixel even at its smallest. */
    rig.device =
        test_device(&(tbdr_device_desc){.profile = {.tile_bytes_per_pixel = 4, .memory_bytes = 1 << 20}});
    random_bytes(&(test_random){1}, data, sizeof data);
    create_textures();
    rig.dead_buffer = test_buffer(rig.device, "dead", NULL, 4);
    tbdr_destroy_buffer(rig.device, rig.dead_buffer);
    rig.buffer = test_buffer(rig.device, "buffer", NULL, BUFFER_BYTES); /* in the dead one's place */
    rig.other_buffer = test_buffer(rig.device, "other", NULL, BUFFER_BYTES);
    tbdr_create_buffer(
        rig.device, &rig.vertices_only,
        &(tbdr_buffer_desc){.label = "vertices only", .size_bytes = 64, .usage = TBDR_USAGE_VERTEX});
    rig.comparing = test_sampler(rig.device, &(tbdr_sampler_desc){.compare = TBDR_COMPARE_LESS});
    tbdr_render_pipeline_desc plain = full_screen_pipeline(NULL);
    rig.plain = test_pipeline(rig.device, &plain);
    rig.stats = test_copy_stats(rig.device);
    rig.pixels = test_read_image(rig.device, rig.color, 0, 0);
}

static void close_rig(void) {
    assert_device_ok(rig.device);
    free(rig.stats);
    test_free_image(&rig.pixels);
    tbdr_destroy_device(rig.device);
}

static void check_refused(tbdr_error returned, tbdr_error expected, int line) {
    test_check_refused(rig.device, returned, expected, __FILE__, line);
    assert_stats_equal(tbdr_get_frame_stats(rig.device), rig.stats, "after a refusal");
    test_image pixels = test_read_image(rig.device, rig.color, 0, 0);
    assert_images_match(&pixels, &rig.pixels, 0, "after a refusal");
    test_free_image(&pixels);
}

#define REFUSED(id, function, ...) check_refused(function(rig.device, __VA_ARGS__), TBDR_ERROR_##id, __LINE__)

/* ---- Creating ---- */

static tbdr_error create_device(tbdr_device_desc desc) {
    tbdr_device *device = (tbdr_device *)&rig;
    tbdr_error error = tbdr_create_device(&device, &desc);
    assert_null(device);
    return error;
}

#define BAD_PROFILE(field, value) \
    assert_int_equal(create_device((tbdr_device_desc){.profile.field = (value)}), TBDR_ERROR_BAD_PROFILE); \
    assert_memory_equal(tbdr_check_profile(&(tbdr_profile){.field = (value)}), #field " ", strlen(#field) + 1)

TEST(devices) {
    BAD_PROFILE(arch, TBDR_ARCH_COUNT);
    BAD_PROFILE(tile_size, 12);
    BAD_PROFILE(tile_bytes_per_pixel, 3);
    BAD_PROFILE(line_bytes, 32);
    BAD_PROFILE(l1_bytes, 63);
    BAD_PROFILE(l2_ways, 17);
    BAD_PROFILE(l2_bytes, 1000);
    BAD_PROFILE(l2_bytes, 33ull * 8 * 64);
    BAD_PROFILE(l2_bytes, 1ull << 40);
    BAD_PROFILE(parameter_buffer_bytes, 4095);
    BAD_PROFILE(memory_bytes, 33ull << 30);
    BAD_PROFILE(workgroup_memory_bytes, 1u << 30);
    BAD_PROFILE(banks, 65);
    assert_int_equal(create_device((tbdr_device_desc){.threads = TBDR_MAX_THREADS + 1}), TBDR_ERROR_LIMIT);
    assert_int_equal(tbdr_create_device(NULL, NULL), TBDR_ERROR_NULL_ARGUMENT);
    assert_int_equal(tbdr_begin_frame(NULL), TBDR_ERROR_NULL_ARGUMENT);
    assert_int_equal(tbdr_draw(NULL, 3, 1, 0, 0), TBDR_ERROR_NULL_ARGUMENT);
}

#define BAD_OBJECT(id, kind, ...) \
    REFUSED(id, tbdr_create_##kind, &(tbdr_##kind){0}, &(tbdr_##kind##_desc){__VA_ARGS__})
#define BAD_TEXTURE(id, ...) BAD_OBJECT(id, texture, .width = SIDE, .height = SIDE, __VA_ARGS__)

TEST(buffers_textures_and_samplers) {
    open_rig();
    REFUSED(NULL_ARGUMENT, tbdr_create_buffer, &(tbdr_buffer){0}, NULL);
    REFUSED(NULL_ARGUMENT, tbdr_create_texture, NULL, &(tbdr_texture_desc){0});
    REFUSED(NULL_ARGUMENT, tbdr_create_sampler, &(tbdr_sampler){0}, NULL);
    BAD_OBJECT(BAD_ENUM, buffer, .size_bytes = 4, .usage = 1 << 8);
    BAD_OBJECT(USAGE, buffer, .size_bytes = 4, .usage = TBDR_USAGE_SAMPLED);
    BAD_OBJECT(LIMIT, buffer, .size_bytes = TBDR_MAX_RESOURCE_SIZE + 1);
    BAD_OBJECT(MEMORY_LIMIT, buffer, .size_bytes = 1 << 20);
    BAD_OBJECT(BAD_ENUM, sampler, .mip_filter = 2);
    BAD_OBJECT(BAD_ENUM, sampler, .address_v = TBDR_ADDRESS_MIRROR_CLAMP_TO_EDGE + 1);
    BAD_OBJECT(BAD_ENUM, sampler, .compare = TBDR_COMPARE_ALWAYS + 1);
    BAD_OBJECT(BAD_VALUE, texture, .width = SIDE);
    BAD_OBJECT(LIMIT, texture, .width = 1, .height = TBDR_MAX_TEXTURE_SIZE + 1);
    BAD_OBJECT(MEMORY_LIMIT, texture, .width = 512, .height = 512);
    BAD_OBJECT(TEXTURE_SHAPE, texture, .width = 4, .height = 8, .kind = TBDR_TEXTURE_CUBE);
    BAD_TEXTURE(BAD_ENUM, .format = TBDR_FORMAT_COUNT);
    BAD_TEXTURE(BAD_ENUM, .kind = TBDR_TEXTURE_BUFFER + 1);
    BAD_TEXTURE(BAD_ENUM, .usage = 1 << 8);
    BAD_TEXTURE(LIMIT, .kind = TBDR_TEXTURE_ARRAY, .layers = TBDR_MAX_TEXTURE_LAYERS + 1);
    BAD_TEXTURE(TEXTURE_SHAPE, .samples = 3);
    BAD_TEXTURE(TEXTURE_SHAPE, .levels = 6);
    BAD_TEXTURE(TEXTURE_SHAPE, .layers = 2);
    BAD_TEXTURE(TEXTURE_SHAPE, .kind = TBDR_TEXTURE_CUBE, .layers = 5);
    BAD_TEXTURE(TEXTURE_SHAPE, .samples = 4, .levels = 2);
    BAD_TEXTURE(TEXTURE_SHAPE, .samples = 4, .kind = TBDR_TEXTURE_CUBE);
    BAD_TEXTURE(TEXTURE_SHAPE, .samples = 4, .data = data);
    BAD_TEXTURE(USAGE, .usage = TBDR_USAGE_VERTEX);
    BAD_TEXTURE(TRANSIENT, .usage = TBDR_USAGE_TRANSIENT | TBDR_USAGE_SAMPLED);
    BAD_TEXTURE(TRANSIENT, .usage = TBDR_USAGE_TRANSIENT, .data = data);
    BAD_TEXTURE(FORMAT, .format = TBDR_FORMAT_BC1_RGBA_UNORM, .samples = 4);
    BAD_TEXTURE(FORMAT, .format = TBDR_FORMAT_BC1_RGBA_UNORM, .usage = TBDR_USAGE_ATTACHMENT);
    BAD_TEXTURE(FORMAT, .format = TBDR_FORMAT_DEPTH16UNORM, .usage = TBDR_USAGE_STORAGE);
    REFUSED(BAD_HANDLE, tbdr_destroy_buffer, rig.dead_buffer);
    REFUSED(BAD_HANDLE, tbdr_destroy_texture, (tbdr_texture){rig.buffer.id});
    REFUSED(BAD_HANDLE, tbdr_destroy_sampler, (tbdr_sampler){UINT64_MAX});
    REFUSED(BAD_HANDLE, tbdr_destroy_pipeline, (tbdr_pipeline){rig.comparing.id});
    assert_null(tbdr_get_buffer_desc(rig.device, rig.dead_buffer));
    assert_null(tbdr_get_texture_desc(rig.device, rig.dead_texture));
    close_rig();
}

#define RENDER_PIPELINE(...) \
    &(tbdr_render_pipeline_desc) { \
        .label = "pipeline", .vertex = full_screen_pipeline(NULL).vertex, __VA_ARGS__ \
    }
#define BAD_PIPELINE(id, ...) \
    REFUSED(id, tbdr_create_render_pipeline, &(tbdr_pipeline){0}, RENDER_PIPELINE(__VA_ARGS__))

TEST(pipelines) {
    open_rig();
    tbdr_shader old = *full_screen_textured();
    old.abi_version++;
    REFUSED(NULL_ARGUMENT, tbdr_create_render_pipeline, &(tbdr_pipeline){0}, NULL);
    REFUSED(SHADER, tbdr_create_render_pipeline, &(tbdr_pipeline){0}, &(tbdr_render_pipeline_desc){0});
    BAD_PIPELINE(SHADER, .fragment = drawing_vertex_shader());
    BAD_PIPELINE(SHADER, .position = full_screen_textured());
    BAD_PIPELINE(SHADER, .fragment = &old);
    BAD_PIPELINE(SHADER, .alpha_to_coverage = true);
    BAD_PIPELINE(BAD_ENUM, .topology = TBDR_TRIANGLE_FAN + 1);
    BAD_PIPELINE(BAD_ENUM, .cull = 3);
    BAD_PIPELINE(BAD_ENUM, .front_face = 2);
    BAD_PIPELINE(BAD_ENUM, .depth.compare = TBDR_COMPARE_ALWAYS + 1);
    BAD_PIPELINE(BAD_ENUM, .stencil.back.depth_fail = TBDR_STENCIL_DECREMENT_WRAP + 1);
    BAD_PIPELINE(BAD_ENUM, .colors[7].write_mask = TBDR_WRITE_NONE | TBDR_WRITE_RED);
    BAD_PIPELINE(BAD_ENUM, .colors[1].blend.alpha.dst = TBDR_FACTOR_ONE_MINUS_CONSTANT_ALPHA + 1);
    BAD_PIPELINE(BAD_VALUE, .colors[1].blend.alpha.dst = TBDR_FACTOR_SRC1);
    BAD_PIPELINE(BAD_ENUM, .colors[1].blend.color.op = TBDR_BLEND_MAX + 1);
    BAD_PIPELINE(BAD_ENUM, .attributes[2].format = TBDR_VERTEX_FORMAT_COUNT);
    BAD_PIPELINE(BAD_VALUE, .colors[0].blend.color = {TBDR_FACTOR_SRC, TBDR_FACTOR_ONE, TBDR_BLEND_MIN});
    BAD_PIPELINE(BAD_VALUE, .depth.bias_slope_scale = NAN);
    BAD_PIPELINE(BAD_VALUE, .topology = TBDR_LINE_LIST, .depth.bias = 1);
    BAD_PIPELINE(LIMIT, .varyings[7].components = 5);
    BAD_PIPELINE(LIMIT, .attributes[0] = {.format = TBDR_VERTEX_FLOAT32, .buffer = TBDR_MAX_VERTEX_BUFFERS});
    BAD_PIPELINE(LIMIT, .attributes[0] = {.format = TBDR_VERTEX_FLOAT32, .offset_bytes = UINT32_MAX - 3});
    BAD_PIPELINE(LIMIT, .attributes[0].format = TBDR_VERTEX_FLOAT32, .buffers[0].stride_bytes = 2052);
    BAD_PIPELINE(ALIGNMENT, .attributes[0] = {.format = TBDR_VERTEX_FLOAT32, .offset_bytes = 2});
    BAD_PIPELINE(ALIGNMENT, .attributes[0].format = TBDR_VERTEX_UNORM16X2, .buffers[0].stride_bytes = 5);
    BAD_PIPELINE(LIMIT, .colors[1].rerouted = true, .colors[1].output = TBDR_MAX_COLOR_ATTACHMENTS);
    BAD_PIPELINE(BAD_VALUE,
                 .colors[0] = {.blend.color.dst = TBDR_FACTOR_SRC1, .rerouted = true, .output = 1});
    close_rig();
}

/* ---- Moving bytes ---- */

#define REGION(name, ...) \
    &(tbdr_region) { .texture = rig.name, __VA_ARGS__ }

TEST(uploads_read_backs_and_copies) {
    open_rig();
    REFUSED(NULL_ARGUMENT, tbdr_write_buffer, rig.buffer, 0, NULL, 4);
    REFUSED(BAD_HANDLE, tbdr_write_buffer, rig.dead_buffer, 0, data, 4);
    REFUSED(OUT_OF_RANGE, tbdr_write_buffer, rig.buffer, BUFFER_BYTES - 3, data, 4);
    REFUSED(OUT_OF_RANGE, tbdr_read_buffer, rig.buffer, UINT64_MAX - 3, data, 8);
    REFUSED(NULL_ARGUMENT, tbdr_write_texture, NULL, data, sizeof data);
    REFUSED(BAD_HANDLE, tbdr_write_texture, REGION(dead_texture, .x = 0), data, sizeof data);
    REFUSED(OUT_OF_RANGE, tbdr_write_texture, REGION(color, .x = 0), data, SIDE * SIDE * 4 - 1);
    REFUSED(OUT_OF_RANGE, tbdr_write_texture, REGION(color, .level = 1), data, sizeof data);
    REFUSED(OUT_OF_RANGE, tbdr_write_texture, REGION(color, .layer = 1), data, sizeof data);
    REFUSED(OUT_OF_RANGE, tbdr_write_texture, REGION(color, .x = SIDE), data, sizeof data);
    REFUSED(OUT_OF_RANGE, tbdr_read_texture, REGION(color, .y = 2, .height = UINT32_MAX), data, sizeof data);
    REFUSED(ALIGNMENT, tbdr_write_texture, REGION(bc1, .x = 2), data, sizeof data);
    REFUSED(ALIGNMENT, tbdr_write_texture, REGION(bc1, .height = 6), data, sizeof data);
    REFUSED(TEXTURE_SHAPE, tbdr_write_texture, REGION(samples, .x = 0), data, sizeof data);
    REFUSED(TRANSIENT, tbdr_write_texture, REGION(transient, .x = 0), data, sizeof data);
    REFUSED(TRANSIENT, tbdr_read_texture, REGION(transient, .x = 0), data, sizeof data);
    REFUSED(TRANSIENT, tbdr_present, rig.transient);
    REFUSED(BAD_HANDLE, tbdr_present, (tbdr_texture){0});

    REFUSED(USAGE, tbdr_copy_buffer, NULL, rig.vertices_only, 0, rig.buffer, 0, 4);
    REFUSED(OUT_OF_RANGE, tbdr_copy_buffer, NULL, rig.buffer, 0, rig.other_buffer, 4, BUFFER_BYTES);
    REFUSED(HAZARD, tbdr_copy_buffer, NULL, rig.buffer, 0, rig.buffer, 64, 68);
    REFUSED(NULL_ARGUMENT, tbdr_copy_texture, NULL, REGION(small, .x = 0), NULL);
    REFUSED(USAGE, tbdr_copy_texture, NULL, REGION(sampled_only, .x = 0), REGION(color, .x = 0));
    REFUSED(TRANSIENT, tbdr_copy_texture, NULL, REGION(transient, .x = 0), REGION(color, .x = 0));
    REFUSED(OUT_OF_RANGE, tbdr_copy_texture, NULL, REGION(small, .x = 0), REGION(color, .x = 9));
    REFUSED(FORMAT, tbdr_copy_texture, NULL, REGION(depth, .x = 0), REGION(color, .x = 0));
    REFUSED(TEXTURE_SHAPE, tbdr_copy_texture, NULL, REGION(samples, .x = 0), REGION(color, .x = 0));
    REFUSED(HAZARD, tbdr_copy_texture, NULL, REGION(color, .x = 4), REGION(color, .x = 0));
    REFUSED(USAGE, tbdr_generate_mips, NULL, rig.sampled_only);
    REFUSED(FORMAT, tbdr_generate_mips, NULL, rig.bc1);
    REFUSED(FORMAT, tbdr_generate_mips, NULL, rig.integer);
    REFUSED(FORMAT, tbdr_generate_mips, NULL, rig.depth);
    close_rig();
}

/* ---- Passes ---- */

#define PASS(...) \
    &(tbdr_render_pass_desc) { .label = "main", __VA_ARGS__ }
#define BAD_PASS(id, ...) REFUSED(id, tbdr_begin_render_pass, PASS(__VA_ARGS__))
#define COLOR .colors[0].texture = rig.color
#define RESOLVING(from, to) .colors[0] = {.texture = rig.from, .resolve.texture = rig.to}

TEST(attachments) {
    open_rig();
    REFUSED(NULL_ARGUMENT, tbdr_begin_render_pass, NULL);
    BAD_PASS(NO_ATTACHMENT, .views = 1);
    BAD_PASS(LIMIT, COLOR, .views = TBDR_MAX_VIEWS + 1);
    BAD_PASS(BAD_HANDLE, COLOR, .colors[3].texture = rig.dead_texture);
    BAD_PASS(USAGE, COLOR, .colors[1].texture = rig.sampled_only);
    BAD_PASS(BAD_ENUM, COLOR, .colors[0].load = 3);
    BAD_PASS(BAD_ENUM, .depth = {.texture = rig.stencil, .stencil_store = 2});
    BAD_PASS(BAD_VALUE, COLOR, .colors[0].clear[2] = INFINITY);
    BAD_PASS(BAD_VALUE, COLOR, .depth = {.texture = rig.depth, .clear = 1.5f});
    BAD_PASS(OUT_OF_RANGE, COLOR, .colors[0].level = 1);
    BAD_PASS(OUT_OF_RANGE, .colors[0] = {.texture = rig.layered, .layer = 2}, .views = 2);
    BAD_PASS(FORMAT, .colors[0].texture = rig.depth);
    BAD_PASS(FORMAT, .depth.texture = rig.color);
    BAD_PASS(HAZARD, COLOR, .colors[1].texture = rig.color);
    BAD_PASS(HAZARD, .colors = {{.texture = rig.layered}, {.texture = rig.layered, .layer = 1}}, .views = 2);
    BAD_PASS(ATTACHMENT_MISMATCH, COLOR, .colors[1].texture = rig.small);
    BAD_PASS(ATTACHMENT_MISMATCH, COLOR, .colors[1].texture = rig.samples);
    BAD_PASS(TRANSIENT, COLOR, .colors[1].texture = rig.transient);
    BAD_PASS(TRANSIENT,
             .colors[0] = {.texture = rig.transient, .load = TBDR_LOAD_LOAD, .store = TBDR_STORE_DISCARD});
    BAD_PASS(TRANSIENT, RESOLVING(samples, transient));
    BAD_PASS(RESOLVE, RESOLVING(mipped, color));
    BAD_PASS(RESOLVE, RESOLVING(samples, integer_samples));
    BAD_PASS(RESOLVE, RESOLVING(samples, small));
    BAD_PASS(RESOLVE, RESOLVING(integer_samples, color));
    BAD_PASS(RESOLVE, .colors = {{.texture = rig.samples}, {.resolve.texture = rig.color}});
    BAD_PASS(FORMAT, RESOLVING(integer_samples, integer));
    BAD_PASS(TILE_MEMORY, .colors[0].texture = rig.wide_samples);
    close_rig();
}

/* The pass would clear `color`, and has uploaded uniforms and drawn, by the time of its bad command. */
static void begin(const tbdr_render_pass_desc *pass, const tbdr_render_pipeline_desc *pipeline) {
    tbdr_pipeline second = pipeline ? test_pipeline(rig.device, pipeline) : rig.plain;
    tbdr_begin_render_pass(rig.device, pass);
    tbdr_set_pipeline(rig.device, rig.plain);
    tbdr_set_uniforms(rig.device, 0, data, 16);
    tbdr_draw(rig.device, 3, 1, 0, 0);
    tbdr_set_pipeline(rig.device, second);
    assert_device_ok(rig.device);
}

static void check_pass_refused(tbdr_error returned, tbdr_error expected, int line) {
    test_check_refused(rig.device, returned, expected, __FILE__, line);
    check_refused(tbdr_end_render_pass(rig.device), expected, line);
}

#define BAD_IN(pass, pipeline, id, function, ...) \
    begin(pass, pipeline), check_pass_refused(function(rig.device, __VA_ARGS__), TBDR_ERROR_##id, __LINE__)
#define BAD_COMMAND(...) BAD_IN(PASS(COLOR), NULL, __VA_ARGS__)
#define BAD_DRAW(id, pass, ...) BAD_IN((pass), (RENDER_PIPELINE(__VA_ARGS__)), id, tbdr_draw, 3, 1, 0, 0)

TEST(one_bad_command_refuses_its_pass) {
    open_rig();
    const tbdr_sampler nearest = {0};
    BAD_COMMAND(BAD_HANDLE, tbdr_set_pipeline, (tbdr_pipeline){0});
    BAD_COMMAND(LIMIT, tbdr_set_uniforms, TBDR_MAX_UNIFORM_SLOTS, data, 4);
    BAD_COMMAND(LIMIT, tbdr_set_uniforms, 0, data, TBDR_MAX_UNIFORM_BYTES + 1);
    BAD_COMMAND(NULL_ARGUMENT, tbdr_set_uniforms, 0, NULL, 4);
    BAD_COMMAND(LIMIT, tbdr_set_uniform_buffer, TBDR_MAX_UNIFORM_SLOTS, rig.buffer, 0);
    BAD_COMMAND(ALIGNMENT, tbdr_set_uniform_buffer, 0, rig.buffer, 32);
    BAD_COMMAND(USAGE, tbdr_set_uniform_buffer, 0, rig.vertices_only, 0);
    BAD_COMMAND(LIMIT, tbdr_set_storage_buffer, TBDR_MAX_STORAGE_SLOTS, rig.buffer, 0);
    BAD_COMMAND(ALIGNMENT, tbdr_set_storage_buffer, 0, rig.buffer, 2);
    BAD_COMMAND(USAGE, tbdr_set_storage_buffer, 0, rig.vertices_only, 0);
    BAD_COMMAND(LIMIT, tbdr_set_vertex_buffer, TBDR_MAX_VERTEX_BUFFERS, rig.buffer, 0);
    BAD_COMMAND(BAD_HANDLE, tbdr_set_vertex_buffer, 0, rig.dead_buffer, 0);
    BAD_COMMAND(OUT_OF_RANGE, tbdr_set_vertex_buffer, 0, rig.buffer, BUFFER_BYTES + 4);
    BAD_COMMAND(BAD_ENUM, tbdr_set_index_buffer, rig.buffer, 2, 0);
    BAD_COMMAND(ALIGNMENT, tbdr_set_index_buffer, rig.buffer, TBDR_INDEX_UINT32, 2);
    BAD_COMMAND(USAGE, tbdr_set_index_buffer, rig.vertices_only, TBDR_INDEX_UINT16, 0);
    BAD_COMMAND(LIMIT, tbdr_set_texture, TBDR_MAX_TEXTURE_SLOTS, rig.small, nearest);
    BAD_COMMAND(BAD_HANDLE, tbdr_set_texture, 0, rig.small, (tbdr_sampler){rig.small.id});
    BAD_COMMAND(HAZARD, tbdr_set_texture, 0, rig.color, nearest);
    BAD_COMMAND(TRANSIENT, tbdr_set_texture, 0, rig.transient, nearest);
    BAD_COMMAND(FORMAT, tbdr_set_texture, 0, rig.small, rig.comparing);
    BAD_COMMAND(OUT_OF_RANGE, tbdr_set_texture_level, 0, rig.mipped, nearest, 2);
    BAD_IN(PASS(RESOLVING(samples, color)), NULL, HAZARD, tbdr_set_texture, 0, rig.color, nearest);
    BAD_IN(PASS(.colors[0].texture = rig.mipped), NULL, HAZARD, tbdr_set_texture_level, 0, rig.mipped,
           nearest, 0);
    BAD_COMMAND(BAD_VALUE, tbdr_set_viewport, 0, 0, -1, 1, 0, 1);
    BAD_COMMAND(BAD_VALUE, tbdr_set_viewport, NAN, 0, 1, 1, 0, 1);
    BAD_COMMAND(BAD_VALUE, tbdr_set_viewport, 0, 1e6f, 1, 1, 0, 1);
    BAD_COMMAND(BAD_VALUE, tbdr_set_viewport, 0, 0, 1, 1, 0.6f, -0.4f);
    BAD_COMMAND(BAD_VALUE, tbdr_set_viewport, 0, 0, 1, 1, 0, 2);
    BAD_COMMAND(OUT_OF_RANGE, tbdr_set_scissor, 1, 0, SIDE, SIDE);
    BAD_COMMAND(OUT_OF_RANGE, tbdr_set_scissor, 0, 2, 1, UINT32_MAX);
    BAD_COMMAND(NULL_ARGUMENT, tbdr_set_blend_constant, NULL);
    BAD_COMMAND(BAD_VALUE, tbdr_set_blend_constant, (const float[4]){0, NAN});
    BAD_COMMAND(NO_PASS, tbdr_dispatch, 1, 1, 1);
    close_rig();
}

TEST(draws) {
    open_rig();
    const tbdr_shader *fragment = drawing_fragment_shader(SHADING_COLOR);
    const tbdr_render_pass_desc *read_only =
        PASS(COLOR, .depth = {.texture = rig.stencil, .read_only = true});
    BAD_DRAW(NO_ATTACHMENT, PASS(COLOR), .depth.compare = TBDR_COMPARE_LESS);
    BAD_DRAW(NO_ATTACHMENT, PASS(COLOR), .fragment = drawing_fragment_shader(SHADING_DEPTH));
    BAD_DRAW(NO_ATTACHMENT, PASS(COLOR, .depth.texture = rig.depth), .stencil.front.pass = TBDR_STENCIL_ZERO);
    BAD_DRAW(READ_ONLY, read_only, .depth.write = true);
    BAD_DRAW(READ_ONLY, read_only, .stencil.back.pass = TBDR_STENCIL_INVERT);
    BAD_DRAW(FORMAT, PASS(.colors[0].texture = rig.integer), .fragment = fragment,
             .colors[0].blend = TBDR_BLEND_ALPHA);
    BAD_DRAW(FORMAT, PASS(.colors[0].texture = rig.shared_exponent), .fragment = fragment,
             .colors[0].write_mask = TBDR_WRITE_RED | TBDR_WRITE_BLUE);
    BAD_DRAW(MISSING_BINDING, PASS(COLOR), .attributes[0].format = TBDR_VERTEX_FLOAT32);
    BAD_COMMAND(MISSING_BINDING, tbdr_draw_indexed, 3, 1, 0, 0, 0);
    BAD_COMMAND(LIMIT, tbdr_draw, UINT32_MAX, 4, 0, 0);

    begin(PASS(COLOR), RENDER_PIPELINE(.attributes[0].format = TBDR_VERTEX_UNORM10_10_10_2));
    tbdr_set_vertex_buffer(rig.device, 0, rig.buffer, 2);
    check_pass_refused(tbdr_draw(rig.device, 3, 1, 0, 0), TBDR_ERROR_ALIGNMENT, __LINE__);
    begin(PASS(COLOR), NULL);
    tbdr_set_index_buffer(rig.device, rig.buffer, TBDR_INDEX_UINT32, 4);
    check_pass_refused(tbdr_draw_indexed(rig.device, 3, 1, BUFFER_BYTES / 4 - 3, 0, 0),
                       TBDR_ERROR_OUT_OF_RANGE, __LINE__);
    tbdr_begin_render_pass(rig.device, PASS(COLOR));
    check_pass_refused(tbdr_draw(rig.device, 3, 1, 0, 0), TBDR_ERROR_NO_PIPELINE, __LINE__);
    close_rig();
}

TEST(calls_out_of_their_place) {
    open_rig();
    REFUSED(NO_PASS, tbdr_set_pipeline, rig.plain);
    REFUSED(NO_PASS, tbdr_set_uniforms, 0, data, 4);
    REFUSED(NO_PASS, tbdr_set_stencil_reference, 1);
    REFUSED(NO_PASS, tbdr_draw, 3, 1, 0, 0);
    check_refused(tbdr_end_render_pass(rig.device), TBDR_ERROR_NO_PASS, __LINE__);

    tbdr_device *device = rig.device;
    tbdr_begin_render_pass(device, PASS(.colors[0].texture = rig.small));
    assert_refused(device, tbdr_begin_render_pass(device, PASS(COLOR)), PASS_OPEN);
    assert_refused(device, tbdr_begin_compute_pass(device, NULL), PASS_OPEN);
    assert_refused(device, tbdr_begin_frame(device), PASS_OPEN);
    assert_refused(device, tbdr_destroy_texture(device, rig.small), PASS_OPEN);
    assert_refused(device, tbdr_write_buffer(device, rig.buffer, 0, data, 4), PASS_OPEN);
    assert_refused(device, tbdr_read_texture(device, REGION(color, .x = 0), data, sizeof data), PASS_OPEN);
    assert_refused(device, tbdr_copy_buffer(device, NULL, rig.buffer, 0, rig.other_buffer, 0, 4), PASS_OPEN);
    assert_refused(device, tbdr_generate_mips(device, NULL, rig.mipped), PASS_OPEN);
    assert_refused(device, tbdr_present(device, rig.color), PASS_OPEN);
    assert_refused(device, tbdr_set_observer(device, NULL), PASS_OPEN);
    assert_refused(device, tbdr_set_hooks(device, NULL), PASS_OPEN);
    assert_int_equal(tbdr_end_render_pass(device), TBDR_OK);
    close_rig();
}

TEST(the_first_error_is_kept_and_names_its_objects) {
    open_rig();
    tbdr_begin_render_pass(rig.device, PASS(.colors[0] = {.texture = rig.transient, .label = "glow"}));
    assert_int_equal(tbdr_draw(rig.device, 3, 1, 0, 0), TBDR_ERROR_NO_PASS);
    assert_non_null(
        strstr(tbdr_error_message(rig.device), "pass \"main\": attachment \"glow\" is transient"));
    assert_refused(rig.device, tbdr_first_error(rig.device), TRANSIENT);
    close_rig();
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices),
        cmocka_unit_test(buffers_textures_and_samplers),
        cmocka_unit_test(pipelines),
        cmocka_unit_test(uploads_read_backs_and_copies),
        cmocka_unit_test(attachments),
        cmocka_unit_test(one_bad_command_refuses_its_pass),
        cmocka_unit_test(draws),
        cmocka_unit_test(calls_out_of_their_place),
        cmocka_unit_test(the_first_error_is_kept_and_names_its_objects),
    };
    return RUN_TESTS(tests, argc, argv);
}
