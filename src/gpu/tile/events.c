#include "tile/events.h"

#include "tile/resolve.h"

tbdr_tile_event describe_tile(const tile_memory *tile, const tile_render *render) {
    const uint32_t *const starts = &render->parameters->list_starts.items[tile->index];
    return (tbdr_tile_event){.index = tile->index,
                             .x = tile->inside.x,
                             .y = tile->inside.y,
                             .width = tile->inside.width,
                             .height = tile->inside.height,
                             .view = tile->view,
                             .triangle_count = starts[1] - starts[0],
                             .last = render->last,
                             .memory = tile};
}

static tbdr_triangle_event describe_listed(const tile_list *list, uint32_t triangle) {
    return describe_triangle(chunk_of(list, triangle), place_in_chunk(list, triangle));
}

void tell_triangle(const fragment_stage *stage, uint32_t triangle) {
    const tbdr_triangle_event event = describe_listed(stage->list, triangle);
    stage->core->observer->tile_triangle(stage->core->observer->user, &event);
}

tbdr_group_event describe_group(const fragment_stage *stage, const quad_run *run, size_t group,
                                tbdr_triangle_event triangles[2]) {
    const tile_memory *const tile = stage->tile;
    const uint8_t live = stage->core->run.live[group], present = stage->core->run.present[group];
    tbdr_group_event event = {.stage = TBDR_STAGE_FRAGMENT,
                              .shader = run->draw->state->fragment->name,
                              .live = live,
                              .helpers = present & ~live,
                              .info = program_info(run->draw->state->fragment)};
    for (uint32_t lane = 0; lane < TBDR_LANES; lane++) {
        const uint32_t half = lane / QUAD_LANES, quad = run->quads[2 * group + half].quad;
        event.x[lane] = tile->rect.x + quad_x(tile, quad) + lane % 2;
        event.y[lane] = tile->rect.y + quad_y(tile, quad) + lane / 2 % 2;
        event.z[lane] = tile->view;
        if (lane % QUAD_LANES != 0 || !(present >> lane & 1)) continue;
        triangles[half] = describe_listed(stage->list, run->triangles[2 * group + half]);
        event.triangles[half] = &triangles[half];
    }
    return event;
}

static float depth_as_float(const tile_memory *tile, int32_t depth) {
    const float scale = tile->depth_scale;
    return scale == 0 ? float_of_bits(depth) : (float)depth / scale;
}

void tell_quad(const fragment_stage *stage, const draw_state *state, const incoming_quad *incoming,
               test_results results, sample_mask discarded, bool deferred) {
    const tile_memory *const tile = stage->tile;
    const tbdr_triangle_event triangle = describe_listed(stage->list, incoming->triangle);
    tbdr_quad_event event = {.triangle = &triangle,
                             .x = tile->rect.x + quad_x(tile, incoming->quad),
                             .y = tile->rect.y + quad_y(tile, incoming->quad),
                             .covered = (uint16_t)(incoming->covered | discarded),
                             .discarded = (uint16_t)discarded,
                             .failed_stencil = (uint16_t)results.failed_stencil,
                             .failed_depth = (uint16_t)results.failed_depth,
                             .passed = (uint16_t)results.passed,
                             .deferred = deferred};
    const int32_t *const stored = depth_plane(tile, 0);
    FOR_EACH_BIT (pixel, pixels_of_samples(event.covered)) {
        const uint32_t bit = lowest_bit(event.covered & samples_of_pixels(1u << pixel));
        event.depth[pixel] = depth_as_float(tile, incoming->depths.of[bit]);
        event.stored_depth[pixel] =
            state->uses_depth ? depth_as_float(tile, stored[sample_place(tile, incoming->quad, bit)]) : NAN;
    }
    stage->core->observer->quad(stage->core->observer->user, &event);
}

/* ---- An observer's look into tile memory ---- */

/* Attachments are listed by slot, and then the resolve targets by slot. False if there is no such one. */
static bool find_texels(const tile_memory *tile, uint32_t attachment, uint32_t sample, uint32_t *slot,
                        texel_planes *texels) {
    for (uint32_t place = 0; place < 2 * ATTACHMENT_SLOTS; place++) {
        const bool resolved = place >= ATTACHMENT_SLOTS;
        *slot = place % ATTACHMENT_SLOTS;
        if (!(tile->pass->slots >> *slot & 1) ||
            (resolved && !tile->pass->attachments[*slot].resolve.texture) || attachment-- != 0)
            continue;
        if (sample >= (resolved ? 1 : tile->samples)) return false;
        *texels = resolved ? resolve_samples(tile, *slot) : tile_texels(tile, *slot, sample, UINT32_MAX);
        return true;
    }
    return false;
}

tbdr_error tbdr_read_tile(const tbdr_tile_event *event, uint32_t attachment, uint32_t sample, float *rgba) {
    if (!event || !event->memory || !rgba) return TBDR_ERROR_NULL_ARGUMENT;
    const tile_memory *const tile = event->memory;
    const uint32_t left = event->x - tile->rect.x, top = event->y - tile->rect.y;
    uint32_t slot;
    texel_planes texels;
    if ((uint64_t)left + event->width > tile->rect.width ||
        (uint64_t)top + event->height > tile->rect.height ||
        !find_texels(tile, attachment, sample, &slot, &texels))
        return TBDR_ERROR_OUT_OF_RANGE;
    const format_layout *const format = &format_layouts[tile->formats[slot]];
    const size_t texel_bytes = format->info.block_bytes;
    uint8_t packed[MAX_TILE_PIXELS * 16];
    size_t count = 0;
    for (uint32_t y = top; y < top + event->height; y++)
        for (uint32_t x = left; x < left + event->width; x++, count++)
            for (size_t word = 0; word < format_words(format); word++)
                memcpy(&packed[count * texel_bytes + 4 * word],
                       &texels.first[word * texels.stride_words + pixel_place(tile, x, y)],
                       (size_t)min_u64(texel_bytes, 4));
    return tbdr_decode_texels(tile->formats[slot], packed, count, rgba);
}
