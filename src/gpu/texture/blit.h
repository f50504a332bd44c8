/* A *blit* stretches one box of texels over another, by the rules of Vulkan's vkCmdBlitImage. The centre of
 * each target texel is carried to the source, and filtered there in linear light. Taps stop at the edge of
 * the source's level, not of its box. Positions are worked out in integers, so they are exact. */
#ifndef TBDR_TEXTURE_BLIT_H
#define TBDR_TEXTURE_BLIT_H

#include "base/thread_pool.h"
#include "texture/texture.h"

/* One axis of the two boxes. The target's runs upwards, and the source's downwards if it is mirrored. */
typedef struct blit_axis {
    int32_t to_first;
    int32_t to_size;
    int32_t from_start;
    int32_t from_size;  /* negative if it is mirrored */
    int32_t from_limit; /* the size of the source's level */
    bool linear;
} blit_axis;

/* The two source texels on either side of a position. Where the fraction is 0 they are the same. */
typedef struct blit_taps {
    int32_t at[2];
    float fraction; /* the second one's weight */
} blit_taps;

blit_taps blit_taps_at(blit_axis axis, uint32_t target);

typedef struct blit {
    surface from; /* layer 0 of each level */
    surface to;
    blit_axis axes[3];
    uint32_t kept_bits; /* of each target texel's first word: an aspect that is not blitted */
    bool shortcuts;
} blit;

/* Within one format, a blit that mixes nothing moves the bits as they are. */
HOT_INLINE bool blit_moves_bits(const blit *work) {
    return work->from.texture->desc.format == work->to.texture->desc.format &&
           !(work->axes[0].linear || work->axes[1].linear || work->axes[2].linear);
}

/* Exactly `a` where the two are equal or the fraction is 0, even if they are infinite. */
HOT_INLINE f32x8 blit_mix(f32x8 a, f32x8 b, f32x8 fraction) {
    return f32x8_select(f32x8_equal(a, b) | f32x8_equal(fraction, f32x8_splat(0)), a,
                        f32x8_fma(b - a, fraction, a));
}

/* Writes the target's box in one of its layers. The texels of both ends must be ready. */
void blit_layer(const blit *work, uint32_t layer, thread_pool *pool);

#endif
