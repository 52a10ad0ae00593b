/* Reads objects from the heap of a device. The device must not run while a reader is in use. */
#ifndef SITU_RUNTIME_MARSHAL_HEAP_READER_H
#define SITU_RUNTIME_MARSHAL_HEAP_READER_H

#include "runtime/core/remote.h"

enum {
    HEAP_READER_SMALL_BLOCK_BYTES = 256,
    HEAP_READER_LARGE_BLOCK_BYTES = 4096,
    HEAP_READER_NEAR_BYTES = 1024
};

/* A copy of some of the device's memory, which is someone else's to free. */
typedef struct {
    uint64_t address;
    size_t size_bytes;
    const uint8_t *bytes;
} prefetched_bytes;

/* Members after the first three start as zero. The user may set `prefetched` between reads. */
typedef struct {
    const host_thread *self;
    remote *device;
    size_t block_bytes;
    unsigned exact_reads;
    prefetched_bytes prefetched;
    uint64_t anchor;
    uint32_t lead_bytes, rest_bytes; /* how far reads reached on each side of the anchor, if near it */
    table blocks;
    arena memory;
    VECTOR(uint8_t) buffer;
} heap_reader;

/* The first bytes of an object, a multiple of 8. They last until the next call. */
situ_status heap_reader_bytes(heap_reader *source, vm_ref object, size_t size_bytes, const uint8_t **out);

/* Starts to measure the reads around this object. */
void heap_reader_anchor(heap_reader *source, vm_ref object);

/* Hands the bytes of the last read over to the caller, who frees them. */
uint8_t *heap_reader_keep(heap_reader *source);
void heap_reader_release(heap_reader *source);

#endif
