#include "texture/sampler.h"

#include "base/floats.h"
#include "texture/filter.h"
#include "texture/operands.h"
#include "texture/rules.h"
#include "texture/shortcuts.h"
#include "texture/view.h"

bool texture_allocate_for_sampling(texture *t, const tbdr_allocator *heap, bool shortcuts) {
    if (t->desc.kind == TBDR_TEXTURE_BUFFER) return true;
    return texture_allocate_texels(t, heap) &&
           (!(WITH_SHORTCUTS && shortcuts) || fast_allocate_decoded(t, heap));
}

void texture_prepare_to_sample(const texture_binding *binding, thread_pool *pool) {
    texture *const t = binding->texture;
    for (surface s = {t, binding->first_level, 0}; s.level < binding->first_level + binding->level_count;
         s.level++) {
        for (s.layer = 0; s.layer < texture_layers(t, s.level); s.layer++) {
            surface_prepare_to_read(s);
            TELL_SHORTCUT(t->decoded || t->decompressed, fast_decode_image(s, pool));
        }
    }
}

static void read_line_of(texture_unit *unit, tap texel) {
    if (!unit->first_address) unit->first_address = surface_address(texel.image, texel.x, texel.y);
    log_read_line(unit->log, texture_port(texel.image.texture), surface_line(texel.image, texel.x, texel.y));
}

/* What one lane gets. */
typedef struct lane_result {
    color value;
    chosen_level level;
} lane_result;

/* ---- Loading a single texel ---- */

/* A lane that names no texel gets zeros and fetches nothing. */
static lane_result load_lane(texture_unit *unit, const texture_binding *binding,
                             const tbdr_texture_request *request, uint32_t lane) {
    texture *const t = binding->texture;
    const tbdr_texture_instruction instruction = request->instruction;
    uint32_t at[3] = {0};
    for (uint32_t axis = 0; axis < min_u32(instruction.dimensions, 3); axis++) {
        const bool moved = instruction.has_offsets && axis < instruction_axes(t, instruction);
        at[axis] = (uint32_t)bits_of_float(request->coordinates[axis][lane]) +
                   (moved ? (uint32_t)request->offsets[axis][lane] : 0);
    }
    const uint32_t level_or_sample = (uint32_t)bits_of_float(request->level[lane]);
    const uint32_t level = t->desc.samples > 1 ? 0 : level_or_sample, sample = level_or_sample - level;
    lane_result result = {0};
    if (level >= binding->level_count || sample >= t->desc.samples) return result;
    result.level.level = (int32_t)level * FRACTION_ONE;
    const tap texel = {{t, binding->first_level + level, at[2]}, at[0], at[1], false};
    if (at[0] >= surface_level(texel.image)->width || at[1] >= surface_level(texel.image)->height ||
        at[2] >= texture_layers(t, texel.image.level))
        return result;
    const uint64_t address =
        surface_address(texel.image, at[0], at[1]) + (uint64_t)sample * t->format->info.block_bytes;
    log_read_line(unit->log, texture_port(t), (uint32_t)(address >> t->line_shift));
    unit->first_address = address;
    result.value = load_texel(texel, sample);
    return result;
}

/* ---- Sampling ---- */

static sample_taps fetch_taps(texture_unit *unit, const texture_binding *binding, uint32_t level,
                              sample_place place, tap_pattern pattern) {
    const sample_taps taps = taps_around_place(binding, level, place, pattern);
    for (uint32_t n = 0; n < 4 * slice_count(&taps); n++) {
        const tap texel = taps.at[n / 4][n / 2 % 2][n % 2];
        if (!texel.on_border) read_line_of(unit, texel);
    }
    return taps;
}

static float reference_of_lane(const tbdr_texture_request *request, uint32_t lane) {
    return request->instruction.compare ? request->reference[lane] : 0;
}

static probe_line probes_of_lane(const texture_binding *binding, const tbdr_texture_request *request,
                                 uint32_t lane) {
    if (binding->sampler.unnormalized) return (probe_line){.count = 1};
    if (request->instruction.op == TBDR_TEXTURE_SAMPLE_LEVEL)
        return (probe_line){.level = level_of_float(request->level[lane]), .count = 1};
    probe_line probes = probes_of_steps(binding, steps_of_lane(binding->texture, request, lane));
    if (request->instruction.biased) probes.level += level_of_float(request->level[lane]);
    return probes;
}

static color sample_probe(texture_unit *unit, const texture_binding *binding, sample_place place,
                          chosen_level chosen, float reference) {
    sample_footprint footprint;
    footprint.coarser_weight = chosen.level % FRACTION_ONE;
    for (uint32_t coarser = 0; coarser <= (footprint.coarser_weight != 0); coarser++)
        footprint.levels[coarser] = fetch_taps(unit, binding, (uint32_t)chosen.level / FRACTION_ONE + coarser,
                                               place, chosen.nearest ? TAPS_NEAREST : TAPS_LINEAR);
    return filter_taps(binding, &footprint, reference);
}

/* A lone probe is left as it is, since it may hold the bits of integers. */
static lane_result sample_lane(texture_unit *unit, const texture_binding *binding,
                               const tbdr_texture_request *request, uint32_t lane) {
    const probe_line probes = probes_of_lane(binding, request, lane);
    const sample_place centre = place_of_lane(binding->texture, request, lane);
    lane_result result = {.level = fit_level(binding, request->instruction, probes.level)};
    float *const sum = result.value.channels;
    for (uint32_t n = 0; n < probes.count; n++) {
        sample_place place = centre;
        place.point = probe_point(probes, centre.point, n);
        const color value =
            sample_probe(unit, binding, place, result.level, reference_of_lane(request, lane));
        for (uint32_t c = 0; c < 4; c++) sum[c] = n == 0 ? value.channels[c] : sum[c] + value.channels[c];
    }
    for (uint32_t c = 0; probes.count > 1 && c < 4; c++) sum[c] /= (float)probes.count;
    return result;
}

static lane_result gather_lane(texture_unit *unit, const texture_binding *binding,
                               const tbdr_texture_request *request, uint32_t lane) {
    const sample_taps taps =
        fetch_taps(unit, binding, 0, place_of_lane(binding->texture, request, lane), TAPS_GATHER);
    return (lane_result){.value = gather_taps(binding, &taps, gathered_channel(request->instruction),
                                              reference_of_lane(request, lane))};
}

/* It reads no texel, so it counts as no sample. */
static void answer_level_query(const texture_binding *binding, tbdr_texture_request *request) {
    FOR_EACH_BIT (lane, request->active) {
        const chosen_level chosen =
            fit_level(binding, request->instruction, probes_of_lane(binding, request, (uint32_t)lane).level);
        request->result[0][lane] = (float)chosen.level / (float)FRACTION_ONE;
        request->result[1][lane] = (float)chosen.unclamped / (float)FRACTION_ONE;
    }
}

/* ---- Serving requests ---- */

void tell_sample(const texture_unit *unit, const texture_binding *binding, uint32_t active,
                 const int32_t levels[TBDR_LANES]) {
    if (!unit->observer || !unit->observer->sample) return;
    const surface first = shown_surface((surface){binding->texture, binding->first_level, 0});
    tbdr_sample_event event = {.texture = {first.texture->memory.id}, .active = (uint8_t)active};
    FOR_EACH_BIT (lane, active)
        event.level[lane] = (float)levels[lane] / (float)FRACTION_ONE + (float)first.level;
    unit->observer->sample(unit->observer->user, &event);
}

static void tell_texels(const texture_unit *unit, texture *t, const uint64_t addresses[TBDR_LANES]) {
    tbdr_access_event event = {.memory = TBDR_MEMORY_TEXTURE,
                               .resource_label = t->memory.label,
                               .resource_address = surface_address((surface){t, 0, 0}, 0, 0),
                               .size_bytes = t->format->info.block_bytes,
                               .line_bytes = 1u << t->line_shift};
    for (uint32_t lane = 0; lane < TBDR_LANES; lane++) {
        event.addresses[lane] = addresses[lane];
        event.lanes |= (uint8_t)((addresses[lane] != 0) << lane);
    }
    unit->observer->access(unit->observer->user, &event);
}

OUT_OF_LINE static void serve_request(texture_unit *unit, const texture_binding *binding,
                                      tbdr_texture_request *request) {
    const tbdr_texture_op op = request->instruction.op;
    int32_t levels[TBDR_LANES] = {0};
    uint64_t addresses[TBDR_LANES] = {0};
    uint32_t lacking_mips = 0;
    memset(request->result, 0, sizeof request->result);
    if (op == TBDR_TEXTURE_QUERY_LEVEL) {
        answer_level_query(binding, request);
        return;
    }
    FOR_EACH_BIT (lane, request->active) {
        unit->first_address = 0;
        const lane_result result = op == TBDR_TEXTURE_LOAD ? load_lane(unit, binding, request, (uint32_t)lane)
                                   : op == TBDR_TEXTURE_GATHER
                                       ? gather_lane(unit, binding, request, (uint32_t)lane)
                                       : sample_lane(unit, binding, request, (uint32_t)lane);
        for (uint32_t c = 0; c < 4; c++) request->result[c][lane] = result.value.channels[c];
        levels[lane] = result.level.level;
        addresses[lane] = unit->first_address;
        lacking_mips |= (uint32_t)result.level.lacks_mips << lane;
    }
    count_samples(unit, 1, request->active, lacking_mips);
    tell_sample(unit, binding, request->active, levels);
    if (unit->observer && unit->observer->access) tell_texels(unit, binding->texture->shown, addresses);
}

const char *texture_unit_refuse(tbdr_texture_request *const *requests, uint32_t count, const char *why) {
    for (uint32_t i = 0; i < count; i++) memset(requests[i]->result, 0, sizeof requests[i]->result);
    return why;
}

HOT_INLINE void serve_requests(texture_unit *unit, const texture_binding *binding,
                               tbdr_texture_request *const *requests, uint32_t count) {
    if (SHORTCUT(unit->shortcuts, fast_serve_samples(unit, binding, requests, count))) return;
    for (uint32_t i = 0; i < count; i++) serve_request(unit, binding, requests[i]);
}

/* A view's swizzle comes after the border, the comparison and the filter. But a gather takes one channel
 * alone, so it must be told beforehand which. */
OUT_OF_LINE static void serve_swizzled(texture_unit *unit, const texture_binding *binding,
                                       tbdr_texture_request *const *requests, uint32_t count) {
    const tbdr_texture_instruction asked = requests[0]->instruction;
    for (uint32_t i = 0; i < count; i++)
        requests[i]->instruction = unswizzled_instruction(binding->texture, asked);
    serve_requests(unit, binding, requests, count);
    for (uint32_t i = 0; i < count; i++) {
        requests[i]->instruction = asked;
        swizzle_result(binding->texture, requests[i]);
    }
}

const char *texture_unit_serve(texture_unit *unit, const texture_binding *binding,
                               tbdr_texture_request *const *requests, uint32_t count) {
    assert(count >= 1 && count <= TBDR_RUN_GROUPS);
    const char *const refusal = texture_refusal(binding, &requests[0]->instruction);
    if (refusal) return texture_unit_refuse(requests, count, refusal);
    if (UNLIKELY(binding->texture->channel_map.changes))
        serve_swizzled(unit, binding, requests, count);
    else
        serve_requests(unit, binding, requests, count);
    return NULL;
}
