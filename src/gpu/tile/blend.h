/* WebGPU's blend equation, in linear light, for the eight lanes of a group. The *source* is the shader's
 * colour, and the *destination* is what tile memory holds. */
#ifndef TBDR_TILE_BLEND_H
#define TBDR_TILE_BLEND_H

#include <tbdr/pipeline.h>

#include "base/lanes.h"

typedef struct blend_inputs {
    f32x8x4 source;
    f32x8x4 destination;
    const float *constant;
    bool snorm;            /* the target is: one minus a negative value is then held to 1 */
    const f32x8x4 *second; /* the shader's second colour, if a factor needs it */
} blend_inputs;

HOT_INLINE f32x8 unclamped_factor(tbdr_blend_factor factor, const blend_inputs *in, uint32_t channel) {
    switch (factor) {
    case TBDR_FACTOR_SRC: return in->source.v[channel];
    case TBDR_FACTOR_ONE_MINUS_SRC: return 1.0f - in->source.v[channel];
    case TBDR_FACTOR_SRC_ALPHA: return in->source.v[3];
    case TBDR_FACTOR_ONE_MINUS_SRC_ALPHA: return 1.0f - in->source.v[3];
    case TBDR_FACTOR_DST: return in->destination.v[channel];
    case TBDR_FACTOR_ONE_MINUS_DST: return 1.0f - in->destination.v[channel];
    case TBDR_FACTOR_DST_ALPHA: return in->destination.v[3];
    case TBDR_FACTOR_ONE_MINUS_DST_ALPHA: return 1.0f - in->destination.v[3];
    case TBDR_FACTOR_SRC_ALPHA_SATURATED:
        return channel == 3 ? f32x8_splat(1) : f32x8_min(in->source.v[3], 1.0f - in->destination.v[3]);
    case TBDR_FACTOR_CONSTANT: return f32x8_splat(in->constant[channel]);
    case TBDR_FACTOR_ONE_MINUS_CONSTANT: return f32x8_splat(1.0f - in->constant[channel]);
    case TBDR_FACTOR_CONSTANT_ALPHA: return f32x8_splat(in->constant[3]);
    case TBDR_FACTOR_ONE_MINUS_CONSTANT_ALPHA: return f32x8_splat(1.0f - in->constant[3]);
    case TBDR_FACTOR_SRC1: return in->second->v[channel];
    case TBDR_FACTOR_ONE_MINUS_SRC1: return 1.0f - in->second->v[channel];
    case TBDR_FACTOR_SRC1_ALPHA: return in->second->v[3];
    case TBDR_FACTOR_ONE_MINUS_SRC1_ALPHA: return 1.0f - in->second->v[3];
    case TBDR_FACTOR_ZERO: return f32x8_splat(0);
    default: return f32x8_splat(1);
    }
}

HOT_INLINE f32x8 blend_factor(tbdr_blend_factor factor, const blend_inputs *in, uint32_t channel) {
    const f32x8 value = unclamped_factor(factor, in, channel);
    return in->snorm ? f32x8_min(value, f32x8_splat(1)) : value;
}

HOT_INLINE f32x8 blend_channel(const tbdr_blend_component *blend, const blend_inputs *in, uint32_t channel) {
    const f32x8 source = in->source.v[channel], destination = in->destination.v[channel];
    if (blend->op == TBDR_BLEND_MIN) return f32x8_min(source, destination);
    if (blend->op == TBDR_BLEND_MAX) return f32x8_max(source, destination);
    /* A factor of ZERO drops its term, even an infinite one. */
    const f32x8 kept =
        blend->dst == TBDR_FACTOR_ZERO ? f32x8_splat(0) : destination * blend_factor(blend->dst, in, channel);
    const f32x8 added = blend->src == TBDR_FACTOR_ZERO ? f32x8_splat(0) : source;
    return f32x8_fma(blend->op == TBDR_BLEND_REVERSE_SUBTRACT ? -added : added,
                     blend_factor(blend->src, in, channel), blend->op == TBDR_BLEND_SUBTRACT ? -kept : kept);
}

HOT_INLINE f32x8x4 blend_colors(const tbdr_blend *blend, const blend_inputs *in) {
    f32x8x4 color;
    UNROLLED for (uint32_t c = 0; c < 4; c++) color.v[c] =
        blend_channel(c < 3 ? &blend->color : &blend->alpha, in, c);
    return color;
}

#endif
