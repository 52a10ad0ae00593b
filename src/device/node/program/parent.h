/* A node's side of the transport in device/node/children.h. */
#ifndef SITU_DEVICE_NODE_PROGRAM_PARENT_H
#define SITU_DEVICE_NODE_PROGRAM_PARENT_H

#include "device/node/transport.h"

/* From here on, this process ends as soon as the host goes away, whatever it is doing. */
situ_status parent_join(node_transport **out, situ_error *error);

#endif
