/* Numbers that the GPU itself moves: the records of indirect work, which it reads from a buffer, and the
 * results of occlusion queries, which it writes to one. */
#include <inttypes.h>

#include "api/commands.h"

tbdr_error require_record(tbdr_device *device, tbdr_buffer handle, uint32_t usage, uint64_t offset_bytes,
                          uint32_t alignment, uint64_t size_bytes, buffer_view *view) {
    buffer *b;
    RETURN_IF_ERROR(require_buffer(device, pass_subject(device), handle, usage, &b));
    RETURN_IF_ERROR(require_range(device, pass_subject(device), b, offset_bytes, size_bytes));
    RETURN_IF_ERROR(require_view(device, handle, usage, offset_bytes, alignment, view));
    view->size_bytes = (uint32_t)size_bytes;
    return TBDR_OK;
}

static tbdr_error replay(tbdr_device *device, request_log *log) {
    return memory_replay_log(&device->memory, NULL, log) ? TBDR_OK : TBDR_ERROR_OUT_OF_MEMORY;
}

tbdr_error bill_record_reads(tbdr_device *device, const indirect_records *newest, tbdr_stream stream) {
    if (!newest) return TBDR_OK;
    request_log *const log = serial_log(&device->renderer);
    log_begin_work(log, TBDR_WORK_OTHER, 0, 0);
    for (const indirect_records *records = newest; records; records = records->earlier)
        for (uint64_t n = 0; n < records->count; n++)
            log_read_range(log, (memory_port){records->first.resource, stream},
                           records->first.address + n * records->stride_bytes, records->first.size_bytes);
    return replay(device, log);
}

/* ---- Indirect draws ---- */

enum { PLAIN_RECORD_BYTES = 4 * WORD_BYTES, INDEXED_RECORD_BYTES = 5 * WORD_BYTES };

static tbdr_error draw_record(tbdr_device *device, const indirect_records *records, uint32_t number,
                              bool indexed) {
    uint32_t words[INDEXED_RECORD_BYTES / WORD_BYTES] = {0};
    memcpy(words, records->first.bytes + (size_t)number * records->stride_bytes, records->first.size_bytes);
    draw new_draw = {.instance_count = words[1],
                     .first_element = words[2],
                     .base_vertex = indexed ? words[3] : 0,
                     .first_instance = words[indexed ? 4 : 3],
                     .record_number = number,
                     .indexed = indexed};
    uint32_t element_count = words[0];
    const vertex_bindings *const inputs = &device->recorder.inputs;
    /* The host may never have seen these numbers, so a range that is too long is cut and not refused. */
    if (indexed && inputs->indices.bytes) {
        const uint32_t held = inputs->indices.size_bytes / inputs->index_bytes;
        new_draw.first_element = min_u32(new_draw.first_element, held);
        element_count = min_u32(element_count, held - new_draw.first_element);
    }
    return record_draw(device, "tbdr_draw_indirect", new_draw, element_count);
}

/* Nothing writes a buffer while a render pass is open, so the host can read the records as it records. */
static tbdr_error draw_indirect(tbdr_device *device, const tbdr_indirect_desc *desc) {
    RETURN_IF_ERROR(require_open_pass(device, IN_RENDER_PASS, "tbdr_draw_indirect"));
    if (!desc) return refuse_null(device, "tbdr_draw_indirect");
    recorder *const r = &device->recorder;
    const uint32_t record_bytes = desc->indexed ? INDEXED_RECORD_BYTES : PLAIN_RECORD_BYTES;
    const uint64_t stride_bytes =
        desc->stride_bytes == 0 || desc->count <= 1 ? record_bytes : desc->stride_bytes;
    if (desc->count > TBDR_MAX_INDIRECT_DRAWS)
        return refuse(device, pass_subject(device), TBDR_ERROR_LIMIT,
                      "an indirect draw has %u records; use at most %d in one call", desc->count,
                      TBDR_MAX_INDIRECT_DRAWS);
    if (stride_bytes < record_bytes || stride_bytes % WORD_BYTES != 0)
        return refuse(device, pass_subject(device), TBDR_ERROR_ALIGNMENT,
                      "the records of an indirect draw are %" PRIu64
                      " bytes apart; use a multiple of 4 that is at least %u",
                      stride_bytes, record_bytes);
    buffer_view all;
    RETURN_IF_ERROR(require_record(device, desc->buffer, 0, desc->offset_bytes, WORD_BYTES,
                                   desc->count == 0 ? 0 : (desc->count - 1) * stride_bytes + record_bytes,
                                   &all));
    const indirect_records records = {{all.bytes, all.address, record_bytes, all.resource},
                                      desc->count,
                                      (uint32_t)stride_bytes,
                                      r->pass.newest_records};
    r->pass.newest_records = recorder_keep(device, &records, sizeof records);
    if (!r->pass.newest_records) return refuse_memory(device, pass_subject(device));
    for (uint32_t n = 0; n < desc->count; n++)
        RETURN_IF_ERROR(draw_record(device, &records, n, desc->indexed));
    return TBDR_OK;
}

tbdr_error tbdr_draw_indirect(tbdr_device *device, const tbdr_indirect_desc *desc) {
    return command_result(device, draw_indirect(device, desc));
}

/* ---- Occlusion queries ---- */

static tbdr_error set_occlusion_query(tbdr_device *device, tbdr_buffer handle, uint64_t offset_bytes) {
    RETURN_IF_ERROR(require_open_pass(device, IN_RENDER_PASS, "tbdr_set_occlusion_query"));
    recorder *const r = &device->recorder;
    change_state(device)->query = NULL;
    if (handle.id == 0) return TBDR_OK;
    buffer_view result;
    RETURN_IF_ERROR(require_record(device, handle, TBDR_USAGE_STORAGE, offset_bytes, sizeof(uint64_t),
                                   sizeof(uint64_t), &result));
    occlusion_query *const query = recorder_keep(device, NULL, sizeof *query);
    if (!query) return refuse_memory(device, pass_subject(device));
    atomic_init(&query->samples, 0);
    query->result = result;
    query->earlier = r->pass.newest_query;
    r->dynamic.query = r->pass.newest_query = query;
    return TBDR_OK;
}

tbdr_error tbdr_set_occlusion_query(tbdr_device *device, tbdr_buffer buffer, uint64_t offset_bytes) {
    return command_result(device, set_occlusion_query(device, buffer, offset_bytes));
}

/* Each addition reads its eight bytes and writes them, through the L2. */
tbdr_error write_query_results(tbdr_device *device) {
    if (!device->recorder.pass.newest_query) return TBDR_OK;
    request_log *const log = serial_log(&device->renderer);
    log_begin_work(log, TBDR_WORK_OTHER, 0, 0);
    for (occlusion_query *query = device->recorder.pass.newest_query; query; query = query->earlier) {
        const memory_port port = {query->result.resource, TBDR_STREAM_STORAGE};
        uint64_t total;
        memcpy(&total, query->result.bytes, sizeof total);
        total += atomic_load(&query->samples);
        memcpy(query->result.bytes, &total, sizeof total);
        log_read_range(log, port, query->result.address, sizeof total);
        log_write_range(log, port, query->result.address, sizeof total);
    }
    return replay(device, log);
}
