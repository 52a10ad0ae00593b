/*
 * What crosses an ssh login (login.h): the messages of all nodes and channels, and a few words between the
 * host and the relay at the other end (program/relay.h), as frames on one stream each way.
 *
 *     frame:  size of the payload (4 bytes) | node (2) | channel (1) | kind (1) | payload
 *
 * Numbers are little-endian, since the two ends compare their architectures only later.
 */
#ifndef SITU_DEVICE_NODE_FRAME_H
#define SITU_DEVICE_NODE_FRAME_H

#include "base/vector.h"
#include "device/node/protocol.h"
#include "device/node/transport.h"

enum {
    FRAME_HEADER_BYTES = 8,
    FRAME_PAYLOAD_BYTES = sizeof(node_header) + NODE_PAYLOAD_BYTES,
    /* The relay tells of each step that a node has taken from a channel. The host stays within a window. */
    FRAME_STEP_BYTES = 4 << 20,
    FRAME_WINDOW_BYTES = 4 * FRAME_STEP_BYTES,
};

typedef enum {
    FRAME_ALIVE,   /* either way, when there is nothing else to send */
    FRAME_MESSAGE, /* either way, on a channel of a node */
    FRAME_ECHO,    /* the relay sends it back */

    /* From the host. It begins with one of the first three, whose payload is a frame_task. */
    FRAME_START, /* the nodes, on the hosts that the subject lists, or else on the server */
    FRAME_LIST,  /* the variables of the file that is the subject */
    FRAME_CHECK, /* what the server has, for nodes as with FRAME_START */
    FRAME_STOP,  /* one node, in the middle of its work */

    /* From the relay. */
    FRAME_DONE,    /* the task */
    FRAME_FAILED,  /* the task, or all nodes at once, with the cause as text */
    FRAME_LOST,    /* one node, with the cause as text */
    FRAME_TAKEN,   /* another FRAME_STEP_BYTES of a channel */
    FRAME_TEXT,    /* a part of a listing */
    FRAME_USABLE,  /* a finding of a check: its subject on the first line, and then details */
    FRAME_LACKING, /* the same */
    FRAME_KIND_COUNT,
} frame_kind;

typedef struct {
    frame_kind kind;
    uint32_t node;
    node_channel channel;
    const void *payload;
    size_t payload_bytes;
} node_frame;

/* It crosses as four texts, each with its zero byte. */
typedef struct {
    uint32_t silence_seconds; /* after which each end gives the other up */
    uint32_t node_count;
    const char *folder; /* the host's working folder */
    const char *subject;
} frame_task;

enum { FRAME_LONGEST_SILENCE_SECONDS = 1000000 };

void frame_encode_header(const node_frame *frame, uint8_t to[FRAME_HEADER_BYTES]);

/* The caller frees the payload. */
situ_status frame_encode_task(frame_kind kind, const frame_task *task, node_frame *out, situ_error *error);

/* The texts point into the frame. */
situ_status frame_decode_task(const node_frame *frame, frame_task *out, situ_error *error);

/* Waits for at least one byte. The end of the stream is a failure. */
typedef situ_status frame_source(void *context, void *bytes, size_t most_bytes, size_t *size_bytes,
                                 situ_error *error);

/* All but the first two members start zeroed. */
typedef struct {
    frame_source *source;
    void *context;
    VECTOR(uint8_t) buffer;
    size_t taken_bytes;
} frame_reader;

/* Skips all up to the end of the marker, which must come within the first FRAME_PREAMBLE_BYTES. */
enum { FRAME_PREAMBLE_BYTES = 1 << 20 };
situ_status frame_reader_find(frame_reader *self, const char *marker, situ_error *error);

/* What these two give lasts until the next call. Frames of FRAME_ALIVE are skipped. */
situ_status frame_reader_take(frame_reader *self, size_t size_bytes, const uint8_t **out, situ_error *error);
situ_status frame_reader_next(frame_reader *self, node_frame *out, situ_error *error);

void frame_reader_release(frame_reader *self);

#endif
