/* The output merger as one loop for every state, with copies of it compiled for the usual formats and each
 * blend_kind. */
#include "tile/fast/blend.h"
#include "tile/fast/depth.h"

/* One attachment's share of a run. */
typedef struct color_job {
    float *rows[4];
    const quad_coverage *quads;
    size_t first_group;
    size_t end_group;
    int32_t *planes;
    size_t plane_words;
    uint32_t samples;
    tbdr_format format;
    const color_write *write;
    const tbdr_blend *blend;
    const blend_plan *plan;
} color_job;

/* What a copy of the loop is compiled for. */
typedef struct color_mode {
    const format_layout *format; /* null for any */
    blend_kind blend;
    bool single_sample;
    bool solid; /* whole quads in a row, every channel, one sample */
} color_mode;

HOT_INLINE i32x8 load_words(const int32_t *plane, const quad_coverage quads[2], bool solid) {
    return solid ? i32x8_load(&plane[(size_t)quads[0].quad * QUAD_LANES]) : load_group(plane, quads);
}

/* One quad after the other, so that the later wins where both lie at one place. */
HOT_INLINE void store_group(int32_t *plane, const quad_coverage quads[2], i32x8 words, i32x8 mask) {
    int32_t *const first = &plane[(size_t)quads[0].quad * QUAD_LANES],
                   *const second = &plane[(size_t)quads[1].quad * QUAD_LANES];
    i32x4_store(first, (i32x4_load(first) & ~i32x8_low(mask)) | i32x8_low(words & mask));
    i32x4_store(second, (i32x4_load(second) & ~i32x8_high(mask)) | i32x8_high(words & mask));
}

HOT_INLINE f32x8x4 load_source(float *const rows[4], size_t lane, const format_layout *format, bool blends) {
    f32x8x4 source;
    UNROLLED for (uint32_t c = 0; c < 4; c++) source.v[c] =
        blends ? clamp_for_blending(format, c, f32x8_load(&rows[c][lane])) : f32x8_load(&rows[c][lane]);
    return source;
}

typedef struct blend_factors {
    lane_factor of[2][2];
} blend_factors;

HOT_INLINE blend_factors factors_of(const blend_plan *plan) {
    blend_factors factors;
    UNROLLED for (size_t i = 0; i < 4; i++) factors.of[i / 2][i % 2] =
        lane_factor_of(plan->factors[i / 2][i % 2]);
    return factors;
}

HOT_INLINE f32x8x4 blend_in_mode(const color_job *job, color_mode mode, const blend_factors *factors,
                                 const f32x8x4 *source, const i32x8x4 *words) {
    static const tbdr_blend over = TBDR_BLEND_ALPHA;
    const blend_inputs inputs = {*source, texels_decode_as(mode.format, job->format, words),
                                 job->write->constant,
                                 !mode.format && format_is_snorm(&format_layouts[job->format]), NULL};
    if (mode.blend == BLEND_BY_ALPHA)
        return blend_by_alpha(factors->of, &inputs, mode.format && mode.format->info.normalized);
    return blend_colors(mode.blend == BLEND_OVER ? &over : job->blend, &inputs);
}

HOT_INLINE i32x8x4 blend_sample(const color_job *job, color_mode mode, const blend_factors *factors,
                                const f32x8x4 *source, const int32_t *planes, const quad_coverage quads[2],
                                uint32_t word_count) {
    i32x8x4 words;
    for (uint32_t word = 0; word < word_count; word++)
        words.v[word] =
            load_words(planes + (size_t)word * job->samples * job->plane_words, quads, mode.solid);
    const f32x8x4 color = blend_in_mode(job, mode, factors, source, &words);
    return texels_encode_as(mode.format, job->format, &color);
}

HOT_INLINE void write_groups(const color_job *shared_job, color_mode mode) {
    const color_job job = *shared_job;
    const format_layout *const format = mode.format ? mode.format : &format_layouts[job.format];
    const uint32_t word_count = format_words(format), samples = mode.single_sample ? 1 : job.samples;
    const bool blends = mode.blend != BLEND_NONE;
    const blend_factors factors = factors_of(job.plan);
    const i32x8 first_sample_bits = (i32x8){1, 2, 4, 8, 1, 2, 4, 8} << COVERAGE_SAMPLES_SHIFT;
    for (size_t group = job.first_group; group < job.end_group; group++) {
        const quad_coverage quads[2] = {job.quads[2 * group], job.quads[2 * group + 1]};
        const i32x8 quad_lanes =
            i32x8_join(i32x8_low(i32x8_splat(word_at((const uint8_t *)&job.quads[2 * group]))),
                       i32x8_low(i32x8_splat(word_at((const uint8_t *)&job.quads[2 * group + 1]))));
        const f32x8x4 source = load_source(job.rows, group * TBDR_LANES, format, blends);
        i32x8x4 words = {0};
        if (!blends) words = texels_encode_as(mode.format, job.format, &source);
        for (uint32_t sample = 0; sample < samples; sample++) {
            int32_t *const planes = job.planes + sample * job.plane_words;
            const i32x8 bits = i32x8_shift_left_by(first_sample_bits, 4 * sample),
                        covered = i32x8_equal(quad_lanes & bits, bits);
            if (blends) words = blend_sample(&job, mode, &factors, &source, planes, quads, word_count);
            for (uint32_t word = 0; word < word_count; word++) {
                int32_t *const plane = planes + (size_t)word * samples * job.plane_words;
                if (mode.solid)
                    i32x8_store(&plane[(size_t)quads[0].quad * QUAD_LANES], words.v[word]);
                else
                    store_group(plane, quads, words.v[word], covered & (int32_t)job.write->word_bits[word]);
            }
        }
    }
}

/* A solid run has no two quads at one place, so it can be blended first, in the shader's rows, and rounded
 * afterwards. Two short loops overlap far better on the host than one long one. */
HOT_INLINE void write_run(const color_job *shared_job, color_mode mode) {
    if (mode.solid && mode.blend != BLEND_NONE && mode.format) {
        const color_job job = *shared_job;
        const blend_factors factors = factors_of(job.plan);
        const int32_t *const planes = &job.planes[(size_t)job.quads[0].quad * QUAD_LANES];
        for (size_t lane = job.first_group * TBDR_LANES; lane < job.end_group * TBDR_LANES;
             lane += TBDR_LANES) {
            const f32x8x4 source = load_source(job.rows, lane, mode.format, true);
            i32x8x4 words;
            for (uint32_t word = 0; word < format_words(mode.format); word++)
                words.v[word] = i32x8_load(&planes[word * job.plane_words + lane]);
            const f32x8x4 color = blend_in_mode(&job, mode, &factors, &source, &words);
            UNROLLED for (uint32_t c = 0; c < 4; c++) f32x8_store(&job.rows[c][lane], color.v[c]);
        }
        mode.blend = BLEND_NONE;
    }
    write_groups(shared_job, mode);
}

typedef void color_writer(const color_job *job, bool solid);

#define COLOR_WRITER(name, format, blend) \
    static void name(const color_job *job, bool solid) { \
        if (solid) \
            write_run(job, (color_mode){format, blend, true, true}); \
        else if (job->samples == 1) \
            write_run(job, (color_mode){format, blend, true, false}); \
        else \
            write_run(job, (color_mode){format, blend, false, false}); \
    }
#define COLOR_WRITERS(name, format) \
    COLOR_WRITER(name##_plain, format, BLEND_NONE) \
    COLOR_WRITER(name##_over, format, BLEND_OVER) \
    COLOR_WRITER(name##_by_alpha, format, BLEND_BY_ALPHA) \
    COLOR_WRITER(name##_blended, format, BLEND_ANY) \
    static color_writer *const name[BLEND_KINDS] = {name##_plain, name##_over, name##_by_alpha, \
                                                    name##_blended};
COLOR_WRITERS(write_unorm, &format_layouts[TBDR_FORMAT_RGBA8UNORM])
COLOR_WRITERS(write_srgb, &format_layouts[TBDR_FORMAT_RGBA8UNORM_SRGB])
COLOR_WRITERS(write_halves, &format_layouts[TBDR_FORMAT_RGBA16FLOAT])
COLOR_WRITERS(write_any, NULL)

static bool fit_factor(tbdr_blend_factor factor, alpha_factor *fitted) {
    switch (factor) {
    case TBDR_FACTOR_ZERO: *fitted = (alpha_factor){0, 0}; return true;
    case TBDR_FACTOR_ONE: *fitted = (alpha_factor){1, 0}; return true;
    case TBDR_FACTOR_SRC_ALPHA: *fitted = (alpha_factor){-0.0f, 1}; return true; /* -0 + x is always x */
    case TBDR_FACTOR_ONE_MINUS_SRC_ALPHA: *fitted = (alpha_factor){1, -1}; return true;
    default: return false;
    }
}

static bool fit_sum(const tbdr_blend_component *blend, alpha_factor factors[2]) {
    return blend->op == TBDR_BLEND_ADD && fit_factor(blend->src, &factors[0]) &&
           fit_factor(blend->dst, &factors[1]);
}

static void plan_blend(blend_plan *plan, const color_write *write, const tbdr_blend *blend,
                       tbdr_format format) {
    plan->made_for = write;
    if (!write->blends)
        plan->kind = BLEND_NONE;
    else if (format_is_snorm(&format_layouts[format]) || !fit_sum(&blend->color, plan->factors[0]) ||
             !fit_sum(&blend->alpha, plan->factors[1]))
        plan->kind = BLEND_ANY;
    else
        plan->kind =
            memcmp(blend, &(tbdr_blend)TBDR_BLEND_ALPHA, sizeof *blend) == 0 ? BLEND_OVER : BLEND_BY_ALPHA;
}

/* A window's BGRA is written as RGBA with red and blue swapped, unless the blend could tell them apart. */
static tbdr_format format_to_write(tbdr_format format, blend_kind blend) {
    if (blend == BLEND_ANY) return format;
    return format == TBDR_FORMAT_BGRA8UNORM        ? TBDR_FORMAT_RGBA8UNORM
           : format == TBDR_FORMAT_BGRA8UNORM_SRGB ? TBDR_FORMAT_RGBA8UNORM_SRGB
                                                   : format;
}

static color_writer *choose_writer(tbdr_format format, blend_kind blend) {
    switch (format) {
    case TBDR_FORMAT_RGBA8UNORM: return write_unorm[blend];
    case TBDR_FORMAT_RGBA8UNORM_SRGB: return write_srgb[blend];
    case TBDR_FORMAT_RGBA16FLOAT: return write_halves[blend];
    default: return write_any[blend];
    }
}

bool fast_write_colors(fast_tile *fast, const quad_run *run, uint32_t first_group, uint32_t end_group,
                       tbdr_lane_row *outputs) {
    const draw_state *const state = run->draw->state;
    const tile_memory *const tile = &fast->tile;
    if (state->blends_two_colors) return false;
    /* A solid run is blended in the shader's rows, which spoils them for another attachment. */
    const bool solid = run->solid && tile->samples == 1 && !state->shares_outputs;
    FOR_EACH_BIT (slot, state->color_slots) {
        const color_write *const write = &state->colors[slot];
        const tbdr_blend *const blend = &state->pipeline->desc.colors[slot].blend;
        blend_plan *const plan = &fast->blends[slot];
        if (plan->made_for != write) plan_blend(plan, write, blend, tile->formats[slot]);
        const tbdr_format format = format_to_write(tile->formats[slot], plan->kind);
        tbdr_lane_row *const rows = &outputs[write->first_row];
        const uint32_t red = format == tile->formats[slot] ? 0 : 2;
        const color_job job = {{rows[red], rows[1], rows[2 - red], rows[3]},
                               run->quads,
                               first_group,
                               end_group,
                               tile->planes[slot],
                               tile->pixels,
                               tile->samples,
                               format,
                               write,
                               blend,
                               plan};
        choose_writer(job.format, plan->kind)(&job, solid && write->every_channel);
    }
    return true;
}
