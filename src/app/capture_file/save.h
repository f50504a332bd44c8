/* Writing a capture to a file. */
#ifndef TBDR_CAPTURE_FILE_SAVE_H
#define TBDR_CAPTURE_FILE_SAVE_H

#include "capture/keeper.h"
#include "support/problem.h"

/* Saves the keeper's frame, compressed. On failure any earlier file stays whole. */
bool capture_save(const capture_keeper *keeper, const frame_origin *origin, const char *path, problem *error);

/* How a frame_origin's `read_next` names an attachment. */
typedef struct attachment_path {
    char text[2 * TBDR_MAX_LABEL_BYTES];
} attachment_path;

attachment_path attachment_path_of(const char *pass, const char *attachment);

#endif
