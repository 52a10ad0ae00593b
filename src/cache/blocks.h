/*
 * The resident blocks, found by a hash of their target and address. Each lies in a frame, and is divided into
 * up to 64 lines, so that a set of its lines is one word. Adding one to `epoch` forgets them all.
 */
#ifndef SITU_CACHE_BLOCKS_H
#define SITU_CACHE_BLOCKS_H

#include "cache/transport.h"

struct fetch;

typedef struct frame {
    uint64_t address;
    uint64_t ready;      /* the lines that a read may take with no more ado; a subset of `valid` */
    uint64_t valid;      /* the lines that have arrived */
    struct frame *next;  /* in the bucket */
    struct fetch *fetch; /* the pending read that fills this frame, which cannot be reused until then */
    uint64_t epoch;
    uint64_t gather, wanted; /* the number of the last gather that came here, and the lines that it wanted */
    uint32_t target;
    bool read_ahead; /* fetched on a guess, and not read yet */
    bool reused;     /* read in a second place */
} cache_frame;

typedef struct {
    uint64_t epoch;
    cache_frame *first;
} bucket;

typedef struct {
    bucket *buckets;
    cache_frame *frames;
    uint8_t *data;
    uint64_t epoch;
    uint64_t all_lines;
    size_t block_bytes, frame_count, oldest;
    unsigned block_shift, line_shift, hash_shift;
} block_table;

situ_status blocks_init(block_table *blocks, size_t block_bytes, size_t frame_count, situ_error *error);
void blocks_release(block_table *blocks);

/* Gives the oldest frame, which must have no fetch, to a block that is not resident. */
cache_frame *blocks_take_oldest(block_table *blocks, uint32_t target, uint64_t address);
void blocks_remove(block_table *blocks, cache_frame *resident);

static inline uint64_t blocks_start(const block_table *blocks, uint64_t address)
{
    return address & ~(uint64_t)(blocks->block_bytes - 1);
}

static inline bucket *blocks_bucket(const block_table *blocks, uint32_t target, uint64_t address)
{
    uint64_t key = (address >> blocks->block_shift) + ((uint64_t)target << 44);
    return &blocks->buckets[key * 0x9e3779b97f4a7c15U >> blocks->hash_shift];
}

/* The frame of the block that holds an address, or NULL. */
static inline cache_frame *blocks_find(const block_table *blocks, uint32_t target, uint64_t address)
{
    const bucket *chain = blocks_bucket(blocks, target, address);
    uint64_t start = blocks_start(blocks, address);
    cache_frame *found = chain->epoch == blocks->epoch ? chain->first : NULL;
    while (found && (found->address != start || found->target != target))
        found = found->next;
    return found;
}

static inline uint8_t *blocks_bytes(const block_table *blocks, const cache_frame *resident, uint64_t address)
{
    return blocks->data + ((size_t)(resident - blocks->frames) << blocks->block_shift) +
           (address - resident->address);
}

/* The lines under a range, which is not empty and lies in one block. */
static inline uint64_t blocks_lines(const block_table *blocks, byte_range range)
{
    uint64_t within = range.address & (blocks->block_bytes - 1);
    uint64_t first = within >> blocks->line_shift;
    uint64_t last = (within + range.size_bytes - 1) >> blocks->line_shift;
    return (UINT64_MAX << first) & (UINT64_MAX >> (63 - last));
}

/* The part of a range that lies in its first block. */
static inline byte_range blocks_first_part(const block_table *blocks, uint64_t address, uint64_t size_bytes)
{
    uint64_t room = blocks_start(blocks, address) + blocks->block_bytes - address;
    return (byte_range){address, size_bytes < room ? size_bytes : room};
}

#endif
