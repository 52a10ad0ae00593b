/* A node: one cpu device that does what the host's messages ask, and the files that it has open. */
#ifndef SITU_DEVICE_NODE_PROGRAM_SERVER_H
#define SITU_DEVICE_NODE_PROGRAM_SERVER_H

#include "device/node/protocol.h"
#include "device/node/transport.h"

/* Describes this process and its machine. */
void node_greeting_fill(node_greeting *out);

/* Greets the host and serves it until it dismisses the node. It fails only if it cannot begin. */
situ_status node_serve(node_transport *transport, const node_greeting *greeting, situ_error *error);

#endif
