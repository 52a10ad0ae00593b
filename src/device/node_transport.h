/*
 * Messages between the host, which is rank 0, and its nodes: node N is rank N + 1.
 *
 * Messages between two ranks keep their order. Any thread may call, but only one at a time for each rank. If
 * a rank is lost the whole job ends, so a call does not fail.
 */
#ifndef SITU_DEVICE_NODE_TRANSPORT_H
#define SITU_DEVICE_NODE_TRANSPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct node_transport node_transport;

struct node_transport {
    void (*send)(node_transport *self, uint32_t rank, const void *bytes, size_t size_bytes);
    /* Gives the size of the message. If that is above the capacity, the bytes are undefined. */
    size_t (*receive)(node_transport *self, uint32_t rank, void *bytes, size_t capacity_bytes);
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
