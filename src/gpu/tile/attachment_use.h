/* Follows which samples of each attachment the fragments read and write. A tiler's bill does not depend on
 * that, but the report uses it to say that an attachment was never touched, or was loaded for nothing. Under
 * imr, ../pass/immediate_lines.c makes the attachments' bill from it. */
#ifndef TBDR_TILE_ATTACHMENT_USE_H
#define TBDR_TILE_ATTACHMENT_USE_H

#include "tile/depth_stencil.h"
#include "tile/render.h"

/* Bit n is attachment n. */
typedef struct attachment_use {
    uint32_t touched;
    uint32_t load_needed;
} attachment_use;

/* Every sample that was read and written, by attachment and quad. Only immediate mode asks for this. */
enum { RECORDED_QUADS = IMR_BLOCK_SIZE * IMR_BLOCK_SIZE / QUAD_LANES };
typedef struct sample_accesses {
    uint64_t quads[ATTACHMENT_SLOTS]; /* those with any access, a bit each */
    uint16_t read[ATTACHMENT_SLOTS][RECORDED_QUADS];
    uint16_t written[ATTACHMENT_SLOTS][RECORDED_QUADS];
} sample_accesses;

typedef struct use_tracker {
    attachment_use seen;       /* in all the tiles so far */
    uint32_t followed;         /* the attachments whose samples note_access() must hear of */
    uint32_t loaded;           /* the colour attachments that this tile loaded */
    uint32_t stencil_slot;     /* see pass_stencil_slot() */
    sample_accesses *accesses; /* may be null */
    uint64_t samples_passed;   /* every test, for queries: see samples_passed() in draw.c */
    uint16_t replaced[TBDR_MAX_COLOR_ATTACHMENTS][MAX_TILE_QUADS];
} use_tracker;

void use_begin_tile(use_tracker *use, const tile_render *render);

/* `read` are the samples whose old values mattered. */
void note_access(use_tracker *use, uint32_t slot, uint32_t quad, sample_mask read, sample_mask written);

/* A draw has rasterised something. */
HOT_INLINE void note_draw(use_tracker *use, const draw_state *state) {
    const uint32_t stencil = (uint32_t)state->pipeline->uses_stencil << use->stencil_slot;
    use->seen.touched |= (uint32_t)state->uses_depth << DEPTH_SLOT | stencil;
    use->seen.load_needed |= (uint32_t)state->tests_depth << DEPTH_SLOT | stencil;
}

/* A draw has tested these samples of a quad for depth and stencil, and written some. */
void note_depth_access(use_tracker *use, const draw_state *state, const tile_memory *tile, uint32_t quad,
                       sample_mask tested, samples_written written);

/* Quads `first` to `end` - 1 of a run have written their colours. */
void note_color_writes(use_tracker *use, const quad_run *run, uint32_t first, uint32_t end);

void use_end_tile(use_tracker *use, const tile_memory *tile, const tile_render *render);

#endif
