/*
 * Requests are sent without waiting, and each channel lists the replies that it owes, in order. Whoever needs
 * a reply locks the channel and takes all that come before it too, each to its own place and batch. So no
 * lock is held between a request and its reply, and every reply is taken, even after an error.
 *
 * Both ends may block when they send, and must never do so at once. A node blocks only on long replies, so
 * while one is owed the host sends nothing but a few short requests.
 *
 * A *round trip* is a wait for the reply to a request that was sent after the last such wait began.
 */
#include "device/node/set.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "device/node/packing.h"

enum { SHORT_REQUEST_BYTES = 128, SHORT_RESULT_BYTES = 2048 };

_Static_assert(NODE_LIMIT *NODE_CHANNELS <= DEVICE_BATCH_CHANNELS, "a batch has a bit for each channel");

situ_status nodes_blame(const node_set *nodes, uint32_t device, situ_error *error)
{
    const char *name = nodes->peers[device].greeting.name;
    return situ_error_prefix(error, "node %" PRIu32 "%s%s", device, *name ? " on " : "", name);
}

situ_status nodes_check(node_set *nodes, uint32_t device, situ_error *error)
{
    node_transport *transport = nodes->transport;
    return transport->check ? transport->check(transport, device + 1, error) : SITU_OK;
}

/* Channels are numbered node by node. */
static uint32_t channel_of(const node_query *query)
{
    const node_header *header = &query->request.header;
    bool has_ranges = header->kind == NODE_GATHER || header->kind == NODE_SCATTER;
    bool is_for_file = has_ranges ? header->target != NODE_MEMORY : header->kind >= NODE_FILE_OPEN;
    return query->device * NODE_CHANNELS + (is_for_file ? NODE_FILE_CHANNEL : NODE_DEVICE_CHANNEL);
}

static channel_state *state_of(node_set *nodes, uint32_t channel)
{
    return &nodes->peers[channel / NODE_CHANNELS].channels[channel % NODE_CHANNELS];
}

static owed_reply *owed_at(channel_state *state, size_t place)
{
    return &state->owed[(state->oldest + place) % NODE_MOST_OWED];
}

static void fail_batch(node_set *nodes, device_batch *batch, const situ_error *cause)
{
    pthread_mutex_lock(&nodes->lock);
    if (batch->failure.status == SITU_OK)
        batch->failure = *cause;
    pthread_mutex_unlock(&nodes->lock);
}

static situ_status receive(node_set *nodes, uint32_t channel, const owed_reply *owed, situ_error *error)
{
    channel_state *state = state_of(nodes, channel);
    uint32_t device = channel / NODE_CHANNELS;
    size_t size_bytes = nodes->transport->receive(nodes->transport, device + 1, channel % NODE_CHANNELS,
                                                  state->buffer.items, state->buffer.capacity);
    if (size_bytes == 0)
        SITU_TRY(nodes_check(nodes, device, error));
    if (!node_unpack(state->buffer.items, &size_bytes, state->buffer.capacity))
        size_bytes = 0;
    const void *result;
    size_t result_bytes = owed->result_bytes;
    if (owed->may_be_shorter && size_bytes - NODE_STATUS_BYTES < result_bytes)
        result_bytes = size_bytes - NODE_STATUS_BYTES;
    situ_status status = node_reply_decode(state->buffer.items, size_bytes, result_bytes, &result, error);
    if (owed->counting != NODE_COUNT_NOTHING)
        counter_add(nodes->base.counters, COUNTER_BYTES_FROM_DEVICE,
                    owed->counting == NODE_COUNT_FRAMING && status == SITU_OK ? NODE_STATUS_BYTES
                                                                              : size_bytes);
    if (status == SITU_OK && owed->result)
        memcpy(owed->result, result, result_bytes);
    return status;
}

static void note_wait(node_set *nodes, uint64_t nanos)
{
    pthread_mutex_lock(&nodes->lock);
    if (!nodes->quickest_nanos || nanos < nodes->quickest_nanos)
        nodes->quickest_nanos = nanos;
    pthread_mutex_unlock(&nodes->lock);
}

static void take_oldest(node_set *nodes, uint32_t channel)
{
    channel_state *state = state_of(nodes, channel);
    owed_reply *owed = owed_at(state, 0);
    if (atomic_compare_exchange_strong(&nodes->round_trips, &owed->round_trips, owed->round_trips + 1))
        counter_add(nodes->base.counters, COUNTER_ROUND_TRIPS, 1);
    situ_error error;
    if (receive(nodes, channel, owed, &error) != SITU_OK) {
        (void)nodes_blame(nodes, channel / NODE_CHANNELS, &error);
        fail_batch(nodes, owed->batch, &error);
    } else if (owed->sent_nanos) {
        note_wait(nodes, clock_nanos() - owed->sent_nanos);
    }
    state->owed_bytes -= owed->result_bytes;
    state->oldest = (state->oldest + 1) % NODE_MOST_OWED;
    state->owed_count--;
}

static size_t request_bytes(const node_request *request)
{
    return sizeof(node_header) + request->header.range_count * sizeof(byte_range) + request->payload_bytes;
}

static uint8_t *append(uint8_t *end, const void *bytes, size_t size_bytes)
{
    return size_bytes ? mempcpy(end, bytes, size_bytes) : end;
}

static void transmit(node_set *nodes, const node_query *query, node_counting counting)
{
    channel_state *state = state_of(nodes, channel_of(query));
    const node_request *request = &query->request;
    size_t size_bytes = request_bytes(request);
    uint8_t *end = append(state->buffer.items, &request->header, sizeof(node_header));
    end = append(end, request->ranges, request->header.range_count * sizeof(byte_range));
    append(end, request->payload, request->payload_bytes);
    if (counting != NODE_COUNT_NOTHING)
        counter_add(nodes->base.counters, COUNTER_BYTES_TO_DEVICE,
                    counting == NODE_COUNT_ALL ? size_bytes : sizeof(node_header));
    if (nodes->packs && request->header.kind != NODE_LOAD)
        size_bytes = node_pack(state->buffer.items, size_bytes);
    nodes->transport->send(nodes->transport, query->device + 1, channel_of(query) % NODE_CHANNELS,
                           state->buffer.items, size_bytes);
}

static bool has_room(const channel_state *state, const node_request *request)
{
    bool is_one_of_few = request_bytes(request) <= SHORT_REQUEST_BYTES && node_has_reply(&request->header);
    return state->owed_count < NODE_MOST_OWED && (is_one_of_few || state->owed_bytes <= SHORT_RESULT_BYTES);
}

static void wait_for_batch(device_batch *batch);

/* One buffer takes each request, and each result or error. */
static situ_status send_locked(node_set *nodes, device_batch *batch, const node_query *query,
                               node_counting counting, bool is_watched, situ_error *error)
{
    uint32_t channel = channel_of(query);
    channel_state *state = state_of(nodes, channel);
    const node_request *request = &query->request;
    if (!vector_reserve(&state->buffer, request_bytes(request) + query->result_bytes + SITU_MESSAGE_BYTES))
        return situ_fail_memory(error);
    while (is_watched ? state->owed_count > 0 : !has_room(state, request))
        take_oldest(nodes, channel);
    if (node_has_reply(&request->header)) {
        *owed_at(state, state->owed_count++) =
            (owed_reply){.batch = batch,
                         .result = query->result,
                         .result_bytes = query->result_bytes,
                         .round_trips = nodes->round_trips,
                         .sent_nanos = nodes->base.facts.is_remote ? clock_nanos() : 0,
                         .counting = counting,
                         .may_be_shorter = request->header.kind == NODE_FILE_OPEN ||
                                           request->header.kind == NODE_FILE_DECODE,
                         .is_watched = is_watched};
        state->owed_bytes += query->result_bytes;
        batch->used_channels[channel / 64] |= UINT64_C(1) << channel % 64;
        batch->wait = wait_for_batch;
        batch->context = nodes;
    }
    transmit(nodes, query, counting);
    return SITU_OK;
}

static bool runs_code(const node_request *request)
{
    return request->header.kind == NODE_LAUNCH ||
           (request->header.kind == NODE_RUN &&
            ((const node_call *)request->payload)->code != NODE_USES_FILE);
}

situ_status nodes_send(node_set *nodes, device_batch *batch, const node_query *queries, size_t count,
                       node_counting counting, situ_error *error)
{
    for (const node_query *query = queries; query < queries + count; query++) {
        if (nodes_check(nodes, query->device, error) != SITU_OK)
            return nodes_blame(nodes, query->device, error);
        if (query->request.payload_bytes > NODE_PAYLOAD_BYTES)
            return situ_fail(error, SITU_LIMIT, "a node takes at most %d MB of code at once",
                             NODE_PAYLOAD_BYTES >> 20);
    }
    for (const node_query *query = queries; query < queries + count; query++) {
        channel_state *state = state_of(nodes, channel_of(query));
        bool is_watched = count > 1 && nodes->transport->await_all && runs_code(&query->request);
        pthread_mutex_lock(&state->lock);
        situ_status status = send_locked(nodes, batch, query, counting, is_watched, error);
        pthread_mutex_unlock(&state->lock);
        SITU_TRY(status);
    }
    counter_add(nodes->base.counters, COUNTER_MESSAGES, count && counting == NODE_COUNT_ALL);
    return SITU_OK;
}

/* A node that dies in a launch must not go unnoticed while the host waits for another. */
static void await_code(node_set *nodes, device_batch *batch, const uint32_t *channels, size_t count)
{
    node_transport *transport = nodes->transport;
    uint32_t ranks[NODE_LIMIT];
    size_t running = 0;
    for (size_t i = 0; i < count; i++) {
        channel_state *state = state_of(nodes, channels[i]);
        if (state->owed_count && owed_at(state, 0)->batch == batch && owed_at(state, 0)->is_watched)
            ranks[running++] = channels[i] / NODE_CHANNELS + 1;
    }
    uint32_t lost = running > 1 ? transport->await_all(transport, ranks, running) : 0;
    situ_error error;
    if (lost && nodes_check(nodes, lost - 1, &error) != SITU_OK) {
        (void)nodes_blame(nodes, lost - 1, &error);
        fail_batch(nodes, batch, &error);
    }
}

static void take_replies_of(node_set *nodes, uint32_t channel, const device_batch *batch)
{
    channel_state *state = state_of(nodes, channel);
    size_t count = state->owed_count;
    while (count && owed_at(state, count - 1)->batch != batch)
        count--;
    for (; count; count--)
        take_oldest(nodes, channel);
}

/* Channels are locked in rising order, so no two threads wait for each other. */
static void wait_for_batch(device_batch *batch)
{
    node_set *nodes = batch->context;
    uint32_t channels[DEVICE_BATCH_CHANNELS];
    size_t count = 0;
    for (uint32_t channel = 0; channel < nodes->base.facts.count * NODE_CHANNELS; channel++) {
        if (batch->used_channels[channel / 64] >> channel % 64 & 1) {
            pthread_mutex_lock(&state_of(nodes, channel)->lock);
            channels[count++] = channel;
        }
    }
    await_code(nodes, batch, channels, count);
    for (size_t i = 0; i < count; i++) {
        take_replies_of(nodes, channels[i], batch);
        pthread_mutex_unlock(&state_of(nodes, channels[i])->lock);
    }
}

situ_status nodes_exchange(node_set *nodes, const node_query *queries, size_t count, node_counting counting,
                           situ_error *error)
{
    device_batch batch;
    device_batch_begin_closed(&batch);
    return device_batch_finish(&batch, nodes_send(nodes, &batch, queries, count, counting, error), error);
}

situ_status nodes_submit(node_set *nodes, const node_query *queries, size_t count, node_counting counting,
                         situ_error *error)
{
    device_batch *batch = device_batch_current();
    return batch ? nodes_send(nodes, batch, queries, count, counting, error)
                 : nodes_exchange(nodes, queries, count, counting, error);
}
