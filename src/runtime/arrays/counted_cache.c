#include "runtime/arrays/counted_cache.h"

situ_status counted_cache_fit(const host_thread *self, counted_cache *cached,
                              const cache_transport *transport, uint64_t size_bytes)
{
    cache_options options = self->session->caching;
    /* Twice its blocks, since readahead takes only a share of the frames. */
    uint64_t enough = 2 * (size_bytes / options.block_bytes + 1);
    options.block_count = enough < options.block_count ? enough : options.block_count;
    if (options.block_count > cached->block_count) {
        cache *made;
        SITU_TRY(cache_create(&options, transport, &made, self->error));
        cache_destroy(cached->cache);
        *cached = (counted_cache){.cache = made, .block_count = options.block_count};
    }
    cached->segment.size_bytes = size_bytes;
    return SITU_OK;
}

static void report(const host_thread *self, counter_kind kind, uint64_t now, uint64_t *reported)
{
    if (now != *reported)
        counter_add(&self->session->counters, kind, now - *reported);
    *reported = now;
}

void counted_cache_report(const host_thread *self, counted_cache *cached, const char *name)
{
    const cache_counters *counted = cache_get_counters(cached->cache);
    report(self, COUNTER_CACHE_HITS, counted->hits, &cached->reported_hits);
    report(self, COUNTER_CACHE_MISSES, counted->misses, &cached->reported_misses);
    traffic_measure(self, &cached->meter, counted);
    recorder_cache(self->session->recorder, name, counted, &cached->recorded);
}
