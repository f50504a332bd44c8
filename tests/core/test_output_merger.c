/* Blending and depth bias against WebGPU's formulas, in the cases where llvmpipe cannot be the judge. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/random_drawing.h"
#include "support/texel_reference.h"

typedef struct blend_inputs {
    double source[4], stored[4], constant[4];
    double largest_factor;
} blend_inputs;

static double factor_value(tbdr_blend_factor factor, double by_default, const blend_inputs *in, int c) {
    switch (factor) {
    case TBDR_FACTOR_DEFAULT: return by_default;
    case TBDR_FACTOR_ZERO: return 0;
    case TBDR_FACTOR_ONE: return 1;
    case TBDR_FACTOR_SRC: return in->source[c];
    case TBDR_FACTOR_ONE_MINUS_SRC: return 1 - in->source[c];
    case TBDR_FACTOR_SRC_ALPHA: return in->source[3];
    case TBDR_FACTOR_ONE_MINUS_SRC_ALPHA: return 1 - in->source[3];
    case TBDR_FACTOR_DST: return in->stored[c];
    case TBDR_FACTOR_ONE_MINUS_DST: return 1 - in->stored[c];
    case TBDR_FACTOR_DST_ALPHA: return in->stored[3];
    case TBDR_FACTOR_ONE_MINUS_DST_ALPHA: return 1 - in->stored[3];
    case TBDR_FACTOR_SRC_ALPHA_SATURATED: return c == 3 ? 1 : fmin(in->source[3], 1 - in->stored[3]);
    case TBDR_FACTOR_CONSTANT: return in->constant[c];
    default: return 1 - in->constant[c];
    }
}

static double blended(const tbdr_color_target *target, const blend_inputs *in, int c) {
    if (target->write_mask && !(target->write_mask >> c & 1)) return in->stored[c];
    const tbdr_blend_component *how = c == 3 ? &target->blend.alpha : &target->blend.color;
    double source = in->source[c] * fmin(factor_value(how->src, 1, in, c), in->largest_factor);
    double stored = in->stored[c] * fmin(factor_value(how->dst, 0, in, c), in->largest_factor);
    switch (how->op) {
    case TBDR_BLEND_ADD: return source + stored;
    case TBDR_BLEND_SUBTRACT: return source - stored;
    case TBDR_BLEND_REVERSE_SUBTRACT: return stored - source;
    case TBDR_BLEND_MIN: return fmin(in->source[c], in->stored[c]);
    default: return fmax(in->source[c], in->stored[c]);
    }
}

static bool is_named(tbdr_format format, const char *part) {
    return strstr(tbdr_get_format_info(format)->name, part);
}

/* A normalised format clamps what goes into a blend, and what comes out. So does extended-range alpha. */
static double clamped_for(tbdr_format format, uint32_t channel, double value) {
    if (is_named(format, "snorm")) return fmin(fmax(value, -1), 1);
    const bool from_0_to_1 =
        tbdr_get_format_info(format)->normalized || (is_named(format, "a10-xr") && channel == 3);
    return from_0_to_1 ? fmin(fmax(value, 0), 1) : value;
}

static double within_extended_range(tbdr_format format, double value) {
    const double low = 384 / 510.0, high = (1023 - 384) / 510.0;
    if (!tbdr_get_format_info(format)->srgb) return fmin(fmax(value, -low), high);
    return fmin(fmax(value, -reference_srgb_to_linear(low)), reference_srgb_to_linear(high));
}

static void check_blend(uint32_t seed, tbdr_format format, const drawing_draw *borrowed) {
    test_random random = {seed};
    drawing *plan = drawing_new(seed % 2 ? 16 : 3, 16); /* whole tiles have a path of their own */
    plan->color_formats[0] = format;
    float color[4];
    random_floats(&random, color, 4, -0.2f, 1.2f);
    random_floats(&random, plan->clear, 4, tbdr_get_format_info(format)->has_sign ? -0.2f : 0, 1);
    drawing_draw *draw = drawing_add_draw(plan, 3);
    for (int v = 0; v < 3; v++) {
        drawing_place(plan, &draw->vertices[v], v == 1 ? 64 : 0, v == 2 ? 64 : 0, 0, 1);
        memcpy(draw->vertices[v].color, color, sizeof color);
    }
    draw->state.colors[0] = borrowed->state.colors[0];
    random_floats(&random, draw->blend_constant, 4, -0.2f, 1.2f);

    blend_inputs in = {.largest_factor = is_named(format, "snorm") ? 1 : INFINITY};
    uint8_t cleared[16];
    tbdr_encode_texels(format, plan->clear, 1, cleared);
    reference_decode(format, cleared, in.stored);
    for (uint32_t c = 0; c < 4; c++) {
        in.source[c] = clamped_for(format, c, color[c]);
        in.constant[c] = clamped_for(format, c, draw->blend_constant[c]);
    }
    drawing_result result = drawing_render(plan, NULL);
    for (uint32_t c = 0; c < tbdr_get_format_info(format)->channels; c++) {
        double expected = clamped_for(format, c, blended(&draw->state.colors[0], &in, (int)c));
        if (format == TBDR_FORMAT_RG11B10FLOAT) expected = fmax(expected, 0);
        if (is_named(format, "-xr")) expected = within_extended_range(format, expected);
        double actual = test_texel(&result.images[0][0], 2, 9, 0)[c];
        /* Before it is rounded, the blend may be off by a float's rounding, or by the error of sRGB's curve.
         */
        double slack = tbdr_get_format_info(format)->srgb ? 1e-4 : 1e-6;
        double nearest = fmin(fmax(actual, expected - slack), expected + slack);
        if (!(reference_steps_between(format, c, actual, nearest) < 0.51))
            test_fail("seed %u, %s: channel %u is %g, not %g", seed, tbdr_get_format_info(format)->name, c,
                      actual, expected);
    }
    drawing_free_result(&result);
    drawing_free(plan);
}

TEST(every_blend_rounds_once_in_every_format) {
    for (uint32_t seed = 0; seed < test_seed_count(14 * TBDR_FORMAT_COUNT); seed++) {
        drawing *states = random_drawing(seed, WITH_BLENDING | WITH_TARGETS);
        tbdr_format format = (tbdr_format)(seed / 2 % TBDR_FORMAT_COUNT);
        /* A shared exponent rounds its channels together, which test_formats.c checks. */
        const bool checked = reference_blends(format) && format != TBDR_FORMAT_RGB9E5UFLOAT;
        for (uint32_t i = 0; checked && i < states->draw_count; i++)
            check_blend(seed + 2 * i, format, &states->draws[i]);
        drawing_free(states);
    }
}

/* The depth of the first pixel of a 16x16 ramp that rises by 1/64 a pixel from `left`. */
static double biased_depth(tbdr_format format, float left, tbdr_depth_state state, float max_depth) {
    drawing *plan = drawing_new(16, 16);
    plan->has_depth = true;
    plan->depth_format = format;
    drawing_draw *draw = drawing_add_fill(plan, plan->clear, 0);
    for (int v = 0; v < 6; v++)
        draw->vertices[v].position[2] = left + (draw->vertices[v].uv[0] * 16 - 0.5f) / 64;
    draw->state.depth = state;
    draw->state.depth.write = true;
    memcpy(draw->viewport, (const float[6]){0, 0, 16, 16, 0, max_depth}, sizeof draw->viewport);
    drawing_result result = drawing_render(plan, NULL);
    double depth = result.images[0][DRAWING_DEPTH].rgba[0];
    drawing_free_result(&result);
    drawing_free(plan);
    return depth;
}

TEST(depth_bias_is_steps_of_the_format_plus_some_of_the_slope) {
    const tbdr_format narrow = TBDR_FORMAT_DEPTH16UNORM, wide = TBDR_FORMAT_DEPTH24PLUS_STENCIL8,
                      real = TBDR_FORMAT_DEPTH32FLOAT;
    const tbdr_depth_state steps = {.bias = 1000};
    assert_near(biased_depth(narrow, 0.5f, steps, 1), 0.5 + 1000 / 65535.0, 0x1p-16);
    assert_near(biased_depth(wide, 0.5f, steps, 1), 0.5 + 1000 * 0x1p-24, 0x1p-23);
    /* A float's step is that of the triangle's largest depth: here about 0.37, and then 0.62. */
    assert_near(biased_depth(real, 0.125f, steps, 1), 0.125 + 1000 * 0x1p-25, 0x1p-24);
    assert_near(biased_depth(real, 0.375f, steps, 1), 0.375 + 1000 * 0x1p-24, 0x1p-24);
    assert_near(biased_depth(real, 0.5f, (tbdr_depth_state){.bias_slope_scale = -3}, 1), 0.5 - 3 / 64.0,
                1e-7);
    assert_near(biased_depth(real, 0.5f, (tbdr_depth_state){.bias_slope_scale = 3, .bias_clamp = 0.01f}, 1),
                0.51, 1e-7);
    /* It never leaves the viewport's range. */
    assert_near(biased_depth(real, 0.5f, (tbdr_depth_state){.bias_slope_scale = 100}, 0.5f), 0.5, 0);
}

/* Layers of one colour each, which is often one that a product with 0 would not drop. The picture has tiles
 * that one triangle covers, and tiles that it does not. */
static drawing *awkward_layers(uint32_t seed) {
    static const float values[] = {0, -0.0f, 1, -3, 0.3f, 0.7f, 1e30f, INFINITY, -INFINITY, NAN};
    static const tbdr_blend_factor factors[] = {TBDR_FACTOR_ZERO, TBDR_FACTOR_ONE, TBDR_FACTOR_SRC_ALPHA,
                                                TBDR_FACTOR_ONE_MINUS_SRC_ALPHA};
    static const tbdr_format formats[] = {TBDR_FORMAT_RGBA8UNORM, TBDR_FORMAT_RGBA8UNORM_SRGB,
                                          TBDR_FORMAT_RGBA16FLOAT, TBDR_FORMAT_RGBA32FLOAT};
    test_random random = {seed};
    drawing *plan = drawing_new(32, 32);
    plan->color_formats[0] = formats[seed % TEST_COUNT_OF(formats)];
    plan->samples = plan->color_formats[0] != TBDR_FORMAT_RGBA32FLOAT && random_one_in(&random, 4) ? 4 : 1;
    for (int layer = 0; layer < 2; layer++) {
        float color[4];
        for (int c = 0; c < 4; c++) color[c] = RANDOM_PICK(&random, values);
        drawing_draw *draw = drawing_add_fill(plan, color, 0.5f);
        draw->state.varyings[0].flat = true;
        tbdr_blend *blend = &draw->state.colors[0].blend;
        tbdr_blend_factor *chosen[] = {&blend->color.src, &blend->color.dst, &blend->alpha.src,
                                       &blend->alpha.dst};
        for (int i = 0; i < 4 * layer; i++) *chosen[i] = RANDOM_PICK(&random, factors);
    }
    return plan;
}

/* The stencil after a draw that replaces 0x35 with 0xca where they are equal under the read mask. */
static float stencil_after(uint32_t read_mask, uint32_t write_mask) {
    drawing *plan = drawing_new(4, 4);
    plan->has_depth = true;
    plan->depth_format = TBDR_FORMAT_DEPTH24PLUS_STENCIL8;
    plan->stencil_clear = 0x35;
    drawing_draw *draw = drawing_add_fill(plan, (float[4]){1, 1, 1, 1}, 0.5f);
    const tbdr_stencil_face face = {.compare = TBDR_COMPARE_EQUAL, .pass = TBDR_STENCIL_REPLACE};
    draw->state.stencil =
        (tbdr_stencil_state){.front = face, .back = face, .read_mask = read_mask, .write_mask = write_mask};
    draw->stencil_reference = 0xca;
    drawing_result result = drawing_render(plan, NULL);
    const float stencil = test_texel(&result.images[0][DRAWING_DEPTH], 1, 1, 0)[1];
    drawing_free_result(&result);
    drawing_free(plan);
    return stencil;
}

TEST(a_stencil_mask_of_zero_can_be_said_and_0_is_still_the_default) {
    assert_near(stencil_after(0, 0), 0x35, 0);
    assert_near(stencil_after(TBDR_STENCIL_MASK_ZERO, 0), 0xca, 0);
    assert_near(stencil_after(TBDR_STENCIL_MASK_ZERO, ~0u), 0xca, 0);
    assert_near(stencil_after(TBDR_STENCIL_MASK_ZERO, 0x0f), 0x3a, 0);
    assert_near(stencil_after(TBDR_STENCIL_MASK_ZERO, TBDR_STENCIL_MASK_ZERO), 0x35, 0);
}

TEST(blends_by_alpha_give_the_general_bits_whatever_the_values) {
    for (uint32_t seed = 0; seed < test_seed_count(400); seed++) {
        drawing *plan = awkward_layers(seed);
        drawing_result actual = drawing_render(plan, NULL);
        drawing_result expected = drawing_render(plan, &(tbdr_device_desc){.general_paths_only = true});
        char what[32];
        snprintf(what, sizeof what, "seed %u", seed);
        assert_same_pictures(&actual, &expected, what);
        if (memcmp((void *)actual.images[0][0].rgba, (void *)expected.images[0][0].rgba,
                   sizeof(float[4]) * plan->width * plan->height * plan->samples) != 0)
            test_fail("%s: a zero has the wrong sign", what);
        drawing_free_result(&actual);
        drawing_free_result(&expected);
        drawing_free(plan);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_blend_rounds_once_in_every_format),
        cmocka_unit_test(a_stencil_mask_of_zero_can_be_said_and_0_is_still_the_default),
        cmocka_unit_test(blends_by_alpha_give_the_general_bits_whatever_the_values),
        cmocka_unit_test(depth_bias_is_steps_of_the_format_plus_some_of_the_slope),
    };
    return RUN_TESTS(tests, argc, argv);
}
