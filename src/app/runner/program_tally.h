/* Follows a running program's frames, and keeps what `tbdr run` is to report: one frame, its neighbour, and
 * the most that any moved. Frames are numbered as they arrive, whichever device drew them. The memory that it
 * takes does not grow with their number. */
#ifndef TBDR_RUNNER_PROGRAM_TALLY_H
#define TBDR_RUNNER_PROGRAM_TALLY_H

#include <stdio.h>

#include "analysis/client_api.h"
#include "capture/keeper.h"
#include "drawing/image.h"
#include "runner/program.h"
#include "support/warnings.h"

#define LAST_FRAME UINT32_MAX

typedef struct program_frame {
    uint32_t number;
    uint64_t device;
    client_api api;
    link_picture shown;
    tbdr_frame_stats *stats; /* null if there is no such frame */
    link_bytes texels;       /* empty unless they were ordered */
} program_frame;

typedef struct tally_request {
    uint32_t frame;      /* to keep, or LAST_FRAME */
    uint32_t stop_after; /* 0 for never */
    bool picture;        /* of the kept frame */
    bool capture;        /* likewise */
    bool live;           /* someone looks at every frame, and the program goes at their pace */
    FILE *csv;           /* gets a row for each frame; may be null */
} tally_request;

/* Fill in the first three fields, and leave the rest zero. */
typedef struct program_tally {
    const program_services *services;
    running_program *program;
    tally_request request;

    uint32_t frame_count;
    program_frame latest;
    program_frame previous;
    program_frame kept;       /* if one was asked for by number */
    program_frame after_kept; /* from the same device */
    uint64_t worst_bytes;     /* of the frames after the first, or of the first while it is alone */
    uint32_t worst_frame;
    warning_list warnings;
    problem loss; /* why a device was lost; empty if none was */
    bool stopping;
    bool ended;

    struct tallied_device *devices;
    uint32_t device_count;
    uint32_t device_capacity;
    capture_keeper keeper; /* taken over from a device */
    bool has_whole_frames; /* some were ended by a present or a read-back */
} program_tally;

/* Lets the program go on, and takes its next event if one comes in that time. */
bool tally_advance(program_tally *tally, uint32_t milliseconds, problem *error);

/* Ends the program, as --stop-after does. Advance until it has ended. */
void tally_stop(program_tally *tally);

/* The frame to report, or null. */
const program_frame *tally_frame(const program_tally *tally);

/* What stands for the frame after that one, which advice needs; null for a frame like itself. */
const tbdr_frame_stats *tally_next_frame(const program_tally *tally);

/* It has the frame that was to be captured by number, or else the latest. */
const capture_keeper *tally_keeper(const program_tally *tally);

bool program_frame_picture(const program_frame *frame, image *picture, problem *error);

void tally_free(program_tally *tally);

#endif
