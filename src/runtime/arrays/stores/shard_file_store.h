/* The store of an array whose path has "{node}" in it, on cpus or nodes. */
#ifndef SITU_RUNTIME_ARRAYS_STORES_SHARD_FILE_STORE_H
#define SITU_RUNTIME_ARRAYS_STORES_SHARD_FILE_STORE_H

#include "runtime/arrays/stores/store.h"

/* On success it owns the files, and leaves the caller's set empty. */
situ_status shard_file_store_create(const array_shape *shape, file_set *files, array_store **out,
                                    situ_error *error);

#endif
