/*
 * The host's side of the kind "node". A node is a process (program/) that has one cpu device, and each
 * operation on the set becomes requests of protocol.h. Long transfers go in pieces. A write that cannot fail
 * is posted, which saves its round trip.
 *
 * The nodes may differ, but code is made once and arrays are dealt out evenly. So when the set opens, it
 * hears every node's greeting, and takes for all of them the least memory, the fewest threads, and only those
 * features of the processor that the host and every node have.
 */
#include "device/node/node.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "device/cpu/processor.h"
#include "device/node/file.h"
#include "device/node/folder.h"
#include "device/node/pieces.h"
#include "device/node/workers.h"
#include "vm/protocol.h"

enum { PATIENCE_SECONDS = 1, IDLE_TRIES = 200, LATE_NANOS = 2000000 };

/*
 * A network passes short bursts at full speed, so to measure it would move more than most runs do in all. So
 * it is taken to be a gigabit's, and less as the round trip grows. Too low a rate only sends a loop to its
 * data a little sooner.
 */
static const double most_bytes_per_second = 125e6, most_bytes_per_round_trip = 512 << 10;

/* Of a socket pair. They are not measured, so that a loop runs in the same place however busy the machine is.
 */
static const double local_bytes_per_second = 4e9, local_round_trip_seconds = 30e-6;

static situ_status ask_all(node_set *nodes, const uint32_t *devices, size_t count, node_request request,
                           node_counting counting, situ_error *error)
{
    node_query queries[NODE_LIMIT];
    for (size_t i = 0; i < count; i++)
        queries[i] = (node_query){.device = devices[i], .request = request};
    return nodes_submit(nodes, queries, count, counting, error);
}

static situ_status load(device_set *set, const uint32_t *devices, size_t count, const void *program,
                        size_t size_bytes, situ_error *error)
{
    node_set *nodes = (node_set *)set;
    node_request request;
    SITU_TRY(node_load_request(program, size_bytes, &request, error));
    situ_status status = ask_all(nodes, devices, count, request, NODE_COUNT_FRAMING, error);
    free((void *)request.payload);
    SITU_TRY(status);
    counter_add(set->counters, COUNTER_BYTES_TO_DEVICE, count * request.payload_bytes);
    for (size_t i = 0; i < count; i++)
        nodes->peers[devices[i]].has_program = true;
    return SITU_OK;
}

/* Such a write cannot fail, and nobody else can see it, so there is no reply to wait for. */
static bool is_private(const node_set *nodes, uint32_t device, device_space space, uint64_t address,
                       size_t size_bytes)
{
    situ_error ignored;
    if (space == DEVICE_MEMORY)
        return device_check_range(&nodes->base, address, size_bytes, &ignored) == SITU_OK;
    return nodes->peers[device].has_program && size_bytes <= sizeof(vm_control_block) &&
           address - VM_CONTROL_ADDRESS <= sizeof(vm_control_block) - size_bytes;
}

static situ_status move(node_set *nodes, node_header whole, const device_transfer *transfers, size_t count,
                        situ_error *error)
{
    node_query queries[NODE_LIMIT];
    device_batch batch;
    device_batch_begin(&batch);
    situ_status status = SITU_OK;
    for (size_t done = 0; status == SITU_OK && done < whole.size_bytes; done += NODE_PIECE_BYTES) {
        for (size_t i = 0; i < count; i++) {
            queries[i] = nodes_piece_of(whole, transfers[i].device, transfers[i].buffer, done);
            node_header *piece = &queries[i].request.header;
            if (whole.kind == NODE_WRITE &&
                is_private(nodes, transfers[i].device, whole.target, piece->address, piece->size_bytes))
                piece->kind = NODE_POST;
        }
        status = nodes_submit(nodes, queries, count, NODE_COUNT_FRAMING, error);
    }
    return device_batch_finish(&batch, status, error);
}

static situ_status write_bytes(device_set *set, device_space space, uint64_t address, size_t size_bytes,
                               const device_transfer *transfers, size_t count, situ_error *error)
{
    return move((node_set *)set, (node_header){NODE_WRITE, 0, 0, space, address, size_bytes}, transfers,
                count, error);
}

static situ_status read_bytes(device_set *set, device_space space, uint64_t address, size_t size_bytes,
                              const device_transfer *transfers, size_t count, situ_error *error)
{
    return move((node_set *)set, (node_header){NODE_READ, 0, 0, space, address, size_bytes}, transfers, count,
                error);
}

static situ_status move_ranges(device_set *set, uint32_t device, const range_transfer *transfer,
                               situ_error *error)
{
    return nodes_move_ranges((node_set *)set, (node_query){device, {.header.target = NODE_MEMORY}, NULL, 0},
                             set->facts.memory_bytes, transfer, error);
}

static situ_status launch(device_set *set, const uint32_t *devices, size_t count, situ_error *error)
{
    return ask_all((node_set *)set, devices, count, (node_request){.header.kind = NODE_LAUNCH},
                   NODE_COUNT_ALL, error);
}

static situ_status find_symbol(device_set *set, uint32_t device, const char *symbol, uint64_t *out,
                               situ_error *error)
{
    node_query query = {device, {{.kind = NODE_SYMBOL}, symbol, strlen(symbol) + 1, NULL}, out, sizeof *out};
    return nodes_submit((node_set *)set, &query, 1, NODE_COUNT_ALL, error);
}

static situ_status run(device_set *set, const device_call *calls, size_t count, const file_use *files,
                       size_t file_count, situ_error *error)
{
    node_call *grouped = malloc((count + file_count) * sizeof *grouped);
    if (!grouped)
        return situ_fail_memory(error);
    node_query queries[NODE_LIMIT];
    size_t query_count = 0;
    node_call *end = grouped;
    for (uint32_t device = 0; device < set->facts.count; device++) {
        const node_call *first = end;
        for (size_t i = 0; i < count; i++)
            if (calls[i].device == device)
                *end++ = (node_call){calls[i].code, calls[i].argument};
        for (size_t i = 0; i < file_count; i++)
            if (files[i].device == device)
                *end++ = (node_call){NODE_USES_FILE, files[i].address};
        if (end > first)
            queries[query_count++] =
                (node_query){.device = device,
                             .request = {{.kind = NODE_RUN}, first, (end - first) * sizeof *first, NULL}};
    }
    situ_status status = nodes_submit((node_set *)set, queries, query_count, NODE_COUNT_ALL, error);
    free(grouped);
    return status;
}

static void describe_link(device_set *set, double *bytes_per_second, double *round_trip_seconds)
{
    node_set *nodes = (node_set *)set;
    pthread_mutex_lock(&nodes->lock);
    double measured = (double)nodes->quickest_nanos / NANOS_PER_SECOND;
    pthread_mutex_unlock(&nodes->lock);
    *round_trip_seconds = set->facts.is_remote ? measured : local_round_trip_seconds;
    *bytes_per_second = set->facts.is_remote
                            ? fmin(most_bytes_per_second, most_bytes_per_round_trip / measured)
                            : local_bytes_per_second;
}

static void dismiss(node_transport *transport)
{
    for (uint32_t rank = 1; rank < transport->ranks; rank++)
        for (node_channel channel = 0; channel < NODE_CHANNELS; channel++)
            transport->send(transport, rank, channel, "", 0);
    transport->finish(transport);
}

/* A thread may be between a request and its wait. */
static bool lock_if_idle(channel_state *state, const struct timespec *deadline)
{
    for (int tries = 0; tries < IDLE_TRIES && pthread_mutex_timedlock(&state->lock, deadline) == 0; tries++) {
        if (!state->owed_count)
            return true;
        pthread_mutex_unlock(&state->lock);
        nanosleep(&(struct timespec){.tv_nsec = PATIENCE_SECONDS * NANOS_PER_SECOND / IDLE_TRIES}, NULL);
    }
    return false;
}

bool nodes_dismiss_if_idle(device_set *set)
{
    node_set *nodes = (node_set *)set;
    struct timespec deadline = clock_deadline((uint64_t)PATIENCE_SECONDS * NANOS_PER_SECOND);
    for (uint32_t device = 0; device < set->facts.count; device++)
        for (node_channel channel = 0; channel < NODE_CHANNELS; channel++)
            if (!lock_if_idle(&nodes->peers[device].channels[channel], &deadline))
                return false;
    dismiss(nodes->transport);
    return true;
}

static void close_set(device_set *set)
{
    node_set *nodes = (node_set *)set;
    dismiss(nodes->transport);
    for (uint32_t device = 0; device < set->facts.count; device++)
        for (node_channel channel = 0; channel < NODE_CHANNELS; channel++)
            vector_release(&nodes->peers[device].channels[channel].buffer);
    free(nodes);
}

/* Code is made for what the host's processor and every node's have in common. */
static situ_status hear_greeting(node_set *nodes, uint32_t device, situ_error *error)
{
    char bytes[4 * sizeof(node_greeting)]; /* another version's may be longer */
    size_t size_bytes =
        nodes->transport->receive(nodes->transport, device + 1, NODE_DEVICE_CHANNEL, bytes, sizeof bytes);
    if (size_bytes == 0)
        SITU_TRY(nodes_check(nodes, device, error));
    node_greeting *greeting = &nodes->peers[device].greeting;
    SITU_TRY(node_greeting_decode(bytes, size_bytes <= sizeof bytes ? size_bytes : 0, greeting, error));
    if (strcmp(greeting->processor.triple, nodes->processor.triple) != 0)
        return situ_fail(error, SITU_UNSUPPORTED, "it runs code for %s, but the host makes code for %s",
                         greeting->processor.triple, nodes->processor.triple);
    processor_restrict(nodes->processor.features, greeting->processor.features);
    return SITU_OK;
}

/* Every greeting is taken even after a failure, since a node listens only once it has greeted. */
static situ_status hear_greetings(node_set *nodes, situ_error *error)
{
    situ_status status = SITU_OK;
    for (uint32_t device = 0; device < nodes->base.facts.count; device++) {
        situ_error failure;
        if (hear_greeting(nodes, device, &failure) != SITU_OK && status == SITU_OK) {
            status = nodes_blame(nodes, device, &failure);
            *error = failure;
        }
    }
    return status;
}

/* All nodes get the same memory and threads: what the least of them has. */
static void gather_facts(node_set *nodes)
{
    device_facts *facts = &nodes->base.facts;
    facts->memory_bytes = UINT64_MAX;
    facts->threads = UINT32_MAX;
    for (uint32_t device = 0; device < facts->count; device++) {
        const node_greeting *greeting = &nodes->peers[device].greeting;
        uint32_t before = 0, sharers = 1;
        for (uint32_t other = 0; other < facts->count; other++) {
            bool shares =
                other != device && strcmp(nodes->peers[other].greeting.machine, greeting->machine) == 0;
            sharers += shares;
            before += shares && other < device;
        }
        uint32_t threads = (greeting->cores + sharers - 1) / sharers;
        facts->machines += before == 0;
        facts->threads = threads < facts->threads ? threads : facts->threads;
        if (greeting->memory_bytes < facts->memory_bytes)
            facts->memory_bytes = greeting->memory_bytes;
    }
}

/* A probe goes ahead, whose reply tells how late the link is. */
static situ_status order_start(node_set *nodes, uint64_t memory_bytes, situ_error *error)
{
    device_facts *facts = &nodes->base.facts;
    node_query queries[1 + NODE_LIMIT] = {{.request.header.kind = NODE_PROBE}};
    node_header header = {.kind = NODE_START, .target = facts->is_remote, .size_bytes = memory_bytes};
    for (uint32_t device = 0; device < facts->count; device++)
        queries[1 + device] =
            (node_query){device, {.header = header}, &facts->memory_bytes, sizeof facts->memory_bytes};
    SITU_TRY(nodes_exchange(nodes, queries, 1 + facts->count, NODE_COUNT_NOTHING, error));
    nodes->packs = nodes->quickest_nanos > LATE_NANOS;
    for (uint32_t device = 0; device < facts->count; device++)
        queries[device] = (node_query){.device = device, .request.header.kind = NODE_PACK};
    return nodes_exchange(nodes, queries, nodes->packs ? facts->count : 0, NODE_COUNT_NOTHING, error);
}

static situ_status start(node_set *nodes, const device_options *options, situ_error *error)
{
    device_facts *facts = &nodes->base.facts;
    SITU_TRY(hear_greetings(nodes, error));
    if (facts->count == 0 || facts->count > NODE_LIMIT)
        return situ_fail(
            error, SITU_LIMIT,
            "an MPI job needs one rank for the host and from 1 to %d for nodes, but this one has %" PRIu32,
            NODE_LIMIT, facts->count + 1);
    if (options->count && options->count != facts->count)
        return situ_fail(error, SITU_INVALID,
                         "the count is %" PRIu32 ", but the MPI job has %" PRIu32 " nodes", options->count,
                         facts->count);
    gather_facts(nodes);
    return order_start(nodes, options->memory_bytes ? options->memory_bytes : facts->memory_bytes, error);
}

situ_status nodes_open(node_transport *transport, const device_options *options, situ_counters *counters,
                       device_set **out, situ_error *error)
{
    static const native_operations operations = {.common = {.load = load,
                                                            .write = write_bytes,
                                                            .read = read_bytes,
                                                            .launch = launch,
                                                            .close = close_set,
                                                            .open_file = node_file_open,
                                                            .open_files = node_files_open,
                                                            .use_folder = node_use_folder,
                                                            .has_own_folders = true},
                                                 .symbol = find_symbol,
                                                 .run = run,
                                                 .move_ranges = move_ranges,
                                                 .open_workers = node_workers_open,
                                                 .link = describe_link};
    uint32_t count = transport->ranks - 1;
    node_set *nodes = calloc(1, sizeof *nodes + count * sizeof *nodes->peers);
    if (!nodes) {
        char dropped;
        for (uint32_t rank = 1; rank <= count; rank++)
            transport->receive(transport, rank, NODE_DEVICE_CHANNEL, &dropped, sizeof dropped);
        dismiss(transport);
        return situ_fail_memory(error);
    }
    nodes->base = (device_set){.operations = &operations.common,
                               .facts = {.architecture = DEVICE_ARCHITECTURE_CPU,
                                         .count = count,
                                         .is_remote = !transport->is_local,
                                         .features = nodes->processor.features},
                               .counters = counters};
    nodes->transport = transport;
    processor_describe(&nodes->processor);
    pthread_mutex_init(&nodes->lock, NULL);
    for (uint32_t device = 0; device < count; device++)
        for (node_channel channel = 0; channel < NODE_CHANNELS; channel++)
            pthread_mutex_init(&nodes->peers[device].channels[channel].lock, NULL);
    situ_status status = start(nodes, options, error);
    if (status != SITU_OK) {
        close_set(&nodes->base);
        return status;
    }
    *out = &nodes->base;
    return SITU_OK;
}
