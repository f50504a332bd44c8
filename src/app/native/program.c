/* Serves the link to a running program's devices, and decides when the program is over. */
#include "native/program.h"

#ifdef __linux__
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/platform.h"
#include "support/growth.h"
#include "support/interrupts.h"

enum { LOOK_MILLISECONDS = 10 }; /* how often to look at the processes while the link is quiet */
#define TERMINATE_SECONDS 2.0    /* after a stop, so that a script can clear up after its program */
#define KILL_SECONDS 4.0         /* likewise */
#define LATE_DEVICE_SECONDS 10.0 /* that a program in a launcher's background has to make its device */

struct running_program {
    program_plan plan;
    pid_t id;
    int status;
    bool has_exited;
    bool has_children; /* the command, or what it left behind */
    bool was_stopped;  /* before it could exit */
    double exit_seconds;
    double stop_seconds; /* 0 until it is stopped */
    int last_signal;
    pid_t last_caller;
    /* A shell may hand us children of its own, as in `tbdr run ... > >(tee log)`. They are left alone. */
    process_list inherited;

    /* The first socket listens. Each other is a device's, and has its number at the same index. */
    struct pollfd *sockets;
    uint64_t *devices;
    uint32_t count;
    uint32_t socket_capacity;
    uint32_t device_capacity;
    uint64_t devices_seen;
};

/* ---- The processes ---- */

static void stop(running_program *program) {
    if (program->stop_seconds != 0) return;
    program->stop_seconds = platform_seconds();
    program->was_stopped = !program->has_exited;
}

static void reap(running_program *program) {
    int status = 0;
    pid_t ended;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
        if (ended == program->last_caller) program->last_caller = 0;
        if (ended != program->id || program->has_exited) continue;
        program->has_exited = true;
        program->status = status;
        program->exit_seconds = platform_seconds();
    }
    program->has_children = ended == 0;
    if (program->has_children && program->has_exited && program->inherited.count != 0)
        program->has_children = signal_descendants(&program->inherited, 0);
}

static void look_at_processes(running_program *program) {
    if (interrupts_waiting()) stop(program);
    reap(program);
    if (program->stop_seconds == 0) return;
    const double waited = platform_seconds() - program->stop_seconds;
    const int number = waited > KILL_SECONDS ? SIGKILL : waited > TERMINATE_SECONDS ? SIGTERM : 0;
    if (number == SIGKILL || number != program->last_signal) signal_descendants(&program->inherited, number);
    program->last_signal = number;
}

/* A launcher may leave the real program running, or a server that would never end. So what it leaves is
 * waited for only if it uses a device, or may be about to. */
static bool is_over(const running_program *program) {
    if (!program->has_exited) return false;
    if (program->count > 1) return program->last_signal == SIGKILL && !program->has_children;
    if (!program->has_children) return true;
    if (program->was_stopped) return platform_seconds() - program->stop_seconds > 2 * KILL_SECONDS;
    if (program->devices_seen) return program->last_caller <= 0 || kill(program->last_caller, 0) != 0;
    return program->status != 0 || platform_seconds() - program->exit_seconds > LATE_DEVICE_SECONDS;
}

/* ---- The link ---- */

static bool add_socket(running_program *program, int socket, uint64_t device, problem *error) {
    if (!GROW(program->sockets, program->socket_capacity, program->count + 1) ||
        !GROW(program->devices, program->device_capacity, program->count + 1)) {
        close(socket);
        return problem_out_of_memory(error);
    }
    program->sockets[program->count] = (struct pollfd){.fd = socket, .events = POLLIN};
    program->devices[program->count++] = device;
    return true;
}

static void remove_socket(running_program *program, uint32_t index) {
    close(program->sockets[index].fd);
    const size_t later = --program->count - index;
    memmove(program->sockets + index, program->sockets + index + 1, later * sizeof *program->sockets);
    memmove(program->devices + index, program->devices + index + 1, later * sizeof *program->devices);
}

static bool answer_call(running_program *program, problem *error) {
    pid_t process = 0;
    const int socket = link_accept(program->sockets[0].fd, &process);
    if (socket < 0)
        return errno == EACCES || errno == EAGAIN || errno == ECONNABORTED ||
               problem_set(error, "cannot take a call from the driver: %s", strerror(errno));
    program->last_caller = process;
    return add_socket(program, socket, ++program->devices_seen, error);
}

static bool greet(const running_program *program, int socket, link_bytes hello, problem *error) {
    if (hello.size_bytes != sizeof(link_hello) || ((const link_hello *)hello.data)->layout != LINK_LAYOUT)
        return problem_set(error,
                           "the Vulkan driver is from another build of tbdr; build or install both again");
    link_send_body(socket, LINK_SETUP, &program->plan.device, sizeof program->plan.device);
    return true;
}

/* The device moves to the back of the queue, so that a busy one cannot starve the others. */
static bool take_message(running_program *program, uint32_t index, program_event *event, problem *error) {
    const struct pollfd socket = program->sockets[index];
    const uint64_t device = program->devices[index];
    event->device = device;
    if (!link_receive(socket.fd, &event->message)) {
        if (errno == ENOMEM) return problem_out_of_memory(error);
        event->kind = PROGRAM_DEVICE_GONE;
        remove_socket(program, index);
        return true;
    }
    event->kind = PROGRAM_MESSAGE;
    for (; index + 1 < program->count; index++) {
        program->sockets[index] = program->sockets[index + 1];
        program->devices[index] = program->devices[index + 1];
    }
    program->sockets[index] = socket;
    program->devices[index] = device;
    return event->message.kind != LINK_HELLO ||
           greet(program, socket.fd, event->message.parts[LINK_BODY], error);
}

/* The processes are looked at first, so whatever they sent before they ended is found by the poll. */
static bool next_event(running_program *program, uint32_t milliseconds, program_event *event,
                       problem *error) {
    *event = (program_event){.kind = PROGRAM_QUIET};
    look_at_processes(program);
    const bool over = is_over(program);
    const int ready =
        poll(program->sockets, program->count, over ? 0 : (int)min_u32(milliseconds, LOOK_MILLISECONDS));
    if (ready == 0 && over) event->kind = PROGRAM_ENDED;
    if (ready <= 0) return true;
    for (uint32_t i = 1; i < program->count; i++)
        if (program->sockets[i].revents) return take_message(program, i, event, error);
    return answer_call(program, error);
}

static void give_orders(running_program *program, uint64_t device, link_orders orders) {
    for (uint32_t i = 1; i < program->count; i++)
        if (program->devices[i] == device)
            link_send_body(program->sockets[i].fd, LINK_ORDERS, &orders, sizeof orders);
}

/* ---- From start to finish ---- */

static void close_link(running_program *program) {
    while (program->count) remove_socket(program, program->count - 1);
}

static void free_program(running_program *program) {
    close_link(program);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    free(program->inherited.ids);
    free(program->sockets);
    free(program->devices);
    free(program);
}

static running_program *start(const program_plan *plan, problem *error) {
    running_program *const program = calloc(1, sizeof *program);
    if (!program) {
        problem_out_of_memory(error);
        return NULL;
    }
    program->plan = *plan;
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* what a launcher leaves behind becomes our child */
    signal(SIGCHLD, SIG_DFL);         /* if it were ignored, the status would be lost */
    link_name name;
    const int listener = link_listen(&name);
    if (listener < 0) problem_set(error, "cannot open a socket for the driver: %s", strerror(errno));
    if (listener >= 0 && add_socket(program, listener, 0, error) &&
        (list_descendants(&program->inherited) || problem_out_of_memory(error)) &&
        program_spawn(&program->id, plan, name.text, error))
        return program;
    free_program(program);
    return NULL;
}

static bool finish(running_program *program, problem *error) {
    if (!is_over(program)) stop(program);
    close_link(program);
    for (; !is_over(program); poll(NULL, 0, LOOK_MILLISECONDS)) look_at_processes(program);

    const char *const name = program->plan.arguments[0];
    bool ok = program->was_stopped || check_program_status(name, program->status, error);
    if (!program->devices_seen && !program->was_stopped) {
        problem why = {0};
        explain_no_device(name, program->plan.opengl, &why);
        ok = ok ? problem_set(error, "%s", why.message) : problem_append(error, ". %s", why.message);
    }
    free_program(program);
    return ok;
}

const program_services linux_programs = {
    .start = start, .next = next_event, .order = give_orders, .stop = stop, .finish = finish};
#endif
