#include "state/render_pass.h"

/* An Adreno 6xx's registers have no room for larger bins. */
enum { BIN_HEIGHT_STEP = 16, MAX_BIN_WIDTH = 1024, MAX_BIN_HEIGHT = 1008, SMALLEST_HIERARCHY_BIN = 16 };

/* Unlike a tile's budget, a bin's counts depth and stencil, and every view. */
static uint32_t bin_pixel_bytes(const render_pass *pass) {
    uint32_t bytes = 0;
    FOR_EACH_BIT (slot, pass->slots) bytes += texture_pixel_bytes(pass->attachments[slot].surface.texture);
    return bytes * count_bits(pass->drawn_views);
}

static bin_grid grid_of(const render_pass *pass, uint32_t width, uint32_t height) {
    return (bin_grid){width, height, divide_up(pass->width, width), divide_up(pass->height, height),
                      bin_pixel_bytes(pass)};
}

static uint32_t oblongness(bin_grid bins) {
    return max_u32(bins.width, bins.height) - min_u32(bins.width, bins.height);
}

/* Each bin fetches and shades its geometry again, so fewer are better. Of two equals the squarer has the
 * shorter border, which fewer triangles cross. */
static bool is_better(bin_grid bins, bin_grid other) {
    const uint32_t count = bins.columns * bins.rows, other_count = other.columns * other.rows;
    return count != other_count ? count < other_count : oblongness(bins) < oblongness(other);
}

/* Tries each allowed width with the greatest height that fits. If none does, a bin is one tile. */
static bin_grid choose_bins(const render_pass *pass, const tbdr_profile *profile) {
    const uint32_t tile_width = 1u << pass->grid.shift_x, tile_height = 1u << pass->grid.shift_y;
    const uint32_t width_step = profile->bin_width_step, height_step = max_u32(BIN_HEIGHT_STEP, tile_height);
    const uint32_t pixels = profile->bin_memory_bytes / max_u32(bin_pixel_bytes(pass), 1);
    bin_grid best = {0};
    for (uint32_t width = width_step; width <= MAX_BIN_WIDTH && width < pass->width + width_step;
         width += width_step) {
        const uint32_t tallest = min_u32(pixels / width, MAX_BIN_HEIGHT) / height_step * height_step;
        if (tallest == 0) break;
        /* The rows share the picture's height as evenly as they can. */
        const uint32_t rows = divide_up(pass->height, tallest);
        const bin_grid bins =
            grid_of(pass, width, (uint32_t)round_up(divide_up(pass->height, rows), height_step));
        if (best.width == 0 || is_better(bins, best)) best = bins;
    }
    return best.width != 0 ? best : grid_of(pass, tile_width, tile_height);
}

tiling choose_tiling(const render_pass *pass, const tbdr_profile *profile) {
    if (profile->arch == TBDR_ARCH_IMR) return (tiling){0};
    tiling chosen = {.low_depth = profile->low_resolution_depth && (pass->slots >> DEPTH_SLOT & 1)};
    if (profile->bin_memory_bytes != 0) {
        chosen.bins = choose_bins(pass, profile);
    } else {
        chosen.by_index = profile->vertices_by_index;
        chosen.hierarchical = profile->hierarchical_lists;
        chosen.defers = profile->deferred_vertex_shading;
        chosen.first_shift = highest_bit(max_u32(profile->tile_size, SMALLEST_HIERARCHY_BIN));
    }
    chosen.routed = chosen.by_index || chosen.hierarchical || chosen.defers || chosen.bins.width != 0;
    return chosen;
}
