/* CSV has one row for each transfer, so its bytes sum to the ledger. Ramulator's requests have no size: there
 * a transfer becomes one request for each 64-byte burst that it touches. */
#include "report/memory_trace.h"

#include <inttypes.h>

#include "report/output.h"

enum { BURST_BYTES = 64 };

static void note_pass(void *user, const tbdr_pass_stats *pass) {
    memory_trace *trace = user;
    snprintf(trace->pass, sizeof trace->pass, "%s", pass->label);
}

static void write_row(void *user, const tbdr_transfer_event *transfer) {
    const memory_trace *trace = user;
    output_csv_field(trace->stream, trace->pass);
    fprintf(trace->stream, ",%s,", tbdr_get_stream_info(transfer->stream)->name);
    output_csv_field(trace->stream, transfer->resource_label);
    fprintf(trace->stream, ",%" PRIu64 ",%u,%c\n", transfer->address, transfer->size_bytes,
            transfer->write ? 'W' : 'R');
}

static void write_requests(void *user, const tbdr_transfer_event *transfer) {
    const memory_trace *trace = user;
    const uint64_t end = transfer->address + transfer->size_bytes;
    for (uint64_t address = transfer->address / BURST_BYTES * BURST_BYTES; address < end;
         address += BURST_BYTES) {
        if (trace->format == TRACE_RAMULATOR)
            fprintf(trace->stream, "0x%" PRIx64 " %c\n", address, transfer->write ? 'W' : 'R');
        else
            fprintf(trace->stream, "%s 0x%" PRIx64 "\n", transfer->write ? "ST" : "LD", address);
    }
}

tbdr_observer memory_trace_begin(memory_trace *trace, FILE *stream, memory_trace_format format) {
    *trace = (memory_trace){.stream = stream, .format = format};
    if (format == TRACE_CSV) fputs("pass,stream,resource,address,bytes,op\n", stream);
    return (tbdr_observer){
        .user = trace, .pass_begin = note_pass, .transfer = format == TRACE_CSV ? write_row : write_requests};
}
