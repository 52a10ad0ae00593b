/* The transport to nodes on or behind a server, through one ssh login. */
#ifndef SITU_DEVICE_NODE_VIA_H
#define SITU_DEVICE_NODE_VIA_H

#include "device/node/hosts.h"

/* The hosts are as the server sees them. Finishing the transport waits for the nodes and frees it. */
situ_status via_start(const char *destination, const node_hosts *hosts, const char *node_program,
                      node_transport **out, situ_error *error);

/* Ends the nodes in the middle of their work. Other threads may go on using the transport, in vain. */
void via_stop(node_transport *transport);

#endif
