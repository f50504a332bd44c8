/* A frame's DRAM transfers, as an observer hears them. */
#ifndef TESTS_SUPPORT_TRACE_H
#define TESTS_SUPPORT_TRACE_H

#include "testing.h"

typedef struct traced_transfer {
    uint64_t resource;
    uint64_t address;
    uint32_t size_bytes;
    uint32_t pass;
    tbdr_stream stream;
    bool write;
} traced_transfer;

/* Zero is an empty trace. */
typedef struct transfer_trace {
    traced_transfer *transfers;
    size_t count;
    size_t capacity;
    uint32_t passes_ended;
} transfer_trace;

/* An observer that appends to the trace. */
tbdr_observer trace_observer(transfer_trace *trace);
void trace_free(transfer_trace *trace);

void trace_add_to_bill(tbdr_dram *bill, const traced_transfer *transfer);

/* The trace adds up to each pass's bill, by stream and by resource, and every total in the ledger is the sum
 * of its parts. */
void assert_trace_sums_to_ledger(const transfer_trace *trace, const tbdr_frame_stats *frame,
                                 const char *what);

#endif
