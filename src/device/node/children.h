/*
 * The transport to nodes on this machine, which it starts as children of this process. Nothing listens, so
 * nobody else can connect.
 */
#ifndef SITU_DEVICE_NODE_CHILDREN_H
#define SITU_DEVICE_NODE_CHILDREN_H

#include "device/node/transport.h"

/* A node that gets this argument finds its channels at the descriptors that follow the standard ones. */
#define NODE_CHILD_ARGUMENT "--child"
enum { NODE_CHILD_FIRST_DESCRIPTOR = 3 };

/* Finishing the transport waits for the children and frees it. */
situ_status children_start(const char *node_program, uint32_t count, node_transport **out, situ_error *error);

/* Ends the children in the middle of their work. Other threads may go on using the transport, in vain. */
void children_stop(node_transport *transport);
void children_stop_one(node_transport *transport, uint32_t rank); /* and does not wait for it */

/* For a host to which a few microseconds are nothing: it never polls. Call this before any other use. */
void children_wait_asleep(node_transport *transport);

#endif
