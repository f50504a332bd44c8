#include "report/frame_rows.h"

#include <inttypes.h>

#include "analysis/dataflow.h"
#include "base/bits.h"

static const tbdr_counter summed_counters[] = {TBDR_COUNTER_DRAWS, TBDR_COUNTER_TRIANGLES_SUBMITTED,
                                               TBDR_COUNTER_FRAGMENTS_SHADED, TBDR_COUNTER_INVOCATIONS};

void print_frame_headings(FILE *stream) {
    fputs("frame,read_bytes,write_bytes,total_bytes", stream);
    for (tbdr_stream s = 0; s < TBDR_STREAM_COUNT; s++)
        fprintf(stream, ",%s_read_bytes,%s_write_bytes", tbdr_get_stream_info(s)->name,
                tbdr_get_stream_info(s)->name);
    fputs(",passes", stream);
    for (size_t i = 0; i < COUNT_OF(summed_counters); i++)
        fprintf(stream, ",%s_%s", tbdr_get_counter_info(summed_counters[i])->group,
                tbdr_get_counter_info(summed_counters[i])->name);
    fputs(",issued\n", stream);
}

static void print_traffic(FILE *stream, tbdr_traffic traffic) {
    fprintf(stream, ",%" PRIu64 ",%" PRIu64, traffic.read_bytes, traffic.write_bytes);
}

void print_frame_row(FILE *stream, uint32_t frame, const tbdr_frame_stats *stats) {
    uint64_t sums[COUNT_OF(summed_counters)] = {0}, issued = 0;
    for (uint32_t p = 0; p < stats->pass_count; p++) {
        for (size_t i = 0; i < COUNT_OF(sums); i++) sums[i] += stats->passes[p].counters[summed_counters[i]];
        for (tbdr_stage stage = 0; stage < TBDR_STAGE_COUNT; stage++)
            issued += stats->passes[p].lanes[stage].issued;
    }
    fprintf(stream, "%u", frame);
    print_traffic(stream, stats->dram.total);
    fprintf(stream, ",%" PRIu64, traffic_bytes(stats->dram.total));
    for (tbdr_stream s = 0; s < TBDR_STREAM_COUNT; s++) print_traffic(stream, stats->dram.streams[s]);
    fprintf(stream, ",%u", stats->pass_count);
    for (size_t i = 0; i < COUNT_OF(sums); i++) fprintf(stream, ",%" PRIu64, sums[i]);
    fprintf(stream, ",%" PRIu64 "\n", issued);
}
