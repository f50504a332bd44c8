#include "pass/targets.h"

#include "tile/signatures.h"

typedef struct target {
    const pass_attachment *attachment;
    surface surface;
    uint32_t slot;
    bool resolved; /* it is the attachment's resolve target, not its own image */
} target;

static uint32_t list_targets(const render_pass *pass, target targets[MAX_PASS_ATTACHMENTS]) {
    uint32_t count = 0;
    FOR_EACH_BIT (slot, pass->slots) {
        const pass_attachment *const attachment = &pass->attachments[slot];
        targets[count++] = (target){attachment, attachment->surface, (uint32_t)slot, false};
        if (attachment->resolve.texture)
            targets[count++] = (target){attachment, attachment->resolve, (uint32_t)slot, true};
    }
    return count;
}

static bool is_stored(const target *t) { return t->resolved || t->attachment->stored_bits != 0; }
static bool is_loaded(const target *t) { return !t->resolved && t->attachment->loaded_bits != 0; }

/* The last render stores, and a partial render spills. What tile memory has no room for is always written. */
static bool is_written_by(const target *t, const tile_render *render) {
    if (!t->resolved && (render->pass->slots_in_dram >> t->slot & 1)) return true;
    return render->last ? is_stored(t) : !t->resolved && !t->attachment->read_only;
}

static bool gets_signatures(const target *t, const tile_render *render) {
    return render->eliminates_stores && is_stored(t) && can_have_signatures(t->surface);
}

/* Whether the target has pixels outside the render area, which must keep their values. */
static bool keeps_pixels(const target *t, const render_pass *pass) {
    return !area_covers(pass, t->surface) && !(t->surface.texture->desc.usage & TBDR_USAGE_TRANSIENT);
}

/* An attachment that is cleared and discarded within one render never needs texels outside the tile. */
static bool allocate_target(const tbdr_allocator *heap, const target *t, const tile_render *render) {
    const render_pass *const pass = render->pass;
    if ((is_loaded(t) || is_written_by(t, render) || !render->last || keeps_pixels(t, pass)) &&
        !texture_allocate_texels(t->surface.texture, heap))
        return false;
    for (uint32_t view = 0; gets_signatures(t, render) && view < pass->views; view++)
        if (!ARRAY_RESERVE(heap, surface_image(surface_of_view(t->surface, view))->signatures,
                           (size_t)pass->signature_grid.columns * pass->signature_grid.rows))
            return false;
    return !t->surface.texture->compressible || texture_add_headers(t->surface.texture, heap);
}

static void prepare_target(const target *t, tile_render *render) {
    const render_pass *const pass = render->pass;
    /* Old signatures can be compared only if they were made from tiles of the same shape. */
    const uint32_t tile_shape = pass->signature_grid.shift_x << 8 | pass->signature_grid.shift_y;
    bool has_signatures = true;
    FOR_EACH_BIT (view, pass->drawn_views) {
        const surface s = surface_of_view(t->surface, (uint32_t)view);
        has_signatures &= surface_image(s)->tile_shape == tile_shape;
        if (render->first && is_loaded(t)) surface_prepare_to_read(s);
        if (is_written_by(t, render)) surface_prepare_to_write(s, !keeps_pixels(t, pass));
        if (gets_signatures(t, render)) surface_image(s)->tile_shape = tile_shape;
    }
    *(t->resolved ? &render->resolves_with_signatures : &render->colors_with_signatures) |=
        (uint32_t)has_signatures << t->slot;
}

/* A transient texture has no DRAM until a spill forces it to have some. */
static uint64_t bytes_not_yet_in_dram(const texture *t) {
    return t->shown->footprint_bytes - t->shown->memory.footprint_bytes;
}

bool prepare_targets(running_pass *running, tile_render *render) {
    target targets[MAX_PASS_ATTACHMENTS];
    const uint32_t count = list_targets(running->pass, targets);
    for (uint32_t i = 0; i < count; i++)
        if (!allocate_target(running->renderer->heap, &targets[i], render)) return false;
    for (uint32_t i = 0; i < count; i++) {
        prepare_target(&targets[i], render);
        if (render->first && is_written_by(&targets[i], render))
            running->result->transient_footprint_bytes += bytes_not_yet_in_dram(targets[i].surface.texture);
    }
    return true;
}

/* Gives the render area's samples one value, on the host alone. */
static void fill_area(const render_pass *pass, surface image, const uint32_t texel[4]) {
    const pixel_rect area = pass->area;
    const size_t texel_bytes = image.texture->format->info.block_bytes;
    surface_prepare_to_write(image, false);
    uint8_t *const first_row = surface_texel(image, 0, area.x, area.y);
    for (uint32_t x = 0; x < area.width; x++) memcpy(first_row + x * texel_bytes, texel, texel_bytes);
    for (uint32_t sample = 0; sample < image.texture->desc.samples; sample++)
        for (uint32_t y = sample == 0; y < area.height; y++)
            memcpy(surface_texel(image, sample, area.x, area.y + y), first_row, area.width * texel_bytes);
}

/* Under imr, or if it persists, the L2 may hold lines of the target. If all its pixels are given up those are
 * dead, so they are dropped and not written back. */
static void give_up_contents(const running_pass *running, const target *t, bool zeroes) {
    const render_pass *const pass = running->pass;
    uint32_t texel[4] = {0};
    if (!zeroes) texture_discarded_texel(t->surface.texture, texel);
    FOR_EACH_BIT (view, pass->drawn_views) {
        const surface image = surface_of_view(t->surface, (uint32_t)view);
        if (!keeps_pixels(t, pass)) {
            memory_sweep(running->renderer->memory, L2_DROP, surface_range(image, 1));
            (zeroes ? surface_zero : surface_discard)(image);
        } else if (image.texture->texels && (zeroes || !surface_image(image)->discarded)) {
            fill_area(pass, image, texel);
        }
    }
}

void discard_unstored_targets(const running_pass *running) {
    target targets[MAX_PASS_ATTACHMENTS];
    for (uint32_t i = 0, count = list_targets(running->pass, targets); i < count; i++)
        if (!is_stored(&targets[i]) && !targets[i].attachment->read_only)
            give_up_contents(running, &targets[i], false);
}

void zero_targets(const running_pass *running) {
    target targets[MAX_PASS_ATTACHMENTS];
    for (uint32_t i = 0, count = list_targets(running->pass, targets); i < count; i++)
        if (!targets[i].attachment->read_only) give_up_contents(running, &targets[i], true);
}
