/* The host's view of its nodes, and its requests to them. */
#ifndef SITU_DEVICE_NODE_SET_H
#define SITU_DEVICE_NODE_SET_H

#include <pthread.h>

#include "base/vector.h"
#include "device/backend.h"
#include "device/batch.h"
#include "device/node/protocol.h"
#include "device/node/transport.h"

typedef enum {
    NODE_COUNT_ALL,
    NODE_COUNT_FRAMING, /* dispatch.c counts the message and its data */
    NODE_COUNT_NOTHING,
} node_counting;

typedef struct {
    device_batch *batch;
    void *result;
    size_t result_bytes;
    uint64_t round_trips, sent_nanos; /* when it was asked for; the second only on a network */
    node_counting counting;
    bool may_be_shorter;
    bool is_watched; /* it ends a launch of several nodes, and no other reply was owed before it */
} owed_reply;

/* Enough for a launch and two reads of each worker. A socket takes so many short messages without blocking.
 */
enum { NODE_MOST_OWED = 144 };

typedef struct {
    pthread_mutex_t lock; /* for the rest, and for the transport's channel */
    VECTOR(uint8_t) buffer;
    owed_reply owed[NODE_MOST_OWED]; /* a ring */
    size_t oldest, owed_count, owed_bytes;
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
    bool packs;          /* its long messages (packing.h) */
    _Atomic uint64_t round_trips;
    pthread_mutex_t lock;    /* for the failures of batches, and for the next */
    uint64_t quickest_nanos; /* from a request to its reply, on a network */
    node_peer peers[];
} node_set;

/* A request to one node, and the place for its result. */
typedef struct {
    uint32_t device;
    node_request request;
    void *result;        /* NULL to drop it */
    size_t result_bytes; /* that of NODE_FILE_OPEN or _DECODE may have fewer */
} node_query;

/*
 * The nodes work in parallel, and the first error is given, with its node's name. The first function leaves
 * the replies to a batch, and the second waits for them. The third leaves them to the thread's batch, if it
 * has one.
 */
situ_status nodes_send(node_set *nodes, device_batch *batch, const node_query *queries, size_t count,
                       node_counting counting, situ_error *error);
situ_status nodes_exchange(node_set *nodes, const node_query *queries, size_t count, node_counting counting,
                           situ_error *error);
situ_status nodes_submit(node_set *nodes, const node_query *queries, size_t count, node_counting counting,
                         situ_error *error);

/* Fails with the cause, but without the node's name, if the node is known to be lost. */
situ_status nodes_check(node_set *nodes, uint32_t device, situ_error *error);

/* Puts the node's number and machine before the error's message. */
situ_status nodes_blame(const node_set *nodes, uint32_t device, situ_error *error);

#endif
