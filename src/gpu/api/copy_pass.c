/* Passes of kind `copy`. Each copy runs as it is called, and is a pass of its own unless one is open. */
#include "api/device.h"

static request_log *copy_log(tbdr_device *device) { return &device->cores.cores[0].log; }

static bool in_copy_pass(const tbdr_device *device) {
    return device->recorder.open && device->recorder.kind == TBDR_PASS_COPY;
}

tbdr_error require_copy_allowed(tbdr_device *device, const char *function, const char *label,
                                const char *otherwise, subject *who) {
    *who = (subject){"pass", label && *label ? label : otherwise};
    if (!device || !in_copy_pass(device)) return require_no_pass(device, function);
    *who = pass_subject(device);
    return TBDR_OK;
}

tbdr_error begin_copy(tbdr_device *device, subject who, tbdr_pass_stats **pass) {
    if (in_copy_pass(device)) {
        *pass = device->recorder.copies;
    } else {
        RETURN_IF_ERROR(frame_open_pass(device, who.label, TBDR_PASS_COPY, pass));
        frame_start_pass(device, *pass);
    }
    log_begin_work(copy_log(device), TBDR_WORK_OTHER, 0, 0);
    return TBDR_OK;
}

void bill_region(tbdr_device *device, const texture_region *region, surface_move move) {
    log_surface_move(copy_log(device), region->surface, region->rect, TBDR_STREAM_COPY, move,
                     region_bytes(region));
}

void bill_bytes(tbdr_device *device, const buffer *b, uint64_t offset_bytes, uint64_t size_bytes,
                bool write) {
    log_move_range(copy_log(device), (memory_port){b->account, TBDR_STREAM_COPY},
                   b->memory.range.address + offset_bytes, size_bytes, write);
}

/* A pass whose bill lacks some requests is left out of the frame. */
static tbdr_error close_copies(tbdr_device *device, subject who, tbdr_pass_stats *pass, bool billed) {
    if (billed) return frame_close_pass(device, pass);
    frame_abandon_pass(device);
    return refuse_memory(device, who);
}

tbdr_error end_copy(tbdr_device *device, subject who, tbdr_pass_stats *pass) {
    const bool billed = memory_replay_log(&device->memory, device->cores.pool, copy_log(device));
    if (!in_copy_pass(device)) return close_copies(device, who, pass, billed);
    if (billed) return TBDR_OK;
    device->recorder.error = TBDR_ERROR_OUT_OF_MEMORY;
    return refuse_memory(device, who);
}

tbdr_error tbdr_begin_copy_pass(tbdr_device *device, const char *label) {
    RETURN_IF_ERROR(require_no_pass(device, __func__));
    recorder_reset(device, TBDR_PASS_COPY, label);
    RETURN_IF_ERROR(begin_copy(device, pass_subject(device), &device->recorder.copies));
    device->recorder.open = true;
    return TBDR_OK;
}

/* A call that was refused has done nothing, and the others have run. So the pass is billed all the same. */
tbdr_error tbdr_end_copy_pass(tbdr_device *device) {
    RETURN_IF_ERROR(require_open_pass(device, IN_COPY_PASS, __func__));
    recorder *const r = &device->recorder;
    const bool billed = memory_replay_log(&device->memory, device->cores.pool, copy_log(device));
    r->open = false;
    return close_copies(device, pass_subject(device), r->copies,
                        billed && r->error != TBDR_ERROR_OUT_OF_MEMORY);
}

tbdr_error fill_cleared_lines(tbdr_device *device, surface first, uint32_t layers) {
    const subject who = {"pass", "clear-fill"};
    tbdr_pass_stats *pass = NULL;
    for (surface s = first; s.layer < first.layer + layers; s.layer++) {
        if (surface_image(s)->discarded || !surface_needs_fill(s)) continue;
        if (!pass) RETURN_IF_ERROR(begin_copy(device, who, &pass));
        log_surface_fill(copy_log(device), s);
    }
    return pass ? end_copy(device, who, pass) : TBDR_OK;
}
