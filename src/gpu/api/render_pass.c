/* Beginning a render pass; and ending it, which runs it. */
#include "api/commands.h"

tbdr_error tbdr_begin_render_pass(tbdr_device *device, const tbdr_render_pass_desc *given) {
    RETURN_IF_ERROR(require_no_pass(device, __func__));
    if (!given) return refuse_null(device, __func__);
    tbdr_render_pass_desc desc = *given;
    if (device->hooks.edit_render_pass) device->hooks.edit_render_pass(device->hooks.user, &desc);
    recorder *const r = &device->recorder;
    recorder_reset(device, TBDR_PASS_RENDER, desc.label);
    const float_environment environment = float_environment_enter();
    const tbdr_error error = describe_pass(device, &desc);
    float_environment_leave(&environment);
    r->dynamic = (dynamic_state){.viewport_size = {(float)r->pass.width, (float)r->pass.height},
                                 .scissor = r->pass.area};
    set_depth_range(&r->dynamic, 0, 1);
    r->open = !error;
    return error;
}

/* ---- Ending ---- */

static tbdr_error open_counters(tbdr_device *device, tbdr_pass_stats **opened, tbdr_attachment_stats **kept) {
    const recorder *const r = &device->recorder;
    const render_pass *const pass = &r->pass;
    RETURN_IF_ERROR(frame_open_pass(device, r->label, TBDR_PASS_RENDER, opened));
    tbdr_attachment_stats *const attachments =
        frame_keep(device, r->attachments, r->attachment_count * sizeof *attachments);
    const char *const labels =
        frame_keep(device, r->attachment_labels, r->attachment_count * sizeof *r->attachment_labels);
    if (!attachments || !labels) return refuse_memory(device, pass_subject(device));
    for (uint32_t i = 0; i < r->attachment_count; i++) {
        const pass_attachment *const attachment = &pass->attachments[attachments[i].slot];
        const bool resolved = attachments[i].role == TBDR_ROLE_RESOLVE;
        attachments[i].label = labels + (size_t)i * TBDR_MAX_LABEL_BYTES;
        attachments[i].load_after_discard =
            !resolved && attachment->loaded_bits != 0 &&
            surface_image(surface_of_view(attachment->surface, lowest_bit(pass->drawn_views)))->discarded;
        device->memory.ledger.attachments[i] =
            surface_range(resolved ? attachment->resolve : attachment->surface, pass->views);
    }
    device->memory.ledger.attachment_count = r->attachment_count;
    tbdr_pass_stats *const stats = *opened;
    stats->attachments = *kept = attachments;
    stats->attachment_count = r->attachment_count;
    stats->width = pass->width;
    stats->height = pass->height;
    stats->views = pass->views;
    stats->skipped_views = (uint32_t)low_bits(pass->views) & ~pass->drawn_views;
    stats->area = (tbdr_rect){pass->area.x, pass->area.y, pass->area.width, pass->area.height};
    stats->tile_width = 1u << pass->grid.shift_x;
    stats->tile_height = 1u << pass->grid.shift_y;
    stats->bin_width = pass->tiling.bins.width;
    stats->bin_height = pass->tiling.bins.height;
    stats->bin_bytes_per_pixel = pass->tiling.bins.bytes_per_pixel;
    stats->tile_bytes_per_pixel = pass->color_bytes;
    return TBDR_OK;
}

static void note_use(const render_pass *pass, const attachment_use *use, tbdr_attachment_stats *stats) {
    const uint32_t slot = stats->slot;
    const pass_attachment *const attachment = &pass->attachments[slot];
    const uint32_t surviving_bits = attachment->loaded_bits & ~attachment->wiped_bits;
    const bool outlives = slot >= DEPTH_SLOT && (surviving_bits & attachment->stored_bits);
    stats->touched = stats->role == TBDR_ROLE_RESOLVE || (use->touched >> slot & 1);
    stats->load_needed = stats->role != TBDR_ROLE_RESOLVE && surviving_bits != 0 &&
                         ((use->load_needed >> slot & 1) || outlives);
}

static tbdr_error do_work(tbdr_device *device, render_result *result) {
    const recorder *const r = &device->recorder;
    RETURN_IF_ERROR(bill_record_reads(device, r->pass.newest_records, TBDR_STREAM_INDEX));
    RETURN_IF_ERROR(run_render_pass(&device->renderer, &r->pass, result));
    return write_query_results(device);
}

static tbdr_error run_pass(tbdr_device *device) {
    recorder *const r = &device->recorder;
    tbdr_pass_stats *stats;
    tbdr_attachment_stats *attachments;
    if (!device->desc.dry_run) {
        RETURN_IF_ERROR(prepare_images_of_draws(device));
        RETURN_IF_ERROR(prepare_bindings(device));
        RETURN_IF_ERROR(lay_out_targets_in_blocks(device, &r->pass));
    }
    for (size_t i = 0; i < r->sampled.count; i++)
        RETURN_IF_ERROR(note_sampling(device, &r->sampled.items[i]));
    RETURN_IF_ERROR(open_counters(device, &stats, &attachments));
    frame_start_pass(device, stats);
    r->pass.draws = r->draws.items;
    r->pass.draw_count = r->draws.count;
    render_result result = {0};
    const tbdr_error error = device->desc.dry_run ? TBDR_OK : do_work(device, &result);
    if (error) {
        frame_abandon_pass(device);
        return error == TBDR_ERROR_SHADER_FAULT ? refuse_fault(device, pass_subject(device), &result.fault)
                                                : refuse_memory(device, pass_subject(device));
    }
    stats->counters[TBDR_COUNTER_DRAWS] = r->draw_calls;
    stats->partial_renders = result.partial_renders;
    stats->parameter_peak_bytes = result.parameter_peak_bytes;
    for (uint32_t i = 0; i < r->attachment_count; i++) note_use(&r->pass, &result.use, &attachments[i]);
    memory_note_peak(&device->memory,
                     result.parameter_peak_bytes + result.transient_footprint_bytes + r->uniform_bytes);
    count_uniform_upload(device);
    return frame_close_pass(device, stats);
}

tbdr_error tbdr_end_render_pass(tbdr_device *device) {
    RETURN_IF_ERROR(require_open_pass(device, IN_RENDER_PASS, __func__));
    recorder *const r = &device->recorder;
    const float_environment environment = float_environment_enter();
    const tbdr_error error = r->error ? refuse(device, pass_subject(device), r->error,
                                               "one of its commands was refused, so nothing was drawn: %s",
                                               tbdr_error_rule(r->error))
                                      : run_pass(device);
    float_environment_leave(&environment);
    r->open = false;
    arena_reset(&r->arena);
    return error;
}
