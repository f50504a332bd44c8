/* Steps that ask the run's services for texels: of textures, of storage images, and of the tile. */
#include "shader/spirv/run/interpreter.h"

/* ---- Textures ---- */

HOT_INLINE void read_rows(const interpreter *m, const operand *from, uint32_t count, uint32_t at,
                          void *rows) {
    for (size_t n = 0; n < count; n++)
        i32x8_store((uint8_t *)rows + n * GROUP_BYTES, read_lanes(m, from[n], at));
}

/* Some groups of a step, each with one of the interpreter's requests. */
typedef struct request_batch {
    const uint32_t *offsets;
    uint32_t count;
} request_batch;

/* Copies `count` operands to the rows that begin so far into each request. */
HOT_INLINE void copy_operands(interpreter *m, request_batch batch, const operand *from, uint32_t count,
                              size_t field_bytes) {
    for (size_t row = 0; row < count; row++) {
        const lanes_ref values = refer_to(m, from[row]);
        for (uint32_t n = 0; n < batch.count; n++)
            i32x8_store((uint8_t *)&m->requests[n] + field_bytes + row * GROUP_BYTES,
                        lanes_at(values, batch.offsets[n]));
    }
}

static void fill_requests(interpreter *m, const step *s, const step_details *d, request_batch batch) {
    const operand *const operands = list_of(m, d);
    tbdr_texture_instruction instruction = d->texture;
    instruction.slot = slot_at(m, s, d, batch.offsets[0]);
    instruction.sampler +=
        (uint8_t)element_at(m, operands[TEXTURE_SAMPLER_ELEMENT], d->sampler_extent, batch.offsets[0]);
    for (uint32_t n = 0; n < batch.count; n++) {
        m->requests[n].instruction = instruction;
        m->requests[n].active = active_at(m, batch.offsets[n]);
    }
#define COPY(first, count, field) \
    copy_operands(m, batch, &operands[first], count, offsetof(tbdr_texture_request, field))
    COPY(TEXTURE_COORDINATES, instruction.dimensions, coordinates);
    COPY(TEXTURE_LEVEL, 1, level);
    if (instruction.compare) COPY(TEXTURE_REFERENCE, 1, reference);
    if (instruction.op == TBDR_TEXTURE_SAMPLE_GRADIENT) COPY(TEXTURE_GRADIENTS, 6, gradients);
    if (instruction.has_offsets) COPY(TEXTURE_OFFSETS, 3, offsets);
#undef COPY
}

/* As write_results(), a row at a time. */
static void take_results(const interpreter *m, const step_details *d, request_batch batch) {
    i32x8 active[TEXTURE_BATCH];
    for (uint32_t n = 0; n < batch.count; n++) active[n] = i32x8_mask_of(active_at(m, batch.offsets[n]));
    for (uint32_t row = 0, rows = texture_results(d->texture); row < rows; row++) {
        uint8_t *const to = refer_to(m, d->results[row]).bytes;
        for (uint32_t n = 0; d->results[row] != UNWANTED_ROW && n < batch.count; n++)
            i32x8_store(to + batch.offsets[n], i32x8_load(m->requests[n].result[row]) & active[n]);
    }
}

/* The host serves several groups faster than one, if they name the same slots. */
const step *sample_texture(interpreter *m, const step *s) {
    const step_details *const d = details_of(m, s);
    const uint32_t most = is_row(s->operands[TEXTURE_ELEMENT]) || is_row(s->operands[TEXTURE_SAMPLER_ELEMENT])
                              ? 1
                              : TEXTURE_BATCH;
    tbdr_texture_request *requests[TEXTURE_BATCH];
    for (uint32_t n = 0; n < TEXTURE_BATCH; n++) requests[n] = &m->requests[n];
    for (uint32_t first = 0; first < m->groups.count; first += most) {
        const request_batch batch = {&m->groups.offsets[first], min_u32(most, m->groups.count - first)};
        fill_requests(m, s, d, batch);
        const char *const failure = m->run->services->texture(m->run, requests, batch.count);
        if (UNLIKELY(failure)) return fault_at(m, s, failure);
        take_results(m, d, batch);
    }
    return s + 1;
}

static void write_sizes(const interpreter *m, const step_details *d, uint32_t at,
                        const int32_t sizes[MAX_RESULTS]) {
    for (uint32_t n = 0; n < MAX_RESULTS; n++) write_lanes(m, d->results[n], at, i32x8_splat(sizes[n]));
}

const step *read_texture_size(interpreter *m, const step *s) {
    const step_details *const d = details_of(m, s);
    FOR_EACH_GROUP (at, groups_for(m, s)) {
        const uint32_t slot = slot_at(m, s, d, at);
        int32_t sizes[MAX_RESULTS];
        const char *const failure = m->run->services->texture_size(m->run, slot, sizes);
        if (failure) return fault_at(m, s, failure);
        sizes[SIZE_SAMPLES] = (int32_t)m->core->bindings.resources->textures[slot].texture->desc.samples;
        write_sizes(m, d, at, sizes);
    }
    return s + 1;
}

/* ---- Input attachments ---- */

/* An input of integers reads the depth attachment's stencil. A plane that is not named does not count as
 * read. */
static uint32_t attachment_for(const step_details *d, uint32_t slot) {
    if (slot != TBDR_DEPTH_INPUT_SLOT) return slot;
    if (d->of.mode & TILE_READ_OF_INTEGERS) return TBDR_TILE_STENCIL_ALONE;
    return d->results[1] == UNWANTED_ROW ? TBDR_TILE_DEPTH_ALONE : TBDR_TILE_DEPTH;
}

const step *read_input_attachment(interpreter *m, const step *s) {
    const step_details *const d = details_of(m, s);
    const tbdr_services *const services = m->run->services;
    _Alignas(GROUP_BYTES) float texels[4][TBDR_LANES];
    _Alignas(GROUP_BYTES) int32_t samples[TBDR_LANES];
    FOR_EACH_GROUP (at, &m->groups) {
        const uint32_t group = at / GROUP_BYTES, attachment = attachment_for(d, slot_at(m, s, d, at));
        i32x8_store(samples, read_lanes(m, s->operands[1], at));
        const char *const failure =
            d->of.mode & TILE_READ_NAMES_SAMPLE
                ? services->read_tile_sample(m->run, group, attachment, samples, texels)
                : services->read_tile(m->run, group, attachment, texels);
        if (UNLIKELY(failure)) return fault_at(m, s, failure);
        if (attachment == TBDR_TILE_STENCIL_ALONE) {
            i32x8_store(texels[0], f32x8_round_to_int(f32x8_load(texels[1])));
            for (uint32_t n = 1; n < 4; n++) i32x8_store(texels[n], i32x8_splat(n == 3));
        }
        for (uint32_t n = 0; n < 4; n++) write_lanes(m, d->results[n], at, i32x8_load(texels[n]));
    }
    return s + 1;
}

/* The texel under each lane's pixel, at the cost of any other load from a texture. */
const step *load_input_attachment(interpreter *m, const step *s) {
    const step_details *const d = details_of(m, s);
    tbdr_texture_request *request = &m->requests[0];
    FOR_EACH_GROUP (at, &m->groups) {
        const uint32_t slot = slot_at(m, s, d, at) - TBDR_TEXTURE_INPUT_SLOT;
        int32_t sizes[MAX_RESULTS];
        /* If the slot is empty, the load says so. */
        (void)m->run->services->texture_size(m->run, slot, sizes);
        request->instruction = (tbdr_texture_instruction){
            .op = TBDR_TEXTURE_LOAD, .slot = slot, .dimensions = 3, .shape = TBDR_SHAPE_2D};
        request->active = active_at(m, at);
        for (uint32_t axis = 0; axis < 2; axis++) {
            const f32x8 place =
                (f32x8)read_lanes(m, register_in(BANK_INPUTS, TBDR_ROW_FRAG_COORD + axis), at);
            i32x8_store(request->coordinates[axis], f32x8_round_to_int(f32x8_floor(place)));
        }
        i32x8_store(request->coordinates[2], i32x8_splat(sizes[SIZE_LAYERS] > 1 ? (int32_t)m->run->view : 0));
        i32x8_store(request->level, read_lanes(m, s->operands[1], at));
        const char *const failure = m->run->services->texture(m->run, &request, 1);
        if (UNLIKELY(failure)) return fault_at(m, s, failure);
        write_results(m, d, at, request->result, 4);
    }
    return s + 1;
}

/* ---- Storage images ---- */

static void aim_at_texels(const interpreter *m, const step *s, uint32_t at, tbdr_image_request *request) {
    const step_details *const d = details_of(m, s);
    const operand *const place = list_of(m, d) + 1;
    i32x8_store(request->x, read_lanes(m, place[0], at));
    i32x8_store(request->y, read_lanes(m, place[1], at));
    i32x8_store(request->layer, read_lanes(m, place[2], at));
    request->slot = slot_at(m, s, d, at);
    request->active = active_at(m, at);
}

const step *load_image(interpreter *m, const step *s) {
    _Alignas(GROUP_BYTES) tbdr_image_request request;
    FOR_EACH_GROUP (at, &m->groups) {
        aim_at_texels(m, s, at, &request);
        const char *const failure = m->run->services->load_image(m->run, &request);
        if (failure) return fault_at(m, s, failure);
        write_results(m, details_of(m, s), at, request.texels, 4);
    }
    return s + 1;
}

const step *store_image(interpreter *m, const step *s) {
    _Alignas(GROUP_BYTES) tbdr_image_request request;
    FOR_EACH_GROUP (at, &m->groups) {
        aim_at_texels(m, s, at, &request);
        request.active = writers_at(m, at);
        read_rows(m, list_of(m, details_of(m, s)) + 4, 4, at, request.texels);
        const char *const failure = m->run->services->store_image(m->run, &request);
        if (failure) return fault_at(m, s, failure);
    }
    return s + 1;
}

const step *image_atomic(interpreter *m, const step *s) {
    _Alignas(GROUP_BYTES) tbdr_image_request place;
    _Alignas(GROUP_BYTES) tbdr_atomic_request request;
    FOR_EACH_GROUP (at, &m->groups) {
        aim_at_texels(m, s, at, &place);
        fill_atomic_request(m, s, at, &request);
        place.active = request.active;
        const char *const failure = m->run->services->image_atomic(m->run, &place, &request);
        if (failure) return fault_at(m, s, failure);
        write_lanes(m, s->result, at, i32x8_load(request.old) & i32x8_mask_of(request.active));
    }
    return s + 1;
}

const step *read_image_size(interpreter *m, const step *s) {
    FOR_EACH_GROUP (at, groups_for(m, s)) {
        int32_t sizes[MAX_RESULTS] = {0};
        const char *const failure =
            m->run->services->image_size(m->run, slot_at(m, s, details_of(m, s), at), sizes);
        if (failure) return fault_at(m, s, failure);
        write_sizes(m, details_of(m, s), at, sizes);
    }
    return s + 1;
}
