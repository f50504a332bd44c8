/* A host shortcut for triangles that cover the whole tile.
 *
 * The worker keeps bounds on the depths in the tile. A covering triangle that lies wholly behind them fails
 * everywhere, and one wholly in front passes everywhere; neither needs a look at any sample. The second is
 * kept as a *sheet* over the planes, and written into them only if something has to read them. */
#ifndef TBDR_TILE_SHEET_H
#define TBDR_TILE_SHEET_H

#include "tile/worker.h"

typedef enum sheet_verdict { SHEET_FAILS, SHEET_PASSES, SHEET_UNDECIDED } sheet_verdict;

void sheet_begin_tile(tile_worker *worker);

/* Judges a triangle of the set-up that covers the tile. If it passes, it has been drawn, but not queued. */
sheet_verdict judge_sheet(tile_worker *worker, uint32_t lane);

void write_depth_sheet(tile_worker *worker);
void write_owner_sheet(tile_worker *worker);

/* Before the current draw tests samples one by one. */
HOT_INLINE void settle_sheets(tile_worker *worker) {
    sheet_state *const sheet = &worker->sheet;
    const draw_state *const state = worker->draw->state;
    if (sheet->depth_triangle) write_depth_sheet(worker);
    if (sheet->owner_triangle) write_owner_sheet(worker);
    sheet->owners_written |= worker->path == PATH_DEFERRED;
    sheet->stale |= state->pipeline->desc.depth.write;
}

#endif
