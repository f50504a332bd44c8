/* One chunk, from indices to the parameter buffer. */
#include "geometry/worker.h"

geometry_worker *geometry_worker_create(const tbdr_allocator *heap) {
    return heap_allocate(heap, sizeof(geometry_worker));
}

static void shade_positions(geometry_worker *worker) {
    const render_pipeline *const pipeline = worker->draw->state->pipeline;
    const uint64_t position_rows = (uint64_t)15 << TBDR_ROW_POSITION;
    const bool billed = worker->view == 0;
    if (pipeline->desc.position) {
        shade_vertices(worker, &worker->vertices, pipeline->desc.position, pipeline->position_attributes,
                       position_rows, billed);
        count(worker, TBDR_COUNTER_VERTICES_POSITION_SHADED, worker->vertices.count);
    } else {
        shade_vertices(worker, &worker->vertices, pipeline->desc.vertex, pipeline->attributes,
                       position_rows | pipeline->varyings.row_bits, billed);
        count(worker, TBDR_COUNTER_VERTICES_SHADED, worker->vertices.count);
    }
}

static void run_view(geometry_worker *worker, chunk_output *output, arena *arena) {
    shade_positions(worker);
    project_vertices(worker);
    worker->survivor_count = worker->derived_count = 0;
    if (topology_corners(worker->draw->state->pipeline->desc.topology) == 3)
        cull_triangles(worker);
    else
        expand_lines_and_points(worker);
    if (worker->survivor_count != 0 && !store_survivors(worker, output, arena))
        worker->core->log.out_of_memory = true;
}

void run_chunk(geometry_worker *worker, shader_core *core, const render_pass *pass, chunk *chunk,
               arena *outputs, arena *logs) {
    worker->core = core;
    worker->pass = pass;
    worker->draw = &pass->draws[chunk->start.draw];
    log_begin_work(&core->log, TBDR_WORK_GEOMETRY, chunk->start.number, worker->draw->number);
    core_bind(core, worker->draw->state->pipeline->desc.label, worker->draw->bindings);
    assemble_primitives(worker, chunk);
    for (worker->view = 0; worker->view < pass->views; worker->view++) {
        chunk->outputs[worker->view] = (chunk_output){.draw = worker->draw, .view = worker->view};
        run_view(worker, &chunk->outputs[worker->view], outputs);
    }
    chunk->requests = log_take(&core->log, logs);
}
