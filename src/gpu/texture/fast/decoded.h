/* The host's filtering copies of a texture.
 *
 * A texture unit decompresses and linearises each texel as it filters. The host does that once a texel
 * instead. A copy has the texture's own texel indices, and decides no count. Views of one format share one.
 *
 * A texture that is filtered in fixed point gets `decoded`: four 15-bit channels, which a filter can weigh
 * with 16-bit multiplies. A row whose length is a power of two is followed by its first texel again, and an
 * image by its first row, so that a repeating filter finds its four taps together.
 *
 * Any other compressed texture gets `decompressed`: what bc_decompress() gives. */
#ifndef TBDR_TEXTURE_FAST_DECODED_H
#define TBDR_TEXTURE_FAST_DECODED_H

#include "texture/texture.h"

enum { DECODED_TEXEL_BYTES = 8 };

/* What a filter in floats reads. */
HOT_INLINE const uint8_t *plain_texels(const texture *t) {
    return t->decompressed ? t->decompressed : t->texels;
}
HOT_INLINE uint32_t plain_texel_bytes(const texture *t) {
    return t->decompressed ? DECODED_TEXEL_BYTES : t->format->info.block_bytes;
}

#endif
