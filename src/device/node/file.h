/* A file that nodes open: one node's shard, or a file that all of them see under one path. */
#ifndef SITU_DEVICE_NODE_FILE_H
#define SITU_DEVICE_NODE_FILE_H

#include "device/folder.h"

situ_status node_file_open(device_set *set, const device_file_request *request, device_file **out,
                           situ_error *error);
situ_status node_use_folder(device_set *set, const folder_request *request, folder_result *out,
                            situ_error *error);

#endif
