/* A texture changes only through calls that the recorder sees. So what it holds when a frame first uses it is
 * what it held when the frame began, and need be sent again only after a call has changed it. */
#include "base/bits.h"
#include "capture/contents.h"

/* The texture whose texels these are. Null for a texel buffer, whose bytes are noted as a buffer's. */
static recorded_object *owner_of(capture_recorder *r, tbdr_texture texture, bool writes) {
    recorded_object *const object = find_recorded(r, (object_key){HANDLE_TEXTURE, texture.id});
    if (!object || object->need_count == 0) return object;
    if (object->needs[0].kind == HANDLE_TEXTURE)
        return owner_of(r, (tbdr_texture){object->needs[0].id}, writes);
    const tbdr_texture_desc *const desc = tbdr_get_texture_desc(r->device, texture);
    const uint64_t size_bytes = (uint64_t)desc->width * tbdr_get_format_info(desc->format)->block_bytes;
    (writes ? changes_bytes : reads_bytes)(r, desc->buffer, desc->buffer_offset_bytes, size_bytes);
    return NULL;
}

static void write_plane(capture_recorder *r, const recorded_object *owner, bool of_stencil,
                        bool with_texels) {
    image_contents image = {.texture = {owner->key.id}, .of_stencil_plane = of_stencil};
    const tbdr_texture plane = of_stencil ? tbdr_get_stencil_plane(r->device, image.texture) : image.texture;
    const tbdr_texture_desc *const desc = tbdr_get_texture_desc(r->device, plane);
    for (; desc && image.level < desc->levels; image.level++) {
        const uint32_t layers = max_u32(desc->layers >> (desc->kind == TBDR_TEXTURE_3D ? image.level : 0), 1);
        for (image.layer = 0; image.layer < layers; image.layer++) {
            if (tbdr_save_image(r->device, plane, image.level, image.layer, with_texels, &image.state))
                codec_fail(&r->contents, codec_no_memory);
            image.state.drawn = owner->drawn;
            code_number(&r->contents, COMMAND_IMAGE_CONTENTS, UINT32_MAX);
            code_image_contents(&r->contents, &image);
        }
    }
}

static sent_piece send_contents(capture_recorder *r, const recorded_object *owner, bool with_texels) {
    codec_rewind(&r->contents);
    write_plane(r, owner, false, with_texels);
    write_plane(r, owner, true, with_texels);
    return send_piece(r, &r->contents);
}

static void save_contents(capture_recorder *r, recorded_object *owner, bool with_texels) {
    if (!owner || !is_recording(r) || owner->saved_frame == r->frame || !declare(r, owner->key)) return;
    owner->saved_frame = r->frame;
    if (!can_list(r, &owner->contents)) owner->contents = send_contents(r, owner, with_texels);
    list_in_prologue(r, &owner->contents, owner->number, PROLOGUE_CONTENTS);
}

void save_headers(capture_recorder *r, recorded_object *owner) {
    sent_piece headers = send_contents(r, owner, false);
    list_in_prologue(r, &headers, owner->number, PROLOGUE_HEADERS);
    owner->contents.id = 0;
}

void reads_texture(capture_recorder *r, tbdr_texture texture) {
    save_contents(r, owner_of(r, texture, false), true);
}

void changes_texture(capture_recorder *r, tbdr_texture texture) {
    recorded_object *const owner = owner_of(r, texture, true);
    save_contents(r, owner, true);
    if (owner) owner->contents.id = 0;
}

/* ---- Attachments ---- */

/* Most frames begin by clearing their largest images. Leaving those texels out is what makes recording cheap.
 */
static void draws_to(capture_recorder *r, tbdr_texture texture, tbdr_rect area, bool loads) {
    recorded_object *const owner = owner_of(r, texture, true);
    if (!owner) return;
    const tbdr_texture_desc *const desc = tbdr_get_texture_desc(r->device, (tbdr_texture){owner->key.id});
    const bool covers =
        (area.width == 0 && area.height == 0) || (area.width == desc->width && area.height == desc->height);
    save_contents(r, owner, loads || !covers || desc->levels > 1 || desc->layers > 1);
    owner->contents.id = 0;
    owner->drawn = true;
}

void begins_render_pass(capture_recorder *r, const tbdr_render_pass_desc *desc) {
    begins_pass(r);
    for (size_t slot = 0; slot < TBDR_MAX_COLOR_ATTACHMENTS; slot++) {
        const tbdr_color_attachment *const color = &desc->colors[slot];
        draws_to(r, color->texture, desc->area, color->load == TBDR_LOAD_LOAD);
        draws_to(r, color->resolve.texture, desc->area, false);
    }
    const tbdr_depth_attachment *const depth = &desc->depth;
    if (!depth->read_only)
        draws_to(r, depth->texture, desc->area,
                 depth->load == TBDR_LOAD_LOAD || depth->stencil_load == TBDR_LOAD_LOAD ||
                     depth->skips_stencil);
    draws_to(r, depth->resolve.texture, desc->area, depth->skips_stencil_resolve || depth->skips_stencil);
}
