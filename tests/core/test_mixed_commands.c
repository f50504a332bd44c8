/* Random frames that mix render areas, clears, queries, indirect draws, copies and blits. Every device must
 * leave the same texels and counts of samples. On each, shortcuts and texture views must change no byte of
 * the bill. */
#include <stdio.h>

#include "pass_rig.h"
#include "support/random.h"

enum { WIDTH = 70, HEIGHT = 45, LAYERS = 2, STEPS = 14, POINTS = 96, QUERIES = 3 };
enum { COLOR, OTHER_COLOR, DEPTH, COLOR_SAMPLES, DEPTH_SAMPLES, TRANSIENT_DEPTH, TEXTURES };

typedef struct world {
    tbdr_device *device;
    test_random random;
    uint32_t viewed; /* bit n: texture n is reached through its views */
    uint32_t depth_aspects;
    tbdr_texture textures[TEXTURES];
    tbdr_texture views[TEXTURES][LAYERS];
    tbdr_pipeline pipelines[4];
    tbdr_buffer points, records, results, staging;
} world;

TBDR_STATIC_VERTEX_SHADER(placed) {
    vout_position(vvec4(vattribute(vvec3, 0), 1.0f));
    vout_varying(0, vattribute(vvec3, 0));
}

TBDR_STATIC_FRAGMENT_SHADER(sampled) {
    const vvec3 place = vvarying(vvec3, 0);
    vout_color(0, vmul(vadd(vtexture(0, vvec2(place.x, place.y)), vvec4(place, 1.0f)), 0.5f));
}

TBDR_STATIC_FRAGMENT_SHADER(holed, TBDR_DISCARDS) {
    vdiscard_if(vgt(vvarying(vvec3, 0).x, 0.3f));
    vout_color(0, vvec4(0.25f, 0.5f, 0.75f, 1.0f));
}

static uint32_t below(world *w, uint32_t count) { return random_below(&w->random, count); }

static void make_textures(world *w) {
    static const tbdr_format colors[] = {TBDR_FORMAT_RGBA8UNORM, TBDR_FORMAT_RGBA8UNORM_SRGB,
                                         TBDR_FORMAT_RGBA16FLOAT, TBDR_FORMAT_R8UNORM},
                             depths[] = {TBDR_FORMAT_DEPTH16UNORM, TBDR_FORMAT_DEPTH24PLUS_STENCIL8,
                                         TBDR_FORMAT_DEPTH32FLOAT_STENCIL8};
    const tbdr_format color = RANDOM_PICK(&w->random, colors), other = RANDOM_PICK(&w->random, colors),
                      depth = RANDOM_PICK(&w->random, depths);
    const tbdr_format formats[TEXTURES] = {color, other, depth, color, depth, depth};
    w->depth_aspects = TBDR_ASPECT_DEPTH | (depth == depths[0] ? 0 : TBDR_ASPECT_STENCIL);
    for (uint32_t t = 0; t < TEXTURES; t++) {
        w->textures[t] = test_texture(
            w->device, &(tbdr_texture_desc){.width = WIDTH,
                                            .height = HEIGHT,
                                            .kind = TBDR_TEXTURE_ARRAY,
                                            .layers = LAYERS,
                                            .format = formats[t],
                                            .samples = t == COLOR_SAMPLES || t == DEPTH_SAMPLES ? 4 : 1,
                                            .usage = t == TRANSIENT_DEPTH ? TBDR_USAGE_TRANSIENT : 0});
        for (uint32_t layer = 0; layer < LAYERS; layer++)
            tbdr_create_view(w->device, &w->views[t][layer],
                             &(tbdr_view_desc){.texture = w->textures[t], .first_layer = layer});
    }
}

static void make_geometry(world *w) {
    float points[POINTS][3];
    random_floats(&w->random, points[0], sizeof points / sizeof(float), -0.2f, 1.2f);
    for (uint32_t i = 0; i < 2 * POINTS; i++) points[i / 2][i % 2] = 2 * points[i / 2][i % 2] - 1;
    w->points = test_buffer(w->device, "points", points, sizeof points);
    w->records = test_buffer(w->device, "records", (uint32_t[8]){9, 1, 3, 0, 60, 2, 30, 0}, 32);
    w->results = test_buffer(w->device, "results", NULL, sizeof(uint64_t) * QUERIES);
    w->staging = test_buffer(w->device, "staging", NULL, sizeof(uint64_t) * WIDTH * HEIGHT);
    for (uint32_t i = 0; i < TEST_COUNT_OF(w->pipelines); i++) {
        tbdr_render_pipeline_desc desc = {.vertex = &placed,
                                          .fragment = i == 0 ? &holed : &sampled,
                                          .attributes[0].format = TBDR_VERTEX_FLOAT32X3,
                                          .varyings[0].components = 3,
                                          .topology = i % 2 ? TBDR_TRIANGLE_FAN : TBDR_TRIANGLE_LIST,
                                          .depth = {.compare = TBDR_COMPARE_LESS_EQUAL, .write = i != 3}};
        desc.depth.clamp = below(w, 2);
        desc.masked_samples = below(w, 4) ? 0 : 0x6;
        if (i == 3) desc.colors[0].blend.color.dst = TBDR_FACTOR_ONE_MINUS_SRC_ALPHA;
        if (i == 2 && (w->depth_aspects & TBDR_ASPECT_STENCIL))
            desc.stencil.front.pass = desc.stencil.back.depth_fail = TBDR_STENCIL_INVERT;
        w->pipelines[i] = test_pipeline(w->device, &desc);
    }
}

/* Half are all of `within`. */
static tbdr_rect some_rect(world *w, tbdr_rect within) {
    if (below(w, 2)) return within;
    const uint32_t x = below(w, within.width), y = below(w, within.height);
    const uint32_t width = 1 + below(w, within.width - x), height = 1 + below(w, within.height - y);
    return (tbdr_rect){within.x + x, within.y + y, width, height};
}

static tbdr_region region_in(world *w, uint32_t texture, uint32_t layer, tbdr_rect rect) {
    const bool viewed = w->viewed >> texture & 1;
    return (tbdr_region){.texture = viewed ? w->views[texture][layer] : w->textures[texture],
                         .layer = viewed ? 0 : layer,
                         .x = rect.x,
                         .y = rect.y,
                         .width = rect.width,
                         .height = rect.height};
}

static tbdr_clear_value some_value(world *w) {
    tbdr_clear_value value = {.stencil = (uint8_t)below(w, 256)};
    random_floats(&w->random, value.color, 4, 0, 1);
    value.depth = random_float(&w->random, 0.3f, 1);
    return value;
}

static uint32_t some_aspects(world *w, uint32_t texture) {
    if (texture != DEPTH && texture != DEPTH_SAMPLES) return TBDR_ASPECT_COLOR;
    const uint32_t aspects = w->depth_aspects & 2 * below(w, 4);
    return aspects ? aspects : w->depth_aspects;
}

static void record_commands(world *w, tbdr_rect area) {
    tbdr_set_vertex_buffer(w->device, 0, w->points, 0);
    tbdr_set_texture(w->device, 0, w->views[OTHER_COLOR][below(w, LAYERS)], (tbdr_sampler){0});
    for (uint32_t left = below(w, 7); left != 0; left--) {
        tbdr_set_pipeline(w->device, RANDOM_PICK(&w->random, w->pipelines));
        tbdr_clear_desc clear = {.rect = some_rect(w, area)};
        clear.aspects = some_aspects(w, below(w, 2) ? COLOR : DEPTH);
        clear.value = some_value(w);
        switch (below(w, 5)) {
        case 0: tbdr_clear_rect(w->device, &clear); break;
        case 1: tbdr_set_occlusion_query(w->device, w->results, sizeof(uint64_t) * below(w, QUERIES)); break;
        case 2: tbdr_draw_indirect(w->device, &(tbdr_indirect_desc){w->records, .count = 2}); break;
        default: tbdr_draw(w->device, 12, 1, below(w, POINTS - 12), 0);
        }
    }
}

static void render(world *w, uint32_t layer, tbdr_rect area) {
    const uint32_t depth_texture = (uint32_t[]){DEPTH, DEPTH_SAMPLES, TRANSIENT_DEPTH}[below(w, 3)];
    const tbdr_region color =
                          region_in(w, depth_texture == DEPTH_SAMPLES ? COLOR_SAMPLES : COLOR, layer, area),
                      depth = region_in(w, depth_texture, layer, area),
                      resolved = region_in(w, COLOR, layer, area);
    tbdr_render_pass_desc pass = {.colors[0] = {color.texture, .layer = color.layer, .clear = {1, 0, 0, 1}},
                                  .depth = {depth.texture, .layer = depth.layer},
                                  .area = area};
    pass.colors[0].load = (tbdr_load_op)below(w, 3);
    pass.colors[0].store = (tbdr_store_op)(below(w, 4) == 0);
    pass.depth.store = pass.depth.stencil_store = TBDR_STORE_DISCARD;
    if (depth_texture != TRANSIENT_DEPTH) {
        pass.depth.load = (tbdr_load_op)below(w, 3);
        pass.depth.stencil_load = (tbdr_load_op)below(w, 3);
        pass.depth.store = (tbdr_store_op)below(w, 2);
        pass.depth.stencil_store = (tbdr_store_op)below(w, 2);
    }
    if (depth_texture == DEPTH_SAMPLES && below(w, 2))
        pass.colors[0].resolve = (tbdr_resolve_target){resolved.texture, .layer = resolved.layer};
    tbdr_begin_render_pass(w->device, &pass);
    record_commands(w, area);
    tbdr_end_render_pass(w->device);
}

static tbdr_blit_box box_of(tbdr_region r) {
    return (tbdr_blit_box){r.texture, 0, {r.x, r.y, r.layer}, {r.x + r.width, r.y + r.height, r.layer + 1}};
}

static void take_step(world *w) {
    static const tbdr_rect all = {0, 0, WIDTH, HEIGHT};
    const uint32_t layer = below(w, LAYERS), texture = below(w, TRANSIENT_DEPTH),
                   aspects = some_aspects(w, texture);
    const tbdr_rect rect = some_rect(w, all), other_rect = some_rect(w, all);
    const tbdr_region from = region_in(w, texture, layer, rect), to = region_in(w, texture, !layer, rect),
                      color = region_in(w, COLOR, layer, rect),
                      samples = region_in(w, COLOR_SAMPLES, layer, rect);
    const tbdr_blit_desc blit = {NULL, box_of(color), box_of(region_in(w, OTHER_COLOR, layer, other_rect)),
                                 .filter = (tbdr_filter)below(w, 2)};
    const tbdr_buffer_texels rows = {w->staging, .aspect = aspects};
    const tbdr_clear_value value = some_value(w);
    switch (below(w, 10)) {
    case 0: tbdr_copy_texture_aspects(w->device, NULL, &from, &to, aspects); break;
    case 1: tbdr_fill_texture(w->device, NULL, &to, aspects, &value); break;
    case 2: tbdr_resolve_texture(w->device, NULL, &samples, &color); break;
    case 3: tbdr_blit_texture(w->device, &blit); break;
    case 4:
        if (texture > DEPTH) break;
        tbdr_begin_copy_pass(w->device, NULL);
        tbdr_copy_texture_to_buffer(w->device, NULL, &from, &rows);
        tbdr_copy_buffer_to_texture(w->device, NULL, &rows, &to);
        tbdr_end_copy_pass(w->device);
        break;
    default: render(w, layer, rect);
    }
    assert_device_ok(w->device);
}

typedef struct outcome {
    tbdr_frame_stats *stats;
    test_image images[TRANSIENT_DEPTH * LAYERS];
    uint64_t samples_passed[QUERIES];
} outcome;

static outcome run_frame(uint32_t seed, tbdr_profile profile, bool fast, uint32_t viewed) {
    const tbdr_device_desc desc = {
        .profile = profile, .threads = 1 + fast, .general_paths_only = !fast, .poison = seed % 2};
    world w = {.device = test_device(&desc), .random = {seed}, .viewed = viewed};
    make_textures(&w);
    make_geometry(&w);
    for (uint32_t step = 0; step < STEPS; step++) take_step(&w);
    outcome result = {.stats = test_copy_stats(w.device)};
    for (uint32_t i = 0; i < TEST_COUNT_OF(result.images); i++)
        result.images[i] = test_read_image(w.device, w.textures[i / LAYERS], 0, i % LAYERS);
    tbdr_read_buffer(w.device, w.results, 0, result.samples_passed, sizeof result.samples_passed);
    tbdr_destroy_device(w.device);
    return result;
}

static void free_outcome(outcome *result) {
    free(result->stats);
    for (size_t i = 0; i < TEST_COUNT_OF(result->images); i++) test_free_image(&result->images[i]);
}

TEST(mixed_commands_leave_the_same_texels_everywhere_and_cost_the_same_through_views) {
    for (uint32_t seed = 0; seed < test_seed_count(6); seed++) {
        outcome first = run_frame(seed, rig_profiles[0], false, 0);
        for (size_t n = 0; n < TEST_COUNT_OF(rig_profiles); n++) {
            char what[64];
            snprintf(what, sizeof what, "seed %u on device %u", seed, (unsigned)n);
            outcome both[2] = {run_frame(seed, rig_profiles[n], false, 0),
                               run_frame(seed, rig_profiles[n], true, seed % 2 ? 0x2a : 0x15)};
            assert_stats_equal(both[1].stats, both[0].stats, what);
            assert_int_equal(both[1].stats->peak_footprint_bytes, both[0].stats->peak_footprint_bytes);
            for (outcome *result = both; result < both + 2; result++) {
                for (size_t i = 0; i < TEST_COUNT_OF(first.images); i++)
                    assert_images_match(&result->images[i], &first.images[i], 0, what);
                assert_memory_equal(result->samples_passed, first.samples_passed,
                                    sizeof first.samples_passed);
                free_outcome(result);
            }
        }
        free_outcome(&first);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mixed_commands_leave_the_same_texels_everywhere_and_cost_the_same_through_views),
    };
    return RUN_TESTS(tests, argc, argv);
}
