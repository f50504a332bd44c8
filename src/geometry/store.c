/* Writes a chunk's surviving triangles, and only the vertices that they use, to the parameter buffer. */
#include "geometry/worker.h"

enum { USED_AS_CORNER = 1, USED_AS_SOURCE = 2 };

/* The lanes of eight vertices that have a use. */
HOT_INLINE uint32_t used_lanes(const geometry_worker *worker, size_t first) {
    return i32x8_sign_bits(-i32x8_load_bytes(&worker->uses[first]));
}

/* Lists the vertices that are corners in `corners_used`, and returns their number. Until it is stored, a
 * vertex has the place after the last. */
static uint32_t list_corners(geometry_worker *worker) {
    const size_t total = worker->vertices.count + worker->derived_count;
    uint8_t *const uses = worker->uses;
    memset(uses, 0, total + TBDR_LANES);
    for (uint32_t i = 0, end = worker->survivor_count; i < end; i++) {
        const survivor triangle = worker->survivors[i];
        uses[triangle.vertices[0]] = uses[triangle.vertices[1]] = uses[triangle.vertices[2]] = USED_AS_CORNER;
    }
    uint32_t used = 0;
    for (size_t first = 0; first < total; first += TBDR_LANES) {
        const uint32_t lanes = used_lanes(worker, first);
        i32x8_store(&worker->corners_used[used], packing_order(lanes) + (int32_t)first);
        used += count_bits(lanes);
    }
    for (size_t first = 0; first < total; first += TBDR_LANES)
        i32x8_store(&worker->places[first], i32x8_splat((int32_t)used));
    return used;
}

static void store_positions(geometry_worker *worker, screen_vertex *vertices, uint32_t count) {
    for (uint32_t place = 0; place < count; place++) {
        const size_t vertex = worker->corners_used[place];
        const i32x4 fields = i32x4_load(&worker->projected[vertex]);
        worker->places[vertex] = place;
        i32x4_store(&vertices[place], fields >> (i32x4){OUTCODE_BITS, 0, 0, 0});
    }
}

static uint64_t store_triangles(const geometry_worker *worker, binned_triangle *triangles) {
    uint64_t entries = 0;
    for (uint32_t i = 0, end = worker->survivor_count; i < end; i++) {
        const survivor triangle = worker->survivors[i];
        list_entry entry = (uint64_t)(triangle.source % 2) << ENTRY_BACK_BIT;
        UNROLLED for (uint32_t n = 0; n < 3; n++) entry |= (uint64_t)worker->places[triangle.vertices[n]]
                                                           << n * ENTRY_VERTEX_BITS;
        triangles[i] = (binned_triangle){entry, triangle.cover};
        entries += cover_size(triangle.cover);
    }
    return entries;
}

/* ---- Varyings ---- */

/* With a separate position shader, the vertex shader runs only now, for the vertices that are needed. */
static void shade_needed_vertices(geometry_worker *worker, uint32_t spare_place) {
    const render_pipeline *const pipeline = worker->draw->state->pipeline;
    for (uint32_t i = 0; i < worker->derived_count; i++)
        for (uint32_t n = 0; worker->uses[worker->vertices.count + i] && n < 3; n++)
            worker->uses[worker->derived[i].sources[n]] |= USED_AS_SOURCE;
    uint32_t needed = 0;
    for (uint32_t first = 0, end = worker->vertices.count; first < end; first += TBDR_LANES) {
        const uint32_t lanes = used_lanes(worker, first) & i32x8_sign_bits(first_lanes(end - first));
        const i32x8 order = packing_order(lanes);
        i32x8_store(&worker->needed.indices[needed],
                    i32x8_permute(i32x8_load(&worker->vertices.indices[first]), order));
        i32x8_store(&worker->needed.instances[needed],
                    i32x8_permute(i32x8_load(&worker->vertices.instances[first]), order));
        i32x8_store(&worker->needed_places[needed], i32x8_permute(i32x8_load(&worker->places[first]), order));
        needed += count_bits(lanes);
    }
    for (uint32_t vertex = 0, place = 0; worker->derived_count != 0 && vertex < worker->vertices.count;
         vertex++) {
        worker->shaded_places[vertex] = (uint16_t)place;
        place += worker->uses[vertex] != 0;
    }
    i32x8_store(&worker->needed_places[needed], i32x8_splat((int32_t)spare_place));
    worker->needed.count = needed;
    shade_vertices(worker, &worker->needed, pipeline->desc.vertex, pipeline->attributes,
                   pipeline->varyings.row_bits, true);
    count(worker, TBDR_COUNTER_VERTICES_SHADED, needed);
}

HOT_INLINE f32x8 rounded_varying(const varying_layout *layout, uint32_t scalar, f32x8 value) {
    return layout->half_bits >> scalar & 1 ? f32x8_from_half(f32x8_to_half(f32x8_canonical(value))) : value;
}

/* Idle lanes of the last group may write to the places of derived vertices, which are stored afterwards. */
static void store_shaded_varyings(geometry_worker *worker, const uint32_t *places, uint32_t shaded,
                                  uint32_t spare_place, float *varyings) {
    const varying_layout layout = worker->draw->state->pipeline->varyings;
    for (uint32_t i = 0; i < shaded; i += TBDR_LANES) {
        if (all_lanes(i32x8_equal(i32x8_load(&places[i]), i32x8_splat((int32_t)spare_place)))) continue;
        const float *const outputs = shaded_output(worker, 0, i);
        for (uint32_t first = 0; first < layout.count; first += 4) {
            i32x8 values[4];
            UNROLLED for (uint32_t c = 0; c < 4; c++) values[c] = (i32x8)rounded_varying(
                &layout, first + c,
                f32x8_load((const uint8_t *)outputs + layout.rows[first + c] * sizeof(tbdr_lane_row)));
            store_records(varyings + first, &places[i], layout.host_floats * sizeof(float), values[0],
                          values[1], values[2], values[3]);
        }
    }
}

static void store_derived_varyings(geometry_worker *worker, const derived_vertex *derived, bool compacted,
                                   float *varyings) {
    const varying_layout *const layout = &worker->draw->state->pipeline->varyings;
    for (uint32_t scalar = 0; scalar < layout->host_floats; scalar++) {
        float values[3];
        for (uint32_t n = 0; n < 3; n++)
            values[n] =
                *shaded_output(worker, layout->rows[scalar],
                               compacted ? worker->shaded_places[derived->sources[n]] : derived->sources[n]);
        /* By differences, so that a value that is the same at all three vertices stays exact. */
        if (scalar < layout->smooth_count)
            values[0] = (float)(values[0] + derived->weights[1] * ((double)values[1] - values[0]) +
                                derived->weights[2] * ((double)values[2] - values[0]));
        varyings[scalar] = rounded_varying(layout, scalar, f32x8_splat(values[0]))[0];
    }
}

static void store_varyings(geometry_worker *worker, uint32_t vertex_count, float *varyings) {
    const render_pipeline *const pipeline = worker->draw->state->pipeline;
    const bool compacted = pipeline->desc.position != NULL;
    if (compacted) shade_needed_vertices(worker, vertex_count);
    store_shaded_varyings(worker, compacted ? worker->needed_places : worker->places,
                          compacted ? worker->needed.count : worker->vertices.count, vertex_count, varyings);
    for (uint32_t i = 0; i < worker->derived_count; i++) {
        const uint32_t place = worker->places[worker->vertices.count + i];
        if (place != vertex_count)
            store_derived_varyings(worker, &worker->derived[i], compacted,
                                   varyings + (size_t)place * pipeline->varyings.host_floats);
    }
}

bool store_survivors(geometry_worker *worker, chunk_output *output, arena *arena) {
    const uint32_t host_floats = worker->draw->state->pipeline->varyings.host_floats;
    const uint32_t vertex_count = list_corners(worker), triangle_count = worker->survivor_count;
    const size_t places = vertex_count + 1, source_count = worker->core->observer ? triangle_count : 0;
    screen_vertex *const vertices = arena_take(
        arena, places * (sizeof(screen_vertex) + host_floats * sizeof(float)) +
                   triangle_count * sizeof(binned_triangle) + source_count * sizeof(triangle_source));
    if (!vertices) return false;
    float *const varyings = (void *)(vertices + places);
    binned_triangle *const triangles = (void *)(varyings + places * host_floats);
    triangle_source *const sources = (void *)(triangles + triangle_count);

    store_positions(worker, vertices, vertex_count);
    if (host_floats != 0) store_varyings(worker, vertex_count, varyings);
    output->entry_count = store_triangles(worker, triangles);
    for (size_t i = 0; i < source_count; i++) sources[i] = worker->sources[worker->survivors[i].source / 2];
    output->state = worker->draw->state;
    output->host_floats = host_floats;
    output->vertices = vertices;
    output->varyings = varyings;
    output->triangles = triangles;
    output->sources = source_count ? sources : NULL;
    output->vertex_count = vertex_count;
    output->triangle_count = triangle_count;
    count(worker, TBDR_COUNTER_VERTICES_STORED, vertex_count);
    return true;
}
