/*
 * The host reads and writes through the first node. Others may have a copy of the file, or the file through
 * another page cache, so they take no part in a file that is written.
 */
#include "device/node_file.h"

#include <inttypes.h>
#include <string.h>

#include "device/node_set.h"

typedef struct {
    bool is_open, is_coherent;
    uint32_t number;
    uint64_t address; /* 0 until it is mapped */
} file_opening;

typedef struct {
    device_file base;
    node_set *nodes;
    uint32_t first;
    file_opening openings[]; /* for each node */
} node_file;

static situ_status ask(node_file *self, node_errand errand, situ_error *error)
{
    errand.request.header.target = self->openings[errand.device].number;
    return nodes_exchange(self->nodes, &errand, 1, NODE_COUNT_ALL, error);
}

static situ_status tell(node_file *self, uint32_t device, node_request_kind kind, situ_error *error)
{
    return ask(self, (node_errand){.device = device, .request.header.kind = kind}, error);
}

static situ_status make_writable(device_file *file, situ_error *error)
{
    node_file *self = (node_file *)file;
    for (uint32_t device = 0; device < self->nodes->base.facts.count; device++)
        if (self->openings[device].is_coherent)
            SITU_TRY(tell(self, device, NODE_FILE_MAKE_WRITABLE, error));
    return SITU_OK;
}

static situ_status move(device_file *file, const range_transfer *transfer, situ_error *error)
{
    node_file *self = (node_file *)file;
    return nodes_move_ranges(self->nodes, self->first, self->openings[self->first].number, transfer, error);
}

static situ_status sync_file(device_file *file, situ_error *error)
{
    node_file *self = (node_file *)file;
    return tell(self, self->first, NODE_FILE_SYNC, error);
}

static bool is_coherent(const device_file *file, uint32_t device)
{
    const node_file *self = (const node_file *)file;
    return device < self->nodes->base.facts.count && self->openings[device].is_coherent;
}

static situ_status map(device_file *file, uint32_t device, uint64_t *address, situ_error *error)
{
    node_file *self = (node_file *)file;
    if (device >= self->nodes->base.facts.count || !self->openings[device].is_open)
        return situ_fail(error, SITU_INVALID, "node %" PRIu32 " does not have the file", device);
    uint64_t *known = &self->openings[device].address;
    if (!*known)
        SITU_TRY(
            ask(self, (node_errand){device, {.header.kind = NODE_FILE_MAP}, known, sizeof *known}, error));
    *address = *known;
    return SITU_OK;
}

static void close_file(device_file *file)
{
    node_file *self = (node_file *)file;
    situ_error ignored;
    for (uint32_t device = 0; device < self->nodes->base.facts.count; device++)
        if (self->openings[device].is_open)
            tell(self, device, NODE_FILE_CLOSE, &ignored);
    free(self);
}

static uint32_t machine_of(const node_set *nodes, uint32_t device)
{
    uint32_t first = 0;
    while (strcmp(nodes->peers[first].greeting.machine, nodes->peers[device].greeting.machine) != 0)
        first++;
    return first;
}

static situ_status open_on(node_file *self, uint32_t device, const device_file_request *wanted,
                           situ_error *error)
{
    node_request_kind kind = wanted->creates && device == self->first ? NODE_FILE_CREATE : NODE_FILE_OPEN;
    node_request request = {
        {.kind = kind, .size_bytes = wanted->size_bytes}, wanted->path, strlen(wanted->path) + 1, NULL};
    node_file_facts facts;
    SITU_TRY(ask(self, (node_errand){device, request, &facts, sizeof facts}, error));
    facts.identity.machine = machine_of(self->nodes, device);
    if (device == self->first) {
        self->base.size_bytes = facts.size_bytes;
        self->base.identity = facts.identity;
    }
    bool is_same = memcmp(&facts.identity, &self->base.identity, sizeof facts.identity) == 0;
    self->openings[device] =
        (file_opening){.is_open = true, .is_coherent = is_same, .number = (uint32_t)facts.number};
    if (facts.size_bytes == self->base.size_bytes)
        return SITU_OK;
    situ_error_set(error, SITU_INVALID, "the file has %" PRIu64 " bytes, but %" PRIu64 " on node %" PRIu32,
                   facts.size_bytes, self->base.size_bytes, self->first);
    return nodes_blame(self->nodes, device, error);
}

/* A new file need not show on the other nodes. */
static situ_status open_everywhere(node_file *self, const device_file_request *request, situ_error *error)
{
    SITU_TRY(open_on(self, self->first, request, error));
    for (uint32_t device = 1; request->device == DEVICE_FILE_SHARED && device < self->nodes->base.facts.count;
         device++) {
        situ_status status = open_on(self, device, request, error);
        if (status != SITU_OK && !request->creates)
            return status;
    }
    return request->creates ? make_writable(&self->base, error) : SITU_OK;
}

situ_status node_file_open(device_set *set, const device_file_request *request, device_file **out,
                           situ_error *error)
{
    static const device_file_operations operations = {make_writable, move, sync_file,
                                                      is_coherent,   map,  close_file};
    node_file *self = calloc(1, sizeof *self + set->facts.count * sizeof *self->openings);
    if (!self)
        return situ_fail_memory(error);
    self->base.operations = &operations;
    self->nodes = (node_set *)set;
    self->first = request->device == DEVICE_FILE_SHARED ? 0 : request->device;
    situ_status status = open_everywhere(self, request, error);
    if (status != SITU_OK) {
        close_file(&self->base);
        return status;
    }
    *out = &self->base;
    return SITU_OK;
}
