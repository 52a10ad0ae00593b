/*
 * What the host and a node say to each other. A node begins with a greeting on the device channel
 * (transport.h). After that the host asks and the node answers, on each channel by itself, until an empty
 * message dismisses the node. That, and the version and name at the start of the greeting, hold for every
 * version, so that a host can refuse a node of another version by name.
 *
 *     request:  node_header | range_count byte_ranges | payload
 *     reply:    one byte of situ_status | the result, or else the text of the error
 *
 * Replies come in the order of their requests, and the host need not wait for one before it sends the next. A
 * *posted* request gets none. So a write, a launch and a read of a node's own memory cost one round trip:
 *
 *     host:  POST  LAUNCH  READ
 *     node:                       OK  OK, bytes
 *
 * Any long message may be packed (packing.h).
 *
 * The decoders are pure: they accept any bytes, and what they give points into those bytes.
 */
#ifndef SITU_DEVICE_NODE_PROTOCOL_H
#define SITU_DEVICE_NODE_PROTOCOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/range.h"
#include "device/cpu/processor.h"
#include "device/folder.h"

/* The second number rises with each change to the messages. */
#define NODE_VERSION SITU_VERSION "-9"

enum {
    NODE_PIECE_BYTES = 2 << 20, /* longer reads and writes go in pieces, which bounds the buffers */
    NODE_PIECE_RANGES = 4096,
    NODE_FILE_START_BYTES = 128,   /* enough for most headers */
    NODE_PAYLOAD_BYTES = 64 << 20, /* of code, or of a list of calls */
};

/* Each text ends in a zero byte. */
typedef struct {
    char version[32];
    char name[72];    /* of the machine */
    char machine[40]; /* the same for nodes under one running kernel */
    processor processor;
    uint64_t memory_bytes;
    uint64_t cores;
} node_greeting;

/* Each comment says what the request uses, and what it gives. */
typedef enum {
    NODE_START,         /* size_bytes of memory, and 1 as its target on a network; gives how much there is */
    NODE_START_WORKERS, /* as many as its target says, each with size_bytes of memory */
    NODE_LOAD,          /* an object file of size_bytes, compressed by zlib, as its payload */
    NODE_SYMBOL,        /* a name with its zero byte; gives the address */
    NODE_WRITE,         /* the space as its target, an address and a payload */
    NODE_POST,          /* a write with no reply: the next reply tells if it failed */
    NODE_READ,          /* a space, an address and size_bytes; gives those bytes */
    NODE_LAUNCH,        /* for workers, a bit for each in its address */
    NODE_RUN,           /* node_calls as its payload */
    NODE_PROBE,         /* gives nothing, to time the link; it may precede the start */
    NODE_PACK,          /* posted: the node may pack its replies */
    NODE_GATHER,      /* a file or NODE_MEMORY as its target, and ranges of size_bytes in all; gives those */
    NODE_SCATTER,     /* the same, with their data as its payload */
    NODE_POST_RANGES, /* a posted scatter in memory */
    NODE_FILE_OPEN,   /* a path and maybe its target, each with its zero byte; gives node_file_facts, and then
                         as many of the first bytes as its address says */
    NODE_FILE_CREATE, /* the same, size_bytes, and maybe a model: a third path, and its mode as target */
    /* A path and maybe a variable, and node_decoding_header; gives node_file_facts, and then the description,
     * or the first bytes of a file that it has left plain. */
    NODE_FILE_DECODE,
    /* The same paths, an action as its target, a number as its address, and the number of the node's machine
     * as size_bytes; gives its result. */
    NODE_FOLDER,
    NODE_FILE_MAKE_WRITABLE, /* from here on, a file as its target */
    NODE_FILE_SYNC,
    NODE_FILE_MAP,    /* gives the address */
    NODE_FILE_DIGEST, /* gives a hash of its bytes */
    NODE_FILE_COUNTS, /* gives decoding_counts */
    NODE_FILE_CLOSE,  /* posted if its address is 1 */
    NODE_KIND_COUNT,
} node_request_kind;

#define NODE_MEMORY UINT32_MAX

/* Both sides have the same triple, so structures cross as they are: a header, its ranges, its payload. */
typedef struct {
    uint8_t kind;
    uint8_t worker; /* counted from 1; 0 for the node's own cpu. All workers get the code that one is sent. */
    uint16_t range_count;
    uint32_t target;
    uint64_t address;
    uint64_t size_bytes;
} node_header;

static inline bool node_has_reply(const node_header *header)
{
    return header->kind != NODE_POST && header->kind != NODE_POST_RANGES && header->kind != NODE_PACK &&
           (header->kind != NODE_FILE_CLOSE || header->address != 1);
}

typedef struct {
    node_header header;
    const void *payload;
    size_t payload_bytes;
    const void *ranges; /* byte_ranges, as aligned as the message was */
} node_request;

typedef struct {
    uint64_t code;
    uint64_t argument;
} node_call;

/* In place of code: the entry stands for a file_use, whose address is its argument. */
enum { NODE_USES_FILE = 0 };

typedef struct {
    file_identity identity;
    file_times times;
    uint64_t size_bytes;
    uint64_t address; /* on a network a file is mapped at once; 0 if it is not */
    uint32_t number;
    uint32_t further_bytes : 31, is_decoded : 1;
} node_file_facts;

/* A reply is one byte of situ_status, and then the result or else the text of the error. */
enum { NODE_STATUS_BYTES = 1 };

/* It gives the name even for a node of another version. */
situ_status node_greeting_decode(const void *bytes, size_t size_bytes, node_greeting *out, situ_error *error);
situ_status node_request_decode(const void *bytes, size_t size_bytes, node_request *out, situ_error *error);

/* The caller frees the payload, and the program, which has the request's size_bytes. */
situ_status node_load_request(const void *program, size_t size_bytes, node_request *out, situ_error *error);
situ_status node_request_program(const node_request *request, void **out, situ_error *error);

/* When a file that was to be decoded is opened as it is. A file of NumPy's is not decoded in either case. */
typedef enum { NODE_PLAIN_NEVER, NODE_PLAIN_IF_NUMPY, NODE_PLAIN_IF_NOT_DECODED } node_plain_case;

/* A decoding_request, but for its variable, lies in the header. */
node_header node_decoding_header(const decoding_request *wanted, node_plain_case plain);
decoding_request node_request_decoding(const node_request *request);
node_plain_case node_request_plain_case(const node_request *request);

/* Of a request that has paths, counted from 0. NULL if it has fewer. */
const char *node_request_path(const node_request *request, size_t number);

/* Gives the node's own error, or else checks that a result of the expected size follows the status. */
situ_status node_reply_decode(const void *bytes, size_t size_bytes, size_t result_bytes, const void **result,
                              situ_error *error);

#endif
