/*
 * Each node is a child of this process, with a socket pair for each channel. An end of a pair closes with its
 * process: that is how the host learns that a node has died, and a node that the host has. The host also
 * stops a node in that way, by shutting its sockets down; one that lingers is killed.
 *
 * A child that is lost stays lost. Messages to it are dropped, those from it are empty, and `check` tells how
 * it ended; the other nodes go on. The exception is a node that was running code together with the lost one:
 * it gets NODE_GRACE_SECONDS to finish, and is then stopped. A thread watches all the sockets and reaps each
 * child as it ends, so that none is left as a zombie.
 */
#include "device/node/children.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/process.h"
#include "device/node/socket.h"

enum { NANOS_PER_MILLI = 1000000 };

typedef struct {
    node_socket sockets[NODE_CHANNELS];
    _Atomic bool is_lost;
    _Atomic uint32_t stopped_for; /* the rank whose loss made the host stop this one, or 0 */
    pthread_mutex_t lock;         /* for the rest */
    pid_t process;                /* 0 once it is reaped */
    int status;
} node_child;

typedef struct {
    node_transport base;
    pthread_t watcher;
    bool is_watched;
    node_child children[];
} node_children;

static node_child *child_of(node_transport *transport, uint32_t rank)
{
    return &((node_children *)transport)->children[rank - 1];
}

static struct pollfd watch_for(node_transport *transport, uint32_t rank, short events)
{
    return (struct pollfd){child_of(transport, rank)->sockets[NODE_DEVICE_CHANNEL].descriptor, events, 0};
}

/* The node ends when it sees this. */
static void disconnect(node_child *child)
{
    child->is_lost = true;
    for (node_channel channel = 0; channel < NODE_CHANNELS; channel++)
        shutdown(child->sockets[channel].descriptor, SHUT_RDWR);
}

static int reap(node_child *child, uint64_t deadline_nanos)
{
    pthread_mutex_lock(&child->lock);
    if (child->process)
        child->status = process_reap(child->process, deadline_nanos);
    child->process = 0;
    int status = child->status;
    pthread_mutex_unlock(&child->lock);
    return status;
}

static void reap_all(node_transport *transport)
{
    uint64_t deadline = process_deadline();
    for (uint32_t rank = 1; rank < transport->ranks; rank++)
        reap(child_of(transport, rank), deadline);
}

/* Reaps each child as it ends, even if the program never turns to it again. */
static void *watch(void *argument)
{
    node_transport *transport = argument;
    struct pollfd ends[NODE_LIMIT];
    uint32_t count = transport->ranks - 1;
    for (uint32_t i = 0; i < count; i++)
        ends[i] = watch_for(transport, i + 1, 0);
    for (uint32_t left = count; left;) {
        if (poll(ends, count, -1) < 0 && errno != EINTR)
            break;
        for (uint32_t i = 0; i < count; i++) {
            if (ends[i].fd < 0 || !ends[i].revents)
                continue;
            child_of(transport, i + 1)->is_lost = true;
            reap(child_of(transport, i + 1), process_deadline());
            ends[i].fd = -1;
            left--;
        }
    }
    return NULL;
}

static void send_message(node_transport *transport, uint32_t rank, node_channel channel, const void *bytes,
                         size_t size_bytes)
{
    node_child *child = child_of(transport, rank);
    if (!node_socket_send(&child->sockets[channel], bytes, size_bytes))
        disconnect(child);
}

static size_t receive_message(node_transport *transport, uint32_t rank, node_channel channel, void *bytes,
                              size_t capacity_bytes)
{
    node_child *child = child_of(transport, rank);
    size_t size_bytes;
    if (node_socket_receive(&child->sockets[channel], bytes, capacity_bytes, &size_bytes))
        return size_bytes;
    disconnect(child);
    return 0;
}

static situ_status check(node_transport *transport, uint32_t rank, situ_error *error)
{
    node_child *child = child_of(transport, rank);
    if (!child->is_lost)
        return SITU_OK;
    int status = reap(child, process_deadline());
    if (child->stopped_for)
        return transport_fail_stopped(child->stopped_for, error);
    if (status == PROCESS_UNKNOWN_END)
        return situ_fail(error, SITU_DEVICE_FAULT, "the node has died");
    if (WIFSIGNALED(status))
        return situ_fail(error, SITU_DEVICE_FAULT, "the node has died of signal %d (%s)", WTERMSIG(status),
                         strsignal(WTERMSIG(status)));
    return situ_fail(error, SITU_DEVICE_FAULT, "the node has died with status %d", WEXITSTATUS(status));
}

static int millis_until(uint64_t deadline_nanos)
{
    uint64_t now = clock_nanos();
    return now < deadline_nanos ? (int)((deadline_nanos - now) / NANOS_PER_MILLI) : 0;
}

static uint32_t await_all(node_transport *transport, const uint32_t *ranks, size_t count)
{
    struct pollfd ends[NODE_LIMIT];
    for (size_t i = 0; i < count; i++)
        ends[i] = watch_for(transport, ranks[i], POLLIN);
    uint32_t lost = 0;
    uint64_t deadline = 0;
    for (size_t left = count; left;) {
        int ready = poll(ends, count, lost ? millis_until(deadline) : -1);
        if (ready == 0 || (ready < 0 && errno != EINTR))
            break;
        for (size_t i = 0; ready > 0 && i < count; i++) {
            if (!ends[i].revents)
                continue;
            if (!lost && (ends[i].revents & POLLHUP)) {
                lost = ranks[i];
                deadline = clock_nanos() + (uint64_t)NODE_GRACE_SECONDS * NANOS_PER_SECOND;
                disconnect(child_of(transport, lost));
            }
            ends[i].fd = -1;
            left--;
        }
    }
    for (size_t i = 0; lost && i < count; i++) {
        if (ends[i].fd < 0)
            continue;
        child_of(transport, ranks[i])->stopped_for = lost;
        disconnect(child_of(transport, ranks[i]));
    }
    return lost;
}

void children_wait_asleep(node_transport *transport)
{
    for (uint32_t rank = 1; rank < transport->ranks; rank++)
        for (node_channel channel = 0; channel < NODE_CHANNELS; channel++)
            child_of(transport, rank)->sockets[channel].waits_asleep = true;
}

void children_stop_one(node_transport *transport, uint32_t rank)
{
    disconnect(child_of(transport, rank));
}

void children_stop(node_transport *transport)
{
    for (uint32_t rank = 1; rank < transport->ranks; rank++)
        disconnect(child_of(transport, rank));
    reap_all(transport);
}

static void close_all(const int *descriptors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        close(descriptors[i]);
}

static void finish(node_transport *transport)
{
    node_children *self = (node_children *)transport;
    reap_all(transport);
    children_stop(transport); /* so that the watcher ends, even if a child cannot */
    if (self->is_watched)
        pthread_join(self->watcher, NULL);
    for (uint32_t rank = 1; rank < transport->ranks; rank++)
        for (node_channel channel = 0; channel < NODE_CHANNELS; channel++)
            close(child_of(transport, rank)->sockets[channel].descriptor);
    free(self);
}

/* A node has nothing to read or print, but the system may have a complaint about it. Gives 0 or an errno. */
static int start_child(node_child *child, const char *node_program, int null_device)
{
    int given[NODE_CHILD_FIRST_DESCRIPTOR + NODE_CHANNELS] = {null_device, null_device,
                                                              PROCESS_SAME_DESCRIPTOR};
    int kept[NODE_CHANNELS], ends[2], failure = 0;
    size_t made = 0;
    for (; made < NODE_CHANNELS && (failure = node_socket_pair(ends)) == 0; made++) {
        kept[made] = child->sockets[made].descriptor = ends[0];
        given[NODE_CHILD_FIRST_DESCRIPTOR + made] = ends[1];
    }
    if (!failure)
        failure =
            process_start((const char *[]){node_program, NODE_CHILD_ARGUMENT, NULL},
                          (const char *const *)environ, given, sizeof given / sizeof *given, &child->process);
    close_all(given + NODE_CHILD_FIRST_DESCRIPTOR, made);
    if (failure)
        close_all(kept, made);
    pthread_mutex_init(&child->lock, NULL);
    return failure;
}

static situ_status start_all(node_children *self, const char *node_program, uint32_t count, situ_error *error)
{
    int null_device = open("/dev/null", O_RDWR | O_CLOEXEC);
    int failure = null_device < 0 ? errno : 0;
    while (!failure && self->base.ranks <= count) {
        failure = start_child(child_of(&self->base, self->base.ranks), node_program, null_device);
        self->base.ranks += !failure;
    }
    if (null_device >= 0)
        close(null_device);
    if (failure)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot start node %" PRIu32 " as %s: %s",
                         self->base.ranks - 1, node_program, strerror(failure));
    self->is_watched = pthread_create(&self->watcher, NULL, watch, self) == 0;
    return self->is_watched ? SITU_OK
                            : situ_fail(error, SITU_UNAVAILABLE, "cannot start a thread to watch the nodes");
}

situ_status children_start(const char *node_program, uint32_t count, node_transport **out, situ_error *error)
{
    node_children *self = calloc(1, sizeof *self + count * sizeof *self->children);
    if (!self)
        return situ_fail_memory(error);
    self->base = (node_transport){.send = send_message,
                                  .receive = receive_message,
                                  .finish = finish,
                                  .is_local = true,
                                  .check = check,
                                  .await_all = await_all,
                                  .ranks = 1};
    situ_status status = start_all(self, node_program, count, error);
    if (status != SITU_OK) {
        children_stop(&self->base);
        finish(&self->base);
        return status;
    }
    *out = &self->base;
    return SITU_OK;
}
