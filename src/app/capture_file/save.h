/* Writing a capture to a file. */
#ifndef TBDR_CAPTURE_FILE_SAVE_H
#define TBDR_CAPTURE_FILE_SAVE_H

#include "capture/keeper.h"
#include "support/problem.h"

/* Saves the keeper's last whole frame, compressed. On failure any earlier file stays whole. */
bool capture_save(const capture_keeper *keeper, const capture_about *about, const char *path, problem *error);

#endif
