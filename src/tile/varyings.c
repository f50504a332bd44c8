/* A tile reads a triangle's varyings when it first shades it. */
#include "tile/parameter_reads.h"

/* Lists the run's triangles that have not been shaded before. */
HOT_INLINE size_t list_new_triangles(tile_worker *worker, const quad_run *run, uint32_t *triangles) {
    uint8_t *const has_varyings = worker->has_varyings.items;
    if (run->solid) {
        triangles[0] = run->triangles[0];
        const bool seen = has_varyings[triangles[0]];
        has_varyings[triangles[0]] = true;
        return !seen;
    }
    const uint32_t *const numbers = run->triangles;
    uint32_t seen[RUN_QUADS];
    for (size_t i = 0, end = run->count; i < end; i++) {
        const uint32_t number = numbers[i];
        seen[i] = has_varyings[number];
        has_varyings[number] = true;
    }
    return keep_unflagged(triangles, numbers, seen, run->count);
}

void fetch_varyings(tile_worker *worker, const quad_run *run) {
    const varying_layout *const layout = &run->draw->state->pipeline->varyings;
    const size_t host_floats = layout->host_floats;
    if (host_floats == 0) return;
    uint32_t numbers[RUN_QUADS + TBDR_LANES], offsets[RUN_QUADS];
    list_entry entries[RUN_QUADS];
    const size_t count = list_new_triangles(worker, run, numbers);
    for (size_t i = 0; i < count; i++) {
        const list_entry entry = entries[i] = entry_of(worker, numbers[i]);
        const chunk_output *const chunk = chunk_of(worker, entry);
        const float *const varyings = chunk->varyings;
        tile_triangle *const triangle = &worker->triangles.items[numbers[i]];
        offsets[i] = chunk->varying_offset;
        UNROLLED for (uint32_t n = 0; n < 3; n++) {
            triangle->varyings[n] = varyings + entry_vertex(entry, n) * host_floats;
            __builtin_prefetch(triangle->varyings[n]);
        }
    }
    for (size_t i = 0; i < count && !is_immediate(worker); i += TBDR_LANES)
        bill_vertices(worker, load_entries(&entries[i]).corners, i32x8_load(&offsets[i]),
                      (uint32_t)(count - i), layout->parameter_bytes);
}
