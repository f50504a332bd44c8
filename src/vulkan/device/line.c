#include "vulkan/device/line.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A program may close every descriptor that it does not know, and then open others. */
static bool is_intact(const link_line *line) {
    struct stat status;
    return fstat(line->socket, &status) == 0 && status.st_dev == line->file_system &&
           status.st_ino == line->inode;
}

void line_close(link_line *line) {
    if (line->open && is_intact(line)) close(line->socket);
    line->open = false;
    line->orders = (link_orders){0};
}

static bool receive_body(const link_line *line, link_kind kind, void *body, size_t size_bytes) {
    link_message message;
    if (!link_receive(line->socket, &message)) return false;
    const bool expected = message.kind == kind && message.parts[LINK_BODY].size_bytes == size_bytes;
    if (expected) memcpy(body, message.parts[LINK_BODY].data, size_bytes);
    link_free(&message);
    return expected;
}

/* The program is in the middle of a Vulkan call, so its exit handlers, which may make others, must not
 * run. */
static bool take_orders(link_line *line) {
    if (!receive_body(line, LINK_ORDERS, &line->orders, sizeof line->orders)) return false;
    if (!line->orders.stop) return true;
    fflush(stdout);
    _exit(0);
}

static void call(link_line *line, tbdr_device_desc *desc) {
    const char *const name = getenv(LINK_VARIABLE);
    line->open = false;
    if (!name) return;
    line->socket = link_connect(name);
    struct stat status;
    if (line->socket < 0 || fstat(line->socket, &status) != 0) {
        fprintf(stderr, "tbdr: error: this device cannot reach `tbdr run`, so its work is in no bill: %s\n",
                strerror(errno));
        return;
    }
    line->open = true;
    line->file_system = status.st_dev;
    line->inode = status.st_ino;
    if (!link_send_body(line->socket, LINK_HELLO, &line->hello, sizeof line->hello) ||
        !receive_body(line, LINK_SETUP, desc, sizeof *desc) || !take_orders(line))
        line_close(line);
}

void line_open(link_line *line, const char *engine, tbdr_device_desc *desc) {
    *line = (link_line){.hello.layout = LINK_LAYOUT};
    snprintf(line->hello.engine, sizeof line->hello.engine, "%s", engine);
    call(line, desc);
}

bool line_send(link_line *line, const link_message *message) {
    if (line->open && !is_intact(line)) call(line, &(tbdr_device_desc){0});
    const bool waits = message->kind == LINK_FRAME && line->orders.wait;
    if (!line->open || !link_send(line->socket, message) || (waits && !take_orders(line))) line_close(line);
    return line->open;
}

bool line_send_text(link_line *line, link_kind kind, const char *text) {
    return line_send(line, &(link_message){kind, {{(void *)text, strlen(text) + 1}}});
}
