/* A file that nodes open: one node's shard, or a file that all of them see under one path. */
#ifndef SITU_DEVICE_NODE_FILE_H
#define SITU_DEVICE_NODE_FILE_H

#include "device/backend.h"

device_file_opener node_file_open;
void node_files_open(device_set *set, device_file_attempt *attempts, size_t count);

#endif
