#include "capture/keeper.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char damaged[] = "was damaged on its way from the program";

static int compare_to_piece(const void *id, const void *piece) {
    const uint64_t a = *(const uint64_t *)id, b = ((const kept_piece *)piece)->id;
    return (a > b) - (a < b);
}

/* Null if it has not come. */
static kept_piece *find_piece(const capture_keeper *keeper, uint64_t id) {
    if (keeper->pieces.count == 0) return NULL;
    return bsearch(&id, keeper->pieces.items, keeper->pieces.count, sizeof(kept_piece), compare_to_piece);
}

static void forget_unlisted(capture_keeper *keeper) {
    size_t kept = 0;
    for (size_t i = 0; i < keeper->pieces.count; i++) {
        const kept_piece piece = keeper->pieces.items[i];
        if (piece.listed)
            keeper->pieces.items[kept++] = (kept_piece){piece.id, piece.bytes, piece.size_bytes, false};
        else
            free(piece.bytes);
    }
    keeper->pieces.count = kept;
}

static void take_pieces(capture_keeper *keeper, const tbdr_allocator *heap, codec *c) {
    for (uint64_t id; (id = code_number(c, 0, UINT64_MAX)) != 0;) {
        tbdr_bytes bytes = {0};
        code_tbdr_bytes(c, &bytes);
        const bool has_room = ARRAY_RESERVE(heap, keeper->pieces, keeper->pieces.count + 1);
        const kept_piece piece = {id, has_room && !c->failure ? malloc((size_t)bytes.size_bytes + 1) : NULL,
                                  (size_t)bytes.size_bytes, false};
        if (!piece.bytes) {
            codec_fail(c, codec_no_memory);
            return;
        }
        memcpy(piece.bytes, bytes.data, piece.size_bytes);
        keeper->pieces.items[keeper->pieces.count++] = piece;
    }
}

static void take_list(capture_keeper *keeper, const tbdr_allocator *heap, codec *c) {
    for (keeper->list.count = 0; c->position < c->size_bytes && !c->failure;) {
        kept_piece *const piece = find_piece(keeper, code_number(c, 0, UINT64_MAX));
        if (!piece || !ARRAY_RESERVE(heap, keeper->list, keeper->list.count + 1)) {
            codec_fail(c, piece ? codec_no_memory : damaged);
            return;
        }
        piece->listed = true;
        keeper->list.items[keeper->list.count++] = piece->id;
    }
}

void keeper_take(capture_keeper *keeper, tbdr_bytes update) {
    snprintf(keeper->failure, sizeof keeper->failure, "was not recorded");
    if (update.size_bytes == 0) return;
    const tbdr_allocator heap = heap_or_default((tbdr_allocator){0});
    codec c = {.reads = true, .source = update.data, .size_bytes = (size_t)update.size_bytes};
    nullable_text failure = NULL;
    code_nullable_text(&c, &failure);
    codec_fail(&c, failure);
    take_pieces(keeper, &heap, &c);
    take_list(keeper, &heap, &c);
    forget_unlisted(keeper);
    snprintf(keeper->failure, sizeof keeper->failure, "%s", c.failure ? c.failure : "");
}

void keeper_free(capture_keeper *keeper) {
    const tbdr_allocator heap = heap_or_default((tbdr_allocator){0});
    forget_unlisted(keeper);
    heap_release(&heap, keeper->pieces.items);
    heap_release(&heap, keeper->list.items);
    *keeper = (capture_keeper){0};
}

void keeper_write(const capture_keeper *keeper, frame_origin origin, codec *c) {
    if (*keeper->failure) codec_fail(c, keeper->failure);
    c->version = CAPTURE_VERSION;
    codec_put(c, CAPTURE_MAGIC, strlen(CAPTURE_MAGIC));
    code_uint32_t(c, &c->version);
    code_frame_origin(c, &origin);
    for (size_t i = 0; i < keeper->list.count && !c->failure; i++) {
        const kept_piece *const piece = find_piece(keeper, keeper->list.items[i]);
        codec_put(c, piece->bytes, piece->size_bytes);
    }
}
