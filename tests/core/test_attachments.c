/* What load and store ops, resolves, views, copies and faults leave in memory, and what they cost. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tbdr/shader.h>

#include "support/full_screen.h"
#include "support/random_drawing.h"

enum { WIDTH = 37, HEIGHT = 21, PIXELS = WIDTH * HEIGHT };

static const float ZERO[4] = {0}, GREEN[4] = {0, 1, 0, 1}, MAGENTA[4] = {1, 0, 1, 1};

TBDR_STATIC_FRAGMENT_SHADER(green) { vout_color(0, vvec4(0.0f, 1.0f, 0.0f, 1.0f)); }

/* A colour and a depth attachment that hold noise, and a pipeline that draws green. */
typedef struct rig {
    tbdr_device *device;
    tbdr_texture color, depth;
    tbdr_pipeline pipeline;
    test_image color_before, depth_before;
} rig;

static tbdr_texture noise_texture(tbdr_device *device, const char *label, tbdr_format format) {
    uint32_t texels[PIXELS];
    random_bytes(&(test_random){format}, texels, sizeof texels);
    return test_texture(device, &(tbdr_texture_desc){label, WIDTH, HEIGHT, format, .data = texels});
}

static rig open_rig(tbdr_device_desc desc) {
    rig r = {.device = test_device(&desc)};
    r.color = noise_texture(r.device, "color", TBDR_FORMAT_RGBA8UNORM);
    r.depth = noise_texture(r.device, "depth", TBDR_FORMAT_DEPTH24PLUS_STENCIL8);
    tbdr_render_pipeline_desc pipeline = full_screen_pipeline(&green);
    r.pipeline = test_pipeline(r.device, &pipeline);
    r.color_before = test_read_image(r.device, r.color, 0, 0);
    r.depth_before = test_read_image(r.device, r.depth, 0, 0);
    return r;
}

static void close_rig(rig *r) {
    assert_device_ok(r->device);
    test_free_image(&r->color_before);
    test_free_image(&r->depth_before);
    tbdr_destroy_device(r->device);
}

/* Draws green into the top left 9x5 pixels. */
static void run_pass(const rig *r, tbdr_color_attachment color, tbdr_depth_attachment depth) {
    color.texture = r->color;
    depth.texture = r->depth;
    tbdr_begin_render_pass(r->device, &(tbdr_render_pass_desc){.colors[0] = color, .depth = depth});
    tbdr_set_pipeline(r->device, r->pipeline);
    tbdr_set_scissor(r->device, 0, 0, 9, 5);
    full_screen_end(r->device);
    assert_device_ok(r->device);
}

static void paint_corner(test_image *image) {
    for (uint32_t i = 0; i < 9 * 5; i++) memcpy(test_texel(image, i % 9, i / 9, 0), GREEN, sizeof GREEN);
}

static void fill_channel(test_image *image, size_t channel, float value) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) image->rgba[4 * i + channel] = value;
}

static void assert_holds(tbdr_device *device, tbdr_texture texture, const test_image *expected) {
    test_image actual = test_read_image(device, texture, 0, 0);
    assert_images_match(&actual, expected, 0, tbdr_get_texture_desc(device, texture)->label);
    test_free_image(&actual);
}

#define FOR_EACH_ARCH(arch) for (tbdr_arch arch = 0; (arch) < TBDR_ARCH_COUNT; (arch)++)

static const tbdr_depth_attachment KEEP_DEPTH = {.load = TBDR_LOAD_LOAD, .stencil_load = TBDR_LOAD_LOAD};

TEST(load_shows_the_earlier_contents) {
    FOR_EACH_ARCH(arch) {
        rig r = open_rig((tbdr_device_desc){.profile.arch = arch});
        run_pass(&r, (tbdr_color_attachment){.load = TBDR_LOAD_LOAD}, KEEP_DEPTH);
        paint_corner(&r.color_before);
        assert_holds(r.device, r.color, &r.color_before);
        assert_holds(r.device, r.depth, &r.depth_before);
        close_rig(&r);
    }
}

TEST(a_discarded_attachment_reads_as_zero_or_as_poison) {
    for (int i = 0; i < 2 * TBDR_ARCH_COUNT; i++) {
        bool poison = i % 2;
        const float *dead = poison ? MAGENTA : ZERO;
        rig r = open_rig((tbdr_device_desc){.profile.arch = (tbdr_arch)(i / 2), .poison = poison});
        run_pass(&r, (tbdr_color_attachment){.load = TBDR_LOAD_LOAD, .store = TBDR_STORE_DISCARD},
                 (tbdr_depth_attachment){.store = TBDR_STORE_DISCARD, .stencil_store = TBDR_STORE_DISCARD});
        assert_int_equal(test_last_pass(r.device)->dram.streams[TBDR_STREAM_ATTACHMENT].write_bytes, 0);

        /* Sampled, before the host has looked at it; then read back; then loaded. */
        tbdr_texture copy = noise_texture(r.device, "sampled", TBDR_FORMAT_RGBA8UNORM);
        tbdr_render_pipeline_desc textured = full_screen_pipeline(full_screen_textured());
        full_screen_begin(r.device, test_pipeline(r.device, &textured), copy);
        tbdr_set_texture(r.device, 0, r.color, (tbdr_sampler){0});
        full_screen_end(r.device);
        assert_texture_filled(r.device, copy, dead, 0);
        assert_texture_filled(r.device, r.color, dead, 0);
        assert_texture_filled(r.device, r.depth, (const float[4]){0, 0, 0, 1}, 0);

        run_pass(&r, (tbdr_color_attachment){.load = TBDR_LOAD_LOAD}, KEEP_DEPTH);
        assert_true(test_last_pass(r.device)->attachments[0].load_after_discard);
        for (size_t c = 0; c < 4; c++) fill_channel(&r.color_before, c, dead[c]);
        paint_corner(&r.color_before);
        assert_holds(r.device, r.color, &r.color_before);
        close_rig(&r);
    }
}

TEST(depth_and_stencil_have_their_own_ops) {
    for (uint32_t i = 0; i < 16 * TBDR_ARCH_COUNT; i++) {
        rig r = open_rig((tbdr_device_desc){.profile.arch = (tbdr_arch)(i / 16)});
        tbdr_depth_attachment depth = {.load = (tbdr_load_op)(i & 1),
                                       .store = (tbdr_store_op)(i >> 1 & 1),
                                       .stencil_load = (tbdr_load_op)(i >> 2 & 1),
                                       .stencil_store = (tbdr_store_op)(i >> 3 & 1),
                                       .stencil_clear = 77};
        run_pass(&r, (tbdr_color_attachment){0}, depth);
        if (depth.load == TBDR_LOAD_CLEAR) fill_channel(&r.depth_before, 0, 1);
        if (depth.store == TBDR_STORE_DISCARD) fill_channel(&r.depth_before, 0, 0);
        if (depth.stencil_load == TBDR_LOAD_CLEAR) fill_channel(&r.depth_before, 1, 77);
        if (depth.stencil_store == TBDR_STORE_DISCARD) fill_channel(&r.depth_before, 1, 0);
        assert_holds(r.device, r.depth, &r.depth_before);
        close_rig(&r);
    }
}

TEST(each_load_and_store_moves_the_attachment_once) {
    for (uint32_t i = 0; i < 16 * 3; i++) {
        rig r = open_rig((tbdr_device_desc){.profile.tile_size = 8u << i / 16});
        uint32_t loads[2] = {i & 1, i >> 1 & 1}, discards[2] = {i >> 2 & 1, i >> 3 & 1};
        run_pass(&r,
                 (tbdr_color_attachment){.load = (tbdr_load_op)loads[0], .store = (tbdr_store_op)discards[0]},
                 (tbdr_depth_attachment){.load = (tbdr_load_op)loads[1],
                                         .store = (tbdr_store_op)discards[1],
                                         .stencil_load = (tbdr_load_op)loads[1],
                                         .stencil_store = (tbdr_store_op)discards[1]});
        for (int a = 0; a < 2; a++) {
            const tbdr_traffic *traffic = &test_last_pass(r.device)->attachments[a].dram;
            assert_int_equal(traffic->read_bytes, loads[a] * PIXELS * 4);
            assert_int_equal(traffic->write_bytes, (1 - discards[a]) * PIXELS * 4);
        }
        close_rig(&r);
    }
}

TEST(read_only_depth_is_loaded_kept_and_never_stored) {
    rig r = open_rig((tbdr_device_desc){0});
    run_pass(&r, (tbdr_color_attachment){0},
             (tbdr_depth_attachment){.read_only = true, .store = TBDR_STORE_DISCARD});
    assert_int_equal(test_last_pass(r.device)->attachments[1].dram.read_bytes, PIXELS * 4);
    assert_int_equal(test_last_pass(r.device)->attachments[1].dram.write_bytes, 0);
    assert_holds(r.device, r.depth, &r.depth_before);
    close_rig(&r);
}

TEST(transient_samples_resolve_with_no_allocation_and_no_traffic) {
    rig r = open_rig((tbdr_device_desc){0});
    uint64_t footprint = tbdr_get_frame_stats(r.device)->footprint_bytes;
    tbdr_texture samples =
        test_texture(r.device, &(tbdr_texture_desc){"samples", WIDTH, HEIGHT, .samples = 4,
                                                    .usage = TBDR_USAGE_ATTACHMENT | TBDR_USAGE_TRANSIENT});
    tbdr_begin_render_pass(r.device, &(tbdr_render_pass_desc){.colors[0] = {.texture = samples,
                                                                            .store = TBDR_STORE_DISCARD,
                                                                            .resolve.texture = r.color}});
    tbdr_set_pipeline(r.device, r.pipeline);
    full_screen_end(r.device);
    const tbdr_frame_stats *frame = tbdr_get_frame_stats(r.device);
    assert_int_equal(frame->footprint_bytes, footprint);
    assert_int_equal(frame->dram.streams[TBDR_STREAM_ATTACHMENT].write_bytes, 0);
    assert_int_equal(frame->dram.streams[TBDR_STREAM_RESOLVE].write_bytes, PIXELS * 4);
    assert_texture_filled(r.device, r.color, GREEN, 0);
    close_rig(&r);
}

TEST(a_resolve_averages_in_linear_light) {
    drawing *plan = drawing_new(2, 1);
    plan->samples = 4;
    plan->color_formats[0] = TBDR_FORMAT_RGBA8UNORM_SRGB;
    drawing_draw *left_half = drawing_add_fill(plan, (const float[4]){1, 1, 1, 1}, 0);
    for (int v = 0; v < 6; v++) left_half->vertices[v].position[0] -= 1.5f;
    drawing_result result = drawing_render(plan, NULL);
    /* Half of white is code 188, not 128. */
    assert_near(result.images[0][DRAWING_RESOLVED].rgba[0], 0.5029, 1e-4);
    drawing_free_result(&result);
    drawing_free(plan);
}

TEST(drawing_into_one_level_and_layer_leaves_the_others) {
    for (uint32_t seed = 0; seed < 24; seed++) {
        test_random random = {seed};
        rig r = open_rig((tbdr_device_desc){.profile.arch = (tbdr_arch)(seed % TBDR_ARCH_COUNT)});
        tbdr_texture_desc shape = random_texture_shape(&random, TBDR_FORMAT_RGBA8UNORM);
        tbdr_color_attachment target = {.texture = test_texture(r.device, &shape)};
        target.level = random_below(&random, shape.levels);
        target.layer = random_below(&random, shape.layers);
        tbdr_begin_render_pass(r.device, &(tbdr_render_pass_desc){.colors[0] = target});
        tbdr_set_pipeline(r.device, r.pipeline);
        full_screen_end(r.device);
        for (uint32_t i = 0; i < shape.levels * shape.layers; i++) {
            test_image actual = test_read_image(r.device, target.texture, i / shape.layers, i % shape.layers);
            test_image expected = test_new_image(actual.width, actual.height, 1);
            for (size_t c = 0; c < 4 && i == target.level * shape.layers + target.layer; c++)
                fill_channel(&expected, c, GREEN[c]);
            assert_images_match(&actual, &expected, 0, "level and layer");
            test_free_image(&actual);
            test_free_image(&expected);
        }
        close_rig(&r);
    }
}

static uint64_t geometry_line_requests(const tbdr_frame_stats *frame) {
    uint64_t lines = 0;
    for (uint32_t i = 0; i < frame->resource_count; i++)
        if (frame->resources[i].streams_read & (1u << TBDR_STREAM_INDEX | 1u << TBDR_STREAM_VERTEX))
            lines += frame->resources[i].l2_reads;
    return lines;
}

TEST(two_views_equal_two_passes_and_fetch_the_geometry_once) {
    for (uint32_t seed = 0; seed < test_seed_count(16); seed++) {
        drawing *plan = random_drawing(seed, WITH_EVERYTHING & ~(uint32_t)(WITH_VIEWS | WITH_VARYING_KINDS));
        const float shifts[2] = {-0.15f, 0.25f};
        plan->views = 2;
        memcpy(plan->view_shift, shifts, sizeof shifts);
        drawing_result both = drawing_render(plan, NULL);
        plan->views = 1;
        for (int view = 0; view < 2; view++) {
            plan->view_shift[0] = shifts[view];
            drawing_result one = drawing_render(plan, NULL);
            for (int i = 0; i < DRAWING_IMAGES; i++)
                assert_images_match(&both.images[view][i], &one.images[0][i], 0, drawing_image_name(i));
            assert_int_equal(geometry_line_requests(both.stats), geometry_line_requests(one.stats));
            drawing_free_result(&one);
        }
        drawing_free_result(&both);
        drawing_free(plan);
    }
}

/* ---- Copies and the host ---- */

TEST(a_copied_region_lands_at_its_corner_and_is_billed_to_the_byte) {
    for (uint32_t seed = 0; seed < 30; seed++) {
        test_random random = {seed};
        rig r = open_rig((tbdr_device_desc){0});
        tbdr_region from = {.texture = r.color};
        tbdr_region to = {.texture =
                              test_texture(r.device, &(tbdr_texture_desc){"to", .width = 50, .height = 30})};
        from.x = random_below(&random, WIDTH), from.y = random_below(&random, HEIGHT);
        from.width = random_between(&random, 1, WIDTH - from.x),
        from.height = random_between(&random, 1, HEIGHT - from.y);
        to.x = random_between(&random, 0, 50 - from.width),
        to.y = random_between(&random, 0, 30 - from.height);
        tbdr_copy_texture(r.device, NULL, &from, &to);
        test_image expected = test_new_image(50, 30, 1);
        for (uint32_t row = 0; row < from.height; row++)
            memcpy(test_texel(&expected, to.x, to.y + row, 0),
                   test_texel(&r.color_before, from.x, from.y + row, 0), from.width * sizeof(float[4]));
        assert_holds(r.device, to.texture, &expected);
        const tbdr_traffic *copy = &test_last_pass(r.device)->dram.streams[TBDR_STREAM_COPY];
        assert_int_equal(copy->read_bytes, 4 * from.width * from.height);
        assert_int_equal(copy->write_bytes, copy->read_bytes);
        test_free_image(&expected);
        close_rig(&r);
    }
}

TEST(host_traffic_is_counted_apart_from_the_gpus) {
    rig r = open_rig((tbdr_device_desc){0});
    uint8_t bytes[100], back[100], expected[100] = {0};
    random_bytes(&(test_random){1}, bytes, sizeof bytes);
    memcpy(expected + 40, bytes + 8, 24);
    tbdr_begin_frame(r.device);
    tbdr_buffer from = test_buffer(r.device, "from", bytes, 100), to = test_buffer(r.device, "to", NULL, 100);
    tbdr_copy_buffer(r.device, NULL, from, 8, to, 40, 24);
    tbdr_read_buffer(r.device, to, 0, back, sizeof back);
    assert_memory_equal(back, expected, sizeof back);
    tbdr_region region = {.texture = r.color, .x = 3, .y = 2, .width = 5, .height = 5};
    tbdr_write_texture(r.device, &region, bytes, sizeof bytes);
    tbdr_read_texture(r.device, &region, back, sizeof back);
    assert_memory_equal(back, bytes, sizeof back);
    tbdr_inspect_texture(r.device, &region, back, sizeof back);
    tbdr_present(r.device, r.color);

    const tbdr_frame_stats *frame = tbdr_get_frame_stats(r.device);
    assert_int_equal(frame->host.upload_bytes, 200);
    assert_int_equal(frame->host.readback_bytes, 200);
    assert_int_equal(frame->host.scanout_bytes, PIXELS * 4);
    assert_int_equal(frame->dram.total.read_bytes, 24);
    assert_int_equal(frame->dram.total.write_bytes, 24);
    close_rig(&r);
}

/* ---- Faults ---- */

/* Texture slots 1 to 3 are empty, so each sample below is a fault, in its own part of the picture. */
enum { LOWEST_FAULT_LINE = __LINE__ + 4 };
TBDR_STATIC_FRAGMENT_SHADER(faulty) {
    const vvec2 pixel = vfrag_coord(vvec2);
    VIF (vgt(pixel.y, 64.0f)) vout_color(0, vtexture(1, pixel));
    VIF (vand(vlt(pixel.y, 8.0f), vgt(pixel.x, 240.0f))) vout_color(0, vtexture(2, pixel));
    VIF (vand(vgt(pixel.y, 32.0f), vlt(pixel.x, 8.0f))) vout_color(0, vtexture(3, pixel));
}

TEST(the_lowest_tiles_fault_is_reported_and_the_targets_read_as_zero) {
    for (uint32_t i = 0; i < 4 * TBDR_ARCH_COUNT; i++) {
        tbdr_device *device = test_device(&(tbdr_device_desc){
            .profile.arch = (tbdr_arch)(i / 4), .threads = 1 + 2 * (i % 4), .poison = i % 2});
        tbdr_texture color = test_texture(device, &(tbdr_texture_desc){"color", .width = 256, .height = 256});
        tbdr_texture depth =
            test_texture(device, &(tbdr_texture_desc){"depth", 256, 256, .format = TBDR_FORMAT_DEPTH32FLOAT});
        tbdr_render_pipeline_desc bad = full_screen_pipeline(&faulty), good = full_screen_pipeline(&green);
        tbdr_pipeline pipeline = test_pipeline(device, &bad);
        tbdr_begin_render_pass(device, &(tbdr_render_pass_desc){.colors[0] = {color, .clear = {1, 1, 1, 1}},
                                                                .depth.texture = depth});
        tbdr_set_pipeline(device, pipeline);
        tbdr_error error = full_screen_end(device);
        char place[64];
        snprintf(place, sizeof place, "test_attachments.c:%d", LOWEST_FAULT_LINE);
        if (!strstr(tbdr_error_message(device), place))
            test_fail("%s is not in \"%s\"", place, tbdr_error_message(device));
        assert_refused(device, error, SHADER_FAULT);
        assert_texture_filled(device, color, ZERO, 0);
        assert_texture_filled(device, depth, (const float[4]){0, 0, 0, 1}, 0);

        full_screen_begin(device, test_pipeline(device, &good), color);
        assert_int_equal(full_screen_end(device), TBDR_OK);
        assert_texture_filled(device, color, GREEN, 0);
        tbdr_destroy_device(device);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(load_shows_the_earlier_contents),
        cmocka_unit_test(a_discarded_attachment_reads_as_zero_or_as_poison),
        cmocka_unit_test(depth_and_stencil_have_their_own_ops),
        cmocka_unit_test(each_load_and_store_moves_the_attachment_once),
        cmocka_unit_test(read_only_depth_is_loaded_kept_and_never_stored),
        cmocka_unit_test(transient_samples_resolve_with_no_allocation_and_no_traffic),
        cmocka_unit_test(a_resolve_averages_in_linear_light),
        cmocka_unit_test(drawing_into_one_level_and_layer_leaves_the_others),
        cmocka_unit_test(two_views_equal_two_passes_and_fetch_the_geometry_once),
        cmocka_unit_test(a_copied_region_lands_at_its_corner_and_is_billed_to_the_byte),
        cmocka_unit_test(host_traffic_is_counted_apart_from_the_gpus),
        cmocka_unit_test(the_lowest_tiles_fault_is_reported_and_the_targets_read_as_zero),
    };
    return RUN_TESTS(tests, argc, argv);
}
