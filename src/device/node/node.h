/* Devices that are cpus in other processes. */
#ifndef SITU_DEVICE_NODE_NODE_H
#define SITU_DEVICE_NODE_NODE_H

#include "device/backend.h"
#include "device/node/transport.h"

/*
 * The nodes are the other ranks of the transport. Closing the set, or failing to open it, dismisses them and
 * finishes the transport.
 */
situ_status nodes_open(node_transport *transport, const device_options *options, situ_counters *counters,
                       device_set **out, situ_error *error);

/*
 * For the end of the process, when other threads may still use the set: dismisses the nodes, and those
 * threads then wait for ever. False, with nothing sent, if a node stays busy.
 */
bool nodes_dismiss_if_idle(device_set *set);

#endif
