/*
 * The node's side of device/node/protocol.h. It opens one cpu device, and turns each request into the call of
 * device.h, file.h or folder.h that the host made. Each channel has a thread, so files are read and written
 * while code runs. The host knows an open file by its index in that thread's list.
 *
 * A posted write has no reply in which to fail. So its error is kept, the requests that follow it on the
 * channel are skipped, and the next reply carries that error.
 */
#include "device/node/program/server.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/vector.h"
#include "base/workers.h"
#include "device/cpu/cpu.h"
#include "device/files/local_file.h"
#include "device/node/packing.h"
#include "formats/numpy/npy.h"
#include "formats/numpy/npz.h"

enum { HOST_RANK = 0, REQUEST_BYTES = sizeof(node_header) + NODE_PAYLOAD_BYTES };

static const uint32_t only_device = 0;

typedef struct {
    node_transport *transport;
    situ_counters counters; /* the host keeps those that matter */
    device_set *_Atomic cpu;
    device_set *_Atomic workers;
    atomic_bool is_remote, packs;
} node_state;

/* Serves one channel, on a thread of its own. */
typedef struct {
    node_state *node;
    node_channel channel;
    VECTOR(device_file *) files; /* NULL where a number is free */
    VECTOR(uint32_t) free_numbers;
    situ_error error; /* it stays from a failure to the next reply */
    size_t result_bytes;
    uint8_t reply[NODE_STATUS_BYTES + NODE_PIECE_BYTES];
    _Alignas(byte_range) uint8_t request[REQUEST_BYTES]; /* only the pages that were used cost memory */
} node_server;

void node_greeting_fill(node_greeting *out)
{
    *out = (node_greeting){
        .version = NODE_VERSION, .memory_bytes = cpu_default_memory_bytes(), .cores = workers_core_count()};
    processor_describe(&out->processor);
    gethostname(out->name, sizeof out->name - 1);
    FILE *boot = fopen("/proc/sys/kernel/random/boot_id", "re");
    if (!boot || !fgets(out->machine, sizeof out->machine, boot))
        memcpy(out->machine, out->name, sizeof out->machine - 1);
    if (boot)
        fclose(boot);
}

static void *result_room(node_server *self, size_t size_bytes)
{
    self->result_bytes = size_bytes;
    return self->reply + NODE_STATUS_BYTES;
}

static situ_status give(node_server *self, const void *result, size_t size_bytes)
{
    memcpy(result_room(self, size_bytes), result, size_bytes);
    return SITU_OK;
}

static situ_status start(node_server *self, const node_header *header)
{
    device_options options = {.count = 1, .memory_bytes = header->size_bytes};
    device_set *cpu;
    SITU_TRY(device_open_cpu(&options, &self->node->counters, &cpu, &self->error));
    self->node->is_remote = header->target;
    self->node->cpu = cpu;
    return give(self, &device_set_facts(self->node->cpu)->memory_bytes, sizeof(uint64_t));
}

static situ_status start_workers(node_server *self, const node_header *header)
{
    device_set *started;
    if (self->node->workers)
        return situ_fail(&self->error, SITU_INVALID, "a node's workers are started once");
    SITU_TRY(
        device_open_workers(self->node->cpu, header->target, header->size_bytes, &started, &self->error));
    self->node->workers = started;
    return SITU_OK;
}

static device_set *set_of(const node_server *self, const node_header *header)
{
    return header->worker ? self->node->workers : self->node->cpu;
}

static uint32_t device_of(const node_header *header)
{
    return header->worker ? header->worker - 1U : only_device;
}

/* The devices of the request's set that have a bit in the mask. */
static size_t list_devices(const node_server *self, const node_header *header, uint64_t mask,
                           uint32_t devices[DEVICE_MOST_WORKERS])
{
    size_t count = 0;
    for (uint32_t device = 0; device < device_set_facts(set_of(self, header))->count; device++) {
        if (!header->worker || mask >> device & 1)
            devices[count++] = device;
    }
    return count;
}

static situ_status load(node_server *self, const node_request *request)
{
    uint32_t devices[DEVICE_MOST_WORKERS];
    size_t count = list_devices(self, &request->header, UINT64_MAX, devices);
    void *program;
    SITU_TRY(node_request_program(request, &program, &self->error));
    situ_status status = device_load(set_of(self, &request->header), devices, count, program,
                                     request->header.size_bytes, &self->error);
    free(program);
    return status;
}

static situ_status launch(node_server *self, const node_header *header)
{
    uint32_t devices[DEVICE_MOST_WORKERS];
    size_t count = list_devices(self, header, header->address, devices);
    return device_launch(set_of(self, header), devices, count, &self->error);
}

static situ_status find_symbol(node_server *self, const node_header *header, const char *symbol)
{
    uint64_t address;
    SITU_TRY(device_symbol(set_of(self, header), device_of(header), symbol, &address, &self->error));
    return give(self, &address, sizeof address);
}

static situ_status run_listed(node_server *self, const node_request *request, device_call *calls,
                              file_use *files)
{
    size_t call_count = 0, file_count = 0;
    for (size_t offset = 0; offset + sizeof(node_call) <= request->payload_bytes;
         offset += sizeof(node_call)) {
        node_call entry;
        memcpy(&entry, (const char *)request->payload + offset, sizeof entry);
        if (entry.code == NODE_USES_FILE)
            files[file_count++] = (file_use){only_device, entry.argument};
        else
            calls[call_count++] = (device_call){only_device, entry.code, entry.argument};
    }
    return device_run(self->node->cpu, calls, call_count, files, file_count, &self->error);
}

static situ_status run(node_server *self, const node_request *request)
{
    size_t room = request->payload_bytes / sizeof(node_call) + 1;
    device_call *calls = calloc(room, sizeof *calls);
    file_use *files = calloc(room, sizeof *files);
    situ_status status = calls && files ? run_listed(self, request, calls, files)
                                        : situ_fail(&self->error, SITU_NO_MEMORY, "out of memory");
    free(calls);
    free(files);
    return status;
}

/* What cannot be mapped or read here is left out. The host then asks for it, and hears why. */
static situ_status give_facts(node_server *self, device_file *file, uint32_t number, uint64_t start_bytes)
{
    situ_error ignored;
    node_file_facts facts = {file->identity, file->times, file->size_bytes, .number = number};
    if (self->node->is_remote &&
        file->operations->map(file, only_device, &facts.address, &ignored) != SITU_OK)
        facts.address = 0;
    uint8_t *further = (uint8_t *)result_room(self, sizeof facts) + sizeof facts;
    byte_range start = {0, start_bytes < file->size_bytes ? start_bytes : file->size_bytes};
    if (file->description) {
        memcpy(further, file->description, file->description_bytes);
        facts.further_bytes = (uint32_t)file->description_bytes;
        facts.is_decoded = true;
    } else if (start.size_bytes &&
               file->operations->move(file, &(range_transfer){false, 0, &start, 1, further}, &ignored) ==
                   SITU_OK) {
        facts.further_bytes = (uint32_t)start.size_bytes;
    }
    memcpy(result_room(self, sizeof facts + facts.further_bytes), &facts, sizeof facts);
    return SITU_OK;
}

/* True too if that cannot be read, since the host will then hear why. */
static bool starts_like_numpy(device_file *file)
{
    uint8_t bytes[NODE_FILE_START_BYTES];
    byte_range start = {0, sizeof bytes < file->size_bytes ? sizeof bytes : file->size_bytes};
    situ_error ignored;
    return start.size_bytes &&
           (file->operations->move(file, &(range_transfer){false, 0, &start, 1, bytes}, &ignored) !=
                SITU_OK ||
            npy_has_magic(bytes, start.size_bytes) || npz_is_archive(bytes, start.size_bytes));
}

static situ_status open_to_decode(node_server *self, const node_request *request, device_file **out)
{
    node_plain_case plain_case = node_request_plain_case(request);
    device_file_request wanted = {.path = request->payload, .device = only_device};
    device_file *plain = NULL;
    if (plain_case != NODE_PLAIN_NEVER) {
        situ_status opened = device_file_open(self->node->cpu, &wanted, &plain, &self->error);
        *out = plain;
        if (opened == SITU_OK ? starts_like_numpy(plain) : opened != SITU_UNSUPPORTED)
            return opened;
    }
    decoding_request decoding = node_request_decoding(request);
    wanted.decoding = &decoding;
    situ_status status = device_file_open(self->node->cpu, &wanted, out, &self->error);
    if (plain && status != SITU_OK && plain_case == NODE_PLAIN_IF_NOT_DECODED)
        return SITU_OK;
    if (plain)
        plain->operations->close(plain);
    return status;
}

/* Room is made now for the number's return, so that closing cannot fail. */
static situ_status open_file(node_server *self, const node_request *request)
{
    if (!vector_reserve(&self->files, self->files.count + 1) ||
        !vector_reserve(&self->free_numbers, self->files.count + 1))
        return situ_fail(&self->error, SITU_NO_MEMORY, "out of memory");
    device_file_request wanted = {.path = request->payload,
                                  .device = only_device,
                                  .creates = request->header.kind == NODE_FILE_CREATE,
                                  .size_bytes = request->header.size_bytes,
                                  .target = node_request_path(request, 1),
                                  .model = node_request_path(request, 2),
                                  .model_mode = request->header.target};
    device_file *file;
    SITU_TRY(request->header.kind == NODE_FILE_DECODE
                 ? open_to_decode(self, request, &file)
                 : device_file_open(self->node->cpu, &wanted, &file, &self->error));
    size_t number =
        self->free_numbers.count ? self->free_numbers.items[--self->free_numbers.count] : self->files.count++;
    self->files.items[number] = file;
    return give_facts(self, file, (uint32_t)number,
                      request->header.kind == NODE_FILE_OPEN ? request->header.address
                      : wanted.creates                       ? 0
                                                             : NODE_FILE_START_BYTES);
}

static situ_status use_folder(node_server *self, const node_request *request)
{
    folder_request wanted = {request->header.target, only_device, request->payload,
                             node_request_path(request, 1), request->header.address};
    folder_result result;
    SITU_TRY(device_use_folder(self->node->cpu, &wanted, &result, &self->error));
    result.folder.machine = request->header.size_bytes;
    return give(self, &result, folder_result_bytes(wanted.action));
}

static range_transfer transfer_of(node_server *self, const node_request *request)
{
    bool writes = request->header.kind != NODE_GATHER;
    void *data = writes ? (void *)request->payload : result_room(self, request->header.size_bytes);
    return (range_transfer){writes, 0, request->ranges, request->header.range_count, data};
}

static situ_status use_memory(node_server *self, const node_request *request)
{
    range_transfer transfer = transfer_of(self, request);
    device_set *set = set_of(self, &request->header);
    uint32_t device = device_of(&request->header);
    if (transfer.writes)
        return device_scatter(set, device, transfer.ranges, transfer.count, transfer.data, &self->error);
    return device_gather(set, device, transfer.ranges, transfer.count, transfer.data, &self->error);
}

static situ_status use_file(node_server *self, const node_request *request)
{
    const node_header *header = &request->header;
    device_file *file = header->target < self->files.count ? self->files.items[header->target] : NULL;
    if (!file)
        return situ_fail(&self->error, SITU_INVALID, "there is no open file %" PRIu32, header->target);
    uint64_t address, digest;
    range_transfer transfer;
    decoding_counts counts = {0};
    switch (header->kind) {
    case NODE_FILE_MAKE_WRITABLE:
        return file->operations->make_writable(file, &self->error);
    case NODE_GATHER:
    case NODE_SCATTER:
        transfer = transfer_of(self, request);
        return file->operations->move(file, &transfer, &self->error);
    case NODE_FILE_SYNC:
        return file->operations->sync(file, &self->error);
    case NODE_FILE_MAP:
        SITU_TRY(file->operations->map(file, only_device, &address, &self->error));
        return give(self, &address, sizeof address);
    case NODE_FILE_DIGEST:
        SITU_TRY(local_file_digest(file, &digest, &self->error));
        return give(self, &digest, sizeof digest);
    case NODE_FILE_COUNTS:
        if (file->description)
            SITU_TRY(file->operations->take_counts(file, &counts, &self->error));
        return give(self, &counts, sizeof counts);
    default:
        file->operations->close(file);
        self->free_numbers.items[self->free_numbers.count++] = header->target;
        self->files.items[header->target] = NULL;
        return SITU_OK;
    }
}

static situ_status perform(node_server *self, const node_request *request)
{
    const node_header *header = &request->header;
    if (header->kind == NODE_PROBE)
        return SITU_OK;
    if ((header->kind == NODE_START) != (self->node->cpu == NULL))
        return situ_fail(&self->error, SITU_INVALID, "a node is started once, before all else");
    if (header->worker && !self->node->workers)
        return situ_fail(&self->error, SITU_INVALID, "the node has no workers yet");
    switch (header->kind) {
    case NODE_START:
        return start(self, header);
    case NODE_START_WORKERS:
        return start_workers(self, header);
    case NODE_LOAD:
        return load(self, request);
    case NODE_SYMBOL:
        return find_symbol(self, header, request->payload);
    case NODE_WRITE:
    case NODE_POST:
        return device_write(set_of(self, header), header->target, header->address, request->payload_bytes,
                            &(device_transfer){device_of(header), (void *)request->payload}, 1, &self->error);
    case NODE_READ:
        return device_read(set_of(self, header), header->target, header->address, header->size_bytes,
                           &(device_transfer){device_of(header), result_room(self, header->size_bytes)}, 1,
                           &self->error);
    case NODE_LAUNCH:
        return launch(self, header);
    case NODE_RUN:
        return run(self, request);
    case NODE_PACK:
        self->node->packs = true;
        return SITU_OK;
    case NODE_POST_RANGES:
        return use_memory(self, request);
    case NODE_GATHER:
    case NODE_SCATTER:
        return header->target == NODE_MEMORY ? use_memory(self, request) : use_file(self, request);
    case NODE_FILE_OPEN:
    case NODE_FILE_CREATE:
    case NODE_FILE_DECODE:
        return open_file(self, request);
    case NODE_FOLDER:
        return use_folder(self, request);
    default:
        return use_file(self, request);
    }
}

/* After a posted write has failed, nothing is done until a reply has told of it. */
static void answer(node_server *self, size_t size_bytes)
{
    node_transport *transport = self->node->transport;
    node_request request = {0};
    self->result_bytes = 0;
    if (!node_unpack(self->request, &size_bytes, sizeof self->request))
        size_bytes = 0;
    if (node_request_decode(self->request, size_bytes, &request, &self->error) == SITU_OK &&
        self->error.status == SITU_OK)
        self->error.status = perform(self, &request);
    if (!node_has_reply(&request.header))
        return;
    if (self->error.status != SITU_OK)
        give(self, self->error.message, strlen(self->error.message));
    self->reply[0] = self->error.status;
    self->error.status = SITU_OK;
    size_t reply_bytes = NODE_STATUS_BYTES + self->result_bytes;
    transport->send(transport, HOST_RANK, self->channel, self->reply,
                    self->node->packs ? node_pack(self->reply, reply_bytes) : reply_bytes);
}

static void *serve(void *argument)
{
    node_server *self = argument;
    node_transport *transport = self->node->transport;
    for (size_t size_bytes; (size_bytes = transport->receive(transport, HOST_RANK, self->channel,
                                                             self->request, sizeof self->request));)
        answer(self, size_bytes);
    VECTOR_EACH (file, &self->files)
        if (*file)
            (*file)->operations->close(*file);
    vector_release(&self->files);
    vector_release(&self->free_numbers);
    return NULL;
}

situ_status node_serve(node_transport *transport, const node_greeting *greeting, situ_error *error)
{
    node_state node = {.transport = transport};
    node_server *servers = calloc(NODE_CHANNELS, sizeof *servers);
    if (!servers)
        return situ_fail(error, SITU_NO_MEMORY, "out of memory");
    for (node_channel channel = 0; channel < NODE_CHANNELS; channel++) {
        servers[channel].node = &node;
        servers[channel].channel = channel;
    }
    pthread_t file_thread;
    int failure = pthread_create(&file_thread, NULL, serve, &servers[NODE_FILE_CHANNEL]);
    if (!failure) {
        transport->send(transport, HOST_RANK, NODE_DEVICE_CHANNEL, greeting, sizeof *greeting);
        serve(&servers[NODE_DEVICE_CHANNEL]);
        pthread_join(file_thread, NULL);
    }
    device_set_close(node.workers);
    device_set_close(node.cpu);
    free(servers);
    return failure ? situ_fail(error, SITU_UNAVAILABLE, "cannot start a thread: %s", strerror(failure))
                   : SITU_OK;
}
