/* The host's filtering copy of a texture with 8-bit channels.
 *
 * A texture unit decompresses and linearises each texel as it filters. The host does that once a texel
 * instead, into four 15-bit channels, which a filter can weigh with 16-bit multiplies. The copy has the
 * texture's own texel indices, and decides no count. A row whose length is a power of two is followed by its
 * first texel again, and an image by its first row, so that a repeating filter finds its four taps together.
 */
#ifndef TBDR_TEXTURE_DECODED_H
#define TBDR_TEXTURE_DECODED_H

#include "base/thread_pool.h"
#include "texture/texture.h"

enum { DECODED_ONE = 255 << 7, DECODED_TEXEL_BYTES = 8 };

HOT_INLINE bool texture_filters_decoded(const texture *t) { return t->format->channels[0].bits == 8; }

/* Allocates what texture_prepare_to_sample() fills. */
bool texture_allocate_for_sampling(texture *texture, const tbdr_allocator *heap);

/* Brings the texels of these levels, and their filtering copy, up to date. */
void texture_prepare_to_sample(texture *texture, uint32_t first_level, uint32_t level_count,
                               thread_pool *pool);

#endif
