/*
 * A software cache for remote memory, after Duell, "Software Caching for UPC".
 *
 * The memory belongs to numbered targets, which a transport reaches. Reads fetch blocks of it, which are then
 * resident. Writes update a block only if it is resident, and wait in a packet for their target. The user of
 * a cache always reads its own writes; it meets those of others after a flush. No message keeps caches
 * coherent. One thread uses a cache at a time, and a transport that calls back into it is refused.
 *
 * Once a packet has failed, every later call that needs the transport, and every write, fails in the same
 * way.
 */
#ifndef SITU_CACHE_CACHE_H
#define SITU_CACHE_CACHE_H

#include "cache/counters.h"
#include "cache/options.h"
#include "cache/transport.h"

typedef struct cache cache;

situ_status cache_create(const cache_options *options, const cache_transport *transport, cache **out,
                         situ_error *error);

/* Waits for the messages under way. Writes that were not sent are lost, so drain first. */
void cache_destroy(cache *self);
const cache_counters *cache_get_counters(const cache *self);

/* Relaxed accesses, of any length and alignment. */
situ_status cache_read(cache *self, const cache_segment *segment, uint64_t offset, void *to,
                       size_t size_bytes, situ_error *error);
situ_status cache_write(cache *self, const cache_segment *segment, uint64_t offset, const void *from,
                        size_t size_bytes, situ_error *error);

/*
 * As cache_read, for a cache of one segment that never grows, whose elements are all of that size, a power of
 * two. It also serves walks down columns that are too long for the blocks, and refuses to peek during those.
 */
situ_status cache_read_element(cache *self, const cache_segment *segment, uint64_t offset, void *to,
                               size_t size_bytes, situ_error *error);

/* Resident bytes, which follow the cache's writes. They last until its next read, prefetch or flush. */
typedef struct {
    const uint8_t *bytes;
    uint64_t offset;
    size_t size_bytes;
} cache_run;

/* The line or block around a byte, if a read of it would be a plain hit. The caller counts such hits. */
bool cache_peek(const cache *self, const cache_segment *segment, uint64_t offset, cache_run *run);

/* A user of far memory asks before it keeps a copy of peeked bytes, and then notes them as read. */
bool cache_allows_copies(const cache *self);
void cache_note_read(cache *self, const cache_segment *segment, uint64_t offset, size_t size_bytes);

/* A hint: starts to fetch the blocks of a range, up to half of the cache. */
void cache_prefetch(cache *self, const cache_segment *segment, uint64_t offset, uint64_t size_bytes);

typedef struct {
    const cache_segment *segment;
    uint64_t offset;
    void *data;
    size_t size_bytes;
} cache_piece;

/*
 * Bulk accesses go round the blocks. Each piece is one message, and they travel together; none may overlap.
 */
situ_status cache_read_bulk(cache *self, const cache_piece *pieces, size_t count, situ_error *error);
situ_status cache_write_bulk(cache *self, const cache_piece *pieces, size_t count, situ_error *error);

/* Completes every pending write. */
situ_status cache_drain(cache *self, situ_error *error);

/* A synchronisation: drains, then forgets every block and every fetch under way, in constant time. */
situ_status cache_flush(cache *self, situ_error *error);

/* A flush that also waits for the forgotten fetches, after which a segment may go away. */
situ_status cache_settle(cache *self, situ_error *error);

/* Strict accesses: a flush, then one message that is waited for. */
situ_status cache_read_strict(cache *self, const cache_piece *piece, situ_error *error);
situ_status cache_write_strict(cache *self, const cache_piece *piece, situ_error *error);

#endif
