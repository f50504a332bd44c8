/* Primitive assembly: cuts draws into chunks, and turns a chunk's indices into a list of distinct vertices
 * and the primitives between them. A draw's *elements* are its indices, or without those its vertices. */
#include "base/sort.h"
#include "geometry/worker.h"

static tbdr_topology topology_of(const draw *draw) { return draw->state->pipeline->desc.topology; }
static bool can_restart(const draw *draw) { return draw->indexed && topology_is_strip(topology_of(draw)); }
static uint32_t restart_index(const draw *draw) { return (uint32_t)low_bits(8 * draw->inputs->index_bytes); }

static const uint8_t *index_bytes_at(const draw *draw, uint32_t element) {
    return draw->inputs->indices.bytes + ((size_t)draw->first_element + element) * draw->inputs->index_bytes;
}

/* ---- Cutting draws into chunks ---- */

/* A strip's triangles alternate in winding, so a chunk must know where its first strip began. */
static uint32_t last_strip_start(const draw *draw, uint32_t from, uint32_t end, uint32_t otherwise) {
    for (uint32_t element = end; element > from; element--)
        if (((uint32_t)word_at(index_bytes_at(draw, element - 1)) & restart_index(draw)) ==
            restart_index(draw))
            return element;
    return otherwise;
}

/* A partial render cannot split a chunk's vertices, so they must be a small part of the parameter buffer. */
static uint32_t chunk_size(const render_pass *pass, const draw *draw) {
    const uint32_t triangle_bytes = 3 * (POSITION_BYTES + draw->state->pipeline->varyings.parameter_bytes);
    if (LIKELY(pass->chunk_bytes >= (uint64_t)CHUNK_PRIMITIVES * triangle_bytes)) return CHUNK_PRIMITIVES;
    return max_u32((uint32_t)pass->chunk_bytes / triangle_bytes, 1);
}

bool take_chunk(const render_pass *pass, chunk_cursor *cursor, chunk *chunk) {
    if (cursor->draw == pass->draw_count) return false;
    const draw *const draw = &pass->draws[cursor->draw];
    const uint64_t left =
        (uint64_t)(draw->instance_count - cursor->instance) * draw->primitive_count - cursor->primitive;
    const uint32_t most = chunk_size(pass, draw);
    chunk->start = *cursor;
    chunk->primitive_count = (uint32_t)min_u64(left, most);
    if (left <= most) {
        *cursor = (chunk_cursor){.draw = cursor->draw + 1, .number = cursor->number + 1};
        return true;
    }
    const uint64_t end = (uint64_t)cursor->primitive + most;
    const bool same_instance = end < draw->primitive_count;
    cursor->instance += (uint32_t)(end / draw->primitive_count);
    cursor->primitive = (uint32_t)(end % draw->primitive_count);
    if (can_restart(draw))
        cursor->strip_start = last_strip_start(draw, same_instance ? chunk->start.primitive : 0,
                                               cursor->primitive, same_instance ? cursor->strip_start : 0);
    cursor->number++;
    return true;
}

/* ---- Finding the distinct vertices ---- */

/* The part of a chunk that lies in one instance. */
typedef struct segment {
    uint32_t instance;
    uint32_t first_primitive;
    uint32_t primitive_count;
    uint32_t strip_start;
    uint32_t first_element;
    uint32_t element_count;
} segment;

typedef struct index_range {
    uint32_t lowest;
    uint32_t span; /* to the highest */
} index_range;

static index_range fetch_indices(geometry_worker *worker, const segment *segment) {
    const vertex_bindings *const inputs = worker->draw->inputs;
    const uint8_t *const bytes = index_bytes_at(worker->draw, segment->first_element);
    log_read_range(&worker->core->log, (memory_port){inputs->indices.resource, TBDR_STREAM_INDEX},
                   inputs->indices.address + (size_t)(bytes - inputs->indices.bytes),
                   (uint64_t)segment->element_count * inputs->index_bytes);

    for (size_t at = 0; at < (size_t)segment->element_count * inputs->index_bytes; at += 64)
        __builtin_prefetch(bytes + at);

    /* With the top bit flipped, signed order is unsigned order. */
    const i32x8 first = i32x8_splat(word_at(bytes) & (int32_t)restart_index(worker->draw));
    i32x8 lowest = first ^ INT32_MIN, highest = lowest;
    for (uint32_t i = 0; i < segment->element_count; i += TBDR_LANES) {
        const uint8_t *const at = bytes + (size_t)i * inputs->index_bytes;
        i32x8 indices =
            inputs->index_bytes == 4 ? i32x8_load(at) : __builtin_convertvector((u16x8)i32x4_load(at), i32x8);
        if (segment->element_count - i < TBDR_LANES)
            indices =
                i32x8_select(i32x8_mask_of((uint32_t)low_bits(segment->element_count - i)), indices, first);
        i32x8_store(&worker->elements[i], indices);
        lowest = i32x8_min(lowest, indices ^ INT32_MIN);
        highest = i32x8_max(highest, indices ^ INT32_MIN);
    }
    int32_t low = lowest[0], high = highest[0];
    UNROLLED for (uint32_t lane = 1; lane < TBDR_LANES; lane++) {
        low = min_i32(low, lowest[lane]);
        high = max_i32(high, highest[lane]);
    }
    return (index_range){(uint32_t)(low ^ INT32_MIN), (uint32_t)high - (uint32_t)low};
}

/* The general way. */
static void list_by_sorting(geometry_worker *worker, uint32_t count, index_range range,
                            uint16_t *element_vertices) {
    uint64_t *keys = worker->sort_keys[0];
    for (uint32_t i = 0; i < count; i++) keys[i] = (uint64_t)(worker->elements[i] - range.lowest) << 32 | i;
    if (count <= 16)
        sort_keys(keys, count);
    else
        keys = radix_sort_keys(keys, worker->sort_keys[1], count, 32, bit_width(range.span));
    uint32_t vertex = worker->vertices.count, previous = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = (uint32_t)(keys[i] >> 32);
        vertex += index != previous;
        previous = index;
        worker->vertices.indices[vertex] = index + range.lowest;
        element_vertices[(uint32_t)keys[i]] = (uint16_t)vertex;
    }
    worker->vertices.count = vertex + 1;
}

/* Collects 64 marks of 0 or 1 into the bits of a word, and clears them. */
HOT_INLINE uint64_t take_marks(uint8_t *marks) {
    uint64_t bits = 0;
    UNROLLED for (size_t i = 0; i < 8; i++) {
        uint64_t eight;
        memcpy(&eight, &marks[8 * i], sizeof eight);
        bits |= (eight * 0x0102040810204080u) >> 56 << 8 * i;
    }
    memset(marks, 0, 64);
    return bits;
}

/* Where every index of the range is used, a subtraction numbers them. */
static void number_whole_range(geometry_worker *worker, uint32_t count, index_range range,
                               uint16_t *element_vertices) {
    vertex_list *const list = &worker->vertices;
    const uint32_t first = list->count;
    for (uint32_t i = 0; i <= range.span; i += TBDR_LANES)
        i32x8_store(&list->indices[first + i],
                    i32x8_add(i32x8_lane_numbers(), i32x8_splat((int32_t)(range.lowest + i))));
    for (size_t i = 0; i < count; i += TBDR_LANES) {
        const i32x8 vertices =
            i32x8_add(i32x8_load(&worker->elements[i]), i32x8_splat((int32_t)(first - range.lowest)));
        i32x4_store(&element_vertices[i], (i32x4) __builtin_convertvector(vertices, u16x8));
    }
    list->count += range.span + 1;
}

/* A shortcut for indices that lie close together: mark each in a table, and read the table in order. */
static void list_by_marking(geometry_worker *worker, uint32_t count, index_range range,
                            uint16_t *element_vertices) {
    const uint32_t *const elements = worker->elements;
    uint8_t *const marks = worker->index_marks;
    UNROLLED for (size_t i = 0; i < count; i++) marks[elements[i] - range.lowest] = 1;
    if (range.span < count && !memchr(marks, 0, range.span)) {
        memset(marks, 0, range.span + 1);
        number_whole_range(worker, count, range, element_vertices);
        return;
    }
    uint32_t vertex = worker->vertices.count;
    for (uint32_t first = 0; first <= range.span; first += 64) {
        FOR_EACH_BIT (bit, take_marks(&marks[first])) {
            worker->index_vertices[first + bit] = (uint16_t)vertex;
            worker->vertices.indices[vertex++] = range.lowest + first + (uint32_t)bit;
        }
    }
    worker->vertices.count = vertex;
    const uint16_t *const vertices = worker->index_vertices;
    UNROLLED for (size_t i = 0; i < count; i++) element_vertices[i] = vertices[elements[i] - range.lowest];
}

/* Appends the segment's vertices, and says which of them each element is. */
static void list_vertices(geometry_worker *worker, const segment *segment, uint16_t *element_vertices) {
    const draw *const draw = worker->draw;
    vertex_list *const list = &worker->vertices;
    const uint32_t first = list->count;
    if (draw->indexed) {
        const index_range range = fetch_indices(worker, segment);
        const bool close =
            range.span < min_u32(MARKED_INDEX_RANGE, 32 * segment->element_count) && worker->core->shortcuts;
        (close ? list_by_marking : list_by_sorting)(worker, segment->element_count, range, element_vertices);
        if (can_restart(draw) && range.lowest + range.span == restart_index(draw)) list->count--;
    } else {
        for (uint32_t i = 0; i < segment->element_count; i++) {
            element_vertices[i] = (uint16_t)(first + i);
            list->indices[first + i] = draw->first_element + segment->first_element + i;
        }
        list->count += segment->element_count;
    }
    for (uint32_t i = first; i < list->count; i += TBDR_LANES) {
        i32x8_store(&list->indices[i],
                    i32x8_add(i32x8_load(&list->indices[i]), i32x8_splat((int32_t)draw->base_vertex)));
        i32x8_store(&list->instances[i], i32x8_splat((int32_t)segment->instance));
    }
}

/* ---- Joining them into primitives ---- */

/* For any topology. A line or point repeats its last corner. Every other triangle of a strip swaps its last
 * two corners, so that all wind alike and the first vertex stays first. */
static void join_elements(geometry_worker *worker, const segment *segment) {
    const tbdr_topology topology = topology_of(worker->draw);
    const uint32_t corners = topology_corners(topology), stride = topology_is_strip(topology) ? 1 : corners;
    const uint32_t restart = can_restart(worker->draw) ? worker->vertices.count : UINT32_MAX;
    uint32_t strip_start = segment->strip_start;
    for (uint32_t i = 0; i < segment->primitive_count; i++) {
        const uint16_t *const v = &worker->element_vertices[(size_t)i * stride];
        const uint16_t second = v[min_u32(1, corners - 1)], third = v[corners - 1];
        const uint32_t primitive = segment->first_primitive + i;
        if (v[0] == restart) strip_start = primitive + 1;
        if (v[0] == restart || second == restart || third == restart) continue;
        const bool swapped = topology == TBDR_TRIANGLE_STRIP && (primitive - strip_start) % 2;
        worker->sources[worker->primitive_count] = (triangle_source){segment->instance, primitive};
        uint16_t *const out = worker->corners[worker->primitive_count++];
        out[0] = v[0];
        out[1] = swapped ? third : second;
        out[2] = swapped ? second : third;
    }
}

void assemble_primitives(geometry_worker *worker, const chunk *chunk) {
    const draw *const draw = worker->draw;
    const tbdr_topology topology = topology_of(draw);
    const uint32_t corners = topology_corners(topology), stride = topology_is_strip(topology) ? 1 : corners;
    worker->vertices.count = worker->primitive_count = 0;
    segment segment = {.instance = draw->first_instance + chunk->start.instance,
                       .first_primitive = chunk->start.primitive,
                       .strip_start = chunk->start.strip_start};
    for (uint32_t left = chunk->primitive_count; left != 0; left -= segment.primitive_count) {
        segment.primitive_count = min_u32(left, draw->primitive_count - segment.first_primitive);
        segment.first_element = segment.first_primitive * stride;
        segment.element_count = (segment.primitive_count - 1) * stride + corners;
        if (topology == TBDR_TRIANGLE_LIST && !worker->core->observer) {
            /* The elements are the corners already. */
            list_vertices(worker, &segment,
                          (uint16_t *)worker->corners + 3 * (size_t)worker->primitive_count);
            worker->primitive_count += segment.primitive_count;
        } else {
            list_vertices(worker, &segment, worker->element_vertices);
            join_elements(worker, &segment);
        }
        segment.instance++;
        segment.first_primitive = segment.strip_start = 0;
    }
    log_end_run(&worker->core->log);
}
