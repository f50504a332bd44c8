/* *Low-resolution depth*, which Qualcomm calls LRZ: one 16-bit depth for each *block* of 8x8 samples.
 *
 * It is made while binning, before anything is shaded. An opaque triangle that covers a whole block gives it
 * a *bound*: whatever lies beyond that depth is sure to end up hidden. This helps twice:
 *
 *     while binning   a triangle is dropped from a tile where earlier ones have bounded all its blocks
 *     while drawing   a fragment beyond its block's bound fails the early test, even if the triangle that
 *                     hides it comes later. That is most of the gain of hidden-surface removal
 *
 * The host does the second by starting each sample's depth at the bound. The triangle that gave the bound is
 * nearer still, so the tile ends with the depths and colours that it would have had. That holds only while
 * the draws keep to some rules, so the first draw that breaks one ends the making of bounds: see
 * plan_low_depths(). ../pass/low_depth_sweep.c takes all this over the tiles. */
#ifndef TBDR_TILE_LOW_DEPTH_H
#define TBDR_TILE_LOW_DEPTH_H

#include "tile/list.h"
#include "tile/tile_memory.h"

typedef struct low_depths {
    int32_t farther;    /* 1 if a greater depth is farther, and -1 if a lesser one is */
    uint32_t end_chunk; /* the chunks of the parameter buffer before this one keep to the rules */
    tile_grid blocks;   /* of the tiles that meet the render area */
    uint32_t origin[2]; /* the first one's corner, in pixels */
    uint16_t *bounds;   /* row by row, then by drawn view. The farthest value stands for none */
    uint64_t address;   /* in the modelled DRAM */
} low_depths;

/* Fills in all but `bounds` and `address`. False if no draw could give a bound. */
bool plan_low_depths(low_depths *low, const render_pass *pass, const parameter_buffer *parameters);

/* Leaves the tile's blocks without bounds. */
void clear_low_depths(const low_depths *low, const tile_memory *tile);

/* Takes the next triangle of the tile's list while binning. Returns false if the bounds so far hide it, and
 * otherwise lets it improve them. `tile` must take no shortcuts. */
bool bin_against_low_depths(const low_depths *low, const tile_list *list, const tile_memory *tile,
                            uint32_t triangle);

uint32_t count_bounded_blocks(const low_depths *low, const tile_memory *tile);

/* Bills the reading of the tile's bounds. */
void read_low_depths(const low_depths *low, const tile_memory *tile, request_log *log);

/* Brings each depth of a tile that has been loaded or cleared forward to its block's bound. */
void apply_low_depths(const low_depths *low, const tile_memory *tile);

#endif
