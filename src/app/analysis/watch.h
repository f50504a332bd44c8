/* Helpers for writing a probe (see probe.h): following the pass that the user chose, and gathering its tiles
 * into a picture. */
#ifndef TBDR_ANALYSIS_WATCH_H
#define TBDR_ANALYSIS_WATCH_H

#include "analysis/picture.h"
#include "analysis/probe.h"

enum { MAX_TILE_PIXELS = 32 * 32 };

/* An attachment, as much as is needed to read it from tile memory. */
typedef struct tile_source {
    uint32_t index; /* in the pass's attachment stats */
    tbdr_format format;
    uint32_t samples;
} tile_source;

tile_source tile_source_of(const tbdr_pass_stats *pass, uint32_t attachment);

/* The attachment that best stands for a pass: the colour that it hands on, or else whatever it has. */
uint32_t shown_attachment(const tbdr_pass_stats *pass);

/* What outlives pass_begin. In every picture and coordinate of a probe, two views lie side by side. */
typedef struct pass_shape {
    uint32_t index; /* in the frame */
    char label[TBDR_MAX_LABEL_BYTES];
    uint32_t width; /* of one view */
    uint32_t height;
    uint32_t views;
    tbdr_rect area; /* of a render pass, in each view */
    uint32_t tile_width;
    uint32_t tile_height;
    uint32_t tile_columns; /* of one view */
    uint32_t tile_rows;
    uint32_t bin_width; /* 0 unless the pass is drawn in bins */
    uint32_t bin_height;
    tile_source shown;
} pass_shape;

pass_shape pass_shape_of(const tbdr_pass_stats *pass, uint32_t pass_index);

/* The pixels of a tile that lie in the render area, which it must meet. */
pixel_rect shape_tile_rect(const pass_shape *shape, uint32_t tile_index);
pixel_rect shape_event_rect(const pass_shape *shape, const tbdr_tile_event *tile);
uint32_t shape_tile_at(const pass_shape *shape, uint32_t x, uint32_t y);

/* The same pass with its bins, if it has any, in the place of its tiles: one for each bin in each view. */
pass_shape shape_in_bins(const pass_shape *shape);

/* Which of those a tile of the pass lies in. Without bins that is the tile itself. */
uint32_t shape_bin_of_tile(const pass_shape *shape, uint32_t tile_index);

/* Whether a tile is the first to be drawn of that bin in its view. Without bins every tile is. */
static inline bool tile_begins_bin(const pass_shape *shape, const tbdr_tile_event *tile) {
    return !shape->bin_width || ((tile->x % shape->bin_width == 0 || tile->x == shape->area.x) &&
                                 (tile->y % shape->bin_height == 0 || tile->y == shape->area.y));
}

static inline bool rect_contains(pixel_rect rect, uint32_t x, uint32_t y) {
    return x - rect.x < rect.width && y - rect.y < rect.height;
}

/* A probe cannot know the main pass until the frame is over. So it fills a draft for each render pass that
 * matches, and keeps the draft if that pass outweighs those before. */
typedef struct pass_watch {
    pass_choice choice;
    uint32_t passes_begun;
    bool dispatches; /* they match too */
    bool watching;   /* inside a pass that matches */
    bool found;
    bool failed; /* memory ran out */
    uint64_t best_weight;
} pass_watch;

/* Whether to start a draft. */
bool pass_watch_begin(pass_watch *watch, const tbdr_pass_stats *pass);

/* Whether to keep the draft. */
bool pass_watch_end(pass_watch *watch, const tbdr_pass_stats *pass);

void pass_watch_fail(pass_watch *watch);

/* The samples of one pixel in a quad event's mask, as bits 0 to 3. */
static inline uint8_t samples_of_pixel(uint16_t mask, uint32_t pixel) {
    uint32_t bits = (uint32_t)mask >> pixel & 0x1111;
    return (uint8_t)((bits | bits >> 3 | bits >> 6 | bits >> 9) & 15);
}

/* The pixels that have any sample in a quad event's mask. */
static inline uint32_t pixels_in_mask(uint16_t mask) {
    return (uint32_t)__builtin_popcount((mask | mask >> 4 | mask >> 8 | mask >> 12) & 15);
}

/* As `sample`: the average of a colour's samples, or sample 0 of anything else. */
#define ALL_SAMPLES UINT32_MAX

/* Part of a tile, in its own view's pixels, which may be read until the tile ends. */
static inline tbdr_tile_event narrow_tile(const tbdr_tile_event *tile, pixel_rect part) {
    tbdr_tile_event narrowed = *tile;
    narrowed.x = part.x;
    narrowed.y = part.y;
    narrowed.width = part.width;
    narrowed.height = part.height;
    return narrowed;
}

/* Reads a tile, or part of one, as floats. */
void read_tile_texels(const tbdr_tile_event *tile, tile_source source, uint32_t sample, float *rgba);

/* Reads it as picture_encode_texels() would give it. */
void read_tile_pixels(const tbdr_tile_event *tile, tile_source source, uint32_t sample, uint8_t *pixels);

/* Reads it into its place in a picture of the whole pass. */
void copy_tile_to_picture(image *picture, const pass_shape *shape, const tbdr_tile_event *tile,
                          tile_source source, uint32_t sample);

#endif
