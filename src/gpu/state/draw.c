#include "state/draw.h"

#include <math.h>

#include "shader/spirv/shader.h"

/* The bits of -0 would not sort as a depth. */
void set_depth_range(dynamic_state *dynamic, float min_depth, float max_depth) {
    dynamic->min_depth = fabsf(min_depth);
    dynamic->max_depth = fabsf(max_depth);
    dynamic->lowest_depth = fminf(dynamic->min_depth, dynamic->max_depth);
    dynamic->highest_depth = fmaxf(dynamic->min_depth, dynamic->max_depth);
}

/* Geometry is not clipped to the viewport's sides, so the viewport also acts as a scissor. */
static void fit_viewport(draw_state *state) {
    const dynamic_state *const dynamic = &state->dynamic;
    const uint32_t scissor_min[2] = {dynamic->scissor.x, dynamic->scissor.y};
    const uint32_t scissor_size[2] = {dynamic->scissor.width, dynamic->scissor.height};
    for (uint32_t axis = 0; axis < 2; axis++) {
        const float origin = dynamic->viewport_origin[axis], size = dynamic->viewport_size[axis];
        state->screen_scale[axis] = size * (axis == 0 ? 0.5f : -0.5f) * (float)SUBPIXELS;
        state->screen_offset[axis] = (origin + size * 0.5f) * (float)SUBPIXELS;
        const float low = size < 0 ? origin + size : origin, high = size < 0 ? origin : origin + size;
        state->bounds.min[axis] = max_i32((int32_t)ceilf(low - 0.5f), (int32_t)scissor_min[axis]);
        state->bounds.max[axis] =
            min_i32((int32_t)ceilf(high - 0.5f), (int32_t)(scissor_min[axis] + scissor_size[axis])) - 1;
    }
}

static bool component_blends(const tbdr_blend_component *blend) {
    return blend->src != TBDR_FACTOR_ONE || blend->dst != TBDR_FACTOR_ZERO || blend->op != TBDR_BLEND_ADD;
}

static void fit_color(draw_state *state, uint32_t slot, const texture *target) {
    const tbdr_color_target *const desc = &state->pipeline->desc.colors[slot];
    const uint32_t present = (uint32_t)low_bits(target->format->info.channels),
                   written = desc->write_mask & present;
    if (written == 0) return;
    color_write *const write = &state->colors[slot];
    format_channel_bits(target->desc.format, written, write->word_bits);
    write->blends = component_blends(&desc->blend.color) || component_blends(&desc->blend.alpha);
    write->every_channel = written == present;
    write->replaces = !write->blends && write->every_channel;
    for (uint32_t c = 0; c < 4; c++)
        write->constant[c] =
            clamp_for_blending(target->format, c, f32x8_splat(state->dynamic.blend_constant[c]))[0];
    state->blends |= write->blends;
    state->blends_two_colors |=
        needs_second_color(&desc->blend.color) || needs_second_color(&desc->blend.alpha);
    write->first_row = 4 * output_for_slot(&state->pipeline->desc, slot);
    FOR_EACH_BIT (earlier, state->color_slots)
        state->shares_outputs |= state->colors[earlier].first_row == write->first_row;
    state->color_slots |= 1u << slot;
    state->channels |= written << 4 * slot;
    state->output_rows = tbdr_with_rows(state->output_rows, write->first_row, 4);
}

static void want_rows_if(bool wanted, tbdr_row_set *rows, uint32_t first, uint32_t count) {
    if (wanted) *rows = tbdr_with_rows(*rows, first, count);
}

static void fit_position_shader(draw_state *state) {
    const render_pipeline *const pipeline = state->pipeline;
    const uint32_t flags = pipeline->position.run ? pipeline->position.flags : pipeline->vertex.flags;
    tbdr_row_set *const rows = &state->position_rows;
    state->position_flags = flags;
    want_rows_if(true, rows, TBDR_ROW_POSITION, 4);
    want_rows_if(flags & TBDR_WRITES_POINT_SIZE, rows, TBDR_ROW_POINT_SIZE, 1);
    want_rows_if(flags & TBDR_WRITES_CLIP_DISTANCES, rows, TBDR_ROW_CLIP_DISTANCES, TBDR_MAX_DISTANCES);
    want_rows_if(flags & TBDR_WRITES_CULL_DISTANCES, rows, TBDR_ROW_CULL_DISTANCES, TBDR_MAX_DISTANCES);
}

/* With one sample, the centre, the centroid and the sample are all one place. */
static void fit_varyings(draw_state *state, const render_pass *pass) {
    const tbdr_render_pipeline_desc *const desc = &state->pipeline->desc;
    bool per_sample = desc->sample_shading || (state->pipeline->fragment.flags & TBDR_PER_SAMPLE);
    for (const tbdr_varying *v = desc->varyings; v < &desc->varyings[TBDR_MAX_VARYINGS]; v++) {
        if (v->components == 0) continue;
        per_sample |= v->sample;
        state->moves_varyings |= v->noperspective || (v->centroid && pass->samples > 1);
    }
    state->shades_samples = per_sample && pass->samples > 1;
    state->moves_varyings |= state->shades_samples;
}

static void fit_fragment_shader(draw_state *state, const render_pass *pass) {
    const tbdr_render_pipeline_desc *const desc = &state->pipeline->desc;
    FOR_EACH_BIT (slot, pass->slots & COLOR_SLOT_BITS)
        fit_color(state, (uint32_t)slot, pass->attachments[slot].surface.texture);
    fit_varyings(state, pass);
    const uint32_t flags = state->pipeline->fragment.flags;
    const bool tests_early = flags & TBDR_EARLY_TESTS,
               covers_by_alpha = desc->alpha_to_coverage && pass->samples > 1;
    const bool drops_samples = covers_by_alpha || (flags & (TBDR_DISCARDS | TBDR_WRITES_SAMPLE_MASK));
    state->takes_shader_depth =
        (flags & TBDR_WRITES_DEPTH) && !tests_early && (pass->slots >> DEPTH_SLOT & 1);
    /* SPIR-V keeps Vulkan's rule: only a clamp holds the shader's depth to the viewport's range. */
    if (state->takes_shader_depth && spirv_info(desc->fragment) && !desc->depth.clamp) {
        state->dynamic.lowest_depth = 0;
        state->dynamic.highest_depth = 1;
    }
    want_rows_if(covers_by_alpha, &state->output_rows, 3, 1);
    want_rows_if(state->takes_shader_depth, &state->output_rows, TBDR_ROW_FRAG_DEPTH, 1);
    want_rows_if(flags & TBDR_WRITES_SAMPLE_MASK, &state->output_rows, TBDR_ROW_SAMPLE_MASK, 1);
    want_rows_if(state->blends_two_colors, &state->output_rows, TBDR_ROW_SECOND_COLOR, 4);
    state->reads_tile = flags & TBDR_READS_TILE;
    state->writes_memory = program_writes_memory(&state->pipeline->fragment);
    state->borrows_unit = state->writes_memory || program_has_images(&state->pipeline->fragment);
    state->shades_hidden = state->takes_shader_depth || (state->writes_memory && !tests_early);
    /* A shader that reads the tile must see the depth and stencil from before its own fragment. */
    state->tests_late =
        !tests_early && (drops_samples || state->shades_hidden ||
                         (state->reads_tile && (desc->depth.write || state->pipeline->writes_stencil)));
    state->trims_late = tests_early && drops_samples && state->color_slots != 0;
    if (state->color_slots != 0 || state->tests_late || state->writes_memory)
        state->fragment = &state->pipeline->fragment;
}

void draw_state_init(draw_state *state, const render_pass *pass, const render_pipeline *pipeline,
                     const dynamic_state *dynamic) {
    const tbdr_render_pipeline_desc *const desc = &pipeline->desc;
    *state = (draw_state){
        .pipeline = pipeline,
        .dynamic = *dynamic,
        .tests_depth = desc->depth.compare != TBDR_COMPARE_NONE && desc->depth.compare != TBDR_COMPARE_ALWAYS,
        .counts_samples = dynamic->query && pass->samples > 1,
        .biases_depth = desc->depth.bias != 0 || desc->depth.bias_slope_scale != 0,
        .masks_samples = (desc->masked_samples & low_bits(pass->samples)) != 0,
    };
    state->uses_depth = state->tests_depth || desc->depth.write;
    fit_viewport(state);
    fit_position_shader(state);
    if (pipeline->fragment.run) fit_fragment_shader(state, pass);
}
