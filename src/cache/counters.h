/* What a cache counts. */
#ifndef SITU_CACHE_COUNTERS_H
#define SITU_CACHE_COUNTERS_H

#include <stdint.h>

typedef struct {
    uint64_t hits, misses; /* reads, counted once for each block that they touch */
    uint64_t evictions, flushes;
    uint64_t writes, writes_coalesced;
    uint64_t readaheads, readaheads_used; /* in blocks, prefetches included */
    uint64_t readaheads_waited;           /* messages that had not arrived when they were needed */
    uint64_t messages, bytes_read, bytes_written;
} cache_counters;

#endif
