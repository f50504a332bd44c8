/* The two ends of a tile's life. These are the only places where a tiler moves an attachment to or from DRAM,
 * so every attachment byte of its bill comes from here:
 *
 *     when                     the attachment      moves                  billed to
 *     first render begins      is cleared          nothing
 *                              is loaded           all its samples in     `attachment`
 *     a partial render ends    is not read-only    all its samples out    `spill`
 *     the next render begins   whatever its ops    all its samples in     `spill`
 *     last render ends         is discarded        nothing
 *                              is stored           all its samples out    `attachment`
 *                              is resolved         one sample a pixel out `resolve`
 *
 * Stencil that is an image of its own counts as another attachment, with its own ops. To a tiler, a load op
 * that does not care is a clear. Only the pixels in the pass's render area move.
 *
 * The bytes go straight to DRAM, past the caches, unless the profile's L2 persists. Compression can make them
 * fewer, and its headers are billed to `metadata`: see texture/surface_traffic.h. Transaction elimination can
 * skip a store or resolve altogether: see signatures.h. */
#ifndef TBDR_TILE_LOAD_STORE_H
#define TBDR_TILE_LOAD_STORE_H

#include "shader/core.h"
#include "texture/surface_traffic.h"
#include "tile/render.h"
#include "tile/tile_memory.h"

/* Each logs what it moves in the core's log, unless the architecture has no tiles. */
void load_tile(tile_memory *tile, const tile_render *render, shader_core *core);
void store_tile(const tile_memory *tile, const tile_render *render, shader_core *core);

/* Logs one such move of `moved_bytes`. `was_read` says that this visit to the tile began by loading
 * `image`. */
void log_tile_move(request_log *log, const tile_memory *tile, surface image, tbdr_stream stream,
                   surface_move move, uint64_t moved_bytes, bool was_read);

#endif
