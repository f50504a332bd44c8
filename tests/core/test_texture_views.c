/* Texture views, against textures that hold the same texels; and buffers that borrow their bytes. */
#include "compute_rig.h"
#include "support/full_screen.h"
#include "texel_rig.h"

#define VIEW(device, ...) view_of(device, &(tbdr_view_desc){__VA_ARGS__})

static tbdr_texture view_of(tbdr_device *device, const tbdr_view_desc *desc) {
    tbdr_texture view;
    tbdr_create_view(device, &view, desc);
    assert_device_ok(device);
    return view;
}

static tbdr_texture noisy_array(tbdr_device *device, tbdr_format format, uint32_t side, uint32_t layers) {
    const tbdr_texture t = test_texture(device, &(tbdr_texture_desc){.label = "array",
                                                                     .width = side,
                                                                     .height = side,
                                                                     .layers = layers,
                                                                     .levels = TBDR_ALL_LEVELS,
                                                                     .kind = TBDR_TEXTURE_ARRAY,
                                                                     .format = format});
    for (uint32_t n = 0; n < layers * tbdr_get_texture_desc(device, t)->levels; n++) {
        uint8_t *const noise = noise_bytes(n, (size_t)4 * side * side);
        tbdr_write_texture(device, &(tbdr_region){t, .level = n / layers, .layer = n % layers}, noise,
                           (size_t)4 * side * side);
        free(noise);
    }
    return t;
}

/* ---- Sampling ---- */

typedef enum reading {
    READ_SPREAD,
    READ_CENTRE,
    READ_OUTSIDE,
    READ_GATHER,
    READ_COMPARISON,
    READ_TEXEL
} reading;

TBDR_STATIC_FRAGMENT_SHADER(read_texture) {
    const vvec2 at = vfrag_coord(vvec2), centre = vvec2(0.5f, 0.5f);
    switch ((reading)vuniform(given, a)) {
    case READ_SPREAD:
        vout_color(0, vtexture(0, vvec3(vfma(at.x, 0.19f, -1.3f), vfma(at.y, 0.11f, -1.0f), 1.0f)));
        break;
    case READ_CENTRE: vout_color(0, vtexture_lod(0, centre, 0.0f)); break;
    case READ_OUTSIDE: vout_color(0, vtexture_lod(0, vvec2(5.0f, 5.0f), 0.0f)); break;
    case READ_GATHER: vout_color(0, vtexture_gather(0, centre, 0)); break;
    case READ_COMPARISON: vout_color(0, vvec4(vtexture_compare(0, centre, 0.5f), 0.0f, 0.0f, 0.0f)); break;
    case READ_TEXEL: vout_color(0, vtexel_fetch(0, 0, 0, 0)); break;
    }
}

enum { PICTURE_SIDE = 16 };

typedef struct picture {
    float pixels[PICTURE_SIDE * PICTURE_SIDE][4];
} picture;

static picture draw_with(tbdr_device *device, tbdr_texture t, tbdr_sampler_desc sampler_desc, reading how) {
    const tbdr_texture target =
        flat_texture(device, TBDR_FORMAT_RGBA32FLOAT, PICTURE_SIDE, PICTURE_SIDE, NULL);
    const tbdr_render_pipeline_desc desc = full_screen_pipeline(&read_texture);
    const tbdr_sampler sampler = test_sampler(device, &sampler_desc);
    full_screen_begin(device, test_pipeline(device, &desc), target);
    tbdr_set_uniforms(device, 0, &(launch_numbers){.a = how}, sizeof(launch_numbers));
    tbdr_set_texture(device, 0, t, sampler);
    full_screen_end(device);
    picture result;
    tbdr_inspect_texture(device, &(tbdr_region){.texture = target}, &result, sizeof result);
    assert_device_ok(device);
    return result;
}

static void assert_reads(tbdr_device *device, tbdr_texture t, tbdr_sampler_desc sampler, reading how,
                         const float expected[4]) {
    const picture result = draw_with(device, t, sampler, how);
    for (uint32_t c = 0; c < 4; c++) assert_near(result.pixels[9][c], expected[c], 1e-4);
}

/* A texture of its own, with the view's shape, format and bits. */
static tbdr_texture twin_of(tbdr_device *device, const tbdr_view_desc *asked, tbdr_texture view) {
    const tbdr_texture_desc desc = *tbdr_get_texture_desc(device, view);
    const tbdr_texture twin = test_texture(device, &desc);
    for (uint32_t level = 0; level < desc.levels; level++)
        for (uint32_t layer = 0; layer < desc.layers; layer++)
            tbdr_copy_texture(device, NULL,
                              &(tbdr_region){asked->texture, .level = asked->first_level + level,
                                             .layer = asked->first_layer + layer},
                              &(tbdr_region){twin, .level = level, .layer = layer});
    return twin;
}

static void sample_views(tbdr_device *device, tbdr_format format, tbdr_format other) {
    static const tbdr_sampler_desc smooth = {.mag_filter = TBDR_FILTER_LINEAR,
                                             .min_filter = TBDR_FILTER_LINEAR,
                                             .mip_filter = TBDR_FILTER_LINEAR,
                                             .address_u = TBDR_ADDRESS_REPEAT,
                                             .address_v = TBDR_ADDRESS_REPEAT};
    const tbdr_texture array = noisy_array(device, format, 32, 9);
    const tbdr_view_desc views[] = {
        {array, TBDR_TEXTURE_2D, .first_level = 1, .first_layer = 4},
        {array, TBDR_TEXTURE_2D, .first_level = 1, .first_layer = 4, .reinterprets = true, .format = other},
        {array, TBDR_TEXTURE_ARRAY, .levels = 3, .first_layer = 6},
        {array, TBDR_TEXTURE_CUBE, .first_level = 1, .levels = 2, .first_layer = 2},
    };
    if (format == TBDR_FORMAT_RGBA8UNORM) { /* so that it is compressed */
        tbdr_begin_render_pass(
            device, &(tbdr_render_pass_desc){.colors[0] = {array, .load = TBDR_LOAD_LOAD, .layer = 7}});
        tbdr_end_render_pass(device);
    }
    for (size_t n = 0; n < 2 * TEST_COUNT_OF(views); n++) {
        const tbdr_view_desc *const desc = &views[n % TEST_COUNT_OF(views)];
        if (n == TEST_COUNT_OF(views))
            tbdr_copy_texture(device, NULL, &(tbdr_region){array, .level = 2},
                              &(tbdr_region){array, .level = 2, .layer = 4});
        const tbdr_texture view = view_of(device, desc);
        const picture expected = draw_with(device, twin_of(device, desc, view), smooth, READ_SPREAD),
                      actual = draw_with(device, view, smooth, READ_SPREAD);
        assert_memory_equal(&actual, &expected, sizeof actual);
        const tbdr_pass_stats *const pass = test_last_pass(device);
        uint32_t sampled = 0;
        for (uint32_t i = 0; i < pass->resource_count; i++) {
            assert_int_not_equal(pass->resources[i].id, view.id);
            sampled += pass->resources[i].id == array.id && pass->resources[i].l2_reads != 0;
        }
        assert_int_equal(sampled, 1);
    }
}

TEST(a_view_samples_as_a_texture_of_the_same_texels_does) {
    for (size_t n = 0; n < TEST_COUNT_OF(image_profiles); n++) {
        tbdr_device *devices[2];
        for (uint32_t plain = 0; plain < 2; plain++) {
            devices[plain] =
                test_device(&(tbdr_device_desc){.profile = image_profiles[n], .general_paths_only = plain});
            sample_views(devices[plain], TBDR_FORMAT_RGBA8UNORM, TBDR_FORMAT_BGRA8UNORM_SRGB);
            sample_views(devices[plain], TBDR_FORMAT_BC1_RGBA_UNORM, TBDR_FORMAT_BC4_R_UNORM);
        }
        assert_stats_equal(tbdr_get_frame_stats(devices[0]), tbdr_get_frame_stats(devices[1]), "views");
        tbdr_destroy_device(devices[0]);
        tbdr_destroy_device(devices[1]);
    }
}

TEST(a_swizzle_comes_after_the_border_and_chooses_what_is_gathered) {
    static const float texels[4][2] = {{1, 10}, {2, 20}, {3, 30}, {4, 40}};
    const tbdr_sampler_desc nearest = {0}, linear = {.mag_filter = TBDR_FILTER_LINEAR},
                            border = {.address_u = TBDR_ADDRESS_CLAMP_TO_BORDER,
                                      .border = TBDR_BORDER_OPAQUE_WHITE};
    for (uint32_t plain = 0; plain < 2; plain++) {
        tbdr_device *device = test_device(&(tbdr_device_desc){.general_paths_only = plain});
        const tbdr_texture t = flat_texture(device, TBDR_FORMAT_RG32FLOAT, 2, 2, texels);
        const tbdr_texture turned = VIEW(device, t,
                                         .swizzle = {TBDR_SWIZZLE_GREEN, TBDR_SWIZZLE_ZERO, TBDR_SWIZZLE_RED,
                                                     TBDR_SWIZZLE_BLUE}),
                           ones = VIEW(device, t, .swizzle = {TBDR_SWIZZLE_ONE});
        assert_reads(device, turned, linear, READ_CENTRE, (float[]){25, 0, 2.5f, 0});
        assert_reads(device, turned, nearest, READ_TEXEL, (float[]){10, 0, 1, 0});
        assert_reads(device, turned, border, READ_OUTSIDE, (float[]){1, 0, 1, 0});
        assert_reads(device, turned, nearest, READ_GATHER, (float[]){30, 40, 20, 10});
        assert_reads(device, ones, nearest, READ_GATHER, (float[]){1, 1, 1, 1});
        assert_reads(device, ones, nearest, READ_TEXEL, (float[]){1, 10, 0, 1});
        tbdr_destroy_device(device);
    }
}

TEST(an_aspect_comes_in_red_and_stencil_as_an_integer) {
    static const tbdr_format formats[] = {TBDR_FORMAT_DEPTH24PLUS_STENCIL8,
                                          TBDR_FORMAT_DEPTH32FLOAT_STENCIL8};
    const tbdr_sampler_desc nearest = {0}, greater = {.compare = TBDR_COMPARE_GREATER};
    for (uint32_t n = 0; n < 4; n++) {
        tbdr_device *device = test_device(&(tbdr_device_desc){.general_paths_only = n / 2});
        const tbdr_texture t = flat_texture(device, formats[n % 2], 2, 2, NULL);
        const tbdr_texture depth =
                               VIEW(device, t, .aspect = TBDR_ASPECT_DEPTH, .swizzle[2] = TBDR_SWIZZLE_RED),
                           stencil = VIEW(device, t, .aspect = TBDR_ASPECT_STENCIL);
        /* As an attachment, it has both. */
        tbdr_begin_render_pass(
            device,
            &(tbdr_render_pass_desc){.depth = {.texture = stencil, .clear = 0.25f, .stencil_clear = 77}});
        tbdr_end_render_pass(device);
        assert_reads(device, depth, nearest, READ_CENTRE, (float[]){0.25f, 0, 0.25f, 1});
        assert_reads(device, depth, greater, READ_COMPARISON, (float[]){1, 0, 0, 0});
        assert_reads(device, VIEW(device, t, .swizzle = {TBDR_SWIZZLE_ZERO}), greater, READ_COMPARISON,
                     (float[4]){0});
        assert_memory_equal(draw_with(device, stencil, nearest, READ_CENTRE).pixels[0],
                            ((uint32_t[]){77, 0, 0, 1}), 16);
        assert_memory_equal(draw_with(device, stencil, nearest, READ_GATHER).pixels[0],
                            ((uint32_t[]){77, 77, 77, 77}), 16);
        assert_int_equal(tbdr_destroy_texture(device, stencil), TBDR_OK);
        tbdr_destroy_device(device);
    }
}

/* ---- Attachments ---- */

/* Draws layer 0 of an array into level 1 of its layer 2, twice, and reads that back. */
static tbdr_frame_stats *draw_between_layers(const tbdr_profile *profile, bool through_views,
                                             uint32_t texels[24 * 24]) {
    tbdr_device *device = test_device(&(tbdr_device_desc){.profile = *profile, .threads = 2});
    const tbdr_texture array = noisy_array(device, TBDR_FORMAT_RGBA8UNORM, 48, 3);
    const tbdr_texture samples = test_texture(device, &(tbdr_texture_desc){.width = 24,
                                                                           .height = 24,
                                                                           .samples = 4,
                                                                           .usage = TBDR_USAGE_TRANSIENT}),
                       depth = flat_texture(device, TBDR_FORMAT_DEPTH32FLOAT_STENCIL8, 24, 24, NULL);
    const tbdr_texture source = VIEW(device, array, .first_layer = 0),
                       target = VIEW(device, array, TBDR_TEXTURE_ARRAY, .first_level = 1, .first_layer = 1),
                       samples_view = VIEW(device, .texture = samples),
                       depth_view = VIEW(device, .texture = depth);
    const tbdr_resolve_target place = through_views ? (tbdr_resolve_target){target, .layer = 1}
                                                    : (tbdr_resolve_target){array, .level = 1, .layer = 2};
    const tbdr_render_pass_desc passes[] = {
        {.colors[0] = {through_views ? samples_view : samples, .store = TBDR_STORE_DISCARD,
                       .resolve = place}},
        {.colors[0] = {place.texture, .level = place.level, .layer = place.layer},
         .depth.texture = through_views ? depth_view : depth}};
    const tbdr_render_pipeline_desc desc = full_screen_pipeline(full_screen_textured());
    const tbdr_pipeline pipeline = test_pipeline(device, &desc);
    for (uint32_t n = 0; n < 2; n++) {
        tbdr_begin_render_pass(device, &passes[n]);
        tbdr_set_pipeline(device, pipeline);
        tbdr_set_texture(device, 0, source, (tbdr_sampler){0});
        tbdr_set_scissor(device, 0, 0, 19, 16);
        full_screen_end(device);
    }
    tbdr_read_texture(device, &(tbdr_region){place.texture, .level = place.level, .layer = place.layer},
                      texels, sizeof(uint32_t[24 * 24]));
    assert_device_ok(device);
    tbdr_frame_stats *const stats = test_copy_stats(device);
    const tbdr_attachment_stats *const listed = stats->passes[1].attachments;
    assert_true(listed[0].texture.id == array.id && listed[0].level == 1 && listed[0].layer == 2);
    assert_int_equal(listed[2].texture.id, tbdr_get_stencil_plane(device, depth).id);
    assert_int_equal(stats->host_reads[0], array.id);
    tbdr_destroy_device(device);
    return stats;
}

TEST(drawing_to_a_view_is_drawing_to_the_level_and_layer_that_it_shows) {
    for (size_t n = 0; n < TEST_COUNT_OF(image_profiles); n++) {
        uint32_t texels[2][24 * 24];
        tbdr_frame_stats *const direct = draw_between_layers(&image_profiles[n], false, texels[0]),
                                *const viewed = draw_between_layers(&image_profiles[n], true, texels[1]);
        assert_memory_equal(texels[0], texels[1], sizeof texels[0]);
        assert_stats_equal(viewed, direct, "attachments");
        assert_int_equal(viewed->peak_footprint_bytes, direct->peak_footprint_bytes);
        free(direct);
        free(viewed);
    }
}

TEST(a_view_writes_in_its_own_format_and_has_hazards_only_with_its_own_images) {
    tbdr_device *device = test_device(NULL);
    const tbdr_texture array = noisy_array(device, TBDR_FORMAT_RGBA8UNORM, 2, 3);
    const tbdr_texture srgb = VIEW(device, array, .first_level = 1, .first_layer = 1, .reinterprets = true,
                                   .format = TBDR_FORMAT_BGRA8UNORM_SRGB);
    const tbdr_render_pass_desc pass = {.colors[0] = {srgb, .clear = {0.5f, 0, 0, 1}}};
    tbdr_begin_render_pass(device, &pass);
    tbdr_set_texture(device, 0, VIEW(device, array, .first_layer = 2), (tbdr_sampler){0});
    tbdr_set_texture(device, 0, VIEW(device, array, TBDR_TEXTURE_ARRAY, .levels = 1), (tbdr_sampler){0});
    assert_int_equal(tbdr_end_render_pass(device), TBDR_OK);
    assert_texels(device, (tbdr_region){array, .level = 1, .layer = 1}, (uint8_t[]){0, 0, 188, 255}, 4);

    tbdr_begin_render_pass(device, &pass);
    assert_refused(device,
                   tbdr_set_texture(device, 0, VIEW(device, array, .first_layer = 1), (tbdr_sampler){0}),
                   HAZARD);
    assert_refused(device, tbdr_end_render_pass(device), HAZARD);
    const tbdr_render_pass_desc twice = {.colors = {{.texture = srgb}, {array, .level = 1, .layer = 1}}};
    assert_refused(device, tbdr_begin_render_pass(device, &twice), HAZARD);
    tbdr_destroy_texture(device, array);
    assert_refused(device, tbdr_begin_render_pass(device, &pass), BAD_HANDLE);
    assert_int_equal(tbdr_texel_address(device, &(tbdr_region){.texture = srgb}), 0);
    assert_int_equal(tbdr_destroy_texture(device, srgb), TBDR_OK);
    tbdr_destroy_device(device);
}

TEST(a_view_and_a_texture_of_one_format_are_alike_to_a_blit_and_a_resolve) {
    tbdr_device *device = test_device(NULL);
    uint32_t texels[16];
    for (uint32_t i = 0; i < 16; i++) texels[i] = 0xff000001 + i;
    const tbdr_texture row = test_texture(device,
                                          &(tbdr_texture_desc){.width = 16, .height = 1, .data = texels}),
                       target = test_texture(device, &(tbdr_texture_desc){.width = 16, .height = 1}),
                       samples =
                           test_texture(device, &(tbdr_texture_desc){.width = 16, .height = 1, .samples = 4});
    tbdr_blit_texture(device, &(tbdr_blit_desc){.from = {VIEW(device, row, .levels = 1), .end = {16, 1, 1}},
                                                .to = {target, .end = {16, 1, 1}}});
    assert_texels(device, (tbdr_region){.texture = target}, texels, sizeof texels);
    tbdr_resolve_texture(device, NULL, &(tbdr_region){.texture = VIEW(device, samples, .levels = 1)},
                         &(tbdr_region){.texture = target});
    assert_device_ok(device);
    assert_texels(device, (tbdr_region){.texture = target}, (uint32_t[16]){0}, sizeof texels);
    tbdr_destroy_device(device);
}

/* The shortcuts keep one copy of the texels for each format that they are sampled as. */
TEST(a_texture_can_be_sampled_as_every_format_of_its_size) {
    tbdr_device *device = test_device(NULL);
    const tbdr_texture blocks = test_texture(
        device, &(tbdr_texture_desc){.width = 4, .height = 4, .format = TBDR_FORMAT_BC7_RGBA_UNORM});
    const tbdr_render_pass_desc pass = {
        .colors[0].texture = test_texture(device, &(tbdr_texture_desc){.width = 4, .height = 4})};
    tbdr_begin_render_pass(device, &pass);
    tbdr_set_texture(device, 0, blocks, (tbdr_sampler){0});
    for (tbdr_format format = 0; format < TBDR_FORMAT_COUNT; format++)
        if (tbdr_get_format_info(format)->block_size == 4 && tbdr_get_format_info(format)->block_bytes == 16)
            tbdr_set_texture(device, 0, VIEW(device, blocks, .reinterprets = true, .format = format),
                             (tbdr_sampler){0});
    assert_int_equal(tbdr_end_render_pass(device), TBDR_OK);
    tbdr_destroy_device(device);
}

TEST(a_view_must_fit_its_texture) {
    tbdr_device *device = test_device(NULL);
    const tbdr_texture array = noisy_array(device, TBDR_FORMAT_RGBA8UNORM, 4, 7);
    tbdr_texture view;
#define REFUSED(id, ...) \
    assert_refused(device, tbdr_create_view(device, &view, &(tbdr_view_desc){__VA_ARGS__}), id)
    REFUSED(OUT_OF_RANGE, array, .first_level = 3);
    REFUSED(OUT_OF_RANGE, array, .first_level = 1, .levels = 3);
    REFUSED(OUT_OF_RANGE, array, TBDR_TEXTURE_CUBE, .first_layer = 2);
    REFUSED(TEXTURE_SHAPE, array, .kind = TBDR_TEXTURE_CUBE_ARRAY);
    REFUSED(TEXTURE_SHAPE, array, .kind = TBDR_TEXTURE_3D);
    REFUSED(TEXTURE_SHAPE, array, .layers = 2);
    REFUSED(FORMAT, array, .reinterprets = true, .format = TBDR_FORMAT_RG8UNORM);
    REFUSED(FORMAT, array, .reinterprets = true, .format = TBDR_FORMAT_DEPTH32FLOAT);
    REFUSED(FORMAT, array, .aspect = TBDR_ASPECT_STENCIL);
    REFUSED(BAD_ENUM, array, .swizzle[3] = (tbdr_swizzle)7);
    REFUSED(BAD_HANDLE, .texture = VIEW(device, .texture = array));
    assert_int_equal(view.id, 0);
    tbdr_destroy_device(device);
}

/* ---- Dispatches ---- */

/* Each texel of a row takes its left neighbour's value. The first reads outside, and so takes zero. */
TBDR_STATIC_COMPUTE_SHADER(shift_texels) {
    const vint x = vint(vglobal_id(0));
    vimage_store_layer(0, x, 0, vglobal_id(1), vtexel_fetch(0, vsub(x, 1), 0, 0));
}

TEST(samples_of_a_storage_texture_see_it_as_it_was_before_the_dispatch) {
    uint32_t texels[3][64], shifted[64] = {0};
    for (uint32_t n = 0; n < 3 * 64; n++) texels[n / 64][n % 64] = n;
    for (uint32_t x = 2; x < 64; x++) shifted[x] = 64 + x - 2;
    for (uint32_t n = 0; n < 3; n++) {
        tbdr_device *device =
            test_device(&(tbdr_device_desc){.threads = n + 1, .general_paths_only = n == 1});
        const tbdr_texture array = test_texture(
            device, &(tbdr_texture_desc){
                        .width = 64, .height = 1, .layers = 3, .kind = TBDR_TEXTURE_ARRAY, .data = texels});
        const tbdr_texture middle = VIEW(device, array, .first_layer = 1);
        for (uint32_t round = 0; round < 2; round++)
            run_launch(device, &(launch){&shift_texels, {8}, {8, 2}, .image = middle, .sampled = middle});
        assert_texels(device, (tbdr_region){array, .layer = 1}, shifted, sizeof shifted);
        assert_texels(device, (tbdr_region){array, .layer = 2}, texels[2], sizeof texels[2]);
        tbdr_destroy_device(device);
    }
}

/* ---- Borrowed buffers ---- */

TBDR_STATIC_COMPUTE_SHADER(add_one) { vstore(1, vglobal_id(0), vadd(vload(vuint, 0, vglobal_id(0)), 1u)); }

static tbdr_buffer borrow(tbdr_device *device, uint32_t *words, uint32_t count) {
    tbdr_buffer b;
    tbdr_create_buffer(device, &b, &(tbdr_buffer_desc){.size_bytes = 4 * (uint64_t)count, .borrowed = words});
    return b;
}

/* The second buffer begins 16 words into the first, so each workgroup reads what the last one wrote. */
TEST(buffers_that_borrow_the_same_bytes_see_each_others_writes_and_the_hosts) {
    static _Alignas(64) uint32_t words[512 + 32];
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        tbdr_device *device = test_device(&(tbdr_device_desc){.threads = threads});
        const tbdr_buffer low = borrow(device, words, 512), high = borrow(device, words + 16, 512);
        for (uint32_t start = 100; start <= 200; start += 100) {
            memset(words, 0, sizeof words);
            words[3] = start;
            run_launch(device, &(launch){&add_one, {16}, {32}, .buffers = {low, high}});
            assert_int_equal(words[512 + 3], start + 32);
        }
        assert_int_equal(tbdr_get_frame_stats(device)->host.upload_bytes, 2 * sizeof(launch_numbers));
        assert_refused(device, tbdr_copy_buffer(device, NULL, low, 64, high, 0, 4), HAZARD);
        tbdr_buffer b;
        assert_refused(device, tbdr_create_buffer(device, &b, &(tbdr_buffer_desc){.borrowed = words + 1}),
                       ALIGNMENT);
        tbdr_destroy_device(device);
    }
}

TEST(a_storage_range_ends_before_its_buffer_does) {
    tbdr_device *device = test_device(NULL);
    const tbdr_buffer from = test_buffer(device, "from", (uint32_t[]){10, 20, 30, 40}, 16),
                      to = test_buffer(device, "to", NULL, 16);
    tbdr_pipeline pipeline;
    tbdr_create_compute_pipeline(device, &pipeline,
                                 &(tbdr_compute_pipeline_desc){.compute = &add_one, .workgroup_size = {8}});
    tbdr_begin_compute_pass(device, NULL);
    tbdr_set_pipeline(device, pipeline);
    tbdr_set_storage_range(device, 0, from, 4, 8);
    tbdr_set_storage_range(device, 1, to, 0, 12);
    tbdr_dispatch(device, 1, 1, 1);
    assert_int_equal(tbdr_end_compute_pass(device), TBDR_OK);
    assert_words(device, to, (uint32_t[]){21, 31, 1, 0}, 4);
    tbdr_begin_compute_pass(device, NULL);
    assert_refused(device, tbdr_set_storage_range(device, 0, from, 4, 16), OUT_OF_RANGE);
    tbdr_destroy_device(device);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_samples_as_a_texture_of_the_same_texels_does),
        cmocka_unit_test(a_swizzle_comes_after_the_border_and_chooses_what_is_gathered),
        cmocka_unit_test(an_aspect_comes_in_red_and_stencil_as_an_integer),
        cmocka_unit_test(drawing_to_a_view_is_drawing_to_the_level_and_layer_that_it_shows),
        cmocka_unit_test(a_view_writes_in_its_own_format_and_has_hazards_only_with_its_own_images),
        cmocka_unit_test(a_view_and_a_texture_of_one_format_are_alike_to_a_blit_and_a_resolve),
        cmocka_unit_test(a_texture_can_be_sampled_as_every_format_of_its_size),
        cmocka_unit_test(a_view_must_fit_its_texture),
        cmocka_unit_test(samples_of_a_storage_texture_see_it_as_it_was_before_the_dispatch),
        cmocka_unit_test(buffers_that_borrow_the_same_bytes_see_each_others_writes_and_the_hosts),
        cmocka_unit_test(a_storage_range_ends_before_its_buffer_does),
    };
    return RUN_TESTS(tests, argc, argv);
}
