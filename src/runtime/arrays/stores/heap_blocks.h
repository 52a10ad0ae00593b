/* Room for an array's rows in the heaps of the devices. */
#ifndef SITU_RUNTIME_ARRAYS_STORES_HEAP_BLOCKS_H
#define SITU_RUNTIME_ARRAYS_STORES_HEAP_BLOCKS_H

#include "runtime/arrays/elements/shape.h"
#include "runtime/core/remote.h"

/* Whole rows on one device: the elements of a pinned long[] in its heap, so their last 8 bytes are theirs. */
typedef struct {
    remote *device;
    uint64_t first_row, row_count;
    uint64_t address;        /* of the first element; a multiple of 8 */
    uint64_t reserved_bytes; /* 0 unless it is pinned */
    size_t pin;
} array_shard;

/*
 * Gives each shard, whose device the caller has set and owns, that many bytes of zeros. The shards must not
 * move until they are unpinned. A full heap is SITU_LIMIT, and no failure leaves a pin. The caller of these
 * two holds the session's lock.
 */
situ_status shards_reserve(const host_thread *self, array_shard *shards, size_t count, uint64_t size_bytes);
void shards_unpin(array_shard *shards, size_t count);

/* Spreads the rows over the first devices, of which an empty array needs none. These two take the lock. */
situ_status shards_create(const host_thread *self, const array_shape *shape, array_shard **out,
                          size_t *count);
void shards_destroy(const host_thread *self, array_shard *shards, size_t count);

#endif
