#include "geometry/assemble.h"

#include "base/sort.h"
#include "geometry/shortcuts.h"

static tbdr_topology topology_of(const draw *draw) { return draw->state->pipeline->desc.topology; }
static bool is_fan(const draw *draw) { return topology_of(draw) == TBDR_TRIANGLE_FAN; }
static bool can_restart(const draw *draw) {
    return draw->indexed && topology_is_strip(topology_of(draw)) &&
           !draw->state->pipeline->desc.never_restarts;
}
static uint32_t restart_index(const draw *draw) { return (uint32_t)low_bits(8 * draw->inputs->index_bytes); }

static const uint8_t *index_bytes_at(const draw *draw, uint32_t element) {
    return draw->inputs->indices.bytes + ((size_t)draw->first_element + element) * draw->inputs->index_bytes;
}

static uint32_t read_index(const uint8_t *indices, uint32_t index_bytes, size_t element) {
    /* A buffer may be read a little past its end: see heap.h. */
    return (uint32_t)word_at(indices + element * index_bytes) & (uint32_t)low_bits(8 * index_bytes);
}

/* How far each primitive's first element is from that of the one before. */
static uint32_t element_stride(const draw *draw) {
    return topology_is_strip(topology_of(draw)) ? 1 : topology_corners(topology_of(draw));
}

static uint32_t element_count_of(const draw *draw, uint32_t primitive_count) {
    return (primitive_count - 1) * element_stride(draw) + topology_corners(topology_of(draw));
}

static void bill_indices(request_log *log, const draw *draw, uint32_t first_element, uint32_t count) {
    const buffer_view *const view = &draw->inputs->indices;
    log_read_range(log, (memory_port){view->resource, TBDR_STREAM_INDEX},
                   view->address + (size_t)(index_bytes_at(draw, first_element) - view->bytes),
                   (uint64_t)count * draw->inputs->index_bytes);
}

/* ---- Cutting draws into chunks ---- */

/* A strip's triangles alternate in winding, and a fan's all share its first vertex, the *hub*. So a chunk
 * must know where its first strip or fan began. */
static uint32_t last_strip_start(const draw *draw, uint32_t from, uint32_t end, uint32_t otherwise) {
    for (uint32_t element = end; element > from; element--)
        if (read_index(index_bytes_at(draw, 0), draw->inputs->index_bytes, element - 1) ==
            restart_index(draw))
            return element;
    return otherwise;
}

/* How many of these places in a strip hold no primitive, because one of their elements restarts it. */
static uint32_t count_skipped(const draw *draw, uint32_t from, uint32_t end) {
    const uint32_t corners = topology_corners(topology_of(draw));
    uint32_t skipped = 0;
    for (uint32_t place = from; place < end; place++)
        skipped += last_strip_start(draw, place, place + corners, 0) != 0;
    return skipped;
}

/* A partial render cannot split a chunk's vertices, so they must be a small part of the parameter buffer. */
static uint32_t chunk_size(const render_pass *pass, const draw *draw) {
    const uint32_t triangle_bytes = 3 * (POSITION_BYTES + draw->state->pipeline->varyings.parameter_bytes);
    if (LIKELY(pass->chunk_bytes >= (uint64_t)CHUNK_PRIMITIVES * triangle_bytes)) return CHUNK_PRIMITIVES;
    return max_u32((uint32_t)pass->chunk_bytes / triangle_bytes, 1);
}

uint32_t cut_chunk(const render_pass *pass, chunk_cursor *cursor) {
    if (cursor->draw == pass->draw_count) return 0;
    const draw *const draw = &pass->draws[cursor->draw];
    const uint64_t left =
        (uint64_t)(draw->instance_count - cursor->instance) * draw->primitive_count - cursor->primitive;
    const bool grows = (draw->state->position_flags & TBDR_WRITES_CLIP_DISTANCES) ||
                       draw->state->pipeline->desc.polygon_mode != TBDR_POLYGON_FILL;
    const uint32_t most =
        min_u32(chunk_size(pass, draw), grows ? CLIPPED_CHUNK_PRIMITIVES : CHUNK_PRIMITIVES);
    const uint32_t first_primitive = cursor->primitive;
    assert(left != 0 && "empty draws are not recorded");
    if (left <= most) {
        *cursor = (chunk_cursor){.draw = cursor->draw + 1,
                                 .number = cursor->number + 1,
                                 .primitives_before = cursor->primitives_before + left};
        return (uint32_t)left;
    }
    const uint64_t end = (uint64_t)cursor->primitive + most;
    const bool same_instance = end < draw->primitive_count;
    cursor->instance += (uint32_t)(end / draw->primitive_count);
    cursor->primitive = (uint32_t)(end % draw->primitive_count);
    if (can_restart(draw))
        cursor->strip_start = last_strip_start(draw, same_instance ? first_primitive : 0, cursor->primitive,
                                               same_instance ? cursor->strip_start : 0);
    if (can_restart(draw) && reads_primitive_index(draw->state))
        cursor->skipped = same_instance
                              ? cursor->skipped + count_skipped(draw, first_primitive, cursor->primitive)
                              : count_skipped(draw, 0, cursor->primitive);
    cursor->number++;
    cursor->primitives_before += most;
    return most;
}

/* ---- Finding the distinct vertices ---- */

/* The part of a chunk that lies in one instance. */
typedef struct segment {
    uint32_t instance;
    uint32_t first_primitive;
    uint32_t primitive_count;
    uint32_t strip_start;
    uint32_t skipped;
    uint32_t first_element;
    uint32_t element_count;
} segment;

/* Appends each distinct index to the list, in ascending order, and says which of those each element is. */
static void list_distinct_indices(const chunk_setting *setting, const uint8_t *indices, uint32_t count,
                                  vertex_list *vertices, uint16_t *element_vertices) {
    if (SHORTCUT(setting->fast,
                 fast_list_distinct_indices(setting, indices, count, vertices, element_vertices)))
        return;
    /* Each key is an index, and below it the number of its element. */
    uint64_t keys[CHUNK_VERTICES], spare[CHUNK_VERTICES];
    uint32_t differing_bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = (uint64_t)read_index(indices, setting->draw->inputs->index_bytes, i) << 32 | i;
        differing_bits |= (uint32_t)((keys[i] ^ keys[0]) >> 32);
    }
    const uint64_t *const sorted = radix_sort_keys(keys, spare, count, 32, bit_width(differing_bits));
    uint32_t vertex = vertices->count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = (uint32_t)(sorted[i] >> 32);
        vertex += i != 0 && index != (uint32_t)(sorted[i - 1] >> 32);
        vertices->indices[vertex] = index;
        element_vertices[(uint32_t)sorted[i]] = (uint16_t)vertex;
    }
    vertices->count = vertex + 1;
}

/* A segment's indices, with room for a last vector that runs over. */
typedef struct fan_indices {
    uint8_t bytes[(CHUNK_PRIMITIVES + 2 + TBDR_LANES) * sizeof(uint32_t)];
} fan_indices;

/* The triangles of a fan have no use for the segment's first element, so in a copy the hub takes its
 * place. */
static const uint8_t *indices_with_hub(const chunk_setting *setting, const segment *part, fan_indices *copy) {
    const draw *const draw = setting->draw;
    const uint32_t index_bytes = draw->inputs->index_bytes;
    *copy = (fan_indices){{0}};
    memcpy(copy->bytes, index_bytes_at(draw, part->first_element), (size_t)part->element_count * index_bytes);
    if (!can_restart(draw) || read_index(copy->bytes, index_bytes, 0) != restart_index(draw)) {
        bill_indices(&setting->core->log, draw, part->strip_start, 1);
        memcpy(copy->bytes, index_bytes_at(draw, part->strip_start), index_bytes);
    }
    return copy->bytes;
}

/* Appends the segment's vertices to the list, and says which of them each element is. An element that
 * restarts a strip is no vertex, and gets the number after the last. */
static void list_vertices(const chunk_setting *setting, const segment *part, vertex_list *vertices,
                          uint16_t *element_vertices) {
    const draw *const draw = setting->draw;
    const uint32_t first = vertices->count, count = part->element_count;
    assert(first + count <= CHUNK_VERTICES);
    if (draw->indexed) {
        bill_indices(&setting->core->log, draw, part->first_element, count);
        fan_indices copy;
        const uint8_t *const indices =
            is_fan(draw) ? indices_with_hub(setting, part, &copy) : index_bytes_at(draw, part->first_element);
        list_distinct_indices(setting, indices, count, vertices, element_vertices);
        if (can_restart(draw) && vertices->indices[vertices->count - 1] == restart_index(draw))
            vertices->count--;
    } else {
        for (uint32_t i = 0, index = draw->first_element + part->first_element; i < count; i++) {
            element_vertices[i] = (uint16_t)(first + i);
            vertices->indices[first + i] = index + i;
        }
        if (is_fan(draw)) vertices->indices[first] = draw->first_element;
        vertices->count += count;
    }
    const i32x8 base_vertex = i32x8_splat((int32_t)draw->base_vertex),
                instance = i32x8_splat((int32_t)part->instance);
    for (uint32_t i = first, end = vertices->count; i < end; i += TBDR_LANES) {
        i32x8_store(&vertices->indices[i], i32x8_add(i32x8_load(&vertices->indices[i]), base_vertex));
        i32x8_store(&vertices->instances[i], instance);
    }
}

/* ---- Joining them into primitives ---- */

/* Every other triangle of a strip swaps its last two corners, so that all wind alike and the first vertex
 * stays first. */
static void join_elements(const draw *draw, const segment *part, const uint16_t *element_vertices,
                          uint32_t restart, primitive_list *primitives) {
    const tbdr_topology topology = topology_of(draw);
    const uint32_t corners = topology_corners(topology), stride = element_stride(draw);
    uint32_t strip_start = part->strip_start, index = part->first_primitive - part->skipped;
    for (uint32_t i = 0; i < part->primitive_count; i++) {
        const uint16_t *const v = &element_vertices[(size_t)i * stride];
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): list_vertices() sets each element */
        const uint16_t second = v[min_u32(1, corners - 1)], third = v[corners - 1];
        const uint32_t primitive = part->first_primitive + i;
        if (v[0] == restart) strip_start = primitive + 1;
        if (v[0] == restart || second == restart || third == restart) continue;
        const bool swapped = topology == TBDR_TRIANGLE_STRIP && (primitive - strip_start) % 2;
        primitives->sources[primitives->count] = (triangle_source){part->instance, primitive, index++};
        uint16_t *const out = primitives->corners[primitives->count++];
        if (topology == TBDR_TRIANGLE_FAN) {
            out[0] = second;
            out[1] = third;
            out[2] = element_vertices[max_u32(strip_start, part->first_primitive) - part->first_primitive];
            continue;
        }
        out[0] = v[0];
        out[1] = swapped ? third : second;
        out[2] = swapped ? second : third;
    }
}

static void assemble_segment(const chunk_setting *setting, const segment *part, vertex_list *vertices,
                             primitive_list *primitives) {
    const draw *const draw = setting->draw;
    if (topology_of(draw) == TBDR_TRIANGLE_LIST && !keeps_sources(setting)) {
        /* The elements are the corners already. */
        list_vertices(setting, part, vertices,
                      (uint16_t *)primitives->corners + 3 * (size_t)primitives->count);
        primitives->count += part->primitive_count;
        return;
    }
    uint16_t element_vertices[CHUNK_VERTICES + TBDR_LANES];
    list_vertices(setting, part, vertices, element_vertices);
    join_elements(draw, part, element_vertices, can_restart(draw) ? vertices->count : UINT32_MAX, primitives);
}

void assemble_primitives(const chunk_setting *setting, chunk_cursor start, uint32_t primitive_count,
                         vertex_list *vertices, primitive_list *primitives) {
    const draw *const draw = setting->draw;
    vertices->count = primitives->count = 0;
    segment part = {.instance = draw->first_instance + start.instance,
                    .first_primitive = start.primitive,
                    .strip_start = start.strip_start,
                    .skipped = start.skipped};
    for (uint32_t left = primitive_count; left != 0; left -= part.primitive_count) {
        part.primitive_count = min_u32(left, draw->primitive_count - part.first_primitive);
        part.first_element = part.first_primitive * element_stride(draw);
        part.element_count = element_count_of(draw, part.primitive_count);
        assemble_segment(setting, &part, vertices, primitives);
        part.instance++;
        part.first_primitive = part.strip_start = part.skipped = 0;
    }
    log_end_window(&setting->core->log);
}

/* ---- For ../state/tiling.h ---- */

uint32_t number_in_chunk(const draw *draw, chunk_cursor start, triangle_source source) {
    return (source.instance - draw->first_instance - start.instance) * draw->primitive_count +
           source.primitive - start.primitive;
}

void read_indices_again(request_log *log, const draw *draw, chunk_cursor start, uint32_t number) {
    if (!draw->indexed) return;
    const uint32_t primitive = (start.primitive + number) % draw->primitive_count;
    if (!is_fan(draw)) {
        bill_indices(log, draw, primitive * element_stride(draw), element_count_of(draw, 1));
        return;
    }
    if (start.primitive + number != primitive) start.primitive = start.strip_start = 0; /* a later instance */
    bill_indices(log, draw, primitive + 1, 2);
    bill_indices(
        log, draw,
        can_restart(draw) ? last_strip_start(draw, start.primitive, primitive, start.strip_start) : 0, 1);
}

index_span span_of_indices(const draw *draw) {
    const uint32_t count = element_count_of(draw, draw->primitive_count);
    if (!draw->indexed) return (index_span){draw->first_element + draw->base_vertex, count};
    const uint8_t *const indices = index_bytes_at(draw, 0);
    const uint64_t restart = can_restart(draw) ? restart_index(draw) : UINT64_MAX;
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (uint32_t element = 0; element < count; element++) {
        const uint32_t index = read_index(indices, draw->inputs->index_bytes, element);
        if (index == restart) continue;
        lowest = min_u32(lowest, index);
        highest = max_u32(highest, index);
    }
    return (index_span){lowest + draw->base_vertex, lowest > highest ? 0 : (uint64_t)(highest - lowest) + 1};
}
