#include "trace.h"

#include <stdio.h>
#include <stdlib.h>

static void note_transfer(void *user, const tbdr_transfer_event *event) {
    transfer_trace *trace = user;
    if (trace->count == trace->capacity) {
        trace->capacity = 2 * trace->capacity + 1024;
        traced_transfer *grown = realloc(trace->transfers, trace->capacity * sizeof *grown);
        if (!grown) test_fail("no memory for the trace");
        trace->transfers = grown;
    }
    trace->transfers[trace->count++] = (traced_transfer){
        event->resource, event->address, event->size_bytes, trace->passes_ended, event->stream, event->write};
}

static void note_pass_end(void *user, const tbdr_pass_stats *pass) {
    (void)pass;
    ((transfer_trace *)user)->passes_ended++;
}

tbdr_observer trace_observer(transfer_trace *trace) {
    return (tbdr_observer){.user = trace, .pass_end = note_pass_end, .transfer = note_transfer};
}

void trace_free(transfer_trace *trace) {
    free(trace->transfers);
    *trace = (transfer_trace){0};
}

static void add_traffic(tbdr_traffic *sum, tbdr_traffic part) {
    sum->read_bytes += part.read_bytes;
    sum->write_bytes += part.write_bytes;
}

static void add_dram(tbdr_dram *sum, const tbdr_dram *part) {
    add_traffic(&sum->total, part->total);
    for (int stream = 0; stream < TBDR_STREAM_COUNT; stream++)
        add_traffic(&sum->streams[stream], part->streams[stream]);
}

void trace_add_to_bill(tbdr_dram *bill, const traced_transfer *transfer) {
    tbdr_traffic part = {transfer->write ? 0 : transfer->size_bytes,
                         transfer->write ? transfer->size_bytes : 0};
    add_traffic(&bill->total, part);
    add_traffic(&bill->streams[transfer->stream], part);
}

/* Resource 0 stands for all of them. */
static tbdr_dram sum_of(const traced_transfer *first, const traced_transfer *end, uint64_t resource) {
    tbdr_dram sum = {0};
    for (const traced_transfer *transfer = first; transfer < end; transfer++)
        if (!resource || transfer->resource == resource) trace_add_to_bill(&sum, transfer);
    return sum;
}

static void assert_attachments_sum(const tbdr_pass_stats *pass, const char *where) {
    tbdr_dram sum = pass->dram;
    tbdr_traffic *streams = sum.streams;
    streams[TBDR_STREAM_ATTACHMENT] = streams[TBDR_STREAM_RESOLVE] = streams[TBDR_STREAM_SPILL] =
        (tbdr_traffic){0};
    for (const tbdr_attachment_stats *a = pass->attachments; a < pass->attachments + pass->attachment_count;
         a++) {
        add_traffic(&streams[a->role == TBDR_ROLE_RESOLVE ? TBDR_STREAM_RESOLVE : TBDR_STREAM_ATTACHMENT],
                    a->dram);
        add_traffic(&streams[TBDR_STREAM_SPILL], a->spill);
    }
    assert_dram_equal(&sum, &pass->dram, where);
}

static void assert_pass_sums(const traced_transfer *first, const traced_transfer *end,
                             const tbdr_pass_stats *pass, const char *what) {
    char where[512];
    snprintf(where, sizeof where, "%s, the trace of pass \"%s\"", what, pass->label);
    tbdr_dram traced = sum_of(first, end, 0), resources = {0};
    assert_dram_equal(&traced, &pass->dram, where);
    for (uint32_t i = 0; i < pass->resource_count; i++) {
        traced = sum_of(first, end, pass->resources[i].id);
        assert_dram_equal(&traced, &pass->resources[i].dram, where);
        add_dram(&resources, &traced);
    }
    assert_dram_equal(&resources, &pass->dram, where);
}

void assert_trace_sums_to_ledger(const transfer_trace *trace, const tbdr_frame_stats *frame,
                                 const char *what) {
    assert_int_equal(trace->passes_ended, frame->pass_count);
    tbdr_dram passes = {0}, resources = {0};
    size_t first = 0;
    for (uint32_t pass = 0; pass < frame->pass_count; pass++) {
        size_t end = first;
        while (end < trace->count && trace->transfers[end].pass == pass) end++;
        const traced_transfer none = {0}, *transfers = trace->transfers ? trace->transfers : &none;
        assert_pass_sums(transfers + first, transfers + end, &frame->passes[pass], what);
        if (frame->passes[pass].kind == TBDR_PASS_RENDER) assert_attachments_sum(&frame->passes[pass], what);
        add_dram(&passes, &frame->passes[pass].dram);
        first = end;
    }
    if (first != trace->count) test_fail("%s: %zu transfers belong to no pass", what, trace->count - first);
    for (uint32_t i = 0; i < frame->resource_count; i++) add_dram(&resources, &frame->resources[i].dram);
    assert_dram_equal(&passes, &frame->dram, what);
    assert_dram_equal(&resources, &frame->dram, what);
}
