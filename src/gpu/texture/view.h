/* A *view* is a `texture` with no texels of its own. Its levels hold the places, on the host and in the
 * model, of some images of the texture that it shows. So the sampler and the tiles use it as they use any
 * other, and at the same speed. What belongs to the images themselves, such as their headers and whether they
 * are discarded, is reached through shown_surface(). */
#ifndef TBDR_TEXTURE_VIEW_H
#define TBDR_TEXTURE_VIEW_H

#include "texture/texture.h"

/* A view with this descriptor, whose level 0 and layer 0 are `first`. */
texture view_from(surface first, const tbdr_texture_desc *desc);

/* Sets what samples of the view give. `aspect` is depth or stencil alone, or 0. */
void view_map_channels(texture *view, uint32_t aspect, const tbdr_swizzle swizzle[4]);

/* A view of the stencil of two planes is both as an attachment, but only that plane to a sampler. */
HOT_INLINE texture *sampled_plane(texture *t) {
    return t->stencil && t->channel_map.stencil_integer ? t->stencil : t;
}

/* What to ask of the texels, so that swizzle_result() can give what `asked` wants. */
tbdr_texture_instruction unswizzled_instruction(const texture *view, tbdr_texture_instruction asked);
void swizzle_result(const texture *view, tbdr_texture_request *request);

/* Gives `copy`, which is a copy of a texture's struct, texels in these levels that later writes leave alone.
 * False without memory. */
bool texture_freeze(texture *copy, uint32_t first_level, uint32_t levels, const tbdr_allocator *heap);

#endif
