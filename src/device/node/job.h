/* Opens the one set of nodes of this process, over the transport that suits where they are. */
#ifndef SITU_DEVICE_NODE_JOB_H
#define SITU_DEVICE_NODE_JOB_H

#include "device/backend.h"

/*
 * A count of 0 means one node for each host, or for each other rank. The job ends with the set or the
 * process.
 */
device_opener device_open_node;

#endif
