/*
 * The nodes are started as a host would start them, as children or as MPI ranks, and cannot tell the
 * difference. Each channel of each has an inbox, which the receiving thread fills without ever waiting, and
 * two threads that sleep in the transport: one passes requests on, and one replies. See device/node/via.c.
 *
 * The replies to requests that came together should leave together (device/node/frame_writer.c). So those
 * requests are counted, and each reply but the last waits a moment for the rest.
 */
#include "device/node/program/forwarding.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>

#include "device/node/children.h"
#include "device/node/inbox.h"
#include "device/node/launcher.h"
#include "device/node/program/uplink.h"

enum { STACK_BYTES = 512 << 10 };

typedef struct {
    uint32_t node;
    node_channel channel;
    pthread_t requests, replies;
    node_inbox inbox;
    bool is_closed; /* the node is lost */
    pthread_cond_t changed;
} forwarded_channel;

static struct {
    uint32_t node_count;
    forwarded_channel *channels;
    node_transport *_Atomic transport;
    node_launcher *launcher; /* NULL for children */
    pthread_mutex_t lock;    /* for the inboxes, and the rest */
    size_t request_count, reply_count;
} forwarding = {.lock = PTHREAD_MUTEX_INITIALIZER};

static size_t channel_count(void)
{
    return (size_t)forwarding.node_count * NODE_CHANNELS;
}

situ_status forwarding_prepare(uint32_t node_count, situ_error *error)
{
    forwarding.node_count = node_count;
    if (!(forwarding.channels = calloc(channel_count(), sizeof *forwarding.channels)))
        return situ_fail(error, SITU_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < channel_count(); i++)
        forwarding.channels[i] = (forwarded_channel){
            .node = i / NODE_CHANNELS, .channel = i % NODE_CHANNELS, .changed = PTHREAD_COND_INITIALIZER};
    return SITU_OK;
}

static void count_request(const node_frame *frame)
{
    if (forwarding.reply_count)
        forwarding.request_count = forwarding.reply_count = 0;
    node_header header = {.kind = NODE_POST};
    if (frame->payload_bytes >= sizeof header)
        memcpy(&header, frame->payload, sizeof header);
    forwarding.request_count += header.kind != NODE_POST;
}

static void send_reply(const node_frame *frame)
{
    pthread_mutex_lock(&forwarding.lock);
    bool is_last = ++forwarding.reply_count >= forwarding.request_count;
    pthread_mutex_unlock(&forwarding.lock);
    (is_last ? uplink_send : uplink_send_soon)(frame);
}

situ_status forwarding_accept(const node_frame *frame, situ_error *error)
{
    node_transport *transport = forwarding.transport;
    bool stops = frame->kind == FRAME_STOP && transport && transport->is_local;
    if (frame->node >= forwarding.node_count || (frame->kind != FRAME_MESSAGE && !stops))
        return situ_fail(error, SITU_INVALID, "what came through ssh is garbled");
    if (stops) {
        children_stop_one(transport, frame->node + 1);
        return SITU_OK;
    }
    forwarded_channel *self = &forwarding.channels[(frame->node * NODE_CHANNELS) + frame->channel];
    pthread_mutex_lock(&forwarding.lock);
    count_request(frame);
    bool is_kept = self->is_closed || inbox_put(&self->inbox, frame->payload, frame->payload_bytes);
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&forwarding.lock);
    return is_kept ? SITU_OK : situ_fail(error, SITU_NO_MEMORY, "out of memory");
}

/* NULL once the node is lost. */
static inbox_message *await_request(forwarded_channel *self)
{
    pthread_mutex_lock(&forwarding.lock);
    while (!self->inbox.first && !self->is_closed)
        pthread_cond_wait(&self->changed, &forwarding.lock);
    inbox_message *message = inbox_take(&self->inbox);
    pthread_mutex_unlock(&forwarding.lock);
    return message;
}

/* An empty message dismisses the node, and is the last. */
static void *pass_requests(void *argument)
{
    forwarded_channel *self = argument;
    node_transport *transport = forwarding.transport;
    size_t untold_bytes = 0, size_bytes = 1;
    for (inbox_message *message; size_bytes && (message = await_request(self)); free(message)) {
        size_bytes = message->size_bytes;
        transport->send(transport, self->node + 1, self->channel, message->bytes, size_bytes);
        for (untold_bytes += size_bytes; untold_bytes >= FRAME_STEP_BYTES; untold_bytes -= FRAME_STEP_BYTES)
            uplink_send(&(node_frame){.kind = FRAME_TAKEN, .node = self->node, .channel = self->channel});
    }
    return NULL;
}

static void close_channel(forwarded_channel *self)
{
    node_transport *transport = forwarding.transport;
    situ_error cause;
    if (!transport->check || transport->check(transport, self->node + 1, &cause) == SITU_OK)
        uplink_fail("a node's message is garbled");
    if (self->channel == NODE_DEVICE_CHANNEL)
        uplink_send_text(FRAME_LOST, self->node, cause.message);
    pthread_mutex_lock(&forwarding.lock);
    self->is_closed = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&forwarding.lock);
}

static void *pass_replies(void *argument)
{
    forwarded_channel *self = argument;
    node_transport *transport = forwarding.transport;
    void *bytes = malloc(FRAME_PAYLOAD_BYTES); /* only the pages that are used cost memory */
    if (!bytes)
        uplink_fail("out of memory");
    size_t size_bytes;
    while ((size_bytes =
                transport->receive(transport, self->node + 1, self->channel, bytes, FRAME_PAYLOAD_BYTES)) &&
           size_bytes <= FRAME_PAYLOAD_BYTES)
        send_reply(&(node_frame){FRAME_MESSAGE, self->node, self->channel, bytes, size_bytes});
    free(bytes);
    close_channel(self);
    return NULL;
}

static void report_lost_rank(const char *said)
{
    situ_error error;
    situ_error_set(
        &error, SITU_DEVICE_FAULT,
        "a node has died or was lost, and MPI ends the others with it. Node N is MPI rank N + 1.%s%s",
        *said ? " Open MPI says:" : "", said);
    uplink_fail(error.message);
}

static situ_status start_nodes(const node_hosts *hosts, node_transport **out, situ_error *error)
{
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return situ_fail(error, SITU_UNAVAILABLE, "cannot find situ-node's own path: %s", strerror(errno));
    if (node_hosts_are_local(hosts)) {
        SITU_TRY(children_start(program, hosts->node_count, out, error));
        children_wait_asleep(*out);
        return SITU_OK;
    }
    node_mpi_joiner *join;
    SITU_TRY(node_mpi_load(NODE_MPI_FROM_PROGRAM, &join, error));
    SITU_TRY(launcher_start(hosts, program, report_lost_rank, &forwarding.launcher, error));
    *out = launcher_join(forwarding.launcher, join);
    return *out ? SITU_OK : situ_fail(error, SITU_UNAVAILABLE, "cannot start MPI");
}

static situ_status start_threads(situ_error *error)
{
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, STACK_BYTES);
    int failure = 0;
    for (size_t i = 0; i < channel_count() && !failure; i++) {
        forwarded_channel *channel = &forwarding.channels[i];
        failure = pthread_create(&channel->requests, &small, pass_requests, channel);
        failure = failure ? failure : pthread_create(&channel->replies, &small, pass_replies, channel);
    }
    pthread_attr_destroy(&small);
    return failure ? situ_fail(error, SITU_UNAVAILABLE, "cannot start a thread: %s", strerror(failure))
                   : SITU_OK;
}

/* A child's end wakes the threads that wait for its replies, and reaps it. Those of ranks wait for ever. */
static void await_end(void)
{
    for (size_t i = 0; i < channel_count(); i++) {
        pthread_join(forwarding.channels[i].requests, NULL);
        if (!forwarding.launcher)
            pthread_join(forwarding.channels[i].replies, NULL);
    }
    if (forwarding.launcher) {
        forwarding.transport->finish(forwarding.transport);
        launcher_stop(forwarding.launcher, true);
    }
}

situ_status forwarding_run(const char *host_list, situ_error *error)
{
    arena memory = {0};
    node_hosts hosts;
    node_transport *transport;
    situ_status status = node_hosts_parse(
        &(device_options){.count = forwarding.node_count, .hosts = host_list}, &memory, &hosts, error);
    if (status == SITU_OK)
        status = start_nodes(&hosts, &transport, error);
    arena_release(&memory);
    SITU_TRY(status);
    forwarding.transport = transport;
    uplink_send(&(node_frame){.kind = FRAME_DONE});
    SITU_TRY(start_threads(error));
    await_end();
    return SITU_OK;
}
