/*
 * A file on the nodes. The host reads and writes through one node, `first`: the owner of a shard, or node 0
 * for a shared file. Its file is the one that counts. Under the same path, another node may have that very
 * file, the same file through another machine's page cache, or a copy, which may be stale. Unless it is the
 * very file, it is trusted only while nobody writes, and only if its inode and times are the same or the
 * digests (hashes of all bytes) agree.
 *
 * Digests take a pass over the files, so they wait until a loop could use the copies. But a copy that differs
 * and is newer shows that the first node's is the stale one, and so a newer one is compared at once.
 */
#include "device/node/file.h"

#include <inttypes.h>
#include <string.h>

#include "device/node/set.h"
#include "formats/source/variable.h"

typedef enum { COPY_NONE, COPY_UNTRIED, COPY_DIFFERS, COPY_EQUALS, COPY_IS_ORIGINAL } copy_state;

typedef struct {
    copy_state state;
    bool is_newer;
    uint32_t number;
    uint64_t digest;
    uint64_t address; /* 0 until it is mapped */
} file_opening;

typedef struct {
    device_file base;
    node_set *nodes;
    uint32_t first;
    file_opening openings[]; /* for each node */
} node_file;

static situ_status ask(node_file *self, node_query query, situ_error *error)
{
    query.request.header.target = self->openings[query.device].number;
    return nodes_exchange(self->nodes, &query, 1, NODE_COUNT_ALL, error);
}

static situ_status tell(node_file *self, uint32_t device, node_request_kind kind, situ_error *error)
{
    return ask(self, (node_query){.device = device, .request.header.kind = kind}, error);
}

static copy_state state_on(const node_file *self, uint32_t device)
{
    return device < self->nodes->base.facts.count ? self->openings[device].state : COPY_NONE;
}

static bool is_coherent(const device_file *file, uint32_t device)
{
    return state_on((const node_file *)file, device) == COPY_IS_ORIGINAL;
}

static situ_status make_writable(device_file *file, situ_error *error)
{
    node_file *self = (node_file *)file;
    for (uint32_t device = 0; device < self->nodes->base.facts.count; device++)
        if (is_coherent(file, device))
            SITU_TRY(tell(self, device, NODE_FILE_MAKE_WRITABLE, error));
    return SITU_OK;
}

static situ_status move(device_file *file, const range_transfer *transfer, situ_error *error)
{
    node_file *self = (node_file *)file;
    node_query whose = {.device = self->first, .request.header.target = self->openings[self->first].number};
    return nodes_move_ranges(self->nodes, whose, transfer, error);
}

static situ_status sync_file(device_file *file, situ_error *error)
{
    node_file *self = (node_file *)file;
    return tell(self, self->first, NODE_FILE_SYNC, error);
}

/* The nodes read at the same time. Callers all name them in rising order, so none waits for another's. */
static situ_status take_digests(node_file *self, situ_error *error)
{
    node_query *queries = calloc(self->nodes->base.facts.count, sizeof *queries);
    if (!queries)
        return situ_fail_memory(error);
    size_t count = 0;
    for (uint32_t device = 0; device < self->nodes->base.facts.count; device++) {
        file_opening *opening = &self->openings[device];
        node_request request = {.header = {.kind = NODE_FILE_DIGEST, .target = opening->number}};
        if (device == self->first || opening->state == COPY_UNTRIED)
            queries[count++] = (node_query){device, request, &opening->digest, sizeof opening->digest};
    }
    situ_status status = nodes_exchange(self->nodes, queries, count, NODE_COUNT_ALL, error);
    free(queries);
    return status;
}

static situ_status compare_copies(node_file *self, situ_error *error)
{
    situ_status status = take_digests(self, error);
    for (file_opening *copy = self->openings; copy < self->openings + self->nodes->base.facts.count; copy++) {
        bool agrees = status == SITU_OK && copy->digest == self->openings[self->first].digest;
        if (copy->state == COPY_UNTRIED)
            copy->state = agrees ? COPY_EQUALS : COPY_DIFFERS;
    }
    return status;
}

static bool has_same_bytes(device_file *file, uint32_t device)
{
    node_file *self = (node_file *)file;
    situ_error unused; /* a copy that cannot be compared is left out */
    if (state_on(self, device) == COPY_UNTRIED)
        (void)compare_copies(self, &unused);
    return state_on(self, device) >= COPY_EQUALS;
}

static situ_status map(device_file *file, uint32_t device, uint64_t *address, situ_error *error)
{
    node_file *self = (node_file *)file;
    if (state_on(self, device) == COPY_NONE)
        return situ_fail(error, SITU_INVALID, "node %" PRIu32 " does not have the file", device);
    uint64_t *known = &self->openings[device].address;
    if (!*known)
        SITU_TRY(
            ask(self, (node_query){device, {.header.kind = NODE_FILE_MAP}, known, sizeof *known}, error));
    *address = *known;
    return SITU_OK;
}

static situ_status take_counts(device_file *file, decoding_counts *out, situ_error *error)
{
    node_file *self = (node_file *)file;
    *out = (decoding_counts){0};
    for (uint32_t device = 0; device < self->nodes->base.facts.count; device++) {
        decoding_counts own = {0};
        node_query query = {device, {.header.kind = NODE_FILE_COUNTS}, &own, sizeof own};
        query.request.header.target = self->openings[device].number;
        if (state_on(self, device) != COPY_NONE)
            SITU_TRY(nodes_exchange(self->nodes, &query, 1, NODE_COUNT_NOTHING, error));
        decoding_counts_add(out, own);
    }
    return SITU_OK;
}

static void close_on(node_file *self, uint32_t device)
{
    situ_error ignored;
    if (state_on(self, device) != COPY_NONE)
        tell(self, device, NODE_FILE_CLOSE, &ignored);
    self->openings[device].state = COPY_NONE;
}

static void close_file(device_file *file)
{
    node_file *self = (node_file *)file;
    for (uint32_t device = 0; device < self->nodes->base.facts.count; device++)
        close_on(self, device);
    free(file->description);
    free(self);
}

static uint32_t machine_of(const node_set *nodes, uint32_t device)
{
    uint32_t first = 0;
    while (strcmp(nodes->peers[first].greeting.machine, nodes->peers[device].greeting.machine) != 0)
        first++;
    return first;
}

/* A NULL ends the names. The result starts with a file_identity, or is empty. */
static situ_status ask_by_name(node_set *nodes, node_query query, const char *const *names, situ_error *error)
{
    query.request.payload_bytes = strlen(*names) + 1;
    for (const char *const *name = names + 1; *name; name++)
        query.request.payload_bytes += strlen(*name) + 1;
    char *paths = malloc(query.request.payload_bytes);
    if (!paths)
        return situ_fail_memory(error);
    for (char *next = paths; *names; names++)
        next = stpcpy(next, *names) + 1;
    query.request.payload = paths;
    situ_status status = nodes_exchange(nodes, &query, 1, NODE_COUNT_ALL, error);
    free(paths);
    if (query.result_bytes)
        ((file_identity *)query.result)->machine = machine_of(nodes, query.device);
    return status;
}

situ_status node_use_folder(device_set *set, const folder_request *request, folder_result *out,
                            situ_error *error)
{
    node_header header = {.kind = NODE_FOLDER, .target = request->action, .address = request->least_number};
    node_query query = {request->device == DEVICE_FILE_SHARED ? 0 : request->device,
                        {.header = header},
                        out,
                        folder_result_bytes(request->action)};
    SITU_TRY(
        ask_by_name((node_set *)set, query, (const char *[]){request->path, request->new_path, NULL}, error));
    if (request->action == FOLDER_LOCATE &&
        (*out->place.path != '/' || !memchr(out->place.path, '\0', PATH_MAX)))
        return situ_fail(error, SITU_DEVICE_FAULT, "a reply is garbled");
    return SITU_OK;
}

/* Each machine gives a shared file system a device number of its own. */
static copy_state judge(const device_file *original, const node_file_facts *copy)
{
    if (file_identity_equals(copy->identity, original->identity))
        return COPY_IS_ORIGINAL;
    if (copy->size_bytes != original->size_bytes)
        return COPY_DIFFERS;
    bool is_shared = copy->identity.machine != original->identity.machine &&
                     copy->identity.inode == original->identity.inode &&
                     memcmp(&copy->times, &original->times, sizeof copy->times) == 0;
    return is_shared ? COPY_EQUALS : COPY_UNTRIED;
}

static situ_status ask_to_open(node_file *self, uint32_t device, const device_file_request *wanted,
                               node_file_facts *out, situ_error *error)
{
    node_request_kind kind = wanted->creates && device == self->first ? NODE_FILE_CREATE : NODE_FILE_OPEN;
    node_header header = {.kind = kind, .target = wanted->model_mode, .size_bytes = wanted->size_bytes};
    return ask_by_name(self->nodes, (node_query){device, {.header = header}, out, sizeof *out},
                       (const char *[]){wanted->path, wanted->target, wanted->model, NULL}, error);
}

typedef struct {
    node_file_facts facts;
    uint8_t description[MOST_DESCRIPTION_BYTES];
} decoding_reply;

static situ_status keep_description(node_file *self, const decoding_reply *reply, situ_error *error)
{
    size_t size_bytes = self->base.description_bytes = reply->facts.description_bytes;
    if (!size_bytes || size_bytes > sizeof reply->description)
        return situ_fail(error, SITU_DEVICE_FAULT, "a reply is garbled");
    if (!(self->base.description = malloc(size_bytes)))
        return situ_fail_memory(error);
    memcpy(self->base.description, reply->description, size_bytes);
    return SITU_OK;
}

static situ_status ask_to_decode(node_file *self, uint32_t device, const device_file_request *wanted,
                                 node_file_facts *out, situ_error *error)
{
    decoding_reply *reply = calloc(1, sizeof *reply);
    if (!reply)
        return situ_fail_memory(error);
    node_query query = {device, {.header = node_decoding_header(wanted->decoding)}, reply, sizeof *reply};
    situ_status status = ask_by_name(self->nodes, query,
                                     (const char *[]){wanted->path, wanted->decoding->variable, NULL}, error);
    if (status == SITU_OK && device == self->first)
        status = keep_description(self, reply, error);
    *out = reply->facts;
    free(reply);
    return status;
}

static situ_status open_on(node_file *self, uint32_t device, const device_file_request *wanted,
                           situ_error *error)
{
    node_file_facts facts;
    SITU_TRY((wanted->decoding ? ask_to_decode : ask_to_open)(self, device, wanted, &facts, error));
    if (device == self->first) {
        self->base.size_bytes = facts.size_bytes;
        self->base.identity = facts.identity;
        self->base.times = facts.times;
    }
    self->openings[device] =
        (file_opening){.state = judge(&self->base, &facts),
                       .is_newer = facts.times.written_nanos > self->base.times.written_nanos,
                       .number = facts.number};
    return SITU_OK;
}

static situ_status refuse_if_stale(node_file *self, situ_error *error)
{
    for (uint32_t device = 0; device < self->nodes->base.facts.count; device++) {
        const file_opening *copy = &self->openings[device];
        if (copy->is_newer && copy->state == COPY_UNTRIED)
            SITU_TRY(compare_copies(self, error));
        if (copy->is_newer && copy->state == COPY_DIFFERS) {
            situ_error_set(error, SITU_INVALID,
                           "its copy of the file differs from that of node %" PRIu32
                           ", and is newer; make them the same",
                           self->first);
            return nodes_blame(self->nodes, device, error);
        }
    }
    return SITU_OK;
}

/* An unfinished file need not show on the other nodes. A shard's copies are opened only to be compared. */
static situ_status open_copies(node_file *self, const device_file_request *request, situ_error *error)
{
    bool is_shard = request->device != DEVICE_FILE_SHARED, is_new = request->creates || request->target;
    uint32_t count = self->nodes->base.facts.count;
    for (uint32_t device = 0; device < count; device++) {
        situ_status status = device == self->first ? SITU_OK : open_on(self, device, request, error);
        if (status != SITU_OK && !is_new && !(is_shard && status == SITU_NOT_FOUND))
            return status;
    }
    if (!is_new)
        SITU_TRY(refuse_if_stale(self, error));
    for (uint32_t device = 0; is_shard && device < count; device++)
        if (device != self->first)
            close_on(self, device);
    return request->creates ? make_writable(&self->base, error) : SITU_OK;
}

situ_status node_file_open(device_set *set, const device_file_request *request, device_file **out,
                           situ_error *error)
{
    static const device_file_operations operations = {make_writable,  move, sync_file,  is_coherent,
                                                      has_same_bytes, map,  close_file, take_counts};
    node_file *self = calloc(1, sizeof *self + set->facts.count * sizeof *self->openings);
    if (!self)
        return situ_fail_memory(error);
    self->base.operations = &operations;
    self->nodes = (node_set *)set;
    self->first = request->device == DEVICE_FILE_SHARED ? 0 : request->device;
    situ_status status = open_on(self, self->first, request, error);
    if (status == SITU_OK && (request->device == DEVICE_FILE_SHARED || request->has_copies))
        status = open_copies(self, request, error);
    if (status != SITU_OK) {
        close_file(&self->base);
        return status;
    }
    *out = &self->base;
    return SITU_OK;
}
