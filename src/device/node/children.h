/*
 * The transport to nodes on this machine. Each is a child of this process, with a socket pair for each
 * channel, so nothing listens and nobody else can connect. An end of a pair closes with its process: that is
 * how the host learns that a node has died, and a node that the host has.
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

#endif
