#include "pass/parameter_buffer.h"

#include "pass/indexed_vertices.h"
#include "pass/tile_phase.h"

/* ---- Room in the buffer ---- */

static uint64_t free_bytes(const renderer *r) {
    const uint64_t size_bytes = r->profile->parameter_buffer_bytes;
    return size_bytes - min_u64(parameter_bytes_used(&r->parameters), size_bytes);
}

static uint64_t position_bytes(const chunk_output *output) {
    return (uint64_t)output->stored_count * POSITION_BYTES;
}

static uint64_t varying_bytes(const chunk_output *output) {
    return (uint64_t)output->stored_count * output->state->pipeline->varyings.parameter_bytes;
}

/* What a triangle takes of the model's lists. */
static uint32_t entries_of(const chunk_output *output, uint32_t triangle) {
    if (triangle == output->triangle_count) return 0;
    return output->routes ? output->routes[triangle].entries
                          : count_tiles_met(output->triangles[triangle].met);
}

/* With routes the model may store little or nothing, but the host keeps all that it needs to draw. So that
 * its memory has a limit, it keeps no more entries than a plain buffer could hold, and half as many
 * primitives. */
static uint64_t most_host_entries(const renderer *r) {
    return max_u64(r->profile->parameter_buffer_bytes, 256 << 20) / LIST_ENTRY_BYTES;
}

static bool host_has_room(const renderer *r, const chunk_output *output) {
    if (!output->routes) return true;
    return r->parameters.entry_count + count_tiles_met(output->triangles[0].met) <= most_host_entries(r) &&
           r->parameters.assembled_primitives < most_host_entries(r) / 2;
}

/* Whether there is room for the output's vertices and the list entries of its first triangle. An empty buffer
 * takes them whatever their size, or the pass could never end. A buffer is also full if it has as many chunks
 * as a list entry can name, which is 16 million. */
static bool has_room_to_begin(const running_pass *running, const chunk_output *output, bool by_index) {
    const renderer *const r = running->renderer;
    if (r->parameters.chunks.count == 0 && r->parameters.vertex_bytes == 0) return true;
    const uint64_t vertex_bytes = by_index ? indexed_bytes_needed(running, output)
                                           : round_up(position_bytes(output), r->profile->line_bytes) +
                                                 round_up(varying_bytes(output), r->profile->line_bytes);
    return vertex_bytes + (uint64_t)entries_of(output, 0) * LIST_ENTRY_BYTES <= free_bytes(r) &&
           r->parameters.chunks.count < MAX_ENTRY_CHUNKS && host_has_room(r, output);
}

/* How many of an output's triangles with routes there is room for. */
static uint32_t routed_triangles_that_fit(const renderer *r, const chunk_output *output) {
    uint64_t entries = 0, host_entries = r->parameters.entry_count;
    uint32_t count = 0;
    for (; count < output->triangle_count; count++) {
        entries += output->routes[count].entries;
        host_entries += count_tiles_met(output->triangles[count].met);
        if (entries * LIST_ENTRY_BYTES > free_bytes(r) || host_entries > most_host_entries(r)) break;
    }
    return max_u32(count, 1);
}

/* ---- Writing to it ---- */

/* Returns where in the buffer the bytes went. They start on a cache line. */
static uint32_t append_bytes(renderer *r, uint64_t size_bytes) {
    const uint64_t offset = r->parameters.vertex_bytes;
    log_write_parameters(serial_log(r), PARAMETER_PORT, PARAMETER_ADDRESS + offset, size_bytes);
    r->parameters.vertex_bytes += round_up(size_bytes, r->profile->line_bytes);
    return (uint32_t)offset;
}

static bool write_vertices(running_pass *running, uint32_t chunk_number, chunk_output *output,
                           bool by_index) {
    renderer *const r = running->renderer;
    log_begin_work(serial_log(r), TBDR_WORK_GEOMETRY, chunk_number, output->draw->number);
    if (by_index) {
        if (!write_indexed_vertices(running, output)) return false;
    } else {
        output->position_offset = append_bytes(r, position_bytes(output));
        output->varying_offset = append_bytes(r, varying_bytes(output));
        if (output->routes)
            core_count(&r->cores->cores[0], TBDR_COUNTER_VERTICES_STORED, output->stored_count);
    }
    return add_waiting_log(r, log_take(serial_log(r), &r->geometry_logs));
}

static bool add_triangles_that_fit(running_pass *running, chunk_output *rest) {
    const renderer *const r = running->renderer;
    if (rest->routes) return add_triangles(running, rest, routed_triangles_that_fit(r, rest), UINT64_MAX);
    return add_triangles(running, rest, rest->triangle_count, free_bytes(r) / LIST_ENTRY_BYTES);
}

/* `rest` begins as all that one chunk left in one view. Usually one trip round the loop writes its vertices
 * and takes all its triangles. If only some triangles fit, the next trip begins with a partial render. That
 * empties the buffer of the chunk's vertices too, so all of those are written again. */
static tbdr_error write_output(running_pass *running, const chunk *chunk, chunk_output rest) {
    const tiling *const tiling = &running->pass->tiling;
    /* By index, positions are written even if no triangle survives. */
    const bool by_index = tiling->by_index && is_stored_by_index(running, chunk) &&
                          (tiling->defers ? rest.stored_count : rest.assembled->vertex_count) != 0;
    for (bool more = by_index || rest.triangle_count != 0; more; more = rest.triangle_count != 0) {
        if (!has_room_to_begin(running, &rest, by_index)) {
            const tbdr_error error = run_tile_phase(running, PARTIAL_RENDER);
            if (error) return error;
        }
        if (!write_vertices(running, chunk->start.number, &rest, by_index) ||
            (rest.triangle_count != 0 && !add_triangles_that_fit(running, &rest)))
            return TBDR_ERROR_OUT_OF_MEMORY;
    }
    return TBDR_OK;
}

tbdr_error write_chunk_to_parameters(running_pass *running, const chunk *chunk) {
    if (!add_waiting_log(running->renderer, chunk->requests)) return TBDR_ERROR_OUT_OF_MEMORY;
    FOR_EACH_BIT (view, running->pass->drawn_views) {
        const tbdr_error error = write_output(running, chunk, chunk->outputs[view]);
        if (error) return error;
    }
    if (is_observed_in_step(running->renderer)) replay_waiting_logs(running->renderer);
    return TBDR_OK;
}

/* Hardware gathers each tile's entries on chip and writes them in whole lines, so the lists cost one write of
 * their total length. */
bool write_lists_to_parameters(running_pass *running) {
    renderer *const r = running->renderer;
    const parameter_buffer *const parameters = &r->parameters;
    request_log *const log = serial_log(r);
    log_begin_work(log, TBDR_WORK_OTHER, 0, 0);
    log_write_parameters(log, PARAMETER_PORT, entry_address(parameters, 0),
                         parameters->listed_count * LIST_ENTRY_BYTES);
    running->result->parameter_peak_bytes = max_u64(
        running->result->parameter_peak_bytes, parameter_bytes_used(parameters) + parameters->later_bytes);
    return add_waiting_log(r, log_take(log, &r->geometry_logs)) && !log->out_of_memory;
}

uint64_t write_after_lists(renderer *r, uint64_t size_bytes) {
    parameter_buffer *const parameters = &r->parameters;
    const uint64_t offset =
        round_up(parameter_bytes_used(parameters) + parameters->later_bytes, r->profile->line_bytes);
    parameters->later_bytes = offset + size_bytes - parameter_bytes_used(parameters);
    log_begin_work(serial_log(r), TBDR_WORK_OTHER, 0, 0);
    log_write_parameters(serial_log(r), PARAMETER_PORT, PARAMETER_ADDRESS + offset, size_bytes);
    return PARAMETER_ADDRESS + offset;
}

void empty_parameter_buffer(parameter_buffer *parameters) {
    parameters->chunks.count = 0;
    parameters->vertex_bytes = parameters->listed_count = parameters->later_bytes = 0;
    parameters->entry_count = parameters->assembled_primitives = 0;
}

/* ---- Triangles ---- */

/* Cuts `rest` in two. Returns the front, which has as many triangles as the limits allow but at least one,
 * and leaves the others in `rest`. Both parts keep all the vertices. */
static chunk_output split_front(chunk_output *rest, uint32_t most_triangles, uint64_t most_entries) {
    chunk_output front = *rest;
    if (rest->triangle_count > most_triangles || rest->entry_count > most_entries) {
        front.triangle_count = 0;
        front.entry_count = 0;
        while (front.triangle_count < min_u32(rest->triangle_count, most_triangles)) {
            const uint32_t entries = count_tiles_met(rest->triangles[front.triangle_count].met);
            if (front.triangle_count != 0 && front.entry_count + entries > most_entries) break;
            front.triangle_count++;
            front.entry_count += entries;
        }
    }
    rest->triangles += front.triangle_count;
    if (rest->sources) rest->sources += front.triangle_count;
    if (rest->routes) rest->routes += front.triangle_count;
    rest->triangle_count -= front.triangle_count;
    rest->entry_count -= front.entry_count;
    return front;
}

bool add_triangles(running_pass *running, chunk_output *rest, uint32_t most_triangles,
                   uint64_t most_entries) {
    assert(rest->triangle_count != 0);
    renderer *const r = running->renderer;
    parameter_buffer *const parameters = &r->parameters;
    if (!ARRAY_RESERVE(r->heap, parameters->chunks, parameters->chunks.count + 1)) return false;
    chunk_output *const added = &parameters->chunks.items[parameters->chunks.count++];
    *added = split_front(rest, most_triangles, most_entries);
    added->first_serial = running->triangles_binned;
    running->triangles_binned += added->triangle_count;
    parameters->entry_count += added->entry_count;
    if (added->routes) {
        for (uint32_t i = 0; i < added->triangle_count; i++)
            parameters->listed_count += added->routes[i].entries;
        parameters->assembled_primitives += added->assembled->primitive_count;
    } else {
        parameters->listed_count += added->entry_count;
    }

    const shader_core *const core = &r->cores->cores[0];
    for (uint32_t i = 0; OBSERVES(core, triangle_binned) && i < added->triangle_count; i++) {
        const tbdr_triangle_event event = describe_triangle(added, i);
        core->observer->triangle_binned(core->observer->user, &event);
    }
    return true;
}
