/* What the cache needs from the memory behind it: reads and writes of byte ranges on numbered targets. */
#ifndef SITU_CACHE_TRANSPORT_H
#define SITU_CACHE_TRANSPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/range.h"

/*
 * Consecutive addresses of one target, all of which may be read. Nothing outside it is fetched. `base` is a
 * multiple of the block size. Offsets count from it, and the caller keeps each access inside the segment.
 */
typedef struct {
    uint32_t target;
    uint64_t base;
    uint64_t size_bytes;
} cache_segment;

/* One message. `data` holds the bytes of all ranges, end to end. A write applies its ranges in order. */
typedef struct {
    bool is_write;
    uint32_t target;
    const byte_range *ranges;
    size_t range_count;
    uint8_t *data;
    size_t size_bytes;
    void *state; /* the transport's own, from start to finish */
    bool waited; /* set by a finish that found the request still under way */
} cache_request;

/*
 * A request takes effect at any moment between its start and its finish, in no promised order with others.
 * Each request that started is finished once. A transport that does all in `start` leaves `finish` NULL.
 */
typedef struct {
    situ_status (*start)(void *context, cache_request *request, situ_error *error);
    situ_status (*finish)(void *context, cache_request *request, situ_error *error);
    void *context;
    uint32_t target_count;
} cache_transport;

#endif
