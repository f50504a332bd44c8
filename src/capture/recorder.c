/* A recorder's frames, and the updates that carry them. */
#include <stdlib.h>

#include "base/bits.h"
#include "capture/contents.h"

bool capture_attach(tbdr_device *device) {
    capture_recorder *const r = malloc(sizeof *r);
    if (!r) return false;
    const codec writer = {.version = CAPTURE_VERSION, .code_handle = write_handle, .user = r};
    *r = (capture_recorder){.device = device, .heap = heap_or_default((tbdr_allocator){0})};
    r->call = r->commands = r->contents = r->update = writer;
    tbdr_set_user_data(device, r);
    return true;
}

void capture_detach(tbdr_device *device) {
    capture_recorder *const r = recorder_of(device);
    if (!r) return;
    r->begun = false;
    while (r->objects.count != 0) forget_recorded(r, r->objects.items[r->objects.count - 1]->key);
    void *const arrays[] = {r->objects.items, r->prologue.items, r->body.items, r->used_buffers.items,
                            r->writes.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) heap_release(&r->heap, arrays[i]);
    free(r->call.written);
    free(r->commands.written);
    free(r->contents.written);
    free(r->update.written);
    free(r);
    tbdr_set_user_data(device, NULL);
}

/* ---- Pieces ---- */

/* The update that was last handed out stays until the next needs its room. */
static codec *open_update(capture_recorder *r, nullable_text failure) {
    if (!r->update_is_open) {
        codec_rewind(&r->update);
        code_nullable_text(&r->update, &failure);
    }
    r->update_is_open = true;
    return &r->update;
}

bool can_list(const capture_recorder *r, const sent_piece *piece) {
    return piece->id != 0 && (piece->frame == r->kept_frame || piece->frame == r->frame);
}

sent_piece send_piece(capture_recorder *r, const codec *piece) {
    fail_frame(r, piece->failure);
    if (r->failure) return (sent_piece){0};
    codec *const c = open_update(r, NULL);
    code_number(c, ++r->pieces_sent, UINT64_MAX);
    code_tbdr_bytes(c, &(tbdr_bytes){piece->written, piece->size_bytes});
    fail_frame(r, c->failure);
    return (sent_piece){r->pieces_sent, r->frame, piece->size_bytes};
}

/* A program that never ends its frame must not fill the keeper's memory. */
static void count_in_frame(capture_recorder *r, sent_piece *piece) {
    piece->frame = r->frame;
    r->frame_bytes += piece->size_bytes;
    if (r->frame_bytes > CAPTURE_MAX_BYTES) fail_frame(r, codec_too_large);
}

void list_in_prologue(capture_recorder *r, sent_piece *piece, uint64_t number, prologue_part part) {
    count_in_frame(r, piece);
    APPEND(r, r->prologue, (prologue_entry){part, number, piece->id});
}

static void send_commands(capture_recorder *r) {
    if (r->commands.size_bytes == 0) return;
    sent_piece piece = send_piece(r, &r->commands);
    count_in_frame(r, &piece);
    APPEND(r, r->body, piece.id);
    codec_rewind(&r->commands);
}

void list_in_body(capture_recorder *r, sent_piece *piece) {
    send_commands(r);
    count_in_frame(r, piece);
    APPEND(r, r->body, piece->id);
}

/* ---- Commands ---- */

codec *begin_command(capture_recorder *r, uint32_t code) {
    codec_rewind(&r->call);
    r->call.code_handle = write_used_handle;
    code_uint32_t(&r->call, &code);
    return &r->call;
}

void end_command(capture_recorder *r) {
    fail_frame(r, r->call.failure);
    codec_put(&r->commands, r->call.written, r->call.size_bytes);
    fail_frame(r, r->commands.failure);
}

/* ---- Frames ---- */

/* Resources that the frame never uses are in its capture too, without contents: they count towards its
 * footprint, and may have lines in the L2. */
void capture_begin_frame(tbdr_device *device, bool records) {
    capture_recorder *const r = recorder_of(device);
    if (!r) return;
    r->begun = records;
    if (!records) return;
    r->failure = NULL;
    r->update_is_open = false;
    r->frame++;
    r->epoch++;
    r->frame_bytes = r->prologue.count = r->body.count = r->used_buffers.count = r->writes.count = 0;
    codec_rewind(&r->commands);
    for (size_t i = 0; i < r->objects.count; i++) {
        recorded_object *const object = r->objects.items[i];
        if (is_resource(object->key) && object->need_count == 0) declare(r, object->key);
        if (object->drawn && tbdr_get_device_desc(device)->profile.l2_persist) save_headers(r, object);
    }
    tbdr_l2_state l2 = {0};
    if (tbdr_save_l2(device, &l2)) fail_frame(r, codec_no_memory);
    code_tbdr_l2_state(begin_command(r, COMMAND_BEGIN_FRAME), &l2);
    end_command(r);
}

/* With its width and height filled in. */
static tbdr_region picture_of(const tbdr_device *device, tbdr_region region) {
    const tbdr_texture_desc *const desc = tbdr_get_texture_desc(device, region.texture);
    if (!desc || region.level >= desc->levels) return (tbdr_region){.texture = {0}};
    if (region.width == 0) region.width = max_u32(desc->width >> region.level, 1) - region.x;
    if (region.height == 0) region.height = max_u32(desc->height >> region.level, 1) - region.y;
    return region;
}

/* Objects are created in their first order, which is that of the bill's rows. */
static int compare_entries(const void *first, const void *second) {
    const prologue_entry *const a = first, *const b = second;
    if (a->part != b->part) return a->part > b->part ? 1 : -1;
    return (a->number > b->number) - (a->number < b->number);
}

/* The frame may go on, so its end is no part of its body. */
static void list_pieces(capture_recorder *r, sent_piece end) {
    if (r->prologue.count != 0)
        qsort(r->prologue.items, r->prologue.count, sizeof *r->prologue.items, compare_entries);
    codec *const c = open_update(r, NULL);
    code_number(c, 0, 0);
    for (size_t i = 0; i < r->prologue.count; i++) code_uint64_t(c, &r->prologue.items[i].piece);
    for (size_t i = 0; i < r->body.count; i++) code_uint64_t(c, &r->body.items[i]);
    code_uint64_t(c, &end.id);
    fail_frame(r, c->failure);
}

tbdr_bytes capture_update(tbdr_device *device, tbdr_region picture) {
    capture_recorder *const r = recorder_of(device);
    if (!r || !r->begun) return (tbdr_bytes){0};
    send_commands(r);
    tbdr_region shown = picture_of(device, picture);
    code_tbdr_region(begin_command(r, COMMAND_END_FRAME), &shown);
    list_pieces(r, send_piece(r, &r->call));
    r->update_is_open = false;
    if (r->failure) open_update(r, r->failure);
    r->update_is_open = false;
    r->kept_frame = r->failure ? 0 : r->frame;
    return (tbdr_bytes){r->update.written, r->update.size_bytes};
}

void capture_note_host_writes(tbdr_device *device) {
    capture_recorder *const r = recorder_of(device);
    if (r) r->epoch++;
}
