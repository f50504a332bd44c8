/* A device's end of the link to `tbdr run`; link/link.h has the protocol. A program that was started in
 * another way has no line, and these functions then do nothing. Call them with the device's lock held. */
#ifndef TBDR_VULKAN_LINE_H
#define TBDR_VULKAN_LINE_H

#include "link/link.h"

typedef struct link_line {
    bool open;
    int socket;
    dev_t file_system; /* these two tell the socket from a file that has taken its number */
    ino_t inode;
    link_hello hello;
    link_orders orders; /* for the frame under way */
} link_line;

/* Calls `tbdr run`, if the environment names it, and takes the device's descriptor from it. */
void line_open(link_line *line, const char *engine, tbdr_device_desc *desc);
void line_close(link_line *line);

/* Each is false if no one is listening. After a frame, the first takes the orders for the next. */
bool line_send(link_line *line, const link_message *message);
bool line_send_text(link_line *line, link_kind kind, const char *text);

#endif
