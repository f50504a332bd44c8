/* Storage textures. A texel is converted as an attachment's is, and billed to the storage stream at its place
 * in the texture's block layout. */
#include "compute/shortcuts.h"
#include "shader/services.h"

typedef struct image_access {
    surface surface;
    uint32_t target;
    uint32_t texel_bytes;
    uint32_t lanes; /* active, and inside the texture */
} image_access;

HOT_INLINE surface layer_of(const image_access *image, const tbdr_image_request *request, uint64_t lane) {
    return (surface){image->surface.texture, image->surface.level, (uint32_t)request->layer[lane]};
}

HOT_INLINE uint8_t *texel_of(const image_access *image, const tbdr_image_request *request, uint64_t lane) {
    return surface_texel(layer_of(image, request, lane), 0, (uint32_t)request->x[lane],
                         (uint32_t)request->y[lane]);
}

HOT_INLINE i32x8 below(const int32_t values[TBDR_LANES], uint32_t limit) {
    return i32x8_less(i32x8_load(values), i32x8_splat((int32_t)limit)) & ~i32x8_load(values);
}

/* Without a texture if the slot is empty. */
HOT_INLINE surface image_in(const compute_unit *unit, uint32_t slot) {
    return slot < TBDR_MAX_STORAGE_TEXTURE_SLOTS ? unit->core->bindings.resources->images[slot]
                                                 : (surface){0};
}

/* False if the slot is empty. */
HOT_INLINE bool find_texels(const compute_unit *unit, const tbdr_image_request *request,
                            image_access *image) {
    image->surface = image_in(unit, request->slot);
    const texture *const t = image->surface.texture;
    if (!t) return false;
    const texture_level *const level = surface_level(image->surface);
    image->target = FIRST_IMAGE_TARGET + request->slot;
    image->texel_bytes = t->format->info.block_bytes;
    image->lanes =
        request->active & i32x8_sign_bits(below(request->x, level->width) & below(request->y, level->height) &
                                          below(request->layer, texture_layers(t, image->surface.level)));
    return true;
}

OUT_OF_LINE static void tell_texels(const compute_unit *unit, const memory_access *pieces, uint32_t lanes) {
    static const tbdr_access_kind kinds[] = {[ACCESS_READ] = TBDR_ACCESS_READ,
                                             [ACCESS_WRITE] = TBDR_ACCESS_WRITE,
                                             [ACCESS_ATOMIC_READ] = TBDR_ACCESS_ATOMIC_READ,
                                             [ACCESS_ATOMIC] = TBDR_ACCESS_ATOMIC};
    tbdr_access_event event = {.memory = TBDR_MEMORY_IMAGE,
                               .kind = kinds[pieces->kind],
                               .lanes = (uint8_t)lanes,
                               .size_bytes = pieces->piece_bytes};
    const uint64_t *address = pieces->addresses;
    FOR_EACH_BIT (lane, lanes) event.addresses[lane] = *address++;
    tell_access(unit->core, pieces->resource, &event);
}

HOT_INLINE void bill_texels(compute_unit *unit, const tbdr_image_request *request, const image_access *image,
                            access_kind kind) {
    memory_access pieces = {.piece_bytes = image->texel_bytes,
                            .limit = UINT64_MAX,
                            .resource = image->surface.texture->account,
                            .kind = kind};
    FOR_EACH_BIT (lane, image->lanes)
        pieces.addresses[pieces.count++] = surface_address(
            layer_of(image, request, lane), (uint32_t)request->x[lane], (uint32_t)request->y[lane]);
    if (OBSERVES(unit->core, access)) tell_texels(unit, &pieces, image->lanes);
    coalesce(unit->core, &pieces);
}

static const char *const empty_slot =
    "the shader uses a storage texture slot that is empty; bind a texture with tbdr_set_storage_texture";

const char *unit_load_image(tbdr_run *run, tbdr_image_request *request) {
    compute_unit *const unit = unit_of(run);
    image_access image;
    if (!find_texels(unit, request, &image)) {
        memset(request->texels, 0, sizeof request->texels);
        return empty_slot;
    }
    bill_texels(unit, request, &image, ACCESS_READ);
    i32x8 index = i32x8_splat(0);
    const uint8_t *const texels = image.surface.texture->texels;
    FOR_EACH_BIT (lane, image.lanes) {
        const size_t texel = surface_texel_index(layer_of(&image, request, lane), 0,
                                                 (uint32_t)request->x[lane], (uint32_t)request->y[lane]);
        index[lane] = (int32_t)texel;
        TELL_SHORTCUT(unit->journal, fast_note_read(unit->journal, image.target,
                                                    texels + texel * image.texel_bytes, image.texel_bytes));
    }
    i32x8x4 words;
    f32x8x4 color;
    texels_gather(texels, image.texel_bytes, &index, &words);
    texels_decode(image.surface.texture->desc.format, &words, &color);
    UNROLLED for (uint32_t c = 0; c < 4; c++)
        i32x8_store(request->texels[c], (i32x8)color.v[c] & i32x8_mask_of(image.lanes));
    return NULL;
}

const char *unit_store_image(tbdr_run *run, const tbdr_image_request *request) {
    compute_unit *const unit = unit_of(run);
    image_access image;
    if (!find_texels(unit, request, &image)) return empty_slot;
    bill_texels(unit, request, &image, ACCESS_WRITE);
    f32x8x4 color;
    i32x8x4 words;
    UNROLLED for (uint32_t c = 0; c < 4; c++) color.v[c] = f32x8_load(request->texels[c]);
    texels_encode(image.surface.texture->desc.format, &color, &words);
    const size_t texel_bytes = image.texel_bytes;
    uint8_t packed[TBDR_LANES * sizeof(float[4])];
    texels_store(packed, image.texel_bytes, TBDR_LANES, &words);
    FOR_EACH_BIT (lane, image.lanes)
        unit_write(unit, image.target, texel_of(&image, request, lane), packed + lane * texel_bytes,
                   texel_bytes);
    return NULL;
}

const char *unit_image_atomic(tbdr_run *run, const tbdr_image_request *place, tbdr_atomic_request *request) {
    compute_unit *const unit = unit_of(run);
    const char *reason = begin_atomic(unit, request, place->active);
    image_access image;
    if (reason) return reason;
    if (!find_texels(unit, place, &image)) return empty_slot;
    const tbdr_format_info *const format = &image.surface.texture->format->info;
    const bool moves_bits = request->op == VATOMIC_EXCHANGE || request->op == VATOMIC_LOAD;
    if (!(format->integer || moves_bits) || format->channels != 1 || format->block_bytes != WORD_BYTES)
        return "an atomic needs a storage texture of one 32-bit integer; create it as r32uint or r32sint, or "
               "as r32float for an exchange";
    if (SHORTCUT(unit->journal, fast_refuse_atomic(unit->journal, &reason))) return reason;
    const bool writes = request->op != VATOMIC_LOAD;
    if (writes && image.lanes != 0) unit->written_targets |= 1u << image.target;
    unit->used_atomics = true;
    bill_texels(unit, place, &image, writes ? ACCESS_ATOMIC : ACCESS_ATOMIC_READ);
    FOR_EACH_BIT (lane, image.lanes)
        apply_lane_atomic(request, (uint32_t)lane, texel_of(&image, place, lane));
    return NULL;
}

const char *unit_image_size(tbdr_run *run, uint32_t slot, int32_t size[3]) {
    const surface image = image_in(unit_of(run), slot);
    memset(size, 0, 3 * sizeof *size);
    if (!image.texture) return empty_slot;
    texture_extent(image.texture, image.level, size);
    return NULL;
}
