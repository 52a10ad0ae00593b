/* A guess at any lines of one segment. They are fetched in one message, and are then ready. */
#ifndef SITU_CACHE_GATHER_H
#define SITU_CACHE_GATHER_H

#include "cache/fetching.h"

typedef struct {
    fetcher *reads;
    const cache_segment *segment;
    VECTOR(cache_frame *) frames;
    uint64_t missing_bytes;
} gather;

/* Nothing else may use the blocks until it ends. It may evict any of them. */
gather gather_begin(fetcher *reads, const cache_segment *segment);

/* Skips what is outside the segment. False if the gather is full, and then a part may have been added. */
bool gather_add(gather *self, byte_range range);

/* Fetches what is missing, and waits. If that fails it gives false, and those lines stay absent. */
bool gather_end(gather *self);

#endif
