/* The texture unit: chooses levels, finds the taps, bills their lines and filters them.
 *
 * As in hardware, positions and the blend between levels have 8 fractional bits. A tap whose weight is zero
 * because a position falls on a texel's centre, or on a level exactly, is not fetched. */
#ifndef TBDR_TEXTURE_SAMPLER_H
#define TBDR_TEXTURE_SAMPLER_H

#include <tbdr/shader_abi.h>

#include "memory/lane_reads.h"
#include "texture/texture.h"

typedef struct sampler_state {
    bool linear_magnify;
    bool linear_minify;
    bool linear_mips;
    bool base_level_only;
    uint8_t address[2]; /* tbdr_address_mode */
    uint8_t compare;    /* tbdr_compare */
} sampler_state;

typedef struct texture_binding {
    texture *texture;
    sampler_state sampler;
    uint8_t first_level;
    uint8_t level_count;
} texture_binding;

typedef struct texture_unit {
    request_log *log;
    uint64_t *counters; /* by tbdr_counter */
    const tbdr_observer *observer;
} texture_unit;

typedef struct level_choice level_choice;

HOT_INLINE memory_port texture_port(const texture *t) { return (memory_port){t->slot, TBDR_STREAM_TEXTURE}; }

/* `active` and `minified` have a bit for each lane of the instructions. */
HOT_INLINE void count_samples(texture_unit *unit, uint32_t instructions, uint32_t active, uint32_t minified) {
    unit->counters[TBDR_COUNTER_MEMORY_INSTRUCTIONS] += instructions;
    unit->counters[TBDR_COUNTER_TEXTURE_SAMPLES] += count_bits(active);
    unit->counters[TBDR_COUNTER_TEXTURE_MINIFIED] += count_bits(minified & active);
}

/* Returns why the request cannot be served, or null. */
const char *check_texture_request(const texture_binding *binding, const tbdr_texture_request *request);

/* The same, and serves it: with zeros if it is refused. */
const char *texture_unit_serve(texture_unit *unit, const texture_binding *binding,
                               tbdr_texture_request *request);

/* The general way to filter. It bills the lines, but does not count the instruction. */
void sample_by_lane(texture_unit *unit, const texture_binding *binding, tbdr_texture_request *request,
                    level_choice *choice);

#endif
