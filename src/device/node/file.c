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

#include "device/node/folder.h"
#include "device/node/pieces.h"
#include "formats/source/variable.h"

typedef enum { COPY_NONE, COPY_UNTRIED, COPY_DIFFERS, COPY_EQUALS, COPY_IS_ORIGINAL } copy_state;

typedef struct {
    copy_state state;
    bool is_newer, is_decoded;
    uint32_t number;
    uint64_t digest;
    uint64_t address; /* 0 until it is mapped */
} file_opening;

typedef struct {
    device_file base;
    node_set *nodes;
    uint32_t first;
    uint8_t start[NODE_FILE_START_BYTES]; /* as the file was opened; only its first transfer may use them */
    size_t start_bytes;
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
    node_query queries[NODE_LIMIT];
    size_t count = 0;
    for (uint32_t device = 0; device < self->nodes->base.facts.count; device++) {
        node_header header = {.kind = NODE_FILE_MAKE_WRITABLE, .target = self->openings[device].number};
        if (is_coherent(file, device))
            queries[count++] = (node_query){.device = device, .request.header = header};
    }
    self->start_bytes = 0;
    return nodes_exchange(self->nodes, queries, count, NODE_COUNT_ALL, error);
}

static situ_status move(device_file *file, const range_transfer *transfer, situ_error *error)
{
    node_file *self = (node_file *)file;
    node_query whose = {.device = self->first, .request.header.target = self->openings[self->first].number};
    size_t start_bytes = self->start_bytes;
    self->start_bytes = 0;
    if (transfer->writes || transfer->count != 1 || transfer->base || transfer->ranges->address ||
        !start_bytes || transfer->ranges->size_bytes > start_bytes)
        return nodes_move_ranges(self->nodes, whose, 0, transfer, error);
    memcpy(transfer->data, self->start, transfer->ranges->size_bytes);
    return SITU_OK;
}

static situ_status sync_file(device_file *file, situ_error *error)
{
    node_file *self = (node_file *)file;
    return tell(self, self->first, NODE_FILE_SYNC, error);
}

/* The nodes read at the same time. */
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

/* On this machine it waits, so that the program finds the file let go. */
static void close_on(node_file *self, uint32_t device)
{
    node_header header = {.kind = NODE_FILE_CLOSE, .address = self->nodes->base.facts.is_remote};
    situ_error ignored;
    if (state_on(self, device) != COPY_NONE)
        ask(self, (node_query){.device = device, .request.header = header}, &ignored);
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

/* Each machine gives a shared file system a device number of its own. */
static copy_state judge(const device_file *original, const node_file_facts *copy)
{
    if (file_identity_equals(copy->identity, original->identity))
        return COPY_IS_ORIGINAL;
    if (copy->size_bytes != original->size_bytes || copy->is_decoded != (original->description != NULL))
        return COPY_DIFFERS;
    bool is_shared = copy->identity.machine != original->identity.machine &&
                     copy->identity.inode == original->identity.inode &&
                     memcmp(&copy->times, &original->times, sizeof copy->times) == 0;
    return is_shared ? COPY_EQUALS : COPY_UNTRIED;
}

/* One node's reply to an open, while it is under way. */
typedef struct {
    device_batch batch;
    situ_status sending;
    situ_error error;
    node_file_facts facts;
    uint8_t further[]; /* the first bytes, or the description */
} open_reply;

static size_t most_further_bytes(const device_file_request *wanted)
{
    return wanted->decoding ? MOST_DESCRIPTION_BYTES : NODE_FILE_START_BYTES;
}

/* NULL if memory runs out. */
static open_reply *ask_to_open(node_file *self, uint32_t device, const device_file_request *wanted)
{
    _Static_assert(offsetof(open_reply, further) == offsetof(open_reply, facts) + sizeof(node_file_facts),
                   "they arrive together");
    open_reply *reply = calloc(1, sizeof *reply + most_further_bytes(wanted));
    if (!reply)
        return NULL;
    bool is_first = device == self->first, creates = wanted->creates && is_first;
    node_header header = {.kind = creates ? NODE_FILE_CREATE : NODE_FILE_OPEN,
                          .target = wanted->model_mode,
                          .address = is_first && !creates ? NODE_FILE_START_BYTES : 0,
                          .size_bytes = wanted->size_bytes};
    const char *names[] = {wanted->path, wanted->decoding ? wanted->decoding->variable : wanted->target,
                           wanted->model, NULL};
    node_plain_case plain = !wanted->may_be_plain ? NODE_PLAIN_NEVER
                            : is_first            ? NODE_PLAIN_IF_NUMPY
                                                  : NODE_PLAIN_IF_NOT_DECODED;
    node_query query = {device,
                        {.header = wanted->decoding ? node_decoding_header(wanted->decoding, plain) : header},
                        &reply->facts,
                        sizeof reply->facts + (creates ? 0 : most_further_bytes(wanted))};
    device_batch_begin_closed(&reply->batch);
    reply->sending = nodes_ask_by_name(self->nodes, &reply->batch, query, names, &reply->error);
    return reply;
}

static situ_status keep_further(node_file *self, const device_file_request *wanted, const open_reply *reply,
                                situ_error *error)
{
    size_t size_bytes = reply->facts.further_bytes;
    bool is_decoded = reply->facts.is_decoded;
    if (is_decoded ? !wanted->decoding || !size_bytes || size_bytes > MOST_DESCRIPTION_BYTES
                   : (wanted->decoding && !wanted->may_be_plain) || size_bytes > NODE_FILE_START_BYTES)
        return situ_fail(error, SITU_DEVICE_FAULT, "a reply is garbled");
    if (!is_decoded) {
        memcpy(self->start, reply->further, self->start_bytes = size_bytes);
        return SITU_OK;
    }
    if (!(self->base.description = malloc(size_bytes)))
        return situ_fail_memory(error);
    memcpy(self->base.description, reply->further, self->base.description_bytes = size_bytes);
    return SITU_OK;
}

static situ_status note_opening(node_file *self, uint32_t device, const device_file_request *wanted,
                                open_reply *reply, situ_error *error)
{
    node_file_facts *facts = &reply->facts;
    facts->identity.machine = nodes_machine_of(self->nodes, device);
    if (device == self->first) {
        self->base.size_bytes = facts->size_bytes;
        self->base.identity = facts->identity;
        self->base.times = facts->times;
    }
    self->openings[device] =
        (file_opening){.state = judge(&self->base, facts),
                       .is_decoded = facts->is_decoded,
                       .is_newer = facts->times.written_nanos > self->base.times.written_nanos,
                       .number = facts->number,
                       .address = facts->address};
    return device == self->first ? keep_further(self, wanted, reply, error) : SITU_OK;
}

/* Frees the reply. */
static situ_status hear_open(node_file *self, uint32_t device, const device_file_request *wanted,
                             open_reply *reply, situ_error *error)
{
    if (!reply)
        return situ_fail_memory(error);
    situ_status status = device_batch_finish(&reply->batch, reply->sending, &reply->error);
    if (status == SITU_OK)
        status = note_opening(self, device, wanted, reply, error);
    else
        *error = reply->error;
    free(reply);
    return status;
}

/* A node that could not decode what the first did is asked again, to hear why. */
static situ_status hear_copy(node_file *self, uint32_t device, const device_file_request *wanted,
                             open_reply *reply, situ_error *error)
{
    SITU_TRY(hear_open(self, device, wanted, reply, error));
    if (!self->base.description || self->openings[device].is_decoded)
        return SITU_OK;
    close_on(self, device);
    device_file_request decoded = *wanted;
    decoded.may_be_plain = false;
    return hear_open(self, device, &decoded, ask_to_open(self, device, &decoded), error);
}

/* All are asked at once, unless the first has yet to make the file. An unfinished file need not show on the
 * others. */
static situ_status open_everywhere(node_file *self, const device_file_request *request, situ_error *error)
{
    bool is_shard = request->device != DEVICE_FILE_SHARED, is_new = request->creates || request->target;
    uint32_t count = self->nodes->base.facts.count;
    open_reply *replies[NODE_LIMIT];
    replies[self->first] = ask_to_open(self, self->first, request);
    if (request->creates)
        SITU_TRY(hear_open(self, self->first, request, replies[self->first], error));
    for (uint32_t device = 0; device < count; device++)
        if (device != self->first)
            replies[device] = ask_to_open(self, device, request);
    situ_status status =
        request->creates ? SITU_OK : hear_open(self, self->first, request, replies[self->first], error);
    for (uint32_t device = 0; device < count; device++) {
        situ_error failure;
        situ_status heard =
            device == self->first ? SITU_OK : hear_copy(self, device, request, replies[device], &failure);
        if (status == SITU_OK && heard != SITU_OK && !is_new && !(is_shard && heard == SITU_NOT_FOUND)) {
            status = heard;
            *error = failure;
        }
    }
    return status;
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

/* A shard's copies are opened only to be compared. */
static situ_status open_with_copies(node_file *self, const device_file_request *request, situ_error *error)
{
    bool is_shard = request->device != DEVICE_FILE_SHARED, is_new = request->creates || request->target;
    uint32_t count = self->nodes->base.facts.count;
    SITU_TRY(open_everywhere(self, request, error));
    if (!is_new)
        SITU_TRY(refuse_if_stale(self, error));
    for (uint32_t device = 0; is_shard && device < count; device++)
        if (device != self->first)
            close_on(self, device);
    return request->creates && count > 1 ? make_writable(&self->base, error) : SITU_OK;
}

/* NULL if memory runs out. */
static node_file *make_file(device_set *set, const device_file_request *request)
{
    static const device_file_operations operations = {make_writable,  move, sync_file,  is_coherent,
                                                      has_same_bytes, map,  close_file, take_counts};
    node_file *self = calloc(1, sizeof *self + set->facts.count * sizeof *self->openings);
    if (!self)
        return NULL;
    self->base.operations = &operations;
    self->nodes = (node_set *)set;
    self->first = request->device == DEVICE_FILE_SHARED ? 0 : request->device;
    return self;
}

static bool is_on_one_node(const device_file_request *request)
{
    return request->device != DEVICE_FILE_SHARED && !request->has_copies;
}

static situ_status finish_open(node_file *self, device_file_attempt *attempt, open_reply *reply)
{
    const device_file_request *request = &attempt->request;
    if (!self)
        return situ_fail_memory(&attempt->error);
    situ_status status = is_on_one_node(request)
                             ? hear_open(self, self->first, request, reply, &attempt->error)
                             : open_with_copies(self, request, &attempt->error);
    if (status == SITU_OK)
        attempt->file = &self->base;
    else
        close_file(&self->base);
    return status;
}

void node_files_open(device_set *set, device_file_attempt *attempts, size_t count)
{
    node_file *files[DEVICE_FILES_AT_ONCE];
    open_reply *replies[DEVICE_FILES_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        const device_file_request *request = &attempts[i].request;
        files[i] = make_file(set, request);
        replies[i] =
            files[i] && is_on_one_node(request) ? ask_to_open(files[i], request->device, request) : NULL;
    }
    for (size_t i = 0; i < count; i++)
        attempts[i].error.status = finish_open(files[i], &attempts[i], replies[i]);
}

situ_status node_file_open(device_set *set, const device_file_request *request, device_file **out,
                           situ_error *error)
{
    device_file_attempt attempt = {.request = *request};
    node_files_open(set, &attempt, 1);
    if (attempt.file)
        *out = attempt.file;
    else
        *error = attempt.error;
    return attempt.error.status;
}
