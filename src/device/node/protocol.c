/*
 * Checks messages before anything acts on them. A request that passes has a known kind, texts that end,
 * ranges that add up to its size, and a result that fits in the node's buffer. Addresses and the numbers of
 * files are left to the device and the server, which know them.
 */
#include "device/node/protocol.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "device/device.h"

#define IS_TEXT(array) (memchr(array, '\0', sizeof(array)) != NULL)

static situ_status fail_garbled(const char *what, situ_error *error)
{
    return situ_fail(error, SITU_DEVICE_FAULT, "a %s is garbled", what);
}

situ_status node_greeting_decode(const void *bytes, size_t size_bytes, node_greeting *out, situ_error *error)
{
    node_greeting greeting = {0};
    memcpy(&greeting, bytes, size_bytes < sizeof greeting ? size_bytes : sizeof greeting);
    if (size_bytes < offsetof(node_greeting, machine) || !IS_TEXT(greeting.version) ||
        !IS_TEXT(greeting.name))
        return fail_garbled("greeting", error);
    memcpy(out->name, greeting.name, sizeof out->name);
    if (strcmp(greeting.version, NODE_VERSION) != 0)
        return situ_fail(error, SITU_UNSUPPORTED,
                         "it has version %s of Situ, but the host has version %s; install the same on both",
                         greeting.version, NODE_VERSION);
    if (size_bytes != sizeof greeting || !IS_TEXT(greeting.machine) || !IS_TEXT(greeting.processor.triple) ||
        !IS_TEXT(greeting.processor.features) || greeting.cores == 0 || greeting.cores > UINT16_MAX)
        return fail_garbled("greeting", error);
    *out = greeting;
    return SITU_OK;
}

static bool has_text(const node_request *request)
{
    const char *text = request->payload;
    return request->payload_bytes &&
           memchr(text, '\0', request->payload_bytes) == text + request->payload_bytes - 1;
}

static bool has_paths(const node_request *request)
{
    return request->payload_bytes && ((const char *)request->payload)[request->payload_bytes - 1] == '\0';
}

const char *node_request_path(const node_request *request, size_t number)
{
    const char *path = request->payload, *end = path + request->payload_bytes;
    for (; number && path < end; number--)
        path += strlen(path) + 1;
    return path < end ? path : NULL;
}

node_header node_decoding_header(const decoding_request *wanted, node_plain_case plain)
{
    return (node_header){.kind = NODE_FILE_DECODE,
                         .target = wanted->type | wanted->join << 8 | (uint32_t)wanted->is_stored << 16 |
                                   plain << 24,
                         .address = wanted->limits.memory_bytes,
                         .size_bytes = wanted->limits.scratch_bytes};
}

decoding_request node_request_decoding(const node_request *request)
{
    const node_header *header = &request->header;
    return (decoding_request){node_request_path(request, 1),
                              (element_type)(uint8_t)header->target,
                              (join_kind)(uint8_t)(header->target >> 8),
                              header->target >> 16 & 1,
                              {header->address, header->size_bytes}};
}

node_plain_case node_request_plain_case(const node_request *request)
{
    return (node_plain_case)(request->header.target >> 24);
}

static bool ranges_add_up(const node_request *request)
{
    uint64_t left = request->header.size_bytes;
    for (size_t i = 0; i < request->header.range_count; i++) {
        byte_range range;
        memcpy(&range, (const char *)request->ranges + i * sizeof range, sizeof range);
        if (range.size_bytes > left)
            return false;
        left -= range.size_bytes;
    }
    return left == 0;
}

static bool is_well_formed(const node_request *request)
{
    const node_header *header = &request->header;
    bool is_bare = request->payload_bytes == 0;
    bool is_piece = header->size_bytes <= NODE_PIECE_BYTES;
    bool names_space = header->target == DEVICE_MEMORY || header->target == DEVICE_CONTROL;
    switch (header->kind) {
    case NODE_LOAD:
        return header->size_bytes <= NODE_PAYLOAD_BYTES;
    case NODE_SYMBOL:
        return has_text(request);
    case NODE_FILE_OPEN:
        return has_paths(request) && header->address <= NODE_FILE_START_BYTES;
    case NODE_FILE_CREATE:
        return has_paths(request);
    case NODE_FILE_DECODE:
        return has_paths(request) && node_request_decoding(request).type < ELEMENT_TYPE_COUNT &&
               node_request_decoding(request).join < JOIN_KIND_COUNT &&
               node_request_plain_case(request) <= NODE_PLAIN_IF_NOT_DECODED;
    case NODE_FOLDER:
        return has_paths(request) && header->target < FOLDER_ACTION_COUNT &&
               (header->target != FOLDER_RENAME || node_request_path(request, 1));
    case NODE_WRITE:
    case NODE_POST:
        return names_space;
    case NODE_READ:
        return is_bare && is_piece && names_space;
    case NODE_RUN:
        return request->payload_bytes % sizeof(node_call) == 0;
    case NODE_GATHER:
        return is_bare && is_piece && ranges_add_up(request);
    case NODE_SCATTER:
    case NODE_POST_RANGES:
        return request->payload_bytes == header->size_bytes && ranges_add_up(request);
    default:
        return is_bare && header->kind < NODE_KIND_COUNT;
    }
}

situ_status node_request_decode(const void *bytes, size_t size_bytes, node_request *out, situ_error *error)
{
    node_header header;
    if (size_bytes < sizeof header || size_bytes - sizeof header > NODE_PAYLOAD_BYTES)
        return fail_garbled("request", error);
    memcpy(&header, bytes, sizeof header);
    size_t payload_offset = sizeof header + header.range_count * sizeof(byte_range);
    if (payload_offset > size_bytes)
        return fail_garbled("request", error);
    node_request request = {header, (const char *)bytes + payload_offset, size_bytes - payload_offset,
                            (const char *)bytes + sizeof header};
    if (!is_well_formed(&request))
        return fail_garbled("request", error);
    *out = request;
    return SITU_OK;
}

situ_status node_reply_decode(const void *bytes, size_t size_bytes, size_t result_bytes, const void **result,
                              situ_error *error)
{
    const uint8_t *reply = bytes;
    if (size_bytes < NODE_STATUS_BYTES || *reply > SITU_INTERNAL || *reply == SITU_JAVA_EXCEPTION)
        return fail_garbled("reply", error);
    size_t rest_bytes = size_bytes - NODE_STATUS_BYTES;
    if (*reply == SITU_OK ? rest_bytes != result_bytes : rest_bytes >= SITU_MESSAGE_BYTES)
        return fail_garbled("reply", error);
    if (*reply != SITU_OK)
        return situ_fail(error, (situ_status)*reply, "%.*s", (int)rest_bytes,
                         (const char *)reply + NODE_STATUS_BYTES);
    *result = reply + NODE_STATUS_BYTES;
    return SITU_OK;
}

situ_status node_load_request(const void *program, size_t size_bytes, node_request *out, situ_error *error)
{
    if (size_bytes > NODE_PAYLOAD_BYTES)
        return situ_fail(error, SITU_LIMIT, "a node takes at most %d MB of code at once",
                         NODE_PAYLOAD_BYTES >> 20);
    uLongf payload_bytes = compressBound(size_bytes);
    void *payload = malloc(payload_bytes);
    if (!payload || compress2(payload, &payload_bytes, program, size_bytes, Z_BEST_SPEED) != Z_OK) {
        free(payload);
        return situ_fail_memory(error);
    }
    *out = (node_request){{.kind = NODE_LOAD, .size_bytes = size_bytes}, payload, payload_bytes, NULL};
    return SITU_OK;
}

situ_status node_request_program(const node_request *request, void **out, situ_error *error)
{
    uLongf size_bytes = request->header.size_bytes;
    if (!(*out = malloc(size_bytes + 1)))
        return situ_fail_memory(error);
    if (uncompress(*out, &size_bytes, request->payload, request->payload_bytes) == Z_OK &&
        size_bytes == request->header.size_bytes)
        return SITU_OK;
    free(*out);
    return situ_fail(error, SITU_INVALID, "the code that the host sent is garbled");
}
