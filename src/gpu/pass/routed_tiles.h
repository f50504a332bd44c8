/* What a tile pays for its geometry where triangles have routes: see ../geometry/routes.h.
 *
 * The host always draws a tile from its own list and its own copy of the vertices, which keeps the picture
 * the same on every device. In the plain way that is also what the model reads, and ../tile/list.c bills it.
 * Otherwise list.c bills nothing, and this does the model's work around the drawing:
 *
 *     before   reads the tile's lists, and gets the positions of every triangle in them
 *     after    gets the varyings of the triangles that the tile shaded
 *
 * To *get* is to read from the parameter buffer or, for a deferred triangle, to fetch the attributes and run
 * the shader again. A tile in a bin does neither, since its bin has shaded all that it needs. */
#ifndef TBDR_PASS_ROUTED_TILES_H
#define TBDR_PASS_ROUTED_TILES_H

#include "pass/renderer.h"

/* As render_tile(), with that work and the reading of the tile's low-resolution depths. */
void render_routed_tile(const running_pass *running, uint32_t thread, uint32_t tile);

/* Draws a tile of any pass, and leaves its requests in the thread's log. */
HOT_INLINE void render_tile_of(const running_pass *running, uint32_t thread, uint32_t tile) {
    if (pass_skips_tile(running->pass, tile)) return;
    if (UNLIKELY(running->pass->tiling.routed || running->low_depths))
        render_routed_tile(running, thread, tile);
    else
        render_tile(running->renderer->threads.items[thread].tiles, tile);
}

#endif
