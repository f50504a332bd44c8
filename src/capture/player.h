/* Reading a capture, and drawing its frame. A capture is not trusted: opening it checks its form, and the
 * device checks each call as it would any program's. */
#ifndef TBDR_CAPTURE_PLAYER_H
#define TBDR_CAPTURE_PLAYER_H

#include "base/heap.h"
#include "capture/descriptors.h"

typedef struct listed_object {
    uint64_t number;
    handle_kind kind;
    uint64_t size_bytes; /* of a buffer */
} listed_object;

/* It points into the bytes that it was opened from. Playing does not change it. */
typedef struct opened_capture {
    tbdr_bytes bytes;
    frame_origin origin;
    bool has_shared_writes; /* see COMMAND_SHARED_WRITE */
    tbdr_rect picture; /* the part of the shown texture that the program read back; empty if there is none */
    ARRAY_OF(listed_object) objects; /* those that it starts with, then those that it makes; each by number */
    size_t starting_objects;
} opened_capture;

typedef struct capture_refusal {
    char message[256]; /* a sentence that begins "the capture" or "it" */
    bool no_memory;
} capture_refusal;

/* Close it even if this fails. */
bool capture_open(opened_capture *capture, tbdr_bytes bytes, capture_refusal *refusal);
void capture_close(opened_capture *capture);

/* A capture on one device, whose objects go with that device. */
typedef struct capture_player capture_player;

/* Null without memory. */
capture_player *player_create(const opened_capture *capture, tbdr_device *device);
void player_destroy(capture_player *player);

/* Puts the starting contents in place, unbilled, and makes the frame's calls. It stops at the first that
 * fails. False then, or if the host has no memory: only in the first case does the device have an error. */
bool player_draw(capture_player *player);

#endif
