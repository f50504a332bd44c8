#include "geometry/vertex_stage.h"

#include "shader/services.h"
#include "shader/spirv/shader.h"

static tbdr_group_event describe_vertices(const shader_core *core, const shader_program *program,
                                          size_t group) {
    tbdr_group_event event = {.stage = TBDR_STAGE_VERTEX,
                              .shader = program->name,
                              .live = core->run.live[group],
                              .info = program_info(program)};
    memcpy(event.x, &core->inputs[TBDR_ROW_VERTEX_INDEX][group * TBDR_LANES], sizeof event.x);
    memcpy(event.y, &core->inputs[TBDR_ROW_INSTANCE_INDEX][group * TBDR_LANES], sizeof event.y);
    for (uint32_t lane = 0; lane < TBDR_LANES; lane++) event.z[lane] = core->run.view;
    return event;
}

OUT_OF_LINE static bool is_followed(const shader_core *core, const shader_program *program, uint32_t groups) {
    for (uint32_t group = 0; group < groups; group++) {
        const tbdr_group_event event = describe_vertices(core, program, group);
        if (core->observer->follows(core->observer->user, &event)) return true;
    }
    return false;
}

static void run_observed(shader_core *core, const shader_program *program, uint32_t groups) {
    for (uint32_t group = 0; group < groups; group++) {
        const tbdr_group_event event = describe_vertices(core, program, group);
        core->observer->group(core->observer->user, &event);
        core_run(core, program, group, group + 1);
    }
}

static void set_live_lanes(tbdr_run *run, uint32_t lanes) {
    memset(run->live, ALL_LANES, sizeof run->live);
    if (lanes % TBDR_LANES) run->live[lanes / TBDR_LANES] = (uint8_t)low_bits(lanes % TBDR_LANES);
    memcpy(run->present, run->live, sizeof run->live);
}

/* The output row of the first of the four distances that travel as this varying. */
static uint32_t distance_row(uint32_t location) {
    return location >= CLIP_DISTANCE_VARYING
               ? TBDR_ROW_CLIP_DISTANCES + 4 * (location - CLIP_DISTANCE_VARYING)
               : TBDR_ROW_CULL_DISTANCES + 4 * (location - CULL_DISTANCE_VARYING);
}

void shade_vertices(const chunk_setting *setting, const shader_program *program, attribute_choice attributes,
                    tbdr_row_set outputs, const vertex_list *vertices, shaded_vertices *shaded) {
    static const tbdr_services services = {COMMON_SERVICES, .load_storage = serve_storage_load};
    shader_core *const core = setting->core;
    tbdr_run *const run = &core->run;
    assert(program->stage == TBDR_STAGE_VERTEX && vertices->count <= CHUNK_VERTICES);
    run->services = &services;
    run->inputs = core->inputs;
    const uint32_t distance_varyings = program == &pipeline_of(setting)->vertex
                                           ? spirv_distance_varyings(pipeline_of(setting)->desc.fragment)
                                           : 0;
    FOR_EACH_BIT (location, distance_varyings)
        outputs = tbdr_with_rows(outputs, distance_row((uint32_t)location), 4);
    run->outputs_wanted = outputs;
    run->view = setting->view;
    core->base_vertex = setting->draw->indexed ? setting->draw->base_vertex : setting->draw->first_element;
    core->base_instance = setting->draw->first_instance;
    core->draw_index = setting->draw->record_number;
    run->inputs_provided = tbdr_with_rows((tbdr_row_set){0}, TBDR_ROW_VERTEX_INDEX, 2);
    FOR_EACH_BIT (location, attributes.locations)
        run->inputs_provided = tbdr_with_rows(run->inputs_provided, 4 * (uint32_t)location, 4);

    for (uint32_t first = 0; first < vertices->count; first += TBDR_RUN_LANES) {
        const uint32_t lanes = min_u32(vertices->count - first, TBDR_RUN_LANES),
                       groups = divide_up(lanes, TBDR_LANES);
        set_live_lanes(run, lanes);
        memcpy(core->inputs[TBDR_ROW_VERTEX_INDEX], &vertices->indices[first], groups * sizeof(i32x8));
        memcpy(core->inputs[TBDR_ROW_INSTANCE_INDEX], &vertices->instances[first], groups * sizeof(i32x8));
        fetch_attributes(setting, attributes, vertices, first, lanes, core->inputs);
        run->outputs = shaded->runs[first / TBDR_RUN_LANES];
        if (OBSERVES(core, follows) && !is_followed(core, program, groups)) core_keep_quiet(core);
        if (OBSERVES(core, group))
            run_observed(core, program, groups);
        else
            core_run(core, program, 0, groups);
        core_end_run(core);
        FOR_EACH_BIT (location, distance_varyings)
            memcpy(run->outputs[4 * location], run->outputs[distance_row((uint32_t)location)],
                   4 * sizeof(tbdr_lane_row));
    }
}
