#include "geometry/chunk.h"

#include "geometry/shortcuts.h"
#include "geometry/store.h"

struct geometry_worker {
    shaded_vertices shaded;
    screen_vertices screen;
    shader_core *core;
    struct fast_geometry *fast;
    vertex_list vertices;
    primitive_list primitives;
    survivor_list survivors;
    vertex_placement placement;
    needed_vertices needed;
};

geometry_worker *geometry_worker_create(const tbdr_allocator *heap, shader_core *core) {
    geometry_worker *const worker = heap_allocate(heap, sizeof *worker);
    if (!worker) return NULL;
    worker->core = core;
    if (!(WITH_SHORTCUTS && core->shortcuts)) return worker;
    worker->fast = fast_geometry_create(heap);
    if (worker->fast) return worker;
    heap_release(heap, worker);
    return NULL;
}

void geometry_worker_destroy(geometry_worker *worker, const tbdr_allocator *heap) {
    if (worker) heap_release(heap, worker->fast);
    heap_release(heap, worker);
}

/* Runs the position shader if `apart`, and else the whole vertex shader. */
static void run_vertex_shader(const chunk_setting *setting, bool apart, bool fetches,
                              const vertex_list *vertices, shaded_vertices *shaded) {
    const render_pipeline *const pipeline = pipeline_of(setting);
    const attribute_choice attributes = {apart ? pipeline->position_attributes : pipeline->attributes,
                                         fetches};
    const tbdr_row_set varyings = apart ? (tbdr_row_set){0} : pipeline->varyings.row_set;
    const tbdr_row_set own = setting->draw->state->position_rows;
    shade_vertices(setting, apart ? &pipeline->position : &pipeline->vertex, attributes,
                   (tbdr_row_set){varyings.low | own.low, varyings.high | own.high}, vertices, shaded);
    core_count(setting->core, apart ? TBDR_COUNTER_VERTICES_POSITION_SHADED : TBDR_COUNTER_VERTICES_SHADED,
               vertices->count);
}

/* After a separate position shader, the vertex shader runs only for what has survived culling. */
static void shade_varyings(const chunk_setting *setting, const vertex_list *vertices,
                           shaded_vertices *shaded) {
    const render_pipeline *const pipeline = pipeline_of(setting);
    shade_vertices(setting, &pipeline->vertex, (attribute_choice){pipeline->attributes, true},
                   pipeline->varyings.row_set, vertices, shaded);
    core_count(setting->core, TBDR_COUNTER_VERTICES_SHADED, vertices->count);
}

static bool shades_varyings_apart(const render_pipeline *pipeline) {
    return pipeline->position.run && pipeline->varyings.count != 0;
}

static bool has_deferred_triangles(const render_pass *pass) {
    return pass->tiling.defers || pass->tiling.bins.width != 0;
}

/* The host draws from the varyings of every survivor, even where the model shades them only later. This gets
 * them and leaves no trace of that: no request, no count and no event. */
static void shade_varyings_for_the_host(const chunk_setting *setting, uint32_t chunk_number,
                                        const vertex_list *vertices, shaded_vertices *shaded) {
    shader_core *const core = setting->core;
    log_begin_work(&core->log, TBDR_WORK_GEOMETRY, chunk_number, setting->draw->number);
    const size_t logged = core->log.requests.count;
    const work_counts counts = core->counts;
    core->counts.tally_owner = NULL; /* or it would be handed in now, and again when it is put back */
    const tbdr_observer *const observer = core->observer;
    core->observer = core->textures.observer = NULL;
    shade_varyings(setting, vertices, shaded);
    (void)log_finish(&core->log);
    core->log.requests.count = logged;
    core->counts = counts;
    core->observer = core->textures.observer = observer;
}

/* False without memory. */
static bool run_view(geometry_worker *w, const chunk_setting *setting, chunk *chunk, arena *arena) {
    chunk_output *const output = &chunk->outputs[setting->view];
    *output = (chunk_output){.draw = setting->draw, .state = setting->draw->state, .view = setting->view};
    if (!(setting->pass->drawn_views >> setting->view & 1)) return true;
    /* Views share one fetch. */
    run_vertex_shader(setting, pipeline_of(setting)->position.run != NULL,
                      setting->view == lowest_bit(setting->pass->drawn_views), &w->vertices, &w->shaded);
    project_vertices(setting, &w->shaded, w->vertices.count, &w->screen);
    cull_primitives(&(culling){*setting, &w->primitives, &w->shaded, &w->screen, &w->survivors});
    if (w->survivors.count == 0) return true;

    place_vertices(setting, &w->survivors, &w->screen, &w->placement);
    chunk_results results = {&w->primitives, &w->survivors, &w->screen, &w->placement, &w->shaded, NULL};
    if (shades_varyings_apart(pipeline_of(setting))) {
        list_needed_vertices(setting, &w->vertices, &w->screen, &w->placement, &w->needed);
        if (has_deferred_triangles(setting->pass))
            shade_varyings_for_the_host(setting, chunk->start.number, &w->needed.list, &w->shaded);
        else
            shade_varyings(setting, &w->needed.list, &w->shaded);
        results.needed = &w->needed;
    }
    if (!store_chunk(setting, &results, arena, output)) return false;
    if (setting->pass->tiling.routed) return route_triangles(setting, &w->survivors, arena, output);
    core_count(setting->core, TBDR_COUNTER_VERTICES_STORED, output->stored_count);
    return true;
}

/* Keeps what the chunk was made from, and shades the varyings that had to wait for the routes. A chunk
 * without survivors is needed only as long as its log. False without memory. */
static bool finish_routes(geometry_worker *w, chunk_setting setting, chunk *chunk, arena *outputs,
                          arena *logs) {
    const render_pass *const pass = setting.pass;
    uint32_t survivors = 0;
    for (uint32_t view = 0; view < pass->views; view++) survivors += chunk->outputs[view].triangle_count;
    const assembled_chunk *const assembled =
        keep_assembled(setting.draw, chunk->start, chunk->primitive_count, &w->vertices, &w->primitives,
                       survivors ? outputs : logs);
    if (!assembled) return false;
    for (setting.view = 0; setting.view < pass->views; setting.view++) {
        chunk_output *const output = &chunk->outputs[setting.view];
        output->assembled = assembled;
        if (!pass->tiling.defers || !shades_varyings_apart(pipeline_of(&setting))) continue;
        const vertex_set stored = stored_corners(output);
        list_vertex_set(&stored, assembled, &w->vertices);
        shade_varyings(&setting, &w->vertices, &w->shaded);
    }
    return true;
}

void run_chunk(geometry_worker *worker, const render_pass *pass, chunk *chunk, arena *outputs, arena *logs) {
    shader_core *const core = worker->core;
    const draw *const draw = &pass->draws[chunk->start.draw];
    chunk_setting setting = {core, pass, draw, 0, worker->fast};
    log_begin_work(&core->log, TBDR_WORK_GEOMETRY, chunk->start.number, draw->number);
    core_bind(core, draw->state->pipeline->desc.label, draw->bindings);
    assemble_primitives(&setting, chunk->start, chunk->primitive_count, &worker->vertices,
                        &worker->primitives);
    bool has_memory = true;
    for (; has_memory && setting.view < pass->views; setting.view++)
        has_memory = run_view(worker, &setting, chunk, outputs);
    if (has_memory && pass->tiling.routed) has_memory = finish_routes(worker, setting, chunk, outputs, logs);
    core->log.out_of_memory |= !has_memory;
    chunk->requests = log_take(&core->log, logs);
}

void shade_again(geometry_worker *worker, const render_pass *pass, const chunk_output *output,
                 const vertex_set *vertices, vertex_part part) {
    const render_pipeline *const pipeline = output->state->pipeline;
    /* Without a position shader, getting the positions has given the varyings too. */
    if (part == PART_VARYINGS && !shades_varyings_apart(pipeline)) return;
    const bool every_view = part == PART_ALL_IN_EVERY_VIEW;
    chunk_setting setting = {worker->core, pass, output->draw, 0, worker->fast};
    core_bind(worker->core, pipeline->desc.label, output->draw->bindings);
    list_vertex_set(vertices, output->assembled, &worker->vertices);
    const uint32_t views = every_view ? pass->drawn_views : 1u << output->view;
    const bool position_alone =
        pipeline->position.run && (part == PART_POSITIONS || pipeline->varyings.count == 0);
    FOR_EACH_BIT (view, views) {
        setting.view = (uint32_t)view;
        if (part == PART_VARYINGS)
            shade_varyings(&setting, &worker->vertices, &worker->shaded);
        else
            run_vertex_shader(&setting, position_alone, view == lowest_bit(views), &worker->vertices,
                              &worker->shaded);
        core_count(worker->core,
                   position_alone ? TBDR_COUNTER_VERTICES_POSITION_SHADED_AGAIN
                                  : TBDR_COUNTER_VERTICES_SHADED_AGAIN,
                   worker->vertices.count);
    }
}
