/* Requests to nodes that name their files by paths. */
#ifndef SITU_DEVICE_NODE_FOLDER_H
#define SITU_DEVICE_NODE_FOLDER_H

#include "device/node/set.h"

device_folder_user node_use_folder;

/* As in a file_identity. */
uint32_t nodes_machine_of(const node_set *nodes, uint32_t device);

/* Sends the query with the names as its payload. A NULL ends them. */
situ_status nodes_ask_by_name(node_set *nodes, device_batch *batch, node_query query,
                              const char *const *names, situ_error *error);

#endif
