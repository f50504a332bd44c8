/* Recording a frame, at the level of the core's public API. docs/captures.md describes the file.
 *
 *   a program's calls -> layer.h -> recorder -> an update -> keeper.h -> a capture -> player.h
 *
 * The keeper is in another process, so that the last whole frame outlives a crash. Any frame may prove to be
 * the last, so an *update* is made cheap: it repeats nothing that the one before has sent. A frame is a list
 * of *pieces*, each a run of whole commands, such as an object's creation or a page of a buffer. An update
 * is:
 *
 *   text                why the frame could not be recorded; if there is any, nothing follows
 *   id, bytes, ...      the pieces that the frame before did not list, by rising ids from 1
 *   0
 *   id, ...             the frame's list, to the end
 *
 * Call these as you would call the device: from one thread at a time, outside a pass. All but the first do
 * nothing on a device that has no recorder. */
#ifndef TBDR_CAPTURE_RECORDER_H
#define TBDR_CAPTURE_RECORDER_H

#include <tbdr/snapshot.h>
#include <tbdr/tbdr.h>

/* Gives a recorder to a device that has no objects yet. Until a frame is recorded, it only notes how objects
 * are created. False without memory. */
bool capture_attach(tbdr_device *device);

/* Call this before the device is destroyed. */
void capture_detach(tbdr_device *device);

/* Says that a frame begins, and whether to record it. */
void capture_begin_frame(tbdr_device *device, bool records);

/* The frame so far, or nothing if it is not being recorded. The keeper must get every update, and the bytes
 * last until the device is next called. The picture's texture id is 0 if there is none. */
tbdr_bytes capture_update(tbdr_device *device, tbdr_region picture);

/* Says that the owner of borrowed memory may have written to it since the last pass. */
void capture_note_host_writes(tbdr_device *device);

#endif
