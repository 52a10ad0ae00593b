/*
 * Carries whole messages between the host and its nodes. As in MPI, each process has a number, its rank: the
 * host is rank 0, and node N is rank N + 1.
 *
 * The host has two channels to each node. Messages on one channel keep their order, and one thread uses that
 * channel at a time. There are three transports: children.h for nodes on this machine, via.h for those that
 * one ssh login reaches, and mpi.h for the rest.
 */
#ifndef SITU_DEVICE_NODE_TRANSPORT_H
#define SITU_DEVICE_NODE_TRANSPORT_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

enum {
    NODE_LIMIT = 256,
    NODE_GRACE_SECONDS = 2, /* for a node to finish after one that it worked with is lost */
};

/* Files have their own, so that they can be read and written while the node runs code. */
typedef enum { NODE_DEVICE_CHANNEL, NODE_FILE_CHANNEL, NODE_CHANNELS } node_channel;

typedef struct node_transport node_transport;

struct node_transport {
    void (*send)(node_transport *self, uint32_t rank, node_channel channel, const void *bytes,
                 size_t size_bytes);
    /* Gives the size of the message. If that is above the capacity, the bytes are undefined. */
    size_t (*receive)(node_transport *self, uint32_t rank, node_channel channel, void *bytes,
                      size_t capacity_bytes);
    /* Waits until every rank has called it. */
    void (*finish)(node_transport *self);
    uint32_t ranks; /* only the host needs to know */
    bool is_local;  /* the nodes are children of this process */

    /*
     * The rest is NULL where the loss of a rank ends the whole job. Elsewhere a message to a lost rank is
     * dropped, one from it is empty, and this fails with the cause.
     */
    situ_status (*check)(node_transport *self, uint32_t rank, situ_error *error);
    /*
     * Waits until each rank has a message on the device channel or is lost, and gives the first that was
     * lost, or 0. Their work may be endless, so soon after one is lost those that still work are stopped.
     */
    uint32_t (*await_all)(node_transport *self, const uint32_t *ranks, size_t count);
};

/* What `check` says of a node that `await_all` has stopped. */
static inline situ_status transport_fail_stopped(uint32_t lost_rank, situ_error *error)
{
    return situ_fail(error, SITU_DEVICE_FAULT,
                     "it was stopped, since node %" PRIu32 " died while they worked together", lost_rank - 1);
}

#endif
