/* The link between `tbdr run` and the Vulkan driver, which lives in another process. Both are built from this
 * folder, so structs cross as they are.
 *
 * `tbdr run` listens on a Unix socket and names it in the environment, so the link passes through scripts and
 * launchers. The name is abstract: it is no file, and goes with the process. Each end refuses a peer of
 * another user. Every Vulkan device makes a connection of its own:
 *
 *     driver                          tbdr run
 *     HELLO                  ->
 *                            <-       SETUP, then ORDERS for its first frame
 *     WORK, REMARK, ...      ->       at any time
 *     FRAME                  ->
 *                            <-       ORDERS for the next frame, if the last ones said `wait`
 *
 * Counters leave the program as soon as they exist, so a crash loses only the frame under way. */
#ifndef TBDR_LINK_LINK_H
#define TBDR_LINK_LINK_H

#include <stdlib.h>
#include <sys/types.h>

#include <tbdr/counters.h>

#define LINK_VARIABLE "TBDR_LINK"

typedef enum link_kind {
    LINK_HELLO,   /* link_hello */
    LINK_SETUP,   /* tbdr_device_desc */
    LINK_ORDERS,  /* link_orders */
    LINK_FRAME,   /* link_picture, and the other parts */
    LINK_WORK,    /* the counters of a first frame that has not ended, with its new passes alone */
    LINK_REMARK,  /* text: a choice of the driver's that bears on the bill */
    LINK_REFUSAL, /* text: something that the program asked for could not be done */
    LINK_LOST     /* text: why the device was lost */
} link_kind;

typedef struct link_hello {
    uint64_t layout;                   /* LINK_LAYOUT */
    char engine[TBDR_MAX_LABEL_BYTES]; /* as the program names it */
} link_hello;

/* It differs between builds whose structs do. */
#define LINK_LAYOUT \
    ((uint64_t)sizeof(tbdr_pass_stats) << 48 | (uint64_t)sizeof(tbdr_frame_stats) << 36 | \
     (uint64_t)sizeof(tbdr_attachment_stats) << 24 | sizeof(tbdr_device_desc) << 12 | TBDR_MODEL_VERSION)

typedef struct link_orders {
    bool stop;        /* end the process now, with status 0 */
    bool wait;        /* after the frame, wait for new orders. Otherwise these stand for good */
    bool picture;     /* send the frame's texels */
    bool capture;     /* record the frame, and send its update: see capture/recorder.h */
    bool may_capture; /* this frame or a later one, so a new device needs a recorder */
} link_orders;

/* What a frame presented or read back; zero if it did neither. */
typedef struct link_picture {
    uint32_t width;
    uint32_t height;
    tbdr_format format;
} link_picture;

typedef enum link_part { LINK_BODY, LINK_COUNTERS, LINK_TEXELS, LINK_CAPTURE, LINK_PARTS } link_part;

typedef struct link_bytes {
    void *data;
    size_t size_bytes;
} link_bytes;

typedef struct link_message {
    link_kind kind;
    link_bytes parts[LINK_PARTS]; /* any may be empty */
} link_message;

/* For a message that was received. */
static inline void link_free(link_message *message) {
    for (size_t i = 0; i < LINK_PARTS; i++) free(message->parts[i].data);
    *message = (link_message){0};
}

/* ---- socket.c. A function that gives a socket gives -1 on failure, and sets errno. ---- */

typedef struct link_name {
    char text[32];
} link_name;

int link_listen(link_name *name);
int link_accept(int listener, pid_t *peer);
int link_connect(const char *name);

/* Each waits until the whole message has crossed, and is false if the other end has gone. Each part that is
 * received is a block from malloc(), with a zero byte after it. Without memory errno is ENOMEM. */
bool link_send(int socket, const link_message *message);
bool link_receive(int socket, link_message *message);

bool link_send_body(int socket, link_kind kind, const void *body, size_t size_bytes);

/* ---- counters.c ---- */

/* A frame's counters and all that they point to, as a block from malloc(). Empty without memory. */
link_bytes link_pack_counters(const tbdr_frame_stats *stats);

/* Makes the block's pointers good in this process. Null if it is damaged. */
tbdr_frame_stats *link_unpack_counters(link_bytes packed);

#endif
