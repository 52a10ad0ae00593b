/* The workers of the nodes, as a set of devices. */
#ifndef SITU_DEVICE_NODE_WORKERS_H
#define SITU_DEVICE_NODE_WORKERS_H

#include "device/backend.h"

situ_status node_workers_open(device_set *set, uint32_t threads, uint64_t memory_bytes, device_set **out,
                              situ_error *error);

#endif
