/* Every transfer between the GPU and DRAM, in order, as a file. */
#ifndef REPORT_MEMORY_TRACE_H
#define REPORT_MEMORY_TRACE_H

#include <stdio.h>
#include <tbdr/tbdr.h>

#define MEMORY_TRACE_FORMATS "csv|ramulator|ramulator2"

typedef enum memory_trace_format { TRACE_CSV, TRACE_RAMULATOR, TRACE_RAMULATOR2 } memory_trace_format;

typedef struct memory_trace {
    FILE *stream;
    memory_trace_format format;
    char pass[TBDR_MAX_LABEL_BYTES];
} memory_trace;

/* Writes any header, and returns the observer that writes the rest. */
tbdr_observer memory_trace_begin(memory_trace *trace, FILE *stream, memory_trace_format format);

#endif
