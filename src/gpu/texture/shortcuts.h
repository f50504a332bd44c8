/* The ways into texture/fast/. See base/shortcut.h. */
#ifndef TBDR_TEXTURE_SHORTCUTS_H
#define TBDR_TEXTURE_SHORTCUTS_H

#include "base/shortcut.h"
#include "texture/blit.h"
#include "texture/sampler.h"

/* The host keeps a copy of an 8-bit texture that is ready to filter. The first is false without memory. */
bool fast_allocate_decoded(texture *texture, const tbdr_allocator *heap);
void fast_decode_image(surface s, thread_pool *pool);

/* Serves requests that are known to be valid, eight lanes or eight quads at a time. It leaves a few rare ones
 * to the plain code. */
bool fast_serve_samples(texture_unit *unit, const texture_binding *binding,
                        tbdr_texture_request *const *requests, uint32_t count);

/* Blits some rows, where the box keeps its size or an 8-bit image is halved. */
bool fast_blit_rows(const blit *work, uint32_t layer, uint32_t first_y, uint32_t end_y);

#endif
