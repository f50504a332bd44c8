/* Messages over a Unix socket. Abstract names are Linux's alone, and so is the driver. */
#ifdef __linux__
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for struct ucred */
#endif
#include "link/link.h"

#ifdef __linux__
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* ---- Connecting ---- */

static int give_up(int socket) {
    const int cause = errno;
    if (socket >= 0) close(socket);
    errno = cause;
    return -1;
}

/* An abstract name has no permissions to guard it. */
static int keep_if_ours(int socket, pid_t *peer) {
    struct ucred other;
    socklen_t size_bytes = sizeof other;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &other, &size_bytes) != 0) return give_up(socket);
    *peer = other.pid;
    errno = EACCES;
    return other.uid == geteuid() ? socket : give_up(socket);
}

/* Bound to an empty address, a socket gets a free name from the kernel: a zero byte, and five digits. */
int link_listen(link_name *name) {
    const int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t size_bytes = sizeof address;
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address.sun_family) != 0 ||
        listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size_bytes) != 0)
        return give_up(listener);
    snprintf(name->text, sizeof name->text, "%.31s", address.sun_path + 1);
    return listener;
}

int link_accept(int listener, pid_t *peer) {
    const int accepted = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    return accepted < 0 ? -1 : keep_if_ours(accepted, peer);
}

int link_connect(const char *name) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", name);
    const size_t size_bytes = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address.sun_path + 1);
    const int caller = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (caller < 0 || TEMP_FAILURE_RETRY(connect(caller, (struct sockaddr *)&address, (socklen_t)size_bytes)))
        return give_up(caller);
    pid_t peer;
    return keep_if_ours(caller, &peer);
}

/* ---- Messages ---- */

typedef struct header {
    size_t kind;
    size_t part_bytes[LINK_PARTS];
} header;

/* The parts go in one call, so that the other process is woken once. */
bool link_send(int socket, const link_message *message) {
    header head = {.kind = message->kind};
    struct iovec pieces[1 + LINK_PARTS] = {{&head, sizeof head}};
    for (size_t i = 0; i < LINK_PARTS; i++) {
        head.part_bytes[i] = message->parts[i].size_bytes;
        pieces[1 + i] = (struct iovec){message->parts[i].data, message->parts[i].size_bytes};
    }
    for (struct msghdr rest = {.msg_iov = pieces, .msg_iovlen = 1 + LINK_PARTS};;) {
        const ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(socket, &rest, MSG_NOSIGNAL));
        if (sent < 0) return false;
        size_t done_bytes = (size_t)sent;
        for (; rest.msg_iovlen != 0 && done_bytes >= rest.msg_iov->iov_len; rest.msg_iovlen--)
            done_bytes -= rest.msg_iov++->iov_len;
        if (rest.msg_iovlen == 0) return true;
        *rest.msg_iov =
            (struct iovec){(char *)rest.msg_iov->iov_base + done_bytes, rest.msg_iov->iov_len - done_bytes};
    }
}

bool link_send_body(int socket, link_kind kind, const void *body, size_t size_bytes) {
    return link_send(socket, &(link_message){kind, {{(void *)body, size_bytes}}});
}

static bool receive_bytes(int socket, void *data, size_t size_bytes) {
    for (size_t done_bytes = 0; done_bytes < size_bytes;) {
        const ssize_t got =
            TEMP_FAILURE_RETRY(recv(socket, (char *)data + done_bytes, size_bytes - done_bytes, MSG_WAITALL));
        if (got == 0) errno = EPIPE;
        if (got <= 0) return false;
        done_bytes += (size_t)got;
    }
    return true;
}

static bool receive_part(int socket, link_bytes *part, size_t size_bytes) {
    if (size_bytes == 0) return true;
    errno = ENOMEM;
    char *const data = size_bytes < PTRDIFF_MAX ? malloc(size_bytes + 1) : NULL;
    if (!data) return false;
    data[size_bytes] = '\0';
    *part = (link_bytes){data, size_bytes};
    return receive_bytes(socket, data, size_bytes);
}

bool link_receive(int socket, link_message *message) {
    header head = {0};
    bool whole = receive_bytes(socket, &head, sizeof head);
    *message = (link_message){.kind = (link_kind)head.kind};
    for (size_t i = 0; whole && i < LINK_PARTS; i++)
        whole = receive_part(socket, &message->parts[i], head.part_bytes[i]);
    if (!whole) link_free(message);
    return whole;
}
#endif
