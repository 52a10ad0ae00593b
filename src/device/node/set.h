/* The host's view of its nodes, and one exchange of a request and its reply with some of them. */
#ifndef SITU_DEVICE_NODE_SET_H
#define SITU_DEVICE_NODE_SET_H

#include <pthread.h>

#include "base/vector.h"
#include "device/backend.h"
#include "device/node/protocol.h"
#include "device/node/transport.h"

typedef struct {
    pthread_mutex_t lock; /* held from a request to its reply */
    VECTOR(uint8_t) buffer;
} channel_state;

typedef struct {
    channel_state channels[NODE_CHANNELS];
    node_greeting greeting;
    bool has_program;
} node_peer;

typedef struct {
    device_set base;
    node_transport *transport;
    processor processor; /* what the host's and all the nodes' have in common */
    pthread_mutex_t link_lock;
    double link_bytes_per_second, round_trip_seconds; /* 0 until they are measured */
    node_peer peers[];
} node_set;

/* A request to one node, and the place for its result. */
typedef struct {
    uint32_t device;
    node_request request;
    void *result;        /* NULL to drop it */
    size_t result_bytes; /* that of NODE_FILE_DECODE may have fewer */
} node_query;

typedef enum {
    NODE_COUNT_ALL,
    NODE_COUNT_FRAMING, /* dispatch.c counts the message and its data */
    NODE_COUNT_NOTHING,
} node_counting;

/*
 * The nodes work in parallel, and the first error is given, with its node's name. A caller that names several
 * nodes must own them as devices, so that no two such callers wait for each other.
 */
situ_status nodes_exchange(node_set *nodes, const node_query *queries, size_t count, node_counting counting,
                           situ_error *error);

/* The piece of a read or a write of memory that begins after so many bytes. */
node_query nodes_piece_of(node_header whole, uint32_t node, void *buffer, size_t done);

/* Gathers or scatters in the node, worker and target of the query, with as few messages as their limits
 * allow. */
situ_status nodes_move_ranges(node_set *nodes, node_query whose, const range_transfer *transfer,
                              situ_error *error);

/* Fails with the cause, but without the node's name, if the node is known to be lost. */
situ_status nodes_check(node_set *nodes, uint32_t device, situ_error *error);

/* Puts the node's number and machine before the error's message. */
situ_status nodes_blame(const node_set *nodes, uint32_t device, situ_error *error);

#endif
