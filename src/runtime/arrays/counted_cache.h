/* A cache of one segment, whose counts go to the session's counters and to the report. */
#ifndef SITU_RUNTIME_ARRAYS_COUNTED_CACHE_H
#define SITU_RUNTIME_ARRAYS_COUNTED_CACHE_H

#include "cache/cache.h"
#include "runtime/core/traffic.h"

typedef struct {
    cache *cache;
    cache_segment segment;
    size_t block_count;
    uint64_t reported_hits, reported_misses;
    cache_counters recorded; /* what the report has of the cache's */
    traffic_meter meter;
} counted_cache;

/* Makes the cache, with no more blocks than that size needs, or fits a drained one to a larger size. */
situ_status counted_cache_fit(const host_thread *self, counted_cache *cached,
                              const cache_transport *transport, uint64_t size_bytes);

void counted_cache_report(const host_thread *self, counted_cache *cached, const char *name);

#endif
