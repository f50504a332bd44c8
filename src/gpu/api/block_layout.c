/* When a texture takes on the layout of compression by blocks, and when it gives that up.
 *
 * A texture that is only uploaded and sampled keeps the plain layout, and pays for no headers. The first
 * render pass that may write to it changes that, for nothing: it is as if it had been laid out so from
 * the start. A pass that binds it for storage changes it back for good, and that copy is billed. */
#include "api/device.h"
#include "texture/block_traffic.h"
#include "texture/superblocks.h"
#include "texture/surface_traffic.h"

/* The lines that an L2 has kept are of the other layout. */
static void forget_lines(tbdr_device *device, const texture *t) {
    if (device->memory.l2_persists) memory_sweep(&device->memory, L2_DROP_CLEAN, t->memory.range);
}

static bool lay_out_in_blocks(tbdr_device *device, texture *t) {
    if (!t) return true;
    t = t->shown;
    if (!t->suits_blocks || t->subblocks) return true;
    if (!texture_add_superblocks(t, device->heap)) return false;
    t->memory.redirect_samples = request_blocks_of_lines;
    forget_lines(device, t);
    return true;
}

tbdr_error lay_out_targets_in_blocks(tbdr_device *device, const render_pass *pass) {
    FOR_EACH_BIT (slot, pass->slots) {
        const pass_attachment *const attachment = &pass->attachments[slot];
        if ((!attachment->read_only && !lay_out_in_blocks(device, attachment->surface.texture)) ||
            !lay_out_in_blocks(device, attachment->resolve.texture))
            return refuse_memory(device, pass_subject(device));
    }
    return TBDR_OK;
}

static void move_every_image(tbdr_device *device, texture *t, surface_move move) {
    for (surface s = {t, 0, 0}; s.level < t->desc.levels; s.level++) {
        for (s.layer = 0; s.layer < texture_layers(t, s.level); s.layer++) {
            const texture_region region = whole_region(s);
            if (!surface_image(s)->discarded) bill_region(device, &region, move);
        }
    }
}

tbdr_error give_up_blocks(tbdr_device *device, texture *t) {
    const subject who = {"pass", "decompress"};
    tbdr_pass_stats *pass = NULL;
    t = t->shown;
    if (t->subblocks) RETURN_IF_ERROR(begin_copy(device, who, &pass));
    t->suits_blocks = false;
    if (!pass) return TBDR_OK;
    move_every_image(device, t, SURFACE_READ);
    heap_release(device->heap, t->subblocks);
    t->subblocks = NULL;
    t->memory.redirect_samples = NULL;
    move_every_image(device, t, SURFACE_WRITE);
    return end_copy(device, who, pass);
}
