/*
 * A frame is the room for one block. Frames are handed out round a ring, so the oldest block is evicted
 * first, and blocks that are fetched together mostly lie side by side and can arrive with no copy.
 *
 * The table has a number, its epoch, and each frame and bucket notes the epoch in which it was filled. One of
 * an earlier epoch counts as empty. So a flush, which every synchronisation needs, forgets everything by
 * adding one to the epoch. A frame is in its bucket's chain exactly while its epoch is the table's.
 */
#include "cache/blocks.h"

#include <stdlib.h>

enum { LINES_SHIFT = 6, LEAST_LINE_SHIFT = 3, BUCKETS_PER_FRAME = 2 };

situ_status blocks_init(block_table *blocks, size_t block_bytes, size_t frame_count, situ_error *error)
{
    unsigned block_shift = (unsigned)__builtin_ctzll(block_bytes);
    unsigned hash_shift = (unsigned)__builtin_clzll(frame_count * BUCKETS_PER_FRAME - 1);
    *blocks = (block_table){
        .buckets = calloc((size_t)1 << (64 - hash_shift), sizeof(bucket)),
        .frames = calloc(frame_count, sizeof(cache_frame)),
        .data = aligned_alloc(block_bytes, frame_count * block_bytes),
        .epoch = 1,
        .block_bytes = block_bytes,
        .frame_count = frame_count,
        .block_shift = block_shift,
        .line_shift =
            block_shift > LINES_SHIFT + LEAST_LINE_SHIFT ? block_shift - LINES_SHIFT : LEAST_LINE_SHIFT,
        .hash_shift = hash_shift,
    };
    blocks->all_lines = blocks_lines(blocks, (byte_range){0, block_bytes});
    return blocks->buckets && blocks->frames && blocks->data ? SITU_OK : situ_fail_memory(error);
}

void blocks_release(block_table *blocks)
{
    free(blocks->buckets);
    free(blocks->frames);
    free(blocks->data);
}

void blocks_remove(block_table *blocks, cache_frame *resident)
{
    cache_frame **link = &blocks_bucket(blocks, resident->target, resident->address)->first;
    while (*link != resident)
        link = &(*link)->next;
    *link = resident->next;
    resident->epoch = 0;
}

cache_frame *blocks_take_oldest(block_table *blocks, uint32_t target, uint64_t address)
{
    cache_frame *taken = &blocks->frames[blocks->oldest];
    blocks->oldest = (blocks->oldest + 1) % blocks->frame_count;
    if (taken->epoch == blocks->epoch)
        blocks_remove(blocks, taken);
    bucket *chain = blocks_bucket(blocks, target, address);
    *taken = (cache_frame){.address = blocks_start(blocks, address),
                           .next = chain->epoch == blocks->epoch ? chain->first : NULL,
                           .epoch = blocks->epoch,
                           .target = target};
    *chain = (bucket){blocks->epoch, taken};
    return taken;
}
