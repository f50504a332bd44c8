/* The size of a pass's tiles. Tile memory is fixed, so the more colour a pixel has, the fewer pixels fit. */
#include "state/render_pass.h"

static uint32_t format_bytes(const render_pass *pass, uint64_t slot) {
    return pass->attachments[slot].surface.texture->format->info.block_bytes;
}

/* What one pixel of these attachments takes in tile memory. */
static uint32_t pixel_bytes(const render_pass *pass, const tbdr_profile *profile, uint32_t slots) {
    uint32_t sample_bytes = 0;
    FOR_EACH_BIT (slot, slots) sample_bytes += format_bytes(pass, slot);
    return (uint32_t)round_up(sample_bytes, profile->sample_alignment_bytes) * pass->samples;
}

/* The widest formats get their room first. */
static uint32_t colors_left_over(const render_pass *pass, const tbdr_profile *profile, uint32_t room_bytes) {
    const uint32_t colors = pass->slots & COLOR_SLOT_BITS;
    uint32_t placed = 0;
    for (uint32_t bytes = 16; bytes != 0; bytes /= 2)
        FOR_EACH_BIT (slot, colors)
            if (format_bytes(pass, slot) == bytes &&
                pixel_bytes(pass, profile, placed | 1u << slot) <= room_bytes)
                placed |= 1u << slot;
    return colors & ~placed;
}

static tile_grid grid_of(const render_pass *pass, uint32_t width, uint32_t height) {
    return (tile_grid){highest_bit(width), highest_bit(height), divide_up(pass->width, width),
                       divide_up(pass->height, height)};
}

/* A signature stands for all of its rectangle, so a pass that leaves some pixels as they are makes none. */
static tile_grid choose_signature_grid(const render_pass *pass, const tbdr_profile *profile) {
    const uint32_t size = profile->signature_size;
    if (!profile->transaction_elimination || pass->partial || 1u << pass->grid.shift_y < size)
        return (tile_grid){0};
    return size == 0 ? pass->grid : grid_of(pass, size, size);
}

bool pass_choose_grid(render_pass *pass, const tbdr_profile *profile) {
    const bool tiled = profile->arch != TBDR_ARCH_IMR;
    uint32_t width = tiled ? profile->tile_size : IMR_BLOCK_SIZE, height = width;
    const uint32_t budget_bytes = width * height * profile->tile_bytes_per_pixel;
    pass->color_bytes = pixel_bytes(pass, profile, pass->slots & COLOR_SLOT_BITS);
    pass->slots_in_dram = 0;
    while (tiled && width * height * pass->color_bytes > budget_bytes) {
        if (width <= profile->min_tile_size) {
            pass->slots_in_dram = colors_left_over(pass, profile, budget_bytes / (width * height));
            break;
        }
        if (width == MIN_TILE_WIDTH && height == MIN_TILE_HEIGHT) return false;
        if (height == width)
            height /= 2;
        else
            width /= 2;
    }
    pass->grid = grid_of(pass, width, height);
    pass->signature_grid = choose_signature_grid(pass, profile);
    return true;
}
