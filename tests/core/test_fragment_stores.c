/* Stores and atomics in fragment shaders: which fragments make them, what they cost, and their order. */
#include "device_rig.h"
#include "support/kernel.h"

enum { SIDE = 40, PIXELS = SIDE * SIDE };

/* Instance n covers the picture at depth 0.5, 0.75 and 0.25. So the second is hidden at once, and the first
 * later. The two triangles of each meet on a diagonal, along which quads have helpers. */
static glsl_file sheets = {
    .name = "a.vert",
    .text = "#version 450\n"
            "void main() { gl_Position = vec4(gl_VertexIndex % 2 * 2 - 1, gl_VertexIndex / 2 * 2 - 1,\n"
            "    vec3(0.5, 0.75, 0.25)[gl_InstanceIndex], 1); }\n"};

#define FRAGMENT(declarations, statements) \
    "#version 450\n" \
    "layout(binding = 0) buffer B { uint count; };\n" \
    "layout(binding = 0, r32ui) uniform uimage2D image;\n" declarations "\n" \
    "void main() { ivec2 at = ivec2(gl_FragCoord.xy); " statements " }\n"
#define EARLY "layout(early_fragment_tests) in;"

typedef struct rig {
    tbdr_device *device;
    tbdr_buffer count;
    tbdr_texture image;
    tbdr_render_pass_desc pass;
} rig;

static rig make_rig(tbdr_device_desc desc) {
    tbdr_device *const device = test_device(&desc);
    tbdr_texture_desc texture = {
        .label = "image", .width = SIDE, .height = SIDE, .format = TBDR_FORMAT_R32UINT};
    rig r = {device, test_buffer(device, "count", NULL, 4), test_texture(device, &texture), {0}};
    texture.label = "target";
    r.pass.colors[0].texture = test_texture(device, &texture);
    texture.format = TBDR_FORMAT_DEPTH32FLOAT;
    r.pass.depth.texture = test_texture(device, &texture);
    return r;
}

static tbdr_pipeline pipeline_of(const rig *r, const char *fragment, bool draws_color) {
    static glsl_file last = {.name = "a.frag"}; /* compiling is what takes the time */
    if (last.text != fragment) {
        free(last.spirv.words);
        last = (glsl_file){.name = last.name, .text = fragment};
    }
    return test_pipeline(
        r->device, &(tbdr_render_pipeline_desc){.vertex = shader_of(r->device, &sheets),
                                                .fragment = shader_of(r->device, &last),
                                                .topology = TBDR_TRIANGLE_STRIP,
                                                .depth = {.compare = TBDR_COMPARE_LESS, .write = true},
                                                .colors[0].write_mask = draws_color ? 0 : TBDR_WRITE_NONE});
}

static void begin_with(const rig *r, tbdr_pipeline pipeline) {
    tbdr_begin_render_pass(r->device, &r->pass);
    tbdr_set_storage_buffer(r->device, 0, r->count, 0);
    tbdr_set_storage_texture(r->device, 0, r->image, 0);
    tbdr_set_pipeline(r->device, pipeline);
}

static void draw_sheets(const rig *r, const char *fragment) {
    begin_with(r, pipeline_of(r, fragment, false));
    tbdr_draw(r->device, 4, 3, 0, 0);
    tbdr_end_render_pass(r->device);
    assert_device_ok(r->device);
}

static const tbdr_profile profiles[] = {{0},
                                        {.arch = TBDR_ARCH_TBR, .tile_size = 32, .sectors = true},
                                        {.arch = TBDR_ARCH_IMR},
                                        {.low_resolution_depth = true, .bin_memory_bytes = 8192},
                                        {.compression = TBDR_COMPRESSION_BLOCKS, .l2_persist = true}};

TEST(hidden_fragments_store_unless_tests_come_early_and_helpers_never_do) {
    static const struct {
        const char *fragment;
        uint32_t count;
    } cases[] = {
        {FRAGMENT("", "atomicAdd(count, 1u);"), 3 * PIXELS},
        {FRAGMENT(EARLY, "atomicAdd(count, 1u);"), 2 * PIXELS},
        {FRAGMENT("", "if (at.x % 2 == 0) discard; atomicAdd(count, 1u);"), 3 * PIXELS / 2},
        {FRAGMENT("", "atomicAdd(count, 1u); discard;"), 3 * PIXELS},
        {FRAGMENT("", "if (gl_HelperInvocation) count = 1u;"), 0},
    };
    for (size_t n = 0; n < TEST_COUNT_OF(cases) * TEST_COUNT_OF(profiles); n++) {
        const rig r =
            make_rig((tbdr_device_desc){.profile = profiles[n % TEST_COUNT_OF(profiles)], .threads = 3});
        draw_sheets(&r, cases[n / TEST_COUNT_OF(profiles)].fragment);
        uint32_t count = 0;
        tbdr_read_buffer(r.device, r.count, 0, &count, sizeof count);
        assert_int_equal(count, cases[n / TEST_COUNT_OF(profiles)].count);
        tbdr_destroy_device(r.device);
    }
}

TEST(an_image_that_is_stored_whole_is_billed_once_and_can_be_sampled_next) {
    const rig r = make_rig((tbdr_device_desc){0});
    draw_sheets(&r, FRAGMENT("", "imageStore(image, at, uvec4(7));"));
    const tbdr_traffic traffic = test_last_pass(r.device)->dram.streams[TBDR_STREAM_STORAGE];
    assert_int_equal(traffic.read_bytes, 0);
    assert_int_equal(traffic.write_bytes, 4 * PIXELS);
    draw_sheets(&r, FRAGMENT(EARLY, "imageAtomicAdd(image, at, 1u);"));
    begin_with(
        &r, pipeline_of(&r,
                        FRAGMENT("layout(binding = 1) uniform usampler2D t; layout(location = 0) out uint c;",
                                 "c = texelFetch(t, at, 0).x;"),
                        true));
    tbdr_set_texture(r.device, 1, r.image, (tbdr_sampler){0});
    tbdr_draw(r.device, 4, 1, 0, 0);
    tbdr_end_render_pass(r.device);
    assert_texture_filled(r.device, r.pass.colors[0].texture, (float[4]){9, 0, 0, 1}, 0);
    tbdr_destroy_device(r.device);
}

/* Hidden-surface removal would put the first draw's shading off until after the second's. */
TEST(each_draw_of_a_pass_loads_what_earlier_ones_stored_at_its_pixel_and_nothing_later) {
    const rig r = make_rig((tbdr_device_desc){0});
    const tbdr_pipeline show =
        pipeline_of(&r, FRAGMENT("layout(location = 0) out uint c;", "c = imageLoad(image, at).x;"), true);
    const tbdr_pipeline add = pipeline_of(&r, FRAGMENT("", "imageAtomicAdd(image, at, 5u); discard;"), false);
    begin_with(&r, add);
    for (uint32_t n = 0; n < 3; n++) {
        tbdr_set_pipeline(r.device, n == 1 ? show : add);
        tbdr_draw(r.device, 4, 1, 0, 0);
    }
    tbdr_end_render_pass(r.device);
    assert_texture_filled(r.device, r.pass.colors[0].texture, (float[4]){5, 0, 0, 1}, 0);
    assert_texture_filled(r.device, r.image, (float[4]){10, 0, 0, 1}, 0);
    tbdr_destroy_device(r.device);
}

TEST(tickets_and_counters_are_the_same_with_threads_without_shortcuts_and_when_traced) {
    for (size_t n = 0; n < TEST_COUNT_OF(profiles); n++) {
        test_image first = {0};
        tbdr_frame_stats *first_stats = NULL;
        for (uint32_t way = 0; way < 4; way++) {
            const rig r = make_rig((tbdr_device_desc){
                .profile = profiles[n], .threads = way == 1 ? 5 : 1, .general_paths_only = way == 2});
            uint64_t events = 0;
            if (way == 3) test_trace_shaders(r.device, &events);
            draw_sheets(
                &r,
                FRAGMENT("", "atomicAdd(count, 1u); imageStore(image, at, uvec4(atomicAdd(count, 1u)));"));
            test_image tickets = test_read_image(r.device, r.image, 0, 0);
            if (way == 0) {
                first = tickets;
                first_stats = test_copy_stats(r.device);
            } else {
                assert_images_match(&tickets, &first, 0, "tickets");
                assert_stats_equal(tbdr_get_frame_stats(r.device), first_stats, "tickets");
                test_free_image(&tickets);
            }
            tbdr_destroy_device(r.device);
        }
        test_free_image(&first);
        free(first_stats);
    }
}

TEST(a_written_image_is_refused_as_an_attachment_or_a_texture_of_the_same_pass) {
    for (uint32_t sampled = 0; sampled < 2; sampled++) {
        rig r = make_rig((tbdr_device_desc){0});
        if (!sampled) r.pass.colors[0].texture = r.image;
        begin_with(&r, pipeline_of(&r, FRAGMENT("", "imageStore(image, at, uvec4(1));"), false));
        if (sampled) tbdr_set_texture(r.device, 0, r.image, (tbdr_sampler){0});
        tbdr_draw(r.device, 4, 1, 0, 0);
        assert_refused(r.device, tbdr_end_render_pass(r.device), HAZARD);
        tbdr_destroy_device(r.device);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hidden_fragments_store_unless_tests_come_early_and_helpers_never_do),
        cmocka_unit_test(an_image_that_is_stored_whole_is_billed_once_and_can_be_sampled_next),
        cmocka_unit_test(each_draw_of_a_pass_loads_what_earlier_ones_stored_at_its_pixel_and_nothing_later),
        cmocka_unit_test(tickets_and_counters_are_the_same_with_threads_without_shortcuts_and_when_traced),
        cmocka_unit_test(a_written_image_is_refused_as_an_attachment_or_a_texture_of_the_same_pass),
    };
    return RUN_TESTS(tests, argc, argv);
}
