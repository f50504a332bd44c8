/* The lane language's texture functions on small textures, with results and bills worked by hand, and the
 * faults of instructions that do not suit what is bound. */
#include <math.h>
#include <string.h>
#include <tbdr/shader.h>

#include "support/full_screen.h"

enum { LINE_BYTES = 64 };

typedef enum function {
    PLAIN,
    GRADIENT,
    OFFSET,
    VOLUME,
    CUBE_OF_ARRAY,
    GATHER,
    QUERY,
    OTHER_SAMPLER,
    COMPARISONS,
    GATHERED_COMPARISONS,
    FETCH,
    SIZE,
    DECLARED
} function;

/* What every pixel of a 2x2 picture does. From pixel to pixel, u and v grow by `steps`. */
typedef struct task {
    uint32_t calls; /* a function */
    float at[4];
    float steps[2];
    float level;
    uint32_t shape;
} task;
TBDR_UNIFORMS(given, task, 0);

VFUNCTION vvec4 compare_four_ways(vlanes lanes, vvec2 uv, vvec2 across, vvec2 down) {
    return vvec4(vtexture_compare(0, uv, 0.5f), vtexture_compare_lod(0, uv, 0.5f, 1.0f),
                 vtexture_compare_bias(0, uv, 0.5f, -1.0f), vtexture_compare_grad(0, uv, 0.5f, across, down));
}

/* As a SPIR-V shader asks. */
VFUNCTION vvec4 load_as_declared(vlanes lanes) {
    tbdr_texture_request request = {
        .instruction = {.op = TBDR_TEXTURE_LOAD, .dimensions = 2, .shape = (uint8_t)vuniform(given, shape)}};
    return tbdr_vvec4_of_words(tbdr_ask_texture(TBDR_HERE, "fetch", &request, 4));
}

VFUNCTION vvec4 ask_size(vlanes lanes) {
    const vtexture_shape shape = vtexture_size(0);
    return vvec4((float)shape.width, (float)shape.height, (float)shape.layers, (float)shape.levels);
}

TBDR_STATIC_FRAGMENT_SHADER(do_task) {
    const vvec4 at = vuniform(given, at);
    const vvec2 steps = vuniform(given, steps), across = vvec2(steps.x, 0), down = vvec2(0, steps.y);
    const vvec2 uv = vfma(vfloor(vfrag_coord(vvec2)), steps, at.xy);
    const float level = vuniform(given, level);
    switch ((function)vuniform(given, calls)) {
    case PLAIN: vout_color(0, vtexture(0, uv)); break;
    case GRADIENT: vout_color(0, vtexture_grad(0, at.xy, across, down)); break;
    case OFFSET: vout_color(0, vtexture_lod(0, voffset(uv, vint(at.z), vint(at.w)), level)); break;
    case VOLUME: vout_color(0, vtexture_lod(0, voffset_3d(at.xyz, 0, 0, vint(at.w)), level)); break;
    case CUBE_OF_ARRAY: vout_color(0, vtexture_lod(0, at, level)); break;
    case GATHER: vout_color(0, vtexture_gather(0, uv, 0)); break;
    case QUERY: vout_color(0, vtexture_query_lod(0, uv)); break;
    case OTHER_SAMPLER: vout_color(0, vtexture(vwith_sampler(0, (uint32_t)level), uv)); break;
    case COMPARISONS: vout_color(0, compare_four_ways(lanes, uv, across, down)); break;
    case GATHERED_COMPARISONS: vout_color(0, vtexture_gather_compare(0, uv, at.z)); break;
    case FETCH:
        vout_color(0, vtexel_fetch_layer(0, vint(at.x), vint(at.y), vint(at.z), (int32_t)level));
        break;
    case SIZE: vout_color(0, ask_size(lanes)); break;
    case DECLARED: vout_color(0, load_as_declared(lanes)); break;
    }
}

static struct {
    tbdr_device *device;
    tbdr_texture target;
    tbdr_pipeline pipeline;
    tbdr_texture texture;
    tbdr_sampler sampler;
    tbdr_sampler in_slot_3;
} rig;

static int open_rig(void **state) {
    (void)state;
    memset(&rig, 0, sizeof rig);
    rig.device = test_device(NULL);
    rig.target = test_texture(
        rig.device, &(tbdr_texture_desc){.width = 2, .height = 2, .format = TBDR_FORMAT_RGBA32FLOAT});
    const tbdr_render_pipeline_desc desc = full_screen_pipeline(&do_task);
    rig.pipeline = test_pipeline(rig.device, &desc);
    return 0;
}

static int close_rig(void **state) {
    (void)state;
    tbdr_destroy_device(rig.device);
    return 0;
}

#define TEXTURE(...) (rig.texture = test_texture(rig.device, &(tbdr_texture_desc){__VA_ARGS__}))
#define SAMPLER(...) (rig.sampler = test_sampler(rig.device, &(tbdr_sampler_desc){__VA_ARGS__}))
#define LINEAR \
    .min_filter = TBDR_FILTER_LINEAR, .mag_filter = TBDR_FILTER_LINEAR, .mip_filter = TBDR_FILTER_LINEAR
#define RUN(...) run((task){.calls = __VA_ARGS__})

static tbdr_error run(task what) {
    full_screen_begin(rig.device, rig.pipeline, rig.target);
    tbdr_set_uniforms(rig.device, 0, &what, sizeof what);
    tbdr_set_texture(rig.device, 0, rig.texture, rig.sampler);
    tbdr_set_sampler(rig.device, 3, rig.in_slot_3);
    return full_screen_end(rig.device);
}

/* The first pixel's value, and how many lines of the texture the pass read. */
#define assert_gives(call, lines, ...) check_gives(call, lines, (const float[4]){__VA_ARGS__}, __LINE__)
static void check_gives(tbdr_error error, uint64_t lines, const float expected[4], int line) {
    if (error) test_fail("line %d: %s", line, tbdr_error_message(rig.device));
    const uint64_t bytes = test_last_pass(rig.device)->dram.streams[TBDR_STREAM_TEXTURE].read_bytes;
    if (bytes != lines * LINE_BYTES) test_fail("line %d: %u bytes were read", line, (unsigned)bytes);
    test_image image = test_read_image(rig.device, rig.target, 0, 0);
    for (int c = 0; c < 4; c++)
        test_check_near(image.rgba[c], expected[c], 1e-6, "a channel", __FILE__, line);
    test_free_image(&image);
}

#define assert_faults(call, words) check_faults(call, words, __LINE__)
static void check_faults(tbdr_error error, const char *words, int line) {
    if (!strstr(tbdr_error_message(rig.device), words))
        test_fail("line %d: the message is \"%s\"", line, tbdr_error_message(rig.device));
    assert_refused(rig.device, error, SHADER_FAULT);
}

/* Texel n, counted through rows and layers, holds n. A line has 4x4 of them. */
static const float *counting(void) {
    static float values[1024];
    for (int n = 0; n < 1024; n++) values[n] = (float)n;
    return values;
}

static void fill_level(uint32_t level, uint32_t layer, float value) {
    static float values[64 * 64];
    for (size_t n = 0; n < TEST_COUNT_OF(values); n++) values[n] = value;
    tbdr_write_texture(rig.device, &(tbdr_region){.texture = rig.texture, .level = level, .layer = layer},
                       values, sizeof values);
}

/* 64x64, and every texel of level n holds n. */
static void use_numbered_levels(void) {
    TEXTURE(.width = 64, .height = 64, .format = TBDR_FORMAT_R32FLOAT, .levels = TBDR_ALL_LEVELS);
    for (uint32_t level = 0; level < 7; level++) fill_level(level, 0, (float)level);
}

/* A pixel is 32 texels long and 1 high, at the centre of row 33. With one probe that is level 5, of 2x2
 * texels. Four probes take level 3, where they lie 0.4 and 1.2 texels to each side of x = 4, and between rows
 * 3 and 4: 2x2 lines. Sixteen take level 1, up to 7.06 texels from x = 16, so columns 8 to 23 of rows 16 and
 * 17: 4 lines. */
TEST(anisotropy_reads_a_finer_level_and_pays_for_every_probe) {
    use_numbered_levels();
    const task slanted = {.calls = GRADIENT, .at = {0.5f, 33.5f / 64}, .steps = {0.5f, 1.0f / 64}};
    SAMPLER(LINEAR);
    assert_gives(run(slanted), 1, 5, 0, 0, 1);
    SAMPLER(LINEAR, .max_anisotropy = 4);
    assert_gives(run(slanted), 4, 3, 0, 0, 1);
    SAMPLER(LINEAR, .max_anisotropy = 16);
    assert_gives(run(slanted), 4, 1, 0, 0, 1);
    assert_int_equal(test_last_pass(rig.device)->counters[TBDR_COUNTER_TEXTURE_SAMPLES], 4);
    /* A square pixel needs one probe. */
    assert_gives(RUN(GRADIENT, .at = {1.5f / 16, 1.5f / 16}, .steps = {1.0f / 16, 1.0f / 16}), 1, 2, 0, 0, 1);
}

TEST(a_sampler_biases_the_level_and_then_clamps_it) {
    use_numbered_levels();
    const task level_2 = {.calls = QUERY, .steps = {1.0f / 16, 1.0f / 16}};
    SAMPLER(LINEAR, .lod_bias = 1.5f);
    assert_gives(run(level_2), 0, 3.5f, 3.5f);
    assert_int_equal(test_last_pass(rig.device)->counters[TBDR_COUNTER_TEXTURE_SAMPLES], 0);
    SAMPLER(LINEAR, .lod_bias = 1.5f, .max_lod = 2.25f);
    assert_gives(run(level_2), 0, 2.25f, 3.5f);
    assert_gives(RUN(PLAIN, .steps = {1.0f / 16, 1.0f / 16}), 2, 2.25f, 0, 0, 1);
    SAMPLER(LINEAR, .max_lod_is_zero = true);
    assert_gives(run(level_2), 0, 0, 2);
    SAMPLER(LINEAR, .lod_bias = -3, .min_lod = 1);
    assert_gives(run(level_2), 0, 1, -1);
}

/* 1/41 times 41 is less than 1 as a float, so a division by the width would choose texel 0. */
TEST(an_unnormalized_sampler_counts_the_texels_of_level_0) {
    TEXTURE(.width = 41, .height = 1, .levels = 3, .format = TBDR_FORMAT_R32FLOAT, .data = counting());
    SAMPLER(.unnormalized = true);
    assert_gives(RUN(PLAIN, .at = {1, 0.5f}), 1, 1, 0, 0, 1);
    assert_gives(RUN(GRADIENT, .at = {99, 0.5f}, .steps = {8, 8}), 1, 40, 0, 0, 1);
    SAMPLER(LINEAR, .unnormalized = true, .address_u = TBDR_ADDRESS_CLAMP_TO_BORDER);
    assert_gives(RUN(OFFSET, .at = {1.75f, 0.5f}, .level = 2), 1, 1.25f, 0, 0, 1);
    assert_gives(RUN(PLAIN, .at = {41, 0.5f}), 1, 20, 0, 0, 1);
}

TEST(a_gather_fetches_four_texels_even_at_a_centre) {
    TEXTURE(.width = 8, .height = 8, .format = TBDR_FORMAT_R32FLOAT, .data = counting());
    SAMPLER(LINEAR, .address_u = TBDR_ADDRESS_MIRROR_REPEAT);
    assert_gives(RUN(PLAIN, .at = {3.5f / 8, 3.5f / 8}), 1, 27, 0, 0, 1);
    assert_gives(RUN(GATHER, .at = {3.5f / 8, 3.5f / 8}), 4, 35, 36, 28, 27);
    /* Columns -3 and -2 are the mirror images of 2 and 1. */
    assert_gives(RUN(GATHER, .at = {-2.5f / 8, 0.5f / 8}), 1, 10, 9, 1, 2);
}

TEST(an_offset_moves_by_texels_and_a_border_is_not_fetched) {
    TEXTURE(.width = 8, .height = 8, .format = TBDR_FORMAT_R32FLOAT, .data = counting());
    SAMPLER(LINEAR, .address_u = TBDR_ADDRESS_CLAMP_TO_BORDER, .address_v = TBDR_ADDRESS_REPEAT,
            .border = TBDR_BORDER_OPAQUE_WHITE);
    assert_gives(RUN(OFFSET, .at = {0.5f / 8, 0.5f / 8, 5, -1}), 1, 61, 0, 0, 1);
    assert_gives(RUN(OFFSET, .at = {0.5f / 8, 0.5f / 8, -1, 2}), 0, 1, 0, 0, 1);
    assert_gives(RUN(OFFSET, .at = {0, 0.5f / 8, 0, 2}), 1, (1 + 16) / 2.0f, 0, 0, 1);
}

TEST(a_3d_texture_blends_slices_and_halves_them_in_each_level) {
    TEXTURE(.width = 4, .height = 4, .layers = 8, .kind = TBDR_TEXTURE_3D, .format = TBDR_FORMAT_R32FLOAT,
            .levels = TBDR_ALL_LEVELS, .data = counting());
    tbdr_generate_mips(rig.device, NULL, rig.texture);
    SAMPLER(LINEAR);
    assert_gives(RUN(SIZE), 0, 4, 4, 8, 4);
    assert_gives(RUN(VOLUME, .at = {0.125f, 0.125f, 2.5f / 8}), 1, 32, 0, 0, 1);
    assert_gives(RUN(VOLUME, .at = {0.125f, 0.125f, 2.75f / 8, 1}), 2, 52, 0, 0, 1);
    /* The mean of 0, 1, 4, 5 and the same 16 further on, in the last pair of slices. */
    assert_gives(RUN(FETCH, .at = {0, 0, 3}, .level = 1), 1, 96 + 10.5f, 0, 0, 1);
    assert_gives(RUN(FETCH, .at = {0, 0, 4}, .level = 1), 0, 0);
    assert_gives(RUN(FETCH, .level = 3), 1, 63.5f, 0, 0, 1);
}

/* Of five slices, each of two covers two and a half. */
TEST(an_odd_number_of_slices_is_averaged_by_volume_and_read_once) {
    TEXTURE(.width = 1, .height = 1, .layers = 5, .kind = TBDR_TEXTURE_3D, .format = TBDR_FORMAT_R32FLOAT,
            .levels = 2, .data = counting());
    tbdr_generate_mips(rig.device, NULL, rig.texture);
    assert_int_equal(test_last_pass(rig.device)->dram.total.read_bytes, 5 * 4);
    assert_int_equal(test_last_pass(rig.device)->dram.total.write_bytes, 2 * 4);
    assert_gives(RUN(FETCH, .level = 1), 1, (0 + 1 + 2 * 0.5f) / 2.5f, 0, 0, 1);
    assert_gives(RUN(FETCH, .at = {0, 0, 1}, .level = 1), 1, (2 * 0.5f + 3 + 4) / 2.5f, 0, 0, 1);
}

/* The edge between +x and +z is half of each, in the cube that was asked for. */
TEST(an_array_of_cubes_filters_across_the_edges_of_one_cube) {
    TEXTURE(.width = 1, .height = 1, .layers = 18, .kind = TBDR_TEXTURE_CUBE_ARRAY,
            .format = TBDR_FORMAT_R32FLOAT, .data = counting());
    SAMPLER(LINEAR);
    assert_gives(RUN(CUBE_OF_ARRAY, .at = {1, 0, 1, 1}), 2, (6 + 10) / 2.0f, 0, 0, 1);
    assert_gives(RUN(CUBE_OF_ARRAY, .at = {0, -1, 0, 7}), 1, 15, 0, 0, 1);
}

/* Texels 1 and 14 share a line of 16x1, but not one of 4x4. */
TEST(a_line_of_a_1d_texture_is_a_piece_of_its_row) {
    const task apart = {.calls = OFFSET, .at = {1.5f / 32, 0.5f}, .steps = {13.0f / 32}};
    TEXTURE(.width = 32, .kind = TBDR_TEXTURE_1D, .format = TBDR_FORMAT_R32FLOAT, .data = counting());
    assert_gives(run(apart), 1, 1, 0, 0, 1);
    TEXTURE(.width = 32, .height = 1, .format = TBDR_FORMAT_R32FLOAT, .data = counting());
    assert_gives(run(apart), 2, 1, 0, 0, 1);
}

TEST(a_texel_buffer_reads_its_buffers_bytes_and_bills_them_to_it) {
    const tbdr_buffer buffer = test_buffer(rig.device, "table", counting(), 1024 * sizeof(float));
    TEXTURE(.width = 100, .kind = TBDR_TEXTURE_BUFFER, .format = TBDR_FORMAT_RG32FLOAT, .buffer = buffer,
            .buffer_offset_bytes = 128);
    assert_gives(RUN(FETCH, .at = {99}), 1, 32 + 198, 32 + 199, 0, 1);
    assert_int_equal(test_last_pass(rig.device)->resources[test_last_pass(rig.device)->resource_count - 1].id,
                     buffer.id);
    assert_gives(RUN(FETCH, .at = {100}), 0, 0);
    tbdr_write_buffer(rig.device, buffer, 128, &(float){-7}, sizeof(float));
    assert_gives(RUN(DECLARED, .shape = TBDR_SHAPE_BUFFER), 1, -7, 33, 0, 1);
    assert_faults(RUN(PLAIN), "a texel buffer cannot be sampled");
    tbdr_destroy_buffer(rig.device, buffer);
    assert_refused(rig.device, RUN(FETCH), BAD_HANDLE);
    assert_int_equal(tbdr_destroy_texture(rig.device, rig.texture), TBDR_OK);
}

/* Only level 1 is further than the reference. The steps ask for level 2, and the bias takes one off. */
TEST(a_comparison_takes_a_level_a_bias_or_gradients) {
    TEXTURE(.width = 4, .height = 4, .format = TBDR_FORMAT_DEPTH32FLOAT, .levels = 3);
    fill_level(1, 0, 1);
    SAMPLER(LINEAR, .compare = TBDR_COMPARE_LESS);
    assert_gives(RUN(COMPARISONS, .steps = {1, 1}), 3, 0, 1, 1, 0);
    assert_gives(RUN(COMPARISONS, .steps = {0.5f, 0.5f}), 2, 0, 1, 0, 1);
    TEXTURE(.width = 2, .height = 2, .format = TBDR_FORMAT_DEPTH32FLOAT,
            .data = (float[]){0.1f, 0.9f, 0.9f, 0.9f});
    assert_gives(RUN(GATHERED_COMPARISONS, .at = {0.5f, 0.5f, 0.5f}), 1, 1, 1, 1, 0);
}

TEST(a_separate_sampler_replaces_the_textures_own) {
    TEXTURE(.width = 2, .height = 1, .format = TBDR_FORMAT_R32FLOAT, .data = counting());
    rig.in_slot_3 = test_sampler(rig.device, &(tbdr_sampler_desc){LINEAR});
    assert_gives(RUN(PLAIN, .at = {0.5f, 0.5f}), 1, 1, 0, 0, 1);
    assert_gives(RUN(OTHER_SAMPLER, .at = {0.5f, 0.5f}, .level = 3), 1, 0.5f, 0, 0, 1);
    assert_faults(RUN(OTHER_SAMPLER, .level = 2), "tbdr_set_sampler");
    assert_faults(RUN(OTHER_SAMPLER, .level = 255), "tbdr_set_sampler");
}

TEST(a_fetch_from_a_multisampled_texture_names_a_sample) {
    TEXTURE(.width = 2, .height = 2, .format = TBDR_FORMAT_R32FLOAT, .samples = 4);
    tbdr_begin_render_pass(rig.device,
                           &(tbdr_render_pass_desc){.colors[0] = {.texture = rig.texture, .clear = {3}}});
    tbdr_end_render_pass(rig.device);
    assert_gives(RUN(FETCH, .level = 3), 1, 3, 0, 0, 1);
    assert_gives(RUN(FETCH, .level = 4), 0, 0);
}

TEST(an_instruction_that_does_not_suit_its_texture_is_a_fault) {
    TEXTURE(.width = 2, .height = 2, .format = TBDR_FORMAT_R32UINT);
    assert_int_equal(RUN(DECLARED, .shape = TBDR_SHAPE_2D), TBDR_OK);
    assert_faults(RUN(DECLARED, .shape = TBDR_SHAPE_1D), "declares a 1D texture");
    assert_faults(RUN(DECLARED, .shape = TBDR_SHAPE_3D), "declares a 3D texture");
    assert_faults(RUN(DECLARED, .shape = TBDR_SHAPE_CUBE), "declares a cube");
    assert_faults(RUN(DECLARED, .shape = TBDR_SHAPE_BUFFER), "declares a texel buffer");
    assert_faults(RUN(CUBE_OF_ARRAY), "four coordinates");
    SAMPLER(LINEAR);
    assert_faults(RUN(PLAIN), "cannot be filtered");
    TEXTURE(.width = 2, .height = 2, .kind = TBDR_TEXTURE_3D);
    assert_faults(RUN(DECLARED, .shape = TBDR_SHAPE_2D), "declares a 2D texture");
    assert_faults(RUN(PLAIN), "three coordinates");
    TEXTURE(.width = 2, .height = 2, .kind = TBDR_TEXTURE_CUBE);
    assert_faults(RUN(VOLUME), "no texel offset");
}

#define REFUSED_TEXTURE(id, ...) \
    assert_refused( \
        rig.device, \
        tbdr_create_texture(rig.device, &(tbdr_texture){0}, &(tbdr_texture_desc){.width = 4, __VA_ARGS__}), \
        id)
#define REFUSED_SAMPLER(id, ...) \
    assert_refused(rig.device, \
                   tbdr_create_sampler(rig.device, &(tbdr_sampler){0}, &(tbdr_sampler_desc){__VA_ARGS__}), \
                   id)

TEST(what_a_kind_or_a_sampler_cannot_be_is_refused) {
    const tbdr_buffer buffer = test_buffer(rig.device, "table", NULL, 140);
    REFUSED_TEXTURE(TEXTURE_SHAPE, .kind = TBDR_TEXTURE_1D, .height = 2);
    REFUSED_TEXTURE(USAGE, .kind = TBDR_TEXTURE_1D, .usage = TBDR_USAGE_ATTACHMENT);
    REFUSED_TEXTURE(FORMAT, .kind = TBDR_TEXTURE_1D, .format = TBDR_FORMAT_BC1_RGBA_UNORM);
    REFUSED_TEXTURE(FORMAT, .kind = TBDR_TEXTURE_3D, .height = 4, .format = TBDR_FORMAT_DEPTH16UNORM);
    REFUSED_TEXTURE(TEXTURE_SHAPE, .kind = TBDR_TEXTURE_3D, .height = 4, .samples = 4);
    REFUSED_TEXTURE(TEXTURE_SHAPE, .kind = TBDR_TEXTURE_CUBE_ARRAY, .height = 4, .layers = 8);
    REFUSED_TEXTURE(TEXTURE_SHAPE, .height = 4, .buffer = buffer);
    REFUSED_TEXTURE(BAD_HANDLE, .kind = TBDR_TEXTURE_BUFFER);
    REFUSED_TEXTURE(TEXTURE_SHAPE, .kind = TBDR_TEXTURE_BUFFER, .buffer = buffer, .levels = 2);
    REFUSED_TEXTURE(ALIGNMENT, .kind = TBDR_TEXTURE_BUFFER, .buffer = buffer, .buffer_offset_bytes = 64);
    REFUSED_TEXTURE(OUT_OF_RANGE, .kind = TBDR_TEXTURE_BUFFER, .buffer = buffer, .buffer_offset_bytes = 128);
    REFUSED_SAMPLER(BAD_ENUM, .address_w = TBDR_ADDRESS_MIRROR_CLAMP_TO_EDGE + 1);
    REFUSED_SAMPLER(BAD_ENUM, .border = TBDR_BORDER_OPAQUE_WHITE + 1);
    REFUSED_SAMPLER(BAD_VALUE, .lod_bias = NAN);
    REFUSED_SAMPLER(BAD_VALUE, .unnormalized = true, .address_v = TBDR_ADDRESS_REPEAT);
    REFUSED_SAMPLER(BAD_VALUE, .min_lod = 2, .max_lod = 1);
    REFUSED_SAMPLER(LIMIT, .max_anisotropy = TBDR_MAX_ANISOTROPY + 1);

    uint8_t bytes[64] = {0};
    TEXTURE(.width = 4, .kind = TBDR_TEXTURE_BUFFER, .buffer = buffer);
    assert_refused(rig.device,
                   tbdr_write_texture(rig.device, &(tbdr_region){.texture = rig.texture}, bytes, 64),
                   TEXTURE_SHAPE);
    assert_refused(rig.device, tbdr_present(rig.device, rig.texture), TEXTURE_SHAPE);
    TEXTURE(.width = 4, .height = 4, .layers = 4, .levels = 2, .kind = TBDR_TEXTURE_3D);
    assert_refused(rig.device,
                   tbdr_read_texture(
                       rig.device, &(tbdr_region){.texture = rig.texture, .level = 1, .layer = 2}, bytes, 64),
                   OUT_OF_RANGE);
    const tbdr_render_pass_desc past_the_slices = {
        .colors[0] = {.texture = rig.texture, .level = 1, .layer = 1}, .views = 2};
    assert_refused(rig.device, tbdr_begin_render_pass(rig.device, &past_the_slices), OUT_OF_RANGE);
    tbdr_begin_compute_pass(rig.device, NULL);
    assert_refused(rig.device, tbdr_set_sampler(rig.device, TBDR_MAX_SAMPLER_SLOTS, rig.sampler), LIMIT);
    assert_refused(rig.device, tbdr_set_sampler(rig.device, 0, (tbdr_sampler){buffer.id}), BAD_HANDLE);
}

#define WITH_RIG(test) cmocka_unit_test_setup_teardown(test, open_rig, close_rig)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        WITH_RIG(anisotropy_reads_a_finer_level_and_pays_for_every_probe),
        WITH_RIG(a_sampler_biases_the_level_and_then_clamps_it),
        WITH_RIG(an_unnormalized_sampler_counts_the_texels_of_level_0),
        WITH_RIG(a_gather_fetches_four_texels_even_at_a_centre),
        WITH_RIG(an_offset_moves_by_texels_and_a_border_is_not_fetched),
        WITH_RIG(a_3d_texture_blends_slices_and_halves_them_in_each_level),
        WITH_RIG(an_odd_number_of_slices_is_averaged_by_volume_and_read_once),
        WITH_RIG(an_array_of_cubes_filters_across_the_edges_of_one_cube),
        WITH_RIG(a_line_of_a_1d_texture_is_a_piece_of_its_row),
        WITH_RIG(a_texel_buffer_reads_its_buffers_bytes_and_bills_them_to_it),
        WITH_RIG(a_comparison_takes_a_level_a_bias_or_gradients),
        WITH_RIG(a_separate_sampler_replaces_the_textures_own),
        WITH_RIG(a_fetch_from_a_multisampled_texture_names_a_sample),
        WITH_RIG(an_instruction_that_does_not_suit_its_texture_is_a_fault),
        WITH_RIG(what_a_kind_or_a_sampler_cannot_be_is_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
