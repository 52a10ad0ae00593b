#include "device/node/pieces.h"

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

static bool stays_below(const range_transfer *transfer, uint64_t limit)
{
    for (const byte_range *range = transfer->ranges; range < transfer->ranges + transfer->count; range++) {
        uint64_t address = transfer->base + range->address;
        if (address >= limit || range->size_bytes > limit - address)
            return false;
    }
    return true;
}

situ_status nodes_move_ranges(node_set *nodes, node_query whose, uint64_t private_bytes,
                              const range_transfer *transfer, situ_error *error)
{
    node_request_kind kind = !transfer->writes                      ? NODE_GATHER
                             : stays_below(transfer, private_bytes) ? NODE_POST_RANGES
                                                                    : NODE_SCATTER;
    byte_range *ranges = malloc(NODE_PIECE_RANGES * sizeof *ranges);
    situ_status status = ranges ? SITU_OK : situ_fail_memory(error);
    char *data = transfer->data;
    device_batch batch;
    device_batch_begin(&batch);
    for (range_cursor next = {0}; status == SITU_OK && next.range < transfer->count;) {
        node_header header = whose.request.header;
        header.kind = kind;
        take_piece(transfer, &next, &header, ranges);
        size_t sent_bytes = transfer->writes ? header.size_bytes : 0;
        node_query query = {
            whose.device, {header, data, sent_bytes, ranges}, data, header.size_bytes - sent_bytes};
        status = nodes_submit(nodes, &query, 1, NODE_COUNT_ALL, error);
        data += header.size_bytes;
    }
    free(ranges);
    return device_batch_finish(&batch, status, error);
}
