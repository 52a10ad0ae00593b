/* A path in which "{node}" stands for the number of a shard, written in decimal with no leading zero. */
#ifndef SITU_DEVICE_FILES_SHARD_PATTERN_H
#define SITU_DEVICE_FILES_SHARD_PATTERN_H

#include "device/folder.h"

bool path_is_pattern(const char *path);

/* The caller frees it. NULL if memory runs out. */
char *pattern_path(const char *pattern, uint64_t number);

/* Looks among the files of this process. A folder that is missing has none. */
situ_status pattern_find_shards(const char *pattern, uint64_t least_number, shard_runs *out,
                                situ_error *error);

#endif
