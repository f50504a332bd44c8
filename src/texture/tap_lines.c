#include "texture/tap_lines.h"

void log_tap_lines(request_log *log, memory_port port, const tap_lines *lines, uint32_t active) {
    if (lines->mapped)
        log_mapped_levels(log, port, lines, lines, active, 0);
    else
        for (uint32_t tap = 0; tap < 4; tap++) log_read_lanes(log, port, lines->by_tap[tap], active);
}
