/* The JSON report of one frame. Streams and counters come from the tables in counters.h, so a new row there
 * appears here. Nothing of the host goes in: no time, path or thread count. */
#include "report/json.h"

#include <string.h>

#include "report/analysis_report.h"
#include "report/estimates.h"

static void put_count(json_t **object, const char *key, uint64_t count) {
    json_put(object, key, json_of_count(count));
}
static void put_text(json_t **object, const char *key, const char *text) {
    json_put(object, key, json_of_text(text));
}

static void put_traffic(json_t **object, tbdr_traffic traffic) {
    put_count(object, "read_bytes", traffic.read_bytes);
    put_count(object, "write_bytes", traffic.write_bytes);
}

static json_t *json_of_traffic(tbdr_traffic traffic) {
    json_t *object = json_object();
    put_traffic(&object, traffic);
    return object;
}

json_t *json_of_dram(const tbdr_dram *dram) {
    json_t *streams = json_object();
    for (tbdr_stream stream = 0; stream < TBDR_STREAM_COUNT; stream++)
        json_put(&streams, tbdr_get_stream_info(stream)->name, json_of_traffic(dram->streams[stream]));
    json_t *object = json_of_traffic(dram->total);
    json_put(&object, "streams", streams);
    return object;
}

static json_t *json_of_hit_rate(uint64_t hits, uint64_t reads) {
    return reads ? json_of_number((double)hits / (double)reads) : json_null();
}

static json_t *json_of_resources(const tbdr_resource_stats *resources, uint32_t count) {
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++) {
        const tbdr_resource_stats *resource = &resources[i];
        json_t *object = json_object();
        put_text(&object, "label", resource->label);
        put_traffic(&object, resource->dram.total);
        put_count(&object, "l2_reads", resource->l2_reads);
        put_count(&object, "l2_read_hits", resource->l2_read_hits);
        json_put(&object, "l2_hit_rate", json_of_hit_rate(resource->l2_read_hits, resource->l2_reads));
        json_push(&array, object);
    }
    return array;
}

json_t *json_of_attachment_outline(const tbdr_attachment_stats *attachment) {
    static const char *const roles[] = {[TBDR_ROLE_COLOR] = "color",
                                        [TBDR_ROLE_DEPTH] = "depth",
                                        [TBDR_ROLE_RESOLVE] = "resolve",
                                        [TBDR_ROLE_STENCIL] = "stencil"};
    const tbdr_format_info *format = tbdr_get_format_info(attachment->format);
    json_t *object = json_object();
    put_text(&object, "label", attachment->label);
    put_text(&object, "role", roles[attachment->role]);
    put_text(&object, "format", format->name);
    put_count(&object, "samples", attachment->samples);
    put_text(&object, "load", load_op_name(attachment->load));
    put_text(&object, "store", store_op_name(attachment->store));
    if (format->stencil) {
        put_text(&object, "stencil_load", load_op_name(attachment->stencil_load));
        put_text(&object, "stencil_store", store_op_name(attachment->stencil_store));
    }
    json_put(&object, "transient", json_boolean(attachment->transient));
    json_put(&object, "read_only", json_boolean(attachment->read_only));
    return object;
}

static json_t *json_of_attachment(const tbdr_attachment_stats *attachment) {
    json_t *object = json_of_attachment_outline(attachment);
    put_traffic(&object, attachment->dram);
    json_put(&object, "spill", json_of_traffic(attachment->spill));
    return object;
}

/* What a pass moved of a texture as an attachment, beyond the images that it names itself. */
static tbdr_traffic traffic_left_over(const tbdr_pass_stats *pass, const tbdr_resource_stats *resource) {
    const tbdr_traffic *streams = resource->dram.streams;
    tbdr_traffic rest = {
        .read_bytes = streams[TBDR_STREAM_ATTACHMENT].read_bytes + streams[TBDR_STREAM_RESOLVE].read_bytes,
        .write_bytes =
            streams[TBDR_STREAM_ATTACHMENT].write_bytes + streams[TBDR_STREAM_RESOLVE].write_bytes};
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        if (pass->attachments[i].texture.id != resource->id) continue;
        rest.read_bytes -= pass->attachments[i].dram.read_bytes;
        rest.write_bytes -= pass->attachments[i].dram.write_bytes;
    }
    return rest;
}

/* Searches back from a pass, and then from the frame's end, which stands for the frame before. */
static const tbdr_attachment_stats *latest_use(const tbdr_frame_stats *stats, uint32_t before, uint64_t id) {
    for (uint32_t back = 1; back <= stats->pass_count; back++) {
        const tbdr_pass_stats *pass = &stats->passes[(before + stats->pass_count - back) % stats->pass_count];
        for (uint32_t i = 0; i < pass->attachment_count; i++)
            if (pass->attachments[i].texture.id == id) return &pass->attachments[i];
    }
    return NULL;
}

/* Under l2_persist a pass pays for earlier attachments' lines that leave the L2. Those follow its own
 * attachments, so that the list sums to its attachment and resolve streams. */
static json_t *json_of_attachments(const tbdr_frame_stats *stats, uint32_t index) {
    const tbdr_pass_stats *pass = &stats->passes[index];
    json_t *array = json_array();
    for (uint32_t i = 0; i < pass->attachment_count; i++)
        json_push(&array, json_of_attachment(&pass->attachments[i]));
    for (uint32_t i = 0; i < pass->resource_count; i++) {
        const tbdr_resource_stats *resource = &pass->resources[i];
        const tbdr_traffic rest = traffic_left_over(pass, resource);
        if (rest.read_bytes == 0 && rest.write_bytes == 0) continue;
        const tbdr_attachment_stats *use = latest_use(stats, index, resource->id);
        json_t *object = use ? json_of_attachment_outline(use) : json_object();
        put_text(&object, "label", resource->label);
        put_text(&object, "role", "earlier");
        put_traffic(&object, rest);
        json_put(&object, "spill", json_of_traffic((tbdr_traffic){0}));
        json_push(&array, object);
    }
    return array;
}

/* Each group of counters becomes an object, where its first row stands. */
static void put_counters(json_t **object, const uint64_t counters[TBDR_COUNTER_COUNT]) {
    for (tbdr_counter first = 0; first < TBDR_COUNTER_COUNT; first++) {
        const char *name = tbdr_get_counter_info(first)->group;
        if (json_object_get(*object, name)) continue;
        json_t *group = json_object();
        for (tbdr_counter counter = first; counter < TBDR_COUNTER_COUNT; counter++) {
            const tbdr_counter_info *info = tbdr_get_counter_info(counter);
            if (strcmp(info->group, name) == 0) put_count(&group, info->name, counters[counter]);
            if (counter == TBDR_COUNTER_L2_READ_HITS && strcmp(info->group, name) == 0)
                json_put(&group, "hit_rate",
                         json_of_hit_rate(counters[counter], counters[TBDR_COUNTER_L2_READS]));
        }
        json_put(object, name, group);
    }
}

static json_t *json_of_lanes(const tbdr_lane_stats lanes[TBDR_STAGE_COUNT]) {
    json_t *stages = json_object();
    for (tbdr_stage stage = 0; stage < TBDR_STAGE_COUNT; stage++) {
        json_t *object = json_object();
        put_count(&object, "groups", lanes[stage].groups);
        put_count(&object, "issued", lanes[stage].issued);
        put_count(&object, "total_slots", lanes[stage].total_slots);
        put_count(&object, "used_slots", lanes[stage].used_slots);
        put_count(&object, "helper_slots", lanes[stage].helper_slots);
        json_put(&stages, tbdr_stage_name(stage), object);
    }
    return stages;
}

static json_t *json_of_widths(const tbdr_width_stats by_width[TBDR_WIDTH_COUNT]) {
    json_t *widths = json_object();
    for (uint32_t width = 0; width < TBDR_WIDTH_COUNT; width++) {
        json_t *object = json_object();
        put_count(&object, "issued", by_width[width].issued);
        put_count(&object, "used_slots", by_width[width].used_slots);
        put_count(&object, "total_slots", by_width[width].total_slots);
        json_put(&widths, format_count((uint64_t)TBDR_LANES << width).text, object);
    }
    return widths;
}

static json_t *json_of_shaders(const tbdr_pass_stats *pass) {
    json_t *array = json_array();
    for (uint32_t i = 0; i < pass->shader_count; i++) {
        const tbdr_shader_stats *shader = &pass->shaders[i];
        json_t *object = json_object();
        put_text(&object, "name", shader->name);
        put_text(&object, "stage", tbdr_stage_name(shader->stage));
        put_count(&object, "registers", shader->registers);
        put_count(&object, "groups", shader->groups);
        put_count(&object, "scalar_instructions", shader->scalar_instructions);
        json_put(&object, "by_width", json_of_widths(shader->by_width));
        json_push(&array, object);
    }
    return array;
}

static json_t *json_of_triple(const uint32_t values[3]) {
    json_t *array = json_array();
    for (size_t i = 0; i < 3; i++) json_push(&array, json_of_count(values[i]));
    return array;
}

static json_t *json_of_race(const tbdr_race *race) {
    json_t *accesses = json_array();
    for (const tbdr_racer *racer = race->racers; racer < race->racers + 2; racer++) {
        json_t *object = json_object();
        put_text(&object, "kind", access_kind_name(racer->kind));
        put_count(&object, "invocation", racer->invocation);
        put_text(&object, "file", source_file_name(racer->file));
        put_count(&object, "line", racer->line);
        json_push(&accesses, object);
    }
    json_t *object = json_object();
    json_put(&object, "workgroup", json_of_triple(race->workgroup));
    put_count(&object, "word", race->word);
    json_put(&object, "accesses", accesses);
    return object;
}

static json_t *json_of_dispatch(const tbdr_pass_stats *pass) {
    const tbdr_dispatch_stats *dispatch = &pass->dispatch;
    json_t *races = json_array();
    for (uint32_t i = 0; i < pass->race_count; i++) json_push(&races, json_of_race(&pass->races[i]));
    json_t *object = json_object();
    json_put(&object, "workgroups", json_of_triple(dispatch->workgroups));
    json_put(&object, "workgroup_size", json_of_triple(dispatch->workgroup_size));
    put_count(&object, "workgroup_memory_bytes", dispatch->workgroup_memory_bytes);
    put_count(&object, "stated_registers", dispatch->stated_registers);
    json_put(&object, "races", races);
    return object;
}

static void put_tiling(json_t **object, const tbdr_pass_stats *pass, const tbdr_profile *profile) {
    put_count(object, "width", pass->width);
    put_count(object, "height", pass->height);
    put_count(object, "views", pass->views);
    put_count(object, "skipped_views", pass->skipped_views);
    put_count(object, "area_x", pass->area.x);
    put_count(object, "area_y", pass->area.y);
    put_count(object, "area_width", pass->area.width);
    put_count(object, "area_height", pass->area.height);
    put_count(object, "tile_width", pass->tile_width);
    put_count(object, "tile_height", pass->tile_height);
    put_count(object, "tile_bytes_per_pixel", pass->tile_bytes_per_pixel);
    json_put(object, "tiles_shrunk", json_boolean(tiles_shrunk(pass, profile)));
    put_count(object, "bin_width", pass->bin_width);
    put_count(object, "bin_height", pass->bin_height);
    put_count(object, "bin_bytes_per_pixel", pass->bin_bytes_per_pixel);
    put_count(object, "parameter_peak_bytes", pass->parameter_peak_bytes);
}

static json_t *json_of_pass(const tbdr_frame_stats *stats, uint32_t index, const hardware *device) {
    const tbdr_pass_stats *pass = &stats->passes[index];
    json_t *object = json_object();
    put_text(&object, "label", pass->label);
    put_text(&object, "kind", tbdr_pass_kind_name(pass->kind));
    if (pass->kind == TBDR_PASS_RENDER) put_tiling(&object, pass, &device->profile);
    if (pass->kind == TBDR_PASS_COMPUTE) json_put(&object, "dispatch", json_of_dispatch(pass));
    json_put(&object, "dram", json_of_dram(&pass->dram));
    put_count(&object, "partial_renders", pass->partial_renders);
    json_put(&object, "attachments", json_of_attachments(stats, index));
    put_counters(&object, pass->counters);
    json_put(&object, "lanes", json_of_lanes(pass->lanes));
    json_put(&object, "shaders", json_of_shaders(pass));
    json_put_pass_model(&object, pass, device);
    json_put(&object, "resources", json_of_resources(pass->resources, pass->resource_count));
    return object;
}

static json_t *json_of_host(const tbdr_host_traffic *host) {
    json_t *object = json_object();
    put_count(&object, "upload_bytes", host->upload_bytes);
    put_count(&object, "readback_bytes", host->readback_bytes);
    put_count(&object, "scanout_bytes", host->scanout_bytes);
    return object;
}

static json_t *json_of_estimates(const frame_report *report) {
    const frame_estimates estimates = estimate_frame(report);
    json_t *object = json_object();
    json_put(&object, "bandwidth_share", json_of_number(estimates.bandwidth_share));
    json_put(&object, "dram_joules", json_of_number(estimates.dram_joules));
    json_put(&object, "dram_watts", json_of_number(estimates.dram_watts));
    json_put(&object, "pcie_share",
             report->device->pcie_bytes_per_second ? json_of_number(estimates.pcie_share) : json_null());
    return object;
}

static json_t *json_of_figures(const frame_report *report) {
    json_t *object = json_object();
    for (uint32_t i = 0; i < report->figure_count; i++)
        put_count(&object, report->figures[i].name, report->figures[i].value);
    return object;
}

json_t *json_of_warnings(const warning_list *warnings) {
    if (warnings && warnings->out_of_memory) return NULL;
    json_t *array = json_array();
    for (size_t i = 0; warnings && i < warnings->count; i++)
        json_push(&array, json_of_text(warning_without_paths(warnings->texts[i]).text));
    return array;
}

static void put_client_api(json_t **object, client_api api) {
    json_t *notes = json_array();
    for (size_t i = 0; client_api_note(api, i); i++) json_push(&notes, json_of_text(client_api_note(api, i)));
    put_text(object, "api", client_api_name(api));
    json_put(object, "api_notes", notes);
}

json_t *json_of_report(const frame_report *report) {
    const tbdr_frame_stats *stats = report->stats;
    json_t *object = json_object();
    put_count(&object, "schema", REPORT_SCHEMA);
    put_count(&object, "model_version", TBDR_MODEL_VERSION);
    put_text(&object, "scene", report->scene);
    put_count(&object, "width", report->width);
    put_count(&object, "height", report->height);
    put_count(&object, "fps", report->fps);
    put_count(&object, "frame", report->frame);
    put_text(&object, "device", report->device->name);
    put_text(&object, "arch", tbdr_arch_name(report->device->profile.arch));
    if (report->api != API_TBDR) put_client_api(&object, report->api);
    json_put(&object, "warnings", json_of_warnings(report->warnings));
    json_put(&object, "dram", json_of_dram(&stats->dram));
    json_put(&object, "host", json_of_host(&stats->host));
    put_count(&object, "footprint_bytes", stats->footprint_bytes);
    put_count(&object, "peak_footprint_bytes", stats->peak_footprint_bytes);
    json_put(&object, "estimates", json_of_estimates(report));
    json_put(&object, "scene_figures", json_of_figures(report));
    json_put(&object, "resources", json_of_resources(stats->resources, stats->resource_count));
    json_t *passes = json_array();
    for (uint32_t i = 0; i < stats->pass_count; i++) {
        json_t *pass = json_of_pass(stats, i, report->device);
        if (report->stand_in) put_count(&pass, "stand_in_bytes", stand_in_bytes(report, i));
        json_push(&passes, pass);
    }
    json_put(&object, "passes", passes);
    return object;
}
