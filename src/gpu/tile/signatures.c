#include "tile/signatures.h"

#include "texture/surface_traffic.h"

/* The pixels of a tile that share a signature, as if they were a tile of their own. */
typedef struct tile_part {
    tile_memory tile;
    texel_planes texels;
} tile_part;

static tile_part part_at(const tile_memory *tile, texel_planes texels, uint32_t x, uint32_t y) {
    const tile_grid *const grid = &tile->pass->signature_grid;
    tile_part part = {*tile, {texels.first + pixel_place(tile, x, y), texels.stride_words}};
    part.tile.rect =
        (pixel_rect){tile->rect.x + x, tile->rect.y + y, min_u32(tile->rect.width - x, 1u << grid->shift_x),
                     min_u32(tile->rect.height - y, 1u << grid->shift_y)};
    part.tile.inside = part.tile.rect; /* a pass with signatures has no smaller render area */
    return part;
}

/* Two pixels go in at each step, and odd and even rows have a sum each, so that the host can overlap them. */
static uint64_t signature_of(const tile_memory *tile, texel_planes texels, uint32_t word_count) {
    const uint64_t odd = 0x9e3779b97f4a7c15u;
    uint64_t rows[2] = {1, 2};
    for (uint32_t word = 0; word < word_count; word++) {
        const int32_t *const plane = texels.first + word * texels.stride_words;
        for (uint32_t y = 0; y < tile->rect.height; y++) {
            for (uint32_t x = 0; x < tile->rect.width; x += 2) {
                uint64_t pair;
                memcpy(&pair, &plane[pixel_place(tile, x, y)], sizeof pair);
                const uint64_t mixed =
                    (rows[y % 2] ^ (x + 1 < tile->rect.width ? pair : (uint32_t)pair)) * odd;
                rows[y % 2] = mixed ^ mixed >> 29;
            }
        }
    }
    return rows[0] * odd + rows[1];
}

/* Brings the part's signature up to date, and returns whether it was already. */
static bool is_unchanged(shader_core *core, const tile_part *part, surface image, bool has_signature) {
    const texture *const t = image.texture;
    const tile_grid *const grid = &part->tile.pass->signature_grid;
    const uint32_t index =
        (part->tile.rect.y >> grid->shift_y) * grid->columns + (part->tile.rect.x >> grid->shift_x);
    assert(can_have_signatures(image) && index < surface_image(image)->signatures.capacity);
    const memory_port port = {t->account, TBDR_STREAM_METADATA};
    const uint64_t address = surface_signature_address(image, index);
    uint64_t *const kept = &surface_image(image)->signatures.items[index];
    const uint64_t signature = signature_of(&part->tile, part->texels, format_words(t->format));
    if (has_signature) log_direct(&core->log, port, address, SIGNATURE_BYTES, false);
    if (has_signature && *kept == signature) return true;
    *kept = signature;
    log_direct(&core->log, port, address, SIGNATURE_BYTES, true);
    return false;
}

void store_what_changed(shader_core *core, const tile_memory *tile, texel_planes texels, surface image,
                        tbdr_stream stream, bool has_signatures) {
    const tile_grid *const grid = &tile->pass->signature_grid;
    for (uint32_t y = 0; y < tile->rect.height; y += 1u << grid->shift_y) {
        for (uint32_t x = 0; x < tile->rect.width; x += 1u << grid->shift_x) {
            const tile_part part = part_at(tile, texels, x, y);
            if (is_unchanged(core, &part, image, has_signatures)) {
                core_count(core, TBDR_COUNTER_TILES_ELIMINATED, 1);
                core_count(core, TBDR_COUNTER_TILE_BYTES_ELIMINATED,
                           surface_store_bytes(image, part.tile.rect) + SIGNATURE_BYTES);
            } else {
                log_surface_move(&core->log, image, part.tile.rect, stream, SURFACE_WRITE_COMPRESSED,
                                 tile_copy_out(&part.tile, part.texels, image, 0));
            }
        }
    }
}
