#include "texture/sampler.h"

#include "texture/filter.h"

HOT_INLINE i32x8 within(i32x8 value, i32x8 count) { return ~(value >> 31) & i32x8_less(value, count); }

/* A lane that names no texel gets zeros and fetches nothing. Returns each lane's level. */
HOT_INLINE i32x8 load_texels(texture_unit *unit, const texture_binding *binding,
                             tbdr_texture_request *request) {
    const texture *const t = binding->texture;
    const bool multisampled = t->desc.samples > 1;
    const i32x8 layer = request->dimensions == 3 ? i32x8_load(request->coordinates[2]) : i32x8_splat(0);
    i32x8 level = i32x8_load(request->level);
    i32x8 valid = within(level, i32x8_splat(multisampled ? (int32_t)t->desc.samples : binding->level_count)) &
                  within(layer, i32x8_splat((int32_t)t->desc.layers));
    const i32x8 sample = multisampled ? level & valid : i32x8_splat(0);
    level = (level & valid) - sample;

    const texture_level *const levels = &t->levels[binding->first_level];
    lane_images images = any_lane(-level) ? images_by_lane(levels, level) : images_by_quad(levels, levels);
    valid &= within(i32x8_load(request->coordinates[0]), images.size[0]) &
             within(i32x8_load(request->coordinates[1]), images.size[1]);
    images_move_to_layer(&images, layer & valid);
    const i32x8 x = i32x8_load(request->coordinates[0]) & valid,
                y = i32x8_load(request->coordinates[1]) & valid;
    count_sample(unit, 0, request->active);
    log_read_lanes(unit->log, (memory_port){t->slot, TBDR_STREAM_TEXTURE}, texel_line(t, &images, x, y),
                   i32x8_sign_bits(valid) & request->active);

    const i32x8 index = texel_index(&images, x, y + sample * images.size[1]);
    f32x8x4 color;
    if (format_is_compressed(t->format)) {
        sample_plan plan = {.levels[0].adjacent = true};
        i32x8_store(plan.levels[0].index[0], index);
        i32x8_store(plan.levels[0].index[2], index);
        filter_fixed(t, &plan, request->result);
        memcpy(&color, request->result, sizeof color);
    } else {
        fetch_texels(t, &index, &color);
    }
    UNROLLED for (uint32_t c = 0; c < 4; c++) i32x8_store(request->result[c], (i32x8)color.v[c] & valid);
    return level * FRACTION_ONE;
}

HOT_INLINE i32x8 sample(texture_unit *unit, const texture_binding *binding, tbdr_texture_request *request) {
    const bool cube = binding->texture->desc.kind == TBDR_TEXTURE_CUBE;
    const sample_mode mode = mode_of(binding, request);
    sample_plan plan;
    if (cube)
        place_on_cube(&plan.point, mode, binding, request);
    else
        place_flat(&plan.point, mode, binding, request, request->coordinates[0], request->coordinates[1],
                   request->coordinates[2]);
    plan_taps(&plan, mode, binding, request->active, unit->shortcuts && !cube);
    filter_sample(binding, &plan, request->compare ? request->reference : NULL, request->result);
    count_sample(unit, plan.point.minified, request->active);
    log_sample(unit->log, binding, &plan, request->active);
    return plan.point.level;
}

const char *check_texture_request(const texture_binding *binding, const tbdr_texture_request *request) {
    const texture *const t = binding->texture;
    if (!t) return "the shader reads a texture slot that is empty; bind a texture with tbdr_set_texture";
    if (request->op == TBDR_TEXTURE_LOAD) return NULL;
    if (t->desc.samples > 1)
        return "a multisampled texture cannot be sampled; resolve it, or load its texels";
    if (t->format->info.integer) return "an integer texture cannot be sampled; load its texels";
    if (t->desc.kind == TBDR_TEXTURE_CUBE && request->dimensions != 3)
        return "a cube texture is sampled with a direction of three components";
    if (request->compare != (binding->sampler.compare != TBDR_COMPARE_NONE))
        return request->compare ? "a comparison needs a sampler with a `compare` function"
                                : "a comparison sampler gives no colours; bind a sampler without `compare`";
    return NULL;
}

const char *texture_unit_serve(texture_unit *unit, const texture_binding *binding,
                               tbdr_texture_request *request) {
    const char *const refusal = check_texture_request(binding, request);
    if (refusal) {
        memset(request->result, 0, sizeof request->result);
        return refusal;
    }
    const i32x8 level = request->op == TBDR_TEXTURE_LOAD ? load_texels(unit, binding, request)
                                                         : sample(unit, binding, request);
    if (unit->observer && unit->observer->sample) {
        tbdr_sample_event event = {.texture = {binding->texture->memory.id},
                                   .active = (uint8_t)request->active};
        f32x8_store(event.level, f32x8_from_int(level) * (1.0f / FRACTION_ONE) + (float)binding->first_level);
        unit->observer->sample(unit->observer->user, &event);
    }
    return NULL;
}
