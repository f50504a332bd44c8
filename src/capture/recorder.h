/* Recording a frame, at the level of the core's public API. docs/captures.md describes the file.
 *
 *   a program's calls -> layer.h -> recorder -> a stream of bytes -> keeper.h -> a capture -> player.h
 *
 * The keeper may be in another process, so that the last whole frame outlives a crash. The stream is cheap
 * enough to carry every frame, because it repeats nothing that the frame before has sent.
 *
 * Call these as you would call the device: from one thread at a time, outside a pass. All but the first do
 * nothing on a device that has no recorder. */
#ifndef TBDR_CAPTURE_RECORDER_H
#define TBDR_CAPTURE_RECORDER_H

#include <tbdr/tbdr.h>

/* Takes the next bytes of the stream. */
typedef struct capture_sink {
    void *user;
    void (*write)(void *user, const void *bytes, size_t size_bytes);
} capture_sink;

/* Gives a recorder to a device that has no objects yet. Until a frame is begun, it only notes how objects are
 * created. False without memory. */
bool capture_attach(tbdr_device *device, capture_sink sink);

/* Call this before the device is destroyed. */
void capture_detach(tbdr_device *device);

/* Records the frame that begins now. Frames for which this is not called are left out. */
void capture_begin_frame(tbdr_device *device);

/* Sends the frame, if one was begun. The picture's texture id is 0 if it has none. Returns null, or a
 * sentence that says why the frame could not be recorded; the keeper then still has the one before. */
const char *capture_end_frame(tbdr_device *device, tbdr_region picture);

/* Says that the owner of borrowed memory may have written to it since the last pass. */
void capture_note_host_writes(tbdr_device *device);

#endif
