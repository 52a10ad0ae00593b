/* A node's side of the transport in device/node_children.h. */
#ifndef SITU_NODE_PARENT_H
#define SITU_NODE_PARENT_H

#include "device/node_transport.h"

/* From here on, this process ends as soon as the host goes away, whatever it is doing. */
situ_status parent_join(node_transport **out, situ_error *error);

#endif
