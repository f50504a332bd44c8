/* Takes a recorder's updates, keeps the frame of the last, and makes a capture of it when asked. */
#ifndef TBDR_CAPTURE_KEEPER_H
#define TBDR_CAPTURE_KEEPER_H

#include "base/heap.h"
#include "capture/descriptors.h"

typedef struct kept_piece {
    uint64_t id;
    uint8_t *bytes;
    size_t size_bytes;
    bool listed;
} kept_piece;

/* One for each recorder. It starts as zeros. */
typedef struct capture_keeper {
    ARRAY_OF(kept_piece) pieces; /* by id */
    ARRAY_OF(uint64_t) list;
    char failure[128]; /* as a codec's, or empty */
} capture_keeper;

/* If the update is empty, or fails, so does the making of its capture. */
void keeper_take(capture_keeper *keeper, tbdr_bytes update);
void keeper_free(capture_keeper *keeper);

/* Writes the capture with a codec that starts as zeros, and may fail. */
void keeper_write(const capture_keeper *keeper, frame_origin origin, codec *c);

#endif
