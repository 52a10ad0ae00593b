/* Pending reads: the messages that fill frames. */
#ifndef SITU_CACHE_FETCHING_H
#define SITU_CACHE_FETCHING_H

#include "cache/blocks.h"
#include "cache/options.h"
#include "cache/packing.h"

enum { FETCHES_UNDER_WAY = 32 };

/* One part for each frame. Parts that follow each other, there and here, travel as one range with no copy. */
typedef struct fetch {
    cache_request request;
    byte_range whole;
    size_t part_count;
    byte_range parts[CACHE_MAX_READAHEAD];
    cache_frame *frames[CACHE_MAX_READAHEAD];
    VECTOR(uint8_t) gathered;
} fetch;

typedef struct {
    channel *link;
    block_table *blocks;
    write_packer *writes;
    fetch *fetches; /* a ring of up to FETCHES_UNDER_WAY, made at the first miss */
    size_t oldest;
    uint64_t gather_count;
} fetcher;

void fetcher_release(fetcher *reads);
void fetcher_finish_all(fetcher *reads);

/* Waits for the frame's fetch, if it has one. If that failed its lines stay absent, and a read asks again. */
void fetcher_await(fetcher *reads, cache_frame *resident);

/* Fetches the lines under a range of one block, or the whole block, and waits for them. */
situ_status fetcher_demand(fetcher *reads, const cache_segment *segment, byte_range range, bool whole_block,
                           cache_frame **out, situ_error *error);

/* These only guess, so they skip what is resident or outside the segment, and report no failure. */
void fetcher_guess_blocks(fetcher *reads, const cache_segment *segment, uint64_t address, size_t count);
void fetcher_guess_strided(fetcher *reads, const cache_segment *segment, byte_range first, int64_t stride,
                           size_t count);

/* Gives the oldest frame to a block that is not resident. */
cache_frame *fetcher_take_frame(fetcher *reads, uint32_t target, uint64_t address);

#endif
