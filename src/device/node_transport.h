/*
 * Messages between the host, which is rank 0, and its nodes: node N is rank N + 1.
 *
 * Messages on one channel to one rank keep their order, and one thread uses that channel at a time. If a
 * rank is lost the whole job ends, so a call does not fail.
 */
#ifndef SITU_DEVICE_NODE_TRANSPORT_H
#define SITU_DEVICE_NODE_TRANSPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
    uint32_t rank;
    uint32_t ranks;
};

/* Joins the MPI job of this process, once. NULL if it cannot. It is in a library that only nodes' runs load.
 */
typedef node_transport *node_transport_opener(void);
__attribute__((visibility("default"))) node_transport_opener situ_mpi_join;

#endif
