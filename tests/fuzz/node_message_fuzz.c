/*
 * An input is a list of messages, each after a byte that gives its length. The host's decoders get each, and
 * a node serves them, with its memory and one scratch file. Requests that run code or name a path are only
 * decoded, since a node is meant to obey those.
 */
#include <stdlib.h>
#include <string.h>

#include "device/node/packing.h"
#include "device/node/program/server.h"
#include "tests/fuzz/fuzz.h"

enum { MEMORY_BYTES = 64 << 20, FILE_BYTES = 4096 };

typedef struct {
    node_transport base;
    unsigned turn;
    fuzz_file scratch;
    const uint8_t *next, *end;
} script;

/* On a copy of its exact size, so that ASan sees a read past the end. Gives true if a node may have it. */
static bool decode(const uint8_t *message, size_t size_bytes)
{
    void *copy = memcpy(malloc(size_bytes), message, size_bytes);
    node_greeting greeting;
    node_request request;
    const void *result;
    situ_error error;
    (void)node_greeting_decode(copy, size_bytes, &greeting, &error);
    (void)node_reply_decode(copy, size_bytes, sizeof(uint64_t), &result, &error);
    bool is_request = node_request_decode(copy, size_bytes, &request, &error) == SITU_OK;
    free(copy);
    if (node_is_packed(message, size_bytes)) { /* It could hide any request. */
        static uint8_t room[FILE_BYTES];
        (void)node_unpack(memcpy(room, message, size_bytes < sizeof room ? size_bytes : sizeof room),
                          &size_bytes, sizeof room);
        return false;
    }
    uint16_t kind = is_request ? request.header.kind : NODE_KIND_COUNT;
    return kind != NODE_LOAD && kind != NODE_RUN && kind != NODE_FILE_OPEN && kind != NODE_FILE_CREATE &&
           kind != NODE_FILE_DECODE && kind != NODE_FOLDER;
}

static size_t compose(void *bytes, node_header header, const void *payload, size_t payload_bytes)
{
    memcpy(mempcpy(bytes, &header, sizeof header), payload, payload_bytes);
    return sizeof header + payload_bytes;
}

static size_t receive(node_transport *transport, uint32_t rank, node_channel channel, void *bytes,
                      size_t capacity_bytes)
{
    (void)rank, (void)capacity_bytes;
    if (channel != NODE_DEVICE_CHANNEL)
        return 0; /* A node takes every kind of request on either channel. */
    script *self = (script *)transport;
    if (++self->turn == 1)
        return compose(bytes, (node_header){.kind = NODE_START, .size_bytes = MEMORY_BYTES}, "", 0);
    if (self->turn == 2)
        return compose(bytes, (node_header){.kind = NODE_FILE_OPEN}, self->scratch.path,
                       strlen(self->scratch.path) + 1);
    while (self->next < self->end && *self->next && *self->next < self->end - self->next) {
        size_t size_bytes = *self->next;
        const uint8_t *message = self->next + 1;
        self->next = message + size_bytes;
        if (decode(message, size_bytes)) {
            memcpy(bytes, message, size_bytes);
            return size_bytes;
        }
    }
    return 0;
}

/* The two requests that set the scene must succeed. */
static void send(node_transport *transport, uint32_t rank, node_channel channel, const void *bytes,
                 size_t size_bytes)
{
    (void)rank, (void)channel;
    unsigned turn = ((script *)transport)->turn;
    if (size_bytes < NODE_STATUS_BYTES || (turn > 0 && turn <= 2 && *(const uint8_t *)bytes != SITU_OK))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes)
{
    static const uint8_t zeros[FILE_BYTES];
    (void)decode(bytes, size_bytes); /* A greeting is longer than the messages of a list. */
    if (size_bytes == 0 || *bytes >= size_bytes || !decode(bytes + 1, *bytes) || *bytes < sizeof(node_header))
        return 0; /* Starting a node takes long. */
    script host = {.base = {.send = send, .receive = receive},
                   .scratch = fuzz_file_create(zeros, sizeof zeros),
                   .next = bytes,
                   .end = bytes + size_bytes};
    situ_error error;
    if (node_serve(&host.base, &(node_greeting){0}, &error) != SITU_OK)
        abort();
    return close(host.scratch.descriptor);
}
