/* What lies behind an array's cache: its shards, its file, or both. Addresses count the elements' bytes. */
#ifndef SITU_RUNTIME_ARRAYS_STORES_STORE_H
#define SITU_RUNTIME_ARRAYS_STORES_STORE_H

#include "runtime/arrays/array.h"

/* It has one target, and acts for the array's `user`. */
cache_transport store_transport(resident_array *array);

typedef situ_status store_mover(const host_thread *self, const resident_array *array,
                                const cache_request *request);
store_mover store_move_in_shards, store_move_in_file;

/* Of each shard but the last, in an array that has elements in the devices' memory. */
uint64_t store_shard_bytes(const resident_array *array);

/* Follows a write that both the DPUs and the file now have. */
void store_note_agreed(const resident_array *array, const cache_request *request);

#endif
