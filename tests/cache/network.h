/* A transport over plain memory that delays and reorders requests by a seed. */
#ifndef SITU_TESTS_CACHE_NETWORK_H
#define SITU_TESTS_CACHE_NETWORK_H

#include "base/vector.h"
#include "cache/cache.h"

enum { NETWORK_TARGETS = 4 };

typedef struct {
    uint64_t seed;
    cache_segment segments[NETWORK_TARGETS]; /* touching anything else fails the test */
    uint8_t *memory[NETWORK_TARGETS];
    VECTOR(cache_request *) waiting;
    size_t unfinished;
    bool reads_fail, writes_fail;
    byte_range broken;                /* a request that touches these addresses fails */
    void (*meanwhile)(void *context); /* runs during each wait */
    void *context;
} network;

network *network_create(uint64_t seed, size_t segment_bytes);
void network_destroy(network *net);
cache *network_cache(network *net, cache_options options);

/* Lets some of the waiting requests take effect. */
void network_tick(network *net);

#endif
