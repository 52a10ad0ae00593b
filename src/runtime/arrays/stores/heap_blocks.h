/* Plain memory in the heaps of devices, for shards and for the scratch memory of kernels. */
#ifndef SITU_RUNTIME_ARRAYS_STORES_HEAP_BLOCKS_H
#define SITU_RUNTIME_ARRAYS_STORES_HEAP_BLOCKS_H

#include "runtime/core/remote.h"

typedef struct {
    remote *device;
    uint64_t address;        /* a multiple of 8; the block has its last word to itself */
    uint64_t reserved_bytes; /* 0 unless it is reserved */
    size_t pin;
} heap_block;

extern const uint64_t heap_block_most_bytes;

/*
 * Gives each device a block of that many zeros. The caller holds the session's lock and owns the devices. The
 * `blocks` start zeroed or released, and must not move until they are released. A full heap is SITU_LIMIT,
 * and no failure leaves a block.
 */
situ_status heap_blocks_reserve(const host_thread *self, remote *const *devices, size_t count,
                                uint64_t size_bytes, heap_block *blocks);

/* The caller holds the session's lock. */
void heap_blocks_release(heap_block *blocks, size_t count);

#endif
