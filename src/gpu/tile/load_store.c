#include "tile/load_store.h"

#include "tile/resolve.h"
#include "tile/signatures.h"

#define EVERY_BIT UINT32_MAX

/* Compressed pixels cannot be moved one by one. So where the render area cuts a tile of such an image, all of
 * that tile moves; and to write it, the GPU must first have read the pixels that are to stay. */
OUT_OF_LINE static void log_partial_move(request_log *log, const tile_memory *tile, surface image,
                                         tbdr_stream stream, surface_move move, uint64_t moved_bytes,
                                         bool was_read) {
    const texture *const owner = image.texture->shown;
    const bool compressed = owner->compressible || owner->subblocks;
    const pixel_rect moved =
        compressed ? overlap_of_rects(rect_of_tile(tile->pass->grid, tile->index), surface_rect(image))
                   : tile->inside;
    if (move != SURFACE_READ && !was_read && !rects_are_equal(moved, tile->inside))
        log_surface_move(log, image, moved, stream, SURFACE_READ, moved_bytes);
    log_surface_move(log, image, moved, stream, move, moved_bytes);
}

void log_tile_move(request_log *log, const tile_memory *tile, surface image, tbdr_stream stream,
                   surface_move move, uint64_t moved_bytes, bool was_read) {
    if (UNLIKELY(tile->pass->partial))
        log_partial_move(log, tile, image, stream, move, moved_bytes, was_read);
    else
        log_surface_move(log, image, tile->rect, stream, move, moved_bytes);
}

/* Bills a move of an attachment's own image. */
static void bill(const tile_memory *tile, const tile_render *render, shader_core *core, uint32_t slot,
                 tbdr_stream stream, surface_move move, uint64_t moved_bytes) {
    const pass_attachment *const attachment = &render->pass->attachments[slot];
    if (render->bills_tiles)
        log_tile_move(&core->log, tile, surface_of_view(attachment->surface, tile->view), stream, move,
                      moved_bytes, !render->first || attachment->loaded_bits != 0);
}

/* An attachment's ops are kept as the bits of a texel that they move, since depth and stencil may share a
 * texel and each has its own ops. No `loaded_bits` means clear, and no `stored_bits` means discard. */
void load_tile(tile_memory *tile, const tile_render *render, shader_core *core) {
    FOR_EACH_BIT (slot, render->pass->slots) {
        const pass_attachment *const attachment = &render->pass->attachments[slot];
        const surface image = surface_of_view(attachment->surface, tile->view);
        /* After a partial render the tile must go on from where it was, so it reloads even what the pass
         * cleared. */
        const uint32_t loaded_bits = render->first ? attachment->loaded_bits : EVERY_BIT;
        if (loaded_bits == 0) {
            tile_fill(tile, (uint32_t)slot, attachment->clear);
            continue;
        }
        const uint64_t moved_bytes = tile_copy_in(tile, (uint32_t)slot, image, loaded_bits);
        /* Helper lanes can read pixels outside the render area, so those too need a value. */
        tile_fill_overhang(tile, (uint32_t)slot, attachment->clear);
        bill(tile, render, core, (uint32_t)slot, render->first ? TBDR_STREAM_ATTACHMENT : TBDR_STREAM_SPILL,
             SURFACE_READ, moved_bytes);
    }
}

static uint64_t copy_samples_out(const tile_memory *tile, uint32_t slot, uint32_t stored_bits,
                                 surface image) {
    uint64_t moved_bytes = 0;
    for (uint32_t sample = 0; sample < tile->samples; sample++)
        moved_bytes += tile_copy_out(tile, tile_texels(tile, slot, sample, stored_bits), image, sample);
    return moved_bytes;
}

/* Keeps an attachment for the next render, even one that is transient or will be discarded. The line codec
 * does not compress it. */
static void spill(const tile_memory *tile, const tile_render *render, shader_core *core, uint32_t slot) {
    const surface image = surface_of_view(render->pass->attachments[slot].surface, tile->view);
    bill(tile, render, core, slot, TBDR_STREAM_SPILL, SURFACE_WRITE,
         copy_samples_out(tile, slot, EVERY_BIT, image));
}

static void store(const tile_memory *tile, const tile_render *render, shader_core *core, uint32_t slot) {
    const pass_attachment *const attachment = &render->pass->attachments[slot];
    const surface image = surface_of_view(attachment->surface, tile->view);
    if (render->eliminates_stores && can_have_signatures(image))
        store_what_changed(core, tile, tile_texels(tile, slot, 0, EVERY_BIT), image, TBDR_STREAM_ATTACHMENT,
                           render->colors_with_signatures >> slot & 1);
    else
        bill(tile, render, core, slot, TBDR_STREAM_ATTACHMENT, SURFACE_WRITE_COMPRESSED,
             copy_samples_out(tile, slot, attachment->stored_bits, image));
}

/* The samples are resolved on chip, so only the result crosses to DRAM. */
static void resolve(const tile_memory *tile, const tile_render *render, shader_core *core, uint32_t slot) {
    const surface image = surface_of_view(render->pass->attachments[slot].resolve, tile->view);
    const texel_planes resolved = resolve_samples(tile, slot);
    if (render->eliminates_stores && can_have_signatures(image))
        store_what_changed(core, tile, resolved, image, TBDR_STREAM_RESOLVE,
                           render->resolves_with_signatures >> slot & 1);
    else
        log_tile_move(&core->log, tile, image, TBDR_STREAM_RESOLVE, SURFACE_WRITE_COMPRESSED,
                      tile_copy_out(tile, resolved, image, 0), false);
}

void store_tile(const tile_memory *tile, const tile_render *render, shader_core *core) {
    FOR_EACH_BIT (slot, render->pass->slots) {
        const pass_attachment *const attachment = &render->pass->attachments[slot];
        if (!render->last) {
            if (!attachment->read_only) spill(tile, render, core, (uint32_t)slot);
            continue;
        }
        /* Immediate mode resolves for itself: see ../pass/immediate_lines.h. */
        if (attachment->resolve.texture && render->bills_tiles) resolve(tile, render, core, (uint32_t)slot);
        /* What had no room in tile memory is written to DRAM, whatever its store op. */
        if (attachment->stored_bits != 0)
            store(tile, render, core, (uint32_t)slot);
        else if (render->pass->slots_in_dram >> slot & 1)
            spill(tile, render, core, (uint32_t)slot);
    }
}
