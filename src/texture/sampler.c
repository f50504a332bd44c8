#include "texture/sampler.h"

#include "texture/cube.h"
#include "texture/filter.h"

/* One request on its way through the unit. */
typedef struct sampling {
    sample_point point;
    i32x8 level; /* in 256ths, from the first bound level */
    texture_unit *unit;
    const texture_binding *binding;
    tbdr_texture_request *request;
} sampling;

static memory_port port_of(const texture_binding *binding) {
    return (memory_port){binding->texture->slot, TBDR_STREAM_TEXTURE};
}

/* ---- Choosing the level ---- */

/* The square of the longer step, in texels, from a quad's first pixel to its neighbours. */
HOT_INLINE f32x8 squared_step(f32x8 u, f32x8 v, const texture_level *level) {
    const f32x8 du = (u - F32X8_QUAD_SPLAT(u, 0)) * (float)level->width,
                dv = (v - F32X8_QUAD_SPLAT(v, 0)) * (float)level->height;
    const f32x8 squares = f32x8_max(f32x8_fma(du, du, dv * dv), f32x8_splat(0));
    return f32x8_max(F32X8_QUAD_SPLAT(squares, 1), F32X8_QUAD_SPLAT(squares, 2));
}

/* Half the logarithm, in 256ths: the float's exponent, and a cubic that is exact at powers of two. */
HOT_INLINE i32x8 level_of_squared_step(f32x8 square) {
    const f32x8 m = f32x8_from_int((i32x8)square & 0x7fffff) * 0x1p-23f;
    const f32x8 mantissa =
        m * horner_step(horner_step(f32x8_splat(0.1584f * 128), m, -0.5807f * 128), m, 1.4223f * 128);
    return ((i32x8)square >> 23) * 128 - 127 * 128 + f32x8_round_to_int(mantissa);
}

HOT_INLINE i32x8 requested_level(const tbdr_texture_request *request) {
    return f32x8_round_to_int(f32x8_clamp(f32x8_load(request->level), -32, 32) * (float)FRACTION_ONE);
}

HOT_INLINE void choose_level(sampling *s, f32x8 u, f32x8 v) {
    const texture_binding *const binding = s->binding;
    const sampler_state sampler = binding->sampler;
    const int32_t last_level = sampler.base_level_only ? 0 : binding->level_count - 1;
    i32x8 level;
    if (s->request->op == TBDR_TEXTURE_SAMPLE) {
        const texture_level *const first = &binding->texture->levels[binding->first_level];
        level = level_of_squared_step(squared_step(u, v, first));
        if (s->request->biased) level += requested_level(s->request);
        /* A shadow map cannot be averaged into mips, so it is not told to have them. */
        if (last_level == 0 && !s->request->compare && (first->width | first->height) > 1)
            s->unit->counters[TBDR_COUNTER_TEXTURE_MINIFIED] +=
                count_bits(i32x8_sign_bits(FRACTION_ONE - level) & s->request->active);
    } else {
        level = requested_level(s->request);
    }
    s->point.any_nearest = !(sampler.linear_magnify && sampler.linear_minify);
    if (s->point.any_nearest)
        s->point.nearest =
            i32x8_select(i32x8_less(i32x8_splat(0), level), i32x8_splat(sampler.linear_minify - 1),
                         i32x8_splat(sampler.linear_magnify - 1));
    level = i32x8_clamp(level, i32x8_splat(0), i32x8_splat(last_level * FRACTION_ONE));
    s->level = sampler.linear_mips ? level : (level + (FRACTION_ONE / 2 - 1)) & -FRACTION_ONE;
}

/* ---- Placing the sample ---- */

HOT_INLINE void place_flat(sampling *s) {
    const tbdr_texture_request *const request = s->request;
    const f32x8 u = f32x8_load(request->coordinates[0]), v = f32x8_load(request->coordinates[1]);
    choose_level(s, u, v);
    s->point.position[0] = apply_address_mode(u, s->binding->sampler.address[0]);
    s->point.position[1] = apply_address_mode(v, s->binding->sampler.address[1]);
    s->point.layered = request->dimensions == 3;
    if (s->point.layered)
        s->point.layer = f32x8_round_to_int(f32x8_clamp(f32x8_load(request->coordinates[2]), 0,
                                                        (float)(s->binding->texture->desc.layers - 1)));
}

static void place_on_cube(sampling *s) {
    f32x8 direction[3];
    memcpy(direction, s->request->coordinates, sizeof direction);
    cube_point point;
    cube_project(direction, true, &point);
    choose_level(s, point.u, point.v);
    cube_project(direction, false, &point);
    s->point.position[0] = f32x8_clamp(point.u, 0, 1);
    s->point.position[1] = f32x8_clamp(point.v, 0, 1);
    s->point.layer = point.face;
    s->point.layered = true;
}

/* ---- Finding and billing the taps of one level ---- */

typedef struct level_taps {
    i32x8 index[4];
    i32x8 fraction[2];
} level_taps;

HOT_INLINE void bill_taps(const sampling *s, const lane_images *images, const tap_pair *x, const tap_pair *y,
                          uint32_t which_level, uint32_t active) {
    texture_unit *const unit = s->unit;
    const texture *const t = s->binding->texture;
    const footprint_lines lines = {images->first_line,
                                   images->lines_per_row,
                                   {x->at[0] >> t->line_shift_x, x->at[1] >> t->line_shift_x},
                                   {y->at[0] >> t->line_shift_y, y->at[1] >> t->line_shift_y}};
    line_window *const window = &unit->windows[s->request->slot][which_level];
    if (LIKELY(window_touch(window, &lines, active))) return;
    const footprint_lines copy = lines; /* so that the usual way keeps `lines` in registers */
    if (unit->shortcuts) {
        unit->open_windows |= 1u << (2 * s->request->slot + which_level);
        window_move_and_touch(window, unit->log, port_of(s->binding), &copy, active);
    } else {
        log_footprint(unit->log, port_of(s->binding), &copy, active);
    }
}

static void find_cube_taps(const sampling *s, const lane_images *face_zero, const tap_pair *x,
                           const tap_pair *y, uint32_t active, level_taps *taps) {
    for (uint32_t tap = 0; tap < 4; tap++) {
        i32x8 column = x->at[tap % 2], row = y->at[tap / 2], face = s->point.layer;
        cube_wrap_taps(&face_zero->size[0], &column, &row, &face);
        lane_images images = *face_zero;
        images_move_to_layer(&images, face);
        taps->index[tap] = texel_index(&images, column, row);
        log_read_lanes(s->unit->log, port_of(s->binding),
                       texel_line(s->binding->texture, &images, column, row), active);
    }
}

/* The general way, for any texture and any mix of levels. */
static void find_level_taps(const sampling *s, const i32x8 *level, uint32_t which_level, uint32_t active,
                            level_taps *taps) {
    const texture *const t = s->binding->texture;
    const texture_level *const levels = &t->levels[s->binding->first_level];
    const bool by_quad = all_lanes(i32x8_equal(*level, I32X8_QUAD_SPLAT(*level, 0)));
    lane_images images =
        by_quad ? images_by_quad(&levels[(*level)[0]], &levels[(*level)[4]]) : images_by_lane(levels, *level);
    tap_pair x = find_taps(&s->point, &images, 0), y = find_taps(&s->point, &images, 1);
    taps->fraction[0] = x.fraction;
    taps->fraction[1] = y.fraction;
    if (t->desc.kind == TBDR_TEXTURE_CUBE) {
        const lane_images face_zero = images;
        const tap_pair columns = x, rows = y;
        find_cube_taps(s, &face_zero, &columns, &rows, active, taps);
        return;
    }
    if (s->point.layered) images_move_to_layer(&images, s->point.layer);
    wrap_taps(&x, images.size[0], s->binding->sampler.address[0]);
    wrap_taps(&y, images.size[1], s->binding->sampler.address[1]);
    bill_taps(s, &images, &x, &y, which_level, active);
    UNROLLED for (uint32_t tap = 0; tap < 4; tap++) taps->index[tap] =
        texel_index(&images, x.at[tap % 2], y.at[tap / 2]);
}

/* ---- Filtering ---- */

/* Where the coarser level has no weight, the finer one stands in for it. */
HOT_INLINE i32x8 whole_level(const sampling *s, uint32_t which_level) {
    return (s->level + (which_level ? FRACTION_ONE - 1 : 0)) >> FRACTION_BITS;
}
HOT_INLINE i32x8 level_fraction(const sampling *s) { return s->level & (FRACTION_ONE - 1); }
HOT_INLINE uint32_t lanes_between_levels(const sampling *s) {
    return i32x8_sign_bits(-level_fraction(s)) & s->request->active;
}

HOT_INLINE i32x8 level_weight(const sampling *s, uint32_t which_level) {
    const i32x8 coarser = level_fraction(s) * (WEIGHT_ONE / FRACTION_ONE);
    return which_level ? coarser : WEIGHT_ONE - coarser;
}

OUT_OF_LINE static void add_fixed_level(const sampling *s, uint32_t which_level, uint32_t active,
                                        color_sums *sums) {
    const i32x8 level = whole_level(s, which_level);
    level_taps taps;
    find_level_taps(s, &level, which_level, active, &taps);
    add_fixed_taps(sums, s->binding->texture, taps.index, taps.fraction[0], taps.fraction[1],
                   level_weight(s, which_level), false);
}

static void filter_fixed(const sampling *s) {
    color_sums sums = {0};
    add_fixed_level(s, 0, s->request->active, &sums);
    if (lanes_between_levels(s)) add_fixed_level(s, 1, lanes_between_levels(s), &sums);
    store_color_sums(s->request->result, &sums);
}

/* A shortcut for filter_fixed(), where each quad has one level of a flat texture. Away from the left and
 * right edges, a row's two taps come in one load. */
HOT_INLINE void add_fixed_level_by_quad(const sampling *s, uint32_t which_level, uint32_t active,
                                        color_sums *sums) {
    const texture *const t = s->binding->texture;
    const texture_level *const levels = &t->levels[s->binding->first_level];
    const i32x8 level = whole_level(s, which_level), weight = level_weight(s, which_level);
    lane_images images = images_by_quad(&levels[level[0]], &levels[level[4]]);
    if (s->point.layered) images_move_to_layer(&images, s->point.layer);
    tap_pair x = find_taps(&s->point, &images, 0), y = find_taps(&s->point, &images, 1);
    const bool at_edge =
        any_lane(x.at[0] | y.at[0] | (images.size[0] - 1 - x.at[1]) | (images.size[1] - 1 - y.at[1]));
    if (UNLIKELY(at_edge)) {
        wrap_taps(&x, images.size[0], s->binding->sampler.address[0]);
        wrap_taps(&y, images.size[1], s->binding->sampler.address[1]);
    }
    bill_taps(s, &images, &x, &y, which_level, active);
    i32x8 index[4];
    UNROLLED for (uint32_t tap = 0; tap < 4; tap++) index[tap] =
        texel_index(&images, x.at[tap % 2], y.at[tap / 2]);
    if (UNLIKELY(at_edge))
        add_fixed_taps(sums, t, index, x.fraction, y.fraction, weight, false);
    else
        add_fixed_taps(sums, t, index, x.fraction, y.fraction, weight, true);
}

HOT_INLINE void filter_fixed_by_quad(const sampling *s) {
    color_sums sums = {0};
    add_fixed_level_by_quad(s, 0, s->request->active, &sums);
    if (lanes_between_levels(s)) add_fixed_level_by_quad(s, 1, lanes_between_levels(s), &sums);
    store_color_sums(s->request->result, &sums);
}

static void fetch_texels(const texture *t, const i32x8 *index, f32x8x4 *color) {
    i32x8x4 words;
    texels_gather(t->texels, t->format->info.block_bytes, index, &words);
    texels_decode(t->desc.format, &words, color);
}

static f32x8 compare_taps(const sampling *s, const level_taps *taps) {
    const texture *const t = s->binding->texture;
    f32x8 reference = f32x8_load(s->request->reference), passed[4];
    if (t->format->info.normalized) reference = f32x8_clamp(reference, 0, 1);
    UNROLLED for (uint32_t tap = 0; tap < 4; tap++) {
        const i32x8 words = gather_words(t->texels, t->format->info.block_bytes, taps->index[tap]);
        passed[tap] = compare_depth(s->binding->sampler.compare, reference,
                                    channel_decode(t->format->channels[0], words));
    }
    return mix_taps(passed[0], passed[1], passed[2], passed[3], taps->fraction[0], taps->fraction[1]);
}

static void filter_float_level(const sampling *s, uint32_t which_level, uint32_t active, f32x8x4 *color) {
    const i32x8 level = whole_level(s, which_level);
    level_taps taps;
    find_level_taps(s, &level, which_level, active, &taps);
    if (s->request->compare) {
        *color = (f32x8x4){{compare_taps(s, &taps)}};
    } else if (!any_lane(-(taps.fraction[0] | taps.fraction[1]))) {
        fetch_texels(s->binding->texture, &taps.index[0], color);
    } else {
        f32x8x4 texels[4];
        for (uint32_t tap = 0; tap < 4; tap++)
            fetch_texels(s->binding->texture, &taps.index[tap], &texels[tap]);
        UNROLLED for (uint32_t c = 0; c < 4; c++) color->v[c] =
            mix_taps(texels[0].v[c], texels[1].v[c], texels[2].v[c], texels[3].v[c], taps.fraction[0],
                     taps.fraction[1]);
    }
}

static void filter_float(const sampling *s) {
    f32x8x4 color, coarser;
    filter_float_level(s, 0, s->request->active, &color);
    if (lanes_between_levels(s)) {
        filter_float_level(s, 1, lanes_between_levels(s), &coarser);
        UNROLLED for (uint32_t c = 0; c < 4; c++) color.v[c] =
            mix_by_fraction(color.v[c], coarser.v[c], level_fraction(s));
    }
    UNROLLED for (uint32_t c = 0; c < 4; c++) f32x8_store(s->request->result[c], color.v[c]);
}

/* ---- Loading texels ---- */

HOT_INLINE i32x8 within(i32x8 value, i32x8 count) { return ~(value >> 31) & i32x8_less(value, count); }

/* A lane that names no texel gets zeros and fetches nothing. */
static void load_texels(sampling *s) {
    tbdr_texture_request *const request = s->request;
    const texture *const t = s->binding->texture;
    const bool multisampled = t->desc.samples > 1;
    const i32x8 layer = request->dimensions == 3 ? i32x8_load(request->coordinates[2]) : i32x8_splat(0);
    i32x8 level = i32x8_load(request->level);
    i32x8 valid =
        within(level, i32x8_splat(multisampled ? (int32_t)t->desc.samples : s->binding->level_count)) &
        within(layer, i32x8_splat((int32_t)t->desc.layers));
    const i32x8 sample = multisampled ? level & valid : i32x8_splat(0);
    level = (level & valid) - sample;
    s->level = level * FRACTION_ONE;

    const texture_level *const levels = &t->levels[s->binding->first_level];
    lane_images images = any_lane(-level) ? images_by_lane(levels, level) : images_by_quad(levels, levels);
    valid &= within(i32x8_load(request->coordinates[0]), images.size[0]) &
             within(i32x8_load(request->coordinates[1]), images.size[1]);
    images_move_to_layer(&images, layer & valid);
    const i32x8 x = i32x8_load(request->coordinates[0]) & valid,
                y = i32x8_load(request->coordinates[1]) & valid;
    bill_taps(s, &images, &(tap_pair){.at = {x, x}}, &(tap_pair){.at = {y, y}}, 0,
              i32x8_sign_bits(valid) & request->active);

    const i32x8 index = texel_index(&images, x, y + sample * images.size[1]);
    f32x8x4 color;
    if (format_is_compressed(t->format)) {
        color_sums sums = {0};
        add_fixed_taps(&sums, t, (i32x8[4]){index, index, index, index}, i32x8_splat(0), i32x8_splat(0),
                       i32x8_splat(WEIGHT_ONE), false);
        store_color_sums(request->result, &sums);
        memcpy(&color, request->result, sizeof color);
    } else {
        fetch_texels(t, &index, &color);
    }
    UNROLLED for (uint32_t c = 0; c < 4; c++) i32x8_store(request->result[c], (i32x8)color.v[c] & valid);
}

/* ---- Serving a request ---- */

static const char *check_request(const texture_binding *binding, const tbdr_texture_request *request) {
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

static void tell_observer(const sampling *s) {
    tbdr_sample_event event = {.texture = {s->binding->texture->memory.id},
                               .active = (uint8_t)s->request->active};
    f32x8_store(event.level,
                f32x8_from_int(s->level) * (1.0f / FRACTION_ONE) + (float)s->binding->first_level);
    s->unit->observer->sample(s->unit->observer->user, &event);
}

OUT_OF_LINE static const char *serve_any(texture_unit *unit, const texture_binding *binding,
                                         tbdr_texture_request *request) {
    const char *const refusal = check_request(binding, request);
    if (refusal) {
        memset(request->result, 0, sizeof request->result);
        return refusal;
    }
    sampling s;
    s.unit = unit;
    s.binding = binding;
    s.request = request;
    if (request->op == TBDR_TEXTURE_LOAD) {
        load_texels(&s);
    } else {
        if (binding->texture->desc.kind == TBDR_TEXTURE_CUBE)
            place_on_cube(&s);
        else
            place_flat(&s);
        if (texture_filters_decoded(binding->texture))
            filter_fixed(&s);
        else
            filter_float(&s);
    }
    if (unit->observer && unit->observer->sample) tell_observer(&s);
    return NULL;
}

const char *texture_unit_serve(texture_unit *unit, const texture_binding *binding,
                               tbdr_texture_request *request) {
    unit->counters[TBDR_COUNTER_MEMORY_INSTRUCTIONS]++;
    unit->counters[TBDR_COUNTER_TEXTURE_SAMPLES] += count_bits(request->active);
    const texture *const t = binding->texture;
    const bool usual = t && t->decoded && t->desc.kind != TBDR_TEXTURE_CUBE &&
                       request->op == TBDR_TEXTURE_SAMPLE &&
                       !(request->biased | request->compare | binding->sampler.compare) && unit->shortcuts &&
                       !unit->observer;
    if (!usual) return serve_any(unit, binding, request);
    sampling s = {.unit = unit, .binding = binding, .request = request};
    place_flat(&s);
    filter_fixed_by_quad(&s);
    return NULL;
}

void texture_unit_end_run(texture_unit *unit, const texture_binding bindings[TBDR_MAX_TEXTURE_SLOTS]) {
    FOR_EACH_BIT (bit, unit->open_windows)
        window_close(&unit->windows[bit / 2][bit % 2], unit->log, port_of(&bindings[bit / 2]));
    unit->open_windows = 0;
}
