/*
 * One stream carries all channels, so neither end may ever stop reading it. Here a thread sorts what comes
 * into an inbox for each channel; those hold only replies that the host has asked for. The relay does the
 * same, and its inboxes stay small because the host waits before it sends a channel more than a window that
 * the node has not taken. So a node that is busy, or a reply that nobody takes, holds up no other channel.
 *
 * A node that is lost stays lost, as in children.c, and with the connection all are.
 */
#include "device/node/via.h"

#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/process.h"
#include "device/node/inbox.h"
#include "device/node/login.h"

typedef struct {
    node_inbox inbox;
    int64_t untaken_bytes;
    pthread_cond_t changed;
} via_channel;

typedef struct {
    via_channel channels[NODE_CHANNELS];
    situ_error loss; /* its status is SITU_OK while the node lives */
} via_node;

typedef struct {
    node_transport base;
    node_login login;
    pthread_t reader;
    pthread_mutex_t lock;   /* for the rest */
    pthread_cond_t changed; /* any channel has, or the connection has ended */
    bool has_ended;
    via_node nodes[];
} via_transport;

static bool is_lost(const via_node *node)
{
    return node->loss.status != SITU_OK;
}

static void lose(via_node *node, const situ_error *cause)
{
    if (!is_lost(node)) {
        node->loss = *cause;
        node->loss.status = SITU_DEVICE_FAULT;
    }
    for (node_channel channel = 0; channel < NODE_CHANNELS; channel++)
        pthread_cond_broadcast(&node->channels[channel].changed);
}

static situ_status sort_frame(via_transport *self, const node_frame *frame, situ_error *error)
{
    if (frame->node + 1 >= self->base.ranks)
        return login_refuse(&self->login, error);
    via_node *node = &self->nodes[frame->node];
    via_channel *channel = &node->channels[frame->channel];
    pthread_cond_broadcast(&channel->changed);
    pthread_cond_broadcast(&self->changed);
    switch (frame->kind) {
    case FRAME_MESSAGE:
        return is_lost(node) || inbox_put(&channel->inbox, frame->payload, frame->payload_bytes)
                   ? SITU_OK
                   : situ_fail_memory(error);
    case FRAME_TAKEN:
        channel->untaken_bytes -= FRAME_STEP_BYTES;
        return SITU_OK;
    case FRAME_LOST:
        situ_error_set(error, SITU_DEVICE_FAULT, "%.*s (via %s)", (int)frame->payload_bytes,
                       (const char *)frame->payload, self->login.destination);
        lose(node, error);
        return SITU_OK;
    default:
        return login_refuse(&self->login, error);
    }
}

static void *read_frames(void *argument)
{
    via_transport *self = argument;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    situ_error error;
    situ_status status = SITU_OK;
    for (node_frame frame; status == SITU_OK && login_receive(&self->login, &frame, &error) == SITU_OK;) {
        pthread_mutex_lock(&self->lock);
        status = sort_frame(self, &frame, &error);
        pthread_mutex_unlock(&self->lock);
    }
    ssh_stop(&self->login.ssh);
    pthread_mutex_lock(&self->lock);
    for (uint32_t rank = 1; rank < self->base.ranks; rank++)
        lose(&self->nodes[rank - 1], &error);
    self->has_ended = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

/* After a frame that could not be sent, the rest would make no sense. The reader then finds the end. */
static void put(via_transport *self, const node_frame *frame)
{
    if (!frame_writer_put(self->login.writer, frame))
        shutdown(self->login.ssh.stream, SHUT_WR);
}

static void send_message(node_transport *transport, uint32_t rank, node_channel channel, const void *bytes,
                         size_t size_bytes)
{
    via_transport *self = (via_transport *)transport;
    via_node *node = &self->nodes[rank - 1];
    via_channel *state = &node->channels[channel];
    pthread_mutex_lock(&self->lock);
    while (!is_lost(node) && state->untaken_bytes > FRAME_WINDOW_BYTES)
        pthread_cond_wait(&state->changed, &self->lock);
    state->untaken_bytes += (int64_t)size_bytes;
    bool is_dropped = is_lost(node);
    pthread_mutex_unlock(&self->lock);
    if (!is_dropped)
        put(self, &(node_frame){FRAME_MESSAGE, rank - 1, channel, bytes, size_bytes});
}

static size_t receive_message(node_transport *transport, uint32_t rank, node_channel channel, void *bytes,
                              size_t capacity_bytes)
{
    via_transport *self = (via_transport *)transport;
    via_node *node = &self->nodes[rank - 1];
    via_channel *state = &node->channels[channel];
    frame_writer_hurry(self->login.writer);
    pthread_mutex_lock(&self->lock);
    while (!is_lost(node) && !state->inbox.first)
        pthread_cond_wait(&state->changed, &self->lock);
    inbox_message *message = inbox_take(&state->inbox);
    pthread_mutex_unlock(&self->lock);
    if (!message)
        return 0;
    size_t size_bytes = message->size_bytes;
    memcpy(bytes, message->bytes, size_bytes < capacity_bytes ? size_bytes : capacity_bytes);
    free(message);
    return size_bytes;
}

static situ_status check(node_transport *transport, uint32_t rank, situ_error *error)
{
    via_transport *self = (via_transport *)transport;
    pthread_mutex_lock(&self->lock);
    situ_status status = self->nodes[rank - 1].loss.status;
    if (status != SITU_OK)
        *error = self->nodes[rank - 1].loss;
    pthread_mutex_unlock(&self->lock);
    return status;
}

static bool is_working(const via_node *node)
{
    return !is_lost(node) && !node->channels[NODE_DEVICE_CHANNEL].inbox.first;
}

static bool is_any_working(const via_transport *self, const uint32_t *ranks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_working(&self->nodes[ranks[i] - 1]))
            return true;
    return false;
}

static uint32_t first_lost(const via_transport *self, const uint32_t *ranks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_lost(&self->nodes[ranks[i] - 1]))
            return ranks[i];
    return 0;
}

static void stop_if_working(via_transport *self, uint32_t rank, uint32_t lost)
{
    situ_error cause;
    (void)transport_fail_stopped(lost, &cause);
    pthread_mutex_lock(&self->lock);
    bool stops = is_working(&self->nodes[rank - 1]);
    if (stops)
        lose(&self->nodes[rank - 1], &cause);
    pthread_mutex_unlock(&self->lock);
    if (stops)
        put(self, &(node_frame){.kind = FRAME_STOP, .node = rank - 1});
}

static uint32_t await_all(node_transport *transport, const uint32_t *ranks, size_t count)
{
    via_transport *self = (via_transport *)transport;
    frame_writer_hurry(self->login.writer);
    pthread_mutex_lock(&self->lock);
    uint32_t lost;
    while (!(lost = first_lost(self, ranks, count)) && is_any_working(self, ranks, count))
        pthread_cond_wait(&self->changed, &self->lock);
    struct timespec deadline = clock_deadline((uint64_t)NODE_GRACE_SECONDS * NANOS_PER_SECOND);
    while (is_any_working(self, ranks, count) &&
           pthread_cond_timedwait(&self->changed, &self->lock, &deadline) == 0)
        continue;
    pthread_mutex_unlock(&self->lock);
    for (size_t i = 0; lost && i < count; i++)
        stop_if_working(self, ranks[i], lost);
    return lost;
}

/* The relay ends after its nodes, and ssh after the relay. If they take too long, the stream is cut. */
static void await_end(via_transport *self)
{
    struct timespec deadline = timespec_from_nanos(process_deadline());
    pthread_mutex_lock(&self->lock);
    while (!self->has_ended &&
           pthread_cond_clockwait(&self->changed, &self->lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;
    pthread_mutex_unlock(&self->lock);
    shutdown(self->login.ssh.stream, SHUT_RDWR);
}

void via_stop(node_transport *transport)
{
    via_transport *self = (via_transport *)transport;
    shutdown(self->login.ssh.stream, SHUT_WR);
    await_end(self);
}

static void finish(node_transport *transport)
{
    via_transport *self = (via_transport *)transport;
    frame_writer_hurry(self->login.writer);
    await_end(self);
    pthread_join(self->reader, NULL);
    login_close(&self->login);
    for (uint32_t rank = 1; rank < transport->ranks; rank++)
        for (node_channel channel = 0; channel < NODE_CHANNELS; channel++)
            while (self->nodes[rank - 1].channels[channel].inbox.first)
                free(inbox_take(&self->nodes[rank - 1].channels[channel].inbox));
    free(self);
}

static situ_status await_nodes(via_transport *self, situ_error *error)
{
    node_frame frame;
    SITU_TRY(login_receive(&self->login, &frame, error));
    if (frame.kind != FRAME_DONE)
        return login_refuse(&self->login, error);
    int failure = pthread_create(&self->reader, NULL, read_frames, self);
    return failure ? situ_fail(error, SITU_UNAVAILABLE, "cannot start a thread: %s", strerror(failure))
                   : SITU_OK;
}

static situ_status log_in(via_transport *self, const login_request *request, situ_error *error)
{
    SITU_TRY(login_open(&self->login, request, error));
    situ_status status = await_nodes(self, error);
    if (status != SITU_OK)
        login_close(&self->login);
    return status;
}

situ_status via_start(const char *destination, const node_hosts *hosts, const char *node_program,
                      node_transport **out, situ_error *error)
{
    via_transport *self = calloc(1, sizeof *self + (hosts->node_count * sizeof *self->nodes));
    if (!self)
        return situ_fail_memory(error);
    self->base = (node_transport){.send = send_message,
                                  .receive = receive_message,
                                  .finish = finish,
                                  .check = check,
                                  .await_all = await_all,
                                  .ranks = hosts->node_count + 1};
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    for (uint32_t node = 0; node < hosts->node_count; node++)
        for (node_channel channel = 0; channel < NODE_CHANNELS; channel++)
            pthread_cond_init(&self->nodes[node].channels[channel].changed, NULL);
    login_request request = {destination, node_program, FRAME_START, hosts->node_count, hosts->list};
    situ_status status = log_in(self, &request, error);
    if (status != SITU_OK) {
        free(self);
        return status;
    }
    *out = &self->base;
    return SITU_OK;
}
