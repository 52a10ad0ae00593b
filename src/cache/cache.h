/*
 * A software cache for remote memory, after Duell, "Software Caching for UPC".
 *
 * Reads fetch blocks. Writes update a block only if it is resident, and wait in a packet for their target.
 * The user of a cache always reads its own writes; it meets those of others after a flush. No message keeps
 * caches coherent. One thread uses a cache at a time, and a transport that calls back into it is refused.
 *
 * Once a packet has failed, every later call that needs the transport, and every write, fails in the same
 * way.
 */
#ifndef SITU_CACHE_CACHE_H
#define SITU_CACHE_CACHE_H

#include "cache/transport.h"

typedef struct cache cache;

enum {
    CACHE_MIN_BLOCK_BYTES = 8,
    CACHE_MAX_BLOCK_BYTES = 1 << 16,
    CACHE_MAX_BLOCKS = 1 << 24,
    CACHE_MAX_PACKET_BYTES = 1 << 20,
    CACHE_MAX_READAHEAD = 256,
};

typedef struct {
    bool enabled;        /* if not, each access is one message, and is waited for */
    size_t block_bytes;  /* a power of two; the least that is fetched is a line: 1/64 of it, or 8 bytes */
    size_t block_count;  /* at least 1 */
    size_t packet_bytes; /* a packet leaves when its ranges and data reach this size */
    size_t readahead;    /* the most blocks in one message of readahead; 0 for none */
} cache_options;

#define CACHE_DEFAULT_OPTIONS               \
    ((cache_options){.enabled = true,       \
                     .block_bytes = 4096,   \
                     .block_count = 2048,   \
                     .packet_bytes = 32768, \
                     .readahead = CACHE_MAX_READAHEAD})

/*
 * A stretch of a target's addresses, all of which may be read. Nothing outside it is fetched. `base` is a
 * multiple of the block size. Offsets count from it, and the caller keeps each access inside the segment.
 */
typedef struct {
    uint32_t target;
    uint64_t base;
    uint64_t size_bytes;
} cache_segment;

typedef struct {
    uint64_t hits, misses; /* reads, counted once for each block that they touch */
    uint64_t evictions, flushes;
    uint64_t writes, writes_coalesced;
    uint64_t readaheads, readaheads_used; /* in blocks, prefetches included */
    uint64_t readaheads_waited;           /* messages that had not arrived when they were needed */
    uint64_t messages, bytes_read, bytes_written;
} cache_counters;

situ_status cache_options_check(const cache_options *options, situ_error *error);

/* Changes the options for which SITU_CACHE or a SITU_CACHE_* variable is set. */
situ_status cache_options_from_environment(cache_options *options, situ_error *error);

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

/* Resident bytes, which follow the cache's writes. They last until its next read, prefetch or flush. */
typedef struct {
    const uint8_t *bytes;
    uint64_t offset;
    size_t size_bytes;
} cache_view;

/* The line or block around a byte, if a read of it would be a plain hit. The caller counts such hits. */
bool cache_peek(const cache *self, const cache_segment *segment, uint64_t offset, cache_view *view);

/* A hint: starts to fetch the blocks of a range, up to half of the cache. */
void cache_prefetch(cache *self, const cache_segment *segment, uint64_t offset, uint64_t size_bytes);

typedef struct {
    const cache_segment *segment;
    uint64_t offset;
    void *data;
    size_t size_bytes;
} cache_piece;

/* Bulk accesses go round the blocks. Each piece is one message, and they travel together; none may overlap.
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
