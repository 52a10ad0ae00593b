/*
 * A request names one worker of its node, but a launch names all that start. Code is sent to a node once,
 * which gives it to all of its workers.
 */
#include "device/node/workers.h"

#include <string.h>
#include <xxhash.h>

#include "base/table.h"
#include "device/node/pieces.h"

typedef struct {
    device_set base;
    node_set *nodes;
    uint32_t threads;
    table loaded; /* by node and the code's hash */
} worker_set;

static node_query query_for(const worker_set *set, uint32_t worker, node_request request)
{
    request.header.worker = (uint8_t)(worker % set->threads + 1);
    return (node_query){.device = worker / set->threads, .request = request};
}

static situ_status load(device_set *base, const uint32_t *devices, size_t count, const void *program,
                        size_t size_bytes, situ_error *error)
{
    worker_set *set = (worker_set *)base;
    XXH128_hash_t hash = XXH3_128bits(program, size_bytes);
    for (size_t i = 0; i < count; i++) {
        uint64_t key[] = {devices[i] / set->threads, hash.low64, hash.high64};
        if (table_get(&set->loaded, key, sizeof key))
            continue;
        node_request request;
        SITU_TRY(node_load_request(program, size_bytes, &request, error));
        node_query query = query_for(set, devices[i], request);
        situ_status status = nodes_submit(set->nodes, &query, 1, NODE_COUNT_ALL, error);
        free((void *)request.payload);
        SITU_TRY(status);
        if (!table_put(&set->loaded, key, sizeof key, set))
            return situ_fail_memory(error);
    }
    return SITU_OK;
}

static situ_status move(worker_set *set, node_header whole, const device_transfer *transfer,
                        situ_error *error)
{
    node_query whose = query_for(set, transfer->device, (node_request){.header = whole});
    device_batch batch;
    device_batch_begin(&batch);
    situ_status status = SITU_OK;
    for (size_t done = 0; status == SITU_OK && done < whole.size_bytes; done += NODE_PIECE_BYTES) {
        node_query query = nodes_piece_of(whose.request.header, whose.device, transfer->buffer, done);
        status = nodes_submit(set->nodes, &query, 1, NODE_COUNT_FRAMING, error);
    }
    return device_batch_finish(&batch, status, error);
}

static situ_status write_bytes(device_set *base, device_space space, uint64_t address, size_t size_bytes,
                               const device_transfer *transfers, size_t count, situ_error *error)
{
    node_header header = {.kind = NODE_POST, .target = space, .address = address, .size_bytes = size_bytes};
    for (size_t i = 0; i < count; i++)
        SITU_TRY(move((worker_set *)base, header, &transfers[i], error));
    return SITU_OK;
}

static situ_status read_bytes(device_set *base, device_space space, uint64_t address, size_t size_bytes,
                              const device_transfer *transfers, size_t count, situ_error *error)
{
    node_header header = {.kind = NODE_READ, .target = space, .address = address, .size_bytes = size_bytes};
    for (size_t i = 0; i < count; i++)
        SITU_TRY(move((worker_set *)base, header, &transfers[i], error));
    return SITU_OK;
}

static situ_status move_ranges(device_set *base, uint32_t device, const range_transfer *transfer,
                               situ_error *error)
{
    worker_set *set = (worker_set *)base;
    return nodes_move_ranges(set->nodes, query_for(set, device, (node_request){.header.target = NODE_MEMORY}),
                             base->facts.memory_bytes, transfer, error);
}

static situ_status launch(device_set *base, const uint32_t *devices, size_t count, situ_error *error)
{
    worker_set *set = (worker_set *)base;
    uint64_t started[NODE_LIMIT] = {0};
    for (size_t i = 0; i < count; i++)
        started[devices[i] / set->threads] |= UINT64_C(1) << devices[i] % set->threads;
    node_query queries[NODE_LIMIT];
    size_t query_count = 0;
    for (uint32_t node = 0; node < set->nodes->base.facts.count; node++) {
        if (started[node])
            queries[query_count++] =
                query_for(set, node * set->threads,
                          (node_request){.header = {.kind = NODE_LAUNCH, .address = started[node]}});
    }
    return nodes_submit(set->nodes, queries, query_count, NODE_COUNT_FRAMING, error);
}

static situ_status find_symbol(device_set *base, uint32_t device, const char *symbol, uint64_t *out,
                               situ_error *error)
{
    worker_set *set = (worker_set *)base;
    node_query query =
        query_for(set, device, (node_request){{.kind = NODE_SYMBOL}, symbol, strlen(symbol) + 1, NULL});
    query.result = out;
    query.result_bytes = sizeof *out;
    return nodes_submit(set->nodes, &query, 1, NODE_COUNT_ALL, error);
}

/* The workers themselves end with their nodes. */
static void close_set(device_set *base)
{
    table_release(&((worker_set *)base)->loaded);
    free(base);
}

situ_status node_workers_open(device_set *set, uint32_t threads, uint64_t memory_bytes, device_set **out,
                              situ_error *error)
{
    static const native_operations operations = {.common = {.load = load,
                                                            .write = write_bytes,
                                                            .read = read_bytes,
                                                            .launch = launch,
                                                            .close = close_set},
                                                 .symbol = find_symbol,
                                                 .move_ranges = move_ranges};
    node_set *nodes = (node_set *)set;
    node_query queries[NODE_LIMIT];
    node_header header = {.kind = NODE_START_WORKERS, .target = threads, .size_bytes = memory_bytes};
    for (uint32_t node = 0; node < set->facts.count; node++)
        queries[node] = (node_query){.device = node, .request.header = header};
    SITU_TRY(nodes_exchange(nodes, queries, set->facts.count, NODE_COUNT_ALL, error));
    worker_set *made = malloc(sizeof *made);
    if (!made)
        return situ_fail_memory(error);
    *made = (worker_set){{&operations.common, set->facts, set->counters, NULL}, nodes, threads, {0}};
    made->base.facts.count *= threads;
    made->base.facts.memory_bytes = memory_bytes;
    *out = &made->base;
    return SITU_OK;
}
