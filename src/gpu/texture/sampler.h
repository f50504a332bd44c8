/* The texture unit. For each lane of a sample it chooses a mip level (levels.h), finds the *taps*, which are
 * the texels around the point (taps.h), asks the L1 for their lines, and filters them (filter.h). An
 * anisotropic sample does that for each of several points, its *probes*, and averages them.
 *
 * As in hardware, positions and the blend between levels have 8 fractional bits. A tap whose weight is zero,
 * because a position falls on a texel's centre or on a level exactly, is not fetched. */
#ifndef TBDR_TEXTURE_SAMPLER_H
#define TBDR_TEXTURE_SAMPLER_H

#include <tbdr/detail/run.h>

#include "base/thread_pool.h"
#include "memory/request_log.h"
#include "texture/texture.h"

enum { FRACTION_BITS = 8, FRACTION_ONE = 1 << FRACTION_BITS };

/* Formats with 8-bit channels from 0 to 1 are filtered in fixed point. A texel's channels then run up to
 * FIXED_TEXEL_ONE in linear light, and the weights of a sample's taps add up to exactly WEIGHT_ONE, so a
 * plain colour stays exact. */
enum { FIXED_TEXEL_ONE = 255 << 7, WEIGHT_ONE = 1 << 14 };

HOT_INLINE bool filters_in_fixed_point(const texture *t) {
    return t->format->info.normalized && t->format->channels[0].bits == 8;
}

typedef struct sampler_state {
    bool linear_magnify;
    bool linear_minify;
    bool linear_mips;
    bool base_level_only;
    bool unnormalized;
    uint8_t address[3]; /* tbdr_address_mode */
    uint8_t compare;    /* tbdr_compare */
    uint8_t border;     /* tbdr_border */
    uint8_t max_probes;
    int16_t level_bias; /* these three are in 256ths of a level */
    int16_t min_level;
    int16_t max_level;
} sampler_state;

/* What sampler id 0 stands for. */
static const sampler_state default_sampler = {.max_probes = 1, .max_level = INT16_MAX};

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
    bool shortcuts;
    uint64_t first_address; /* that the lane being served has read, for an observer; or 0 */
} texture_unit;

/* Before a pass samples a binding: allocates its texels, and gives discarded ones their value. The first is
 * false without memory. */
bool texture_allocate_for_sampling(texture *texture, const tbdr_allocator *heap, bool shortcuts);
void texture_prepare_to_sample(const texture_binding *binding, thread_pool *pool);

/* Serves groups that have issued one instruction. If it cannot, it gives them zeros and returns why. */
const char *texture_unit_serve(texture_unit *unit, const texture_binding *binding,
                               tbdr_texture_request *const *requests, uint32_t count);

/* Gives the groups zeros, and returns `why`. */
const char *texture_unit_refuse(tbdr_texture_request *const *requests, uint32_t count, const char *why);

/* Along how many axes an instruction's gradients and offsets are read. */
HOT_INLINE uint32_t instruction_axes(const texture *t, tbdr_texture_instruction instruction) {
    if (instruction.shape == TBDR_SHAPE_1D || instruction.shape == TBDR_SHAPE_BUFFER) return 1;
    return texture_is_3d(t) ? 3 : 2;
}

HOT_INLINE uint32_t gathered_channel(tbdr_texture_instruction instruction) {
    return instruction.compare ? 0 : instruction.component % 4u;
}

HOT_INLINE memory_port texture_port(const texture *t) {
    return (memory_port){t->account, TBDR_STREAM_TEXTURE};
}

/* `active` and `minified` have a bit for each lane of the instructions. */
HOT_INLINE void count_samples(texture_unit *unit, uint32_t instructions, uint32_t active, uint32_t minified) {
    unit->counters[TBDR_COUNTER_MEMORY_INSTRUCTIONS] += instructions;
    unit->counters[TBDR_COUNTER_TEXTURE_SAMPLES] += count_bits(active);
    unit->counters[TBDR_COUNTER_TEXTURE_MINIFIED] += count_bits(minified & active);
}

/* Tells an observer that listens of one request. `levels` are in 256ths, from the first that is bound. */
void tell_sample(const texture_unit *unit, const texture_binding *binding, uint32_t active,
                 const int32_t levels[TBDR_LANES]);

#endif
