/*
 * An exchange is a list of queries, each a request to one node. It locks their channels, sends all the
 * requests, and only then takes the replies, so the nodes work in parallel.
 *
 * The invariant is that an unlocked channel has no reply outstanding: every reply is taken, even after an
 * error, so the next exchange cannot get a stale one. All that can fail on the host, such as making room in a
 * buffer, is done before the first request is sent.
 */
#include "device/node/set.h"

#include <inttypes.h>
#include <string.h>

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

static node_channel channel_of(const node_query *query)
{
    const node_header *header = &query->request.header;
    bool has_ranges = header->kind == NODE_GATHER || header->kind == NODE_SCATTER;
    bool is_for_file = has_ranges ? header->target != NODE_MEMORY : header->kind >= NODE_FILE_OPEN;
    return is_for_file ? NODE_FILE_CHANNEL : NODE_DEVICE_CHANNEL;
}

static channel_state *state_of(node_set *nodes, const node_query *query)
{
    return &nodes->peers[query->device].channels[channel_of(query)];
}

static size_t request_bytes(const node_request *request)
{
    return sizeof(node_header) + request->header.range_count * sizeof(byte_range) + request->payload_bytes;
}

static uint8_t *append(uint8_t *end, const void *bytes, size_t size_bytes)
{
    return size_bytes ? mempcpy(end, bytes, size_bytes) : end;
}

/* One buffer takes the request, and then the result or an error. */
static situ_status reserve(channel_state *state, const node_query *query, situ_error *error)
{
    if (query->request.payload_bytes > NODE_PAYLOAD_BYTES)
        return situ_fail(error, SITU_LIMIT, "a node takes at most %d MB of code at once",
                         NODE_PAYLOAD_BYTES >> 20);
    size_t size_bytes = request_bytes(&query->request) + query->result_bytes + SITU_MESSAGE_BYTES;
    return vector_reserve(&state->buffer, size_bytes) ? SITU_OK : situ_fail_memory(error);
}

static situ_status prepare(node_set *nodes, const node_query *queries, size_t count, situ_error *error)
{
    for (const node_query *query = queries; query < queries + count; query++) {
        if (nodes_check(nodes, query->device, error) != SITU_OK)
            return nodes_blame(nodes, query->device, error);
        SITU_TRY(reserve(state_of(nodes, query), query, error));
    }
    return SITU_OK;
}

static void send_request(node_set *nodes, const node_query *query, node_counting counting)
{
    channel_state *state = state_of(nodes, query);
    const node_request *request = &query->request;
    uint8_t *end = append(state->buffer.items, &request->header, sizeof(node_header));
    end = append(end, request->ranges, request->header.range_count * sizeof(byte_range));
    append(end, request->payload, request->payload_bytes);
    nodes->transport->send(nodes->transport, query->device + 1, channel_of(query), state->buffer.items,
                           request_bytes(request));
    if (counting != NODE_COUNT_NOTHING)
        counter_add(nodes->base.counters, COUNTER_BYTES_TO_DEVICE,
                    counting == NODE_COUNT_ALL ? request_bytes(request) : sizeof(node_header));
}

/* A node that dies in a launch must not go unnoticed while the host waits for another. */
static situ_status await_code(node_set *nodes, const node_query *queries, size_t count, situ_error *error)
{
    node_transport *transport = nodes->transport;
    uint32_t ranks[NODE_LIMIT];
    size_t running = 0;
    for (const node_query *query = queries; query < queries + count; query++)
        if (query->request.header.kind == NODE_LAUNCH || query->request.header.kind == NODE_RUN)
            ranks[running++] = query->device + 1;
    uint32_t lost = running > 1 && transport->await_all ? transport->await_all(transport, ranks, running) : 0;
    if (lost && nodes_check(nodes, lost - 1, error) != SITU_OK)
        return nodes_blame(nodes, lost - 1, error);
    return SITU_OK;
}

static situ_status receive_reply(node_set *nodes, const node_query *query, node_counting counting,
                                 situ_error *error)
{
    channel_state *state = state_of(nodes, query);
    size_t size_bytes = nodes->transport->receive(nodes->transport, query->device + 1, channel_of(query),
                                                  state->buffer.items, state->buffer.capacity);
    if (size_bytes == 0 && nodes_check(nodes, query->device, error) != SITU_OK)
        return nodes_blame(nodes, query->device, error);
    const void *result;
    size_t result_bytes = query->result_bytes;
    if (query->request.header.kind == NODE_FILE_DECODE && size_bytes - NODE_STATUS_BYTES < result_bytes)
        result_bytes = size_bytes - NODE_STATUS_BYTES;
    situ_status status =
        node_reply_decode(state->buffer.items, size_bytes <= state->buffer.capacity ? size_bytes : 0,
                          result_bytes, &result, error);
    if (counting != NODE_COUNT_NOTHING)
        counter_add(nodes->base.counters, COUNTER_BYTES_FROM_DEVICE,
                    counting == NODE_COUNT_FRAMING && status == SITU_OK ? NODE_STATUS_BYTES : size_bytes);
    if (status != SITU_OK)
        return nodes_blame(nodes, query->device, error);
    if (query->result)
        memcpy(query->result, result, result_bytes);
    return SITU_OK;
}

situ_status nodes_exchange(node_set *nodes, const node_query *queries, size_t count, node_counting counting,
                           situ_error *error)
{
    for (size_t i = 0; i < count; i++)
        pthread_mutex_lock(&state_of(nodes, &queries[i])->lock);
    situ_status status = prepare(nodes, queries, count, error);
    size_t sent = 0;
    while (status == SITU_OK && sent < count)
        send_request(nodes, &queries[sent++], counting);
    if (sent) {
        counter_add(nodes->base.counters, COUNTER_MESSAGES, counting == NODE_COUNT_ALL);
        status = await_code(nodes, queries, count, error);
    }
    for (size_t i = 0; i < count; i++) {
        situ_error later;
        if (i < sent && queries[i].request.header.kind != NODE_POST) {
            situ_status replied =
                receive_reply(nodes, &queries[i], counting, status == SITU_OK ? error : &later);
            status = status == SITU_OK ? replied : status;
        }
        pthread_mutex_unlock(&state_of(nodes, &queries[i])->lock);
    }
    return status;
}

node_query nodes_piece_of(node_header whole, uint32_t node, void *buffer, size_t done)
{
    node_header header = whole;
    header.address += done;
    header.size_bytes =
        whole.size_bytes - done < NODE_PIECE_BYTES ? whole.size_bytes - done : NODE_PIECE_BYTES;
    void *bytes = (char *)buffer + done;
    return whole.kind == NODE_READ
               ? (node_query){node, {.header = header}, bytes, header.size_bytes}
               : (node_query){.device = node, .request = {header, bytes, header.size_bytes, NULL}};
}

/* How far a transfer has come. */
typedef struct {
    size_t range;
    uint64_t done_bytes; /* of that range */
} range_cursor;

static void take_piece(const range_transfer *transfer, range_cursor *next, node_header *header,
                       byte_range *ranges)
{
    while (next->range < transfer->count && header->range_count < NODE_PIECE_RANGES &&
           header->size_bytes < NODE_PIECE_BYTES) {
        const byte_range *whole = &transfer->ranges[next->range];
        uint64_t left = whole->size_bytes - next->done_bytes, room = NODE_PIECE_BYTES - header->size_bytes;
        byte_range part = {transfer->base + whole->address + next->done_bytes, left < room ? left : room};
        ranges[header->range_count++] = part;
        header->size_bytes += part.size_bytes;
        *next = left <= room ? (range_cursor){next->range + 1, 0}
                             : (range_cursor){next->range, next->done_bytes + room};
    }
}

situ_status nodes_move_ranges(node_set *nodes, node_query whose, const range_transfer *transfer,
                              situ_error *error)
{
    byte_range *ranges = malloc(NODE_PIECE_RANGES * sizeof *ranges);
    situ_status status = ranges ? SITU_OK : situ_fail_memory(error);
    char *data = transfer->data;
    for (range_cursor next = {0}; status == SITU_OK && next.range < transfer->count;) {
        node_header header = whose.request.header;
        header.kind = transfer->writes ? NODE_SCATTER : NODE_GATHER;
        take_piece(transfer, &next, &header, ranges);
        size_t sent_bytes = transfer->writes ? header.size_bytes : 0;
        node_query query = {
            whose.device, {header, data, sent_bytes, ranges}, data, header.size_bytes - sent_bytes};
        status = nodes_exchange(nodes, &query, 1, NODE_COUNT_ALL, error);
        data += header.size_bytes;
    }
    free(ranges);
    return status;
}
